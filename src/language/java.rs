use super::clue::Clues;
use super::{Descriptor, Reader};
use crate::syntax::grammar::{Grammar, Naming, Shape, declare, dialect, treat};
use crate::syntax::site::{Found, Site, forward_without_body};
use crate::syntax::{Declaration, has_word};

pub static JAVA: Descriptor = Descriptor {
    clues: Clues {
        keywords: "class interface enum record",
        never_after: "( < = @ new return extends implements throws",
        looks_declared: |sides| sides.is_bare_routine(),
        ..Clues::NONE
    },
    test_files: "*Test *Tests *TestCase",
    entry_points: "Main App *Application",
    ..Descriptor::new("java", &["java"], Reader::Parser(|input| GRAMMAR.read(input)))
};

static GRAMMAR: Grammar = Grammar {
    dialects: &[dialect(|| tree_sitter_java::LANGUAGE.into())],
    rules: &[
        declare("method_declaration", Shape::Routine, "method").refined(forward_without_body),
        declare("annotation_type_element_declaration", Shape::Routine, "method"),
        declare("constructor_declaration compact_constructor_declaration", Shape::Routine, "constructor"),
        declare("class_declaration", Shape::Type, "class"),
        declare("record_declaration", Shape::Type, "record"),
        declare("enum_declaration", Shape::Type, "enum"),
        declare("interface_declaration annotation_type_declaration", Shape::Type, "interface")
            .refined(|_, found| found.lends = Some(true)),
        declare("field_declaration constant_declaration", Shape::Field, "field")
            .named(Naming::Each("declarator")),
        declare("enum_constant", Shape::Field, "value"),
        treat("formal_parameter", Shape::Plain).refined(component),
        treat("modifiers", Shape::Modifiers),
        treat("annotation marker_annotation", Shape::Attribute),
        treat("line_comment block_comment", Shape::Comment),
        treat("import_declaration", Shape::Import),
        treat("string_literal", Shape::Text),
    ],
    is_public: |site, declaration| {
        site.says(declaration, "public protected")
            || (site.lent == Some(true) && !site.says(declaration, "private"))
    },
    is_test: has_test_annotation,
    ..Grammar::USUAL
};

/// A record's parameters are its fields.
pub fn component(site: &Site, found: &mut Found) {
    if site.owner.is_some_and(|owner| owner.kind == "record") && !site.in_code {
        found.becomes(Shape::Field, "field");
        found.names = site.names(site.field("name"));
    }
}

/// Those of JUnit and TestNG.
pub fn has_test_annotation(site: &Site, declaration: &Declaration) -> bool {
    has_word(site.attributes(declaration), "Test ParameterizedTest RepeatedTest TestFactory Nested")
}
