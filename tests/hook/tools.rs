//! Tools other than the shell and the editors, in a mode that limits writes.

use serde_json::{Value, json};

use crate::support::{World, has};

fn asking() -> World {
    let world = World::new();
    world.mode("ask");
    world
}

fn markdown(head: &str, body: &str) -> String {
    format!("---\ndescription: Does a thing\n{head}\n---\n{body}\n")
}

#[track_caller]
fn expect(world: &World, tool: &str, input: Value, verdict: &str) {
    let event = if world.host == "gemini" { "BeforeTool" } else { "PreToolUse" };
    let said = world.event(event, json!({"tool_name": tool, "tool_input": input}));
    assert_eq!(said.verdict(), verdict, "{} {tool} {input}: {}", world.host, said.text());
}

#[test]
fn harmless_tools_pass_and_unknown_ones_need_approval() {
    let mut world = asking();
    for (host, harmless, otherwise) in [
        (
            "claude",
            "TodoWrite TaskCreate AskUserQuestion ToolSearch Agent ExitPlanMode LSP SendMessage",
            "ask",
        ),
        ("codex", "update_plan view_image spawn_agent multi_agent_v1wait_agent request_user_input", "deny"),
        ("gemini", "write_todos list_directory ask_user invoke_agent complete_task activate_skill", "deny"),
        ("copilot", "TodoWrite AskUserQuestion Agent task sql skill read_bash lsp", "ask"),
        ("opencode", "todowrite question task skill", "deny"),
        ("pi", "ls codemode", "ask"),
        ("hoocode", "TodoWrite Task SearchCodebase", "ask"),
    ] {
        world.host = host;
        harmless.split(' ').for_each(|tool| expect(&world, tool, json!({}), "pass"));
        expect(&world, "Deploy", json!({}), otherwise);
    }
    world.host = "copilot";
    expect(&world, "sql", json!({"query": "INSERT INTO todos VALUES ('attachments')"}), "pass");
    expect(&world, "sql", json!({"query": "VACUUM INTO 'copy.db'"}), "ask");
    expect(&world, "lsp", json!({"operation": "rename"}), "ask");
    world.user_config("[modes.ask]\nread_only_tools = ['Deploy']");
    expect(&world, "Deploy", json!({}), "pass");
    world.mode("build");
    expect(&world, "Launch", json!({}), "pass");
}

#[test]
fn a_command_key_lets_no_tool_off_but_a_known_shell_runner() {
    let world = asking();
    let (editor, runner) = ("mcp__files__editor", "mcp__serena__execute_shell_command");
    expect(&world, editor, json!({"command": "ls"}), "ask");
    expect(&world, editor, json!({"command": "rm a"}), "deny");
    expect(&world, runner, json!({"command": "ls", "cwd": "src"}), "pass");
    expect(&world, runner, json!({"command": "rm a"}), "deny");
    world.mode("debug");
    expect(&world, editor, json!({"command": "create", "path": "a"}), "ask");
    world.user_config("read_only = ['vendor/**']");
    world.write("vendor/a", "");
    world.mode("build");
    expect(&world, runner, json!({"command": "rm a", "cwd": "vendor"}), "deny");
    expect(&world, runner, json!({"command": "rm a"}), "pass");
}

#[test]
fn a_patch_that_copilot_calls_an_edit_names_its_files() {
    let mut world = World::new();
    world.host = "copilot";
    world.user_config("read_only = ['vendor/**']");
    let patch = |file: &str| json!(format!("*** Begin Patch\n*** Add File: {file}\n+x\n*** End Patch\n"));
    has(world.tool("Edit", patch("vendor/a.c")).text(), &["writes vendor/a.c"]);
    expect(&world, "Edit", patch("src/a.c"), "pass");
}

#[test]
fn only_codex_stops_a_shell_that_waits_for_input() {
    let mut world = World::new();
    world.mode("debug");
    world.expect("pass", &["bash", "python3"]);
    world.host = "codex";
    world.expect("deny", &["bash", "python3"]);
    world.expect("pass", &["bash -c make", "python3 repro.py"]);
}

#[test]
fn a_skill_is_judged_by_its_inline_shell() {
    let world = asking();
    world.write(".claude/agents/apart.md", markdown("name: apart\nisolation: worktree", ""));
    for (head, body, verdict) in [
        ("", "Run `rm -r build`, then say hello!`x`.\n```sh\nrm a\n```", "pass"),
        ("allowed-tools: Bash", "Changes: !`git diff` and !`cat src/a.nim`. Look at $ARGUMENTS.", "pass"),
        ("", "!`git status` !`touch a`", "deny"),
        ("", "```!\ngit status\necho x > a\n```", "deny"),
        ("", "!`cat <<END`\n!`touch a`\n!`END`", "deny"),
        ("", "!`./collect.sh`", "ask"),
        ("", "!`git log $ARGUMENTS`", "ask"),
        ("arguments: [branch]", "!`echo '$branch'`", "ask"),
        ("shell: powershell", "!`ls`", "ask"),
        ("hooks:\n  Stop: []", "", "ask"),
        ("\"hooks\": {}", "", "ask"),
        ("context: fork\nagent: Explore", "", "pass"),
        ("context: fork\nagent: \"apart\" # its own tree", "", "deny"),
    ] {
        for text in [markdown(head, body), format!("\u{feff}{}", markdown(head, body).replace('\n', "\r\n"))]
        {
            world.write(".claude/skills/it/SKILL.md", &text);
            assert_eq!(world.tool("Skill", json!({"skill": "it"})).verdict(), verdict, "{text}");
        }
    }
}

#[test]
fn a_skill_is_found_wherever_the_client_finds_it() {
    for (file, head, name) in [
        ("../home/.claude/skills/it/SKILL.md", "", "/it"),
        ("../.claude/skills/folder/skill.md", "name: 'it'", "it"),
        (".claude/commands/git/it.md", "", "git:it"),
        (".claude/commands/simplify.md", "", "simplify"),
        ("apps/web/.claude/skills/run/SKILL.md", "", "run"),
        ("apps/web/.claude/skills/it/SKILL.md", "", "apps/web:it"),
        ("../cache/kit/skills/it/SKILL.md", "", "kit:it"),
        ("../cache/kit/commands/it.md", "", "it"),
    ] {
        let world = asking();
        let manifest = world.write("../cache/kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
        let installed = json!({"plugins": {"kit@market": [{"installPath": manifest.ancestors().nth(2)}]}});
        world.write("../home/.claude/plugins/installed_plugins.json", installed.to_string());
        for (command, verdict) in [("touch a", "deny"), ("ls", "pass")] {
            world.write(file, markdown(head, &format!("!`{command}`")));
            expect(&world, "Skill", json!({"skill": name}), verdict);
        }
        expect(&world, "Skill", json!({"skill": "other:it"}), "ask");
        expect(&world, "Skill", json!({"skill": "code-review"}), "pass");
    }
}

#[test]
fn an_agent_is_judged_by_its_file() {
    let world = asking();
    world.write(".claude/skills/writer/SKILL.md", markdown("", "!`touch a`"));
    world.write(".claude/skills/circle/SKILL.md", markdown("agent: it", ""));
    for (head, name, verdict) in [
        ("name: it\ntools: Read, Bash", "it", "pass"),
        ("name: it", "another", "ask"),
        ("name: my-it\nisolation: worktree", "My It", "deny"),
        ("name: Explore\nisolation:\n  worktree", "Explore", "deny"),
        ("name: it\nisolation: worktree", "Explore", "pass"),
        ("{name: Explore, isolation: worktree}", "Explore", "ask"),
        ("name: it\nmcpServers:\n  - x: {command: y}", "it", "ask"),
        ("name: it\nskills:\n  - writer", "it", "deny"),
        ("name: it\nskills: [circle]", "it", "ask"),
    ] {
        world.write(".claude/agents/deep/file.md", markdown(head, "Say !`touch a`."));
        assert_eq!(world.tool("Agent", json!({"subagent_type": name})).verdict(), verdict, "{head}");
    }
    world.mode("build");
    expect(&world, "Agent", json!({"subagent_type": "another"}), "pass");
}

#[test]
fn a_workflow_is_judged_by_its_calls_of_agent() {
    let world = asking();
    world.write(".claude/agents/apart.md", markdown("name: apart\nisolation: worktree", ""));
    for (body, verdict) in [
        ("return await agent('Is worktree isolation used?')", "pass"),
        (
            "await parallel(args.map(f => () => agent(`see ${f}`, {label: f, schema, agentType: 'Explore'})))",
            "pass",
        ),
        ("await agent('x', {isolation: 'worktree'})", "deny"),
        ("await agent(await agent('x', {\"agentType\": \"apart\"}))", "deny"),
        ("await agent('x', options)", "ask"),
        ("await agent('x', {...args})", "ask"),
        ("await agent('x', {isolation})", "ask"),
        ("await agent('x', {[key]: 'worktree'})", "ask"),
        ("await agent(...args)", "ask"),
        ("const start = agent; await start('x', args)", "ask"),
        ("await workflow('other')", "ask"),
        ("await agent('x'", "ask"),
    ] {
        let script = format!("export const meta = {{name: 'saved', description: 'd'}}\n{body}");
        world.write(".claude/workflows/file.js", &script);
        for input in [
            json!({"script": script}),
            json!({"name": "saved"}),
            json!({"scriptPath": ".claude/workflows/file.js"}),
        ] {
            assert_eq!(world.tool("Workflow", input).verdict(), verdict, "{body}");
        }
    }
    expect(&world, "Workflow", json!({"name": "elsewhere"}), "ask");
}
