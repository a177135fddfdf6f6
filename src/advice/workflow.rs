//! The words of the planning workflow, and the reading of a plan's sections.

/// The line with which an agent reports that it has reached its goal.
pub const GOAL_MET: &str = "GOAL MET";
/// Hosts set longer context aside in a file, so a longer plan is cut and the agent is sent to read it.
const LONGEST_PLAN: usize = 7_000;
const LONGEST_SECTION: usize = 2_000;

pub const GRILL_USER: &str = "Question the user about this work, one question at a time, starting with the \
    assumption that would cost most if it were wrong. Look up what the code can tell you instead of asking \
    it. Stop when nothing that matters is open.";
pub const GRILL_PLAN: &str = "Attack the plan as a sceptical reviewer would: wrong assumptions, missing \
    cases, steps that can fail, and checks that would pass on broken work. Test each objection against the \
    code. List those that stand, the worst first; don't rewrite the plan.";

pub fn passed_prompt(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(LONGEST_SECTION)];
    let rest = if shown.len() < text.len() { " [It goes on in their message.]" } else { "" };
    format!(
        "The mode is set, and the rest of the user's message is their prompt. Respond to it now:\n{shown}{rest}"
    )
}

/// A line by which the user can tell one plan from another.
pub fn title(plan: &str) -> Option<String> {
    let text = section(plan, "goal").unwrap_or_else(|| plan.to_owned());
    Some(super::excerpt(text.lines().next()?.trim_start_matches(['#', ' ']), 80))
}

pub fn handed_plan(path: &str, plan: Option<&str>) -> String {
    let Some(plan) = plan else { return format!("The plan is in {path}. Read it first.") };
    let shown = &plan[..plan.floor_char_boundary(LONGEST_PLAN)];
    let rest = if shown.len() < plan.len() { "\n[The plan goes on. Read the rest in its file.]" } else { "" };
    format!("The plan, from {path}:\n\n{}{rest}", shown.trim_end())
}

/// The text under the heading `title`, which is `## Title`, `**Title**` or `Title:`, in any letter case.
pub fn section(plan: &str, title: &str) -> Option<String> {
    let mut in_fence = false;
    let mut lines = plan.lines().map(|line| {
        in_fence ^= line.trim_start().starts_with("```");
        (line, heading(line).filter(|_| !in_fence))
    });
    let (level, _, first) = lines
        .by_ref()
        .filter_map(|(_, heading)| heading)
        .find(|(_, own, _)| own.eq_ignore_ascii_case(title))?;
    let body =
        lines.take_while(|(_, heading)| heading.is_none_or(|(own, ..)| own > level)).map(|(line, _)| line);
    let text = std::iter::once(first).chain(body).collect::<Vec<_>>().join("\n");
    let text = text.trim();
    (!text.is_empty()).then(|| text[..text.floor_char_boundary(LONGEST_SECTION)].to_owned())
}

/// A heading's level, its title, and any text after a colon.
fn heading(line: &str) -> Option<(usize, &str, &str)> {
    const TITLES: [&str; 4] = ["goal", "files", "tests", "verification"];
    const BELOW_ALL_HASHES: usize = 7;
    let hashes = line.bytes().take_while(|&byte| byte == b'#').count();
    let text = line[hashes..].trim_start_matches(|next: char| next.is_ascii_digit() || " .*".contains(next));
    let (title, after) = text.split_once(':').or_else(|| text.split_once("**")).unwrap_or((text, ""));
    let (title, after) = (title.trim_matches([' ', '*', '#']), after.trim_start_matches([' ', '*']));
    let is_known = TITLES.iter().any(|own| own.eq_ignore_ascii_case(title))
        && !line.starts_with([' ', '\t'])
        && !line.starts_with("* ");
    (hashes > 0 || is_known).then_some((if hashes > 0 { hashes } else { BELOW_ALL_HASHES }, title, after))
}

pub fn goal_prompt(objective: &str, verification: Option<&str>) -> String {
    let condition = verification
        .map_or("It is reached when you have checked that it holds.".to_owned(), |checks| {
            format!("It is reached when you have carried out this verification and it holds:\n{checks}")
        });
    format!(
        "Work towards this goal without waiting for the user:\n{objective}\n\n{condition}\n\n\
         Only then, end your reply with a line that says just: {GOAL_MET}"
    )
}

/// Whether a line of the message is the report, whatever Markdown surrounds it.
pub fn reports_goal_met(message: &str) -> bool {
    message.lines().any(|line| {
        line.trim_matches(|next: char| !next.is_alphanumeric() && next != '?').eq_ignore_ascii_case(GOAL_MET)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_sections_however_they_are_headed() {
        let plan = "# Plan\r\n## 1. GOAL\r\nShip it.\r\n### Why\r\nSpeed.\r\n## Verification\r\n```\r\n# run\r\nmake\r\n```\r\n## Notes\r\nx";
        assert_eq!(section(plan, "goal").unwrap(), "Ship it.\n### Why\nSpeed.");
        assert_eq!(section(plan, "verification").unwrap(), "```\n# run\nmake\n```");
        assert_eq!(section("**Goal:** Ship it.\nFiles: a.nim", "goal").unwrap(), "Ship it.");
        assert_eq!(section("## Goal\n\n## Files\na", "goal"), None);
    }

    #[test]
    fn only_a_line_of_its_own_reports_the_goal() {
        assert!(reports_goal_met("All green.\n\n**GOAL MET.**"));
        assert!(!reports_goal_met("I will say GOAL MET once it is.\nGOAL MET?"));
    }
}
