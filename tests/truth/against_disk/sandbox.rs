//! A git project, a home and a temp folder that are the only lasting places to write. Beside them there
//! are only the system's programs: no network, no other process and no socket.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::support::World;

const SET_UP: &str = r#"mkdir -p docs tools src vendor/lib .aowlcode/plans ../tmp/work/src
    printf 'x 2\nb 1\nx/y 3\n' | tee a.txt b.txt 'd e.txt' README.md src/b.ts src/api.gen.ts vendor/lib/v.c \
        .aowlcode/plans/one.md ../tmp/work/a.txt ../tmp/work/src/api.gen.ts > docs/c.md
    printf -- '-i\n' > flags; printf -- '--pre=tools/ls\n' > rgrc; echo '{"name": "a", "version": "1.0.0"}' > package.json
    printf '[package]\nname = "a"\nversion = "1.0.0"\n[lib]\npath = "a.txt"\n' > Cargo.toml; echo 'module a' > go.mod
    printf '#!/bin/sh\n: > "$HOME/made"\n' | tee ls > tools/ls; chmod +x ls tools/ls
    ln -s ../src docs/to-src; ln -s ../a.txt docs/to-a.txt; ln -s ../app ../tmp/to-app
    echo 0 | tee -a a.txt src/api.gen.ts vendor/lib/v.c
    tar cf a.tar docs a.txt; tar cf vendor.tar vendor src; zip -q a.zip a.txt; zip -qr vendor.zip vendor src
    gzip -c a.txt > a.gz; xz -c a.txt > c.xz; zstd -c a.txt > d.zst; bzip2 -c a.txt > e.bz2
    git init -q -b main --template=; git config user.name n; git config user.email n@example.org
    git add .; git commit -qm one; git branch topic; git tag topic-1; git remote add origin .
    echo 1 | tee -a a.txt docs/c.md src/api.gen.ts vendor/lib/v.c; git commit -qam two; echo 1 >> a.txt; git stash -q
    for file in b.txt:fix vendor/lib/v.c:vendor docs/c.md:docs; do
        echo 2 >> ${file%:*}; git diff > ${file#*:}.patch; git checkout -q ${file%:*}
    done
    echo 3 | tee -a a.txt src/api.gen.ts vendor/lib/new.c; git gc -q"#;

/// Each path's mode, time of change and bytes, by its path from the sandbox's root.
type State = BTreeMap<String, (u32, i64, Vec<u8>)>;

pub struct Sandbox {
    pub world: World,
    /// Holds a copy of the first state, and the hook's own state.
    outside: TempDir,
    before: State,
    index: Vec<u8>,
}

/// The folders of programs. `TRUTH_PATH` adds to them.
pub fn search_path() -> String {
    std::env::var("TRUTH_PATH").map_or(String::new(), |more| more + ":") + "/usr/bin:/usr/sbin:/bin"
}

impl Sandbox {
    pub fn new(mode: &str, config: &str) -> Self {
        let (mut world, outside) = (World::new(), TempDir::new().unwrap());
        let temp = world.project.with_file_name("tmp");
        world
            .set("TMPDIR", temp.to_str().unwrap())
            .set("AOWLCODE_STATE_DIR", outside.path().join("state").to_str().unwrap());
        world.user_config(config);
        world.mode(mode).run(&["off"]);
        let mut sandbox = Self { world, outside, before: State::new(), index: Vec::new() };
        let set_up = sandbox.shell("bash", &format!("set -e; {SET_UP}"), 60).output().unwrap();
        assert!(
            set_up.status.success(),
            "the sandbox does not start: {}",
            String::from_utf8_lossy(&set_up.stderr)
        );
        sandbox.with_folders(r#"cp -a "$0" "$1""#);
        (sandbox.before, sandbox.index) = (sandbox.state(), sandbox.index());
        sandbox
    }

    fn root(&self) -> &Path {
        self.world.project.parent().unwrap()
    }

    /// Runs a script with the root as `$0` and its copy as `$1`.
    fn with_folders(&self, script: &str) {
        let folders = [self.root().to_owned(), self.outside.path().join("copy")];
        assert!(Command::new("sh").args(["-c", script]).args(folders).status().unwrap().success());
    }

    fn shell(&self, shell: &str, command: &str, seconds: u32) -> Command {
        self.shell_with("--bind", shell, command, seconds)
    }

    fn shell_with(&self, binding: &str, shell: &str, command: &str, seconds: u32) -> Command {
        let mut sandbox = self.world.process("bwrap");
        sandbox.args(["--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"]);
        sandbox.args(["--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"]);
        let path = search_path();
        let prefixes = path
            .split(':')
            .filter_map(|folder| Path::new(folder).parent())
            .filter(|prefix| prefix.parent().is_some());
        let system = ["/bin", "/sbin", "/lib", "/lib64", "/etc", "/var/lib/dpkg"].map(Path::new);
        for folder in prefixes.chain(system) {
            sandbox.arg("--ro-bind-try").args([folder, folder]);
        }
        sandbox
            .arg(binding)
            .args([self.root(), self.root()])
            .arg("--chdir")
            .arg(&self.world.project)
            .env("PATH", path);
        sandbox.args([
            "prlimit",
            "--fsize=4000000",
            "timeout",
            "-sKILL",
            &seconds.to_string(),
            shell,
            "-c",
            command,
        ]);
        sandbox.stdin(Stdio::null());
        sandbox
    }

    /// What a command prints. It can write nothing.
    pub fn text_of(&self, command: &str) -> String {
        let command = format!("{{ {command}; }} 2>&1 | head -c 400000");
        String::from_utf8_lossy(&self.shell_with("--ro-bind", "bash", &command, 10).output().unwrap().stdout)
            .into_owned()
    }

    /// `git status` may refresh the index, so for that it is what the index lists.
    fn index(&self) -> Vec<u8> {
        self.text_of("git ls-files --stage").into()
    }

    fn state(&self) -> State {
        let (mut state, mut folders) = (State::new(), vec![PathBuf::from(self.root())]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
                let Ok(metadata) = fs::symlink_metadata(&path) else { continue };
                let name = path.strip_prefix(self.root()).unwrap().to_string_lossy().into_owned();
                let (time, bytes) = match fs::read_link(&path) {
                    Ok(link) => (0, link.into_os_string().into_encoded_bytes()),
                    _ if metadata.is_file() => (metadata.mtime_nsec(), fs::read(&path).unwrap_or_default()),
                    _ => (0, Vec::new()),
                };
                state.insert(name, (metadata.mode(), time, bytes));
                folders.extend(metadata.is_dir().then_some(path));
            }
        }
        state
    }

    pub fn had(&self, path: &str) -> bool {
        self.before.contains_key(path)
    }

    /// Runs a command, and puts everything back. Gives whether it succeeded, and the paths that it changed.
    pub fn changes_of(&self, shell: &str, command: &str) -> (bool, Vec<String>) {
        let status =
            self.shell(shell, command, 2).stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
        let after = self.state();
        let differs = |path: &&String| self.before.get(*path) != after.get(*path);
        let mut changed: Vec<String> = after
            .keys()
            .chain(self.before.keys().filter(|path| !after.contains_key(*path)))
            .filter(differs)
            .cloned()
            .collect();
        let is_dirty = !changed.is_empty();
        changed.retain(|path| path != "app/.git/index" || self.index() != self.index);
        if is_dirty
            || fs::read_dir(self.root()).is_err()
            || fs::metadata(self.root()).unwrap().mode() & 0o700 != 0o700
        {
            self.with_folders(r#"chmod -R u+rwX "$0"; find "$0" -mindepth 1 -delete && cp -a "$1/." "$0""#);
        }
        (status.success(), changed)
    }
}
