use ballroom_physics::{Engine, JointKind, Settings};
use glam::{Vec2, vec2};

use crate::support::*;

#[test]
fn contacts_balance_the_weight_of_a_stack_on_a_slope_awake_and_asleep() {
    let gravity = vec2(0.2_f32.sin(), -0.2_f32.cos()) * G;
    let mut engine = Engine::new(Settings { gravity, ..Settings::new(vec2(10.0, 10.0)) });
    let lower = engine.add_body(block(2.0, 0.5, 5.0, 0.25).weighing(3.0));
    let upper = engine.add_body(block(1.0, 0.5, 5.0, 0.75).weighing(2.0));
    for (seconds, is_asleep) in [(0.4, false), (3.0, true)] {
        run(&mut engine, seconds);
        assert_eq!(engine.is_asleep(lower), is_asleep);
        let loads = engine.contact_loads(lower);
        assert_eq!(loads.len(), 2);
        for (other, expected) in [(None, gravity * -5.0), (Some(upper), gravity * 2.0)] {
            let load = loads.iter().find(|load| load.other == other).unwrap();
            assert!(load.normal.abs_diff_eq(expected * Vec2::Y, 0.1), "{load:?}");
            assert!(load.friction.abs_diff_eq(expected * Vec2::X, 0.1), "{load:?}");
        }
    }
}

#[test]
fn a_rope_bears_its_weight_from_the_first_tick_and_never_more() {
    for_seeds(8, |rng| {
        let (mass, length, mut engine) = (log_between(rng, 0.01, 100.0), log_between(rng, 0.1, 8.0), room(10.0, 10.0));
        let weight = engine.add_body(ball(0.05, 5.0, 9.0 - length).weighing(mass));
        let anchors = [vec2(5.0, 9.0), vec2(5.0, 9.0 - length)];
        let rope = to_ground(&mut engine, weight, JointKind::Rope { anchors, length });
        let shares = record(&mut engine, 2.0, |engine| engine.joint_load(rope).forces[1].y / (mass * G));
        let holds = highest(&shares) < 1.005 && lowest(&shares[3..]) > 0.995 && engine.is_asleep(weight);
        (holds, format!("{:?} to {}", &shares[..4], highest(&shares)))
    });
}

#[test]
fn a_weld_bears_the_torque_of_a_beam_and_the_impulse_of_a_blow() {
    let mut engine = room(10.0, 10.0);
    let beam = engine.add_body(block(2.0, 0.2, 5.0, 5.0).weighing(3.0));
    let weld = to_ground(&mut engine, beam, JointKind::Weld { anchor: vec2(4.0, 5.0) });
    run(&mut engine, 1.0);
    assert_near(engine.joint_load(weld).torque, 3.0 * G, 0.1);
    let shot = ball(0.1, 5.0, 6.0).moving(0.0, -10.0).weighing(0.5).material(1.0, 0.0);
    engine.add_body(shot.with(|spec| spec.gravity_scale = 0.0));
    let forces = record(&mut engine, 0.3, |engine| engine.joint_load(weld).forces[1].y - 3.0 * G);
    assert_near(forces.iter().sum::<f32>() / 60.0, 2.0 * 0.5 * 10.0, 0.2);
}
