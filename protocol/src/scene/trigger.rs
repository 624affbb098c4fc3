//! Counters, and the rules that change them.

use serde::{Deserialize, Serialize};

use super::{Body, Xy};
use crate::{Color, defaults::is_default, range::*};

/// A whole number that the room shares.
#[serde_with::apply(Option => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Counter {
    /// What triggers call it, and its caption.
    pub name: String,
    /// Its value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: i32,
    /// Where it is shown. Left out, it is hidden.
    pub position: Option<Xy>,
    /// Its colour.
    pub color: Option<Color>,
}

ranges! { struct Counter { position: POSITION } }

/// A rule: when something happens, do these things in order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Trigger {
    /// What sets it off.
    pub when: Cause,
    /// What it does.
    #[serde(rename = "do")]
    pub actions: Vec<Action>,
}

/// What sets a trigger off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Cause {
    /// A visitor starts to touch a body.
    Touch {
        /// The name or tag of the body that is touched.
        body: String,
        /// The visitor's name or tag. Left out, any body will do.
        #[serde(default, skip_serializing_if = "is_default")]
        by: Option<String>,
    },
    /// A counter arrives at, or passes, a value.
    Reach {
        /// The counter's name.
        counter: String,
        /// The value.
        value: i32,
    },
    /// This many seconds pass, again and again.
    Every(f32),
}

ranges! { enum Cause { Every(PERIOD), } }

/// Something that a trigger does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Action {
    /// Adds to a counter.
    Add {
        /// The counter's name.
        counter: String,
        /// How much; it may be negative.
        #[serde(default = "usual_amount")]
        amount: i32,
    },
    /// Sets a counter.
    Set {
        /// The counter's name.
        counter: String,
        /// Its new value.
        value: i32,
    },
    /// Raises a counter to another's value, if that is higher: a best score.
    Record {
        /// The counter that keeps the record.
        counter: String,
        /// The counter that may have beaten it.
        of: String,
    },
    /// Sends the visitor away from the touched body at this speed.
    Kick(f32),
    /// Lights the touched body for this many seconds.
    Flash(f32),
    /// Puts bodies back at their start: those with this name or tag, or `"visitor"`, or `"touched"`.
    Respawn(String),
    /// Removes bodies, chosen as for `respawn`.
    Remove(String),
    /// Adds a body.
    Spawn {
        /// The body. It may have a tag but no name.
        body: Box<Body>,
        /// How far its heading varies to either side.
        #[serde(default, skip_serializing_if = "is_default")]
        spread: f32,
    },
    /// Launches a rocket at this point.
    Firework(Xy),
    /// Writes this in the room's event log.
    Say(String),
}

ranges! { enum Action { Kick(SPEED), Flash(PERIOD), Spawn { spread: SPREAD }, Firework(POSITION), } }

fn usual_amount() -> i32 {
    1
}
