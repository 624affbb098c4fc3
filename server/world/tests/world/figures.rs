//! Jointed figures.

use ballroom_protocol::{BodyId, state::BodyState};
use ballroom_world::{Setup, World, builtin_scene};
use glam::Vec2;
use serde_json::json;

use crate::support::*;

const BONES: usize = 12;
const HEAD: u32 = 6;

/// The built-in figure, alone on a long floor, standing at x = 7.
fn alone() -> Play {
    let mut scene = builtin_scene("skeleton").unwrap();
    (scene.bodies, scene.fills, scene.world.size) = (vec![], vec![], [60.0, 13.5]);
    scene.figure.iter_mut().for_each(|figure| (figure.extras, figure.spread) = (0, 0.0));
    let mut play = Play { world: World::new(&scene, Setup::default()).unwrap() };
    play.world.join(ANN.player, "Ann");
    play.run(1.0);
    play
}

fn head(play: &Play) -> Vec2 {
    play.world.body_state(BodyId(HEAD)).unwrap().position.into()
}

fn travel(play: &mut Play, seconds: f32) -> f32 {
    let start = head(play).x;
    play.run(seconds);
    head(play).x - start
}

#[test]
fn keys_steer_it_and_taps_change_its_gait() {
    let mut play = alone();
    assert_near(head(&play).y, 2.9, 0.15);
    assert_near(travel(&mut play, 2.0), 0.0, 0.15);
    for speed in [2.4, 6.5, 0.0] {
        play.send(ANN, json!({"type": "tap", "at": [30, 10]}));
        play.run(0.6);
        assert_near(travel(&mut play, 2.0) / 2.0, speed, 0.15);
    }
    play.keys(ANN, &["left"]);
    play.run(0.6);
    assert_near(travel(&mut play, 2.0) / 2.0, -2.4, 0.15);
}

#[test]
fn it_jumps_as_high_as_its_speed_allows_and_lands_on_its_feet() {
    let mut play = alone();
    play.keys(ANN, &["up"]);
    play.ticks(3);
    play.keys(ANN, &[]);
    play.run(0.7);
    assert_near(head(&play).y - 2.9, 13.5 * 13.5 / (2.0 * 18.0), 0.5);
    play.run(2.0);
    assert_near(head(&play).y, 2.9, 0.15);
}

#[test]
fn a_change_of_clip_is_blended() {
    let mut play = alone();
    let spine = |play: &Play| play.world.body_states()[HEAD as usize - 1].clone();
    for _ in ["walk", "run"] {
        play.send(ANN, json!({"type": "tap", "at": [30, 10]}));
    }
    let leans: Vec<BodyState> = (0..30).map(|_| (play.ticks(1), spine(&play)).1).collect();
    assert!(leans[0].angle - leans[29].angle > 0.2);
    assert!(leans.windows(2).all(|pair| (pair[1].angle - pair[0].angle).abs() < 0.04));
}

#[test]
fn it_pushes_a_ball() {
    let mut play = alone();
    play.send(BOB, json!({"type": "spawn", "body": {"name": "ball", "shape": {"circle": 0.6}, "position": [10, 0.6]}}));
    play.keys(ANN, &["right"]);
    play.run(3.0);
    assert!(play.position("ball").x > head(&play).x && head(&play).x > 12.0, "{}", head(&play));
}

#[test]
fn it_goes_limp_when_grabbed_and_gets_up_again() {
    let mut play = alone();
    play.send(BOB, json!({"type": "grab", "at": head(&play), "id": HEAD}));
    play.send(BOB, json!({"type": "drag", "to": [9, 6]}));
    play.run(1.5);
    assert_at(head(&play), [9.0, 6.0], 0.5);
    play.send(BOB, json!({"type": "release", "velocity": [3, 0]}));
    play.run(1.5);
    assert!(head(&play).y < 1.5, "{} is not in a heap", head(&play));
    play.run(4.0);
    assert_near(head(&play).y, 2.9, 0.15);
}

#[test]
fn it_can_be_held_up_by_a_foot_and_stays_in_one_piece() {
    let (mut play, foot) = (alone(), BodyId(4));
    play.send(BOB, json!({"type": "grab", "at": play.world.body_state(foot).unwrap().position, "id": foot}));
    play.send(BOB, json!({"type": "drag", "to": [9, 8]}));
    play.run(4.0);
    assert_at(play.world.body_state(foot).unwrap().position.into(), [9.0, 8.0], 0.5);
    assert!((4.3..6.5).contains(&head(&play).y), "{}", head(&play));
}

#[test]
fn each_player_has_one_that_leaves_with_them_and_is_not_stored() {
    let mut play = alone();
    play.world.join(BOB.player, "Bob");
    play.ticks(1);
    assert_eq!((play.world.body_count(), play.world.to_scene().bodies.len()), (2 * BONES, 0));
    play.world.leave(ANN.player);
    play.ticks(1);
    assert_eq!(play.world.body_count(), BONES);
}

#[test]
fn bones_that_are_no_tree_are_refused() {
    let figure = |bones: &str| {
        let clips = ["idle", "walk", "run", "jump"].map(|clip| format!("clips.{clip}.seconds = 1\n")).concat();
        fault(&format!("world.size = [9, 9]\n[figure]\nposition = [4, 4]\njump_speed = 5\n{clips}bones = [{bones}]"))
    };
    let bone =
        |name: &str, parent: &str| format!("{{ name = '{name}', parent = '{parent}', length = 1, radius = 0.1 }}");
    assert!(figure(&bone("arm", "trunk")).contains("no bone is named \"trunk\""));
    assert!(figure(&[bone("a", "b"), bone("b", "a")].join(",")).contains("circle"));
}
