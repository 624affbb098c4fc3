//! `Fluid::is_near`, against a look at every particle.

use ballroom_liquid::{Edges, Fluid, FluidSettings, Particle};
use glam::{Vec2, vec2};

#[test]
fn a_rectangle_is_near_if_it_holds_a_particle_and_not_if_all_are_far_from_it() {
    let mut fluid = Fluid::new(FluidSettings { size: vec2(30.0, 20.0), spacing: 0.1, density: 2.0 });
    let drops = [vec2(0.05, 0.05), vec2(29.95, 19.95), vec2(12.5, 7.5), vec2(20.5, 0.5)];
    fluid.particles.extend(drops.map(|at| Particle::new(at, Vec2::ZERO, 0)));
    fluid.refresh(Vec2::ZERO, Edges::Walls, &[]);
    let corners = || (-1..17_i16).flat_map(|x| (-1..12_i16).map(move |y| 2.0 * vec2(x.into(), y.into())));
    for (min, max) in corners().flat_map(|min| corners().map(move |max| (min, max))) {
        let holds = |margin: Vec2| drops.iter().any(|&at| at.clamp(min - margin, max + margin) == at);
        // A block is eight cells wide, and two more cells count on each side.
        if min.cmple(max).all() && holds(Vec2::ZERO) == holds(vec2(4.5, 3.0)) {
            assert_eq!(fluid.is_near(min, max), holds(Vec2::ZERO), "{min} to {max}");
        }
    }
}
