//! Most of a call's time goes on mapping the program's file, 64 KB at a fault. Linux can be asked to
//! keep stretches of it in 2 MB pages, which every later process then maps with one fault each.

/// Asks for that, around the code and tables that a call uses. It takes some milliseconds the first time
/// after a restart, and microseconds from then on. A kernel or file system that cannot do it refuses.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn enlarge() {
    /// `build.rs` aligns the program's segments to this.
    const PAGE: usize = 2 << 20;
    let grammar = tree_sitter::Language::from(tree_sitter_bash::LANGUAGE);
    let in_use: [*const (); 4] = [
        enlarge as *const (),
        libc::malloc as *const (),
        crate::NAME.as_ptr().cast(),
        grammar.supertypes().as_ptr().cast(),
    ];
    for page in in_use.map(|place| place.addr() / PAGE) {
        for near in page.saturating_sub(1)..=page + 1 {
            // SAFETY: this advice changes no byte and no permission, and fails for what is not mapped.
            unsafe {
                libc::madvise(std::ptr::without_provenance_mut(near * PAGE), PAGE, libc::MADV_COLLAPSE)
            };
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn enlarge() {}
