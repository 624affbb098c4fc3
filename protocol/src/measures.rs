//! What a class measures: the answer to a `measure` command.

use serde::{Deserialize, Serialize};

use crate::{
    BodyId, PropId,
    defaults::is_default,
    scene::{Joint, Xy},
    state::BodyState,
    word::word_enum,
};

/// What a `measure` asks for, besides the room's totals.
#[serde_with::apply(_ => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Query {
    /// A body whose own figures are wanted.
    pub id: Option<BodyId>,
    /// A joint whose own figures are wanted.
    pub joint: Option<PropId>,
    /// A tick of the world. The samples after it are wanted, and the room takes more for the next two seconds.
    pub after: Option<u64>,
}

/// The room's totals, and one body's figures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Measures {
    /// The totals. In a room of many thousands of bodies they may be a few ticks old.
    pub totals: Totals,
    /// The body that was asked for, if it exists.
    #[serde(default, skip_serializing_if = "is_default")]
    pub body: Option<BodyMeasures>,
    /// The joint that was asked for, if it exists.
    #[serde(default, skip_serializing_if = "is_default")]
    pub joint: Option<Box<JointMeasures>>,
    /// The samples that were asked for, or the latest of them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub samples: Option<Samples>,
}

/// Sums over the bodies that forces move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Totals {
    /// The world's tick when they were taken.
    pub tick: u64,
    /// Joules of travel and spin.
    pub kinetic: f64,
    /// Joules in springs, of attraction, and of height above the origin.
    pub potential: f64,
    /// Kilogram metres a second.
    pub momentum: [f64; 2],
}

/// One body's motion and material.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct BodyMeasures {
    /// Where it is and how it moves.
    pub state: BodyState,
    /// Kilograms.
    pub mass: f32,
    /// Its bounciness.
    pub restitution: f32,
    /// Its grip.
    pub friction: f32,
    /// Its grip at rest.
    pub static_friction: f32,
    /// Whether its mass pulls on other bodies.
    pub attracts: bool,
    /// What gravity, contacts and joints did to it in the last step. Empty unless it is free.
    pub forces: Vec<Force>,
}

/// One force on a body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Force {
    /// What exerts it.
    pub kind: ForceKind,
    /// Where it is drawn from, as an offset from the body's position.
    pub at: Xy,
    /// Newtons.
    pub force: Xy,
}

word_enum! {
    /// What exerts a force.
    ForceKind {
        /// The world's gravity.
        Weight,
        /// All bodies that attract it, or that it attracts.
        Attraction,
        /// A surface, at right angles to it.
        Contact,
        /// A surface, along it.
        Friction,
        /// A rod, rope, spring or pulley.
        Tension,
        /// Any other joint.
        Joint,
        /// A player's hand.
        Hand,
    }
}

/// One joint's figures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct JointMeasures {
    /// The joint.
    pub id: PropId,
    /// As a scene would describe it now, except that `a` and `b` are ids.
    pub joint: Joint,
    /// A spring's newtons a metre, even if it was given a frequency.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stiffness: Option<f32>,
    /// The newtons that it bore in the last step, which is what its `break_force` limits.
    pub force: f32,
}

/// All the samples of a stretch of the world's time. There is one for each tick, or fewer in a room that weighs as
/// much as 5,000 bodies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Samples {
    /// It changes when the room starts over, or plays on after a rewind. Samples of another branch are out of date.
    pub branch: u64,
    /// The tick before the stretch.
    pub after: u64,
    /// Its last tick, which is the present.
    pub until: u64,
    /// Oldest first.
    pub samples: Vec<Sample>,
}

/// The room and one of its bodies, just after a step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Sample {
    /// The room's totals, with the tick.
    pub totals: Totals,
    /// The body that was asked for, if it existed then.
    #[serde(default, skip_serializing_if = "is_default")]
    pub body: Option<BodySample>,
}

/// One body's motion and energy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct BodySample {
    /// Where its shape's origin is.
    pub position: Xy,
    /// How far it is turned, anticlockwise.
    pub angle: f32,
    /// Metres a second.
    pub velocity: Xy,
    /// Radians a second.
    pub spin: f32,
    /// Kilograms.
    pub mass: f32,
    /// Joules of travel and spin.
    pub kinetic: f64,
    /// Joules of its height above the origin, of its attraction, and in the springs that hold it.
    pub potential: f64,
}
