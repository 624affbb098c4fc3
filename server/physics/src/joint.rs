//! What a joint is made from. Points and directions are in world coordinates, as they lie when the joint is added.

use glam::Vec2;

use crate::BodyHandle;

slotmap::new_key_type! {
    /// Names a joint. It carries a generation, so it never comes to name another.
    pub struct JointHandle;
}

/// A joint between two bodies, which then no longer collide with each other, unless it is a pulley.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointSpec {
    /// The first body, or the ground.
    pub a: Option<BodyHandle>,
    /// The second body, or the ground. Limits and motors measure it relative to the first.
    pub b: Option<BodyHandle>,
    /// What the joint allows.
    pub kind: JointKind,
}

/// What a joint allows. Limits are `[lower, upper]`, measured from where the bodies are when it is added.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant's sentence names its fields")]
pub enum JointKind {
    /// The bodies turn about `anchor`. The limits span less than a full turn.
    Hinge { anchor: Vec2, limits: Option<[f32; 2]>, motor: Option<Motor> },
    /// The `anchors`, one on each body, stay `length` apart.
    Rod { anchors: [Vec2; 2], length: f32 },
    /// The `anchors` stay at most `length` apart.
    Rope { anchors: [Vec2; 2], length: f32 },
    /// The `anchors` are drawn to `length` apart.
    Spring { anchors: [Vec2; 2], length: f32, spring: Spring },
    /// `b` slides without turning along `axis`, which is fixed in `a` and passes through `anchor`.
    Slider { anchor: Vec2, axis: Vec2, limits: Option<[f32; 2]>, motor: Option<Motor> },
    /// The bodies move as one.
    Weld { anchor: Vec2 },
    /// `b` turns about `anchor`, which is sprung along `axis`. The limits bound the travel; the motor turns `b`.
    Wheel { anchor: Vec2, axis: Vec2, spring: Spring, limits: Option<[f32; 2]>, motor: Option<Motor> },
    /// One rope runs from the first of the `anchors`, `over` two fixed points, to the second. Its `length` leaves out
    /// the span between the points. Neither end is drawn right up to its point.
    Pulley { anchors: [Vec2; 2], over: [Vec2; 2], length: f32 },
    /// `b` spins at `-ratio` times `a`'s spin.
    Gear { ratio: f32 },
    /// A hand: draws the one body's `anchor` towards `target` with at most `max_force` newtons, and resists its
    /// spin with at most `max_torque`. It keeps the body awake.
    Pull { anchor: Vec2, target: Vec2, hertz: f32, damping_ratio: f32, max_force: f32, max_torque: f32 },
}

/// Drives a hinge, slider or wheel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motor {
    /// Radians or metres a second.
    pub speed: f32,
    /// The most torque or force that it gives. At 0 the joint runs free.
    pub strength: f32,
}

/// A damped spring.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spring {
    /// How hard it pulls.
    pub stiffness: Stiffness,
    /// At 0 it bounces for ever, and at 1 it does not overshoot.
    pub damping_ratio: f32,
}

/// How hard a spring pulls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stiffness {
    /// Newtons a metre.
    Constant(f32),
    /// Bounces a second, whatever the masses.
    Hertz(f32),
}
