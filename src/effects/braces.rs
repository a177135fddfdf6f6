//! Brace expansion: `a.{c,h}` and `{1..3}`.

use crate::call::Hole;
use crate::shell::Part;

/// A longer range of numbers stands as two unknown numbers.
const LONGEST_RANGE: u64 = 64;

/// One unquoted character, or any other part of a word.
#[derive(Clone, Copy)]
pub enum Atom<'a> {
    Bare(char),
    Hole(Hole),
    Part(&'a Part),
}

/// The words that `word` expands to. `spend` is told of each copy, and stops the expansion by refusing.
pub fn expand<'a>(word: &'a [Part], mut spend: impl FnMut(usize) -> bool) -> Vec<Vec<Atom<'a>>> {
    let mut atoms = Vec::new();
    for part in word {
        match part {
            Part::Bare(text) if spend(text.len() * size_of::<Atom>()) => {
                atoms.extend(text.chars().map(Atom::Bare))
            }
            other => atoms.push(Atom::Part(other)),
        }
    }
    let (mut done, mut waiting) = (Vec::new(), vec![atoms]);
    while let Some(atoms) = waiting.pop() {
        let Some((open, close, choices)) = first_group(&atoms) else {
            done.push(atoms);
            continue;
        };
        for choice in choices.iter().rev() {
            if !spend(size_of_val(&atoms[..]) + 256) {
                return done;
            }
            waiting.push([&atoms[..open], choice, &atoms[close + 1..]].concat());
        }
    }
    done
}

/// Where the leftmost group that expands opens and closes, and its choices.
fn first_group<'a>(atoms: &[Atom<'a>]) -> Option<(usize, usize, Vec<Vec<Atom<'a>>>)> {
    // For each open brace, its position and those of its commas.
    let mut unclosed: Vec<Vec<usize>> = Vec::new();
    let mut leftmost: Option<Vec<usize>> = None;
    for (at, atom) in atoms.iter().enumerate() {
        match atom {
            Atom::Bare('{') => unclosed.push(vec![at]),
            Atom::Bare(',') => unclosed.last_mut().into_iter().for_each(|cuts| cuts.push(at)),
            Atom::Bare('}') => {
                let Some(mut cuts) = unclosed.pop() else { continue };
                let is_left = leftmost.as_ref().is_none_or(|other| cuts[0] < other[0]);
                if is_left && (cuts.len() > 1 || range(&atoms[cuts[0] + 1..at]).is_some()) {
                    cuts.push(at);
                    leftmost = Some(cuts);
                }
            }
            _ => {}
        }
    }
    let cuts = leftmost?;
    let (open, close) = (cuts[0], cuts[cuts.len() - 1]);
    let choices = match cuts.len() {
        2 => range(&atoms[open + 1..close])?,
        _ => cuts.windows(2).map(|pair| atoms[pair[0] + 1..pair[1]].to_vec()).collect(),
    };
    Some((open, close, choices))
}

fn range<'a>(inside: &[Atom]) -> Option<Vec<Vec<Atom<'a>>>> {
    let character = |atom: &Atom| if let Atom::Bare(character) = atom { Some(*character) } else { None };
    let text: String = inside.iter().take(64).map(character).collect::<Option<_>>()?;
    let (from, to) = text.split_once("..")?;
    let (to, has_step) = to.split_once("..").map_or((to, false), |(to, _)| (to, true));
    let unknown = |hole| Some(vec![vec![Atom::Hole(hole)]; 2]);
    let spelled: Vec<String> = match (from.parse::<i64>(), to.parse::<i64>(), from.as_bytes(), to.as_bytes())
    {
        (Ok(first), Ok(last), ..) if first < 0 || last < 0 => return unknown(Hole::Words),
        (Ok(first), Ok(last), ..) => {
            let is_padded = [from, to].iter().any(|end| end.len() > 1 && end.starts_with('0'));
            if has_step || is_padded || first.abs_diff(last) >= LONGEST_RANGE {
                return unknown(Hole::Number);
            }
            between(first, last).map(|number| number.to_string()).collect()
        }
        (.., &[first], &[last]) if first.is_ascii_alphabetic() && last.is_ascii_alphabetic() => {
            if has_step || first.is_ascii_lowercase() != last.is_ascii_lowercase() {
                return unknown(Hole::Words);
            }
            between(first.into(), last.into()).map(|letter| char::from(letter as u8).to_string()).collect()
        }
        _ => return None,
    };
    Some(spelled.iter().map(|choice| choice.chars().map(Atom::Bare).collect()).collect())
}

fn between(first: i64, last: i64) -> impl Iterator<Item = i64> {
    (0..=(last - first).abs()).map(move |step| first + step * (last - first).signum())
}
