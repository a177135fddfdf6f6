"""A client's interactive screen, in a tmux server of the test's own."""

import re
import shlex
import time
from contextlib import contextmanager

from harness import write_files
from model import Script, serve

PATIENCE = 60


class Screen:
    def __init__(self, test, script):
        self.test, self.script = test, script

    def tmux(self, *arguments, variables=None):
        socket = self.test.home.parent / "tmux"
        return self.test.execute(["tmux", "-u", "-f", "/dev/null", "-S", socket, *arguments], variables)

    @property
    def text(self):
        return self.tmux("capture-pane", "-p", "-J")

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.test.assertLess(time.monotonic(), deadline, f"gave up waiting at:\n{self.text}")
            time.sleep(0.1)

    def wait_for(self, pattern):
        self.wait_until(lambda: re.search(pattern, self.text))

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def enter(self, line):
        self.press("-l", "--", line)
        self.wait_for(re.escape(line.strip()[-40:]))
        time.sleep(0.5)  # an Enter that follows at once counts as part of a paste
        self.press("Enter")


@contextmanager
def interactive(test, *turns, flags=()):
    """Yields the screen of the test's client, once it is ready for a prompt."""
    screen = Screen(test, Script(turns))
    write_files(test.home, test.host.first_run_done(test.project))
    with serve(test.host, screen.script) as url:
        words, variables = test.launch(url, None)
        command = shlex.join(map(str, [*words, *flags]))
        screen.tmux("new-session", "-d", "-x", "160", "-y", "120", f"{command}; read", variables=variables)
        try:
            screen.wait_for(test.host.READY)
            yield screen
        finally:
            screen.tmux("kill-server")
