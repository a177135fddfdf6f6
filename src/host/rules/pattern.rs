//! Rules such as `git push *`. A user may have hundreds, so they are not compiled to regexes.

use crate::wildcard::{Wildcard, simple_pattern};

/// A pattern in which `*` is any text, and a last ` *` may be none.
pub struct Pattern {
    whole: Wildcard,
    without_last_star: Option<Wildcard>,
}

impl Pattern {
    pub fn new(pattern: &str, has_question_marks: bool) -> Self {
        let build = |pattern| simple_pattern(pattern, has_question_marks);
        Self { whole: build(pattern), without_last_star: pattern.strip_suffix(" *").map(build) }
    }

    pub fn matches(&self, text: &str) -> bool {
        self.whole.is_match(text) || self.without_last_star.as_ref().is_some_and(|bare| bare.is_match(text))
    }
}

#[test]
fn agrees_with_a_regex() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut word = |letters: &str| -> String {
        (0..random.usize(..7)).filter_map(|_| random.choice(letters.chars().collect::<Vec<_>>())).collect()
    };
    for _ in 0..500 {
        let pattern = word("aé *?");
        let start = pattern.strip_suffix(" *");
        let body = start.unwrap_or(&pattern).replace('?', ".").replace('*', ".*");
        let regex = regex::Regex::new(&format!("^{body}{}$", start.map_or("", |_| "( .*)?"))).unwrap();
        for text in [(); 20].map(|()| word("aé ")) {
            assert_eq!(
                Pattern::new(&pattern, true).matches(&text),
                regex.is_match(&text),
                "{pattern} {text}"
            );
        }
    }
}
