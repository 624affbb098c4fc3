//! Reads and checks show files, for `ballroom show` and for the page's show desk.

use ballroom_protocol::command::Command;
use ballroom_protocol::show::{Cue, Show};
use ballroom_world::{Invalid, SceneError};

/// The latest that a cue may come, in seconds: a day.
const LATEST: f64 = 86_400.0;

/// The show that comes with Ballroom.
pub fn finale() -> Show {
    parse(include_bytes!("../shows/finale.toml"), "finale").expect("a test plays it")
}

/// Returns the show with its cues in the order in which they must be sent.
pub fn parse(bytes: &[u8], file_name: &str) -> Result<Show, SceneError> {
    let mut show = ballroom_world::parse_file(bytes, file_name, check)?;
    show.cues.sort_by(|a, b| a.earliest_launch().total_cmp(&b.earliest_launch()));
    Ok(show)
}

/// Finds a bad cue now, and not in front of an audience.
fn check(show: &Show) -> Result<(), Invalid> {
    if !show.size.iter().flatten().all(|side| side.is_normal() && *side > 0.0) {
        return Err(Invalid::new("must be above zero").under("size"));
    }
    let mut cues = show.cues.iter().enumerate();
    cues.try_for_each(|(index, cue)| check_cue(cue).map_err(|invalid| invalid.under_item("cues", index)))
}

fn check_cue(cue: &Cue) -> Result<(), Invalid> {
    let key = match (cue.time, cue.burst) {
        (Some(_), None) => "time",
        (None, Some(_)) => "burst",
        _ => return Err(Invalid::new("give either `time`, when it is launched, or `burst`, when it bursts")),
    };
    if !(0.0..=LATEST).contains(&cue.moment()) {
        return Err(Invalid::new(format!("must be from 0 to {LATEST}")).under(key));
    }
    ballroom_world::check_command(&Command::Firework(cue.launch(0, [1.0; 2])))
}

#[cfg(test)]
mod tests {
    use ballroom_protocol::command::Shell;

    use super::*;

    #[test]
    fn the_finale_has_every_shell_that_needs_no_picture() {
        let cues = finale().cues;
        let has = |shell: &Shell| cues.iter().any(|cue| cue.shell == Some(*shell));
        assert!(Shell::ALL.iter().all(|shell| has(shell) || *shell == Shell::Picture));
    }

    #[test]
    fn a_fault_is_named_with_its_place() {
        let long_text = format!("time = 1, text = '{}'", "a".repeat(41));
        for (cue, expected) in [
            ("time = 1, shel = 'ring'", "show.toml:1"),
            ("time = -1", "cues[0].time"),
            ("burst = 1e9", "cues[0].burst"),
            ("time = 1, burst = 2", "cues[0]: give either"),
            ("shell = 'ring'", "cues[0]: give either"),
            ("time = 1, at = [1, 2, 3]", "length"),
            (&long_text, "cues[0].text"),
            ("time = 1, shell = 'text', text = ' '", "cues[0].text"),
            ("time = 1, picture = ['f00', 'f00f00']", "cues[0].picture: row 2"),
        ] {
            let fault = parse(format!("cues = [{{ {cue} }}]").as_bytes(), "show.toml").unwrap_err().to_string();
            assert!(fault.contains(expected), "{fault}");
        }
    }

    #[test]
    fn the_way_a_file_was_saved_is_no_fault_and_a_burst_is_sent_before_its_climb() {
        let text = "\u{feff}[[cues]]\r\ntime = 2\r\nshell = 'Ring'\r\n[[cues]]\r\nburst = 2.5\r\npicture = ['F0a']\r\n";
        let cues = parse(text.as_bytes(), "show.toml").unwrap().cues;
        assert_eq!(cues.iter().map(|cue| cue.shell).collect::<Vec<_>>(), [None, Some(Shell::Ring)]);
    }
}
