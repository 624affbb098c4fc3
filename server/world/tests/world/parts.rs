//! Each key of a scene file reaches the engine and does what it says.

use std::f32::consts::TAU;

use ballroom_protocol::event::Event;
use glam::Vec2;
use serde_json::json;

use crate::support::*;

fn falling(parts: &str) -> Play {
    Play::toml(&format!("world.size = [32, 18]\n{parts}"))
}

fn weightless(parts: &str) -> Play {
    falling(&format!("world.gravity = [0, 0]\n{parts}"))
}

/// A body of 1 kg at (10, 10), joined to the ground.
fn hung(joint: &str) -> Play {
    falling(&format!(
        "bodies = [{{ name = 'b', shape.box = [1, 1], position = [10, 10] }}]\njoints = [{{ b = 'b', {joint} }}]"
    ))
}

#[test]
fn a_ball_comes_to_rest_on_every_kind_of_shape() {
    let tops_at_one = [
        "box = [4, 2]",
        "polygon = [[-2, 0], [2, 0], [2, 3], [1, 1], [-1, 1], [-2, 3]]",
        "segment = { from = [-2, 1], to = [2, 1] }",
        "chain = { points = [[-3, 3], [-1, 0.9], [1, 0.9], [3, 3]], radius = 0.1 }",
        "compound = [{ shape.box = [1, 4], position = [0, 0.5], angle = 1.570796 }, { shape.circle = 1, position = [3, 0] }]",
        "bitmap = { cell = 1, rows = ['#...#', '#####', '#####', '..#..'] }",
    ];
    for shape in tops_at_one {
        let mut play = falling(&format!(
            "bodies = [{{ shape.{shape}, position = [10, 5], fixed = true }}, {{ name = 'ball', shape.circle = 0.5, position = [10, 9] }}]"
        ));
        play.run(2.0);
        assert_at(play.position("ball"), [10.0, 6.5], 0.02);
    }
}

#[test]
fn sensors_and_ignored_layers_let_a_body_through_and_contacts_are_reported() {
    let mut play = falling(
        "bodies = [
          { name = 'gate', shape.box = [4, 1], position = [10, 9], fixed = true, sensor = true, report_contacts = true },
          { shape.box = [4, 1], position = [10, 5], fixed = true, layer = 3 },
          { name = 'ghost', shape.circle = 0.5, position = [9, 12], ignores = [3] },
          { name = 'solid', shape.circle = 0.5, position = [11, 12] },
        ]",
    );
    play.run(3.0);
    assert_near(play.position("ghost").y, 0.5, 0.02);
    assert_near(play.position("solid").y, 6.0, 0.02);
    let ghost = Some("ghost".to_owned());
    let touching = |event| match event {
        Event::Contact { names, touching, .. } if names.contains(&ghost) => Some(touching),
        _ => None,
    };
    assert_eq!(play.events().into_iter().filter_map(touching).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn forces_impulses_and_wind_follow_their_formulas() {
    let mut play = weightless(
        "world.wind = [0, 2]
        bodies = [
          { name = 'forced', shape.circle = 0.5, position = [2, 2], mass = 4, force = [8, 0], torque = 1 },
          { name = 'struck', shape.circle = 0.5, position = [2, 6], mass = 4 },
          { name = 'blown', shape.circle = 0.5, position = [2, 10], drag = 1 },
        ]",
    );
    play.send(ANN, json!({"type": "push", "id": play.id("struck"), "impulse": [12, 0], "at": [2, 6.25]}));
    play.run(1.0);
    assert_at(play.velocity("forced"), [2.0, 0.0], 0.01);
    assert_near(play.state("forced").spin, 2.0, 0.01);
    assert_at(play.velocity("struck"), [3.0, 0.0], 0.01);
    assert_near(play.state("struck").spin, -6.0, 0.01);
    assert_at(play.velocity("blown"), [0.0, 2.0 * (1.0 - (-1.0_f32).exp())], 0.02);
}

#[test]
fn each_joint_holds_a_body_where_it_should() {
    let resting_places = [
        ("kind = 'weld', anchor = [8, 10]", [10.0, 10.0]),
        ("kind = 'rope', anchor = [10, 12], length = 5", [10.0, 7.0]),
        ("kind = 'rod', anchor = [10, 12], length = 3", [10.0, 9.0]),
        ("kind = 'spring', anchor = [10, 12], stiffness = 9.81, damping = 1", [10.0, 9.0]),
        ("kind = 'slider', axis = [3, 4], limits = [-5, 1]", [7.0, 6.0]),
        ("kind = 'slider', limits = [0, 2], motor = { speed = 1, strength = 50 }", [10.0, 12.0]),
        ("kind = 'wheel', frequency = 1, damping = 1", [10.0, 10.0 - 9.81 / (TAU * TAU)]),
        ("kind = 'hinge', anchor = [8, 10], limits = [-0.5236, 0]", [9.732, 9.0]),
        ("kind = 'hinge', anchor = [8, 10], limits = [0, 1.5708], motor = { speed = 1, strength = 99 }", [8.0, 12.0]),
    ];
    for (joint, place) in resting_places {
        let mut play = hung(joint);
        play.run(0.5);
        // An export in mid-motion must keep the joint's limits and rest length where they were.
        let mut reloaded = Play::toml(&serde_json::to_string(&play.world.to_scene()).unwrap());
        for play in [&mut play, &mut reloaded] {
            play.run(4.0);
            let at = play.position("b");
            assert!(at.distance(place.into()) < 0.04, "{joint}: {at}");
        }
    }
}

#[test]
fn a_motor_answers_to_keys() {
    let mut play = hung("kind = 'hinge', motor = { strength = 99, keys = { left = 3, right = -3 } }");
    play.run(2.0);
    play.keys(ANN, &["right"]);
    play.run(0.5);
    assert_near(play.state("b").spin, -3.0, 0.01);
}

#[test]
fn a_body_wraps_only_once_it_is_fully_outside_and_the_jump_is_flagged() {
    let mut play = weightless(
        "world.boundary = 'wrap'\nbodies = [{ name = 'ball', shape.circle = 1, position = [31, 9], velocity = [6, 0] }]",
    );
    play.ticks(19);
    assert!(play.position("ball").x > 32.8 && play.world.frame().jumped.is_empty());
    play.ticks(3);
    assert_near(play.position("ball").x, -0.8, 0.01);
    assert_eq!(play.world.frame().jumped, [play.id("ball")]);
    assert!(play.world.frame().jumped.is_empty());
}

#[test]
fn a_bounce_factor_above_one_speeds_a_body_up_to_a_cap_and_never_lets_it_out() {
    let mut play = weightless(
        "regions = [{ name = 'box', min = [4, 4], max = [10, 10], bounce = 1.5 }]
        bodies = [{ name = 'ball', shape.circle = 0.5, position = [9, 7], velocity = [4, 0] }]",
    );
    play.run(0.5);
    assert_at(play.velocity("ball"), [-6.0, 0.0], 0.05);
    assert!(play.path("ball", 30.0).iter().all(|at| (4.0..10.0).contains(&at.x)));
    assert!(play.velocity("ball").length() < 1000.0);
}

#[test]
fn a_mover_pushes_what_it_meets() {
    let mut play = weightless(
        "bodies = [
          { name = 'plough', shape.box = [1, 4], position = [2, 9], movers = [{ glide.speed = 3 }] },
          { name = 'ball', shape.circle = 0.5, position = [5, 9], mass = 1000 },
        ]",
    );
    play.run(3.0);
    assert_at(play.position("plough"), [11.0, 9.0], 0.001);
    assert!(play.position("ball").x > 11.95);
}

#[test]
fn triggers_that_set_each_other_off_do_not_hang_the_room() {
    let mut play = weightless(
        "counters = [{ name = 'n' }]
        triggers = [
          { when.every = 1, do = [{ set = { counter = 'n', value = 1 } }] },
          { when.reach = { counter = 'n', value = 1 }, do = [{ set = { counter = 'n', value = 0 } }] },
          { when.reach = { counter = 'n', value = 0 }, do = [{ set = { counter = 'n', value = 1 } }] },
        ]",
    );
    play.run(2.0);
    assert!(play.events().len() > 100);
}

#[test]
fn a_fill_keeps_its_bodies_apart_and_inside_its_rectangle() {
    let play = weightless(
        "bodies = [{ shape.circle = 2, position = [10, 9], fixed = true }]
        fills = [{ count = 200, size = [12, 10], body = { shape.circle = 0.25, position = [10, 9] } }]",
    );
    let places: Vec<Vec2> = play.world.body_states()[1..].iter().map(|state| state.position.into()).collect();
    assert_eq!(places.len(), 200);
    for (index, place) in places.iter().enumerate() {
        let offset = *place - Vec2::new(10.0, 9.0);
        assert!(offset.length() > 2.24 && offset.abs().cmple(Vec2::new(5.75, 4.75)).all());
        assert!(places[..index].iter().all(|other| other.distance(*place) >= 0.499));
    }
}
