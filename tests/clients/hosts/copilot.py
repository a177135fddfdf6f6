"""GitHub Copilot CLI, over chat completions."""

import json

from model import Call, text_of

NAME = "copilot"
PACKAGE, VERSION = "@github/copilot", "1.0.102"
PROGRAM = "@github/copilot-linux-x64/copilot"
ENDPOINT = "/v1/chat/completions"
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


def decode(request):
    messages = request["messages"]
    texts = [text_of(message["content"]) for message in messages if message["role"] in ("system", "user")]
    results = {own["tool_call_id"]: text_of(own["content"]) for own in messages if own["role"] == "tool"}
    return texts[0], texts, results


def encode(turn):
    if isinstance(turn, Call):
        function = {"name": turn.name, "arguments": turn.arguments}
        call = {"index": 0, "id": turn.id, "type": "function", "function": function}
        delta, stop = {"tool_calls": [call]}, "tool_calls"
    else:
        delta, stop = {"content": turn}, "stop"
    choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": stop}
    chunk = {"id": "scripted", "object": "chat.completion.chunk", "model": "scripted", "choices": [choice]}
    return f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"
