//! The room's joints. Each is known by the id of the prop that shows it.

mod link;

use std::{
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    sync::Arc,
};

use ballroom_physics::{Bounds, JointHandle, Pose, Shape, State, overlap};
use ballroom_protocol::{
    BodyId, PlayerId, PropId,
    prop::Prop,
    scene::{BodyRef, Scene},
};
use glam::Vec2;

pub(crate) use self::link::Link;
use crate::{Invalid, check::Names, room::Room};

/// How near a stroke must pass to a joint to cut it, as a share of the screen's height.
const BLADE: f32 = 0.008;

#[derive(Clone, Default)]
pub(crate) struct Joints {
    links: Arc<BTreeMap<PropId, (Link, JointHandle)>>,
    /// Those whose motors answer to keys.
    keyed: BTreeSet<PropId>,
    /// How many each player has added.
    owned: BTreeMap<PlayerId, usize>,
}

impl Joints {
    pub(crate) fn len(&self) -> usize {
        self.links.len()
    }

    pub(crate) fn contains(&self, id: PropId) -> bool {
        self.links.contains_key(&id)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Link> {
        self.links.values().map(|(link, _)| link)
    }

    pub(crate) fn handles(&self) -> impl Iterator<Item = JointHandle> {
        self.links.values().map(|(_, handle)| *handle)
    }

    pub(crate) fn of(&self, body: BodyId) -> impl Iterator<Item = &Link> {
        self.iter().filter(move |link| link.bodies().any(|end| end == body))
    }

    pub(crate) fn owned_by(&self, player: PlayerId) -> usize {
        self.owned.get(&player).copied().unwrap_or(0)
    }
}

impl Room {
    /// Adds a scene's joints to a room that holds just that scene's bodies.
    pub(crate) fn load_joints(
        &mut self,
        scene: &Scene,
        owner: impl Fn(usize) -> Option<PlayerId>,
    ) -> Result<(), Invalid> {
        let names = Names::of(scene)?;
        for (index, joint) in scene.joints.iter().enumerate() {
            let find =
                |end: &Option<BodyRef>| end.as_ref().map(|end| Ok(self.bodies.ids()[names.index(end)?])).transpose();
            let link = Link::new(joint, [find(&joint.a)?, find(&joint.b)?], owner(index), self);
            self.add_link(link);
        }
        Ok(())
    }

    pub(crate) fn add_link(&mut self, link: Link) -> PropId {
        let id = link.id;
        self.props.set(id, Prop::Joint(link.prop()));
        let handle = self.join_in_engine(&link);
        if let Some(motor) = link.motor().filter(|motor| !motor.keys.is_empty()) {
            self.joints.keyed.insert(id);
            self.offer_controls(motor.keys.keys().copied());
        }
        if let Some(owner) = link.owner {
            *self.joints.owned.entry(owner).or_default() += 1;
        }
        Arc::make_mut(&mut self.joints.links).insert(id, (link, handle));
        id
    }

    /// The engine takes a joint to be at rest when it is added. One that is not, such as a saved wheel under load,
    /// is added with a body moved back to its rest for the moment.
    fn join_in_engine(&mut self, link: &Link) -> JointHandle {
        let [a, b] = link.points(link.poses(self));
        let (end, shift) = if link.ends[1].body.is_some() { (1, a - b) } else { (0, b - a) };
        let Some(handle) = self.handle(link.ends[end].body).filter(|_| !link.spans_a_gap() && shift.length() > 1e-4)
        else {
            return self.engine.add_joint(link.spec(self));
        };
        let state = self.engine.state(handle);
        self.engine.set_state(handle, State { position: state.position + shift, ..state });
        let added = self.engine.add_joint(link.spec(self));
        self.engine.set_state(handle, state);
        added
    }

    /// Puts back those links whose bodies still exist, and counts them.
    pub(crate) fn restore_links(&mut self, mut links: Vec<Link>) -> usize {
        links.retain(|link| link.bodies().all(|body| self.bodies.get(body).is_some()));
        links.truncate(self.limits.joints.saturating_sub(self.joints.len()));
        let count = links.len();
        links.into_iter().for_each(|link| _ = self.add_link(link));
        count
    }

    pub(crate) fn remove_link(&mut self, id: PropId) -> Option<Link> {
        let (link, handle) = Arc::make_mut(&mut self.joints.links).remove(&id)?;
        self.engine.remove_joint(handle);
        self.joints.keyed.remove(&id);
        self.props.remove(id);
        if let Some(Entry::Occupied(mut count)) = link.owner.map(|owner| self.joints.owned.entry(owner)) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
        Some(link)
    }

    pub(crate) fn remove_links(&mut self, goes: impl Fn(&Link) -> bool) {
        self.take_links(&self.joints.iter().filter(|link| goes(link)).map(|link| link.id).collect::<Vec<_>>());
    }

    /// Removes links, given and returned oldest first. The engine is quickest at removing the newest.
    pub(crate) fn take_links(&mut self, ids: &[PropId]) -> Vec<Link> {
        let mut links: Vec<Link> = ids.iter().rev().filter_map(|&id| self.remove_link(id)).collect();
        links.reverse();
        links
    }

    /// The joints that a stroke passes over, with their owners.
    pub(crate) fn joints_crossing(&self, from: Vec2, to: Vec2) -> Vec<(PropId, Option<PlayerId>)> {
        let blade = BLADE * self.stage.screen_height();
        let line = |[from, to]: [Vec2; 2]| {
            let shape = Shape::segment(Vec2::ZERO, to - from, blade).or_else(|_| Shape::circle(blade));
            (shape.unwrap_or(Shape::point()), Pose::new(from, 0.0))
        };
        let (stroke, stroke_pose) = line([from, to]);
        let reach = Bounds::new(from, to).grown(2.0 * blade);
        let is_crossed = |link: &Link| {
            let [a, b] = link.points(link.poses(self));
            Bounds::new(a, b).intersects(reach) && {
                let (shape, pose) = line([a, b]);
                overlap(&stroke, stroke_pose, &shape, pose).is_some()
            }
        };
        self.joints.iter().filter(|link| is_crossed(link)).map(|link| (link.id, link.owner)).collect()
    }

    pub(crate) fn step_motors(&mut self) {
        for (link, handle) in self.joints.keyed.iter().map(|id| &self.joints.links[id]) {
            self.engine.set_motor(*handle, link.motor().map(|motor| link::drive(motor, self.players.keys)));
        }
    }
}
