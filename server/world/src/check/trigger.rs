//! Checks of one trigger.

use ballroom_protocol::scene::{Action, Cause, Scene, Trigger};

use super::{Names, template, values::*};
use crate::effects::triggers::{TOUCHED, VISITOR};

const ACTIONS: usize = 16;

pub(super) fn trigger(trigger: &Trigger, scene: &Scene, names: &Names) -> Checked {
    let counter = |key, name: &String| match scene.counters.iter().any(|counter| counter.name == *name) {
        true => Ok(()),
        false => fault(key, format!("no counter is named {name:?}")),
    };
    let group = |key, word: &String| match names.is_name_or_tag(word) {
        true => Ok(()),
        false => fault(key, format!("no body has the name or tag {word:?}; if one will, list it in `absent`")),
    };
    let touch_only = |key| match trigger.when {
        Cause::Touch { .. } => Ok(()),
        _ => fault(key, "only a trigger that a touch sets off can do this"),
    };
    let chosen =
        |key, word: &String| if word == VISITOR || word == TOUCHED { touch_only(key) } else { group(key, word) };

    let cause = match &trigger.when {
        Cause::Touch { body, by } => {
            table("touch", group("body", body).and(by.as_ref().map_or(Ok(()), |by| group("by", by))))
        }
        Cause::Reach { counter: name, .. } => table("reach", counter("counter", name)),
        Cause::Every(seconds) => number("every", *seconds, PERIOD),
    };
    table("when", cause)?;
    list("do", &trigger.actions, ACTIONS, |action| match action {
        Action::Add { counter: name, .. } => table("add", counter("counter", name)),
        Action::Set { counter: name, .. } => table("set", counter("counter", name)),
        Action::Record { counter: name, of } => table("record", counter("counter", name).and(counter("of", of))),
        Action::Kick(speed) => touch_only("kick").and(number("kick", *speed, SPEED)),
        Action::Flash(seconds) => touch_only("flash").and(number("flash", *seconds, PERIOD)),
        Action::Respawn(word) => chosen("respawn", word),
        Action::Remove(word) => chosen("remove", word),
        Action::Spawn { body, spread } => {
            table("spawn", table("body", template(body, scene)).and(number("spread", *spread, 0.0..=7.0)))
        }
        Action::Firework(at) => numbers("firework", *at, PLACE),
        Action::Say(words) => text("say", words, SENTENCE_LENGTH),
    })
}
