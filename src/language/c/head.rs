//! The words of a declaration up to its body or value, as pieces.

use std::ops::Range;

use super::code::{Code, before};
use super::tokens::Kind;

/// More than this are no declaration, and reading them again after each fault would not be linear.
const MOST_PIECES: usize = 100;

/// What a word of the language does in a declaration.
#[derive(Clone, Copy, PartialEq)]
pub enum Keyword {
    /// `int`
    Type,
    /// `struct`
    Tag,
    /// `static`, which stands only before the name.
    Storage,
    /// `const`, or `__attribute__((…))`, which may also stand after it.
    Qualifier,
    /// `return`, which no declaration has.
    Statement,
}

impl Keyword {
    pub fn of(code: &Code, at: usize) -> Option<Self> {
        Some(match code.word(at) {
            b"void" | b"char" | b"short" | b"int" | b"long" | b"float" | b"double" | b"signed"
            | b"unsigned" | b"auto" | b"_Bool" | b"_Complex" | b"typeof" | b"__typeof" | b"__typeof__"
            | b"decltype" => Self::Type,
            b"bool" | b"wchar_t" if !code.is(at + 1, ";") => Self::Type,
            b"struct" | b"union" | b"enum" => Self::Tag,
            b"static" | b"extern" | b"inline" | b"typedef" | b"register" | b"constexpr" | b"thread_local"
            | b"_Thread_local" | b"_Noreturn" | b"__inline" | b"__inline__" | b"__extension__" => {
                Self::Storage
            }
            b"const" | b"volatile" | b"restrict" | b"__restrict" | b"__attribute__" | b"__attribute"
            | b"__declspec" | b"alignas" | b"_Alignas" | b"asm" | b"__asm" | b"__asm__" | b"_Pragma"
            | b"__pragma" => Self::Qualifier,
            b"_Atomic" => {
                if code.is(at + 1, "(") {
                    Self::Type
                } else {
                    Self::Qualifier
                }
            }
            b"if" | b"else" | b"for" | b"while" | b"do" | b"switch" | b"case" | b"return" | b"goto"
            | b"break" | b"continue" | b"sizeof" => Self::Statement,
            _ if !code.is_cpp => return None,
            b"class" => Self::Tag,
            b"virtual" | b"explicit" | b"friend" | b"mutable" | b"consteval" | b"constinit" | b"typename"
            | b"export" => Self::Storage,
            b"noexcept" | b"throw" | b"try" => Self::Qualifier,
            b"override" | b"final"
                if code.is(before(at), ")&")
                    || code.is(at + 1, "{:")
                    || code.says(before(at), "const noexcept override final") =>
            {
                Self::Qualifier
            }
            b"namespace" | b"using" | b"public" | b"private" | b"protected" | b"catch" => Self::Statement,
            _ => return None,
        })
    }
}

/// `a::b<c>::name`, `~name` or `operator+`.
#[derive(Clone)]
pub struct Path {
    /// The tokens of the last part, without template arguments.
    pub name: Range<usize>,
    /// The token of the part before it.
    pub owner: Option<usize>,
    /// One word, in capitals or with a reserved start, as macros are.
    pub is_macro_like: bool,
    /// A destructor or an operator, which may have no type before it.
    pub is_special: bool,
    /// The `(` directly after it.
    pub arguments: Option<usize>,
}

#[derive(Clone)]
pub enum Piece {
    Keyword(Keyword),
    Path(Path),
    /// `*` or `^`
    Pointer,
    Reference,
    /// A `(` that follows no name.
    Parentheses(usize),
    Brackets,
}

/// `API`, `PyAPI_FUNC`
pub fn is_shouted(word: &[u8]) -> bool {
    let is_capitals =
        |part: &[u8]| part.iter().any(u8::is_ascii_uppercase) && !part.iter().any(u8::is_ascii_lowercase);
    let last = word.rsplit(|&byte| byte == b'_').next().unwrap_or_default();
    (word.len() > 1 && is_capitals(word)) || (last.len() > 3 && word.starts_with(b"Py") && is_capitals(last))
}

/// The pieces from `at` on, and the token that is no part of one. It stops before a `struct` that has a body.
pub fn pieces(code: &Code, mut at: usize, pieces: &mut Vec<Piece>) -> usize {
    while pieces.len() < MOST_PIECES {
        let next = code.after(at);
        at = match (code.kind(at), Keyword::of(code, at)) {
            (_, Some(Keyword::Statement)) => return at,
            (_, Some(Keyword::Tag)) if Tagged::at(code, at).is_some() => return at,
            (_, Some(keyword)) => {
                pieces.push(Piece::Keyword(keyword));
                let word = code.word(at);
                let takes_arguments = word.starts_with(b"_") && keyword != Keyword::Storage
                    || code.says(at, "typeof decltype alignas asm noexcept throw explicit");
                let has_language = word == b"extern" && code.kind(next) == Kind::Literal;
                if (takes_arguments && code.is(next, "(")) || has_language { code.after(next) } else { next }
            }
            _ if code.is_cpp && code.says(at, "template requires") => {
                let is_trailing =
                    pieces.iter().rev().take(4).any(
                        |it| matches!(it, Piece::Path(it) if it.arguments.is_some() && !it.is_macro_like),
                    );
                match after_template(code, at).filter(|_| !is_trailing) {
                    Some(end) => end,
                    None => return at,
                }
            }
            (Kind::Word | Kind::Scope | Kind::Mark(b'~'), _) => {
                let Some((path, end)) = path(code, at) else { return at };
                let end = path.arguments.map_or(end, |open| code.after(open));
                pieces.push(Piece::Path(path));
                end
            }
            (Kind::Mark(b'['), _) if code.is(at + 1, "[") => next,
            (Kind::Mark(mark @ (b'*' | b'^' | b'&' | b'(' | b'[')), _) if code.is(next - 1, "*^&)]") => {
                pieces.push(match mark {
                    b'&' => Piece::Reference,
                    b'(' => Piece::Parentheses(at),
                    b'[' => Piece::Brackets,
                    _ => Piece::Pointer,
                });
                next
            }
            _ => return at,
        };
    }
    at
}

/// After `template <…>`, or after `requires` and its terms.
pub fn after_template(code: &Code, mut at: usize) -> Option<usize> {
    if code.word(at) == b"template" {
        return code.after_angles(Some(at + 1).filter(|&open| code.is(open, "<"))?);
    }
    loop {
        at += 1 + usize::from(code.is(at + 1, "!"));
        at = if code.word(at) == b"requires" {
            code.after(code.find(at, "{"))
        } else if code.is(at, "(") {
            code.after(at)
        } else {
            path(code, at)?.1
        };
        if !(code.is(at, "&|") && code.is(at + 1, "&|")) {
            return Some(at);
        }
        at += 1;
    }
}

/// The path at `at`, and the token after it.
pub fn path(code: &Code, mut at: usize) -> Option<(Path, usize)> {
    let (first, mut owner) = (at, None);
    at += usize::from(code.kind(at) == Kind::Scope);
    loop {
        at += usize::from(at > first && code.word(at) == b"template");
        let is_operator = code.is_cpp && code.word(at) == b"operator";
        let word = at + usize::from(code.is(at, "~"));
        if code.kind(word) != Kind::Word {
            return None;
        }
        let name = at..if is_operator { after_operator(code, at)? } else { word + 1 };
        at = if code.is(name.end, "<") { code.after_angles(name.end)? } else { name.end };
        if code.kind(at) == Kind::Scope && !is_operator && !code.is(at + 1, "*") {
            (owner, at) = (Some(word), at + 1);
            continue;
        }
        let text = code.word(word);
        let is_macro_like = at == first + 1
            && (is_shouted(text)
                || text.starts_with(b"__")
                || text.starts_with(b"_") && text.ends_with(b"_"));
        if code.is(at, "[") && code.is(at + 1, "[") && code.is(code.after(at), "(") {
            at = code.after(at);
        }
        // `(name)(…)` and `(*name)(…)` are no arguments of the type before them.
        let is_declarator =
            !is_operator && code.is(code.after(at), "([") && !code.is(code.after(at) + 1, "[");
        let arguments = Some(at).filter(|&at| code.is(at, "(") && code.after(at) > at + 1 && !is_declarator);
        let is_special = is_operator || word > name.start;
        return Some((
            Path { name, owner, is_macro_like, is_special, arguments },
            at + usize::from(code.kind(at) == Kind::Scope),
        ));
    }
}

/// The token after its name.
fn after_operator(code: &Code, word: usize) -> Option<usize> {
    let mut at = code.after(word + 1);
    while !code.is(at, "([;{}") && at < word + 64 {
        let has_arguments = code.is(at, "<") && code.kind(at - 1) == Kind::Word;
        at = if has_arguments { code.after_angles(at)? } else { at + 1 };
    }
    // `operator new[]`
    at += if code.is(at, "[") && code.is(at + 1, "]") { 2 } else { 0 };
    code.is(at, "([").then_some(at)
}

/// A `struct`, `class`, `union` or `enum` with a body.
pub struct Tagged {
    pub path: Option<Path>,
    pub body: usize,
}

impl Tagged {
    pub fn at(code: &Code, tag: usize) -> Option<Self> {
        let mut at = tag + 1 + usize::from(code.word(tag) == b"enum" && code.says(tag + 1, "class struct"));
        let mut name: Option<Path> = None;
        while !code.is(at, "{:") {
            if code.is(at, "[") && code.is(at + 1, "[") {
                at = code.after(at);
            } else if let Some(keyword) = Keyword::of(code, at) {
                (keyword == Keyword::Qualifier).then_some(())?;
                at = if code.is(at + 1, "(") { code.after(at + 1) } else { at + 1 };
            } else {
                let (path, end) = path(code, at).filter(|_| at < tag + 200)?;
                let has_plain_name = name.as_ref().is_some_and(|name| !name.is_macro_like);
                at = path.arguments.map_or(end, |open| code.after(open));
                // `struct point origin(void) {` is a function.
                if path.arguments.is_some() && (!path.is_macro_like || (name.is_some() && code.is(at, "{"))) {
                    return None;
                } else if path.arguments.is_none() && !(path.is_macro_like && has_plain_name) {
                    name = Some(path);
                }
            }
        }
        while !code.is(at, "{;}") {
            at = code.is(at, "<").then(|| code.after_angles(at)).flatten().unwrap_or(code.after(at));
        }
        code.is(at, "{").then_some(Self { path: name, body: at })
    }
}
