use std::f32::consts::TAU;

use ballroom_physics::BodySpec;
use fastrand::Rng;
use glam::{Vec2, vec2};

use crate::support::*;

fn attracting(spec: BodySpec) -> BodySpec {
    spec.with(|spec| spec.attracts = true)
}

#[test]
fn orbits_have_keplers_period_over_ten_laps() {
    for_seeds(12, |rng| {
        let (axis, lap, eccentricity) =
            (log_between(rng, 1.0, 20.0), log_between(rng, 1.0, 8.0), between(rng, 0.0, 0.7));
        let (masses, is_fixed) = ([log_between(rng, 1.0, 1e4), log_between(rng, 0.01, 10.0)], rng.bool());
        let (mut engine, parameter) = (weightless(100.0, 100.0), (TAU / lap).powi(2) * axis.powi(3));
        let share = if is_fixed { 0.0 } else { masses[1] / (masses[0] + masses[1]) };
        engine.set_gravitation(parameter * (1.0 - share) / masses[0]);

        let (anomaly, latus) = (Vec2::from_angle(between(rng, 0.0, TAU)), axis * (1.0 - eccentricity.powi(2)));
        let offset = anomaly * latus / (1.0 + eccentricity * anomaly.x);
        let velocity = (anomaly.perp() + Vec2::Y * eccentricity) * (parameter / latus).sqrt();
        let [sun, planet] = [(-share, masses[0]), (1.0 - share, masses[1])].map(|(part, mass)| {
            let (at, velocity) = (offset * part + 50.0, velocity * part);
            ball(axis / 30.0, at.x, at.y).moving(velocity.x, velocity.y).weighing(mass)
        });
        let sun = engine.add_body(attracting(if is_fixed { sun.fixed() } else { sun }));
        let planet = engine.add_body(planet.with(|spec| spec.attracts = !is_fixed && rng.bool()));
        let heights = record(&mut engine, 11.1 * lap, |it| (it.pose(planet).position - it.pose(sun).position).y);
        let ratio = period(&heights) / lap;
        ((ratio - 1.0).abs() < 0.002, format!("{ratio} for {lap} s at {eccentricity}"))
    });
}

#[test]
fn attraction_keeps_energy_and_momentum() {
    let (mut engine, rng) = (weightless(400.0, 400.0), &mut Rng::with_seed(3));
    engine.set_gravitation(2.0);
    let bodies: Vec<_> = lattice(rng, 20, 5, 3.0)
        .into_iter()
        .enumerate()
        .map(|(k, at)| {
            let spec = ball(0.3, at.x + 200.0, at.y + 200.0).weighing(between(rng, 1.0, 5.0));
            engine.add_body(spec.with(|spec| (spec.attracts, spec.sensor) = (k % 3 == 0, true)))
        })
        .collect();
    let start = engine.attraction_energy();
    let energies = record(&mut engine, 10.0, |engine| engine.attraction_energy() + kinetic_energy(engine, &bodies));
    assert!(kinetic_energy(&engine, &bodies) > -0.2 * start);
    assert_near(highest(&energies) / start, 1.0, 0.005);
    assert_near(lowest(&energies) / start, 1.0, 0.005);
    let momentum: Vec2 = bodies.iter().map(|&body| engine.state(body).velocity * engine.mass(body)).sum();
    assert!(momentum.length() < 0.05, "{momentum}");
}

#[test]
fn a_sleeping_body_wakes_to_an_attractor_and_comes_to_lie_on_it() {
    let mut engine = weightless(20.0, 20.0);
    engine.set_gravitation(1.0);
    let stone = engine.add_body(block(0.4, 0.4, 10.0, 15.0).weighing(2.0));
    run(&mut engine, 1.0);
    assert!(engine.is_asleep(stone));
    engine.add_body(attracting(ball(2.0, 10.0, 10.0).weighing(50.0).fixed()));
    run(&mut engine, 5.0);
    assert!(engine.pose(stone).position.abs_diff_eq(vec2(10.0, 12.2), 0.01), "{:?}", engine.pose(stone));
    assert_near(engine.attraction_on(stone).y, -100.0 / (2.2 * 2.2), 0.1);
}
