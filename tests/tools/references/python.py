"""Declarations by Python's `ast`."""

import ast
import pathlib
import sys

for path in sys.stdin.read().splitlines():
    try:
        tree = ast.parse(pathlib.Path(path).read_bytes())
    except (SyntaxError, ValueError):
        print(path, "rejected", "", 0, 0, sep="\t")
        continue
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            first = min(part.lineno for part in [node, *node.decorator_list])
            print(path, "needed", node.name, first, node.end_lineno, sep="\t")
