use bstr::ByteSlice;
use tree_sitter::Node;

use super::clue::Clues;
use super::{Descriptor, Reader};
use crate::syntax::grammar::{Grammar, Naming, Shape, declare, dialect, treat};
use crate::syntax::site::{Found, Site, forward_without_body, innermost, parts};
use crate::syntax::{Category, Declaration};

pub static GO: Descriptor = Descriptor {
    clues: Clues {
        keywords: "func type",
        variables: "const var",
        never_after: ". = & * ] return",
        ..Clues::NONE
    },
    test_files: "*_test",
    entry_points: "main",
    has_sections: true,
    ..Descriptor::new("go", &["go"], Reader::Parser(|input| GRAMMAR.read(input)))
};

static GRAMMAR: Grammar = Grammar {
    dialects: &[dialect(|| tree_sitter_go::LANGUAGE.into())],
    rules: &[
        declare("function_declaration method_elem", Shape::Routine, "func").refined(forward_without_body),
        declare("method_declaration", Shape::Routine, "func").refined(method),
        declare("type_spec type_alias", Shape::Type, "type"),
        declare("const_spec", Shape::Variable, "const").named(Naming::Each("name")).refined(variable),
        declare("var_spec", Shape::Variable, "var").named(Naming::Each("name")).refined(variable),
        declare("field_declaration", Shape::Field, "field").named(Naming::Each("name")),
        declare("short_var_declaration", Shape::Plain, "").named(Naming::Unnamed).refined(closure),
        treat("func_literal", Shape::Code),
        treat("comment", Shape::Comment),
        treat("import_declaration", Shape::Import),
        treat("raw_string_literal", Shape::Text),
    ],
    is_public: |_, declaration| declaration.name.starts_with(char::is_uppercase),
    is_test,
    ..Grammar::USUAL
};

/// Its owner is `Stack` in `(s *Stack[T])`.
fn method<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    let inner = |node: Node<'a>| node.child_by_field_name("type").or_else(|| parts(node).next());
    found.owner = site.field("receiver").map(|receiver| site.text(innermost(receiver, inner)));
}

fn variable(_: &Site, found: &mut Found) {
    found.names.retain(|name| name.text != "_");
}

/// `visit := func() { … }`
fn closure<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    let only = |field| site.field(field).filter(|list| list.child_count() == 1)?.child(0);
    if let Some(function) = only("right").filter(|value| value.kind() == "func_literal") {
        found.becomes(Shape::Routine, "func");
        (found.names, found.body) = (site.names(only("left")), function.child_by_field_name("body"));
    }
}

fn is_test(site: &Site, declaration: &Declaration) -> bool {
    declaration.category == Category::Routine
        && ["Test", "Benchmark", "Fuzz"].iter().any(|start| declaration.name.starts_with(start))
        && site.field_text("parameters").contains_str("*testing.")
}
