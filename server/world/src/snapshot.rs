//! A world at one moment, taken quickly so that the slow work of describing it can be done on another thread.

use std::collections::BTreeMap;

use ballroom_physics::{Pose, State};
use ballroom_protocol::{
    BodyId,
    prop::FireworkProp,
    scene::{Body, BodyRef, Joint, Scene, Start},
};

use crate::{
    World,
    bodies::{Bodies, Record, as_start, start_of},
    boundaries::Areas,
    effects::triggers::{self, Watched},
    joints::{Joints, Link},
    movers::Script,
    room::Room,
};

/// A world at one moment. Taking one copies only the bodies' motion, and shares all else that is large.
pub struct WorldSnapshot {
    /// All of the scene but its bodies and joints.
    setting: Scene,
    pub(crate) bodies: Bodies,
    /// One for each body.
    states: Vec<State>,
    joints: Joints,
    areas: Areas,
    scripts: BTreeMap<BodyId, Script>,
    watched: Watched,
    pub(crate) tick: u64,
    pub(crate) random: u64,
    pub(crate) rockets: Vec<FireworkProp>,
}

impl World {
    /// This moment, to be made into a scene or a save at leisure.
    pub fn snapshot(&self) -> WorldSnapshot {
        let room = &self.room;
        let mut setting = room.stage.export();
        setting.regions = room.areas.regions().to_vec();
        setting.fireworks = room.fireworks.settings.clone();
        self.effects.iter().for_each(|effect| effect.export(room, &mut setting));
        WorldSnapshot {
            setting,
            bodies: room.bodies.clone(),
            states: room.bodies.records().iter().map(|record| room.engine.state(record.handle)).collect(),
            joints: room.joints.clone(),
            areas: room.areas.clone(),
            scripts: room.scripts.clone(),
            watched: room.watched.clone(),
            tick: room.tick,
            random: room.random.state(),
            rockets: room.fireworks.rockets().cloned().collect(),
        }
    }

    /// The room as it is now, without the players and their avatars.
    pub fn to_scene(&self) -> Scene {
        self.snapshot().to_scene()
    }
}

impl WorldSnapshot {
    /// The room as it was, without the players and their avatars.
    pub fn to_scene(&self) -> Scene {
        let lasting = self.bodies.records().iter().zip(&self.states).filter(|(record, _)| record.lasts());
        let body = |(record, &state): (&Record, _)| {
            describe(record, state, self.scripts.get(&record.id), &self.areas, &self.watched)
        };
        let mut scene = Scene { bodies: lasting.map(body).collect(), joints: self.joints(), ..self.setting.clone() };
        scene.absent = triggers::absent_words(&scene);
        scene
    }

    /// All but those that hold an avatar.
    pub(crate) fn lasting_links(&self) -> impl Iterator<Item = &Link> {
        let lasts = |body| self.bodies.get(body).is_some_and(Record::lasts);
        self.joints.iter().filter(move |link| link.bodies().all(lasts))
    }

    fn joints(&self) -> Vec<Joint> {
        let exported: Vec<BodyId> = self.bodies.lasting().map(|record| record.id).collect();
        let refer_to = |id| match self.bodies.get(id).and_then(|record| record.body.name.clone()) {
            Some(name) => BodyRef::Name(name),
            None => BodyRef::Index(exported.partition_point(|&other| other < id) as u32),
        };
        let pose = |body: Option<BodyId>| {
            body.and_then(|id| self.bodies.place(id)).map_or_else(Pose::default, |place| self.states[place].pose())
        };
        self.lasting_links().map(|link| link.export(link.ends().map(pose), refer_to)).collect()
    }
}

impl Room {
    /// A body as it is now, as a scene would describe it.
    pub(crate) fn export_body(&self, record: &Record) -> Body {
        describe(record, self.engine.state(record.handle), self.scripts.get(&record.id), &self.areas, &self.watched)
    }
}

fn describe(record: &Record, state: State, script: Option<&Script>, areas: &Areas, watched: &Watched) -> Body {
    let Start { position, angle, velocity, spin } = as_start(state);
    let mut body = Body { position, angle, velocity, spin, ..Body::clone(&record.body) };
    if let Some(script) = script {
        script.export(&record.body, &mut body);
    }
    if body.region.is_none() && areas.of(&body) != Ok(record.area) {
        body.region = Some(areas.name(record.area).to_owned());
    }
    if areas.restarts(record.area) || watched.respawns.includes(&body) {
        body.start = Some(Box::new(start_of(&record.body)));
    }
    body
}
