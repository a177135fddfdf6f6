//! The agents that a workflow's script starts. It can do nothing else, and their tool calls pass the hook.

use std::collections::BTreeSet;

use tree_sitter::{Node, Parser};

/// The client refuses a longer script.
const LONGEST_SCRIPT: usize = 512 << 10;
/// Other ways to `agent`, or to options that are not written in its call.
const DETOURS: [&str; 8] =
    ["workflow", "eval", "Function", "globalThis", "constructor", "prototype", "__proto__", "getPrototypeOf"];

#[derive(Default)]
pub struct Agents {
    pub kinds: BTreeSet<String>,
    pub are_isolated: bool,
}

/// `None` unless each use of `agent` is a call whose options are written out.
pub fn agents_of(script: &str) -> Option<Agents> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_javascript::LANGUAGE.into()).ok()?;
    let tree = (script.len() <= LONGEST_SCRIPT).then(|| parser.parse(script, None))??;
    let mut pending = vec![Some(tree.root_node()).filter(|root| !root.has_error())?];
    let mut agents = Agents::default();
    while let Some(node) = pending.pop() {
        let (text, is_name) = (&script[node.byte_range()], node.kind().ends_with("identifier"));
        let names_a_variable = is_name && node.kind() != "property_identifier";
        let is_detour = match node.kind() {
            "this" | "import" | "with_statement" => true,
            _ => is_name && (text.contains('\\') || DETOURS.contains(&text)),
        };
        if is_detour || (names_a_variable && text == "agent") {
            return None;
        }
        let callee =
            node.child_by_field_name("function").filter(|callee| &script[callee.byte_range()] == "agent");
        if callee.is_some() {
            agents.add(node.child_by_field_name("arguments")?, script)?;
        }
        pending.extend(parts(node).into_iter().filter(|part| Some(*part) != callee));
    }
    Some(agents)
}

fn parts(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|part| !part.is_extra()).collect()
}

impl Agents {
    fn add(&mut self, arguments: Node, script: &str) -> Option<()> {
        let plain = |node: Node| {
            let text = script[node.byte_range()].trim_matches(['"', '\'']);
            let is_plain =
                matches!(node.kind(), "string" | "property_identifier" | "shorthand_property_identifier");
            (is_plain && !text.contains('\\')).then_some(text)
        };
        let options = match parts(arguments)[..] {
            _ if arguments.kind() != "arguments" => return None,
            [prompt, ..] if prompt.kind() == "spread_element" => return None,
            [_] => Vec::new(),
            [_, options] if options.kind() == "object" => parts(options),
            _ => return None,
        };
        for option in options {
            let text = || option.child_by_field_name("value").and_then(plain);
            match plain(option.child_by_field_name("key").unwrap_or(option))? {
                "isolation" => self.are_isolated |= !text()?.is_empty(),
                "agentType" => drop(self.kinds.insert(text()?.to_owned())),
                "__proto__" => return None,
                _ => {}
            }
        }
        Some(())
    }
}
