//! The hook's work, counted by callgrind. Unlike a time, the count is the same on a busy machine.
#![cfg(not(debug_assertions))]

use crate::support::{BINARY, World};

fn instructions(world: &World, command: &str) -> u64 {
    let profile = world.write("profile", "");
    let mut callgrind = assert_cmd::Command::from_std(world.process("valgrind"));
    callgrind.args([
        "--tool=callgrind",
        &format!("--callgrind-out-file={}", profile.display()),
        BINARY,
        "hook",
    ]);
    callgrind.write_stdin(world.bash_payload(command)).assert().success();
    let profile = std::fs::read_to_string(profile).unwrap();
    profile.lines().find_map(|line| line.strip_prefix("summary: ")?.parse().ok()).unwrap()
}

/// Each budget is at most a third above the count. A denied search includes its answer.
#[test]
#[ignore = "needs valgrind"]
fn the_hook_keeps_to_its_instruction_budget() {
    let world = World::new();
    let mut over = 0;
    let mut check = |command: &str, budget: u64| {
        let count = instructions(&world, command);
        println!("{count} instructions for {}", command.lines().next().unwrap());
        over += usize::from(count > budget);
    };
    world.start();
    check("git status --short", 115_000);
    check("grep -rn parseExpr src", 520_000);
    check("for f in a b; do wc -l $f; done", 230_000);
    check(
        &format!("cat > notes <<'E'\n{}E", "a line of a here-document, of a usual length\n".repeat(450)),
        850_000,
    );
    world.user_config("toolset = \"builtin\"\nallow = ['^nim c -r']\nread_only = [\"vendor/*.c\"]");
    world.mode("plan");
    check("git log --oneline | head", 255_000);
    check("grep -rn parseExpr src", 730_000);
    assert_eq!(over, 0);
}
