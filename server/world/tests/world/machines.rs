//! Pulleys, gears, static friction and attraction, against their closed forms. Sizes and masses are random.

use std::f32::consts::TAU;

use ballroom_protocol::measures::ForceKind;
use fastrand::Rng;
use glam::Vec2;
use serde_json::{Value, json};

use crate::support::*;

const G: f32 = 9.81;

fn scene(scene: Value) -> Play {
    Play::toml(&scene.to_string())
}

fn between(rng: &mut Rng, least: f32, most: f32) -> f32 {
    least * (most / least).powf(rng.f32())
}

#[track_caller]
fn assert_within_half_a_percent(actual: f32, expected: f32) {
    assert_near(actual, expected, 0.005 * expected.abs());
}

fn force_on(play: &Play, name: &str, kind: ForceKind) -> Vec2 {
    let forces = play.world.measure_body(play.id(name)).unwrap().forces;
    forces.iter().filter(|force| force.kind == kind).map(|force| Vec2::from(force.force)).sum()
}

fn energy(play: &Play) -> f32 {
    let totals = play.world.totals();
    (totals.kinetic + totals.potential) as f32
}

fn atwood(scale: f32, masses: [f32; 2], more: Value) -> Play {
    let weight = |name, x: f32, mass| json!({ "name": name, "shape": { "box": [scale, scale] }, "position": [x * scale, 10.0 * scale], "mass": mass });
    let over = [[8.0 * scale, 19.0 * scale], [12.0 * scale, 19.0 * scale]];
    let mut pulley = json!({ "kind": "pulley", "a": "left", "b": "right", "over": over });
    pulley.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    scene(json!({
        "world": { "size": [20.0 * scale, 20.0 * scale] },
        "bodies": [weight("left", 8.0, masses[0]), weight("right", 12.0, masses[1])],
        "joints": [pulley],
    }))
}

#[test]
fn atwoods_machine_has_the_textbooks_acceleration_tension_and_energy_also_after_a_restart() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..12 {
        let (scale, light) = (between(&mut rng, 0.04, 2.0), between(&mut rng, 0.01, 100.0));
        let heavy = light * between(&mut rng, 1.05, 8.0);
        let acceleration = G * (heavy - light) / (heavy + light);
        let ticks = (60.0 * (6.0 * scale / acceleration).sqrt()) as u32;
        let mut play = atwood(scale, [light, heavy], json!({}));
        let before = energy(&play);
        play.ticks(ticks / 2);
        play = play.restored();
        play.ticks(ticks - ticks / 2);
        assert_within_half_a_percent(play.velocity("left").y * 60.0 / ticks as f32, acceleration);
        assert_within_half_a_percent(force_on(&play, "right", ForceKind::Tension).y, heavy * (G - acceleration));
        assert_within_half_a_percent(force_on(&play, "right", ForceKind::Weight).y, -heavy * G);
        assert_near(energy(&play), before, 0.02 * play.world.totals().kinetic as f32);
    }
}

#[test]
fn a_slack_pulley_lets_both_fall_and_can_be_cut_anywhere() {
    let mut play = atwood(1.0, [1.0, 1.0], json!({ "length": 28 })).restored();
    play.run(0.5);
    assert_within_half_a_percent(play.velocity("left").y, -G * 0.5);
    play.run(2.0);
    assert_near(play.position("left").y, 7.0, 0.05);
    assert!(play.send(HOST, json!({ "type": "cut", "from": [10, 18], "to": [10, 20] })).edit);
}

#[test]
fn a_gear_keeps_its_ratio_and_a_free_train_its_speed() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..12 {
        let (ratio, speed) = (between(&mut rng, 0.1, 10.0), between(&mut rng, 0.5, 10.0));
        let mut wheel = |name, x| {
            let (radius, mass) = (between(&mut rng, 0.05, 2.0), between(&mut rng, 0.1, 10.0));
            json!({ "name": name, "shape": { "circle": radius }, "position": [x, 5], "mass": mass })
        };
        let mut play = scene(json!({
            "world": { "size": [20, 10] },
            "bodies": [wheel("driver", 5), wheel("driven", 12)],
            "joints": [
                { "kind": "hinge", "b": "driver", "motor": { "speed": speed, "strength": 1e5 } },
                { "kind": "hinge", "b": "driven" },
                { "kind": "gear", "a": "driver", "b": "driven", "ratio": ratio },
            ],
        }));
        play.run(2.0);
        let spin = play.state("driven").spin;
        assert_within_half_a_percent(spin / play.state("driver").spin, -ratio);

        let mut free = play.world.to_scene();
        free.joints[0].motor = None;
        let mut play = scene(serde_json::to_value(free).unwrap());
        play.run(2.0);
        assert_within_half_a_percent(play.state("driver").spin, spin / -ratio);
        assert_within_half_a_percent(play.state("driven").spin, spin);
        assert_at(play.position("driven"), [12.0, 5.0], 0.01);
    }
}

#[test]
fn an_orbit_has_keplers_period_over_ten_laps_and_keeps_its_energy() {
    let mut rng = Rng::with_seed(3);
    for is_fixed in [true, false, true, false, true, false] {
        let (radius, period) = (between(&mut rng, 0.3, 30.0), between(&mut rng, 1.5, 5.0));
        let (sun, eccentricity) = (between(&mut rng, 1.0, 1e6), 0.5 * rng.f32());
        let planet = sun * between(&mut rng, 0.001, 0.5);
        let share = if is_fixed { 0.0 } else { planet / (sun + planet) };
        let pull = (TAU / period).powi(2) * radius.powi(3);
        let (far, middle) = (radius * (1.0 + eccentricity), 4.0 * radius);
        let speed = (pull * (1.0 - eccentricity) / far).sqrt();
        let body = |name, mass, share: f32| {
            let (position, velocity) = ([middle + share * far, middle], [0.0, share * speed]);
            json!({ "name": name, "shape": { "circle": radius / 20.0 }, "position": position, "velocity": velocity, "mass": mass })
        };
        let mut bodies = [body("sun", sun, -share), body("planet", planet, 1.0 - share)];
        (bodies[0]["attracts"], bodies[0]["fixed"]) = (json!(true), json!(is_fixed));
        let gravitation = pull * (1.0 - share) / sun;
        let world = json!({ "size": [2.0 * middle, 2.0 * middle], "gravity": [0, 0], "gravitation": gravitation });
        let mut play = scene(json!({ "world": world, "bodies": bodies })).restored();

        let (mut turned, mut offset) = (0.0, Vec2::X);
        while turned < 10.0 * TAU {
            play.ticks(1);
            let now = play.position("planet") - play.position("sun");
            (turned, offset) = (turned + offset.angle_to(now), now);
            assert!(play.world.tick() < 4000);
        }
        assert_within_half_a_percent(play.world.tick() as f32 / 600.0, period);
        assert_within_half_a_percent(energy(&play), -gravitation * sun * planet / (2.0 * radius));
        let attraction = force_on(&play, "planet", ForceKind::Attraction).length();
        assert_near(attraction * offset.length_squared() / (gravitation * sun * planet), 1.0, 0.02);
    }
}

#[test]
fn a_block_between_its_two_coefficients_stays_if_at_rest_and_speeds_up_if_sliding() {
    let mut rng = Rng::with_seed(4);
    for on_boundary in [false, true].repeat(5) {
        let (side, mass, sliding) =
            (between(&mut rng, 0.05, 2.0), between(&mut rng, 0.01, 100.0), between(&mut rng, 0.1, 0.5));
        let resting = sliding * between(&mut rng, 1.3, 2.0);
        // The room is tilted, by way of its gravity.
        let slope = (sliding + (resting - sliding) * between(&mut rng, 0.3, 0.8)).atan();
        let (down, into) = (G * slope.sin(), G * slope.cos());
        let block = |speed: f32| {
            let floor = if on_boundary { 0.0 } else { 1.0 };
            let body = |name, size, position| json!({ "name": name, "shape": { "box": size }, "position": position, "friction": sliding, "static_friction": resting });
            let mut bodies = [
                body("block", [3.0 * side, side], [5.0, floor + side / 2.0]),
                body("floor", [40.0, 1.0], [20.0, floor - 0.5]),
            ];
            (bodies[0]["mass"], bodies[0]["velocity"]) = (json!(mass), json!([speed, 0]));
            bodies[1]["fixed"] = json!(true);
            let bodies = &bodies[..2 - usize::from(on_boundary)];
            scene(json!({ "world": { "size": [40, 10], "gravity": [down, -into] }, "bodies": bodies }))
        };

        let mut still = block(0.0);
        still.run(2.0);
        assert_near(still.position("block").x, 5.0, 0.002);
        assert_near(force_on(&still, "block", ForceKind::Friction).x, -mass * down, 0.02 * mass * down);
        assert_near(force_on(&still, "block", ForceKind::Contact).y, mass * into, 0.02 * mass * into);

        let mut moving = block(0.5);
        moving.run(0.5);
        let before = moving.velocity("block").x;
        moving.run(1.0);
        assert_within_half_a_percent(moving.velocity("block").x - before, down - sliding * into);
    }
}

#[test]
fn a_part_that_lacks_what_it_needs_is_refused_by_name() {
    let with = |joint: &str| {
        let ball = |name| format!("{{ name = '{name}', shape.circle = 1, position = [5, 5] }}");
        fault(&format!("world.size = [9, 9]\nbodies = [{}, {}]\njoints = [{{ {joint} }}]", ball("a"), ball("b")))
    };
    for (joint, cause) in [
        ("kind = 'pulley', a = 'a', b = 'b'", "over: a pulley needs"),
        ("kind = 'gear', a = 'a', b = 'b'", "ratio: a gear needs"),
        ("kind = 'gear', a = 'a', b = 'b', ratio = 0", "ratio: a gear needs"),
        ("kind = 'gear', b = 'b', ratio = 2", "a gear needs both"),
        ("kind = 'rope', a = 'a', b = 'b', ratio = 2", "a rope has no ratio"),
    ] {
        assert!(with(joint).contains(cause), "{}", with(joint));
    }
}

#[test]
fn a_crowd_of_attractors_is_weighed_by_its_pairs() {
    let crowd = |count| {
        let body = json!({ "shape": { "circle": 0.1 }, "position": [100, 100], "attracts": true });
        json!({ "world": { "size": [200, 200] }, "fills": [{ "count": count, "size": [190, 190], "body": body }] })
    };
    assert_eq!(scene(crowd(320)).world.weight(), 320 + 320 * 10);
    let scene = serde_json::from_value(crowd(10_000)).unwrap();
    let refusal = ballroom_world::World::new(&scene, Default::default()).err().unwrap();
    assert!(refusal.to_string().contains("budget of work"), "{refusal}");
}

#[test]
fn the_machines_do_what_their_labels_say_and_start_again() {
    let mut play = Play::builtin("machines");
    for _ in 0..2 {
        play.run(4.0);
        assert_near(play.velocity("light weight").y / 4.0, G * 0.1 / 4.1, 0.005);
        assert_within_half_a_percent(play.state("small gear").spin / play.state("large gear").spin, 3.0);
        let mut ticks = 4 * 60;
        while play.velocity("block").dot(Vec2::from_angle(play.state("ramp").angle)) > -0.1 {
            play.ticks(1);
            ticks += 1;
            assert!(ticks < 600);
        }
        // It is seen to slip a little past atan(0.5), which is 26.6°, since the ramp turns on meanwhile.
        assert_near(play.state("ramp").angle.to_degrees(), 27.0, 0.5);
        play.ticks(11 * 60 - ticks);
    }
}

#[test]
fn the_planets_keep_their_orbits_and_the_moon_its_planet() {
    let mut play = Play::builtin("orbits");
    for _ in 0..300 {
        play.run(1.0);
        for (name, centre, least, most) in [
            ("inner planet", "sun", 1.0, 2.4),
            ("middle planet", "sun", 2.5, 4.4),
            ("outer planet", "sun", 6.5, 8.5),
            ("moon", "outer planet", 0.36, 0.8),
            ("spare 1", "sun", 14.0, 16.0),
        ] {
            let distance = play.position(name).distance(play.position(centre));
            assert!((least..most).contains(&distance), "{name} is {distance} m away at {}", play.world.tick());
        }
    }
}
