//! The forms of a NIF file. Line information may come before a node, as in the 2024 and 2026 formats,
//! or after it.

use bstr::ByteSlice;

use super::clue::Clues;
use super::{Descriptor, Reader};
use crate::syntax::{Category, Declaration, Draft, PassageKind, Role};
use crate::terminal::printable;

pub static NIF: Descriptor = Descriptor {
    clues: Clues {
        looks_declared: |sides| {
            sides.ends_lead(":") || sides.lead.contains_str("(proc") || sides.lead.contains_str("(type")
        },
        ..Clues::NONE
    },
    ignores_style: true,
    comments_lead: false,
    // The top-level forms, and every nested form that declares a name.
    ..Descriptor::new("nif", &["nif"], Reader::Scanner(|input| scan(input.text, None)))
};

/// Before names are resolved, these forms declare their first atom without a `:`. Seven routines lead.
const DECLARING_TAGS: [&str; 13] = [
    "proc", "func", "method", "iterator", "converter", "template", "macro", "type", "const", "let", "var",
    "fld", "efld",
];

/// The forms whose tag, or one of whose own atoms, passes `is_wanted`.
pub fn forms_with(source: &[u8], is_wanted: &dyn Fn(&str) -> bool) -> Vec<Declaration> {
    scan(source, Some(is_wanted)).settle(source).declarations
}

struct Form<'a> {
    start: usize,
    tag: &'a [u8],
    children: usize,
    /// A child of the module's `stmts`, or of no form.
    is_top_level: bool,
    /// Its place among the declarations, and that of the nearest named form around it.
    index: Option<usize>,
    owner: Option<usize>,
}

impl Form<'_> {
    fn holds_top_level(&self) -> bool {
        self.is_top_level && self.tag == b"stmts"
    }

    fn record<'a>(&mut self, found: &'a mut Vec<Declaration>) -> &'a mut Declaration {
        let index = *self.index.get_or_insert_with(|| {
            let category = match self.tag {
                b"type" => Category::Type,
                tag if DECLARING_TAGS[..7].iter().any(|own| own.as_bytes() == tag) => Category::Routine,
                _ => Category::Value,
            };
            let mut declaration =
                Declaration::new(printable(self.tag, 40), category, String::new(), self.start..self.start);
            declaration.role = if self.is_top_level { Role::Heading } else { Role::Detail };
            if let Some(owner) = self.owner {
                declaration.place_inside(&found[owner]);
            }
            found.push(declaration);
            found.len() - 1
        });
        &mut found[index]
    }
}

fn scan(source: &[u8], is_wanted: Option<&dyn Fn(&str) -> bool>) -> Draft {
    let mut draft = Draft::default();
    let (mut found, mut open) = (Vec::<Declaration>::new(), Vec::<Form>::new());
    let close = |form: Form, end: usize, found: &mut Vec<Declaration>| {
        if let Some(declaration) = form.index.map(|index| &mut found[index]) {
            (declaration.span.end, declaration.head.end) = (end, end);
        }
    };
    let mut at = 0;
    while let Some(&byte) = source.get(at) {
        let start = at;
        at += token_length(&source[at..]);
        if byte == b'(' {
            let parent = open.last_mut();
            let is_top_level = parent.as_ref().is_none_or(|parent| parent.holds_top_level());
            let owner = parent.and_then(|parent| {
                parent.children += 1;
                parent.index.filter(|&index| !found[index].name.is_empty()).or(parent.owner)
            });
            let tag = without_line_information(&source[start + 1..at]);
            let mut form = Form { start, tag, children: 0, is_top_level, index: None, owner };
            let is_outlined = is_top_level && !form.holds_top_level() && !tag.starts_with(b".");
            if is_wanted.map_or(is_outlined, |is_wanted| is_wanted(&unescape(tag))) {
                form.record(&mut found);
            }
            open.push(form);
        } else if byte == b')' {
            match open.pop() {
                Some(form) => close(form, at, &mut found),
                None => draft.doubts.push(start..at),
            }
        } else if byte == b'#' {
            draft.mark(PassageKind::Comment, start..at);
        } else if let Some(form) = open.last_mut().filter(|_| !byte.is_ascii_whitespace()) {
            if byte == b'"' && source[start..at].contains(&b'\n') {
                draft.mark(PassageKind::Text, start..at);
            }
            take_atom(form, without_line_information(&source[start..at]), is_wanted, &mut found);
        }
    }
    let end = source.trim_ascii_end().len();
    // Any form after the innermost that is still open may be the one that lacks its `)`.
    draft.doubts.extend(open.last().map(|form| form.start..end));
    open.into_iter().for_each(|form| close(form, end, &mut found));
    Draft { declarations: found, ..draft }
}

fn take_atom(
    form: &mut Form,
    atom: &[u8],
    is_wanted: Option<&dyn Fn(&str) -> bool>,
    found: &mut Vec<Declaration>,
) {
    if atom.is_empty() {
        return;
    }
    form.children += 1;
    let name = atom.strip_prefix(b":").unwrap_or(atom);
    if let Some(is_wanted) = is_wanted {
        if is_wanted(&unescape(name)) {
            form.record(found);
        }
    } else if form.children == 1 && !name.starts_with(b".") {
        if name.len() < atom.len() || DECLARING_TAGS.iter().any(|tag| tag.as_bytes() == form.tag) {
            let role = if form.is_top_level { Role::Item } else { Role::Detail };
            let declaration = form.record(found);
            (declaration.name, declaration.role) = (unescape(name), role);
        } else if let Some(statement) = form.index {
            found[statement].name = unescape(name);
        }
    } else if let Some(index) = form.index.filter(|_| form.children == 2 && atom == b"x") {
        found[index].public = true;
    }
}

/// A `(` counts together with its tag.
fn token_length(text: &[u8]) -> usize {
    let rest = &text[1..];
    match text[0] {
        b')' | b' ' | b'\t' | b'\r' | b'\n' => 1,
        // The format escapes delimiters inside literals and comments, so the next one closes.
        delimiter @ (b'"' | b'\'' | b'#') => {
            rest.find_byte(delimiter).map_or(text.len(), |length| length + 2)
        }
        _ => {
            1 + rest
                .iter()
                .take_while(|byte| !matches!(byte, b'(' | b')' | b'"' | b'\'' | b'#' | ..=b' '))
                .count()
        }
    }
}

fn without_line_information(token: &[u8]) -> &[u8] {
    let prefix = token.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b',' | b'~')).count();
    let is_suffix = token.starts_with(b"@");
    let rest = if is_suffix { &[] } else { &token[prefix..] };
    &rest[..rest.iter().position(|byte| matches!(byte, b'@' | b'~')).unwrap_or(rest.len())]
}

/// Decodes `\2B`.
fn unescape(atom: &[u8]) -> String {
    let mut pieces = atom.split(|&byte| byte == b'\\');
    let mut bytes = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        let code = piece.get(..2).and_then(|digits| u8::from_str_radix(digits.to_str().ok()?, 16).ok());
        bytes.extend(code);
        bytes.extend(&piece[if code.is_some() { 2 } else { 0 }..]);
    }
    bytes.to_str_lossy().into_owned()
}
