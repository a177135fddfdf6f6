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
        unknown: test build run vet;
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
    ]),
    raw("cargo", |run, args| {
        let toolchain =
            args.all.iter().take(1).filter(|word| word.starts_with('+') && !word.contains('/')).count();
        CARGO.follow(run, &args.all[toolchain..]);
    })
    .examples(&[
        "cargo tree -i a => reads",
        "cargo +nightly test => unknown",
        "cargo -q fmt => changes ., may write …, unknown",
        "cargo fmt -- --check => unknown",
        "cargo clippy --fix => changes ., may write …, unknown",
        "cargo --offline update => network, changes ., may write Cargo.lock",
    ]),
    guarded("rustc", "-V|--version -v|--verbose --print= --explain= --target=", |run, args| {
        distrust(run, "rust-toolchain.toml", "path");
        let prints = args.values(&["--print"]).all(|what| !what.contains('='));
        if !args.operands.is_empty() || !prints {
            unknown(run, args)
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
        reads: $ list/package,reference sln/list tool/list workload/list -g|--global;
        formats cs vb fs: format --verify-no-changes~!;
        installs: add remove new sln/* tool/*;
        sends: nuget/push nuget/delete ef/database/*",
    )
    .examples(&["dotnet --info => reads", "dotnet test => unknown"]),
    raw("gcc g++ cc c++ clang clang++ java javac cmake tsc swift zig xcodebuild", |run, args| {
        let is_version = |word: &Text| match run.program() {
            "java" | "javac" | "xcodebuild" => word.as_str() == "-version",
            "zig" => word.as_str() == "version",
            "cmake" | "swift" => false,
            _ => matches!(word.as_str(), "-v" | "-dumpversion" | "-dumpmachine"),
        };
        if !matches!(args.all, [only] if is_version(only)) {
            unknown(run, args);
            formatters::note_fixing(run, args.all);
        }
    })
    .examples(&["java -version => reads", "gcc a.c => unknown"]),
];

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
    formats rs: fmt fix -p|--package= --all --check~!;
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
