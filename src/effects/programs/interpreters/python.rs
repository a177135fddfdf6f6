//! A reader for Python. A script only reads if it imports, calls and looks up nothing but what is listed.

use super::tokens::Token::{self, Mark, Name, Text};
use super::tokens::{Language, arguments, paths, tokens};
use super::{Behaviour, is_among};
use crate::call::Touch;

/// What Python, pip and the modules below may import. Python looks in the current folder first, and a name
/// that ends in `*` is the start of many.
pub const MODULES: &str = "_*
    abc annotationlib argparse array ast asyncio atexit base64 binascii bisect builtins bz2 calendar cmath
    codecs codeop collections compression concurrent configparser contextlib contextvars copy copyreg csv
    ctypes dataclasses datetime decimal difflib dis distutils email encodings enum errno faulthandler fcntl
    filecmp fileinput fnmatch fractions functools gc genericpath getopt getpass gettext glob grp gzip
    hashlib heapq hmac html http imp importlib inspect io ipaddress itertools json keyword linecache locale
    logging lzma marshal math mimetypes mmap msvcrt multiprocessing netrc nt ntpath nturl2path numbers
    opcode operator optparse org os pathlib pickle pip pipes pkgutil platform plistlib posix posixpath
    pprint pty pwd py_compile pydoc pyexpat queue quopri random re readline reprlib resource rlcompleter
    runpy secrets select selectors shlex shutil signal site sitecustomize socket socketserver sqlite3
    sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct subprocess symtable sys
    sysconfig tarfile tempfile termios textwrap threading time token tokenize tomllib traceback tracemalloc
    tty types typing unicodedata urllib usercustomize uuid warnings weakref webbrowser winreg xml yaml
    zipfile zipimport zlib zoneinfo";

const IMPORTS: &str =
    "json sys re os collections itertools functools math statistics datetime time pathlib glob csv
    textwrap pprint base64 hashlib platform tomllib yaml ast uuid";

/// None of these changes anything, whatever it is looked up on.
const ATTRIBUTES: &str = "load loads dump dumps safe_load JSONDecodeError stdin stdout stderr argv exit
    version version_info platform executable prefix maxsize read readline readlines close get keys values
    items append extend add pop update setdefault sort reverse index count join split rsplit splitlines
    strip lstrip rstrip lower upper title startswith endswith find rfind format encode decode ljust rjust
    zfill isdigit partition match search fullmatch findall finditer sub compile escape group groups start
    end I S M IGNORECASE DOTALL MULTILINE Counter defaultdict OrderedDict most_common chain groupby islice
    reduce floor ceil sqrt log pi mean median stdev datetime date timedelta timezone utc now today
    fromisoformat fromtimestamp isoformat strftime strptime timestamp total_seconds time environ getenv
    getcwd listdir walk exists isfile isdir getsize basename dirname abspath splitext expanduser Path
    read_text read_bytes is_file is_dir iterdir glob rglob name stem suffix parent stat st_size st_mtime
    reader DictReader dedent indent pprint b64decode b64encode md5 sha1 sha256 hexdigest hex machine
    python_version cpu_count parse literal_eval uuid4";

const OF_PATHS: &str = "join exists isfile isdir getsize basename dirname abspath splitext expanduser";

/// The builtins and keywords through which a script could reach anything else.
const ESCAPES: &str =
    "eval exec compile getattr setattr delattr globals locals vars breakpoint help input license
    type super case class";

pub fn read(script: &str) -> Option<Behaviour> {
    let tokens = tokens(script, Language::Python)?;
    // `replace` on a path moves the file.
    let has_paths = tokens.iter().any(|token| matches!(token, Name("os" | "pathlib")));
    let mut behaviour = Behaviour {
        only_reads: !script.contains("coding:")
            && !script.lines().take(2).any(|line| line.contains('#') && line.contains("coding")),
        writes: Vec::new(),
    };
    for (at, token) in tokens.iter().enumerate() {
        let Name(name) = *token else { continue };
        let (before, after) = (&tokens[..at], &tokens[at + 1..]);
        behaviour.only_reads = behaviour.only_reads
            && match (before, name) {
                ([.., Mark('.'), Name("stdout" | "stderr"), Mark('.')], "write" | "flush") => true,
                ([.., Mark('.')], "replace") => !has_paths,
                // `sys.path` is a list, which decides what is imported.
                ([.., Mark('.')], "path") => {
                    matches!(after, [Mark('.'), Name(next), ..] if is_among(OF_PATHS, next))
                }
                ([.., Mark('.')], _) => is_among(ATTRIBUTES, name),
                // A line may break anywhere inside brackets.
                ([.., Mark('.'), Mark('\n')] | [.., Mark('\n'), Mark('\n')], _) if follows_dot(before) => {
                    false
                }
                (_, "import") => imports_are_listed(before, after),
                (_, "open") => arguments(after).is_some_and(|arguments| opens_to_read(&arguments)),
                _ => !name.starts_with("__") && !is_among(ESCAPES, name),
            };
        if let Some((path, touch)) = written(before, name, after) {
            behaviour.writes.extend(paths(path, &tokens).into_iter().map(|path| (path, touch)));
        }
    }
    // What a script makes in a temporary folder, it names through variables.
    if tokens.contains(&Name("tempfile")) {
        behaviour.writes.retain(|(path, _)| path.is_some());
    }
    Some(behaviour)
}

fn follows_dot(before: &[Token]) -> bool {
    before.iter().rfind(|token| **token != Mark('\n')) == Some(&Mark('.'))
}

fn imports_are_listed(before: &[Token], after: &[Token]) -> bool {
    let line = &after[..after.iter().take_while(|token| !matches!(token, Mark('\n' | ';'))).count()];
    let list = match before {
        [.., Name("from"), Name(module)] if is_among(IMPORTS, module) => ATTRIBUTES,
        [] | [.., Mark('\n' | ';' | ':')] => IMPORTS,
        _ => return false,
    };
    line.split(|token| *token == Mark(','))
        .all(|item| matches!(item, [Name(name)] | [Name(name), Name("as"), Name(_)] if is_among(list, name)))
}

fn opens_to_read(arguments: &[&[Token]]) -> bool {
    let is_harmless = |argument: &&[Token]| {
        matches!(
            argument,
            [Text("r" | "rb" | "rt")] | [Name("encoding" | "errors" | "newline"), Mark('='), ..]
        )
    };
    arguments[0].iter().find(|token| **token != Mark('\n')).is_some_and(|first| *first != Mark('*'))
        && arguments[1..].iter().all(is_harmless)
}

/// The expression for the path that this name's call writes.
fn written<'t, 'a>(
    before: &'t [Token<'a>],
    name: &str,
    after: &'t [Token<'a>],
) -> Option<(&'t [Token<'a>], Touch)> {
    let is_writing_mode = |argument: &&[Token]| match argument {
        [Text(mode)] | [Name("mode"), Mark('='), Text(mode)] => {
            mode.len() < 4 && mode.contains(['w', 'a', 'x', '+'])
        }
        _ => false,
    };
    let argument = |place: usize| arguments(after)?.get(place).copied();
    match (before, name) {
        (
            [.., Name("os" | "shutil"), Mark('.')],
            "remove" | "unlink" | "rmtree" | "rmdir" | "rename" | "replace" | "move",
        ) => Some((argument(0)?, Touch::Tree)),
        ([.., Name("shutil"), Mark('.')], "copy" | "copy2" | "copyfile" | "copytree") => {
            Some((argument(1)?, Touch::Tree))
        }
        ([receiver @ .., Mark('.')], "write_text" | "write_bytes" | "unlink" | "touch") => {
            let length = match receiver {
                [.., Name("Path"), Mark('('), _, Mark(')')] => {
                    return Some((&receiver[receiver.len() - 2..receiver.len() - 1], Touch::Creation));
                }
                [.., Mark('.'), _] => 0,
                _ => 1,
            };
            Some((&receiver[receiver.len().saturating_sub(length)..], Touch::Creation))
        }
        (_, "open") if arguments(after)?[1..].iter().any(is_writing_mode) => {
            Some((argument(0)?, Touch::Creation))
        }
        _ => None,
    }
}
