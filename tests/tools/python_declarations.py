"""Prints, as JSON, the top-level declarations that `ast` finds in the named standard packages."""

import ast
import json
import pathlib
import sys
import sysconfig


def declared(statement):
    if isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
        yield statement.name, statement.lineno
    elif isinstance(statement, (ast.Assign, ast.AnnAssign)):
        for target in getattr(statement, "targets", None) or [statement.target]:
            for node in ast.walk(target):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    yield node.id, node.lineno
    else:
        for child in ast.iter_child_nodes(statement):
            yield from declared(child)


library = pathlib.Path(sysconfig.get_path("stdlib"))
files = [file for package in sys.argv[1:] for file in sorted((library / package).rglob("*.py"))]
json.dump({str(file): list(declared(ast.parse(file.read_bytes()))) for file in files}, sys.stdout)
