//! Rules such as `git push *`. A user may have hundreds, so they are not compiled to regexes.

/// A pattern in which `*` is any text, and a last ` *` may be none.
pub struct Wildcard {
    pattern: String,
    /// Whether `?` is any one character.
    has_question_marks: bool,
}

impl Wildcard {
    pub fn new(pattern: String, has_question_marks: bool) -> Self {
        Self { pattern, has_question_marks }
    }

    pub fn matches(&self, text: &str) -> bool {
        self.fits(&self.pattern, text)
            || self.pattern.strip_suffix(" *").is_some_and(|bare| self.fits(bare, text))
    }

    fn fits(&self, pattern: &str, text: &str) -> bool {
        let (mut pattern, mut text) = (pattern.chars(), text.chars());
        // Where to go on if the last `*` must take one more character.
        let mut retry = None;
        loop {
            match (pattern.next(), text.clone().next()) {
                (Some('*'), _) if pattern.as_str().is_empty() => return true,
                (Some('*'), _) => retry = Some((pattern.clone(), text.clone())),
                (None, None) => return true,
                (Some(wanted), Some(next))
                    if wanted == next || (wanted == '?' && self.has_question_marks) =>
                {
                    text.next();
                }
                _ => {
                    let Some((after_star, rest)) = &mut retry else { return false };
                    if rest.next().is_none() {
                        return false;
                    }
                    (pattern, text) = (after_star.clone(), rest.clone());
                }
            }
        }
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
                Wildcard::new(pattern.clone(), true).matches(&text),
                regex.is_match(&text),
                "{pattern} {text}"
            );
        }
    }
}
