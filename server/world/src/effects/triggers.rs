//! Counters, and the rules that act when something touches, counts or waits.

mod rules;
mod watched;

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    hash::{DefaultHasher, Hash},
    sync::Arc,
};

use ballroom_protocol::{
    BodyId, PropId,
    command::Launch,
    event::Event,
    prop::{CounterProp, Prop},
    scene::{Action, Body, Cause, Counter, Scene, Trigger},
};
use foldhash::HashMap;
use glam::Vec2;

use self::rules::{Firing, Rules};
pub(crate) use self::watched::Watched;
use super::Effect;
use crate::{
    room::{Meeting, Room},
    ticks,
};

/// Stands for the body that did the touching.
pub(crate) const VISITOR: &str = "visitor";
/// Stands for the body that was touched.
pub(crate) const TOUCHED: &str = "touched";
/// Triggers run on one tick. Two that set each other off would otherwise never stop.
const MOST_FIRINGS: usize = 4_096;
/// Radians by which a kick strays. With none, a ball can bounce between two kickers for ever.
const KICK_SCATTER: f32 = 0.15;
/// Steps in which a flash fades. Each is sent to every viewer.
const FADE_STEPS: f32 = 4.0;

#[derive(Clone)]
pub(super) struct Triggers {
    rules: Arc<Rules>,
    counters: Vec<(Counter, PropId)>,
    /// Each counter's place in that list.
    places: Arc<HashMap<String, usize>>,
    /// The first and last tick of each flash.
    flashes: BTreeMap<BodyId, (u64, u64)>,
    due: VecDeque<Firing>,
}

impl Triggers {
    pub(super) fn load(scene: &Scene, room: &mut Room) -> Option<Self> {
        if scene.triggers.is_empty() && scene.counters.is_empty() {
            return None;
        }
        let counters: Vec<_> = scene.counters.iter().map(|counter| (counter.clone(), room.props.reserve())).collect();
        counters.iter().for_each(|(counter, prop)| show(counter, *prop, room));
        let places = scene.counters.iter().map(|counter| counter.name.clone()).zip(0..).collect();
        let (rules, places) = (Arc::new(Rules::new(&scene.triggers)), Arc::new(places));
        Some(Self { rules, counters, places, flashes: BTreeMap::new(), due: VecDeque::new() })
    }

    fn act(&mut self, action: &Action, meeting: Option<Meeting>, room: &mut Room) {
        match (action, meeting) {
            (Action::Add { counter, amount }, _) => {
                self.set(counter, self.value(counter).saturating_add(*amount), room)
            }
            (Action::Set { counter, value }, _) => self.set(counter, *value, room),
            (Action::Record { counter, of }, _) => self.set(counter, self.value(counter).max(self.value(of)), room),
            (Action::Kick(speed), Some(meeting)) => kick(meeting, *speed, room),
            (Action::Flash(seconds), Some(meeting)) => {
                self.flashes.insert(meeting.touched, (room.tick, room.tick + ticks(*seconds)));
            }
            (Action::Kick(_) | Action::Flash(_), None) => {}
            (Action::Respawn(word), _) => chosen(word, meeting, room).into_iter().for_each(|id| room.restart(id)),
            (Action::Remove(word), _) => room.remove_and_report(&chosen(word, meeting, room)),
            (Action::Spawn { body, spread }, _) => spawn(body, *spread, room),
            (Action::Firework(at), _) => room.launch(&Launch { at: Some(*at), ..Launch::default() }, None),
            (Action::Say(text), _) => room.report(Event::Said { text: text.clone() }),
        }
    }

    fn value(&self, name: &str) -> i32 {
        self.places.get(name).map_or(0, |&place| self.counters[place].0.value)
    }

    fn set(&mut self, name: &str, new: i32, room: &mut Room) {
        let Some((counter, prop)) = self.places.get(name).map(|&place| &mut self.counters[place]) else { return };
        let old = std::mem::replace(&mut counter.value, new);
        if old == new {
            return;
        }
        show(counter, *prop, room);
        room.report(Event::Score { counter: name.to_owned(), value: new });
        let space = MOST_FIRINGS.saturating_sub(self.due.len());
        self.due.extend(self.rules.reached(name, old, new).take(space));
    }
}

impl Effect for Triggers {
    fn export(&self, _: &Room, scene: &mut Scene) {
        scene.triggers = self.rules.all.clone();
        scene.counters = self.counters.iter().map(|(counter, _)| counter.clone()).collect();
    }

    fn after_step(&mut self, room: &mut Room) {
        self.due = self.rules.due(room).into();
        let rules = self.rules.clone();
        for _ in 0..MOST_FIRINGS {
            let Some((index, meeting)) = self.due.pop_front() else { break };
            rules.all[index].actions.iter().for_each(|action| self.act(action, meeting, room));
        }
        self.due.clear();
        self.flashes.retain(|&id, &mut (first, last)| {
            let left = last.saturating_sub(room.tick) as f32 / (last - first) as f32;
            room.bodies.light(id, (left * FADE_STEPS).ceil() / FADE_STEPS);
            left > 0.0
        });
    }

    fn hash(&self, hasher: &mut DefaultHasher) {
        self.counters.iter().for_each(|(counter, _)| counter.value.hash(hasher));
    }
}

/// The names and tags that a scene's triggers use, and none of its bodies has.
pub(crate) fn absent_words(scene: &Scene) -> Vec<String> {
    let mut absent: BTreeSet<&String> = scene.triggers.iter().flat_map(words_in).collect();
    for word in scene.bodies.iter().flat_map(|body| [&body.name, &body.tag]).flatten() {
        absent.remove(word);
    }
    absent.into_iter().cloned().collect()
}

/// The names and tags that a rule uses.
fn words_in(rule: &Trigger) -> impl Iterator<Item = &String> {
    let touch = match &rule.when {
        Cause::Touch { body, by } => [Some(body), by.as_ref()],
        _ => [None; 2],
    };
    let chosen = rule.actions.iter().map(|action| match action {
        Action::Respawn(word) | Action::Remove(word) if word != VISITOR && word != TOUCHED => Some(word),
        _ => None,
    });
    touch.into_iter().chain(chosen).flatten()
}

fn show(counter: &Counter, prop: PropId, room: &mut Room) {
    if let Counter { ref name, value, position: Some(at), color } = *counter {
        let height = 2.0 * room.stage.text_height();
        room.props.set(prop, Prop::Counter(CounterProp { name: name.clone(), value, at, height, color }));
    }
}

fn chosen(word: &str, meeting: Option<Meeting>, room: &Room) -> Vec<BodyId> {
    match (word, meeting) {
        (VISITOR, Some(meeting)) => vec![meeting.visitor],
        (TOUCHED, Some(meeting)) => vec![meeting.touched],
        _ => room.bodies.records().iter().filter(|record| record.is_called(word)).map(|record| record.id).collect(),
    }
}

fn kick(meeting: Meeting, speed: f32, room: &mut Room) {
    let Some(visitor) = room.bodies.get(meeting.visitor).filter(|record| record.is_free()) else { return };
    let state = room.engine.state(visitor.handle);
    let lacking = (speed - state.velocity.dot(meeting.normal)).max(0.0);
    let heading = Vec2::from_angle(room.random.around_zero(KICK_SCATTER)).rotate(meeting.normal);
    room.engine.set_velocity(visitor.handle, state.velocity + lacking * heading, state.spin);
}

fn spawn(template: &Body, spread: f32, room: &mut Room) {
    let velocity = Vec2::from_angle(room.random.around_zero(spread)).rotate(template.velocity.into());
    let body = Body { velocity: velocity.into(), ..template.clone() };
    // In a full room the rule does nothing, and there is nobody to tell.
    let _ = room.check_space_for(&body).map(|()| room.add_body(body, None));
}
