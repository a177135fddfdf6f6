//! The flags that the host was started with, from the command lines of this process's parents.

/// A host starts a hook or a command through at most a few shells and wrappers.
const MOST_PARENTS: usize = 8;

#[derive(Default)]
pub struct Flags(Vec<Vec<String>>);

impl Flags {
    pub fn of_parents() -> Self {
        let parent = |child: &(u32, Vec<String>)| {
            let id = process::parent_of(child.0).filter(|id| *id > 0)?;
            Some((id, process::arguments_of(id).unwrap_or_default()))
        };
        let line = std::iter::successors(Some((std::process::id(), Vec::new())), parent);
        Self(line.skip(1).take(MOST_PARENTS).map(|(_, words)| words).collect())
    }

    /// What follows each of these flags: the text after `=`, or the words up to the next flag.
    pub fn values(&self, names: &[&str]) -> Vec<String> {
        self.following(names, usize::MAX)
    }

    /// The same for a flag that takes one word.
    pub fn single_values(&self, name: &str) -> Vec<String> {
        self.following(&[name], 1)
    }

    fn following(&self, names: &[&str], most: usize) -> Vec<String> {
        let mut values = Vec::new();
        for words in &self.0 {
            for (at, word) in words.iter().enumerate() {
                match word.split_once('=') {
                    Some((name, value)) if names.contains(&name) => values.push(value.to_owned()),
                    None if names.contains(&word.as_str()) => {
                        values.extend(
                            words[at + 1..]
                                .iter()
                                .take(most)
                                .take_while(|word| !word.is_empty() && !word.starts_with('-'))
                                .cloned(),
                        );
                    }
                    _ => {}
                }
            }
        }
        values
    }

    /// The same, split at commas and spaces outside parentheses: `Read(a b),Bash` is two rules.
    pub fn rules(&self, names: &[&str]) -> Vec<String> {
        let split = |list: &String| {
            let mut depth = 0;
            let is_gap = |letter: char| {
                depth += i32::from(letter == '(') - i32::from(letter == ')');
                depth <= 0 && matches!(letter, ',' | ' ')
            };
            list.split(is_gap).filter(|rule| !rule.is_empty()).map(str::to_owned).collect::<Vec<_>>()
        };
        self.values(names).iter().flat_map(split).collect()
    }
}

#[cfg(unix)]
fn words(bytes: &[u8]) -> impl Iterator<Item = String> {
    bytes.split(|&byte| byte == 0).map(|word| String::from_utf8_lossy(word).into_owned())
}

#[cfg(all(unix, not(target_os = "macos")))]
mod process {
    pub fn parent_of(id: u32) -> Option<u32> {
        let status = std::fs::read(format!("/proc/{id}/stat")).ok()?;
        String::from_utf8_lossy(&status).rsplit_once(')')?.1.split_whitespace().nth(1)?.parse().ok()
    }

    pub fn arguments_of(id: u32) -> Option<Vec<String>> {
        Some(super::words(&std::fs::read(format!("/proc/{id}/cmdline")).ok()?).collect())
    }
}

#[cfg(target_os = "macos")]
mod process {
    use std::{mem, ptr};

    const LONGEST_ARGUMENTS: usize = 1 << 20;

    pub fn parent_of(id: u32) -> Option<u32> {
        let size = size_of::<libc::proc_bsdinfo>() as libc::c_int;
        // SAFETY: macOS has no `/proc`. The structure is plain data, and the call fills at most `size` bytes.
        unsafe {
            let mut facts: libc::proc_bsdinfo = mem::zeroed();
            let filled = libc::proc_pidinfo(
                id as libc::c_int,
                libc::PROC_PIDTBSDINFO,
                0,
                (&raw mut facts).cast(),
                size,
            );
            (filled == size).then_some(facts.pbi_ppid)
        }
    }

    /// The kernel gives the count, the program's path, padding, the arguments and then the environment.
    pub fn arguments_of(id: u32) -> Option<Vec<String>> {
        let mut name = [libc::CTL_KERN, libc::KERN_PROCARGS2, id as libc::c_int];
        let (mut bytes, mut length) = (vec![0_u8; LONGEST_ARGUMENTS], LONGEST_ARGUMENTS);
        // SAFETY: the call writes at most `length` bytes, and then sets `length` to how many it wrote.
        let status = unsafe {
            libc::sysctl(name.as_mut_ptr(), 3, bytes.as_mut_ptr().cast(), &mut length, ptr::null_mut(), 0)
        };
        let (count, rest) = bytes.get(..length).filter(|_| status == 0)?.split_first_chunk()?;
        let arguments = super::words(rest).skip(1).skip_while(String::is_empty);
        Some(arguments.take(u32::from_ne_bytes(*count) as usize).collect())
    }
}

#[cfg(not(unix))]
mod process {
    pub fn parent_of(_: u32) -> Option<u32> {
        None
    }

    pub fn arguments_of(_: u32) -> Option<Vec<String>> {
        None
    }
}
