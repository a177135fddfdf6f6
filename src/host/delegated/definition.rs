//! The file of a skill, an agent or a workflow.

use regex::Regex;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Skill,
    Agent,
    Workflow,
}

pub struct Definition {
    pub text: String,
}

/// The keys of a file's front matter, each with all of its lines.
#[derive(Default)]
pub struct Head<'a>(Vec<(&'a str, Vec<&'a str>)>);

/// The client finds an agent whatever the case and the separators in its name.
pub fn is_same_name(one: &str, other: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    letters(one) == letters(other)
}

impl Definition {
    /// `None` for front matter that is more than plain keys, since YAML has many ways to spell one.
    pub fn head(&self) -> Option<Head<'_>> {
        let mut lines = self.text.trim_start_matches('\u{feff}').trim_start().lines().map(str::trim_end);
        let mut head = Head::default();
        if lines.next() != Some("---") {
            return Some(head);
        }
        for line in lines.take_while(|line| *line != "---") {
            let is_plain =
                |key: &str| key.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
            match line.split_once(':') {
                _ if line.is_empty() || line.trim_start().starts_with('#') => {}
                _ if line.starts_with([' ', '\t', '-']) => head.0.last_mut()?.1.push(line.trim()),
                Some((key, rest)) if is_plain(key.trim_end()) => {
                    head.0.push((key.trim_end(), vec![rest.trim()]))
                }
                _ => return None,
            }
        }
        Some(head)
    }

    /// Whether the file gives itself this name, or may do so.
    pub fn is_named(&self, name: &str, kind: Kind) -> bool {
        match self.head().filter(|_| kind != Kind::Workflow) {
            Some(head) => head.text("name").is_some_and(|own| is_same_name(own, name)),
            None => self.text.to_lowercase().contains(&name.to_lowercase()),
        }
    }

    /// The commands that run as a skill is loaded. `None` if the call's arguments are pasted into one.
    pub fn inline_commands(&self, argument_names: &[&str]) -> Option<Vec<String>> {
        let mut commands = Vec::new();
        for form in [r"(?s)```!(.*?)```", r"(?:^|\s)!`([^`]+)`"] {
            let form = Regex::new(form).ok()?;
            commands
                .extend(form.captures_iter(&self.text).map(|found| found[1].trim().replace("\r\n", "\n")));
        }
        let is_argument = |rest: &str| {
            rest.starts_with(|first: char| first.is_ascii_digit())
                || argument_names.iter().chain(&["ARGUMENTS"]).any(|name| rest.starts_with(name))
        };
        let takes_arguments = commands.iter().any(|command| command.split('$').skip(1).any(is_argument));
        (!takes_arguments).then_some(commands)
    }
}

impl<'a> Head<'a> {
    fn lines(&self, key: &str) -> impl Iterator<Item = &'a str> {
        let lines = self.0.iter().filter(move |(own, _)| *own == key).flat_map(|(_, lines)| lines);
        lines.map(|line| line.split(" #").next().unwrap_or(line))
    }

    pub fn has(&self, key: &str) -> bool {
        self.lines(key).next().is_some()
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.lines(key).map(|line| line.trim_matches(['"', '\'', ' '])).filter(|line| !line.is_empty()).last()
    }

    /// The entries of a list, however it is written.
    pub fn words(&self, key: &str) -> Vec<&'a str> {
        let words = self.lines(key).flat_map(|line| line.split([',', '[', ']', '"', '\'', ' ', '\t']));
        words.filter(|word| !matches!(*word, "" | "-")).collect()
    }
}
