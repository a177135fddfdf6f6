//! A tool call's segments: those of its shell text, or one that stands for the tool.

use super::{Wrapper, walk};
use crate::call::{
    Action, Call, Doubt, Effect, Query, ReadKind, Reading, Segment, Steering, Target, Text, path,
};
use crate::call::{Hole, Scene, slash_arguments};

/// The segments of a call, in the order in which they would start.
pub fn segments(call: &Call, scene: &Scene, wrappers: &[Wrapper]) -> Vec<Segment> {
    let target = |path: &str| {
        let path = path::slashed(path);
        let (folder, path) = scene.home.as_ref().zip(path.strip_prefix("~/")).unwrap_or((&scene.cwd, &path));
        Target::new(folder, &Text::from(path))
    };
    let reading = |kind, paths: &[String], names: &[String], query| Reading {
        kind,
        targets: paths.iter().map(|path| target(path)).collect(),
        names: names.iter().filter(|name| !name.starts_with('!')).cloned().collect(),
        is_recursive: true,
        is_shown: true,
        query,
        ..Reading::default()
    };
    let (program, effects) = match &call.action {
        Action::Shell { command, folder } => {
            let folder =
                folder.as_deref().map_or_else(|| Text::from(&*scene.cwd), |folder| target(folder).joined);
            return walk::segments(command, folder, scene, wrappers);
        }
        Action::Mcp { command: Some(command), .. } => {
            return walk::segments(command, Text::from(&*scene.cwd), scene, wrappers);
        }
        Action::Inline { commands } => {
            let walk = |command: &String| walk::segments(command, Text::from(&*scene.cwd), scene, wrappers);
            return commands.iter().flat_map(walk).collect();
        }
        Action::ForeignShell { .. } => ("shell", vec![Effect::Opaque(Doubt::Syntax)]),
        Action::Grep(grep) => {
            let query = Query {
                pattern: Some(grep.pattern.clone()),
                is_fixed: grep.is_fixed,
                ignores_case: grep.ignores_case,
                context_lines: grep.before.max(grep.after).try_into().unwrap_or(u32::MAX),
                ..Query::default()
            };
            ("Grep", vec![Effect::Read(reading(ReadKind::Search, &grep.paths, &grep.globs, Some(query)))])
        }
        Action::Glob(glob) => {
            let names = std::slice::from_ref(&glob.pattern);
            ("Glob", vec![Effect::Read(reading(ReadKind::Walk, &glob.paths, names, None))])
        }
        Action::Read { path, .. } => {
            ("Read", vec![Effect::Read(Reading { targets: vec![target(path)], ..Reading::default() })])
        }
        Action::Write { paths } if paths.is_empty() => {
            ("Write", vec![Effect::Write(Target { joined: Hole::Any.into() })])
        }
        Action::Write { paths } => ("Write", paths.iter().map(|path| Effect::Write(target(path))).collect()),
        Action::Change => ("tool", vec![Effect::Change(None)]),
        Action::Prompt { text } if slash_arguments(text).is_some() => {
            ("tool", vec![Effect::Steer(Steering::Rewire)])
        }
        Action::Network => ("tool", vec![Effect::Network]),
        Action::Prompt { .. }
        | Action::Mcp { .. }
        | Action::Delegate(_)
        | Action::Unknown
        | Action::Other => ("tool", Vec::new()),
    };
    vec![Segment { source: call.tool.clone(), program, effects, ..Segment::default() }]
}
