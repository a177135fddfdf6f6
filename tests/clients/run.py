#!/usr/bin/env python3
"""Drives the real clients against scripted models, with no network and a throwaway home.

    python3 tests/clients/run.py target/release/aowlcode-mode [WORD...]

A WORD keeps only the tests whose names contain it. Needs Linux on x86-64, Node.js and npm;
the clients are installed under target/clients on first use.
"""

import json
import subprocess
import sys
import unittest
from pathlib import Path

import harness
import hosts


def is_installed(host):
    manifest = harness.CLIENTS / host.PACKAGE / "package.json"
    return manifest.exists() and json.loads(manifest.read_text())["version"] == host.VERSION


def install_clients():
    if not all(map(is_installed, hosts.ALL)):
        options = ["--ignore-scripts", "--no-save", "--no-package-lock", "--no-audit", "--no-fund"]
        packages = [f"{host.PACKAGE}@{host.VERSION}" for host in hosts.ALL]
        harness.CLIENTS.mkdir(parents=True, exist_ok=True)
        subprocess.run(["npm", "install", "--prefix", harness.CLIENTS.parent, *options, *packages], check=True)


def main(binary=None, *words):
    if binary is None or not Path(binary).is_file():
        sys.exit(__doc__)
    harness.ClientTest.built_binary = Path(binary).resolve()
    install_clients()
    harness.enter_private_network()
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{word}*" for word in words] or None
    result = unittest.TextTestRunner(sys.stdout, verbosity=2).run(loader.discover(str(Path(__file__).parent)))
    failed = len(result.failures) + len(result.errors)
    print(f"{result.testsRun - failed} passed, {failed} failed")
    return 1 if failed or not result.testsRun else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
