use bstr::ByteSlice;
use tree_sitter::Node;

use super::clue::Clues;
use super::{Descriptor, Reader};
use crate::syntax::grammar::{Grammar, Naming, Shape, declare, dialect, treat};
use crate::syntax::site::{Found, Site, children, innermost};
use crate::syntax::{Declaration, Role, has_word, is_among};

pub static RUST: Descriptor = Descriptor {
    clues: Clues {
        keywords: "fn struct enum union trait type mod macro_rules",
        variables: "const static ref",
        never_after: ". : & = < > ( [ let use impl dyn return",
        looks_declared: |sides| {
            (sides.follows("const static") || sides.lead.ends_with(b"static mut")) && sides.precedes(":")
        },
    },
    test_files: "tests test *_test *_tests",
    entry_points: "main lib",
    ..Descriptor::new("rust", &["rs"], Reader::Parser(|input| GRAMMAR.read(input)))
};

static GRAMMAR: Grammar = Grammar {
    dialects: &[dialect(|| tree_sitter_rust::LANGUAGE.into())],
    rules: &[
        declare("function_item", Shape::Routine, "fn"),
        declare("function_signature_item", Shape::Routine, "fn").refined(|_, found| found.is_forward = true),
        declare("macro_definition", Shape::Routine, "macro"),
        declare("struct_item", Shape::Type, "struct"),
        declare("union_item", Shape::Type, "union"),
        declare("enum_item", Shape::Type, "enum").refined(|_, found| found.lends = Some(true)),
        declare("trait_item", Shape::Type, "trait").refined(|_, found| found.lends = Some(true)),
        declare("type_item associated_type", Shape::Type, "type"),
        declare("mod_item", Shape::Module, "mod").refined(|_, found| found.is_forward = found.body.is_none()),
        declare("const_item", Shape::Property, "const"),
        declare("static_item", Shape::Property, "static"),
        declare("impl_item", Shape::Extension, "impl").named(Naming::Unnamed).refined(implementation),
        declare("field_declaration", Shape::Field, "field"),
        declare("enum_variant", Shape::Field, "variant"),
        treat("macro_invocation", Shape::Plain).refined(items_in_macro),
        treat("attribute_item", Shape::Attribute),
        treat("line_comment block_comment", Shape::Comment),
        treat("use_declaration extern_crate_declaration", Shape::Import),
        treat("string_literal raw_string_literal", Shape::Text),
    ],
    respellings: &[
        ("safe fn", "fn"),
        ("safe static", "static"),
        ("unsafe static", "static"),
        ("unsafe extern \"C\" {", "extern \"C\" {"),
    ],
    is_public,
    is_test,
    ..Grammar::USUAL
};

/// An `impl` goes by `Stack` in `&mut list::Stack<T>`.
fn implementation<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    let inner =
        |node: Node<'a>| node.child_by_field_name("type").or_else(|| node.child_by_field_name("name"));
    found.names = site.names(site.field("type").map(|node| innermost(node, inner)));
    found.lends = site.field("trait").map(|_| true);
}

/// Items in a macro call are parsed as items, and so are those in each branch of `cfg_if!`.
fn items_in_macro(site: &Site, found: &mut Found) {
    let Some(tokens) = site.child("token_tree") else { return };
    let name = site.field_text("macro");
    let bodies = if name.ends_with(b"cfg_if") || name.ends_with(b"cfg_select") {
        children(tokens).filter(|child| site.text(*child).starts_with(b"{")).collect()
    } else if site.in_code {
        // There it may be `quote!`, whose items are only text.
        return;
    } else {
        vec![tokens]
    };
    // `fn name` or `name! {`, but not the type `fn()`.
    let may_hold_item = |body: &Node| {
        children(*body).zip(children(*body).skip(1)).any(|(first, second)| match site.text(first) {
            b"impl" | b"macro_rules" => true,
            b"!" => site.text(second).starts_with(b"{"),
            word => {
                is_among(word, "fn struct enum union trait type mod const static use")
                    && second.is_named()
                    && second.kind() != "token_tree"
            }
        })
    };
    let inside = |body: Node| body.start_byte() + 1..body.end_byte() - 1;
    found.embedded = bodies.into_iter().filter(may_hold_item).map(inside).collect();
}

fn is_public(site: &Site, declaration: &Declaration) -> bool {
    if declaration.kind == "macro" {
        return site.attributes(declaration).contains_str("macro_export");
    }
    site.head(declaration).starts_with(b"pub ")
        || site.lent == Some(true)
        || declaration.role == Role::Heading
}

/// `#[test]`, `#[tokio::test]` or `#[cfg(test)]`, but not `#[cfg(not(test))]` or `#[cfg_attr(test, …)]`.
fn is_test(site: &Site, declaration: &Declaration) -> bool {
    site.attributes(declaration).split_str("#[").skip(1).any(|attribute| {
        let path = attribute.split(|byte| b"(] =".contains(byte)).next().unwrap_or_default();
        let is_only_for_tests =
            ["cfg(test)", "cfg(all(test"].iter().any(|start| attribute.starts_with_str(start));
        is_only_for_tests || has_word(path, "test bench rstest test_case wasm_bindgen_test")
    })
}
