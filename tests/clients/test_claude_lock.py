"""The lock in Claude Code, wired by `install` and as a plugin."""

import hosts
from harness import NAME, REPOSITORY, ClientTest
from hosts.claude import shell, subagent
from test_every_host import GREP


class Lock:
    host = hosts.claude
    flags = ()

    def ask(self, *turns, prompt="go"):
        return self.converse(*turns, prompt=prompt, flags=self.flags, unattended=False)

    def test_lock_denies_and_never_grants(self):
        grep, ls, touch = shell(GREP), shell("ls"), shell("touch made")
        session = self.ask(grep, ls, touch)
        self.assertRegex(session.told, f"{NAME}.*guided")
        self.assert_denied_by_lock(grep)
        self.assertIn("README.md", ls.result)
        self.assertRegex(touch.result, "approval|permission")
        self.assertFalse((self.project / "made").exists())

    def test_subagent_gets_the_banner_and_the_lock(self):
        errand = subagent([shell(GREP)])
        self.ask(errand)
        self.assertRegex(errand.subagent.told, f"{NAME}.*guided")
        self.assert_denied_by_lock(errand.subagent.calls[0])

    def test_strict_takes_effect_and_off_lifts_it(self):
        toggle = self.ask(prompt="/aowl-mode strict")
        self.assertEqual(toggle.turns, 0)
        self.assertIn("strict", toggle.output)
        self.assert_denied_by_lock(self.ask(shell("ls")).calls[0])

        self.ask(prompt="/aowl-mode off")
        lifted = self.ask(shell(GREP))
        self.assertIn("text: string", lifted.calls[0].result)
        self.assertNotIn(NAME, lifted.told)


class Installed(Lock, ClientTest):
    def setUp(self):
        super().setUp()
        self.product("install", "--host", "claude")


class Plugin(Lock, ClientTest):
    flags = ("--plugin-dir", REPOSITORY)

    def setUp(self):
        super().setUp()
        self.put_binary_on_path()

    def test_plugin_validates(self):
        self.assertIn("Validation passed", self.client("plugin", "validate", REPOSITORY))

    def test_command_also_answers_to_its_plugin_name(self):
        self.assertEqual(self.ask(prompt=f"/{NAME}:aowl-mode strict").turns, 0)
        self.assertEqual(self.status()["mode"], "strict")

    def test_call_counts_once_when_the_hook_is_also_installed(self):
        self.product("install")
        self.assert_denied_by_lock(self.ask(shell(GREP)).calls[0])
        self.assertEqual(self.status()["intercepted"], 1)
