//! Headings, each with the section that it opens.

use std::ops::Range;

use bstr::ByteSlice;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::clue::Clues;
use super::{Descriptor, Reader};
use crate::syntax::{Category, Declaration, Draft, Input, LONGEST_NAME, PassageKind, line_end};
use crate::terminal::one_line;

pub static MARKDOWN: Descriptor = Descriptor {
    clues: Clues { looks_declared: |sides| sides.lead.is_empty() && sides.after.len() < 3, ..Clues::NONE },
    comments_lead: false,
    ..Descriptor::new("markdown", &["md", "markdown", "mdx"], Reader::Scanner(read))
};

fn read(input: Input) -> Draft {
    let mut draft = Draft::default();
    let mut open: Vec<(HeadingLevel, usize)> = Vec::new();
    let mut title: Option<String> = None;
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        | Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
        | Options::ENABLE_HEADING_ATTRIBUTES
        | Options::ENABLE_TABLES;
    for (event, span) in Parser::new_ext(&same_length_text(input.text), options).into_offset_iter() {
        match (event, &mut title) {
            (Event::Start(Tag::Heading { .. }), _) => title = Some(String::new()),
            (Event::Text(text) | Event::Code(text), Some(title)) => title.push_str(&text),
            (Event::SoftBreak | Event::HardBreak, Some(title)) => title.push(' '),
            (Event::End(TagEnd::Heading(level)), _) => {
                while let Some((_, index)) = open.pop_if(|(own, _)| *own >= level) {
                    draft.declarations[index].span.end = span.start;
                }
                let mut section = section(input.text, &title.take().unwrap_or_default(), level, span);
                if let Some(&(_, parent)) = open.last() {
                    section.place_inside(&draft.declarations[parent]);
                }
                open.push((level, draft.declarations.len()));
                draft.declarations.push(section);
            }
            (Event::Start(Tag::CodeBlock(_)), _) => draft.mark(PassageKind::Text, span),
            _ => {}
        }
    }
    draft
}

/// It goes on to the end of the text, until a later heading closes it.
fn section(text: &[u8], title: &str, level: HeadingLevel, heading: Range<usize>) -> Declaration {
    let (marks, name) = (&"######"[..level as usize], one_line(title.as_bytes(), LONGEST_NAME));
    let mut section = Declaration::new(marks, Category::Group, name, heading.start..text.len());
    (section.head.end, section.public) = (line_end(text, heading.start), true);
    section
}

/// Offsets must stay true, so each byte that is not UTF-8 becomes one character of one byte.
fn same_length_text(bytes: &[u8]) -> String {
    ByteSlice::utf8_chunks(bytes)
        .map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len()))
        .collect()
}
