//! The forces that contacts and joints exert, read from the solver's impulses.

use glam::Vec2;

use super::{Engine, sleep::Activity};
use crate::{
    BodyHandle, JointHandle,
    slots::REGION,
    solver::{Coordinate, GroupId, Pulley},
};

/// What one contact does to a body, in newtons. Bounces are over too soon to count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactLoad {
    /// What it touches, or `None` for a wall.
    pub other: Option<BodyHandle>,
    /// The push at right angles to the surfaces.
    pub normal: Vec2,
    /// The friction along them.
    pub friction: Vec2,
}

/// What a joint did to its bodies, as the mean over the last tick. Impacts count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JointLoad {
    /// Newtons on each body, at its anchor.
    pub forces: [Vec2; 2],
    /// Newton metres on the second body, besides that force's.
    pub torque: f32,
}

impl Engine {
    /// The contacts that press on a dynamic body, awake or asleep. It takes time in proportion to its neighbourhood.
    pub fn contact_loads(&self, handle: BodyHandle) -> Vec<ContactLoad> {
        let (body, mut loads) = (&self.bodies[handle], Vec::new());
        let mut add = |others: [BodyHandle; 2], [normal, friction]: [Vec2; 2]| {
            let (other, sign) = if others[1] == handle { (others[0], 1.0) } else { (others[1], -1.0) };
            if let Some(other_body) = self.bodies.get(other).filter(|_| normal != Vec2::ZERO) {
                let other = other_body.wall.is_none().then_some(other);
                loads.push(ContactLoad { other, normal: normal * sign, friction: friction * sign });
            }
        };
        if let Activity::Asleep(island) = body.activity {
            for contact in &self.islands[island].contacts {
                let bodies = contact.parts.map(|part| self.parts[part].body);
                if bodies.contains(&handle) {
                    add(bodies, contact.forces());
                }
            }
        } else {
            for id in [GroupId::Region(body.slot / REGION), GroupId::Border(self.slots.tier_of(body.slot))] {
                for (slots, forces) in self.solver.group(id).loads_on(body.slot) {
                    add(slots.map(|slot| self.slots.owner[slot]), forces);
                }
            }
        }
        loads
    }

    /// What a joint bears, awake or asleep.
    pub fn joint_load(&self, handle: JointHandle) -> JointLoad {
        let (joint, anchors) = (&self.joints[handle], self.joint_anchors(handle));
        let (point, scalars) = joint.mean_forces(&self.solver);
        let (opposed, mut load) = (|on_b: Vec2| [-on_b, on_b], JointLoad { forces: [-point, point], torque: 0.0 });
        for (coordinate, force) in scalars {
            let directions = match coordinate {
                Coordinate::Distance => opposed((anchors[1] - anchors[0]).normalize_or_zero()),
                Coordinate::Travel(axis) => opposed(self.end_frames(&joint.spec)[0].rotation.rotate(axis)),
                Coordinate::Pulley(Pulley { over, weights }) => {
                    [0, 1].map(|side| (anchors[side] - over[side]).normalize_or_zero() * weights[side])
                }
                Coordinate::Angle(_) | Coordinate::Geared(_) => {
                    load.torque += force;
                    continue;
                }
            };
            load.forces = [0, 1].map(|side| load.forces[side] + directions[side] * force);
        }
        load
    }
}
