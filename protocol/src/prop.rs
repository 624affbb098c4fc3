//! Props: everything that is seen but is not a body.
//!
//! A prop is sent when it appears or changes, so it holds only what changes rarely. What moves on every tick is
//! either worked out by the viewer from the time, or is its [`PropData`].

mod data;
mod liquid;
mod soft;

use serde::{Deserialize, Serialize};

pub use self::{data::*, liquid::*, soft::*};
use crate::{
    BodyId, Color, Picture, PlayerId,
    command::Shell,
    defaults::is_default,
    scene::{Boundary, JointKind, Key, Overlays, Region, Steer, Theme, Xy},
};

/// Characters of a player's name that are kept.
pub const MAX_NAME_LENGTH: usize = 32;
/// Characters in a rocket's message.
pub const MAX_MESSAGE_LENGTH: usize = 40;

/// Something that is seen but is not a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Prop {
    /// The room as a whole. There is always exactly one.
    #[serde(rename = "stage")]
    Scene(SceneProp),
    /// Someone in the room.
    Player(PlayerProp),
    /// A player's pointer. Its data is its position.
    Hand(HandProp),
    /// A rocket and its burst.
    Firework(FireworkProp),
    /// A joint.
    Joint(JointProp),
    /// A rectangle with its own boundary.
    Region(Region),
    /// Text.
    Label(LabelProp),
    /// A number with a caption.
    Counter(CounterProp),
    /// Contacts. Its data is an arrow for each, from the contact along its normal.
    Contacts,
    /// Velocities. Its data is an arrow for each.
    Velocities,
    /// The spatial index, as a quadtree.
    Cells(CellsProp),
    /// A source of particles.
    Emitter(EmitterProp),
    /// Gusts, rain and snow.
    Weather(WeatherProp),
    /// A picture made of dots.
    Dots(DotsProp),
    /// A cloth or a rope.
    Cloth(ClothProp),
    /// Water.
    Liquid(LiquidProp),
}

/// The room as a whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct SceneProp {
    /// Width and height.
    pub size: Xy,
    /// The scene's title.
    pub title: String,
    /// One line that tells a newcomer what to do.
    pub hint: String,
    /// The backdrop.
    pub theme: Theme,
    /// What happens at the edges.
    pub boundary: Boundary,
    /// The acceleration of a falling body.
    pub gravity: Xy,
    /// The constant `G`, for bodies that attract.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gravitation: f32,
    /// The air's velocity.
    pub wind: Xy,
    /// The keys that do something here, for on-screen controls.
    pub controls: Vec<Key>,
    /// The overlays that are on.
    pub overlays: Overlays,
    /// Whether some part of the room is too crowded to be simulated in full, and so is less accurate.
    #[serde(default, skip_serializing_if = "is_default")]
    pub overloaded: bool,
}

/// Someone in the room. In a crowd, only the first to come and those who play are listed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct PlayerProp {
    /// Who it is.
    pub id: PlayerId,
    /// Their name, as typed.
    pub name: String,
    /// The colour of their cursor and avatar.
    pub color: Color,
    /// The body that they steer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub avatar: Option<BodyId>,
    /// Whether their connection has gone, and their avatar is waiting for them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub away: bool,
    /// How that body answers their keys.
    #[serde(default, skip_serializing_if = "is_default")]
    pub handling: Option<Handling>,
}

/// What a page needs to predict its own avatar.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Handling {
    /// As the body's.
    pub steer: Steer,
    /// As the body's.
    pub drag: f32,
    /// As the body's.
    pub gravity_scale: f32,
}

/// A player's pointer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct HandProp {
    /// Whose it is.
    pub player: PlayerId,
    /// Which of their pointers it is.
    pub pointer: u32,
    /// What it holds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub holding: Option<Attachment>,
}

/// A point on a body or on the ground.
#[derive(Clone, Debug, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Attachment {
    /// The body; none for the ground.
    #[serde(default, skip_serializing_if = "is_default")]
    pub body: Option<BodyId>,
    /// The point, in the body's own coordinates or the world's.
    pub at: Xy,
}

/// A rocket and its burst. The viewer works out the trail and every spark from these and the time.
#[serde_with::apply(Option => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct FireworkProp {
    /// Where the rocket starts.
    pub from: Xy,
    /// Where it bursts.
    pub at: Xy,
    /// The world's tick when it starts to climb; in the future, for a delayed one.
    pub launch_tick: u64,
    /// The world's tick when it bursts. The prop stays for five seconds more.
    pub burst_tick: u64,
    /// How far the sparks fly.
    pub radius: f32,
    /// Seeds the sparks.
    pub seed: u32,
    /// The pattern.
    pub shell: Shell,
    /// The colour that the sparks vary around.
    pub color: Color,
    /// The message that a text shell spells.
    pub text: Option<String>,
    /// The stars of a picture shell.
    pub picture: Option<Picture>,
    /// The name of whoever launched it.
    pub by: Option<String>,
}

/// A joint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct JointProp {
    /// What sort it is.
    pub kind: JointKind,
    /// One end.
    pub a: Attachment,
    /// The other end.
    pub b: Attachment,
    /// The two points that a pulley's rope runs over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub over: Option<[Xy; 2]>,
    /// The length of a rod, rope, spring or pulley; a rope sags when its ends are closer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub length: f32,
    /// Its colour, if the scene chose one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub color: Option<Color>,
}

/// Text.
#[serde_with::apply(Option => #[serde(default, skip_serializing_if = "is_default")])]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct LabelProp {
    /// What it says.
    pub text: String,
    /// The body that it follows.
    pub body: Option<BodyId>,
    /// Where its middle is: in the world, or as an offset from the body that does not turn with it.
    pub at: Xy,
    /// The height of its letters, in metres.
    pub height: f32,
    /// Its colour, if the scene chose one.
    pub color: Option<Color>,
}

/// A number with a caption.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct CounterProp {
    /// The caption.
    pub name: String,
    /// The number.
    pub value: i32,
    /// Where its middle is.
    pub at: Xy,
    /// The height of its digits, in metres.
    pub height: f32,
    /// Its colour, if the scene chose one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub color: Option<Color>,
}

/// The spatial index, as a quadtree whose root is a square with a corner at the origin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct CellsProp {
    /// The side of the root.
    pub side: f32,
    /// A `1` for each square that is split and a `0` for each that is not, depth first. Quarters come in the order
    /// bottom left, bottom right, top left, top right.
    pub splits: String,
    /// The pairs of bodies that the index tested on a tick, on average over the last second.
    pub pairs_tested: u64,
    /// The pairs of bodies that there are.
    pub all_pairs: u64,
}
