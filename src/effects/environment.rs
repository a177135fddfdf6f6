//! Which variables are safe to set. In the lists, `*` at either end of a name matches any text.
//!
//! Any program may read any variable, so one that is exported must be known to be harmless. One that
//! is only assigned reaches programs if it was exported before the command, or else steers the shell.

use super::scope::{Binding, WILDCARD_RULES};
use crate::call::{Doubt, Text};
use crate::shell::is_name;

/// They choose a language, a format, a target or an account, whatever their value.
const HARMLESS: &str = "LC_* LANG LANGUAGE TZ TERM COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE
    COLORTERM LS_COLORS LSCOLORS GREP_COLOR GREP_COLORS JQ_COLORS CI MANWIDTH TIME_STYLE TIMEFORMAT
    QUOTING_STYLE BLOCK_SIZE BLOCKSIZE GIT_OPTIONAL_LOCKS GIT_TERMINAL_PROMPT GIT_CONFIG_NOSYSTEM
    GIT_LITERAL_PATHSPECS GIT_NO_REPLACE_OBJECTS GIT_ADVICE GIT_AUTHOR_* GIT_COMMITTER_* GH_REPO GH_HOST
    GH_TOKEN GITHUB_TOKEN GH_NO_UPDATE_NOTIFIER GH_PROMPT_DISABLED GH_FORCE_TTY GITLAB_HOST GITLAB_TOKEN
    AWS_PROFILE AWS_REGION AWS_DEFAULT_REGION AWS_DEFAULT_OUTPUT AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY
    AWS_SESSION_TOKEN CLOUDSDK_CORE_PROJECT CLOUDSDK_CORE_DISABLE_PROMPTS HELM_NAMESPACE DOCKER_CONTEXT
    COMPOSE_PROJECT_NAME TF_WORKSPACE TF_IN_AUTOMATION PGHOST PGPORT PGUSER PGDATABASE PGPASSWORD PGSSLMODE
    PGCONNECT_TIMEOUT MYSQL_PWD REDISCLI_AUTH GOOS GOARCH CGO_ENABLED GO111MODULE CARGO_TERM_COLOR
    CARGO_NET_OFFLINE RUST_BACKTRACE NODE_ENV NODE_NO_WARNINGS NO_UPDATE_NOTIFIER PYTHONUNBUFFERED
    PYTHONDONTWRITEBYTECODE PYTHONIOENCODING PYTHONUTF8 PYTHONSAFEPATH PIP_DISABLE_PIP_VERSION_CHECK
    HOMEBREW_NO_* DEBIAN_FRONTEND DO_NOT_TRACK SYSTEMD_COLORS BAT_THEME BAT_STYLE";

/// They are harmless with one of these values, which turn something off.
const SWITCHES: [(&str, &[&str]); 4] = [
    ("*PAGER", &["", "cat"]),
    ("GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM RIPGREP_CONFIG_PATH", &["", "/dev/null"]),
    ("GOWORK GOPROXY", &["off"]),
    ("GOTOOLCHAIN", &["local"]),
];

/// They steer the shell, or people's environments often export them, and they change which programs
/// run or what those write.
const STEERING: &str = "PATH CDPATH FPATH MANPATH IFS ENV HOME SHELL SHELLOPTS ZDOTDIR PS4 PROMPT4
    PROMPT_COMMAND GLOBIGNORE EXECIGNORE POSIXLY_CORRECT RANDOM SRANDOM SECONDS OPTIND TMPDIR TMPPREFIX
    NULLCMD READNULLCMD MODULE_PATH ARGV0 STTY HIST* BASH* ZSH_* LD_* DYLD_* GCONV_* MALLOC_* XDG_* GIT_* GH_*
    SSH_* SUDO_* AOWLCODE_* CLAUDE* CODEX_* COPILOT_* LESS* MORE MANOPT BAT_* ACK* AWK* GAWK* PERL* PYTHON*
    PIP_* UV_* VIRTUAL_ENV PYENV_* CONDA_* RUBY* GEM_* BUNDLE_* NODE_* NPM_* YARN_* PNPM_* BUN_* COREPACK_*
    CARGO_* RUSTC* RUSTUP_* GOFLAGS GOENV GOTOOLCHAIN GOPATH GOROOT GOCACHE GOMODCACHE DOCKER_* AWS_* AZURE_*
    CLOUDSDK_* HELM_* TF_* HOMEBREW_* CURL_* GREP TAPE GZIP BZIP* UNZIP* ZIPOPT VISUAL BROWSER SSLKEYLOGFILE
    *EDITOR *PAGER *OPTIONS *OPTS *_OPT *_CONFIG_PATH *CONFIG *_DEFAULTS *_HOME";

/// zsh ties the first few to `PATH` and its like, and looks commands up in the others.
const STEERING_IN_LOWER_CASE: &str = "path cdpath fpath manpath module_path commands functions aliases
    galiases saliases nameddirs mapfile npm_config_*";

/// They act as options that make a known writer write somewhere else.
const MOVING: &str = "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_COMMON_DIR GIT_CONFIG
    GIT_CONFIG_COUNT GIT_CONFIG_PARAMETERS TAR_OPTIONS TAPE GZIP BZIP BZIP2 XZ_OPT XZ_DEFAULTS ZIP ZIPOPT UNZIP
    UNZIPOPT SIMPLE_BACKUP_SUFFIX POSIXLY_CORRECT CDPATH cdpath GLOBIGNORE npm_config_prefix NPM_CONFIG_PREFIX
    npm_config_global NPM_CONFIG_GLOBAL PIP_TARGET PIP_PREFIX PIP_ROOT UV_PROJECT UV_PROJECT_ENVIRONMENT
    UV_WORKING_DIR BUNDLE_GEMFILE";

/// Their value is a file that a program writes its log or its cache to.
const LOGGING: &str = "GIT_TRACE* PIP_LOG PIP_LOG_FILE SSLKEYLOGFILE LD_DEBUG_OUTPUT LESSHISTFILE
    npm_config_logs_dir NPM_CONFIG_LOGS_DIR TF_LOG_PATH";

fn is_listed(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|pattern| {
        match (pattern.strip_suffix('*'), pattern.strip_prefix('*')) {
            (Some(start), _) => name.starts_with(start),
            (_, Some(end)) => name.ends_with(end),
            _ => name == pattern,
        }
    })
}

fn is_harmless(name: &str, value: &Binding) -> bool {
    is_listed(HARMLESS, name)
        || SWITCHES
            .iter()
            .any(|(names, values)| is_listed(names, name) && values.contains(&value.first().as_str()))
}

/// Why assigning to `name` makes the programs after it unknown, if it does.
pub fn steering_doubt(name: &str, value: &Binding) -> Option<Doubt> {
    let is_upper = name.starts_with(|first: char| first.is_ascii_uppercase());
    let steers = name.len() > 2 && is_listed(if is_upper { STEERING } else { STEERING_IN_LOWER_CASE }, name);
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
    name == WILDCARD_RULES || (name.len() > 2 && is_listed(MOVING, name))
}

/// Whether exporting this makes programs write to the path in it. A number is a level or a descriptor.
pub fn names_log(name: &str, value: &Text) -> bool {
    is_listed(LOGGING, name)
        && !matches!(value.as_str(), "" | "true" | "false")
        && !super::scope::is_number(value)
}
