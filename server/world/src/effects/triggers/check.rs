//! Checks of a scene's counters and triggers.

use std::collections::HashSet;

use ballroom_protocol::scene::{Action, Cause, Scene, Trigger};

use super::words::{TOUCHED, VISITOR};
use crate::check::{Checked, Checker, SENTENCE_LENGTH, fault, list, table, text, unique};

const MAX_ACTIONS: usize = 16;

pub(super) fn counters_and_triggers(checker: &Checker) -> Checked {
    let Checker { scene, limits, origin, .. } = *checker;
    let mut counters = HashSet::new();
    list("counters", &scene.counters, limits.parts, |item| unique(&mut counters, &item.name).and(origin.ranges(item)))?;
    let tags = if scene.triggers.is_empty() { HashSet::new() } else { tags(scene) };
    list("triggers", &scene.triggers, limits.parts, |item| trigger(item, checker, &counters, &tags))
}

/// Returns the tags that bodies have or will have, and the words that the scene lists as absent.
fn tags(scene: &Scene) -> HashSet<&str> {
    let actions = scene.triggers.iter().flat_map(|trigger| &trigger.actions);
    let spawned =
        actions.filter_map(|action| if let Action::Spawn { body, .. } = action { Some(&**body) } else { None });
    let bodies = scene.bodies.iter().chain(scene.fills.iter().map(|fill| &fill.body)).chain(&scene.avatar);
    let tags = bodies.chain(spawned).filter_map(|body| body.tag.as_deref());
    tags.chain(scene.absent.iter().map(String::as_str)).collect()
}

fn trigger(trigger: &Trigger, checker: &Checker, counters: &HashSet<&str>, tags: &HashSet<&str>) -> Checked {
    let counter = |key, name: &str| match counters.contains(name) {
        true => Ok(()),
        false => fault(key, format!("no counter is named {name:?}")),
    };
    let group = |key, word: &str| match checker.names.contains(word) || tags.contains(word) {
        true => Ok(()),
        false => fault(key, format!("no body has the name or tag {word:?}; if one will, list it in `absent`")),
    };
    let touch_only = |key| match trigger.when {
        Cause::Touch { .. } => Ok(()),
        Cause::Reach { .. } | Cause::Every(_) => fault(key, "only a trigger that a touch sets off can do this"),
    };
    let chosen = |key, word: &str| if word == VISITOR || word == TOUCHED { touch_only(key) } else { group(key, word) };

    let cause = match &trigger.when {
        Cause::Touch { body, by } => {
            table("touch", group("body", body).and(by.as_ref().map_or(Ok(()), |by| group("by", by))))
        }
        Cause::Reach { counter: name, .. } => table("reach", counter("counter", name)),
        Cause::Every(_) => checker.origin.ranges(&trigger.when),
    };
    table("when", cause)?;
    list("do", &trigger.actions, MAX_ACTIONS, |action| {
        match action {
            Action::Add { counter: name, .. } => table("add", counter("counter", name)),
            Action::Set { counter: name, .. } => table("set", counter("counter", name)),
            Action::Record { counter: name, of } => table("record", counter("counter", name).and(counter("of", of))),
            Action::Kick(_) => touch_only("kick"),
            Action::Flash(_) => touch_only("flash"),
            Action::Respawn(word) => chosen("respawn", word),
            Action::Remove(word) => chosen("remove", word),
            Action::Spawn { body, .. } => table("spawn", table("body", checker.template(body))),
            Action::Firework(_) => Ok(()),
            Action::Say(words) => text("say", words, SENTENCE_LENGTH),
        }?;
        checker.origin.ranges(action)
    })
}
