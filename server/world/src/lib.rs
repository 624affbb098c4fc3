//! The content and rules of one Ballroom room. Commands go in; frames, state and events come out.
//!
//! It has no sockets, clock or threads of its own, and it is deterministic: the same scene, seed and commands give the
//! same [`World::hash`] on every platform.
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
//! Each module uses only those below it:
//!
//! | Module | Job |
//! | --- | --- |
//! | `builtin`, `file` | Reading scenes |
//! | `world` | [`World`]: a core and its effects, and the commands that reach them |
//! | `effects` | The optional parts of a scene, one folder each. They see the core only through its `View`. |
//! | `core` | What every scene has: bodies, joints, hands and players |
//! | `check` | Checks of values, and of the core's part of a scene |
//! | The rest | Small shared types: errors, limits, the budget, shapes and maths |

mod actor;
mod budget;
mod builtin;
mod check;
mod core;
mod effects;
mod error;
mod file;
mod math;
mod moderation;
mod setup;
mod shapes;
mod world;

pub use self::core::shown_name;
pub use actor::{Actor, Outcome};
pub use budget::{Growth, Usage};
pub use builtin::{builtin_groups, builtin_names, builtin_scene};
pub use error::{Invalid, Refusal};
pub use file::{MAX_TOML_BYTES, SceneError, parse_file, parse_scene, read_scene};
pub use math::TICKS_PER_SECOND;
pub use moderation::Moderation;
pub use setup::{Origin, Setup, WorldLimits};
pub use world::{SavedWorld, World, WorldSnapshot, check_command};
