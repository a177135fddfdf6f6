use bstr::ByteSlice;
use tree_sitter::Node;

use super::clue::Clues;
use super::java::has_test_annotation;
use super::{Descriptor, Reader};
use crate::syntax::grammar::{Grammar, Naming, Shape, declare, dialect, treat};
use crate::syntax::site::{Found, Name, Site, children, forward_without_body, parts};
use crate::syntax::{Draft, Input, first_word, has_word, is_among};

pub static KOTLIN: Descriptor = Descriptor {
    clues: Clues {
        keywords: "fun class interface object typealias",
        variables: "val var",
        never_after: "= : < @ return",
        ..Clues::NONE
    },
    test_files: "*Test *Tests",
    entry_points: "Main main App MainActivity *Application",
    ..Descriptor::new("kotlin", &["kt", "kts"], Reader::Parser(read))
};

/// The grammar wants a `;` after the last member of `class A { fun f() }`, so it gets one in place of the space.
fn read(input: Input) -> Option<Draft> {
    let mut view = input.text.to_vec();
    for line in view.split_mut(|&byte| byte == b'\n') {
        if line.find_byte(b'{').is_some_and(|open| has_word(&line[..open], "class interface object"))
            && !line.contains_str("${")
        {
            let ends: Vec<usize> = line
                .find_iter(" }")
                .filter(|&at| at > 0 && !b"{,; ".contains(&line[at - 1]) && !line[..at].ends_with(b"->"))
                .collect();
            ends.into_iter().for_each(|at| line[at] = b';');
        }
    }
    GRAMMAR.read_view(input, &view)
}

const IDENTIFIER: Naming = Naming::Child("simple_identifier");
const TYPE_NAME: Naming = Naming::Child("type_identifier");

static GRAMMAR: Grammar = Grammar {
    dialects: &[dialect(|| tree_sitter_kotlin_sg::LANGUAGE.into())],
    rules: &[
        declare("function_declaration", Shape::Routine, "fun").named(IDENTIFIER).refined(function),
        declare("secondary_constructor", Shape::Routine, "fun").named(Naming::Fixed("constructor")),
        declare("class_declaration", Shape::Type, "class").named(TYPE_NAME).refined(class),
        declare("object_declaration", Shape::Type, "object").named(TYPE_NAME),
        declare("companion_object", Shape::Type, "object").named(TYPE_NAME).refined(companion),
        declare("type_alias", Shape::Type, "typealias").named(TYPE_NAME),
        declare("property_declaration", Shape::Variable, "val").named(Naming::Unnamed).refined(property),
        declare("class_parameter", Shape::Field, "val").named(Naming::Unnamed).refined(property),
        declare("enum_entry", Shape::Field, "value").named(IDENTIFIER),
        treat("infix_expression", Shape::Plain).refined(misread),
        treat("getter setter", Shape::Accessor),
        treat("lambda_literal anonymous_function anonymous_initializer", Shape::Code),
        treat("modifiers", Shape::Modifiers),
        treat("annotation", Shape::Attribute),
        treat("line_comment multiline_comment", Shape::Comment),
        treat("import_header", Shape::Import),
        treat("string_literal", Shape::Text),
    ],
    is_public: |site, declaration| !site.says(declaration, "private internal"),
    is_test: has_test_annotation,
    too_deep,
    ..Grammar::USUAL
};

/// The scanner holds 511 strings inside each other, and each lies in the braces of a `${`.
fn too_deep(text: &[u8]) -> Option<usize> {
    let mut depth = 0_usize;
    memchr::memchr2_iter(b'{', b'}', text).find(|&at| {
        depth = if text[at] == b'{' { depth + 1 } else { depth.saturating_sub(1) };
        depth > 250
    })
}

/// An extension belongs to `List` in `fun <T> List<T>.second()`.
fn receiver<'a>(site: &Site<'a>) -> Option<&'a [u8]> {
    let written = std::iter::successors(site.field("receiver"), |&node| parts(node).next());
    children(written.take(3).find(|node| node.kind() == "user_type")?)
        .filter(|it| it.kind() == "type_identifier")
        .last()
        .map(|name| site.text(name))
}

fn function<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    found.owner = receiver(site).filter(|_| site.owner.is_none());
    forward_without_body(site, found);
}

/// After an annotation, `class A` may be taken for the start of `a to b`.
fn misread(site: &Site, found: &mut Found) {
    let is_keyword = |part: Node| {
        part.kind() == "simple_identifier"
            && is_among(first_word(site.text(part)), "class interface object fun typealias")
    };
    if parts(site.node).any(is_keyword) {
        found.shape = Shape::Misread;
    }
}

fn class(site: &Site, found: &mut Found) {
    found.word = ["interface", "enum"].into_iter().find(|word| site.child(word).is_some()).unwrap_or("class");
}

/// Callers write `Owner.member` for what is in a companion, so one without a name goes by its owner's.
fn companion(site: &Site, found: &mut Found) {
    if let Some(owner) = site.owner.filter(|_| found.names.is_empty()) {
        found.becomes(Shape::Extension, "companion");
        found.names = vec![Name { text: owner.name.clone(), at: site.node.start_byte(), span: None }];
    }
}

fn property<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    let Some(keyword) = site.child("binding_pattern_kind") else { return };
    let holder = site.child("variable_declaration").unwrap_or(site.node);
    found.names = site.names(children(holder).find(|child| child.kind() == "simple_identifier"));
    found.word = if site.text(keyword) == b"var" { "var" } else { "val" };
    found.owner = receiver(site).filter(|_| site.owner.is_none());
    if site.child("getter").or_else(|| site.child("setter")).is_some() {
        found.shape = Shape::Property;
    }
}
