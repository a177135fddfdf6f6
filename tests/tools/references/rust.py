"""Declarations by rustc's parser, which leaves the arguments of macros as tokens."""

import os
import re
import subprocess
import sys

ITEM = re.compile(r"^( *)Item \{$", re.M)
KINDS = r"Fn|Struct|Enum|Union|Trait|TyAlias|Type|MacroDef"


def syntax_tree(path):
    for edition in ["2021", "2024", "2015"]:
        command = ["rustc", "--edition", edition, "-Zunpretty=ast-tree", "-"]
        with open(path, "rb") as source:
            done = subprocess.run(
                command, stdin=source, capture_output=True, env={**os.environ, "RUSTC_BOOTSTRAP": "1"}
            )
        if done.returncode == 0:
            return done.stdout.decode()


for path in sys.stdin.read().splitlines():
    tree = syntax_tree(path)
    if tree is None:
        print(path, "rejected", "", 0, 0, sep="\t")
        continue
    for start in ITEM.finditer(tree):
        indent = start[1]
        item = tree[start.end() : tree.index(f"\n{indent}}}", start.end())]
        span = re.search(rf"\n{indent}    span: <anon>:(\d+):\d+: (\d+)", item)
        kind = re.search(
            rf"\n{indent}    kind: ({KINDS})\(.*?\n{indent} {{8}}(?: {{4}}ident: )?(?:r#)?(\w+)#0,", item, re.S
        )
        attributes = re.findall(r"kind: Normal\(.*?style: Outer,\s+span: <anon>:(\d+)", item[: span.start()], re.S)
        if kind:
            print(path, "needed", kind[2], min(map(int, [span[1], *attributes])), span[2], sep="\t")
    for first, last in re.findall(r"MacCall \{.*?open: <anon>:(\d+).*?close: <anon>:(\d+)", tree, re.S):
        print(path, "unread", "", first, last, sep="\t")
