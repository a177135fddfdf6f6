//! The question that a denied segment was asking, and the values that fill in its answer.

use super::Adviser;
use super::question::Question;
use super::template::{Filling, Fillings};
use crate::call::{
    Build, Effect, Hole, Query, ReadKind, Reading, Segment, Target, Text, Window, path, quote,
};
use crate::language::Language;
use crate::policy::lock::LONGEST_WINDOW;
use crate::shell::is_name;

/// Longer values would not leave room for the rest of a denial.
const LONGEST_PATTERN: usize = 300;
const LONGEST_PATHS: usize = 160;
/// The lines offered where a command reads to the end of a file.
pub const OPEN_WINDOW: u32 = 200;

pub struct Redirect {
    /// The best first. The first whose call can be filled in is the one offered.
    pub questions: Vec<Question>,
    pub values: Fillings,
}

impl Adviser<'_> {
    pub fn redirect(&self, command: Option<&str>, segment: &Segment, effect: Option<&Effect>) -> Redirect {
        let mut redirect = Redirect {
            questions: Vec::new(),
            values: vec![("self", Filling::Command(self.own_command.clone()))],
        };
        match effect {
            Some(Effect::Read(reading)) => self.add_reading(&mut redirect, reading),
            Some(Effect::Compile(build)) => self.add_build(&mut redirect, build, segment),
            _ => {
                let asks_for_diff = segment.program == "git"
                    && segment.words.get(1).is_some_and(|verb| matches!(verb.as_str(), "diff" | "status"));
                redirect.questions.push(if asks_for_diff { Question::Changes } else { Question::Run });
                redirect.values.extend(
                    command
                        .filter(|command| command.len() <= LONGEST_PATTERN)
                        .map(|command| ("command", Filling::Text(command.into()))),
                );
            }
        }
        redirect
    }

    fn add_reading(&self, redirect: &mut Redirect, reading: &Reading) {
        let mut paths: Vec<Text> = reading.targets.iter().map(Target::likely).collect();
        // Only a known language has an outline; any other file is offered from its first line.
        let has_outline = |path: &Text| Language::of_path(path).is_some() || path.ends_with('*');
        let mut window = reading.window;
        if reading.kind == ReadKind::Dump && reading.query.is_none() {
            if paths.iter().any(has_outline) {
                paths.retain(has_outline);
            } else if !matches!(window, Window::Lines { .. }) {
                window = Window::Lines { first: 1, last: None };
            }
        }
        let is_file = |path: &&Text| {
            !path.is_plural()
                && path.literal().is_some()
                && (reading.kind == ReadKind::Dump || path::suffix(path).is_some())
        };
        let file = paths.iter().find(is_file);
        self.add_paths(&mut redirect.values, reading, &paths, file);
        let is_nif = paths.iter().all(|path| Language::of_path(path) == Some(Language::Nif));
        match (reading.kind, &reading.query, window) {
            (ReadKind::Dump, None, Window::Lines { first, last }) if file.is_some() => {
                let longest = if self.window.is_some() { u32::MAX } else { LONGEST_WINDOW };
                let count = last.and(window.line_count()).unwrap_or(OPEN_WINDOW).min(longest);
                let numbers = [("first", first), ("count", count), ("last", first.saturating_add(count - 1))];
                redirect.values.extend(numbers.map(|(slot, number)| (slot, Filling::Number(number))));
                redirect.questions.push(Question::Window);
            }
            (ReadKind::Dump, None, _) if paths.iter().any(has_outline) => {
                redirect.questions.push(if is_nif { Question::NifOutline } else { Question::Outline })
            }
            (ReadKind::Search | ReadKind::Dump, Some(query), _) if !reading.lists_names => {
                let mut names =
                    reading.names.iter().map(String::as_str).chain(paths.iter().map(Text::as_str));
                let is_code =
                    names.all(|name| path::suffix(name).is_none() || Language::of_path(name).is_some());
                return add_query(redirect, query, is_code, is_nif, reading.kind == ReadKind::Dump);
            }
            _ => {}
        }
        let name = reading
            .query
            .as_ref()
            .and_then(|query| query.pattern.clone())
            .or_else(|| joined_glob(&reading.names));
        let of_file = || {
            paths
                .first()
                .filter(|path| path::suffix(path).is_some())
                .map(|path| path::base_name(&path.as_glob()).to_owned())
        };
        add_pattern(&mut redirect.values, name.or_else(of_file).as_deref().unwrap_or("."));
        redirect.questions.push(Question::Files);
    }

    fn add_paths(&self, values: &mut Fillings, reading: &Reading, paths: &[Text], file: Option<&Text>) {
        let (mut names, mut places) = (reading.names.clone(), Vec::new());
        for path in paths.iter().filter(|path| path::is_absolute(path)) {
            // A listing's folders and names come apart again.
            let known = path
                .find(|mark| Hole::of(mark).is_some())
                .map_or(path.len(), |hole| path[..hole].rfind('/').unwrap_or(0));
            let (folder, listed) = path.split_at(known);
            let name = Text::marked(path::base_name(listed)).as_glob();
            names.extend(path::suffix(&name).is_some().then_some(name));
            if places.len() <= LONGEST_PATHS && !places.contains(&folder) {
                places.push(folder);
            }
        }
        values.extend(
            joined_glob(&names)
                .filter(|glob| glob.len() <= LONGEST_PATHS)
                .map(|glob| ("glob", Filling::Text(glob))),
        );
        let shell_path = |path: &str| relative(path, &self.scene.cwd);
        let value = |path: &str| Filling::Path {
            for_shell: shell_path(path),
            for_server: relative(path, &self.scene.project),
        };
        values.extend(
            file.into_iter()
                .flat_map(|file| [("file", value(file)), ("absolute", Filling::Text(file.to_string()))]),
        );
        if places.is_empty() {
            // Only the shell knows the place, and leaving it out would mean the project.
            values
                .extend([("paths", Filling::Text("PATH".into())), ("folder", Filling::Text("PATH".into()))]);
            return;
        }
        let folder = common_folder(&places);
        if places.len() > 1
            && places.iter().map(|place| shell_path(place).len() + 1).sum::<usize>() > LONGEST_PATHS
        {
            places = vec![folder];
        }
        let list = Filling::List(places.iter().map(|place| value(place)).collect());
        values.extend(paths.iter().all(|path| path.literal().is_some()).then(|| ("files", list.clone())));
        values.extend((places != [self.scene.cwd.as_str()]).then_some(("paths", list)));
        values.extend((folder != self.scene.project).then(|| ("folder", value(folder))));
    }

    fn add_build(&self, redirect: &mut Redirect, build: &Build, segment: &Segment) {
        let folder = build.folder.likely();
        let file = build
            .file
            .as_ref()
            .map(|file| Target::new(&folder, file).likely())
            .filter(|file| !file.is_plural() && file.literal().is_some());
        let words: Vec<String> = segment.words.iter().map(|word| quote(&word.as_glob())).collect();
        let options: Vec<Filling> =
            build.other_options.iter().map(|option| Filling::Text(option.as_glob())).collect();
        let values = [
            ("file", file.map(|file| Filling::Text(relative(&file, &self.scene.project)))),
            (
                "cwd",
                folder
                    .literal()
                    .filter(|folder| *folder != self.scene.cwd)
                    .map(|folder| Filling::Text(relative(folder, &self.scene.cwd))),
            ),
            ("command", Some(Filling::Command(words.join(" ")))),
            ("run", build.runs.then_some(Filling::On)),
            ("release", build.is_release.then_some(Filling::On)),
            ("options", (!options.is_empty()).then_some(Filling::List(options))),
        ];
        redirect.values.extend(values.into_iter().filter_map(|(slot, value)| Some((slot, value?))));
        redirect.questions.push(if build.checks_only { Question::Check } else { Question::Build });
    }
}

fn add_query(redirect: &mut Redirect, query: &Query, is_code: bool, is_nif: bool, wants_body: bool) {
    const NOTES: [&str; 5] = ["TODO", "FIXME", "XXX", "HACK", "NOTE"];
    const DECLARERS: [&str; 11] =
        ["proc", "func", "method", "iterator", "template", "macro", "type", "fn", "def", "class", "function"];
    let pattern = query.pattern.as_deref().unwrap_or("PATTERN");
    let plain = pattern.trim_start_matches("\\b").trim_end_matches("\\b");
    let name = match plain.trim_start_matches('^').split_once(' ') {
        Some((keyword, name)) if wants_body && DECLARERS.contains(&keyword) => {
            Some((Question::Body, name.trim_end_matches(['\\', '(', '*'])))
        }
        None if is_nif => Some((Question::NifQuery, plain)),
        None if is_code && !NOTES.contains(&plain) && !DECLARERS.contains(&plain) && !query.ignores_case => {
            Some((Question::Symbol, plain))
        }
        _ => None,
    };
    if let Some((question, name)) = name.filter(|(_, name)| {
        query.pattern.is_some() && !query.is_inverted && is_name(name) && name.len() <= LONGEST_PATHS
    }) {
        redirect.values.extend([("name", Filling::Text(name.to_owned())), ("uses", Filling::On)]);
        redirect.questions.push(question);
    }
    add_pattern(&mut redirect.values, pattern);
    let flags = [
        ("fixed", query.is_fixed),
        ("ignore_case", query.ignores_case),
        ("word", query.whole_word),
        ("invert", query.is_inverted),
    ];
    redirect.values.extend(flags.into_iter().filter(|flag| flag.1).map(|(slot, _)| (slot, Filling::On)));
    redirect.values.extend(
        (query.context_lines > 0).then_some(("context", Filling::Number(query.context_lines.min(20)))),
    );
    redirect.questions.push(Question::Text);
}

/// A pattern that is too long is cut to its first alternatives.
fn add_pattern(values: &mut Fillings, pattern: &str) {
    let head = &pattern[..pattern.floor_char_boundary(LONGEST_PATTERN)];
    let pattern = if head.len() < pattern.len() {
        head.rsplit_once('|').map_or(head, |(first, _)| first)
    } else {
        pattern
    };
    values.push(("pattern", Filling::Text(pattern.to_owned())));
    values.extend(pattern.starts_with('-').then_some(("dashes", Filling::On)));
}

fn joined_glob(names: &[String]) -> Option<String> {
    // In `find -path` a `*` crosses folders, so only the last part is sure to mean the same here.
    let names: Vec<&str> = names
        .iter()
        .map(|name| if name.starts_with("*/") { path::base_name(name) } else { name })
        .filter(|name| *name != "*")
        .collect();
    match names[..] {
        [] => None,
        [first, ..] if names.len() == 1 || names.iter().any(|name| name.contains(['{', ','])) => {
            Some(first.to_owned())
        }
        _ => Some(format!("{{{}}}", names.join(","))),
    }
}

/// The deepest folder that holds all of `paths`.
fn common_folder<'p>(paths: &[&'p str]) -> &'p str {
    let is_folder = |folder: &&str| path::suffix(folder).is_none() && !folder.contains(['*', '?', '[']);
    let mut enclosing = path::ancestors(paths[0]);
    let found = enclosing
        .find(|folder| is_folder(folder) && paths.iter().all(|path| path::below(folder, path).is_some()));
    found.filter(|folder| !folder.is_empty()).unwrap_or("/")
}

fn relative(path: &str, folder: &str) -> String {
    match path::below(folder, path) {
        Some("") => ".".to_owned(),
        Some(rest) if rest.starts_with('-') => format!("./{rest}"),
        Some(rest) => rest.to_owned(),
        None => path.to_owned(),
    }
}
