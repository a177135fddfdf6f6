use bstr::ByteSlice;
use tree_sitter::Node;

use super::clue::Clues;
use super::{Descriptor, Reader};
use crate::syntax::grammar::{Grammar, Naming, Shape, declare, dialect, treat};
use crate::syntax::site::{Found, Site, bound, children, forward_without_body, parts};
use crate::syntax::{Declaration, Draft, Input, Role, blank, first_word, has_word, is_among};

pub static SWIFT: Descriptor = Descriptor {
    clues: Clues {
        keywords: "func class struct enum actor protocol typealias associatedtype macro",
        variables: "let var case",
        never_after: ". = : [ @ -> return",
        looks_declared: |sides| {
            sides.precedes("(?<")
                && (sides.lead.is_empty() || sides.follows("public convenience required"))
                && sides.after.ends_with(b"{")
        },
    },
    test_files: "*Test *Tests *Spec",
    entry_points: "main *App AppDelegate",
    ..Descriptor::new("swift", &["swift"], Reader::Parser(read))
};

const CONDITIONS: &str = "if elseif else endif";

/// The grammar takes `#if` in fewer places than the language does. Each branch is whole, so all are read.
fn read(input: Input) -> Option<Draft> {
    let mut view = input.text.to_vec();
    for line in view.split_mut(|&byte| byte == b'\n') {
        let directive = line.trim_ascii_start().strip_prefix(b"#").map(first_word).unwrap_or_default();
        let is_whole = is_among(directive, CONDITIONS)
            || (is_among(directive, "error warning") && line.trim_ascii_end().ends_with(b")"));
        if is_whole {
            let end =
                line.find("//").filter(|_| !line.contains(&b'"')).or(line.find("/*")).unwrap_or(line.len());
            blank(&mut line[..end]);
        }
    }
    // The scanner reads out of bounds at a directive that ends the text, or a part of it.
    for at in memchr::memchr_iter(b'#', input.text) {
        if view[at] == b'#' && is_among(first_word(&view[at + 1..]), CONDITIONS) {
            view[at] = b'_';
        }
    }
    GRAMMAR.read_view(input, &view)
}

static GRAMMAR: Grammar = Grammar {
    dialects: &[dialect(|| tree_sitter_swift::LANGUAGE.into())],
    rules: &[
        declare(
            "function_declaration protocol_function_declaration init_declaration",
            Shape::Routine,
            "func",
        )
        .refined(forward_without_body),
        declare("deinit_declaration", Shape::Routine, "func").named(Naming::Fixed("deinit")),
        declare("subscript_declaration", Shape::Routine, "func").named(Naming::Fixed("subscript")),
        declare("macro_declaration", Shape::Routine, "macro").named(Naming::Child("simple_identifier")),
        declare("class_declaration", Shape::Type, "class").refined(type_or_extension),
        declare("protocol_declaration", Shape::Type, "protocol").refined(|_, found| found.lends = Some(true)),
        declare("typealias_declaration associatedtype_declaration", Shape::Type, "typealias"),
        declare("property_declaration protocol_property_declaration", Shape::Variable, "var")
            .refined(property),
        declare("enum_entry", Shape::Field, "case").named(Naming::Each("name")),
        treat(
            "lambda_literal computed_property willset_didset_block for_statement if_statement do_statement",
            Shape::Code,
        ),
        treat("modifiers", Shape::Modifiers),
        treat("attribute", Shape::Attribute),
        treat("comment multiline_comment", Shape::Comment),
        treat("import_declaration", Shape::Import),
        treat("multi_line_string_literal raw_string_literal", Shape::Text),
    ],
    respellings: &[
        ("nonisolated(unsafe)", "nonisolated"),
        ("nonisolated(nonsending)", ""),
        ("sending", ""),
        ("(_: ", "(a: "),
        ("unsafe", ""),
    ],
    is_public,
    is_test: |site, declaration| {
        has_word(site.attributes(declaration), "Test Suite")
            || (declaration.kind == "class" && site.head(declaration).contains_str("XCTestCase"))
    },
    ..Grammar::USUAL
};

fn type_or_extension<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    let word = site.field_text("declaration_kind");
    found.word = ["struct", "enum", "actor", "extension"]
        .into_iter()
        .find(|own| own.as_bytes() == word)
        .unwrap_or("class");
    if found.word == "extension" {
        // Its members belong to `Inner` in `extension Outer.Inner<T>`.
        let inner = site
            .field("name")
            .and_then(|name| children(name).filter(|it| it.kind() == "type_identifier").last());
        found.names = site.names(inner.or(site.field("name")));
        found.shape = Shape::Extension;
        found.lends = site.child("modifiers").map(|modifiers| has_word(site.text(modifiers), "public"));
    }
}

fn property<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    let patterns =
        |node: Node<'a>| parts(node).filter(|part| matches!(part.kind(), "pattern" | "simple_identifier"));
    let inside = |node: Node<'a>| (node.kind() == "pattern").then(|| patterns(node).collect());
    let outermost = parts(site.node).filter(|part| part.kind() == "pattern");
    found.names = site.names(outermost.flat_map(|pattern| bound(Some(pattern), inside)));
    found.body = site.field("computed_value").or_else(|| site.child("willset_didset_block"));
    if site.child("value_binding_pattern").is_some_and(|keyword| site.text(keyword) == b"let") {
        found.word = "let";
    }
    if !site.in_code && (found.body.is_some() || site.parent_kind() == "protocol_body") {
        found.shape = Shape::Property;
    }
}

fn is_public(site: &Site, declaration: &Declaration) -> bool {
    site.says(declaration, "public open")
        || declaration.role == Role::Heading
        || declaration.kind == "case"
        || (site.lent == Some(true) && !site.says(declaration, "private fileprivate internal"))
}
