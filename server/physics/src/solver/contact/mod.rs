//! Contact constraints. They stay in their rows from step to step, so nothing is copied in or out to solve them.

mod allowance;
mod cache;
mod fast;
mod ghosts;
mod prepare;
mod row;
mod solve;
mod static_friction;
mod storage;

pub use fast::FastPair;
pub use ghosts::disable_ghosts;
pub use row::{AnyRow, Point, flag};
pub use storage::{ContactConstraint, ContactKind, Contacts, along_and_across};
