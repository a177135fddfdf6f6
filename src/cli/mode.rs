//! `mode`: list the work modes, or set one for a session or a project.

use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};
use chrono::{DateTime, Local};

use super::Status;
use super::status::print_line;
use crate::advice::permits;
use crate::config::{HOW_TO_TRUST, Standing};
use crate::context::Context;
use crate::environment::project_config;
use crate::policy::Mode;
use crate::store::session::Session;
use crate::{NAME, status, steer};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  aowlcode-mode mode                     list the modes and what each permits
  aowlcode-mode mode plan --session ID   put one session in plan
  aowlcode-mode mode ask --project       start this project's new sessions in ask")]
pub struct Arguments {
    /// The mode to set; without one, list them
    name: Option<String>,
    /// The session to change [default: the one that this shell belongs to]
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Store it as this project's `active_mode`, for new sessions
    #[arg(long, requires = "name", conflicts_with = "session")]
    project: bool,
}

pub fn run(arguments: &Arguments) -> Result<Status> {
    let mut context = Context::of_command(arguments.session.as_deref());
    match &arguments.name {
        None => {
            for mode in context.settings.modes.all() {
                print_line(
                    &format!(
                        "{} {}",
                        if mode.name == context.limits.mode.name { '*' } else { ' ' },
                        mode.name
                    ),
                    &permits(&mode),
                );
            }
        }
        Some(name) if arguments.project => {
            let name = context.settings.modes.known(name)?.name;
            set_for_project(&mut context, &name)?
        }
        Some(name) if context.id.is_none() => {
            bail!("{}", no_session(&context, &context.settings.modes.known(name)?.name))
        }
        Some(name) => {
            steer::set_mode(&mut context, name)?;
            print_line("work mode", &status::mode_line(&context));
        }
    }
    Ok(0)
}

fn no_session(context: &Context, name: &str) -> String {
    let recent = context
        .folders
        .state
        .as_deref()
        .map(|state| Session::recent(state, &context.scene.project).take(10).collect::<Vec<_>>())
        .unwrap_or_default();
    let list: String = recent
        .iter()
        .map(|(id, changed, session)| {
            let changed = DateTime::<Local>::from(*changed).format("%Y-%m-%d %H:%M");
            format!("\n  {}  {changed}  {}", id.as_str(), session.mode.as_deref().unwrap_or(Mode::DEFAULT))
        })
        .collect();
    let list = if list.is_empty() {
        "This project has no recent sessions.".to_owned()
    } else {
        format!("This project's recent sessions:{list}")
    };
    format!(
        "a work mode belongs to a session. Type `/aowl-mode {name}` in one, or run `{NAME} mode {name}` \
         with --session ID or --project.\n{list}"
    )
}

fn set_for_project(context: &mut Context, name: &str) -> Result<()> {
    let project = Path::new(&context.scene.project);
    let file = project_config(project);
    ensure!(
        !crate::project::is_linked(project, &file) || context.settings.trusts_project,
        "{} is reached through a link, and a project cannot have that written{HOW_TO_TRUST}",
        file.display()
    );
    let was_sound =
        context.settings.files.iter().all(|own| own.path != file || own.standing == Standing::Sound);
    let value = (name != Mode::DEFAULT).then(|| name.into());
    crate::config::edit::set_key(&file, "active_mode", value)
        .with_context(|| format!("{} is left as it was", file.display()))?;
    context.id = None;
    context.adopt(Session::default());
    // Without its last line the file looks cut short, but this was meant.
    steer::reload(context, |own| was_sound && own.path == file)?;
    print_line("work mode", &status::mode_line(context));
    context.settings.problems().iter().for_each(|problem| print_line("problem", &problem.to_string()));
    Ok(())
}
