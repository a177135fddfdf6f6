//! The files that a patch for `patch` or `git apply` names.

/// How many leading folders are taken off each name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strip {
    Folders(usize),
    /// `patch` without `-p` keeps the base name, or the whole name if its folders are there.
    Unsaid,
}

/// The paths that the patch may write. `None` if it names none, or one that cannot be read.
pub fn paths(patch: &str, strip: Strip) -> Option<Vec<String>> {
    const HEADERS: [&str; 4] = ["--- ", "+++ ", "*** ", "Index: "];
    const UNPREFIXED: [&str; 3] = ["rename from ", "rename to ", "copy to "];
    let mut paths = Vec::new();
    let mut add = |name: &str, fewer: usize| match strip {
        _ if name == "/dev/null" || name.len() > 4096 => {}
        Strip::Folders(count) => paths.extend(
            name.splitn(count.saturating_sub(fewer).saturating_add(1), '/').last().map(str::to_owned),
        ),
        Strip::Unsaid => paths.extend([name, super::path::base_name(name)].map(str::to_owned)),
    };
    for line in patch.lines().map(str::trim) {
        let after = |starts: &[&str]| starts.iter().find_map(|start| line.strip_prefix(start));
        let (names, fewer) = match (after(&HEADERS), after(&UNPREFIXED), after(&["diff --git "])) {
            // The ranges of a context diff start as its headers do.
            (Some(range), ..) if range.ends_with(" ----") || range.ends_with(" ****") => continue,
            (Some(header), ..) => {
                let name = header.split('\t').next()?;
                // Without a tab, a date may follow a space.
                ([name, if header.contains('\t') { name } else { name.split(' ').next()? }], 0)
            }
            (_, Some(name), _) => ([name, name], 1),
            (.., Some(both)) => (
                both.split_at_checked(both.len() / 2)
                    .filter(|(_, new)| new.starts_with(' '))
                    .or(both.split_once(' '))?
                    .into(),
                0,
            ),
            _ => continue,
        };
        for name in names.map(str::trim) {
            if name.starts_with('"') {
                return None;
            }
            add(name, fewer);
        }
    }
    paths.sort();
    paths.dedup();
    (!paths.is_empty()).then_some(paths)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_names_in_each_format() {
        let named = |patch, strip| paths(patch, strip).map(|paths| paths.join("|"));
        let one = Strip::Folders(1);
        assert_eq!(named("--- /dev/null\r\n+++ b/src/a b\t2020\r\n@@\r\n", one).unwrap(), "src/a b");
        assert_eq!(named("diff --git a/x/y b/x/y\nold mode 100644\n", one).unwrap(), "x/y");
        assert_eq!(named("diff --git a/p b/v/q\nrename from p\nrename to v/q\n", one).unwrap(), "p|v/q");
        assert_eq!(
            named("*** v/a 2020\n--- v/a\n*** 1,2 ****\n", Strip::Unsaid).unwrap(),
            "a|a 2020|v/a|v/a 2020"
        );
        assert_eq!(named("+++ \"b/caf\\303\\251\"\n", one), None);
        assert_eq!(named("1c1\n< a\n---\n> b\n", one), None);
    }
}
