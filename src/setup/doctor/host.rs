//! Checks one host's wiring.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Finding, sample};
use crate::NAME;
use crate::host::{Host, Moment, Profile};
use crate::setup::entry::{self, Found};
use crate::setup::install::TRUST_STEP;
use crate::setup::{Machine, Scope, editor, on_path, server, settings};

pub fn examine(machine: &Machine, host: Host) -> Vec<Finding> {
    let mut exam = Exam { machine, host, profile: host.profile(), findings: Vec::new() };
    for (scope, path) in machine.settings_files(host) {
        if let Err(error) = exam.settings(scope, &path) {
            exam.fault(format!("{}: {error:#}", machine.show(&path)), "mend the file".into());
        }
    }
    exam.plugin();
    match &machine.wired_places(host)[..] {
        [] => {
            let fix = exam.reinstall(Scope::User);
            exam.findings.push(Finding::Warning { what: "the hook is not installed".into(), fix });
            return exam.findings;
        }
        [_] => {}
        places => {
            let places: Vec<_> = places.iter().map(|place| machine.show(place)).collect();
            exam.warn(
                format!("the hook is wired twice: in {}", places.join(" and ")),
                format!(
                    "keep one; `{NAME} uninstall --host {} [--project]` removes another",
                    exam.profile.name
                ),
            );
        }
    }
    exam.off_switch();
    exam.findings
}

struct Exam<'a> {
    machine: &'a Machine,
    host: Host,
    profile: &'static Profile,
    findings: Vec<Finding>,
}

impl Exam<'_> {
    fn settings(&mut self, scope: Scope, path: &Path) -> Result<()> {
        let text = editor::read(path)?.unwrap_or_default();
        let hooks = entry::found(&settings::parse(&text)?, &self.machine.executable);
        if hooks.is_empty() {
            return Ok(());
        }
        let (file, title) = (self.machine.show(path), self.profile.title);
        if let Some(part) = settings::unreadable_part(&text, self.profile) {
            self.fault(
                format!("{title} does not read {file}, which has {part}"),
                "save it as plain JSON".into(),
            );
        }
        self.events(&hooks, scope, &file);
        self.commands(&hooks, scope, &file);
        if let Some((name, _)) = self.profile.wiring.slash_command {
            let folder = self.machine.target(self.host, scope)?.folder;
            if !folder.join(name).exists() {
                self.warn("the /aowl-mode command is missing".into(), self.reinstall(scope));
            }
        }
        if self.profile.wiring.needs_trust && !self.has_trust_for(path) {
            self.warn(format!("{title} has not been told to trust the hooks in {file}"), TRUST_STEP.into());
        }
        Ok(())
    }

    fn events(&mut self, hooks: &[Found], scope: Scope, file: &str) {
        let count = |event: &str| hooks.iter().filter(|hook| hook.event == event).count();
        let events_where = |test: fn(usize, Moment) -> bool| {
            let events = self.profile.wired_events().filter(|(event, moment)| test(count(event), *moment));
            Some(events.map(|(event, _)| event).collect::<Vec<_>>().join(", "))
                .filter(|list| !list.is_empty())
        };
        let missing = events_where(|count, moment| count == 0 && !moment.is_optional());
        let lacking = events_where(|count, moment| count == 0 && moment.is_optional());
        let doubled = events_where(|count, _| count > 1);
        if let Some(events) = missing {
            self.fault(format!("{file} does not run the hook on {events}"), self.reinstall(scope));
        }
        if let Some(events) = lacking {
            self.warn(format!("{file} does not run the hook on {events}"), self.reinstall(scope));
        }
        if let Some(events) = doubled {
            self.warn(format!("the hook is wired twice in {file}, on {events}"), self.reinstall(scope));
        }
        let matcher =
            hooks.iter().find(|hook| self.is_before_tool(hook)).and_then(|hook| hook.matcher.as_deref());
        if let Some(matcher) = matcher.filter(|matcher| !["", "*", ".*"].contains(matcher)) {
            self.warn(format!("{file} shows the hook only the tools {matcher:?}"), self.reinstall(scope));
        }
    }

    /// Tries each different command line once.
    fn commands(&mut self, hooks: &[Found], scope: Scope, file: &str) {
        let mut tried = Vec::new();
        for hook in hooks {
            let line = hook.handler.command_line();
            if tried.contains(&line) {
                continue;
            }
            let program = Path::new(&hook.program);
            if hook.program == NAME && on_path(NAME).is_none() {
                self.not_on_path(file);
            } else if program.is_absolute() && !program.exists() {
                self.fault(format!("{file} runs {program:?}, which is gone"), self.reinstall(scope));
            } else if scope == Scope::Project && ![NAME, &self.machine.executable].contains(&&*hook.program) {
                // A project's file may be a stranger's.
                self.warn(format!("{file} runs {program:?}, which was not tried"), self.reinstall(scope));
            } else if let Err(error) = sample::denies_a_grep(&hook.handler, self.profile) {
                self.fault(format!("{file} runs {line}, but {error:#}"), self.reinstall(scope));
            } else {
                self.findings
                    .push(Finding::Fine(format!("{file} runs {line}\nand that denies a sample grep")));
            }
            tried.push(line);
        }
    }

    fn plugin(&mut self) {
        if server::enabled_plugin(self.machine, self.host, NAME).is_none() {
            return;
        }
        match sample::denies_a_grep(&entry::plugin_handler(), self.profile) {
            Ok(()) => self.findings.push(Finding::Fine("the plugin's hook denies a sample grep".into())),
            Err(_) if on_path(NAME).is_none() => self.not_on_path("the plugin"),
            Err(error) => {
                self.fault(format!("the plugin runs {NAME}, but {error:#}"), "reinstall the binary".into())
            }
        }
    }

    fn off_switch(&mut self) {
        let Some((pointer, off)) = self.profile.wiring.off_switch else { return };
        let general = self.machine.host_folder(self.host).join("settings.json");
        let files = self.machine.settings_files(self.host).into_iter().map(|(_, path)| path);
        let setting_in =
            |path: PathBuf| Some((server::read_loosely(&path).pointer(pointer)?.as_bool()?, path));
        let deciding = [general].into_iter().chain(files).rev().find_map(setting_in);
        if let Some((_, path)) = deciding.filter(|(value, _)| *value == off) {
            let key = pointer[1..].replace('/', ".");
            self.fault(
                format!("{} turns every hook off", self.machine.show(&path)),
                format!("remove `{key}` there"),
            );
        }
    }

    /// Whether the host has recorded trust in some hook of this file. Its hash is not checked.
    fn has_trust_for(&self, settings: &Path) -> bool {
        let config = server::read_loosely(&self.machine.host_folder(self.host).join("config.toml"));
        let mut keys = config["hooks"]["state"].as_object().into_iter().flatten().map(|(key, _)| key);
        let spellings = [Some(settings.to_owned()), settings.canonicalize().ok()];
        keys.any(|key| spellings.iter().flatten().any(|path| key.contains(&*path.to_string_lossy())))
    }

    fn is_before_tool(&self, hook: &Found) -> bool {
        self.profile.event_name(Moment::BeforeTool) == Some(&hook.event)
    }

    fn not_on_path(&mut self, place: &str) {
        self.fault(
            format!("{place} runs {NAME}, which is not on PATH"),
            "add the binary's folder to PATH".into(),
        );
    }

    fn reinstall(&self, scope: Scope) -> String {
        let project = if scope == Scope::Project { " --project" } else { "" };
        format!("run `{NAME} install --host {}{project}`", self.profile.name)
    }

    fn warn(&mut self, what: String, fix: String) {
        self.findings.push(Finding::Warning { what, fix });
    }

    fn fault(&mut self, what: String, fix: String) {
        self.findings.push(Finding::Fault { what, fix });
    }
}
