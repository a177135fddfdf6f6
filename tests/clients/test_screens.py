"""What the wiring and the modules put on each client's screen."""

import json

import hosts
from harness import NAME, ClientTest, write_files
from model import Call
from screen import interactive


class Command:
    flags = ()

    def wire(self):
        self.product("install")

    def test_command_reads_as_a_success_and_brings_no_turn(self):
        self.wire()
        with interactive(self, flags=self.flags) as screen:
            screen.enter("/aowl-mode ask")
            screen.wait_for("work mode: ask")
            self.assertNotRegex(screen.text, "(?i)blocked|error")
            screen.enter("hello")
            screen.wait_for("done")
        self.assertEqual(screen.script.turns, 1)
        self.assertNotIn("work mode: ask", screen.script.told)
        self.assertIn("Work mode: ask", screen.script.told)


class Claude(Command, ClientTest):
    host = hosts.claude

    def test_status_line_follows_the_mode(self):
        self.product("install", "--status-line")
        with interactive(self) as screen:
            for line, shown in [("/aowl-mode ask", "guided ask"), ("/aowl-mode off", "off ask"), ("/clear", "off")]:
                screen.enter(line)
                screen.wait_for(rf"(?m)^ *{shown} *$")

    def test_without_the_module_the_first_line_says_that_nothing_is_blocked(self):
        self.product("install")
        (self.home / f".claude/skills/{NAME}/hooks/hooks.json").unlink()
        with interactive(self) as screen:
            screen.enter("/aowl-mode ask")
            screen.wait_for(r"blocked by hook: *\n *Nothing is blocked.*\n *work mode: ask")


class ClaudePlugin(Command, ClientTest):
    host = hosts.claude

    def wire(self):
        self.flags = ("--plugin-dir", self.copy_of_plugin())


class Module(Command):
    def test_goal_goes_on_once_under_two_copies_and_the_briefing_outlives_compaction(self):
        self.put_binary_on_path()
        self.product("install")
        self.product("install", "--project")
        with interactive(self, "not yet", "GOAL MET", flags=self.host.UNATTENDED) as screen:
            screen.enter("/aowl-mode goal be fast")
            screen.wait_until(lambda: screen.script.turns == 2)
            self.assertEqual(screen.script.told.count(f"{NAME}: guided"), 1)
            screen.wait_for(r"(?s)not yet.*\n *GOAL MET")
            screen.enter("/compact")
            screen.wait_for(self.compacted)
            screen.enter("hello again")
            screen.wait_until(lambda: "hello again" in screen.script.told)
        self.assertNotIn("/aowl-mode goal", screen.script.told)
        self.assertEqual(screen.script.told.count(f"{NAME}: guided"), 1)


class Opencode(Module, ClientTest):
    host = hosts.opencode
    compacted = r"Compaction · scripted · \d"

    def test_prompt_that_follows_a_command_at_once_is_not_ended_with_it(self):
        self.product("install")
        modes = ["ask", "plan", "debug"]
        with interactive(self, *(f"answer {number}" for number in range(len(modes)))) as screen:
            for number, mode in enumerate(modes):
                screen.enter(f"/aowl-mode {mode} ")
                screen.wait_for(f"work mode: {mode}")
                screen.press(f"question{number}")
                screen.wait_for(f"question{number}")
                screen.press("Enter")
                screen.wait_for(f"answer {number}")
        self.assertEqual(screen.script.turns, len(modes))


class Pi(Module, ClientTest):
    host = hosts.pi
    compacted = "Compacted from"

    def setUp(self):
        super().setUp()
        write_files(self.home, {".pi/agent/settings.json": json.dumps({"compaction": {"keepRecentTokens": 1}})})

    def test_user_is_asked_about_an_unknown_tool(self):
        tool = """export default (pi) => pi.registerTool({
          name: "deploy", label: "Deploy", description: "Deploys", parameters: { type: "object", properties: {} },
          execute: async () => ({ content: [{ type: "text", text: "deployed" }] }),
        });"""
        write_files(self.home, {".pi/agent/extensions/deploy.ts": tool})
        self.product("install")
        refused, approved = Call("deploy", {}), Call("deploy", {})
        with interactive(self, refused, "first over", approved, "second over") as screen:
            for line, key, end in [("/aowl-mode ask go", "Escape", "first over"), ("again", "Enter", "second over")]:
                screen.enter(line)
                screen.choose("→ Yes", key)
                screen.wait_for(end)
        self.assertIn("needs the user's approval", refused.result)
        self.assertEqual(approved.result, "deployed")


class Hoocode(Command, ClientTest):
    host = hosts.hoocode

    def test_subagent_process_has_the_sessions_mode(self):
        self.product("install")
        echo = self.host.shell("echo x > new.txt")
        with interactive(self, self.host.subagent([echo]), "all over") as screen:
            screen.enter("/aowl-mode plan look around")
            screen.wait_until(lambda: echo.result)
        self.assert_denied_by_plan(echo)
