//! Records a world's past as it steps, and goes back into it.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;

use ballroom_protocol::BodyId;
use ballroom_protocol::command::{Command, Tuning};
use ballroom_protocol::event::Event;
use ballroom_protocol::frame::Frame;
use ballroom_world::{Actor, Outcome, Refusal, World};

use super::checkpoints::Checkpoints;
use super::segment::{LEAST_WEIGHT, SEGMENT_TICKS, Segment, WorldInput, weight_of_copy};
use super::{History, REACH};

/// The most that the past may weigh, in bodies, at about a kilobyte each. A room of 20,000 keeps its whole minute.
const MOST_WEIGHT: usize = 150_000;

/// A segment ends early when its inputs weigh this much, so that the oldest can be dropped without the newest.
const SEGMENT_INPUT_WEIGHT: usize = 5_000;

/// The segments that a full minute takes.
const FULL_SEGMENTS: usize = (REACH / SEGMENT_TICKS + 1) as usize;

/// A world and its recent past.
pub struct Timeline {
    world: World,
    segments: VecDeque<Arc<Segment>>,
    checkpoints: Checkpoints,
    /// After a rewind, the tick that the room had reached. It can be returned to until the room moves on.
    furthest: Option<u64>,
    /// The most that the past may weigh now.
    allowance: usize,
    /// What the world was last told, if that is known.
    growth_limit: Option<usize>,
}

impl Timeline {
    pub(crate) fn new(world: World) -> Self {
        Self {
            world,
            segments: VecDeque::new(),
            checkpoints: Checkpoints::default(),
            furthest: None,
            allowance: MOST_WEIGHT,
            growth_limit: None,
        }
    }

    pub(crate) fn world(&self) -> &World {
        &self.world
    }

    pub(crate) fn take_frame(&mut self) -> Frame {
        self.world.frame()
    }

    /// What has happened since the last call, and how many more events there were than the world could keep.
    pub(crate) fn take_events(&mut self) -> (Vec<Event>, usize) {
        (self.world.take_events(), self.world.take_dropped_events())
    }

    pub(crate) fn set_growth_limit(&mut self, weight: usize) {
        if self.growth_limit.replace(weight) != Some(weight) {
            self.perform(WorldInput::GrowthLimit(weight));
        }
    }

    /// What the past would need to reach all the way back, with space for the newest segment's inputs to double.
    pub(crate) fn wanted_weight(&self) -> usize {
        let inputs: usize =
            self.segments.iter().chain(self.segments.back()).map(|segment| segment.input_weight()).sum();
        let copies: usize = self.segments.iter().map(|segment| segment.weight() - segment.input_weight()).sum();
        let to_come = FULL_SEGMENTS.saturating_sub(self.segments.len()).max(1) * weight_of_copy(&self.world);
        MOST_WEIGHT.min(copies + to_come + inputs + Checkpoints::wanted_weight(&self.world))
    }

    pub(crate) fn set_allowance(&mut self, weight: usize) {
        if weight < std::mem::replace(&mut self.allowance, weight) {
            self.trim(1, weight);
            self.checkpoints.trim_to(self.spare_weight());
        }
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
        if only_sets_overlays(command) {
            return Ok(outcome);
        }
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
        let (allowance, overlays) = (self.allowance, self.world.overlays());
        (target != now).then_some(move || {
            let Ok(mut world) =
                segment.replay::<Infallible>(&checkpoints.best_start(&segment, target), target, |world| {
                    if Checkpoints::is_due(world, &segment) {
                        checkpoints.add(world, spare_weight);
                    }
                    Ok(())
                });
            world.set_overlays(overlays);
            // The hands and keys of that time are not the ones that are down now.
            for player in world.players().map(|(player, _)| player).collect::<Vec<_>>() {
                world.let_go(player);
            }
            Self { world, segments, checkpoints, furthest: Some(now + forward), allowance, growth_limit: None }
        })
    }

    /// How many ticks the room can go back, and forward.
    pub(crate) fn reach(&self) -> (u64, u64) {
        let (now, oldest) = (self.world.tick(), self.segments.front().map(|segment| segment.start.tick()));
        let furthest = self.furthest.unwrap_or(now);
        (now.saturating_sub(oldest.unwrap_or(now).max(furthest.saturating_sub(REACH))), furthest - now)
    }

    pub(crate) fn history(&self) -> History {
        History { segments: self.segments.clone(), end: self.world.tick() }
    }

    fn record(&mut self, input: WorldInput) {
        // What happens while the room is rewound is caught by the copy that starts the next segment.
        let Some(segment) = self.segments.back_mut().filter(|_| self.furthest.is_none()) else { return };
        Arc::make_mut(segment).push(self.world.tick(), input);
        if segment.input_weight() >= SEGMENT_INPUT_WEIGHT.min(self.allowance.max(LEAST_WEIGHT)) {
            self.start_segment();
        }
    }

    /// Copies the present, and forgets any future along with the past that is too old or too heavy.
    fn start_segment(&mut self) {
        let now = self.world.tick();
        self.furthest = None;
        self.segments.retain(|segment| segment.start.tick() < now);
        while self.segments.get(1).is_some_and(|next| next.start.tick() + REACH <= now) {
            self.segments.pop_front();
        }
        // The memory is given up before the copy takes it.
        let left = self.allowance.saturating_sub(weight_of_copy(&self.world));
        self.trim(0, left);
        let spare = self.spare_weight().min(left.saturating_sub(self.weight_of_segments()));
        self.checkpoints.keep(now.saturating_sub(REACH)..now, spare);
        self.segments.push_back(Arc::new(Segment::starting_at(&self.world)));
    }

    /// Drops the oldest segments until the rest fit in a weight, or only the `kept` newest are left.
    fn trim(&mut self, kept: usize, weight: usize) {
        while self.segments.len() > kept && self.weight_of_segments() > weight {
            self.segments.pop_front();
        }
    }

    /// What the segments leave for checkpoints, or will leave once they reach all the way back.
    fn spare_weight(&self) -> usize {
        let when_full = FULL_SEGMENTS * self.world.copy_weight();
        self.allowance.saturating_sub(self.weight_of_segments().max(when_full))
    }

    fn weight_of_segments(&self) -> usize {
        self.segments.iter().map(|segment| segment.weight()).sum()
    }
}

/// Overlays are no part of the past, so a change of them is not recorded and loses no future.
fn only_sets_overlays(command: &Command) -> bool {
    matches!(command, Command::Tune(tuning) if *tuning == Tuning { overlays: tuning.overlays, ..Tuning::default() })
}

#[cfg(test)]
mod tests {
    use ballroom_protocol::PlayerId;
    use ballroom_protocol::command::Launch;
    use ballroom_protocol::scene::Key;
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
                timeline.apply(Actor::host(PlayerId(1)), &rocket).unwrap();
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
    fn long_commands_are_kept_by_their_bytes_in_a_pause_and_in_play() {
        let mut timeline = Timeline::new(World::new(&builtin_scene("pendulum").unwrap(), Setup::default()).unwrap());
        let (actor, keys) = (Actor::host(PlayerId(1)), vec![Key::Up; 20_000]);
        timeline.set_allowance(20_000);
        for steps in [false, true] {
            timeline.step();
            for _ in 0..100 {
                timeline.apply(actor, &Command::Keys { down: keys.clone() }).unwrap();
                if steps {
                    timeline.step();
                }
                let kept: usize = timeline.segments.iter().map(|segment| segment.input_weight()).sum();
                assert!(kept <= 20_000 + SEGMENT_INPUT_WEIGHT, "{kept}");
            }
        }
        assert!((1..50).contains(&timeline.reach().0), "{:?}", timeline.reach());
    }

    #[test]
    fn a_copy_of_a_heap_weighs_its_contacts() {
        let ball = json!({ "shape": { "circle": 0.5 }, "position": [5, 5] });
        let scene = json!({ "world": { "size": [10, 10] }, "bodies": vec![ball; 1000] }).to_string();
        let world = World::new(&parse_scene(scene.as_bytes(), "heap.json").unwrap(), Setup::default()).unwrap();
        let mut timeline = Timeline::new(world);
        timeline.set_allowance(2500);
        (0..5).for_each(|_| timeline.step());
        timeline.start_segment();
        assert!(timeline.weight_of_segments() > 1500 && timeline.segments.len() == 1);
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
                let host = Actor::host(PlayerId(1));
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
