"""The lock in Claude Code, wired by `install`, as a plugin and from the marketplace."""

import json

import hosts
from harness import NAME, ClientTest, write_files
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
    def setUp(self):
        super().setUp()
        self.flags = ("--plugin-dir", self.copy_of_plugin())

    def test_plugin_validates(self):
        self.assertIn("Validation passed", self.client("plugin", "validate", self.flags[1]))

    def test_command_also_answers_to_its_plugin_name(self):
        self.assertEqual(self.ask(prompt=f"/{NAME}:aowl-mode strict").turns, 0)
        self.assertEqual(self.status()["mode"], "strict")

    def test_call_counts_once_when_the_hook_is_also_installed(self):
        self.product("install")
        self.assert_denied_by_lock(self.ask(shell(GREP)).calls[0])
        self.assertEqual(self.status()["intercepted"], 1)

    def test_server_on_the_command_line_keeps_its_tools(self):
        write_files(self.home, {"kit/.claude-plugin/plugin.json": '{"name": "aowlcode"}'})
        servers = json.dumps({"mcpServers": {"aowlcode": {"command": "true"}}})
        for flags in (["--plugin-dir", self.home / "kit"], ["--mcp-config", servers]):
            self.assertIn("defs_uses", self.converse(flags=[*self.flags, *flags]).told)


class Marketplace(Lock, ClientTest):
    def setUp(self):
        super().setUp()
        self.client("plugin", "marketplace", "add", self.copy_of_plugin())
        self.client("plugin", "install", f"{NAME}@{NAME}")

    def test_machine_without_a_server_gets_the_builtin_toolset_for_all_languages(self):
        write_files(self.project, {"tool.py": "def main(): pass\n"})
        cat = shell("cat tool.py")
        self.assertIn(f"{NAME} search", self.ask(cat).told)
        self.assert_denied_by_lock(cat)
        self.assertNotRegex(self.product("doctor"), "warning|fault ")
        self.client("mcp", "add", "aowlcode", "--", "true")
        self.assertIn("defs_uses", self.ask().told)

    def test_install_and_uninstall_beside_the_plugin_leave_it_working(self):
        self.product("install")
        self.assertEqual(self.ask(prompt="/aowl-mode strict").output.count("lock: strict"), 1)
        self.product("uninstall")
        self.assert_denied_by_lock(self.ask(shell("ls")).calls[0])
