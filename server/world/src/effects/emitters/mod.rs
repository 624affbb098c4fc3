//! Emitters. The viewer works out every particle from a seed and the time, so all that is kept here is where each
//! emitter has been, when it ran, and what its jet has hit.

mod check;
mod jet;

use std::sync::Arc;

use ballroom_protocol::{
    PropId,
    prop::{EMITTER_SAMPLE_TICKS, EmitterProp, Prop, PropData},
    scene::{self, Scene},
};
use glam::Vec2;

use self::jet::Jet;
use super::{Effect, Loaded};
use crate::{
    actor::Actor,
    budget::Usage,
    check::{Checked, Checker},
    core::{HandId, View},
    math::{StateHasher, ticks},
};

/// What one sample of an emitter's path costs. A jet also keeps a tracer for each, which casts a ray on every tick.
const SAMPLE: Usage = Usage::bytes(8);
const JET_SAMPLE: Usage = Usage { bytes: 72, work: 1 };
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
    fn at(&mut self, view: &View, at: Vec2) -> Option<&mut Emitter> {
        let near = self.0.iter_mut().filter(|emitter| emitter.position.distance(at) < HANDLE * view.screen_height());
        near.min_by(|a, b| a.position.distance(at).total_cmp(&b.position.distance(at)))
    }
}

/// The ticks that an emitter's longest-lived particle lasts.
fn longest_life(settings: &scene::Emitter) -> u64 {
    ticks(settings.sprays.iter().map(|spray| spray.life[1]).fold(0.0, f32::max))
}

/// The spare samples are one at each end of a life, one written ahead, and those that a late viewer still needs.
fn sample_count(settings: &scene::Emitter) -> usize {
    (longest_life(settings) / EMITTER_SAMPLE_TICKS) as usize + 8
}

fn is_jet(settings: &scene::Emitter) -> bool {
    settings.push > 0.0 && settings.every.is_none()
}

impl Emitter {
    fn new(settings: scene::Emitter, view: &mut View) -> Self {
        let (life, position) = (longest_life(&settings), Vec2::from(settings.position));
        let samples = sample_count(&settings);
        // A fire is already burning when the room opens; a jet has hit nothing yet, and a burst is worth seeing.
        let began = view.tick() as i64 - if settings.push > 0.0 || settings.every.is_some() { 0 } else { life as i64 };
        let emitter = Self {
            prop: view.props().reserve(),
            position,
            carried: None,
            runs: settings.on.then_some((began, None)).into_iter().collect(),
            path: vec![position; samples],
            jet: is_jet(&settings).then(|| Jet::new(samples)),
            settings: settings.into(),
        };
        emitter.show(view);
        emitter
    }

    fn running_since(&self) -> Option<i64> {
        self.runs.last().filter(|(_, ended)| ended.is_none()).map(|&(began, _)| began)
    }

    fn switch(&mut self, view: &mut View) {
        let now = view.tick() as i64;
        match self.runs.last_mut() {
            Some(&mut (began, ended)) if now < ended.unwrap_or(began) + SWITCH_PAUSE => return,
            Some((_, ended @ None)) => *ended = Some(now),
            _ => self.runs.push((now, None)),
        }
        let life = longest_life(&self.settings) as i64;
        self.runs.retain(|(_, ended)| ended.is_none_or(|ended| ended + life >= now));
        self.show(view);
    }

    fn show(&self, view: &mut View) {
        let scene::Emitter { label, every, sprays, .. } = scene::Emitter::clone(&self.settings);
        let (every, runs, splashes) = (every.map(ticks), self.runs.clone(), self.jet.is_some());
        view.props().set(self.prop, Prop::Emitter(EmitterProp { label, sprays, every, runs, splashes }));
    }

    fn follow_hand(&mut self, view: &View) {
        if let Some((hand, offset)) = self.carried
            && let Some(at) = view.hand_position(hand)
        {
            self.position = (at + offset).clamp(Vec2::ZERO, view.size());
        }
        // The sample after next is moved here too, so that the viewer never blends it with its old, stale value.
        let (next, samples) = (view.tick().div_ceil(EMITTER_SAMPLE_TICKS) as usize, self.path.len());
        self.path[next % samples] = self.position;
        self.path[(next + 1) % samples] = self.position;
    }

    fn push(&mut self, view: &mut View) {
        let (since, spray) = (self.running_since(), &self.settings.sprays[0]);
        if let Some(jet) = &mut self.jet {
            jet.step(view, since.map(|_| self.position), spray, self.settings.push);
        }
        if let (Some(every), Some(since)) = (self.settings.every, since)
            && self.settings.push > 0.0
            && (view.tick() as i64 - 1 - since) % ticks(every) as i64 == 0
        {
            let flight = spray.speed[1] * spray.life[1].min(spray.drag.recip());
            view.blast(self.position, BLAST_REACH * flight.max(spray.radius[1]), self.settings.push);
        }
    }
}

impl Effect for Emitters {
    fn check(checker: &Checker) -> Checked {
        check::emitters(checker)
    }

    fn load(scene: &Scene, view: &mut View) -> Loaded<Self> {
        let mut emitters = Vec::new();
        for (index, settings) in scene.emitters.iter().enumerate() {
            let usage = if is_jet(settings) { JET_SAMPLE } else { SAMPLE } * sample_count(settings);
            view.allocate(Usage::default(), usage).map_err(|fault| fault.under_item("emitters", index))?;
            emitters.push(Emitter::new(settings.clone(), view));
        }
        Ok((!emitters.is_empty()).then_some(Self(emitters)))
    }

    fn export(&self, _: &View, scene: &mut Scene) {
        let export = |emitter: &Emitter| scene::Emitter {
            position: emitter.position.into(),
            on: emitter.running_since().is_some(),
            ..scene::Emitter::clone(&emitter.settings)
        };
        scene.emitters = self.0.iter().map(export).collect();
    }

    fn is_at_rest(&self) -> bool {
        self.0.iter().all(|emitter| emitter.carried.is_none())
    }

    fn after_step(&mut self, view: &mut View) {
        for emitter in &mut self.0 {
            emitter.follow_hand(view);
            emitter.push(view);
        }
    }

    fn data(&self, data: &mut Vec<(PropId, PropData)>) {
        for Emitter { prop, path, jet, .. } in &self.0 {
            let impacts = jet.as_ref().map_or_else(Vec::new, |jet| jet.impacts.clone());
            data.push((*prop, PropData::Emitter { path: path.clone(), impacts }));
        }
    }

    fn hash(&self, hasher: &mut StateHasher) {
        for emitter in &self.0 {
            hasher.words(emitter.runs.iter().flat_map(|&(began, ended)| [began as u64, ended.unwrap_or(-1) as u64]));
            hasher.floats(emitter.position.to_array());
        }
    }

    fn grab(&mut self, view: &mut View, hand: HandId, at: Vec2) -> bool {
        self.at(view, at).map(|emitter| emitter.carried = Some((hand, emitter.position - at))).is_some()
    }

    fn release(&mut self, view: &mut View, hand: HandId) {
        for emitter in self.0.iter_mut().filter(|emitter| emitter.carried.is_some_and(|(holder, _)| holder == hand)) {
            emitter.follow_hand(view);
            emitter.carried = None;
        }
    }

    fn tap(&mut self, view: &mut View, _: Actor, at: Vec2) -> bool {
        self.at(view, at).map(|emitter| emitter.switch(view)).is_some()
    }
}
