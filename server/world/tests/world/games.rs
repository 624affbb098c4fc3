//! The built-in games, and the one among the examples, played by script.

use ballroom_protocol::{PlayerId, event::Event, scene::Phase};
use glam::Vec2;
use serde_json::json;

use crate::{
    matches::{guest, scores},
    rules::shoot,
    support::*,
};

fn against_the_bot(mut play: Play, seconds: u32) -> Play {
    play.world.join(ANN.player, "Ann");
    for _ in 0..seconds {
        play.run(1.0);
        if play.world.game().phase == Phase::Over {
            break;
        }
    }
    play
}

#[test]
fn the_bot_beats_someone_who_stands_still() {
    let hockey = include_str!("../../../../docs/examples/air-hockey.toml");
    assert!(hockey.lines().count() < 60);
    for play in [Play::builtin("football"), Play::builtin("volleyball")] {
        let play = against_the_bot(play, 180);
        assert_eq!(play.world.game().winner.as_deref(), Some("blue"), "{:?}", play.world.game());
    }
    // In air hockey it cannot cross the halfway line, so the goal must be open.
    let mut play = Play::toml(hockey);
    play.keys(ANN, &["up"]);
    assert!(scores(&against_the_bot(play, 20))[1] > 0);
}

#[test]
fn in_football_running_at_the_ball_and_kicking_scores() {
    let mut play = Play::builtin("football");
    [1, 2].into_iter().for_each(|player| play.world.join(PlayerId(player), "Someone"));
    play.keys(BOB, &["up"]);
    play.keys(ANN, &["right", "action"]);
    play.run(6.0);
    assert_eq!(scores(&play), [1, 0]);
}

#[test]
fn in_volleyball_a_player_runs_jumps_only_from_the_ground_and_stays_on_their_side() {
    let mut play = Play::builtin("volleyball");
    play.keys(ANN, &["right", "up"]);
    play.send(HOST, json!({"type": "match", "do": "stop"}));
    let (mut top, mut farthest) = (0.0_f32, 0.0_f32);
    for _ in 0..180 {
        play.ticks(1);
        let [x, y] = play.avatar(ANN).position;
        (top, farthest) = (top.max(y), farthest.max(x));
    }
    assert_near(top, 2.0 + 13.0 * 13.0 / 60.0, 0.2);
    assert_near(farthest, 11.0, 0.05);
}

#[test]
fn in_pool_aimed_shots_clear_the_table_and_a_new_rack_follows() {
    let mut play = Play::builtin("pool");
    play.world.join(ANN.player, "Ann");
    let bodies = play.world.body_count();
    shoot(&mut play, ANN, "cue ball", Vec2::new(-0.5, 0.002));
    play.run(12.0);
    let balls =
        |play: &Play| Vec::from_iter(play.world.to_scene().bodies.into_iter().filter(|body| body.tag.is_some()));
    let spread = balls(&play).iter().filter(|ball| ball.position[0] < 2.0).count();
    assert!(spread >= 3, "the break moved only {spread} balls far");

    // Each ball in turn is put before a corner pocket, with the cue ball behind it.
    while play.counter("left") > 0 {
        let (left, id) = (play.counter("left"), play.world.body_states().last().unwrap().id);
        play.send(HOST, json!({"type": "edit", "id": id, "position": [0.4, 0.285], "velocity": [0, 0]}));
        play.place("cue ball", Vec2::new(0.46, 0.345), Vec2::ZERO);
        shoot(&mut play, ANN, "cue ball", Vec2::splat(0.06));
        play.run(1.0);
        assert!(play.counter("left") < left);
    }
    assert!(play.counter("points") >= 14);
    assert!(
        play.events().iter().any(|event| matches!(event, Event::Said { text } if text.starts_with("Ann has cleared")))
    );
    let mut play = play.restored();
    play.run(5.0);
    assert_eq!((play.world.body_count(), play.counter("left"), play.counter("points")), (bodies, 15, 0));
    assert_at(play.position("cue ball"), [0.965, 0.85], 1e-4);
}

#[test]
fn in_slingshot_the_towers_stand_until_three_shots_wreck_them_and_are_then_rebuilt() {
    let mut play = Play::builtin("slingshot");
    let (bodies, joints) = (play.world.body_count(), play.world.to_scene().joints.len());
    play.run(5.0);
    assert_eq!(play.events(), []);
    for pull in [[-3.4, -0.8], [-2.9, -1.9], [-3.2, -1.2]] {
        assert_at(play.position("stone"), [6.0, 4.65], 0.02);
        shoot(&mut play, ANN, "stone", pull.into());
        play.run(4.5);
    }
    let (score, events) = (play.counter("score"), play.events());
    assert!(score > 2_000 && events.iter().any(|event| matches!(event, Event::JointBroke { .. })), "{score}");
    play.run(6.0);
    assert!(play.counter("best") >= score);
    assert_eq!((play.counter("shots"), play.counter("score")), (3, 0));
    assert_eq!((play.world.body_count(), play.world.to_scene().joints.len()), (bodies, joints));
}

#[test]
fn each_ship_starts_in_free_space_whenever_it_joins() {
    for gap in [0, 120, 180, 240] {
        let mut play = Play::builtin("ships");
        for player in 1..=6 {
            play.world.join(PlayerId(player), "Pilot");
            play.ticks(gap.min(1));
            if gap > 0 || player == 6 {
                play.ticks(1);
                let places: Vec<Vec2> = (1..=player).map(|other| play.avatar(guest(other)).position.into()).collect();
                let (newest, others) = places.split_last().unwrap();
                // One reaches 1.1 m from its position, and has that much clear of any part of another.
                assert!(others.iter().all(|other| other.distance(*newest) > 1.35), "{places:?}");
                assert_eq!(play.avatar(guest(player)).velocity, [0.0; 2]);
            }
            play.ticks(gap);
        }
    }
}

#[test]
fn the_strolling_figure_turns_round_at_each_wall() {
    let mut play = Play::builtin("skeleton");
    let (mut turns, mut was_left) = (0, None);
    for _ in 0..120 {
        play.run(0.5);
        let is_left = play.world.to_scene().figure.unwrap().state[0].left;
        turns += u32::from(was_left.replace(is_left) == Some(!is_left));
    }
    // The room is 20 m wide, and it walks 144 m.
    assert!((5..=16).contains(&turns), "{turns}");
}

#[test]
fn in_pinball_the_plunger_can_be_dragged_and_clear_leaves_the_ball() {
    let mut play = Play::builtin("pinball");
    play.send(HOST, json!({"type": "clear"}));
    play.send(ANN, json!({"type": "grab", "at": [12.5, 1.7]}));
    play.send(ANN, json!({"type": "drag", "to": [12.7, 0.9]}));
    play.run(1.0);
    assert_near(play.position("plunger").y, 0.9, 0.01);
    play.send(ANN, json!({"type": "release"}));
    assert!(play.path("ball", 2.0).iter().any(|at| at.y > 15.0));
}
