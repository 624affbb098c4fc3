//! Hiding and showing again the words that bodies carry. Only the look changes, unless they are to be erased.

use std::sync::Arc;

use ballroom_protocol::scene::{Body, Shape};

use super::{Core, bodies::BodyRecord};
use crate::moderation::Moderation;

impl Core {
    /// Hides the labels and bitmaps of those who are muted, and shows everyone else's.
    pub(crate) fn moderate(&mut self, moderation: &Moderation) {
        self.moderation = Arc::new(moderation.clone());
        let records = self.bodies.records().iter();
        let owned = records.filter_map(|record| {
            let owner = record.owner.filter(|_| has_words(&record.body))?;
            Some((record.id, Arc::clone(&record.body), record.label, moderation.mutes_owner(owner)))
        });
        for (id, body, label, is_muted) in owned.collect::<Vec<_>>() {
            let shape = if is_muted { filled(&body.shape) } else { body.shape.clone() };
            if is_muted && moderation.erases {
                match self.prepare_change(id, Body { label: None, shape, ..self.export_body(self.record(id)) }) {
                    Ok(plain) => self.change_body(plain),
                    Err(_) => self.remove_bodies(&[id]),
                }
                label.into_iter().for_each(|prop| self.props.remove(prop));
                continue;
            }
            self.bodies.restyle(id, |look| look.shape = shape);
            match (&body.label, label) {
                (_, Some(prop)) if is_muted => self.props.remove(prop),
                (Some(text), _) => self.show_label(id, text.clone(), body.color),
                (None, _) => {}
            }
        }
        self.refresh_name_labels();
    }

    pub(super) fn hides_words_of(&self, record: &BodyRecord) -> bool {
        has_words(&record.body) && record.owner.is_some_and(|owner| self.moderation.mutes_owner(owner))
    }

    /// A figure writes its player's name above itself on each step, but a paused room takes none.
    fn refresh_name_labels(&mut self) {
        let named = self.bodies.records().iter().filter(|record| record.label.is_some() && record.body.label.is_none());
        let labels = named.filter_map(|record| {
            let player = self.players.present.get(&record.avatar_of?)?;
            Some((record.id, player.name.clone(), player.color))
        });
        for (id, name, color) in labels.collect::<Vec<_>>() {
            self.show_label(id, name, Some(color));
        }
    }
}

fn has_words(body: &Body) -> bool {
    body.label.is_some() || matches!(body.shape, Shape::Bitmap { .. })
}

/// A bitmap as the plain rectangle that it lies in. Any other shape is left as it is.
fn filled(shape: &Shape) -> Shape {
    let Shape::Bitmap { rows, cell } = shape else { return shape.clone() };
    let columns = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    Shape::Box([columns, rows.len()].map(|cells| cells as f32 * cell))
}
