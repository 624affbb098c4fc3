use ballroom_physics::{BodySpec, Bounds, Engine, Settings, Shape, Walls};
use glam::{Vec2, vec2};

use crate::support::*;

#[test]
fn a_projectile_follows_its_parabola_whatever_its_mass() {
    let mut engine = room(100.0, 100.0);
    let shots = [(0.01, 10.0), (1000.0, 50.0)]
        .map(|(mass, x)| (engine.add_body(ball(0.2, x, 10.0).moving(6.0, 12.0).weighing(mass)), x));
    run(&mut engine, 2.0);
    for (shot, x) in shots {
        let state = engine.state(shot);
        assert_near(state.position.x, x + 12.0, 0.001);
        assert_near(state.position.y, 10.0 + 24.0 - G * 2.0, 0.002);
        assert_near(state.velocity.y, 12.0 - G * 2.0, 0.005);
    }
}

#[test]
fn gravity_scale_forces_and_impulses_obey_newton() {
    let mut engine = room(100.0, 100.0);
    let body = engine.add_body(block(2.0, 1.0, 50.0, 50.0).weighing(3.0).with(|spec| spec.gravity_scale = 0.0));
    let inertia = 3.0 * (4.0 + 1.0) / 12.0;
    engine.apply_impulse(body, vec2(0.0, 6.0), vec2(51.0, 50.0));
    for _ in 0..60 {
        engine.apply_force(body, vec2(1.5, 0.0), -2.0);
        engine.step();
    }
    let state = engine.state(body);
    assert!(state.velocity.abs_diff_eq(vec2(0.5, 2.0), 0.001), "{state:?}");
    assert_near(state.spin, (6.0 - 2.0) / inertia, 0.001);
}

#[test]
fn drag_decays_exponentially_and_leads_to_terminal_velocity() {
    let mut engine = room(1000.0, 1000.0);
    engine.set_wind(vec2(1.0, 0.0));
    let body = engine.add_body(
        ball(0.2, 500.0, 900.0)
            .moving(11.0, 0.0)
            .with(|spec| (spec.drag, spec.spin_drag, spec.state.spin) = (2.0, 1.0, 5.0)),
    );
    run(&mut engine, 1.0);
    assert_near(engine.state(body).velocity.x, 1.0 + 10.0 * (-2.0_f32).exp(), 0.001);
    assert_near(engine.state(body).spin, 5.0 * (-1.0_f32).exp(), 0.001);
    run(&mut engine, 9.0);
    assert_near(engine.state(body).velocity.y, -G / 2.0, 0.001);
}

#[test]
fn constant_deceleration_stops_dead_and_never_reverses() {
    let mut engine = weightless(100.0, 10.0);
    let puck = engine.add_body(ball(0.2, 1.0, 5.0).moving(5.03, 0.0).with(|spec| spec.deceleration = 2.0));
    let speeds = record(&mut engine, 4.0, |engine| engine.state(puck).velocity.x);
    assert!(speeds.iter().all(|&speed| speed >= 0.0));
    assert_eq!(speeds[speeds.len() - 1], 0.0);
    assert_near(engine.pose(puck).position.x, 1.0 + 5.03 * 5.03 / 4.0, 0.015);
}

/// A floor under tilted gravity is a ramp.
fn ramp(slope: f32) -> Engine {
    Engine::new(Settings { gravity: vec2(slope.sin(), -slope.cos()) * G, ..Settings::new(vec2(100.0, 10.0)) })
}

#[test]
fn a_disc_rolls_down_a_ramp_at_two_thirds_of_the_sliding_rate() {
    let mut engine = ramp(0.3);
    let disc = engine.add_body(ball(0.5, 1.0, 0.5));
    run(&mut engine, 3.0);
    let (state, speed) = (engine.state(disc), 2.0 / 3.0 * G * 0.3_f32.sin() * 3.0);
    assert_near(state.velocity.x, speed, speed * 0.005);
    assert_near(state.spin, -speed / 0.5, speed * 0.01);
}

#[test]
fn a_block_slips_just_past_the_angle_of_friction() {
    let slide = |slope: f32| {
        let mut engine = room(100.0, 100.0);
        let (along, centre) = (Vec2::from_angle(-slope), vec2(50.0, 50.0));
        engine.add_body(block(60.0, 1.0, centre.x, centre.y).turned(-slope).material(0.0, 0.8).fixed());
        let start = centre + along.perp() * 0.75;
        let slider = engine.add_body(block(1.0, 0.5, start.x, start.y).turned(-slope).material(0.0, 0.2));
        run(&mut engine, 4.0);
        (engine.pose(slider).position - start).dot(along)
    };
    let friction = (0.8_f32 * 0.2).sqrt();
    assert_near(slide(friction.atan() - 0.01), 0.0, 0.01);
    let steeper = friction.atan() + 0.02;
    assert_near(slide(steeper), G * (steeper.sin() - friction * steeper.cos()) * 8.0, 0.05);
}

#[test]
fn a_heavy_box_rests_on_one_a_hundredth_of_its_mass() {
    let mut engine = room(10.0, 10.0);
    let light = engine.add_body(block(1.0, 1.0, 5.0, 0.5).weighing(1.0));
    let heavy = engine.add_body(block(1.0, 1.0, 5.0, 1.5).weighing(100.0));
    run(&mut engine, 10.0);
    assert_near(engine.pose(heavy).position.x, 5.0, 0.05);
    assert_near(engine.pose(heavy).position.y - engine.pose(light).position.y, 1.0, 0.02);
}

#[test]
fn a_body_turns_about_its_centre_of_mass() {
    let mut engine = weightless(20.0, 20.0);
    let triangle = Shape::polygon(&[vec2(0.0, 0.0), vec2(3.0, 0.0), vec2(0.0, 3.0)]).unwrap();
    let body = engine.add_body(BodySpec::new(triangle, vec2(9.0, 9.0)).with(|spec| spec.state.spin = 2.0));
    run(&mut engine, 1.0);
    assert_near(engine.pose(body).angle, 2.0, 1e-4);
    assert!(engine.pose(body).to_world(Vec2::ONE).abs_diff_eq(vec2(10.0, 10.0), 1e-4));
}

#[test]
fn a_boundary_holds_only_its_own_bodies_and_may_overrule_their_bounce() {
    let mut engine = weightless(40.0, 20.0);
    let boundary =
        engine.add_boundary(Bounds::new(vec2(5.0, 5.0), vec2(15.0, 15.0)), Walls::Solid { restitution: Some(1.5) });
    let kept = engine.add_body(ball(0.5, 12.0, 8.0).moving(4.0, 0.0).with(|spec| spec.boundary = boundary));
    let free = engine.add_body(ball(0.5, 12.0, 12.0).moving(4.0, 0.0));
    run(&mut engine, 1.0);
    assert_near(engine.state(kept).velocity.x, -6.0, 0.001);
    assert_near(engine.pose(free).position.x, 16.0, 0.001);
}

#[test]
fn an_open_boundary_lists_a_body_once_it_is_wholly_outside() {
    let mut engine =
        Engine::new(Settings { walls: Walls::Open, gravity: Vec2::ZERO, ..Settings::new(vec2(10.0, 10.0)) });
    let body = engine.add_body(ball(0.5, 9.0, 5.0).moving(1.0, 0.0));
    run(&mut engine, 1.45);
    assert_eq!(engine.escaped(), []);
    run(&mut engine, 0.1);
    assert_eq!(engine.escaped(), [body]);
}
