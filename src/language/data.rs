//! The keys of JSON, YAML and TOML. A key's owner is the whole path to it, such as `jobs.test.steps[2]`.

use std::collections::HashMap;

use bstr::ByteSlice;
use tree_sitter::Node;

use super::clue::Clues;
use super::{Descriptor, Reader};
use crate::syntax::grammar::{Blocks, Grammar, Naming, Shape, declare, dialect, treat};
use crate::syntax::site::{Found, Name, Site, bound, parts};
use crate::syntax::{Draft, Input, LONGEST_NAME, Role, past_indentations};

pub static JSON: Descriptor =
    data("json", &["json", "jsonc", "json5"], Reader::Parser(|input| read(&JSON_GRAMMAR, input)));
pub static YAML: Descriptor =
    data("yaml", &["yaml", "yml"], Reader::Parser(|input| read(&YAML_GRAMMAR, input)));
pub static TOML: Descriptor = data("toml", &["toml"], Reader::Parser(|input| read(&TOML_GRAMMAR, input)));

const fn data(name: &'static str, suffixes: &'static [&'static str], reader: Reader) -> Descriptor {
    let clues = Clues {
        looks_declared: |sides| {
            sides.precedes(":=]")
                || ["\":", "\" :", "\" =", "':"].iter().any(|end| sides.after.starts_with_str(end))
        },
        ..Clues::NONE
    };
    Descriptor { clues, ..Descriptor::new(name, suffixes, reader) }
}

const KEY: &str = "key";
/// An entry of a list that has keys of its own. Its name is its index.
const ENTRY: &str = "entry";
/// `[[name]]`, which is a key and an entry at once.
const LISTED_TABLE: &str = "listed";

/// JavaScript's grammar reads JSON as people write it: with comments, trailing commas and bare keys.
static JSON_GRAMMAR: Grammar = Grammar {
    dialects: &[dialect(|| tree_sitter_javascript::LANGUAGE.into())],
    rules: &[
        declare("pair", Shape::Property, KEY).named(Naming::Field("key")),
        treat("object array string number true false null unary_expression", Shape::Plain).refined(
            |site, found| entry(site, found, site.parent_kind() == "array" && site.node.kind() == "object"),
        ),
        treat("comment", Shape::Comment),
    ],
    ..Grammar::USUAL
};

static YAML_GRAMMAR: Grammar = Grammar {
    dialects: &[dialect(|| tree_sitter_yaml::LANGUAGE.into())],
    rules: &[
        declare("block_mapping_pair flow_pair", Shape::Property, KEY).named(Naming::Field("key")),
        treat("block_sequence_item", Shape::Plain)
            .refined(|site, found| entry(site, found, parts(site.node).any(holds_mapping))),
        treat("flow_node", Shape::Plain).refined(|site, found| {
            entry(site, found, site.parent_kind() == "flow_sequence" && holds_mapping(site.node))
        }),
        treat("comment", Shape::Comment),
        treat("block_scalar double_quote_scalar single_quote_scalar", Shape::Text),
    ],
    blocks: Blocks::Indentation,
    line_comment: "#",
    // A mapping and a list may share a column.
    too_deep: |text| past_indentations(text, b"-?:", 125),
    ..Grammar::USUAL
};

static TOML_GRAMMAR: Grammar = Grammar {
    dialects: &[dialect(|| tree_sitter_toml_ng::LANGUAGE.into())],
    rules: &[
        declare("pair table", Shape::Property, KEY).refined(dotted_key),
        declare("table_array_element", Shape::Property, LISTED_TABLE).refined(dotted_key),
        treat("inline_table", Shape::Plain)
            .refined(|site, found| entry(site, found, site.parent_kind() == "array")),
        treat("string", Shape::Text),
        treat("array integer float boolean", Shape::Plain),
        treat("comment", Shape::Comment),
    ],
    blocks: Blocks::Unmarked,
    line_comment: "#",
    ..Grammar::USUAL
};

fn holds_mapping(node: Node) -> bool {
    parts(node).any(|part| part.kind().ends_with("_mapping"))
}

fn entry(site: &Site, found: &mut Found, is_entry: bool) {
    if is_entry {
        found.becomes(Shape::Property, ENTRY);
        found.names = vec![Name { text: site.position.to_string(), at: site.node.start_byte(), span: None }];
    }
}

fn dotted_key<'a>(site: &Site<'a>, found: &mut Found<'a>) {
    let inside = |node: Node<'a>| (node.kind() == "dotted_key").then(|| parts(node).collect());
    let key = parts(site.node).next().filter(|key| key.kind().ends_with("_key"));
    let join = |path: Name, step: Name| Name { text: path.text + "." + &step.text, ..path };
    found.names = Vec::from_iter(site.names(bound(key, inside)).into_iter().reduce(join));
}

/// A key whose own keys are being read.
struct Holder {
    path: String,
    in_list: bool,
    next_index: usize,
}

fn read(grammar: &Grammar, input: Input) -> Option<Draft> {
    let mut draft = grammar.read(input)?;
    let mut holders = vec![Holder { path: String::new(), in_list: false, next_index: 0 }];
    let mut listed_tables: HashMap<String, usize> = HashMap::new();
    for key in &mut draft.declarations {
        holders.truncate(key.depth + 1);
        let holder = holders.last_mut()?;
        let is_listed = key.kind != KEY;
        if key.kind == ENTRY {
            // Where a list had to be read in pieces, each entry was the first of its piece.
            let index = holder.next_index.max(key.name.parse().unwrap_or(0));
            (key.name, holder.next_index) = (format!("[{index}]"), index + 1);
        } else if key.kind == LISTED_TABLE {
            let index = listed_tables.entry(key.name.clone()).and_modify(|index| *index += 1).or_default();
            key.name = format!("{}[{index}]", key.name);
        }
        key.kind = "".into();
        key.owner = Some(holder.path.clone()).filter(|path| !path.is_empty());
        // The entries of a list are alike, so outlines give each one line.
        key.role = if holder.in_list { Role::Detail } else { Role::Item };
        let (path, in_list) = (key.path(), holder.in_list || is_listed);
        let path = path[path.ceil_char_boundary(path.len().saturating_sub(LONGEST_NAME))..].to_owned();
        holders.push(Holder { path, in_list, next_index: 0 });
    }
    Some(draft)
}
