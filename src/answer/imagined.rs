//! A past call, whose files are gone. It is carried out as any other, over files that are all there and
//! hold one line. That tells whether it has an answer; its recorded size tells what the answer leaves out.

use std::path::Path;

use super::present::{SEARCH_BYTES, WHOLE_ANSWER, WINDOW_BYTES};
use super::stream::{Block, Origin};
use super::{Attempt, Piece, Setting};
use crate::call::{Scene, path};
use crate::tools::scope::{Place, Refusal};

/// What a file holds and what a look-up finds. A later command can take it for a number or a name.
pub const LINE: &str = "1\n";
/// An outline is about this many times smaller than its file.
const FILE_PER_OUTLINE: u64 = 20;

/// Only the text of a path tells whether it is inside the project.
pub fn place(typed: &Path, scene: &Scene, opens_everything: bool) -> Result<Place, Refusal> {
    let named = path::normalize(&typed.to_string_lossy());
    if opens_everything || scene.roots().any(|root| path::below(root, &named).is_some()) {
        Ok(Place { real: named.clone().into(), named: named.into(), is_folder: false })
    } else {
        Err(Refusal::Outside)
    }
}

/// How much of what the programs printed an answer gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Whole,
    Capped { left_out: u64 },
    Outlined { left_out: u64, outline: u64 },
}

impl Attempt {
    /// For a call whose look-ups printed so many bytes. Each of them is taken to have had an equal share.
    pub fn extent(&self, printed: u64, setting: &Setting) -> Extent {
        let lookups = || self.pieces.iter().filter(|piece| piece.remarks.has_read);
        let shares: usize = lookups().map(|piece| whole_files(piece).count().max(1)).sum();
        let share = printed / shares.max(1) as u64;
        let is_outlined = |file: &&Path| (setting.is_too_large)(file, share as usize);
        let outlined = share * lookups().flat_map(whole_files).filter(is_outlined).count() as u64;
        let room_of = |piece: &Piece| {
            if piece.remarks.has_dumped && !piece.remarks.has_searched { WINDOW_BYTES } else { SEARCH_BYTES }
        };
        let room = lookups().map(room_of).sum::<usize>().min(WHOLE_ANSWER) as u64;
        match (outlined, (printed - outlined).saturating_sub(room)) {
            (0, 0) => Extent::Whole,
            (0, left_out) => Extent::Capped { left_out },
            (_, cut) => Extent::Outlined { left_out: outlined + cut, outline: outlined / FILE_PER_OUTLINE },
        }
    }
}

/// A name with a wildcard stands for an unknown number of files.
fn whole_files(piece: &Piece) -> impl Iterator<Item = &Path> {
    let is_whole = |block: &&Block| matches!(block.origin, Origin::Lines { is_window: false, .. });
    let files = piece.stream.blocks.iter().filter(is_whole).filter_map(Block::file);
    files.filter(|file| !file.name.contains(['*', '?'])).map(|file| file.real.as_path())
}
