#!/usr/bin/env python3
"""Rewrites src/hook/hot-functions.txt, what build.rs has the linker keep together:
the C library's object files that run, then the Rust functions that run.

It runs the hook under callgrind on a sample of the cases. The commands are judged, never run.
"""

import json
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BINARY = ROOT / "target/release/aowlcode-mode"
CONFIG = 'toolset = "builtin"\nlanguages = ["nim", "go"]\nallow = [\'^unused\']\nwrappers = ["rtk"]\nread_only = ["vendor/**"]\n[modes.x]\nnetwork = false\n'
USUAL = [
    "sed -n '1,220p' cmd/main.go", "nl -ba a.go | sed -n '20,60p'", 'rg -n "a|b" src -g "*.go" | head -50', "git status --short",
    'cd app && grep -rn "a\\|b" . 2>/dev/null', "git diff --stat && git log --oneline -5", "go test ./... 2>&1 | tail -20",
]
# These set up the vDSO, which valgrind hides.
UNSEEN = ["dl-object.o", "dl-lookup.o", "dl-lookup-direct.o", "dl-setup_hash.o", "strcmp-avx2.o", "clock_gettime.o"]


def payloads():
    for cases, step in (("lock.jsonl", 12), ("read-only.jsonl", 16)):
        for line in (ROOT / "fixtures" / cases).read_text().splitlines()[::step]:
            yield {"tool_name": "Bash", "tool_input": {"command": json.loads(line)["command"]}}
    for command in USUAL * 3:
        yield {"tool_name": "Bash", "tool_input": {"command": command}}
    for tool in ("Read", "Edit", "mcp__aowlcode__search"):
        yield {"tool_name": tool, "tool_input": {"file_path": "src/a.nim"}}
    for event in ("UserPromptSubmit", "Stop"):
        yield {"hook_event_name": event, "prompt": "go"}


def functions(home, set_up):
    run = lambda *words, **more: subprocess.run(words, env={"HOME": home, "PATH": "/usr/bin"}, check=True, capture_output=True, **more)
    payload = lambda fields: json.dumps({"session_id": "s", "cwd": home, "hook_event_name": "PreToolUse", "tool_use_id": "t", **fields}).encode()
    for words in set_up:
        run(BINARY, *words)
    run(BINARY, "hook", input=payload({"hook_event_name": "SessionStart"}))
    profile = Path(home, "profile")
    for fields in payloads():
        options = ("--tool=callgrind", "--demangle=no", "--compress-strings=no", f"--callgrind-out-file={profile}")
        run("valgrind", *options, BINARY, "hook", input=payload(fields))
        # Without their hashes, the names outlast edits and compiler updates.
        names = re.findall(r"^fn=([^'\s]+)", profile.read_text(), re.M)
        yield from {re.sub(r"17h[0-9a-f]{16}E.*", "17h*", re.sub(r"Cs[0-9A-Za-z]{8,11}_", "Cs*_", name)) for name in names}


def object_files(names):
    """Those that define one of the functions, or one that start-up picks for the processor (type `i`)."""
    path_of = lambda archive: Path(subprocess.check_output(["cc", f"-print-file-name={archive}"], text=True).strip())
    archives = [path_of("libc.a"), path_of("libgcc_eh.a"), *path_of("libc.a").parent.glob("libm-*.a")]
    symbols = subprocess.run(["nm", "-A", *archives], capture_output=True, text=True).stdout
    files = {file for file, kind, name in re.findall(r":(\S+\.o):\w+ ([tTWi]) (\S+)", symbols) if kind == "i" or name in names}
    # A real processor may pick a wider variant than valgrind's.
    return sorted({re.sub(r"-(avx|sse).*", wider, file) for file in [*files, *UNSEEN] for wider in (r"\g<0>", "-evex.o", "-evex-movbe.o", "-avx512-unaligned-erms.o")})


def main():
    subprocess.run(["cargo", "build", "--release", "--config", "profile.release.strip=false"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as plain, tempfile.TemporaryDirectory() as configured:
        config = Path(configured, ".config/aowlcode-mode/config.toml")
        config.parent.mkdir(parents=True)
        config.write_text(CONFIG)
        runs = Counter([*functions(plain, []), *functions(configured, [["guided"], ["mode", "plan", "--session", "s"]])])
    # Those that run most often come first, so that a usual call touches the fewest pages.
    ours = sorted((name for name in runs if re.match("_[ZR]|main$", name)), key=lambda name: (-runs[name], name))
    names = object_files(runs) + ours
    (ROOT / "src/hook/hot-functions.txt").write_text("".join(f"{name}\n" for name in names))


main()
