//! The engine, checked against closed forms, parry and brute force.

mod attraction;
mod awkward;
mod bounces;
mod checked;
mod closed_forms;
mod determinism;
mod events;
mod fast;
mod geometry;
mod impacts;
mod joints;
mod loaded_joints;
mod loads;
mod machines;
mod queries;
mod resolution;
mod scale;
mod scenery;
mod sleep;
mod support;
