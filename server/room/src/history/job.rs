//! Making a new timeline, which takes as long as many ticks.

use std::collections::BTreeMap;

use ballroom_protocol::message::Refused;
use ballroom_protocol::scene::Scene;
use ballroom_protocol::{ErrorCode, PlayerId};
use ballroom_world::{Setup, World, WorldLimits};

use super::Timeline;
use crate::persistence::{UnsavedVersion, VersionRecord, unpack};
use crate::source::SceneSource;

/// Reads one of the room's versions from the store, given its number.
type ReadVersion<'a> = &'a dyn Fn(u32) -> Result<Vec<u8>, Refused>;

type Work = dyn FnOnce(ReadVersion) -> Result<BuiltTimeline, Refused> + Send;

/// Slow work that makes a room's next timeline, while the room runs on with its present one.
pub struct TimelineJob(Box<Work>);

/// What a [`TimelineJob`] has made.
pub struct BuiltTimeline {
    pub(crate) timeline: Timeline,
    /// The scene that it came from, unless it is the room's own past.
    pub(crate) source: Option<SceneSource>,
    /// The guests who own things in a restored version.
    pub(crate) builders: BTreeMap<PlayerId, PlayerId>,
}

impl TimelineJob {
    /// Goes `ticks` back, or forward again if negative. `None` if the timeline reaches no further that way.
    pub(crate) fn rewind(timeline: &Timeline, ticks: i64) -> Option<Self> {
        let replay = timeline.rewind(ticks)?;
        Some(Self(Box::new(|_| Ok(BuiltTimeline { timeline: replay(), source: None, builders: BTreeMap::new() }))))
    }

    /// Starts over. `scene` is what `source` holds, if it has been read.
    pub(crate) fn start_over(source: SceneSource, scene: Option<Box<Scene>>, setup: Setup) -> Self {
        Self(Box::new(move |_| {
            let timeline = Timeline::new(source.build(scene.map(|scene| *scene), setup)?);
            Ok(BuiltTimeline { timeline, source: Some(source), builders: BTreeMap::new() })
        }))
    }

    /// Brings back a version, from the store unless it is still `unsaved`.
    pub(crate) fn restore(number: u32, unsaved: Option<UnsavedVersion>, limits: WorldLimits) -> Self {
        Self(Box::new(move |read| {
            let unreadable =
                |cause| ErrorCode::Internal.because(format_args!("version {number} is unreadable: {cause}"));
            let bytes = unsaved.map_or_else(|| read(number), |unsaved| Ok(unsaved.encode()))?;
            let VersionRecord { source, builders, world } =
                unpack(&bytes).map_err(|error| unreadable(error.to_string()))?;
            let world = World::restore(world, limits).map_err(|error| unreadable(error.to_string()))?;
            Ok(BuiltTimeline { timeline: Timeline::new(world), source: Some(source), builders })
        }))
    }

    /// Does the work. `read_version` reads one of the room's versions from the store, given its number.
    pub fn run(self, read_version: impl Fn(u32) -> Result<Vec<u8>, Refused>) -> Result<BuiltTimeline, Refused> {
        self.0(&read_version)
    }
}
