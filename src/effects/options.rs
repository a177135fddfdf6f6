//! The one option scanner, and the notation in which programs list their options.
//!
//! A list is entries separated by white space. An entry is an option's spellings joined by `|`, then
//! what it takes, then what it does:
//!
//! | Entry | Meaning |
//! |---|---|
//! | `-n\|--quiet` | a flag; handlers know it by its first spelling |
//! | `-e=`, `--arg==` | takes a value, or two |
//! | `--color?` | takes a value only if it is attached |
//! | `-#` | a number as an option: `head -20` |
//! | `-o=>` | the value is a file that it writes, even if it is `-` |
//! | `-O=>>` | the same, but `-` is standard output |
//! | `--out-dir=>/` | the value is a folder in which it writes |
//! | `-C=@` | the value is the folder that it works in |
//! | `--global^` | what it changes is not in the folder that it works in |
//! | `--check~`, `--dry-run~!` | it only says what it would change; with `!`, it may run code to find out |
//! | `--pre=!` | runs another program, or does what we cannot follow |
//! | `--delete*`, `--set*^` | changes something in the folder that it works in, or elsewhere |

use crate::call::Text;

/// No real command bundles more short options in one word.
const LONGEST_CLUSTER: usize = 24;

/// What may follow an entry's spellings.
const MARKS: [char; 9] = ['=', '?', '>', '/', '!', '*', '@', '^', '~'];

/// An entry's spellings, without its marks.
pub fn spellings(entry: &str) -> &str {
    entry.trim_end_matches(MARKS)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hazard {
    Writes,
    WritesUnlessDash,
    WritesBelow,
    Moves,
    Widens,
    Rehearses,
    RehearsesAndRuns,
    ChangesElsewhere,
    Runs,
    Changes,
}

#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Nothing,
    Attached,
    Values(usize),
}

#[derive(Clone, Copy)]
struct Entry {
    name: &'static str,
    takes: Takes,
    hazard: Option<Hazard>,
}

#[derive(Debug)]
pub struct Found {
    pub name: &'static str,
    pub value: Option<Text>,
    pub hazard: Option<Hazard>,
}

/// A program's arguments, sorted.
#[derive(Debug, Default)]
pub struct Args<'a> {
    pub all: &'a [Text],
    pub options: Vec<Found>,
    pub operands: Vec<&'a Text>,
    /// The words from the first operand on, for a program whose options end there.
    pub rest: &'a [Text],
    /// How many operands came before `--`, and so could turn out to be options.
    pub exposed: usize,
    /// The first option that the list does not spell out.
    pub unknown: Option<String>,
    /// Whether an option or its value may turn out to be several words.
    pub is_loose: bool,
    pub lookups: usize,
}

impl<'a> Args<'a> {
    /// Arguments that are not scanned, for a program with a grammar of its own.
    pub fn raw(all: &'a [Text]) -> Self {
        Self { all, rest: all, ..Self::default() }
    }

    pub fn scan(all: &'a [Text], list: &'static str, stops_at_operand: bool, most_lookups: usize) -> Self {
        Self::scan_lists(all, &[list], stops_at_operand, most_lookups)
    }

    /// The same with several lists. The first that has an option decides.
    pub fn scan_lists(
        all: &'a [Text],
        list: &[&'static str],
        stops_at_operand: bool,
        most_lookups: usize,
    ) -> Self {
        let mut args = Self { all, ..Self::default() };
        let mut words = all.iter();
        while args.lookups <= most_lookups {
            let rest = words.as_slice();
            let Some(word) = words.next() else { break };
            let is_option = word.starts_with('-') && word.len() > 1;
            if word.as_str() == "--" || (stops_at_operand && !is_option) {
                args.rest = if is_option { &rest[1..] } else { rest };
                args.exposed += usize::from(!is_option);
                args.operands.extend(args.rest);
                break;
            }
            if is_option {
                args.is_loose |= word.is_loose();
                args.option(&word.likely(), list, &mut words);
            } else {
                args.operands.push(word);
                args.exposed += 1;
            }
        }
        args
    }

    fn option(&mut self, word: &str, list: &[&'static str], following: &mut std::slice::Iter<Text>) {
        if word.starts_with("--") {
            let (name, value) =
                word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
            let exact = self.find(list, name, true);
            if exact.is_none() {
                self.note_unknown(name);
            }
            // Most programs accept the start of a long option.
            if let Some(entry) = exact.or_else(|| self.find(list, name, false)) {
                self.take(entry, value, following);
            }
            return;
        }
        for (count, (at, letter)) in word.char_indices().skip(1).enumerate() {
            let is_number = super::scope::is_number(&word[at..at + letter.len_utf8()]);
            let spelling = [b'-', letter as u8];
            let spelling = str::from_utf8(&spelling).ok().filter(|_| letter.is_ascii() && letter != '#');
            let by_letter = self.find(list, spelling.unwrap_or("-\0"), true);
            let after = &word[at + letter.len_utf8()..];
            match by_letter {
                _ if count == LONGEST_CLUSTER => return self.note_unknown(word),
                Some(entry) if entry.takes == Takes::Nothing => self.take(entry, None, following),
                Some(entry) => {
                    return self.take(entry, Some(after).filter(|after| !after.is_empty()), following);
                }
                None => match is_number.then(|| self.find(list, "-#", true)).flatten() {
                    Some(entry) if super::scope::is_number(&word[at..]) => {
                        return self.take(entry, Some(&word[at..]), following);
                    }
                    Some(_) => {}
                    None => self.note_unknown(&format!("-{letter}")),
                },
            }
        }
    }

    fn take(&mut self, entry: Entry, attached: Option<&str>, following: &mut std::slice::Iter<Text>) {
        let mut value = attached.map(Text::marked);
        let count = if let Takes::Values(count) = entry.takes { count } else { 0 };
        for word in following.take(count.saturating_sub(usize::from(value.is_some()))) {
            self.is_loose |= word.is_loose();
            value.get_or_insert_with(|| word.clone());
        }
        self.options.push(Found { name: entry.name, value, hazard: entry.hazard });
    }

    fn note_unknown(&mut self, option: &str) {
        self.unknown.get_or_insert_with(|| Text::marked(option).to_string());
    }

    fn find(&mut self, lists: &[&'static str], wanted: &str, is_whole: bool) -> Option<Entry> {
        self.lookups += 1;
        let entry = lists.iter().find_map(|list| entry_in(list, wanted, is_whole))?;
        let (spellings, marks) = entry.split_at(spellings(entry).len());
        let takes = match marks.bytes().filter(|&mark| mark == b'=').count() {
            0 if marks.starts_with('?') => Takes::Attached,
            0 => Takes::Nothing,
            count => Takes::Values(count),
        };
        let hazard = match marks.as_bytes().last() {
            Some(b'>') if marks.ends_with(">>") => Some(Hazard::WritesUnlessDash),
            Some(b'>') => Some(Hazard::Writes),
            Some(b'/') => Some(Hazard::WritesBelow),
            Some(b'@') => Some(Hazard::Moves),
            Some(b'^') if marks.ends_with("*^") => Some(Hazard::ChangesElsewhere),
            Some(b'!') if marks.ends_with("~!") => Some(Hazard::RehearsesAndRuns),
            Some(b'^') => Some(Hazard::Widens),
            Some(b'~') => Some(Hazard::Rehearses),
            Some(b'!') => Some(Hazard::Runs),
            Some(b'*') => Some(Hazard::Changes),
            _ => None,
        };
        Some(Entry { name: spellings.split('|').next()?, takes, hazard })
    }

    pub fn has(&self, name: &str) -> bool {
        self.options.iter().any(|option| option.name == name)
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        self.options.iter().any(|option| names.contains(&option.name))
    }

    pub fn has_hazard(&self, hazard: Hazard) -> bool {
        self.options.iter().any(|option| option.hazard == Some(hazard))
    }

    /// Of options that undo each other, the one that counts: the last.
    pub fn last_of(&self, names: &[&str]) -> Option<&'static str> {
        self.options.iter().rev().map(|option| option.name).find(|name| names.contains(name))
    }

    pub fn values<'s>(&'s self, names: &'s [&str]) -> impl DoubleEndedIterator<Item = &'s Text> {
        self.options
            .iter()
            .filter(|option| names.contains(&option.name))
            .filter_map(|option| option.value.as_ref())
    }

    /// The value that counts when the option is repeated: the last.
    pub fn value<'s>(&'s self, names: &'s [&str]) -> Option<&'s Text> {
        self.values(names).next_back()
    }

    pub fn asks_for_help(&self) -> bool {
        self.has("--help")
    }
}

/// The first entry with a spelling that is `wanted`, or that starts with it. The lists are long and this
/// is on the hook's path, so it looks for the option's last byte, and splits only the entry that matches.
fn entry_in(list: &'static str, wanted: &str, is_whole: bool) -> Option<&'static str> {
    let (bytes, wanted) = (list.as_bytes(), wanted.as_bytes());
    let last = *wanted.last()?;
    let is_gap = |byte: &u8| byte.is_ascii_whitespace();
    let mut end = wanted.len() - 1;
    loop {
        end += bytes.get(end..)?.iter().position(|&byte| byte == last)? + 1;
        let start = end - wanted.len();
        let starts_spelling = start == 0 || bytes[start - 1] == b'|' || is_gap(&bytes[start - 1]);
        if starts_spelling && bytes[start..end] == *wanted {
            let from = bytes[..start].iter().rposition(is_gap).map_or(0, |gap| gap + 1);
            let entry = list[from..].split_ascii_whitespace().next()?;
            let spelled = &spellings(entry).as_bytes()[start - from..];
            let spelling = spelled.split(|&byte| byte == b'|').next()?;
            if spelling == wanted || (!is_whole && spelling.starts_with(wanted)) {
                return Some(entry);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scanned(line: &str, stops_at_operand: bool) -> String {
        let words: Vec<Text> = line.split(' ').map(Text::from).collect();
        let args = Args::scan(
            &words,
            "-n|--quiet -e|--expression= -i|--in-place? -# --arg== -o=>",
            stops_at_operand,
            99,
        );
        let options = args
            .options
            .iter()
            .map(|found| format!("{}{}", found.name, found.value.clone().unwrap_or_default()));
        let operands = args.operands.iter().map(|operand| format!("[{operand}]"));
        options
            .chain(operands)
            .chain(args.unknown.clone().map(|name| name + "?"))
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn sorts_options_values_and_operands() {
        assert_eq!(scanned("-ne p a -i.bak -20 -- -n", false), "-n -ep -i.bak -#20 [a] [-n]");
        assert_eq!(scanned("--expression=-n --arg k v -i a -", false), "-e-n --argk -i [a] [-]");
        assert_eq!(scanned("--in-pl a", false), "-i [a] --in-pl?");
        assert_eq!(scanned("-nx a -n", true), "-n [a] [-n] -x?");
    }
}
