//! Which declarations a name finds, and in what order.

use crate::project::{Project, assert_has, repeated};

#[test]
fn headings_and_keys_come_after_code() {
    let project = Project::new();
    project.write("web/package.json", r#"{"parseExpr": 1, "parseInt": 2, "zone": {"id": 3}}"#);
    project.write("web/package-lock.json", r#"{"zone": 4}"#).write("web/a.md", "# Zone\n");
    assert_eq!(project.answer("symbols parseExpr").lines().count(), 1);
    let uses = project.answer("symbols parseInt");
    assert!(
        uses.starts_with("[found no declaration") && uses.ends_with("heading: web/package.json:1]\n"),
        "{uses}"
    );
    assert_eq!(
        project.answer("symbols zone"),
        "web/package.json:1 \"zone\": {\"id\": 3}\nweb/a.md:1 # Zone\n"
    );
    assert_has(&project.answer("symbols zone web/package-lock.json"), "\"zone\": 4");
}

#[test]
fn a_budget_stops_at_the_same_file_and_counts_the_rest() {
    let project = Project::new();
    let filler = repeated(100, |n| format!("def filler{n}(): pass"));
    for file in 0..100 {
        project.write(format!("many/{file}.py"), format!("{filler}print(launch(1))\nthing.launch()\n"));
        project.write(format!("many/only_uses{file}.py"), "thing.launch()\n");
    }
    project.write("zz/last.py", "def launch(n): pass\n");
    let answer = project.answer("symbols launch");
    assert_eq!(
        answer,
        "zz/last.py:1 def launch(n)\n[did not check 70 more files with the name; a PATH narrows that]\n"
    );
    assert_eq!(project.answer("symbols launch zz many/7.py"), "zz/last.py:1 def launch(n)\n");
}

#[test]
fn an_owner_finds_its_member_among_many_of_that_name() {
    let project = Project::new();
    for file in 0..60 {
        project.write(format!("many/{file}.rs"), format!("impl Type{file} {{ fn new() {{}} }}"));
    }
    assert_eq!(project.answer("symbols Type59::new"), "many/59.rs:1 fn new() (in Type59)\n");
}

#[test]
fn names_are_taken_as_each_language_writes_them() {
    let project = Project::new();
    project.write("q/a.rb", "class Cart\n  def save; end\n  def save!; end\n  def empty?; end\nend\n");
    project
        .write("q/a.cc", "bool Cart::operator == (Cart) {}\nCart::~Cart() {}\nint Cart::operator()() {}\n");
    project.write("q/a.ts", "class Bag { #size() {} }\nit('adds a.b: twice', () => {});\n");
    for (name, place) in [
        ("save!", "a.rb:3"),
        ("Cart#save", "a.rb:2"),
        ("Cart.empty?", "a.rb:4"),
        ("operator==", "a.cc:1"),
        ("Cart::operator ==", "a.cc:1"),
        ("~Cart", "a.cc:2"),
        ("operator()", "a.cc:3"),
        ("Bag.#size", "a.ts:1"),
        ("adds a.b: twice", "a.ts:2"),
    ] {
        let answer = project.answer(&format!("symbols '{name}' q"));
        assert!(answer.starts_with(&format!("q/{place} ")), "{name}: {answer}");
    }
}

#[test]
fn a_definition_comes_before_its_prototype_and_its_tests() {
    let project = Project::new();
    project.write("q/a.h", "int area(void);\n").write("q/b.c", "int area(void) {\n  return 1;\n}\n");
    let expected = "q/b.c:1-3\n1: int area(void) {\n2:   return 1;\n3: }\n";
    assert!(project.answer("show area").starts_with(expected));
    assert!(project.answer("symbols area").ends_with("q/a.h:1 int area(void)\n"));
    project.write("q/a.test.ts", "describe('area', () => {\n  body();\n});\n");
    let text = project.answer("show area");
    assert!(text.starts_with("q/b.c") && text.contains("a.test.ts:1-3") && !text.contains("body"), "{text}");
}

#[test]
fn a_heading_or_a_key_path_is_a_name() {
    let project = Project::new();
    project.write("a.md", "# Top\n## Input/Output, `fast`\ntext\n### v1.2\n## Next\n");
    project.write(
        "a.json",
        "{\n\"@types/node\": 1,\n\"a\": {\n\"test:unit\": 2,\n\"b.c\": [\n0,\n{\n\"a\": 3}]}}",
    );
    project.write("a.toml", "[x.deps]\nv = 1\n[[bin]]\npath = 1\n[deps]\nv = 2\n");
    for (target, place) in [
        ("Input/Output, fast", "a.md:2-4"),
        ("## input/output, `fast`", "a.md:2-4"),
        ("inputoutput-fast", "a.md:2-4"),
        ("v1.2", "a.md:4"),
        ("@types/node", "a.json:2"),
        ("a.test:unit", "a.json:4"),
        ("a", "a.json:3-8"),
        (".a.\"b.c\"[1]", "a.json:7-8"),
        ("b.c.1.a", "a.json:8"),
        ("a.b.c.a", "a.json:8"),
        ("deps", "a.toml:5-6"),
        ("x.deps.v", "a.toml:2"),
        ("bin", "a.toml:3-4"),
        ("bin.path", "a.toml:4"),
    ] {
        let text = project.answer(&format!("show '{target}' {}", place.split(':').next().unwrap()));
        assert_eq!(text.lines().next(), Some(place), "{target}");
    }
}

#[test]
fn an_outline_gives_each_entry_of_a_list_one_line() {
    let project = Project::new();
    project.write("a.yaml", "jobs:\n  steps:\n    - name: build\n      run: make\n");
    assert_eq!(
        project.answer("outline a.yaml"),
        "a.yaml (4 lines)\n1-4 jobs\n 2-4 steps\n  3-4 [0] name: build\n"
    );
}
