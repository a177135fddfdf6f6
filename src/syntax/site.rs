//! What a rule's function sees of a node, and what it may say about it.

use std::ops::Range;

use tree_sitter::Node;

use super::grammar::{Naming, Rule, Shape};
use super::{Declaration, LONGEST_NAME, Role, has_word};
use crate::terminal::one_line;

/// Words and attributes are looked for this far, so that many names in one statement stay linear.
const LONGEST_LEAD: usize = 2000;

/// A node, and what is around it.
pub struct Site<'a> {
    pub node: Node<'a>,
    pub parent: Option<Node<'a>>,
    /// How many of the nodes before it in its parent have a rule and are no comments.
    pub position: usize,
    pub(super) source: &'a [u8],
    pub owner: Option<&'a Declaration>,
    /// Variables here are local.
    pub in_code: bool,
    /// The visibility that a prefix, a label or the owner gives to what does not state its own.
    pub lent: Option<bool>,
}

pub struct Name {
    pub text: String,
    pub at: usize,
    /// Its own bytes, where it does not share those of the node.
    pub span: Option<Range<usize>>,
}

/// What a node declares.
pub struct Found<'a> {
    pub shape: Shape,
    pub word: &'static str,
    pub names: Vec<Name>,
    /// The signature ends where this starts.
    pub body: Option<Node<'a>>,
    /// An owner that the declaration names itself.
    pub owner: Option<&'a [u8]>,
    /// In place of the role that follows from its shape.
    pub role: Option<Role>,
    pub is_forward: bool,
    pub is_test: bool,
    /// The visibility of what is inside, or after a label.
    pub lends: Option<bool>,
    /// Top-level names that it makes public: `export { a }`.
    pub exports: Vec<Node<'a>>,
    /// Bytes that the grammar leaves as tokens, and that may hold declarations: the body of a macro.
    pub embedded: Vec<Range<usize>>,
}

impl<'a> Found<'a> {
    pub(super) fn by(rule: &Rule, site: &Site<'a>) -> Self {
        let node = site.node;
        let names = match rule.naming {
            Naming::Field(field) => site.names(site.field(field)),
            Naming::Each(field) => {
                let inner = |each: Node<'a>| each.child_by_field_name("name").unwrap_or(each);
                site.names(
                    node.children_by_field_name(field, &mut node.walk()).filter(Node::is_named).map(inner),
                )
            }
            Naming::Child(kind) => site.names(children(node).filter(|child| child.kind() == kind)),
            Naming::Fixed(text) => vec![Name { text: text.into(), at: node.start_byte(), span: None }],
            Naming::Unnamed => Vec::new(),
        };
        let body = || site.field("body").or_else(|| children(node).find(|it| it.kind().ends_with("_body")));
        let mut found = Self {
            shape: rule.shape,
            word: rule.word,
            body: if rule.word.is_empty() { None } else { body() },
            names,
            owner: None,
            role: None,
            is_forward: false,
            is_test: false,
            lends: None,
            exports: Vec::new(),
            embedded: Vec::new(),
        };
        if let Some(refine) = rule.refine {
            refine(site, &mut found);
        }
        found
    }

    /// Makes it a test or a group of them. A title that is no literal is a use of a name, and declares none.
    pub fn becomes_test(&mut self, site: &Site<'a>, word: &'static str, is_suite: bool, title: Node<'a>) {
        self.becomes(if is_suite { Shape::Suite } else { Shape::Routine }, word);
        (self.names, self.is_test) = (site.names([title]), true);
        self.role = (!title.kind().ends_with("string")).then_some(Role::Heading);
    }

    pub fn becomes(&mut self, shape: Shape, word: &'static str) {
        (self.shape, self.word) = (shape, word);
    }
}

impl<'a> Site<'a> {
    pub fn text(&self, node: Node) -> &'a [u8] {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    pub fn field(&self, name: &str) -> Option<Node<'a>> {
        self.node.child_by_field_name(name)
    }

    /// Empty if the node lacks the field.
    pub fn field_text(&self, name: &str) -> &'a [u8] {
        self.field(name).map(|node| self.text(node)).unwrap_or_default()
    }

    pub fn child(&self, kind: &str) -> Option<Node<'a>> {
        children(self.node).find(|child| child.kind() == kind)
    }

    pub fn parent_kind(&self) -> &str {
        self.parent.as_ref().map_or("", |parent| parent.kind())
    }

    /// The text of each node as a name, without quotes or the mark of a raw identifier.
    pub fn names(&self, nodes: impl IntoIterator<Item = Node<'a>>) -> Vec<Name> {
        let name = |node: Node| {
            let text = match self.text(node) {
                [open @ (b'"' | b'\'' | b'`'), inside @ .., close] if open == close => inside,
                text => text.strip_prefix(b"r#").unwrap_or(text),
            };
            Name { text: one_line(text, LONGEST_NAME), at: node.start_byte(), span: None }
        };
        nodes.into_iter().map(name).filter(|name| !name.text.is_empty()).collect()
    }

    /// Whether one of these words stands before the name, after any attributes.
    pub fn says(&self, declaration: &Declaration, words: &str) -> bool {
        has_word(self.lead(declaration.head.start..declaration.name_at), words)
    }

    /// The attributes and decorators before the name, and the words between them.
    pub fn attributes(&self, declaration: &Declaration) -> &'a [u8] {
        self.lead(declaration.span.start..declaration.head.start)
    }

    pub fn head(&self, declaration: &Declaration) -> &'a [u8] {
        self.lead(declaration.head.clone())
    }

    fn lead(&self, span: Range<usize>) -> &'a [u8] {
        self.source.get(span.start..span.end.min(span.start + LONGEST_LEAD)).unwrap_or_default()
    }
}

/// Named and unnamed.
pub fn children(node: Node) -> impl Iterator<Item = Node> {
    let mut cursor = node.walk();
    let mut has_more = cursor.goto_first_child();
    std::iter::from_fn(move || {
        let child = has_more.then(|| cursor.node());
        has_more = has_more && cursor.goto_next_sibling();
        child
    })
}

/// Named, and no comments.
pub fn parts(node: Node) -> impl Iterator<Item = Node> {
    children(node).filter(|child| child.is_named() && !child.is_extra())
}

/// The last node that `step` leads to.
pub fn innermost<'a>(node: Node<'a>, step: impl Fn(Node<'a>) -> Option<Node<'a>>) -> Node<'a> {
    std::iter::successors(Some(node), |&node| step(node)).last().unwrap_or(node)
}

/// The nodes that a pattern binds. `inside` gives what to look into, or `None` for a node that is a name.
pub fn bound<'a>(
    pattern: Option<Node<'a>>,
    inside: impl Fn(Node<'a>) -> Option<Vec<Node<'a>>>,
) -> Vec<Node<'a>> {
    let (mut names, mut pending) = (Vec::new(), Vec::from_iter(pattern));
    while let Some(node) = pending.pop() {
        match inside(node) {
            Some(inner) => pending.extend(inner.into_iter().rev()),
            None => names.push(node),
        }
    }
    names
}

/// For a routine that is only a signature when it has no body.
pub fn forward_without_body(_: &Site, found: &mut Found) {
    found.is_forward = found.body.is_none();
}
