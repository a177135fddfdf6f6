//! Outlines of two standard libraries, checked against each language's own parser. `--nocapture` shows the figures.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::project::Project;

const NIM_MODULES: &str = "pure/algorithm pure/asyncdispatch pure/base64 pure/bitops pure/complex pure/hashes \
    pure/httpclient pure/json pure/logging pure/math pure/net pure/options pure/strscans pure/osproc pure/parseopt \
    pure/parseutils pure/parsexml pure/random pure/streams pure/strformat pure/strutils pure/times pure/unicode \
    pure/unittest pure/uri pure/collections/deques pure/collections/sequtils pure/collections/sets \
    pure/collections/tables pure/asyncnet";

/// For each file, the name and line of each declaration.
type Expected = BTreeMap<String, Vec<(String, usize)>>;

fn json_from(command: &mut Command) -> Value {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn lists(entry: &str, name: &str, line: usize) -> Option<bool> {
    let [range, _kind, listed] = entry.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let is_name = listed == name || listed.strip_suffix('*') == Some(name);
    Some(is_name && (first.parse().ok()?..=last.parse().ok()?).contains(&line))
}

/// The share of `expected` that the outlines list. They must also be a tenth of the files' size.
fn share_found(project: &Project, expected: &Expected) -> f64 {
    let (mut total, mut missed, mut file_bytes, mut outline_bytes) = (0, 0, 0, 0);
    for (file, declarations) in expected.iter().filter(|(_, declarations)| !declarations.is_empty()) {
        // Files outside the project are not read.
        let copy = format!("copy.{}", file.rsplit('.').next().unwrap());
        let outline = project.write(&copy, fs::read(file).unwrap()).all_pages(&format!("outline {copy}"));
        file_bytes += fs::metadata(file).unwrap().len() as usize;
        outline_bytes += outline.len();
        total += declarations.len();
        for (name, line) in declarations {
            if !outline.lines().any(|entry| lists(entry, name, *line) == Some(true)) {
                println!("missed {file}:{line} {name}");
                missed += 1;
            }
        }
    }
    let ratio = file_bytes as f64 / outline_bytes as f64;
    println!(
        "{} of {total} declarations in {} files; outlines {ratio:.1} times smaller",
        total - missed,
        expected.len()
    );
    assert!(total > 500 && ratio >= 10.0);
    (total - missed) as f64 / total as f64
}

#[test]
#[ignore = "needs python3"]
fn python_outlines_have_all_that_ast_finds() {
    let project = Project::new();
    let script = include_str!("python_declarations.py");
    let found = json_from(project.program("python3").args(["-c", script, "asyncio", "email", "logging"]));
    assert_eq!(share_found(&project, &serde_json::from_value(found).unwrap()), 1.0);
}

#[test]
#[ignore = "needs nim"]
fn nim_outlines_have_what_jsondoc_finds() {
    let project = Project::new();
    let settings = json_from(project.program("nim").args(["dump", "--dump.format:json", "--hints:off", "x"]));
    let mut expected = Expected::new();
    for module in NIM_MODULES.split(' ') {
        let file = format!("{}/{module}.nim", settings["libpath"].as_str().unwrap());
        assert!(
            project.program("nim").args(["jsondoc", "-o:doc.json", &file]).output().unwrap().status.success()
        );
        let documentation: Value =
            serde_json::from_slice(&fs::read(project.path("doc.json")).unwrap()).unwrap();
        let declaration = |entry: &Value| {
            (
                entry["name"]
                    .as_str()
                    .unwrap()
                    .replace(['`', ' '], "")
                    .replace("&lt;", "<")
                    .replace("&gt;", ">")
                    .replace("&amp;", "&"),
                entry["line"].as_u64().unwrap() as usize,
            )
        };
        expected.insert(file, documentation["entries"].as_array().unwrap().iter().map(declaration).collect());
    }
    assert_eq!(expected.len(), 30);
    assert!(share_found(&project, &expected) >= 0.99);
}

#[test]
#[ignore = "needs python3"]
fn the_comparison_script_finds_no_difference_in_a_python_package() {
    let project = Project::new();
    let locate = "import json, logging; print(json.dumps(logging.__path__[0]))";
    let folder = json_from(project.program("python3").args(["-c", locate]));
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tools/compare.py");
    let arguments =
        [script, env!("CARGO_BIN_EXE_aowlcode-mode"), "python", folder.as_str().unwrap(), "--list"];
    let output = project.program("python3").args(arguments).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && text.contains("(100.00%)"), "{text}");
}
