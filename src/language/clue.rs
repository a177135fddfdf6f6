//! How much a line looks like the declaration of a name in it. This decides which files are parsed first, and
//! never what is reported.

use std::ops::Range;

use bstr::ByteSlice;

use crate::syntax::{first_word, has_word, is_among, is_word_byte};

/// A short view to each side keeps a minified line linear.
const VIEW: usize = 120;
const COMMENT_STARTS: [&str; 5] = ["//", "/*", "* ", "# ", "##"];
/// A line that starts with one of these is a statement, though it looks like `type name(`.
const STATEMENT_WORDS: &str =
    "return new else await throw case yield delete goto import using co_return co_await";

/// Best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    /// `fn name`
    Strong,
    /// `name: int`, which is a field or an argument.
    Weak,
    Mention,
    /// The syntax allows no declaration there: `value.name` in Rust.
    Use,
}

/// Each list has spaces between its entries.
#[derive(Clone, Copy)]
pub struct Clues {
    /// Words that declare a routine, a type or a module.
    pub keywords: &'static str,
    /// Words that declare a variable, which may be local.
    pub variables: &'static str,
    /// Marks and words that never stand directly before a name that is being declared.
    pub never_after: &'static str,
    /// Whether it looks like a declaration that has no keyword.
    pub looks_declared: fn(&Sides) -> bool,
}

/// The text on both sides of a name.
pub struct Sides<'a> {
    /// From the line's first word to the name, without spaces and sigils at the end.
    pub lead: &'a [u8],
    pub after: &'a [u8],
    pub is_indented: bool,
}

impl Clues {
    pub const NONE: Self = Self { keywords: "", variables: "", never_after: "", looks_declared: |_| false };

    /// The sign of the name at `name` in `line`.
    pub fn sign(&self, line: &[u8], name: Range<usize>) -> Sign {
        let before = &line[name.start.saturating_sub(VIEW)..name.start];
        let lead = before.trim_ascii();
        let sigils = lead.iter().rev().take_while(|byte| b" \t*&!`#$".contains(byte)).count();
        let sides = Sides {
            lead: &lead[..lead.len() - sigils],
            after: line[name.end..line.len().min(name.end + VIEW)].trim_ascii(),
            is_indented: before.first().is_some_and(u8::is_ascii_whitespace),
        };
        let rules_out = |mark: &str| {
            lead.ends_with_str(mark) && (sides.follows(mark) || first_word(mark.as_bytes()).is_empty())
        };
        // A receiver, type parameters or an owner may stand between the keyword and the name.
        let is_method =
            || sides.ends_lead(").>") && sides.precedes("(<") && has_word(sides.lead, self.keywords);
        if self.never_after.split_whitespace().any(rules_out) {
            Sign::Use
        } else if (self.looks_declared)(&sides) {
            Sign::Strong
        } else if COMMENT_STARTS.iter().any(|mark| before.trim_ascii_start().starts_with_str(mark)) {
            Sign::Mention
        } else if sides.follows(self.keywords)
            || is_method()
            || (sides.follows(self.variables) && !sides.is_indented)
        {
            Sign::Strong
        } else if sides.follows(self.variables) || sides.is_listed() {
            Sign::Weak
        } else {
            Sign::Mention
        }
    }
}

impl Sides<'_> {
    /// Whether the word before the name is one of these.
    pub fn follows(&self, words: &str) -> bool {
        is_among(self.lead.rsplit(|&byte| !is_word_byte(byte)).next().unwrap_or_default(), words)
    }

    /// The end of the line counts as a newline.
    pub fn precedes(&self, marks: &str) -> bool {
        marks.as_bytes().contains(self.after.first().unwrap_or(&b'\n')) && !self.after.starts_with(b"::")
    }

    pub fn ends_lead(&self, marks: &str) -> bool {
        self.lead.last().is_some_and(|last| marks.as_bytes().contains(last))
    }

    /// Only modifiers, types or other names come before it.
    pub fn leads_line(&self) -> bool {
        self.lead.iter().all(|&byte| is_word_byte(byte) || b" \t,*&<>[]?.:~@".contains(&byte))
            && !self.ends_lead(".")
            && !is_among(first_word(self.lead), STATEMENT_WORDS)
    }

    /// `int name(`, or `name() {`.
    pub fn is_bare_routine(&self) -> bool {
        let is_typed = self.lead.iter().any(|&byte| is_word_byte(byte)) && !self.ends_lead(",:<");
        let opens_body = self.after.ends_with(b"{") && !self.after.contains_str("=> {");
        self.precedes("(<") && self.leads_line() && (is_typed || opens_body || !self.is_indented)
    }

    /// Whether it could be a field, an enum value, or one of a group of variables.
    fn is_listed(&self) -> bool {
        let is_call = self.precedes("(") && self.after.ends_with(b";");
        (self.lead.is_empty() && !self.precedes(".") && !is_call)
            || ((self.leads_line() || self.ends_lead("{") || self.lead.starts_with(b"pub"))
                && self.precedes(":=,;?[{}\n"))
    }
}
