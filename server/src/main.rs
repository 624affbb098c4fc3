//! The `ballroom` command.

// Under churn, glibc's allocator keeps each thread's high-water mark, and the process creeps up for many minutes.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A freed block of this size goes back to the system at once. With the default of 32 MB, the buffers that a large room
/// has finished with add a fifth to the process.
const RETURN_AT_ONCE_KB: std::ffi::c_long = 2048;

fn main() -> std::process::ExitCode {
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_immediate_size, RETURN_AT_ONCE_KB);
    ballroom::cli::main()
}
