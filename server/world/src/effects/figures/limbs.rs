//! A figure's bones as rigid bodies. They are always real and hinged, so they push what they meet and can be grabbed.
//! Muscles give each the velocity that takes it to its place in a pose; without muscles they are a ragdoll.

use ballroom_physics::Kinematics;
use ballroom_protocol::{
    BodyId, Color, PlayerId,
    scene::{Body, Bone, Boundary, Shape, Start},
};
use glam::Vec2;

use super::rig::Rig;
use crate::{
    core::{BodyView, View, as_start, as_state},
    math::{TICK, direction, wrap_angle},
};

/// The collision layer of all bones. They ignore it, so limbs cross and figures pass one another.
const LAYER: u8 = 31;
/// Kilograms a square metre: enough to send a ball of the usual density flying.
const DENSITY: f32 = 6.0;
/// The share of its error that a muscle takes out on each tick.
const MUSCLE: f32 = 0.45;
/// Radians a second that a muscle turns a bone at most.
const MAX_TURN_RATE: f32 = 22.0;
/// The share of a limp joint's spin, and of how far it is past its limit, that is taken out on each tick.
const JOINT_FRICTION: f32 = 0.08;
const JOINT_STOP: f32 = 0.25;
/// What shade mixes a colour with.
const SHADOW: Color = Color::hex(0x140f33);

#[derive(Clone)]
pub(super) struct Limbs {
    ids: Vec<BodyId>,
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
        view: &mut View,
    ) -> Option<Self> {
        if !view.has_space_for(angles.len()) {
            return None;
        }
        let places = rig.places(angles);
        let bones = rig.settings.bones.iter().zip(&places).zip(angles);
        let bodies = bones.map(|((bone, (_, middle)), &angle)| body_of(bone, at + *middle, angle, color));
        let limbs = Self { ids: bodies.map_while(|body| view.spawn(body, Some(player))).collect() };
        if limbs.ids.len() < angles.len() {
            limbs.remove(view);
            return None;
        }
        for (bone, parent) in rig.parents.iter().enumerate().filter_map(|(bone, parent)| Some((bone, (*parent)?))) {
            view.add_hinge([limbs.ids[parent], limbs.ids[bone]], at + places[bone].0);
        }
        Some(limbs)
    }

    pub(super) fn remove(self, view: &mut View) {
        view.remove(&self.ids);
    }

    pub(super) fn export(&self, view: &View) -> Vec<Start> {
        self.states(view).into_iter().map(as_start).collect()
    }

    pub(super) fn place(&self, bones: &[Start], view: &mut View) {
        self.ids.iter().zip(bones).for_each(|(&id, &bone)| view.teleport(id, as_state(bone)));
    }

    pub(super) fn has(&self, id: BodyId) -> bool {
        self.ids.contains(&id)
    }

    pub(super) fn id(&self, bone: usize) -> BodyId {
        self.ids[bone]
    }

    /// Whether every bone is still there, and none has been torn far from the others.
    pub(super) fn is_whole(&self, rig: &Rig, view: &View) -> bool {
        let (span, states) = (rig.settings.bones.iter().map(|bone| bone.length).sum::<f32>(), self.states(view));
        states.len() == self.ids.len() && states.iter().all(|state| state.position.distance(states[0].position) <= span)
    }

    pub(super) fn is_held(&self, view: &View) -> bool {
        self.ids.iter().any(|&id| view.is_held(id))
    }

    fn bodies<'a>(&'a self, view: &'a View) -> impl Iterator<Item = BodyView<'a>> {
        self.ids.iter().filter_map(|&id| view.body(id))
    }

    fn states(&self, view: &View) -> Vec<Kinematics> {
        self.bodies(view).map(BodyView::state).collect()
    }

    pub(super) fn angles(&self, view: &View) -> Vec<f32> {
        self.states(view).iter().map(|state| state.angle).collect()
    }

    /// The mean of one vector for each bone, weighted by mass.
    fn mean(&self, view: &View, vectors: impl Iterator<Item = Vec2>) -> Vec2 {
        let masses = || self.bodies(view).map(BodyView::mass);
        vectors.zip(masses()).map(|(vector, mass)| vector * mass).sum::<Vec2>() / masses().sum::<f32>()
    }

    /// The position and velocity of the centre of mass.
    pub(super) fn motion(&self, view: &View) -> (Vec2, Vec2) {
        let states = self.states(view);
        (
            self.mean(view, states.iter().map(|state| state.position)),
            self.mean(view, states.iter().map(|state| state.velocity)),
        )
    }

    /// Whether something solid is just under the lowest point.
    pub(super) fn is_grounded(&self, rig: &Rig, view: &View) -> bool {
        let soles = self.states(view).into_iter().zip(&rig.settings.bones).map(|(state, bone)| {
            let half = if bone.round { Vec2::ZERO } else { direction(state.angle) * bone.length / 2.0 };
            (state.position - half * half.y.signum() - Vec2::Y * bone.radius, bone.radius)
        });
        let soles: Vec<_> = soles.collect();
        let lowest = soles.iter().map(|(sole, _)| sole.y).fold(f32::MAX, f32::min);
        soles.into_iter().filter(|(sole, radius)| sole.y < lowest + 3.0 * radius).any(|(sole, radius)| {
            let on_floor = sole.y < radius && view.boundary() == Boundary::Bounce;
            let is_footing = |body: &Body| !body.sensor && body.layer != LAYER;
            on_floor || view.bodies_near(sole, radius).any(|body| is_footing(body.description()))
        })
    }

    /// Moves the bones towards these angles, about a centre of mass that has this velocity. `strength` is from 0 to 1.
    pub(super) fn pose(&self, rig: &Rig, wanted: &[f32], velocity: Vec2, strength: f32, view: &mut View) {
        let (states, most) = (self.states(view), strength * MAX_TURN_RATE * TICK);
        let turns = states
            .iter()
            .zip(wanted)
            .map(|(state, &angle)| (MUSCLE * wrap_angle(angle - state.angle)).clamp(-most, most));
        let next: Vec<f32> = states.iter().zip(turns).map(|(state, turn)| state.angle + turn).collect();
        // Each bone goes where the hinges would put it, so the muscles never fight them.
        let (before, after) = (rig.places(&self.angles(view)), rig.places(&next));
        let moves: Vec<Vec2> = before.iter().zip(&after).map(|(before, after)| after.1 - before.1).collect();
        let drift = self.mean(view, moves.iter().copied());
        for (bone, &id) in self.ids.iter().enumerate() {
            view.set_velocity(id, velocity + (moves[bone] - drift) / TICK, (next[bone] - states[bone].angle) / TICK);
        }
    }

    /// Keeps a limp figure's joints within their limits, and lets it come to rest.
    pub(super) fn dangle(&self, rig: &Rig, facing: f32, view: &mut View) {
        let (mut states, inertias) = (self.states(view), Vec::from_iter(self.bodies(view).map(BodyView::inertia)));
        for (child, (bone, parent)) in rig.settings.bones.iter().zip(&rig.parents).enumerate() {
            let Some(parent) = *parent else { continue };
            let turn = wrap_angle(facing * (states[child].angle - states[parent].angle) - bone.angle);
            let excess = bone.limits.map_or(0.0, |[least, greatest]| {
                let off_middle = wrap_angle(turn - least.midpoint(greatest));
                facing * off_middle.signum() * (off_middle.abs() - (greatest - least) / 2.0).max(0.0)
            });
            let spin = states[child].spin - states[parent].spin;
            let change = if excess == 0.0 { JOINT_FRICTION * spin } else { spin + JOINT_STOP * excess / TICK };
            let [own, other] = [child, parent].map(|bone| inertias[bone]);
            states[child].spin -= change * other / (own + other);
            states[parent].spin += change * own / (own + other);
        }
        for (&id, state) in self.ids.iter().zip(states) {
            view.set_velocity(id, state.velocity, state.spin);
        }
    }
}
