//! As it starts, a static glibc prepares to load libraries: it reads `/proc/self/exe`. That is
//! 3% of the hook's time, and this program loads none, so `build.rs` sends the call here.

// SAFETY: the name is the linker's for a wrapped symbol, and -1 is glibc's own value for an unknown origin.
#[unsafe(no_mangle)]
extern "C" fn __wrap__dl_get_origin() -> isize {
    -1
}
