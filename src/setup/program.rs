//! The path by which the hosts are to start this binary.

use std::env;
use std::path::{self, Component, PathBuf};

use anyhow::{Context, Result};

use crate::{NAME, environment};

/// A package manager links to a versioned folder, which its next upgrade deletes. So a link to this binary
/// is preferred: the one that was typed, or else one on `PATH`.
pub fn lasting_path() -> Result<String> {
    let own = env::current_exe().context("cannot find this program's own path")?;
    let real = own.canonicalize().unwrap_or_else(|_| own.clone());
    let typed = environment::executable();
    let typed = if typed.is_absolute() { Some(typed) } else { on_path(&typed.to_string_lossy()) };
    let is_link = |path: &PathBuf| *path != real && path.canonicalize().is_ok_and(|target| target == real);
    let link = typed.into_iter().chain(on_path(NAME)).filter_map(without_detours).find(is_link);
    Ok(link.unwrap_or(own).to_str().context("this program's path is not UTF-8; move it")?.to_owned())
}

/// A path with `..` holds only as long as the folder that it leaves.
fn without_detours(path: PathBuf) -> Option<PathBuf> {
    let path = path::absolute(path).ok()?;
    if path.components().any(|part| part == Component::ParentDir) {
        return Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    }
    Some(path)
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    let file_name = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(&file_name)).find(|path| path.is_file())
}
