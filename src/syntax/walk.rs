//! One walk of a tree, guided by the grammar's rules.

use std::ops::Range;

use bstr::ByteSlice;
use tree_sitter::{Node, Tree};

use super::grammar::{Blocks, Grammar, Rule, Shape};
use super::site::{Found, Site, children};
use super::{Category, Declaration, Draft, Input, PassageKind, Role, has_word, is_among};

/// How far to look for the end of a signature that has no body.
const LONGEST_HEAD: usize = 1000;

/// What a node's descendants inherit from it.
#[derive(Clone, Copy, Default)]
pub struct Context {
    owner: Option<usize>,
    in_code: bool,
    in_routine: bool,
    /// Nothing here is a declaration: the arguments of a decorator, an import.
    is_mute: bool,
    lent: Option<bool>,
}

/// A node whose children are being walked.
#[derive(Default)]
struct Frame<'t> {
    node: Option<Node<'t>>,
    context: Context,
    /// Where the range and the signature of the next declaration start, if before its node.
    prefix: Option<(usize, usize)>,
    /// Where the attributes before the next child start.
    attributes: Option<usize>,
    /// What the last child declared.
    declared: Option<usize>,
    visited: usize,
}

/// What trees gave. The draft's doubts are their errors.
#[derive(Default)]
pub struct Harvest {
    pub draft: Draft,
    /// Names that are exported apart from their declarations.
    pub exports: Vec<Range<usize>>,
    /// Bytes still to be parsed, and where they stand.
    pub embedded: Vec<(Range<usize>, Context)>,
    /// Errors in those, which a cut into statements cannot mend.
    pub embedded_doubts: Vec<Range<usize>>,
}

pub struct Walker<'a> {
    grammar: &'a Grammar,
    source: &'a [u8],
    keywords: &'a str,
    /// Indexed by kind id, and filled as kinds are met.
    rules: Vec<Option<Option<&'a Rule>>>,
}

impl<'a> Walker<'a> {
    pub fn new(grammar: &'a Grammar, language: &tree_sitter::Language, input: Input<'a>) -> Self {
        Self {
            grammar,
            source: input.text,
            keywords: input.keywords,
            rules: vec![None; language.node_kind_count()],
        }
    }

    /// No recursion: a tree can be as deep as its file is long.
    pub fn walk(&mut self, tree: &Tree, context: Context, harvest: &mut Harvest) {
        let has_errors = tree.root_node().has_error();
        let (mut cursor, mut frames) = (tree.walk(), vec![Frame { context, ..Frame::default() }]);
        while let Some(around) = frames.last_mut() {
            let node = cursor.node();
            let in_body = |owner: usize| harvest.draft.declarations[owner].head.end <= node.start_byte();
            if has_errors
                && is_flaw(node)
                && !(around.context.in_code
                    && around.context.owner.is_none_or(in_body)
                    && self.is_slight(node))
            {
                harvest.draft.doubts.push(node.byte_range());
            }
            let inside = match self.rule(node) {
                Some(rule) => self.visit(node, rule, around, harvest),
                None => {
                    around.attributes = None;
                    Frame { node: Some(node), context: around.context, ..Frame::default() }
                }
            };
            if node.child_count() > 0 && cursor.goto_first_child() {
                frames.push(inside);
                continue;
            }
            while !cursor.goto_next_sibling() && frames.pop().is_some() && cursor.goto_parent() {}
        }
    }

    /// Whether an error in code leaves every range as it is, and hides no declaration.
    fn is_slight(&self, flaw: Node) -> bool {
        let text = if flaw.is_missing() {
            flaw.kind().as_bytes()
        } else {
            self.source.get(flaw.byte_range()).unwrap_or_default()
        };
        self.grammar.blocks == Blocks::Braces
            && text.len() < LONGEST_HEAD
            && text.find_byteset(b"{}<\n\"'`").is_none()
            && !has_word(text, self.keywords)
    }

    fn rule(&mut self, node: Node) -> Option<&'a Rule> {
        let rules = self.grammar.rules;
        let find =
            || rules.iter().find(|rule| node.is_named() && is_among(node.kind().as_bytes(), rule.nodes));
        *self.rules.get_mut(usize::from(node.kind_id()))?.get_or_insert_with(find)
    }

    fn visit<'t>(
        &mut self,
        node: Node<'t>,
        rule: &Rule,
        around: &mut Frame<'t>,
        harvest: &mut Harvest,
    ) -> Frame<'t> {
        let Context { owner, in_code, lent, is_mute, .. } = around.context;
        let mut inside = Frame { node: Some(node), context: around.context, ..Frame::default() };
        let owner = owner.map(|owner| &harvest.draft.declarations[owner]);
        let site = Site {
            node,
            parent: around.node,
            position: around.visited,
            source: self.source,
            owner,
            in_code,
            lent,
        };
        let found = Found::by(rule, &site);
        let Found { shape, lends, .. } = found;
        harvest.exports.extend(found.exports.iter().map(Node::byte_range));
        harvest.embedded.extend(found.embedded.iter().map(|span| (span.clone(), around.context)));
        let is_local = in_code && matches!(shape, Shape::Variable | Shape::Field);
        let declarations = match category_of(shape).filter(|_| !is_mute && !is_local) {
            Some(category) => self.declarations(&site, found, category, around),
            None => Vec::new(),
        };
        let draft = &mut harvest.draft;
        match shape {
            Shape::Comment => {
                self.mark_comment(node.byte_range(), draft);
                return inside;
            }
            Shape::Attribute => {
                around.attributes.get_or_insert(node.start_byte());
                inside.context.is_mute = true;
                return inside;
            }
            Shape::Docstring => draft.mark(PassageKind::Docstring, node.byte_range()),
            Shape::Text if self.source.get(node.byte_range()).is_some_and(|text| text.contains(&b'\n')) => {
                draft.mark(PassageKind::Text, node.byte_range());
            }
            Shape::Import => {
                let start = around.prefix.map(|(start, _)| start).or(around.attributes);
                draft.mark(PassageKind::Import, start.unwrap_or(node.start_byte())..node.end_byte());
                inside.context.is_mute = true;
            }
            Shape::Prefix => {
                inside.prefix = Some(self.starts(node, around));
                inside.context.lent = lends.or(lent);
            }
            Shape::Misread => draft.doubts.push(node.byte_range()),
            Shape::Label => around.context.lent = lends,
            Shape::Accessor => {
                if let Some(before) = around.declared.map(|index| &mut draft.declarations[index]) {
                    (before.span.end, before.role) = (node.end_byte(), Role::Item);
                }
            }
            _ => {}
        }
        (around.attributes, around.visited) = (None, around.visited + 1);
        if category_of(shape).is_some() {
            // Only the first of `const a = 1, b = 2` is next to its prefix.
            around.prefix = None;
            around.declared = (!declarations.is_empty()).then_some(draft.declarations.len());
        }
        let context = &mut inside.context;
        // In `enum { a, b }`, neither is the owner of what follows.
        if let [only] = &declarations[..]
            && only.span.end == node.end_byte()
        {
            context.owner = around.declared;
        }
        match shape {
            Shape::Routine | Shape::Suite | Shape::Code | Shape::Accessor => {
                (context.in_code, context.lent) = (true, None);
                context.in_routine |= shape != Shape::Code;
            }
            Shape::Type | Shape::Module | Shape::Extension => {
                (context.in_code, context.lent) = (false, lends)
            }
            _ if !declarations.is_empty() => context.lent = lends,
            _ => {}
        }
        draft.declarations.extend(declarations);
        inside
    }

    /// Parts the comments that were joined for the parser.
    fn mark_comment(&self, span: Range<usize>, draft: &mut Draft) {
        let text = self.source.get(span.clone()).unwrap_or_default();
        if !text.starts_with_str(self.grammar.line_comment) {
            return draft.mark(PassageKind::Comment, span);
        }
        let mut end = span.start;
        for line in text.lines_with_terminator() {
            end += line.len();
            if let length @ 1.. = line.trim_ascii_start().len() {
                draft.mark(PassageKind::Comment, end - length..end);
            }
        }
    }

    /// Where the range and the signature of a declaration start.
    fn starts(&mut self, node: Node, around: &Frame) -> (usize, usize) {
        around.prefix.unwrap_or_else(|| {
            let start = node.start_byte();
            (around.attributes.unwrap_or(start), self.after_attributes(node).unwrap_or(start))
        })
    }

    fn after_attributes(&mut self, node: Node) -> Option<usize> {
        children(node).find_map(|child| match self.rule(child).map(|rule| rule.shape) {
            Some(Shape::Attribute | Shape::Comment) => None,
            Some(Shape::Modifiers) => self.after_attributes(child),
            _ => Some(child.start_byte()),
        })
    }

    fn declarations(
        &mut self,
        site: &Site,
        found: Found,
        category: Category,
        around: &Frame,
    ) -> Vec<Declaration> {
        if found.names.is_empty() {
            return Vec::new();
        }
        let (start, head_start) = self.starts(site.node, around);
        let head_end =
            found.body.map_or_else(|| self.head_end(site.node, category), |body| body.start_byte());
        let is_member = site.owner.is_some_and(|owner| {
            owner.category == Category::Type || (owner.role == Role::Heading && !owner.is_test)
        });
        let role = found.role.unwrap_or(match found.shape {
            Shape::Extension => Role::Heading,
            Shape::Field => Role::Detail,
            Shape::Variable if is_member => Role::Detail,
            Shape::Variable | Shape::Property if around.context.in_routine => Role::Detail,
            _ => Role::Item,
        });
        let declare = |name: super::site::Name| {
            let span = name.span.clone().unwrap_or(start..site.node.end_byte());
            let mut declaration = Declaration::new(found.word, category, name.text, span);
            declaration.head = name.span.unwrap_or(head_start..head_end.max(head_start));
            (declaration.name_at, declaration.role, declaration.is_forward) =
                (name.at, role, found.is_forward);
            site.owner.inspect(|owner| declaration.place_inside(owner));
            found.owner.inspect(|&owner| declaration.qualify(owner));
            declaration.public =
                !around.context.in_routine && !found.is_test && (self.grammar.is_public)(site, &declaration);
            declaration.is_test = found.is_test || (self.grammar.is_test)(site, &declaration);
            declaration
        };
        found.names.into_iter().map(declare).collect()
    }

    /// Where the signature of a node without a body ends.
    fn head_end(&mut self, node: Node, category: Category) -> usize {
        let start = self.after_attributes(node).unwrap_or(node.start_byte());
        let text = self.source.get(start..node.end_byte().min(start + LONGEST_HEAD)).unwrap_or_default();
        let end = match category {
            Category::Value => text.find_byte(b'\n'),
            _ => ["{\n", "{\r", ";\n", ";\r"].iter().filter_map(|end| text.find(end)).min(),
        };
        start + end.unwrap_or(text.len())
    }
}

/// An error, or the parent of a missing token that the grammar hides.
fn is_flaw(node: Node) -> bool {
    node.is_error() || (node.has_error() && !children(node).any(|child| child.has_error()))
}

fn category_of(shape: Shape) -> Option<Category> {
    match shape {
        Shape::Routine => Some(Category::Routine),
        Shape::Type => Some(Category::Type),
        Shape::Module | Shape::Suite | Shape::Extension => Some(Category::Group),
        Shape::Variable | Shape::Property | Shape::Field => Some(Category::Value),
        _ => None,
    }
}
