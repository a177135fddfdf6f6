"""A throwaway machine for one test: a home, a small Nim project, the binary, and the real clients."""

import ctypes
import fcntl
import json
import os
import re
import shutil
import signal
import socket
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from model import Script, serve

REPOSITORY = Path(__file__).resolve().parents[2]
CLIENTS = REPOSITORY / "target/clients/node_modules"
NAME = "aowlcode-mode"
PATIENCE = 180
PROJECT_FILES = {
    "README.md": "# app\n",
    "src/parser.nim": "proc parseExpr*(text: string): int =\n  text.len\n",
}
CLONE_NEWUSER, CLONE_NEWNET, SIOCSIFFLAGS, IFF_UP = 0x10000000, 0x40000000, 0x8914, 0x1


def enter_private_network():
    """Leaves this process and its children only loopback. Call it before starting a thread."""
    uid, gid = os.getuid(), os.getgid()
    if ctypes.CDLL(None, use_errno=True).unshare(CLONE_NEWNET | CLONE_NEWUSER):
        raise OSError(ctypes.get_errno(), "cannot create a network namespace")
    # Claude Code refuses bypassPermissions to root, so root becomes an ordinary user here.
    maps = {"setgroups": "deny", "uid_map": f"{uid or 1000} {uid} 1", "gid_map": f"{gid or 1000} {gid} 1"}
    for name, text in maps.items():
        Path("/proc/self", name).write_text(text)
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


class ClientTest(unittest.TestCase):
    """Subclasses set `host` to a module of hosts/."""

    built_binary = None
    host = None

    def setUp(self):
        if [name for _, name in socket.if_nameindex()] != ["lo"]:
            self.fail("the clients run only without a network: start the tests with run.py")
        root = Path(self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))).resolve()
        self.home, self.project = root / "home", root / "home/app"
        # Off PATH, with a space and a quote, so that every test also checks quoting.
        self.binary = root / "Dev's tools" / NAME
        for folder in (self.binary.parent, root / "tmp", root / "node"):
            folder.mkdir()
        # By another process: one that forks while this one has the copy open could keep it from running.
        subprocess.run(["cp", self.built_binary, self.binary], check=True)
        (root / "node/node").symlink_to(shutil.which("node"))
        self.environment = {
            "HOME": str(self.home),
            "PATH": f"{root / 'node'}:/usr/bin:/bin",
            "TMPDIR": str(root / "tmp"),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
        }
        write_files(self.home, self.host.FILES)
        write_files(self.project, PROJECT_FILES)
        self.execute(["git", "init", "--quiet"])

    def put_binary_on_path(self):
        self.environment["PATH"] = f"{self.binary.parent}:{self.environment['PATH']}"

    def copy_of_plugin(self):
        """The client writes into a plugin's folder, and copies the whole of a marketplace's."""
        for part in (".claude-plugin", "hooks", "commands"):
            shutil.copytree(REPOSITORY / part, self.home / "plugin" / part)
        self.put_binary_on_path()
        return self.home / "plugin"

    def execute(self, command, variables=None, statuses=(0,), stdin=""):
        """Runs a program in the project. It must end with one of `statuses`; returns all that it printed."""
        process = subprocess.Popen(
            command,
            cwd=self.project,
            env={**self.environment, **(variables or {})},
            text=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        try:
            output = process.communicate(stdin, timeout=PATIENCE)[0]
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            output = process.communicate()[0] + "\n(killed: it hung)"
        self.assertIn(process.returncode, statuses, f"{command}\n{output}")
        return output

    def product(self, *arguments):
        return self.execute([self.binary, *arguments])

    def client(self, *arguments):
        """One of the client's own subcommands, which need no model."""
        return self.execute([CLIENTS / self.host.PROGRAM, *arguments])

    def status(self):
        return json.loads(self.product("status", "--json"))

    def launch(self, url, prompt):
        """The command and variables that start the client on the model at `url`; with no prompt, on its screen."""
        if hasattr(self.host, "files_for"):
            write_files(self.home, self.host.files_for(url))
        arguments, variables = self.host.launch(url, prompt)
        return [CLIENTS / self.host.PROGRAM, *arguments], variables

    def converse(self, *turns, prompt="go", flags=(), unattended=True, statuses=(0,)):
        """Runs the client once. Returns the played script, with what the user saw as `output`."""
        script = Script(turns)
        with serve(self.host, script) as url:
            command, variables = self.launch(url, prompt)
            permissions = self.host.UNATTENDED if unattended else []
            script.output = self.execute([*command, *permissions, *flags], variables, statuses)
        return script

    def assert_denied_by_lock(self, call):
        self.assertRegex(call.result, f"{NAME}.* denied")

    def assert_denied_by_plan(self, call):
        self.assertIn("Plan mode does not allow", call.result)

    def offered_command(self, denied):
        """The shell call that a denial names for next time, exactly as printed."""
        return self.host.shell(re.search(r"Next time: `(.*?)`", denied.result)[1])
