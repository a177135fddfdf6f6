//! The package managers of systems, and the managers of toolchains' versions.

use super::roles::{changes_remotely, only_reads};
use super::{Program, guarded, plain, tool};

pub const ROWS: &[Program] = &[
    tool(
        "apt apt-get apt-cache apt-mark apt-config apt-file aptitude",
        "-q|--quiet -y|--yes -v -s|--simulate|--dry-run~ -o|--option|-c|--config-file=!;
        reads: list show search policy depends rdepends madison showpkg showsrc pkgnames stats showmanual
            showauto showhold why dump -i|--installed --upgradable --manual-installed -a|--all-versions
            -n|--names-only --full --recurse --no-recommends --no-suggests;
        fetches: changelog;
        installs: download source;
        sends: install reinstall update upgrade full-upgrade dist-upgrade remove purge autoremove autopurge
            clean autoclean build-dep hold unhold auto manual --no-install-recommends",
    )
    .examples(&[
        "apt-cache policy git => reads",
        "apt-get -s install a => network",
        "apt-get -y install a => network, alters",
    ]),
    guarded(
        "dpkg dpkg-query dpkg-deb",
        "-l|--list -L|--listfiles -s|--status -S|--search -p|--print-avail -W|--show -f|--showformat=
        -c|--contents -I|--info --get-selections --print-architecture --print-foreign-architectures
        --compare-versions --no-pager -V|--verify
        -i|--install|-r|--remove|-P|--purge|--configure|--unpack|--add-architecture|--set-selections*^",
        only_reads,
    )
    .examples(&["dpkg -L git => reads", "dpkg -i a.deb => alters"]),
    guarded(
        "rpm",
        "-q|--query -a|--all -l|--list -f|--file -p|--package -i|--info -R|--requires --provides
        --whatprovides --whatrequires --changelog --last -U|--upgrade|-e|--erase|--install*^",
        |run, args| {
            if !args.has("-q") {
                changes_remotely(run, args)
            }
        },
    )
    .examples(&["rpm -qi git => reads", "rpm -i a.rpm => network, alters"]),
    guarded(
        "pacman",
        "-Q|--query -S|--sync -s|--search -i|--info -l|--list -o|--owns -e -q -m -t -d
        -y|-u|-R|-U|-c*^",
        |run, args| {
            let looks = args.has("-Q") || (args.has("-S") && args.has_any(&["-s", "-i", "-l"]));
            if !looks {
                changes_remotely(run, args)
            }
        },
    )
    .examples(&["pacman -Qi git => reads", "pacman -S git => network, alters"]),
    tool(
        "dnf yum zypper apk snap flatpak port winget choco",
        "-q|--quiet -y -v;
        fetches: list info search provides repolist repoquery check-update policy version history$
            installed outdated services --installed -I -a -L -e;
        sends: install add update upgrade refresh remove del erase uninstall autoremove reinstall downgrade
            clean",
    )
    .examples(&["dnf list installed => network", "apk add a => network, alters"]),
    tool(
        "brew",
        "--help --prefix|--cellar|--repository|--repo|--cache|--caskroom= -v|--verbose -q|--quiet;
        reads: $ list ls leaves config doctor tap$ services$ services/list services/info formulae casks
            --versions            --formula --cask -1;
        fetches: info abv search desc deps uses outdated cat --json? --tree --installed --formula --cask;
        sends: install reinstall uninstall remove rm update upgrade cleanup autoremove tap untap link
            unlink pin unpin bundle services/* -n|--dry-run~!",
    )
    .examples(&[
        "brew --prefix => reads",
        "brew services list => reads",
        "brew upgrade => network, alters",
    ]),
    tool(
        "rustup",
        "--help -V -v|--verbose;
        reads: $ show which default$ toolchain,target,component,override/list --installed --toolchain=;
        fetches: check;
        runs: run/*;
        sends: install update uninstall default set self/* toolchain/* target/* component/* override/*",
    )
    .examples(&["rustup target list --installed => reads", "rustup default stable => network, alters"]),
    tool(
        "mise asdf",
        "--help -C|--cd=@ -q|--quiet -V -v;
        reads: version ls list current where which tasks$ tasks/ls tasks/info tasks/deps config$ config/ls
            settings$ plugins$ plugins/ls plugin/list -J|--json -c|--current -i|--installed --no-header;
        fetches: ls-remote latest outdated;
        sends: install i uninstall use u upgrade up prune trust set global local self-update plugins/*
            plugin/*;
        runs: exec x;
        script: run r",
    )
    .examples(&["mise tasks => reads", "mise exec -- gofmt -w a => unknown, writes a, may write a/…"]),
    tool(
        "pyenv rbenv nodenv nvm fnm volta",
        ";
        reads: version versions version-name which prefix root ls list current global$ local$ --bare;
        edits .python-version .ruby-version .node-version: local;
        sends: install uninstall global alias default pin",
    )
    .examples(&["pyenv versions => reads", "pyenv global 3.12 => network, alters"]),
    tool(
        "nix",
        "--help;
        reads: profile/list,history registry/list config/show show-config --json;
        formats: fmt;
        installs flake.lock: flake/update,lock;
        sends: profile/* registry/* store/gc,delete;
        converses: repl develop$ shell$",
    )
    .examples(&[
        "nix profile list => reads",
        "nix develop => unknown, waits",
        "nix develop -c a => unknown",
    ]),
    guarded(
        "nix-env",
        "-q|--query --installed --list-generations -i|-e|-u|--install|--uninstall*^",
        only_reads,
    )
    .examples(&["nix-env -q => reads", "nix-env -i a => alters"]),
    tool(
        "opam conan vcpkg ghcup choosenim ansible-galaxy ollama",
        "-v;
        reads: version list show ps switch,profile,remote,collection,role/list --installed;
        sends: install remove rm uninstall upgrade update pull upload set */install",
    )
    .examples(&["opam list => reads", "ollama rm a => network, alters"]),
    plain("pkg-config pkgconf", "--log-file=>", only_reads)
        .examples(&["pkg-config --modversion zlib => reads"]),
];
