//! Which of a declaration's pieces is its name. The rest are its type, and macros on either side.

use super::code::Code;
use super::head::{Keyword, Path, Piece, is_shouted, path};
use super::tokens::Kind;

pub enum Declarator {
    Function(Path),
    Variable(Path),
    /// A macro with no type before it, and its `(` if it has one. With a body, it defines something.
    Macro(Path),
    /// Nothing but a type: `struct point;`, `int : 3`.
    Nameless,
    /// A prototype that lacks its `;`, and the token after its parameters.
    Unfinished(usize),
}

/// How sure it is that a type has been passed.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Typed {
    No,
    /// Only by words that may as well be attributes.
    Maybe,
    Yes,
}

pub struct Head<'a> {
    pub code: &'a Code<'a>,
    pub pieces: &'a [Piece],
    /// A type came before the pieces: they follow a `,` or the body of a `struct`.
    pub has_type: bool,
    /// The name of the class that it stands in.
    pub class: &'a [u8],
    pub has_body: bool,
}

impl Head<'_> {
    pub fn declarator(&self) -> Declarator {
        // Past these, only attributes follow a function's parameters.
        let is_leading = |piece: &Piece| match piece {
            Piece::Keyword(keyword) => *keyword != Keyword::Qualifier,
            piece => matches!(piece, Piece::Pointer),
        };
        let last_leading = self.pieces.iter().rposition(is_leading);
        let last_call = |is_wanted: fn(&Path) -> bool| {
            self.pieces
                .iter()
                .rposition(|it| matches!(it, Piece::Path(it) if it.arguments.is_some() && is_wanted(it)))
        };
        let (last_plain_call, last_call) = (last_call(|path| !path.is_macro_like), last_call(|_| true));
        let mut typed = if self.has_type { Typed::Yes } else { Typed::No };
        // The best name for a variable so far, and whether only attributes can follow it.
        let (mut variable, mut is_settled) = (None::<&Path>, false);
        let (mut lone, mut awaits_tag) = (None, false);
        for (index, piece) in self.pieces.iter().enumerate() {
            let is_last_part = last_leading.is_none_or(|leading| leading < index);
            match piece {
                Piece::Keyword(Keyword::Tag) => awaits_tag = true,
                Piece::Keyword(Keyword::Type) | Piece::Pointer => {
                    (typed, variable, is_settled) = (Typed::Yes, None, false)
                }
                Piece::Reference if is_last_part => (typed, variable, is_settled) = (Typed::Yes, None, false),
                Piece::Parentheses(open)
                    if is_last_part && !(is_settled && variable.is_some_and(|it| it.arguments.is_some())) =>
                {
                    return self.inside_parentheses(*open, index);
                }
                Piece::Brackets => is_settled = true,
                Piece::Keyword(_) | Piece::Reference | Piece::Parentheses(_) => {}
                Piece::Path(path) if path.arguments.is_none() => {
                    if awaits_tag || typed == Typed::No {
                        typed = if path.is_macro_like && !awaits_tag { Typed::Maybe } else { Typed::Yes };
                        (lone, awaits_tag) = (Some(path), false);
                    } else if !(is_settled && path.is_macro_like) {
                        (variable, is_settled) = (Some(path), typed == Typed::Yes && !path.is_macro_like);
                        typed = if path.is_macro_like { typed } else { Typed::Yes };
                    }
                }
                Piece::Path(path) => {
                    let is_member = path.is_special
                        || path.owner.is_some()
                        || self.code.word(path.name.start) == self.class;
                    let is_followed = index + 1 < self.pieces.len();
                    let is_type =
                        typed == Typed::No && is_followed && (last_call > Some(index) || !self.has_body);
                    let is_prefix = match (is_member, path.is_macro_like) {
                        (false, true) => is_type || last_plain_call > Some(index),
                        (false, false) => is_type,
                        (true, _) => false,
                    };
                    if !is_last_part && !path.is_macro_like && typed == Typed::Yes && !is_member {
                        return Declarator::Unfinished(self.code.after(path.arguments.unwrap_or_default()));
                    } else if !is_last_part || is_prefix {
                        typed = if typed == Typed::No { Typed::Maybe } else { typed };
                    } else if let Some(name) = variable.filter(|_| {
                        path.is_macro_like && !is_member && (is_settled || self.wraps_parameters(path))
                    }) {
                        if self.wraps_parameters(path) {
                            return Declarator::Function(name.clone());
                        } else if self.has_body
                            && self.could_be_parameters(path)
                            && !self.is_initialized(path)
                        {
                            return Declarator::Function(path.clone());
                        }
                    } else if typed == Typed::No && !is_member {
                        let is_function = self.has_body
                            && !is_shouted(self.code.word(path.name.start))
                            && !self.code.is_cpp;
                        return if is_function {
                            Declarator::Function(path.clone())
                        } else {
                            Declarator::Macro(path.clone())
                        };
                    } else if typed == Typed::Maybe
                        && !self.has_body
                        && !is_member
                        && is_shouted(self.code.word(path.name.start))
                    {
                        return Declarator::Macro(path.clone());
                    } else if self.has_body || self.could_be_parameters(path) {
                        return Declarator::Function(path.clone());
                    } else if path.is_macro_like || !self.code.is_cpp {
                        return variable
                            .map_or(Declarator::Nameless, |name| Declarator::Variable(name.clone()));
                    } else {
                        return Declarator::Variable(path.clone());
                    }
                }
            }
        }
        match (variable, lone) {
            (Some(name), _) => Declarator::Variable(name.clone()),
            (None, Some(word)) if self.pieces.len() == 1 => Declarator::Macro(word.clone()),
            _ => Declarator::Nameless,
        }
    }

    /// `int count GUARDED_BY(lock){0};` has a value, and no body.
    fn is_initialized(&self, path: &Path) -> bool {
        path.arguments.is_some_and(|open| self.code.is(self.code.after(self.code.after(open)), ";"))
    }

    /// `int open OF((int flags));`
    fn wraps_parameters(&self, path: &Path) -> bool {
        self.code.says(path.name.start, "OF __P _ANSI_ARGS_ PARAMS")
            && path.arguments.is_some_and(|open| self.code.is(open + 1, "("))
    }

    /// Parameters start with a type, and the arguments of a constructor or a macro often do not.
    fn could_be_parameters(&self, path: &Path) -> bool {
        let (code, open) = (self.code, path.arguments.unwrap_or_default());
        let first = open + 1;
        let is_value = code.kind(first) == Kind::Literal
            || code.is(first, "&*-!({")
            || code.says(first, "true false nullptr NULL sizeof")
            || (code.kind(first) == Kind::Word
                && (code.is(first + 1, ".") && !code.is(first + 2, ".")
                    || code.kind(first + 1) == Kind::Arrow));
        !is_value
    }

    /// `(*name)(…)`, `(CALL *name[2])(…)`, `(name)(…)` or `(*name(…))(…)`.
    fn inside_parentheses(&self, open: usize, index: usize) -> Declarator {
        let code = self.code;
        let (mut at, mut is_pointer) = (open + 1, false);
        while at < code.after(open) {
            let Some((name, end)) = path(code, at).filter(|_| Keyword::of(code, at).is_none()) else {
                (is_pointer, at) = (is_pointer || code.is(at, "*&^"), at + 1);
                continue;
            };
            if code.is(end, "()[")
                && !(code.is(end, "(") && code.is(end + 1, "*"))
                && index + usize::from(self.has_type) > 0
            {
                let is_called = code.is(end, "(") || (!is_pointer && code.is(code.after(open), "("));
                let name = Path { arguments: None, ..name };
                return if is_called { Declarator::Function(name) } else { Declarator::Variable(name) };
            }
            at = end;
        }
        Declarator::Nameless
    }
}
