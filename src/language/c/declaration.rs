//! One declaration: its type, and each of its names with a value or a body.

use bstr::ByteSlice;

use super::code::{Code, before};
use super::declarator::{Declarator, Head};
use super::head::{Keyword, Path, Piece, Tagged, after_template, pieces};
use super::scan::{Holds, Scanner};
use super::tokens::Kind;
use crate::syntax::{Category, Role};
use crate::terminal::one_line;

/// Tokens between the parameters of an old-style definition and its body.
const LONGEST_PARAMETER_LIST: usize = 200;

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

impl Scanner<'_> {
    /// A type and its declarators, up to a `;` or the end of a body.
    pub fn declaration(&mut self, start: usize) -> usize {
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
            // The owner goes last of the statement's names, so that its members come directly after it.
            let owner = (first < declarations.len()).then(|| {
                declarations[first..].rotate_left(1);
                declarations.len() - 1
            });
            let owner = owner.or(self.scope.owner);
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
            .rfind(|&at| Keyword::of(code, at) == Some(Keyword::Tag) && !code.says(before(at), "enum"))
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
        let is_known = code.is(at, ";,=:{}") || code.kind(at) == Kind::Arrow || code.word(at) == b"requires";
        if !is_known {
            return Step::Ended(self.give_up(start, at));
        }
        let body = is_call.then(|| self.function_body(at)).flatten();
        let head = Head { code, pieces, has_type, class: self.class(), has_body: body.is_some() };
        let declared = match (head.declarator(), body) {
            (Declarator::Unfinished(next), _) => return Step::Ended(self.give_up(start, next)),
            (Declarator::Function(name), Some(body)) => {
                return Step::Ended(self.function(traits, &name, at, body));
            }
            (Declarator::Macro(name), Some(body)) => {
                return Step::Ended(self.macro_with_body(start, &name, body));
            }
            (Declarator::Macro(name), None) if name.is_macro_like && code.is(at, "{") => {
                return Step::Ended(self.transparent(at));
            }
            (Declarator::Function(name), None)
                if !code.is(at, "=")
                    || code.kind(at + 1) == Kind::Literal
                    || code.kind(at + 1) == Kind::Word =>
            {
                Some((name, true))
            }
            (Declarator::Variable(name), _) => Some((name, false)),
            (Declarator::Macro(name), None) if name.arguments.is_some() || code.is(at, ";,}") => None,
            (Declarator::Nameless, _) if !code.is(at, "{=") => None,
            _ => return Step::Ended(self.give_up(start, at)),
        };
        let end = if code.is(at, "{") { code.after(at) } else { self.after_value(at) };
        if !code.is(end, ";,}") {
            return Step::Ended(self.give_up(start, end));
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
            Category::Routine => lambda.is_none() && !code.says(before(end), "default delete"),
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
        (code.is(body, "{") && code.is(before(body), ";")).then_some((&pieces[..=call], body))
    }

    /// The `{` after a return type, constraints and initializers, if there is one.
    fn function_body(&self, mut at: usize) -> Option<usize> {
        let code = self.code;
        let mut in_initializers = false;
        loop {
            at = match code.kind(at) {
                Kind::Mark(b'{')
                    if !(in_initializers
                        && (code.kind(before(at)) == Kind::Word && !code.is(before(before(at)), ")}")
                            || code.is(before(at), ">"))) =>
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

    /// The `,` or `;` after a value, or else the line that cannot be part of it.
    fn after_value(&self, mut at: usize) -> usize {
        let code = self.code;
        let starts_statement = |at: usize| {
            let has_ended =
                code.is(before(at), ")]") || matches!(code.kind(before(at)), Kind::Word | Kind::Literal);
            let is_keyword = || {
                Keyword::of(code, at).is_some_and(|it| it != Keyword::Qualifier)
                    && !code.says(at, "sizeof decltype typename")
                    && !code.says(before(at), "new const")
            };
            code.newlines(at) > 0
                && code.kind(at) == Kind::Word
                && (code.is(before(at), "}") || has_ended && is_keyword())
        };
        while !code.is(at, ",;}") && !starts_statement(at) {
            let has_arguments = code.is_cpp && code.is(at, "<") && code.kind(before(at)) == Kind::Word;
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
}
