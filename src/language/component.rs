//! The script blocks of Vue and Svelte components.

use bstr::ByteSlice;

use super::script::{TYPED, script};
use super::{Descriptor, Reader};
use crate::syntax::{Draft, Input, PassageKind, blank};

pub static VUE: Descriptor = component("vue", &["vue"]);
pub static SVELTE: Descriptor = component("svelte", &["svelte"]);

const fn component(name: &'static str, suffixes: &'static [&'static str]) -> Descriptor {
    Descriptor { entry_points: "App app", ..script(name, suffixes, Reader::Parser(read)) }
}

fn read(input: Input) -> Option<Draft> {
    let text = input.text;
    let mut view = text.to_vec();
    blank(&mut view);
    let (mut at, mut comments, mut templates) = (0, Vec::new(), 0_usize);
    let past = |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |length| from + length);
    while let Some(distance) = text[at..].find_byte(b'<') {
        at += distance + 1;
        if text[at..].starts_with(b"!--") {
            let start = at - 1;
            at = text.len().min(past(at, "-->") + "-->".len());
            comments.push(start..at);
        } else if is_tag(&text[at..], "template") || is_tag(&text[at..], "svelte:head") {
            let tag = at..tag_end(text, at);
            templates += usize::from(!text[tag.clone()].ends_with(b"/>"));
            at = tag.end;
        } else if is_tag(&text[at..], "/template") || is_tag(&text[at..], "/svelte:head") {
            templates = templates.saturating_sub(1);
        } else if is_tag(&text[at..], "script") && templates == 0 && starts_markup(text, at - 1) {
            let tag = at..tag_end(text, at);
            at = if text[tag.clone()].ends_with(b"/>") { tag.end } else { past(tag.end, "</script") };
            view[tag.end..at].copy_from_slice(&text[tag.end..at]);
        }
    }
    let mut draft = TYPED.read_view(input, &view)?;
    comments.into_iter().for_each(|comment| draft.mark(PassageKind::Comment, comment));
    Some(draft)
}

fn is_tag(text: &[u8], name: &str) -> bool {
    text.strip_prefix(name.as_bytes()).and_then(<[u8]>::first).is_some_and(|next| b"> \t\r\n".contains(next))
}

/// Whether a tag starts its line or follows another, and so is not in a string: `{@html "<script>"}`.
fn starts_markup(text: &[u8], at: usize) -> bool {
    text[..at].iter().rfind(|byte| !b" \t".contains(byte)).is_none_or(|before| b"\n>".contains(before))
}

/// Just after the `>`, which is not the one in `generic="T extends Map<K, V>"`.
fn tag_end(text: &[u8], start: usize) -> usize {
    let mut quote = None;
    let ends = |&byte: &u8| {
        match quote {
            None if b"\"'".contains(&byte) => quote = Some(byte),
            Some(open) if open == byte => quote = None,
            _ => {}
        }
        byte == b'>' && quote.is_none()
    };
    text[start..].iter().position(ends).map_or(text.len(), |length| start + length + 1)
}
