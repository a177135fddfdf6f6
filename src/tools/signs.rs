//! How much a line looks like the declaration of a name in it. This only decides what is parsed first.

use std::ops::Range;

use bstr::ByteSlice;

use crate::language::Language;

/// A short view to each side keeps a minified line linear.
const VIEW: usize = 120;

/// Best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    /// `fn name`
    Strong,
    /// `name: int`, which is a field or an argument.
    Weak,
    Mention,
    /// Only a longer or differently spelled name is there.
    Near,
}

/// The text on both sides of a name.
struct Sides<'a> {
    /// From the line's first word to the name, without spaces and sigils at the end.
    lead: &'a [u8],
    after: &'a [u8],
    is_indented: bool,
}

/// The sign of the name at `name` in `text`, which may be one line or many.
pub fn sign_of(language: Language, text: &[u8], name: Range<usize>) -> Sign {
    let before = &text[name.start.saturating_sub(VIEW)..name.start];
    let before = &before[before.rfind_byte(b'\n').map_or(0, |newline| newline + 1)..];
    let after = text[name.end..text.len().min(name.end + VIEW)].lines().next().unwrap_or_default();
    let lead = before.trim_ascii_start();
    let sigils = lead.iter().rev().take_while(|byte| b" \t*!`#".contains(byte)).count();
    let sides = Sides {
        lead: &lead[..lead.len() - sigils],
        after: after.trim_ascii(),
        is_indented: lead.len() < before.len(),
    };
    let is_comment = ["//", "/*", "* ", "# ", "##"].iter().any(|mark| lead.starts_with_str(mark));
    if is_comment && !sides.follows("define") {
        Sign::Mention
    } else if sides.is_strong(language) {
        Sign::Strong
    } else if sides.is_weak(language) {
        Sign::Weak
    } else {
        Sign::Mention
    }
}

fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

impl Sides<'_> {
    /// Whether the word before the name is one of the space-separated `keywords`.
    fn follows(&self, keywords: &str) -> bool {
        let word = self.lead.rsplit(|byte| !is_word_byte(byte)).next().unwrap_or_default();
        !word.is_empty() && keywords.as_bytes().split(|&byte| byte == b' ').any(|keyword| keyword == word)
    }

    /// The end of the line counts as a newline.
    fn precedes(&self, marks: &str) -> bool {
        marks.as_bytes().contains(self.after.first().unwrap_or(&b'\n')) && !self.after.starts_with(b"::")
    }

    /// Only modifiers, types or other names come before it.
    fn leads_line(&self) -> bool {
        self.lead.iter().all(|byte| is_word_byte(byte) || b" \t,*".contains(byte))
    }

    fn is_function_pointer(&self) -> bool {
        self.lead.ends_with(b"(") && self.after.starts_with(b")(")
    }

    fn is_strong(&self, language: Language) -> bool {
        let Self { lead, after, is_indented } = *self;
        match language {
            Language::Nif => lead.ends_with(b":") || lead.contains_str("(proc") || lead.contains_str("(type"),
            Language::Nim => {
                self.follows("proc func method iterator converter template macro type const")
                    || self.precedes("*`")
                    || (!is_indented && self.follows("let var"))
            }
            Language::Rust => {
                let is_global = self.follows("const static") || lead.ends_with(b"static mut");
                self.follows("fn struct enum union trait type mod macro_rules r")
                    || (is_global && self.precedes(":"))
            }
            Language::Python => {
                self.follows("def class type") || (!is_indented && self.leads_line() && self.precedes("=:,"))
            }
            Language::Go => {
                let is_method = lead.starts_with(b"func") && lead.ends_with(b")") && self.precedes("(");
                is_method || self.follows("func type") || (!is_indented && self.follows("const var"))
            }
            Language::JavaScript | Language::TypeScript => {
                let is_method = self.leads_line()
                    && self.precedes("(<")
                    && after.ends_with(b"{")
                    && !after.contains_str("=> {");
                let is_bound =
                    self.precedes("=:") && (after.contains_str("function") || after.contains_str("=>"));
                self.follows("function class interface type enum namespace")
                    || (!is_indented && self.follows("const let var"))
                    || is_method
                    || is_bound
            }
            Language::C => {
                self.follows("define")
                    || (self.follows("struct union enum") && self.precedes("{\n"))
                    || (lead.starts_with(b"typedef") && self.precedes(";)([,"))
                    || (!is_indented && self.is_function_pointer())
                    || (!is_indented
                        && (self.leads_line() || lead.starts_with(b"}"))
                        && self.precedes("(;=[,"))
            }
        }
    }

    /// Whether it could be a field, an enum value, or one of a group of variables.
    fn is_weak(&self, language: Language) -> bool {
        let is_listed = self.leads_line() || self.lead.ends_with(b",") || self.lead.ends_with(b"{");
        match language {
            Language::Nif => true,
            Language::Nim => self.precedes(":=,[{#\n") || self.leads_line(),
            Language::Rust => {
                let is_variant =
                    self.lead.is_empty() && self.precedes("=,({\n") && !self.after.ends_with(b";");
                is_variant || (self.precedes(":") && (self.lead.is_empty() || self.lead.starts_with(b"pub")))
            }
            Language::Python => self.leads_line() && self.precedes("=:,"),
            Language::Go => {
                (self.lead.is_empty() && !self.precedes(".:"))
                    || (self.leads_line() && self.lead.ends_with(b","))
            }
            Language::JavaScript | Language::TypeScript => is_listed && self.precedes(":=,;?(<}\n"),
            Language::C => {
                self.is_function_pointer()
                    || (self.leads_line() && !self.follows("return") && self.precedes(":=,;[(\n"))
            }
        }
    }
}
