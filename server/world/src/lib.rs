//! The content and rules of one Ballroom room. Commands go in; frames, state and events come out.
//!
//! There are no sockets, clock or threads of its own here, and nothing is left to chance: the same scene, seed and
//! commands give the same [`World::hash`].
//!
//! ```
//! use ballroom_world::{Setup, World, builtin_scene};
//!
//! let scene = builtin_scene("playground").unwrap();
//! let mut world = World::new(&scene, Setup::default())?;
//! world.step();
//! assert_eq!(world.frame().ids.len(), world.body_count());
//! # Ok::<(), ballroom_world::Invalid>(())
//! ```
//!
//! [`World`] is a `Room`, which holds what every scene has (bodies, joints, players, hands, rockets), and a list of
//! effects, which act on the room. To add an effect, start at `effects.rs`.

mod air;
mod bodies;
mod boundaries;
mod builtin;
mod check;
mod commands;
mod driving;
mod edits;
mod effects;
mod error;
mod file;
mod fills;
mod fireworks;
mod hands;
mod joints;
mod limits;
mod measures;
mod movers;
mod players;
mod props;
mod random;
mod room;
mod save;
mod shapes;
mod snapshot;
mod stage;
mod world;

use ballroom_physics::TICK;
pub use ballroom_protocol::TICKS_PER_SECOND;
pub use builtin::{builtin_names, builtin_scene};
pub use check::command as check_command;
pub use commands::{Actor, Outcome};
pub use error::{Invalid, Refusal};
pub use file::{SceneError, load_scene, parse_file, parse_scene};
pub use limits::WorldLimits;
pub use save::SavedWorld;
pub use snapshot::WorldSnapshot;
pub use world::{Setup, World};

/// The whole number of ticks nearest to a time.
const fn ticks(seconds: f32) -> u64 {
    (seconds * TICKS_PER_SECOND as f32).round() as u64
}
