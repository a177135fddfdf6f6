//! The languages that the product knows. Each is one [`Descriptor`], in a file of its own.

mod c;
pub mod clue;
mod component;
mod csharp;
mod data;
mod descriptor;
mod go;
mod java;
mod kotlin;
mod markdown;
pub mod nif;
mod nim;
mod php;
mod python;
mod ruby;
mod rust;
mod script;
mod swift;

pub use descriptor::{Descriptor, Reader};

macro_rules! languages {
    (code { $($code:ident: $of_code:path,)* } documents { $($document:ident: $of_document:path,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Language { $($code,)* $($document,)* }

        impl Language {
            /// The languages of code, which the lock can cover.
            pub const ALL: [Self; [$(Self::$code),*].len()] = [$(Self::$code),*];
            /// Those, and then documents and data, which have outlines but are never source.
            pub const OUTLINED: &[Self] = &[$(Self::$code,)* $(Self::$document,)*];

            pub const fn descriptor(self) -> &'static Descriptor {
                match self { $(Self::$code => &$of_code,)* $(Self::$document => &$of_document,)* }
            }
        }
    };
}

// A suffix that two languages have goes to the first.
languages! {
    code {
        Nim: nim::NIM,
        Nif: nif::NIF,
        Rust: rust::RUST,
        Python: python::PYTHON,
        Go: go::GO,
        JavaScript: script::JAVASCRIPT,
        TypeScript: script::TYPESCRIPT,
        C: c::C,
        Cpp: c::CPP,
        CSharp: csharp::CSHARP,
        Java: java::JAVA,
        Kotlin: kotlin::KOTLIN,
        Swift: swift::SWIFT,
        Ruby: ruby::RUBY,
        Php: php::PHP,
        Vue: component::VUE,
        Svelte: component::SVELTE,
    }
    documents {
        Markdown: markdown::MARKDOWN,
        Json: data::JSON,
        Yaml: data::YAML,
        Toml: data::TOML,
    }
}

impl Language {
    /// The name used in the config's `languages` list.
    pub fn name(self) -> &'static str {
        self.descriptor().name
    }

    pub fn suffixes(self) -> &'static [&'static str] {
        self.descriptor().suffixes
    }

    pub fn is_code(self) -> bool {
        (self as usize) < Self::ALL.len()
    }

    /// The language of code with this name or suffix, in any letter case: `rust` and `rs` are both Rust.
    pub fn named(name: &str) -> Option<Self> {
        let key = Key::of(name);
        let by_name = Self::ALL.into_iter().find(|&language| NAMES[language as usize] == key);
        by_name.or_else(|| Self::with_suffix(name).find(|language| language.is_code()))
    }

    /// The language of code of a path or glob, by its suffix.
    pub fn of_path(path: &str) -> Option<Self> {
        Self::outlining(path).filter(|language| language.is_code())
    }

    /// The language that gives a path or glob an outline, which may be that of a document or of data.
    pub fn outlining(path: &str) -> Option<Self> {
        Self::each_of_path(path).next()
    }

    /// Every language that has the path's suffix: a `.h` file is C or C++.
    pub fn each_of_path(path: &str) -> impl Iterator<Item = Self> {
        Self::with_suffix(path.rsplit_once('.').map_or("", |(_, suffix)| suffix))
    }

    fn with_suffix(suffix: &str) -> impl Iterator<Item = Self> {
        let key = Key::of(suffix);
        SUFFIXES.iter().filter(move |(own, _)| *own == key).map(|&(_, language)| language)
    }
}

/// A short word in lower case. The hook compares these, as the descriptors are spread over many pages.
#[derive(Clone, Copy, PartialEq)]
struct Key([u8; 15]);

impl Key {
    /// Stands for every word that is too long.
    const NONE: Self = Self([0xff; 15]);

    const fn of(word: &str) -> Self {
        let mut bytes = [0; 15];
        let Some((start, _)) = bytes.split_at_mut_checked(word.len()) else { return Self::NONE };
        start.copy_from_slice(word.as_bytes());
        start.make_ascii_lowercase();
        Self(bytes)
    }
}

const SUFFIX_COUNT: usize = {
    let (mut count, mut index) = (0, 0);
    while index < Language::OUTLINED.len() {
        count += Language::OUTLINED[index].descriptor().suffixes.len();
        index += 1;
    }
    count
};

static SUFFIXES: [(Key, Language); SUFFIX_COUNT] = {
    let mut table = [(Key::NONE, Language::Nim); SUFFIX_COUNT];
    let (mut filled, mut index) = (0, 0);
    while index < Language::OUTLINED.len() {
        let language = Language::OUTLINED[index];
        let mut rest = language.descriptor().suffixes;
        while let [suffix, later @ ..] = rest {
            table[filled] = (Key::of(suffix), language);
            (filled, rest) = (filled + 1, later);
        }
        index += 1;
    }
    table
};

static NAMES: [Key; Language::ALL.len()] = {
    let (mut names, mut index) = ([Key::NONE; Language::ALL.len()], 0);
    while index < names.len() {
        names[index] = Key::of(Language::ALL[index].descriptor().name);
        index += 1;
    }
    names
};
