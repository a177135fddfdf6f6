#!/usr/bin/env python3
"""Compares `outline` and `show` with a language's own parser, on the files in a folder.

    compare.py BINARY LANGUAGE FOLDER [--ctags] [--list]

Each program in `references/` reads paths, and prints rows of path, verdict, name, first line and last line:

    needed     a function, method or type
    allowed    another name, which an outline may call a function: a variable that holds one
    unread     lines that the reference does not look into: a macro's arguments, the other branch of an `#if`
    rejected   the reference cannot parse this file, so it is left out

Nothing in FOLDER is built or run. The exit status is 1 below 98% found, or with anything invented or cut.
"""

import argparse
import collections
import json
import os
import pathlib
import random
import re
import shutil
import subprocess
import sys
import tempfile

REFERENCES = pathlib.Path(__file__).resolve().parent / "references"
SUFFIXES = {
    "nim": "nim", "rust": "rs", "python": "py pyi", "go": "go", "javascript": "js jsx mjs cjs",
    "typescript": "ts tsx mts cts", "c": "c h", "cpp": "cpp cc cxx hpp hh hxx h", "csharp": "cs", "java": "java",
    "kotlin": "kt kts", "swift": "swift", "ruby": "rb", "php": "php", "vue": "vue", "svelte": "svelte",
}  # fmt: skip
# Entries of these kinds are no functions, methods or types, so the references do not list them.
OTHER_KINDS = set(
    """const var let val static define property event impl extension companion mod namespace describe context suite
    feature shared_examples shared_context it test specify scenario should bench task""".split()
)
TAGS = ["struct", "union", "enum"]
SHOWN = 300

Row = collections.namedtuple("Row", "verdict name first last")
Entry = collections.namedtuple("Entry", "kind name first last")


def home_of(program):
    return pathlib.Path(shutil.which(program) or sys.exit(f"{program} is not on PATH")).resolve().parent


def reference_command(language, scratch):
    """Builds the reference, if it needs that."""

    def built(*command):
        subprocess.run(command, check=True, stdout=sys.stderr, cwd=scratch)
        return [scratch / "reference"]

    if language in ["c", "cpp"]:
        return [shutil.which("python3", path=os.defpath), REFERENCES / "libclang.py", language]
    if language == "csharp":
        return built_for_dotnet(built, scratch)
    if language == "kotlin":
        jar = home_of("kotlinc").parent / "lib/kotlin-compiler.jar"
        return ["java", "-cp", jar, REFERENCES / "KotlinDeclarations.java"]
    if language == "swift":
        resources = json.loads(subprocess.check_output(["swiftc", "-print-target-info"]))["paths"][
            "runtimeResourcePath"
        ]
        host = f"{resources}/host"
        linking = ["-I", host, "-L", host, "-Xlinker", f"-rpath={host}"]
        return built("swiftc", *linking, REFERENCES / "declarations.swift", "-o", "reference")
    if language == "nim":
        options = ["--hints:off", "--warnings:off", "--path:$nim", f"--nimcache:{scratch}", f"-o:{scratch}/reference"]
        return built("nim", "c", *options, REFERENCES / "declarations.nim")
    return {
        "rust": [sys.executable, REFERENCES / "rust.py"],
        "python": [sys.executable, REFERENCES / "python.py"],
        "go": ["go", "run", REFERENCES / "declarations.go"],
        "java": ["java", REFERENCES / "Declarations.java"],
        "ruby": ["ruby", REFERENCES / "declarations.rb"],
        "php": ["php", REFERENCES / "declarations.php"],
    }.get(language, ["node", REFERENCES / "script.js"])


def built_for_dotnet(built, scratch):
    """With the compiler that is in the SDK, as a project file would ask a registry."""
    sdk = max(home_of("dotnet").glob("sdk/*/Roslyn/bincore"))
    runtime = max(home_of("dotnet").glob("shared/Microsoft.NETCore.App/*"))
    roslyn = [shutil.copy(sdk / f"Microsoft.CodeAnalysis{part}.dll", scratch) for part in ["", ".CSharp"]]
    libraries = [f"-r:{library}" for library in [*runtime.glob("System*.dll"), *roslyn]]
    built("dotnet", sdk / "csc.dll", "-nologo", "-out:reference.dll", *libraries, REFERENCES / "Declarations.cs")
    shutil.copy(sdk / "csc.runtimeconfig.json", scratch / "reference.runtimeconfig.json")
    return ["dotnet", scratch / "reference.dll"]


class Product:
    def __init__(self, binary, folder, home):
        self.binary, self.folder, self.environment = binary, folder, {"HOME": str(home)}

    def run(self, *arguments):
        command = [self.binary, arguments[0], "--max-bytes=30000", *arguments[1:]]
        return subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True).stdout.decode()

    def outline(self, path):
        """Its entries, and whether it calls any line unsure."""
        text = page = self.run("outline", path)
        while skip := re.search(r"page with --skip (\d+)\]$", page, re.M):
            text += (page := self.run("outline", "--skip", skip[1], path))
        found = re.findall(r"^ *(\d+)(?:-(\d+))? (\S+) (.*)$", text, re.M)
        return [
            Entry(kind, name, int(first), int(last or first)) for first, last, kind, name in found
        ], "[unsure" in text

    def shows(self, path, row):
        """Whether `show` prints each line of the declaration, following its notes on how to go on."""
        for skip in range(1000):
            text = self.run("show", "--skip", str(skip), "--", row.name, path)
            if window := re.search(r"^\[goes on: show .*:(\d+)-(\d+)'?\]$", text, re.M):
                for first in range(int(window[1]), int(window[2]) + 1, 100):
                    text += self.run("show", f"{path}:{first}-{min(first + 99, int(window[2]))}")
            numbers = set(map(int, re.findall(r"^(\d+):", text, re.M)))
            if numbers.issuperset(range(row.first, max(row.first, row.last) + 1)) or not numbers:
                return bool(numbers)


def is_named(entry, row, language):
    own, name = entry.name.replace(" ", ""), row.name.replace(" ", "")
    spellings = [own, own[:-1]] if language == "nim" and own.endswith("*") else [own]
    # ctags calls `TEST(Suite, Name) { … }` a function `TEST`.
    return entry.kind == name and name.isupper() or any(it == name or it.endswith("." + name) for it in spellings)


def compare_file(product, language, path, rows, faults):
    """The rows that the outline has."""
    entries, is_unsure = product.outline(path)
    faults["unsure"] += [path] * is_unsure
    found, unmatched, near = [], set(range(len(entries))), collections.defaultdict(list)
    for index, entry in enumerate(entries):
        for line in range(entry.first, entry.last + 1):
            near[line].append(index)
    for row in sorted(rows, key=lambda row: ["needed", "allowed", "unread"].index(row.verdict)):
        last = max(row.first, row.last)
        overlapping = unmatched & {index for line in [row.first, (row.first + last) // 2, last] for index in near[line]}
        if row.verdict == "unread":
            unmatched -= {
                index for index in unmatched if entries[index].first <= last and row.first <= entries[index].last
            }
            continue
        named = [index for index in overlapping if is_named(entries[index], row, language)]
        best = min(
            named, key=lambda it: abs(entries[it].first - row.first) + abs(entries[it].last - last), default=None
        )
        unmatched.discard(best)
        if best is None and language in ["c", "cpp"]:
            # `typedef struct point { … } point` is one entry.
            best = next(
                (it for it in near[last] if entries[it].kind in TAGS and is_named(entries[it], row, language)), None
            )
        if row.verdict == "needed" and best is None:
            faults["missed"].append(f"{path}:{row.first} {row.name}")
        elif row.verdict == "needed":
            found.append(row._replace(name=entries[best].name) if entries[best].kind == row.name else row)
            if entries[best].first > row.first or entries[best].last < last:
                faults["cut"].append(f"{path}:{row.first}-{last} {entries[best]}")
    extra = [entries[index] for index in sorted(unmatched) if entries[index].kind not in OTHER_KINDS]
    faults["extra"] += [
        f"{path}:{entry.first} {entry.kind} {entry.name}"
        for entry in extra
        if entry.kind != "module" or language == "ruby"
    ]
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("language", choices=SUFFIXES)
    parser.add_argument("folder", type=lambda path: pathlib.Path(path).resolve())
    parser.add_argument("--ctags", action="store_true", help="count what universal-ctags finds; for c and cpp")
    parser.add_argument("--list", action="store_true", help="print each difference")
    options = parser.parse_args()
    files = (file for suffix in SUFFIXES[options.language].split() for file in options.folder.rglob(f"*.{suffix}"))
    paths = sorted(str(file) for file in files if file.is_file() and not file.is_symlink())
    rows, faults, found = {path: [] for path in paths}, collections.defaultdict(list), []
    with tempfile.TemporaryDirectory() as scratch:
        ctags = [sys.executable, REFERENCES / "ctags.py", options.language]
        command = ctags if options.ctags else reference_command(options.language, pathlib.Path(scratch))
        output = subprocess.check_output(command, input="\n".join(paths).encode() + b"\n", cwd=scratch)
        for line in output.decode(errors="replace").split("\n")[:-1]:
            path, verdict, name, first, last = line.split("\t")
            rows[path].append(Row(verdict, name, int(first), int(last)))
        accepted = [path for path in paths if all(row.verdict != "rejected" for row in rows[path])]
        product = Product(options.binary, options.folder, scratch)
        for path in accepted:
            found += [(path, row) for row in compare_file(product, options.language, path, rows[path], faults)]
        sample = random.Random(0).sample(found, min(SHOWN, len(found)))
        faults["not shown"] = [f"{path}:{row.first} {row.name}" for path, row in sample if not product.shows(path, row)]
    if options.list:
        print("".join(f"{kind}: {fault}\n" for kind in sorted(faults) for fault in faults[kind]), end="")
    needed = len(found) + len(faults["missed"])
    print(
        f"{options.language}: {len(accepted)} files ({len(paths) - len(accepted)} rejected, {len(faults['unsure'])} unsure);",
        f"found {len(found)} of {needed} ({len(found) / needed:.2%}); {len(faults['extra'])} extra; {len(faults['cut'])} cut;",
        f"show whole {len(sample) - len(faults['not shown'])} of {len(sample)}",
    )
    return len(found) < 0.98 * needed or any(faults[kind] for kind in ["extra", "cut", "not shown"])


if __name__ == "__main__":
    sys.exit(main())
