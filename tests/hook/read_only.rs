//! What `ask` and `debug` let the shell do, beyond the case file.

use crate::support::World;

fn world(mode: &str) -> World {
    let world = World::new();
    world.mode(mode).run(&["off"]);
    world
}

#[test]
fn real_investigation_runs_in_ask() {
    world("ask").expect(
        "pass",
        &[
            "cat \"$FILE\" | wc -l",
            "git diff $(git merge-base HEAD main)..HEAD --stat",
            "for f in $(git diff --name-only); do sed -n 1,5p \"$f\"; done",
            "git ls-files -z | xargs -0 rg -n x",
            "find . -name '*.md' -exec grep -l x {} +",
            "find . -type f | while IFS= read -r f; do sort \"$f\"; done",
            "n=$(wc -l < a); sed -n \"$((n - 5)),${n}p\" a",
            "for ((i = 0; i < 3; i++)); do echo $i; done",
            "i=0; while [[ $i -lt 3 ]]; do i=$((i + 1)); done",
            "set -euo pipefail; export LC_ALL=C; GIT_PAGER=cat git -c color.ui=never log -3",
            "rg x -- \"$DIR\"",
            r"awk '/[^/]+[\/]/' a; xxd -ps -l 16 a",
            "sed 's/[/]w /x/;y/ab/cd/' a",
            "awk '$1 > 2 { print ($2 > 1), a / 2 } /a|b/ { print \"x > y\" > \"/dev/stderr\" }' a",
            "tar tzf a.tgz; unzip -p a.zip x",
            "gh pr view 3 --json title; gh api repos/a/b; curl -sL example.org",
            "git stash list; git config --get user.name; git reflog -3; git clean -n",
            "ls | tee /dev/null; /usr/bin/env ls; node --version; nim --version",
            "aowlcode-mode search x | head; aowlcode-mode off",
        ],
    );
}

#[test]
fn nothing_that_might_write_runs_in_ask() {
    world("ask").expect(
        "deny",
        &[
            "PATH=. ls",
            "PATH=.; ls",
            "for PATH in .; do ls; done",
            "read PATH < f; ls",
            ": ${LD_PRELOAD:=./x}; ls",
            "./ls",
            "bin/cat a",
            "sort $OPTIONS a",
            "sort \"$(cat options)\" a",
            "sort --frobnicate a",
            "sort -k \"${keys[@]}\" a",
            "o=-ob; test -f x && o='-- a'; sort $o",
            "sort --out=b a",
            "sort -{r,o} b a",
            "uniq *.txt",
            "o=-n; test -f x && o=-i; sed $o p a",
            "o=-i; test -f x && o=-n; sed $o p a",
            "o=-n; while true; do sed $o p a; o=-i; done",
            "echo -i | xargs sed p a",
            "cat list | xargs sed p",
            "sed \"s/a/$b/\" a",
            "false && ls() { :; }; ls; rm() { :; }; unset rm; rm x",
            "ls() { rm x; }",
            "trap 'rm x' EXIT",
            "x='a[$(touch f)]'; echo $((x))",
            "[[ 'a[$(touch f)]' -eq 1 ]]",
            "test -v 'a[$(touch f)]'",
            "printf -v 'a[$(touch f)]' x",
            "x='$(touch f)'; echo ${x@P}",
            "echo \"$\\\n(touch f)\"",
            "echo \"${x:-'$(touch f)'}\"",
            "cat <<E\nE\\\n\ntouch f",
            "sh -c '[[ b > a ]]'",
            "echo x 3<a >/dev/fd/3",
            "cat <>f",
            "echo *(e:'rm x':)",
            "awk 'BEGIN { if (1) /\"/; system(\"touch f\") } # \"'",
            "awk 'BEGIN { \"touch f\" | getline }'",
            "awk '{ print $1,\n $2 > \"f\" }' a",
            "git config user.name x --get",
            "git diff --output=f",
            "git log --ext-diff",
            "git branch topic",
            "git frobnicate",
            "gh pr merge 3",
            "gh api -X DELETE repos/a/b",
            "gh api repos/a/b/issues -f title=x",
            "curl -o f example.org",
            "curl -d x example.org",
            "date 01010000",
            "xxd a b",
            "xxd a -i",
            r#"gawk '/[\]/"]/ { print | "cat > f"; x = /="/ }' a"#,
            "tar xf a.tar",
            "fd -x rm",
            "tmux ls \\; kill-server",
            "aowlcode-mode compile -- nim c a.nim",
            "aowlcode-mode stats --reset",
            "rm x # aowlcode-mode",
        ],
    );
}

#[test]
fn a_file_that_is_named_like_an_option_is_noticed() {
    let world = world("ask");
    world.expect("pass", &["sort *", "ls | xargs sort"]);
    world.write("-oout", "");
    world.expect("deny", &["sort *", "ls | xargs sort"]);
    world.expect("pass", &["sort ./*", "cat *"]);
}

#[test]
fn debug_runs_tests_and_keeps_scratch_files_in_the_temp_folder() {
    let world = world("debug");
    world.expect(
        "pass",
        &[
            "nimble test 2>&1 | tail",
            "FOO=1 PATH=bin ./build/app \"$x\"",
            "make > /tmp/make.log",
            "cp src/a.nim /tmp/copy.nim && sed -i s/a/b/ /tmp/copy.nim",
            "d=$(mktemp -d); cd \"$d\"; git init; echo x > f; rm -rf \"$d\"",
            "cargo fmt --check; gofmt -l .",
        ],
    );
    let (project, home) = (world.project.display(), world.home());
    world.expect(
        "deny",
        &[
            "make > make.log",
            "sed -i s/a/b/ a",
            "perl -pi -e s/a/b/ a",
            "rm -rf build",
            "git commit -m x",
            "git stash",
            "npm install",
            "cargo fmt",
            "npx -y prettier --write .",
            "uv run ruff format",
            "python3 -m black .",
            "gofmt -w .",
            "mv a /tmp/a",
            "cp /tmp/a .",
            "echo x > \"$OUT\"",
            "echo x > /tmp/../etc/x",
            "echo x > ~/.bashrc",
            &format!("echo x > '{project}/a'"),
            &format!("rm -rf '{}'", home.parent().unwrap().display()),
            "rm -rf \"$TMPDIR\"/*",
        ],
    );
}
