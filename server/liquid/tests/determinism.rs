//! The same calls give the same bits, however the work is spread.

use ballroom_liquid::{BodyPiece, Edges, Fluid, FluidSettings, ImmersedBody, Particle, SimdLevel};
use glam::{Vec2, vec2};

/// The particles and the pushes on two balls, after a dam that is large enough to be shared among threads breaks.
fn outcome(threads: usize, level: SimdLevel) -> (Vec<Particle>, Vec<(Vec2, f32)>) {
    let mut fluid = Fluid::new(FluidSettings { size: vec2(50.0, 12.0), spacing: 0.1, density: 2.0 });
    fluid.set_simd_level(level);
    let place = |index: u16| (vec2((index % 300).into(), (index / 300).into()) + 0.5) * 0.1;
    fluid.particles.extend((0..18_000).map(|index| Particle::new(place(index), Vec2::ZERO, 0)));
    let balls = [(0, vec2(31.0, 1.0), 0.8), (1, vec2(10.0, 3.0), 0.2)].map(|(id, centre, radius)| ImmersedBody {
        id,
        pieces: vec![BodyPiece::new([centre], radius, std::f32::consts::PI * radius * radius)],
        centre,
        rotation: Vec2::X,
        velocity: Vec2::ZERO,
        spin: 0.0,
        inverse_mass: 1.0,
        inverse_inertia: 1.0,
        gravity: Vec2::ZERO,
    });
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let forces = pool.install(|| (0..40).flat_map(|_| fluid.step(vec2(0.0, -9.81), Edges::Walls, &balls)).collect());
    (fluid.particles, forces)
}

#[test]
fn threads_and_simd_width_change_nothing() {
    let expected = outcome(1, SimdLevel::baseline());
    assert!(expected.1.iter().rev().take(2).all(|(force, _)| force.length() > 0.1), "both balls are in the water");
    assert!(outcome(3, SimdLevel::new()) == expected);
}
