//! JavaScript and TypeScript.

use bstr::ByteSlice;
use tree_sitter::Node;

use super::clue::Clues;
use super::{Descriptor, Reader};
use crate::syntax::grammar::{Dialect, Grammar, Naming, Rule, Shape, declare, dialect, treat};
use crate::syntax::site::{Found, Name, Site, bound, forward_without_body, innermost, parts};
use crate::syntax::{Declaration, Role, first_word, is_among};

pub static JAVASCRIPT: Descriptor =
    script("javascript", &["js", "jsx", "mjs", "cjs"], Reader::Parser(|input| UNTYPED.read(input)));
pub static TYPESCRIPT: Descriptor =
    script("typescript", &["ts", "tsx", "mts", "cts"], Reader::Parser(|input| TYPED.read(input)));

pub const fn script(name: &'static str, suffixes: &'static [&'static str], reader: Reader) -> Descriptor {
    Descriptor {
        clues: Clues {
            keywords: "function class interface type enum namespace",
            variables: "const let var",
            never_after: "( < = ! | & new return await extends typeof",
            looks_declared: |sides| {
                let is_function =
                    ["function", "=>", "useCallback"].iter().any(|mark| sides.after.contains_str(mark));
                sides.is_bare_routine() || (sides.precedes("=:") && is_function)
            },
        },
        test_files: "*.test *.spec *.cy *_test *-test *.test-d",
        entry_points: "index main app App server cli",
        ..Descriptor::new(name, suffixes, reader)
    }
}

/// `<T>x` is a cast in one dialect and markup in this one.
const TSX: Dialect = Dialect { suffixes: "tsx", parser: || tree_sitter_typescript::LANGUAGE_TSX.into() };

pub static TYPED: Grammar = Grammar {
    dialects: &[dialect(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()), TSX],
    rules: RULES,
    respellings: &[
        ("export type *", "export *"),
        ("abstract override", "abstract"),
        ("<in out", "<"),
        ("<in", "<"),
        ("<out", "<"),
    ],
    is_public,
    ..Grammar::USUAL
};

/// The second dialect reads most of Flow's annotations.
static UNTYPED: Grammar =
    Grammar { dialects: &[dialect(|| tree_sitter_javascript::LANGUAGE.into()), TSX], ..TYPED };

const RULES: &[Rule] = &[
    declare("function_declaration generator_function_declaration", Shape::Routine, "function"),
    declare("function_signature", Shape::Routine, "function").refined(forward_without_body),
    declare("method_definition", Shape::Routine, "method"),
    declare("method_signature abstract_method_signature", Shape::Routine, "method")
        .refined(forward_without_body),
    declare("class_declaration abstract_class_declaration", Shape::Type, "class"),
    declare("class", Shape::Type, "class").refined(expression),
    declare("function_expression generator_function arrow_function", Shape::Routine, "function")
        .refined(expression),
    declare("interface_declaration", Shape::Type, "interface"),
    declare("type_alias_declaration", Shape::Type, "type"),
    declare("enum_declaration", Shape::Type, "enum"),
    declare("internal_module", Shape::Module, "namespace"),
    declare("module", Shape::Module, "module"),
    declare("variable_declarator", Shape::Variable, "var").named(Naming::Unnamed).refined(variable),
    declare("field_definition", Shape::Field, "field").named(Naming::Field("property")).refined(field),
    declare("public_field_definition property_signature", Shape::Field, "field").refined(field),
    declare("enum_assignment", Shape::Field, "value"),
    declare("enum_body", Shape::Field, "value").named(Naming::Each("name")).refined(enum_values),
    treat("assignment_expression", Shape::Plain).refined(assignment),
    treat("pair", Shape::Plain).refined(pair),
    treat("call_expression", Shape::Plain).refined(test_block),
    treat("for_statement for_in_statement class_static_block", Shape::Code),
    treat("export_statement", Shape::Prefix).refined(export),
    treat("lexical_declaration variable_declaration", Shape::Prefix).refined(requirement),
    treat("ambient_declaration", Shape::Prefix).refined(ambient),
    treat("decorator", Shape::Attribute),
    treat("comment", Shape::Comment),
    treat("import_statement", Shape::Import),
    treat("template_string string", Shape::Text),
];

/// Calls that give back the function that they are given, or one that stands in for it.
const WRAPPERS: &str =
    "useCallback useEffectEvent useEvent memo forwardRef observer debounce throttle memoize once";
const SUITES: [&str; 3] = ["describe", "suite", "context"];
const TESTS: [&str; 4] = ["it", "test", "specify", "bench"];

fn is_function(node: &Node) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}

/// The function or class that a value is, inside any casts and wrappers.
fn definition<'a>(site: &Site<'a>, value: Option<Node<'a>>) -> Option<Node<'a>> {
    let inner = |node: Node<'a>| match node.kind() {
        "parenthesized_expression" | "as_expression" | "satisfies_expression" => parts(node).next(),
        "call_expression" => {
            let callee = node.child_by_field_name("function")?;
            let name = site.text(callee.child_by_field_name("property").unwrap_or(callee));
            parts(node.child_by_field_name("arguments").filter(|_| is_among(name, WRAPPERS))?).next()
        }
        _ => None,
    };
    Some(innermost(value?, inner)).filter(|node| is_function(node) || node.kind() == "class")
}

/// Makes it a function or a class, if its value is one.
fn define<'a>(site: &Site<'a>, found: &mut Found<'a>, field: &str) -> bool {
    let Some(value) = definition(site, site.field(field)) else { return false };
    let (shape, word) =
        if is_function(&value) { (Shape::Routine, "function") } else { (Shape::Type, "class") };
    found.becomes(shape, word);
    found.body = value.child_by_field_name("body");
    true
}

/// A function or a class as a value is declared if it has a name of its own, or is the default export.
fn expression(site: &Site, found: &mut Found) {
    if site.parent_kind() == "export_statement" && found.names.is_empty() {
        found.names = vec![Name { text: "default".into(), at: site.node.start_byte(), span: None }];
    }
    let is_owners_value =
        |owner: &Declaration| found.body.is_some_and(|body| owner.head.end == body.start_byte());
    if found.names.is_empty() || site.owner.is_some_and(is_owners_value) {
        found.names.clear();
        found.shape = if found.shape == Shape::Type { Shape::Type } else { Shape::Code };
    }
}

fn variable<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    if !define(site, found, "value") {
        if site.in_code {
            return;
        } else if site.parent.is_some_and(|parent| site.text(parent).starts_with(b"const")) {
            found.word = "const";
        }
    }
    let inside = |node: Node<'a>| match node.kind() {
        "identifier" | "shorthand_property_identifier_pattern" => None,
        "pair_pattern" => Some(Vec::from_iter(node.child_by_field_name("value"))),
        "assignment_pattern" | "object_assignment_pattern" => {
            Some(Vec::from_iter(node.child_by_field_name("left")))
        }
        kind => Some(parts(node).filter(|_| kind.ends_with("pattern")).collect()),
    };
    found.names = site.names(bound(site.field("name"), inside));
}

fn field<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    define(site, found, "value");
}

/// The values that have no `=`.
fn enum_values(_: &Site, found: &mut Found) {
    found.names.iter_mut().for_each(|name| name.span = Some(name.at..name.at + name.text.len()));
}

/// `exports.run = function () {}`, `Stack.prototype.push = () => {}` or `module.exports = { run }`.
fn assignment<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    let Some(left) = site.field("left") else { return };
    if is_export(site.text(left)) {
        found.exports = listed(site.field("right"));
    }
    if matches!(left.kind(), "identifier" | "member_expression") && define(site, found, "right") {
        let own_name = || definition(site, site.field("right"))?.child_by_field_name("name");
        let name = own_name().filter(|_| site.text(left) == b"module.exports");
        found.names = site.names(name.or(left.child_by_field_name("property")).or(Some(left)));
        let prototype =
            left.child_by_field_name("object").filter(|it| site.text(*it).ends_with(b".prototype"));
        found.owner =
            prototype.and_then(|prototype| prototype.child_by_field_name("object")).map(|it| site.text(it));
    }
}

fn pair<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    if define(site, found, "value") {
        found.names = site.names(site.field("key"));
        // A short callback among a call's options is nothing that a reader looks for.
        let is_short = site.node.start_position().row == site.node.end_position().row;
        found.role = (site.in_code && is_short).then_some(Role::Detail);
    }
}

/// `describe("title", () => {})`, also with `.only`, `.each(rows)` or `test.` around the word.
fn test_block<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    let start = first_word(site.text(site.node));
    let word = start.strip_prefix(b"x").or(start.strip_prefix(b"f")).unwrap_or(start);
    let Some(mut word) = SUITES.into_iter().chain(TESTS).find(|own| own.as_bytes() == word) else { return };
    let Some(arguments) = site.field("arguments") else { return };
    let (Some(title), Some(function)) = (parts(arguments).next(), parts(arguments).skip(1).find(is_function))
    else {
        return;
    };
    let callee = site.field_text("function");
    let mut steps =
        callee.split_str("(").take(1).flat_map(|path| path.split_str(".")).skip(1).map(first_word);
    let is_modifier = |step| {
        is_among(
            step,
            "describe only skip todo each for concurrent sequential serial parallel failing fails fixme skipIf runIf if",
        )
    };
    if steps.all(is_modifier) {
        word = if callee.starts_with(b"test.describe") { "describe" } else { word };
        found.becomes_test(site, word, SUITES.contains(&word), title);
        found.body = function.child_by_field_name("body");
    }
}

fn export<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    found.lends = Some(true);
    if site.field("source").is_some() {
        found.shape = Shape::Import;
    } else {
        found.exports = listed(parts(site.node).next());
    }
}

/// What is in `declare global { … }` is not next to the prefix.
fn ambient(site: &Site, found: &mut Found) {
    if site.child("statement_block").is_some() {
        found.shape = Shape::Plain;
    }
}

/// `const fs = require("fs")` is an import, and declares nothing of this file's.
fn requirement(site: &Site, found: &mut Found) {
    let is_required = |declarator: Node| {
        declarator.child_by_field_name("value").is_some_and(|value| {
            let text = site.text(value);
            text.starts_with(b"require(") && text.iter().take(200).filter(|&&byte| byte == b'(').count() == 1
        })
    };
    if site.lent.is_none() && parts(site.node).all(is_required) {
        found.shape = Shape::Import;
    }
}

/// The names in `a`, `{ a, b: c }` or `{ a as b }`.
fn listed(list: Option<Node>) -> Vec<Node> {
    match list {
        Some(list) if list.kind() == "identifier" => vec![list],
        Some(list) if matches!(list.kind(), "export_clause" | "object") => parts(list)
            .map(|it| {
                it.child_by_field_name("name").or_else(|| it.child_by_field_name("value")).unwrap_or(it)
            })
            .collect(),
        _ => Vec::new(),
    }
}

fn is_export(text: &[u8]) -> bool {
    text.starts_with(b"exports.") || text.starts_with(b"module.exports")
}

fn is_public(site: &Site, declaration: &Declaration) -> bool {
    if site.owner.is_some() {
        !declaration.name.starts_with('#') && !site.says(declaration, "private protected")
    } else {
        site.lent == Some(true) || is_export(site.head(declaration))
    }
}
