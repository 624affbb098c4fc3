//! Ballroom's commands, scene schema, snapshot codec and client.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `client` | The modules `client` and `load`: a client of one room, and a crowd of them |
//! | `tls` | The same, for `https://` rooms too |
//! | `schema` | JSON Schema for scenes and commands |
//! | `ts` | TypeScript types |

#[cfg(feature = "client")]
pub mod client;
mod color;
pub mod command;
mod defaults;
mod error;
pub mod event;
pub mod frame;
pub mod game;
pub mod hosting;
pub mod ids;
#[cfg(feature = "client")]
pub mod load;
pub mod look;
pub mod measures;
pub mod message;
pub mod msgpack;
mod picture;
pub mod prop;
pub mod range;
pub mod recording;
mod room_id;
pub mod scene;
pub mod show;
pub mod snapshot;
pub mod state;
mod word;

pub use color::Color;
pub use error::ErrorCode;
pub use ids::{BodyId, PlayerId, PropId};
pub use picture::{MAX_PICTURE_SIDE, Picture};
pub use room_id::RoomId;

/// Steps in one second of a room's time.
pub const TICKS_PER_SECOND: u32 = 60;
