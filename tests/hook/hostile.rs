//! Commands built to exhaust the hook. They are judged, never run.

/// Each is past a limit or not Bash at all.
pub fn unjudgeable() -> Vec<String> {
    let nested = |open: &str, close: &str| format!("{}ls{}", open.repeat(10_000), close.repeat(10_000));
    vec![
        "a|".repeat(500_000),
        ")".repeat(1_000_000),
        "a=(".repeat(300_000),
        "$((".repeat(300_000),
        nested("$(", ")"),
        nested("( ", " )"),
        nested("echo ${a:-", "}"),
        nested("if ls; then ", "; fi"),
        "ls && ".repeat(200_000) + "ls",
        "(ls); ".repeat(100_000),
        "env ".repeat(50_000) + "ls",
        format!("echo {}", "{a,b}".repeat(40)),
        format!("a=xx;{} echo $a", "a=$a$a;".repeat(60)),
        format!("a='x x';{} echo $a", "a=\"$a $a\";".repeat(22)),
        format!("{}ls{}", "for i in a b c d e f g h; do ".repeat(12), "; done".repeat(12)),
        "f() { f; f; }; f".to_owned(),
        "a='eval $a; eval $a'; eval $a".to_owned(),
        (0..40_000).map(|number| format!("v{number}=$v0;")).collect(),
        format!("rg {}", "-nnnnnnnnnnnnnnnnnnnn ".repeat(40_000)),
        format!("echo {}", "x".repeat(10_000_000)),
        format!("ls {}", "|| ".repeat(90_000)),
        format!("{{ {}fi", "ls|".repeat(10_000) + "ls; "),
        ">f f() ".repeat(15_000),
    ]
}

/// Each aims at a part whose work could grow faster than its input.
pub fn heavy() -> Vec<String> {
    let numbered = |count: usize, text: &dyn Fn(usize) -> String| (0..count).map(text).collect::<String>();
    vec![
        format!("echo {}", "{".repeat(1_000_000) + "}"),
        format!("grep '{}' src", "[".repeat(1_000_000)),
        format!("sed '{}' a.nim", "s/[a]/b/;".repeat(100_000)),
        format!("awk '/{}/' a.nim", "[a]".repeat(300_000)),
        format!("cat src/{}a.nim", "a/".repeat(500_000)),
        format!("rm {}a", "a/".repeat(500_000)),
        format!("cat <<E\n{}E", "\\\n".repeat(1_000_000)),
        format!("cat {}", numbered(40_000, &|number| format!("src/{number}/a.nim "))),
        format!("rg x {}", numbered(40_000, &|number| format!("/opt/src/{number}.d "))),
        format!("rm {}", numbered(40_000, &|number| format!("/tmp/{number}/a "))),
        numbered(9_000, &|number| format!("echo > /tmp/{number}\n")),
        numbered(5_000, &|number| format!("cd {number} && ")) + "ls",
        format!("cat {} | {}cat", "a.nim ".repeat(9_000), "cat | ".repeat(9_000)),
        format!("rg '{}' | {}cat", "a|".repeat(200_000), "rg x | ".repeat(3_000)),
        format!("find {} {}", "a ".repeat(20_000), "-name a -o ".repeat(9_000)),
        format!("cp {} {}", "a ".repeat(40_000), "b/".repeat(2_000)),
        "f() [[ a ]] | a | a | ".repeat(1_500) + "a",
        "if a; then b; fi\n".repeat(4_900),
        format!("{{ {} }}", "if a; then b; fi; ".repeat(4_900)),
        format!("{{ {} fi; }}", "if a; then b; else c; else d; fi; ".repeat(4_900)),
    ]
}
