//! Cloth and rope.

use ballroom_protocol::prop::Prop;
use glam::Vec2;
use serde_json::json;

use crate::support::*;

/// A 10 m sheet of 20×20 knots, hung by its top corners.
fn sheet(extra: &str) -> Play {
    Play::toml(&format!(
        "world.size = [32, 18]\n[[cloths]]\nposition = [11, 14]\nsize = [10, 10]\nknots = [20, 20]\nmass = 5\n\
         slack = 0.05\ndamping = 1\npins = [{{ knot = [0, 0] }}, {{ knot = [19, 0] }}]\n{extra}"
    ))
}

fn knots(play: &mut Play) -> Vec<Vec2> {
    let points = play.points(|prop| matches!(prop, Prop::Cloth(_))).remove(0);
    points[..points.len() / 2].to_vec()
}

fn broken(play: &Play) -> usize {
    play.world.to_scene().cloths[0].state.as_ref().unwrap().broken.len()
}

fn farthest_apart(a: &[Vec2], b: &[Vec2]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

#[test]
fn a_rope_hangs_as_a_catenary() {
    let mut play = Play::toml(
        "world.size = [32, 18]\n[[cloths]]\nposition = [10, 15]\nsize = [10, 0.1]\nknots = [41, 1]\nslack = 0.2\n\
         damping = 3\npins = [{ knot = [0, 0] }, { knot = [40, 0] }]",
    );
    play.run(8.0);
    // 10 m of rope across 8 m: a·sinh(4/a) = 5 gives a = 3.382, and a sag of a·(cosh(4/a) − 1).
    assert_at(knots(&mut play)[20], [14.0, 15.0 - 2.654], 0.03);
}

#[test]
fn far_from_the_origin_it_falls_as_fast_as_near_it() {
    let drops = [10.0, 900.0].map(|height| {
        let mut play = Play::toml(&format!(
            "world.size = [9, 999]\ncloths = [{{ position = [1, {height}], size = [2, 0.1], knots = [5, 1], damping = 0 }}]"
        ));
        play.run(0.25);
        height - knots(&mut play)[2].y
    });
    // Free fall, less the little that the air takes.
    assert_at(drops.into(), [0.5 * 9.81 * 0.25 * 0.25; 2], 0.015);
}

#[test]
fn it_catches_a_thrown_ball_which_weighs_it_down() {
    let (mut bare, mut play) = (sheet(""), sheet(""));
    let ball =
        json!({"name": "ball", "shape": {"circle": 0.7}, "position": [15.5, 17], "velocity": [0, -12], "mass": 4});
    play.send(ANN, json!({"type": "spawn", "body": ball}));
    bare.run(6.0);
    play.run(6.0);
    let (hem, bare_hem) = (knots(&mut play)[10], knots(&mut bare)[10]);
    assert!(play.position("ball").y > hem.y && play.velocity("ball").length() < 1.0, "{:?}", play.state("ball"));
    assert!(hem.y < bare_hem.y - 0.1, "{hem} is not below {bare_hem}");
}

#[test]
fn a_less_stiff_cloth_hangs_lower() {
    let hem = |extra| {
        let mut play = sheet(extra);
        play.run(4.0);
        knots(&mut play)[390].y
    };
    assert!(hem("stiffness = 0.4") < hem("") - 0.3);
}

#[test]
fn two_people_pull_it_at_once() {
    let mut play = sheet("");
    let start = knots(&mut play);
    for (actor, knot, to) in [(ANN, 380, [11, 7]), (BOB, 399, [21, 8])] {
        play.send(actor, json!({"type": "grab", "at": start[knot]}));
        play.send(actor, json!({"type": "drag", "to": to}));
    }
    play.run(1.0);
    assert_at(knots(&mut play)[380], [11.0, 7.0], 0.01);
    assert_at(knots(&mut play)[399], [21.0, 8.0], 0.01);
}

#[test]
fn a_corner_yanked_ten_metres_in_one_tick_recovers_or_tears() {
    for tear in ["", "tear = 1.8"] {
        let mut play = sheet(tear);
        play.run(6.0);
        let resting = knots(&mut play);
        play.send(ANN, json!({"type": "grab", "at": resting[399]}));
        play.send(ANN, json!({"type": "drag", "to": resting[399] + Vec2::new(10.0, 0.0)}));
        play.run(0.5);
        play.send(ANN, json!({"type": "release"}));
        play.run(12.0);
        let after = knots(&mut play);
        assert!(after.iter().all(|knot| knot.is_finite()));
        if tear.is_empty() {
            assert!(farthest_apart(&after, &resting) < 1.5, "{}", farthest_apart(&after, &resting));
        }
        assert_eq!(broken(&play) > 0, !tear.is_empty());
    }
}

#[test]
fn a_cut_piece_falls_stays_cut_after_a_restart_and_mends() {
    let mut play = sheet("mend = 5\ntear = 2");
    play.run(1.0);
    assert!(play.send(ANN, json!({"type": "cut", "from": [0, 8], "to": [32, 8]})).edit);
    play.run(3.0);
    assert!(knots(&mut play)[390].y < 1.0 && knots(&mut play)[10].y > 11.0);

    let mut restored = play.restored();
    assert_eq!(knots(&mut restored), knots(&mut play));
    assert!(broken(&restored) >= 20 && broken(&restored) == broken(&play));

    play.run(12.0);
    assert_eq!(broken(&play), 0);
    assert!(knots(&mut play)[390].y > 1.5);
}

#[test]
fn the_cloth_scene_holds_its_ball_without_tearing() {
    let mut play = Play::builtin("cloth");
    play.run(10.0);
    assert_eq!(broken(&play), 0);
    assert!(play.world.body_states()[0].position[1] > 9.0);
}

#[test]
fn the_flag_streams_downwind_flutters_and_droops_in_a_calm() {
    let mut play = Play::builtin("flag");
    let tail = |play: &mut Play| knots(play)[12 * 40 + 39] - knots(play)[12 * 40];
    play.run(3.0);
    let before = tail(&mut play);
    play.run(0.3);
    assert!(before.x > 10.0 && tail(&mut play).distance(before) > 0.05, "{before}");

    play.send(HOST, json!({"type": "tune", "wind": [0, 0]}));
    play.run(8.0);
    assert!(tail(&mut play).y < -7.0, "{}", tail(&mut play));
}

#[test]
fn a_body_carries_its_flag_and_a_firework_shakes_it() {
    let mut play = Play::toml(
        r#"bodies = [{ name = "cart", shape.box = [1, 1], position = [4, 9], velocity = [3, 0], gravity_scale = 0 }]
        world.size = [32, 18]
        cloths = [{ position = [4, 9], size = [3, 0.1], knots = [8, 1], damping = 4, pins = [{ knot = [0, 0], body = "cart" }] }]"#,
    );
    play.run(3.0);
    assert_at(knots(&mut play)[0], play.position("cart").into(), 0.01);

    let mut calm = play.clone();
    play.send(ANN, json!({"type": "firework", "at": [16, 6]}));
    let shaken = (0..180).map(|_| {
        play.ticks(1);
        calm.ticks(1);
        (knots(&mut play)[7] - play.position("cart")).distance(knots(&mut calm)[7] - calm.position("cart"))
    });
    assert!(shaken.fold(0.0, f32::max) > 0.1);
}

#[test]
fn the_manuals_car_trails_its_flag_and_sweeps_a_curtain_aside() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/scenes.md")).unwrap();
    let example = manual.split("```toml\n").find(|block| block.starts_with("title = \"Parade\"")).unwrap();
    let mut play = Play::toml(example.split("```").next().unwrap());
    let mut parked = play.clone();
    play.keys(ANN, &["right"]);
    while play.position("car").x < 19.0 {
        assert!(play.world.tick() < 600, "the car is stuck at {}", play.position("car"));
        play.ticks(1);
        parked.ticks(1);
    }
    assert!(farthest_apart(&knots(&mut play), &knots(&mut parked)) > 1.0);
    let flag = play.points(|prop| matches!(prop, Prop::Cloth(_))).remove(1);
    assert!(flag[0].distance(play.position("car")) < 4.1 && flag[15].x < flag[0].x - 1.5, "{} {}", flag[0], flag[15]);
}

#[test]
fn a_pin_off_the_cloth_is_refused() {
    let text = "world.size = [9, 9]\ncloths = [{ position = [1, 8], size = [4, 4], knots = [5, 5], pins = [{ knot = [5, 0] }] }]";
    assert!(fault(text).contains("cloths[0].pins[0].knot: knots run from [0, 0] to [4, 4]"), "{}", fault(text));
}
