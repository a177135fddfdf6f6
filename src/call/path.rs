//! Paths as text: the files need not exist.

use std::borrow::Cow;

/// The longest chain of symbolic links that is followed: as many as Linux does before it gives up.
pub const MOST_LINKS: usize = 40;

/// A host's path with `/` between its components.
pub fn slashed(path: &str) -> Cow<'_, str> {
    if !cfg!(windows) {
        return path.into();
    }
    // Windows starts a real path, and the target of a link, with `\\?\`.
    let path = path.replace('\\', "/");
    path.strip_prefix("//?/").filter(|rest| is_absolute(rest)).map(str::to_owned).unwrap_or(path).into()
}

/// Git Bash, the agents' shell on Windows, also spells `C:/a` as `/c/a`, and a file URL as `/C:/a`.
pub fn with_drive(path: &str) -> String {
    match path.as_bytes() {
        [b'/', drive] | [b'/', drive, b'/', ..] if cfg!(windows) && drive.is_ascii_alphabetic() => {
            format!("{}:/{}", drive.to_ascii_uppercase() as char, path.get(3..).unwrap_or_default())
        }
        [b'/', _, b':', b'/', ..] if cfg!(windows) => slashed(&path[1..]).into_owned(),
        _ => slashed(path).into_owned(),
    }
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || (cfg!(windows) && matches!(path.get(1..3), Some(":/" | ":\\")))
}

/// Whether the path may lead out of the folder that it is named in.
pub fn may_leave(path: &str) -> bool {
    is_absolute(path) || components(path).any(|component| component == "..")
}

/// The folder that holds a normalized path.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or(".", |(folder, _)| if folder.is_empty() { "/" } else { folder })
}

/// `path` as seen from `folder`, with its `.` and `..` still in place.
pub fn join(folder: &str, path: &str) -> String {
    if is_absolute(path) { with_drive(path) } else { [folder, "/", path].concat() }
}

/// The path without `.`, `..` and doubled or trailing slashes.
pub fn normalize(path: &str) -> String {
    let is_normal = |pair: &[u8]| !matches!(pair, b"//" | b"/.");
    if path.starts_with('/') && !path.ends_with('/') && path.as_bytes().windows(2).all(is_normal) {
        return path.to_owned();
    }
    let mut kept: Vec<&str> = Vec::new();
    for component in components(path) {
        if component == ".." {
            // A drive is a root.
            kept.pop_if(|last| !(cfg!(windows) && last.ends_with(':')));
        } else {
            kept.push(component);
        }
    }
    [if path.starts_with('/') { "/" } else { "" }, &kept.join("/")].concat()
}

pub fn components(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split('/').filter(|component| !matches!(*component, "" | "."))
}

/// The part of `path` below `folder`; empty for the folder itself. Both must be normalized.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// The path, then each folder that holds it. The root is the empty text.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0))
}

pub fn base_name(path: &str) -> &str {
    components(path).next_back().unwrap_or("")
}

/// What follows the last dot of the base name. A dot file such as `.github` has none.
pub fn suffix(path: &str) -> Option<&str> {
    base_name(path).rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map(|(_, suffix)| suffix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resolves_as_text() {
        assert_eq!(normalize(&join("/app/src", ".././/lib/x/..")), "/app/lib");
        assert_eq!(normalize("/../.."), "/");
        assert_eq!(below("/app", "/app2/src"), None);
        assert_eq!(below("/", "/app"), Some("app"));
        assert_eq!((suffix("a.b/.github"), suffix("a/b.tar.gz/")), (None, Some("gz")));
    }
}
