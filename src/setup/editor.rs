//! Applies changes to the user's files, or only lists them, and keeps the receipt in step.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Machine;
use super::receipt::{Receipt, Record};
use crate::store::atomic;

/// One line of what `install` or `uninstall` reports.
pub enum Step {
    Changed {
        action: Action,
        path: PathBuf,
        what: String,
    },
    /// Something that the user should know or do.
    Note(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Create,
    Update,
    Remove,
    Keep,
}

pub struct Editor<'a> {
    pub machine: &'a Machine,
    pub steps: Vec<Step>,
    receipt: Receipt,
    saved: Receipt,
    dry_run: bool,
    /// Held so that two runs at once do not undo each other.
    _turn: Option<File>,
}

/// A file's text, or `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) if error.kind() == ErrorKind::InvalidData => anyhow::bail!("not UTF-8 text"),
        text => Ok(Some(text?)),
    }
}

impl<'a> Editor<'a> {
    pub fn new(machine: &'a Machine, dry_run: bool) -> Self {
        let _turn = (!dry_run).then(|| wait_for_turn(&machine.home)).flatten();
        let receipt = Receipt::load(&machine.receipt);
        Self { machine, steps: Vec::new(), saved: receipt.clone(), receipt, dry_run, _turn }
    }

    pub fn note(&mut self, text: String) {
        self.steps.push(Step::Note(text));
    }

    /// The files that still hold something from `install`.
    pub fn installed_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.receipt.files.keys()
    }

    /// Puts `what` into the file at `path`. `edit` gets the text, empty for a new file, and returns the next.
    pub fn add(
        &mut self,
        path: &Path,
        what: &str,
        edit: impl FnOnce(&str, &mut Record) -> Result<String>,
    ) -> Result<()> {
        self.attempt(path, |editor, file, before| {
            let known = editor.receipt.files.get(&file).filter(|_| before.is_some());
            let mut record =
                known.cloned().unwrap_or(Record { created: before.is_none(), ..Record::default() });
            let after = edit(before.as_deref().unwrap_or_default(), &mut record)?;
            let action = editor.apply(&file, before.as_deref(), Some(&after))?;
            if action != Action::Keep {
                editor.receipt.files.insert(file, record);
            }
            editor.steps.push(Step::Changed { action, path: path.to_owned(), what: what.to_owned() });
            Ok(())
        })
    }

    /// Takes `what` out of the file at `path`. A file that `install` created goes when nothing is left in it.
    pub fn take(
        &mut self,
        path: &Path,
        what: &str,
        edit: impl FnOnce(&str, &mut Record) -> Result<String>,
    ) -> Result<()> {
        self.attempt(path, |editor, file, before| {
            if let Some(before) = before {
                let mut record = editor.receipt.files.get(&file).cloned().unwrap_or_default();
                let after =
                    Some(edit(&before, &mut record)?).filter(|text| !(record.created && text.is_empty()));
                let action = editor.apply(&file, Some(&before), after.as_deref())?;
                if action != Action::Keep {
                    editor.steps.push(Step::Changed { action, path: path.to_owned(), what: what.to_owned() });
                }
            }
            editor.receipt.files.remove(&file);
            Ok(())
        })
    }

    /// Whether the file at `path` is absent, or has exactly the text that `install` wrote or would write.
    pub fn owns(&self, path: &Path, text: &str) -> bool {
        let Ok(found) = read(path) else { return false };
        let record = atomic::behind_links(path).ok().and_then(|file| self.receipt.files.get(&file));
        let written = record.and_then(|record| record.whole_text.as_deref());
        // Git may have changed the line ends. A link is the user's arrangement, whatever it leads to.
        let is_ours =
            |found: String| [written, Some(text)].iter().flatten().any(|own| own.lines().eq(found.lines()));
        !path.is_symlink() && found.is_none_or(is_ours)
    }

    /// Forgets a file that the user has made their own.
    pub fn disown(&mut self, path: &Path) {
        self.receipt.files.remove(path);
    }

    /// Saves the receipt. Without one the hook still works, so a failure is only noted.
    pub fn save_receipt(&mut self) {
        if self.dry_run || self.receipt == self.saved {
            return;
        }
        if let Err(error) = self.receipt.save(&self.machine.receipt) {
            let path = self.machine.show(&self.machine.receipt);
            self.note(format!(
                "cannot write {path} ({error}), so `uninstall` may leave an empty file behind"
            ));
        }
        self.saved = self.receipt.clone();
    }

    fn attempt(
        &mut self,
        path: &Path,
        change: impl FnOnce(&mut Self, PathBuf, Option<String>) -> Result<()>,
    ) -> Result<()> {
        let outcome = (|| change(self, atomic::behind_links(path)?, read(path)?))();
        outcome.with_context(|| format!("left {} untouched", self.machine.show(path)))
    }

    fn apply(&mut self, file: &Path, before: Option<&str>, after: Option<&str>) -> Result<Action> {
        let action = match (before, after) {
            _ if before == after => return Ok(Action::Keep),
            (None, _) => Action::Create,
            (_, None) => Action::Remove,
            _ => Action::Update,
        };
        ensure!(before.is_none() || !fs::metadata(file)?.permissions().readonly(), "it is read-only");
        match after {
            _ if self.dry_run => {}
            Some(text) => {
                if before.is_none() {
                    self.receipt.note_folders_missing_for(file);
                    file.parent().map(fs::create_dir_all).transpose()?;
                    // Created first, it gets the usual permissions rather than private ones.
                    File::create_new(file)?;
                }
                let written = write(file, text.as_bytes());
                if written.is_err() && before.is_none() && fs::remove_file(file).is_ok() {
                    self.receipt.remove_folders_made_for(file);
                }
                written?;
            }
            None => {
                fs::remove_file(file)?;
                self.receipt.remove_folders_made_for(file);
            }
        }
        Ok(action)
    }
}

/// The lock is on the home folder itself, so that it leaves no file behind. Windows cannot lock a folder.
fn wait_for_turn(home: &Path) -> Option<File> {
    let stand_in = || File::create(std::env::temp_dir().join(format!("{}.lock", crate::NAME)));
    let turn = if cfg!(windows) { stand_in() } else { File::open(home) };
    turn.ok().filter(|turn| turn.lock().is_ok())
}

/// A file that has other names is rewritten in place, since a rename would part it from them.
fn write(file: &Path, bytes: &[u8]) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{FileExt, MetadataExt};
        let facts = fs::metadata(file)?;
        if facts.nlink() > 1 {
            let (file, length) = (File::options().write(true).open(file)?, facts.len());
            // The room is claimed first, with spaces, so that a full disk leaves the text as it was.
            let room = vec![b' '; bytes.len().saturating_sub(length as usize)];
            if let Err(error) = file.write_all_at(&room, length).and_then(|()| file.sync_all()) {
                return file.set_len(length).and(Err(error));
            }
            file.write_all_at(bytes, 0)?;
            return file.set_len(bytes.len() as u64).and_then(|()| file.sync_all());
        }
    }
    atomic::write(file, bytes)
}
