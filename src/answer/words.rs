//! Words to the very arguments that a program would get. Unlike in `effects`, nothing stays unknown.

use std::fs;
use std::path::Path;

use super::Gap;
use super::name_pattern;
use super::script::Interpreter;
use crate::effects::braces::{self, Atom};
use crate::shell::{Part, Word};

const MOST_BRACE_BYTES: usize = 1 << 20;

/// One argument, as plain text and as a glob in which what was quoted is escaped.
#[derive(Default)]
struct Field {
    text: String,
    glob: String,
    has_wildcard: bool,
}

#[derive(Default)]
struct Fields {
    done: Vec<Field>,
    open: Option<Field>,
}

impl Fields {
    fn push(&mut self, text: &str, is_quoted: bool) {
        let field = self.open.get_or_insert_default();
        field.text.push_str(text);
        for letter in text.chars() {
            let is_special = "*?[]\\".contains(letter);
            field.has_wildcard |= is_special && !is_quoted;
            field.glob.extend((is_special && is_quoted).then_some('\\').into_iter().chain([letter]));
        }
    }

    fn push_split(&mut self, text: &str) {
        for (index, piece) in text.split([' ', '\t', '\n']).enumerate() {
            if index > 0 {
                self.done.extend(self.open.take());
            }
            if !piece.is_empty() {
                self.push(piece, false);
            }
        }
    }
}

impl Interpreter<'_> {
    pub fn arguments(&mut self, words: &[Word]) -> Result<Vec<String>, Gap> {
        let mut fields = Fields::default();
        for word in words {
            let mut spent = 0;
            let choices = braces::expand(word, |bytes| {
                spent += bytes;
                spent <= MOST_BRACE_BYTES
            });
            if spent > MOST_BRACE_BYTES {
                return Err(Gap::Word);
            }
            for atoms in choices {
                self.add_atoms(&atoms, &mut fields)?;
                fields.done.extend(fields.open.take());
            }
        }
        let mut arguments = Vec::new();
        for field in fields.done {
            let paths = if field.has_wildcard { self.matching_paths(&field.glob)? } else { Vec::new() };
            arguments.extend(if paths.is_empty() { vec![field.text] } else { paths });
        }
        Ok(arguments)
    }

    /// The parts of an assignment's value, which is neither split nor matched against files.
    pub fn joined(&mut self, start: &str, parts: &[Part]) -> Result<String, Gap> {
        let mut text = match start.strip_prefix('~') {
            Some(rest) if rest.starts_with('/') => self.variable("HOME")? + rest,
            Some(_) => return Err(Gap::Word),
            None => start.to_owned(),
        };
        for part in parts {
            text += &self.text_of(part)?.0;
        }
        Ok(text)
    }

    fn add_atoms(&mut self, mut atoms: &[Atom], fields: &mut Fields) -> Result<(), Gap> {
        if let [Atom::Bare('~'), rest @ ..] = atoms {
            if !matches!(rest, [] | [Atom::Bare('/'), ..]) {
                return Err(Gap::Word);
            }
            fields.push(&self.variable("HOME")?, true);
            atoms = rest;
        }
        for atom in atoms {
            match atom {
                Atom::Bare(letter) => fields.push(letter.encode_utf8(&mut [0; 4]), false),
                Atom::Hole(_) => return Err(Gap::Word),
                Atom::Part(part) => match self.text_of(part)? {
                    (text, true) => fields.push(&text, true),
                    (text, false) => fields.push_split(&text),
                },
            }
        }
        Ok(())
    }

    /// A part's text, and whether it is quoted.
    fn text_of(&mut self, part: &Part) -> Result<(String, bool), Gap> {
        let (text, is_quoted) = match part {
            Part::Bare(text) | Part::Quoted(text) => (text.clone(), true),
            Part::Parameter { parameter, is_quoted }
                if parameter.prefix.is_none()
                    && parameter.subscript.is_none()
                    && parameter.operator.is_empty() =>
            {
                (self.variable(&parameter.name)?, *is_quoted)
            }
            Part::Output { script, is_quoted } => {
                let bytes = self.subshell(|inner| inner.script(script))?.bytes();
                let text = String::from_utf8(bytes).map_err(|_| Gap::Word)?;
                (text.trim_end_matches('\n').to_owned(), *is_quoted)
            }
            Part::Arithmetic(parts) => {
                let expression = self.joined("", parts)?;
                (self.sum(&expression).ok_or(Gap::Word)?.to_string(), true)
            }
            _ => return Err(Gap::Word),
        };
        self.spend(text.len())?;
        Ok((text, is_quoted))
    }

    /// Agents add to a line number and subtract from it, and nothing else.
    fn sum(&self, expression: &str) -> Option<i64> {
        let terms = expression.replace('-', "+-");
        terms.split('+').try_fold(0_i64, |sum, term| {
            let (sign, term) =
                term.trim().strip_prefix('-').map_or((1, term.trim()), |rest| (-1, rest.trim()));
            let digits = self.variable(term).unwrap_or_else(|_| term.to_owned());
            let is_octal = digits.len() > 1 && digits.starts_with('0');
            sum.checked_add(digits.parse::<i64>().ok().filter(|_| !is_octal)?.checked_mul(sign)?)
        })
    }

    fn matching_paths(&mut self, glob: &str) -> Result<Vec<String>, Gap> {
        if self.imagines() {
            return Ok(Vec::new());
        }
        let mut paths = vec![String::new()];
        let mut components = glob.split('/').peekable();
        while let Some(component) = components.next() {
            let slash = if components.peek().is_some() { "/" } else { "" };
            let mut longer = Vec::new();
            if component == "**" && !slash.is_empty() && self.setting.has_recursive_wildcard {
                longer = paths;
                let mut reached = 0;
                while let Some(folder) = longer.get(reached).cloned() {
                    let below = self.names_in(&folder)?.into_iter().filter(|name| !name.starts_with('.'));
                    let below = below.map(|name| [folder.as_str(), &name].concat());
                    let is_folder =
                        |path: &String| self.path(path).is_ok_and(|path| path.is_dir() && !path.is_symlink());
                    longer.extend(below.filter(is_folder).map(|path| path + "/"));
                    reached += 1;
                }
            } else if component.contains(['*', '?', '[', '\\']) {
                let pattern = name_pattern(component, false)?;
                let fits = |name: &String| {
                    pattern.is_match(name) && (component.starts_with('.') || !name.starts_with('.'))
                };
                for folder in &paths {
                    let names = self.names_in(folder)?.into_iter().filter(fits);
                    longer.extend(names.map(|name| [folder, &name, slash].concat()));
                }
            } else {
                longer = paths.iter().map(|folder| [folder, component, slash].concat()).collect();
            }
            self.spend(longer.iter().map(String::len).sum())?;
            paths = longer;
        }
        let mut found = Vec::new();
        for path in paths {
            match self.place(&path) {
                Ok(Ok(_)) => found.push(path),
                // A link that leads nowhere is a name too.
                Ok(Err(_)) => found.extend(self.path(&path)?.is_symlink().then_some(path)),
                Err(Gap::Forbidden) => self.remarks.left_out.forbidden += 1,
                Err(gap) => return Err(gap),
            }
        }
        found.sort();
        Ok(found)
    }

    /// Sorted. What is no folder, or is forbidden, has none.
    pub fn names_in(&mut self, folder: &str) -> Result<Vec<String>, Gap> {
        let real = match self.place(if folder.is_empty() { "." } else { folder }) {
            Ok(Ok(place)) => place.real,
            Ok(Err(_)) => return Ok(Vec::new()),
            Err(Gap::Forbidden) => {
                self.remarks.left_out.forbidden += 1;
                return Ok(Vec::new());
            }
            Err(gap) => return Err(gap),
        };
        let entries = fs::read_dir(Path::new(&real)).into_iter().flatten().flatten();
        let names: Result<Vec<_>, _> = entries.map(|entry| entry.file_name().into_string()).collect();
        let mut names = names.map_err(|_| Gap::Word)?;
        names.sort();
        Ok(names)
    }
}
