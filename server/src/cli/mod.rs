//! The command line.

mod banner;
mod copies;
mod firework;
mod help;
mod load;
mod record;
mod serve;
mod show;
mod simulate;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// A 2D physics room that everyone shares from their browsers
#[derive(Parser)]
#[command(name = "ballroom", version, args_conflicts_with_subcommands = true, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::ServeArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the viewer and the rooms (the default)
    Serve(Box<serve::ServeArgs>),
    /// Step a scene with no network, and report where everything ends up
    Simulate(simulate::SimulateArgs),
    /// Put a crowd of real clients on a room, and judge what they saw
    Load(Box<load::LoadArgs>),
    /// Launch a firework in a room
    Firework(firework::FireworkArgs),
    /// Play a timed fireworks show in a room
    Show(show::ShowArgs),
    /// Record a room, for the page at /play
    Record(record::RecordArgs),
}

/// Runs the `ballroom` command with this process's arguments.
pub fn main() -> ExitCode {
    let parsed = help::lay_out(Cli::command()).try_get_matches().and_then(|matches| Cli::from_arg_matches(&matches));
    let cli = parsed.inspect_err(load::report_bad_usage).unwrap_or_else(|error| error.exit());
    let result = match cli.command.unwrap_or(Command::Serve(cli.serve.into())) {
        Command::Serve(args) => block_on(serve::run(*args)),
        Command::Simulate(args) => simulate::run(&args),
        Command::Load(args) => return load::main(&args),
        Command::Firework(args) => block_on(firework::run(args)),
        Command::Show(args) => block_on(show::run(args)),
        Command::Record(args) => block_on(record::run(args)),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn block_on<T>(command: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    tokio::runtime::Builder::new_multi_thread().enable_all().thread_name("sockets").build()?.block_on(command)
}

/// Whoever reads the output, such as `head`, has seen enough.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
}

/// Raises the limit on open files as far as the system allows, and returns the limit.
fn raise_file_limit() -> u64 {
    rlimit::increase_nofile_limit(u64::MAX).unwrap_or_default()
}
