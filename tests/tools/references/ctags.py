"""Declarations of C or C++ by universal-ctags. It skips some branches of `#if`, so it only says what is needed."""

import json
import subprocess
import sys

KINDS = ["function", "prototype", "class", "struct", "union", "enum", "typedef"]

language = {"c": "C", "cpp": "C++"}[sys.argv[1]]
command = [
    "ctags",
    "--quiet",
    "--options=NONE",
    f"--languages={language}",
    f"--kinds-{language}=+p",
    f"--map-{language}=+.h",
]
command += ["--output-format=json", "--fields=+ne", "--sort=no", "-L", "-"]
tags = [json.loads(line) for line in subprocess.check_output(command).splitlines()]
# It takes `static_assert(…);` and `SOME_MACRO(…);` for prototypes.
macros = {"static_assert", "offsetof", *(tag["name"] for tag in tags if tag["kind"] == "macro")}
for tag in tags:
    is_call = tag["kind"] == "prototype" and tag["name"] in macros
    if tag["kind"] in KINDS and not is_call and not tag["name"].startswith("__anon"):
        print(tag["path"], "needed", tag["name"], tag["line"], tag.get("end", 0), sep="\t")
for path in {tag["path"] for tag in tags}:
    print(path, "unread", "", 1, 10**9, sep="\t")
