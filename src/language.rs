//! The languages that the product knows, and the file suffixes that name them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Nim,
    Nif,
    Rust,
    Python,
    Go,
    JavaScript,
    TypeScript,
    C,
}

impl Language {
    pub const ALL: [Self; 8] = [
        Self::Nim,
        Self::Nif,
        Self::Rust,
        Self::Python,
        Self::Go,
        Self::JavaScript,
        Self::TypeScript,
        Self::C,
    ];

    /// The name used in the config's `languages` list.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nim => "nim",
            Self::Nif => "nif",
            Self::Rust => "rust",
            Self::Python => "python",
            Self::Go => "go",
            Self::JavaScript => "javascript",
            Self::TypeScript => "typescript",
            Self::C => "c",
        }
    }

    pub fn suffixes(self) -> &'static [&'static str] {
        match self {
            Self::Nim => &["nim", "nims"],
            Self::Nif => &["nif"],
            Self::Rust => &["rs"],
            Self::Python => &["py", "pyi"],
            Self::Go => &["go"],
            Self::JavaScript => &["js", "jsx", "mjs", "cjs"],
            Self::TypeScript => &["ts", "tsx", "mts", "cts"],
            Self::C => &["c", "h"],
        }
    }

    /// The language with this name or suffix, in any letter case: `rust` and `rs` are both Rust.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|language| language.name().eq_ignore_ascii_case(name))
            .or_else(|| Self::of_suffix(name))
    }

    /// The language of a path or glob, by its suffix.
    pub fn of_path(path: &str) -> Option<Self> {
        Self::of_suffix(path.rsplit_once('.')?.1)
    }

    fn of_suffix(suffix: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|language| language.suffixes().iter().any(|own| own.eq_ignore_ascii_case(suffix)))
    }
}
