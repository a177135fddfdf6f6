//! The statements of each scope, and what they declare.

use std::ops::Range;

use bstr::ByteSlice;

use super::code::Code;
use super::declarator::{Declarator, Head};
use super::head::{Keyword, Path, Piece, Tagged, after_template, is_shouted, path, pieces};
use super::tokens::Kind;
use crate::syntax::{Category, Declaration, Draft, LONGEST_NAME, PassageKind, Role};
use crate::terminal::one_line;

/// Tokens between the parameters of an old-style definition and its body.
const LONGEST_PARAMETER_LIST: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Globals,
    Members,
    EnumValues,
    Code,
}

#[derive(Clone)]
struct Scope {
    tokens: Range<usize>,
    holds: Holds,
    owner: Option<usize>,
    /// It can be seen from outside, and so can the members from here on.
    is_public: bool,
    is_open: bool,
}

struct Scanner<'a> {
    code: &'a Code<'a>,
    draft: &'a mut Draft,
    scope: Scope,
    /// No recursion: scopes can nest as deep as the file is long.
    pending: Vec<Scope>,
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

    fn class(&self) -> &[u8] {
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

    fn transparent(&mut self, body: usize) -> usize {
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
            path(code, start).filter(|(name, _)| name.arguments.is_none() && !code.is(start.max(1) - 1, "<"))
        {
            let value = self.declare("value", Category::Value, &name, start..end, end);
            self.draft.declarations[value].role = Role::Detail;
        }
        end + 1
    }

    /// Code declares only types and named lambdas.
    fn local(&mut self, at: usize) -> usize {
        let code = self.code;
        if code.kind(at) != Kind::Word || !code.is(at - 1, ";{}") {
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
    fn lambda_body(&self, value: usize) -> Option<usize> {
        let code = self.code;
        let body = code.is(value, "[").then(|| code.find(value, "{"))?;
        (code.is(body, "{") && code.is(code.after(body), ";")).then_some(body)
    }

    /// A type and its declarators, up to a `;` or the end of a body.
    fn declaration(&mut self, start: usize) -> usize {
        let (code, first) = (self.code, self.draft.declarations.len());
        let mut head = Vec::new();
        let mut at = pieces(code, start, &mut head);
        let says = |word: &[u8]| code.steps(start).take_while(|&it| it < at).any(|it| code.word(it) == word);
        let traits = Traits {
            start,
            is_typedef: says(b"typedef"),
            is_static: says(b"static"),
            is_friend: code.is_cpp && says(b"friend"),
        };
        let tagged = (Keyword::of(code, at) == Some(Keyword::Tag))
            .then(|| Tagged::at(code, at))
            .flatten()
            .map(|it| (at, it));
        if let Some((tag, Tagged { path, body })) = &tagged {
            let end = code.after(*body);
            path.as_ref()
                .map(|name| self.declare(tag_word(code, *tag), Category::Type, name, start..end, *body));
            head.clear();
            let lacks_end =
                code.newlines(end) > 0 && Keyword::of(code, end).is_some_and(|it| it != Keyword::Qualifier);
            at = if lacks_end { end } else { pieces(code, end, &mut head) };
        } else if code.is(at, ";:")
            && !traits.is_friend
            && !traits.is_typedef
            && self.forward_type(start, at, &head)
        {
            return code.find(at, "");
        }
        let mut has_type = tagged.is_some();
        let end = loop {
            match self.declarator(&traits, &head, at, has_type) {
                Step::Ended(end) => break end,
                Step::Valued(end) if code.is(end, ",") => {
                    head.clear();
                    (at, has_type) = (pieces(code, end + 1, &mut head), true);
                }
                Step::Valued(end) => break end,
            }
        };
        if let Some((tag, Tagged { path, body })) = tagged {
            let declarations = &mut self.draft.declarations;
            // `typedef struct point { … } point` is one type.
            if path.is_some()
                && declarations.get(first + 1).is_some_and(|alias| alias.name == declarations[first].name)
            {
                declarations[first].span.end = declarations.remove(first + 1).span.end;
            }
            let holds = if code.word(tag) == b"enum" { Holds::EnumValues } else { Holds::Members };
            let owner = if first < declarations.len() { Some(first) } else { self.scope.owner };
            self.enter(body, holds, owner, self.scope.is_open);
            self.pending
                .last_mut()
                .into_iter()
                .for_each(|members| members.is_open = code.word(tag) != b"class");
        }
        end
    }

    /// Declares `struct point;`, `class API Shape;` or `enum class Color : int;`, if that is what it is.
    fn forward_type(&mut self, start: usize, end: usize, head: &[Piece]) -> bool {
        let code = self.code;
        let Some(tag) = (start..end)
            .rfind(|&at| Keyword::of(code, at) == Some(Keyword::Tag) && !code.says(at.max(1) - 1, "enum"))
        else {
            return false;
        };
        let name = match head {
            [.., Piece::Keyword(Keyword::Tag), Piece::Path(name)] => name,
            [.., Piece::Keyword(Keyword::Tag), Piece::Path(api), Piece::Path(name)]
                if api.is_macro_like && code.word(tag) == b"class" =>
            {
                name
            }
            _ => return false,
        };
        let index = self.declare(tag_word(code, tag), Category::Type, name, start..end, end);
        let forward = &mut self.draft.declarations[index];
        (forward.is_forward, forward.role) = (true, Role::Detail);
        true
    }

    /// One name of a declaration, with its value or body. `at` is the token after its pieces.
    fn declarator(&mut self, traits: &Traits, pieces: &[Piece], at: usize, has_type: bool) -> Step {
        let (code, start) = (self.code, traits.start);
        let (pieces, at) = self.old_style(pieces, at).unwrap_or((pieces, at));
        let is_call = pieces.iter().any(|piece| {
            matches!(piece, Piece::Parentheses(_))
                || matches!(piece, Piece::Path(it) if it.arguments.is_some())
        });
        let body = self.function_body(at).filter(|_| is_call);
        let is_known = code.is(at, ";,=:{}") || code.kind(at) == Kind::Arrow || code.word(at) == b"requires";
        let head = Head { code, pieces, has_type, class: self.class(), has_body: body.is_some() };
        let declared = match (if is_known { head.declarator() } else { Declarator::Garbled }, body) {
            (Declarator::Function(name), Some(body)) => {
                return Step::Ended(self.function(traits, &name, at, body));
            }
            (Declarator::Macro(name), Some(body)) => {
                return Step::Ended(self.macro_with_body(start, &name, body));
            }
            (Declarator::Macro(name), None) if name.is_macro_like && code.is(at, "{") => {
                return Step::Ended(self.transparent(at));
            }
            (Declarator::Function(name), None) => Some((name, true)),
            (Declarator::Variable(name), _) => Some((name, false)),
            (Declarator::Macro(name), None) if name.arguments.is_some() || code.is(at, ";,}") => None,
            (Declarator::Nameless, _) if !code.is(at, "{") => None,
            _ => return Step::Ended(self.give_up(start, at)),
        };
        let end = if code.is(at, "{") { code.after(at) } else { self.after_value(at) };
        if code.is(at, "{") && !code.is(end, ";,") {
            return Step::Ended(self.give_up(start, at));
        }
        let Some((name, is_function)) = declared.filter(|_| !traits.is_friend) else {
            return Step::Valued(end);
        };
        let lambda = code.is(at, "=").then(|| self.lambda_body(at + 1)).flatten();
        let is_member = self.scope.holds == Holds::Members;
        let (kind, category) = match (is_function, is_member) {
            _ if traits.is_typedef => ("typedef", Category::Type),
            _ if lambda.is_some() => ("function", Category::Routine),
            _ if self.scope.holds == Holds::Code => return Step::Valued(end),
            (true, true) => ("method", Category::Routine),
            (true, false) => ("declare", Category::Routine),
            (false, true) => ("field", Category::Value),
            (false, false) => ("var", Category::Value),
        };
        let value = if code.is(at, "=") && code.is(at + 1, "{") { at } else { end };
        let index = self.declare(
            kind,
            category,
            &name,
            start..end + usize::from(code.is(end, ";")),
            lambda.unwrap_or(value),
        );
        let declaration = &mut self.draft.declarations[index];
        declaration.public &= is_member || !traits.is_static;
        declaration.role = if kind == "field" { Role::Detail } else { Role::Item };
        declaration.is_forward = match category {
            Category::Routine => lambda.is_none() && !code.says(end - 1, "default delete"),
            Category::Value => code.word(start) == b"extern" && !code.is(at, "="),
            // `typedef struct point point;`
            _ => {
                matches!(pieces, [.., Piece::Keyword(Keyword::Tag), Piece::Path(tag), Piece::Path(_)] if code.word(tag.name.start) == code.word(name.name.start))
            }
        };
        lambda.map(|body| self.enter(body, Holds::Code, Some(index), false));
        Step::Valued(end)
    }

    /// The pieces up to the parameters of `int add(a, b) int a, b; { … }`, and its body.
    fn old_style<'p>(&self, pieces: &'p [Piece], at: usize) -> Option<(&'p [Piece], usize)> {
        let code = self.code;
        let is_call = |piece: &Piece| matches!(piece, Piece::Path(Path { arguments: Some(open), is_macro_like: false, .. }) if code.is(open + 2, ",)"));
        let call = pieces.iter().position(is_call).filter(|call| !code.is_cpp && call + 2 < pieces.len())?;
        let body = code.steps(at).take(LONGEST_PARAMETER_LIST).find(|&at| code.is(at, "{}="))?;
        (code.is(body, "{") && code.is(body - 1, ";")).then_some((&pieces[..=call], body))
    }

    /// The `{` after a return type, constraints and initializers, if there is one.
    fn function_body(&self, mut at: usize) -> Option<usize> {
        let code = self.code;
        let mut in_initializers = false;
        loop {
            at = match code.kind(at) {
                Kind::Mark(b'{')
                    if !(in_initializers
                        && (code.kind(at - 1) == Kind::Word && !code.is(at - 2, ")}")
                            || code.is(at - 1, ">"))) =>
                {
                    return Some(at);
                }
                Kind::Mark(b';' | b'}' | b'=') => return None,
                Kind::Mark(b',') if !in_initializers => return None,
                Kind::Mark(b'<') => code.after_angles(at)?,
                Kind::Word if code.word(at) == b"requires" => after_template(code, at)?,
                kind => {
                    in_initializers |= kind == Kind::Mark(b':');
                    code.after(at)
                }
            };
        }
    }

    /// The `,` or `;` after a value.
    fn after_value(&self, mut at: usize) -> usize {
        let code = self.code;
        while !code.is(at, ",;}") {
            let has_arguments = code.is_cpp && code.is(at, "<") && code.kind(at - 1) == Kind::Word;
            at = has_arguments.then(|| code.after_angles(at)).flatten().unwrap_or(code.after(at));
        }
        at
    }

    fn function(&mut self, traits: &Traits, name: &Path, after_head: usize, body: usize) -> usize {
        let code = self.code;
        let mut end = code.after(body);
        while code.word(end) == b"catch" && code.is_cpp {
            end = code.after(code.after(end + 1));
        }
        let is_member = self.scope.holds == Holds::Members;
        let head_end = if code.is(after_head, ":") { after_head } else { body };
        let kind = if is_member { "method" } else { "function" };
        let index = self.declare(kind, Category::Routine, name, traits.start..end, head_end);
        self.draft.declarations[index].public &= is_member || !traits.is_static;
        self.enter(body, Holds::Code, Some(index), false);
        end
    }

    /// `TEST(Suite, Name) { … }` goes by its arguments.
    fn macro_with_body(&mut self, start: usize, call: &Path, body: usize) -> usize {
        let (code, first) = (self.code, call.name.end + 1);
        let has_suite =
            code.is(first + 1, ",") && code.kind(first + 2) == Kind::Word && code.is(first + 3, ")");
        let title = if has_suite { first + 2 } else { first };
        let is_titled = matches!(code.kind(title), Kind::Word | Kind::Literal)
            && code.is(title + 1, ",)")
            && Keyword::of(code, title).is_none();
        let name = if is_titled {
            Path { name: title..title + 1, owner: has_suite.then_some(first), ..*call }
        } else {
            call.clone()
        };
        let index = self.declare("function", Category::Routine, &name, start..code.after(body), body);
        let (declaration, word) = (&mut self.draft.declarations[index], code.word(call.name.start));
        if is_titled {
            (declaration.kind, declaration.name) =
                (one_line(word, 40).into(), declaration.name.trim_matches('"').into());
        }
        declaration.is_test = ["TEST", "SCENARIO"].iter().any(|part| word.contains_str(part));
        declaration.public = !declaration.is_test;
        self.enter(body, Holds::Code, Some(index), false)
    }

    /// Passes over the rest of a line that is no declaration.
    fn give_up(&mut self, start: usize, at: usize) -> usize {
        let code = self.code;
        let end = code.steps(at).skip(1).find(|&at| code.newlines(at) > 0 || code.is(at, "}")).unwrap_or(at);
        let end = if at > start && code.newlines(at) > 0 && code.kind(at) == Kind::Word { at } else { end };
        if self.scope.holds != Holds::Code {
            self.draft.doubts.push(code.bytes(start..end));
        }
        end
    }

    fn enter(&mut self, body: usize, holds: Holds, owner: Option<usize>, is_public: bool) -> usize {
        let end = self.code.after(body);
        let is_public = is_public && self.scope.is_public;
        self.pending.push(Scope { tokens: body + 1..end, holds, owner, is_public, is_open: true });
        end
    }

    fn declare(
        &mut self,
        kind: &'static str,
        category: Category,
        path: &Path,
        tokens: Range<usize>,
        head_end: usize,
    ) -> usize {
        let code = self.code;
        let mut name = one_line(&code.text[code.bytes(path.name.clone())], LONGEST_NAME);
        if path.is_special && code.kind(path.name.start + 1) != Kind::Word || name.starts_with('~') {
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

/// What the words at the start of a declaration say of all its names.
struct Traits {
    start: usize,
    is_typedef: bool,
    is_static: bool,
    is_friend: bool,
}

enum Step {
    /// The statement ends before this token.
    Ended(usize),
    /// A `,` or `;` follows here.
    Valued(usize),
}

fn tag_word(code: &Code, tag: usize) -> &'static str {
    ["class", "union", "enum"].into_iter().find(|word| word.as_bytes() == code.word(tag)).unwrap_or("struct")
}
