//! Which bodies touch, and when that begins and ends.

use std::collections::BTreeSet;

use foldhash::HashMap;
use glam::Vec2;

use super::Engine;
use crate::{
    BodyHandle, BodySpec, Kind,
    lanes::each_lane,
    solver::{AnyRow, flag},
};

/// Pieces that sensors may look at in one step, beyond four for each part. Only sensors piled on one spot need more.
const SENSING_BUDGET: usize = 50_000;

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
    /// They touched in this step, and not in the one before.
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
    sensors: BTreeSet<BodyHandle>,
    /// The sensor whose turn is first, if the last step ran out of budget.
    next_sensor: Option<BodyHandle>,
    reporters: usize,
    /// Each contact as it began, and whether this step has seen it yet.
    touching: HashMap<PairKey, (Contact, bool)>,
    latest: Vec<ContactEvent>,
}

impl Events {
    pub fn clear(&mut self) {
        self.latest.clear();
    }

    pub fn watch(&mut self, body: BodyHandle, spec: &BodySpec) {
        self.sensors.extend(spec.sensor.then_some(body));
        self.reporters += usize::from(spec.report_contacts);
    }

    pub fn unwatch(&mut self, body: BodyHandle, spec: &BodySpec) {
        self.sensors.remove(&body);
        self.reporters -= usize::from(spec.report_contacts);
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
    /// What began and ended in the last step.
    pub fn contact_events(&self) -> &[ContactEvent] {
        &self.events.latest
    }

    /// Every pair of parts that touched in the last step and is awake. Sensors are left out.
    pub fn contacts(&self) -> Vec<Contact> {
        let rows = self.solver.groups().flat_map(|group| group.rows());
        rows.flat_map(|row| each_lane(row.status.touched).filter_map(|lane| self.contact_in(row, lane))).collect()
    }

    fn contact_in(&self, row: &AnyRow, lane: usize) -> Option<Contact> {
        let [first, second] = row.parts_in(lane).map(|part| &self.parts[part]);
        if !self.contains(first.body) || !self.contains(second.body) {
            return None;
        }
        let normal = row.normal.get(lane);
        let nearest = row.points.iter().min_by(|a, b| a.base_gap[lane].total_cmp(&b.base_gap[lane]))?;
        // A body that bounced has moved on, so the spot is taken on the other if that cannot move.
        let side = usize::from(first.kind == Kind::Dynamic && second.kind != Kind::Dynamic);
        let point = self.slots.frame[row.slots_in(lane)[side]].origin + nearest.anchor(lane, side, normal);
        let speed = if row.status.reported { row.closing[lane] } else { 0.0 };
        let (a, b, normal) =
            if first.wall { (second.body, None, -normal) } else { (first.body, Some(second.body), normal) };
        Some(Contact { a, b, point, normal, speed, sensor: false })
    }

    pub(super) fn report_touches(&mut self) {
        if self.events.reporters == 0 && self.events.sensors.is_empty() && self.events.touching.is_empty() {
            return;
        }
        let mut now = Vec::with_capacity(self.events.touching.len());
        for row in self.solver.groups().flat_map(|group| group.rows()).filter(|row| row.status.reported) {
            let touched = row.flagged(flag::REPORTED).filter(|lane| row.status.touched & 1 << lane != 0);
            now.extend(touched.filter_map(|lane| self.contact_in(row, lane)));
        }
        let unvisited = self.sense_in_turn(&mut now);
        self.events.next_sensor = unvisited.first().copied();
        let unvisited = BTreeSet::from_iter(unvisited);

        // Sleepers' contacts are out of the solver, but they touch as they did.
        let sleeps = |body| self.bodies.get(body).is_some_and(|body| !body.rest.is_awake());
        self.events.compare(now, |contact| {
            if contact.sensor {
                unvisited.contains(&contact.a)
            } else {
                sleeps(contact.a) && contact.b.is_none_or(sleeps)
            }
        });
    }

    /// Returns the sensors that must wait for the next step, in their turn.
    fn sense_in_turn(&self, found: &mut Vec<Contact>) -> Vec<BodyHandle> {
        let (sensors, mut budget) = (&self.events.sensors, SENSING_BUDGET + 4 * self.parts.list.len());
        let mut turns: Vec<BodyHandle> = sensors.iter().copied().collect();
        turns.rotate_left(self.events.next_sensor.map_or(0, |next| sensors.range(..next).count()));
        let mut turns = turns.into_iter();
        while budget > 0
            && let Some(sensor) = turns.next()
        {
            budget = budget.saturating_sub(self.sense(sensor, found));
        }
        turns.collect()
    }

    /// Finds each solid body that overlaps a sensor, or whose centre went right through it in this step.
    /// Returns how many pieces it looked at.
    fn sense(&self, handle: BodyHandle, found: &mut Vec<Contact>) -> usize {
        let mut looked_at = 0;
        let sensor = &self.bodies[handle];
        let frame = self.shape_frame(sensor);
        for piece in sensor.spec.shape.pieces() {
            self.each_piece_near(piece.bounds(frame).grown(self.index.slack), |other, body, other_piece| {
                looked_at += 1;
                let both_fixed = sensor.spec.kind == Kind::Fixed && body.spec.kind == Kind::Fixed;
                if body.spec.sensor || both_fixed || !sensor.spec.filter.admits(body.spec.filter) {
                    return;
                }
                let touch = crate::collide::overlap_pieces(piece, frame, other_piece, self.shape_frame(body));
                let crossing = || {
                    let [from, to] = [0.0, 1.0]
                        .map(|share| self.frame_during(body.slot, share).to_world(other_piece.centre - body.pivot));
                    let (share, normal) = piece.entry(frame.to_local(from), frame.to_local(to), 0.0)?;
                    Some((from.lerp(to, share), frame.rotation.rotate(normal)))
                };
                if let Some((point, normal)) = touch.map(|touch| (touch.point, touch.normal)).or_else(crossing) {
                    let speed = (self.velocity_at(handle, point) - self.velocity_at(other, point)).dot(normal).abs();
                    found.push(Contact { a: handle, b: Some(other), point, normal, speed, sensor: true });
                }
            });
        }
        looked_at
    }
}
