//! What the user is told unasked: that their limits are held or have gone, or that the set-up has a mistake.

use std::mem::take;

use crate::context::Context;
use crate::store::fingerprint;
use crate::store::session::Damage;
use crate::terminal::printable;
use crate::{NAME, status, steer};

const MOST_PROBLEMS: usize = 6;
const LONGEST_LINE: usize = 700;

/// Whether a refusal may be owed to damage.
pub fn is_anything_damaged(context: &Context) -> bool {
    context.settings.modes.is_incomplete || context.session.damage.is_some()
}

/// The limits that have gone, each once, and the problems unless the session has heard just these.
pub fn due(context: &mut Context, shows_problems: bool) -> Option<String> {
    let revisions = take(&mut context.settings.revisions).into_iter();
    let mut lines: Vec<String> = revisions.filter_map(|revision| revision.keep_and_tell()).collect();
    let mut problems: Vec<String> = status::problems(context).iter().map(ToString::to_string).collect();
    let heard = (!problems.is_empty()).then(|| fingerprint(&problems.concat()));
    if heard != context.session.heard && context.id.is_some() && context.folders.state.is_some() {
        let _ = steer::update(context, |session| {
            session.heard = heard;
            session.damage.take_if(|damage| *damage == Damage::Mended);
        });
        if problems.len() > MOST_PROBLEMS {
            problems.splice(MOST_PROBLEMS - 1.., ["there is more; /aowl-mode lists it".to_owned()]);
        }
        lines.extend(problems.into_iter().filter(|_| shows_problems));
    }
    lines.iter().map(|line| notice(line)).reduce(|all, line| all + "\n" + &line)
}

pub fn notice(line: &str) -> String {
    format!("{NAME}: {}", printable(line.as_bytes(), LONGEST_LINE))
}
