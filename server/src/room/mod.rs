//! One room: a world, the people in it, its history and its saves.
//!
//! A [`Room`] has no clock and no sockets. Its runner hands it requests and pulses on a pool thread, and everyone else
//! reaches it through a [`RoomHandle`].

mod bookmarks;
mod chapter;
mod charter;
mod commands;
mod door;
mod guest_quota;
mod handle;
mod id;
mod meter;
mod output;
mod owner;
mod request;
mod runner;
mod saver;
mod seats;
mod stored;
mod successor;
#[cfg(test)]
mod tests;
mod timeline;
mod venue;

use std::sync::Arc;

use ballroom_protocol::PlayerId;
use ballroom_protocol::message::{Refused, State};
use ballroom_world::{World, WorldSnapshot};

pub use charter::Charter;
pub use handle::RoomHandle;
pub use id::RoomId;
pub use owner::{Owner, read_scene};
pub use request::{Reply, Request};
pub use stored::{decode_charter, scene_digest};
pub use timeline::Recording;
pub use venue::{Act, Arrival, Letter, Line, Mailbox, SocketId, Venue};

use crate::keys::KeyHash;
use crate::refusal::busy;
use crate::services::Services;
use crate::source::SceneSource;
use meter::Meter;
use saver::Saver;
use seats::Seats;
use successor::Awaited;
use timeline::Timeline;

pub struct Room {
    pub id: RoomId,
    pub charter: Charter,
    services: Arc<Services>,
    owner: Owner,
    source: SceneSource,
    timeline: Timeline,
    /// The timeline that is about to take its place.
    awaited: Option<Awaited>,
    seats: Seats,
    saver: Saver,
    meter: Meter,
    /// Whether its owner's rooms have used up their share of the CPU. It still answers, but neither steps nor saves.
    is_in_debt: bool,
    /// Whether it is about to stop, and so starts nothing slow.
    is_stopping: bool,
    /// The part of a step that slow motion has saved up.
    step_credit: f32,
    /// Whether anything that a viewer sees may have changed since the last snapshot.
    has_changed: bool,
    /// The players' commands applied since the last snapshot.
    applied: Vec<(PlayerId, u64)>,
}

impl Room {
    /// A room that has never run.
    pub fn new(
        id: RoomId,
        host_key: KeyHash,
        source: SceneSource,
        mut owner: Owner,
        services: Arc<Services>,
    ) -> Result<Self, Refused> {
        let scene = read_scene(&source)?;
        let mut charter = Charter::new(host_key, scene_digest(&source, &scene));
        let world = owner.build(&source, &scene, charter.first_body)?;
        charter.hosts_weight = world.weight();
        Ok(Self::around(world, id, charter, source, owner, services))
    }

    fn around(
        world: World,
        id: RoomId,
        charter: Charter,
        source: SceneSource,
        owner: Owner,
        services: Arc<Services>,
    ) -> Self {
        let mut timeline = Timeline::new(world);
        timeline.set_paused(charter.paused);
        Self {
            saver: Saver::new(id.clone(), &services),
            timeline,
            awaited: None,
            seats: Seats::default(),
            meter: Meter::default(),
            is_in_debt: false,
            is_stopping: false,
            step_credit: 0.0,
            has_changed: true,
            applied: Vec::new(),
            id,
            charter,
            services,
            owner,
            source,
        }
    }

    fn world(&self) -> &World {
        self.timeline.world()
    }

    /// Lets one sixtieth of a second pass. Answers whether the world moved.
    fn pass_time(&mut self) -> bool {
        self.meter.pass_time();
        if !self.charter.paused && !self.is_in_debt {
            self.step_credit += self.charter.speed;
        }
        let is_due = self.step_credit >= 1.0;
        if is_due {
            self.step_credit -= 1.0;
            self.step();
        }
        is_due
    }

    fn step(&mut self) {
        self.timeline.step();
        self.charter.tick += 1;
        self.note_change();
    }

    /// For what takes as long as many steps.
    fn check_solvency(&self) -> Result<(), Refused> {
        if self.is_stopping { Err(busy()) } else { self.owner.visitor.check_room_time() }
    }

    fn prepare_to_stop(&mut self) {
        self.is_stopping = true;
        self.give_up_waiting(busy());
    }

    fn note_change(&mut self) {
        self.has_changed = true;
        self.saver.note_change();
    }

    pub fn state(&self) -> State {
        State { tick: self.charter.tick, bodies: self.world().body_states() }
    }

    pub fn still(&self) -> WorldSnapshot {
        self.world().snapshot()
    }

    pub fn recording(&self) -> Recording {
        self.timeline.recording()
    }
}
