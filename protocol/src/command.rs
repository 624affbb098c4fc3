//! What a client can ask of a room. One type serves the socket (MessagePack) and HTTP (JSON).

mod access;
mod building;
mod changes;
mod game;
mod launch;
mod policy;

use serde::{Deserialize, Serialize};

pub use self::{access::*, building::*, changes::*, game::*, launch::*, policy::*};
use crate::{
    BodyId, PlayerId,
    defaults::is_default,
    measures::Query,
    scene::{Action, Body, Joint, Key, Xy},
};

/// A command, and the number that its answer echoes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Request {
    /// Any number that the client likes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seq: Option<u64>,
    /// The command, whose keys lie beside `seq`.
    #[serde(flatten)]
    pub command: Command,
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        Self { seq: None, command }
    }
}

/// Something that a client asks of a room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Command {
    /// Takes hold of whatever is at a point.
    Grab {
        /// The point.
        at: Xy,
        /// Which finger, when there are several.
        #[serde(default, skip_serializing_if = "is_default")]
        pointer: u32,
        /// The body as the player saw it, which may have moved on since.
        #[serde(default, skip_serializing_if = "is_default")]
        id: Option<BodyId>,
    },
    /// Moves a hand.
    Drag {
        /// Where to.
        to: Xy,
        /// Which finger.
        #[serde(default, skip_serializing_if = "is_default")]
        pointer: u32,
    },
    /// Lets go.
    Release {
        /// Which finger.
        #[serde(default, skip_serializing_if = "is_default")]
        pointer: u32,
        /// The speed of the flick. Left out, it is worked out from the drags.
        #[serde(default, skip_serializing_if = "is_default")]
        velocity: Option<Xy>,
    },
    /// Kicks the body at a point, or launches a rocket at the empty sky.
    Tap {
        /// The point.
        at: Xy,
        /// The body as the player saw it.
        #[serde(default, skip_serializing_if = "is_default")]
        id: Option<BodyId>,
    },
    /// Hovers.
    Point {
        /// Where the pointer is.
        at: Xy,
    },
    /// Says which controls are held now.
    Keys {
        /// All that are held.
        down: Vec<Key>,
    },
    /// Changes the sender's name.
    Name {
        /// The new name.
        name: String,
    },
    /// Launches a rocket.
    Firework(Launch),
    /// Takes back the sender's rockets that have not left the ground. For a host, it takes back every host's.
    #[serde(deserialize_with = "no_keys")]
    CancelRockets,
    /// Gives a body an impulse.
    Push {
        /// The body.
        id: BodyId,
        /// Newton seconds.
        impulse: Xy,
        /// Where it is struck. Left out, it is the centre of mass.
        #[serde(default, skip_serializing_if = "is_default")]
        at: Option<Xy>,
    },
    /// Changes how hard it rains or snows, in a scene that has that weather.
    Weather {
        /// From 0 to 1.
        #[serde(default, skip_serializing_if = "is_default")]
        rain: Option<f32>,
        /// From 0 to 1.
        #[serde(default, skip_serializing_if = "is_default")]
        snow: Option<f32>,
    },
    /// Gives the scene's first dots a new picture to make.
    Spell {
        /// The rows of a bitmap, as in a scene file.
        rows: Vec<String>,
    },
    /// Joins a team, or leaves it to watch.
    Team {
        /// The team's name, or null to watch.
        #[serde(deserialize_with = "Option::deserialize")]
        team: Option<String>,
        /// Who joins it, if not the sender. For the host.
        #[serde(default, skip_serializing_if = "is_default")]
        player: Option<PlayerId>,
    },
    /// Starts or stops the match.
    Match {
        /// Which.
        #[serde(rename = "do")]
        order: MatchOrder,
    },
    /// Runs actions, as a trigger does. For the host.
    Act {
        /// The actions, in order.
        #[serde(rename = "do")]
        actions: Vec<Action>,
        /// The player whom they are about, as a trigger's player.
        #[serde(default, skip_serializing_if = "is_default")]
        player: Option<PlayerId>,
    },
    /// Pours water for a quarter of a second. The sender's next one moves the same stream and keeps it going.
    Pour {
        /// Where from.
        at: Xy,
        /// How the water starts to move. Left out, it goes down.
        #[serde(default, skip_serializing_if = "is_default")]
        velocity: Option<Xy>,
    },
    /// Removes the water near a point. A guest removes only what players poured.
    Soak {
        /// The point.
        at: Xy,
    },
    /// Adds a body.
    Spawn {
        /// The body, as in a scene file.
        body: Box<Body>,
    },
    /// Removes a body. For the host, or the guest who spawned it.
    Remove {
        /// The body.
        id: BodyId,
    },
    /// Changes a body. For the host, or the guest who spawned it.
    Edit(BodyEdit),
    /// Hinges the body at a point to the body behind it, or else to the ground.
    Pin {
        /// The point.
        at: Xy,
    },
    /// Ties a rope. Each end holds the body at that point, or else the ground.
    Rope {
        /// One end.
        from: Xy,
        /// The other end.
        to: Xy,
    },
    /// Cuts whatever a stroke crosses.
    Cut {
        /// Where the stroke starts.
        from: Xy,
        /// Where it ends.
        to: Xy,
    },
    /// Adds joints, as one edit.
    Join {
        /// The joints, as in a scene file, except that a number for `a` or `b` is a body's id.
        joints: Vec<Joint>,
    },
    /// Changes a joint. For the host, or the guest who added it.
    EditJoint(JointEdit),
    /// Moves, turns and resizes bodies and joints. For the host, or the guest who added them.
    Transform(Transform),
    /// Copies bodies, with the joints among them and to the ground.
    Duplicate {
        /// The bodies.
        bodies: Vec<BodyId>,
        /// How far the copies are from them.
        by: Xy,
    },
    /// Removes bodies and joints. For the host, or the guest who added them.
    Delete(Selection),
    /// Makes the sender's last undone edit again.
    #[serde(deserialize_with = "no_keys")]
    Redo,
    /// Takes back the sender's last edit. For a host who has none left, it takes back the last `reset`, `clear`,
    /// `load`, upload or `restore`.
    #[serde(deserialize_with = "no_keys")]
    Undo,
    /// Changes the room's laws or overlays. For the host.
    Tune(Tuning),
    /// Removes every loose body that no trigger refers to, and all that players have added. For the host.
    #[serde(deserialize_with = "no_keys")]
    Clear,
    /// Does nothing but get an answer, which times the round trip.
    #[serde(deserialize_with = "no_keys")]
    Ping,
    /// Asks for the room's energy and momentum, which come in a `measures` message.
    Measure(Query),
    /// Makes this socket the host's.
    Host {
        /// The room's host key.
        key: String,
    },
    /// Stops time. For the host.
    #[serde(deserialize_with = "no_keys")]
    Pause,
    /// Starts time again. For the host.
    #[serde(deserialize_with = "no_keys")]
    Resume,
    /// Advances a paused room by one tick. For the host.
    #[serde(deserialize_with = "no_keys")]
    Step,
    /// Takes the room back in time. For the host.
    Rewind {
        /// How far. A negative number goes forward again.
        seconds: f32,
    },
    /// Slows time down. For the host.
    Speed {
        /// From 1/60 to 1, which is full speed.
        factor: f32,
    },
    /// Starts the room over with a built-in scene. For the host.
    Load {
        /// The scene's name.
        scene: String,
    },
    /// Starts the room over with the scene that it has. For the host.
    #[serde(deserialize_with = "no_keys")]
    Reset,
    /// Makes the room as it is now the scene that `reset` returns to. For the host.
    #[serde(deserialize_with = "no_keys")]
    SetStart,
    /// Brings back an earlier version of the room. For the host.
    Restore {
        /// Its number.
        version: u32,
    },
    /// Keeps the room as it is now among its versions. For the host.
    #[serde(deserialize_with = "no_keys")]
    Keep,
    /// Changes what guests may do, or the room's title. For the host.
    Settings(RoomSettings),
    /// Launches a guest's message or picture that is waiting. For the host.
    Approve {
        /// Its number.
        submission: u32,
    },
    /// Discards one. For the host.
    Refuse {
        /// Its number.
        submission: u32,
    },
    /// Removes a guest from the room, with all their tabs, and keeps them out. For the host.
    Kick {
        /// The guest.
        player: PlayerId,
    },
    /// Lets a guest who was removed come back. For the host.
    Readmit {
        /// The guest.
        player: PlayerId,
    },
}

/// Left to itself, serde ignores a bare command's keys, and `{"type": "clear", "id": 5}` would clear everything.
fn no_keys<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<(), D::Error> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct NoKeys {}
    NoKeys::deserialize(deserializer).map(drop)
}
