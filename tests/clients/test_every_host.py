"""What must hold in every client after `install`."""

import json
import shlex
from functools import partial

import hosts
from harness import NAME, ClientTest, write_files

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

    def test_denied_search_is_answered_in_one_turn_with_no_prompt(self):
        self.product("install")
        searches = [self.host.shell(GREP), *self.host.searches("parseExpr")]
        session = self.converse(*searches, unattended=False, flags=self.host.ATTENDED)
        self.assertEqual(session.turns, len(searches) + 1)
        for search in searches:
            self.assertRegex(search.result, r"(?s)denied this call and answered it.*src/parser.nim.*text: string")

    def test_long_window_arrives_whole(self):
        self.product("install")
        write_files(
            self.project, {f"src/{name}.nim": "".join(f"let {name}{n} = {n}\n" for n in range(1100)) for name in "ab"}
        )
        window = self.host.shell("head -1100 src/a.nim; head -1100 src/b.nim")
        self.converse(window)
        self.assertEqual(window.result.count("let "), 2200)

    def test_ask_knows_the_tools_that_the_client_offers(self):
        self.product("install")
        self.product("mode", "ask", "--project")
        offered = self.converse().offered
        self.assertGreater(len(offered), 3)
        given = {"skill": "init", "script": "return 1"}
        for tool in offered - getattr(self.host, "ASKED_ABOUT", set()):
            event = "BeforeTool" if self.host is hosts.gemini else "PreToolUse"
            payload = {"hook_event_name": event, "session_id": "s", "tool_name": tool, "tool_input": given}
            reply = self.execute([self.binary, "hook", "--host", self.host.NAME], stdin=json.dumps(payload))
            self.assertNotIn("not known to only read", reply)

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
        # Copilot and opencode count a prompt that never reached the model as a failure.
        session = self.converse(prompt=f"{self.slash_command} strict", statuses=(0, 1))
        self.assertEqual(self.status()["mode"], "strict")
        self.assertEqual(session.turns, 0)

    def test_project_install_for_all_hosts_denies_a_grep_once(self):
        self.put_binary_on_path()
        self.product("install", "--project", "--host", EVERY_HOST)
        self.assert_denied_by_lock(self.converse(self.host.shell(GREP)).calls[0])
        self.assertEqual(self.status()["intercepted"], 1)

    def test_removed_binary_blocks_nothing(self):
        self.product("install")
        self.product("install", "--project", "--host", EVERY_HOST)
        self.binary.unlink()
        self.assertIn("text: string", self.converse(self.host.shell(GREP)).calls[0].result)


class AllowTools:
    def test_install_allows_the_offered_command_but_not_compile(self):
        self.product("install")
        for program in (shlex.quote(str(self.binary)), NAME):
            grep = self.host.shell(GREP)
            compiler = self.host.shell(f"{program} compile -- nim c src/parser.nim")
            session = self.converse(grep, partial(self.offered_command, grep), compiler, unattended=False)
            self.assertIn("proc parseExpr*(text: string)", session.calls[1].result)
            self.assertRegex(compiler.result, "requires approval|denied by policy")
            self.put_binary_on_path()


class ReadRules:
    def test_forbidden_file_reaches_the_model_by_no_route_of_ours(self):
        write_files(self.project, {"src/private/key.nim": 'proc parseExprKey*() = echo "hunter2"\n'})
        flags = self.host.forbid(self, "src/private")
        self.product("install")
        self.put_binary_on_path()
        # Codex starts a login shell, which resets PATH.
        own = shlex.quote(str(self.binary)) if self.host is hosts.codex else NAME
        commands = [GREP, "grep -h parse src/*.nim src/*/*.nim", f"{own} search parseExpr", f"{own} show parseExprKey"]
        commands += [f"{own} show src/private/key.nim:1-2", f"{own} outline src/private/key.nim --public"]
        calls = [*map(self.host.shell, commands), *self.host.searches("parseExpr")]
        self.converse(*calls, unattended=False, flags=flags)
        for call in calls:
            self.assertNotIn("hunter2", call.result)
        for call in (calls[0], calls[2]):
            self.assertIn("text: string", call.result)
        self.assertIn("read rules forbid", calls[0].result)


class Goals:
    """For the clients that go on after a stop even without a screen."""

    def test_goal_goes_on_until_it_is_met(self):
        self.product("install")
        session = self.converse("not yet", "GOAL MET", prompt=f"{self.slash_command} goal make the parser fast")
        self.assertIn("GOAL MET", session.told)
        self.assertEqual(session.turns, 2)


class Servers:
    def test_install_finds_a_server_that_the_client_registered(self):
        self.client("mcp", "add", "aowlcode", "--scope=user" if self.host is hosts.gemini else "--", "true")
        self.assertIn("found an aowlcode server", self.product("install"))
        self.assertEqual(self.status()["toolset"], "aowlcode")


class Subagents:
    def test_subagent_has_the_banner_and_the_sessions_mode(self):
        self.product("install")
        grep, echo = self.host.shell(GREP), self.host.shell("echo x > new.txt")
        errand = self.host.subagent([grep, echo])
        self.converse(errand, prompt=f"{self.slash_command} plan look around")
        self.assertRegex(errand.subagent.told, f"{NAME}.*guided")
        self.assert_denied_by_lock(grep)
        self.assert_denied_by_plan(echo)


class Claude(EveryHost, AllowTools, ReadRules, Goals, Servers, Subagents, ClientTest):
    host = hosts.claude


class Codex(EveryHost, ReadRules, Goals, Servers, ClientTest):
    host = hosts.codex


class Gemini(EveryHost, AllowTools, ReadRules, Goals, Servers, ClientTest):
    host = hosts.gemini


class Copilot(EveryHost, ReadRules, Goals, Servers, Subagents, ClientTest):
    host = hosts.copilot
    slash_command = " /aowl-mode"  # without the space, Copilot looks for a command of its own


class Opencode(EveryHost, ReadRules, Subagents, ClientTest):
    host = hosts.opencode


class Pi(EveryHost, Goals, ClientTest):
    host = hosts.pi


class Hoocode(EveryHost, ClientTest):
    host = hosts.hoocode
