//! What Claude Code does by itself, with no further hook, when it loads a skill, an agent or a workflow: it
//! runs inline shell and makes worktrees. Only their files can tell, so they are read only under a work mode.

mod definition;
mod places;
mod workflow;

use std::path::Path;

use definition::{Definition, Kind};
use places::Places;
pub use places::plugins_at_launch;

use crate::call::{Action, Call, Delegation, Scene};
use crate::store::read_text;

/// These have no file. They make no worktree, and their inline shell only reads.
const BUILT_IN_AGENTS: &[&str] =
    &["general-purpose", "claude", "fork", "Explore", "Plan", "statusline-setup", "claude-code-guide"];
const BUILT_IN_SKILLS: &[&str] = &[
    "dataviz", "update-config", "keybindings-help", "code-review", "simplify", "fewer-permission-prompts",
    "loop", "claude-api", "workflow-authoring", "run", "plugin-authoring", "init", "security-review",
];
/// Skills and agents can name each other in a circle.
const MOST_STEPS: usize = 64;

/// The call with what its files say in place of the delegation. One that they do not settle stays as it is.
pub fn settled(call: &Call, scene: &Scene) -> Option<Call> {
    let Action::Delegate(delegation) = &call.action else { return None };
    let mut inquiry =
        Inquiry { places: Places::around(scene), steps: 0, isolates: false, commands: Vec::new() };
    let is_settled = inquiry.follow(delegation, Path::new(&scene.cwd)).is_some();
    let action = match inquiry {
        Inquiry { isolates: true, .. } => Action::Change,
        _ if !is_settled => return None,
        Inquiry { commands, .. } if commands.is_empty() => Action::Other,
        Inquiry { commands, .. } => Action::Inline { commands },
    };
    Some(Call { tool: call.tool.clone(), aliases: call.aliases, action })
}

struct Inquiry<'a> {
    places: Places<'a>,
    steps: usize,
    isolates: bool,
    commands: Vec<String>,
}

/// Each step gives `None` for what cannot be told.
impl Inquiry<'_> {
    fn follow(&mut self, delegation: &Delegation, cwd: &Path) -> Option<()> {
        match delegation {
            Delegation::Skill(name) => self.load(Kind::Skill, name.trim().trim_start_matches('/')),
            Delegation::Agent(name) => self.load(Kind::Agent, name.as_deref().unwrap_or(BUILT_IN_AGENTS[0])),
            Delegation::Workflow(name) => self.load(Kind::Workflow, name),
            Delegation::Script(script) => self.run(script),
            Delegation::ScriptFile(path) => self.run(&read_text(&cwd.join(path)).ok()??),
        }
    }

    /// Every file that the name may stand for counts, so the host's order of precedence does not matter.
    fn load(&mut self, kind: Kind, name: &str) -> Option<()> {
        self.steps += 1;
        let found = (self.steps <= MOST_STEPS).then(|| self.places.find(kind, name))??;
        let built_in = match kind {
            Kind::Skill => BUILT_IN_SKILLS,
            Kind::Agent => BUILT_IN_AGENTS,
            Kind::Workflow => &[],
        };
        if found.is_empty() {
            return built_in.iter().any(|own| definition::is_same_name(own, name)).then_some(());
        }
        found.iter().try_for_each(|definition| match kind {
            Kind::Workflow => self.run(&definition.text),
            _ => self.take(definition, kind),
        })
    }

    fn take(&mut self, definition: &Definition, kind: Kind) -> Option<()> {
        let head = definition.head()?;
        self.isolates |= !head.words("isolation").is_empty();
        // Both start programs.
        (!head.has("hooks") && !head.has("mcpServers")).then_some(())?;
        if kind == Kind::Skill {
            let commands = definition.inline_commands(&head.words("arguments"))?;
            (commands.is_empty() || head.words("shell").iter().all(|shell| *shell == "bash")).then_some(())?;
            self.commands.extend(commands);
        }
        head.words("skills").iter().try_for_each(|skill| self.load(Kind::Skill, skill))?;
        head.text("agent").map_or(Some(()), |agent| self.load(Kind::Agent, agent))
    }

    fn run(&mut self, script: &str) -> Option<()> {
        let agents = workflow::agents_of(script)?;
        self.isolates |= agents.are_isolated;
        agents.kinds.iter().try_for_each(|kind| self.load(Kind::Agent, kind))
    }
}
