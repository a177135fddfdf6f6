//! Before a tool call: judge it, reply, and record an intercept.

use super::{guard, send};
use crate::answer::Gap;
use crate::call::{Call, Effect, Scene, Target, path};
use crate::context::Context;
use crate::host::{Payload, Permission, Reply};
use crate::judge::Judgement;
use crate::store::ledger::{self, Row};

pub fn answer(context: &mut Context, payload: &Payload, call: &Call) {
    let judge = context.judge();
    // The lock fails open; a work mode does not.
    if context.limits.mode.limits_anything() && call.action.may_change_anything() {
        let reason = crate::advice::failure(&context.limits.mode.name, &call.tool);
        guard::if_it_fails(
            judge.host.encode(payload.event_name, &Reply::Permission(Permission::Deny, reason)),
        );
    }
    let mut judgement = judge.judge(call);
    let state = context.folders.state.as_deref();
    let row = |judgement: &Judgement| {
        let finding = judgement.denial().or(judgement.escape.as_ref()).or(judgement.waived.as_ref())?;
        let gap = judgement.gap.filter(|_| judgement.waived.is_some());
        Some(Row {
            kind: finding.rule.kind().into(),
            program: judgement.program(finding).into(),
            rule: gap.map_or(finding.rule.id(), Gap::id).into(),
            escape: judgement.denial().is_none() && gap.is_none(),
            gap: gap.is_some(),
            ..Row::new(judge.session, &context.scene.project, payload.id.as_deref())
        })
    };
    if judgement.stops_lookup()
        && let Some(denial) = judge.reply(call, &judgement)
    {
        let record = state.zip(row(&judgement)).map(|(state, row)| ledger::Entry::new(state, &row));
        guard::while_answering(judge.host.encode(payload.event_name, &denial), record);
        judge.answer(call, &mut judgement, &context.surroundings(payload.bypasses_permissions));
    }
    send(context.host, payload, judge.reply(call, &judgement));
    if let Some((state, row)) = state.zip(row(&judgement)) {
        let _ = ledger::append(state, &row);
    }
    if context.settings.verify.is_some()
        && context.session.repairs.is_none()
        && edits_project(&judgement, &context.scene)
    {
        let _ = crate::steer::update(context, |session| session.repairs = session.repairs.or(Some(0)));
    }
}

fn edits_project(judgement: &Judgement, scene: &Scene) -> bool {
    let is_project_file = |target: &Target| {
        let likely = target.likely();
        let inside = scene.roots().find_map(|root| path::below(root, &likely));
        !path::is_absolute(&likely) || inside.is_some_and(|inside| path::below(".aowlcode", inside).is_none())
    };
    let mut effects = judgement.segments.iter().flat_map(|segment| &segment.effects);
    judgement.denial().is_none()
        && effects.any(|effect| match effect {
            Effect::Write(target)
            | Effect::WriteTree(target)
            | Effect::WriteInto { destination: target, .. }
            | Effect::Change(Some(target)) => is_project_file(target),
            _ => false,
        })
}
