//! Jointed bodies leave and come back as one.

use ballroom_protocol::{event::Event, scene::Scene};
use ballroom_world::{Setup, World};
use fastrand::Rng;
use glam::Vec2;
use serde_json::{Value, json};

use crate::support::*;

const KINDS: [&str; 7] = ["hinge", "rod", "rope", "spring", "slider", "weld", "wheel"];

/// A weightless row of jointed bodies that all fly the same way, so that nothing but a boundary can bend it.
struct Train {
    play: Play,
    count: usize,
    velocity: Vec2,
}

impl Train {
    /// It may be in a region of its own, and may be longer than what it flies in.
    fn random(rng: &mut Rng, boundary: &str, nozzle: bool) -> Self {
        let (count, gap) = (rng.usize(2..8), rng.choice([0.7, 1.5, 6.0]).unwrap());
        let velocity = Vec2::from_angle(6.3 * rng.f32()) * (15.0 + 15.0 * rng.f32());
        let along = Vec2::from_angle(6.3 * rng.f32());
        let mut rule = json!({"boundary": boundary});
        if nozzle {
            rule["nozzle"] = json!({"position": [9, 8], "speed": [20, 20], "angle": velocity.to_angle()});
        }
        let mut scene = json!({"world": {"size": [20, 16], "gravity": [0, 0]}});
        let region = if rng.bool() {
            (rule["name"], rule["min"], rule["max"]) = (json!("inner"), json!([4, 4]), json!([14, 12]));
            scene["regions"] = json!([rule]);
            "inner"
        } else {
            scene["world"].as_object_mut().unwrap().append(rule.as_object_mut().unwrap());
            "world"
        };
        let body = |index: usize| {
            let position = Vec2::new(9.0, 8.0) + along * gap * index as f32;
            json!({"name": index.to_string(), "shape": {"box": [0.4, 0.2]}, "position": position, "velocity": velocity, "region": region})
        };
        scene["bodies"] = (0..count).map(body).collect();
        scene["joints"] = (1..count).map(|b| json!({"kind": rng.choice(KINDS), "a": b - 1, "b": b})).collect();
        Self { play: Play::toml(&scene.to_string()), count, velocity }
    }

    fn offsets(&self) -> Vec<Vec2> {
        (0..self.count).map(|index| self.play.position(&index.to_string()) - self.play.position("0")).collect()
    }
}

#[test]
fn a_train_wraps_and_respawns_whole_also_after_a_restart() {
    for (boundary, nozzle) in [("wrap", false), ("respawn", false), ("respawn", true)] {
        for seed in 0..25 {
            let mut train = Train::random(&mut Rng::with_seed(seed), boundary, nozzle);
            let (form, mut jumps) = (train.offsets(), 0);
            for tick in 0..600 {
                if tick == 17 {
                    train.play = train.play.restored();
                }
                train.play.ticks(1);
                let jumped = train.play.world.frame().jumped.len();
                assert!(jumped == 0 || jumped == train.count, "{boundary} {seed}: {jumped} jumped");
                jumps += jumped / train.count;
                for (now, then) in train.offsets().into_iter().zip(&form) {
                    assert!(now.distance(*then) < 0.1, "{boundary} {seed} at tick {tick}: {now} was {then}");
                }
            }
            assert!(jumps >= 2, "{boundary} {seed}");
            let speed = if nozzle { 20.0 } else { train.velocity.length() };
            assert_near(train.play.velocity("0").length(), speed, 0.2);
        }
    }
}

#[test]
fn a_train_is_removed_whole_once_its_last_body_is_out() {
    for seed in 0..25 {
        let mut train = Train::random(&mut Rng::with_seed(seed), "remove", false);
        for _ in 0..400 {
            train.play.ticks(1);
            assert!([0, train.count].contains(&train.play.world.body_count()), "seed {seed}");
        }
        let removed = train.play.events().iter().filter(|event| matches!(event, Event::Removed { .. })).count();
        assert_eq!(removed, train.count, "seed {seed}");
    }
}

#[test]
fn a_pendulum_swings_outside_and_back_under_every_rule() {
    for boundary in ["wrap", "remove", "respawn"] {
        for pivot in ["anchor = [1, 10]", "a = 'hook'"] {
            let mut play = Play::toml(&format!(
                "world = {{ size = [20, 16], boundary = '{boundary}' }}
                bodies = [
                  {{ name = 'hook', shape.circle = 0.1, position = [1, 10], fixed = true }},
                  {{ name = 'bob', shape.circle = 0.3, position = [6, 10] }},
                ]
                joints = [{{ kind = 'rod', b = 'bob', {pivot} }}]"
            ));
            let path = play.path("bob", 5.3);
            assert!(path.iter().any(|at| at.x < -3.5) && path[path.len() - 1].x > 5.0, "{boundary}");
            assert!(path.iter().all(|at| (at.distance(Vec2::new(1.0, 10.0)) - 5.0).abs() < 0.05), "{boundary}");
            assert!(play.world.frame().jumped.is_empty());
        }
    }
}

#[test]
fn a_target_on_an_endless_rail_leaves_along_it() {
    let rail = |boundary| {
        Play::toml(&format!(
            "world = {{ size = [20, 16], boundary = '{boundary}' }}
            bodies = [{{ name = 'duck', shape.circle = 0.5, position = [18, 8], velocity = [5, 0] }}]
            joints = [{{ kind = 'slider', b = 'duck', axis = [1, 0] }}]"
        ))
    };
    let [mut wrap, mut respawn, mut remove] = ["wrap", "respawn", "remove"].map(rail);
    [&mut wrap, &mut respawn, &mut remove].into_iter().for_each(|play| play.run(0.8));
    assert_at(wrap.position("duck"), [1.0, 8.0], 0.05);
    assert_at(respawn.position("duck"), [19.45, 8.0], 0.1);
    assert_eq!(remove.world.body_count(), 0);
}

#[test]
fn a_body_roped_to_one_that_walls_keep_in_hangs_outside_its_region() {
    let mut play = Play::toml(
        "world.size = [20, 16]
        regions = [{ name = 'hole', min = [8, 8], max = [12, 12], boundary = 'wrap' }]
        bodies = [
          { name = 'light', shape.circle = 0.3, position = [10, 10] },
          { name = 'heavy', shape.circle = 1, position = [14, 1] },
        ]
        joints = [{ kind = 'rope', a = 'light', b = 'heavy' }]",
    );
    let length = play.position("light").distance(play.position("heavy"));
    assert!(play.path("light", 4.0).iter().any(|at| at.y < -5.0) && play.world.frame().jumped.is_empty());
    assert_near(play.position("light").distance(play.position("heavy")), length, 0.05);
}

fn two_balls(boundary: &str, rest: Value) -> Play {
    let mut scene = json!({
        "world": {"size": [20, 16], "gravity": [0, 0], "boundary": boundary},
        "bodies": [
            {"name": "a", "shape": {"circle": 0.5}, "position": [2, 8]},
            {"name": "b", "shape": {"circle": 0.5}, "position": [18, 8], "velocity": [-14, 0]},
        ],
    });
    scene.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
    Play { world: World::new(&serde_json::from_value::<Scene>(scene).unwrap(), Setup::default()).unwrap() }
}

#[test]
fn bodies_that_a_player_tied_far_from_their_starts_respawn_as_they_are_tied() {
    let trigger = json!({"triggers": [{"when": {"every": 1.5}, "do": [{"respawn": "a"}]}]});
    for (mut play, gravity) in [(two_balls("respawn", json!({})), -20), (two_balls("bounce", trigger), -2)] {
        play.run(1.0);
        play.send(ANN, json!({"type": "push", "id": play.id("b"), "impulse": [14.0 * std::f32::consts::FRAC_PI_4, 0]}));
        play.send(ANN, json!({"type": "rope", "from": [2, 8], "to": [4, 8]}));
        play.send(HOST, json!({"type": "tune", "gravity": [0, gravity]}));
        let mut respawns = 0;
        for _ in 0..200 {
            play.ticks(1);
            respawns += usize::from(play.world.frame().jumped.len() == 2);
            assert_at(play.position("b") - play.position("a"), [2.0, 0.0], 0.05);
        }
        assert!(respawns >= 2);
    }
}

#[test]
fn a_group_that_is_dragged_out_wraps_whole_and_leaves_the_hand() {
    let mut play = two_balls("wrap", json!({"joints": [{"kind": "rod", "a": "a", "b": "b"}]}));
    play.send(ANN, json!({"type": "grab", "at": [2, 8]}));
    play.send(ANN, json!({"type": "drag", "to": [-20, 8]}));
    let wrapped = (0..300).any(|_| {
        play.ticks(1);
        assert_near(play.position("a").distance(play.position("b")), 16.0, 0.1);
        play.position("a").x > 15.0
    });
    assert!(wrapped);
    let velocity = play.velocity("a") + play.velocity("b");
    play.ticks(5);
    assert_at(play.velocity("a") + play.velocity("b"), velocity.into(), 0.01);
}

#[test]
fn a_figure_walks_off_one_edge_and_on_at_the_other_as_the_same_figure() {
    let mut scene = ballroom_world::builtin_scene("skeleton").unwrap();
    let mut figure = scene.figure.take().unwrap();
    (figure.extras, figure.spread, figure.position[0]) = (0, 0.0, 8.0);
    let road = json!({"shape": {"box": [60, 1]}, "position": [5, -0.5], "fixed": true});
    let scene = json!({"world": {"size": [10, 10], "boundary": "wrap"}, "figure": figure, "bodies": [road]});
    let mut play = Play::toml(&scene.to_string());
    play.keys(ANN, &["right"]);
    play.ticks(1);
    let ids = play.world.frame().ids;
    let wrapped = (0..600).any(|_| {
        play.ticks(1);
        play.world.frame().jumped.len() == ids.len() - 1
    });
    play.run(0.5);
    let frame = play.world.frame();
    assert!(wrapped && frame.ids == ids && frame.positions[1..].iter().all(|at| at.x < 3.0 && at.y > 0.0));
}
