//! Where zsh differs from Bash in what a command writes. It takes `>! a` to write `a` and not `!`, does not
//! split an unquoted variable, and runs the last stage of a pipeline in the shell itself.

use crate::call::{Effect, Segment};

/// What was seen of those differences while a command was followed as Bash.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    #[default]
    None,
    /// It can only move the writes that Bash has too.
    Words,
    Syntax,
}

fn is_write(effect: &Effect) -> bool {
    effect.written().is_some() || matches!(effect, Effect::Otherwise(_, inner) if is_write(inner))
}

/// The command with zsh's forms of `>` as Bash spells them, if it is worth following again.
pub fn second_reading(command: &str, difference: Difference, segments: &[Segment]) -> Option<String> {
    const FORMS: [(&str, &str); 7] = [
        (">>&!", "&>>"),
        (">>&|", "&>>"),
        (">&!", "&>"),
        (">&|", "&>"),
        (">>&", "&>>"),
        (">>|", ">>"),
        (">!", ">"),
    ];
    match difference {
        Difference::None => None,
        Difference::Words => {
            segments.iter().flat_map(|segment| &segment.effects).any(is_write).then(|| command.to_owned())
        }
        Difference::Syntax => {
            Some(FORMS.iter().fold(command.to_owned(), |text, (zsh, bash)| text.replace(zsh, bash)))
        }
    }
}

/// Which shell will run the command is not known, so what either would write counts.
pub fn add_writes(segments: &mut Vec<Segment>, in_zsh: Vec<Segment>) {
    for (index, mut segment) in in_zsh.into_iter().enumerate() {
        let in_bash = segments.get(index).map_or(&[][..], |segment| &segment.effects);
        let is_limit = |effect: &Effect| matches!(effect, Effect::Opaque(crate::call::Doubt::Limit(_)));
        segment.effects.retain(|effect| (is_write(effect) || is_limit(effect)) && !in_bash.contains(effect));
        match segments.get_mut(index) {
            _ if segment.effects.is_empty() => {}
            Some(same) if same.source == segment.source => same.effects.append(&mut segment.effects),
            _ => segments.push(segment),
        }
    }
}
