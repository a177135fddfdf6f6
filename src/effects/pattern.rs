//! The regex dialects of grep and sed, translated to that of the `regex` crate.

/// Keeps a text full of unclosed brackets from being searched again and again.
pub const LONGEST_BRACKET: usize = 256;

/// What grep's classes hold in UTF-8 text. Here the named ones hold only ASCII, and `\s` the no-break
/// spaces too. Advice takes only the first four, which are short.
const CLASSES: [(&str, &str); 12] = [
    ("[:alpha:]", r"\p{Alpha}"),
    ("[:alnum:]", r"\p{Alpha}\d"),
    ("[:upper:]", r"\p{Upper}"),
    ("[:lower:]", r"\p{Lower}"),
    (r"\s", r"[\s--\x85\xa0\u2007\u202f]"),
    (r"\S", r"[\S\x85\xa0\u2007\u202f]"),
    ("[:space:]", r"[\s--\x85\xa0\u2007\u202f]"),
    ("[:blank:]", r"[\t\p{Zs}--\xa0\u2007\u202f]"),
    ("[:cntrl:]", r"\p{Cc}\u2028\u2029"),
    ("[:print:]", r"[^\p{Cc}\p{Cn}\u2028\u2029]"),
    ("[:graph:]", r"[^\p{Cc}\p{Cn}\s]\xa0\u2007\u202f"),
    ("[:punct:]", r"[^\p{Cc}\p{Cn}\s\p{Alpha}\d]\xa0\u2007\u202f"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// `\|`, `\(` and `\+` are operators, and the bare characters are text.
    Basic,
    Extended,
}

/// Advice quotes only the start of a pattern, so only the start of a huge one is read.
pub fn start_of(pattern: &str) -> &str {
    &pattern[..pattern.floor_char_boundary(1_000)]
}

/// The nearest regex, for advice.
pub fn translate(pattern: &str, dialect: Dialect) -> String {
    translation(start_of(pattern), dialect, &CLASSES[..4]).0
}

/// The regex that matches the same lines, unless the pattern has something on which greps disagree.
pub fn exactly(pattern: &str, dialect: Dialect) -> Option<String> {
    let (regex, is_exact) = translation(pattern, dialect, &CLASSES);
    is_exact.then_some(regex)
}

/// Replaces an escape such as `\t`, except where its backslash is itself escaped.
pub fn replace_escape(pattern: &str, escape: &str, text: &str) -> String {
    pattern.split(r"\\").map(|piece| piece.replace(escape, text)).collect::<Vec<_>>().join(r"\\")
}

fn translation(pattern: &str, dialect: Dialect, classes: &[(&str, &str)]) -> (String, bool) {
    const SWAPPED: &str = "|(){}+?";
    let is_basic = dialect == Dialect::Basic;
    let (mut out, mut rest) = (String::new(), pattern);
    // At the start of an alternative, `^` anchors and `*` has nothing to repeat.
    let (mut is_start, mut is_exact, mut is_in_count) = (true, true, false);
    let (mut last_repeat, mut follows_edge) = (None, false);
    while let Some(first) = rest.chars().next() {
        let (is_escaped, character) = match rest[first.len_utf8()..].chars().next() {
            Some(second) if first == '\\' => (true, second),
            _ => (false, first),
        };
        let whole = rest;
        rest = &rest[usize::from(is_escaped) + character.len_utf8()..];
        let is_operator = match character {
            '{' => {
                is_escaped == is_basic && rest.starts_with(|next: char| next.is_ascii_digit() || next == ',')
            }
            '}' => is_escaped == is_basic && is_in_count,
            _ if SWAPPED.contains(character) => is_escaped == is_basic,
            '*' => !is_escaped && !is_start,
            '^' => !is_escaped && (is_start || !is_basic),
            '$' => {
                !is_escaped
                    && (!is_basic || rest.is_empty() || rest.starts_with("\\|") || rest.starts_with("\\)"))
            }
            '.' => !is_escaped,
            _ => false,
        };
        let repeat = Some(character).filter(|character| is_operator && "*+?}".contains(*character));
        // `a+?` is an optional `a+` to grep, and a lazy one here.
        let is_odd_repeat = repeat.is_some()
            && (is_start
                || follows_edge
                || (character == '?' && last_repeat.is_some_and(|last| last != '*')));
        let is_odd_escape = is_escaped
            && (character.is_alphanumeric() || "`'".contains(character))
            && !"wWsSbB".contains(character);
        let is_stray =
            !is_escaped && (character == '\\' || ("*{".contains(character) && is_start && !is_basic));
        is_exact &= !(is_odd_repeat || is_odd_escape || is_stray);
        (last_repeat, follows_edge) = (repeat, is_escaped && "bB<>".contains(character));
        is_in_count = if is_operator && "{}".contains(character) { character == '{' } else { is_in_count };
        match bracket_length(whole) {
            Some(length) => {
                is_exact &= !whole.starts_with("[:")
                    && !["--", "[.", "[="].iter().any(|odd| whole[1..length].contains(odd));
                push_bracket(&mut out, &whole[..length], classes);
                rest = &whole[length..];
            }
            None if is_operator => out.extend(
                [character].into_iter().chain((character == '{' && rest.starts_with(',')).then_some('0')),
            ),
            None if let Some((_, class)) =
                classes.iter().find(|(name, _)| is_escaped && whole.starts_with(name)) =>
            {
                out.push_str(class)
            }
            None if is_escaped && "wWsSbB<>123456789".contains(character) => out.extend(['\\', character]),
            None if "\\.+*?()|[]{}^$".contains(character) => {
                is_exact &= first != '[' && !(is_basic && is_escaped && character == '{');
                out.extend(['\\', character]);
            }
            None => out.push(character),
        }
        is_start = is_operator && matches!(character, '|' | '(' | '^');
    }
    (out, is_exact)
}

/// The length of the bracket expression that starts `text`, such as `[^]/[:space:]]`.
pub fn bracket_length(text: &str) -> Option<usize> {
    let inside = text[..text.floor_char_boundary(LONGEST_BRACKET)].strip_prefix('[')?;
    let mut rest = inside.strip_prefix('^').unwrap_or(inside);
    rest = rest.strip_prefix(']').unwrap_or(rest);
    loop {
        rest = &rest[rest.find(['[', ']'])?..];
        rest = match rest.as_bytes() {
            [b']', ..] => return Some(inside.len() - rest.len() + 2),
            [_, b':', ..] => rest[2..].split_once(":]")?.1,
            [_, b'.', ..] => rest[2..].split_once(".]")?.1,
            [_, b'=', ..] => rest[2..].split_once("=]")?.1,
            _ => &rest[1..],
        };
    }
}

/// In POSIX brackets a backslash and `[` are plain characters.
fn push_bracket(out: &mut String, bracket: &str, classes: &[(&str, &str)]) {
    let mut escaped = String::new();
    for (at, character) in bracket.char_indices() {
        let starts_class = bracket[at..].starts_with("[:");
        if at > 0 && matches!(character, '\\' | '[' | '&' | '~') && !starts_class {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    let named = classes.iter().filter(|(name, _)| name.starts_with('['));
    out.push_str(&named.fold(escaped, |text, (class, all)| text.replace(class, all)));
}

/// The glob for a regex that ends in a fixed suffix, as `\.nim$` does.
pub fn suffix_glob(regex: &str) -> Option<String> {
    let (_, suffix) = regex.strip_suffix('$').unwrap_or(regex).rsplit_once('.')?;
    let suffix = suffix.strip_suffix('?').unwrap_or(suffix);
    let glob = match suffix.strip_prefix('(').and_then(|inside| inside.strip_suffix(')')) {
        Some(choices) => format!("*.{{{}}}", choices.replace('|', ",")),
        None => format!("*.{suffix}"),
    };
    (!suffix.is_empty()
        && glob[2..].bytes().all(|byte| byte.is_ascii_alphanumeric() || b"{,}".contains(&byte)))
    .then_some(glob)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn basic_regex_keeps_its_meaning() {
        for (basic, ours) in [
            (r"foo\|bar(", r"foo|bar\("),
            (r"^proc \w\+\*", r"^proc \w+\*"),
            (r"*a{b}\{1,2\}", r"\*a\{b\}{1,2}"),
            (r"a^b$c$", r"a\^b\$c$"),
            (r"[\[:alpha:][]x[", r"[\\\p{Alpha}\[]x\["),
            (r"\<x\>\/\-", r"\<x\>/-"),
        ] {
            assert_eq!(translate(basic, Dialect::Basic), ours);
            assert!(regex::Regex::new(ours).is_ok(), "{ours}");
        }
        assert_eq!(translate(r"(a|b)+ {x\(", Dialect::Extended), r"(a|b)+ \{x\(");
    }
}
