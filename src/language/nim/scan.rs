//! Nim's declarations, read by indentation.

use std::ops::Range;

use bstr::ByteSlice;

use super::mask::{COMMENT, mask};
use crate::syntax::{Category, Declaration, Draft, Input, LONGEST_NAME, PassageKind, Role, is_word_byte};
use crate::terminal::one_line;

const ROUTINES: [&str; 7] = ["proc", "func", "method", "iterator", "converter", "template", "macro"];
const SECTIONS: [&str; 4] = ["type", "const", "let", "var"];
const IMPORTS: [&str; 4] = ["import", "from", "include", "export"];
const TESTS: [&str; 2] = ["suite", "test"];
const BRANCHES: [&str; 4] = ["when", "elif", "else", "of"];

/// What the lines indented under a statement are.
#[derive(Clone, Copy, PartialEq)]
enum Body {
    /// Statements of the module: under `when`, or a macro such as `since`.
    Module,
    /// Statements whose variables are local.
    Code,
    /// Entries of a `type`, `const`, `let` or `var` section.
    Section(&'static str),
    Fields,
    EnumValues,
    /// Nothing of interest: the rest of a value, or an example.
    Opaque,
}

struct Block {
    indent: usize,
    body: Body,
    /// The declarations that end where this block does.
    declared: Range<usize>,
    /// The innermost type or routine around the block's lines.
    owner: Option<usize>,
    is_local: bool,
    /// The import that ends where this block does.
    import: Option<usize>,
    /// It is a routine with no `=` so far.
    awaits_body: bool,
}

struct Scanner<'a> {
    source: &'a [u8],
    masked: &'a [u8],
    blocks: Vec<Block>,
    found: Vec<Declaration>,
    draft: Draft,
}

pub fn read(Input { text: source, .. }: Input) -> Draft {
    let mut draft = Draft::default();
    let masked = &mask(source, &mut draft);
    let mut scanner = Scanner { source, masked, blocks: Vec::new(), found: Vec::new(), draft };
    let mut at = if source.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let mut previous_end = 0;
    while at < masked.len() {
        let (end, is_closed) = statement_end(masked, at);
        if !is_closed {
            scanner.draft.doubts.push(at..end);
        }
        let indent = masked[at..end].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let start = scanner.skip_blanks(at..end);
        if start < end {
            scanner.close_blocks(indent, previous_end);
            scanner.statement(indent, start..end);
            previous_end = end;
        } else if masked.get(at + indent) == Some(&COMMENT) && scanner.is_documented_at(indent) {
            previous_end = end;
        }
        at = end + 1;
    }
    scanner.close_blocks(0, previous_end);
    Draft { declarations: scanner.found, ..scanner.draft }
}

/// The end of the line at `start`, or of a later one while a bracket is open, and whether all are closed there.
fn statement_end(masked: &[u8], start: usize) -> (usize, bool) {
    let mut depth = 0_usize;
    for (at, byte) in masked.iter().enumerate().skip(start) {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            // A bracket left open in an unfinished edit must not swallow the rest of the file.
            b'\n' if depth == 0 || starts_declaration(&masked[at + 1..]) => return (at, depth == 0),
            _ => {}
        }
    }
    (masked.len(), depth == 0)
}

fn starts_declaration(line: &[u8]) -> bool {
    keyword(&ROUTINES, line).or_else(|| keyword(&SECTIONS, line)).is_some()
}

fn keyword(keywords: &[&'static str], text: &[u8]) -> Option<&'static str> {
    let is_whole = |word: &&str| {
        text.strip_prefix(word.as_bytes())
            .is_some_and(|rest| !rest.first().is_some_and(|&next| is_word_byte(next)))
    };
    keywords.iter().copied().find(is_whole)
}

impl Scanner<'_> {
    fn skip_blanks(&self, text: Range<usize>) -> usize {
        let is_blank = |byte: &&u8| byte.is_ascii_whitespace() || **byte == COMMENT;
        text.start + self.masked[text].iter().take_while(is_blank).count()
    }

    /// The first of `wanted` outside brackets, or the end of `text`.
    fn find_outside_brackets(&self, text: Range<usize>, wanted: &[u8]) -> usize {
        let mut depth = 0_usize;
        let is_wanted = |byte: &u8| {
            let is_outside = depth == 0;
            depth = (depth + usize::from(b"([{".contains(byte)))
                .saturating_sub(usize::from(b")]}".contains(byte)));
            is_outside && wanted.contains(byte)
        };
        self.masked[text.clone()]
            .iter()
            .position(is_wanted)
            .map_or(text.end, |distance| text.start + distance)
    }

    /// Whether a comment at this indentation is inside the declaration before it.
    fn is_documented_at(&self, indent: usize) -> bool {
        let mut open = self.blocks.iter().rev().take(16).filter(|block| !block.declared.is_empty());
        open.next().is_some_and(|block| block.indent < indent)
    }

    fn close_blocks(&mut self, indent: usize, end: usize) {
        while let Some(block) = self.blocks.pop_if(|block| block.indent >= indent) {
            for declaration in &mut self.found[block.declared] {
                (declaration.span.end, declaration.is_forward) = (end, block.awaits_body);
            }
            block.import.into_iter().for_each(|start| self.draft.mark(PassageKind::Import, start..end));
        }
    }

    fn statement(&mut self, indent: usize, mut text: Range<usize>) {
        let (around, owner, is_local) = self
            .blocks
            .last()
            .map_or((Body::Module, None, false), |block| (block.body, block.owner, block.is_local));
        // A signature may go on over several lines, as it does before a pragma.
        let has_equals = |scanner: &Self| scanner.find_outside_brackets(text.clone(), b"=") < text.end;
        if self.blocks.last().is_some_and(|block| block.awaits_body) && has_equals(self) {
            self.blocks.last_mut().into_iter().for_each(|routine| routine.awaits_body = false);
        }
        let declared = self.found.len()..self.found.len();
        let mut block =
            Block { indent, body: around, declared, owner, is_local, import: None, awaits_body: false };
        let is_branch = around != Body::Opaque && keyword(&BRANCHES, &self.masked[text.clone()]).is_some();
        if is_branch {
            let colon = self.find_outside_brackets(text.clone(), b":");
            text.start = self.skip_blanks(text.end.min(colon + 1)..text.end);
        }
        if !text.is_empty() {
            block.body = match around {
                Body::Module | Body::Code => self.code(text, &mut block),
                Body::Section(kind) => self.entry(kind, text.start, text, &block),
                // A concept lists routines.
                Body::Fields
                    if keyword(&ROUTINES, &self.masked[text.clone()]).is_some()
                        && owner.is_some_and(|owner| {
                            self.source[self.found[owner].head.clone()].contains_str("concept")
                        }) =>
                {
                    self.code(text, &mut block)
                }
                Body::Fields => self.fields(text, &block),
                Body::EnumValues => self.enum_values(text, &block),
                Body::Opaque => Body::Opaque,
            };
        }
        let has_members = block.body != Body::Opaque;
        // The values in `Color = enum red, green` end with their line.
        block.declared.end =
            if has_members { self.found.len().min(block.declared.start + 1) } else { self.found.len() };
        if has_members && !block.declared.is_empty() && !matches!(around, Body::Fields | Body::EnumValues) {
            block.owner = Some(block.declared.start);
        }
        block.is_local |= block.body == Body::Code;
        self.blocks.push(block);
    }

    fn code(&mut self, text: Range<usize>, block: &mut Block) -> Body {
        let line = &self.masked[text.clone()];
        if let Some(kind) = keyword(&ROUTINES, line) {
            if self.declare(kind, text.start + kind.len()..text.end, text.clone(), block) {
                let head_end = self.find_outside_brackets(text.clone(), b"={");
                self.found.last_mut().into_iter().for_each(|routine| routine.head.end = head_end);
                block.awaits_body = self.find_outside_brackets(text.clone(), b"=") == text.end;
            }
            Body::Code
        } else if let Some(kind) = keyword(&SECTIONS, line) {
            let rest = self.skip_blanks(text.start + kind.len()..text.end)..text.end;
            if rest.is_empty() { Body::Section(kind) } else { self.entry(kind, text.start, rest, block) }
        } else if keyword(&["runnableExamples"], line).is_some() {
            Body::Opaque
        } else if keyword(&IMPORTS, line).is_some() {
            block.import = Some(text.start);
            Body::Opaque
        } else if let Some(kind) = keyword(&TESTS, line).filter(|_| line.contains(&b':')) {
            self.test(kind, text, block);
            Body::Code
        } else if block.is_local || keyword(&["block", "for", "while", "if", "try", "case"], line).is_some() {
            Body::Code
        } else {
            Body::Module
        }
    }

    /// `suite "title":` or `test "title":`
    fn test(&mut self, kind: &'static str, text: Range<usize>, block: &Block) {
        let start = self.skip_blanks(text.start + kind.len()..text.end);
        let colon = self.find_outside_brackets(start..text.end, b":");
        let [b'"', title @ .., b'"'] = self.source[start..colon].trim_ascii_end() else { return };
        let category = if kind == "suite" { Category::Group } else { Category::Routine };
        let mut test = Declaration::new(kind, category, one_line(title, LONGEST_NAME), text);
        (test.name_at, test.head.end, test.is_test) = (start, colon, true);
        block.owner.inspect(|&owner| test.place_inside(&self.found[owner]));
        self.found.push(test);
    }

    /// One entry of a section: `Name* = object`, `a*, b: int` or `(a, b) = pair`.
    fn entry(&mut self, kind: &'static str, start: usize, text: Range<usize>, block: &Block) -> Body {
        if kind != "type" {
            let is_tuple = self.masked[text.start] == b'(';
            let names = text.start + usize::from(is_tuple)..self.find_outside_brackets(text.clone(), b":=");
            if !block.is_local || self.masked[names.clone()].contains(&b'*') {
                self.declare_each(kind, names, Some(start..text.end), block);
            }
            return Body::Opaque;
        }
        if !self.declare(kind, text.clone(), start..text.end, block) {
            return Body::Opaque;
        }
        let value =
            self.skip_blanks(text.end.min(self.find_outside_brackets(text.clone(), b"=") + 1)..text.end);
        if keyword(&["enum"], &self.masked[value..text.end]).is_none() {
            return Body::Fields;
        }
        let inside = Block { owner: Some(self.found.len() - 1), declared: 0..0, ..*block };
        self.enum_values(value + "enum".len()..text.end, &inside)
    }

    fn fields(&mut self, mut text: Range<usize>, block: &Block) -> Body {
        if keyword(&["enum"], &self.masked[text.clone()]).is_some() {
            return self.enum_values(text.start + "enum".len()..text.end, block);
        }
        text.start += keyword(&["case"], &self.masked[text.clone()]).map_or(0, str::len);
        let colon = self.find_outside_brackets(text.clone(), b":");
        if colon < text.end && !starts_declaration(&self.masked[text.clone()]) {
            self.declare_each("field", text.start..colon, Some(text), block);
        }
        Body::Fields
    }

    fn enum_values(&mut self, text: Range<usize>, block: &Block) -> Body {
        self.declare_each("value", text, None, block);
        Body::EnumValues
    }

    /// Declares each of a comma-separated list. They share `span`, or each has its own.
    fn declare_each(
        &mut self,
        kind: &'static str,
        mut names: Range<usize>,
        span: Option<Range<usize>>,
        block: &Block,
    ) {
        while !names.is_empty() {
            let one = self.skip_blanks(names.clone())..self.find_outside_brackets(names.clone(), b",");
            self.declare(kind, one.clone(), span.clone().unwrap_or(one.clone()), block);
            names.start = one.end + 1;
        }
    }

    /// Declares the name at the start of `text`, if there is one.
    fn declare(&mut self, kind: &'static str, text: Range<usize>, span: Range<usize>, block: &Block) -> bool {
        let start = self.skip_blanks(text.clone());
        let end = start + self.masked[start..text.end].iter().take_while(|&&byte| is_word_byte(byte)).count();
        let name = self.source[start..end].to_str_lossy().replace(['`', ' '], "");
        if name.is_empty() || name == "_" {
            return false;
        }
        let category = match kind {
            "type" => Category::Type,
            _ if ROUTINES.contains(&kind) => Category::Routine,
            _ => Category::Value,
        };
        let mut declaration = Declaration::new(kind, category, name, span);
        declaration.name_at = start;
        declaration.public = self.masked[self.skip_blanks(end..text.end)..text.end].starts_with(b"*");
        if let Some(owner) = block.owner {
            declaration.place_inside(&self.found[owner]);
        }
        if matches!(kind, "field" | "value") {
            declaration.role = Role::Detail;
        }
        self.found.push(declaration);
        true
    }
}
