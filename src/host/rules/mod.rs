//! What the user has told a host that its agent may and may not read. No payload holds these rules, so
//! they are read from the host's settings and command line. Where a host is lenient, the stricter
//! reading is taken: leaving a file out costs a turn, and giving it out cannot be undone.

pub(super) mod claude;
pub(super) mod codex;
pub(super) mod copilot;
pub(super) mod gemini;
mod launch;
pub(super) mod opencode;
mod pattern;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use regex::Regex;
use serde_json::Value;

use super::Host;
use crate::call::Scene;
use crate::environment::{expand_tilde, variable};
use crate::store::read_text;
pub use launch::Flags;
use pattern::Pattern;

#[derive(Default)]
pub struct ReadRules {
    forbidden: Vec<Paths>,
    /// Regexes over the JSON of a tool's arguments, with the folder that relative paths start from.
    forbidden_arguments: Vec<(PathBuf, Regex)>,
    /// Shell commands that the host refuses or asks about. A regex that does not compile matches all.
    commands: Vec<Pattern>,
    command_regexes: Vec<Option<Regex>>,
    /// What may be read outside the project.
    opened: Vec<Paths>,
    ordered: Option<opencode::Ruleset>,
}

/// Lines in the syntax of `.gitignore`, and the folder that they start from.
struct Paths(PathBuf, Gitignore);

impl Paths {
    fn has(&self, path: &Path, is_folder: bool) -> bool {
        let Ok(inside) = path.strip_prefix(&self.0) else { return false };
        // Unlike in one pass over the lines, a `!` cannot take a file out of a folder that is listed.
        let mut places = inside.ancestors().take_while(|place| !place.as_os_str().is_empty()).enumerate();
        places.any(|(height, place)| self.1.matched(place, is_folder || height > 0).is_ignore())
    }
}

impl ReadRules {
    /// The rules of `host` and of any other that this process runs under. With no sign of one, those of all.
    pub fn load(host: Option<Host>, scene: &Scene) -> Result<Self> {
        let is_parent =
            |host: Host| host.profile().child_variables.iter().any(|name| variable(name).is_some());
        let is_unknown = host.is_none() && !Host::ALL.into_iter().any(is_parent);
        let mut rules = Self::default();
        for own in Host::ALL.into_iter().filter(|&own| is_unknown || host == Some(own) || is_parent(own)) {
            let mut projects: Vec<&Path> = scene.roots().chain([&*scene.cwd]).map(Path::new).collect();
            projects.dedup();
            let home = scene.home.as_deref().map(Path::new);
            (own.profile().read_rules)(&mut Gatherer {
                rules: &mut rules,
                folder: home.map(|home| own.profile().folder_in(home)),
                managed: own.profile().wiring.managed_folder(),
                flags: if is_parent(own) { Flags::of_parents() } else { Flags::default() },
                projects,
                home,
            })?;
        }
        Ok(rules)
    }

    pub fn forbids_anything(&self) -> bool {
        !(self.forbidden.is_empty() && self.forbidden_arguments.is_empty() && self.ordered.is_none())
    }

    pub fn forbids(&self, path: &Path, is_folder: bool) -> bool {
        let is_named = |(folder, regex): &(PathBuf, Regex)| {
            let relative = path.strip_prefix(folder).ok();
            let spellings = [
                Some(path.to_owned()),
                relative.map(Into::into),
                relative.map(|rest| Path::new(".").join(rest)),
            ];
            spellings.into_iter().flatten().any(|path| {
                let path = Value::from(path.to_string_lossy());
                ["file_path", "dir_path"].iter().any(|key| regex.is_match(&format!("{{\"{key}\":{path}}}")))
            })
        };
        self.forbidden.iter().any(|paths| paths.has(path, is_folder))
            || self.forbidden_arguments.iter().any(is_named)
            || (!is_folder && self.ordered.as_ref().is_some_and(|rules| rules.forbids_file(path)))
    }

    /// Whether the host has a rule of its own against this simple command.
    pub fn restricts_command(&self, command: &str) -> bool {
        self.commands.iter().any(|rule| rule.matches(command))
            || self
                .command_regexes
                .iter()
                .any(|regex| regex.as_ref().is_none_or(|regex| regex.is_match(command)))
            || self.ordered.as_ref().is_some_and(|rules| rules.restricts_command(command))
    }

    pub fn opens(&self, path: &Path, is_folder: bool) -> bool {
        self.opened.iter().any(|paths| paths.has(path, is_folder))
            || self.ordered.as_ref().is_some_and(|rules| rules.opens(path, is_folder))
    }

    /// For a session in which the host asks about no folder. What is forbidden stays so.
    pub fn open_everything(&mut self) -> Result<()> {
        self.opened.extend(paths_below(Path::new("/"), &["*"], false)?);
        Ok(())
    }
}

/// What a host's reader of rules works with.
pub struct Gatherer<'a> {
    rules: &'a mut ReadRules,
    home: Option<&'a Path>,
    /// The host's folder in the user's home.
    folder: Option<PathBuf>,
    managed: &'a Path,
    /// Every folder that the host may take for the project.
    projects: Vec<&'a Path>,
    flags: Flags,
}

impl Gatherer<'_> {
    fn forbid(&mut self, folder: &Path, lines: &[impl AsRef<str>]) -> Result<()> {
        self.rules.forbidden.extend(paths_below(folder, lines, true)?);
        for (real, line) in lines.iter().filter_map(|line| behind_link(folder, line.as_ref())) {
            self.rules.forbidden.extend(paths_below(&real, &[line], true)?);
        }
        Ok(())
    }

    fn forbid_in_projects(&mut self, lines: &[impl AsRef<str>]) -> Result<()> {
        self.projects.clone().into_iter().try_for_each(|project| self.forbid(project, lines))
    }

    /// Forbids a path or glob that is absolute, starts with `~`, or else is relative to `base`.
    fn forbid_path(&mut self, base: &Path, typed: &str) -> Result<()> {
        let (folder, line) = self.anchored(base, typed);
        self.forbid(&folder, &[line])
    }

    fn open_path(&mut self, base: &Path, typed: &str) -> Result<()> {
        let (folder, line) = self.anchored(base, typed);
        self.rules.opened.extend(paths_below(&folder, &[line], false)?);
        Ok(())
    }

    /// The deepest folder above the first wildcard, and the line that names the rest from there.
    fn anchored(&self, base: &Path, typed: &str) -> (PathBuf, String) {
        let whole = base.join(expand_tilde(&crate::call::path::with_drive(typed.trim()), self.home));
        let whole = crate::call::path::normalize(&crate::call::path::slashed(&whole.to_string_lossy()));
        let whole = whole.trim_end_matches("/**");
        // A wildcard in the name of the base or the home folder is a plain character.
        let known = [Some(base), self.home].into_iter().flatten().filter_map(Path::to_str);
        let known = known.filter(|folder| whole.starts_with(folder)).map(str::len).max().unwrap_or(0);
        let literal = whole[known..].find(['*', '?', '[', '{']).map_or(whole.len(), |at| known + at);
        match whole[..literal].rfind('/') {
            Some(slash) if slash + 1 < whole.len() => (whole[..=slash].into(), whole[slash..].to_owned()),
            _ => ("/".into(), "*".to_owned()),
        }
    }

    fn restrict_command(&mut self, rule: &str) {
        let spaced = rule.strip_suffix(":*").map(|start| format!("{start} *"));
        self.rules.commands.push(Pattern::new(spaced.as_deref().unwrap_or(rule), false));
    }
}

/// Where a line leads if its start is a link or lies behind one: a real folder, and the line from there.
fn behind_link(folder: &Path, line: &str) -> Option<(PathBuf, String)> {
    let line = line.trim().trim_start_matches('/');
    let literal =
        line.find(['*', '?', '[', '{', '\\', '!']).map_or(Some(line.len()), |at| line[..at].rfind('/'))?;
    // The longest start that is there; what follows it may be made later.
    let starts = Path::new(&line[..literal]).ancestors().filter(|start| !start.as_os_str().is_empty());
    let (start, real) =
        { starts }.find_map(|start| Some((start, fs::canonicalize(folder.join(start)).ok()?)))?;
    if real == fs::canonicalize(folder).ok()?.join(start) {
        return None;
    }
    let name = globset::escape(real.file_name()?.to_str()?);
    Some((real.parent()?.to_owned(), format!("/{name}{}", &line[start.as_os_str().len()..])))
}

/// The lines from `folder`, and from its real path if a link leads there.
fn paths_below(folder: &Path, lines: &[impl AsRef<str>], ignores_case: bool) -> Result<Vec<Paths>> {
    if lines.is_empty() {
        return Ok(Vec::new());
    }
    let mut builder = GitignoreBuilder::new(".");
    builder.case_insensitive(ignores_case)?;
    for line in lines {
        builder.add_line(None, line.as_ref())?;
    }
    let matcher = builder.build()?;
    let real = fs::canonicalize(folder).ok().filter(|real| real != folder);
    Ok(real.into_iter().chain([folder.to_owned()]).map(|folder| Paths(folder, matcher.clone())).collect())
}

/// Reads a settings file with `read`, if there is one, and names it in any error.
fn with_file(file: &Path, read: impl FnOnce(&str) -> Result<()>) -> Result<()> {
    let outcome = read_text(file).map_err(Into::into).and_then(|text| text.as_deref().map_or(Ok(()), read));
    outcome.with_context(|| format!("cannot read the host's rules in {}", file.display()))
}

fn json(text: &str) -> Result<Value> {
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())?;
    Ok(parsed.value.map_or(Value::Null, Value::from))
}

fn toml(text: &str) -> Result<Value> {
    toml::from_str(text).map_err(|error| anyhow!("{}", error.message()))
}

/// The texts at `pointer`: a list of them, or one alone.
fn texts<'v>(settings: &'v Value, pointer: &str) -> Result<Vec<&'v str>> {
    let entries = match settings.pointer(pointer) {
        None | Some(Value::Null) => &[],
        Some(Value::Array(entries)) => &entries[..],
        Some(one) => std::slice::from_ref(one),
    };
    entries.iter().map(|entry| entry.as_str().with_context(|| format!("{pointer} holds {entry}"))).collect()
}

/// The files in a folder that end in `suffix`. A folder that is not there has none.
fn files_in(folder: &Path, suffix: &str) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    Ok(paths.into_iter().filter(|path| path.extension().is_some_and(|own| own == suffix)).collect())
}

/// `Read(./x)` as `("Read", Some("./x"))`.
fn split_rule(rule: &str) -> (&str, Option<&str>) {
    let rule = rule.trim();
    match rule.strip_suffix(')').and_then(|open| open.split_once('(')) {
        Some((tool, argument)) => {
            (tool.trim(), Some(argument.trim()).filter(|own| !matches!(*own, "" | "*")))
        }
        None => (rule, None),
    }
}
