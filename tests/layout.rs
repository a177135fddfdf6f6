//! The shape of the source tree.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;

/// The text of each file at or below `path`, with its number of folders below `src`'s own entry.
fn sources(path: &Path, depth: usize) -> Vec<(String, usize)> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path(), depth + 1)).collect(),
        Err(_) if path.extension().is_some_and(|suffix| suffix == "rs") => {
            vec![(fs::read_to_string(path).unwrap(), depth - usize::from(path.ends_with("mod.rs")))]
        }
        Err(_) => Vec::new(),
    }
}

/// The first name of each path that starts at the crate's root, as `crate::` or as enough `super::`.
fn imported(text: &str, depth: usize) -> BTreeSet<String> {
    let root = Regex::new(&format!(r"(?:crate::|(?:super::){{{}}})(\w+|\{{[^;]*)", depth + 1)).unwrap();
    let first_names = Regex::new(r"(?:^|[{,]\s*)(\w+)").unwrap();
    let code: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = code.join("\n");
    let paths = root.captures_iter(&code).map(|found| found.get(1).unwrap().as_str());
    paths.flat_map(|path| first_names.captures_iter(path)).map(|name| name[1].to_owned()).collect()
}

#[test]
fn imports_are_found_however_they_are_written() {
    let text = "use crate::a::B;\nuse crate::{c,\n d::E};\n// crate::f\nsuper::super::g::h(); super::i();";
    assert_eq!(Vec::from_iter(imported(text, 1)), ["a", "c", "d", "g"]);
}

#[test]
fn no_part_of_src_imports_one_that_imports_it() {
    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let path = entry.unwrap().path();
        let part = path.file_stem().unwrap().to_string_lossy().into_owned();
        let names = sources(&path, 0).into_iter().flat_map(|(text, depth)| imported(&text, depth));
        let others: Vec<String> = names.filter(|name| *name != part).collect();
        imports.entry(part).or_default().extend(others);
    }
    assert!(imports["hook"].contains("context"));
    // What is left once every part at either end of the chains has been taken away lies on a circle.
    while let Some(end) = imports.keys().find(|part| {
        !imports[*part].iter().any(|name| imports.contains_key(name))
            || !imports.values().any(|names| names.contains(*part))
    }) {
        imports.remove(&end.clone());
    }
    assert!(imports.is_empty(), "these import each other: {imports:?}");
}
