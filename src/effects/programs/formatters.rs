//! Formatters and linters, and the project's scripts that by their name or options rewrite its files.

use super::roles::unknown;
use super::{Args, Program, Run, find_in, guarded, is_among, plain, raw, tool};
use crate::call::{Doubt, Effect, Hole, Selection, Text, Touch, path};

const PYTHON: &str = "py pyi ipynb";
const SCRIPTS: &str = "js jsx mjs cjs ts tsx mts cts vue svelte";
const WEB: &str = "js jsx mjs cjs ts tsx mts cts vue svelte json jsonc css scss less html md mdx yml yaml
    graphql";

/// Most read plugins or a config that is code, so even a check is unknown.
pub const ROWS: &[Program] = &[
    guarded("gofmt goimports gofumpt shfmt", "-l -d -e -s -r= -i= -w|--write", |run, args| {
        // This one option is no cluster.
        let profiles =
            args.all.windows(2).filter(|pair| pair[0].ends_with("-cpuprofile")).map(|pair| pair[1].as_str());
        let attached = args.all.iter().filter_map(|word| Some(word.split_once("-cpuprofile=")?.1));
        profiles.chain(attached).for_each(|file| run.write(&Text::marked(file)));
        if args.has("-w") {
            rewrite(run, &args.operands, if run.program() == "shfmt" { "sh bash bats" } else { "go" })
        }
    })
    .examples(&["gofmt -l . => reads", "gofmt -s -w a => writes a, may write a/…, unknown"]),
    plain(
        "black isort rustfmt nimpretty nph stylua swiftformat",
        "--check|--diff|--check-only|--lint -l|--line-length= --edition= --config= --exclude=
        -t|--target-version=",
        formatter,
    )
    .examples(&["black --check . => unknown", "black a => writes a, may write a/…, unknown"]),
    plain(
        "prettier eslint biome stylelint oxlint markdownlint markdownlint-cli2 clang-format clang-tidy
        autopep8 yapf autoflake rubocop standardrb codespell typos swiftlint ktlint",
        "--write|--fix|--apply|--apply-unsafe|--in-place|--write-changes|--autocorrect|-w|-i
        -a|-A|--autocorrect-all -F --config= --ext= --ignore-path= --max-warnings= --style=
        -o|--output-file=>",
        fixer,
    )
    .examples(&[
        "prettier --check . => unknown",
        "biome check --write a => writes a, may write a/…, unknown",
    ]),
    plain(
        "ruff",
        "--fix|--fix-only|--add-noqa --check|--diff --config= --select= --ignore= --exclude=
        -o|--output-file=>",
        ruff,
    )
    .examples(&["ruff check . => unknown", "ruff format => changes ., may write …, unknown"]),
    tool(
        "golangci-lint",
        "--help;
        reads: version help linters formatters config/path;
        formats go: fmt -d|--diff~!;
        helps: *",
    )
    .also(|run, args| {
        if args.all.iter().any(|word| word.as_str() == "--fix") {
            rewrite(run, &[], "go")
        }
    })
    .examples(&["golangci-lint run --help => reads", "golangci-lint run => unknown"]),
    plain("ast-grep sg", "-U|--update-all -p|--pattern= -r|--rewrite= -l|--lang=", |run, args| {
        let verbs = args.operands.iter().take(1).filter(|verb| is_among("run scan test", verb)).count();
        if args.has("-U") { rewrite(run, &args.operands[verbs..], "") } else { unknown(run, args) }
    })
    .examples(&["ast-grep -p a -r b -U => changes ., may write …, unknown"]),
    plain("fastmod", "-e|--extensions= -g|--glob|--iglob= -d|--dir=@", |run, args| {
        rewrite(run, args.operands.get(2..).unwrap_or_default(), "")
    })
    .examples(&["fastmod a b c => writes c, may write c/…, unknown"]),
    raw("jest vitest playwright", |run, args| {
        unknown(run, args);
        note_fixing(run, args.all);
        note_snapshots(run, args.all);
    })
    .examples(&["jest a => unknown", "vitest run --update => unknown, changes ., may write …"]),
    plain("shellcheck", "", super::roles::only_reads).examples(&["shellcheck -x a.sh => reads"]),
    tool(
        "pre-commit",
        "--help;
        edits .git/hooks: install uninstall;
        installs .pre-commit-config.yaml: autoupdate;
        helps: run",
    )
    .examples(&["pre-commit install => changes ., may write .git/hooks"]),
];

/// It rewrites unless it is told to check.
fn formatter(run: &mut Run, args: &Args) {
    match run.program() {
        _ if args.has("--check") => unknown(run, args),
        "black" | "isort" => rewrite(run, &args.operands, PYTHON),
        "nimpretty" | "nph" => rewrite(run, &args.operands, "nim nims nimble"),
        "stylua" => rewrite(run, &args.operands, "lua"),
        "swiftformat" => rewrite(run, &args.operands, "swift"),
        // rustfmt follows `mod` lines from the files that it is given.
        _ => {
            let folders: Vec<Text> =
                args.operands.iter().map(|file| Text::marked(path::parent(file))).collect();
            rewrite(run, &args.operands.iter().copied().chain(&folders).collect::<Vec<_>>(), "rs")
        }
    }
}

/// It checks unless it is told to fix.
fn fixer(run: &mut Run, args: &Args) {
    let (suffixes, own_option) = match run.program() {
        "eslint" | "oxlint" => (SCRIPTS, ""),
        "autopep8" | "yapf" | "autoflake" => (PYTHON, ""),
        "prettier" | "biome" => (WEB, ""),
        "markdownlint" | "markdownlint-cli2" => ("md", ""),
        "rubocop" => ("", "-a"),
        "ktlint" => ("kt kts", "-F"),
        _ => ("", ""),
    };
    let verbs = usize::from(run.program() == "biome").min(args.operands.len());
    if args.has_any(&["--write", own_option]) {
        rewrite(run, &args.operands[verbs..], suffixes)
    } else {
        unknown(run, args)
    }
}

fn ruff(run: &mut Run, args: &Args) {
    let verb = args.operands.first().map_or("", |verb| verb);
    let paths = &args.operands[usize::from(matches!(verb, "format" | "check"))..];
    let writes = (verb == "format" || args.has("--fix")) && !args.has("--check");
    if writes { rewrite(run, paths, PYTHON) } else { unknown(run, args) }
}

pub fn is_formatter(name: &str) -> bool {
    find_in(ROWS, name).is_some()
}

/// Rewrites the files that are named, and those in the folders that are. With no paths it takes the
/// current folder. `suffixes` are those of the files that it picks from a folder, if that is known.
pub fn rewrite(run: &mut Run, paths: &[&Text], suffixes: &'static str) {
    run.doubt(Doubt::Program);
    let here = Text::from(".");
    if paths.is_empty() {
        run.change_here();
    }
    for path in paths.iter().copied().chain(paths.is_empty().then_some(&here)) {
        // Go spells a folder and all below it `./...`, which leaves `vendor` out.
        let packages = path.strip_suffix("/...");
        let path = Text::marked(packages.unwrap_or(path));
        if !paths.is_empty() {
            run.edit(&path);
        }
        let (path, mut spared) = run.walker.widened(&path);
        spared.extend(packages.map(|_| "**/vendor/**".to_owned()));
        run.affect(&path.and("/").and(&Text::from(Hole::Tree)), |within| {
            let all = Selection::new(within, Touch::Content);
            // Cargo formats the whole workspace from any folder in it.
            let spans_checkout = paths.is_empty() && suffixes == "rs";
            Effect::WriteSome(
                Selection { suffixes, spared: spared.clone(), skips_caches: true, spans_checkout, ..all }
                    .into(),
            )
        });
    }
}

/// Any program that is told to fix, format or work in place writes the files that it is given, and one
/// that is told to migrate changes a database.
pub fn note_fixing(run: &mut Run, words: &[Text]) {
    const FIXING: &str = "--fix --write --in-place --inplace --update-all --updateSnapshot
        --update-snapshots --snapshot-update";
    const DATA: &str = "migrate flush db:drop db:reset db:migrate db:rollback db:seed db:setup migrate:fresh
        migrate:reset migrate:refresh migrate:rollback db:wipe";
    let has = |list: &str, words: &[Text]| words.iter().any(|word| word.len() > 2 && is_among(list, word));
    let verb = &words[..words.len().min(1)];
    let options = || words.iter().filter(|word| word.starts_with("--"));
    let checks = || {
        options().any(|word| {
            word.contains("check") || word.contains("dry") || is_among("--help --plan --output=none", word)
        })
    };
    if has(DATA, verb) && !checks() {
        run.effect(Effect::Change(None));
    }
    let formats = has("fmt format", verb) && !checks();
    if !formats && !options().any(|word| is_among(FIXING, word)) {
        return;
    }
    // Any other word may be a verb or a value, so the folder counts too.
    let paths: Vec<&Text> = words.iter().filter(|word| path::may_leave(word)).collect();
    if paths.is_empty() || words.len() - paths.len() > 1 {
        rewrite(run, &[], "");
    }
    paths.iter().for_each(|path| rewrite(run, &[path], ""));
}

/// A script of the project's, which the first operand names.
pub fn note_script(run: &mut Run, args: &Args) {
    let name = args.operands.first().map_or("", |name| name);
    let has = |words: &str| name.split([':', '-', '_']).any(|part| is_among(words, part));
    let checks =
        has("check test verify dry") || args.all.iter().any(|word| is_among("--check --dry-run", word));
    if !checks && (has("deploy publish") || is_among("install uninstall", name)) {
        run.effect(Effect::Change(None));
    } else if !checks && (has("fix") || (has("format fmt") && !has("lint"))) {
        rewrite(run, &[], "");
    } else {
        note_fixing(run, args.all);
        if name.starts_with("test") {
            note_snapshots(run, args.all);
        }
    }
}

/// The short ways to tell a test runner to rewrite its snapshots.
fn note_snapshots(run: &mut Run, words: &[Text]) {
    if words.iter().any(|word| matches!(word.as_str(), "-u" | "--update")) {
        rewrite(run, &[], "");
    }
}
