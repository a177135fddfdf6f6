//! Before a tool call: judge it, reply, and record an intercept.

use super::{allow, briefing, edits, guard, notices, send};
use crate::answer::Gap;
use crate::call::Call;
use crate::context::Context;
use crate::host::{Payload, Permission, Reply};
use crate::judge::Judgement;
use crate::policy::work::names_tool;
use crate::store::ledger::{self, Row};
use crate::store::session::SessionId;

/// The lock fails open; a work mode does not.
pub fn deny_on_failure(context: &Context, payload: &Payload, call: &Call) {
    let mode = &context.limits.mode;
    let is_denied_tool = mode.policies.iter().any(|policy| names_tool(&policy.denied_tools, call));
    if is_denied_tool || (context.limits.restrict_anything() && call.action.may_change_anything()) {
        let denial = Reply::Permission(Permission::Deny, crate::advice::failure(&mode.name, &call.tool));
        guard::if_it_fails(context.host.profile().encode(payload.event_name, &denial));
    }
}

pub fn answer(context: &mut Context, payload: &Payload, call: &Call) {
    deny_on_failure(context, payload, call);
    let settled =
        context.limits.restrict_anything().then(|| crate::host::settled(call, &context.scene)).flatten();
    let call = settled.as_ref().unwrap_or(call);
    let mut judgement = context.judge().judge(call);
    let mut offer = None;
    if judgement.is_allowable && allow::spend(context, payload, call) {
        judgement.finding = None;
    } else if judgement.is_allowable {
        offer = allow::offer(context, call);
        judgement.is_allowable = offer.is_some();
    }
    let is_refused = judgement.finding.as_ref().is_some_and(|finding| !finding.rule.is_lock());
    let damage = (is_refused && notices::is_anything_damaged(context)).then(|| notices::due(context, true));
    let is_silent = judgement.finding.is_none() && !names_tool(&context.limits.mode.auto_allow, call);
    let reminder = is_silent.then(|| briefing::reminder(context, payload)).flatten().map(Reply::Context);

    let (judge, state) = (context.judge(), context.folders.state.as_deref());
    if judgement.stops_lookup()
        && let Some(denial) = judge.reply(call, &judgement)
    {
        let record = state.zip(row(context, payload, &judgement));
        let record = record.map(|(state, row)| ledger::Entry::new(state, &row));
        guard::while_answering(judge.host.encode(payload.event_name, &denial), record);
        judge.answer(call, &mut judgement, &context.surroundings(payload.bypasses_permissions));
    }
    let reply = judge.reply(call, &judgement).or(reminder);
    let reply = if let Some(offer) = offer { offer.with(reply) } else { reply };
    send(context.host, payload, Reply::with_notice(reply, damage.flatten()));

    context.settings.revisions.iter().for_each(|revision| drop(revision.keep()));
    if let Some((state, row)) = state.zip(row(context, payload, &judgement)) {
        let _ = ledger::append(state, &row);
    }
    if context.settings.verify.is_some() && judgement.denial().is_none() {
        edits::watch(context, call, &judgement.segments);
    }
}

fn row<'a>(context: &'a Context, payload: &Payload, judgement: &Judgement) -> Option<Row<'a>> {
    let finding = judgement.denial().or(judgement.escape.as_ref()).or(judgement.waived.as_ref())?;
    let gap = judgement.gap.filter(|_| judgement.waived.is_some());
    let session = context.id.as_ref().map_or("", SessionId::as_str);
    Some(Row {
        kind: finding.rule.kind().into(),
        program: judgement.program(finding).into(),
        rule: gap.map_or(finding.rule.id(), Gap::id).into(),
        escape: judgement.denial().is_none() && gap.is_none(),
        gap: gap.is_some(),
        ..Row::new(session, &context.scene.project, payload.id.as_deref())
    })
}
