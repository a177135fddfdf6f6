//! Bounds on the work that a project's config can make for each call.

use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::{Ast, RepetitionKind, RepetitionRange};

use super::keys::{Keys, Located, Patterns};
use super::layer::Layer;

const MOST_MODES: usize = 100;
const MOST_PROMPT_FOLDERS: usize = 20;
/// Costs are counted in the plain characters that would take as long to compile.
const BUDGET: usize = 200_000;
const EACH_PATTERN: usize = 100;
const UNICODE_CLASS: usize = 1_000;
const FOLDED_UNICODE_CLASS: usize = 10_000;

/// Takes out what is past a bound, which leaves the layer damaged and never permits more.
pub fn enforce(layer: &mut Layer) {
    let mut refuse = Vec::new();
    let regexes = layer.regexes().map(|regex| (regex.at, regex_cost(&regex.text)));
    let mut costs = layer.globs().map(|glob| (glob.at, glob.text.len())).chain(regexes);
    let mut spent = 0_usize;
    let too_costly = costs.find(|(_, cost)| {
        spent = spent.saturating_add(cost.saturating_add(EACH_PATTERN));
        spent > BUDGET
    });
    drop(costs);
    let Keys { allow, modes, mode_path, .. } = &mut layer.keys;
    if let Some((at, _)) = too_costly {
        *allow = Patterns::default();
        modes.values_mut().flat_map(|mode| &mut mode.allowed_bash_commands).for_each(|list| list.0.clear());
        let text = "the project's patterns are too many or too slow, so none of its regexes matches".into();
        refuse.push(Located { at, text });
    }
    if modes.len() > MOST_MODES {
        modes.clear();
        refuse.push(Located { at: 0, text: format!("a project may have up to {MOST_MODES} modes") });
    }
    if let Some(list) = mode_path.take_if(|list| list.get_ref().0.len() > MOST_PROMPT_FOLDERS) {
        refuse.push(Located::new(
            &list,
            format!("`mode_path`: a project may list up to {MOST_PROMPT_FOLDERS}"),
        ));
    }
    layer.mistakes.append(&mut refuse);
}

fn regex_cost(source: &str) -> usize {
    let may_fold = source.split("(?").skip(1).any(|flags| {
        flags.chars().take_while(|flag| !matches!(flag, ':' | ')' | '<')).any(|flag| flag == 'i')
    });
    Parser::new().parse(source).map_or(source.len(), |tree| cost(&tree, source, may_fold))
}

/// The parser bounds the depth of the tree.
fn cost(tree: &Ast, source: &str, may_fold: bool) -> usize {
    let sum = |parts: &[Ast]| {
        parts.iter().fold(1_usize, |sum, part| sum.saturating_add(cost(part, source, may_fold)))
    };
    match tree {
        Ast::Concat(concat) => sum(&concat.asts),
        Ast::Alternation(choices) => sum(&choices.asts),
        Ast::Group(group) => cost(&group.ast, source, may_fold),
        Ast::Repetition(repetition) => {
            let times = match repetition.op.kind {
                RepetitionKind::Range(
                    RepetitionRange::Exactly(times)
                    | RepetitionRange::AtLeast(times)
                    | RepetitionRange::Bounded(_, times),
                ) => times as usize,
                _ => 1,
            };
            cost(&repetition.ast, source, may_fold).saturating_mul(times.max(1))
        }
        Ast::ClassUnicode(_) | Ast::ClassPerl(_) | Ast::ClassBracketed(_) | Ast::Dot(_) => {
            let class = &source[tree.span().start.offset..tree.span().end.offset];
            let escapes =
                class.split('\\').skip(1).filter(|rest| rest.starts_with(|next| "pPwWxuUDS".contains(next)));
            let wide = escapes.count()
                + class.chars().skip(1).filter(|&next| next == '[' || !next.is_ascii()).count();
            let is_folded = may_fold && !matches!(tree, Ast::ClassPerl(_));
            10 * class.len() + wide * if is_folded { FOLDED_UNICODE_CLASS } else { UNICODE_CLASS }
        }
        _ => 1,
    }
}
