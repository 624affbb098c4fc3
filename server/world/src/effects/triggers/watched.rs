//! Which bodies a scene's triggers care about.

use std::collections::BTreeSet;

use ballroom_protocol::scene::{Action, Body, Cause, Scene, Trigger};

use super::{TOUCHED, VISITOR};

/// The bodies that a scene's triggers care about, which the room must know as it adds them.
#[derive(Clone, Default)]
pub(crate) struct Watched {
    /// Those whose contacts the engine must report.
    pub(crate) touches: Words,
    /// Those whose start an export must keep.
    pub(crate) respawns: Words,
}

/// Names and tags.
#[derive(Clone, Default)]
pub(crate) struct Words {
    words: BTreeSet<String>,
    anything: bool,
}

impl Words {
    pub(crate) fn includes(&self, body: &Body) -> bool {
        self.anything || [&body.name, &body.tag].into_iter().flatten().any(|word| self.words.contains(word))
    }
}

impl Watched {
    pub(crate) fn by(scene: &Scene) -> Self {
        let mut watched = Self::default();
        for Trigger { when, actions } in &scene.triggers {
            let (touched, visitor) = match when {
                Cause::Touch { body, by } => (Some(body), by.as_ref()),
                _ => (None, None),
            };
            watched.touches.words.extend(touched.cloned());
            for action in actions {
                let word = match action {
                    Action::Respawn(word) if word == TOUCHED => touched,
                    Action::Respawn(word) if word == VISITOR => visitor,
                    Action::Respawn(word) => Some(word),
                    _ => continue,
                };
                watched.respawns.anything |= word.is_none();
                watched.respawns.words.extend(word.cloned());
            }
        }
        watched
    }
}
