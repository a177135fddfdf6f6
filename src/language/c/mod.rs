//! C and C++. No grammar reads these as they are written, as a macro may stand anywhere. So a scanner reads
//! the heads of declarations, and passes over expressions by their brackets.

mod code;
pub mod conditionals;
mod declaration;
mod declarator;
mod head;
mod scan;
pub mod tokens;

use bstr::ByteSlice;

use self::code::Code;
use self::tokens::{Flavor, Kind, Token};
use super::clue::{Clues, Sides};
use super::{Descriptor, Reader};
use crate::syntax::{
    Category, Declaration, Draft, Input, LONGEST_NAME, PassageKind, first_word, has_word, is_among,
};
use crate::terminal::one_line;

pub static C: Descriptor = family("c", &["c", "h"], |input| read(input, input.suffix == "c"));
pub static CPP: Descriptor =
    family("cpp", &["cpp", "cc", "cxx", "hpp", "hh", "hxx", "h", "ipp", "inl", "tpp"], |input| {
        read(input, false)
    });

const fn family(
    name: &'static str,
    suffixes: &'static [&'static str],
    read: fn(Input) -> Draft,
) -> Descriptor {
    Descriptor {
        clues: Clues {
            keywords: "namespace concept using",
            never_after: ". -> = ! return",
            looks_declared,
            ..Clues::NONE
        },
        test_files: "*_test *_tests *-test *_unittest test_* test-* *Test",
        entry_points: "main",
        ..Descriptor::new(name, suffixes, Reader::Scanner(read))
    }
}

fn looks_declared(sides: &Sides) -> bool {
    let is_global = !sides.is_indented && (sides.leads_line() || sides.lead.starts_with(b"}"));
    let opens_type = sides.precedes("{:\n") || sides.after.starts_with(b"final");
    sides.follows("define")
        || sides.is_bare_routine()
        || (has_word(sides.lead, "struct class union enum") && opens_type)
        || (sides.lead.starts_with(b"typedef") && sides.precedes(";)([,"))
        || (is_global && sides.precedes(";=[,"))
}

fn read(input: Input, is_c: bool) -> Draft {
    let (text, mut draft) = (input.text, Draft::default());
    let tokens = tokens::of(text, Flavor::C, &mut draft);
    let is_cpp = !is_c && (!matches!(input.suffix, "h" | "") || shows_cpp(text, &tokens));
    let branches = conditionals::Branches::of(text, &tokens);
    for directive in branches.live(&tokens).filter(|token| token.kind == Kind::Directive) {
        declare_directive(text, directive, &mut draft);
    }
    branches.read_each(&tokens, &mut draft, |visible| {
        let mut draft = Draft::default();
        let code = Code::new(text, visible, is_cpp, &mut draft.doubts);
        scan::declarations(&code, &mut draft);
        Some(draft)
    });
    indent_macros(&mut draft);
    draft
}

/// Whether a header is C++. In C, `class`, `new` and `template` are names like any other.
fn shows_cpp(text: &[u8], tokens: &[Token]) -> bool {
    tokens.array_windows().any(|[first, second, third]| match (first.text(text), second.kind) {
        (b"namespace" | b"using", Kind::Word) => true,
        (b"class" | b"virtual", Kind::Word) => !second.text(text).starts_with(b"__"),
        (b"template", Kind::Mark(b'<')) | (b"namespace", Kind::Mark(b'{')) | (b"::", Kind::Word) => true,
        (b"public" | b"private", Kind::Mark(b':')) => third.kind != Kind::Literal,
        (b"operator", kind) => !matches!(kind, Kind::Mark(b';' | b',' | b')' | b'.' | b'{') | Kind::Arrow),
        (b"struct", Kind::Word) => third.kind == Kind::Mark(b':'),
        _ => false,
    })
}

fn declare_directive(text: &[u8], directive: &Token, draft: &mut Draft) {
    let (word, rest) = directive.directive(text);
    let name = first_word(rest);
    if is_among(word, "include import include_next") {
        draft.mark(PassageKind::Import, directive.span());
    } else if word == b"define" && !name.is_empty() {
        let category = if rest[name.len()..].starts_with(b"(") { Category::Routine } else { Category::Value };
        let mut declaration =
            Declaration::new("define", category, one_line(name, LONGEST_NAME), directive.span());
        (declaration.name_at, declaration.public) = (directive.end - rest.len(), true);
        declaration.head.end =
            rest.find_byte(b'\\').map_or(directive.end, |length| declaration.name_at + length);
        draft.declarations.push(declaration);
    }
}

/// A macro has no owner, but outlines show it inside what encloses it.
fn indent_macros(draft: &mut Draft) {
    draft.sort();
    let mut open: Vec<(usize, usize)> = Vec::new();
    for declaration in &mut draft.declarations {
        while open.pop_if(|(end, _)| *end <= declaration.span.start).is_some() {}
        if declaration.kind == "define" {
            declaration.depth = open.last().map_or(0, |(_, depth)| depth + 1);
        } else {
            open.push((declaration.span.end, declaration.depth));
        }
    }
}
