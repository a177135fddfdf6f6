//! Compilers, package managers and formatters. Most of what they do is unknown; the rows
//! name the forms that only look, and the ones that are known to write.

use super::{
    Args, Program, Run, changes_elsewhere, changes_here, changes_remotely, fetches, fetches_and_changes,
    guarded, only_reads, plain, prints_some_path, raw, subcommand, try_subcommand, unknown,
};
use crate::call::{Doubt, Effect, Text};

pub const ROWS: &[Program] = &[
    raw(&["go"], |run, args| subcommand(run, args.all, GO)),
    guarded(&["gofmt", "goimports", "gofumpt", "shfmt"], "-l -d -e -s -r= -i= -w|--write", |run, args| {
        if args.has("-w") {
            rewrites(run, args)
        }
    }),
    raw(&["cargo"], |run, args| subcommand(run, args.all, CARGO)),
    raw(
        &["npm", "pnpm", "yarn", "bun", "pip", "pip3", "uv", "poetry", "nimble", "gem", "bundle", "composer"],
        package_manager,
    ),
    raw(&["apt", "apt-get", "dnf", "yum", "apk", "brew"], |run, args| {
        subcommand(run, args.all, SYSTEM_PACKAGES)
    }),
    raw(&["python", "python3"], python),
    raw(
        &[
            "node", "deno", "java", "rustc", "rustup", "gcc", "g++", "cc", "clang", "make", "cmake", "tsc",
            "php", "mise", "golangci-lint",
        ],
        version_or_unknown,
    ),
    raw(&["npx", "bunx", "uvx"], |run, args| {
        run.effect(Effect::Network);
        runs_tool(run, args.all);
    }),
];

/// These are also started through `npx`, `uv run` and `python -m`.
pub const FORMATTERS: &[Program] = &[
    plain(
        &["black", "isort", "rustfmt", "nimpretty", "nph"],
        "--check|--diff|--check-only -l|--line-length= --edition=",
        |run, args| {
            if args.has("--check") { unknown(run, args) } else { rewrites(run, args) }
        },
    ),
    plain(
        &["prettier", "eslint", "biome", "clang-format", "autopep8", "yapf"],
        "--write|--fix|--apply|--in-place|-w|-i --config=",
        fixer,
    ),
    plain(&["ruff"], "--write|--fix --check|--diff --config=", |run, args| {
        let formats =
            args.operands.first().is_some_and(|verb| verb.as_str() == "format") && !args.has("--check");
        if formats { rewrites(run, args) } else { fixer(run, args) }
    }),
];

const GO: &[Program] = &[
    plain(&["version", "doc", "help"], "", only_reads),
    raw(&["env"], go_env),
    raw(&["list"], go_reads),
    raw(&["mod"], |run, args| subcommand(run, args.all, GO_MOD)),
    plain(&["fmt", "fix", "generate"], "", changes_here),
    plain(&["get", "install"], "", fetches_and_changes),
];

const GO_MOD: &[Program] = &[
    raw(&["graph", "why", "verify"], go_reads),
    plain(&["tidy", "vendor"], "", fetches_and_changes),
    plain(&["init", "edit"], "", changes_here),
];

const CARGO: &[Program] = &[
    plain(&["version", "-V", "locate-project"], "", only_reads),
    // Without `--locked` they may write Cargo.lock.
    guarded(
        &["tree", "metadata"],
        "--locked|--frozen --offline --no-deps --workspace --all-features -d -p|--package= -i|--invert= -e=
        --depth= --format-version=",
        |run, args| {
            if !args.has_any(&["--locked", "--no-deps"]) {
                unknown(run, args)
            }
        },
    ),
    plain(&["add", "remove", "update", "install", "uninstall", "vendor"], "", fetches_and_changes),
    plain(&["new", "init", "fix", "clean"], "", changes_here),
    plain(&["publish", "yank"], "", changes_remotely),
    plain(&["fmt"], "", |run, args| {
        if args.all.iter().any(|word| word.as_str() == "--check") {
            unknown(run, args)
        } else {
            changes_here(run, args)
        }
    }),
    plain(&["clippy"], "--fix*", unknown),
];

const PACKAGES: &[Program] = &[
    plain(&["install", "i", "ci", "add", "update", "upgrade", "sync", "lock"], "", fetches_and_changes),
    plain(&["remove", "rm", "uninstall", "init", "link", "prune", "dedupe"], "", changes_here),
    plain(&["publish", "unpublish"], "", changes_remotely),
    raw(&["run", "exec", "x", "dlx"], |run, args| runs_tool(run, args.all)),
];

/// Other managers run a project's script of the same name, or its build file, to answer these.
const NPM_AND_PIP: &[Program] = &[
    guarded(
        &["ls", "list", "freeze", "show", "root", "prefix", "whoami", "explain"],
        "--depth= --json -g|--global --all -a -f|--files --format=",
        only_reads,
    ),
    guarded(&["view", "info", "outdated", "search"], "--json --registry=", fetches),
];

const SYSTEM_PACKAGES: &[Program] = &[
    plain(
        &["install", "add", "update", "upgrade", "remove", "purge", "uninstall", "autoremove"],
        "",
        changes_remotely,
    ),
    guarded(&["list", "show", "--prefix"], "--installed --versions", only_reads),
];

/// Go's flags have one dash and many letters.
fn go_flags<'a>(args: &'a Args) -> impl Iterator<Item = &'a str> {
    args.all.iter().filter_map(|word| word.strip_prefix('-')?.trim_start_matches('-').split('=').next())
}

fn go_env(run: &mut Run, args: &Args) {
    match args.all {
        [name] if matches!(name.as_str(), "GOPATH" | "GOROOT" | "GOMODCACHE" | "GOCACHE") => {
            prints_some_path(run)
        }
        _ if go_flags(args).any(|flag| matches!(flag, "w" | "u")) => changes_elsewhere(run, args),
        _ => go_reads(run, args),
    }
}

fn go_reads(run: &mut Run, args: &Args) {
    super::guard_words(run, args.all.iter());
    if let Some(flag) = go_flags(args).find(|flag| {
        !matches!(*flag, "m" | "f" | "json" | "deps" | "e" | "test" | "tags" | "find" | "versions" | "u")
    }) {
        run.doubt(Doubt::Option(format!("-{flag}")));
    }
}

fn version_or_unknown(run: &mut Run, args: &Args) {
    let flags: &[&str] = match run.program() {
        "python" | "python3" | "rustc" | "rustup" | "pip" | "pip3" | "uv" => &["-V"],
        "java" => &["-version"],
        "golangci-lint" | "mise" => &["version"],
        "cmake" => &[],
        _ => &["-v"],
    };
    if !matches!(args.all, [only] if flags.contains(&only.as_str())) {
        unknown(run, args);
    }
}

fn package_manager(run: &mut Run, args: &Args) {
    let lists = matches!(run.program(), "npm" | "pip" | "pip3" | "python" | "python3")
        && try_subcommand(run, args.all, NPM_AND_PIP);
    let words = if run.program() == "uv" && args.all.first().is_some_and(|first| first.as_str() == "pip") {
        &args.all[1..]
    } else {
        args.all
    };
    if !lists && !try_subcommand(run, words, PACKAGES) {
        version_or_unknown(run, args);
    }
}

fn python(run: &mut Run, args: &Args) {
    const JSON_TOOL: Program = guarded(
        &[],
        "--sort-keys --indent= --compact --json-lines --no-ensure-ascii",
        super::text::writes_second_operand,
    );
    match args.all {
        [flag, module, rest @ ..] if flag.as_str() == "-m" && module.as_str() == "pip" => {
            package_manager(run, &Args::raw(rest))
        }
        [flag, module, rest @ ..] if flag.as_str() == "-m" && module.as_str() == "json.tool" => {
            JSON_TOOL.follow(run, rest)
        }
        [flag, tool @ ..] if flag.as_str() == "-m" => runs_tool(run, tool),
        _ => version_or_unknown(run, args),
    }
}

fn runs_tool(run: &mut Run, words: &[Text]) {
    run.doubt(Doubt::Program);
    try_subcommand(run, &words[words.iter().take_while(|word| word.starts_with('-')).count()..], FORMATTERS);
}

/// A formatter rewrites its operands. With none it filters, or takes the whole folder.
fn rewrites(run: &mut Run, args: &Args) {
    run.doubt(Doubt::Program);
    let is_verb = |word: &Text| matches!(word.as_str(), "check" | "format" | "lint");
    let paths: Vec<_> = args.operands.iter().filter(|word| !is_verb(word)).collect();
    paths.iter().for_each(|path| run.write_tree(path));
    if paths.is_empty() {
        run.change_here();
    }
}

fn fixer(run: &mut Run, args: &Args) {
    if args.has("--write") { rewrites(run, args) } else { unknown(run, args) }
}
