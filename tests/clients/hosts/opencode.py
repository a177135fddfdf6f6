"""opencode, over chat completions."""

import json
import uuid

from model import Call, Script

from .chat import ENDPOINT, decode, encode

__all__ = ["ENDPOINT", "decode", "encode"]

NAME = "opencode"
PACKAGE, VERSION = "opencode-linux-x64", "1.19.6"
PROGRAM = "opencode-linux-x64/bin/opencode"
CONFIG = ".config/opencode/opencode.json"
FILES = {CONFIG: "{}\n"}
UNATTENDED = ATTENDED = []
READY = "Ask anything"


def launch(url, prompt):
    options = {"baseURL": f"{url}/v1", "apiKey": "made-up-key"}
    provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"scripted": {}, "gpt-5": {}}}
    config = {"provider": {"scripted": provider}, "model": "scripted/scripted", "autoupdate": False}
    return ["run", *prompt.split(" ")] if prompt else [], {
        "OPENCODE_CONFIG_CONTENT": json.dumps(config),
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        # The client fetches its plugin package before it loads a module, and would try for a minute.
        "npm_config_offline": "true",
    }


def first_run_done(_project):
    return {}


def shell(command):
    return Call("bash", {"command": command, "description": "Run a command"})


def searches(pattern):
    return [Call("grep", {"pattern": pattern})]


def forbid(test, folder):
    (test.home / CONFIG).write_text(json.dumps({"permission": {"read": {"*": "allow", f"{folder}/*": "deny"}}}))
    return []


def write(path, text):
    return Call("write", {"filePath": str(path), "content": text})


def subagent(turns):
    prompt = "errand " + uuid.uuid4().hex[:8]
    arguments = {"description": "Errand", "prompt": prompt, "subagent_type": "general"}
    return Call("task", arguments, subagent=Script(turns, prompt))
