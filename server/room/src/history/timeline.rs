//! Records a world's past as it steps, and goes back into it.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;

use ballroom_protocol::BodyId;
use ballroom_protocol::command::Command;
use ballroom_protocol::event::Event;
use ballroom_protocol::frame::Frame;
use ballroom_world::{Actor, Outcome, Refusal, World};

use super::checkpoints::Checkpoints;
use super::segment::{SEGMENT_TICKS, Segment, WorldInput};
use super::{REACH, Recording};

/// The most that the past may weigh, in bodies, at about a kilobyte each. A room of 20,000 keeps its whole minute.
const MOST_WEIGHT: usize = 150_000;

/// A segment ends early at this many inputs, so that the oldest inputs can be dropped without the newest.
const SEGMENT_INPUTS: usize = 30_000;

/// A world and its recent past.
pub struct Timeline {
    world: World,
    segments: VecDeque<Arc<Segment>>,
    checkpoints: Checkpoints,
    /// After a rewind, the tick that the room had reached. It can be returned to until the room moves on.
    furthest: Option<u64>,
}

impl Timeline {
    pub(crate) fn new(world: World) -> Self {
        Self { world, segments: VecDeque::new(), checkpoints: Checkpoints::default(), furthest: None }
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    pub(crate) fn take_frame(&mut self) -> Frame {
        self.world.frame()
    }

    pub(crate) fn take_events(&mut self) -> Vec<Event> {
        self.world.take_events()
    }

    /// Only for a timeline that has not stepped since it was made or rewound, since this is not recorded.
    pub(crate) fn skip_body_ids_to(&mut self, next: BodyId) {
        self.world.skip_body_ids_to(next);
    }

    pub(crate) fn perform(&mut self, input: WorldInput) {
        input.apply_to(&mut self.world);
        self.record(input);
    }

    pub(crate) fn apply(&mut self, actor: Actor, command: &Command) -> Result<Outcome, Refusal> {
        let outcome = self.world.apply(actor, command)?;
        if outcome.edit && self.furthest.is_some() {
            self.start_segment();
        } else {
            self.record(WorldInput::Command(actor, command.clone()));
        }
        Ok(outcome)
    }

    pub(crate) fn step(&mut self) {
        let is_long = |segment: &Arc<Segment>| self.world.tick() >= segment.start.tick() + SEGMENT_TICKS;
        if self.furthest.is_some() || self.segments.back().is_none_or(is_long) {
            self.start_segment();
        }
        self.world.step();
        if self.segments.back().is_some_and(|segment| Checkpoints::is_due(&self.world, segment)) {
            self.checkpoints.add(&self.world, self.spare_weight());
        }
    }

    /// The slow work of making this timeline as it would be `ticks` back, or forward again if negative, as far as the
    /// past reaches. There is none if that is the present.
    pub(crate) fn rewind(&self, ticks: i64) -> Option<impl FnOnce() -> Self + Send + use<>> {
        let (now, (back, forward)) = (self.world.tick(), self.reach());
        let target = now.saturating_add_signed(ticks.saturating_neg()).clamp(now - back, now + forward);
        let segment = self.segments.iter().rfind(|segment| segment.start.tick() <= target)?.clone();
        let (segments, mut checkpoints, spare_weight) =
            (self.segments.clone(), self.checkpoints.clone(), self.spare_weight());
        (target != now).then_some(move || {
            let Ok(mut world) =
                segment.replay::<Infallible>(&checkpoints.best_start(&segment, target), target, |world| {
                    if Checkpoints::is_due(world, &segment) {
                        checkpoints.add(world, spare_weight);
                    }
                    Ok(())
                });
            // The hands and keys of that time are not the ones that are down now.
            for player in world.players().map(|(player, _)| player).collect::<Vec<_>>() {
                world.let_go(player);
            }
            Self { world, segments, checkpoints, furthest: Some(now + forward) }
        })
    }

    /// How many ticks the room can go back, and forward.
    pub(crate) fn reach(&self) -> (u64, u64) {
        let (now, oldest) = (self.world.tick(), self.segments.front().map(|segment| segment.start.tick()));
        let furthest = self.furthest.unwrap_or(now);
        (now.saturating_sub(oldest.unwrap_or(now).max(furthest.saturating_sub(REACH))), furthest - now)
    }

    pub(crate) fn recording(&self) -> Recording {
        Recording { segments: self.segments.clone(), end: self.world.tick() }
    }

    fn record(&mut self, input: WorldInput) {
        // What happens while the room is rewound is caught by the copy that starts the next segment.
        let Some(segment) = self.segments.back_mut().filter(|_| self.furthest.is_none()) else { return };
        Arc::make_mut(segment).inputs.push((self.world.tick(), input));
        if segment.inputs.len() >= SEGMENT_INPUTS {
            self.start_segment();
        }
    }

    /// Copies the present, and forgets any future along with the past that is too old or too heavy.
    fn start_segment(&mut self) {
        let now = self.world.tick();
        self.furthest = None;
        self.segments.retain(|segment| segment.start.tick() < now);
        let mut weight = self.weight_of_segments() + self.world.weight();
        while weight > MOST_WEIGHT || self.segments.get(1).is_some_and(|next| next.start.tick() + REACH <= now) {
            let Some(oldest) = self.segments.pop_front() else { break };
            weight -= oldest.weight();
        }
        self.segments.push_back(Arc::new(Segment { start: Arc::new(self.world.clone()), inputs: Vec::new() }));
        self.checkpoints.keep(now.saturating_sub(REACH)..now, self.spare_weight());
    }

    /// What the segments leave for checkpoints, or will leave once they reach all the way back.
    fn spare_weight(&self) -> usize {
        let when_full = (REACH / SEGMENT_TICKS + 1) as usize * self.world.weight();
        MOST_WEIGHT.saturating_sub(self.weight_of_segments().max(when_full))
    }

    fn weight_of_segments(&self) -> usize {
        self.segments.iter().map(|segment| segment.weight()).sum()
    }
}

#[cfg(test)]
mod tests {
    use ballroom_protocol::PlayerId;
    use ballroom_protocol::command::Launch;
    use ballroom_world::{Setup, builtin_scene, parse_scene};
    use serde_json::json;

    use super::*;

    #[test]
    fn any_tick_of_the_last_minute_comes_back_exactly_and_older_ones_are_forgotten() {
        let mut scene = builtin_scene("playground").unwrap();
        scene.fills.iter_mut().for_each(|fill| fill.count = fill.count.min(5));
        let (mut timeline, mut hashes) = (Timeline::new(World::new(&scene, Setup::default()).unwrap()), Vec::new());
        for tick in 0..REACH + 2 * SEGMENT_TICKS + 7 {
            if tick % 100 == 0 {
                let rocket = Command::Firework(Launch { at: Some([tick as f32 % 31.0, 1.0]), ..Launch::default() });
                timeline.apply(Actor { player: PlayerId(1), is_host: true }, &rocket).unwrap();
            }
            hashes.push(timeline.world().hash());
            timeline.step();
        }
        let end = timeline.world().tick();
        assert!(timeline.segments.len() as u64 <= REACH / SEGMENT_TICKS + 2);

        for (ticks, back) in [(1, 1), (6, 7), (1, 8), (2000, 2008), (i64::MAX, REACH), (-3000, 600)] {
            timeline = timeline.rewind(ticks).unwrap()();
            assert_eq!((timeline.world().hash(), timeline.reach().1), (hashes[(end - back) as usize], back));
        }
        timeline.step();
        assert_eq!(timeline.reach().1, 0);
    }

    #[test]
    fn a_heavy_room_replays_little_near_the_present_or_the_last_target_and_never_from_a_lost_future() {
        let scene = "world.size = [60, 60]
            fills = [{ count = 1000, size = [58, 58], body = { shape.circle = 0.2, position = [30, 30] } }]";
        let scene = parse_scene(scene.as_bytes(), "heavy.toml").unwrap();
        let (mut timeline, mut hashes) = (Timeline::new(World::new(&scene, Setup::default()).unwrap()), Vec::new());
        // Each round plays on from the last target of the round before, with other inputs.
        for (pull, end, targets) in [
            (1.0, 1150, vec![(1100, 20), (840, 0), (590, 590), (500, 20), (599, 119), (250, 10)]),
            (-1.0, 500, vec![(495, 5), (365, 115), (245, 5)]),
        ] {
            hashes.truncate(timeline.world().tick() as usize);
            for tick in timeline.world().tick()..end {
                let tune = json!({ "type": "tune", "gravity": [pull * (tick % 7) as f32, -1] });
                let host = Actor { player: PlayerId(1), is_host: true };
                timeline.apply(host, &serde_json::from_value(tune).unwrap()).unwrap();
                hashes.push(timeline.world().hash());
                timeline.step();
            }
            for (target, replayed) in targets {
                let segment = timeline.segments.iter().rfind(|segment| segment.start.tick() <= target).unwrap();
                assert_eq!(target - timeline.checkpoints.best_start(segment, target).tick(), replayed, "to {target}");
                timeline = timeline.rewind(timeline.world().tick() as i64 - target as i64).unwrap()();
                assert_eq!(timeline.world().hash(), hashes[target as usize], "at {target}");
            }
        }
    }
}
