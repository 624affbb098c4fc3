//! The rigid bodies that are near the water, as the solver takes them.

use ballroom_liquid::{BodyPiece, Fluid, ImmersedBody};
use ballroom_physics::Bounds;
use glam::Vec2;

use crate::{
    core::{BodyView, View},
    math::{TICK, direction},
};

/// Metres a second. A body that is faster may be noticed a tick late.
const MAX_EXPECTED_SPEED: f32 = 60.0;
/// The tests that a piece is worth, besides one for every few cells around it.
const PIECE_TESTS: usize = 100;
const CELLS_PER_TEST: usize = 4;

/// The bodies that may touch the water in a tick, in the order of ids. `area` holds all of the water, which is on
/// layer 0.
pub(super) fn near<'a>(view: &'a View, fluid: &Fluid, area: Bounds) -> Vec<BodyView<'a>> {
    let margin = margin(fluid);
    let is_near = |body: &BodyView| {
        let bounds = body.shape().bounds(body.pose()).grown(margin + speed(*body) * TICK);
        !body.is_sensor() && !body.description().ignores.contains(&0) && fluid.is_near(bounds.min, bounds.max)
    };
    let mut bodies: Vec<_> = view.bodies_in(area.grown(margin + MAX_EXPECTED_SPEED * TICK)).filter(is_near).collect();
    bodies.sort_unstable_by_key(|body| body.id());
    bodies
}

/// How far the fastest particle moves in a tick, with some to spare.
fn margin(fluid: &Fluid) -> f32 {
    fluid.speeds()[1] * TICK + fluid.settings().spacing
}

/// The speed of a body's fastest point, at most.
pub(super) fn speed(body: BodyView) -> f32 {
    let state = body.state();
    state.velocity.length() + if state.spin == 0.0 { 0.0 } else { state.spin.abs() * body.shape().reach() }
}

/// Copies the bodies near the water. When the allowance of tests runs out, the water passes through the newest.
pub(super) fn copy_near(view: &mut View, fluid: &Fluid, area: Bounds) -> Vec<ImmersedBody> {
    let with_tests = |body: BodyView| {
        let (copy, speed) = (copy(body, view, fluid), speed(body));
        let tests = |piece| PIECE_TESTS + fluid.cells_to_list(piece, speed) / CELLS_PER_TEST;
        (copy.pieces.iter().map(tests).sum(), copy)
    };
    let copies: Vec<(usize, ImmersedBody)> = near(view, fluid, area).into_iter().map(with_tests).collect();
    copies.into_iter().filter(|&(tests, _)| view.spend(tests)).map(|(_, copy)| copy).collect()
}

fn copy(body: BodyView, view: &View, fluid: &Fluid) -> ImmersedBody {
    let (state, description, is_free) = (body.state(), body.description(), body.is_free());
    let rotation = direction(state.angle);
    let pieces = body.shape().convex_pieces().map(|(corners, radius, area)| {
        BodyPiece::new(corners.map(|corner| state.position + rotation.rotate(corner)), radius, area)
    });
    // Scenery may be large, and mostly far from the water.
    let is_wanted = |piece: &BodyPiece| {
        let [min, max] = piece.bounds();
        !body.is_fixed() || fluid.is_near(min - margin(fluid), max + margin(fluid))
    };
    let inverse = |value: f32| if is_free && value > 0.0 { value.recip() } else { 0.0 };
    ImmersedBody {
        id: body.id().0,
        pieces: pieces.filter(is_wanted).collect(),
        centre: state.position + if is_free { rotation.rotate(body.shape().centroid()) } else { Vec2::ZERO },
        rotation,
        velocity: state.velocity,
        spin: state.spin,
        inverse_mass: inverse(body.mass()),
        inverse_inertia: if description.lock_rotation { 0.0 } else { inverse(body.inertia()) },
        gravity: view.gravity() * if is_free { description.gravity_scale } else { 0.0 },
    }
}
