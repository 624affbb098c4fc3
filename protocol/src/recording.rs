//! Writes recordings: a room's compact stream in a file. `web-client/src/recording` reads them, and writes them too.
//!
//! A file is a header and then *segments*. Each segment begins at a full keyframe and states its own time and length,
//! so a reader indexes a file by stepping from one to the next, and a file that is cut off loses only its end.
//! `docs/recordings.md` gives every byte.

use std::io::{self, Write};

use serde::Deserialize;

use crate::TICKS_PER_SECOND;
use crate::message::PROTOCOL_VERSION;
use crate::snapshot::Keyframe;

/// The first bytes of every recording.
pub const RECORDING_MAGIC: &str = "BALLROOM";
/// The version of the file's layout.
pub const RECORDING_VERSION: u32 = 1;
/// The types of message that are kept. Everyone in the room gets these alike, so none holds a key or a token.
pub const RECORDED_TYPES: [&str; 3] = ["snapshot", "event", "game"];
/// The size of the largest recording, since the player holds all of one in memory.
pub const MAX_RECORDING_BYTES: usize = 1 << 30;
/// The snapshots from one full keyframe to the next, which is the most that a seek must decode.
pub const SEGMENT_SNAPSHOTS: usize = 256;

/// As much of a message as says where it belongs.
#[derive(Deserialize)]
struct Heading<'a> {
    r#type: &'a str,
    tick: Option<u64>,
    keyframe: Option<Keyframe>,
}

/// Turns the messages of a compact stream into a recording.
pub struct RecordingWriter<W> {
    out: W,
    size: usize,
    /// The messages of the segment that has not been written yet.
    messages: Vec<u8>,
    /// Ticks from the start of the recording to that segment.
    start: u64,
    /// The room's ticks at its first snapshot and at its latest.
    span: Option<[u64; 2]>,
}

impl<W: Write> RecordingWriter<W> {
    /// Writes the header.
    pub fn new(mut out: W) -> io::Result<Self> {
        let header = [RECORDING_MAGIC.as_bytes(), &RECORDING_VERSION.to_le_bytes(), &PROTOCOL_VERSION.to_le_bytes()];
        let header = header.concat();
        out.write_all(&header)?;
        Ok(Self { out, size: header.len(), messages: Vec::new(), start: 0, span: None })
    }

    /// Takes a message as it came from the socket, and keeps it if its type is [recorded](RECORDED_TYPES).
    pub fn push(&mut self, message: &[u8]) -> io::Result<()> {
        let Heading { r#type, tick, keyframe } = rmp_serde::from_slice(message).map_err(io::Error::other)?;
        if !RECORDED_TYPES.contains(&r#type) {
            return Ok(());
        }
        if self.size + self.messages.len() + message.len() > MAX_RECORDING_BYTES {
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, "a recording holds 1 GB at most"));
        }
        if let Some(tick) = tick.filter(|_| r#type == "snapshot") {
            if let Some([first, last]) = self.span.filter(|_| keyframe.is_some_and(|keyframe| !keyframe.partial)) {
                self.write_segment()?;
                // An outage plays as a second at most.
                self.start += last - first + tick.saturating_sub(last).min(TICKS_PER_SECOND.into());
            }
            self.span = Some(self.span.map_or([tick; 2], |[first, last]| [first, tick.max(last)]));
        }
        self.messages.extend(message);
        Ok(())
    }

    /// How long the recording is so far, in ticks.
    pub fn ticks(&self) -> u64 {
        self.start + self.span.map_or(0, |[first, last]| last - first)
    }

    /// Writes the last segment, and returns the file.
    pub fn finish(mut self) -> io::Result<W> {
        self.write_segment()?;
        Ok(self.out)
    }

    fn write_segment(&mut self) -> io::Result<()> {
        let Some([first, last]) = self.span.take() else { return Ok(()) };
        let header = [self.messages.len() as u64, self.start, last - first].map(|field| (field as u32).to_le_bytes());
        let segment = [header.as_flattened(), &std::mem::take(&mut self.messages)].concat();
        self.size += segment.len();
        self.out.write_all(&segment)
    }
}
