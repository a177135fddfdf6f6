"""Claude Code, over the Messages API."""

import json
import uuid

from model import Call, Script, named_events, text_of

NAME = "claude"
PACKAGE, VERSION = "@anthropic-ai/claude-code", "2.1.358"
PROGRAM = "@anthropic-ai/claude-code-linux-x64/claude"
ENDPOINT = "/v1/messages"
FILES = {".claude/settings.json": "{}\n"}
UNATTENDED = ["--permission-mode", "bypassPermissions"]
ATTENDED = ["--tools", "Bash,Grep,Read"]
ASKED_ABOUT = {"DeferredToolPlaceholder"}  # it is never called
READY = "❯"


def launch(url, prompt):
    return ["-p", prompt] if prompt else [], {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "made-up-key",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_TELEMETRY": "1",
        "DISABLE_AUTOUPDATER": "1",
    }


def first_run_done(project):
    answers = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": ["made-up-key"]}}
    answers |= {"bypassPermissionsModeAccepted": True, "projects": {str(project): {"hasTrustDialogAccepted": True}}}
    return {".claude.json": json.dumps(answers)}


def shell(command):
    return Call("Bash", {"command": command})


def searches(pattern):
    return [Call("Grep", {"pattern": pattern, "output_mode": "content"})]


def forbid(test, folder):
    """Forbids reading below `folder`, and returns the flags for a session under that rule."""
    (test.home / ".claude/settings.json").write_text(json.dumps({"permissions": {"deny": [f"Read(./{folder}/**)"]}}))
    return ATTENDED


def write(path, text):
    return Call("Write", {"file_path": str(path), "content": text})


def subagent(turns):
    prompt = "errand " + uuid.uuid4().hex[:8]
    arguments = {"description": "Errand", "prompt": prompt, "subagent_type": "general-purpose"}
    return Call("Agent", {**arguments, "run_in_background": False}, subagent=Script(turns, prompt))


def decode(request):
    contents = [message["content"] for message in request["messages"] if message["role"] != "assistant"]
    blocks = [block for content in contents if isinstance(content, list) for block in content]
    results = {block["tool_use_id"]: text_of(block.get("content")) for block in blocks if "tool_use_id" in block}
    return text_of(contents[0]), [text_of(content) for content in contents], results


def encode(turn):
    if isinstance(turn, Call):
        block, stop = {"type": "tool_use", "id": turn.id, "name": turn.name, "input": {}}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": turn.arguments}
    else:
        block, stop = {"type": "text", "text": ""}, "end_turn"
        delta = {"type": "text_delta", "text": turn}
    message = {"id": "msg_" + uuid.uuid4().hex[:24], "type": "message", "role": "assistant", "model": "scripted"}
    usage = {"input_tokens": 10, "output_tokens": 1}
    return named_events(
        [
            {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
            {"type": "message_stop"},
        ]
    )
