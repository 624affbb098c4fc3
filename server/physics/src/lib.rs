//! A fast, deterministic 2D rigid-body engine.
//!
//! Units are metres, seconds, kilograms and radians, and y is up. The same calls give the same bits at any thread
//! count and SIMD width. Numbers passed in must be finite.
//!
//! ```
//! use ballroom_physics::{BodySpec, Engine, Settings, Shape};
//! use glam::vec2;
//!
//! let mut engine = Engine::new(Settings::new(vec2(32.0, 18.0)));
//! let ball = engine.add_body(BodySpec::new(Shape::circle(0.5)?, vec2(4.0, 10.0)));
//! for _ in 0..120 {
//!     engine.step();
//! }
//! assert!((engine.state(ball).position.y - 0.5).abs() < 0.001);
//! # Ok::<(), ballroom_physics::ShapeError>(())
//! ```
//!
//! To read the source, start at `engine/step.rs`: it lists the stages of a tick in order.

#[macro_use]
mod cpu;

mod body;
mod boundary;
mod broad_phase;
mod collide;
mod disjoint_sets;
mod engine;
mod geometry;
mod joint;
mod lanes;
mod parts;
mod shape;
mod slots;
mod solver;
mod tier;
mod timing;
mod tolerance;

pub use body::{BodyHandle, BodySpec, Filter, Kind, Kinematics, Mass, Material};
pub use boundary::{BoundaryId, Walls};
pub use broad_phase::Cell;
pub use collide::{Touch, overlap};
pub use engine::{Contact, ContactEvent, ContactLoad, Engine, JointLoad, RayHit, Settings, Stats};
pub use fearless_simd::Level as SimdLevel;
pub use geometry::{Bounds, Pose, rotation, wrap_angle};
pub use joint::{JointHandle, JointKind, JointSpec, Motor, Spring, Stiffness};
pub use shape::{Nearest, Shape, ShapeError};
pub use timing::{MAX_STEPS, TICK};
pub use tolerance::{MAX_SPEED, MAX_SPIN};
