//! Makes a recording of a room's recent past by replaying it, so that a room spends nothing on being ready for one.

use ballroom_protocol::ErrorCode;
use ballroom_protocol::frame::Frame;
use ballroom_protocol::message::{Refused, ServerMessage};
use ballroom_protocol::recording::{RecordingWriter, SEGMENT_SNAPSHOTS};
use ballroom_protocol::snapshot::Encoder;
use ballroom_room::History;
use ballroom_world::World;

/// With more bodies than this, every other tick is left out, as it is from a big room's stream.
const MOST_BODIES_AT_FULL_RATE: usize = 1000;

/// The file is made in memory. A minute of 20,000 moving bodies is about half of this.
const MOST_BYTES: usize = 64 << 20;

/// The fewest ticks that are sure to hold a snapshot.
pub const FEWEST_TICKS: u64 = 2;

/// Returns the file of the last `ticks`. `check` is called on each, and may end the work. A room with too short a past
/// gives its `present` instead, as one still picture.
pub fn encode(
    past: &History,
    present: Option<World>,
    ticks: u64,
    check: impl Fn() -> Result<(), Refused>,
) -> Result<Vec<u8>, Refused> {
    let failed = |error: std::io::Error| ErrorCode::Internal.because(error);
    let mut writer = RecordingWriter::new(Vec::new()).map_err(failed)?;
    let (mut encoder, mut snapshots, mut last_game) = (Encoder::new(), 0usize, None);
    let (is_still, mut bytes) = (present.is_some(), 0);
    let mut add = |world: &mut World| {
        check()?;
        let mut messages = Vec::new();
        if is_still || world.body_count() <= MOST_BODIES_AT_FULL_RATE || world.tick().is_multiple_of(2) {
            messages.push(encoder.delta(&Frame { tick: world.tick(), ..world.frame() }));
            snapshots += 1;
            if snapshots.is_multiple_of(SEGMENT_SNAPSHOTS) {
                messages.push(encoder.keyframe());
                last_game = None;
            }
        }
        messages.extend(world.take_events().into_iter().map(|event| ServerMessage::Event(event).encode()));
        let game = world.game();
        if !game.teams.is_empty() && last_game.as_ref() != Some(&game) {
            messages.push(ServerMessage::Game(game.clone()).encode());
            last_game = Some(game);
        }
        bytes += messages.iter().map(|message| message.len()).sum::<usize>();
        if bytes > MOST_BYTES {
            return Err(ErrorCode::TooLarge.because("that recording would be over 64 MB; ask for fewer seconds"));
        }
        messages.iter().try_for_each(|message| writer.push(message)).map_err(failed)
    };
    match present {
        Some(mut world) => add(&mut world)?,
        None => past.replay(ticks.max(FEWEST_TICKS), add)?,
    }
    writer.finish().map_err(failed)
}
