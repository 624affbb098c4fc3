//! The writer of recordings, against the layout in `docs/recordings.md`.

use ballroom_protocol::frame::Frame;
use ballroom_protocol::message::{Heartbeat, ServerMessage, Welcome};
use ballroom_protocol::recording::RecordingWriter;
use ballroom_protocol::snapshot::Encoder;
use glam::Vec2;

#[test]
fn a_segment_starts_at_each_full_keyframe_and_nothing_private_is_kept() {
    let mut writer = RecordingWriter::new(Vec::new()).unwrap();
    let mut expected = b"BALLROOM\x01\0\0\0\x01\0\0\0".to_vec();
    // The second connection follows a long outage, and the third finds a room that has started again from nothing.
    for (ticks, start) in [([100, 101, 110], 0), ([9000, 9001, 9005], 70), ([0, 1, 2], 75)] {
        let welcome = Welcome { resume: "a token".into(), ..Welcome::default() };
        writer.push(&ServerMessage::Welcome(welcome).encode()).unwrap();
        let mut encoder = Encoder::new();
        let snapshots = ticks.map(|tick| encoder.delta(&Frame { tick, size: Vec2::ONE, ..Frame::default() }));
        for snapshot in &snapshots {
            writer.push(snapshot).unwrap();
            writer.push(&ServerMessage::Heartbeat(Heartbeat::default()).encode()).unwrap();
        }
        let messages = snapshots.concat();
        expected.extend([messages.len() as u32, start, (ticks[2] - ticks[0]) as u32].map(u32::to_le_bytes).concat());
        expected.extend(messages);
    }
    assert_eq!(writer.ticks(), 77);
    assert_eq!(writer.finish().unwrap(), expected);
}
