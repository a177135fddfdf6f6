use bstr::ByteSlice;

use super::c::conditionals::Branches;
use super::c::tokens::{self, Flavor};
use super::clue::Clues;
use super::{Descriptor, Reader};
use crate::syntax::grammar::{Grammar, Naming, Shape, declare, dialect, treat};
use crate::syntax::site::{Found, Name, Site, forward_without_body, parts};
use crate::syntax::{Category, Declaration, Draft, Input, blank, has_word};

pub static CSHARP: Descriptor = Descriptor {
    clues: Clues {
        keywords: "class struct interface enum record namespace",
        never_after: "( < = : => return",
        looks_declared: |sides| {
            sides.is_bare_routine() || (sides.lead.starts_with(b"public ") && sides.precedes("{=\n"))
        },
        ..Clues::NONE
    },
    test_files: "*Test *Tests",
    entry_points: "Program Startup",
    ..Descriptor::new("csharp", &["cs"], Reader::Parser(read))
};

/// The grammar allows `#if` only around whole statements, so it is shown the branches without them.
fn read(input: Input) -> Option<Draft> {
    let (text, mut draft) = (input.text, Draft::default());
    if !text.contains_str("#if") {
        return GRAMMAR.read(input);
    }
    let tokens = tokens::of(text, Flavor::CSharp, &mut Draft::default());
    Branches::of(text, &tokens).read_each(&tokens, &mut draft, |visible| {
        let (mut view, mut visible) = (text.to_vec(), visible.iter().peekable());
        let hidden = tokens.iter().filter(|token| visible.next_if(|it| it.start == token.start).is_none());
        hidden.for_each(|token| blank(&mut view[token.span()]));
        GRAMMAR.read_view(input, &view)
    })?;
    Some(draft)
}

static GRAMMAR: Grammar = Grammar {
    dialects: &[dialect(|| tree_sitter_c_sharp::LANGUAGE.into())],
    rules: &[
        declare("method_declaration local_function_statement", Shape::Routine, "method")
            .refined(forward_without_body),
        declare("constructor_declaration", Shape::Routine, "constructor"),
        declare("destructor_declaration", Shape::Routine, "method")
            .refined(|site, found| spell(site, found, "~", "name")),
        declare("operator_declaration", Shape::Routine, "method")
            .refined(|site, found| spell(site, found, "operator", "operator")),
        declare("conversion_operator_declaration", Shape::Routine, "method")
            .refined(|site, found| spell(site, found, "operator ", "type")),
        declare("class_declaration", Shape::Type, "class"),
        declare("struct_declaration", Shape::Type, "struct"),
        declare("record_declaration", Shape::Type, "record"),
        declare("delegate_declaration", Shape::Type, "delegate"),
        declare("enum_declaration", Shape::Type, "enum").refined(|_, found| found.lends = Some(true)),
        declare("interface_declaration", Shape::Type, "interface")
            .refined(|_, found| found.lends = Some(true)),
        declare("namespace_declaration file_scoped_namespace_declaration", Shape::Module, "namespace"),
        declare("property_declaration", Shape::Property, "property").refined(accessors),
        declare("indexer_declaration", Shape::Property, "property")
            .named(Naming::Fixed("this"))
            .refined(accessors),
        declare("event_declaration", Shape::Property, "event").refined(accessors),
        declare("event_field_declaration", Shape::Property, "event").refined(variables),
        declare("field_declaration", Shape::Field, "field").refined(variables),
        declare("enum_member_declaration", Shape::Field, "value"),
        treat("parameter", Shape::Plain).refined(super::java::component),
        treat("attribute_list", Shape::Attribute),
        treat("comment documentation_comment", Shape::Comment),
        treat("using_directive", Shape::Import),
        treat("verbatim_string_literal raw_string_literal interpolated_string_expression", Shape::Text),
    ],
    is_public,
    is_test: |site, declaration| {
        has_word(site.attributes(declaration), "Fact Theory Test TestCase TestFixture TestMethod TestClass")
    },
    ..Grammar::USUAL
};

fn spell(site: &Site, found: &mut Found, start: &str, field: &str) {
    let respell = |name: Name| Name { text: format!("{start}{}", name.text), ..name };
    found.names = site.names(site.field(field)).into_iter().map(respell).collect();
}

fn accessors<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    found.body = site.field("accessors").or_else(|| site.field("value"));
}

fn variables<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    let declarators = site.child("variable_declaration").into_iter().flat_map(parts);
    let declarators = declarators.filter(|part| part.kind() == "variable_declarator");
    found.names = site.names(declarators.filter_map(|declarator| declarator.child_by_field_name("name")));
}

fn is_public(site: &Site, declaration: &Declaration) -> bool {
    let modifiers = parts(site.node).filter(|part| part.kind() == "modifier");
    let stated = modifiers
        .map(|modifier| site.text(modifier))
        .find(|word| has_word(word, "public protected private internal"));
    stated.map_or(site.lent == Some(true) || declaration.category == Category::Group, |word| {
        has_word(word, "public protected")
    })
}
