//! `explain`: how a command would be judged here. It runs nothing and records nothing.

use serde::Serialize;

use super::status::print_line;
use super::{Status, print_json};
use crate::advice::{describe, excerpt};
use crate::answer::Gap;
use crate::call::Call;
use crate::context::Context;
use crate::host::{Host, Permission, Reply, Tool};
use crate::policy::lock::Level;
use crate::store::level::Source;
use crate::terminal::printable_lines;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  aowlcode-mode explain 'grep -rn parseExpr src | head'
  aowlcode-mode explain --mode ask 'sort -o words.txt words.txt'")]
pub struct Arguments {
    /// The shell command, in quotes, or - to read it from standard input
    #[arg(allow_hyphen_values = true)]
    command: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Judge it under this lock level or work mode; give it twice for both
    #[arg(long, value_name = "NAME")]
    mode: Vec<String>,
    /// Judge it for this host
    #[arg(long, ignore_case = true)]
    host: Option<Host>,
    /// Judge it in this session's work mode
    #[arg(long, value_name = "ID")]
    session: Option<String>,
}

#[derive(Serialize)]
struct Explanation {
    mode: Level,
    work_mode: String,
    segments: Vec<Explained>,
    /// `pass`, `ask`, `deny`, or `allow` by `auto_allow`.
    verdict: &'static str,
    kind: Option<&'static str>,
    rule: Option<&'static str>,
    /// Whether it passes the lock only because it names this program.
    escape: bool,
    /// Why a look-up has no answer.
    gap: Option<&'static str>,
    reply: Option<String>,
}

#[derive(Serialize)]
struct Explained {
    text: String,
    words: Vec<String>,
    /// Whether another segment starts it, as `xargs` does.
    wrapped: bool,
    effects: Vec<String>,
    decides: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let mut context = Context::of_command(arguments.session.as_deref());
    context.host = arguments.host.unwrap_or(context.host);
    if context.lock.source == Source::Disabled {
        context.suppose("build")?;
    }
    arguments.mode.iter().try_for_each(|name| context.suppose(name))?;
    let command = if arguments.command == "-" {
        std::io::read_to_string(std::io::stdin())?
    } else {
        arguments.command.clone()
    };
    let explanation = explain(&context, command);
    if arguments.json {
        return print_json(&explanation);
    }
    for (index, segment) in explanation.segments.iter().enumerate() {
        let text = if segment.wrapped { segment.words.join(" ") } else { segment.text.clone() };
        print_line(&format!("segment {}", index + 1), &excerpt(&text, 200));
        print_line(
            "",
            &if segment.effects.is_empty() {
                "changes nothing".to_owned()
            } else {
                segment.effects.join("; ")
            },
        );
    }
    let deciding = explanation
        .segments
        .iter()
        .position(|segment| segment.decides)
        .map_or(String::new(), |index| format!(", segment {}", index + 1));
    let escape = if explanation.escape { "an escape from " } else { "" };
    let gap = explanation.gap.map_or(String::new(), |gap| format!("; no answer: {gap}"));
    let rule = explanation.rule.map_or(String::new(), |rule| format!(" ({escape}{rule}{deciding}{gap})"));
    print_line(
        "verdict",
        &format!(
            "{}{rule}, under {} and {}",
            explanation.verdict,
            explanation.mode.name(),
            explanation.work_mode
        ),
    );
    if let Some(reply) = explanation.reply {
        anstream::print!("\n{}", printable_lines(&reply));
    }
    Ok(0)
}

fn explain(context: &Context, command: String) -> Explanation {
    let judge = context.judge();
    let call = Call::shell(judge.host.tool_name(Tool::Shell).unwrap_or_default(), command);
    let mut judgement = judge.judge(&call);
    if judgement.stops_lookup() {
        judge.answer(&call, &mut judgement, &context.surroundings(false));
    }
    let finding = judgement.finding.as_ref().or(judgement.escape.as_ref()).or(judgement.waived.as_ref());
    let (verdict, reply) = match judge.reply(&call, &judgement) {
        Some(Reply::Permission(Permission::Deny, why)) => ("deny", Some(why)),
        Some(Reply::Permission(Permission::Ask, why)) => ("ask", Some(why)),
        Some(Reply::Permission(Permission::Allow, why)) => ("allow", Some(why)),
        _ => ("pass", None),
    };
    let segments = judgement.segments.iter().enumerate().map(|(index, segment)| Explained {
        text: segment.source.clone(),
        words: segment.words.iter().map(ToString::to_string).collect(),
        wrapped: segment.is_wrapped,
        effects: segment.effects.iter().map(|effect| describe(effect, &context.scene.cwd)).collect(),
        decides: finding.is_some_and(|finding| finding.segment == Some(index)),
    });
    Explanation {
        mode: context.lock.level,
        work_mode: context.limits.mode.name.clone(),
        segments: segments.collect(),
        verdict,
        kind: finding.map(|finding| finding.rule.kind()),
        rule: finding.map(|finding| finding.rule.id()),
        escape: judgement.finding.is_none() && judgement.escape.is_some(),
        gap: judgement.gap.map(Gap::id),
        reply,
    }
}
