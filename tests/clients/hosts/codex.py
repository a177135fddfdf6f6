"""Codex CLI, over the Responses API."""

from model import Call, named_events, text_of

NAME = "codex"
PACKAGE, VERSION = "@openai/codex", "0.177.4"
PROGRAM = ".bin/codex"
ENDPOINT = "/v1/responses"
FILES = {
    ".codex/config.toml": """model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
model_providers.scripted = { name = "scripted", wire_api = "responses", env_key = "SCRIPTED_KEY" }
"""
}
ASKED_ABOUT = {"write_stdin"}  # it fires no hook
# The trust flags stand in for the user's approval of the folder and the hooks.
UNATTENDED = ["--sandbox", "workspace-write", "--trust", "--dangerously-bypass-hook-trust"]
ATTENDED = ["--trust", "--dangerously-bypass-hook-trust"]
READY = r"(?is)›.*gpt-5\.5.*~/app"


def launch(url, prompt):
    options = ["-c", f'model_providers.scripted.base_url="{url}/v1"', "-m", "gpt-5.5"]
    return ["exec", *options, prompt] if prompt else options, {"SCRIPTED_KEY": "made-up-key"}


def first_run_done(project):
    return {name: f'{text}projects."{project}".trust_level = "trusted"\n' for name, text in FILES.items()}


def shell(command):
    return Call("exec_command", {"cmd": command})


def searches(_pattern):
    return []


def forbid(test, folder):
    config = test.home / ".codex/config.toml"
    profile = f'[permissions.mine]\nextends = ":workspace"\nfilesystem.":workspace_roots"."{folder}" = "deny"\n'
    config.write_text(f'default_permissions = "mine"\n{config.read_text()}{profile}')
    return ATTENDED


def write(path, text):
    lines = "".join(f"+{line}\n" for line in text.splitlines())
    return Call("apply_patch", {"input": f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\n"})


def decode(request):
    texts = [text_of(item["content"]) for item in request["input"] if item.get("role") in ("user", "developer")]
    results = {item["call_id"]: text_of(item["output"]) for item in request["input"] if "output" in item}
    return "\n".join(texts), texts, results


def encode(turn):
    if not isinstance(turn, Call):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": turn}]}
    elif turn.name == "apply_patch":
        item = {"type": "custom_tool_call", "call_id": turn.id, "name": turn.name, **turn.input}
    else:
        namespace, _, name = turn.name.rpartition(".")
        item = {"type": "function_call", "call_id": turn.id, "name": name, "arguments": turn.arguments}
        item |= {"namespace": namespace} if namespace else {}
    return named_events(
        [
            {"type": "response.created", "response": {"id": "scripted"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "scripted"}},
        ]
    )
