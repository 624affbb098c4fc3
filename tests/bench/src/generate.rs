//! The benchmark's scenes. Except in `heap`, nothing overlaps at the start.

use std::{
    collections::HashMap,
    f32::consts::{FRAC_PI_4, PI, TAU},
};

use fastrand::Rng;
use rapier2d::prelude::Vector;

use crate::scene::{Body, Joint, JointKind, Scene, Shape, Xy};

pub type Generator = fn(&mut Rng, usize) -> Scene;

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

fn area(radii: &[f32]) -> f32 {
    radii.iter().map(|radius| PI * radius * radius).sum()
}

/// Throws darts until every disc has a free spot. The largest go first, while there is room.
fn place(rng: &mut Rng, radii: &[f32], size: Xy) -> Vec<Xy> {
    let mut order: Vec<usize> = (0..radii.len()).collect();
    order.sort_by(|&a, &b| radii[b].total_cmp(&radii[a]));
    let cell = 2.0 * radii[order[order.len() / 2]];
    let mut placed: HashMap<[i32; 2], Vec<(Vector, f32)>> = HashMap::new();
    let mut spots = vec![[0.0; 2]; radii.len()];
    for index in order {
        let radius = radii[index] + 0.005;
        let cells_under = |spot: Vector| {
            let (low, high) = (((spot - radius) / cell).as_ivec2(), ((spot + radius) / cell).as_ivec2());
            (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |y| [x, y]))
        };
        let is_free = |&spot: &Vector| {
            let mut near = cells_under(spot).filter_map(|key| placed.get(&key)).flatten();
            near.all(|&(other, other_radius)| spot.distance(other) >= radius + other_radius)
        };
        let darts = std::iter::repeat_with(|| Vector::from(size.map(|side| between(rng, radius, side - radius))));
        let spot = darts.take(1_000_000).find(is_free).expect("the scene has room for its bodies");
        cells_under(spot).for_each(|key| placed.entry(key).or_default().push((spot, radius)));
        spots[index] = spot.into();
    }
    spots
}

/// Weightless elastic balls that cover 30% of a square.
pub fn gas(rng: &mut Rng, count: usize) -> Scene {
    let radii: Vec<f32> = (0..count).map(|_| between(rng, 0.1, 0.35)).collect();
    gas_of(rng, &radii)
}

fn gas_of(rng: &mut Rng, radii: &[f32]) -> Scene {
    let size = [(area(radii) / 0.3).sqrt(); 2];
    let ball = |(spot, &radius)| {
        let mut ball = Body { restitution: 1.0, friction: 0.0, ..Body::new(Shape::Circle(radius), spot) };
        ball.state.velocity = (Vector::from_angle(between(rng, 0.0, TAU)) * between(rng, 0.0, 5.0)).into();
        ball
    };
    let spots = place(&mut Rng::with_seed(radii[0].to_bits().into()), radii, size);
    let mut scene = Scene::new(size, spots.into_iter().zip(radii).map(ball).collect());
    scene.world.gravity = [0.0; 2];
    scene
}

/// Bodies that fill 45% of a tank, and fall into a pile about forty deep.
fn pile(rng: &mut Rng, radii: &[f32], mut shape: impl FnMut(&mut Rng, f32) -> Shape) -> Scene {
    let (count, least_side) = (radii.len() as f32, 5.0 * radii.iter().copied().fold(0.0, f32::max));
    let width = (count / 40.0 * (area(radii) / count / 0.82).sqrt()).max(least_side);
    let height = (area(radii) / 0.45 / width).max(least_side);
    let spots = place(rng, radii, [width, height]);
    let body = |(spot, &radius)| {
        let mut body = Body { restitution: 0.3, ..Body::new(shape(rng, radius), spot) };
        body.state.angle = between(rng, -PI, PI);
        body
    };
    Scene::new([width, height + 2.0], spots.into_iter().zip(radii).map(body).collect())
}

fn pit_radii(rng: &mut Rng, count: usize) -> Vec<f32> {
    (0..count).map(|_| between(rng, 0.15, 0.3)).collect()
}

pub fn pit(rng: &mut Rng, count: usize) -> Scene {
    let radii = pit_radii(rng, count);
    pile(rng, &radii, |_, radius| Shape::Circle(radius))
}

/// A pit whose radii span a factor of twenty.
pub fn sizes(rng: &mut Rng, count: usize) -> Scene {
    let radii: Vec<f32> = (0..count).map(|_| 0.1 * 20.0_f32.powf(rng.f32())).collect();
    pile(rng, &radii, |_, radius| Shape::Circle(radius))
}

/// A pit of 60% balls, 25% boxes and 15% regular polygons.
pub fn mixed(rng: &mut Rng, count: usize) -> Scene {
    let radii = pit_radii(rng, count);
    pile(rng, &radii, |rng, radius| match rng.u32(..100) {
        ..60 => Shape::Circle(radius),
        60..85 => Shape::Box((Vector::from_angle(between(rng, 0.5, FRAC_PI_4)) * 2.0 * radius).into()),
        _ => {
            let sides = rng.usize(3..=8);
            Shape::Polygon(
                (0..sides).map(|k| (Vector::from_angle(TAU * k as f32 / sides as f32) * radius).into()).collect(),
            )
        }
    })
}

/// A row of pyramids, each of 210 half-metre boxes.
pub fn pyramids(_: &mut Rng, count: usize) -> Scene {
    let (number, mut bodies) = ((count as f32 / 210.0).round(), Vec::new());
    for left in (0..number as usize).map(|pyramid| 1.25 + 11.0 * pyramid as f32) {
        for (row, column) in (0..20).flat_map(|row| (0..20 - row).map(move |column| (row as f32, column as f32))) {
            bodies.push(Body::new(Shape::Box([0.5; 2]), [left + row / 4.0 + column / 2.0, 0.25 + row / 2.0]));
        }
    }
    Scene::new([11.0 * number + 1.0, 12.0], bodies)
}

/// Chains of nineteen hinged links, let go at about 45 degrees.
pub fn chains(rng: &mut Rng, count: usize) -> Scene {
    const REACH: f32 = 8.6;
    let number = count / 20;
    let mut scene = Scene::new([2.0 * REACH + 2.0 * (number - 1) as f32, REACH + 1.0], Vec::new());
    for top in (0..number).map(|chain| Vector::new(REACH + 2.0 * chain as f32, REACH)) {
        let angle = between(rng, -0.05, 0.05) - FRAC_PI_4;
        let along = |links: f32| (top + Vector::from_angle(angle) * 0.4 * links).into();
        scene.bodies.push(Body { fixed: true, ..Body::new(Shape::Circle(0.02), top.into()) });
        for link in (0..19).map(|link| link as f32) {
            let (b, kind) = (scene.bodies.len(), JointKind::Hinge { limits: None });
            scene.joints.push(Joint { a: b - 1, b, anchor: along(link), kind });
            let mut body = Body::new(Shape::Box([0.35, 0.1]), along(link + 0.5));
            body.state.angle = angle;
            scene.bodies.push(body);
        }
    }
    scene
}

/// A gas of tiny balls round one that is a hundred times as wide.
pub fn giant(rng: &mut Rng, count: usize) -> Scene {
    let radii: Vec<f32> = (1..count).map(|_| between(rng, 0.08, 0.12)).chain([10.0]).collect();
    gas_of(rng, &radii)
}

/// A gas let loose in the corner of a world ten kilometres wide, with one ball in the far corner.
pub fn corner(rng: &mut Rng, count: usize) -> Scene {
    let mut scene = gas(rng, count);
    scene.world.size = [10_000.0; 2];
    scene.bodies[0].state.position = [9_990.0; 2];
    scene
}

/// Balls that all start on one spot.
pub fn heap(_: &mut Rng, count: usize) -> Scene {
    Scene::new([40.0; 2], vec![Body::new(Shape::Circle(0.2), [20.0, 10.0]); count])
}
