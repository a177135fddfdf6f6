//! Each language on its sample in `fixtures/languages/`, and what follows from a path alone.

use std::fs;
use std::path::{Path, PathBuf};

use aowlcode_mode::language::Language;
use aowlcode_mode::language::clue::Sign;
use aowlcode_mode::syntax::{Declaration, Lines, Role, line_range};
use aowlcode_mode::tools::declarations::Parsed;
use bstr::ByteSlice;

use crate::declarations::parse;
use crate::project::Project;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/languages");

pub fn sample(language: Language) -> PathBuf {
    let mut paths = language
        .suffixes()
        .iter()
        .map(|suffix| Path::new(FOLDER).join(format!("{}.{suffix}", language.name())));
    paths.find(|path| path.exists()).unwrap_or_else(|| panic!("{} has no sample", language.name()))
}

fn describe(parsed: &Parsed) -> String {
    let declaration = |it: &Declaration| {
        let flags = [
            (it.public, "public"),
            (it.is_forward, "forward"),
            (it.is_test, "test"),
            (it.role != Role::Item, "unlisted"),
        ];
        let flags: String =
            flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| format!(", {flag}")).collect();
        let (indent, signature) = (" ".repeat(it.depth), parsed.signature(it));
        let flags = flags.replace("unlisted", &format!("{:?}", it.role).to_lowercase());
        format!(
            "{indent}{} {} {} ({:?}{flags}): {signature}\n",
            it.line_range(),
            it.kind,
            it.path(),
            it.category
        )
    };
    let lines = Lines::of(&parsed.source);
    let passages =
        parsed.passages.iter().map(|it| format!("{} {:?}\n", line_range(&lines.of_span(&it.span)), it.kind));
    parsed.declarations.iter().map(declaration).chain(passages).chain(parsed.caution(|_| true)).collect()
}

#[test]
fn each_sample_gives_its_snapshot() {
    for &language in Language::OUTLINED {
        let found = describe(&Parsed::read(&sample(language)).unwrap());
        insta::with_settings!({ snapshot_path => FOLDER, prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(language.name(), found);
        });
    }
}

#[test]
fn a_sample_reads_the_same_however_it_is_saved() {
    let project = Project::new();
    for &language in Language::OUTLINED {
        let (path, name) = (sample(language), sample(language).file_name().unwrap().to_ascii_uppercase());
        let (text, expected) = (fs::read_to_string(&path).unwrap(), describe(&Parsed::read(&path).unwrap()));
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in [windows.into_bytes(), utf16, text.trim_end().into()] {
            project.write(&name, saved);
            assert_eq!(describe(&Parsed::read(&project.path(&name)).unwrap()), expected, "{name:?}");
        }
    }
}

/// A file whose lines all look like uses is never parsed, so no declaration may look like one.
#[test]
fn clues_rule_out_no_declaration() {
    for (language, path) in crate::damage::files() {
        let parsed = parse(language, fs::read(&path).unwrap());
        for found in parsed.declarations.iter().filter(|it| it.role != Role::Heading) {
            let start = parsed.source[..found.name_at].rfind_byte(b'\n').map_or(0, |newline| newline + 1);
            let line = parsed.source[start..].lines().next().unwrap_or_default();
            let places = line.find_iter(&found.name).map(|at| at..at + found.name.len());
            let best = places.map(|name| language.descriptor().clues.sign(line, name)).min();
            assert_ne!(best, Some(Sign::Use), "{}: {}", path.display(), line.as_bstr());
        }
    }
}

#[test]
fn documents_and_data_have_outlines_but_are_not_code() {
    for path in ["README.md", "a/package.JSON", "ci.yml", "Cargo.toml"] {
        assert!(Language::outlining(path).is_some() && Language::of_path(path).is_none(), "{path}");
    }
    assert_eq!(["json", "markdown", "", "rs.x"].map(Language::named), [None; 4]);
    assert_eq!(
        ["CSharp", "kts", "h"].map(Language::named),
        [Language::CSharp, Language::Kotlin, Language::C].map(Some)
    );
    let project = Project::new();
    project
        .write(".secrets.json", r#"{"apikey": 1}"#)
        .write(".gitignore", "local.yaml")
        .write("local.yaml", "apikey: 1");
    for line in ["outline .secrets.json", "show apikey .secrets.json", "symbols apikey local.yaml"] {
        project.expect(2, line);
    }
    project.expect(1, "symbols apikey");
}

#[test]
fn tests_and_entry_points_are_known_by_their_paths() {
    let tests = "tests/all.nim src/a_test.go a/test_b.py conftest.py a.spec.tsx src/test/java/A.java App.Tests/A.cs \
        src/jvmTest/A.kt spec/a.rb a_unittest.cc web/__tests__/index.js tests/data/a.json";
    let entry_points =
        "src/main.rs src/lib.rs a/__main__.py web/index.ts cmd/x/main.go Program.cs ShopApplication.java";
    let others = "src/latest.rs contest/a.py src/testing.go attest.c src/domain.ts main.md test";
    for (paths, expected) in [(tests, (true, false)), (entry_points, (false, true)), (others, (false, false))]
    {
        for path in paths.split_whitespace().map(Path::new) {
            assert_eq!((Language::is_test_file(path), Language::is_entry_point(path)), expected, "{path:?}");
        }
    }
}
