"""A scripted model behind a loopback server. A file in hosts/ supplies each API's wire format."""

import json
import threading
import uuid
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Call:
    """One tool call. `result` is what the model was told, once the client has answered."""

    name: str
    input: dict
    subagent: "Script | None" = None
    id: str = field(default_factory=lambda: "toolu_" + uuid.uuid4().hex[:24])
    result: str | None = None

    @property
    def arguments(self):
        return json.dumps(self.input)


class Script:
    """One conversation. Each turn is a Call, a final text, or a function that returns either."""

    def __init__(self, turns, prompt=None):
        self.pending = list(turns)
        self.prompt = prompt
        self.calls = []
        self.turns = 0
        self.tools = []  # as the last request offered them
        self.told = ""  # all but tool results and the model's own words, as of the last request

    @property
    def offered(self):
        """The names of the tools."""
        tools = [own for tool in self.tools for own in tool.get("functionDeclarations", [tool])]
        return {tool.get(tool.get("type"), tool).get("name", tool.get("type")) for tool in tools}

    def owner(self, opening):
        """The subagent whose prompt opens a request, else this conversation."""
        owners = (call.subagent.owner(opening) for call in self.calls if call.subagent)
        return next((script for script in owners if script.prompt in opening), self)

    def next_turn(self, texts, results):
        self.told = "\n".join(texts)
        for call in self.calls:
            call.result = results.get(call.id, call.result)
        self.turns += 1  # last, as a test may be waiting for it
        turn = self.pending.pop(0) if self.pending else "done"
        turn = turn() if callable(turn) else turn
        if isinstance(turn, Call):
            self.calls.append(turn)
        return turn


def text_of(content):
    """The text of a message's content, which every API gives as a string or a list of parts."""
    if isinstance(content, str):
        return content
    return "\n".join(part.get("text", "") for part in content or [])


def named_events(events):
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


@contextmanager
def serve(host, script):
    """Yields the URL at which `script` answers in `host`'s format."""
    lock = threading.Lock()

    def answer(request):
        if not request.get("tools"):  # titles and summaries are asked for without tools
            return host.encode("done")
        opening, texts, results = host.decode(request)
        with lock:
            owner = script.owner(opening)
            owner.tools = request["tools"]
            return host.encode(owner.next_turn(texts, results))

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_POST(self):
            request = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            path = self.path.split("?")[0]
            fixed = [reply for end, reply in getattr(host, "FIXED_REPLIES", {}).items() if path.endswith(end)]
            if not fixed and not path.endswith(host.ENDPOINT):
                return self.send_error(404)
            body = (json.dumps(fixed[0]) if fixed else answer(json.loads(request))).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json" if fixed else "text/event-stream")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
