//! The branches of `#if`. Those that hold whole statements are all read at once. Others, such as two heads for
//! one body, are read in turn. `#if 0` is never read.

use std::collections::HashMap;
use std::ops::Range;

use super::tokens::{Kind, Token};
use crate::syntax::Draft;

const MOST_READINGS: usize = 6;

/// The first branch is the whole file.
#[derive(Default)]
struct Branch {
    parent: usize,
    /// The first branch of its `#if`.
    first: usize,
    is_dead: bool,
    has_code: bool,
    /// Of a first branch: only one branch of its `#if` can be read at a time.
    is_exclusive: bool,
    bytes: Range<usize>,
}

pub struct Branches {
    branches: Vec<Branch>,
    /// The innermost branch around each token.
    of_token: Vec<usize>,
}

/// How a run of tokens ends.
#[derive(Clone, Copy)]
struct Ending {
    open_brackets: isize,
    is_between_statements: bool,
}

/// An `#if` that is still open.
struct Choice {
    before: Ending,
    /// The ending of its first live branch, which what follows goes on from.
    after: Option<Ending>,
}

impl Branches {
    pub fn of(text: &[u8], tokens: &[Token]) -> Self {
        let (mut branches, mut of_token) = (vec![Branch::default()], Vec::with_capacity(tokens.len()));
        let (mut current, mut choices) = (0, Vec::<Choice>::new());
        let mut ending = Ending { open_brackets: 0, is_between_statements: true };
        for token in tokens {
            of_token.push(current);
            if token.kind != Kind::Directive {
                branches[current].has_code = true;
                ending.open_brackets += isize::from(matches!(token.kind, Kind::Mark(b'(' | b'{')));
                ending.open_brackets -= isize::from(matches!(token.kind, Kind::Mark(b')' | b'}')));
                ending.is_between_statements =
                    matches!(token.kind, Kind::Mark(b';' | b'{' | b'}' | b',' | b':'));
                continue;
            }
            let (word, condition) = token.directive(text);
            let (mut parent, mut first) = (current, branches.len());
            if word.starts_with(b"if") {
                choices.push(Choice { before: ending, after: None });
            } else if let Some(choice) =
                choices.last_mut().filter(|_| word.starts_with(b"el") || word == b"endif")
            {
                (parent, first) = (branches[current].parent, branches[current].first);
                branches[current].bytes.end = token.start;
                if !branches[current].is_dead {
                    branches[first].is_exclusive |= ending.open_brackets != choice.before.open_brackets
                        || !(ending.is_between_statements && choice.before.is_between_statements);
                    choice.after.get_or_insert(ending);
                }
                ending = choice.before;
                if word == b"endif" {
                    (current, ending) = (parent, choices.pop().and_then(|it| it.after).unwrap_or(ending));
                    continue;
                }
            } else {
                continue;
            }
            let is_false =
                matches!(condition.trim_ascii(), b"0" | b"(0)" | b"false") || condition.starts_with(b"0 &&");
            let is_dead = branches[parent].is_dead || is_false;
            current = branches.len();
            branches.push(Branch {
                parent,
                first,
                is_dead,
                bytes: token.end..text.len(),
                ..Branch::default()
            });
        }
        Self { branches, of_token }
    }

    /// The tokens outside `#if 0`.
    pub fn live<'a>(&'a self, tokens: &'a [Token]) -> impl Iterator<Item = &'a Token> {
        tokens
            .iter()
            .zip(&self.of_token)
            .filter(|(_, branch)| !self.branches[**branch].is_dead)
            .map(|(token, _)| token)
    }

    /// Calls `read` with the tokens of each reading, without directives, until all branches have been read.
    /// From each result it keeps what is in branches that no earlier reading had.
    pub fn read_each(
        &self,
        tokens: &[Token],
        draft: &mut Draft,
        mut read: impl FnMut(Vec<Token>) -> Option<Draft>,
    ) -> Option<()> {
        let mut is_unread: Vec<bool> = self.branches.iter().map(|it| it.has_code && !it.is_dead).collect();
        for reading in 0..MOST_READINGS {
            let is_visible = self.choose(&is_unread);
            let is_code =
                |(token, branch): &(&Token, &usize)| is_visible[**branch] && token.kind != Kind::Directive;
            let found =
                read(tokens.iter().zip(&self.of_token).filter(is_code).map(|(token, _)| *token).collect())?;
            let is_new = |at: usize| {
                reading == 0
                    || self
                        .of_token
                        .get(tokens.partition_point(|it| it.end <= at))
                        .is_some_and(|&it| is_unread[it])
            };
            let (new, known): (Vec<_>, _) = found.declarations.into_iter().partition(|it| is_new(it.name_at));
            // One that ends inside an `#if` goes on to the end of its last branch.
            let ends: HashMap<_, _> = known.into_iter().map(|it| (it.name_at, it.span.end)).collect();
            for earlier in draft.declarations.iter_mut().filter(|_| found.doubts.is_empty()) {
                earlier.span.end =
                    ends.get(&earlier.name_at).map_or(earlier.span.end, |&end| end.max(earlier.span.end));
            }
            draft.declarations.extend(new);
            draft.passages.extend(found.passages);
            draft.doubts.extend(found.doubts.into_iter().filter(|it| is_new(it.start)));
            is_unread
                .iter_mut()
                .zip(is_visible)
                .for_each(|(is_unread, is_visible)| *is_unread &= !is_visible);
            if !is_unread.contains(&true) {
                break;
            }
        }
        let unread = self.branches.iter().zip(is_unread).filter(|(_, is_unread)| *is_unread);
        draft.doubts.extend(unread.map(|(branch, _)| branch.bytes.clone()));
        Some(())
    }

    /// Which branches the next reading has. It prefers those with something unread in them.
    fn choose(&self, is_unread: &[bool]) -> Vec<bool> {
        let mut is_wanted = is_unread.to_vec();
        let mut chosen: Vec<Option<usize>> = vec![None; self.branches.len()];
        for (index, branch) in self.branches.iter().enumerate().skip(1).rev().filter(|(_, it)| !it.is_dead) {
            is_wanted[branch.parent] |= is_wanted[index];
            if is_wanted[index] || chosen[branch.first].is_none_or(|later| !is_wanted[later]) {
                chosen[branch.first] = Some(index);
            }
        }
        let mut is_visible = vec![true];
        for (index, branch) in self.branches.iter().enumerate().skip(1) {
            let is_chosen = !self.branches[branch.first].is_exclusive || chosen[branch.first] == Some(index);
            is_visible.push(is_visible[branch.parent] && !branch.is_dead && is_chosen);
        }
        is_visible
    }
}
