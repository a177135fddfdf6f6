//! The calls with which a Perl, Ruby or PHP script is known to write. No such script is proved harmless.

use super::{Behaviour, is_among};
use crate::call::Touch;

const WRITERS: &str = "File.write File.binwrite IO.write FileUtils.touch file_put_contents";
const REMOVERS: &str =
    "unlink rename rmdir rmtree remove_tree File.delete File.unlink File.rename FileUtils.rm
    FileUtils.rm_f FileUtils.rm_r FileUtils.rm_rf FileUtils.mv";
const OPENERS: &str = "open fopen File.open File.new";
const LONGEST_CALL: usize = 500;

pub fn read(script: &str) -> Option<Behaviour> {
    // The text of a substitution is often code.
    if script
        .trim_start()
        .strip_prefix('s')
        .is_some_and(|rest| rest.starts_with(['/', '|', '#', '{', '!', '~', '@']))
    {
        return None;
    }
    let is_name = |next: char| next.is_ascii_alphanumeric() || "_.$".contains(next);
    let (mut writes, mut at) = (Vec::new(), 0);
    for piece in script.split_inclusive(|next| !is_name(next)) {
        let (name, before) = (piece.trim_end_matches(|next| !is_name(next)), &script[..at]);
        let after = &script[at + name.len()..];
        at += piece.len();
        // Anywhere else it is a word in a string or a pattern.
        let starts_call =
            before.trim_end_matches(' ').chars().next_back().is_none_or(|last| "\n;{(=&".contains(last));
        if name.is_empty() || !starts_call || !(after.is_empty() || after.starts_with(['(', ' ', ';'])) {
            continue;
        }
        let call = after[..after.floor_char_boundary(LONGEST_CALL)].split([';', '\n']).next().unwrap_or("");
        let arguments =
            || Vec::from_iter(call.trim_start_matches(['(', ' ']).split(')').next().unwrap_or("").split(','));
        if is_among(WRITERS, name) {
            writes.push((spelled(arguments()[0]), Touch::Creation));
        } else if is_among(REMOVERS, name) {
            writes.extend(arguments().into_iter().map(|path| (spelled(path), Touch::Tree)));
        } else if is_among(OPENERS, name) {
            writes.extend(opened(&arguments()).map(|path| (path, Touch::Creation)));
        }
    }
    // What a script makes in a temporary folder, it names through variables.
    if ["tmp", "temp", "Temp"].iter().any(|word| script.contains(word)) {
        writes.retain(|(path, _)| path.is_some());
    }
    Some(Behaviour { only_reads: false, writes })
}

/// A string that holds no variable.
fn spelled(argument: &str) -> Option<String> {
    let argument = argument.trim_start();
    let (text, rest) = argument.strip_prefix(['"', '\''])?.split_once(&argument[..1])?;
    let is_whole = !rest.trim_start().starts_with(['.', '+']);
    (is_whole && !text.contains(['$', '@', '#', '\\'])).then(|| text.to_owned())
}

/// The file, if the mode is one that writes. Perl has the path after the mode, or in it.
fn opened(arguments: &[&str]) -> Option<Option<String>> {
    let mode = arguments.get(1)?.trim_start().strip_prefix(['"', '\''])?;
    match mode.trim_start_matches('+').strip_prefix('>') {
        Some(rest) if rest.starts_with('&') => None,
        Some(_) => Some(match arguments.get(2) {
            Some(path) => spelled(path),
            None => spelled(arguments[1]).map(|path| path.trim_start_matches(['+', '>', ' ']).to_owned()),
        }),
        None => {
            is_among("w wb w+ a ab a+ r+", mode.split(['"', '\'']).next()?).then(|| spelled(arguments[0]))
        }
    }
}
