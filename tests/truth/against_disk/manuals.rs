//! Options, subcommands and variables, as each installed program's own `--help` and manual give them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use regex::Regex;

use crate::against_disk::sandbox::Sandbox;

#[derive(Default)]
struct Manual {
    /// Each option, and whether the text shows a value after it.
    options: Vec<(String, bool)>,
    variables: Vec<String>,
    subcommands: Vec<String>,
}

pub struct Manuals {
    programs: Vec<String>,
    read: BTreeMap<String, Arc<Manual>>,
    patterns: [Regex; 3],
    pub random: Rng,
}

impl Manuals {
    pub fn new(programs: Vec<String>, random: Rng) -> Self {
        let patterns = [
            r"(?:^|[\s,\[|])(--?[A-Za-z0-9][A-Za-z0-9-]*)(\[?=| <| [A-Z]{2}| [a-z]+(?:,|\n))?",
            r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b|\$([A-Z]{3,})|(?m)^ {3,8}([A-Z]{3,})\b",
            r"(?m)^ {2,6}([a-z][a-z-]+)(?:  |,|:|$)|, ([a-z][a-z-]+),",
        ];
        Self {
            programs,
            read: BTreeMap::new(),
            patterns: patterns.map(|pattern| Regex::new(pattern).unwrap()),
            random,
        }
    }

    /// How many manuals were read, and how many options and variables they gave.
    pub fn counts(&self) -> [usize; 3] {
        let all = || self.read.values().filter(|manual| !manual.options.is_empty());
        [
            all().count(),
            all().map(|manual| manual.options.len()).sum(),
            all().map(|manual| manual.variables.len()).sum(),
        ]
    }

    /// `name` is a program, or one and its subcommand.
    fn manual(&mut self, name: &str, sandbox: &Sandbox) -> Arc<Manual> {
        let [option, variable, subcommand] = &self.patterns;
        let read = || {
            let page = name.replace(' ', "-");
            let more = if name == "git" { "git help -a;" } else { "" };
            let text = sandbox
                .text_of(&format!("{more} {name} --help; {name} -h; help {name}; MANWIDTH=200 man {page}"));
            let first = |found: regex::Captures| found.iter().flatten().last().unwrap().as_str().to_owned();
            let mut options = BTreeMap::new();
            for found in option.captures_iter(&text) {
                *options.entry(found[1].to_owned()).or_default() |= found.get(2).is_some();
            }
            // Many programs also take each long option from a variable.
            let program = name.split(' ').next().unwrap();
            let of_option = |option: &String| match option.strip_prefix("--")?.replace('-', "_") {
                rest if program.ends_with("npm") => Some(format!("npm_config_{rest}")),
                rest => ["pip", "uv", "yarn", "cargo"]
                    .contains(&program)
                    .then(|| format!("{program}_{rest}").to_uppercase()),
            };
            let variables =
                variable.captures_iter(&text).map(first).chain(options.keys().filter_map(of_option));
            let subcommands = subcommand
                .captures_iter(&text)
                .map(first)
                .filter(|_| text.to_lowercase().contains("commands"));
            Arc::new(Manual {
                variables: Vec::from_iter(BTreeSet::from_iter(variables)),
                subcommands: Vec::from_iter(BTreeSet::from_iter(subcommands.take(400))),
                options: Vec::from_iter(options),
            })
        };
        static SHARED: Mutex<BTreeMap<String, Arc<Manual>>> = Mutex::new(BTreeMap::new());
        let shared = || SHARED.lock().unwrap().entry(name.to_owned()).or_insert_with(read).clone();
        self.read.entry(name.to_owned()).or_insert_with(shared).clone()
    }

    pub fn options(&mut self, name: &str, values: &[&str], sandbox: &Sandbox) -> String {
        let manual = self.manual(name, sandbox);
        let mut words = String::new();
        for _ in 0..[0, 1, 1, 1, 2, 2, 3][self.random.usize(..7)] {
            let Some((option, has_value)) = self.random.choice(&manual.options) else { break };
            let is_short = option.len() == 2;
            let joins_cluster = is_short
                && words.rsplit(' ').next().is_some_and(|last| last.len() == 2 && last.starts_with('-'));
            words += &if joins_cluster && self.random.bool() {
                option[1..].to_owned()
            } else {
                format!(" {option}")
            };
            if self.random.u8(..100) < if *has_value { 90 } else { 8 } {
                words += if self.random.bool() {
                    " "
                } else if is_short {
                    ""
                } else {
                    "="
                };
                words += self.random.choice(values).unwrap();
            }
        }
        words
    }

    /// An assignment to put before the program.
    pub fn variable(&mut self, name: &str, values: &[&str], sandbox: &Sandbox) -> String {
        let manual = self.manual(name.split(' ').next().unwrap(), sandbox);
        let Some(variable) = self.random.choice(&manual.variables) else { return String::new() };
        let value = match self.random.u8(..4) {
            0 => format!("'{}'", self.options(name, &["made", "a.txt"], sandbox).trim()),
            _ => self.random.choice(values).unwrap().to_string(),
        };
        format!("{variable}={value} ")
    }

    /// Any program, with a subcommand if `is_worth` takes one that its help lists.
    pub fn command(&mut self, values: &[&str], sandbox: &Sandbox, is_worth: fn(&str) -> bool) -> String {
        let mut name = if self.random.u8(..6) == 0 {
            "git".to_owned()
        } else {
            self.random.choice(&self.programs).unwrap().clone()
        };
        let mut command = name.clone();
        let subcommands = &self.manual(&name, sandbox).subcommands;
        let chosen = (0..20)
            .filter_map(|_| self.random.choice(subcommands))
            .find(|verb| is_worth(&format!("{name} {verb}")));
        if let Some(verb) = chosen.filter(|_| !is_worth(&format!("{name} no-such-verb"))) {
            if self.random.u8(..4) == 0 {
                command += &self.options(&name, values, sandbox);
            }
            (name, command) = (format!("{name} {verb}"), format!("{command} {verb}"));
        }
        command += &self.options(&name, values, sandbox);
        for _ in 0..self.random.usize(..3) {
            command = format!("{command} {}", self.random.choice(values).unwrap());
        }
        if self.random.u8(..4) == 0 {
            command += &self.options(&name, values, sandbox);
        }
        if self.random.u8(..5) == 0 { self.variable(&name, values, sandbox) + &command } else { command }
    }
}
