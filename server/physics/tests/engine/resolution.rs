//! Extra steps go where the error is, and change nothing but the error.

use ballroom_physics::{BodyHandle, BodySpec, ContactEvent, Engine, JointKind, Kind, Motor, Settings, Shape};
use fastrand::Rng;
use glam::{Vec2, vec2};

use crate::support::*;

type Maker = dyn Fn(&mut Rng) -> BodySpec;

fn planks(engine: &mut Engine, x: f32) -> Vec<BodyHandle> {
    (0..20).map(|k| engine.add_body(block(0.117, 0.008, x, 0.004 + 0.008 * k as f32))).collect()
}

#[test]
fn a_tick_takes_one_step_until_something_needs_more_and_again_once_that_is_gone() {
    let mut engine = Engine::new(Settings { sleep: false, ..Settings::new(vec2(10.0, 10.0)) });
    (0..5).for_each(|k| _ = engine.add_body(block(1.0, 0.5, 5.0, 0.25 + 0.5 * k as f32)));
    assert_eq!(highest(&record(&mut engine, 2.0, |engine| engine.stats().steps as f32)), 1.0);
    let toys = planks(&mut engine, 1.0);
    assert!(lowest(&record(&mut engine, 2.0, |engine| engine.stats().steps as f32)) > 2.0);
    toys.into_iter().for_each(|toy| engine.remove_body(toy));
    run(&mut engine, 1.0);
    assert_eq!(engine.stats().steps, 1);
}

#[test]
fn a_fixed_resolution_is_kept() {
    for steps in [1, 3] {
        let mut engine =
            Engine::new(Settings { resolution: Some(steps), sleep: false, ..Settings::new(vec2(10.0, 10.0)) });
        planks(&mut engine, 1.0);
        engine.add_body(ball(0.02, 2.0, 0.1).moving(-20.0, 0.0));
        assert!(record(&mut engine, 1.0, |engine| engine.stats().steps as f32).iter().all(|&it| it == steps as f32));
    }
}

#[test]
fn forces_drag_motors_hands_and_events_are_the_same_at_any_resolution() {
    let outcomes = [1, 2, 7, 32].map(|steps| {
        let mut engine =
            Engine::new(Settings { resolution: Some(steps), gravity: Vec2::ZERO, ..Settings::new(vec2(40.0, 20.0)) });
        let [pushed, dragged, driven, held] = [2.0, 4.0, 6.0, 8.0].map(|y| ball(0.5, 5.0, y).weighing(2.0));
        let dragged = dragged.moving(9.0, 0.0).with(|spec| (spec.drag, spec.deceleration) = (1.5, 0.5));
        let [pushed, dragged, driven, held] = [pushed, dragged, driven, held].map(|spec| engine.add_body(spec));
        let motor = Some(Motor { speed: 100.0, strength: 1.0 });
        to_ground(&mut engine, driven, JointKind::Hinge { anchor: vec2(5.0, 6.0), limits: None, motor });
        let (anchor, target) = (vec2(5.0, 8.0), vec2(30.0, 8.0));
        to_ground(
            &mut engine,
            held,
            JointKind::Pull { anchor, target, hertz: 5.0, damping_ratio: 1.0, max_force: 6.0, max_torque: 1.0 },
        );
        engine.add_body(
            ball(0.5, 30.0, 15.0).moving(0.0, 30.0).material(1.0, 0.0).with(|spec| spec.report_contacts = true),
        );
        let mut began = 0;
        for _ in 0..60 {
            engine.apply_force(pushed, Vec2::X * 4.0, 0.0);
            engine.step();
            began += engine.contact_events().iter().filter(|event| matches!(event, ContactEvent::Began(_))).count();
        }
        let speed = |body| engine.state(body).velocity.x;
        [speed(pushed), speed(dragged), engine.state(driven).spin, speed(held), began as f32]
    });
    let dragged = (9.0 + 1.0 / 3.0) * (-1.5_f32).exp() - 1.0 / 3.0;
    for outcome in outcomes {
        outcome.into_iter().zip([2.0, dragged, 4.0, 3.0, 2.0]).for_each(|(it, right)| assert_near(it, right, 0.01));
    }
}

#[test]
fn a_change_of_resolution_throws_nothing_and_adds_no_energy() {
    let mut engine = Engine::new(Settings { sleep: false, ..Settings::new(vec2(10.0, 20.0)) });
    let stack: Vec<_> = (0..12).map(|k| engine.add_body(block(1.0, 0.4, 5.0, 0.2 + 0.4 * k as f32))).collect();
    let bouncer = engine.add_body(ball(0.25, 8.0, 5.25).material(1.0, 0.0));
    run(&mut engine, 3.0);
    for _ in 0..20 {
        let toys = planks(&mut engine, 1.0);
        let rising = record(&mut engine, 0.4, |engine| engine.state(stack[11]).velocity.y);
        assert!(highest(&rising) < 0.05, "{}", highest(&rising));
        toys.into_iter().for_each(|toy| engine.remove_body(toy));
        run(&mut engine, 1.3);
    }
    assert_near(highest(&record(&mut engine, 3.0, |engine| engine.pose(bouncer).position.y)), 5.25, 0.05);
}

#[test]
fn bodies_that_cross_between_the_tiers_still_collide() {
    let (mut engine, rng) = (beside_a_crowd(3000), &mut Rng::with_seed(4));
    let toys = planks(&mut engine, 3.0);
    run(&mut engine, 1.0);
    let shot = engine.add_body(ball(0.25, 1.0, 0.25).moving(12.0, 0.0));
    let marbles: Vec<_> =
        (0..20).map(|k| engine.add_body(ball(0.02, 20.0 + k as f32, between(rng, 12.0, 16.0)))).collect();
    for _ in 0..90 {
        run(&mut engine, 1.0 / 60.0);
        assert!(toys.iter().all(|&toy| deepest_overlap(&engine, &[toy, shot]) < 0.01));
    }
    assert!(engine.pose(toys[10]).position.x > 3.5);
    assert!(marbles.iter().all(|&marble| engine.pose(marble).position.y > 2.0));
}

#[test]
fn the_densest_worlds_stay_within_the_budget_and_say_so() {
    let star = |rng: &mut Rng| Shape::polygon(&outline(rng, 256, 2.0, false)).unwrap();
    let worlds: [(usize, &Maker); 3] = [
        (10, &move |rng| BodySpec::new(star(rng), vec2(5.0, 5.0))),
        (5000, &|_| ball(0.2, 5.0, 5.0)),
        (8000, &|rng| {
            ball(0.001, between(rng, 4.5, 5.5), between(rng, 4.5, 5.5)).moving(between(rng, -150.0, 150.0), 120.0)
        }),
    ];
    for (count, body) in worlds {
        let (mut engine, rng) = (weightless(10.0, 10.0), &mut Rng::with_seed(1));
        let pieces: usize =
            (0..count).map(|_| body(rng)).map(|spec| (spec.shape.piece_count(), engine.add_body(spec)).0).sum();
        engine.step();
        assert!(engine.stats().work < 500_000, "{:?}", engine.stats());
        assert!(engine.stats().overcrowded, "{count}");
        let most = highest(&record(&mut engine, 0.1, |engine| engine.stats().contacts as f32)) as usize;
        assert!(most < 40_000 + 16 * pieces, "{count} bodies have {most} contacts");
    }
}

#[test]
fn a_stopped_scripted_platform_holds_a_toy_and_then_a_crate_beside_a_crowd() {
    let mut engine = Engine::new(Settings::new(vec2(100.0, 40.0)));
    engine.add_body(block(1.0, 40.0, 6.5, 20.0).fixed());
    for at in lattice(&mut Rng::with_seed(1), 4000, 100, 0.56) {
        engine.add_body(ball(0.25, at.x + 7.5, at.y + 10.0).material(0.9, 0.0));
    }
    let platform = engine.add_body(block(4.0, 0.1, 3.0, 1.0).with(|spec| spec.kind = Kind::Scripted));
    run(&mut engine, 1.0);
    assert!(engine.is_asleep(platform));
    let toys: Vec<_> = (0..10).map(|k| engine.add_body(block(0.117, 0.008, 2.0, 1.06 + 0.008 * k as f32))).collect();
    run(&mut engine, 1.5);
    assert_near(engine.pose(toys[9]).position.y, 1.126, 0.002);
    let heavy = engine.add_body(block(0.5, 0.5, 4.0, 2.0));
    run(&mut engine, 1.5);
    assert_near(engine.pose(heavy).position.y, 1.3, 0.002);
}
