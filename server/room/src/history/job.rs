//! Making a new timeline, which takes as long as many ticks.

use ballroom_protocol::message::Refused;
use ballroom_protocol::scene::Scene;
use ballroom_world::Setup;

use super::Timeline;
use crate::source::SceneSource;

/// Slow work that makes a room's next timeline, while the room runs on with its present one.
pub struct TimelineJob(Box<dyn FnOnce() -> Result<Timeline, Refused> + Send>);

impl TimelineJob {
    /// Goes `ticks` back, or forward again if negative. `None` if the timeline reaches no further that way.
    pub(crate) fn rewind(timeline: &Timeline, ticks: i64) -> Option<Self> {
        let replay = timeline.rewind(ticks)?;
        Some(Self(Box::new(|| Ok(replay()))))
    }

    /// Starts over. `scene` is what `source` holds, if it has been read.
    pub(crate) fn start_over(source: SceneSource, scene: Option<Box<Scene>>, setup: Setup) -> Self {
        Self(Box::new(move || source.build(scene.map(|scene| *scene), setup).map(Timeline::new)))
    }

    /// Does the work.
    pub fn run(self) -> Result<Timeline, Refused> {
        self.0()
    }
}
