//! A world and its recent past. The world is deterministic, so the past is a few copies and the inputs between them.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;

use ballroom_protocol::PlayerId;
use ballroom_protocol::command::Command;
use ballroom_world::{Actor, Outcome, Refusal, World};

use super::bookmarks::Bookmarks;
use super::chapter::{CHAPTER_TICKS, Chapter, Input};
use crate::pool::PULSE_RATE;

/// How far back a room can go, in ticks.
const REACH: u64 = 60 * PULSE_RATE;

/// The most that the past may weigh, in bodies, at about a kilobyte each. A room of 20,000 keeps its whole minute.
const MOST_WEIGHT: usize = 150_000;

/// A chapter ends early at this many inputs, so that the weight can be shed in parts.
const CHAPTER_INPUTS: usize = 30_000;

pub struct Timeline {
    world: World,
    chapters: VecDeque<Arc<Chapter>>,
    bookmarks: Bookmarks,
    /// After a rewind, the tick that the room had reached. It can be returned to until the room moves on.
    furthest: Option<u64>,
}

impl Timeline {
    pub fn new(world: World) -> Self {
        Self { world, chapters: VecDeque::new(), bookmarks: Bookmarks::default(), furthest: None }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// For taking frames and events. A change made through this would be missing from the past.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    pub fn join(&mut self, player: PlayerId, name: Option<String>) {
        self.perform(Input::Join(player, name));
    }

    pub fn leave(&mut self, player: PlayerId) {
        self.perform(Input::Leave(player));
    }

    pub fn let_go(&mut self, player: PlayerId) {
        self.perform(Input::LetGo(player));
    }

    pub fn set_paused(&mut self, paused: bool) {
        self.perform(Input::Paused(paused));
    }

    pub fn apply(&mut self, actor: Actor, command: &Command) -> Result<Outcome, Refusal> {
        let outcome = self.world.apply(actor, command)?;
        if outcome.edit && self.furthest.is_some() {
            self.start_chapter();
        } else {
            self.record(Input::Command(actor, command.clone()));
        }
        Ok(outcome)
    }

    pub fn step(&mut self) {
        let is_long = |chapter: &Arc<Chapter>| self.world.tick() >= chapter.start.tick() + CHAPTER_TICKS;
        if self.furthest.is_some() || self.chapters.back().is_none_or(is_long) {
            self.start_chapter();
        }
        self.world.step();
        if self.chapters.back().is_some_and(|chapter| Bookmarks::is_due(&self.world, chapter)) {
            self.bookmarks.add(&self.world, self.spare_weight());
        }
    }

    /// The slow work of making this timeline as it would be `ticks` back, or forward again if negative, as far as the
    /// past reaches. There is none if that is the present.
    pub fn rewind(&self, ticks: i64) -> Option<impl FnOnce() -> Self + Send + use<>> {
        let (now, (back, forward)) = (self.world.tick(), self.reach());
        let target = now.saturating_add_signed(ticks.saturating_neg()).clamp(now - back, now + forward);
        let chapter = self.chapters.iter().rfind(|chapter| chapter.start.tick() <= target)?.clone();
        let (chapters, mut bookmarks, spare_weight) =
            (self.chapters.clone(), self.bookmarks.clone(), self.spare_weight());
        (target != now).then_some(move || {
            let Ok(mut world) =
                chapter.replay::<Infallible>(&bookmarks.best_start(&chapter, target), target, |world| {
                    if Bookmarks::is_due(world, &chapter) {
                        bookmarks.add(world, spare_weight);
                    }
                    Ok(())
                });
            // The hands and keys of that time are not the ones that are down now.
            for player in world.players().map(|(player, _)| player).collect::<Vec<_>>() {
                world.let_go(player);
            }
            Self { world, chapters, bookmarks, furthest: Some(now + forward) }
        })
    }

    /// How many ticks the room can go back, and forward.
    pub fn reach(&self) -> (u64, u64) {
        let (now, oldest) = (self.world.tick(), self.chapters.front().map(|chapter| chapter.start.tick()));
        let furthest = self.furthest.unwrap_or(now);
        (now.saturating_sub(oldest.unwrap_or(now).max(furthest.saturating_sub(REACH))), furthest - now)
    }

    pub fn recording(&self) -> Recording {
        Recording { chapters: self.chapters.clone(), end: self.world.tick() }
    }

    fn perform(&mut self, input: Input) {
        input.apply_to(&mut self.world);
        self.record(input);
    }

    fn record(&mut self, input: Input) {
        // What happens while the room is rewound is caught by the copy that starts the next chapter.
        let Some(chapter) = self.chapters.back_mut().filter(|_| self.furthest.is_none()) else { return };
        Arc::make_mut(chapter).inputs.push((self.world.tick(), input));
        if chapter.inputs.len() >= CHAPTER_INPUTS {
            self.start_chapter();
        }
    }

    /// Copies the present, and forgets any future along with the past that is too old or too heavy.
    fn start_chapter(&mut self) {
        let now = self.world.tick();
        self.furthest = None;
        self.chapters.retain(|chapter| chapter.start.tick() < now);
        let mut weight = self.weight_of_chapters() + self.world.weight();
        while weight > MOST_WEIGHT || self.chapters.get(1).is_some_and(|next| next.start.tick() + REACH <= now) {
            let Some(oldest) = self.chapters.pop_front() else { break };
            weight -= oldest.weight();
        }
        self.chapters.push_back(Arc::new(Chapter { start: Arc::new(self.world.clone()), inputs: Vec::new() }));
        self.bookmarks.keep(now.saturating_sub(REACH)..now, self.spare_weight());
    }

    /// What the chapters leave for bookmarks, or will leave once they reach all the way back.
    fn spare_weight(&self) -> usize {
        let when_full = (REACH / CHAPTER_TICKS + 1) as usize * self.world.weight();
        MOST_WEIGHT.saturating_sub(self.weight_of_chapters().max(when_full))
    }

    fn weight_of_chapters(&self) -> usize {
        self.chapters.iter().map(|chapter| chapter.weight()).sum()
    }
}

/// A room's past, to be replayed on another thread.
pub struct Recording {
    chapters: VecDeque<Arc<Chapter>>,
    end: u64,
}

impl Recording {
    /// Shows `visit` the world at each of the last `ticks`, oldest first.
    pub fn replay<E>(&self, ticks: u64, mut visit: impl FnMut(&World) -> Result<(), E>) -> Result<(), E> {
        let start = self.end.saturating_sub(ticks.min(REACH));
        let ends = self.chapters.iter().skip(1).map(|next| next.start.tick().min(self.end)).chain([self.end]);
        for (chapter, end) in self.chapters.iter().zip(ends).filter(|(_, end)| *end > start) {
            chapter.replay(&chapter.start, end, |world| if world.tick() > start { visit(world) } else { Ok(()) })?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use ballroom_protocol::command::Launch;
    use ballroom_world::{Setup, builtin_scene, parse_scene};
    use serde_json::json;

    use super::*;

    #[test]
    fn any_tick_of_the_last_minute_comes_back_exactly_and_older_ones_are_forgotten() {
        let mut scene = builtin_scene("playground").unwrap();
        scene.fills.iter_mut().for_each(|fill| fill.count = fill.count.min(5));
        let (mut timeline, mut hashes) = (Timeline::new(World::new(&scene, Setup::default()).unwrap()), Vec::new());
        for tick in 0..REACH + 2 * CHAPTER_TICKS + 7 {
            if tick % 100 == 0 {
                let rocket = Command::Firework(Launch { at: Some([tick as f32 % 31.0, 1.0]), ..Launch::default() });
                timeline.apply(Actor { player: PlayerId(1), is_host: true }, &rocket).unwrap();
            }
            hashes.push(timeline.world().hash());
            timeline.step();
        }
        let end = timeline.world().tick();
        assert!(timeline.chapters.len() as u64 <= REACH / CHAPTER_TICKS + 2);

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
                let chapter = timeline.chapters.iter().rfind(|chapter| chapter.start.tick() <= target).unwrap();
                assert_eq!(target - timeline.bookmarks.best_start(chapter, target).tick(), replayed, "to {target}");
                timeline = timeline.rewind(timeline.world().tick() as i64 - target as i64).unwrap()();
                assert_eq!(timeline.world().hash(), hashes[target as usize], "at {target}");
            }
        }
    }
}
