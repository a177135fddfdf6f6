//! Which paths a `find` expression can act on. Whatever is not understood only makes that more.

use super::super::is_among;
use crate::call::Text;

/// Tests and options that take a value.
const VALUED: &str = "-type -xtype -mindepth -size -mtime -mmin -atime -amin -ctime -cmin -Btime -Bmin -newer
    -anewer -cnewer -Bnewer -mnewer -user -group -uid -gid -perm -flags -links -inum -samefile -lname -ilname
    -fstype -regextype -used -context -D -files0-from";

pub fn takes_value(word: &str) -> bool {
    let compares_times = |kinds: &str| kinds.len() == 2 && kinds.chars().all(|kind| "aBcmt".contains(kind));
    is_among(VALUED, word) || word.strip_prefix("-newer").is_some_and(compares_times)
}

/// What holds of every path that reaches an action.
#[derive(Clone, Default)]
pub struct Bounds {
    /// Whether it has one of the names that the expression spells out.
    pub is_named: bool,
    /// Globs that it does not match, from the root.
    pub spared: Vec<String>,
}

/// `root` is what each printed path starts with.
pub fn bounds(words: &[Text], root: &str) -> Bounds {
    let prunes = !words.iter().any(|word| matches!(word.as_str(), "-depth" | "-d" | "-delete"));
    let (mut acting, mut pruned): (Vec<Bounds>, Vec<String>) = Default::default();
    let alternatives = split(words, &["-o", "-or"]);
    let has_action = terms(words).iter().any(|term| is_action(term));
    if words.len() > 200 || words.iter().any(|word| word.as_str() == ",") {
        return Bounds::default();
    }
    for alternative in alternatives {
        let terms = terms(alternative);
        let tests = &terms[..terms.iter().take_while(|term| !is_action(term)).count()];
        if let [tests @ .., [last]] = tests
            && last.as_str() == "-prune"
            && has_action
            && tests.len() + 1 == terms.len()
        {
            if let [only] = tests.iter().filter(|term| !is_folder_test(term)).collect::<Vec<_>>()[..]
                && prunes
                && acting.is_empty()
            {
                pruned.extend(globs(only, root).into_iter().map(|glob| glob + "/**"));
            }
        } else if tests.len() < terms.len() || !has_action {
            let negated = tests.iter().filter_map(|term| term.split_first().filter(|(not, _)| is_not(not)));
            let spared = negated.flat_map(|(_, test)| globs(test, root)).collect();
            acting.push(Bounds { is_named: tests.iter().any(|term| names(term)), spared });
        }
    }
    if let [only] = &mut acting[..] {
        pruned.append(&mut only.spared);
    }
    Bounds { is_named: acting.iter().all(|bounds| bounds.is_named), spared: pruned }
}

fn is_folder_test(term: &[Text]) -> bool {
    matches!(term, [test, kind] if test.as_str() == "-type" && kind.as_str() == "d")
}

fn is_not(word: &Text) -> bool {
    matches!(word.as_str(), "!" | "-not")
}

fn is_action(term: &[Text]) -> bool {
    let acts = |word: &Text| {
        ["-print", "-fprint", "-exec", "-ok", "-delete", "-ls", "-fls"]
            .iter()
            .any(|start| word.starts_with(start))
    };
    term.iter().any(acts)
}

/// The length of the test, action or group that starts `words`.
fn term_length(words: &[Text]) -> usize {
    let (mut at, mut open) = (0, 0_usize);
    while let Some(word) = words.get(at) {
        at += match word.as_str() {
            "-exec" | "-execdir" | "-ok" | "-okdir" => 2 + command_length(&words[at + 1..]),
            "-fprintf" => 3,
            other
                if takes_value(other)
                    || other.ends_with("name")
                    || other.ends_with("path")
                    || other.ends_with("regex") =>
            {
                2
            }
            "-maxdepth" | "-printf" | "-fprint" | "-fprint0" | "-fls" => 2,
            _ => 1,
        };
        open = (open + usize::from(word.as_str() == "(")).saturating_sub(usize::from(word.as_str() == ")"));
        if open == 0 && !is_not(word) {
            break;
        }
    }
    at.min(words.len())
}

/// The length of the command after `-exec`, without the word that ends it.
pub fn command_length(words: &[Text]) -> usize {
    let ends = |at: &usize| {
        words[*at].as_str() == ";"
            || (words[*at].as_str() == "+" && *at > 0 && words[at - 1].as_str() == "{}")
    };
    (0..words.len()).find(ends).unwrap_or(words.len())
}

fn terms(mut words: &[Text]) -> Vec<&[Text]> {
    let mut terms = Vec::new();
    while !words.is_empty() {
        let term;
        (term, words) = words.split_at(term_length(words));
        terms.push(term);
    }
    terms
}

/// The runs of terms between the operators that are outside all groups.
fn split<'w>(words: &'w [Text], operators: &[&str]) -> Vec<&'w [Text]> {
    let (mut runs, mut start, mut at) = (Vec::new(), 0, 0);
    for term in terms(words) {
        if operators.contains(&term[0].as_str()) {
            runs.push(&words[start..at]);
            start = at + 1;
        }
        at += term.len();
    }
    runs.push(&words[start..]);
    runs
}

fn inside_group(term: &[Text]) -> Option<Vec<&[Text]>> {
    match term {
        [open, inside @ .., close] if open.as_str() == "(" && close.as_str() == ")" => {
            Some(split(inside, &["-o", "-or"]))
        }
        _ => None,
    }
}

/// Whether only paths with a spelled-out name pass this test.
fn names(term: &[Text]) -> bool {
    match term {
        [test, _] if matches!(test.as_str(), "-name" | "-iname") => true,
        // A `*` in a path also matches slashes, so it says nothing of the name unless it starts it.
        [test, glob] if matches!(test.as_str(), "-path" | "-ipath" | "-wholename") => {
            let name = crate::call::path::base_name(glob);
            !name.strip_prefix('*').unwrap_or(name).contains(['*', '?', '['])
        }
        _ => inside_group(term)
            .is_some_and(|choices| choices.iter().all(|choice| terms(choice).into_iter().any(names))),
    }
}

/// Globs from the root that match only paths which pass this test.
fn globs(term: &[Text], root: &str) -> Vec<String> {
    if let Some(choices) = inside_group(term) {
        return choices
            .iter()
            .filter(|choice| terms(choice).len() == 1)
            .flat_map(|choice| globs(choice, root))
            .collect();
    }
    let [test, glob] = term else { return Vec::new() };
    let glob = glob.literal().filter(|glob| !glob.contains(['{', '\\']) && !glob.contains("**"));
    let glob = glob.and_then(|glob| match (test.as_str(), glob.strip_prefix("*/")) {
        ("-name" | "-iname", _) if !glob.contains('/') => Some(format!("**/{glob}")),
        ("-path" | "-ipath" | "-wholename", Some(rest)) => Some(format!("**/{rest}")),
        ("-path" | "-ipath" | "-wholename", None) if glob.starts_with('*') => Some(format!("**/{glob}")),
        ("-path" | "-ipath" | "-wholename", None) => {
            Some(glob.strip_prefix(root.trim_end_matches('/'))?.strip_prefix('/')?.to_owned())
        }
        _ => None,
    });
    let Some(glob) = glob else { return Vec::new() };
    // A final `*` goes on through slashes.
    let deeper = (glob.ends_with('*') && !test.ends_with("iname") && test.as_str() != "-name")
        .then(|| format!("{glob}/**"));
    deeper.into_iter().chain([glob]).collect()
}
