//! A scene's triggers: which of them something sets off, and whether each may act.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use ballroom_protocol::{
    PlayerId,
    scene::{Body, Cause, Condition, Key, Moment, Phase, Trigger},
};
use foldhash::HashMap;

use super::{counters::Counters, words};
use crate::{
    core::{BodyView, Credit, NewContact, TriggerCause, TriggerCauseKind, View},
    math::{TICKS_PER_SECOND, ticks},
};

/// Triggers run on one tick. Two that set each other off would otherwise never stop.
pub(super) const MAX_FIRINGS: usize = 4_096;
/// Ticks between looks at whether bodies have come to rest.
const REST_EVERY: u64 = ticks(0.2);
/// Screen heights a second under which a body's edge is at rest.
const REST_SPEED: f32 = 0.005;

/// What a trigger's actions know of what set it off.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub(super) contact: Option<NewContact>,
    pub(super) credit: Credit,
    pub(super) impulse: f32,
    /// Whether the host sent the actions.
    pub(super) is_host: bool,
}

/// A trigger that has been set off.
#[derive(Clone, Copy)]
pub(super) struct Firing {
    index: usize,
    pub(super) context: Context,
    /// Whether it was admitted earlier, and has now waited out its delay.
    has_waited: bool,
}

impl Firing {
    fn new(index: usize, context: Context) -> Self {
        Self { index, context, has_waited: false }
    }
}

/// The places of the triggers in the scene, by what sets them off.
#[derive(Default)]
struct Index {
    all: Vec<Arc<Trigger>>,
    /// These four are by a name or tag, or by a counter's name.
    on_touch: HashMap<String, Vec<usize>>,
    on_strike: HashMap<String, Vec<usize>>,
    on_break: HashMap<String, Vec<usize>>,
    on_count: HashMap<String, Vec<(usize, i32)>>,
    on_key: BTreeMap<Key, Vec<usize>>,
    on_moment: BTreeMap<Moment, Vec<usize>>,
    on_rest: Vec<(usize, String)>,
    /// Each with its period in ticks.
    on_time: Vec<(usize, u64)>,
}

#[derive(Clone)]
pub(super) struct Triggers {
    index: Arc<Index>,
    /// The tick on which each delayed trigger acts.
    delayed: BTreeMap<usize, u64>,
    /// The tick on which each trigger is ready again for a player.
    cooling: BTreeMap<(usize, Option<PlayerId>), u64>,
    /// The `rest` triggers whose bodies were moving when last looked at.
    moving: BTreeSet<usize>,
}

impl Triggers {
    pub(super) fn new(all: &[Trigger], now: u64) -> Self {
        let mut index = Index::default();
        for (place, trigger) in all.iter().enumerate() {
            match trigger.when.clone() {
                Cause::Touch { body, .. } => index.on_touch.entry(body).or_default().push(place),
                Cause::Strike(body) => index.on_strike.entry(body).or_default().push(place),
                Cause::Break(body) => index.on_break.entry(body).or_default().push(place),
                Cause::Reach { counter, value } => index.on_count.entry(counter).or_default().push((place, value)),
                Cause::Key(key) => index.on_key.entry(key).or_default().push(place),
                Cause::Match(moment) => index.on_moment.entry(moment).or_default().push(place),
                Cause::Rest(body) => index.on_rest.push((place, body)),
                Cause::Every(seconds) => index.on_time.push((place, ticks(seconds).max(1))),
            }
            index.all.push(Arc::new(Trigger { due: None, ..trigger.clone() }));
        }
        let delayed = all.iter().enumerate().filter_map(|(place, trigger)| Some((place, now + ticks(trigger.due?))));
        Self { index: Arc::new(index), delayed: delayed.collect(), cooling: BTreeMap::new(), moving: BTreeSet::new() }
    }

    pub(super) fn export(&self, now: u64) -> Vec<Trigger> {
        let due = |place| {
            self.delayed.get(&place).map(|tick| tick.saturating_sub(now).max(1) as f32 / TICKS_PER_SECOND as f32)
        };
        let all = self.index.all.iter().enumerate();
        all.map(|(place, trigger)| Trigger { due: due(place), ..Trigger::clone(trigger) }).collect()
    }

    pub(super) fn is_waiting(&self) -> bool {
        !self.delayed.is_empty()
    }

    /// Keeps a tick from counting towards any delay.
    pub(super) fn postpone(&mut self) {
        self.delayed.values_mut().for_each(|tick| *tick += 1);
    }

    /// Whether any trigger refers to bodies by this name or tag.
    pub(super) fn uses(&self, word: &str) -> bool {
        self.index.all.iter().flat_map(|trigger| words::of(trigger)).any(|used| used == word)
    }

    /// What has been set off since the last step, in the scene's order.
    pub(super) fn due(&mut self, view: &mut View) -> Vec<Firing> {
        let (index, now) = (self.index.clone(), view.tick());
        self.cooling.retain(|_, ready| *ready > now);
        let timely = index.on_time.iter().filter(|(_, period)| now.is_multiple_of(*period));
        let mut due: Vec<Firing> = timely.map(|&(place, _)| Firing::new(place, Context::default())).collect();
        let waited = self.delayed.extract_if(.., |_, tick| *tick <= now);
        due.extend(waited.map(|(index, _)| Firing { index, context: Context::default(), has_waited: true }));
        if now.is_multiple_of(REST_EVERY) {
            due.extend(index.on_rest.iter().filter_map(|(place, word)| self.has_settled(*place, word, view)));
        }
        for TriggerCause { kind, credit, impulse } in view.take_causes() {
            let places = match &kind {
                TriggerCauseKind::Key(key) => index.on_key.get(key).cloned().unwrap_or_default(),
                TriggerCauseKind::Strike(body) => waiting_for(body, &index.on_strike).collect(),
                TriggerCauseKind::Break(body) => waiting_for(body, &index.on_break).collect(),
            };
            let context = Context { credit, impulse, ..Context::default() };
            let space = MAX_FIRINGS.saturating_sub(due.len());
            due.extend(places.into_iter().take(space).map(|place| Firing::new(place, context)));
        }
        if !index.on_touch.is_empty() {
            self.add_touches(&mut due, view);
        }
        due.sort_by_key(|firing| firing.index);
        due
    }

    fn add_touches(&self, due: &mut Vec<Firing>, view: &mut View) {
        let contacts: Vec<_> = view.new_contacts().iter().flat_map(|&contact| [contact, contact.reversed()]).collect();
        for contact in contacts {
            let (Some(touched), Some(visitor)) = (view.body(contact.touched), view.body(contact.visitor)) else {
                continue;
            };
            let mut tests = 0;
            let waiting = waiting_for(touched.description(), &self.index.on_touch).inspect(|_| tests += 1);
            let fitting = waiting.filter(|&place| {
                matches!(&self.index.all[place].when, Cause::Touch { by, impulse, .. }
                    if contact.impulse >= *impulse && by.as_ref().is_none_or(|word| visitor.is_called(word)))
            });
            due.extend(fitting.map(|place| {
                let credit = view.credit_of(&[contact.visitor, contact.touched]);
                Firing::new(place, Context { contact: Some(contact), credit, impulse: contact.impulse, is_host: false })
            }));
            if due.len() >= MAX_FIRINGS || !view.spend(tests) {
                break;
            }
        }
    }

    /// Sets a `rest` trigger off if its bodies were moving and no longer are.
    fn has_settled(&mut self, place: usize, word: &str, view: &mut View) -> Option<Firing> {
        let bodies = words::called(word, view)?;
        let least = REST_SPEED * view.screen_height();
        let moves =
            |body: BodyView| body.state().velocity.length() + body.state().spin.abs() * body.shape().reach() > least;
        if bodies.iter().filter_map(|&id| view.body(id)).any(moves) {
            self.moving.insert(place);
            return None;
        }
        let context = || Context { credit: view.credit_of(&bodies), ..Context::default() };
        self.moving.remove(&place).then(|| Firing::new(place, context()))
    }

    /// What a counter sets off by going from one value to another.
    pub(super) fn reached(&self, counter: &str, old: i32, new: i32, credit: Credit) -> Vec<Firing> {
        let waiting = self.index.on_count.get(counter).into_iter().flatten();
        let reached = waiting.filter(|&&(_, value)| value != old && (old.min(new)..=old.max(new)).contains(&value));
        reached.map(|&(place, _)| Firing::new(place, Context { credit, ..Context::default() })).collect()
    }

    pub(super) fn at_moment(&self, moment: Moment, credit: Credit) -> Vec<Firing> {
        let waiting = self.index.on_moment.get(&moment).into_iter().flatten();
        waiting.map(|&place| Firing::new(place, Context { credit, ..Context::default() })).collect()
    }

    /// Returns the trigger if it is to act now. If not, its condition fails, it is cooling down, or it waits.
    pub(super) fn admit(
        &mut self,
        firing: Firing,
        counters: &Counters,
        phase: Phase,
        view: &View,
    ) -> Option<Arc<Trigger>> {
        let Firing { index, context: Context { credit, .. }, has_waited } = firing;
        let trigger = self.index.all[index].clone();
        if has_waited {
            return Some(trigger);
        }
        let holds = |condition: &Condition| {
            condition.team.as_ref().is_none_or(|team| view.name_credit(credit).1.as_ref() == Some(team))
                && condition.phase.is_none_or(|wanted| wanted == phase)
                && condition.equal.iter().all(|(name, &value)| counters.value(name) == value)
                && condition.at_least.iter().all(|(name, &value)| counters.value(name) >= value)
                && condition.at_most.iter().all(|(name, &value)| counters.value(name) <= value)
        };
        let is_busy = self.delayed.contains_key(&index) || self.cooling.contains_key(&(index, credit.player));
        if is_busy || !trigger.condition.as_ref().is_none_or(holds) {
            return None;
        }
        self.cooling.extend(trigger.cooldown.map(|seconds| ((index, credit.player), view.tick() + ticks(seconds))));
        self.delayed.extend(trigger.delay.map(|seconds| (index, view.tick() + ticks(seconds))));
        trigger.delay.is_none().then_some(trigger)
    }
}

/// The triggers in a table that wait for this body, by its name or its tag.
fn waiting_for<'a>(body: &'a Body, table: &'a HashMap<String, Vec<usize>>) -> impl Iterator<Item = usize> + 'a {
    let words = body.name.iter().chain(body.tag.iter().filter(|_| body.tag != body.name));
    words.filter_map(|word| table.get(word)).flatten().copied()
}
