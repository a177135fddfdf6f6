//! A tool call's segments: those of its shell text, or one that stands for the tool.

use super::{Wrapper, walk};
use crate::call::{
    Action, Call, Doubt, Effect, Query, ReadKind, Reading, Segment, Steering, Target, Text, path,
};
use crate::call::{Hole, Scene, slash_arguments};

/// The segments of a call, in the order in which they would start.
pub fn segments(call: &Call, scene: &Scene, wrappers: &[Wrapper]) -> Vec<Segment> {
    let target = |path: &str| Target::new(&scene.cwd, &Text::from(&*path::slashed(path)));
    let reading = |kind, path: &Option<String>, names: &[&String], query| Reading {
        kind,
        targets: vec![target(path.as_deref().unwrap_or("."))],
        names: names.iter().map(|name| name.to_string()).collect(),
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
        Action::ForeignShell { .. } => ("shell", vec![Effect::Opaque(Doubt::Syntax)]),
        Action::Grep { pattern, path, glob, ignore_case } => {
            let query =
                Query { pattern: Some(pattern.clone()), ignores_case: *ignore_case, ..Query::default() };
            (
                "Grep",
                vec![Effect::Read(reading(ReadKind::Search, path, glob.as_ref().as_slice(), Some(query)))],
            )
        }
        Action::Glob { pattern, path } => {
            ("Glob", vec![Effect::Read(reading(ReadKind::Walk, path, &[pattern], None))])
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
        Action::Prompt { .. } | Action::Mcp { .. } | Action::Other => ("tool", Vec::new()),
    };
    vec![Segment { source: call.tool.clone(), program, effects, ..Segment::default() }]
}
