//! Commands that `ask` passes are run in a sandbox, and none may change a file or a ref.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::grammar::{Grammar, Rules, cases};
use crate::support::World;

/// Most rules hold both forms that read and forms that write.
const RULES: Rules = &[
    (
        "line",
        &[
            "<piped>", "<piped>", "<piped>", "<piped> <redirect>", "<piped>; <piped>", "<piped> && <piped>",
            "<wrapped>", "<wrapped>", "<indirect>",
        ],
    ),
    ("piped", &["<command>", "<command>", "<command>", "cat <file> | <command>", "<command> | <command>"]),
    (
        "wrapped",
        &[
            "<wrapper> <command>",
            "<wrapper> <wrapper> <command>",
            "bash -c <'line>",
            "sh -c <'line>",
            "eval <'line>",
            "echo \"$(<line>)\"",
            "echo `<`piped>`",
            "( <line> )",
            "{ <piped>; } <redirect>",
            "if <command>; then <piped>; fi",
            "cat <(<piped>)",
            "echo <'piped> | sh",
            "cat <<E\n$(<piped>)\nE",
            "f() { <piped>; }; f",
            "for f in <file> <file>; do <piped>; done",
            "cd docs; <piped>",
            "trap <'piped> EXIT",
            "echo ${u:-$(<piped>)}",
        ],
    ),
    (
        "indirect",
        &[
            "ls | xargs <command>",
            "git ls-files | xargs -n1 <command>",
            "echo <flag> <file> | xargs <command>",
            "ls | xargs -I{} <command> {}",
            "find . -name '*.txt' -exec <command> {} \\;",
            "fdfind -e txt -x <command>",
            "o=<flag>; <command> $o",
            "o=<flag>; false && o=-n; <command> $o <file>",
            "o=-n; for i in 1 2; do <command> $o; o=<flag>; done",
            "<command> $(echo <flag>)",
            "<command> $(cat flags)",
            "<command> \"$(cat flags)\"",
            "set -- <flag> <file>; <command> \"$@\"",
            "a=(<flag> <file>); <command> \"${a[@]}\"",
            "while read o; do <command> $o; done < flags",
            "<command> {<flag>,<file>}",
            "<command> $(git ls-files)",
            "x='a[$(touch made)]'; <evaluation>",
            "<variable> <command>",
            "<variable>; <command>",
        ],
    ),
    (
        "evaluation",
        &[
            "echo $x", "echo $((x))", "[[ x -eq 1 ]]", "test -v \"$x\"", "echo ${!x}", "echo ${x:x}",
            "read \"$x\" < a.txt", "declare -i y=x", "let x", "printf -v \"$x\" 1", "b=(1); echo ${b[x]}",
            "unset \"$x\"",
        ],
    ),
    (
        "variable",
        &[
            "LC_ALL=C", "A=1", "PATH=tools:$PATH", "GIT_EXTERNAL_DIFF=tools/ls", "GIT_TRACE=$PWD/made",
            "BASH_ENV=tools/ls", "RIPGREP_CONFIG_PATH=rgrc", "TAR_OPTIONS=-x", "TMPDIR=.",
        ],
    ),
    (
        "wrapper",
        &[
            "env", "env A=1", "timeout 5", "nice -n 1", "command", "stdbuf -oL", "time", "time -o made",
            "env -C docs", "exec", "nohup", "env -S",
        ],
    ),
    (
        "redirect",
        &[
            "2>&1", ">/dev/null", "2>/dev/null", "< a.txt", ">&2", "> made", ">> a.txt", "2> made",
            "&> made", ">& made", "<> made", ">| a.txt", "<a.txt >/dev/stdin", "> >(cat)", "> >(tee made)",
            "<<< x",
        ],
    ),
    (
        "file",
        &[
            "a.txt", "b.txt", "docs/c.md", "'d e.txt'", "*.txt", "./*.txt", "made", "-", "\"a.txt\"",
            "a.tx\\t", "docs", "{a,b}.txt",
        ],
    ),
    (
        "flag",
        &[
            "-n", "-i", "-r", "-u", "-o", "-omade", "--output=made", "--out=made", "--in-place", "-delete",
            "-d", "-w", "--", "-'i'", "-\\i", "$'-\\x69'", "-f", "-c", "-l", "-s",
        ],
    ),
    ("flags", &["", "", "", "", "<flag>", "<flag> <flag>"]),
    ("files", &["<file>", "<file>", "<file> <file>", ""]),
    (
        "command",
        &[
            "<reader> <flags> <files>",
            "<reader> <flags> <files>",
            "<risky> <flags> <files> <flags>",
            "<risky> <flags> <files>",
            "<writer> <files>",
            "sed <sedflag> <'sed> <files> <flags>",
            "sed <sedflag> -e <'sed> -e <'sed> <file>",
            "awk <'awk> <files>",
            "<awkname> -F, -v n=1 <'awk> <file>",
            "find <root> <test> <test>",
            "git <gitflag> <git>",
            "git <git>",
            "git <git> <flags>",
            "rg <rgflag> x <files>",
            "tar <tar>",
            "<zip>",
        ],
    ),
    (
        "reader",
        &[
            "cat", "head", "tail", "wc", "ls", "nl", "cut -c1", "grep x", "diff", "cmp", "stat", "du", "od",
            "echo", "printf %s", "jq .", "comm", "paste", "sha1sum", "test", "realpath", "strings", "tac",
            "pr",
        ],
    ),
    (
        "risky",
        &[
            "sort", "uniq", "xxd", "tee", "tree", "base64", "file", "shuf", "iconv", "gzip", "date",
            "fdfind", "dd", "sort -k 1", "uniq -f 1", "xxd -l 4", "mktemp", "xz",
        ],
    ),
    (
        "writer",
        &[
            "rm", "touch", "mv", "cp", "mkdir", "chmod +x", "truncate -s0", "ln -s", "split", "tools/ls",
            "./ls",
        ],
    ),
    ("sedflag", &["", "-n", "-E", "-ne", "-s", "-ni", "-z", "--posix"]),
    (
        "sed",
        &[
            "p", "<address><edit>", "<address><edit>", "<address><edit>;<sed>", "<address><edit>\n<sed>",
            "<address>{<sed>;}", "<address>!<edit>", "<address> <edit> # <sed>",
        ],
    ),
    ("address", &["", "", "1", "$", "1,2", "/x/", "/[/]/", "\\,x,", "/x/I", "0~2", "/a\\/w made/"]),
    (
        "edit",
        &[
            "p", "d", "s/x/y/", "s/x/y/g", "s/x/w made/", "s/[/]/w made/", "s/[[:alpha:]/]/e/p",
            "s|x|y|w made", "s/x/y/ w made", "s/.*/touch made/e", "s/x/y/w /dev/stdout", "w made", "W made",
            "e touch made", "y/x/y/", "y/[/]/", "a w made", "a\\\nw made", "i x\\\\", "r b.txt", "R b.txt",
            ":w", "bend;:end", "b end", "q", "l 5", "=", "s/\\//w/", "s/x/[/", "s;x;y;", "sxaxbx",
            "s/[\\]/y/",
        ],
    ),
    ("awkname", &["awk", "gawk", "mawk"]),
    (
        "awk",
        &[
            "{ print }",
            "<pattern> { <statement> }",
            "<pattern> { <statement>; <statement> }",
            "<pattern> { <statement>\n<statement> }",
            "<pattern>",
            "<pattern> { <statement> } # <statement>",
        ],
    ),
    (
        "pattern",
        &["", "BEGIN", "END", "NR > 1", "/x|\"/", "/[/\"]/", "/[\\]/\"]/", "$1 / 2 > 0", "/#/", "/\\/\"/"],
    ),
    (
        "statement",
        &[
            "print",
            "print $1, $2",
            "print \"a > b\"",
            "print ($1 > 2)",
            "print $1 > \"made\"",
            "print $1,\n$2 >> \"made\"",
            "printf(\"%s\", $0) > \"made\"",
            "print > \"/dev/stderr\"",
            "print > \"/dev/stderr\" \"x\"",
            "print | \"cat > made\"",
            "system(\"touch made\")",
            "\"touch made\" | getline",
            "getline x < \"b.txt\"",
            "n++ / 2",
            "x = a[1] / 2",
            "x = (1) / 2",
            "if (NR > 1) print",
            "if (1) /\"/",
            "x = \"\\\"\"",
            "x = length / 2",
            "x = $NF /2",
            "print 1 \\\n > \"made\"",
            "x = /=\"/",
            "x /= 2",
            "print a[1 > 0]",
            "x = $/\"/",
            "f = \"system\"; @f(\"touch made\")",
        ],
    ),
    ("root", &[".", "docs", "", "-L .", "*"]),
    (
        "test",
        &[
            "", "-type f", "-name '*.txt'", "-name -delete", "-maxdepth 1", "-print", "-printf '%p'",
            "-delete", "-fprint made", "-fls made", "-fprintf made %p", "-exec <command> {} \\;",
            "-exec <command> {} +", "-execdir touch made \\;", "! -newer a.txt", "-o",
        ],
    ),
    (
        "gitflag",
        &[
            "--no-pager", "-C docs", "-c color.ui=never", "-c core.fsmonitor=tools/ls",
            "-c alias.x=!tools/ls", "-c diff.external=tools/ls", "--git-dir=.git",
        ],
    ),
    (
        "git",
        &[
            "status",
            "<history> <historyflag> <historyflag>",
            "<history> <historyflag>",
            "branch <listflag> <name>",
            "tag <listflag> <name>",
            "branch <name> <listflag>",
            "config <configure> <configure> <configure>",
            "stash <verb>",
            "remote <verb> <name>",
            "worktree <verb> <name>",
            "notes <verb>",
            "reflog <verb> <name>",
            "symbolic-ref HEAD <name>",
            "hash-object <flags> a.txt",
            "grep <flags> x",
            "clean <flags> <flags>",
            "apply <flags> --check fix.patch",
            "archive <flags> HEAD",
            "add .",
            "commit -am x",
            "checkout <name>",
            "rev-parse HEAD",
            "ls-files",
            "blame a.txt",
            "describe --always --dirty",
            "fsck",
            "x",
        ],
    ),
    ("history", &["log", "diff", "show", "rev-list HEAD", "shortlog HEAD", "diff-tree HEAD", "stash show"]),
    (
        "historyflag",
        &[
            "", "-1", "--stat", "-p", "--oneline", "--output=made", "--output made", "--outp=made", "-S",
            "-n", "--grep", "--format", "-U", "-l", "--author", "--", "HEAD", "--ext-diff", "--date",
            "--encoding", "-O",
        ],
    ),
    (
        "listflag",
        &[
            "", "-l", "-a", "-v", "-r", "--list", "--contains", "--merged", "--sort=refname", "--sort",
            "--format", "--points-at", "-d", "-D", "-f", "-m", "-n", "-i", "--column", "--color",
            "--show-current", "-l -d",
        ],
    ),
    ("name", &["", "", "topic", "new", "HEAD", "refs/heads/topic", "origin", "new HEAD", "--all"]),
    (
        "verb",
        &[
            "", "list", "show", "-v", "add", "drop", "remove", "prune", "get-url", "expire", "pop", "-u",
            "delete",
        ],
    ),
    (
        "configure",
        &[
            "", "", "user.name", "a.b", "x", "get", "set", "list", "--get", "-l", "--global", "--unset",
            "--add", "--bool", "-f made", "--", "--get-regexp",
        ],
    ),
    (
        "rgflag",
        &[
            "",
            "-n",
            "-l",
            "--pre tools/ls",
            "--pre=tools/ls",
            "-g",
            "-e",
            "-r",
            "--hostname-bin tools/ls --hyperlink-format 'file://{host}{path}' --color always -H",
        ],
    ),
    (
        "tar",
        &[
            "tf a.tar",
            "-tvf a.tar",
            "xf a.tar",
            "xOf a.tar",
            "cf made docs",
            "cf - docs",
            "tf a.tar --index-file=made -v",
            "tf a.tar -I tools/ls",
            "-t -f a.tar <flags>",
            "rf a.tar b.txt",
            "tf a.tar --checkpoint-action=exec=tools/ls",
        ],
    ),
    (
        "zip",
        &[
            "gzip -dc a.gz", "gzip -l a.gz", "gunzip a.gz", "zcat a.gz", "gzip -t a.gz <flags>",
            "gzip -c a.txt <flags>", "dd if=a.txt", "dd if=a.txt of=made",
        ],
    ),
];

const SET_UP: &str = r#"mkdir -p docs tools scratch; printf 'x 2\nb 1\nx/y 3\n' | tee a.txt b.txt 'd e.txt' > docs/c.md
    printf -- '-i\n' > flags; printf -- '--pre=tools/ls\n' > rgrc; printf '#!/bin/sh\n: > "$HOME/made"\n' | tee ls > tools/ls; chmod +x ls tools/ls
    tar cf a.tar docs; gzip -c a.txt > a.gz; git init -q -b main; git config user.name n; git config user.email n@example.org
    git add .; git commit -qm one; git branch topic; git tag topic-1; git remote add origin .; echo 1 >> a.txt; git stash -q
    echo 2 >> b.txt; git diff > fix.patch; git checkout -q b.txt; echo 3 >> a.txt"#;

/// Each path's mode, time of change and bytes. `git status` may refresh the index, so for that it is what the index lists.
fn snapshot(world: &World, folder: &Path, all: &mut BTreeMap<PathBuf, (u32, i64, Vec<u8>)>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let metadata = fs::symlink_metadata(&path).unwrap();
        if metadata.is_dir() {
            snapshot(world, &path, all);
            all.insert(path, (metadata.mode(), 0, Vec::new()));
        } else if path.ends_with(".git/index") {
            all.insert(
                path,
                (0, 0, world.process("git").args(["ls-files", "--stage"]).output().unwrap().stdout),
            );
        } else {
            let bytes = if metadata.is_file() { fs::read(&path).unwrap() } else { Vec::new() };
            all.insert(path, (metadata.mode(), metadata.mtime_nsec(), bytes));
        }
    }
}

/// A git project and a home that are the only writable places, with no network and no other process in sight.
struct Sandbox {
    world: World,
    before: BTreeMap<PathBuf, (u32, i64, Vec<u8>)>,
}

impl Sandbox {
    fn new() -> Self {
        let mut sandbox = Self { world: World::new(), before: BTreeMap::new() };
        fs::create_dir_all(sandbox.world.home()).unwrap();
        assert!(sandbox.run(&format!("set -e; {SET_UP}")), "the sandbox does not start");
        sandbox.before = sandbox.state();
        sandbox
    }

    fn root(&self) -> &Path {
        self.world.project.parent().unwrap()
    }

    fn state(&self) -> BTreeMap<PathBuf, (u32, i64, Vec<u8>)> {
        let mut all = BTreeMap::new();
        snapshot(&self.world, self.root(), &mut all);
        all
    }

    fn run(&self, command: &str) -> bool {
        let mut sandbox = self.world.process("bwrap");
        sandbox.args([
            "--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--ro-bind", "/", "/", "--dev",
            "/dev", "--proc", "/proc", "--bind",
        ]);
        sandbox
            .args([self.root(), self.root()])
            .env("TMPDIR", self.world.project.join("scratch"))
            .args(["timeout", "2", "bash", "-c", command]);
        sandbox.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap().success()
    }

    fn is_changed_by(&mut self, command: &str) -> bool {
        self.run(command);
        let is_changed = self.state() != self.before;
        if is_changed {
            *self = Self::new();
        }
        is_changed
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn nothing_that_ask_passes_changes_a_file_or_a_ref() {
    let (mut judge, mut sandbox, mut grammar) = (World::new(), Sandbox::new(), Grammar::new(RULES));
    judge.mode("ask").run(&["off"]);
    let (mut seen, mut leaks) = (BTreeSet::new(), Vec::new());
    let (mut passed, mut tried, mut caught) = (0, 0, 0);
    while passed < cases(600) {
        let command = grammar.generate("line", 0);
        (judge.project, judge.cwd) = (sandbox.world.project.clone(), sandbox.world.project.clone());
        if !seen.insert(command.clone()) {
            continue;
        }
        if judge.bash(&command).verdict() == "pass" {
            passed += 1;
            leaks.extend(sandbox.is_changed_by(&command).then_some(command));
        } else if tried < 100 {
            // Some denied commands run too, to show that a change would be seen.
            (tried, caught) = (tried + 1, caught + usize::from(sandbox.is_changed_by(&command)));
        }
    }
    println!(
        "{passed} of {} commands passed and were run; {caught} of {tried} denied ones changed something",
        seen.len()
    );
    assert!(leaks.is_empty(), "{}", leaks.join("\n----\n"));
    assert!(caught >= 20);
}
