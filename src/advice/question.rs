//! The questions of the redirect table.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Text,
    Files,
    Symbol,
    Uses,
    Body,
    Outline,
    Window,
    Api,
    NifOutline,
    NifQuery,
    NifRender,
    NifDiff,
    Phases,
    Check,
    Build,
    Failure,
    Shrink,
    Debug,
    Changes,
    Run,
}

use Question::*;

/// Each question's key in a toolset, and its wording. Rows with the same wording share a line.
const TABLE: [(Question, &str, &str); 20] = [
    (Text, "text", "any text"),
    (Files, "files", "file names"),
    (Symbol, "symbol", "a declaration"),
    (Uses, "uses", "with its uses"),
    (Body, "body", "one body"),
    (Outline, "outline", "a file's contents"),
    (Window, "window", "a file's contents"),
    (Api, "api", "public interface"),
    (NifOutline, "nif_outline", "inside NIF"),
    (NifQuery, "nif_query", "inside NIF"),
    (NifRender, "nif_render", "NIF as code"),
    (NifDiff, "nif_diff", "two phases"),
    (Phases, "phases", "two phases"),
    (Check, "check", "check, build"),
    (Build, "build", "check, build"),
    (Failure, "failure", "why it failed"),
    (Shrink, "shrink", "minimal failure"),
    (Debug, "debug", "print debugging"),
    (Changes, "changes", "the diff"),
    (Run, "run", "any command"),
];

impl Question {
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.0)
    }

    pub fn with_key(key: &str) -> Option<Self> {
        Self::all().find(|question| question.key() == key)
    }

    pub fn key(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub fn wording(self) -> &'static str {
        TABLE[self as usize].2
    }

    /// The rows that a denial shows beside this one, the likeliest first.
    pub fn related(self) -> &'static [Self] {
        match self {
            Text | Symbol | Uses => &[Text, Symbol, Uses, Body, Files],
            Files => &[Files, Text, Outline, Window],
            Body | Outline | Window | Api => &[Outline, Window, Body, Api],
            NifOutline | NifQuery | NifRender | NifDiff | Phases => {
                &[NifOutline, NifQuery, NifRender, NifDiff, Phases]
            }
            Check | Build | Failure | Shrink | Debug => &[Check, Build, Failure, Shrink, Debug],
            Changes | Run => &[Run, Changes, Text, Outline, Window, Check, Build],
        }
    }

    pub fn is_about_nif(self) -> bool {
        self.related().contains(&NifOutline)
    }

    /// Under `guided` the shell itself answers these.
    pub fn is_for_strict(self) -> bool {
        matches!(self, Changes | Run)
    }
}

#[test]
fn the_table_is_in_the_order_of_the_enum() {
    assert!(Question::all().enumerate().all(|(index, question)| question as usize == index));
}
