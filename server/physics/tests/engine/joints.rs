use std::f32::consts::TAU;

use ballroom_physics::{Engine, JointKind, JointSpec, Motor, Spring, Stiffness};
use glam::{Vec2, vec2};

use crate::support::*;

const PIVOT: Vec2 = vec2(10.0, 10.0);

#[test]
fn a_pendulum_keeps_its_period_and_its_swing() {
    let bob = PIVOT + Vec2::from_angle(10_f32.to_radians()).rotate(Vec2::NEG_Y);
    let anchors = [PIVOT, bob];
    for kind in [
        JointKind::Hinge { anchor: PIVOT, limits: None, motor: None },
        JointKind::Rod { anchors, length: 1.0 },
        JointKind::Rope { anchors, length: 1.0 },
    ] {
        let mut engine = room(20.0, 20.0);
        let body = engine.add_body(ball(0.05, bob.x, bob.y));
        to_ground(&mut engine, body, kind);
        let angles =
            record(&mut engine, 203.0, |engine| Vec2::NEG_Y.angle_to(engine.pose(body).position - PIVOT).to_degrees());
        assert_near(period(&angles), 2.010, 0.010);
        assert_near(highest(&angles[angles.len() - 125..]), 9.8, 0.3);
    }
}

#[test]
fn a_mass_on_a_spring_has_the_period_of_its_stiffness_and_loses_nothing() {
    for stiffness in [Stiffness::Constant(2.0 * (TAU * 0.8).powi(2)), Stiffness::Hertz(0.8)] {
        let mut engine = weightless(20.0, 20.0);
        let body = engine.add_body(ball(0.2, 13.5, 10.0).weighing(2.0));
        let spring = Spring { stiffness, damping_ratio: 0.0 };
        to_ground(&mut engine, body, JointKind::Spring { anchors: [PIVOT, vec2(13.5, 10.0)], length: 3.0, spring });
        let stretches = record(&mut engine, 30.0, |engine| engine.pose(body).position.x - 13.0);
        assert_near(period(&stretches), 1.25, 0.002);
        assert_near(highest(&stretches[1700..]), 0.5, 0.005);
    }
}

#[test]
fn a_damped_spring_decays_at_its_ratio_and_a_very_stiff_one_stays_finite() {
    let stretches = |hertz, damping_ratio| {
        let mut engine = weightless(20.0, 20.0);
        let body = engine.add_body(ball(0.2, 13.5, 10.0));
        let spring = Spring { stiffness: Stiffness::Hertz(hertz), damping_ratio };
        to_ground(&mut engine, body, JointKind::Spring { anchors: [PIVOT, vec2(13.5, 10.0)], length: 3.0, spring });
        record(&mut engine, 2.0, |engine| engine.pose(body).position.x - 13.0)
    };
    assert_near(highest(&stretches(1.0, 0.1)[30..]), 0.5 * (-TAU * 0.1 / 0.99_f32.sqrt()).exp(), 0.005);
    assert_near(stretches(5000.0, 0.0)[119], 0.0, 0.001);
}

#[test]
fn a_rope_is_slack_until_it_is_taut() {
    let mut engine = room(20.0, 20.0);
    let body = engine.add_body(ball(0.1, 10.0, 9.0));
    to_ground(&mut engine, body, JointKind::Rope { anchors: [PIVOT, vec2(10.0, 9.0)], length: 4.0 });
    run(&mut engine, 0.5);
    assert_near(engine.state(body).velocity.y, -G / 2.0, 0.001);
    run(&mut engine, 1.0);
    assert_near(engine.pose(body).position.y, 6.0, 0.001);
}

fn hinged_bar(
    engine: &mut Engine,
    limits: Option<[f32; 2]>,
    motor: Option<Motor>,
) -> (ballroom_physics::BodyHandle, ballroom_physics::JointHandle) {
    let bar = engine.add_body(block(2.0, 0.1, 11.0, 10.0).weighing(1.0));
    (bar, to_ground(engine, bar, JointKind::Hinge { anchor: PIVOT, limits, motor }))
}

#[test]
fn a_hinge_stops_at_each_limit_and_its_motor_lifts_only_what_it_can() {
    let mut engine = room(20.0, 20.0);
    let (bar, hinge) = hinged_bar(&mut engine, Some([-0.5, 3.5]), None);
    run(&mut engine, 3.0);
    assert_near(engine.pose(bar).angle, -0.5, 0.005);
    let holding_torque = G * 0.5_f32.cos();
    engine.set_motor(hinge, Some(Motor { speed: 1.0, strength: holding_torque * 0.95 }));
    run(&mut engine, 1.0);
    assert_near(engine.pose(bar).angle, -0.5, 0.005);
    engine.set_motor(hinge, Some(Motor { speed: 1.0, strength: 2.0 * G }));
    run(&mut engine, 1.0);
    assert_near(engine.state(bar).spin, 1.0, 0.005);
    run(&mut engine, 4.0);
    assert_near(engine.pose(bar).angle, 3.5 - TAU, 0.005);
}

#[test]
fn a_slider_runs_along_its_axis_without_turning() {
    let mut engine = room(20.0, 20.0);
    let (body, axis) = (engine.add_body(block(1.0, 0.4, 10.5, 10.0)), vec2(0.8, -0.6));
    to_ground(&mut engine, body, JointKind::Slider { anchor: PIVOT, axis, limits: Some([-1.0, 4.0]), motor: None });
    run(&mut engine, 1.0);
    assert!(engine.state(body).velocity.abs_diff_eq(axis * G * 0.6, 0.01), "{:?}", engine.state(body));
    run(&mut engine, 1.0);
    assert!(engine.pose(body).position.abs_diff_eq(vec2(10.5, 10.0) + axis * 4.0, 0.005));
    assert_near(engine.pose(body).angle, 0.0, 0.005);
}

#[test]
fn welded_bodies_move_as_one_and_do_not_collide() {
    let mut engine = weightless(40.0, 40.0);
    let [a, b] = [19.6, 20.4].map(|x| engine.add_body(block(1.0, 1.0, x, 20.0)));
    engine.add_joint(JointSpec { a: Some(a), b: Some(b), kind: JointKind::Weld { anchor: vec2(20.0, 20.0) } });
    engine.apply_impulse(b, vec2(0.0, 1.0), vec2(20.4, 20.0));
    run(&mut engine, 2.0);
    let spin = 0.4 / (2.0 * (1.0 / 6.0 + 0.16));
    assert_near(engine.state(a).spin, spin, 0.01);
    assert!(engine.pose(a).to_local(engine.pose(b).position).abs_diff_eq(vec2(0.8, 0.0), 0.002));
}

#[test]
fn bodies_collide_again_once_their_joint_is_removed() {
    let mut engine = weightless(20.0, 20.0);
    let [a, b] = [9.8, 10.2].map(|x| engine.add_body(ball(0.5, x, 10.0)));
    run(&mut engine, 1.0 / 60.0);
    let weld = engine.add_joint(JointSpec { a: Some(a), b: Some(b), kind: JointKind::Weld { anchor: PIVOT } });
    run(&mut engine, 2.0);
    assert!(deepest_overlap(&engine, &[a, b]) > 0.4);
    engine.remove_joint(weld);
    run(&mut engine, 2.0);
    assert!(deepest_overlap(&engine, &[a, b]) < 0.01);
}

#[test]
fn a_car_sags_on_its_springs_and_drives_at_its_wheels_speed() {
    let mut engine = room(200.0, 10.0);
    let chassis = engine.add_body(block(3.0, 0.4, 5.0, 1.2).weighing(8.0));
    let spring = Spring { stiffness: Stiffness::Constant(400.0), damping_ratio: 1.0 };
    let axles = [4.0, 6.0].map(|x| {
        let wheel = engine.add_body(ball(0.4, x, 0.4).weighing(1.0).material(0.0, 1.0));
        let kind =
            JointKind::Wheel { anchor: vec2(x, 0.4), axis: Vec2::Y, spring, limits: Some([-0.3, 0.3]), motor: None };
        engine.add_joint(JointSpec { a: Some(chassis), b: Some(wheel), kind })
    });
    run(&mut engine, 5.0);
    assert_near(engine.pose(chassis).position.y, 1.2 - 8.0 * G / 800.0, 0.005);
    axles.into_iter().for_each(|axle| engine.set_motor(axle, Some(Motor { speed: -10.0, strength: 5.0 })));
    run(&mut engine, 6.0);
    assert_near(engine.state(chassis).velocity.x, 4.0, 0.02);
}

#[test]
fn a_swinging_chain_keeps_its_energy_and_its_links() {
    let mut engine = room(20.0, 20.0);
    let (along, mut links, mut hinges) = (Vec2::from_angle(-0.8) * 0.4, Vec::new(), Vec::new());
    for k in 0..19 {
        let centre = PIVOT + along * (k as f32 + 0.5);
        let link = engine.add_body(block(0.35, 0.1, centre.x, centre.y).turned(-0.8));
        let kind = JointKind::Hinge { anchor: PIVOT + along * k as f32, limits: None, motor: None };
        hinges.push(engine.add_joint(JointSpec { a: links.last().copied(), b: Some(link), kind }));
        links.push(link);
    }
    let energy = |engine: &Engine| {
        kinetic_energy(engine, &links)
            + links.iter().map(|&link| engine.mass(link) * G * engine.pose(link).position.y).sum::<f32>()
    };
    let before = energy(&engine);
    run(&mut engine, 10.0);
    assert_near(energy(&engine) / before, 1.0, 0.01);
    assert!(hinges.into_iter().map(|hinge| engine.joint_anchors(hinge)).all(|[a, b]| a.distance(b) < 0.01));
}

#[test]
fn a_pull_follows_its_target_with_no_more_than_its_force() {
    let mut engine = weightless(100.0, 20.0);
    let body = engine.add_body(ball(0.5, 10.0, 10.0).weighing(2.0));
    let kind = JointKind::Pull {
        anchor: PIVOT,
        target: PIVOT,
        hertz: 5.0,
        damping_ratio: 1.0,
        max_force: 20.0,
        max_torque: 1.0,
    };
    let pull = to_ground(&mut engine, body, kind);
    engine.step();
    engine.set_target(pull, vec2(30.0, 10.0));
    run(&mut engine, 0.5);
    assert_near(engine.state(body).velocity.x, 5.0, 0.01);
    run(&mut engine, 40.0);
    assert_near(engine.pose(body).position.x, 30.0, 0.01);
}
