//! Describing the core as a scene.

use std::collections::BTreeMap;

use ballroom_physics::{Kinematics, Pose};
use ballroom_protocol::{
    BodyId, PlayerId,
    scene::{Body, BodyRef, Joint, Scene, Start},
};
use foldhash::HashSet;

use super::{
    Core, Watched,
    bodies::{Bodies, BodyRecord, as_start, start_of},
    boundaries::Regions,
    joints::{JointRecord, Joints},
    movers::MoverState,
};

/// The core at one moment. Taking one copies only the bodies' motion, and shares all else that is large.
pub(crate) struct CoreSnapshot {
    bodies: Bodies,
    /// One for each body.
    states: Vec<Kinematics>,
    joints: Joints,
    regions: Regions,
    movers: BTreeMap<BodyId, MoverState>,
    watched: Watched,
    tick: u64,
    random: u64,
}

/// What a save holds of the core besides its scene.
pub(crate) struct Identities {
    /// The id of each of the scene's bodies.
    pub(crate) ids: Vec<BodyId>,
    pub(crate) next_id: BodyId,
    pub(crate) tick: u64,
    pub(crate) random: u64,
    pub(crate) body_owners: BTreeMap<BodyId, PlayerId>,
    /// By the joint's place in the scene.
    pub(crate) joint_owners: BTreeMap<usize, PlayerId>,
}

impl Core {
    /// Returns the core's part of the scene, except for its bodies and joints, which are slow to describe.
    pub(crate) fn export_settings(&self) -> Scene {
        Scene { regions: self.regions.of_scene().to_vec(), ..self.environment.export() }
    }

    pub(crate) fn snapshot(&self) -> CoreSnapshot {
        CoreSnapshot {
            bodies: self.bodies.clone(),
            states: self.bodies.records().iter().map(|record| self.engine.state(record.handle)).collect(),
            joints: self.joints.clone(),
            regions: self.regions.clone(),
            movers: self.movers.clone(),
            watched: self.watched.clone(),
            tick: self.tick,
            random: self.random.state(),
        }
    }

    /// Returns a body as it is now, as a scene would describe it.
    pub(super) fn export_body(&self, record: &BodyRecord) -> Body {
        let (state, is_jointed) = (self.engine.state(record.handle), !self.engine.joints_of(record.handle).is_empty());
        describe(record, state, is_jointed, self.movers.get(&record.id), &self.regions, &self.watched)
    }
}

impl CoreSnapshot {
    /// How many bodies there are besides the players' own.
    pub(crate) fn body_count(&self) -> usize {
        self.bodies.saved().count()
    }

    /// Describes, one by one, each of those bodies that `is_wanted`.
    pub(crate) fn bodies(&self, is_wanted: fn(&Body) -> bool) -> impl Iterator<Item = Body> {
        let may_respawn = self.regions.any_respawns() || !self.watched.starts.is_empty();
        let jointed: HashSet<BodyId> =
            self.joints.iter().filter(|_| may_respawn).flat_map(JointRecord::bodies).collect();
        let saved = self
            .bodies
            .records()
            .iter()
            .zip(&self.states)
            .filter(move |(record, _)| record.is_saved() && is_wanted(&record.body));
        let body = move |(record, &state): (&BodyRecord, _)| {
            describe(
                record,
                state,
                jointed.contains(&record.id),
                self.movers.get(&record.id),
                &self.regions,
                &self.watched,
            )
        };
        saved.map(body)
    }

    /// Returns the joints among those bodies.
    pub(crate) fn joints(&self) -> Vec<Joint> {
        let exported: Vec<BodyId> = self.bodies.saved().map(|record| record.id).collect();
        let refer_to = |id| match self.bodies.get(id).and_then(|record| record.body.name.clone()) {
            Some(name) => BodyRef::Name(name),
            None => BodyRef::Index(exported.partition_point(|&other| other < id) as u32),
        };
        let pose = |body: Option<BodyId>| {
            body.and_then(|id| self.bodies.place(id)).map_or_else(Pose::default, |place| self.states[place].pose())
        };
        self.saved_joints().map(|joint| joint.export(joint.ends().map(pose), refer_to)).collect()
    }

    pub(crate) fn identities(&self) -> Identities {
        let joint_owners = self.saved_joints().enumerate().filter_map(|(index, joint)| Some((index, joint.owner?)));
        Identities {
            ids: self.bodies.saved().map(|record| record.id).collect(),
            next_id: self.bodies.next_id,
            tick: self.tick,
            random: self.random,
            body_owners: self.bodies.saved().filter_map(|record| Some((record.id, record.owner?))).collect(),
            joint_owners: joint_owners.collect(),
        }
    }

    fn saved_joints(&self) -> impl Iterator<Item = &JointRecord> {
        let is_saved = |body| self.bodies.get(body).is_some_and(BodyRecord::is_saved);
        self.joints.iter().filter(move |joint| joint.bodies().all(is_saved))
    }
}

fn describe(
    record: &BodyRecord,
    state: Kinematics,
    is_jointed: bool,
    movers: Option<&MoverState>,
    regions: &Regions,
    watched: &Watched,
) -> Body {
    let Start { position, angle, velocity, spin } = as_start(state);
    let mut body = Body { position, angle, velocity, spin, ..Body::clone(&record.body) };
    if let Some(movers) = movers {
        movers.export(&record.body, &mut body);
    }
    if body.region.is_none() && regions.of(&body) != Ok(record.region) {
        body.region = Some(regions.name(record.region).to_owned());
    }
    // A jointed body is respawned whenever another of its group is.
    let goes_with_others = is_jointed && (regions.any_respawns() || !watched.starts.is_empty());
    if goes_with_others || regions.restarts(record.region) || watched.starts.includes(&body) {
        body.start = Some(Box::new(as_start(super::as_state(start_of(&record.body)))));
    }
    body
}
