use aowlcode_mode::language::Language;
use aowlcode_mode::syntax::{Declaration, Role};
use aowlcode_mode::tools::declarations::{Limits, Parsed};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::languages::sample;

pub fn parse(language: Language, source: impl AsRef<[u8]>) -> Parsed {
    Parsed::of_text(language, "", source.as_ref().to_vec(), Limits::USUAL).unwrap()
}

/// Each name; `*` marks a public one, and brackets one that outlines leave out.
fn names(language: Language, source: &str) -> String {
    let describe = |found: &Declaration| match (found.role, found.public) {
        (Role::Detail, _) => format!("({})", found.name),
        (_, true) => format!("{}*", found.name),
        (_, false) => found.name.clone(),
    };
    parse(language, source).declarations.iter().map(describe).collect::<Vec<_>>().join(" ")
}

#[test]
fn nim() {
    for (source, expected) in [
        ("#[ #[ x ]#\nproc no() ]#\nproc yes*()", "yes*"),
        ("const s = \"\"\"\nproc no()\n\"\"\"\"\nproc yes()", "s yes"),
        ("let a = r\"\\\"\nlet b = '('\nlet c = 1'u8\nlet d = '\\''\nproc `(`()", "a b c d ("),
        ("when a:\n  proc x*()\nelif b: const y* = 1\nelse:\n  var\n    p*, q: int", "x* y* p* q"),
        ("let (a, _, b) = f()\nblock:\n  let local = 1", "a b"),
        (
            "proc f*(a: int,\n    b: int): int {.\n  inline.} =\n  var local = 1\n  proc inner() = discard",
            "f* inner",
        ),
        (
            "type\n  E* {.pure.} = enum a, b = (1, \"x\"),\n    c\n  O[T] = object\n    case k: E\n    of a: x, y: int",
            "E* (a) (b) (c) O (k) (x) (y)",
        ),
        ("proc f() =\n  runnableExamples:\n    proc example*() = discard", "f"),
        ("proc unfinished(a: int =\n  discard\nproc next()", "unfinished next"),
        ("since (1, 1):\n  func `[]=`*(a: T)\ntypeName.add 1", "[]=*"),
    ] {
        assert_eq!(names(Language::Nim, source), expected, "{source}");
    }
}

#[test]
fn other_languages() {
    for (language, source, expected) in [
        (Language::Nif, "(.nif27)(stmts (proc :\\2B.0 x (param :a.0)) (call f.0 \"s\"))", "+.0* (a.0) f.0"),
        (
            Language::Rust,
            "pub trait T { fn a(); } pub(crate) enum E { V } fn f() { fn g() {} }",
            "T* a* E (V) f g",
        ),
        (Language::Rust, "#[macro_export] macro_rules! m { () => {} } mod p { pub fn r#in() {} }", "m* p in"),
        (
            Language::Python,
            "a = b = 1\nc, (d, *e) = f\ng.h = 1\ntry:\n  def i(): j = 1\nexcept: pass",
            "a* b* c* d* e* i*",
        ),
        (
            Language::Go,
            "package p\nvar a, B = 1, 2\ntype I interface { M() }\nfunc f() { var x int }",
            "a B* I* M* f",
        ),
        (
            Language::JavaScript,
            "const { a, b: c } = x; exports.d = function () { let e }; export { a }",
            "a* c d*",
        ),
        (
            Language::TypeScript,
            "export const A = () => <b>{x}</b>;\nexport enum E { V }\nlet c = 1",
            "A* E* (V) c",
        ),
        (
            Language::C,
            "static int *a, b[2]; typedef void (*cb)(int); struct s *f(void) { int x; }",
            "a b cb* f*",
        ),
    ] {
        assert_eq!(names(language, source), expected, "{source}");
    }
}

#[test]
fn macros_in_c_hide_no_name_and_are_none() {
    for (source, expected) in [
        ("typedef list_of(int) items; API DEFINE_MUTEX(lock); REGISTER(a, 1);", "items*"),
        ("LUA_API lua_Alloc (getallocf) (void); int open OF((int));", "getallocf* open*"),
        ("BOOL\nWINAPI\nStart(void) {} static __printf(1, 2) void __log(char *f, ...);", "Start* __log"),
        ("struct __packed a { int b __aligned(8); } c; struct a make(void) {}", "c* a* (b) make*"),
        ("class API A : B { A(A&&) NOEXCEPT; int n GUARDED_BY(m){0}; };", "A* A (n)"),
        (
            "template <class T> A(T) -> A<T>; template class A<int>; auto operator\"\"_x(int);",
            "operator\"\"_x*",
        ),
        (
            "struct A { bool operator() [[nodiscard]] (int) const; void* operator new[](int); };",
            "A* operator()* operator new[]*",
        ),
        ("int class, new; struct operator { int template; };", "class* new* operator* (template)"),
    ] {
        assert_eq!(names(Language::C, source), expected, "{source}");
    }
}

#[test]
fn deep_nesting_needs_no_deep_stack() {
    let nested = format!("{}1{}", "(".repeat(50_000), ")".repeat(50_000));
    for (language, source) in [
        (Language::Nim, format!("let a = {nested}")),
        (Language::Nif, format!("(let :a {nested})")),
        (Language::Rust, format!("const a: u8 = {nested};")),
        (Language::C, format!("static int a = {nested};")),
    ] {
        assert_eq!(names(language, &source), "a");
    }
}

fn code_like() -> impl Strategy<Value = Vec<u8>> {
    let pieces = "proc |type |let |when |enum |fn |def |class |const |func |struct |a|b*|é|:|=|,|(|)|{|}|[|]|`|'|\"|\"\"\"|\\|#|#[|]#|\n|\n  |\r\n| |.|;|@|stmts";
    let piece = proptest::sample::select(
        pieces.split('|').map(|piece| piece.as_bytes().to_vec()).collect::<Vec<_>>(),
    );
    proptest::collection::vec(prop_oneof![20 => piece, 1 => any::<[u8; 1]>().prop_map(Vec::from)], 0..60)
        .prop_map(|pieces| pieces.concat())
}

fn assert_in_bounds(language: Language, source: &[u8]) {
    let (parsed, line_count) = (parse(language, source), source.split(|&byte| byte == b'\n').count());
    let context = || format!("{language:?}: {}", String::from_utf8_lossy(source));
    for found in &parsed.declarations {
        assert!(source.get(found.span.clone()).is_some() && found.name_at <= source.len(), "{}", context());
        assert!(
            parsed.signature(found).len() < 300
                && parsed.start_of_comments(found.span.start) <= found.span.start
        );
    }
    let mut ranges = parsed.declarations.iter().map(|found| &found.lines).chain(&parsed.unsure);
    assert!(
        ranges.all(|lines| !lines.is_empty() && *lines.start() >= 1 && *lines.end() <= line_count),
        "{}",
        context()
    );
    assert!(
        parsed.passages.iter().all(|passage| source.get(passage.span.clone()).is_some()),
        "{}",
        context()
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_give_ranges_inside_the_source(source in code_like()) {
        Language::OUTLINED.iter().for_each(|&language| assert_in_bounds(language, &source));
    }

    #[test]
    fn so_do_shuffled_parts_of_the_samples(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        for &language in Language::OUTLINED {
            let text = std::fs::read(sample(language)).unwrap();
            let mut part = |_| {
                let start = random.usize(..text.len());
                &text[start..text.len().min(start + random.usize(..120))]
            };
            assert_in_bounds(language, &[(); 5].map(&mut part).concat());
        }
    }
}
