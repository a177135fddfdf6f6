use bstr::ByteSlice;
use tree_sitter::Node;

use super::clue::Clues;
use super::{Descriptor, Reader};
use crate::syntax::grammar::{Grammar, Shape, declare, dialect, treat};
use crate::syntax::site::{Found, Site, forward_without_body, innermost, parts};
use crate::syntax::{Category, has_word};

pub static PHP: Descriptor = Descriptor {
    clues: Clues {
        keywords: "function class interface trait enum",
        variables: "const case public protected private",
        never_after: "-> :: \\ ( = new return extends implements",
        looks_declared: |sides| sides.lead.starts_with(b"define("),
    },
    test_files: "*Test",
    entry_points: "index app",
    ..Descriptor::new("php", &["php"], Reader::Parser(|input| GRAMMAR.read(input)))
};

static GRAMMAR: Grammar = Grammar {
    dialects: &[dialect(|| tree_sitter_php::LANGUAGE_PHP.into())],
    rules: &[
        declare("function_definition method_declaration", Shape::Routine, "function")
            .refined(forward_without_body),
        declare("class_declaration", Shape::Type, "class"),
        declare("interface_declaration", Shape::Type, "interface"),
        declare("trait_declaration", Shape::Type, "trait"),
        declare("enum_declaration", Shape::Type, "enum"),
        declare("const_declaration", Shape::Variable, "const").refined(elements),
        declare("property_declaration", Shape::Field, "field").refined(elements),
        declare("property_promotion_parameter", Shape::Property, "field").refined(promoted),
        declare("enum_case", Shape::Field, "case"),
        treat("assignment_expression", Shape::Plain).refined(closure),
        treat("function_call_expression", Shape::Plain).refined(call),
        treat("anonymous_function arrow_function", Shape::Code),
        treat("attribute_list", Shape::Attribute),
        treat("comment", Shape::Comment),
        treat("namespace_use_declaration", Shape::Import),
        treat("expression_statement", Shape::Plain).refined(inclusion),
        treat("string encapsed_string heredoc nowdoc text", Shape::Text),
    ],
    opening: "<?php",
    is_public: |site, declaration| !site.says(declaration, "private protected"),
    is_test: |site, declaration| {
        has_word(site.attributes(declaration), "Test")
            || (declaration.category == Category::Type && site.head(declaration).contains_str("TestCase"))
    },
    ..Grammar::USUAL
};

/// `size` in `$size = 1`.
fn bare_name(node: Node) -> Node {
    innermost(node, |node| node.named_child(0))
}

fn elements<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    found.names =
        site.names(parts(site.node).filter(|part| part.kind().ends_with("_element")).map(bare_name));
}

fn promoted<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    found.names = site.names(site.field("name").map(bare_name));
    found.owner = site.owner.and_then(|constructor| constructor.owner.as_deref()).map(str::as_bytes);
}

fn is_closure(node: &Node) -> bool {
    matches!(node.kind(), "anonymous_function" | "arrow_function")
}

/// `$visit = function () { … }`
fn closure<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    if let Some(function) = site.field("right").filter(is_closure) {
        found.becomes(Shape::Routine, "function");
        found.names =
            site.names(site.field("left").filter(|left| left.kind() == "variable_name").map(bare_name));
        found.body = function.child_by_field_name("body");
    }
}

/// `define('NAME', 1)`, and Pest's `it('title', function () {})`.
fn call<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    let callee = site.field_text("function");
    let Some(word) = ["define", "describe", "it", "test"].into_iter().find(|word| word.as_bytes() == callee)
    else {
        return;
    };
    let mut arguments =
        site.field("arguments").into_iter().flat_map(parts).filter_map(|it| it.named_child(0));
    let Some(name) = arguments.next().filter(|first| first.kind().ends_with("string")) else { return };
    if word == "define" {
        found.becomes(Shape::Property, "const");
        found.names = site.names([name]);
    } else if let Some(function) = arguments.find(is_closure) {
        found.becomes_test(site, word, word == "describe", name);
        found.body = function.child_by_field_name("body");
    }
}

fn inclusion(site: &Site, found: &mut Found) {
    if site
        .node
        .child(0)
        .is_some_and(|it| it.kind().starts_with("require") || it.kind().starts_with("include"))
    {
        found.shape = Shape::Import;
    }
}
