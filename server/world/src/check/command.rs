//! Checks of a command's values, made before it touches the room.

use ballroom_protocol::{command::Command, scene::Overlays};

use super::{body, soft, values::*};

/// Characters in a firework's message.
const MESSAGE_LENGTH: usize = 40;
/// Seconds that a rocket may wait.
const LONGEST_DELAY: f32 = 600.0;

/// Says what is wrong with a command's values, whatever room it is for.
pub fn command(command: &Command) -> Checked {
    match command {
        Command::Grab { at, .. } | Command::Tap { at, .. } | Command::Point { at } | Command::Pin { at } => {
            numbers("at", *at, PLACE)
        }
        Command::Drag { to, .. } => numbers("to", *to, PLACE),
        Command::Release { velocity, .. } => vector("velocity", *velocity, RATE),
        Command::Rope { from, to } | Command::Cut { from, to } => {
            numbers("from", *from, PLACE).and(numbers("to", *to, PLACE))
        }
        Command::Firework(launch) => {
            vector("at", launch.at, PLACE)?;
            text("text", &launch.text, MESSAGE_LENGTH)?;
            number("delay", launch.delay, 0.0..=LONGEST_DELAY)
        }
        Command::Push { impulse, at, .. } => numbers("impulse", *impulse, FORCE).and(vector("at", *at, PLACE)),
        Command::Spawn { body: spawned } => table("body", body(spawned)),
        Command::Weather { rain, snow } => soft::precipitation(*rain, *snow),
        Command::Spell { rows } => soft::spelling(rows),
        Command::Tune(tuning) => {
            vector("gravity", tuning.gravity, RATE)?;
            vector("wind", tuning.wind, RATE)?;
            table("overlays", tuning.overlays.as_ref().map_or(Ok(()), overlays))
        }
        // An edit is checked as the body that it results in. The rest hold nothing that could be out of range.
        _ => Ok(()),
    }
}

pub(super) fn overlays(overlays: &Overlays) -> Checked {
    numbers("range", overlays.range, LENGTH)
}
