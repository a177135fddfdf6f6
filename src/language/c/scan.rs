//! The statements of each scope, and what they declare.

use std::ops::Range;

use super::code::{Code, before};
use super::head::{Keyword, Path, Tagged, after_template, is_shouted, path};
use super::tokens::Kind;
use crate::syntax::{Category, Declaration, Draft, LONGEST_NAME, PassageKind, Role};
use crate::terminal::one_line;

#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Globals,
    Members,
    EnumValues,
    Code,
}

#[derive(Clone)]
pub struct Scope {
    tokens: Range<usize>,
    pub holds: Holds,
    pub owner: Option<usize>,
    /// It can be seen from outside, and so can the members from here on.
    is_public: bool,
    pub is_open: bool,
}

pub struct Scanner<'a> {
    pub code: &'a Code<'a>,
    pub draft: &'a mut Draft,
    pub scope: Scope,
    /// No recursion: scopes can nest as deep as the file is long.
    pub pending: Vec<Scope>,
}

pub fn declarations(code: &Code, draft: &mut Draft) {
    let file =
        Scope { tokens: code.all(), holds: Holds::Globals, owner: None, is_public: true, is_open: true };
    let mut scanner = Scanner { code, draft, scope: file.clone(), pending: vec![file] };
    while let Some(scope) = scanner.pending.pop() {
        let (mut at, end, holds) = (scope.tokens.start, scope.tokens.end, scope.holds);
        scanner.scope = scope;
        while at < end {
            let next = match holds {
                Holds::Globals | Holds::Members => scanner.statement(at),
                Holds::EnumValues => scanner.enum_value(at),
                Holds::Code => scanner.local(at),
            };
            at = next.max(at + 1);
        }
    }
}

/// Each method that takes a token's index gives that of the token after what it read.
impl Scanner<'_> {
    fn statement(&mut self, start: usize) -> usize {
        let code = self.code;
        if code.is(start, ";}") {
            return start + 1;
        }
        let mut at = start;
        while let Some(next) = self.after_macro_line(at) {
            let is_apart = code.newlines(next) > 1
                || code.is(next, "}")
                || (next > at + 1 && self.after_macro_line(next).is_some());
            if is_apart || self.after_label(next).is_some() || code.says(next, "namespace using typedef") {
                return next;
            }
            at = next;
        }
        if let Some(next) = self.after_label(start) {
            self.scope.is_open = !code.says(start, "private");
            return next;
        }
        at += usize::from(code.word(at) == b"__extension__");
        while code.is_cpp && code.says(at, "template requires export inline") {
            let next = if code.says(at, "export inline") { Some(at + 1) } else { after_template(code, at) };
            // `template class Stack<int>;` declares no name.
            let Some(next) = next else { return code.find(at, "") };
            at = next;
        }
        match code.word(at) {
            b"namespace" if code.is_cpp => self.namespace(start, at),
            b"using" | b"concept" if code.is_cpp => self.alias(start, at),
            b"extern" if code.kind(at + 1) == Kind::Literal && code.is(at + 2, "{") => {
                self.transparent(at + 2)
            }
            b"extern" if code.word(at + 1) == b"template" => code.find(at, ""),
            b"static_assert" | b"_Static_assert" => code.find(at, ""),
            b"import" | b"module"
                if code.is_cpp && !code.is(at + 1, "*&(") && code.kind(at + 2) != Kind::Mark(b'(') =>
            {
                self.import(start)
            }
            _ if code.is(at, "{") && code.says(start, "export") => self.transparent(at),
            _ => self.declaration(start),
        }
    }

    /// After `Q_OBJECT` or `DECLARE(x)`, on a line of its own and with no `;`.
    fn after_macro_line(&self, at: usize) -> Option<usize> {
        let (code, word) = (self.code, self.code.word(at));
        let has_arguments = code.is(at + 1, "(");
        let next = if has_arguments { code.after(at + 1) } else { at + 1 };
        let goes_on =
            !matches!(code.kind(next), Kind::Word | Kind::Mark(b'}' | b'~' | b'[')) && next < code.all().end;
        let is_macro =
            is_shouted(word) || (has_arguments && !word.is_empty() && Keyword::of(code, at).is_none());
        (code.newlines(next) > 0 && is_macro && !goes_on && word != self.class() && word != b"operator")
            .then_some(next)
    }

    /// After `public:`, or Qt's `private slots:` and `signals:`.
    fn after_label(&self, at: usize) -> Option<usize> {
        let code = self.code;
        let colon = at + 1 + usize::from(code.says(at + 1, "slots Q_SLOTS"));
        let is_label =
            code.says(at, "public private protected signals Q_SIGNALS") || is_shouted(code.word(at));
        (self.scope.holds == Holds::Members
            && code.is(colon, ":")
            && code.kind(colon + 1) != Kind::Literal
            && is_label)
            .then_some(colon + 1)
    }

    pub fn class(&self) -> &[u8] {
        let owner = self.scope.owner.filter(|_| self.scope.holds == Holds::Members);
        owner.map_or(&[], |owner| self.draft.declarations[owner].name.as_bytes())
    }

    fn namespace(&mut self, start: usize, word: usize) -> usize {
        let code = self.code;
        let body = code.find(word, "{=");
        if !code.is(body, "{") {
            return code.find(body, "");
        }
        let name = code
            .steps(word + 1)
            .take_while(|&at| at < body)
            .find_map(|at| path(code, at).filter(|(it, _)| it.arguments.is_none()));
        let owner = name.map(|(name, _)| {
            self.declare("namespace", Category::Group, &name, start..code.after(body), body)
        });
        self.enter(body, Holds::Globals, owner.or(self.scope.owner), owner.is_some())
    }

    pub fn transparent(&mut self, body: usize) -> usize {
        self.enter(body, self.scope.holds, self.scope.owner, true)
    }

    /// `using Name = …;` or `concept Name = …;`
    fn alias(&mut self, start: usize, word: usize) -> usize {
        let (code, end) = (self.code, self.code.find(word, ""));
        match path(code, word + 1)
            .filter(|(name, _)| name.owner.is_none() && code.is(code.find(word, "="), "="))
        {
            Some((name, _)) => {
                let kind = if code.word(word) == b"using" { "using" } else { "concept" };
                self.declare(kind, Category::Type, &name, start..end, end);
                end
            }
            None if self.scope.holds == Holds::Globals => self.import(start),
            None => end,
        }
    }

    fn import(&mut self, start: usize) -> usize {
        let end = self.code.find(start, "");
        self.draft.mark(PassageKind::Import, self.code.bytes(start..end + 1));
        end
    }

    fn enum_value(&mut self, start: usize) -> usize {
        let (code, end) = (self.code, self.code.find(start, ","));
        if let Some((name, _)) =
            path(code, start).filter(|(name, _)| name.arguments.is_none() && !code.is(before(start), "<"))
        {
            let value = self.declare("value", Category::Value, &name, start..end, end);
            self.draft.declarations[value].role = Role::Detail;
        }
        end + 1
    }

    /// Code declares only types and named lambdas.
    fn local(&mut self, at: usize) -> usize {
        let code = self.code;
        if code.kind(at) != Kind::Word
            || !(code.is(before(at), ";{}:") || code.is(before(at), ")") && code.newlines(at) > 0)
        {
            return at + 1;
        }
        let first =
            (at..).find(|&at| !matches!(code.word(at), b"static" | b"const" | b"constexpr")).unwrap_or(at);
        match code.word(first) {
            b"using" if code.is_cpp => self.alias(at, first),
            b"typedef" => self.declaration(at),
            b"auto"
                if code.is(first + 2, "=")
                    && code.is(first + 3, "[")
                    && self.lambda_body(first + 3).is_some() =>
            {
                self.declaration(at)
            }
            _ if Keyword::of(code, first) == Some(Keyword::Tag) && Tagged::at(code, first).is_some() => {
                self.declaration(at)
            }
            _ => first + 1,
        }
    }

    /// The `{` of a lambda that is all of a value.
    pub fn lambda_body(&self, value: usize) -> Option<usize> {
        let code = self.code;
        let body = code.is(value, "[").then(|| code.find(value, "{"))?;
        (code.is(body, "{") && code.is(code.after(body), ";")).then_some(body)
    }

    /// Passes over the rest of a line that is no declaration.
    pub fn give_up(&mut self, start: usize, at: usize) -> usize {
        let code = self.code;
        let end = code.steps(at).skip(1).find(|&at| code.newlines(at) > 0 || code.is(at, "}")).unwrap_or(at);
        let end = if at > start && code.newlines(at) > 0 && code.kind(at) == Kind::Word { at } else { end };
        if self.scope.holds != Holds::Code {
            self.draft.doubts.push(code.bytes(start..end));
        }
        end
    }

    pub fn enter(&mut self, body: usize, holds: Holds, owner: Option<usize>, is_public: bool) -> usize {
        let end = self.code.after(body);
        let is_public = is_public && self.scope.is_public;
        self.pending.push(Scope { tokens: body + 1..end, holds, owner, is_public, is_open: true });
        end
    }

    pub fn declare(
        &mut self,
        kind: &'static str,
        category: Category,
        path: &Path,
        tokens: Range<usize>,
        head_end: usize,
    ) -> usize {
        let code = self.code;
        let mut name = one_line(&code.text[code.bytes(path.name.clone())], LONGEST_NAME);
        if path.is_special && !matches!(code.kind(path.name.start + 1), Kind::Word | Kind::Scope)
            || name.starts_with('~')
        {
            name.retain(|character| character != ' ');
        }
        let head_start = std::iter::successors(Some(tokens.start), |&at| {
            (code.is(at, "[") && code.is(at + 1, "[")).then(|| code.after(at))
        })
        .last();
        let mut declaration = Declaration::new(kind, category, name, code.bytes(tokens.clone()));
        declaration.head = code.bytes(head_start.unwrap_or(tokens.start)..head_end);
        declaration.name_at = code.start(path.name.start);
        declaration.public = self.scope.is_public && self.scope.is_open;
        self.scope.owner.inspect(|&owner| declaration.place_inside(&self.draft.declarations[owner]));
        path.owner.inspect(|&owner| declaration.qualify(code.word(owner)));
        self.draft.declarations.push(declaration);
        self.draft.declarations.len() - 1
    }
}
