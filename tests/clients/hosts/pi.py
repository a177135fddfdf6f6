"""pi, over chat completions."""

import json

from model import Call

from .chat import ENDPOINT, decode, encode

__all__ = ["ENDPOINT", "decode", "encode"]

NAME = "pi"
PACKAGE, VERSION = "@earendil-works/pi-coding-agent", "1.11.0"
PROGRAM = ".bin/pi"
FOLDER = ".pi/agent"
FILES = {f"{FOLDER}/settings.json": "{}\n"}
UNATTENDED = ["--approve"]
ATTENDED = ["--tools", "read,bash,grep,find,write"]
READY = "scripted"


def launch(_url, prompt):
    return ["--provider", "scripted", "--model", "scripted", *(["-p", prompt] if prompt else [])], {"PI_OFFLINE": "1"}


def files_for(url, folder=FOLDER):
    provider = {"baseUrl": f"{url}/v1", "api": "openai-completions", "apiKey": "made-up-key"}
    return {
        f"{folder}/models.json": json.dumps({"providers": {"scripted": {**provider, "models": [{"id": "scripted"}]}}})
    }


def first_run_done(_project):
    return {}


def shell(command):
    return Call("bash", {"command": command})


def searches(pattern):
    return [Call("grep", {"pattern": pattern})]


def write(path, text):
    return Call("write", {"path": str(path), "content": text})
