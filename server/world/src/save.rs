//! A world in the form in which it is stored: its scene, and what a scene leaves out.

use std::collections::BTreeMap;

use ballroom_protocol::{BodyId, PlayerId, prop::FireworkProp, scene::Scene};
use serde::{Deserialize, Serialize};

use crate::{Invalid, Setup, World, WorldLimits, WorldSnapshot, check, room::Room};

/// The newest format that this release writes and reads.
const VERSION: u32 = 1;

/// A stored world. It holds nothing of the engine's, so the engine is free to change. Serialise it with field names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedWorld {
    version: u32,
    scene: Scene,
    /// The id of each of the scene's bodies.
    ids: Vec<BodyId>,
    next_id: BodyId,
    tick: u64,
    random: u64,
    body_owners: BTreeMap<BodyId, PlayerId>,
    /// By the joint's place in the scene.
    joint_owners: BTreeMap<usize, PlayerId>,
    rockets: Vec<FireworkProp>,
}

impl WorldSnapshot {
    /// Everything that outlasts a restart.
    pub fn save(&self) -> SavedWorld {
        let joint_owners = self.lasting_links().enumerate().filter_map(|(index, link)| Some((index, link.owner?)));
        SavedWorld {
            version: VERSION,
            scene: self.to_scene(),
            ids: self.bodies.lasting().map(|record| record.id).collect(),
            next_id: self.bodies.next_id,
            tick: self.tick,
            random: self.random,
            body_owners: self.bodies.lasting().filter_map(|record| Some((record.id, record.owner?))).collect(),
            joint_owners: joint_owners.collect(),
            rockets: self.rockets.clone(),
        }
    }
}

impl World {
    /// Everything that outlasts a restart. For a large room, take a [`World::snapshot`] and save that on another thread.
    pub fn save(&self) -> SavedWorld {
        self.snapshot().save()
    }

    /// Opens a save, with nobody in it. `limits` apply to what is added later, so lowering them loses nothing.
    pub fn restore(save: SavedWorld, limits: WorldLimits) -> Result<Self, Invalid> {
        let SavedWorld { version, scene, ids, next_id, tick, random, body_owners, joint_owners, rockets } = save;
        if version > VERSION {
            return Err(Invalid::new(format!("it is in format {version}, and this release reads up to {VERSION}")));
        }
        check::scene(&scene, &WorldLimits::NONE)?;
        if ids.len() != scene.bodies.len() || !ids.iter().chain([&next_id]).is_sorted_by(|a, b| a < b) {
            return Err(Invalid::new("do not match the bodies").under("ids"));
        }
        let mut room = Room::empty(&scene, Setup { seed: random, first_body: BodyId(0), limits });
        room.tick = tick;
        for (body, id) in scene.bodies.iter().zip(ids) {
            room.bodies.next_id = id;
            room.add_body(body.clone(), body_owners.get(&id).copied())?;
        }
        room.bodies.next_id = next_id;
        room.load_joints(&scene, |index| joint_owners.get(&index).copied())?;
        rockets.into_iter().for_each(|rocket| room.add_rocket(rocket));
        Ok(Self::with_effects(room, &scene))
    }
}
