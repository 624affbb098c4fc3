//! Counters, and the rules that act when something touches, counts or waits.

mod check;
mod rules;
mod words;

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
};

use ballroom_protocol::{
    BodyId, PropId,
    command::{Command, Launch},
    event::Event,
    prop::{CounterProp, Prop},
    scene::{Action, Body, Counter, Scene},
};
use foldhash::HashMap;

use self::{
    rules::{Firing, MAX_FIRINGS, Rules},
    words::{TOUCHED, VISITOR},
};
use super::{Effect, Loaded};
use crate::{
    budget::{Usage, description_bytes},
    check::{Checked, Checker},
    core::{BodyView, NewContact, View, Watched},
    math::{StateHasher, direction, ticks},
};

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
    /// Whether any trigger ran in the last step.
    has_fired: bool,
    /// The bodies to remove once this tick's triggers have run. Removing many costs no more than removing one.
    removals: BTreeSet<BodyId>,
}

impl Effect for Triggers {
    fn check(checker: &Checker) -> Checked {
        check::counters_and_triggers(checker)
    }

    fn watch(scene: &Scene, watched: &mut Watched) {
        scene.triggers.iter().for_each(|trigger| words::watch(trigger, watched));
    }

    fn load(scene: &Scene, view: &mut View) -> Loaded<Self> {
        if scene.triggers.is_empty() && scene.counters.is_empty() {
            return Ok(None);
        }
        let template_bytes = |action: &Action| match action {
            Action::Spawn { body, .. } => size_of::<Body>() + description_bytes(body),
            _ => size_of::<Action>(),
        };
        let bytes = scene.triggers.iter().flat_map(|trigger| &trigger.actions).map(template_bytes).sum();
        view.allocate(Usage::default(), Usage::bytes(bytes)).map_err(|fault| fault.under("triggers"))?;

        let counters: Vec<_> = scene.counters.iter().map(|counter| (counter.clone(), view.props().reserve())).collect();
        counters.iter().for_each(|(counter, prop)| show(counter, *prop, view));
        Ok(Some(Self {
            rules: Arc::new(Rules::new(&scene.triggers)),
            counters,
            places: Arc::new(scene.counters.iter().map(|counter| counter.name.clone()).zip(0..).collect()),
            flashes: BTreeMap::new(),
            due: VecDeque::new(),
            has_fired: false,
            removals: BTreeSet::new(),
        }))
    }

    fn export(&self, _: &View, scene: &mut Scene) {
        scene.triggers = self.rules.all.clone();
        scene.counters = self.counters.iter().map(|(counter, _)| counter.clone()).collect();
    }

    fn is_at_rest(&self) -> bool {
        !self.has_fired
    }

    fn finish_export(scene: &mut Scene) {
        scene.absent = words::absent(scene);
    }

    fn after_step(&mut self, view: &mut View) {
        self.due = self.rules.due(view).into();
        self.has_fired = !self.due.is_empty();
        let rules = self.rules.clone();
        for _ in 0..MAX_FIRINGS {
            let Some((index, contact)) = self.due.pop_front() else { break };
            rules.all[index].actions.iter().for_each(|action| self.act(action, contact, view));
        }
        self.due.clear();
        view.remove_and_report(&Vec::from_iter(std::mem::take(&mut self.removals)));
        self.flashes.retain(|&id, &mut (first, last)| {
            let left = last.saturating_sub(view.tick()) as f32 / (last - first) as f32;
            view.light(id, (left * FADE_STEPS).ceil() / FADE_STEPS);
            left > 0.0 && view.body(id).is_some()
        });
    }

    fn hash(&self, hasher: &mut StateHasher) {
        hasher.words(self.counters.iter().map(|(counter, _)| counter.value as u64));
    }
}

impl Triggers {
    fn act(&mut self, action: &Action, contact: Option<NewContact>, view: &mut View) {
        match (action, contact) {
            (Action::Add { counter, amount }, _) => {
                self.set(counter, self.value(counter).saturating_add(*amount), view)
            }
            (Action::Set { counter, value }, _) => self.set(counter, *value, view),
            (Action::Record { counter, of }, _) => self.set(counter, self.value(counter).max(self.value(of)), view),
            (Action::Kick(speed), Some(contact)) => kick(contact, *speed, view),
            (Action::Flash(seconds), Some(contact)) => {
                self.flashes.insert(contact.touched, (view.tick(), view.tick() + ticks(*seconds)));
            }
            (Action::Kick(_) | Action::Flash(_), None) => {}
            (Action::Respawn(word), _) => {
                let ids = chosen(word, contact, view);
                view.respawn(&ids);
            }
            (Action::Remove(word), _) => self.removals.extend(chosen(word, contact, view)),
            (Action::Spawn { body, spread }, _) => spawn(body, *spread, view),
            (Action::Firework(at), _) => view.issue(Command::Firework(Launch { at: Some(*at), ..Launch::default() })),
            (Action::Say(text), _) => view.report(Event::Said { text: text.clone() }),
        }
    }

    fn value(&self, name: &str) -> i32 {
        self.places.get(name).map_or(0, |&place| self.counters[place].0.value)
    }

    fn set(&mut self, name: &str, new: i32, view: &mut View) {
        let Some((counter, prop)) = self.places.get(name).map(|&place| &mut self.counters[place]) else { return };
        let old = std::mem::replace(&mut counter.value, new);
        if old == new {
            return;
        }
        show(counter, *prop, view);
        view.report(Event::Score { counter: name.to_owned(), value: new });
        let space = MAX_FIRINGS.saturating_sub(self.due.len());
        self.due.extend(self.rules.reached(name, old, new).take(space));
    }
}

fn show(counter: &Counter, prop: PropId, view: &mut View) {
    if let Counter { ref name, value, position: Some(at), color } = *counter {
        let height = 2.0 * view.text_height();
        view.props().set(prop, Prop::Counter(CounterProp { name: name.clone(), value, at, height, color }));
    }
}

fn chosen(word: &str, contact: Option<NewContact>, view: &mut View) -> Vec<BodyId> {
    let count = view.bodies().len();
    match (word, contact) {
        (VISITOR, Some(contact)) => vec![contact.visitor],
        (TOUCHED, Some(contact)) => vec![contact.touched],
        _ if view.spend(count) => view.bodies().filter(|body| body.is_called(word)).map(BodyView::id).collect(),
        _ => Vec::new(),
    }
}

fn kick(contact: NewContact, speed: f32, view: &mut View) {
    let Some(state) = view.body(contact.visitor).filter(|body| body.is_free()).map(BodyView::state) else { return };
    let lacking = (speed - state.velocity.dot(contact.normal)).max(0.0);
    let heading = direction(view.random().around_zero(KICK_SCATTER)).rotate(contact.normal);
    view.set_velocity(contact.visitor, state.velocity + lacking * heading, state.spin);
}

/// In a full room it does nothing.
fn spawn(template: &Body, spread: f32, view: &mut View) {
    if view.has_space_for(1) && view.has_tests_left() {
        let velocity = direction(view.random().around_zero(spread)).rotate(template.velocity.into());
        view.spawn(Body { velocity: velocity.into(), ..template.clone() }, None);
    }
}
