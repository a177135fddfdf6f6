//! Finds `read_only` and `active_mode` in a damaged file, wherever they have ended up: behind a syntax error,
//! under a table, on both sides of a merge, or misspelled.

use super::keys::Located;
use super::layer::Layer;

pub fn resembles(typed: &str, key: &str) -> bool {
    typed.len() <= 2 * key.len() && strsim::osa_distance(&typed.to_lowercase(), key) <= (key.len() / 4).min(2)
}

pub fn stray_limits(layer: &mut Layer) {
    let (mut globs, mut starts) = (Vec::new(), Vec::new());
    let (mut at, mut is_in_list) = (0, false);
    for line in layer.text.split_inclusive(['\n', '\r']) {
        // A crash can leave a run of NULs, and UTF-16 has one beside each letter.
        let plain = line.replace(['\0', '\u{feff}'], "");
        let located = |text: &str| Located { at, text: text.to_owned() };
        match assignment(&plain) {
            Some((key, rest)) => {
                is_in_list = resembles(key, "read_only");
                globs.extend(words(rest).filter(|_| is_in_list).map(located));
                starts.extend(words(rest).next().filter(|_| resembles(key, "active_mode")).map(located));
            }
            None if is_header(&plain) => is_in_list = false,
            None if is_in_list && plain.trim_start().starts_with(['"', '\'', ',', '[']) => {
                globs.extend(words(&plain).map(located));
            }
            None => {}
        }
        at += line.len();
    }
    layer.keys.read_only.0.append(&mut globs);
    layer.starts.append(&mut starts);
}

/// The last name of a line's key, and what follows it.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let end = line.find(|next: char| !next.is_alphanumeric() && !"_-.\"'".contains(next))?;
    let (key, rest) = line.split_at(end);
    let rest = rest.trim_start();
    let is_bare = key.starts_with(char::is_alphabetic);
    let rest = rest.strip_prefix('=').or(is_bare.then(|| rest.trim_start_matches(':')))?;
    Some((key.rsplit('.').next()?.trim_matches(['"', '\'']), rest)).filter(|_| !key.is_empty())
}

fn is_header(line: &str) -> bool {
    line.trim_start()
        .strip_prefix('[')
        .is_some_and(|rest| rest.trim_start_matches(['[', ' ']).starts_with(char::is_alphabetic))
}

/// The values on a line, in quotes of any kind or in none, up to a comment.
fn words(mut rest: &str) -> impl Iterator<Item = &str> {
    const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];
    let is_gap = |next: char| next.is_whitespace() || "[],".contains(next);
    let next = move || {
        rest = rest.trim_start_matches(is_gap);
        let word;
        (word, rest) = match rest.strip_prefix(QUOTES) {
            _ if rest.is_empty() || rest.starts_with('#') => return None,
            Some(quoted) => quoted.split_once(QUOTES).unwrap_or((quoted.trim_end(), "")),
            None => rest.split_once(is_gap).unwrap_or((rest, "")),
        };
        Some(word.trim_end_matches(QUOTES))
    };
    std::iter::from_fn(next).filter(|word| !word.is_empty())
}
