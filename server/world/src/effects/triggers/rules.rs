//! A scene's triggers, indexed by what sets them off.

use ballroom_protocol::scene::{Cause, Trigger};
use foldhash::HashMap;

use crate::{
    core::{NewContact, View},
    math::ticks,
};

/// Triggers run on one tick. Two that set each other off would otherwise never stop.
pub(super) const MAX_FIRINGS: usize = 4_096;

/// A rule that has been set off, and the touch that did it.
pub(super) type Firing = (usize, Option<NewContact>);

pub(super) struct Rules {
    pub(super) all: Vec<Trigger>,
    /// For a name or tag, the rules that wait for a touch of it, each with the visitor that it wants.
    on_touch: HashMap<String, Vec<(usize, Option<String>)>>,
    /// For a counter, the rules that wait for it, each with its value.
    on_count: HashMap<String, Vec<(usize, i32)>>,
    /// Each with its period in ticks.
    on_time: Vec<(usize, u64)>,
}

impl Rules {
    pub(super) fn new(all: &[Trigger]) -> Self {
        let mut rules =
            Self { all: all.to_vec(), on_touch: HashMap::default(), on_count: HashMap::default(), on_time: Vec::new() };
        for (index, rule) in all.iter().enumerate() {
            match rule.when.clone() {
                Cause::Touch { body, by } => rules.on_touch.entry(body).or_default().push((index, by)),
                Cause::Reach { counter, value } => rules.on_count.entry(counter).or_default().push((index, value)),
                Cause::Every(seconds) => rules.on_time.push((index, ticks(seconds))),
            }
        }
        rules
    }

    /// What this tick's touches and time set off, in the scene's order.
    pub(super) fn due(&self, view: &mut View) -> Vec<Firing> {
        let timely = self.on_time.iter().filter(|(_, period)| view.tick().is_multiple_of(*period));
        let mut due: Vec<Firing> = timely.map(|&(index, _)| (index, None)).collect();
        let contacts: Vec<_> = view.new_contacts().iter().flat_map(|&contact| [contact, contact.reversed()]).collect();
        for contact in contacts {
            let (Some(touched), Some(visitor)) = (view.body(contact.touched), view.body(contact.visitor)) else {
                continue;
            };
            let mut tests = 0;
            let waiting = touched.words().filter_map(|word| self.on_touch.get(word)).flatten().inspect(|_| tests += 1);
            let fitting = waiting.filter(|(_, by)| by.as_ref().is_none_or(|word| visitor.is_called(word)));
            due.extend(fitting.map(|&(index, _)| (index, Some(contact))));
            if due.len() >= MAX_FIRINGS || !view.spend(tests) {
                break;
            }
        }
        due.sort_by_key(|&(index, _)| index);
        due
    }

    /// What a counter sets off by going from one value to another.
    pub(super) fn reached(&self, counter: &str, old: i32, new: i32) -> impl Iterator<Item = Firing> {
        let waiting = self.on_count.get(counter).into_iter().flatten();
        let reached =
            waiting.filter(move |&&(_, value)| value != old && (old.min(new)..=old.max(new)).contains(&value));
        reached.map(|&(index, _)| (index, None))
    }
}
