"""The chat completions API, which several clients speak."""

import json

from model import Call, text_of

ENDPOINT = "/v1/chat/completions"


def decode(request):
    messages = request["messages"]
    texts = [text_of(message["content"]) for message in messages if message["role"] in ("system", "developer", "user")]
    results = {own["tool_call_id"]: text_of(own["content"]) for own in messages if own["role"] == "tool"}
    return "\n".join(texts), texts, results


def encode(turn):
    if isinstance(turn, Call):
        function = {"name": turn.name, "arguments": turn.arguments}
        call = {"index": 0, "id": turn.id, "type": "function", "function": function}
        if "patch" in turn.input:  # a tool that takes bare text
            call = {
                "index": 0,
                "id": turn.id,
                "type": "custom",
                "custom": {"name": turn.name, "input": turn.input["patch"]},
            }
        delta, stop = {"tool_calls": [call]}, "tool_calls"
    else:
        delta, stop = {"content": turn}, "stop"
    choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": stop}
    chunk = {"id": "scripted", "object": "chat.completion.chunk", "model": "scripted", "choices": [choice]}
    return f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"
