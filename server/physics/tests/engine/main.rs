//! The engine, checked against closed forms, parry and brute force.

mod awkward;
mod bounces;
mod closed_forms;
mod determinism;
mod events;
mod geometry;
mod joints;
mod queries;
mod scenery;
mod sleep;
mod support;
