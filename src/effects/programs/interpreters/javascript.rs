//! A reader for JavaScript. A script only reads if it cannot come by a function that does more: through
//! a global, through a module, or by way of a prototype.

use super::tokens::Token::{self, Mark, Name, Number, OtherText, Text};
use super::tokens::{Language, arguments, is_keyword, paths, tokens};
use super::{Behaviour, is_among};
use crate::call::Touch;

/// Node's globals that start with a small letter, and the modules that `-e` adds to them.
const ESCAPES: &str = "eval global globalThis module exports this arguments import fetch navigator
    performance crypto localStorage sessionStorage with class super assert async_hooks buffer child_process
    cluster constants dgram diagnostics_channel dns domain events http http2 https inspector net os
    perf_hooks punycode querystring readline repl sea sqlite stream string_decoder sys test timers tls
    trace_events tty url util v8 vm wasi worker_threads zlib ffi";

/// Any other name that starts with a capital may be a global too.
const GLOBALS: &str = "JSON Math Date Array String Number Boolean Set Map Error Infinity NaN";

/// Each of these may be used only through the members after it.
const GUARDED: [(&str, &str); 5] = [
    ("Bun", "semver version"),
    ("fs", "readFileSync existsSync readdirSync statSync"),
    ("process", "argv env version versions platform arch exit cwd stdin stdout"),
    ("Object", "keys values entries fromEntries"),
    ("console", "log error warn info table dir"),
];

pub fn read(script: &str) -> Option<Behaviour> {
    let lines = tokens(script, Language::JavaScript)?;
    let tokens: Vec<Token> = lines.iter().copied().filter(|token| *token != Mark('\n')).collect();
    let mut behaviour = Behaviour { only_reads: true, writes: Vec::new() };
    for (at, token) in tokens.iter().enumerate() {
        let (before, after) = (&tokens[..at], &tokens[at + 1..]);
        behaviour.only_reads = behaviour.only_reads
            && match *token {
                Name(name) | Text(name)
                    if name.starts_with("__") || is_among("constructor prototype caller callee", name) =>
                {
                    false
                }
                Name(name) if matches!(before, [.., other, Mark('.')] if *other != Mark('.')) => {
                    !name.starts_with('_')
                }
                Name("require") => is_harmless_require(before, after),
                Name("fs") if matches!(after, [Mark('='), Name("require"), ..]) => true,
                Name(name) if GUARDED.iter().any(|(own, _)| *own == name) => uses_listed_member(name, after),
                Name(name) if name.starts_with(|first: char| first.is_ascii_uppercase()) => {
                    is_among(GLOBALS, name)
                }
                Name(name) => !is_among(ESCAPES, name),
                // A key that is worked out could be any of the above.
                Mark('[') if is_index(before) => matches!(after, [Number | Text(_), Mark(']'), ..]),
                Mark(']') | OtherText => after.first() != Some(&Mark(':')),
                _ => true,
            };
        let touch = match token {
            Name("writeFileSync" | "writeFile" | "appendFileSync" | "appendFile" | "createWriteStream") => {
                Touch::Creation
            }
            Name("rmSync" | "unlinkSync" | "rmdirSync" | "renameSync") => Touch::Tree,
            _ => continue,
        };
        let path = arguments(after).map_or(Vec::new(), |arguments| paths(arguments[0], &lines));
        // What a script makes in a temporary folder, it names through variables.
        let is_kept = |path: &Option<String>| path.is_some() || !script.contains("tmpdir");
        behaviour.writes.extend(path.into_iter().filter(is_kept).map(|path| (path, touch)));
    }
    Some(behaviour)
}

/// Whether a `[` after these tokens may look a member up. `of` and its like can be names, too.
fn is_index(before: &[Token]) -> bool {
    match before {
        [.., Name("const" | "let"), Name(_), Name("of")] => false,
        [.., Mark('.'), Name(_)] | [.., Name("of" | "let" | "await" | "yield")] => true,
        [.., Name(name)] => !is_keyword(name),
        [.., Mark(mark)] => ")]}.".contains(*mark),
        _ => !before.is_empty(),
    }
}

fn uses_listed_member(object: &str, after: &[Token]) -> bool {
    let [Mark('.'), Name(member), rest @ ..] = after else { return false };
    let is_listed = GUARDED.iter().any(|(own, members)| *own == object && is_among(members, member));
    is_listed
        && match *member {
            // Its options can open the file for writing.
            "readFileSync" => arguments(rest).is_some_and(|arguments| {
                arguments[0].first() != Some(&Mark('.'))
                    && arguments[1..].iter().all(|encoding| matches!(encoding, [Text(_)]))
            }),
            "stdin" | "stdout" => {
                matches!(rest, [Mark('.'), Name("on" | "setEncoding" | "write"), Mark('('), ..])
            }
            _ => true,
        }
}

fn is_harmless_require(before: &[Token], after: &[Token]) -> bool {
    match after {
        [Mark('.'), Name("resolve"), Mark('('), ..] => true,
        [Mark('('), Text("fs" | "node:fs"), Mark(')'), rest @ ..] => {
            let is_bound = matches!(
                before,
                [Name("const"), Name("fs"), Mark('=')]
                    | [.., Mark(';'), Name("const"), Name("fs"), Mark('=')]
            );
            (is_bound && matches!(rest.first(), Some(Mark(';') | Name(_)))) || uses_listed_member("fs", rest)
        }
        [Mark('('), Text(file), Mark(')'), ..] => {
            is_among("path node:path", file) || (file.ends_with(".json") && file.starts_with(['.', '/']))
        }
        _ => false,
    }
}
