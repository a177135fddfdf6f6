//! Which refusals the user may lift for one run: those that rest on nothing but a doubt.

use super::Judge;
use crate::call::{Call, Doubt, Effect, Segment};
use crate::policy::{Decision, Finding, Rule};

pub const HOW_TO_ALLOW: &str = " The user can let it run once: `/aowl-mode allow`.";
/// The user is shown all of what they allow.
const LONGEST_COMMAND: usize = 4_000;

impl Judge<'_> {
    pub(super) fn is_only_doubted(&self, call: &Call, segments: &[Segment], finding: &Finding) -> bool {
        let trusted = || segments.iter().map(without_doubts).collect::<Vec<_>>();
        (finding.decision, finding.rule) == (Decision::Deny, Rule::Unprovable)
            && call.action.command().is_some_and(|command| command.len() <= LONGEST_COMMAND)
            && self.with_work(|work| work.judge(call, &trusted())).is_none()
    }
}

/// A doubt about a known writer stays, as it may move the write.
fn without_doubts(segment: &Segment) -> Segment {
    let mut segment = segment.clone();
    if segment.effects.iter().all(|effect| effect.written().is_none()) {
        segment.effects.retain(|effect| !is_doubt(effect));
    }
    segment
}

fn is_doubt(effect: &Effect) -> bool {
    match effect {
        // What was not read at all could hold any write.
        Effect::Opaque(Doubt::Syntax | Doubt::Limit(_)) => false,
        Effect::Opaque(_) | Effect::BareNames(_) | Effect::Presumes(..) => true,
        Effect::Otherwise(_, effect) => is_doubt(effect),
        _ => false,
    }
}
