//! A config file beside the copy of its last sound text, which holds its limits while it is damaged.

use std::io;
use std::path::{Path, PathBuf};

use super::keys::Located;
use super::layer::Layer;
use super::losses::Losses;
use super::modes::PromptFolder;
use super::{Care, Owner, Settings, Site, bounds};
use crate::advice::excerpt;
use crate::environment::CONFIG_FILE;
use crate::policy::{Globs, Mode, Regexes};
use crate::problem::Problem;
use crate::store::copies::{Copies, LastSound};

/// A config file that exists, and what is needed to report on it.
#[derive(Clone, Debug)]
pub struct File {
    pub path: PathBuf,
    pub standing: Standing,
    owner: Owner,
    layer: Layer,
    /// Keys that were left out. They do not damage the file.
    refused: Vec<Located>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    Sound,
    /// It has a mistake, so only its limits count, and those of its last sound text if there was one.
    Damaged {
        has_copy: bool,
    },
    /// It parses, but these limits have gone with its end or with a pattern that is wrong. They still hold.
    Doubtful(Vec<String>),
    /// It has changed, and the copy that could tell an edit from damage is damaged itself.
    Unknown,
}

/// What the state folder has yet to learn of a config file, or the user to hear.
#[derive(Clone, Debug)]
pub struct Revision {
    copies: Copies,
    /// `None` if the file has been deleted.
    text: Option<String>,
    copy: LastSound,
    is_stored: bool,
}

impl Revision {
    /// Stores the file as the last sound one, with what the user is still to be told.
    pub fn keep(&self) -> io::Result<()> {
        self.text.iter().filter(|_| !self.is_stored).try_for_each(|text| self.copies.write(text, &self.copy))
    }

    /// The same, and gives the limits that an edit has taken away, which are then not given again.
    pub fn keep_and_tell(self) -> Option<String> {
        let _ = match &self.text {
            Some(text) => self.copies.write(text, &LastSound { gone: Vec::new(), ..self.copy.clone() }),
            None => self.copies.remove(),
        };
        let LastSound { path, gone, .. } = &self.copy;
        (!gone.is_empty()).then(|| format!("{path} has changed, and these have gone: {}.", listed(gone)))
    }
}

impl Settings {
    /// Adds the user's file, or after that the project's.
    pub fn add_file(&mut self, owner: Owner, site: &Site) {
        let Some(folder) = site.config_folder(owner) else { return };
        let is_checkouts = owner == Owner::Project && !self.trusts_project;
        self.modes.prompt_folders.insert(0, PromptFolder { path: folder.join("modes"), is_checkouts });
        let path = folder.join(CONFIG_FILE);
        let copies = || Some(Copies::of(site.folders.state.as_deref()?, &path));
        let Some(mut layer) = Layer::of_file(&path, owner) else {
            if site.care == Care::Thorough {
                self.revisions.extend(copies().and_then(|copies| self.deletion(copies, owner, site)));
            }
            return;
        };
        let copies = copies();
        let is_known =
            layer.mistakes.is_empty() && copies.as_ref().is_some_and(|own| own.are_of(&layer.text));
        if owner == Owner::Project && !is_known {
            bounds::enforce(&mut layer);
        }
        let standing = match copies {
            Some(_) if is_known && site.care == Care::Quick => Standing::Sound,
            Some(copies) => self.compare(&layer, copies, is_known, owner, site),
            None if layer.mistakes.is_empty() => Standing::Sound,
            None => Standing::Damaged { has_copy: false },
        };
        let refused = match standing {
            Standing::Sound => self.apply(&layer, owner, site),
            _ => self.narrow(&layer, owner),
        };
        self.modes.is_incomplete |= standing != Standing::Sound;
        self.files.push(File { path, standing, owner, layer, refused });
    }

    /// Decides how far a file is to be believed, and applies its last sound text where it is not.
    fn compare(
        &mut self,
        layer: &Layer,
        copies: Copies,
        is_known: bool,
        owner: Owner,
        site: &Site,
    ) -> Standing {
        let is_sound = layer.mistakes.is_empty();
        let (old, mut gone) = match last_sound(&copies, owner) {
            Ok(Some((old, copy))) => (Some(old), copy.gone),
            Err(_) if !is_known => return Standing::Unknown,
            _ => (None, Vec::new()),
        };
        let text = if is_sound { layer.without_commands() } else { String::new() };
        let standing = match &old {
            _ if !is_sound => Standing::Damaged { has_copy: old.is_some() },
            Some(old) if !is_known => {
                let losses = Losses::between(&self.with(old, owner, site), &self.with(layer, owner, site));
                gone.extend_from_slice(&losses.of_work);
                let (lost, is_cut) = (losses.all(), old.text.trim_start().starts_with(text.trim()));
                let is_doubtful = !lost.is_empty() && (is_cut || pattern_mistakes(layer).next().is_some());
                if is_doubtful { Standing::Doubtful(lost) } else { Standing::Sound }
            }
            _ => Standing::Sound,
        };
        if standing == Standing::Sound {
            let is_stored = is_known && old.is_some_and(|old| old.text == text);
            if !is_stored || !gone.is_empty() {
                let copy = LastSound::new(copies.config(), text, gone);
                self.revisions.push(Revision { copies, text: Some(layer.text.clone()), copy, is_stored });
            }
        } else if let Some(mut old) = old {
            // The damage may be the very edit that took a grant back.
            old.keys.modes.values_mut().for_each(|mode| mode.auto_allow = None);
            old.keys.projects.clear();
            self.apply(&old, owner, site);
        }
        standing
    }

    /// No fault deletes a file, so that is taken to be meant.
    fn deletion(&self, copies: Copies, owner: Owner, site: &Site) -> Option<Revision> {
        let gone = match last_sound(&copies, owner).transpose()? {
            Ok((old, copy)) => {
                [copy.gone, Losses::between(&self.with(&old, owner, site), self).of_work].concat()
            }
            Err(_) => Vec::new(),
        };
        let copy = LastSound::new(copies.config(), String::new(), gone);
        Some(Revision { copies, text: None, copy, is_stored: false })
    }

    fn with(&self, layer: &Layer, owner: Owner, site: &Site) -> Self {
        let mut settings = self.clone();
        settings.apply(layer, owner, site);
        settings
    }

    /// Every mistake in the files, and what is done about it.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for file in &self.files {
            let layer = &file.layer;
            let extended = layer.keys.modes.iter().filter_map(|(name, mode)| {
                Some(Located::new(mode.extends.as_ref()?, Mode::canonical(&name.0)))
            });
            let start = layer.starts.first().cloned();
            let names =
                extended.chain(start).filter_map(|name| name.checked(|name| self.modes.mistake_in(name)));
            // The patterns of a damaged file may be past their bounds.
            let patterns =
                pattern_mistakes(layer).take(if layer.mistakes.is_empty() { usize::MAX } else { 0 });
            let mistakes = layer.mistakes.iter().chain(&file.refused).cloned().chain(names).chain(patterns);
            problems.extend(mistakes.map(|mistake| file.problem(mistake)));
            problems
                .extend(file.standing.consequence().map(|cause| Problem::new(file.path.display(), cause)));
        }
        problems
    }

    /// What `strict` leaves out of the project's file.
    pub fn problem_under_strict(&self) -> Option<Problem> {
        let file = self.files.last().filter(|_| self.strict_lock.is_some())?;
        let allowed = file.layer.keys.allow.0.first().filter(|_| file.owner == Owner::Project)?;
        let text = format!("`allow`: a project cannot open `strict`{}", super::apply::HOW_TO_TRUST);
        Some(file.problem(Located { at: allowed.at, text }))
    }
}

impl File {
    fn problem(&self, mistake: Located) -> Problem {
        let line = 1 + self.layer.text.bytes().take(mistake.at).filter(|&byte| byte == b'\n').count();
        Problem::new(format_args!("{}:{line}", self.path.display()), mistake.text)
    }

    /// Takes the file as it is for the user's intent, by dropping the copy that says otherwise.
    pub fn believe(&self, state: &Path) -> io::Result<()> {
        match self.standing {
            Standing::Doubtful(_) | Standing::Unknown => Copies::of(state, &self.path).remove(),
            _ => Ok(()),
        }
    }
}

impl Standing {
    fn consequence(&self) -> Option<String> {
        Some(match self {
            Self::Sound => return None,
            Self::Damaged { has_copy: true } => "until it is mended, its last sound limits are held".into(),
            Self::Damaged { has_copy: false } => {
                "until it is mended, only the limits that can still be read in it count".into()
            }
            Self::Doubtful(lost) => format!(
                "it may have been cut short or mistyped, so these are held: {}. If you meant to remove \
                 them, type /aowl-mode reload",
                listed(lost)
            ),
            Self::Unknown => {
                "it has changed and its stored copy is damaged, so its limits are not known and \
                              nothing may be changed. Check it, then type /aowl-mode reload"
                    .into()
            }
        })
    }
}

fn last_sound(copies: &Copies, owner: Owner) -> io::Result<Option<(Layer, LastSound)>> {
    let Some(mut copy) = copies.read()? else { return Ok(None) };
    let layer = Layer::read(std::mem::take(&mut copy.text), owner);
    if layer.mistakes.is_empty() { Ok(Some((layer, copy))) } else { Err(io::ErrorKind::InvalidData.into()) }
}

/// Patterns are compiled only when a call needs them; a bad one then matches nothing.
fn pattern_mistakes(layer: &Layer) -> impl Iterator<Item = Located> {
    let regexes = layer.regexes().filter_map(|regex| regex.checked(Regexes::mistake));
    regexes.chain(layer.globs().filter_map(|glob| glob.checked(Globs::mistake)))
}

fn listed(limits: &[String]) -> String {
    excerpt(&limits.join(", "), 400)
}
