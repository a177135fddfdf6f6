//! The worktrees that Claude Code keeps inside a project. Each is a project of its own.

/// For a path from the project's root that lies in one: the rest of the path.
pub fn inside_worktree(inside: &str) -> Option<&str> {
    let from_name = inside.strip_prefix(".claude/worktrees/")?;
    Some(from_name.split_once('/').map_or("", |(_, rest)| rest))
}
