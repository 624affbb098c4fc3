//! Which bodies touch, and when that begins and ends.

use foldhash::{HashMap, HashSet};
use glam::Vec2;

use super::Engine;
use crate::{
    BodyHandle, Kind, TICK,
    lanes::each_lane,
    solver::{AnyRow, flag},
    tier::Tier,
};

/// Two things that touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// One body; the sensor, if there is one.
    pub a: BodyHandle,
    /// The other, or `None` for a wall.
    pub b: Option<BodyHandle>,
    /// Where they touch.
    pub point: Vec2,
    /// From `a` towards `b`.
    pub normal: Vec2,
    /// Metres a second at which they met. Known only for a sensor, or where a body reports its contacts.
    pub speed: f32,
    /// Whether `a` is a sensor, so that they only overlap.
    pub sensor: bool,
}

/// A change in what touches a sensor, or a body that reports its contacts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ContactEvent {
    /// They touched in this tick, and not in the one before.
    Began(Contact),
    /// They no longer touch. This is the contact as it began, and either body may have been removed.
    Ended(Contact),
}

/// The two bodies, in order.
type PairKey = (Option<BodyHandle>, Option<BodyHandle>);

impl Contact {
    fn key(&self) -> PairKey {
        (self.b.min(Some(self.a)), self.b.max(Some(self.a)))
    }
}

#[derive(Clone, Default)]
pub(super) struct Events {
    pub reporters: usize,
    /// What has touched in the steps of this tick so far, and the sensors that have had a turn.
    found: Vec<Contact>,
    sensed: HashSet<BodyHandle>,
    /// Bodies that woke after the tick's first step.
    pub woken: HashSet<BodyHandle>,
    /// Each contact as it began, and whether this tick has seen it yet.
    touching: HashMap<PairKey, (Contact, bool)>,
    latest: Vec<ContactEvent>,
}

impl Events {
    pub fn clear(&mut self) {
        self.latest.clear();
    }

    pub fn are_touching(&self, a: BodyHandle, b: BodyHandle) -> bool {
        self.touching.contains_key(&(Some(a.min(b)), Some(a.max(b))))
    }

    /// Compares what touches now with what did. A contact that `goes_unseen` has not ended.
    fn compare(&mut self, now: Vec<Contact>, goes_unseen: impl Fn(&Contact) -> bool) {
        let mut began = Vec::new();
        for contact in now {
            self.touching.entry(contact.key()).and_modify(|(_, is_seen)| *is_seen = true).or_insert_with(|| {
                began.push(contact);
                (contact, true)
            });
        }
        let ended = self.touching.extract_if(|_, (contact, is_seen)| !std::mem::take(is_seen) && !goes_unseen(contact));
        let mut ended: Vec<Contact> = ended.map(|(_, (contact, _))| contact).collect();
        // The table's own order differs from run to run.
        ended.sort_unstable_by_key(Contact::key);
        began.sort_unstable_by_key(Contact::key);
        self.latest
            .extend(ended.into_iter().map(ContactEvent::Ended).chain(began.into_iter().map(ContactEvent::Began)));
    }
}

impl Engine {
    /// What began and ended in the last tick.
    pub fn contact_events(&self) -> &[ContactEvent] {
        &self.events.latest
    }

    /// Every pair of parts that touched in the last step and is awake. Sensors are left out.
    pub fn contacts(&self) -> Vec<Contact> {
        let rows = self.solver.groups().flat_map(|group| group.rows());
        rows.flat_map(|row| {
            each_lane(row.status.touched & row.status.prepared).filter_map(|lane| self.contact_in(row, lane))
        })
        .collect()
    }

    fn contact_in(&self, row: &AnyRow, lane: usize) -> Option<Contact> {
        let [first, second] = row.parts_in(lane).map(|part| &self.parts[part]);
        if !self.contains(first.body) || !self.contains(second.body) {
            return None;
        }
        let normal = row.normal.get(lane);
        let nearest = row.points.iter().min_by(|a, b| a.base_separation[lane].total_cmp(&b.base_separation[lane]))?;
        // A body that bounced has moved on, so the spot is taken on the other if that cannot move.
        let side = usize::from(first.kind == Kind::Dynamic && second.kind != Kind::Dynamic);
        let point = self.slots.frame[row.bodies.slots_in(lane)[side]].origin + nearest.anchor(lane, side, normal);
        let speed = if row.status.reported { row.closing[lane] } else { 0.0 };
        let (a, b, normal) =
            if first.wall.is_some() { (second.body, None, -normal) } else { (first.body, Some(second.body), normal) };
        Some(Contact { a, b, point, normal, speed, sensor: false })
    }

    /// Notes what touched in a tier's step of `seconds`.
    pub(super) fn collect_contacts(&mut self, tier: Tier, seconds: f32) {
        let mut found = std::mem::take(&mut self.events.found);
        if self.events.reporters > 0 {
            for row in self.groups_in(tier).flat_map(|group| group.rows()).filter(|row| row.status.reported) {
                let touched = row.flagged(flag::REPORTED).filter(|lane| row.status.touched & 1 << lane != 0);
                found.extend(touched.filter_map(|lane| self.contact_in(row, lane)));
            }
        }
        let sensed = self.sense_in_turn(seconds, &mut found);
        self.events.sensed.extend(sensed);
        self.events.found = found;
    }

    /// Turns what the tick's steps found into events.
    pub(super) fn report_contacts(&mut self) {
        if self.stats.steps == 0 {
            self.collect_contacts(Tier::Base, TICK);
        }
        let (found, sensed) = (std::mem::take(&mut self.events.found), std::mem::take(&mut self.events.sensed));
        // Sleepers' contacts are out of the solver, but they touch as they did.
        let woken = std::mem::take(&mut self.events.woken);
        let sleeps =
            |body| woken.contains(&body) || self.bodies.get(body).is_some_and(|body| !body.activity.is_awake());
        self.events.compare(found, |contact| {
            if contact.sensor {
                self.sensors.all.contains(&contact.a) && !sensed.contains(&contact.a)
            } else {
                sleeps(contact.a) && contact.b.is_none_or(sleeps)
            }
        });
    }
}
