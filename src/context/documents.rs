//! Prompts and plans, whose text goes to the model. A checkout could link one to any file of the user's.

use std::path::Path;

use super::Context;
use crate::advice::built_in_prompt;
use crate::config::HOW_TO_TRUST;
use crate::host::ReadRules;
use crate::problem::Problem;
use crate::store::read_markdown;
use crate::tools::scope::Scope;
use crate::tools::traversal::Checkout;

/// The text of a Markdown file in the project, unless the host's rules forbid it. A link must lead to a file
/// of the same project that a search would show.
pub fn of_checkout(context: &Context, file: &Path) -> Option<String> {
    let real = file.canonicalize().ok()?;
    let rules = ReadRules::load(Some(context.host), &context.scene).ok();
    if rules.as_ref().is_some_and(|rules| rules.forbids(file, false) || rules.forbids(&real, false)) {
        return None;
    }
    let is_in = |root: &str| {
        let scope = Scope::new(Path::new(root), Path::new(root));
        let Ok(inside) = real.strip_prefix(scope.project()) else { return false };
        let is_plain = file.strip_prefix(root) == Ok(inside);
        is_plain || (rules.is_some() && (inside.starts_with(".aowlcode") || scope.check_file(&real).is_ok()))
    };
    (context.settings.trusts_project || context.scene.roots().any(is_in)).then(|| read_markdown(&real))?
}

/// A test of whether git tracks a file.
pub fn tracking(context: &Context) -> impl Fn(&Path) -> bool {
    let scopes = context.scene.roots().map(|root| Scope::new(Path::new(root), Path::new(root)));
    let checkouts: Vec<Checkout> =
        scopes.filter_map(|scope| scope.checkout_around(scope.project()).map(Checkout::new)).collect();
    move |file| file.canonicalize().is_ok_and(|real| checkouts.iter().any(|checkout| checkout.tracks(&real)))
}

/// The prompt of the session's mode, and a word on each file that was passed over for it.
pub fn prompt(context: &Context) -> (String, Vec<Problem>) {
    let (mode, mut passed_over) = (&context.limits.mode, Vec::new());
    for (file, is_checkouts) in context.settings.modes.prompt_files(&mode.name) {
        let cause = match (read_markdown(&file), is_checkouts) {
            (Some(text), false) => return (text, passed_over),
            (None, _) => "it cannot be read as a Markdown file in UTF-8, so it is not used".to_owned(),
            (Some(_), true) => match of_checkout(context, &file) {
                Some(text) => return (text, passed_over),
                None => {
                    format!("a project's prompt cannot lead out of it, or to a forbidden file{HOW_TO_TRUST}")
                }
            },
        };
        passed_over.push(Problem::new(file.display(), cause));
    }
    (mode.base.map_or("", built_in_prompt).to_owned(), passed_over)
}
