"""A client's interactive screen, in a tmux server of the test's own."""

import re
import shlex
import time
from collections import Counter
from contextlib import contextmanager

from harness import PATIENCE, write_files
from model import Script, serve

# In seconds. An Enter that follows text at once counts as part of a paste.
STILL, LONGEST_ANIMATION = 0.6, 15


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
            time.sleep(0.2)

    def wait_for(self, pattern):
        self.wait_until(lambda: re.search(pattern, self.text))

    def press(self, *keys):
        self.test.has_typed = True
        self.tmux("send-keys", *keys)

    def settle(self):
        """Waits for the screen to stand still, as it does when no turn is under way."""
        deadline, before = time.monotonic() + LONGEST_ANIMATION, None
        while (now := self.text) != before and time.monotonic() < deadline:
            before = now
            time.sleep(STILL)

    def choose(self, dialog, key):
        """A dialog ignores a key that comes as it opens."""
        self.wait_for(dialog)
        self.settle()
        self.press(key)

    def enter(self, line):
        def rows():
            return Counter(row for row in self.text.splitlines() if line.strip()[-40:] in row)

        self.settle()
        # The same words may be on the screen already, so only a new row shows that the keys were read.
        before = rows()
        self.press("-l", "--", line)
        self.wait_until(lambda: rows() - before)
        self.settle()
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
