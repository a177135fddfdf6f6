use tree_sitter::Node;

use super::clue::Clues;
use super::{Descriptor, Reader};
use crate::syntax::grammar::{Blocks, Grammar, Naming, Shape, declare, dialect, treat};
use crate::syntax::site::{Found, Site, parts};
use crate::syntax::{Category, Draft, Input, Role, first_word, has_word, is_among};

pub static RUBY: Descriptor = Descriptor {
    clues: Clues {
        keywords: "def class module alias",
        never_after: "= @ [ { return",
        looks_declared: |sides| {
            sides.lead.ends_with(b"def self.")
                || has_word(
                    sides.lead,
                    "attr_reader attr_writer attr_accessor alias_method define_method scope",
                )
                || (sides.ends_lead(":") && has_word(sides.lead, "class module"))
        },
        ..Clues::NONE
    },
    test_files: "*_spec *_test test_*",
    entry_points: "main app application cli",
    ..Descriptor::new("ruby", &["rb", "rake"], Reader::Parser(read))
};

/// The scanner aborts on a here-document's word of over 255 letters, which is what it makes of `out <<"long text"`
/// and of an unclosed quote. No such word is meant, so it gets another operator in place of the `<<`.
fn read(input: Input) -> Option<Draft> {
    const LONGEST_WORD: usize = 255;
    let mut view = input.text.to_vec();
    for at in memchr::memchr_iter(b'<', input.text) {
        let Some(rest) = input.text[at..].strip_prefix(b"<<") else { continue };
        let rest = rest.strip_prefix(b"-").or(rest.strip_prefix(b"~")).unwrap_or(rest);
        let is_too_long = match rest {
            [quote @ (b'"' | b'\'' | b'`'), word @ ..] => {
                word.get(..=LONGEST_WORD).is_some_and(|word| !word.contains(quote))
            }
            _ => rest.get(..=LONGEST_WORD).is_some_and(|word| first_word(word) == word),
        };
        if is_too_long {
            view[at..at + 2].copy_from_slice(b"==");
        }
    }
    GRAMMAR.read_view(input, &view)
}

static GRAMMAR: Grammar = Grammar {
    dialects: &[dialect(|| tree_sitter_ruby::LANGUAGE.into())],
    rules: &[
        declare("method singleton_method", Shape::Routine, "def").refined(signature),
        declare("class", Shape::Type, "class").refined(scoped),
        declare("module", Shape::Module, "module").refined(scoped),
        declare("alias", Shape::Routine, "alias").refined(|_, found| strip_colons(found)),
        declare("assignment", Shape::Variable, "const").named(Naming::Unnamed).refined(constant),
        treat("call", Shape::Plain).refined(call),
        treat("identifier", Shape::Plain).refined(label),
        treat("comment", Shape::Comment),
        treat("string heredoc_body", Shape::Text),
    ],
    blocks: Blocks::Indentation,
    line_comment: "#",
    is_public: |site, declaration| site.lent != Some(false) || declaration.category != Category::Routine,
    is_test: |site, declaration| {
        declaration.category == Category::Type && has_word(site.field_text("superclass"), "Test TestCase")
    },
    ..Grammar::USUAL
};

const SUITES: [&str; 5] = ["describe", "context", "feature", "shared_examples", "shared_context"];
const TESTS: [&str; 5] = ["it", "specify", "scenario", "test", "should"];

/// An empty method has no body to end its signature.
fn signature<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    found.body = found.body.or_else(|| site.child("end"));
}

/// `class Outer::Inner`
fn scoped<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    signature(site, found);
    if let Some(path) = site.field("name").filter(|name| name.kind() == "scope_resolution") {
        found.names = site.names(path.child_by_field_name("name"));
        found.owner = path
            .child_by_field_name("scope")
            .map(|it| site.text(it.child_by_field_name("name").unwrap_or(it)));
    }
}

fn constant<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    let left = site.field("left").map(|left| left.child_by_field_name("name").unwrap_or(left));
    found.names = site.names(left.filter(|left| left.kind() == "constant"));
    let value = site.field_text("right");
    if ["Struct.new", "Class.new", "Data.define"].iter().any(|maker| value.starts_with(maker.as_bytes())) {
        found.becomes(Shape::Type, "class");
        found.body = site.field("right").and_then(|call| call.child_by_field_name("block"));
    }
}

fn visibility(word: &[u8]) -> Option<bool> {
    matches!(word, b"public" | b"private" | b"protected").then(|| word == b"public")
}

/// `private` on a line of its own.
fn label(site: &Site, found: &mut Found) {
    found.lends = visibility(site.text(site.node)).filter(|_| site.parent_kind() == "body_statement");
    if found.lends.is_some() {
        found.shape = Shape::Label;
    }
}

/// Calls that import, declare methods, set visibility, or hold tests.
fn call<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    let (method, block) = (site.field_text("method"), site.field("block"));
    if !matches!(site.field_text("receiver"), b"" | b"RSpec") {
        return;
    }
    let arguments = || site.field("arguments").into_iter().flat_map(parts);
    let is_literal = |node: &Node| {
        node.kind() == "simple_symbol" || (node.kind() == "string" && node.named_child_count() == 1)
    };
    let is_own = |word: &&str| word.as_bytes() == method;
    if let Some(word) = SUITES.into_iter().chain(TESTS).find(is_own).filter(|_| block.is_some())
        && let Some(title) = arguments().next()
    {
        found.becomes_test(site, word, SUITES.contains(&word), title);
        found.body = block;
    } else if is_among(method, "require require_relative") {
        found.shape = Shape::Import;
    } else if is_among(method, "attr_reader attr_writer attr_accessor") {
        found.becomes(Shape::Property, "attr");
        (found.names, found.role) = (site.names(arguments().filter(is_literal)), Some(Role::Detail));
    } else if let Some(word) = ["define_method", "alias_method", "scope", "task"].into_iter().find(is_own) {
        found.becomes(Shape::Routine, if word.ends_with("_method") { "def" } else { word });
        (found.names, found.body) = (site.names(arguments().next().filter(is_literal)), block);
    } else if let Some(is_public) = visibility(method) {
        (found.shape, found.lends) = (Shape::Prefix, Some(is_public));
    }
    strip_colons(found);
}

fn strip_colons(found: &mut Found) {
    found
        .names
        .iter_mut()
        .filter(|name| name.text.len() > 1)
        .for_each(|name| name.text = name.text.trim_start_matches(':').into());
}
