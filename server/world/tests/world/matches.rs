//! Teams, and a match from its warm-up to its rematch.

use ballroom_protocol::{
    ErrorCode, PlayerId,
    event::Event,
    game::Game,
    scene::{Moment, Phase},
};
use ballroom_world::{Actor, Moderation};
use glam::Vec2;
use serde_json::{Value, json};

use crate::support::*;

const PITCH: &str = r#"
    world = { size = [30, 18], gravity = [0, 0] }
    avatar = { shape.circle = 0.5, position = [15, 9], steer.ball = 20, drag = 4, kick = { speed = 15, reach = 0.5 } }
    teams = [
      { name = "red", color = "tomato", spawn = [[10, 5]] },
      { name = "blue", color = "skyblue", spawn = [[20, 5]], size = 2 },
    ]
    bodies = [
      { name = "ball", shape.circle = 0.4, position = [15, 9], mass = 2 },
      { name = "right net", shape.box = [1, 6], position = [29.5, 9], fixed = true, sensor = true },
    ]
    triggers = [{ when.touch = { body = "right net", by = "ball" }, do = [{ score = "red" }] }]
"#;

pub fn guest(player: u32) -> Actor {
    Actor::guest(PlayerId(player))
}

fn pitch(rules: &str, players: u32) -> Play {
    let mut play = Play::toml(&format!("{PITCH}\nmatch = {{ {rules} }}"));
    (1..=players).for_each(|player| play.world.join(PlayerId(player), &format!("P{player}")));
    play.ticks(1);
    play
}

fn started(rules: &str) -> Play {
    let mut play = pitch(rules, 2);
    play.send(HOST, json!({"type": "match", "do": "start"}));
    play
}

pub fn act(play: &mut Play, actions: Value) {
    play.send(HOST, json!({"type": "act", "do": actions}));
}

pub fn scores(play: &Play) -> Vec<u32> {
    play.world.game().teams.iter().map(|team| team.score).collect()
}

fn sides(play: &Play) -> Vec<Vec<u32>> {
    play.world.game().teams.iter().map(|team| team.players.iter().map(|player| player.player.0).collect()).collect()
}

fn phase(play: &Play) -> Phase {
    play.world.game().phase
}

fn place_of(play: &mut Play, actor: Actor) -> Vec2 {
    play.avatar(actor).position.into()
}

#[test]
fn newcomers_balance_the_teams_and_each_starts_in_free_space() {
    let mut play = pitch("", 6);
    assert_eq!(sides(&play), [vec![1, 3, 5, 6], vec![2, 4]]);
    let places = [1, 2, 3, 4, 5, 6].map(|player| place_of(&mut play, guest(player)));
    assert_eq!(places[..2], [Vec2::new(10.0, 5.0), Vec2::new(20.0, 5.0)]);
    for (index, place) in places.iter().enumerate() {
        assert!(places[..index].iter().all(|other| other.distance(*place) > 0.97), "{places:?}");
    }
    let avatar = play.avatar(BOB);
    assert_eq!((avatar.player, play.look(avatar.id).color), (Some(BOB.player), "skyblue".parse().ok()));

    assert_eq!(play.refused(ANN, json!({"type": "team", "team": "blue"})).code, ErrorCode::Full);
    assert_eq!(play.refused(ANN, json!({"type": "team", "team": "green"})).code, ErrorCode::NotFound);
    assert_eq!(play.refused(ANN, json!({"type": "team", "team": null, "player": 2})).code, ErrorCode::Forbidden);
    play.send(HOST, json!({"type": "team", "team": null, "player": 2}));
    play.send(ANN, json!({"type": "team", "team": "blue"}));
    play.run(1.0);
    assert_eq!(sides(&play), [vec![3, 5, 6], vec![1, 4]]);
    assert_eq!(play.world.body_count(), 2 + 5);
}

#[test]
fn someone_with_no_name_watches_until_they_press_a_key() {
    let mut play = pitch("", 0);
    play.world.join(ANN.player, "");
    play.run(0.1);
    assert_eq!(play.world.body_count(), 2);
    play.keys(ANN, &["left"]);
    play.run(0.1);
    assert_eq!(sides(&play), [vec![1], vec![]]);
}

#[test]
fn friends_play_from_the_warm_up_to_a_rematch_with_no_host() {
    let mut play = pitch("seconds = 60, score = 2", 1);
    let shoot = |play: &mut Play| {
        play.place("ball", Vec2::new(28.0, 9.0), Vec2::X * 10.0);
        play.run(0.5);
    };
    shoot(&mut play);
    assert_eq!((phase(&play), scores(&play), play.position("ball").x), (Phase::Waiting, vec![0, 0], 15.0));

    play.world.join(BOB.player, "Bob");
    play.keys(ANN, &["up"]);
    play.run(2.9);
    assert_eq!((play.world.game().starts_in, place_of(&mut play, ANN)), (Some(1), Vec2::new(10.0, 5.0)));
    play.run(1.2);
    assert!(phase(&play) == Phase::Playing && place_of(&mut play, ANN).y > 7.0);
    assert_eq!(play.refused(ANN, json!({"type": "match", "do": "rematch"})).code, ErrorCode::Forbidden);

    shoot(&mut play);
    play.place("ball", Vec2::new(27.0, 9.0), Vec2::ZERO);
    play.ticks(2);
    shoot(&mut play);
    assert_eq!((phase(&play), scores(&play)), (Phase::Scored, vec![1, 0]));
    play.run(1.0);
    assert_eq!(
        (phase(&play), play.position("ball"), play.velocity("ball")),
        (Phase::Countdown, Vec2::new(15.0, 9.0), Vec2::ZERO)
    );
    assert_eq!((place_of(&mut play, ANN), play.world.game().seconds_left), (Vec2::new(10.0, 5.0), Some(59)));
    play.run(1.0);
    shoot(&mut play);
    assert_eq!((phase(&play), play.world.game().winner.as_deref()), (Phase::Over, Some("red")));

    let moment = |event| if let Event::Match { moment, .. } = event { Some(moment) } else { None };
    let moments: Vec<_> = play.events().into_iter().filter_map(moment).collect();
    assert_eq!(moments, [Moment::Start, Moment::Kickoff, Moment::Score, Moment::Kickoff, Moment::Score, Moment::End]);
    [BOB, ANN].into_iter().for_each(|actor| _ = play.send(actor, json!({"type": "match", "do": "rematch"})));
    let Game { phase, seconds_left, winner, .. } = play.world.game();
    assert_eq!((phase, seconds_left, winner, scores(&play)), (Phase::Countdown, Some(60), None, vec![0, 0]));
}

#[test]
fn the_clock_ends_a_match_in_a_win_a_tie_or_overtime() {
    let mut play = started("seconds = 2");
    play.ticks(119);
    assert_eq!((phase(&play), play.world.game().seconds_left), (Phase::Playing, Some(1)));
    play.ticks(1);
    assert_eq!((phase(&play), play.world.game().winner), (Phase::Over, None));

    let mut play = started("seconds = 2");
    act(&mut play, json!([{"score": "blue"}]));
    play.run(5.0);
    assert_eq!(play.world.game().winner.as_deref(), Some("blue"));

    let mut play = started("seconds = 2, overtime = true");
    play.run(5.0);
    assert_eq!((phase(&play), play.world.game().seconds_left), (Phase::Playing, Some(0)));
    act(&mut play, json!([{"score": "red"}]));
    assert_eq!(play.world.game().winner.as_deref(), Some("red"));
}

#[test]
fn a_stopped_match_waits_for_the_host() {
    let mut play = started("score = 3");
    assert_eq!(play.refused(ANN, json!({"type": "match", "do": "stop"})).code, ErrorCode::Forbidden);
    play.send(HOST, json!({"type": "match", "do": "stop"}));
    play.run(5.0);
    assert_eq!(phase(&play), Phase::Stopped);
    assert!(play.refused(HOST, json!({"type": "act", "do": [{"score": "red"}]})).message.contains("stopped"));
}

#[test]
fn a_kick_reaches_only_so_far_and_only_from_ones_own_key() {
    let mut play = started("");
    let tap = |play: &mut Play, actor| {
        play.keys(actor, &["action"]);
        play.keys(actor, &[]);
        play.ticks(1);
    };
    play.place("ball", Vec2::new(10.0, 6.45), Vec2::ZERO);
    tap(&mut play, ANN);
    play.place("ball", Vec2::new(10.0, 6.35), play.velocity("ball"));
    tap(&mut play, BOB);
    assert_eq!(play.velocity("ball"), Vec2::ZERO);
    play.events();
    tap(&mut play, ANN);
    assert_at(play.velocity("ball"), [0.0, 15.0], 1e-3);
    let struck = json!({"event": "struck", "id": 0, "name": "ball", "impulse": 30.0, "player": 1, "team": "red"});
    assert_eq!(json!(play.events()), json!([struck]));

    // A key that is held kicks when the ball comes, and only once.
    play.keys(ANN, &["action"]);
    for speed in [15.0, 0.0] {
        play.place("ball", Vec2::new(13.0, 5.0), Vec2::X * -5.0);
        play.run(0.5);
        assert_eq!(play.velocity("ball").x > 14.9, speed > 0.0);
    }
}

#[test]
fn a_match_waits_through_a_restart_and_each_player_is_where_they_were() {
    let mut play = started("seconds = 100, score = 3");
    play.send(ANN, json!({"type": "team", "team": "blue"}));
    play.send(BOB, json!({"type": "team", "team": "red"}));
    act(&mut play, json!([{"score": "blue"}]));
    play.keys(ANN, &["up"]);
    play.run(4.0);
    play.keys(ANN, &[]);
    play.run(3.0);
    play.place("ball", Vec2::new(20.0, 9.0), Vec2::X * 10.0);
    let (game, place) = (play.world.game(), place_of(&mut play, ANN));

    let mut again = play.restored();
    again.run(20.0);
    assert_eq!((again.world.game().seconds_left, again.position("ball").x), (game.seconds_left, 20.0));
    [ANN, BOB].into_iter().for_each(|actor| again.world.join(actor.player, "Back"));
    again.ticks(1);
    assert_eq!((sides(&again), scores(&again), phase(&again)), (vec![vec![2], vec![1]], vec![0, 1], Phase::Playing));
    assert_at(place_of(&mut again, ANN), place.into(), 0.01);
    again.run(4.0);
    assert_eq!((scores(&again), again.position("ball")), (vec![1, 1], Vec2::new(15.0, 9.0)));

    let exported = Play::toml(&json!(play.world.to_scene()).to_string());
    assert_eq!((exported.world.game().seconds_left, scores(&exported)), (game.seconds_left, vec![0, 1]));

    let mut abandoned = play.restored();
    abandoned.run(61.0);
    assert_eq!((phase(&abandoned), scores(&abandoned)), (Phase::Waiting, vec![0, 0]));
}

#[test]
fn a_bot_stands_in_until_a_friend_comes() {
    let mut play = Play::builtin("football");
    play.world.join(ANN.player, "Ann");
    play.run(4.0);
    act(&mut play, json!([{"score": "blue"}]));
    assert_eq!(play.world.game().teams.iter().map(|team| team.bot.is_some()).collect::<Vec<_>>(), [false, true]);
    play.world.join(BOB.player, "Bob");
    play.ticks(1);
    assert_eq!((phase(&play), scores(&play), play.world.game().teams[1].bot), (Phase::Countdown, vec![0, 0], None));

    // Later it only fills a gap, and the match goes on.
    act(&mut play, json!([{"score": "red"}]));
    play.world.leave(BOB.player);
    play.run(9.0);
    assert_eq!(play.world.game().teams[1].bot, None);
    play.run(1.1);
    assert!(play.world.game().teams[1].bot.is_some());
    play.world.join(BOB.player, "Bob");
    play.ticks(1);
    assert_eq!(
        (sides(&play), scores(&play), play.world.game().teams[1].bot),
        (vec![vec![1], vec![2]], vec![1, 0], None)
    );
}

#[test]
fn a_player_whose_place_was_taken_comes_back_as_a_newcomer() {
    let mut play = pitch("", 5);
    play.world.leave(BOB.player);
    play.run(11.0);
    play.world.join(PlayerId(6), "P6");
    play.ticks(1);
    play.world.join(BOB.player, "Bob");
    play.ticks(1);
    assert_eq!(sides(&play), [vec![1, 2, 3, 5], vec![4, 6]]);
}

#[test]
fn guests_who_may_only_watch_take_no_places() {
    let mut play = pitch("", 0);
    play.world.moderate(&Moderation { guests_watch: true, ..Moderation::default() });
    play.world.join(ANN.player, "Ann");
    play.keys(HOST, &["up"]);
    play.ticks(1);
    assert_eq!(sides(&play), [vec![100], vec![]]);
    play.world.moderate(&Moderation::default());
    play.ticks(1);
    assert_eq!(sides(&play), [vec![100], vec![1]]);
}

#[test]
fn a_guest_can_neither_add_a_ball_that_scores_nor_pin_the_real_one_or_a_rival() {
    let mut play = started("");
    let ball = json!({"type": "spawn", "body": {"tag": "ball", "shape": {"circle": 0.4}, "position": [28, 9]}});
    for command in [ball, json!({"type": "pin", "at": [15, 9]}), json!({"type": "pin", "at": [20, 5]})] {
        assert_eq!(play.refused(ANN, command.clone()).code, ErrorCode::Forbidden);
        play.send(HOST, command);
    }
}
