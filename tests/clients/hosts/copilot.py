"""GitHub Copilot CLI, over chat completions."""

import json
import uuid

from model import Call, Script

from .chat import ENDPOINT, decode, encode

__all__ = ["ENDPOINT", "decode", "encode"]

NAME = "copilot"
PACKAGE, VERSION = "@github/copilot", "1.0.102"
PROGRAM = "@github/copilot-linux-x64/copilot"
FILES = {".copilot/config.json": "{}\n"}
UNATTENDED = ["--allow-all-tools", "--allow-all-paths", "--trust-folder"]
ATTENDED = []
READY = "commands"


def launch(url, prompt):
    return ["-p", prompt] if prompt else [], {
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
        "COPILOT_PROVIDER_API_KEY": "made-up-key",
        "COPILOT_MODEL": "scripted",
    }


def first_run_done(project):
    return {".copilot/config.json": json.dumps({"trustedFolders": [str(project)], "banner": "never"})}


def shell(command):
    return Call("bash", {"command": command, "description": "Run a command"})


def searches(pattern):
    return [Call("grep", {"pattern": pattern, "paths": ["src"], "output_mode": "content"})]


def forbid(_test, folder):
    return [*UNATTENDED, "--deny-tool", f"read({folder}/**)"]


def write(path, text):
    return Call("create", {"path": str(path), "file_text": text})


def subagent(turns):
    prompt = "errand " + uuid.uuid4().hex[:8]
    arguments = {"description": "Errand", "name": "errand", "prompt": prompt, "agent_type": "general-purpose"}
    return Call("task", arguments, subagent=Script(turns, prompt))
