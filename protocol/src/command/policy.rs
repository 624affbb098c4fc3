//! The rules of each command, in one table. The room enforces them; sockets, HTTP, the cluster and clients read them.

use super::{Access, Command, MatchOrder};
use crate::TICKS_PER_SECOND;
use crate::hosting::MAX_TITLE_LENGTH;
use crate::scene::Shape;

/// The slowest slow motion: one step a second.
const SLOWEST: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// How a command is treated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Policy<'a> {
    /// Who may send it.
    pub access: Access,
    /// How it may arrive.
    pub transport: Transport,
    /// Which quota it draws on.
    pub cost: Cost<'a>,
    /// How its values are checked.
    pub validation: Validation,
    /// Whether it shows the sender's words to others, which the host can forbid.
    pub shows_text: bool,
    /// How its result is stored.
    pub durability: Durability,
    /// What a socket gets back if it succeeds. A refusal is always sent.
    pub answer: Answer,
}

/// How a command may arrive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    /// On a WebSocket or over HTTP.
    Any,
    /// On a WebSocket only.
    Socket,
    /// On a WebSocket only. The next one replaces it, so it may be dropped after a delay.
    SocketLossy,
}

/// Which quota a command draws on, besides the rate limit on all messages.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cost<'a> {
    /// None.
    Free,
    /// It leaves the world no bigger, but holds some memory until the next step.
    Temporary,
    /// It may make the world bigger, by an amount that the world can tell.
    Growth(&'a Command),
    /// It may take as long as many ticks.
    Cpu,
}

/// How a command's values are checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Validation {
    /// It has none, or any is acceptable.
    Unneeded,
    /// The world checks them as it checks a scene's.
    ByWorld,
    /// One rule.
    Rule {
        /// Whether this command keeps it.
        holds: bool,
        /// What its sender is told otherwise.
        message: &'static str,
    },
}

/// What must be in the store before a command that changed something is confirmed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Durability {
    /// Nothing. The next periodic save has its effect.
    Periodic,
    /// The command itself. It names its body, so it can be replayed on a slightly older save.
    Logged,
    /// A whole save, since its effect depends on where things were.
    Saved,
}

/// What a socket gets back when a command succeeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// No message. The snapshot that first shows it lists its `seq`.
    Snapshot,
    /// An `ok` if it has a `seq`, or if it was stored.
    OkIfNumbered,
    /// An `ok`.
    Ok,
    /// A `measures` message.
    Measures,
}

impl Command {
    /// The command's rules.
    #[rustfmt::skip]
    #[deny(clippy::wildcard_enum_match_arm)]
    pub fn policy(&self) -> Policy<'_> {
        use {Access::{Build, Host, Play, Watch}, Cost::*, Durability::*, Transport::*, Validation::*};
        use Answer::{Measures, Ok, OkIfNumbered, Snapshot};

        let is_bitmap = |shape: &Shape| matches!(shape, Shape::Bitmap { .. });
        let (access, transport, cost, validation, shows_text, durability, answer) = match self {
            Self::Grab { .. } => (Play, Socket, Free, ByWorld, false, Periodic, Snapshot),
            Self::Drag { .. } | Self::Point { .. } => (Play, SocketLossy, Free, ByWorld, false, Periodic, Snapshot),
            Self::Release { .. } => (Watch, Socket, Free, ByWorld, false, Periodic, Snapshot),
            Self::Keys { .. } => (Play, Socket, Free, Unneeded, false, Periodic, Snapshot),

            Self::Ping => (Watch, Any, Free, Unneeded, false, Periodic, Ok),
            Self::Host { .. } => (Watch, Socket, Free, Unneeded, false, Periodic, Ok),
            Self::Measure { .. } => (Watch, Socket, Free, Unneeded, false, Periodic, Measures),
            Self::Name { .. } => (Watch, Socket, Free, Unneeded, false, Periodic, OkIfNumbered),

            Self::Tap { .. } | Self::Push { .. } => (Play, Any, Free, ByWorld, false, Periodic, OkIfNumbered),
            Self::Firework(launch) => {
                (Play, Any, Free, ByWorld, launch.text.is_some() || launch.picture.is_some(), Periodic, OkIfNumbered)
            }
            Self::CancelRockets => (Play, Any, Free, Unneeded, false, Periodic, OkIfNumbered),
            Self::Weather { .. } => (Play, Any, Free, ByWorld, false, Periodic, OkIfNumbered),

            Self::Spawn { body } => {
                let shows_text = body.label.is_some() || body.name.is_some() || body.tag.is_some() || is_bitmap(&body.shape);
                (Build, Any, Growth(self), ByWorld, shows_text, Logged, OkIfNumbered)
            }
            Self::Remove { .. } => (Build, Any, Free, ByWorld, false, Logged, OkIfNumbered),
            Self::Edit(edit) => {
                let cost = if edit.shape.is_some() { Growth(self) } else { Temporary };
                let shows_text = edit.name.is_some() || edit.shape.as_ref().is_some_and(is_bitmap);
                (Build, Any, cost, ByWorld, shows_text, Saved, OkIfNumbered)
            }
            Self::Pin { .. } | Self::Rope { .. } => (Build, Any, Growth(self), ByWorld, false, Saved, OkIfNumbered),
            Self::Cut { .. } => (Build, Any, Free, ByWorld, false, Saved, OkIfNumbered),
            Self::Spell { .. } => (Build, Any, Free, ByWorld, true, Saved, OkIfNumbered),
            Self::Pour { .. } | Self::Soak { .. } => (Build, Any, Free, ByWorld, false, Periodic, OkIfNumbered),
            Self::Undo | Self::Redo => (Build, Any, Growth(self), Unneeded, false, Saved, OkIfNumbered),
            Self::Join { joints } => {
                let shows_text = joints.iter().any(|joint| joint.name.is_some());
                (Build, Any, Growth(self), ByWorld, shows_text, Saved, OkIfNumbered)
            }
            Self::EditJoint(edit) => (Build, Any, Free, ByWorld, edit.name.is_some(), Saved, OkIfNumbered),
            Self::Transform(transform) if transform.scale <= 1.0 => (Build, Any, Temporary, ByWorld, false, Saved, OkIfNumbered),
            Self::Transform(_) | Self::Duplicate { .. } => (Build, Any, Growth(self), ByWorld, false, Saved, OkIfNumbered),
            Self::Delete(_) => (Build, Any, Free, ByWorld, false, Saved, OkIfNumbered),

            Self::Team { player: None, .. } => (Play, Socket, Free, ByWorld, false, Saved, OkIfNumbered),
            Self::Match { order: MatchOrder::Rematch } => (Play, Any, Free, Unneeded, false, Saved, OkIfNumbered),
            Self::Team { .. } | Self::Match { .. } | Self::Act { .. } => (Host, Any, Free, ByWorld, false, Saved, OkIfNumbered),

            Self::Approve { .. } | Self::Refuse { .. } => (Host, Any, Free, Unneeded, false, Periodic, OkIfNumbered),
            Self::Tune(_) => (Host, Any, Free, ByWorld, false, Saved, OkIfNumbered),
            Self::Clear | Self::Kick { .. } | Self::Readmit { .. } => (Host, Any, Free, Unneeded, false, Saved, OkIfNumbered),
            Self::Settings(settings) => {
                let holds = settings.title.as_ref().is_none_or(|title| title.chars().count() <= MAX_TITLE_LENGTH);
                (Host, Any, Free, Rule { holds, message: "title: must be at most 60 characters" }, false, Saved, OkIfNumbered)
            }
            Self::Load { .. } | Self::Reset => (Host, Any, Cpu, Unneeded, false, Saved, OkIfNumbered),
            Self::Restore { .. } | Self::Keep | Self::SetStart => (Host, Any, Cpu, Unneeded, false, Saved, OkIfNumbered),

            Self::Pause | Self::Resume => (Host, Any, Free, Unneeded, false, Saved, OkIfNumbered),
            Self::Step => (Host, Any, Cpu, Unneeded, false, Saved, OkIfNumbered),
            Self::Speed { factor } => {
                let rule = Rule { holds: (SLOWEST..=1.0).contains(factor), message: "factor: must be from 1/60 to 1" };
                (Host, Any, Free, rule, false, Saved, OkIfNumbered)
            }
            Self::Rewind { seconds } => {
                let rule = Rule { holds: seconds.is_finite(), message: "seconds: must be a finite number" };
                (Host, Any, Cpu, rule, false, Saved, OkIfNumbered)
            }
        };
        Policy { access, transport, cost, validation, shows_text, durability, answer }
    }

    /// What the sender must be allowed to do.
    pub fn needs(&self) -> Access {
        self.policy().access
    }

    /// Whether it is one of a stream from a pointer or a keyboard. These work only on a socket, and get no `ok`.
    pub fn is_gesture(&self) -> bool {
        self.policy().answer == Answer::Snapshot
    }
}
