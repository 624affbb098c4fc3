//! The names and tags by which triggers refer to bodies.

use std::collections::BTreeSet;

use ballroom_protocol::scene::{Action, Cause, Scene, Trigger};

use crate::core::Watched;

/// Stands for the body that did the touching.
pub(super) const VISITOR: &str = "visitor";
/// Stands for the body that was touched.
pub(super) const TOUCHED: &str = "touched";

/// Notes the bodies whose contacts a trigger waits for, and those that it may respawn.
pub(super) fn watch(trigger: &Trigger, watched: &mut Watched) {
    let [touched, visitor] = touch_words(trigger);
    if touched.is_some() {
        watched.contacts.add(touched);
    }
    for action in &trigger.actions {
        if let Action::Respawn(word) = action {
            watched.starts.add(match word.as_str() {
                TOUCHED => touched,
                VISITOR => visitor,
                _ => Some(word),
            });
        }
    }
}

/// Returns the words that a scene's triggers use, and none of its bodies has.
pub(super) fn absent(scene: &Scene) -> Vec<String> {
    let mut absent = BTreeSet::new();
    for trigger in &scene.triggers {
        absent.extend(touch_words(trigger).into_iter().flatten());
        absent.extend(trigger.actions.iter().filter_map(|action| match action {
            Action::Respawn(word) | Action::Remove(word) if word != VISITOR && word != TOUCHED => Some(word),
            _ => None,
        }));
    }
    for word in scene.bodies.iter().flat_map(|body| [&body.name, &body.tag]).flatten() {
        absent.remove(word);
    }
    absent.into_iter().cloned().collect()
}

/// Returns the words for the touched body and for its visitor.
fn touch_words(trigger: &Trigger) -> [Option<&String>; 2] {
    match &trigger.when {
        Cause::Touch { body, by } => [Some(body), by.as_ref()],
        Cause::Reach { .. } | Cause::Every(_) => [None; 2],
    }
}
