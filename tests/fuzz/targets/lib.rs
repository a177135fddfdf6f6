//! What the fuzz targets share: a judge that needs no disk.

use aowlcode_mode::advice::MAX_DENIAL_BYTES;
use aowlcode_mode::call::{Call, Scene};
use aowlcode_mode::config::Settings;
use aowlcode_mode::host::{Host, Reply};
use aowlcode_mode::judge::Judge;
use aowlcode_mode::policy::lock::Level;
use aowlcode_mode::policy::{Landmarks, Disk, Entry};

struct NoDisk;

impl Disk for NoDisk {
    fn entry(&self, _: &str) -> Option<Entry> {
        None
    }
}

/// Judges a call under the lock and under a work mode, and checks the size of each denial.
pub fn judge(host: Host, call: &Call) {
    let (settings, mut landmarks) = (Settings::default(), Landmarks::default());
    landmarks.read_only.extend(["vendor/**".to_owned()]);
    let scene = Scene { cwd: "/app".into(), project: "/app".into(), temp: "/tmp".into(), ..Scene::default() };
    for mode in ["build", "plan"] {
        let mode = &settings.modes.resolve_or_closed(mode);
        let (host, level, landmarks) = (host.profile(), Level::Guided, &landmarks);
        let judge = Judge {
            host,
            level,
            settings: &settings,
            mode,
            landmarks,
            session: "",
            scene: &scene,
            disk: &NoDisk,
        };
        if let Some(Reply::Permission(_, why)) = judge.reply(call, &judge.judge(call)) {
            assert!(why.len() <= MAX_DENIAL_BYTES, "{why}");
        }
    }
}

pub fn judge_command(command: String) {
    judge(Host::Claude, &Call::shell("Bash", command));
}
