//! Spawning, changing and removing things, and who may.

use ballroom_protocol::ErrorCode;
use ballroom_protocol::{
    command::{Command, Request},
    prop::Prop,
    scene::{Body, Shape},
};
use ballroom_world::{Setup, World, WorldLimits};
use serde_json::{Value, json};

use crate::support::*;

fn room() -> Play {
    Play::toml(
        "world.size = [32, 18]
        bodies = [
          { name = 'ball', shape.circle = 0.5, position = [5, 9] },
          { name = 'shelf', shape.box = [4, 0.5], position = [20, 3], fixed = true },
        ]",
    )
}

fn spawn(name: Option<&str>) -> Value {
    json!({"type": "spawn", "body": {"name": name, "shape": {"box": [1, 1]}, "position": [10, 9]}})
}

fn joints(play: &mut Play) -> usize {
    play.props().iter().filter(|prop| matches!(prop, Prop::Joint(_))).count()
}

#[test]
fn only_the_host_and_the_owner_remove_a_body_and_its_id_is_never_reused() {
    let mut play = room();
    let first = play.send(ANN, spawn(None)).id.unwrap();
    assert_eq!(play.refused(BOB, json!({"type": "remove", "id": first})).code, ErrorCode::Forbidden);
    assert_eq!(play.refused(ANN, json!({"type": "remove", "id": play.id("ball")})).code, ErrorCode::Forbidden);
    assert!(play.send(ANN, json!({"type": "remove", "id": first})).edit);
    assert_eq!(play.refused(HOST, json!({"type": "remove", "id": first})).code, ErrorCode::NotFound);
    let second = play.send(ANN, spawn(None)).id.unwrap();
    assert!(second > first);
    play.send(HOST, json!({"type": "remove", "id": second}));
    assert_eq!(play.world.body_count(), 2);
}

#[test]
fn a_guest_has_a_quota_and_the_room_has_a_limit() {
    let limits = WorldLimits { per_guest: 2, bodies: 5, ..WorldLimits::default() };
    let mut play = Play { world: World::new(&room().world.to_scene(), Setup { limits, ..Setup::default() }).unwrap() };
    let ids = [0, 1].map(|_| play.send(ANN, spawn(None)).id);
    assert_eq!(play.refused(ANN, spawn(None)).code, ErrorCode::Quota);
    play.send(BOB, spawn(None));
    assert_eq!(play.refused(HOST, spawn(None)).code, ErrorCode::Full);
    play.send(ANN, json!({"type": "remove", "id": ids[0]}));
    play.send(ANN, spawn(None));
}

#[test]
fn clear_leaves_the_scenery() {
    let mut play = room();
    play.send(ANN, json!({"type": "spawn", "body": {"shape": {"circle": 1}, "position": [9, 9], "fixed": true}}));
    play.send(ANN, json!({"type": "grab", "at": [5, 9]}));
    assert_eq!(play.refused(ANN, json!({"type": "clear"})).code, ErrorCode::Forbidden);
    play.send(HOST, json!({"type": "clear"}));
    play.ticks(2);
    assert_eq!(play.world.body_states(), [play.state("shelf")]);
}

#[test]
fn a_bare_command_with_a_stray_key_is_an_error() {
    let read = |message: Value| rmp_serde::from_slice::<Request>(&rmp_serde::to_vec_named(&message).unwrap());
    for kind in ["clear", "undo", "reset", "pause", "resume", "step", "ping"] {
        assert_eq!(read(json!({"type": kind, "seq": 4})).unwrap().seq, Some(4));
        assert!(read(json!({"type": kind, "id": 5})).unwrap_err().to_string().contains("unknown field `id`"));
    }
}

#[test]
fn bad_numbers_are_refused_and_change_nothing() {
    let mut play = room();
    let before = (play.world.hash(), play.world.save(), play.props());
    let ball = |radius, position| Command::Spawn { body: Box::new(Body::new(Shape::Circle(radius), position)) };
    let commands = [
        Command::Grab { at: [f32::NAN, 0.0], pointer: 0, id: None },
        Command::Drag { to: [0.0, f32::INFINITY], pointer: 0 },
        Command::Release { pointer: 0, velocity: Some([1e30, 0.0]) },
        Command::Tap { at: [1e20, 0.0], id: None },
        Command::Push { id: play.id("ball"), impulse: [1e9, 0.0], at: None },
        ball(0.0, [5.0, 5.0]),
        ball(f32::NAN, [5.0, 5.0]),
        ball(900.0, [5.0, 5.0]),
        ball(0.5, [500.0, 5.0]),
        serde_json::from_value(spawn(Some("ball"))).unwrap(),
    ];
    for command in commands {
        assert_eq!(play.world.apply(ANN, &command).unwrap_err().code, ErrorCode::Invalid, "{command:?}");
    }
    assert_eq!((play.world.hash(), play.world.save(), play.props()), before);
}

#[test]
fn a_pin_holds_a_body_up_and_a_cut_rope_lets_it_fall() {
    let mut play = room();
    play.send(ANN, json!({"type": "pin", "at": [5, 9.3]}));
    play.send(ANN, spawn(Some("crate")));
    play.send(ANN, json!({"type": "rope", "from": [10, 14], "to": [10, 9]}));
    play.run(1.0);
    assert_at(play.position("ball"), [5.0, 9.0], 0.02);
    assert_at(play.position("crate"), [10.0, 9.0], 0.02);

    let cut = json!({"type": "cut", "from": [9, 12], "to": [11, 12]});
    assert_eq!(play.refused(BOB, cut.clone()).code, ErrorCode::Forbidden);
    assert!(play.send(ANN, cut.clone()).edit);
    assert!(!play.send(ANN, cut).edit);
    play.run(4.0);
    assert_near(play.position("crate").y, 0.5, 0.02);
    assert_eq!(joints(&mut play), 1);
}

#[test]
fn undo_takes_back_ones_own_edits_in_order() {
    let mut play = room();
    let undo = json!({"type": "undo"});
    let id = play.send(ANN, spawn(Some("crate"))).id;
    play.send(ANN, json!({"type": "pin", "at": [10, 9]}));
    play.send(ANN, json!({"type": "edit", "id": id, "color": "red", "mass": 7}));
    play.send(ANN, json!({"type": "remove", "id": id}));
    assert_eq!(play.refused(BOB, undo.clone()).code, ErrorCode::NotFound);

    let back = play.send(ANN, undo.clone()).id.unwrap();
    assert_eq!((play.look(back).color, joints(&mut play)), ("red".parse().ok(), 1));
    play.send(ANN, undo.clone());
    assert_eq!(play.look(back).color, None);
    play.send(ANN, undo.clone());
    assert_eq!((joints(&mut play), play.world.body_count()), (0, 3));
    play.send(ANN, undo.clone());
    assert_eq!(play.world.body_count(), 2);
    assert_eq!(play.refused(ANN, undo).code, ErrorCode::NotFound);
}

#[test]
fn the_host_turns_gravity_over_and_sleepers_rise() {
    let mut play = room();
    play.run(4.0);
    play.send(HOST, json!({"type": "tune", "gravity": [0, 5]}));
    play.run(4.0);
    assert_near(play.position("ball").y, 17.5, 0.02);
    assert!(play.props().iter().any(|prop| matches!(prop, Prop::Scene(stage) if stage.gravity == [0.0, 5.0])));
}

#[test]
fn what_one_player_added_is_measured_and_can_be_removed_together() {
    let mut play = room();
    for actor in [ANN, ANN, BOB] {
        play.send(actor, spawn(None));
    }
    play.send(ANN, json!({"type": "pin", "at": [5, 9]}));
    assert_eq!((play.world.area_added_by(ANN.player), play.world.weight_added_by(ANN.player)), (2.0, 3));
    play.world.remove_added_by(ANN.player);
    assert_eq!((play.world.area_added_by(ANN.player), play.world.body_count(), joints(&mut play)), (0.0, 3, 0));
}

#[test]
fn a_spawn_is_weighed_by_its_pieces_before_it_is_made() {
    let play = Play::toml("world.size = [9, 9]");
    let body = json!({"shape": {"bitmap": {"rows": ["#.#", ".#."], "cell": 0.5}}, "position": [4, 4]});
    let growth = play.world.growth_of(ANN, &serde_json::from_value(json!({"type": "spawn", "body": body})).unwrap());
    assert_eq!((growth.weight, growth.area), (3, 0.75));
}

#[test]
fn a_hubs_joints_count_to_their_owner_however_the_hub_came_to_be_loose() {
    for starts_fixed in [false, true] {
        let mut play = Play::toml("world.size = [9, 9]");
        let body = json!({"shape": {"circle": 0.5}, "position": [4, 4], "fixed": starts_fixed});
        play.send(ANN, json!({"type": "spawn", "body": body}));
        let id = play.world.body_states()[0].id;
        play.send(
            ANN,
            json!({"type": "join", "joints": vec![json!({"kind": "spring", "b": id, "anchor": [4, 8]}); 100]}),
        );
        play.send(ANN, json!({"type": "edit", "id": id, "fixed": false}));
        assert!(play.world.weight_added_by(ANN.player) > 250);
        // A stored room opens if its weight fits, so that leaves them out.
        assert_eq!(play.world.weight(), 101);
        play.send(ANN, json!({"type": "remove", "id": id}));
        assert_eq!(play.world.weight_added_by(ANN.player), 0);
    }
}
