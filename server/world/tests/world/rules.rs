//! What sets a trigger off, what it may do, and the host's `act`.

use ballroom_protocol::{ErrorCode, event::Event, prop::Prop};
use glam::Vec2;
use serde_json::json;

use crate::{matches::act, support::*};

/// Ann is red, at (4, 4), and Bob is blue, at (4, 14).
fn playing(triggers: &str) -> Play {
    let mut play = Play::toml(&format!(
        r#"world = {{ size = [30, 18], gravity = [0, 0] }}
        avatar = {{ shape.circle = 0.5, position = [1, 1], steer.ball = 20, mass = 50 }}
        teams = [{{ name = "red", color = "red", spawn = [[4, 4]] }}, {{ name = "blue", color = "blue", spawn = [[4, 14]] }}]
        bodies = [
          {{ name = "cue", shape.circle = 0.5, position = [8, 4], mass = 1, restitution = 1, pull = {{ speed = 20, length = 2 }} }},
          {{ name = "ball", shape.circle = 0.5, position = [14, 4], mass = 1, deceleration = 2 }},
          {{ name = "wall", shape.box = [1, 18], position = [20, 9], fixed = true }},
        ]
        counters = [{{ name = "n", by_player = true, position = [25, 9] }}, {{ name = "m" }}]
        labels = [{{ name = "sign", text = "", position = [9, 9] }}]
        triggers = [{triggers}]"#
    ));
    play.world.join(ANN.player, "Ann");
    play.world.join(BOB.player, "Bob");
    play.send(HOST, json!({"type": "match", "do": "start"}));
    play
}

pub fn shoot(play: &mut Play, actor: ballroom_world::Actor, name: &str, pull: Vec2) {
    let at = play.position(name);
    play.send(actor, json!({"type": "grab", "at": at}));
    play.send(actor, json!({"type": "drag", "to": at + pull}));
    play.send(actor, json!({"type": "release"}));
}

fn said(play: &mut Play) -> Vec<String> {
    play.events()
        .into_iter()
        .filter_map(|event| if let Event::Said { text } = event { Some(text) } else { None })
        .collect()
}

fn press(play: &mut Play, actor: ballroom_world::Actor) {
    play.keys(actor, &["action"]);
    play.keys(actor, &[]);
    play.ticks(1);
}

#[test]
fn a_pull_shoots_the_other_way_in_proportion_and_only_from_rest() {
    for (pull, velocity) in [([-1.0, 0.0], [10.0, 0.0]), ([0.0, 5.0], [0.0, -20.0]), ([0.05, 0.0], [0.0, 0.0])] {
        let mut play = playing("");
        shoot(&mut play, ANN, "cue", pull.into());
        assert_at(play.velocity("cue"), velocity, 1e-3);
    }
    let mut play = playing("");
    play.send(ANN, json!({"type": "tap", "at": [8, 4]}));
    play.send(ANN, json!({"type": "grab", "at": [8, 4]}));
    play.send(ANN, json!({"type": "drag", "to": [8, 6]}));
    play.run(0.5);
    assert_eq!(play.position("cue"), Vec2::new(8.0, 4.0));
    // Bob's shot takes it from Ann.
    shoot(&mut play, BOB, "cue", Vec2::NEG_X);
    play.send(ANN, json!({"type": "release"}));
    assert_at(play.velocity("cue"), [10.0, 0.0], 1e-3);
    assert_eq!(play.refused(ANN, json!({"type": "grab", "at": [8, 4]})).message, "wait until it has stopped");
}

#[test]
fn a_touch_is_credited_through_a_collision_and_weighed_by_its_impulse() {
    let mut play = playing(
        r#"{ when.strike = "cue", do = [{ say = "{player} shoots" }] },
        { when.touch = { body = "wall", by = "ball", impulse = 8 }, if.team = "blue", do = [{ add.counter = "n" }, { report = "hit" }] },
        { when.touch = { body = "wall", by = "ball", impulse = 10 }, do = [{ say = "too hard" }] },
        { when.touch = { body = "wall", by = "ball" }, if.team = "red", do = [{ say = "wrong team" }] },
        { when.rest = "ball", do = [{ say = "{team} has {n} {of} {n" }] }"#,
    );
    shoot(&mut play, BOB, "cue", Vec2::NEG_X);
    play.run(2.0);
    // It leaves at 10 m/s, and slows at 2 m/s² for 5 m.
    let Some(Event::Reported { impulse, player, team, .. }) =
        play.clone().events().into_iter().find(|event| matches!(event, Event::Reported { .. }))
    else {
        panic!()
    };
    assert_near(impulse, 80.0_f32.sqrt(), 0.15);
    assert_eq!((player, team.as_deref()), (Some(BOB.player), Some("blue")));
    assert_eq!(said(&mut play), ["Bob shoots", "blue has 1 {of} {n"]);

    let mut again = play.restored();
    again.world.join(BOB.player, "Bobby");
    assert!(again.props().iter().any(|prop| matches!(prop, Prop::Label(label) if label.text == "Bobby  1")));
}

#[test]
fn a_key_has_its_player_a_cooldown_each_and_conditions_on_counters() {
    let mut play = playing(
        r#"{ when.key = "action", cooldown = 1, if.at_most.n = 2, if.phase = "playing", do = [{ add.counter = "n" }, { dash = 9 }] },
        { when.key = "action", if = { equal.n = 2, at_least.m = 0 }, do = [{ label = { name = "sign", text = "{team}" } }] }"#,
    );
    play.keys(ANN, &["up", "action"]);
    play.ticks(1);
    assert_at(play.avatar(ANN).velocity.into(), [0.0, 9.0 + 20.0 / 60.0], 1e-3);
    play.keys(ANN, &[]);
    [ANN, BOB].into_iter().for_each(|actor| press(&mut play, actor));
    assert_eq!((play.counter("n"), play.world.to_scene().labels[0].text.as_str()), (2, "blue"));
    for _ in 0..3 {
        play.run(1.0);
        press(&mut play, BOB);
    }
    assert_eq!(play.counter("n"), 3);
}

#[test]
fn a_delayed_trigger_acts_once_and_on_time_after_an_export() {
    let mut play = playing(r#"{ when.key = "action", delay = 2, do = [{ add.counter = "m" }] }"#);
    press(&mut play, ANN);
    play.ticks(59);
    press(&mut play, BOB);
    // A match whose players are all away stands still, and so do its delays.
    let mut restored = play.restored();
    restored.run(5.0);
    restored.world.join(ANN.player, "Ann");
    for mut play in [Play::toml(&json!(play.world.to_scene()).to_string()), restored, play] {
        play.ticks(59);
        assert_eq!(play.counter("m"), 0);
        play.ticks(1);
        assert_eq!(play.counter("m"), 1);
        play.run(3.0);
        assert_eq!(play.counter("m"), 1);
    }
}

#[test]
fn the_host_acts_as_a_trigger_does_or_not_at_all() {
    let mut play = playing(r#"{ when.reach = { counter = "m", value = 5 }, do = [{ win = "blue" }] }"#);
    let actions = json!([{"move": {"body": "player", "to": [9, 9]}}, {"color": {"body": "red", "to": "gold"}}]);
    play.send(HOST, json!({"type": "act", "player": 2, "do": actions}));
    let red = play.avatar(ANN).id;
    assert_eq!((play.avatar(BOB).position, play.look(red).color), ([9.0, 9.0], "gold".parse().ok()));

    let refusal = play.refused(HOST, json!({"type": "act", "do": [{"add": {"counter": "m"}}, {"respawn": "bal"}]}));
    assert!(refusal.message.starts_with("do[1].respawn: no body has the name"), "{refusal}");
    for action in [
        json!({"flash": 1}),
        json!({"dash": 1}),
        json!({"score": "green"}),
        json!("rebuild"),
        json!({"label": {"name": "sign", "text": "{player}"}}),
    ] {
        assert_eq!(play.refused(HOST, json!({"type": "act", "do": [action]})).code, ErrorCode::Invalid);
    }
    assert_eq!(play.refused(ANN, json!({"type": "act", "do": []})).code, ErrorCode::Forbidden);
    assert_eq!(play.counter("m"), 0);

    act(&mut play, json!([{"set": {"counter": "m", "value": 5}}]));
    assert_eq!(play.world.game().winner.as_deref(), Some("blue"));

    let mut plain = Play::toml("world.size = [16, 9]");
    act(&mut plain, json!([{"say": "Hello"}, {"firework": [8, 6]}]));
    assert_eq!(said(&mut plain), ["Hello"]);
    assert!(plain.props().iter().any(|prop| matches!(prop, Prop::Firework(_))));
}

#[test]
fn a_bad_rule_is_refused_with_its_line_and_column() {
    let start =
        "world.size = [16, 9]\nteams = [{ name = 'red', color = 'red' }]\ncounters = [{ name = 'n' }]\n[[triggers]]\n";
    for (rule, expected) in [
        ("when.every = 1\ndo = [{ score = 'rde' }]", "test:6:17: triggers[0].do[0].score: no team is named \"rde\""),
        ("when.every = 1\nif.equal.x = 1\ndo = []", "test:6:14: triggers[0].if.equal.x: no counter is named \"x\""),
        ("when.every = 1\ndo = [{ dash = 5 }]", "test:6:16: triggers[0].do[0].dash: these actions have no player"),
        ("when.key = 'jump'\ndo = []", "test:5:12: triggers[0].when.key: unknown word \"jump\""),
        ("when.key = 'up'\ndelay = -1\ndo = []", "test:6:9: triggers[0].delay: must be from"),
        ("when.rest = 'red'\ndo = []", "test:5:13: triggers[0].when.rest: \"red\" is a team"),
    ] {
        let fault = fault(&format!("{start}{rule}"));
        assert!(fault.starts_with(expected), "{fault}");
    }
}

#[test]
fn a_loop_of_rules_is_cut_short_in_every_tick() {
    let noise = r#"{ say = "{n}" }, { respawn = "ball" }, "rebuild", { add.counter = "m" }"#;
    let mut play = playing(&format!(
        r#"{{ when.match = "kickoff", do = ["kickoff", "kickoff", {noise}] }},
        {{ when.every = 0.01, do = ["kickoff", {{ set = {{ counter = "n", value = -1 }} }}, {{ add.counter = "n" }}] }},
        {{ when.reach = {{ counter = "n", value = 1 }}, do = [{{ set = {{ counter = "n", value = 0 }} }}, {noise}] }},
        {{ when.reach = {{ counter = "n", value = 0 }}, do = [{{ set = {{ counter = "n", value = 1 }} }}, {noise}] }}"#
    ));
    for _ in 0..5 {
        let before = play.counter("m");
        play.ticks(1);
        assert!((1..=4_096).contains(&(play.counter("m") - before)));
    }
    assert_eq!(play.world.body_count(), 5);
}

#[test]
fn a_loop_of_kick_offs_puts_the_bodies_back_once_a_tick() {
    // Only the first kick-off of a tick undoes the move that follows it.
    let mut play = playing(
        r#"{ when.every = 0.01, do = ["kickoff", { move = { body = "ball", to = [9, 9] } }] },
        { when.match = "kickoff", do = ["kickoff"] }"#,
    );
    play.ticks(3);
    assert_eq!(play.position("ball"), Vec2::new(9.0, 9.0));
}

#[test]
fn a_tag_may_be_a_teams_name_or_the_word_player() {
    let mut play = Play::toml(
        r#"world = { size = [16, 9], gravity = [0, 0] }
        avatar = { shape.circle = 0.5, position = [2, 2] }
        teams = [{ name = "red", color = "red" }]
        bodies = [
          { tag = "red", shape.circle = 0.5, position = [8, 5], velocity = [5, 0] },
          { tag = "player", shape.circle = 0.5, position = [8, 8] },
          { name = "pocket", shape.circle = 0.5, position = [10, 5], fixed = true },
        ]
        triggers = [
          { when.touch = { body = "pocket", by = "red" }, do = [{ remove = "visitor" }] },
          { when.key = "up", do = [{ move = { body = "player", to = [4, 8] } }] },
        ]"#,
    );
    play.world.join(ANN.player, "Ann");
    play.run(4.0);
    play.keys(ANN, &["up"]);
    play.ticks(1);
    let places: Vec<_> = play.world.body_states().iter().map(|state| state.position).collect();
    assert_eq!(places, [[4.0, 8.0], [10.0, 5.0], [2.0, 2.0]]);
    assert_eq!(play.restored().world.to_scene().absent, ["red"]);
}
