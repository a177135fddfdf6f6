use bstr::ByteSlice;
use tree_sitter::Node;

use super::clue::Clues;
use super::{Descriptor, Reader};
use crate::syntax::grammar::{Blocks, Grammar, Naming, Shape, declare, dialect, treat};
use crate::syntax::site::{Found, Site, bound, innermost, parts};
use crate::syntax::{Category, Declaration, has_word, past_indentations};

pub static PYTHON: Descriptor = Descriptor {
    clues: Clues {
        keywords: "def class type",
        never_after: ". import from return in not",
        looks_declared: |sides| !sides.is_indented && sides.leads_line() && sides.precedes("=:,"),
        ..Clues::NONE
    },
    test_files: "test_* *_test tests conftest",
    entry_points: "__main__ main app cli manage",
    ..Descriptor::new("python", &["py", "pyi"], Reader::Parser(|input| GRAMMAR.read(input)))
};

static GRAMMAR: Grammar = Grammar {
    dialects: &[dialect(|| tree_sitter_python::LANGUAGE.into())],
    rules: &[
        declare("function_definition", Shape::Routine, "def").refined(overload),
        declare("class_definition", Shape::Type, "class"),
        declare("type_alias_statement", Shape::Type, "type").named(Naming::Unnamed).refined(alias),
        declare("assignment", Shape::Variable, "var").named(Naming::Unnamed).refined(assignment),
        treat("decorated_definition", Shape::Prefix),
        treat("decorator", Shape::Attribute),
        treat("comment", Shape::Comment),
        treat("import_statement import_from_statement future_import_statement", Shape::Import),
        treat("string", Shape::Text).refined(docstring),
    ],
    blocks: Blocks::Indentation,
    line_comment: "#",
    too_deep: |text| past_indentations(text, b"", 380),
    is_public: |_, Declaration { name, .. }| !name.starts_with('_') || name.ends_with("__"),
    is_test,
    ..Grammar::USUAL
};

fn overload(site: &Site, found: &mut Found) {
    let is_overload = |node: Node| node.kind() == "decorator" && has_word(site.text(node), "overload");
    found.is_forward = site
        .parent
        .is_some_and(|parent| parent.kind() == "decorated_definition" && parts(parent).any(is_overload));
}

fn alias<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    // The grammar also reads `type(x).y = 1` as an alias.
    let name = site.field("left").filter(|left| !site.text(*left).starts_with(b"("));
    found.names = site.names(name.map(|left| innermost(left, |node| node.named_child(0))));
}

/// All of `a = b, c = value` is declared at its first `=`.
fn assignment<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    if site.in_code || site.parent_kind() == "assignment" {
        return;
    }
    let inside = |node: Node<'a>| match node.kind() {
        "identifier" => None,
        "assignment" => {
            let next = node.child_by_field_name("right").filter(|right| right.kind() == "assignment");
            Some(node.child_by_field_name("left").into_iter().chain(next).collect())
        }
        kind => Some(parts(node).filter(|_| kind.contains("pattern")).collect()),
    };
    found.names = site.names(bound(Some(site.node), inside));
}

fn docstring(site: &Site, found: &mut Found) {
    let is_alone = site.parent.is_some_and(|parent| parent.child_count() == 1);
    let is_statement = (is_alone && site.parent_kind() == "expression_statement")
        || matches!(site.parent_kind(), "block" | "module");
    if is_statement && site.child("interpolation").is_none() {
        found.shape = Shape::Docstring;
    }
}

/// By the rules of pytest and unittest.
fn is_test(site: &Site, declaration: &Declaration) -> bool {
    match declaration.category {
        Category::Routine => declaration.name.starts_with("test_") && declaration.depth == 0,
        Category::Type => {
            declaration.name.strip_prefix("Test").is_some_and(|rest| rest.starts_with(char::is_uppercase))
                || site.field_text("superclasses").contains_str("TestCase")
        }
        _ => false,
    }
}
