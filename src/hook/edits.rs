//! Whether a turn has edited the project. The hook sees a call only before the user approves it, so it notes
//! what each target looks like then, and looks again when the turn ends.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::call::{Call, Effect, Segment, path};
use crate::context::Context;
use crate::policy::Disk;
use crate::steer;
use crate::store::session::Watch;
use crate::store::{self, fingerprint};
use crate::tools::scope::Scope;

/// Past this many, one watch on the whole project stands for the rest.
const MOST_WATCHES: usize = 32;
/// Files are dated by a clock that lags by up to this much.
const CLOCK_TICK: Duration = Duration::from_millis(11);
const UNWATCHED: [&str; 2] = [".git", ".aowlcode"];

/// The project, or the worktree of it that `place` is in. Never a checkout that merely lies inside it.
pub fn root_around(context: &Context, place: &str) -> PathBuf {
    Scope::new(Path::new(place), Path::new(&context.scene.project)).project().to_owned()
}

pub fn watch(context: &mut Context, call: &Call, segments: &[Segment]) {
    let mut watches = context.session.watches.clone();
    for effect in segments.iter().flat_map(|segment| &segment.effects) {
        let Some((root, mut place)) = target(context, effect, call.action.command().is_some()) else {
            continue;
        };
        if watches.len() >= MOST_WATCHES {
            place = PathBuf::new();
        }
        let names: Vec<String> = place.iter().map(|name| fingerprint(&name.to_string_lossy())).collect();
        let (place, root) = (root.join(place), root.to_string_lossy().into_owned());
        if !watches.iter().any(|own| own.root == root && own.names == names) {
            watches.push(Watch {
                root,
                names,
                look: look(&place),
                since: place.is_dir().then(SystemTime::now),
            });
        }
    }
    let new = watches.split_off(context.session.watches.len());
    if new.iter().any(|watch| watch.since.is_some()) {
        std::thread::sleep(CLOCK_TICK);
    }
    if !new.is_empty() {
        let _ = steer::update(context, |session| session.watches.extend(new));
    }
}

/// The root that an effect writes in, and below it the file, or the folder that holds all it may write.
fn target(context: &Context, effect: &Effect, in_shell: bool) -> Option<(PathBuf, PathBuf)> {
    let is_anywhere = match effect {
        Effect::Otherwise(_, effect) => return target(context, effect, in_shell),
        Effect::MakeFolder(_) => return None,
        Effect::Change(_) => true,
        Effect::WriteSome(selection) => selection.spans_checkout,
        _ => false,
    };
    let likely = effect.written()?.joined.likely();
    let pattern = likely.as_glob();
    let known = match pattern.find(['*', '?', '[']).filter(|_| in_shell) {
        Some(wildcard) => &pattern[..pattern[..wildcard].rfind('/').map_or(0, |slash| slash + 1)],
        None => likely.as_str(),
    };
    let is_anywhere = is_anywhere || !path::is_absolute(known);
    let real =
        context.judge().disk.real_path(if path::is_absolute(known) { known } else { &context.scene.cwd });
    let root = root_around(context, &real);
    let real_root = Disk::real_path(context.judge().disk, &plain(&root));
    let inside = path::below(&real_root, &real)?;
    let is_unwatched = UNWATCHED.iter().any(|name| path::below(name, inside).is_some());
    (!is_unwatched).then(|| (real_root.as_str().into(), if is_anywhere { "" } else { inside }.into()))
}

/// Windows starts a real path with `\\?\`, which its shell does not take for a folder.
pub fn plain(real: &Path) -> String {
    path::slashed(&real.to_string_lossy()).into_owned()
}

/// Equal at two times only if nothing has been done to this file, or to the list of this folder's names.
fn look(place: &Path) -> String {
    let Ok(facts) = fs::symlink_metadata(place) else { return String::new() };
    // Two writes in one tick of the clock have one date.
    let content = facts.is_file().then(|| store::read_bytes(place).ok().flatten()).flatten();
    let content = fingerprint(&String::from_utf8_lossy(&content.unwrap_or_default()));
    fingerprint(&format!("{} {:?} {content}", facts.len(), changed_at(&facts)))
}

/// Unlike the time of the last write, this is one that `mv`, `cp -p` and `tar` cannot keep.
fn changed_at(facts: &Metadata) -> Duration {
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        UNIX_EPOCH.checked_add(Duration::new(facts.ctime().max(0) as u64, facts.ctime_nsec() as u32))
    };
    #[cfg(not(unix))]
    let changed = facts.modified().ok().max(facts.created().ok());
    changed.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default()
}

/// The roots in which something that was watched has changed.
pub fn edited_roots(watches: &[Watch]) -> Vec<String> {
    let mut roots = Vec::new();
    for watch in watches {
        if !roots.contains(&watch.root) && has_changed(watch) {
            roots.push(watch.root.clone());
        }
    }
    roots
}

fn has_changed(watch: &Watch) -> bool {
    let place = watch.names.iter().try_fold(PathBuf::from(&watch.root), |folder, name| {
        let mut entries = fs::read_dir(folder).ok()?.flatten();
        Some(entries.find(|entry| fingerprint(&entry.file_name().to_string_lossy()) == *name)?.path())
    });
    let Some(place) = place else { return !watch.look.is_empty() };
    let since = watch.since.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    look(&place) != watch.look || since.is_some_and(|since| holds_a_change(&place, since))
}

fn holds_a_change(folder: &Path, since: Duration) -> bool {
    // Some file systems count whole seconds.
    let is_later = |at: Duration| at > since || (at.subsec_nanos() == 0 && at.as_secs() == since.as_secs());
    ignore::WalkBuilder::new(folder)
        .hidden(false)
        .filter_entry(|entry| !UNWATCHED.iter().any(|name| entry.file_name() == *name))
        .build()
        .flatten()
        .any(|entry| entry.metadata().is_ok_and(|facts| is_later(changed_at(&facts))))
}
