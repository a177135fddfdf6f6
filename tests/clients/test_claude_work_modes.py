"""The work modes in Claude Code under bypassPermissions, where only the hook stands in the way."""

import json
import uuid

import hosts
from harness import ClientTest, write_files
from hosts.claude import shell, subagent, write
from model import Call

PLAN = "## Goal\nMake the parser skip comments.\n\n## Verification\n`touch verified` succeeds.\n"


class WorkModes(ClientTest):
    host = hosts.claude

    def setUp(self):
        super().setUp()
        self.product("install")
        self.session, self.is_started = str(uuid.uuid4()), False
        self.plan = self.project / f".aowlcode/plans/{self.session}.md"
        self.new_file = self.project / "new.txt"

    def say(self, prompt, *turns):
        """One more prompt in the same session, which a new process resumes."""
        flag, self.is_started = "--resume" if self.is_started else "--session-id", True
        return self.converse(*turns, prompt=prompt, flags=[flag, self.session])

    def make_plan(self):
        self.say("hello")
        self.assertEqual(self.say("/aowl-mode plan").turns, 0)
        session = self.say("plan it", write(self.plan, PLAN))
        self.assertIn(self.plan.name, session.told)
        self.assertEqual(self.plan.read_text(), PLAN)

    def can_write(self):
        self.new_file.unlink(missing_ok=True)
        self.say("write", shell("echo x > new.txt"))
        return self.new_file.exists()

    def test_plan_denies_edits_and_shell_writes_in_subagents_too(self):
        self.make_plan()
        readme = self.project / "README.md"

        def attempts():
            return [
                Call("Read", {"file_path": str(readme)}),
                Call("Edit", {"file_path": str(readme), "old_string": "app", "new_string": "changed"}),
                shell("echo x > new.txt"),
            ]

        own, delegated = attempts(), attempts()
        self.say("go", *own, subagent(delegated))
        for read, edit, echo in (own, delegated):
            self.assertIn("# app", read.result)
            self.assertIn("Plan mode does not allow this change: Edit writes", edit.result)
            self.assert_denied_by_plan(echo)
        self.assertEqual(readme.read_text(), "# app\n")
        self.assertFalse(self.new_file.exists())

    def test_mode_survives_resume_while_a_second_session_is_free(self):
        self.make_plan()
        self.converse(write(self.new_file, "x\n"))
        self.assertTrue(self.new_file.exists())
        self.assertFalse(self.can_write())

    def test_agent_cannot_loosen_its_own_mode(self):
        self.put_binary_on_path()
        self.make_plan()
        self.say("go", shell("aowlcode-mode mode build"), shell("aowlcode-mode uninstall"))
        self.assertFalse(self.can_write())

    def test_approve_needs_a_plan(self):
        self.say("hello")
        self.say("/aowl-mode plan")
        self.assertEqual(self.say("/aowl-mode approve").turns, 0)
        self.assertFalse(self.can_write())

    def test_approve_hands_over_the_plan_and_allows_writes(self):
        self.make_plan()
        session = self.say("/aowl-mode approve", write(self.new_file, "x\n"))
        self.assertIn("Make the parser skip comments.", session.told)
        self.assertTrue(self.new_file.exists())

    def test_next_steps_through_the_phases_with_the_plan(self):
        self.make_plan()
        for step, (mode, writes) in enumerate([("prepare", True), ("execute", True), ("assess", False)], 1):
            told = self.say("/aowl-mode next").told
            self.assertEqual(json.loads(self.product("status", "--json", "--session", self.session))["work_mode"], mode)
            self.assertEqual(told.count("Make the parser skip comments."), step)
            self.assertEqual(self.can_write(), writes)

    def test_grill_instructs_the_agent_and_keeps_the_mode(self):
        self.make_plan()
        questioning = self.say("/aowl-mode grill me").told
        self.assertIn("Question the user", questioning)
        self.assertNotIn("Attack the plan", questioning)
        self.assertIn("Attack the plan", self.say("/aowl-mode grill plan").told)
        self.assertFalse(self.can_write())

    def test_goal_defaults_to_the_plans_and_never_runs_its_commands(self):
        self.make_plan()
        self.say("/aowl-mode approve")
        session = self.say("/aowl-mode goal", "working", "GOAL MET is what I will say later", "All done.\nGOAL MET")
        self.assertEqual(session.turns, 3)
        self.assertGreater(session.told.count("Make the parser skip comments."), 1)
        self.assertFalse((self.project / "verified").exists())
        self.assertEqual(self.say("thanks").turns, 1)

    def test_goal_ends_when_the_turns_run_out(self):
        self.assertEqual(self.say("/aowl-mode goal --max-turns 3 never finish").turns, 3)

    def set_verify(self, command):
        config = f"[projects.{json.dumps(str(self.project))}]\nverify = {json.dumps(command)}\n"
        write_files(self.home, {".config/aowlcode-mode/config.toml": config})

    def test_verify_runs_after_edits_and_sends_a_failure_back(self):
        self.set_verify("echo run >> runs; test -f fixed || { echo parser is $((40 + 2)) times wrong; exit 1; }")
        self.say("look", shell("ls"))
        self.assertFalse((self.project / "runs").exists())
        session = self.say("edit", write(self.new_file, "x\n"), "done", write(self.project / "fixed", "x\n"), "done")
        self.assertIn("parser is 42 times wrong", session.told)
        self.assertEqual((self.project / "runs").read_text(), "run\n" * 2)

    def test_verify_asks_for_three_repairs_at_most(self):
        self.set_verify("echo still $((40 + 2)); exit 1")
        attempts = [turn for number in range(6) for turn in (write(self.project / f"{number}.txt", "x\n"), "done")]
        self.assertEqual(len(self.say("edit", *attempts).calls), 1 + 3)
