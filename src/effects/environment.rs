//! Which variables are safe to set. In the lists, `*` at either end of a name matches any text.
//!
//! Any program may read any variable, so one that is exported must be known to be harmless. One that
//! is only assigned reaches programs if it was exported before the command, or else steers the shell.

use super::scope::{Binding, WILDCARD_RULES};
use crate::call::{Doubt, Scene, Text, path};
use crate::shell::is_name;

/// They choose a language, a format, a target or an account, whatever their value.
static HARMLESS: Names = Names::new(
    "AWS_ACCESS_KEY_ID AWS_DEFAULT_OUTPUT AWS_DEFAULT_REGION AWS_PROFILE AWS_REGION AWS_SECRET_ACCESS_KEY
    AWS_SESSION_TOKEN BAT_STYLE BAT_THEME BLOCKSIZE BLOCK_SIZE CARGO_NET_OFFLINE CARGO_TERM_COLOR
    CGO_ENABLED CI CLICOLOR CLICOLOR_FORCE CLOUDSDK_CORE_DISABLE_PROMPTS CLOUDSDK_CORE_PROJECT COLORTERM
    COLUMNS COMPOSE_PROJECT_NAME DEBIAN_FRONTEND DOCKER_CONTEXT DO_NOT_TRACK FORCE_COLOR GH_FORCE_TTY
    GH_HOST GH_NO_UPDATE_NOTIFIER GH_PROMPT_DISABLED GH_REPO GH_TOKEN GITHUB_TOKEN GITLAB_HOST
    GITLAB_TOKEN GIT_ADVICE GIT_AUTHOR_* GIT_COMMITTER_* GIT_CONFIG_NOSYSTEM GIT_LITERAL_PATHSPECS
    GIT_NO_REPLACE_OBJECTS GIT_OPTIONAL_LOCKS GIT_TERMINAL_PROMPT GO111MODULE GOARCH GOOS GREP_COLOR
    GREP_COLORS HELM_NAMESPACE HOMEBREW_NO_* JQ_COLORS LANG LANGUAGE LC_* LINES LSCOLORS LS_COLORS
    MANWIDTH MYSQL_PWD NODE_ENV NODE_NO_WARNINGS NO_COLOR NO_UPDATE_NOTIFIER PGCONNECT_TIMEOUT PGDATABASE
    PGHOST PGPASSWORD PGPORT PGSSLMODE PGUSER PIP_DISABLE_PIP_VERSION_CHECK PYTHONDONTWRITEBYTECODE
    PYTHONIOENCODING PYTHONSAFEPATH PYTHONUNBUFFERED PYTHONUTF8 QUOTING_STYLE REDISCLI_AUTH RUST_BACKTRACE
    SYSTEMD_COLORS TERM TF_IN_AUTOMATION TF_WORKSPACE TIMEFORMAT TIME_STYLE TZ",
);

/// Some are harmless with a value that turns something off.
fn is_switched_off(name: &str, value: &str) -> bool {
    match name {
        "GIT_CONFIG_GLOBAL" | "GIT_CONFIG_SYSTEM" | "RIPGREP_CONFIG_PATH" => {
            matches!(value, "" | "/dev/null")
        }
        "GOWORK" | "GOPROXY" => value == "off",
        "GOTOOLCHAIN" => value == "local",
        _ => name.ends_with("PAGER") && matches!(value, "" | "cat"),
    }
}

/// They steer the shell, or people's environments often export them, and they change which programs
/// run or what those write.
static STEERING: Names = Names::new(
    "*CONFIG *EDITOR *OPTIONS *OPTS *PAGER *_CONFIG_PATH *_DEFAULTS *_HOME *_OPT ACK* AOWLCODE_* ARGV0 AWK*
    AWS_* AZURE_* BASH* BAT_* BROWSER BUNDLE_* BUN_* BZIP* CARGO_* CDPATH CLAUDE* CLOUDSDK_* CODEX_*
    CONDA_* COPILOT_* COREPACK_* CURL_* DOCKER_* DYLD_* ENV EXECIGNORE FPATH GAWK* GCONV_* GEM_* GH_*
    GIT_* GLOBIGNORE GOCACHE GOENV GOFLAGS GOMODCACHE GOPATH GOROOT GOTOOLCHAIN GREP GZIP HELM_* HIST*
    HOME HOMEBREW_* IFS LD_* LESS* MALLOC_* MANOPT MANPATH MODULE_PATH MORE NODE_* NPM_* NULLCMD OPTIND
    PATH PERL* PIP_* PNPM_* POSIXLY_CORRECT PROMPT4 PROMPT_COMMAND PS4 PYENV_* PYTHON* RANDOM READNULLCMD
    RUBY* RUSTC* RUSTUP_* SECONDS SHELL SHELLOPTS SRANDOM SSH_* SSLKEYLOGFILE STTY SUDO_* TAPE TF_* TMPDIR
    TMPPREFIX UNZIP* UV_* VIRTUAL_ENV VISUAL XDG_* YARN_* ZDOTDIR ZIPOPT ZSH_*",
);

/// zsh ties the first few to `PATH` and its like, and looks commands up in the others.
static STEERING_IN_LOWER_CASE: Names = Names::new(
    "aliases cdpath commands fpath functions galiases manpath mapfile module_path nameddirs npm_config_*
    path saliases",
);

/// They act as options that make a known writer write somewhere else.
static MOVING: Names = Names::new(
    "BUNDLE_GEMFILE BZIP BZIP2 CDPATH cdpath GIT_COMMON_DIR GIT_CONFIG GIT_CONFIG_COUNT
    GIT_CONFIG_PARAMETERS GIT_DIR GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_WORK_TREE GLOBIGNORE GZIP
    NPM_CONFIG_GLOBAL npm_config_global NPM_CONFIG_PREFIX npm_config_prefix PIP_PREFIX PIP_ROOT PIP_TARGET
    POSIXLY_CORRECT SIMPLE_BACKUP_SUFFIX TAPE TAR_OPTIONS UNZIP UNZIPOPT UV_PROJECT UV_PROJECT_ENVIRONMENT
    UV_WORKING_DIR XZ_DEFAULTS XZ_OPT ZIP ZIPOPT",
);

/// Their value is where a program writes its log or its cache.
static LOGGING: Names = Names::new(
    "*LOGFILE *_LOG_FILE *_LOG_PATH GIT_TRACE* LD_DEBUG_OUTPUT LESSHISTFILE NODE_COMPILE_CACHE
    NODE_REDIRECT_WARNINGS NODE_V8_COVERAGE NPM_CONFIG_CACHE NPM_CONFIG_LOGS_DIR npm_config_cache
    npm_config_logs_dir PIP_CACHE_DIR PIP_LOG PKG_CONFIG_LOG PYTHONPYCACHEPREFIX QLOGDIR UV_CACHE_DIR",
);

/// A list of names, and for each first letter the stretch of it in which names start so. It is quick if
/// the list is in order.
struct Names {
    text: &'static str,
    stretches: [(u16, u16); 32],
}

impl Names {
    const fn new(text: &'static str) -> Self {
        let (bytes, mut stretches) = (text.as_bytes(), [(0, 0); 32]);
        let (mut at, mut start) = (0, 0);
        while at <= bytes.len() {
            if at == bytes.len() || bytes[at].is_ascii_whitespace() {
                if at > start {
                    let stretch = &mut stretches[Self::slot(bytes[start])];
                    *stretch = (if stretch.1 == 0 { start as u16 } else { stretch.0 }, at as u16);
                }
                start = at + 1;
            }
            at += 1;
        }
        Self { text, stretches }
    }

    const fn slot(first: u8) -> usize {
        if first.is_ascii_alphabetic() { first as usize % 32 } else { 0 }
    }

    fn has(&self, name: &str) -> bool {
        let starting = |first| {
            let (start, end) = self.stretches[Self::slot(first)];
            self.text[usize::from(start)..usize::from(end)].split_ascii_whitespace()
        };
        let matches = |pattern: &str| match pattern.as_bytes() {
            [start @ .., b'*'] => name.as_bytes().starts_with(start),
            [b'*', end @ ..] => name.as_bytes().ends_with(end),
            whole => name.as_bytes() == whole,
        };
        name.len() > 1 && (starting(name.as_bytes()[0]).any(matches) || starting(b'*').any(matches))
    }
}

fn is_harmless(name: &str, value: &Binding) -> bool {
    HARMLESS.has(name) || is_switched_off(name, &value.first())
}

/// Whether this only moves Go's caches to the temp folder, as agents in a sandbox do.
pub fn moves_cache(name: &str, value: &Text, scene: &Scene) -> bool {
    let is_in = |root: &str| path::below(root, &path::normalize(value)).is_some_and(|rest| !rest.is_empty());
    matches!(name, "GOCACHE" | "GOMODCACHE")
        && value.literal().is_some_and(|value| !value.contains(".."))
        && (is_in("/tmp") || is_in(&scene.temp))
        && !scene.roots().any(|root| path::below(root, value).or(path::below(value, root)).is_some())
}

/// Why assigning to `name` makes the programs after it unknown, if it does.
pub fn steering_doubt(name: &str, value: &Binding) -> Option<Doubt> {
    let is_upper = name.starts_with(|first: char| first.is_ascii_uppercase());
    let steers = if is_upper { &STEERING } else { &STEERING_IN_LOWER_CASE }.has(name);
    (!is_name(name) || (steers && !is_harmless(name, value)))
        .then(|| Doubt::Variable(Text::marked(name).to_string()))
}

/// The same for handing it to programs.
pub fn exporting_doubt(name: &str, value: &Binding) -> Option<Doubt> {
    if is_name(name) && is_harmless(name, value) {
        return None;
    }
    steering_doubt(name, value).or_else(|| Some(Doubt::Environment(name.to_owned())))
}

pub fn moves_writes(name: &str) -> bool {
    name == WILDCARD_RULES || MOVING.has(name)
}

/// Whether exporting this makes programs write to the path in it. A number is a level or a descriptor.
pub fn names_log(name: &str, value: &Text) -> bool {
    LOGGING.has(name) && !matches!(value.as_str(), "" | "true" | "false") && !super::scope::is_number(value)
}
