//! All that the product knows about one language.

use std::path::Path;

use super::Language;
use super::clue::Clues;
use crate::syntax::{Draft, Input, is_among};

/// Folders whose files are tests in every language, in lower case.
const TEST_FOLDERS: &str = "test tests __tests__ __mocks__ spec specs testdata e2e unittests";
/// And folders that end in these, as Gradle, .NET and Xcode name them: `jvmTest`, `App.Tests`.
const TEST_FOLDER_ENDINGS: [&str; 4] = ["Test", "Tests", "_test", "_tests"];

#[derive(Clone, Copy)]
pub enum Reader {
    /// Through tree-sitter. It gives `None` if that takes too long.
    Parser(fn(Input) -> Option<Draft>),
    /// Always linear, and many times faster.
    Scanner(fn(Input) -> Draft),
}

pub struct Descriptor {
    pub name: &'static str,
    /// In lower case, the usual one first.
    pub suffixes: &'static [&'static str],
    pub reader: Reader,
    pub clues: Clues,
    /// File names without their suffix, with spaces between them. A `*` may start or end one.
    pub test_files: &'static str,
    pub entry_points: &'static str,
    /// Names are the same whatever their underscores, and their letter case after the first letter.
    pub ignores_style: bool,
    /// What outlines put after a public name.
    pub export_mark: &'static str,
    /// Declarations may stand in a section, as under `type`, where their text does not say what they are.
    pub has_sections: bool,
    /// The comments above a declaration are about it.
    pub comments_lead: bool,
}

impl Descriptor {
    /// With the usual values for the rest.
    pub const fn new(name: &'static str, suffixes: &'static [&'static str], reader: Reader) -> Self {
        Self {
            name,
            suffixes,
            reader,
            clues: Clues::NONE,
            test_files: "",
            entry_points: "",
            ignores_style: false,
            export_mark: "",
            has_sections: false,
            comments_lead: true,
        }
    }
}

impl Language {
    /// Whether a file holds tests, or what they use. `path` starts inside the project, as its folders count.
    pub fn is_test_file(path: &Path) -> bool {
        let is_test_folder = |folder: &str| {
            is_among(folder.to_ascii_lowercase().as_bytes(), TEST_FOLDERS)
                || TEST_FOLDER_ENDINGS.iter().any(|ending| folder.ends_with(ending))
        };
        path.parent().into_iter().flatten().any(|folder| is_test_folder(&folder.to_string_lossy()))
            || has_name_among(path, |descriptor| descriptor.test_files)
    }

    /// Whether a program or a library is likely to start in a file. `path` starts inside the project.
    pub fn is_entry_point(path: &Path) -> bool {
        has_name_among(path, |descriptor| descriptor.entry_points) && !Self::is_test_file(path)
    }
}

fn has_name_among(path: &Path, patterns: fn(&Descriptor) -> &'static str) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (Some(language), Some((stem, _))) = (Language::of_path(&name), name.rsplit_once('.')) else {
        return false;
    };
    patterns(language.descriptor()).split_whitespace().any(|pattern| match pattern.split_once('*') {
        Some((start, end)) => stem.starts_with(start) && stem.ends_with(end),
        None => stem == pattern,
    })
}
