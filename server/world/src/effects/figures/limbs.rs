//! A figure's bones as rigid bodies. They are always real and hinged, so they push what they meet and can be grabbed.
//! Muscles give each the velocity that takes it to its place in a pose; without muscles they are a ragdoll.

use ballroom_physics::{BodyHandle, JointKind, JointSpec, State};
use ballroom_protocol::{
    BodyId, Color, PlayerId,
    scene::{Body, Bone, Boundary, Shape, Start},
};
use glam::Vec2;

use super::rig::{Rig, short_way};
use crate::{
    TICK,
    bodies::{as_start, as_state},
    room::Room,
};

/// The collision layer of all bones. They ignore it, so limbs cross and figures pass one another.
const LAYER: u8 = 31;
/// Kilograms a square metre: enough to send a ball of the usual density flying.
const DENSITY: f32 = 6.0;
/// The share of its error that a muscle takes out on each tick.
const MUSCLE: f32 = 0.45;
/// Radians a second that a muscle turns a bone at most.
const FASTEST_TURN: f32 = 22.0;
/// The share of a limp joint's spin, and of how far it is past its limit, that is taken out on each tick.
const JOINT_FRICTION: f32 = 0.08;
const JOINT_STOP: f32 = 0.25;
/// What shade mixes a colour with.
const SHADOW: Color = Color::hex(0x140f33);

#[derive(Clone)]
pub(super) struct Limbs {
    ids: Vec<BodyId>,
    handles: Vec<BodyHandle>,
}

fn body_of(bone: &Bone, middle: Vec2, angle: f32, color: Color) -> Body {
    let (half, radius) = (bone.length / 2.0, bone.radius);
    let shape =
        if bone.round { Shape::Circle(radius) } else { Shape::Segment { from: [-half, 0.0], to: [half, 0.0], radius } };
    let tint = if bone.shade < 0.0 { Color::hex(0xffffff) } else { SHADOW };
    Body {
        angle,
        density: Some(DENSITY),
        // The gait moves the figure; feet that gripped would only trip it.
        friction: 0.02,
        layer: LAYER,
        ignores: vec![LAYER],
        color: Some(color.mix(tint, bone.shade.abs())),
        ..Body::new(shape, middle.into())
    }
}

impl Limbs {
    /// Adds the bones at these angles, unless the room is full.
    pub(super) fn add(
        rig: &Rig,
        at: Vec2,
        angles: &[f32],
        color: Color,
        player: PlayerId,
        room: &mut Room,
    ) -> Option<Self> {
        if room.bodies.records().len() + angles.len() > room.limits.bodies {
            return None;
        }
        let places = rig.places(angles);
        let mut limbs = Self { ids: Vec::new(), handles: Vec::new() };
        for ((bone, (_, middle)), &angle) in rig.settings.bones.iter().zip(&places).zip(angles) {
            let id =
                room.add_body(body_of(bone, at + *middle, angle, color), None).expect("a checked bone is a sound body");
            room.bodies.mark_avatar(id, player);
            limbs.ids.push(id);
            limbs.handles.extend(room.bodies.get(id).map(|record| record.handle));
        }
        for (bone, parent) in rig.parents.iter().enumerate().filter_map(|(bone, parent)| Some((bone, (*parent)?))) {
            let kind = JointKind::Hinge { anchor: at + places[bone].0, limits: None, motor: None };
            room.engine.add_joint(JointSpec { a: Some(limbs.handles[parent]), b: Some(limbs.handles[bone]), kind });
        }
        Some(limbs)
    }

    pub(super) fn remove(self, room: &mut Room) {
        room.remove_bodies(&self.ids);
    }

    pub(super) fn export(&self, room: &Room) -> Vec<Start> {
        self.states(room).into_iter().map(as_start).collect()
    }

    pub(super) fn place(&self, bones: &[Start], room: &mut Room) {
        self.handles.iter().zip(bones).for_each(|(&handle, &bone)| room.engine.set_state(handle, as_state(bone)));
    }

    pub(super) fn has(&self, id: BodyId) -> bool {
        self.ids.contains(&id)
    }

    pub(super) fn id(&self, bone: usize) -> BodyId {
        self.ids[bone]
    }

    /// Whether every bone is still there and free, and none has been carried off alone, as by a wrapping edge.
    pub(super) fn is_whole(&self, rig: &Rig, room: &Room) -> bool {
        let span: f32 = rig.settings.bones.iter().map(|bone| bone.length).sum();
        let is_near =
            |states: Vec<State>| states.iter().all(|state| state.position.distance(states[0].position) <= span);
        self.ids.iter().all(|&id| room.bodies.get(id).is_some_and(|record| record.is_free()))
            && is_near(self.states(room))
    }

    pub(super) fn is_held(&self, room: &Room) -> bool {
        self.ids.iter().any(|&id| room.hands.hold(id))
    }

    fn states(&self, room: &Room) -> Vec<State> {
        self.handles.iter().map(|&handle| room.engine.state(handle)).collect()
    }

    pub(super) fn angles(&self, room: &Room) -> Vec<f32> {
        self.states(room).iter().map(|state| state.angle).collect()
    }

    /// The mean of one vector for each bone, weighted by mass.
    fn mean(&self, room: &Room, vectors: impl Iterator<Item = Vec2>) -> Vec2 {
        let masses = || self.handles.iter().map(|&handle| room.engine.mass(handle));
        vectors.zip(masses()).map(|(vector, mass)| vector * mass).sum::<Vec2>() / masses().sum::<f32>()
    }

    /// The position and velocity of the centre of mass.
    pub(super) fn motion(&self, room: &Room) -> (Vec2, Vec2) {
        let states = self.states(room);
        (
            self.mean(room, states.iter().map(|state| state.position)),
            self.mean(room, states.iter().map(|state| state.velocity)),
        )
    }

    /// Whether something solid is just under the lowest point.
    pub(super) fn is_grounded(&self, rig: &Rig, room: &Room) -> bool {
        let soles = self.states(room).into_iter().zip(&rig.settings.bones).map(|(state, bone)| {
            let half = if bone.round { Vec2::ZERO } else { Vec2::from_angle(state.angle) * bone.length / 2.0 };
            (state.position - half * half.y.signum() - Vec2::Y * bone.radius, bone.radius)
        });
        let soles: Vec<_> = soles.collect();
        let lowest = soles.iter().map(|(sole, _)| sole.y).fold(f32::MAX, f32::min);
        soles.into_iter().filter(|(sole, radius)| sole.y < lowest + 3.0 * radius).any(|(sole, radius)| {
            let on_floor = sole.y < radius && room.stage.settings.boundary == Boundary::Bounce;
            let is_footing = |body: &Body| !body.sensor && body.layer != LAYER;
            on_floor
                || room
                    .engine
                    .at_point(sole, radius)
                    .into_iter()
                    .any(|(body, _)| is_footing(&room.record_of(body).body))
        })
    }

    /// Moves the bones towards these angles, about a centre of mass that has this velocity. `strength` is from 0 to 1.
    pub(super) fn pose(&self, rig: &Rig, wanted: &[f32], velocity: Vec2, strength: f32, room: &mut Room) {
        let (states, most) = (self.states(room), strength * FASTEST_TURN * TICK);
        let turns = states
            .iter()
            .zip(wanted)
            .map(|(state, &angle)| (MUSCLE * short_way(state.angle, angle)).clamp(-most, most));
        let next: Vec<f32> = states.iter().zip(turns).map(|(state, turn)| state.angle + turn).collect();
        // Each bone goes where the hinges would put it, so the muscles never fight them.
        let (before, after) = (rig.places(&self.angles(room)), rig.places(&next));
        let moves: Vec<Vec2> = before.iter().zip(&after).map(|(before, after)| after.1 - before.1).collect();
        let drift = self.mean(room, moves.iter().copied());
        for (bone, &handle) in self.handles.iter().enumerate() {
            room.engine.set_velocity(
                handle,
                velocity + (moves[bone] - drift) / TICK,
                (next[bone] - states[bone].angle) / TICK,
            );
        }
    }

    /// Keeps a limp figure's joints within their limits, and lets it come to rest.
    pub(super) fn dangle(&self, rig: &Rig, facing: f32, room: &mut Room) {
        let mut states = self.states(room);
        for (child, (bone, parent)) in rig.settings.bones.iter().zip(&rig.parents).enumerate() {
            let Some(parent) = *parent else { continue };
            let turn = short_way(bone.angle, facing * (states[child].angle - states[parent].angle));
            let excess = bone.limits.map_or(0.0, |[least, greatest]| {
                let off_middle = short_way(least.midpoint(greatest), turn);
                facing * off_middle.signum() * (off_middle.abs() - (greatest - least) / 2.0).max(0.0)
            });
            let spin = states[child].spin - states[parent].spin;
            let change = if excess == 0.0 { JOINT_FRICTION * spin } else { spin + JOINT_STOP * excess / TICK };
            let [own, other] = [child, parent].map(|bone| room.engine.inertia(self.handles[bone]));
            states[child].spin -= change * other / (own + other);
            states[parent].spin += change * own / (own + other);
        }
        for (&handle, state) in self.handles.iter().zip(states) {
            room.engine.set_velocity(handle, state.velocity, state.spin);
        }
    }
}
