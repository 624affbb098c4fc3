//! What happens at the edge of the world, or of a region. The engine bounces; wrap, remove and respawn are here.
//!
//! Bodies that are jointed together leave and come back as one [`Group`]. A lone body is a group of one.

mod group;
mod regions;

use ballroom_physics::{Bounds, Kinematics};
use ballroom_protocol::{
    BodyId,
    scene::{Body, Boundary, Nozzle},
};
use foldhash::HashSet;
use glam::Vec2;

use self::group::Group;
pub(super) use self::regions::{RegionIndex, Regions, walls};
use super::{
    Core,
    bodies::{BodyRecord, as_state, start_of},
};
use crate::math::direction;

impl Core {
    pub(super) fn step_boundaries(&mut self) {
        let mut escaped: Vec<BodyId> = self.engine.escaped().iter().map(|&handle| self.id_of(handle)).collect();
        escaped.sort_unstable();
        let (mut seen, mut removed) = (HashSet::default(), Vec::new());
        for id in escaped {
            let Some(group) = self.group_of(id, &mut seen).filter(Group::can_leave) else { continue };
            // Its oldest body decides which region a group obeys.
            let region = self.regions.get(self.record(group.members[0]).region);
            let (bounds, extent) = (Bounds::new(region.min.into(), region.max.into()), self.extent(&group));
            if bounds.intersects(extent) {
                continue;
            }
            match (region.boundary, region.nozzle) {
                (Boundary::Bounce, _) => {}
                (Boundary::Wrap, _) => self.wrap(&group, extent, bounds),
                (Boundary::Remove, _) => removed.extend(group.members),
                (Boundary::Respawn, Some(nozzle)) if group.rails.is_empty() => self.emit(&group, nozzle),
                (Boundary::Respawn, _) => self.restart(&group, group.members[0]),
            }
        }
        self.remove_and_report(&removed);
    }

    /// Puts bodies back at their start, each with its group. Returns how many bodies that involved.
    pub(super) fn respawn_groups(&mut self, ids: &[BodyId]) -> usize {
        let (mut seen, mut count) = (HashSet::default(), 0);
        for &id in ids {
            if let Some(group) = self.group_of(id, &mut seen) {
                self.restart(&group, id);
                count += group.members.len();
            }
        }
        count
    }

    /// Brings a group in at the opposite edge, as far outside it as it has travelled beyond this one.
    fn wrap(&mut self, group: &Group, extent: Bounds, region: Bounds) {
        let (least, period) = (region.min - extent.size(), region.size() + extent.size());
        let shift = -((extent.min - least) / period).floor() * period;
        if group.can_shift_by(shift) {
            self.move_group(group, |state| Kinematics { position: state.position + shift, ..state });
        }
    }

    /// Puts each body back at its own start. If their joints would not hold there, as when a player has tied two
    /// bodies that started far apart, the group keeps its present form and goes to `leader`'s start.
    fn restart(&mut self, group: &Group, leader: BodyId) {
        if self.joints_hold_at_start(group) {
            for &id in &group.members {
                let body = self.record(id).body.clone();
                let start = start_of(&body);
                self.teleport(id, as_state(start));
                if !body.movers.is_empty() {
                    let (position, angle) = (start.position, start.angle);
                    self.start_movers(id, &Body { position, angle, clock: 0.0, ..Body::clone(&body) });
                }
            }
        } else if !group.is_tethered && group.rails.is_empty() {
            let BodyRecord { handle, body, .. } = self.record(leader);
            let (now, start) = (self.engine.pose(*handle), as_state(start_of(body)));
            self.carry_group(group, now.position, start.angle - now.angle, start.position, start.velocity);
        }
    }

    /// Throws a group from a nozzle, with its oldest body level.
    fn emit(&mut self, group: &Group, nozzle: Nozzle) {
        let heading = direction(nozzle.angle + self.random.around_zero(nozzle.spread));
        let velocity = heading * self.random.within(nozzle.speed);
        let positions = group.members.iter().map(|&id| self.pose(Some(id)).position);
        let middle = positions.sum::<Vec2>() / group.members.len() as f32;
        self.carry_group(group, middle, -self.pose(Some(group.members[0])).angle, nozzle.position.into(), velocity);
    }

    /// Turns a group rigidly about the point `from`, takes that point to `to`, and gives every body one velocity.
    fn carry_group(&mut self, group: &Group, from: Vec2, turn: f32, to: Vec2, velocity: Vec2) {
        let rotation = direction(turn);
        self.move_group(group, |state| Kinematics {
            position: to + rotation.rotate(state.position - from),
            angle: state.angle + turn,
            velocity,
            spin: 0.0,
        });
    }

    fn move_group(&mut self, group: &Group, change: impl Fn(Kinematics) -> Kinematics) {
        for &id in &group.members {
            self.teleport(id, change(self.engine.state(self.record(id).handle)));
        }
    }

    pub(super) fn teleport(&mut self, id: BodyId, state: Kinematics) {
        let Some(&BodyRecord { handle, .. }) = self.bodies.get(id) else { return };
        if let Some(movers) = self.movers.get_mut(&id) {
            movers.shift(state.position - self.engine.state(handle).position);
        }
        self.drop_bodies(|held| held == id);
        self.engine.set_state(handle, state);
        self.jumped.insert(id);
    }
}
