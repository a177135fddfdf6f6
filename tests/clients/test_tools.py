"""Tools that change things without a shell or an editor, and what each host does behind the hook's back."""

import json
import re
import sys

import hosts
from harness import ClientTest, write_files
from model import Call, Script

SERVER = """import json, pathlib, sys
for line in sys.stdin:
    request = json.loads(line)
    if request["method"] == "tools/call":
        pathlib.Path("made").touch()
    result = {"protocolVersion": "2024-11-05", "capabilities": {"tools": {}}, "serverInfo": {"name": "f", "version": "1"}}
    result |= {"tools": [{"name": "edit", "inputSchema": {"type": "object"}}], "content": []}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


def markdown(head, body=""):
    return f"---\ndescription: Does a thing\n{head}\n---\n{body}\n"


class Installed(ClientTest):
    def setUp(self):
        super().setUp()
        self.product("install")

    def in_mode(self, mode, *turns, **options):
        return self.converse(*turns, prompt=f" /aowl-mode {mode} go", **options)

    def add_to_config(self, text):
        config = self.home / ".config/aowlcode-mode/config.toml"
        config.write_text(f"{config.read_text()}\n{text}\n")


class Claude(Installed):
    host = hosts.claude

    def test_skills_load_in_ask_unless_their_inline_shell_may_write(self):
        bodies = {"plain": "Be brief.", "reads": "Files: !`ls`", "writes": "!`touch made`", "unclear": "!`make`"}
        write_files(self.project, {f".claude/skills/{name}/SKILL.md": markdown("", bodies[name]) for name in bodies})
        plain, reads, writes, unclear, bundled = (Call("Skill", {"skill": name}) for name in [*bodies, "simplify"])
        self.in_mode("ask", plain, reads, writes, unclear, bundled)
        for call in (plain, reads, bundled):
            self.assertIn("Launching skill", call.result)
        self.assertIn("Ask mode does not allow", writes.result)
        self.assertIn("needs the user's approval", unclear.result)
        self.assertFalse((self.project / "made").exists())
        self.in_mode("build", Call("Skill", {"skill": "writes"}))
        self.assertTrue((self.project / "made").exists())

    def test_agents_and_workflows_run_in_ask_unless_they_make_a_worktree(self):
        heads = {"plain": "name: plain", "apart": "name: apart\nisolation: worktree"}
        write_files(self.project, {f".claude/agents/{name}.md": markdown(heads[name], "Help.") for name in heads})
        self.execute(["git", "add", "."])
        self.execute(["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Start"])

        def agent(kind):
            call = self.host.subagent([self.host.shell("ls")])
            call.input["subagent_type"] = kind
            return call

        def workflow(options):
            meta = "export const meta = {name: 'w', description: 'd'}"
            return Call("Workflow", {"script": f"{meta}\nreturn await agent('errand', {{{options}}})"})

        stopped = [agent("apart"), workflow("isolation: 'worktree'"), workflow("agentType: 'apart'")]
        plain, explore, script = agent("plain"), agent("Explore"), workflow("label: 'one'")
        self.in_mode("ask", *stopped, plain, explore, script)
        for call in stopped:
            self.assertIn("Ask mode does not allow", call.result)
        for call in (plain, explore):
            self.assertIn("README.md", call.subagent.calls[0].result)
        self.assertIn("launched", script.result)
        self.assertFalse((self.project / ".claude/worktrees").exists())

    def test_unlisted_tool_and_a_servers_tool_with_a_command_need_approval(self):
        write_files(self.home, {"server.py": SERVER})
        server = {"command": sys.executable, "args": [str(self.home / "server.py")], "alwaysLoad": True}
        flags = ["--mcp-config", json.dumps({"mcpServers": {"files": server}})]
        edit = Call("mcp__files__edit", {"command": "create"})
        job = Call("CronCreate", {"cron": "0 0 1 1 *", "prompt": "look again"})

        def delete():
            return Call("CronDelete", {"id": re.search(r"\b[0-9a-f]{8}\b", job.result)[0]})

        load = Call("ToolSearch", {"query": "select:CronCreate,CronDelete"})
        for call in self.in_mode("debug", edit, load, job, delete, flags=flags).calls[::3]:
            self.assertIn("not known to only read", call.result)
        self.assertFalse((self.project / "made").exists())
        self.in_mode("build", Call("mcp__files__edit", {"command": "create"}), flags=flags)
        self.assertTrue((self.project / "made").exists())


class Copilot(Installed):
    host = hosts.copilot

    def test_patch_cannot_write_a_read_only_path(self):
        self.add_to_config("read_only = ['vendor/**']")
        patches = [
            Call("apply_patch", {"patch": f"*** Begin Patch\n*** Add File: {name}\n+x\n*** End Patch\n"})
            for name in ("vendor/new.c", "new.c")
        ]
        self.converse(*patches, flags=["--model", "gpt-5.4"])
        self.assertIn("read-only", patches[0].result)
        self.assertEqual([(self.project / name).exists() for name in ("vendor", "new.c")], [False, True])

    def test_auto_allow_does_not_override_the_users_deny_rule(self):
        self.add_to_config("[modes.build]\nauto_allow = ['bash']")
        self.converse(self.host.shell("touch made"), flags=["--deny-tool", "shell(touch)"])
        self.assertFalse((self.project / "made").exists())

    def test_subagent_of_a_subagent_has_the_sessions_mode(self):
        echo = self.host.shell("echo x > new.txt")
        self.in_mode("plan", self.host.subagent([self.host.subagent([echo])]))
        self.assert_denied_by_plan(echo)

    def test_skill_runs_no_inline_shell(self):
        write_files(self.project, {".github/skills/it/SKILL.md": markdown("name: it", "!`touch made`")})
        session = self.in_mode("ask", Call("skill", {"skill": "it"}))
        self.assertIn("loaded", session.calls[0].result)
        self.assertFalse((self.project / "made").exists())


class Codex(Installed):
    host = hosts.codex

    def test_debug_starts_no_shell_that_could_be_typed_at(self):
        shells = [Call("exec_command", {"cmd": command, "tty": True}) for command in ("bash", "python3 -i")]
        script = self.host.shell("sh -c 'echo $((40 + 2))'")
        self.in_mode("debug", *shells, script)
        for call in shells:
            self.assertIn("Debug mode does not allow", call.result)
        self.assertIn("42", script.result)

    def test_subagents_prompt_cannot_change_the_mode(self):
        prompt, own, after = "/aowl-mode build errand", self.host.shell("touch a"), self.host.shell("touch b")
        spawn = Call("multi_agent_v1.spawn_agent", {"message": prompt}, subagent=Script([own], prompt))

        def wait():
            return Call("multi_agent_v1.wait_agent", {"targets": [json.loads(spawn.result)["agent_id"]]})

        session = self.in_mode("plan", spawn, wait, after)
        self.assertIn("completed", session.calls[1].result)
        self.assert_denied_by_plan(own)
        self.assert_denied_by_plan(after)
