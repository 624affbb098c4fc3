//! The `ballroom` command.

// Under churn, glibc's allocator keeps each thread's high-water mark, and the process creeps up for many minutes.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Freed pages go back to the system at once. With any delay, those that a large room has finished with add a fifth
    // to the process.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    ballroom::cli::main()
}
