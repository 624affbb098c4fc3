use std::f32::consts::PI;

use ballroom_physics::{BodyHandle, Engine, JointHandle, JointKind, Motor, Settings};
use glam::{Vec2, vec2};

use crate::support::*;

/// Two masses that hang `side` metres under their points.
fn atwood(engine: &mut Engine, masses: [f32; 2], side: f32) -> ([BodyHandle; 2], JointHandle) {
    let anchors = [vec2(side, 2.0 * side), vec2(1.5 * side, 2.0 * side)];
    let bodies = [0, 1].map(|k| engine.add_body(ball(side / 40.0, anchors[k].x, anchors[k].y).weighing(masses[k])));
    let kind = JointKind::Pulley { anchors, over: anchors.map(|it| it + Vec2::Y * side), length: 2.0 * side };
    (bodies, join(engine, Some(bodies[0]), bodies[1], kind))
}

#[test]
fn atwoods_machine_has_its_acceleration_and_tension() {
    for_seeds(12, |rng| {
        let (light, side) = (log_between(rng, 0.01, 100.0), log_between(rng, 1.0, 30.0));
        let (heavy, mut engine) = (light * log_between(rng, 1.02, 50.0), room(3.0 * side, 4.0 * side));
        let ([_, falling], rope) = atwood(&mut engine, [light, heavy], side);
        run(&mut engine, 0.4);
        let (acceleration, state) = (G * (heavy - light) / (heavy + light), engine.state(falling));
        let ratios = [
            -state.velocity.y / (acceleration * 0.4),
            (2.0 * side - state.position.y - 0.0002) / (acceleration * 0.08),
            engine.joint_load(rope).forces[0].y / (light * (G + acceleration)),
        ];
        let tolerances = [0.005, 0.005 + 0.0003 / (acceleration * 0.08), 0.005];
        (ratios.iter().zip(tolerances).all(|(ratio, it)| (ratio - 1.0).abs() < it), format!("{ratios:?}"))
    });
}

#[test]
fn a_pulleys_rope_goes_slack_and_its_light_end_comes_to_rest_under_the_point() {
    let mut engine = room(12.0, 20.0);
    let ([light, heavy], rope) = atwood(&mut engine, [1.0, 3.0], 4.0);
    engine.set_velocity(light, Vec2::Y * 3.0, 0.0);
    engine.set_velocity(heavy, Vec2::Y * 3.0, 0.0);
    run(&mut engine, 0.2);
    assert_eq!(engine.joint_load(rope).forces, [Vec2::ZERO; 2]);
    run(&mut engine, 20.0);
    assert_near(engine.pose(heavy).position.y, 12.0 - 8.0 * 0.98, 0.01);
    assert_near(engine.pose(light).position.distance(vec2(4.0, 12.0)), 8.0 * 0.02, 0.01);
}

#[test]
fn gears_keep_their_ratio_over_many_turns_and_pass_torque_on() {
    for_seeds(8, |rng| {
        let (ratio, mut engine) = (log_between(rng, 0.1, 10.0), weightless(40.0, 20.0));
        let [a, b] = [10.0, 30.0].map(|x| engine.add_body(ball(log_between(rng, 0.1, 3.0), x, 10.0)));
        let inertia = engine.inertia(a) + engine.inertia(b) * ratio * ratio;
        let motor = Some(Motor { speed: 50.0, strength: inertia * 0.5 });
        to_ground(&mut engine, a, JointKind::Hinge { anchor: vec2(10.0, 10.0), limits: None, motor });
        to_ground(&mut engine, b, JointKind::Hinge { anchor: vec2(30.0, 10.0), limits: None, motor: None });
        join(&mut engine, Some(a), b, JointKind::Gear { ratio });
        let (mut turned, mut last) = ([0.0; 2], [0.0; 2]);
        for _ in 0..600 {
            engine.step();
            for (k, angle) in [a, b].map(|body| engine.pose(body).angle).into_iter().enumerate() {
                turned[k] += (angle - std::mem::replace(&mut last[k], angle) + PI).rem_euclid(2.0 * PI) - PI;
            }
        }
        let ratios =
            [engine.state(a).spin / 5.0, engine.state(b).spin / (-ratio * 5.0), turned[1] / turned[0] / -ratio];
        (ratios.iter().all(|ratio| (ratio - 1.0).abs() < 0.002), format!("{ratios:?}"))
    });
}

/// A block on a floor that leans by `slope`, which is the boundary or else a body.
fn on_a_slope(slope: f32, size: f32, [kinetic, at_rest]: [f32; 2], on_body: bool, speed: f32) -> (Engine, BodyHandle) {
    let gravity = vec2(slope.sin(), -slope.cos()) * G;
    let mut engine = Engine::new(Settings { gravity, ..Settings::new(vec2(100.0, 10.0)) });
    let rough =
        |spec: ballroom_physics::BodySpec| spec.material(0.0, kinetic).with(|it| it.static_friction = Some(at_rest));
    if on_body {
        engine.add_body(rough(block(100.0, 1.0, 50.0, 0.5)).fixed());
    }
    let block = block(3.0 * size, size, 20.0, f32::from(on_body) + size / 2.0).moving(speed, 0.0);
    let block = engine.add_body(rough(block));
    (engine, block)
}

#[test]
fn a_block_between_its_coefficients_stays_at_rest_or_keeps_sliding() {
    for_seeds(24, |rng| {
        let kinetic = between(rng, 0.1, 0.6);
        let (both, size, on_body) =
            ([kinetic, kinetic * between(rng, 1.1, 2.0)], log_between(rng, 0.01, 2.0), rng.bool());
        let slope = (kinetic + (both[1] - kinetic) * between(rng, 0.2, 0.95)).atan();
        let speed_after = |slope: f32, speed: f32| {
            let (mut engine, block) = on_a_slope(slope, size, both, on_body, speed);
            run(&mut engine, 2.0);
            engine.state(block).velocity.x
        };
        let gain = |slope: f32| 2.0 * G * (slope.sin() - kinetic * slope.cos());
        let steep = (both[1] * 1.05).atan();
        let (resting, uphill) = (speed_after(slope, 0.0), speed_after(slope, -between(rng, 0.2, 2.0)));
        let (sliding, slipping) =
            ((speed_after(slope, 0.3) - 0.3) / gain(slope), speed_after(steep, 0.0) / gain(steep));
        let holds = resting == 0.0 && uphill == 0.0 && (sliding - 1.0).abs() < 0.005 && (slipping - 1.0).abs() < 0.03;
        (holds, format!("{size} {both:?}: {resting} {uphill} {sliding} {slipping}"))
    });
}
