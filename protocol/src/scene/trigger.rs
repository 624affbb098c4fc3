//! Counters, and the rules that change them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Body, Key, Moment, Phase, Xy};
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
    /// Whether it also lists how much each player has added to it since it was last set.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by_player: bool,
    /// Where it is shown. Left out, it is hidden.
    pub position: Option<Xy>,
    /// Its colour.
    pub color: Option<Color>,
}

ranges! { struct Counter { position: POSITION } }

/// A rule: when something happens, do these things in order. The player who made it happen, if any, is *its player*.
#[serde_with::apply(Option => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(transform = Self::add_ranges))]
#[serde(deny_unknown_fields)]
pub struct Trigger {
    /// What sets it off.
    pub when: Cause,
    /// What must hold for that to count.
    #[serde(rename = "if")]
    pub condition: Option<Condition>,
    /// What it does.
    #[serde(rename = "do")]
    pub actions: Vec<Action>,
    /// The seconds for which the same player cannot set it off again.
    pub cooldown: Option<f32>,
    /// The seconds that it waits before it acts. Nothing sets it off meanwhile, and it then has no player.
    pub delay: Option<f32>,
    /// The seconds of that wait which are left, as in an export.
    pub due: Option<f32>,
}

ranges! { struct Trigger { cooldown: PERIOD, delay: PERIOD, due: PERIOD } }

/// What must hold for a trigger to be set off. All that is given must.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Condition {
    /// The trigger's player is in this team.
    #[serde(default, skip_serializing_if = "is_default")]
    pub team: Option<String>,
    /// The match is in this phase.
    #[serde(default, skip_serializing_if = "is_default")]
    pub phase: Option<Phase>,
    /// Each of these counters has this value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub equal: BTreeMap<String, i32>,
    /// Each has this value or more.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at_least: BTreeMap<String, i32>,
    /// Each has this value or less.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at_most: BTreeMap<String, i32>,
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
        /// The least newton seconds of impact that count.
        #[serde(default, skip_serializing_if = "is_default")]
        impulse: f32,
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
    /// A player presses this key.
    Key(Key),
    /// A player kicks or shoots a body with this name or tag.
    Strike(String),
    /// A body with this name or tag shatters, or one of its joints breaks.
    Break(String),
    /// The bodies with this name or tag have all come to rest.
    Rest(String),
    /// The match reaches this moment.
    Match(Moment),
}

ranges! { enum Cause { Touch { impulse: STRENGTH }, Every(PERIOD), } }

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
    /// Puts bodies back at their start: those with this name or tag, a team's avatars, or `"visitor"`, `"touched"` or
    /// `"player"`.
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
    /// Shows this on every screen. `{player}`, `{team}` and a counter's name in braces are filled in.
    Say(String),
    /// Changes what a label says.
    Label {
        /// The label's name.
        name: String,
        /// Its new text, filled in as for `say`.
        text: String,
    },
    /// Puts bodies somewhere.
    Move {
        /// Which, as for `respawn`.
        body: String,
        /// Where.
        to: Xy,
        /// Their velocity there.
        #[serde(default, skip_serializing_if = "is_default")]
        velocity: Xy,
    },
    /// Changes the colour of bodies.
    Color {
        /// Which, as for `respawn`.
        body: String,
        /// Their new colour.
        to: Color,
    },
    /// Adds this speed to the player's avatar, the way that their arrows point.
    Dash(f32),
    /// Gives this team a point, which a short pause and a kick-off follow.
    Score(String),
    /// Ends the match, with this team as its winner.
    Win(String),
    /// Puts avatars on their spawn points and loose bodies where they began.
    Kickoff,
    /// Makes the scene's bodies and joints anew, as they were at its start.
    Rebuild,
    /// Sends scripts a `reported` event with this name.
    Report(String),
}

ranges! {
    enum Action {
        Kick(SPEED),
        Flash(PERIOD),
        Spawn { spread: SPREAD },
        Firework(POSITION),
        Move { to: POSITION, velocity: VELOCITY },
        Dash(SPEED),
    }
}

fn usual_amount() -> i32 {
    1
}
