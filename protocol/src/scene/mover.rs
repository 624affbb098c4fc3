//! Bodies that move by script, or by the players' keys.

use serde::{Deserialize, Serialize};

use super::Xy;
use crate::{defaults::is_default, range::*, word::word_enum};

/// Metres that a mover may take a body from its middle position.
const AMPLITUDE: Range = -1_000.0..=1_000.0;
/// Periods.
const PHASE: Range = -1_000.0..=1_000.0;

word_enum! {
    /// A control. The viewer maps keys to these by position: the arrows or WASD, and the space bar.
    Key {
        /// The left arrow, or A.
        Left,
        /// The right arrow, or D.
        Right,
        /// The up arrow, or W.
        Up,
        /// The down arrow, or S.
        Down,
        /// The space bar.
        Action,
    }
}

/// One scripted motion.
#[derive(Clone, Debug, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Mover {
    /// Turns at this many radians a second.
    Turn(f32),
    /// Goes anticlockwise round a circle or an ellipse, starting at its right-hand end.
    Orbit {
        /// Half the width and half the height of the path. Negate one to go clockwise.
        radii: Xy,
        /// Seconds a lap.
        period: f32,
        /// The share of a lap already done at the start.
        #[serde(default, skip_serializing_if = "is_default")]
        phase: f32,
    },
    /// Swings to and fro along a line.
    Sway {
        /// The farthest that it gets from the middle.
        by: Xy,
        /// Seconds for there and back.
        period: f32,
        /// The share of a period already done at the start.
        #[serde(default, skip_serializing_if = "is_default")]
        phase: f32,
    },
    /// Grows and shrinks.
    Pulse {
        /// The share of its size that it gains and loses, below 1.
        by: f32,
        /// Seconds a beat.
        period: f32,
    },
    /// Travels in a straight line.
    Glide {
        /// Its speed at the start.
        #[serde(default, skip_serializing_if = "is_default")]
        speed: f32,
        /// The speed that it gains each second.
        #[serde(default, skip_serializing_if = "is_default")]
        acceleration: f32,
        /// Its heading.
        #[serde(default, skip_serializing_if = "is_default")]
        angle: f32,
    },
    /// Turns its x axis towards the nearest pointer, at up to this many radians a second.
    Aim(f32),
    /// Follows the nearest pointer, at up to this speed.
    Chase(f32),
    /// Moves while a key is held and goes back when it is let go: a flipper, or a plunger.
    Press {
        /// The key.
        key: Key,
        /// How far it turns.
        #[serde(default, skip_serializing_if = "is_default")]
        turn: f32,
        /// How far it slides.
        #[serde(default, skip_serializing_if = "is_default")]
        slide: Xy,
        /// Seconds to get there.
        time: f32,
        /// Seconds to get back.
        back: f32,
    },
}

ranges! {
    enum Mover {
        Turn(-100.0..=100.0),
        Orbit { radii: AMPLITUDE, period: PERIOD, phase: PHASE },
        Sway { by: AMPLITUDE, period: PERIOD, phase: PHASE },
        Pulse { by: 0.0..=0.9, period: PERIOD },
        Glide { speed: VELOCITY, acceleration: RATE, angle: ANGLE },
        Aim(0.0..=100.0),
        Chase(SPEED),
        Press { turn: -100.0..=100.0, slide: AMPLITUDE, time: PERIOD, back: PERIOD },
    }
}

/// How keys drive a free body.
#[derive(Clone, Debug, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Steer {
    /// Each arrow pushes it that way, with this acceleration.
    Ball(f32),
    /// Left and right turn it, up fires the engine along its x axis, and down brakes.
    Ship {
        /// The engine's acceleration.
        thrust: f32,
        /// Radians a second.
        turn: f32,
        /// The brake's deceleration.
        #[serde(default, skip_serializing_if = "is_default")]
        brake: f32,
    },
    /// Left and right make it run, and up makes it jump from whatever it stands on.
    Run {
        /// Its top speed.
        speed: f32,
        /// The speed at which it leaves the ground.
        #[serde(default, skip_serializing_if = "is_default")]
        jump: f32,
    },
}

ranges! {
    enum Steer {
        Ball(MAGNITUDE),
        Ship { thrust: MAGNITUDE, turn: 0.0..=100.0, brake: MAGNITUDE },
        Run { speed: SPEED, jump: SPEED },
    }
}

/// The rate, per second, at which a runner's speed approaches the one that the keys ask for.
pub const RUN_RESPONSE: f32 = 14.0;
