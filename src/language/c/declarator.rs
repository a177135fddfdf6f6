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
                Piece::Parentheses(open) if is_last_part => return self.inside_parentheses(*open, index),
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
                Piece::Path(call) if !is_last_part && typed == Typed::Yes && !call.is_macro_like => {
                    return Declarator::Unfinished(self.code.after(call.arguments.unwrap_or_default()));
                }
                Piece::Path(call) if !is_last_part || self.is_prefix(call, index, typed) => {
                    typed = if typed == Typed::No { Typed::Maybe } else { typed };
                }
                Piece::Path(call) => match variable {
                    Some(name) if self.wraps_parameters(call) => return Declarator::Function(name.clone()),
                    Some(_) if is_settled && self.is_attribute(call) => {}
                    _ => return self.called(call, typed, variable),
                },
            }
        }
        match (variable, lone) {
            (Some(name), _) => Declarator::Variable(name.clone()),
            (None, Some(word)) if self.pieces.len() == 1 => Declarator::Macro(word.clone()),
            _ => Declarator::Nameless,
        }
    }

    /// A constructor, a destructor, an operator, or a name with its owner. No macro is one of these.
    fn is_member(&self, call: &Path) -> bool {
        call.is_special || call.owner.is_some() || self.code.word(call.name.start) == self.class
    }

    /// Whether the call at `index` is a macro before the name: `API(int) open(…)`, `list_of(int) items`.
    fn is_prefix(&self, call: &Path, index: usize, typed: Typed) -> bool {
        let later = &self.pieces[index + 1..];
        let mut later_calls = later.iter().filter_map(|piece| match piece {
            Piece::Path(path) => path.arguments.map(|_| path),
            _ => None,
        });
        let is_type = typed == Typed::No
            && !later.is_empty()
            && (!self.has_body || later_calls.clone().next().is_some());
        !self.is_member(call) && (is_type || (call.is_macro_like && later_calls.any(|it| !it.is_macro_like)))
    }

    /// Whether a call after a variable's name is a macro. `int count GUARDED_BY(lock){0};` has no body.
    fn is_attribute(&self, call: &Path) -> bool {
        let code = self.code;
        let has_value = call.arguments.is_some_and(|open| code.is(code.after(code.after(open)), ";"));
        let is_defined = self.has_body && !has_value && self.could_be_parameters(call);
        call.is_macro_like && !self.is_member(call) && !is_defined
    }

    /// What a name with parentheses is, once it is known to be the last that matters.
    fn called(&self, call: &Path, typed: Typed, variable: Option<&Path>) -> Declarator {
        let is_shouted = is_shouted(self.code.word(call.name.start));
        let is_macro = match typed {
            // Old C leaves out `int`.
            Typed::No => !self.has_body || is_shouted || self.code.is_cpp,
            Typed::Maybe => !self.has_body && is_shouted,
            Typed::Yes => false,
        };
        if is_macro && !self.is_member(call) {
            Declarator::Macro(call.clone())
        } else if self.has_body || self.could_be_parameters(call) {
            Declarator::Function(call.clone())
        } else if self.code.is_cpp && !call.is_macro_like {
            Declarator::Variable(call.clone())
        } else {
            variable.cloned().map_or(Declarator::Nameless, Declarator::Variable)
        }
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
