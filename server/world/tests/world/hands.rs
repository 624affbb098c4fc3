//! Grabbing, dragging, throwing and tapping.

use ballroom_protocol::prop::Prop;
use glam::Vec2;
use serde_json::json;

use crate::support::*;

fn weightless(others: &str) -> Play {
    Play::toml(&format!(
        "world = {{ size = [32, 18], gravity = [0, 0] }}
        bodies = [{{ name = 'ball', shape.circle = 0.5, position = [5, 9] }}, {others}]"
    ))
}

/// Drags at 12 m/s for `ticks`, sending every `send_every` ticks through a network that delivers every `bunch`.
fn flick(send_every: u32, bunch: u32, ticks: u32) -> Vec2 {
    let mut play = weightless("");
    play.send(ANN, json!({"type": "grab", "at": [5, 9]}));
    let mut in_flight = Vec::new();
    for tick in 1..=ticks {
        play.ticks(1);
        if tick % send_every == 0 {
            in_flight.push(json!({"type": "drag", "to": [5.0 + 12.0 * tick as f32 / 60.0, 9]}));
        }
        if tick % bunch == 0 || tick == ticks {
            in_flight.drain(..).for_each(|drag| _ = play.send(ANN, drag));
        }
    }
    play.send(ANN, json!({"type": "release"}));
    play.ticks(2);
    play.velocity("ball")
}

#[test]
fn a_flick_throws_at_its_own_speed_however_the_messages_bunch() {
    for (send_every, bunch) in [(1, 1), (1, 4), (1, 15), (1, 36), (2, 1), (2, 6), (3, 12), (6, 1)] {
        assert_at(flick(send_every, bunch, 36), [12.0, 0.0], 0.3);
    }
}

#[test]
fn a_gesture_that_arrives_all_at_once_still_throws() {
    for (release, expected) in
        [(json!({"type": "release"}), 12.0), (json!({"type": "release", "velocity": [7, 0]}), 7.0)]
    {
        let mut play = weightless("");
        play.send(ANN, json!({"type": "grab", "at": [5, 9]}));
        (1..=10).for_each(|step| _ = play.send(ANN, json!({"type": "drag", "to": [5.0 + 0.2 * step as f32, 9]})));
        play.send(ANN, release);
        play.ticks(1);
        assert_at(play.velocity("ball"), [expected, 0.0], 0.1);
    }
}

#[test]
fn a_hand_that_has_come_to_rest_puts_the_ball_down() {
    let mut play = weightless("");
    play.send(ANN, json!({"type": "grab", "at": [5, 9]}));
    play.send(ANN, json!({"type": "drag", "to": [20, 12]}));
    play.run(1.5);
    play.send(ANN, json!({"type": "release"}));
    play.run(1.0);
    assert_at(play.position("ball"), [20.0, 12.0], 0.05);
}

#[test]
fn a_held_ball_is_neither_pulled_through_a_thin_wall_nor_flung_on_release() {
    for release in [json!({"type": "release"}), json!({"type": "release", "velocity": [-20, 0]})] {
        let mut play = weightless("{ shape.box = [0.1, 18], position = [10, 9], fixed = true }");
        play.send(ANN, json!({"type": "grab", "at": [5, 9]}));
        play.send(ANN, json!({"type": "drag", "to": [15, 9]}));
        assert!(play.path("ball", 3.0).iter().all(|at| at.x < 9.55));
        play.send(ANN, release);
        play.ticks(5);
        assert!(play.velocity("ball").length() < 0.5, "{}", play.velocity("ball"));
        assert_near(play.position("ball").x, 9.45, 0.1);
    }
}

#[test]
fn a_heavy_held_body_does_not_crush_a_light_one_through_a_wall() {
    for (held, light) in
        [("circle = 1", "circle = 0.2"), ("box = [2, 2]", "circle = 0.2"), ("box = [2, 2]", "box = [0.4, 0.4]")]
    {
        for mass in [1, 30, 1000] {
            let mut play = weightless(&format!(
                "{{ name = 'heavy', shape.{held}, position = [15, 4], mass = {mass} }},
                {{ name = 'light', shape.{light}, position = [19.7, 4], mass = 0.1 }},
                {{ shape.box = [0.1, 18], position = [20, 9], fixed = true }}"
            ));
            play.send(ANN, json!({"type": "grab", "at": [15, 4]}));
            play.send(ANN, json!({"type": "drag", "to": [30, 4]}));
            assert!(play.path("light", 3.0).iter().all(|at| at.x < 20.0), "{mass} kg {held} on {light}");
            assert!(play.position("heavy").x < 19.1);
        }
    }
}

#[test]
fn a_held_ball_pushes_others() {
    let mut play = weightless("{ name = 'other', shape.circle = 0.5, position = [8, 9] }");
    play.send(ANN, json!({"type": "grab", "at": [5, 9]}));
    play.send(ANN, json!({"type": "drag", "to": [10, 9]}));
    play.run(0.5);
    assert!(play.position("other").x > 10.9);
}

#[test]
fn two_people_tug_at_one_ball_and_the_one_who_holds_on_gets_it() {
    let mut play = weightless("");
    for (actor, to) in [(ANN, [3, 9]), (BOB, [7, 9])] {
        play.send(actor, json!({"type": "grab", "at": [5, 9]}));
        play.send(actor, json!({"type": "drag", "to": to}));
    }
    play.run(1.0);
    assert_at(play.position("ball"), [5.0, 9.0], 1.0);
    play.world.leave(ANN.player);
    play.run(1.0);
    assert_at(play.position("ball"), [7.0, 9.0], 0.05);
}

#[test]
fn each_finger_holds_its_own_ball() {
    let mut play = weightless("{ name = 'other', shape.circle = 0.5, position = [20, 9] }");
    for (pointer, x) in [(3, 5), (8, 20)] {
        play.send(ANN, json!({"type": "grab", "at": [x, 9], "pointer": pointer}));
        play.send(ANN, json!({"type": "drag", "to": [x, pointer], "pointer": pointer}));
    }
    play.run(1.0);
    assert_at(play.position("ball"), [5.0, 3.0], 0.05);
    assert_at(play.position("other"), [20.0, 8.0], 0.05);
    let holding = |prop: &Prop| matches!(prop, Prop::Hand(hand) if hand.holding.is_some());
    assert_eq!(play.props().into_iter().filter(holding).count(), 2);
}

#[test]
fn a_grab_takes_the_ball_that_the_player_saw_though_it_has_moved_on() {
    let mut play = weightless("");
    play.place("ball", Vec2::new(7.0, 9.0), Vec2::new(15.0, 0.0));
    play.send(ANN, json!({"type": "grab", "at": [5, 9], "id": play.id("ball")}));
    play.run(1.0);
    assert_at(play.position("ball"), [5.0, 9.0], 0.05);
}

#[test]
fn a_hand_carries_a_ball_while_time_stands_still() {
    let mut play = weightless("");
    play.world.set_paused(true);
    play.send(ANN, json!({"type": "grab", "at": [5, 9]}));
    play.send(ANN, json!({"type": "drag", "to": [12, 3]}));
    play.send(ANN, json!({"type": "release"}));
    assert_at(play.position("ball"), [12.0, 3.0], 1e-4);
    assert_eq!(play.velocity("ball"), Vec2::ZERO);
}

#[test]
fn a_tap_kicks_a_sleeping_ball_upward() {
    let mut play =
        Play::toml("world.size = [32, 18]\nbodies = [{ name = 'ball', shape.circle = 0.5, position = [5, 0.5] }]");
    play.run(3.0);
    play.send(ANN, json!({"type": "tap", "at": [4.8, 0.5]}));
    play.run(1.0);
    assert!(play.position("ball").y > 6.0 && play.position("ball").x > 5.5, "{}", play.position("ball"));
    assert!(!play.props().iter().any(|prop| matches!(prop, Prop::Firework(_))));
}
