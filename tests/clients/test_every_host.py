"""What must hold in all four clients after `install`."""

import shlex

import hosts
from harness import NAME, ClientTest

GREP = "grep -rn parseExpr src"
EVERY_HOST = ",".join(host.NAME for host in hosts.ALL)


class EveryHost:
    slash_command = "/aowl-mode"

    def test_banner_arrives_grep_is_denied_and_ls_runs(self):
        self.product("install")
        grep, ls = self.host.shell(GREP), self.host.shell("ls")
        session = self.converse(grep, ls)
        self.assertRegex(session.told, f"{NAME}.*guided")
        self.assert_denied_by_lock(grep)
        self.assertIn("README.md", ls.result)
        self.assertEqual(self.status()["intercepted"], 1)
        self.assertIn("denies a sample grep", self.product("doctor"))

    def test_offered_command_answers_a_denied_grep(self):
        self.product("install")
        grep = self.host.shell(GREP)
        session = self.converse(grep, lambda: self.offered_command(grep))
        self.assertIn("proc parseExpr*(text: string)", session.calls[1].result)

    def test_plan_denies_writes(self):
        self.product("install")
        self.product("mode", "plan", "--project")
        write, echo = self.host.write(self.project / "new.txt", "x\n"), self.host.shell("echo x > new.txt")
        ls = self.host.shell("ls")
        self.converse(write, echo, ls)
        self.assert_denied_by_plan(write)
        self.assert_denied_by_plan(echo)
        self.assertIn("README.md", ls.result)
        self.assertFalse((self.project / "new.txt").exists())

    def test_hook_answers_the_slash_command_without_the_model(self):
        self.product("install")
        # Copilot counts a prompt that never reached the model as a failure.
        session = self.converse(prompt=f"{self.slash_command} strict", statuses=(0, 1))
        self.assertEqual(self.status()["mode"], "strict")
        self.assertEqual(session.turns, 0)

    def test_goal_goes_on_until_it_is_met(self):
        self.product("install")
        session = self.converse("not yet", "GOAL MET", prompt=f"{self.slash_command} goal make the parser fast")
        self.assertIn("GOAL MET", session.told)
        self.assertEqual(session.turns, 2)

    def test_project_install_for_all_hosts_denies_a_grep_once(self):
        self.put_binary_on_path()
        self.product("install", "--project", "--host", EVERY_HOST)
        self.assert_denied_by_lock(self.converse(self.host.shell(GREP)).calls[0])
        self.assertEqual(self.status()["intercepted"], 1)

    def test_install_finds_a_server_that_the_client_registered(self):
        self.client("mcp", "add", "aowlcode", "--scope=user" if self.host is hosts.gemini else "--", "true")
        self.assertIn("found an aowlcode server", self.product("install"))
        self.assertEqual(self.status()["toolset"], "aowlcode")

    def test_removed_binary_blocks_nothing(self):
        self.product("install")
        self.product("install", "--project", "--host", EVERY_HOST)
        self.binary.unlink()
        self.assertIn("text: string", self.converse(self.host.shell(GREP)).calls[0].result)


class AllowTools:
    def test_allow_tools_covers_the_offered_command_but_not_compile(self):
        self.product("install", "--allow-tools")
        for program in (shlex.quote(str(self.binary)), NAME):
            grep = self.host.shell(GREP)
            compiler = self.host.shell(f"{program} compile -- nim c src/parser.nim")
            session = self.converse(grep, lambda: self.offered_command(grep), compiler, unattended=False)
            self.assertIn("proc parseExpr*(text: string)", session.calls[1].result)
            self.assertRegex(compiler.result, "requires approval|denied by policy")
            self.put_binary_on_path()


class Claude(EveryHost, AllowTools, ClientTest):
    host = hosts.claude


class Codex(EveryHost, ClientTest):
    host = hosts.codex


class Gemini(EveryHost, AllowTools, ClientTest):
    host = hosts.gemini


class Copilot(EveryHost, ClientTest):
    host = hosts.copilot
    slash_command = " /aowl-mode"  # without the space, Copilot looks for a command of its own
