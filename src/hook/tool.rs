//! Before a tool call: judge it, reply, and record an intercept.

use std::path::Path;

use super::{guard, send};
use crate::call::{Call, Effect, Scene, Target, path};
use crate::context::Context;
use crate::host::{Payload, Permission, Reply};
use crate::judge::Judgement;
use crate::store::ledger::{self, Row};
use crate::tools::outline;

const OUTLINE_BYTES: usize = 3_000;

pub fn answer(context: &mut Context, payload: &Payload, call: &Call) {
    let judge = context.judge();
    // The lock fails open; a work mode does not.
    if context.mode.limits_anything() && call.action.may_change_anything() {
        let reason = crate::advice::failure(&context.mode.name, &call.tool);
        guard::if_it_fails(
            judge.host.encode(payload.event_name, &Reply::Permission(Permission::Deny, reason)),
        );
    }
    let judgement = judge.judge(call);
    let outline = |file: &Path| outline::brief(file, Path::new(&context.scene.project), OUTLINE_BYTES);
    send(context.host, payload, judge.reply(call, &judgement, outline));

    if let Some((finding, state)) =
        judgement.denial().or(judgement.escape.as_ref()).zip(context.folders.state.as_deref())
    {
        let row = Row {
            kind: finding.rule.kind().into(),
            program: judgement.program(finding).into(),
            rule: finding.rule.id().into(),
            escape: judgement.denial().is_none(),
            ..Row::new(judge.session, &context.scene.project, payload.id.as_deref())
        };
        let _ = ledger::append(state, &row);
    }
    if context.settings.verify.is_some()
        && context.session.repairs.is_none()
        && edits_project(&judgement, &context.scene)
    {
        let _ = context.update_session(|session| session.repairs = session.repairs.or(Some(0)));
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
