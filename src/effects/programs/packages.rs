//! The package managers of languages.

use super::{Args, Program, Run, plain, tool};
use crate::call::{Effect, Hole, Premise, Text};

pub const ROWS: &[Program] = &[
    tool(
        "npm",
        "--help -C|--prefix=@ -g|--global^ --location=^ -w|--workspace= --workspaces --json -s|--silent
        -q|--quiet --loglevel= --registry= --offline --prefer-offline -p|--parseable -l|--long --no-color
        --no-fund --no-audit -y|--yes -v --cache|--logs-dir=>/ --userconfig=!;
        unknown: test t;
        reads: $ ls list ll la root prefix explain why query fund$ help help-search sbom pkg/get config/get
            config/list config/ls get version$ run$ run-script$ cache/ls --depth= -a|--all --omit=
            --include= --link --production --prod --dev --package-lock-only --sbom-format=;
        fetches: view v info show outdated search whoami ping audit$ audit/signatures owner/ls dist-tag/ls
            access/list access/ls-* access/get team/ls org/ls token/list profile/get -a|--all --omit=
            --audit-level= --production;
        installs node_modules: ci clean-install install-ci-test cit --dry-run~!;
        installs package.json package-lock.json npm-shrinkwrap.json node_modules: install i in ins inst
            isntall add it install-test update up upgrade audit/fix dedupe ddp --dry-run~!;
        edits package.json package-lock.json node_modules: uninstall un remove rm r unlink link ln prune
            rebuild version pkg/* shrinkwrap --dry-run~!;
        creates: init create;
        edits: pack --dry-run~! --pack-destination=>/;
        helps: doctor diff;
        alters: config/* set cache/* login logout adduser;
        sends: publish unpublish deprecate owner/* dist-tag/* access/* token/* team/* org/* --dry-run~!;
        runs: exec x --package= --no;
        script: run run-script rum urn --if-present",
    )
    .also(|run, args| {
        distrust(run, ".npmrc", "logs-dir cache node-options git");
        if args.operands.first().is_some_and(|verb| verb.as_str() == "test") {
            super::formatters::note_script(run, args);
        }
    })
    .examples(&[
        "npm ls --depth 0 => reads",
        "npm pkg get version => reads",
        "npm view a version => network",
        "npm --silent ci --prefix a => network, changes a, may write a/node_modules",
        "npm --omit dev ci => network, changes ., may write node_modules",
        "npm i -g a => network, alters",
        "npm test => unknown",
        "npm run lint -- --fix => unknown, changes ., may write …",
    ]),
    tool(
        "pnpm",
        "--help -C|--dir|--prefix=@ -g|--global^ -r|--recursive -F|--filter= -w|--workspace-root --json
        -s|--silent --parseable --long --reporter= --offline --no-color -v;
        reads: $ ls list ll la why root bin help licenses/list licenses/ls store/path store/status
            config/get config/list pkg/get run$ --depth= -P|--prod -D|--dev --no-optional --only-projects;
        fetches: view info outdated audit whoami search -P|--prod -D|--dev --format= --audit-level=
            --fix?*;
        installs package.json pnpm-lock.yaml node_modules: install i add update up upgrade dedupe fetch
            import patch*;
        edits package.json pnpm-lock.yaml node_modules: remove rm uninstall un link ln unlink prune rebuild
            version pkg/* pack deploy;
        creates: init create;
        alters: config/* store/* env/* setup self-update login logout;
        sends: publish unpublish --dry-run~!;
        runs: exec dlx --package=;
        script: run",
    )
    .also(|run, args| {
        distrust(run, ".npmrc", "logs-dir cache pnpmfile node-options");
        distrust(run, ".pnpmfile.cjs", "");
        distrust(run, "pnpm-workspace.yaml", "pnpmfile configDependencies");
        runs_bare_script(run, args);
    })
    .examples(&[
        "pnpm why a => reads",
        "pnpm -r add a => network, changes ., may write package.json, may write pnpm-lock.yaml, \
         may write node_modules",
        "pnpm test => unknown",
        "pnpm format => unknown, changes ., may write …",
    ]),
    Program { names: "yarn", ..YARN }.examples(&[
        "yarn why a => reads",
        "yarn --cwd a => network, changes a, may write a/package.json, may write a/yarn.lock, \
         may write a/node_modules",
        "yarn test => unknown",
    ]),
    tool(
        "bun",
        "--help --cwd=@ -g|--global^ -F|--filter= --bun --silent -v --revision -e|--eval|-p|--print=;
        unknown: test;
        reads: $ pm/ls pm/bin pm/hash pm/cache$ pm/pkg/get pm/untrusted why list --all;
        fetches: outdated info audit pm/view pm/whoami --json;
        installs package.json bun.lock bun.lockb node_modules: install i add a update ci --dry-run~!;
        edits package.json bun.lock bun.lockb node_modules: remove rm link unlink patch pm/*;
        creates: init create;
        sends: publish upgrade --dry-run~!;
        converses: repl;
        runs: x;
        script: run",
    )
    .also(|run, args| {
        runs_bare_script(run, args);
        for script in args.values(&["-e"]) {
            distrust(run, "bunfig.toml", "preload");
            super::interpreters::follow_javascript(run, script);
        }
    })
    .examples(&[
        "bun pm ls => reads",
        "bun test => unknown",
        "bun -e 1 => reads",
        "bun -e 'Bun.$`a`' => unknown",
    ]),
    plain("npx bunx pnpx uvx", "-p|--package|--from|--with|--python= -c|--call=", |run, args| {
        run.effect(Effect::Network);
        super::verbs::start_package(run, args.rest);
    })
    .leading()
    .examples(&["npx -y prettier@3 --write a => network, unknown, writes a, may write a/…"]),
    tool(
        "pip pip3",
        "--help -q|--quiet -v|--verbose -V --no-color --disable-pip-version-check --isolated --no-cache-dir
        --no-input --log|--log-file|--local-log=> --cache-dir=>/ --python=!;
        reads: $ freeze show check inspect debug help hash config/list config/get config/debug cache/dir
            cache/info cache/list -f|--files -l|--local --user --all --exclude-editable --exclude=;
        reads: list --format= -l|--local --user -e|--editable --not-required --exclude-editable --exclude=
            -o|--outdated -u|--uptodate --pre;
        fetches: index search --pre -i|--index-url=;
        installs: download wheel lock -d|--dest|-w|--wheel-dir=>/;
        sends: install --dry-run~! -t|--target|--prefix|--root=>/;
        alters: uninstall config/* cache/*",
    )
    .also(|run, args| {
        if args.all.iter().any(|word| matches!(word.as_str(), "-o" | "--outdated" | "-u" | "--uptodate")) {
            run.effect(Effect::Network);
        }
    })
    .examples(&[
        "pip list => reads",
        "PIP_LOG=a pip list => unknown, writes a",
        "pip -q install a => network, alters",
    ]),
    tool(
        "uv",
        "--help --directory|--project=@ -q|--quiet -v|--verbose -V --offline -n|--no-cache --color=
        --no-progress --system^;
        reads: $ help self/version version$ pip/list pip/show pip/freeze pip/tree pip/check python/list
            python/find python/dir python/pin$ tool/list tool/dir cache/dir --format= -e|--editable
            --exclude-editable -f|--files -d|--depth= --invert --package= --only-installed --all-versions
            --short;
        edits uv.lock: tree export --frozen|--locked~ -d|--depth= --invert --package= --no-dev --all-groups
            --no-hashes --format= -o|--output-file=>;
        installs uv.lock: lock --check|--locked|--dry-run~!;
        installs pyproject.toml uv.lock .venv: sync add remove version --check|--dry-run~!;
        installs .venv: pip/install pip/uninstall pip/sync venv build python/pin --dry-run~!;
        remote: pip/compile -o|--output-file=>;
        formats py pyi: format --check|--diff~!;
        creates: init;
        runs: run tool/run --with|--from|--python|-p|--group|--extra|--package|--env-file= --frozen
            --locked --no-sync --no-project --all-extras --dev --no-dev --isolated -m|--module;
        sends: publish self/* tool/* python/*;
        alters: cache/*",
    )
    .examples(&[
        "uv pip list => reads",
        "uv tree --frozen => reads",
        "uv tree => changes ., may write uv.lock",
        "uv run rm a => unknown, writes a",
    ]),
    tool(
        "poetry pipenv pdm pipx hatch",
        "--help -C|--directory=@ -q|--quiet -v|--verbose -V -n|--no-interaction --no-ansi;
        reads: $ show check graph list about version$ env/info env/list debug/info source/show config$ --list
            -t|--tree -T|--top-level --why --lock --short -s -p|--path --json;
        installs pyproject.toml poetry.lock Pipfile Pipfile.lock pdm.lock .venv: install add remove
            uninstall update upgrade lock sync version build inject --dry-run|--check~!;
        creates: new init;
        alters: env/* cache/* self/* source/* config/*;
        sends: publish;
        converses: shell;
        runs: run",
    )
    .examples(&["poetry show --tree => reads", "poetry run pytest => unknown"]),
    tool(
        "conda mamba micromamba",
        "--help -n|--name= -p|--prefix= --json -q|--quiet -V;
        reads: $ list info env/list env/export --envs -e --explicit --no-builds --from-history -f|--file=>;
        reads: config$ --show --show-sources --get --set|--add|--append|--prepend|--remove|--remove-key*^;
        fetches: search repoquery -c|--channel= --info;
        sends: install create update upgrade remove uninstall clean init env/* -d|--dry-run~!;
        runs: run --no-capture-output",
    )
    .examples(&["conda env list => reads", "conda install a => network, alters"]),
    tool(
        "gem",
        "-v -q|--quiet;
        reads: $ list info environment env which contents specification dependency sources$
            -l|--local -a|--all -e|--exact -i -d;
        fetches: search outdated -r|--remote -a|--all -e|--exact;
        sends: install i update uninstall cleanup push yank pristine",
    )
    .examples(&["gem list => reads"]),
    tool("twine", "; sends: upload register").examples(&["twine upload a => network, alters"]),
    // It runs the project's Gemfile to answer anything else.
    tool(
        "bundle bundler",
        "-v;
        reads: version;
        installs Gemfile Gemfile.lock vendor/bundle: $ install add update remove lock cache clean;
        runs: exec",
    )
    .examples(&["bundle list => unknown", "bundle exec rubocop -a a => unknown, writes a, may write a/…"]),
    tool(
        "composer",
        "-d|--working-dir=@ -V -q|--quiet -n|--no-interaction --no-plugins --no-scripts --no-ansi;
        fetches: show info why depends why-not outdated licenses audit search validate -t|--tree
            -D|--direct -i -f|--format= --locked --no-dev --strict;
        installs composer.json composer.lock vendor: install i update u upgrade require remove
            dump-autoload --dry-run~!;
        creates: init create-project;
        script: run run-script",
    )
    .also(|run, _| distrust(run, "composer.json", "allow-plugins pre-command-run"))
    .examples(&["composer show => network"]),
    tool(
        "nimble",
        "-v -y;
        reads: path list -i|--installed --ver;
        fetches: search;
        installs nimble.lock: install add update upgrade sync lock develop;
        edits: remove uninstall init;
        sends: publish",
    )
    .examples(&["nimble list -i => reads", "nimble test => unknown"]),
];

const YARN: Program = tool(
    "",
    "--cwd=@ --json -s|--silent --offline --no-progress --non-interactive -v|--version --help|-h;
    reads: $ why list bin versions help licenses/list workspaces/info workspaces/list config/get
        config/list config$ cache/dir global/list global/bin global/dir --depth= --pattern= -R|--recursive
        --verbose;
    fetches: info outdated audit npm/info npm/audit npm/whoami -A|--all -R|--recursive --level= --groups=;
    installs package.json yarn.lock node_modules: install add up upgrade upgrade-interactive dedupe import
        workspaces/focus;
    edits package.json yarn.lock node_modules: remove link unlink version pack autoclean patch* set plugin;
    creates: init create;
    alters: config/* cache/* global/* login logout;
    sends: publish npm/*;
    runs: exec dlx;
    script: run",
)
.also(|run, args| {
    distrust(run, ".yarnrc.yml", "yarnPath plugins");
    distrust(run, ".yarnrc", "yarn-path cache-folder");
    if let [verb, _, rest @ ..] = args.all
        && verb.as_str() == "workspace"
        && !rest.contains(verb)
    {
        return run.within(Some(&Text::from(Hole::Tree)), |run| super::follow(run, "yarn", rest));
    }
    runs_bare_script(run, args);
    // Without a verb it installs.
    if args.operands.is_empty() && !args.has_any(&["-v", "--help"]) {
        run.effect(Effect::Network);
        super::verbs::edit_files(run, args.all, "package.json yarn.lock node_modules");
    }
});

/// A checkout's own settings can make a program run the checkout's code, or write where they say.
pub fn distrust(run: &mut Run, file: &'static str, words: &'static str) {
    run.presume(Premise::NoSetting { file, words }, &Text::from("."));
}

/// These take a word that is none of their verbs for a script, or for a program of the project's.
fn runs_bare_script(run: &mut Run, args: &Args) {
    let Some(first) = args.operands.first() else { return };
    let rest = &args.all[args.all.iter().take_while(|word| !std::ptr::eq(*word, *first)).count()..];
    if super::formatters::is_formatter(first) {
        run.start_tool(rest);
    } else if !super::is_among("run exec dlx x audit publish deploy install", first) {
        super::formatters::note_script(run, args);
    }
}
