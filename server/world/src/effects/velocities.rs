//! An arrow on each moving body.

use std::collections::BTreeMap;

use ballroom_protocol::{PropId, prop::Prop, scene::Scene};
use glam::Vec2;

use super::Effect;
use crate::room::Room;

/// More arrows than this would hide the bodies.
const MOST_ARROWS: usize = 300;
/// An arrow is as long as this many seconds of travel.
const ARROW_TIME: f32 = 0.25;

#[derive(Clone)]
pub(super) struct Velocities {
    prop: PropId,
    arrows: Option<Vec<Vec2>>,
}

impl Velocities {
    pub(super) fn load(room: &mut Room) -> Self {
        Self { prop: room.props.reserve(), arrows: None }
    }
}

impl Effect for Velocities {
    /// The switch belongs to the stage, which exports it.
    fn export(&self, _: &Room, _: &mut Scene) {}

    fn before_frame(&mut self, room: &mut Room) {
        let moving = room.bodies.records().iter().filter(|record| !record.body.fixed).take(MOST_ARROWS);
        let arrows = moving.flat_map(|record| {
            let tail = room.centre_of_mass(record.handle);
            [tail, tail + ARROW_TIME * room.engine.state(record.handle).velocity]
        });
        self.arrows = room.stage.overlays.velocities.then(|| arrows.collect());
        room.props.show(self.prop, self.arrows.is_some().then_some(Prop::Velocities));
    }

    fn points(&self, points: &mut BTreeMap<PropId, Vec<Vec2>>) {
        points.extend(self.arrows.clone().map(|arrows| (self.prop, arrows)));
    }
}
