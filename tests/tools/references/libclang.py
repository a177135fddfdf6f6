"""Declarations of C or C++ by clang's parser, which Debian has as `python3-clang`."""

import ctypes
import os
import re
import sys

from clang import cindex

KINDS = """FUNCTION_DECL CXX_METHOD CONSTRUCTOR DESTRUCTOR CONVERSION_FUNCTION FUNCTION_TEMPLATE STRUCT_DECL UNION_DECL
    CLASS_DECL ENUM_DECL CLASS_TEMPLATE CLASS_TEMPLATE_PARTIAL_SPECIALIZATION TYPEDEF_DECL TYPE_ALIAS_DECL""".split()
TAGS = KINDS[6:12]
KEEP_GOING = 0x200


class Ranges(ctypes.Structure):
    _fields_ = [("count", ctypes.c_uint), ("ranges", ctypes.POINTER(cindex.SourceRange))]


def skipped_branches(unit, path):
    function = cindex.conf.lib.clang_getSkippedRanges
    function.argtypes, function.restype = [cindex.TranslationUnit, cindex.File], ctypes.POINTER(Ranges)
    found = function(unit, unit.get_file(path)).contents
    return found.ranges[: found.count]


def kind_of(cursor):
    try:
        return cursor.kind.name
    except ValueError:
        return "UNKNOWN"


def rows(unit, path):
    text = open(path, "rb").read()
    pending = [(it, False) for it in unit.cursor.get_children() if it.location.file and it.location.file.name == path]
    yield from (("unread", "", span) for span in skipped_branches(unit, path))
    while pending:
        cursor, is_friend = pending.pop()
        kind, name = kind_of(cursor), cursor.spelling
        pending += [(child, kind == "FRIEND_DECL") for child in cursor.get_children()]
        name = name if name.startswith("operator") else name.split("<")[0]
        written = text[cursor.location.offset :][:200].decode(errors="replace")
        if re.match(r"operator [\w:]", name) and written.startswith("operator"):
            name = " ".join(written.split("(")[0].split())
        # What a macro declares is not written in the file.
        is_written = name and re.match(r"\s*".join(map(re.escape, name.replace(" ", ""))) + r"(?!(?<=\w)\w)", written)
        if kind in KINDS and name and not is_written:
            yield "allowed", re.match(r"\w*", written)[0], cursor.extent
        elif kind in ["VAR_DECL", "FIELD_DECL", "UNEXPOSED_DECL"] and is_written:
            yield "allowed", name, cursor.extent
        elif kind in KINDS and is_written and cursor.location.file.name == path:
            is_mention = (kind in TAGS or is_friend) and not cursor.is_definition()
            yield "allowed" if is_mention else "needed", name, cursor.extent


paths = sys.stdin.read().splitlines()
root = os.path.commonpath(paths)
folders = sorted({os.path.dirname(path) for path in paths}, key=len)
options = ["-x", "c"] if sys.argv[1] == "c" else ["-x", "c++", "-std=c++20"]
options += ["-w", f"-I{root}", f"-I{root}/include", f"-I{root}/src", *(f"-idirafter{folder}" for folder in folders)]
index = cindex.Index.create()
for path in paths:
    unit = index.parse(path, options, options=cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD | KEEP_GOING)
    if any(fault.severity >= cindex.Diagnostic.Error for fault in unit.diagnostics):
        print(path, "rejected", "", 0, 0, sep="\t")
        continue
    for verdict, name, span in {(it[0], it[1], it[2].start.offset): it for it in rows(unit, path)}.values():
        print(path, verdict, name, span.start.line, span.end.line, sep="\t")
