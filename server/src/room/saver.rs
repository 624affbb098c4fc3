//! Decides when a room is saved, and confirms each edit once the store has it.

use std::sync::Arc;

use ballroom_protocol::BodyId;
use ballroom_protocol::message::Refused;
use parking_lot::Mutex;

use super::request::Reply;
use super::stored::LoggedEdit;
use super::{Room, RoomId};
use crate::pool::PULSE_RATE;
use crate::refusal::not_saved;
use crate::services::Services;
use crate::store::{Change, Store, encode};

/// Pulses between saves of a moving room. With the time that a write takes, a crash loses under 2 s of motion.
const GAP: u64 = PULSE_RATE * 5 / 4;

/// The same when nothing outlasts the process, and a save serves only to recover from a panic.
const GAP_IN_MEMORY: u64 = PULSE_RATE * 30;

/// The most logged edits that may wait for the disk. Any more wait for the next save.
const MOST_LOGGING: usize = 1024;

/// What the storage thread reports back.
#[derive(Default)]
struct Progress {
    is_saving: bool,
    logging: usize,
    /// The store may lack something, so the log cannot be trusted until a save has succeeded.
    has_failed: bool,
}

pub struct Saver {
    room: RoomId,
    store: Store,
    gap: u64,
    due_pulse: u64,
    has_changed: bool,
    has_new_scene: bool,
    is_edited: bool,
    /// Answered by the next save.
    waiting: Vec<(Option<BodyId>, Reply)>,
    progress: Arc<Mutex<Progress>>,
}

impl Saver {
    pub fn new(room: RoomId, services: &Services) -> Self {
        Self {
            room,
            store: services.store.clone(),
            gap: if services.is_durable { GAP } else { GAP_IN_MEMORY },
            due_pulse: 0,
            has_changed: false,
            has_new_scene: false,
            is_edited: false,
            waiting: Vec::new(),
            progress: Arc::default(),
        }
    }

    pub fn is_edited(&self) -> bool {
        self.is_edited
    }

    pub fn note_change(&mut self) {
        self.has_changed = true;
    }

    pub fn note_edit(&mut self) {
        (self.has_changed, self.is_edited) = (true, true);
    }

    pub fn note_new_scene(&mut self) {
        (self.has_new_scene, self.is_edited) = (true, false);
    }

    pub fn confirm_by_save(&mut self, id: Option<BodyId>, reply: Reply) {
        self.waiting.push((id, reply));
    }

    pub fn refuse_waiting(&mut self, reason: &Refused) {
        self.waiting.drain(..).for_each(|(_, reply)| reply.send(Err(reason.clone())));
    }

    pub fn confirm_by_log(&mut self, edit: LoggedEdit, id: Option<BodyId>, reply: Reply) {
        let mut progress = self.progress.lock();
        // The log is replayed on the stored save, so it cannot follow an edit that is still waiting for its own.
        if progress.has_failed || progress.logging >= MOST_LOGGING || !self.waiting.is_empty() {
            return self.waiting.push((id, reply));
        }
        progress.logging += 1;
        let progress = self.progress.clone();
        self.store.submit(
            &self.room,
            move || Change::Append(encode(&edit)),
            move |result| {
                let mut progress = progress.lock();
                progress.logging -= 1;
                progress.has_failed |= result.is_err();
                reply.send(result.map(|()| id).map_err(not_saved));
            },
        );
    }

    fn is_due(&self, pulse: u64) -> bool {
        let progress = self.progress.lock();
        let is_stale = (self.has_changed || progress.has_failed) && pulse >= self.due_pulse;
        !progress.is_saving && (is_stale || !self.waiting.is_empty())
    }
}

impl Room {
    /// Saves if it is time or an edit is waiting, but never while the last save is still being written.
    pub(super) fn save_if_due(&mut self, pulse: u64) {
        if !self.is_in_debt && self.saver.is_due(pulse) {
            self.saver.due_pulse = pulse + self.saver.gap;
            self.save(false);
        }
    }

    pub(super) fn save(&mut self, is_last: bool) {
        let save = self.save_later(is_last);
        let saver = &mut self.saver;
        let mut progress = saver.progress.lock();
        let may_lack_scene = std::mem::take(&mut saver.has_new_scene) || progress.has_failed || progress.is_saving;
        let scene = may_lack_scene.then(|| self.source.clone());
        (progress.is_saving, saver.has_changed) = (true, false);

        let (waiting, progress) = (std::mem::take(&mut saver.waiting), saver.progress.clone());
        let change = move || Change::Save { scene: scene.as_ref().map(encode), save: save() };
        saver.store.submit(&saver.room, change, move |result| {
            let mut progress = progress.lock();
            (progress.is_saving, progress.has_failed) = (false, result.is_err());
            for (id, reply) in waiting {
                reply.send(result.clone().map(|()| id).map_err(not_saved));
            }
        });
    }
}
