//! What a client can ask of a room. One type serves the socket (MessagePack) and HTTP (JSON).

use serde::{Deserialize, Serialize};

use crate::{
    BodyId, Color, PlayerId,
    defaults::is_default,
    scene::{Body, Key, Overlays, Shape, Xy},
    word::word_enum,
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
    /// Takes back the sender's last edit.
    #[serde(deserialize_with = "no_keys")]
    Undo,
    /// Changes the room's laws or overlays. For the host.
    Tune(Tuning),
    /// Removes every loose body, and all that players have added. For the host.
    #[serde(deserialize_with = "no_keys")]
    Clear,
    /// Does nothing but get an answer, which times the round trip.
    #[serde(deserialize_with = "no_keys")]
    Ping,
    /// Asks for the room's energy and momentum, which come in a `measures` message.
    Measure {
        /// A body whose own figures are wanted too.
        #[serde(default, skip_serializing_if = "is_default")]
        id: Option<BodyId>,
    },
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
    /// Changes what guests may do. For the host.
    Settings(RoomSettings),
    /// Removes a guest from the room. For the host.
    Kick {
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

/// What a client must be allowed to do, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// See the room.
    Watch,
    /// Move things and launch rockets.
    Play,
    /// Add things, and change or remove their own.
    Build,
    /// Anything.
    Host,
}

impl Command {
    /// Whether it is one of a stream from a pointer or a keyboard. These work only on a socket, and get no `ok`.
    pub fn is_gesture(&self) -> bool {
        use Command::*;
        matches!(self, Grab { .. } | Drag { .. } | Release { .. } | Point { .. } | Keys { .. })
    }

    /// What the sender must be allowed to do.
    pub fn needs(&self) -> Access {
        use Command::*;
        match self {
            Ping | Measure { .. } | Host { .. } | Name { .. } | Release { .. } => Access::Watch,
            Grab { .. } | Drag { .. } | Tap { .. } | Point { .. } | Keys { .. } | Firework(_) | Push { .. } => {
                Access::Play
            }
            Weather { .. } => Access::Play,
            Spell { .. } => Access::Build,
            Spawn { .. } | Remove { .. } | Edit(_) | Pin { .. } | Rope { .. } | Cut { .. } | Undo => Access::Build,
            Tune(_) | Clear | Pause | Resume | Step | Rewind { .. } | Speed { .. } => Access::Host,
            Load { .. } | Reset | Settings(_) | Kick { .. } => Access::Host,
        }
    }
}

word_enum! {
    /// What the host lets guests do.
    Guests {
        /// See the room.
        Watch,
        /// Also move things and launch rockets.
        Play,
        /// Also add things, and change or remove their own.
        Build,
    }
}

impl From<Guests> for Access {
    fn from(guests: Guests) -> Self {
        match guests {
            Guests::Watch => Self::Watch,
            Guests::Play => Self::Play,
            Guests::Build => Self::Build,
        }
    }
}

/// Changes to what guests may do. What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct RoomSettings {
    /// Whether they watch, play or build.
    #[serde(default, skip_serializing_if = "is_default")]
    pub guests: Option<Guests>,
    /// Whether newcomers are turned away.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locked: Option<bool>,
    /// Whether their fireworks may carry text, and guests may spell with dots.
    #[serde(default, skip_serializing_if = "is_default")]
    pub messages: Option<bool>,
}

/// A rocket to launch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Launch {
    /// Where it bursts. Left out, the room chooses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<Xy>,
    /// The pattern. Left out, it is `text` if there is text, and otherwise the room chooses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shell: Option<Shell>,
    /// The colour. Left out, the room chooses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub color: Option<Color>,
    /// A message to spell in sparks.
    #[serde(default, skip_serializing_if = "is_default")]
    pub text: Option<String>,
    /// Seconds to wait before it leaves the ground.
    #[serde(default, skip_serializing_if = "is_default")]
    pub delay: f32,
}

word_enum! {
    /// The pattern of a burst.
    Shell {
        /// A ball of plain stars.
        Peony,
        /// A ball of stars with tails.
        Chrysanthemum,
        /// Long trails that droop.
        Willow,
        /// A few thick fronds.
        Palm,
        /// One hoop.
        Ring,
        /// Stars that split in four.
        Crossette,
        /// Stars that end in small pops.
        Crackle,
        /// Stars that twinkle.
        Strobe,
        /// A plume that falls from the top of the climb.
        Horsetail,
        /// One bright star with a long tail.
        Comet,
        /// A heart.
        Heart,
        /// The launch's text.
        Text,
    }
}

/// Changes to a body. What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct BodyEdit {
    /// The body.
    pub id: BodyId,
    /// Its outline.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shape: Option<Shape>,
    /// Where it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: Option<Xy>,
    /// How far it is turned.
    #[serde(default, skip_serializing_if = "is_default")]
    pub angle: Option<f32>,
    /// Its velocity.
    #[serde(default, skip_serializing_if = "is_default")]
    pub velocity: Option<Xy>,
    /// Its spin.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spin: Option<f32>,
    /// Its mass.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mass: Option<f32>,
    /// Its bounciness.
    #[serde(default, skip_serializing_if = "is_default")]
    pub restitution: Option<f32>,
    /// Its grip.
    #[serde(default, skip_serializing_if = "is_default")]
    pub friction: Option<f32>,
    /// Whether it never moves.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fixed: Option<bool>,
    /// Its colour.
    #[serde(default, skip_serializing_if = "is_default")]
    pub color: Option<Color>,
}

/// Changes to the room. What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    /// The acceleration of a falling body.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gravity: Option<Xy>,
    /// The air's velocity.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wind: Option<Xy>,
    /// The overlays to show.
    #[serde(default, skip_serializing_if = "is_default")]
    pub overlays: Option<Overlays>,
}
