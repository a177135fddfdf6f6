//! Changes that a user asks for, by a command or a slash command alike.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context as _, Result};

use crate::call::path;
use crate::config::{Care, File};
use crate::context::Context;
use crate::environment::expand_tilde;
use crate::policy::lock::Level;
use crate::policy::{Access, Mode, Writes};
use crate::project;
use crate::store::level::{self, LockState};
use crate::store::session::{Damage, PLANS, Session};

/// `None` goes back to the baseline.
pub fn set_lock(context: &mut Context, level: Option<Level>) -> Result<()> {
    let state = context.state_folder()?;
    level::write(state, level).with_context(|| cannot_write(state))?;
    context.lock = LockState::read(Some(state));
    Ok(())
}

pub fn set_mode(context: &mut Context, name: &str) -> Result<()> {
    let mode = context.settings.modes.known(name)?;
    let (writes_plan, name) = (writes_plan(&mode), mode.name);
    context.settings.revisions.iter().for_each(|revision| drop(revision.keep()));
    update(context, |session| {
        if session.mode.as_ref() != Some(&name) {
            (session.mode, session.held) = (Some(name), None);
            (session.refused, session.allowed, session.last_allowed) = Default::default();
        }
        session.floors.clear();
        session.damage.take_if(|damage| *damage == Damage::Lost);
        session.plan.take_if(|_| writes_plan);
    })?;
    hide_plans(context);
    Ok(())
}

fn writes_plan(mode: &Mode) -> bool {
    mode.policies.iter().any(|policy| policy.writes == Writes::Plan)
}

/// Keeps plans out of `git status`, from the moment that the session may write one.
pub fn hide_plans(context: &Context) {
    let is_coming = writes_plan(&context.limits.mode);
    let is_written = |root: &Path| context.id.as_ref().is_some_and(|id| root.join(id.plan_file()).exists());
    for root in context.scene.roots().map(Path::new) {
        let folder = root.join(PLANS);
        let is_wanted = is_written(root) || (is_coming && root == Path::new(&context.scene.project));
        let file = folder.join(".gitignore");
        if is_wanted
            && !project::is_linked(root, &file)
            && root.ancestors().any(|folder| folder.join(".git").exists())
        {
            let new = fs::create_dir_all(&folder).and_then(|()| fs::File::create_new(file));
            let _ = new.and_then(|mut file| file.write_all(b"*\n"));
        }
    }
}

/// Reads the config anew, and takes each file that `is_meant` for what it says, though it looks cut short.
pub fn reload(context: &mut Context, is_meant: impl Fn(&File) -> bool) -> Result<()> {
    context.configure(Care::Thorough, |_| {});
    if let Some(state) = context.folders.state.as_deref() {
        let mut meant = context.settings.files.iter().filter(|file| is_meant(file));
        meant.try_for_each(|file| file.believe(state)).with_context(|| cannot_write(state))?;
    }
    context.configure(Care::Thorough, |_| {});
    context.settings.revisions.iter().for_each(|revision| drop(revision.keep()));
    Ok(())
}

/// Returns the absolute path that was marked.
pub fn set_access(context: &mut Context, typed: &str, is_read_only: bool) -> Result<String> {
    let path = typed_path(context, typed).trim_end_matches("/**").to_owned();
    anyhow::ensure!(
        !path.contains('*'),
        "`access` takes a file or a folder; globs go in the config's `read_only`"
    );
    update(context, |session| {
        session.access.retain(|earlier| path::below(&path, &earlier.path).is_none());
        session.access.push(Access { path: path.clone(), is_read_only });
    })?;
    Ok(path)
}

/// The absolute form of a path in a prompt, where it may be quoted or not, and marked with `@`.
pub fn typed_path(context: &Context, typed: &str) -> String {
    let typed = typed.trim().trim_start_matches('@');
    let words = shell_words::split(&path::slashed(typed)).ok();
    let unquoted = words.filter(|words| words.len() == 1).and_then(|mut words| words.pop());
    let expanded = expand_tilde(unquoted.as_deref().unwrap_or(typed), context.folders.home.as_deref());
    path::normalize(&path::join(&context.scene.cwd, &path::slashed(&expanded.to_string_lossy())))
}

/// Stores a change to the session, and brings the limits up to date with it.
pub fn update(context: &mut Context, change: impl FnOnce(&mut Session)) -> Result<()> {
    let (state, settings) = (context.state_folder()?, &context.settings);
    let id = context.id.as_ref().context("the host gave no session id")?;
    let session = Session::update(state, id, |session| {
        change(session);
        session.held.take_if(|_| !settings.modes.is_incomplete);
    });
    let session = session.with_context(|| cannot_write(state))?;
    context.adopt(session);
    Ok(())
}

fn cannot_write(state: &Path) -> String {
    format!(
        "cannot write to {} (inside an agent's sandbox, type the /aowl-mode command instead)",
        state.display()
    )
}
