"""Moving between work modes, on the clients' real screens."""

import json
from contextlib import contextmanager

import hosts
from harness import ClientTest, write_files
from model import Call
from screen import interactive

PLAN = "## Goal\nMake the parser skip comments.\n"
PLAN_PROMPT = "Explore before you design"
UNPROVED = "./report --list 'a b'"


class OnScreen:
    slash_command = "/aowl-mode"
    flags = ()

    def setUp(self):
        super().setUp()
        self.product("install")
        self.new_file = self.project / "new.txt"

    def screen(self, *turns):
        return interactive(self, *turns, flags=self.flags)

    def test_a_question_after_the_mode_is_answered_in_it(self):
        write = self.host.shell("echo x > new.txt")
        with self.screen(write, "It counts characters.") as screen:
            screen.enter(f"{self.slash_command} ask how does the parser work")
            screen.wait_for("It counts characters")
            screen.wait_for("the work mode is ask")
        self.assertIn("how does the parser work", screen.script.told)
        self.assertIn("Ask mode does not allow", write.result)

    def test_allow_shows_the_command_and_runs_it_once(self):
        write_files(self.project, {"report": "#!/bin/sh\necho run >> runs\n"})
        (self.project / "report").chmod(0o755)
        calls = [self.host.shell(UNPROVED) for _ in range(3)]
        with self.screen(calls[0], "Please allow it.", *calls[1:], "That was all.") as screen:
            screen.enter(f"{self.slash_command} ask what is reported")
            screen.wait_for("Please allow it")
            screen.enter(f"{self.slash_command} allow ")
            screen.wait_for("Tell the agent to try it again")
            self.assertIn(UNPROVED, screen.text.split("Allowed to run once")[1])
            screen.enter("try again")
            screen.wait_for("That was all")
        self.assertIn("/aowl-mode allow", calls[0].result)
        self.assertEqual((self.project / "runs").read_text(), "run\n")

    def test_clear_says_that_the_mode_has_ended(self):
        with self.screen("An answer.", "Another answer.") as screen:
            screen.enter(f"{self.slash_command} ask why so")
            screen.wait_for("An answer")
            screen.enter("/clear")
            screen.wait_until(lambda: "An answer" not in screen.text)
            screen.enter("go on now")
            screen.wait_for("Another answer")
            screen.wait_for("without the last one's ask mode")
        self.assertIn("guided", screen.script.told)

    def test_a_goals_turn_does_not_read_as_a_fault(self):
        with self.screen("Not yet.", "All done.\nGOAL MET") as screen:
            screen.enter(f"{self.slash_command} goal make it fast")
            screen.wait_for("All done")
            screen.wait_for("the goal goes on")
            self.assertNotRegex(screen.text, "reported a problem|hook error")

    def test_a_damaged_config_is_reported_and_still_holds(self):
        config = self.home / ".config/aowlcode-mode/config.toml"
        sound = config.read_text()
        config.write_text(sound + 'read_only = ["new.txt"]\n')
        with self.screen("Hello.", self.host.shell("echo x > new.txt"), "It was refused.") as screen:
            screen.enter("say hello")
            screen.wait_for(r"Hello\.")
            config.write_text(sound)
            screen.enter("write it")
            screen.wait_for("It was refused")
            screen.wait_for("cut short")
        self.assertFalse(self.new_file.exists())


class AfterCompaction:
    def test_the_briefing_comes_back_after_compaction(self):
        with self.screen(
            " ".join(str(number * 7919) for number in range(300)) + "\nFirst answer.", "Second answer."
        ) as screen:
            screen.enter(f"{self.slash_command} plan skip comments")
            screen.wait_for("First answer")
            screen.enter("and then what")
            screen.wait_for("Second answer")
            screen.enter(self.compact)
            screen.wait_for(self.compacted)
            screen.script.pending = ["Third answer."]
            screen.enter("carry on please")
            screen.wait_for("Third answer")
        last = screen.script.told
        self.assertIn(PLAN_PROMPT, last[last.rindex("and then what") if "and then what" in last else 0 :])
        self.assertIn("aowlcode-mode: guided", last)


class Claude(OnScreen, ClientTest):
    host = hosts.claude
    flags = hosts.claude.UNATTENDED

    def plan_file(self):
        (session,) = (self.home / ".local/state/aowlcode-mode/sessions").glob("*.json")
        return self.project / f".aowlcode/plans/{session.stem}.md"

    def test_plan_clear_approve(self):
        turns = [
            lambda: self.host.write(self.plan_file(), PLAN),
            "Planned.",
            self.host.write(self.new_file, "x"),
            "Built.",
        ]
        with self.screen(*turns) as screen:
            screen.enter("/aowl-mode plan skip comments")
            screen.wait_for(r"Planned\.")
            self.assertNotIn(".aowlcode", self.execute(["git", "status", "--short"]))
            plan = self.plan_file().name
            screen.enter("/clear")
            screen.wait_for("without the last one's plan mode")
            screen.enter("/aowl-mode approve ")
            screen.wait_for(r"Built\.")
            screen.wait_for(plan)
        self.assertIn("Make the parser skip comments.", screen.script.told)
        self.assertTrue(self.new_file.exists())

    def test_approving_the_clients_own_plan_ends_ours(self):
        self.flags = ["--permission-mode", "plan", "--allowedTools", "Write"]
        with self.screen(Call("ExitPlanMode", {}), self.host.write(self.new_file, "x"), "Built.") as screen:
            screen.enter("/aowl-mode plan skip comments")
            screen.choose("Exit plan mode", "Enter")
            screen.wait_for(r"Built\.")
            screen.wait_for("plan mode has ended too")
        self.assertTrue(self.new_file.exists())

    def test_an_agent_cannot_approve_its_own_plan(self):
        turns = [Call("EnterPlanMode", {}), Call("ExitPlanMode", {}), self.host.write(self.new_file, "x"), "Built."]
        with self.screen(*turns) as screen:
            screen.enter("/aowl-mode plan skip comments")
            screen.wait_for(r"Exit plan mode|Built\.")
        self.assertFalse(self.new_file.exists())
        status = self.product("status", "--json", "--session", self.plan_file().stem)
        self.assertEqual(json.loads(status)["work_mode"], "plan")

    def test_verify_does_not_run_after_a_write_that_was_refused(self):
        write_files(self.home, {".config/aowlcode-mode/config.toml": 'verify = "touch verified"\n'})
        self.converse(self.host.write(self.new_file, "x"), unattended=False)
        self.assertEqual([self.new_file.exists(), (self.project / "verified").exists()], [False, False])
        self.converse(self.host.write(self.new_file, "x"))
        self.assertTrue((self.project / "verified").exists())


class Codex(OnScreen, ClientTest):
    host = hosts.codex
    flags = ["--sandbox", "workspace-write", "--dangerously-bypass-hook-trust"]
    flags += ["-c", 'notice.model_migrations={"gpt-5.5"="gpt-6-sol"}']  # as if its offer of a newer model was declined
    slash_command = " /aowl-mode"  # without the space, Codex looks for a command of its own

    @contextmanager
    def screen(self, *turns):
        with super().screen(*turns) as screen:
            # It also asks the model for the session's title, which must take no turn of the script.
            next_turn = screen.script.next_turn
            screen.script.next_turn = lambda texts, results: (
                "A title" if "task title" in texts[-1] else next_turn(texts, results)
            )
            yield screen


class Gemini(OnScreen, AfterCompaction, ClientTest):
    host = hosts.gemini
    flags = hosts.gemini.UNATTENDED
    compact, compacted = "/compress", "(?i)compressed"


class Copilot(OnScreen, AfterCompaction, ClientTest):
    host = hosts.copilot
    flags = ["--allow-all-tools", "--allow-all-paths"]
    slash_command = " /aowl-mode"  # without the space, Copilot looks for a command of its own
    compact, compacted = "/compact", "(?i)compacted|compaction complete"
