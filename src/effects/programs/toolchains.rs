//! Compilers and build tools. Most of what they do is unknown; the rows name the forms that only look,
//! and the ones that are known to write.

use super::packages::distrust;
use super::roles::{prints_some_path, unknown};
use super::{Args, Program, Run, formatters, guarded, plain, raw, tool};
use crate::call::Text;

pub const ROWS: &[Program] = &[
    tool(
        "go",
        "--C=@ --help;
        unknown: test build run;
        reads: vet --tags= --v --json;
        reads: env --json --changed --w|--u*^;
        reads: $ version doc help list mod/graph mod/why mod/verify tool$ --m --f= --json? --deps --e
            --test --tags= --find --versions --u --all --src --short --c --cmd --v --retracted --vendor;
        formats go: fmt fix --n~!;
        edits ./: generate --n~!;
        installs go.mod go.sum: mod/tidy get --diff~;
        installs vendor/: mod/vendor work/vendor;
        edits go.mod go.work: mod/init mod/edit work/*;
        sends: install;
        helps: mod/download clean",
    )
    .with_one_dash()
    .also(go)
    .examples(&[
        "go list -m all => reads",
        "go list -toolexec=a => unknown",
        "go env -w A=b => alters",
        "go -C a fmt ./... => writes a, may write a/…, unknown",
        "go test ./... => unknown",
        "go vet ./... => reads",
        "go vet -vettool=a => unknown",
    ]),
    raw("cargo", |run, args| {
        let toolchain =
            args.all.iter().take(1).filter(|word| word.starts_with('+') && !word.contains('/')).count();
        // Cargo hands what follows `--` to the formatter, where `--check` means the same.
        match &args.all[toolchain..] {
            [verb, own @ .., dashes, check]
                if [verb, dashes, check].map(|word| word.as_str()) == ["fmt", "--", "--check"] =>
            {
                CARGO.follow(run, &[&[verb.clone(), check.clone()], own].concat())
            }
            words => CARGO.follow(run, words),
        }
    })
    .examples(&[
        "cargo tree -i a => reads",
        "cargo +nightly test => unknown",
        "cargo -q fmt => changes ., may write …, unknown",
        "cargo fmt --all -- --check => reads",
        "cargo fmt -- --check --print-config default a => unknown",
        "cargo clippy --fix => changes ., may write …, unknown",
        "cargo --offline update => network, changes ., may write Cargo.lock",
    ]),
    guarded("rustc", "-V|--version -v|--verbose --print= --explain= --target=", |run, args| {
        distrust(run, "rust-toolchain.toml", "path");
        let prints = args.values(&["--print"]).all(|what| !what.contains('='));
        if !args.operands.is_empty() || !prints {
            unknown(run, args)
        } else if args.options.len() == 1
            && args.value(&["--print"]).is_some_and(|what| what.as_str() == "sysroot")
        {
            prints_some_path(run)
        }
    })
    .examples(&["rustc -vV => reads", "rustc --print sysroot => reads", "rustc a.rs => unknown"]),
    plain("make gmake just task rake", "-C|--directory=@ -f|--file= -n|--dry-run -j? -v", |run, args| {
        if !matches!(args.all, [only] if only.as_str() == "-v") {
            unknown(run, args);
        }
        if !args.has("-n") {
            args.operands.iter().for_each(|goal| {
                formatters::note_script(
                    run,
                    &Args { operands: vec![goal], ..Args::raw(std::slice::from_ref(goal)) },
                )
            });
        }
    })
    .examples(&[
        "make -v => reads",
        "make test => unknown",
        "make fmt => unknown, changes ., may write …",
        "make deploy => unknown, alters",
    ]),
    tool(
        "mvn mvnw gradle gradlew",
        ";
        sends: **/deploy **/publish* **/release:*;
        formats: **/spotlessApply$ **/spotless:apply$;
        unknown: $",
    )
    .examples(&["mvn --version => reads", "mvn test => unknown", "mvn clean deploy => network, alters"]),
    tool("goreleaser", "-v; reads: $ check; sends: release publish --snapshot~!")
        .examples(&["goreleaser check => reads"]),
    tool(
        "dotnet",
        "--info --list-sdks --list-runtimes;
        reads: $ list/package,reference nuget/list sln/list tool/list workload/list -g|--global;
        formats cs vb fs: format --verify-no-changes~!;
        installs: add remove new sln/* tool/*;
        sends: nuget/push nuget/delete ef/database/*",
    )
    .examples(&["dotnet --info => reads", "dotnet test => unknown"]),
    raw(COMPILERS, |run, args| {
        let is_version = |word: &Text| match run.program() {
            "java" | "javac" | "kotlinc" | "xcodebuild" | "ffmpeg" => word.as_str() == "-version",
            "zig" => matches!(word.as_str(), "version" | "env"),
            "gcc" | "g++" | "cc" | "c++" | "clang" | "clang++" => {
                matches!(word.as_str(), "-v" | "-dumpversion" | "-dumpmachine")
            }
            "tsc" | "elixir" | "nginx" | "redis-server" | "corepack" => word.as_str() == "-v",
            _ => false,
        };
        if !matches!(args.all, [only] if is_version(only)) {
            unknown(run, args);
            formatters::note_fixing(run, args.all);
        }
    })
    .examples(&["java -version => reads", "gcc a.c => unknown"]),
];

/// Of these, only the way to ask for the version is known.
const COMPILERS: &str = "gcc g++ cc c++ clang clang++ java javac kotlinc cmake ninja meson tsc swift zig
    xcodebuild pod dart flutter ghc elixir mix nvcc protoc ffmpeg nginx redis-server corepack";

const CARGO: Program = tool(
    "",
    "-q|--quiet -v|--verbose -V --list --offline --color= -C=@ --manifest-path= --config=! -Z=!
    --help|--version;
    helps: test;
    unknown: run;
    reads: $ version help locate-project read-manifest verify-project pkgid install$ --workspace
        --message-format= --path|--git*^ --locked;
    resolves: tree metadata --locked|--frozen|--no-deps~ --workspace --all-features --no-default-features
        -F|--features= -d|--duplicates -p|--package= -i|--invert? -e|--edges= --depth= --prefix=
        -f|--format= --target= --prune= --exclude= --no-dedupe --charset= --format-version=
        --filter-platform=;
    fetches: search info --limit= --registry=;
    formats rs: fmt -p|--package= --all --check~;
    formats rs: fix -p|--package= --all;
    installs Cargo.lock: update generate-lockfile -n|--dry-run~!;
    installs Cargo.toml Cargo.lock: add remove rm upgrade -n|--dry-run~!;
    installs vendor/: vendor;
    edits target: clean;
    creates: new init --name= --vcs= --edition=;
    fetches: owner$ --list -a|--add|-r|--remove=*^;
    edits ./: insta/accept insta/review;
    sends: install uninstall publish yank owner login logout -n|--dry-run~!;
    helps: build check clippy doc bench",
)
.also(cargo);

fn cargo(run: &mut Run, args: &Args) {
    let manifest = args.value(&["--manifest-path"]);
    manifest.into_iter().for_each(|manifest| run.move_to(&Text::marked(crate::call::path::parent(manifest))));
    for file in [".cargo/config.toml", ".cargo/config"] {
        distrust(
            run,
            file,
            "rustc rustc-wrapper rustc-workspace-wrapper credential-provider global-credential-providers",
        );
    }
    distrust(run, "rust-toolchain.toml", "path");
    if args.operands.first().is_some_and(|verb| verb.as_str() == "fmt") {
        // An alias can take the place of a subcommand that is a program of its own.
        [".cargo/config.toml", ".cargo/config"].into_iter().for_each(|file| distrust(run, file, "fmt"));
    }
    if args.operands.first().is_some_and(|verb| verb.as_str() == "clippy")
        && args.all.iter().any(|word| word.as_str() == "--fix")
    {
        formatters::rewrite(run, &[], "rs");
    }
}

fn go(run: &mut Run, args: &Args) {
    let words: Vec<&str> = args.all.iter().map(|word| word.as_str()).collect();
    match words[..] {
        ["env", "GOPATH" | "GOROOT" | "GOMODCACHE" | "GOCACHE"] => prints_some_path(run),
        ["list", "--m", "--f", "{{.Dir}}", _] | ["list", "--f", "{{.Dir}}", _] => prints_some_path(run),
        _ => {}
    }
}
