//! Ballroom's commands, scene schema, snapshot codec and client.

pub mod ids;

pub use ids::{BodyId, PlayerId, PropId};
