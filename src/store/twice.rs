//! State that holds a restriction is stored twice, so that damage to one file loosens nothing.

use std::io;
use std::path::{Path, PathBuf};

use super::atomic::{self, Durability};

const SPARES: &str = "spare";

/// A file of the state folder and its spare.
pub struct Twice<'a> {
    pub state: &'a Path,
    /// From the state folder.
    pub name: String,
}

pub enum Found<T> {
    Nothing,
    Sound(T),
    /// The file is damaged or gone, and this is from its spare.
    Spare(T),
    /// There was something, and neither file tells what.
    Lost,
}

impl Twice<'_> {
    pub fn file(&self) -> PathBuf {
        self.state.join(&self.name)
    }

    fn spare(&self) -> PathBuf {
        self.state.join(SPARES).join(&self.name)
    }

    pub fn read<T>(&self, decode: impl Fn(&[u8]) -> Option<T>) -> Found<T> {
        let read = |file: PathBuf| match super::read_bytes(&file) {
            Ok(None) => Found::Nothing,
            Ok(Some(bytes)) => decode(&bytes).map_or(Found::Lost, Found::Sound),
            // A state folder that is out of reach has never held anything.
            Err(_) if !self.state.is_dir() => Found::Nothing,
            Err(_) => Found::Lost,
        };
        match read(self.file()) {
            Found::Sound(sound) => Found::Sound(sound),
            first => match read(self.spare()) {
                Found::Sound(spare) => Found::Spare(spare),
                Found::Nothing => first,
                _ => Found::Lost,
            },
        }
    }

    /// `essence` is the part of `whole` that must outlive damage. While it stays the same, the spare is left
    /// alone and nothing waits for the disk.
    pub fn write(&self, whole: &[u8], essence: &[u8], durability: Durability) -> io::Result<()> {
        [self.file(), self.spare()].iter().try_for_each(|file| super::clear_way(self.state, file))?;
        if self.has_spare(essence) {
            return atomic::write_state(&self.file(), whole, Durability::Cached);
        }
        atomic::write_state(&self.spare(), essence, durability)?;
        atomic::write_state(&self.file(), whole, durability)
    }

    pub fn has_spare(&self, essence: &[u8]) -> bool {
        super::read_bytes(&self.spare()).is_ok_and(|bytes| bytes.as_deref() == Some(essence))
    }

    pub fn remove(&self) -> io::Result<()> {
        super::remove(&self.spare()).and_then(|()| super::remove(&self.file()))
    }
}
