//! A fast, deterministic 2D liquid that pushes and is pushed by rigid bodies.
//!
//! The method is FLIP (fluid implicit particle). Particles carry the liquid and its momentum. Once a tick they hand
//! their velocities to a grid, where a pressure is found that keeps the flow from compressing, and they take back the
//! change. Units are metres, seconds and kilograms. The same calls give the same bits at any thread count and SIMD
//! width. Numbers passed in must be finite.
//!
//! ```
//! use ballroom_liquid::{Edges, Fluid, Particle, FluidSettings};
//! use glam::{Vec2, vec2};
//!
//! let mut fluid = Fluid::new(FluidSettings { size: vec2(4.0, 4.0), spacing: 0.1, density: 2.0 });
//! fluid.particles.push(Particle::new(vec2(2.0, 3.0), Vec2::ZERO, 0));
//! for _ in 0..120 {
//!     fluid.step(vec2(0.0, -9.81), Edges::Walls, &[]);
//! }
//! assert!(fluid.particles[0].position.y < 0.1);
//! ```
//!
//! To read the source, start at `fluid.rs`: it lists the stages of a tick in order.

mod advection;
mod faces;
mod fluid;
mod grid;
mod jobs;
mod layout;
mod particle;
mod poisson;
mod projection;
mod settings;
mod solids;
mod surface;
mod transfer;

pub use fearless_simd::Level as SimdLevel;
pub use fluid::Fluid;
pub use particle::Particle;
pub use settings::{Edges, FluidSettings};
pub use solids::{BodyPiece, ImmersedBody, Stirrer};
pub use surface::Surface;

/// The seconds that one step takes.
const TICK: f32 = 1.0 / 60.0;
