//! Emitters.

use ballroom_protocol::prop::Prop;
use glam::Vec2;
use serde_json::json;

use crate::support::*;

fn jet(rate: u32, rest: &str) -> Play {
    Play::toml(&format!(
        "{rest}\n[world]\nsize = [32, 18]\ngravity = [0, 0]\n[[emitters]]\nposition = [2, 9]\npush = 2\n\
         sprays = [{{ rate = {rate}, life = [2, 2], radius = [0.1, 0.1], colors = ['aqua'], speed = [10, 10], angle = 0 }}]"
    ))
}

#[test]
fn anyone_can_move_stop_and_start_one() {
    let mut play = Play::builtin("fire");
    let fire = |play: &Play| play.restored().world.to_scene().emitters.remove(0);
    play.send(ANN, json!({"type": "grab", "at": [5.5, 2.5]}));
    play.send(ANN, json!({"type": "drag", "to": [8, 12.5]}));
    play.send(ANN, json!({"type": "release"}));
    play.run(0.5);
    assert_eq!((fire(&play).position, fire(&play).on), ([8.0, 12.0], true));

    // What is already in the air stays where it was born, for a late joiner too.
    let path = play.points(|prop| matches!(prop, Prop::Emitter(_))).remove(0);
    assert!(path.contains(&Vec2::new(5.5, 2.0)) && path.contains(&Vec2::new(8.0, 12.0)));

    for on in [false, true] {
        play.send(BOB, json!({"type": "tap", "at": [8, 12]}));
        play.run(0.5);
        assert_eq!(fire(&play).on, on);
    }
}

#[test]
fn a_jet_pushes_with_its_force_and_says_when_it_hit() {
    let mut play = jet(100, "bodies = [{ name = 'crate', shape.box = [2, 2], position = [8, 9], mass = 100 }]");
    play.run(2.5);
    // Half a second to get there, then two seconds of 2 N.
    assert_near(play.velocity("crate").x * 100.0, 4.0, 0.25);
    let points = play.points(|prop| matches!(prop, Prop::Emitter(_))).remove(0);
    assert_at(points[points.len() / 2 + 20].abs(), [0.5, std::f32::consts::PI], 0.02);
}

#[test]
fn a_jet_moves_cloth_and_dots() {
    let mut play = jet(
        100,
        "cloths = [{ position = [8, 12], size = [6, 0.1], knots = [13, 1], angle = -1.571 }]\n\
         dots = [{ rows = ['#'], position = [12, 9], size = [0.2, 0.2] }]",
    );
    play.run(2.0);
    assert!(play.points(|prop| matches!(prop, Prop::Cloth(_)))[0][6].x > 9.0);
    assert!(play.points(|prop| matches!(prop, Prop::Dots(_)))[0][0].x > 12.1);
}

#[test]
fn the_fire_scenes_jet_turns_its_wheel_and_its_explosion_throws_a_ball() {
    let mut play = Play::builtin("fire");
    play.run(5.1);
    assert!(play.state("wheel").spin.abs() > 0.3, "{}", play.state("wheel").spin);
    play.send(
        ANN,
        json!({"type": "spawn", "body": {"name": "ball", "shape": {"circle": 0.3}, "position": [25.5, 11]}}),
    );
    play.run(0.2);
    assert!(play.velocity("ball").x < -5.0, "{}", play.velocity("ball"));
}

#[test]
fn traffic_does_not_grow_with_the_number_of_particles() {
    let (few, many) = (jet(1, "").traffic(2), jet(20_000, "").traffic(2));
    assert!(few == many && many < 4_000, "{few} and {many} bytes a second");
}

#[test]
fn more_particles_than_a_viewer_could_draw_are_refused() {
    let text = "world.size = [9, 9]\n[[emitters]]\nposition = [1, 1]\n\
                sprays = [{ rate = 40000, life = [1, 2], radius = [1, 1], colors = ['red'] }]";
    assert!(fault(text).contains("80000 particles"), "{}", fault(text));
}
