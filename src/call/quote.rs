//! Text as one word of a shell command.

/// shell-words leaves `{a,b}`, `!` and zsh's `^` bare, and they would expand.
pub fn quote(word: &str) -> String {
    match shell_words::quote(word) {
        bare if bare == word && word.contains(['{', '!', '^']) => format!("'{word}'"),
        quoted => quoted.into_owned(),
    }
}
