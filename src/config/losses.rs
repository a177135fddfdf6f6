//! What one version of a config forbids and another does not.

use std::collections::BTreeSet;

use super::Settings;

#[derive(Default)]
pub struct Losses {
    /// In what may be changed.
    pub of_work: Vec<String>,
    /// In how code may be read.
    pub of_lock: Vec<String>,
}

impl Losses {
    pub fn between(old: &Settings, new: &Settings) -> Self {
        let start = old.starting_mode();
        let is_start_kept = old.active_mode.is_none()
            || (old.active_mode == new.active_mode && old.floors == new.floors)
            || new.starting_mode().is_within(&start);
        let mut of_work =
            Vec::from_iter((!is_start_kept).then(|| format!("active_mode = \"{}\"", start.name)));
        let still: BTreeSet<&String> = new.read_only.iter().collect();
        let globs = old.read_only.iter().filter(|glob| !still.contains(glob));
        of_work.extend(globs.map(|glob| format!("read_only \"{glob}\"")));
        let modes =
            old.modes.tabled().filter(|mode| !new.modes.resolve_or_closed(&mode.name).is_within(mode));
        of_work.extend(modes.map(|mode| format!("limits of the mode {}", mode.name)));

        let (was, is) = (&old.lock.layout, &new.lock.layout);
        let has_wrapper = |words: &Vec<String>| new.wrappers.iter().any(|own| own.words == *words);
        let keys = [
            ("languages", was.languages.iter().all(|language| is.languages.contains(language))),
            ("source_folders", was.source_folders.iter().all(|folder| is.source_folders.contains(folder))),
            ("read_limit", new.lock.read_limit <= old.lock.read_limit),
            ("wrappers", old.wrappers.iter().all(|wrapper| has_wrapper(&wrapper.words))),
        ];
        let of_lock = keys.iter().filter(|(_, is_kept)| !is_kept).map(|(key, _)| key.to_string()).collect();
        Self { of_work, of_lock }
    }

    pub fn all(self) -> Vec<String> {
        [self.of_work, self.of_lock].concat()
    }
}
