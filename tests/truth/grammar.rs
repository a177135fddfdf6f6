//! Seeded text from a grammar. In a rule's choices, `<name>` stands for another rule.

pub type Rules = &'static [(&'static str, &'static [&'static str])];

pub struct Grammar {
    rules: Rules,
    random: fastrand::Rng,
}

/// Past this depth a rule takes its first choice, which must not lead back to it.
const DEEPEST: usize = 9;

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().unwrap())
}

pub fn cases(usual: usize) -> usize {
    setting("TRUTH_CASES").map_or(usual, |cases| cases as usize)
}

impl Grammar {
    pub fn new(rules: Rules) -> Self {
        Self { rules, random: fastrand::Rng::with_seed(setting("TRUTH_SEED").unwrap_or(1)) }
    }

    /// `<'name>` is the rule's text as one shell word, and `<`name>` is it escaped for backticks.
    pub fn generate(&mut self, rule: &str, depth: usize) -> String {
        let choices = self.rules.iter().find(|(name, _)| *name == rule).unwrap().1;
        let mut rest = choices[if depth > DEEPEST { 0 } else { self.random.usize(..choices.len()) }];
        let mut text = String::new();
        while let Some(open) = rest.find('<') {
            text.push_str(&rest[..open]);
            rest = &rest[open + 1..];
            let slot = rest.split_once('>').filter(|(slot, _)| {
                self.rules.iter().any(|(name, _)| *name == slot.trim_start_matches(['\'', '`']))
            });
            let Some((slot, after)) = slot else {
                text.push('<');
                continue;
            };
            let inner = self.generate(slot.trim_start_matches(['\'', '`']), depth + 1);
            text.push_str(&match slot.as_bytes()[0] {
                b'\'' => format!("'{}'", inner.replace('\'', "'\\''")),
                b'`' => inner.replace('\\', "\\\\").replace('`', "\\`"),
                _ => inner,
            });
            rest = after;
        }
        text + rest
    }
}
