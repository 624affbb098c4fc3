//! The room's joints. Each is known by the id of the prop that shows it.

mod breaking;
mod editing;
mod record;

use std::{
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    sync::Arc,
};

use ballroom_physics::{Bounds, JointHandle, Kinematics, Pose, Shape, overlap};
use ballroom_protocol::{
    BodyId, PlayerId, PropId,
    prop::Prop,
    scene::{BodyRef, Scene},
};
use foldhash::HashMap;
use glam::Vec2;

pub(crate) use self::record::JointRecord;
use super::Core;
use crate::{budget::Usage, check::BodyNames, error::Invalid};

/// How near a stroke must pass to a joint to cut it, as a share of the screen's height.
const CUT_SLACK: f32 = 0.008;

#[derive(Clone, Default)]
pub(crate) struct Joints {
    records: Arc<BTreeMap<PropId, (JointRecord, JointHandle)>>,
    ids: Arc<HashMap<JointHandle, PropId>>,
    /// Those whose motors respond to keys.
    keyed: BTreeSet<PropId>,
    /// Those that can break, each with its `break_force`.
    breakable: BTreeMap<PropId, f32>,
    /// How many each player has added.
    owned: BTreeMap<PlayerId, usize>,
    /// The bytes that each player's joints on hubs took besides, when they were added.
    crowding: BTreeMap<(PlayerId, PropId), usize>,
    /// The ties, by owner. A tie is a player's joint on a loose body that is not theirs.
    ties: BTreeSet<(PlayerId, PropId)>,
}

impl Joints {
    pub(crate) fn len(&self) -> usize {
        self.records.len()
    }

    pub(crate) fn get(&self, id: PropId) -> Option<&JointRecord> {
        self.records.get(&id).map(|(joint, _)| joint)
    }

    pub(crate) fn handle(&self, id: PropId) -> Option<JointHandle> {
        self.records.get(&id).map(|(_, handle)| *handle)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &JointRecord> {
        self.records.values().map(|(joint, _)| joint)
    }

    pub(crate) fn handles(&self) -> impl Iterator<Item = JointHandle> {
        self.records.values().map(|(_, handle)| *handle)
    }

    /// Returns the record of one of the engine's joints. A hand's and an effect's have none.
    pub(crate) fn with_handle(&self, handle: JointHandle) -> Option<&JointRecord> {
        self.ids.get(&handle).map(|id| &self.records[id].0)
    }

    pub(crate) fn owned_by(&self, player: PlayerId) -> usize {
        self.owned.get(&player).copied().unwrap_or(0)
    }

    pub(crate) fn crowding_by(&self, player: PlayerId) -> Usage {
        Usage::bytes(
            self.crowding.range((player, PropId(0))..=(player, PropId(u32::MAX))).map(|(_, bytes)| bytes).sum(),
        )
    }

    /// A player's ties, oldest first.
    pub(crate) fn ties_of(&self, player: PlayerId) -> impl Iterator<Item = PropId> {
        self.ties.range((player, PropId(0))..).take_while(move |(owner, _)| *owner == player).map(|&(_, id)| id)
    }
}

impl Core {
    /// Adds a scene's joints to a room that holds just that scene's bodies.
    pub(crate) fn load_joints(
        &mut self,
        scene: &Scene,
        owner: impl Fn(usize) -> Option<PlayerId>,
    ) -> Result<(), Invalid> {
        self.check_space_for_joints(scene.joints.len()).map_err(|fault| fault.under("joints"))?;
        let names = BodyNames::of(scene)?;
        for (index, joint) in scene.joints.iter().enumerate() {
            let find =
                |end: &Option<BodyRef>| end.as_ref().map(|end| Ok(self.bodies.ids()[names.index(end)?])).transpose();
            let joint = JointRecord::new(joint, [find(&joint.a)?, find(&joint.b)?], owner(index), self);
            // What joints take beyond their share is known only as they are added, but is not allocated until a step.
            self.check_budget(Usage::JOINT).map_err(|fault| fault.under_item("joints", index))?;
            self.add_joint(joint);
        }
        Ok(())
    }

    pub(super) fn check_space_for_joints(&self, count: usize) -> Result<(), Invalid> {
        if count > 0 && self.joints.len() + count > self.limits.joints {
            return Err(Invalid::full(format!("the room holds at most {} joints", self.limits.joints)));
        }
        self.check_budget(Usage::JOINT * count)
    }

    pub(crate) fn add_joint(&mut self, joint: JointRecord) -> PropId {
        let id = joint.id;
        self.props.set(id, Prop::Joint(joint.prop()));
        let before = self.engine.crowded_joint_bytes();
        let handle = self.join_in_engine(&joint);
        let crowding = self.engine.crowded_joint_bytes() - before;
        if let Some(motor) = joint.motor().filter(|motor| !motor.keys.is_empty()) {
            self.joints.keyed.insert(id);
            self.offer_controls(motor.keys.keys().copied());
        }
        self.joints.breakable.extend(joint.break_force().map(|force| (id, force)));
        if let Some(owner) = joint.owner {
            *self.joints.owned.entry(owner).or_default() += 1;
            self.joints.crowding.extend((crowding > 0).then_some(((owner, id), crowding)));
            if self.is_tie(owner, joint.ends()) {
                self.joints.ties.insert((owner, id));
            }
        }
        Arc::make_mut(&mut self.joints.ids).insert(handle, id);
        Arc::make_mut(&mut self.joints.records).insert(id, (joint, handle));
        id
    }

    /// Whether a player's joint between these bodies is a tie.
    pub(super) fn is_tie(&self, owner: PlayerId, ends: [Option<BodyId>; 2]) -> bool {
        let mut bodies = ends.into_iter().filter_map(|end| self.bodies.get(end?));
        bodies.any(|record| record.is_free() && record.owner != Some(owner))
    }

    /// The engine takes a joint to be at rest when it is added. One that is not, such as a saved wheel under load,
    /// is added with a body moved back to its rest for the moment.
    fn join_in_engine(&mut self, joint: &JointRecord) -> JointHandle {
        let [a, b] = joint.points(joint.poses(self));
        let (end, shift) = if joint.ends[1].body.is_some() { (1, a - b) } else { (0, b - a) };
        // Even the least sag of a saved hinge counts, or its wheel would come back off centre. Rounding does not.
        let rounding = if joint.joint.anchor_b.is_some() { 0.0 } else { 4.0 * f32::EPSILON * a.length().max(1.0) };
        let is_off = shift.length() > rounding;
        let Some(handle) = self.handle(joint.ends[end].body).filter(|_| joint.has_one_anchor() && is_off) else {
            return self.engine.add_joint(joint.spec(self));
        };
        let state = self.engine.state(handle);
        self.engine.set_state(handle, Kinematics { position: state.position + shift, ..state });
        let added = self.engine.add_joint(joint.spec(self));
        self.engine.set_state(handle, state);
        added
    }

    pub(crate) fn remove_joint(&mut self, id: PropId) -> Option<JointRecord> {
        let (joint, handle) = Arc::make_mut(&mut self.joints.records).remove(&id)?;
        Arc::make_mut(&mut self.joints.ids).remove(&handle);
        self.engine.remove_joint(handle);
        self.joints.keyed.remove(&id);
        self.joints.breakable.remove(&id);
        if let Some(owner) = joint.owner {
            self.joints.ties.remove(&(owner, id));
            self.joints.crowding.remove(&(owner, id));
        }
        self.props.remove(id);
        if let Some(Entry::Occupied(mut count)) = joint.owner.map(|owner| self.joints.owned.entry(owner)) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
        Some(joint)
    }

    pub(crate) fn remove_joints(&mut self, goes: impl Fn(&JointRecord) -> bool) {
        self.take_joints(&self.joints.iter().filter(|joint| goes(joint)).map(|joint| joint.id).collect::<Vec<_>>());
    }

    /// Removes joints, given and returned oldest first. The engine is quickest at removing the newest.
    pub(crate) fn take_joints(&mut self, ids: &[PropId]) -> Vec<JointRecord> {
        let mut joints: Vec<JointRecord> = ids.iter().rev().filter_map(|&id| self.remove_joint(id)).collect();
        joints.reverse();
        joints
    }

    /// The joints that a stroke passes over, with their owners.
    pub(crate) fn joints_crossing(&self, from: Vec2, to: Vec2) -> Vec<(PropId, Option<PlayerId>)> {
        let slack = CUT_SLACK * self.environment.screen_height();
        let line = |[from, to]: [Vec2; 2]| {
            let shape = Shape::segment(Vec2::ZERO, to - from, slack).or_else(|_| Shape::circle(slack));
            (shape.unwrap_or(Shape::point()), Pose::new(from, 0.0))
        };
        let (stroke, stroke_pose) = line([from, to]);
        let reach = Bounds::new(from, to).grown(2.0 * slack);
        let is_crossed = |joint: &JointRecord| {
            joint.segments(joint.poses(self)).any(|[a, b]| {
                Bounds::new(a, b).intersects(reach) && {
                    let (shape, pose) = line([a, b]);
                    overlap(&stroke, stroke_pose, &shape, pose).is_some()
                }
            })
        };
        self.joints.iter().filter(|joint| is_crossed(joint)).map(|joint| (joint.id, joint.owner)).collect()
    }

    pub(crate) fn step_motors(&mut self) {
        for (joint, handle) in self.joints.keyed.iter().map(|id| &self.joints.records[id]) {
            self.engine.set_motor(*handle, joint.motor().map(|motor| record::drive(motor, self.players.keys)));
        }
    }
}
