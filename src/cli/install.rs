//! `install`, and the options and report that it shares with `uninstall`.

use anstyle::{AnsiColor, Style};
use anyhow::{Result, ensure};

use super::Status;
use crate::NAME;
use crate::host::Host;
use crate::setup::editor::{Action, Editor, Step};
use crate::setup::{self, Extras, Machine, Scope, Target, toolset};
use crate::terminal::printable_lines;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  aowlcode-mode install                   every agent found on this machine
  aowlcode-mode install --host codex      one agent
  aowlcode-mode install --project         this project's shared settings
  aowlcode-mode install --no-allow-tools  keep the prompt for the read commands
  aowlcode-mode install --status-line     also show the modes in Claude Code
  aowlcode-mode install --dry-run         show the changes and make none")]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Add no permission rules for search, symbols, outline and show, and take back any that were added
    #[arg(long)]
    no_allow_tools: bool,
    /// The default
    #[arg(long, hide = true, conflicts_with = "no_allow_tools")]
    allow_tools: bool,
    /// Show the lock and the work mode in Claude Code's status line, unless you have one
    #[arg(long, conflicts_with = "project")]
    status_line: bool,
}

#[derive(clap::Args)]
pub struct Selection {
    /// The agent; may be repeated [default: each one found]
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    host: Vec<Host>,
    /// Use this project's settings in place of your own
    #[arg(long)]
    project: bool,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let machine = Machine::find()?;
    let targets = arguments.selection.targets(&machine, machine.hosts())?;
    ensure!(
        !targets.is_empty(),
        "found no agent on this machine; name one, as in `{NAME} install --host claude`"
    );
    let mut report = arguments.selection.report(&machine);
    let extras = Extras { allows_tools: !arguments.no_allow_tools, status_line: arguments.status_line };
    for target in &targets {
        report.section(target.profile().title, |editor| setup::install(editor, target, extras));
    }
    if report.failures < targets.len() {
        report.section("Toolset", toolset::choose);
    }
    crate::hook::pages::enlarge();
    Ok(report.finish(&format!("Start a new session to load the hook. `{NAME} doctor` checks it.")))
}

impl Selection {
    pub fn targets(&self, machine: &Machine, by_default: Vec<Host>) -> Result<Vec<Target>> {
        let hosts = if self.host.is_empty() { &by_default } else { &self.host };
        let scope = if self.project { Scope::Project } else { Scope::User };
        Host::ALL
            .into_iter()
            .filter(|host| hosts.contains(host))
            .map(|host| machine.target(host, scope))
            .collect()
    }

    pub fn report<'a>(&self, machine: &'a Machine) -> Report<'a> {
        Report {
            editor: Editor::new(machine, self.dry_run),
            dry_run: self.dry_run,
            changes: 0,
            failures: 0,
            text: String::new(),
            errors: String::new(),
        }
    }
}

pub struct Report<'a> {
    pub editor: Editor<'a>,
    pub failures: usize,
    changes: usize,
    dry_run: bool,
    /// Printed last, so that output that cannot be written never stops the work halfway.
    text: String,
    errors: String,
}

impl Report<'_> {
    /// Does one host's work and reports it. A failure does not keep the other hosts from their turn.
    pub fn section(&mut self, title: &str, work: impl FnOnce(&mut Editor) -> Result<()>) {
        let outcome = work(&mut self.editor);
        self.editor.save_receipt();
        let steps = std::mem::take(&mut self.editor.steps);
        if !steps.is_empty() {
            self.text += &title_line(title);
        }
        for step in steps {
            match step {
                Step::Note(text) => self.text += &row("note", AnsiColor::Yellow.on_default(), &text),
                Step::Changed { action, path, what } => {
                    let is_change = action != Action::Keep;
                    self.changes += usize::from(is_change);
                    let style = if is_change { AnsiColor::Green.on_default() } else { Style::new() };
                    self.text += &row(
                        self.verb(action),
                        style,
                        &format!("{}\n{what}", self.editor.machine.show(&path)),
                    );
                }
            }
        }
        if let Err(error) = outcome {
            self.failures += 1;
            self.errors += &printable_lines(&format!("{NAME}: {title}: {error:#}"));
        }
    }

    pub fn finish(self, after_changes: &str) -> Status {
        anstream::print!("{}", self.text);
        match (self.failures, self.changes) {
            (1.., _) => {
                anstream::eprint!("{}", self.errors);
                return 2;
            }
            (_, 0) => anstream::println!("Nothing to change."),
            _ if self.dry_run => anstream::println!("This was a dry run: nothing was written."),
            _ => anstream::println!("{after_changes}"),
        }
        0
    }

    fn verb(&self, action: Action) -> &'static str {
        let (done, planned) = match action {
            Action::Create => ("created", "would create"),
            Action::Update => ("updated", "would update"),
            Action::Remove => ("removed", "would remove"),
            Action::Keep => ("unchanged", "unchanged"),
        };
        if self.dry_run { planned } else { done }
    }
}

pub fn title_line(title: &str) -> String {
    let bold = Style::new().bold();
    format!("{bold}{title}{bold:#}\n")
}

/// A label and a text whose later lines stay in the text's column.
pub fn row(label: &str, style: Style, text: &str) -> String {
    const WIDTH: usize = 12;
    let text = printable_lines(text).trim_end().replace('\n', &format!("\n{:WIDTH$}  ", ""));
    format!("{style}{label:>WIDTH$}{style:#}  {text}\n")
}
