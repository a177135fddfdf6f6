//! Declarations from a tree-sitter parse: one walk of the tree, guided by the grammar's table.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::grammars::{Grammar, Rule, Shape};
use super::{Declaration, LONGEST_OWNER, Role};
use crate::language::Language;
use crate::terminal::one_line;

const LONGEST_PREFIX: usize = "export default declare const ".len();
const FUNCTION_VALUES: [&str; 3] = ["arrow_function", "function_expression", "generator_function"];

/// What a node's descendants inherit from it.
#[derive(Clone, Copy, Default)]
struct Context {
    owner: Option<usize>,
    in_code: bool,
    in_routine: bool,
    /// Declarations are public without saying so: in a trait, or after `export`.
    lends_visibility: bool,
    /// Where the `export` or `const`, and the decorators, before a child declaration start.
    prefix: Option<usize>,
    decorators: Option<usize>,
}

struct Walker<'a> {
    language: Language,
    source: &'a [u8],
    found: Vec<Declaration>,
    /// Names exported apart from their declarations: `export { a }`, `module.exports = { a }`.
    exported: HashSet<&'a [u8]>,
}

/// The declarations, and whether the tree has errors. `None` if the parse takes longer than `time`.
pub fn declarations(grammar: Grammar, source: &[u8], time: Duration) -> Option<(Vec<Declaration>, bool)> {
    let tree = best_parse(grammar, source, Instant::now() + time)?;
    // Indexed by kind id, and filled as kinds are met.
    let mut rules = vec![None; tree.language().node_kind_count()];
    let mut walker =
        Walker { language: grammar.language, source, found: Vec::new(), exported: HashSet::new() };
    // No recursion: a tree can be as deep as its file is long.
    let (mut cursor, mut contexts) = (tree.walk(), vec![Context::default()]);
    while let Some(&around) = contexts.last() {
        let node = cursor.node();
        let find_rule = || grammar.rules.iter().find(|rule| node.is_named() && rule.0 == node.kind());
        let rule =
            rules.get_mut(usize::from(node.kind_id())).and_then(|slot| *slot.get_or_insert_with(find_rule));
        let inside = match rule {
            Some(rule) => walker.visit(node, rule, around),
            None => Context { prefix: None, decorators: None, ..around },
        };
        if cursor.goto_first_child() {
            contexts.push(inside);
            continue;
        }
        while !cursor.goto_next_sibling() && contexts.pop().is_some() && cursor.goto_parent() {}
    }
    Some((walker.finish(), tree.root_node().has_error()))
}

fn best_parse(grammar: Grammar, source: &[u8], deadline: Instant) -> Option<Tree> {
    let mut best: Option<Tree> = None;
    for language in grammar.parsers {
        let mut parser = Parser::new();
        parser.set_language(&language()).ok()?;
        let mut in_time = |_: &ParseState| {
            if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut in_time);
        let tree = parser.parse_with_options(
            &mut |at, _| source.get(at..).unwrap_or_default(),
            None,
            Some(options),
        )?;
        if !tree.root_node().has_error() {
            return Some(tree);
        }
        if best.as_ref().is_none_or(|best| damage(&tree) < damage(best)) {
            best = Some(tree);
        }
    }
    best
}

/// Bytes in the top-level nodes that have errors.
fn damage(tree: &Tree) -> usize {
    let root = tree.root_node();
    root.children(&mut root.walk()).filter(Node::has_error).map(|node| node.byte_range().len()).sum()
}

impl<'a> Walker<'a> {
    fn text(&self, node: Node) -> &'a [u8] {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    fn visit(&mut self, node: Node, &Rule(_, kind, field, shape): &Rule, around: Context) -> Context {
        let plain = Context { prefix: None, decorators: None, ..around };
        self.note_exports(node);
        let value = node.child_by_field_name("value").or_else(|| node.child_by_field_name("right"));
        let function = value.filter(|value| FUNCTION_VALUES.contains(&value.kind()));
        let (kind, shape) = match shape {
            Shape::Prefix => {
                let lends_visibility =
                    node.kind() == "export_statement" || (around.prefix.is_some() && around.lends_visibility);
                return Context {
                    prefix: around.prefix.or(Some(node.start_byte())),
                    lends_visibility,
                    ..plain
                };
            }
            Shape::Decorators => return Context { decorators: Some(node.start_byte()), ..plain },
            Shape::Closure => return Context { in_code: true, lends_visibility: false, ..plain },
            Shape::Variable | Shape::Binding | Shape::Part if function.is_some() => {
                ("function", Shape::Routine)
            }
            Shape::Binding => return plain,
            Shape::Variable if around.in_code => return plain,
            // `struct point p;` only uses the type.
            _ if node.kind().ends_with("_specifier") && node.child_by_field_name("body").is_none() => {
                return plain;
            }
            _ => (kind, shape),
        };
        let first = self.found.len();
        let body = function.unwrap_or(node).child_by_field_name("body");
        for field in node.children_by_field_name(field, &mut node.walk()) {
            for name in if shape == Shape::Extension { vec![base_type(field)] } else { names_in(field) } {
                let whole = if node.kind() == "enum_body" { name } else { node };
                // Only the first of `const a = 1, b = 2` is next to its prefix.
                let start = around
                    .prefix
                    .filter(|prefix| whole.start_byte() - prefix < LONGEST_PREFIX)
                    .unwrap_or(whole.start_byte());
                let span = around.decorators.unwrap_or(start)..whole.end_byte();
                let mut declaration = Declaration::new(kind, one_line(self.text(name), 256), span);
                declaration.head =
                    start..body.map_or_else(|| self.signature_end(whole, shape), |body| body.start_byte());
                self.place(&mut declaration, node, shape, around);
                self.found.push(declaration);
            }
        }
        let is_routine = shape == Shape::Routine;
        // In `a = b = 1`, `b` is not a member of `a`.
        let is_owner =
            self.found.len() > first && (shape != Shape::Variable || self.language != Language::Python);
        Context {
            owner: if is_owner && node.kind() != "enum_body" { Some(first) } else { around.owner },
            in_code: is_routine || (around.in_code && shape != Shape::Container),
            in_routine: around.in_routine || is_routine,
            lends_visibility: matches!(node.kind(), "trait_item" | "enum_item")
                || node.child_by_field_name("trait").is_some(),
            ..plain
        }
    }

    /// Where the signature of a node without a body ends.
    fn signature_end(&self, node: Node, shape: Shape) -> usize {
        let text = self.text(node);
        let start = &text[..text.len().min(1000)];
        let ends: &[u8] = if shape == Shape::Variable && self.language != Language::C { b"\n" } else { b"{" };
        // `typedef struct { … } name` has its name last.
        let end = start.find_byteset(ends).filter(|_| node.kind() != "type_definition");
        node.start_byte() + end.unwrap_or(start.len())
    }

    fn place(&self, declaration: &mut Declaration, node: Node, shape: Shape, around: Context) {
        let owner = around.owner.map(|owner| &self.found[owner]);
        if let Some(owner) = owner {
            declaration.place_inside(owner);
        } else if let Some(receiver) =
            node.child_by_field_name("receiver").and_then(|list| list.named_child(0))
        {
            declaration.owner = Some(one_line(self.text(base_type(receiver)), LONGEST_OWNER));
        }
        let is_attribute = shape == Shape::Variable && owner.is_some_and(|owner| owner.kind == "class");
        if around.in_routine || shape == Shape::Part || is_attribute {
            declaration.role = Role::Detail;
        } else if shape == Shape::Extension {
            declaration.role = Role::Heading;
        }
        let head = &self.source[declaration.head.clone()];
        let head = &head[..head.len().min(100)];
        let has_word = |word: &str| head.fields().take(3).any(|own| own == word.as_bytes());
        let name = &declaration.name;
        declaration.public = match self.language {
            Language::Rust if declaration.kind == "macro" => self.source
                [node.start_byte().saturating_sub(200)..node.start_byte()]
                .contains_str("#[macro_export"),
            Language::Rust => {
                head.starts_with(b"pub ") || around.lends_visibility || shape == Shape::Extension
            }
            Language::Python => !name.starts_with('_') || name.ends_with("__"),
            Language::Go => name.starts_with(char::is_uppercase),
            Language::C => !has_word("static"),
            _ if owner.is_some() => !(name.starts_with('#') || has_word("private") || has_word("protected")),
            _ => {
                around.lends_visibility
                    || head.starts_with(b"exports.")
                    || head.starts_with(b"module.exports")
            }
        };

        if head.starts_with(b"const ") || head.starts_with(b"export const ") {
            declaration.kind = declaration.kind.replace("var", "const");
        }
    }

    fn note_exports(&mut self, node: Node) {
        let listed = match node.kind() {
            "export_statement" if node.child_by_field_name("source").is_none() => {
                node.named_child(0).filter(|child| matches!(child.kind(), "export_clause" | "identifier"))
            }
            "assignment_expression"
                if [&b"module.exports"[..], b"exports."]
                    .iter()
                    .any(|start| self.text(node).starts_with(start)) =>
            {
                node.child_by_field_name("right")
                    .filter(|value| matches!(value.kind(), "object" | "identifier"))
            }
            _ => None,
        };
        let Some(listed) = listed else { return };
        self.exported.insert(self.text(listed));
        for entry in listed.named_children(&mut listed.walk()) {
            let name = entry.child_by_field_name("name").or_else(|| entry.child_by_field_name("value"));
            self.exported.insert(self.text(name.unwrap_or(entry)));
        }
    }

    /// Settles visibility: a member is public only if all that encloses it is.
    fn finish(mut self) -> Vec<Declaration> {
        let mut enclosing: Vec<bool> = Vec::new();
        for declaration in &mut self.found {
            declaration.public |=
                declaration.depth == 0 && self.exported.contains(declaration.name.as_bytes());
            enclosing.truncate(declaration.depth);
            declaration.public &= enclosing.last().is_none_or(|&public| public);
            enclosing.push(declaration.public);
        }
        self.found
    }
}

/// The identifiers that a name, pattern or C declarator binds.
fn names_in(node: Node) -> Vec<Node> {
    let (mut names, mut pending) = (Vec::new(), vec![node]);
    while let Some(node) = pending.pop() {
        let kind = node.kind();
        let inner = match kind {
            "member_expression" => "property",
            "pair_pattern" => "value",
            "assignment_pattern" | "object_assignment_pattern" => "left",
            _ => "declarator",
        };
        if kind.contains("identifier") || matches!(kind, "primitive_type" | "string") {
            names.push(node);
        } else if let Some(inner) = node.child_by_field_name(inner) {
            pending.push(inner);
        } else if matches!(kind, "type" | "generic_type") {
            pending.extend(node.named_child(0));
        } else if kind.contains("pattern") || kind.ends_with("declarator") {
            let first = pending.len();
            pending.extend(node.named_children(&mut node.walk()));
            pending[first..].reverse();
        }
    }
    names
}

/// `Stack` in `&mut Stack<T>` or `(s *Stack[T])`.
fn base_type(mut node: Node) -> Node {
    while let Some(inner) = match node.kind() {
        "scoped_type_identifier" => node.child_by_field_name("name"),
        "pointer_type" => node.child_by_field_name("type").or_else(|| node.named_child(0)),
        _ => node.child_by_field_name("type"),
    } {
        node = inner;
    }
    node
}
