//! What `--help` says besides the flags: examples, and where to read on.

use clap::Command;

const OVERVIEW: &str = "\
Examples:
  ballroom                            Play on this machine
  ballroom --lan --scene fireworks    Throw a party, with a QR code for phones

`ballroom serve --help` has the cluster's flags, the limits and the built-in scenes.";

const SERVE: &str = "\
Every flag is also a variable: --public-url is BALLROOM_PUBLIC_URL. Pass keys that way, since other users of a \
machine can read a command line.

Examples:
  ballroom serve --scene swing.toml --data none
  ballroom serve --public-url https://example.org/lab --trust-proxy 127.0.0.1";

const SIMULATE: &str = "\
Examples:
  ballroom simulate pendulum --ticks 600 --csv > pendulum.csv
  ballroom simulate swing.toml --ticks 60 --json";

const LOAD: &str = "\
It exits with 0 if the test passed; with 1 if a client or a command was refused, a client was lost or decoded a wrong \
world, or a threshold was missed; and with 2 if it could not run. A server limits the sockets from each other address, \
so run a big test on its own machine and past any proxy, or raise its per-address limits.

Examples:
  ballroom load http://127.0.0.1:8080 --clients 1000 --players 50 --max-latency 60 --report load.html
  ballroom load http://127.0.0.1:8080 --clients 400 --rooms 100 --seconds 30 --min-ticks 59 --junit load.xml
  ballroom load http://127.0.0.1:8080 --clients 100 --players 10 --seconds 5 --find-limit";

const FIREWORK: &str = "\
Examples:
  ballroom firework http://127.0.0.1:8080 --text Hello
  ballroom firework http://127.0.0.1:8080/r/party --at 16,12 --shell willow --color gold";

const SHOW: &str = "\
A show is a list of cues. Each has the `time` of its launch or of its `burst`, in seconds, and any of `at`, \
`shell`, `color`, `text` and `picture`:
  cues = [
    { time = 0, at = [16, 13], shell = \"willow\", color = \"gold\" },
    { burst = 2.5, text = \"Happy birthday\" },
  ]

Examples:
  ballroom show http://127.0.0.1:8080 finale
  ballroom show http://127.0.0.1:8080/r/party birthday.toml --host-key KEY";

const RECORD: &str = "\
Open the file at /play on any Ballroom server. It holds what a viewer is sent, and no keys.

Examples:
  ballroom record http://127.0.0.1:8080/r/party evening.ballroom --seconds 600";

/// Adds the examples, and keeps each page to a line or two for a flag.
pub fn lay_out(ballroom: Command) -> Command {
    let scenes = ballroom_world::builtin_names().collect::<Vec<_>>().join(", ");
    let with_scenes = |text| format!("Built-in scenes: {scenes}.\n\n{text}");
    let without_variables = |command: Command| command.long_about(None).mut_args(|flag| flag.hide_env(true));
    without_variables(ballroom)
        .mut_args(|flag| if flag.get_help_heading().is_some() { flag.hide(true) } else { flag })
        .after_help(OVERVIEW)
        .mut_subcommand("serve", |serve| without_variables(serve).after_help(with_scenes(SERVE)))
        .mut_subcommand("simulate", |simulate| simulate.after_help(with_scenes(SIMULATE)))
        .mut_subcommand("load", |load| load.after_help(LOAD))
        .mut_subcommand("firework", |firework| firework.after_help(FIREWORK))
        .mut_subcommand("show", |show| show.after_help(SHOW))
        .mut_subcommand("record", |record| record.after_help(RECORD))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Cli;

    #[test]
    fn every_example_is_a_valid_command_line() {
        for page in [OVERVIEW, SERVE, SIMULATE, LOAD, FIREWORK, SHOW, RECORD] {
            let (_, examples) = page.split_once("Examples:\n").unwrap();
            for example in examples.lines().map_while(|line| line.strip_prefix("  ")) {
                let words = example.split(' ').take_while(|word| !["", ">"].contains(word));
                lay_out(Cli::command()).try_get_matches_from(words).unwrap();
            }
        }
    }
}
