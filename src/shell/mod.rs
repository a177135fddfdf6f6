//! Bash text to a small owned tree of words and redirections.
//!
//! tree-sitter-bash misreads about one real command in ten without saying so, nearly always at a word
//! or a here-document. So a quote-aware pass lifts those out and leaves masks (`mask.rs`), and the
//! grammar finds the commands, redirections, pipelines, lists and compounds in the rest (`grammar.rs`).

mod escape;
mod grammar;
mod heredoc;
mod lexer;
mod mask;
mod tree;
mod word;

pub use escape::unescape;
pub use tree::*;

use lexer::Lexer;

/// The most text that one call may hand to shells, counting `bash -c` and `eval` again.
pub const MAX_BYTES: usize = 4 << 20;
pub const MAX_WORDS: usize = 100_000;
/// Of `if`, loops, `case`, groups and subshells.
pub const MAX_COMPOUNDS: usize = 5_000;
pub const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Syntax,
    Limit(&'static str),
}

/// Reads the scripts of one call, within limits that they share.
#[derive(Default)]
pub struct Reader {
    /// Made on first use: a command that is only words needs none.
    parser: Option<tree_sitter::Parser>,
    bytes: usize,
    reread: usize,
    words: usize,
    compounds: usize,
}

impl Reader {
    /// Bash runs a script line by line, so the lines before a fault are returned with it.
    pub fn read(&mut self, text: &str) -> (Script, Option<Fault>) {
        let mut script = Script::new();
        let fault = self.read_into(text, &mut script).err();
        (script, fault)
    }

    fn read_into(&mut self, text: &str, script: &mut Script) -> Result<(), Fault> {
        spend(&mut self.bytes, text.len(), MAX_BYTES, "4 MB of shell text")?;
        // Hosts differ on whether a NUL ends the command or is dropped.
        require(!text.contains('\0'))?;
        Lexer::new(self, text.trim_start_matches('\u{feff}'), 0).lines(script)
    }
}

fn require(holds: bool) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::Syntax) }
}

fn spend(spent: &mut usize, amount: usize, most: usize, limit: &'static str) -> Result<(), Fault> {
    *spent += amount;
    if *spent > most { Err(Fault::Limit(limit)) } else { Ok(()) }
}

/// Whether `text` can be the name of a variable.
pub fn is_name(text: &str) -> bool {
    text.bytes().all(lexer::is_name_byte) && text.starts_with(|first: char| !first.is_ascii_digit())
}
