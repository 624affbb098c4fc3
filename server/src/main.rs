//! The `ballroom` command.

// Under churn, glibc's allocator keeps each thread's high-water mark, and the process creeps up for many minutes.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    ballroom::cli::main()
}
