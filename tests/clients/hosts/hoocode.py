"""hoocode, which stems from pi."""

import uuid

from model import Call, Script

from . import pi
from .pi import ENDPOINT, decode, encode, first_run_done, shell, write

__all__ = ["ENDPOINT", "decode", "encode", "first_run_done", "shell", "write"]

NAME = "hoocode"
PACKAGE, VERSION = "@kolisachint/hoocode-agent", "0.5.61"
COMPANIONS = [f"@kolisachint/hoocode-{part}" for part in ("ai", "agent-core", "tui")]
PROGRAM = ".bin/hoocode"
FILES = {".hoocode/settings.json": "{}\n"}
ASKED_ABOUT = {"CronCreate", "CronDelete"}
READY = "scripted"
UNATTENDED = ATTENDED = []


def launch(url, prompt):
    return pi.launch(url, prompt)[0], {"HOOCODE_OFFLINE": "1"}


def files_for(url):
    return pi.files_for(url, ".hoocode")


def searches(_pattern):
    return []


def subagent(turns):
    prompt = "errand " + uuid.uuid4().hex[:8]
    arguments = {"description": "Errand", "prompt": prompt, "subagent_type": "general-purpose", "background": False}
    return Call("Task", arguments, subagent=Script(turns, prompt))
