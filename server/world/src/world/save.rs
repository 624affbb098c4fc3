//! A world as a scene, and in the form in which it is stored.

use std::collections::BTreeMap;

use ballroom_protocol::{
    BodyId, PlayerId,
    prop::FireworkProp,
    scene::{Body, Scene},
};
use serde::{Deserialize, Serialize, Serializer, ser::SerializeSeq};

use super::{World, check_scene, watched_by_effects};
use crate::{
    core::{Core, CoreSnapshot, Identities},
    effects::{Authors, KINDS, SavedRules, Transients},
    error::Invalid,
    setup::{Origin, WorldLimits},
};

/// The newest format that this release writes and reads.
const VERSION: u32 = 1;

/// A stored world: its scene, and what a scene leaves out. It holds nothing of the engine's, so the engine is free to
/// change. Serialise it with field names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedWorld<S = Scene> {
    version: u32,
    scene: S,
    ids: Vec<BodyId>,
    next_id: BodyId,
    tick: u64,
    random: u64,
    body_owners: BTreeMap<BodyId, PlayerId>,
    joint_owners: BTreeMap<usize, PlayerId>,
    rockets: Vec<FireworkProp>,
    #[serde(default)]
    rules: SavedRules,
    #[serde(default)]
    authors: Authors,
}

/// A world at one moment. It is quick to take, so that the slow work of describing it can be done on another thread.
pub struct WorldSnapshot {
    /// All of the scene but its bodies and joints.
    rest: Scene,
    core: CoreSnapshot,
    transients: Transients,
}

impl WorldSnapshot {
    /// Returns the room as it was, without the players and their avatars.
    pub fn to_scene(&self) -> Scene {
        self.scene_with(|_| true)
    }

    fn scene_with(&self, is_wanted: fn(&Body) -> bool) -> Scene {
        let mut scene =
            Scene { bodies: self.core.bodies(is_wanted).collect(), joints: self.core.joints(), ..self.rest.clone() };
        KINDS.iter().for_each(|kind| (kind.finish_export)(&mut scene));
        scene
    }

    /// Returns everything that outlasts a restart.
    pub fn save(&self) -> SavedWorld {
        self.save_with(self.to_scene())
    }

    /// Returns what serialises as [`Self::save`] does, without ever holding all the bodies' descriptions, which take
    /// about 400 bytes each.
    pub fn streamed_save(&self) -> impl Serialize {
        // An export is finished from the bodies that a scene can refer to.
        let rest = self.scene_with(|body| body.name.is_some() || body.tag.is_some());
        self.save_with(StreamedScene { rest: Scene { bodies: Vec::new(), ..rest }, bodies: &self.core })
    }

    fn save_with<S>(&self, scene: S) -> SavedWorld<S> {
        let Identities { ids, next_id, tick, random, body_owners, joint_owners } = self.core.identities();
        let Transients { rockets, rules, authors } = self.transients.clone();
        SavedWorld {
            version: VERSION,
            scene,
            ids,
            next_id,
            tick,
            random,
            body_owners,
            joint_owners,
            rockets,
            rules,
            authors,
        }
    }
}

#[derive(Serialize)]
struct StreamedScene<'a> {
    /// It has no bodies, and so no key for them.
    #[serde(flatten)]
    rest: Scene,
    #[serde(serialize_with = "serialize_bodies")]
    bodies: &'a CoreSnapshot,
}

fn serialize_bodies<S: Serializer>(core: &CoreSnapshot, serializer: S) -> Result<S::Ok, S::Error> {
    let mut list = serializer.serialize_seq(Some(core.body_count()))?;
    core.bodies(|_| true).try_for_each(|body| list.serialize_element(&body))?;
    list.end()
}

impl World {
    /// Returns this moment, to be made into a scene or a save later.
    pub fn snapshot(&self) -> WorldSnapshot {
        let (mut rest, mut transients) = (self.core.export_settings(), Transients::default());
        for effect in &self.effects {
            effect.export(self.core.view(), &mut rest);
            effect.save(self.core.view(), &mut transients);
        }
        WorldSnapshot { rest, core: self.core.snapshot(), transients }
    }

    /// Returns the room as it is now, without the players and their avatars.
    pub fn to_scene(&self) -> Scene {
        self.snapshot().to_scene()
    }

    /// Returns everything that outlasts a restart. For a large room, save a [`World::snapshot`] on another thread.
    pub fn save(&self) -> SavedWorld {
        self.snapshot().save()
    }

    /// Opens a save, with nobody in it. `limits` apply to what is added later, so lowering them loses nothing.
    pub fn restore(save: SavedWorld, limits: WorldLimits) -> Result<Self, Invalid> {
        let SavedWorld {
            version,
            scene,
            ids,
            next_id,
            tick,
            random,
            body_owners,
            joint_owners,
            rockets,
            rules,
            authors,
        } = save;
        if version > VERSION {
            return Err(Invalid::new(format!("it is in format {version}, and this release reads up to {VERSION}")));
        }
        check_scene(&scene, WorldLimits::NONE, Origin::Store)?;
        let identities = Identities { ids, next_id, tick, random, body_owners, joint_owners };
        let core = Core::restore(&scene, &identities, watched_by_effects(&scene))?;
        let (mut world, transients) =
            (Self::with_effects(core, &scene, limits)?, Transients { rockets, rules, authors });
        world.for_each_effect(|effect, view| effect.restore(view, &transients));
        Ok(world)
    }
}
