//! The tokens of a Python or JavaScript script, and the questions that both readers ask of them.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    Number,
    /// A string that reads as it is written.
    Text(&'a str),
    /// A string with escapes or expressions, whose tokens follow it in brackets; or a regex.
    OtherText,
    Mark(char),
}

use Token::{Mark, Name, Number, OtherText, Text};

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Python,
    JavaScript,
}

/// `None` for text on whose reading the two could disagree with the real interpreter.
pub fn tokens(script: &str, language: Language) -> Option<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let has_odd_line_end = script.replace("\r\n", "\n").contains(['\r', '\u{2028}', '\u{2029}']);
    (!has_odd_line_end).then(|| add(script, language, false, &mut tokens))??;
    Some(tokens)
}

fn add<'a>(mut rest: &'a str, language: Language, is_inner: bool, tokens: &mut Vec<Token<'a>>) -> Option<()> {
    let is_python = language == Language::Python;
    let is_word = |next: char| next.is_ascii_alphanumeric() || next == '_' || (next == '$' && !is_python);
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|next| !is_word(next)).unwrap_or(rest.len());
        let is_prefix =
            is_python && word <= 2 && rest[..word].chars().all(|letter| "rbfuRBFU".contains(letter));
        let length = match first {
            _ if (word == 0 || is_prefix) && rest[word..].starts_with(['"', '\'', '`']) => {
                word + string(&rest[word..], &rest[..word], language, is_inner, tokens)?
            }
            '#' if is_python && !is_inner => rest.find('\n').unwrap_or(rest.len()),
            '/' if !is_python && rest.starts_with("//") && !is_inner => rest.find('\n').unwrap_or(rest.len()),
            '/' if !is_python && !matches!(tokens.last(), Some(Name(_) | Number | Mark(']'))) => {
                // After anything else it may divide too, and a comment in `/* */` is not followed.
                let follows_operator =
                    matches!(tokens.last(), Some(Mark('(' | ',' | '=' | ':' | '!' | '&' | '|')));
                tokens.push(follows_operator.then_some(OtherText)?);
                regex_length(rest)?
            }
            '/' if !is_python
                && (rest.starts_with("/*")
                    || matches!(tokens.last(), Some(Name(name)) if is_keyword(name))) =>
            {
                return None;
            }
            ' ' | '\t' | '\r' => 1,
            '\\' if is_python && rest.starts_with("\\\n") => 2,
            _ if !first.is_ascii()
                || first == '\\'
                || (!is_python && (rest.starts_with("<!--") || rest.starts_with("-->") || first == '#')) =>
            {
                return None;
            }
            _ if word > 0 => {
                // `1if` is a number and a keyword.
                let digits = rest.find(|next: char| !next.is_ascii_digit()).unwrap_or(rest.len());
                tokens.push(if digits > 0 { Number } else { Name(&rest[..word]) });
                if digits > 0 { digits } else { word }
            }
            _ => {
                tokens.push(Mark(first));
                1
            }
        };
        rest = &rest[length..];
    }
    Some(())
}

/// The words of JavaScript after which a value starts.
pub fn is_keyword(name: &str) -> bool {
    super::is_among(
        "return typeof of in case else do void delete throw new await yield instanceof const let var",
        name,
    )
}

/// Adds the string that starts `text`, and gives its length.
fn string<'a>(
    text: &'a str,
    prefix: &str,
    language: Language,
    is_inner: bool,
    tokens: &mut Vec<Token<'a>>,
) -> Option<usize> {
    let is_triple = language == Language::Python && (text.starts_with("\"\"\"") || text.starts_with("'''"));
    let quote = &text[..if is_triple { 3 } else { 1 }];
    let mut end = quote.len();
    while !text.get(end..)?.starts_with(quote) {
        let mut ahead = text[end..].chars();
        let next = ahead.next()?;
        end += next.len_utf8() + if next == '\\' { ahead.next()?.len_utf8() } else { 0 };
    }
    let body = &text[quote.len()..end];
    let opener = if quote == "`" { "${" } else { "{" };
    let has_code = (quote == "`" || prefix.contains(['f', 'F'])) && body.contains(opener);
    tokens.push(if has_code || body.contains('\\') { OtherText } else { Text(body) });
    let mut rest = if has_code { body } else { "" };
    while let Some((_, after)) = rest.split_once(opener) {
        if let Some(after) = after.strip_prefix('{').filter(|_| language == Language::Python) {
            rest = after;
            continue;
        }
        let code;
        (code, rest) = after.split_once('}').filter(|(code, _)| !is_inner && !code.contains('{'))?;
        tokens.push(Mark('('));
        add(code, language, true, tokens)?;
        tokens.push(Mark(')'));
    }
    Some(end + quote.len())
}

fn regex_length(text: &str) -> Option<usize> {
    let (mut letters, mut in_class) = (text.char_indices().skip(1), false);
    loop {
        match letters.next()? {
            (1, '*') | (_, '\n') => return None,
            (_, '\\') => drop(letters.next()),
            (_, bracket @ ('[' | ']')) => in_class = bracket == '[',
            (at, '/') if !in_class => return Some(at + 1),
            _ => {}
        }
    }
}

/// The arguments of the call whose `(` starts `tokens`.
pub fn arguments<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<Vec<&'t [Token<'a>]>> {
    const LONGEST_CALL: usize = 500;
    let (mut arguments, mut start, mut open) = (Vec::new(), 1, 0);
    for (at, token) in tokens.iter().enumerate().take(LONGEST_CALL) {
        match token {
            Mark('(') => open += 1,
            _ if at == 0 => return None,
            Mark('[' | '{') => open += 1,
            Mark(')' | ']' | '}') if open > 1 => open -= 1,
            Mark(end @ (')' | ',')) if open == 1 => {
                arguments.push(&tokens[start..at]);
                start = at + 1;
                if *end == ')' {
                    return Some(arguments);
                }
            }
            _ => {}
        }
    }
    None
}

/// What a path may be: a string, or a name that is only ever given strings. `None` is anything else.
pub fn paths(expression: &[Token], script: &[Token]) -> Vec<Option<String>> {
    const MOST_TOKENS: usize = 4_000;
    let spelled = |tokens: &[Token]| -> Option<Vec<Option<String>>> {
        let is_wrapping = |token: &Token| {
            matches!(token, Name("Path" | "pathlib") | Mark('(' | ')' | '[' | ']' | ',' | '.'))
        };
        let texts = tokens.iter().filter(|token| !is_wrapping(token));
        let texts: Option<Vec<_>> = texts
            .map(|token| if let Text(text) = token { Some(Some((*text).to_owned())) } else { None })
            .collect();
        texts.filter(|texts| texts.len() == 1 || (tokens.first() == Some(&Mark('[')) && !texts.is_empty()))
    };
    let [Name(name)] = expression else { return spelled(expression).unwrap_or(vec![None]) };
    let mut found = Vec::new();
    for (at, pair) in script.windows(2).enumerate().filter(|_| script.len() < MOST_TOKENS) {
        if matches!(pair, [Name(own), Mark('=') | Name("in" | "of")] if own == name) {
            let rest = &script[at + 2..];
            let value = &rest
                [..rest.iter().take_while(|token| !matches!(token, Mark('\n' | ';' | ':' | '{'))).count()];
            let is_whole = value.last() != Some(&Mark(','));
            found.extend(spelled(value).filter(|_| is_whole).unwrap_or(vec![None]));
        }
    }
    if found.is_empty() { vec![None] } else { found }
}
