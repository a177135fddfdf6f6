//! Checks one host's wiring.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Finding, sample, switches};
use crate::NAME;
use crate::host::{Host, Moment, Profile};
use crate::setup::entry::{self, Found, Handler};
use crate::setup::install::TRUST_STEP;
use crate::setup::{Machine, Scope, editor, module, on_path, server, settings};

pub fn examine(machine: &Machine, host: Host) -> Vec<Finding> {
    let mut exam = Exam { machine, host, profile: host.profile(), findings: Vec::new(), hooks: Vec::new() };
    for (scope, path) in machine.settings_files(host) {
        let check = if exam.profile.wiring.module.is_some() { Exam::module } else { Exam::settings };
        if let Err(error) = check(&mut exam, scope, &path) {
            exam.fault(format!("{}: {error:#}", machine.show(&path)), "mend the file".into());
        }
    }
    exam.plugin();
    let managed = machine.managed_places(host).map(|path| format!("{} wires the hook", machine.show(&path)));
    exam.findings.extend(managed.map(Finding::Fine));
    match &machine.wired_places(host)[..] {
        [] => {
            let fix = exam.reinstall(Scope::User);
            exam.findings.push(Finding::Warning { what: "the hook is not installed".into(), fix });
            return exam.findings;
        }
        _ if machine.doubled_places(host).len() < 2 => {}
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
    exam.findings.extend(switches::examine(machine, host, &exam.hooks));
    exam.findings
}

struct Exam<'a> {
    machine: &'a Machine,
    host: Host,
    profile: &'static Profile,
    findings: Vec<Finding>,
    hooks: Vec<(PathBuf, Found)>,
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
        let mut tried = Vec::new();
        for hook in &hooks {
            if !tried.contains(&hook.handler.command_line()) {
                tried.push(hook.handler.command_line());
                self.command(&hook.handler, &hook.program, scope, &file);
            }
        }
        if let Some((name, _)) = self.profile.wiring.slash_command {
            let folder = self.machine.target(self.host, scope)?.folder;
            if !folder.join(name).exists() {
                self.warn("the /aowl-mode command is missing".into(), self.reinstall(scope));
            }
        }
        if self.profile.wiring.needs_trust && !self.has_trust_for(&hooks, path) {
            self.warn(format!("{title} has not been told to trust the hooks in {file}"), TRUST_STEP.into());
        }
        self.hooks.extend(hooks.into_iter().map(|hook| (path.to_owned(), hook)));
        Ok(())
    }

    fn module(&mut self, scope: Scope, path: &Path) -> Result<()> {
        let text = editor::read(path)?.unwrap_or_default();
        let (Some(program), Some(part)) = (module::program_in(&text), self.profile.wiring.module) else {
            return Ok(());
        };
        let file = self.machine.show(path);
        if !text.lines().eq(module::text(part, self.profile, &program).lines()) {
            let fix = format!("delete it, and {}", self.reinstall(scope));
            self.warn(format!("{file} has been edited, or is from another version"), fix);
        }
        let mut handler = entry::plugin_handler();
        handler.args.get_or_insert_default().extend(["--host", self.profile.name].map(str::to_owned));
        handler.command.clone_from(&program);
        self.command(&handler, &program, scope, &file);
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

    fn command(&mut self, handler: &Handler, program: &str, scope: Scope, file: &str) {
        let (line, path) = (handler.command_line(), Path::new(program));
        if program == NAME && on_path(NAME).is_none() {
            self.not_on_path(file);
        } else if path.is_absolute() && !path.exists() {
            self.fault(format!("{file} runs {path:?}, which is gone"), self.reinstall(scope));
        } else if scope == Scope::Project && ![NAME, &self.machine.executable].contains(&program) {
            // A project's file may be a stranger's.
            self.warn(format!("{file} runs {path:?}, which was not tried"), self.reinstall(scope));
        } else if let Err(error) = sample::denies_a_grep(handler, self.profile) {
            self.fault(format!("{file} runs {line}, but {error:#}"), self.reinstall(scope));
        } else {
            self.findings.push(Finding::Fine(format!("{file} runs {line}\nand that denies a sample grep")));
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

    /// Whether the host has recorded trust in some hook of this file. Its hash is not checked.
    fn has_trust_for(&self, hooks: &[Found], file: &Path) -> bool {
        let config = server::read_loosely(&self.machine.host_folder(self.host).join("config.toml"));
        hooks.iter().any(|hook| hook.state_in(&config["hooks"]["state"], file).is_some())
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
