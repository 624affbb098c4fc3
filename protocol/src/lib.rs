//! Ballroom's commands, scene schema, snapshot codec and client.

mod color;
pub mod command;
mod defaults;
pub mod event;
pub mod ids;
pub mod look;
pub mod prop;
pub mod scene;
pub mod state;
mod word;

pub use color::Color;
pub use ids::{BodyId, PlayerId, PropId};
