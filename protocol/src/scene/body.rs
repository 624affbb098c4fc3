//! One rigid body.

use serde::{Deserialize, Serialize};

use super::{Kick, Mover, Pull, Shape, Steer, Xy};
use crate::{
    Color,
    defaults::{is_default, is_one, is_yes, one, yes},
    range::*,
};

const FRICTION: Range = 0.0..=100.0;
/// Collision layers.
const LAYER: Range = 0.0..=31.0;

/// A rigid body. Only `shape` and `position` are required.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Body {
    /// What joints, triggers and scripts call it. No two bodies share a name.
    pub name: Option<String>,
    /// A word that many bodies may share, so that one trigger serves them all.
    pub tag: Option<String>,
    /// Its outline.
    #[serde_with(skip_apply)]
    pub shape: Shape,
    /// Where the shape's origin is.
    #[serde_with(skip_apply)]
    pub position: Xy,
    /// How far it is turned, anticlockwise.
    pub angle: f32,
    /// Metres a second.
    pub velocity: Xy,
    /// Radians a second, anticlockwise.
    pub spin: f32,
    /// Kilograms a square metre; 1 if neither this nor `mass` is given.
    pub density: Option<f32>,
    /// Kilograms, in place of `density`.
    pub mass: Option<f32>,
    /// Bounciness from 0 to 1. A pair uses the larger.
    pub restitution: f32,
    /// Grip. A pair uses the geometric mean.
    #[serde_with(skip_apply)]
    #[serde(default = "usual_friction", skip_serializing_if = "is_usual_friction")]
    pub friction: f32,
    /// Grip at rest. Left out, it is `friction`. A pair uses the geometric mean.
    pub static_friction: Option<f32>,
    /// Whether its mass pulls on other bodies, by the world's `gravitation`.
    pub attracts: bool,
    /// Whether it never moves.
    pub fixed: bool,
    /// Whether things pass through it. It still sets off triggers.
    pub sensor: bool,
    /// The collision layer that it is on, from 0 to 31.
    pub layer: u8,
    /// The layers that it passes through.
    pub ignores: Vec<u8>,
    /// How much of the world's gravity it feels.
    #[serde_with(skip_apply)]
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub gravity_scale: f32,
    /// Air resistance: the rate, per second, at which its velocity decays towards the wind's.
    pub drag: f32,
    /// The rate, per second, at which its spin decays.
    pub spin_drag: f32,
    /// The speed that it loses each second, until it stops dead.
    pub deceleration: f32,
    /// Whether it keeps its angle whatever hits it.
    pub lock_rotation: bool,
    /// A steady force on its centre, in newtons.
    pub force: Xy,
    /// A steady torque, in newton metres.
    pub torque: f32,
    /// Scripted motions, which add up. A body with any follows them exactly and pushes what it meets.
    pub movers: Vec<Mover>,
    /// How long its movers have already run.
    pub clock: f64,
    /// How keys drive it.
    pub steer: Option<Steer>,
    /// What the `action` key does to the loose bodies near it.
    pub kick: Option<Kick>,
    /// Makes it a body that players aim and shoot, instead of dragging.
    pub pull: Option<Pull>,
    /// The newton seconds of impact past which it shatters.
    pub break_impulse: Option<f32>,
    /// Whether players may drag and kick it.
    #[serde_with(skip_apply)]
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub grab: bool,
    /// Whether its contacts are sent to scripts as events.
    pub report_contacts: bool,
    /// The region whose boundary it obeys, or `"world"`. Left out, it is the one that the body starts in.
    pub region: Option<String>,
    /// Where a respawn puts it. Left out, it is where the body starts.
    pub start: Option<Box<Start>>,
    /// Its colour. Left out, the viewer picks one.
    pub color: Option<Color>,
    /// How brightly it shines, from 0 to 1.
    pub glow: f32,
    /// How many seconds of its path are drawn behind it.
    pub trail: f32,
    /// Text that follows it.
    pub label: Option<String>,
}

ranges! {
    struct Body {
        position: POSITION,
        angle: ANGLE,
        velocity: VELOCITY,
        spin: SPIN,
        density: MASS,
        mass: MASS,
        restitution: SHARE,
        friction: FRICTION,
        static_friction: FRICTION,
        layer: LAYER,
        ignores: LAYER,
        gravity_scale: -100.0..=100.0,
        drag: MAGNITUDE,
        spin_drag: MAGNITUDE,
        deceleration: MAGNITUDE,
        force: FORCE,
        torque: FORCE,
        clock: 0.0..=1e12,
        break_impulse: STRENGTH,
        glow: SHARE,
        trail: 0.0..=30.0,
    }
}

fn usual_friction() -> f32 {
    0.5
}

fn is_usual_friction(friction: &f32) -> bool {
    *friction == usual_friction()
}

impl Body {
    /// A body with every default.
    pub fn new(shape: Shape, position: Xy) -> Self {
        Self {
            name: None,
            tag: None,
            shape,
            position,
            angle: 0.0,
            velocity: [0.0; 2],
            spin: 0.0,
            density: None,
            mass: None,
            restitution: 0.0,
            friction: usual_friction(),
            static_friction: None,
            attracts: false,
            fixed: false,
            sensor: false,
            layer: 0,
            ignores: Vec::new(),
            gravity_scale: 1.0,
            drag: 0.0,
            spin_drag: 0.0,
            deceleration: 0.0,
            lock_rotation: false,
            force: [0.0; 2],
            torque: 0.0,
            movers: Vec::new(),
            clock: 0.0,
            steer: None,
            kick: None,
            pull: None,
            break_impulse: None,
            grab: true,
            report_contacts: false,
            region: None,
            start: None,
            color: None,
            glow: 0.0,
            trail: 0.0,
            label: None,
        }
    }
}

/// The place and motion that a body is given, as when it respawns.
#[derive(Clone, Debug, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Start {
    /// As the body's.
    pub position: Xy,
    /// As the body's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub angle: f32,
    /// As the body's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub velocity: Xy,
    /// As the body's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spin: f32,
}

ranges! { struct Start { position: POSITION, angle: ANGLE, velocity: VELOCITY, spin: SPIN } }
