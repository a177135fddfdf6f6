//! `uninstall`.

use anyhow::Result;

use super::Status;
use super::install::Selection;
use crate::host::Host;
use crate::setup::{self, Machine, toolset};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  aowlcode-mode uninstall                  every agent
  aowlcode-mode uninstall --host gemini    one agent
  aowlcode-mode uninstall --project        this project's shared settings")]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let machine = Machine::find()?;
    let targets = arguments.selection.targets(&machine, Host::ALL.into())?;
    let mut report = arguments.selection.report(&machine);
    for target in &targets {
        report.section(target.profile().title, |editor| setup::uninstall(editor, target));
    }
    if report.failures == 0 && !setup::is_still_used(&report.editor, &targets) {
        report.section("Toolset", toolset::forget);
    }
    Ok(report.finish("Sessions that are open may keep the hook until they restart."))
}
