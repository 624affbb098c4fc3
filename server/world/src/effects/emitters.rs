//! Emitters. The viewer works out every particle from a seed and the time, so all that is kept here is where each
//! emitter has been, when it ran, and what its jet has hit.

mod jet;

use std::{collections::BTreeMap, hash::DefaultHasher, sync::Arc};

use ballroom_protocol::{
    PropId,
    prop::{EMITTER_SAMPLE_TICKS, EmitterProp, Prop},
    scene::{self, Scene},
};
use glam::Vec2;

use self::jet::Jet;
use super::{Effect, hash_floats};
use crate::{Actor, hands::HandId, room::Room, ticks};

/// How near a pointer must be to an emitter's handle, in screen heights.
const HANDLE: f32 = 0.055;
/// The least time between switchings, which keeps blasts under three flashes a second.
const SWITCH_PAUSE: i64 = ticks(0.2) as i64;
/// How far a blast reaches, as a multiple of how far its first spray flies.
const BLAST_REACH: f32 = 1.5;

#[derive(Clone)]
pub(super) struct Emitters(Vec<Emitter>);

#[derive(Clone)]
struct Emitter {
    settings: Arc<scene::Emitter>,
    prop: PropId,
    position: Vec2,
    /// The hand that carries it, and its offset from that hand.
    carried: Option<(HandId, Vec2)>,
    /// The tick on which each recent run began, and ended if it has.
    runs: Vec<(i64, Option<i64>)>,
    /// Where it was at each sample, in a ring as long as its particles live.
    path: Vec<Vec2>,
    jet: Option<Jet>,
}

impl Emitters {
    pub(super) fn load(scene: &Scene, room: &mut Room) -> Option<Self> {
        let emitters = scene.emitters.iter().map(|settings| Emitter::new(settings.clone(), room));
        Some(Self(emitters.collect())).filter(|emitters| !emitters.0.is_empty())
    }

    fn at(&mut self, room: &Room, at: Vec2) -> Option<&mut Emitter> {
        let near =
            self.0.iter_mut().filter(|emitter| emitter.position.distance(at) < HANDLE * room.stage.screen_height());
        near.min_by(|a, b| a.position.distance(at).total_cmp(&b.position.distance(at)))
    }
}

/// The ticks that an emitter's longest-lived particle lasts.
fn longest_life(settings: &scene::Emitter) -> u64 {
    ticks(settings.sprays.iter().map(|spray| spray.life[1]).fold(0.0, f32::max))
}

impl Emitter {
    fn new(settings: scene::Emitter, room: &mut Room) -> Self {
        let (life, position) = (longest_life(&settings), Vec2::from(settings.position));
        // Spare samples: one at each end of a life, one written ahead, and those that a late viewer still needs.
        let samples = (life / EMITTER_SAMPLE_TICKS) as usize + 8;
        let is_jet = settings.push > 0.0 && settings.every.is_none();
        // A fire is already burning when the room opens; a jet has hit nothing yet, and a burst is worth seeing.
        let began = room.tick as i64 - if settings.push > 0.0 || settings.every.is_some() { 0 } else { life as i64 };
        let emitter = Self {
            prop: room.props.reserve(),
            position,
            carried: None,
            runs: settings.on.then_some((began, None)).into_iter().collect(),
            path: vec![position; samples],
            jet: is_jet.then(|| Jet::new(samples)),
            settings: settings.into(),
        };
        emitter.show(room);
        emitter
    }

    fn running_since(&self) -> Option<i64> {
        self.runs.last().filter(|(_, ended)| ended.is_none()).map(|&(began, _)| began)
    }

    fn switch(&mut self, room: &mut Room) {
        let now = room.tick as i64;
        match self.runs.last_mut() {
            Some(&mut (began, ended)) if now < ended.unwrap_or(began) + SWITCH_PAUSE => return,
            Some((_, ended @ None)) => *ended = Some(now),
            _ => self.runs.push((now, None)),
        }
        let life = longest_life(&self.settings) as i64;
        self.runs.retain(|(_, ended)| ended.is_none_or(|ended| ended + life >= now));
        self.show(room);
    }

    fn show(&self, room: &mut Room) {
        let scene::Emitter { label, every, sprays, .. } = scene::Emitter::clone(&self.settings);
        let (every, runs, splashes) = (every.map(ticks), self.runs.clone(), self.jet.is_some());
        room.props.set(self.prop, Prop::Emitter(EmitterProp { label, sprays, every, runs, splashes }));
    }

    fn follow_hand(&mut self, room: &Room) {
        if let Some((hand, offset)) = self.carried
            && let Some(at) = room.hands.position(hand)
        {
            self.position = (at + offset).clamp(Vec2::ZERO, room.stage.size());
        }
        // The sample after next is moved here too, so that the viewer never blends it with its old, stale value.
        let (next, samples) = (room.tick.div_ceil(EMITTER_SAMPLE_TICKS) as usize, self.path.len());
        self.path[next % samples] = self.position;
        self.path[(next + 1) % samples] = self.position;
    }

    fn push(&mut self, room: &mut Room) {
        let (since, spray) = (self.running_since(), &self.settings.sprays[0]);
        if let Some(jet) = &mut self.jet {
            jet.step(room, since.map(|_| self.position), spray, self.settings.push);
        }
        if let (Some(every), Some(since)) = (self.settings.every, since)
            && self.settings.push > 0.0
            && (room.tick as i64 - 1 - since) % ticks(every) as i64 == 0
        {
            let flight = spray.speed[1] * spray.life[1].min(spray.drag.recip());
            room.blast(self.position, BLAST_REACH * flight.max(spray.radius[1]), self.settings.push);
        }
    }
}

impl Effect for Emitters {
    fn export(&self, _: &Room, scene: &mut Scene) {
        let export = |emitter: &Emitter| scene::Emitter {
            position: emitter.position.into(),
            on: emitter.running_since().is_some(),
            ..scene::Emitter::clone(&emitter.settings)
        };
        scene.emitters = self.0.iter().map(export).collect();
    }

    fn after_step(&mut self, room: &mut Room) {
        for emitter in &mut self.0 {
            emitter.follow_hand(room);
            emitter.push(room);
        }
    }

    fn points(&self, points: &mut BTreeMap<PropId, Vec<Vec2>>) {
        for emitter in &self.0 {
            let hits = emitter.jet.iter().flat_map(Jet::hits);
            points.insert(emitter.prop, emitter.path.iter().copied().chain(hits).collect());
        }
    }

    fn hash(&self, hasher: &mut DefaultHasher) {
        for emitter in &self.0 {
            std::hash::Hash::hash(&emitter.runs, hasher);
            hash_floats(emitter.position.to_array(), hasher);
        }
    }

    fn grab(&mut self, room: &mut Room, hand: HandId, at: Vec2) -> bool {
        self.at(room, at).map(|emitter| emitter.carried = Some((hand, emitter.position - at))).is_some()
    }

    fn release(&mut self, room: &mut Room, hand: HandId) {
        for emitter in self.0.iter_mut().filter(|emitter| emitter.carried.is_some_and(|(holder, _)| holder == hand)) {
            emitter.follow_hand(room);
            emitter.carried = None;
        }
    }

    fn tap(&mut self, room: &mut Room, _: Actor, at: Vec2) -> bool {
        self.at(room, at).map(|emitter| emitter.switch(room)).is_some()
    }
}
