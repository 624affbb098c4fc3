use ballroom_physics::{BodyHandle, Engine, JointKind, Settings};
use fastrand::Rng;
use glam::{Vec2, vec2};

use crate::support::*;

#[test]
fn poured_bouncy_balls_come_to_rest() {
    for seed in 0..6 {
        let (mut engine, rng) = (room(8.0 + seed as f32, 24.0), &mut Rng::with_seed(seed));
        let places = lattice(rng, 300, 10, 0.7).into_iter();
        let add = |at: Vec2| engine.add_body(ball(between(rng, 0.15, 0.3), at.x + 0.5, at.y + 2.0).material(0.8, 0.5));
        let balls: Vec<_> = places.map(add).collect();
        run(&mut engine, 20.0);
        // Nothing resists rolling, so one may still creep along the floor of a hollow, touching no other.
        let awake: Vec<_> = balls.iter().filter(|&&it| !engine.is_asleep(it)).map(|&it| engine.state(it)).collect();
        assert!(awake.len() <= 1 && awake.iter().all(|it| it.velocity.length() < 0.005), "seed {seed}: {awake:?}");
        assert_eq!(engine.stats().contacts, awake.len());
    }
}

#[test]
fn nothing_rattles_deep_in_a_pile_of_every_shape() {
    for seed in 0..4 {
        let (mut engine, rng) =
            (Engine::new(Settings { sleep: false, ..Settings::new(vec2(6.0, 50.0)) }), &mut Rng::with_seed(seed));
        let add = |at| {
            let radius = between(rng, 0.15, 0.3);
            engine.add_body(any_body(rng, radius, at).material(0.3, 0.5))
        };
        let bodies: Vec<_> = lattice(&mut Rng::with_seed(seed), 500, 8, 0.7).into_iter().map(add).collect();
        run(&mut engine, 20.0);
        // A body may see-saw on a ball for ever, but only a rattle changes its spin this fast.
        let spins: Vec<_> = bodies.iter().map(|&body| engine.state(body).spin).collect();
        engine.step();
        bodies.iter().zip(spins).for_each(|(&body, spin)| assert_near(engine.state(body).spin, spin, 0.5));
    }
}

fn sleeping_stack(engine: &mut Engine, base: f32) -> Vec<BodyHandle> {
    let stack: Vec<_> = (0..5).map(|k| engine.add_body(block(1.0, 1.0, 5.0, base + 0.5 + k as f32))).collect();
    run(engine, 3.0);
    assert!(stack.iter().all(|&body| engine.is_asleep(body)));
    stack
}

fn are_all_moving(engine: &mut Engine, bodies: &[BodyHandle]) -> bool {
    run(engine, 2.0 / 60.0);
    bodies.iter().all(|&body| !engine.is_asleep(body) && engine.state(body).velocity.length() > 0.0)
}

#[test]
fn a_stack_wakes_when_its_lowest_box_is_removed() {
    let mut engine = room(10.0, 10.0);
    let stack = sleeping_stack(&mut engine, 0.0);
    engine.remove_body(stack[0]);
    assert!(are_all_moving(&mut engine, &stack[1..]));
    run(&mut engine, 3.0);
    assert_near(engine.pose(stack[4]).position.y, 3.5, 0.02);
}

#[test]
fn a_stack_wakes_when_gravity_turns_over() {
    let mut engine = room(10.0, 10.0);
    let stack = sleeping_stack(&mut engine, 0.0);
    engine.set_gravity(vec2(0.0, G));
    assert!(are_all_moving(&mut engine, &stack));
}

#[test]
fn a_stack_wakes_when_its_shelf_is_removed() {
    let mut engine = room(10.0, 10.0);
    let shelf = engine.add_body(block(4.0, 0.2, 5.0, 1.9).fixed());
    let stack = sleeping_stack(&mut engine, 2.0);
    engine.remove_body(shelf);
    assert!(are_all_moving(&mut engine, &stack));
}

#[test]
fn a_sleeper_is_struck_as_if_it_were_awake_and_others_sleep_on() {
    let mut engine = room(40.0, 10.0);
    let stack = sleeping_stack(&mut engine, 0.0);
    let target = engine.add_body(ball(0.5, 20.0, 0.5).material(1.0, 0.0));
    run(&mut engine, 2.0);
    assert!(engine.is_asleep(target));
    engine.add_body(ball(0.5, 15.0, 0.5).moving(10.0, 0.0).material(1.0, 0.0));
    run(&mut engine, 0.6);
    assert_near(engine.state(target).velocity.x, 10.0, 0.05);
    assert!(engine.is_asleep(stack[0]));
}

#[test]
fn waking_a_stack_does_not_jolt_it() {
    let mut engine = room(10.0, 10.0);
    let stack = sleeping_stack(&mut engine, 0.0);
    engine.wake(stack[2]);
    assert!(highest(&record(&mut engine, 0.3, |engine| engine.state(stack[4]).velocity.length())) < 0.002);
}

#[test]
fn sleep_never_stops_a_slow_glide() {
    let mut engine = room(10.0, 10.0);
    let puck = engine.add_body(ball(0.5, 2.0, 0.5).moving(0.01, 0.0).material(0.0, 0.0));
    run(&mut engine, 10.0);
    assert_near(engine.pose(puck).position.x, 2.1, 0.001);
}

#[test]
fn a_hanging_body_sleeps_and_falls_when_its_joint_goes() {
    let mut engine = room(10.0, 10.0);
    let body = engine.add_body(ball(0.2, 5.0, 5.0));
    let rod = to_ground(&mut engine, body, JointKind::Rod { anchors: [vec2(5.0, 8.0), vec2(5.0, 5.0)], length: 3.0 });
    run(&mut engine, 2.0);
    assert!(engine.is_asleep(body));
    engine.remove_joint(rod);
    assert!(are_all_moving(&mut engine, &[body]));
}

#[test]
fn nothing_sleeps_when_told_not_to() {
    let mut engine = Engine::new(Settings { sleep: false, ..Settings::new(vec2(10.0, 10.0)) });
    let body = engine.add_body(block(1.0, 1.0, 5.0, 0.5));
    run(&mut engine, 3.0);
    assert!(!engine.is_asleep(body));
}

#[test]
fn a_body_is_put_to_sleep_at_once_unless_it_is_tied_to_a_moving_one() {
    let mut engine = weightless(20.0, 10.0);
    let [alone, tied, other] = [5.0, 10.0, 15.0].map(|x| engine.add_body(ball(0.5, x, 5.0).moving(0.0, 0.02)));
    let anchors = [vec2(10.0, 5.0), vec2(15.0, 5.0)];
    join(&mut engine, Some(tied), other, ballroom_physics::JointKind::Rod { anchors, length: 5.0 });
    engine.step();
    engine.sleep_now(&[alone, tied]);
    run(&mut engine, 0.1);
    assert_eq!([alone, tied, other].map(|body| engine.is_asleep(body)), [true, false, false]);
}
