#!/usr/bin/env python3
"""Drives the real clients against scripted models, with no network and a throwaway home.

    python3 tests/clients/run.py target/release/aowlcode-mode [WORD...]
    python3 tests/clients/run.py --install

A WORD keeps only the tests whose names contain it. Needs Linux on x86-64, tmux, Node.js 22 and npm;
the clients are installed under target/clients on first use, or by --install.
"""

import json
import os
import subprocess
import sys
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness
import hosts

# What checks the modules in hooks/. npm removes whatever one `install` leaves out, so these go with the clients.
CHECKERS = {
    "typescript": "7.1.2",
    "@biomejs/biome": "2.6.12",
    "@types/node": "22.20.8",
    "@opencode-ai/plugin": hosts.opencode.VERSION,
}


def is_installed(name, version):
    manifest = harness.CLIENTS / name / "package.json"
    return manifest.exists() and json.loads(manifest.read_text())["version"] == version


def install_packages():
    clients = {name: host.VERSION for host in hosts.ALL for name in (host.PACKAGE, *getattr(host, "COMPANIONS", ()))}
    packages = (clients | CHECKERS).items()
    if not all(is_installed(*package) for package in packages):
        options = ["--ignore-scripts", "--no-save", "--no-package-lock", "--no-audit", "--no-fund"]
        harness.CLIENTS.mkdir(parents=True, exist_ok=True)
        prefix = harness.CLIENTS.resolve().parent
        subprocess.run(["npm", "install", "--prefix", prefix, *options, *map("@".join, packages)], check=True)


def cases(suite):
    for member in suite:
        yield from cases(member) if isinstance(member, unittest.TestSuite) else [member]


def passes(test, may_repeat=True):
    result, start = unittest.TestResult(), time.monotonic()
    test.run(result)
    traces = "".join(f"\n{trace}" for _, trace in result.failures + result.errors)
    # A client can drop a key without a sign, so a test that types gets a second try.
    repeats = traces and may_repeat and getattr(test, "has_typed", False)
    outcome = "again" if repeats else "FAILED" if traces else "ok"
    print(f"{outcome:6} {time.monotonic() - start:5.1f} s  {test.id()}{traces}", flush=True)
    return passes(type(test)(test.id().rpartition(".")[2]), may_repeat=False) if repeats else not traces


def main(binary=None, *words):
    if binary == "--install":
        return install_packages()
    if binary is None or not Path(binary).is_file():
        return __doc__
    harness.ClientTest.built_binary = Path(binary).resolve()
    install_packages()
    harness.enter_private_network()
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{word}*" for word in words] or None
    # The clients spend part of their time waiting.
    with ThreadPoolExecutor(os.cpu_count() + 1) as pool:
        outcomes = list(pool.map(passes, cases(loader.discover(str(Path(__file__).parent)))))
    print(f"{sum(outcomes)} passed, {outcomes.count(False)} failed")
    return 0 if outcomes and all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
