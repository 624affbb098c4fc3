//! What particles give to the grid and take from it.

use glam::Vec2;

use crate::{
    Particle, TICK,
    faces::PIC_SHARE,
    grid::StaggeredGrid,
    jobs::join,
    layout::{CENTRE, FACE},
    solids::Obstacles,
};

/// Cells a tick. A particle that is faster is slowed.
const MAX_TRAVEL: f32 = 8.0;
/// Cells a second. A larger change of velocity in one tick raises foam.
const FOAM_JOLT: f32 = 2.0;
/// The share of its foam that a particle keeps from tick to tick.
const FOAM_KEPT: f32 = 0.97;

/// Gives the particles' area and momentum to the grid, and lists the blocks that they are in. Each field adds them up
/// in their own order, whichever thread it is on.
pub fn to_grid(particles: &[Particle], grid: &mut StaggeredGrid, area: f32, obstacles: &Obstacles, parallel: bool) {
    let StaggeredGrid { layout, blocks, faces: [x, y], density, .. } = grid;
    let (layout, x, y) = (*layout, &mut x.transfer[..], &mut y.transfer[..]);
    let momentum = || {
        for particle in particles {
            let at = layout.to_grid(particle.position);
            layout.stencil(at, FACE[0]).add_pair(x, Vec2::new(particle.velocity.x, 1.0));
            layout.stencil(at, FACE[1]).add_pair(y, Vec2::new(particle.velocity.y, 1.0));
        }
    };
    let area = || {
        for particle in particles {
            let mut stencil = layout.stencil(layout.to_grid(particle.position), CENTRE);
            if obstacles.is_near(stencil.indices[0]) {
                obstacles.hide_beyond_thin_walls(layout, particle.position, &mut stencil);
            }
            stencil.add(density, area + area * particle.swelling);
            blocks.mark(stencil.indices[0]);
        }
        blocks.relist(layout);
    };
    join(parallel, momentum, area);
}

/// Takes the grid's change in velocity, and returns the sum and the greatest of the squared speeds.
pub fn from_grid(particles: &mut [Particle], grid: &StaggeredGrid) -> [f32; 2] {
    let (layout, [x, y]) = (grid.layout, grid.faces.each_ref().map(|faces| &faces.transfer[..]));
    let squared = |cells_a_second: f32| (cells_a_second * layout.side) * (cells_a_second * layout.side);
    let (max_speed, jolt) = (MAX_TRAVEL * layout.side / TICK, squared(FOAM_JOLT).recip());
    let (mut total, mut greatest) = (0.0, 0.0);
    for particle in particles {
        let at = layout.to_grid(particle.position);
        let (x, y) = (layout.stencil(at, FACE[0]).sample_pair(x), layout.stencil(at, FACE[1]).sample_pair(y));
        let mut velocity = particle.velocity * (1.0 - PIC_SHARE) + Vec2::new(x.x, y.x);
        let (mut moving, speed) = (Vec2::new(x.y, y.y), velocity.length_squared());
        if speed + moving.length_squared() > max_speed * max_speed {
            (velocity, moving) = (velocity.clamp_length_max(max_speed), moving.clamp_length_max(max_speed));
        }
        let raised = at_most(0.1 * velocity.distance_squared(particle.velocity) * jolt - 0.1, 1.0);
        // Taking a little off as well ends it at zero, short of the subnormal numbers, which are slow.
        particle.foam = at_least(at_least(particle.foam * FOAM_KEPT - 1e-3, raised), 0.0);
        particle.velocity = velocity;
        particle.travel = moving * TICK;
        (total, greatest) = (total + speed, at_least(speed, greatest));
    }
    [total, greatest]
}

/// One instruction each, which `max` and `min` are not.
#[inline(always)]
fn at_least(value: f32, least: f32) -> f32 {
    if value > least { value } else { least }
}

#[inline(always)]
fn at_most(value: f32, most: f32) -> f32 {
    if value < most { value } else { most }
}
