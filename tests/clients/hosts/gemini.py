"""Gemini CLI, over streamGenerateContent."""

import json

from model import Call, text_of

NAME = "gemini"
PACKAGE, VERSION = "@google/gemini-cli", "0.72.0"
PROGRAM = ".bin/gemini"
ENDPOINT = ":streamGenerateContent"
SUMMARY = {"role": "model", "parts": [{"text": "<state_snapshot>Nothing much.</state_snapshot>"}]}
FIXED_REPLIES = {":generateContent": {"candidates": [{"content": SUMMARY, "finishReason": "STOP"}]}}
FILES = {
    ".gemini/settings.json": """{
  // Gemini allows comments here.
  "security": { "auth": { "selectedType": "gemini-api-key" } },
  "privacy": { "usageStatisticsEnabled": false },
  "general": { "enableAutoUpdate": false }
}
"""
}
UNATTENDED = ["--yolo"]
ATTENDED = []
READY = "Type your message"


def launch(url, prompt):
    return ["-m", "gemini-2.5-pro", *(["-p", prompt] if prompt else [])], {
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_API_KEY": "made-up-key",
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    }


def first_run_done(_project):
    return {}


def shell(command):
    return Call("run_shell_command", {"command": command})


def searches(pattern):
    return [Call("grep_search", {"pattern": pattern.lower()})]


def forbid(test, folder):
    (test.project / ".geminiignore").write_text(f"{folder}/\n")
    return ATTENDED


def write(path, text):
    return Call("write_file", {"file_path": str(path), "content": text})


def decode(request):
    messages = [message["parts"] for message in request["contents"] if message["role"] == "user"]
    answers = [part["functionResponse"] for parts in messages for part in parts if "functionResponse" in part]
    # The client prefixes a call's id with the tool's name.
    results = {answer["id"].split("__")[-1]: "\n".join(map(str, answer["response"].values())) for answer in answers}
    return text_of(messages[0]), [text_of(parts) for parts in messages], results


def encode(turn):
    is_call = isinstance(turn, Call)
    part = {"functionCall": {"id": turn.id, "name": turn.name, "args": turn.input}} if is_call else {"text": turn}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    reply = {"candidates": [candidate], "usageMetadata": {"promptTokenCount": 50_000}}
    return f"data: {json.dumps(reply)}\n\n"
