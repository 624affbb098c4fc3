//! Nothing is lost: to a reset, to a crash, or to being left alone.

use ballroom_protocol::ErrorCode;
use ballroom_protocol::hosting::VersionReason;
use ballroom_protocol::msgpack::encode;
use ballroom_room::{Input, Origin, RecordKind, ReplyTo, RequestId, SceneSource};
use serde_json::{Value, json};

use crate::driver::{Driver, drifting, guest, host};

fn named(name: &str) -> Value {
    json!({ "type": "spawn", "body": { "name": name, "shape": { "circle": 0.2 }, "position": [9, 3] } })
}

fn names(driver: &Driver) -> Vec<String> {
    driver.room.state().bodies.into_iter().filter_map(|body| body.name).collect()
}

fn order(driver: &mut Driver, kind: &str) -> Result<(), ErrorCode> {
    driver.command(host(), json!({ "type": kind })).map(drop)
}

fn restore(driver: &mut Driver, version: u32) -> Result<(), ErrorCode> {
    driver.command(host(), json!({ "type": "restore", "version": version })).map(drop)
}

fn numbers(driver: &Driver) -> Vec<u32> {
    driver.room.versions().iter().map(|kept| kept.version).collect()
}

fn upload(driver: &mut Driver) {
    let source = SceneSource::Builtin("pendulum".into());
    let scene = source.read().unwrap().into();
    driver.handle(Input::ReplaceScene(RequestId(0), source, scene, Origin::Visitor));
    driver.build_all();
    driver.write_all(true);
    assert_eq!(driver.reply(ReplyTo::Request(RequestId(0))), Some(Ok(None)));
}

#[test]
fn one_undo_takes_back_each_way_of_starting_over_even_after_a_crash() {
    type StartOver = fn(&mut Driver);
    let ways: [(_, StartOver); 4] = [
        (VersionReason::Reset, |driver| order(driver, "reset").unwrap()),
        (VersionReason::Clear, |driver| order(driver, "clear").unwrap()),
        (VersionReason::Load, |driver| _ = driver.command(host(), json!({ "type": "load", "scene": "gas" })).unwrap()),
        (VersionReason::Upload, upload),
    ];
    for (reason, start_over) in ways {
        let mut driver = Driver::new(drifting());
        let mine = driver.command(guest(1), named("mine")).unwrap();
        driver.run(30);
        let before = driver.room.state().bodies;
        start_over(&mut driver);

        let mut driver = driver.after_crash(1);
        assert!(!names(&driver).contains(&"mine".into()));
        assert_eq!(
            driver.room.versions().iter().map(|kept| (kept.reason, kept.bodies)).collect::<Vec<_>>(),
            [(reason, 2)]
        );
        assert_eq!(driver.command(guest(1), json!({ "type": "undo" })), Err(ErrorCode::NotFound));
        order(&mut driver, "undo").unwrap();
        assert_eq!(driver.room.state().bodies, before, "{reason}");
        assert_eq!(order(&mut driver, "undo"), Err(ErrorCode::NotFound));

        // Its owners are back, and so is the scene that a reset returns to.
        assert_eq!(driver.command(guest(2), json!({ "type": "remove", "id": mine })), Err(ErrorCode::Forbidden));
        driver.command(guest(1), json!({ "type": "remove", "id": mine })).unwrap();
        let mut driver = driver.after_crash(1);
        order(&mut driver, "reset").unwrap();
        assert_eq!(names(&driver), ["ball"]);
    }
}

#[test]
fn undo_takes_back_edits_and_resets_in_turn_but_not_a_reset_that_much_has_been_built_on() {
    let mut driver = Driver::new(drifting());
    for name in ["first", "second"] {
        driver.command(host(), named(name)).unwrap();
        order(&mut driver, "reset").unwrap();
    }
    for name in ["third", "fourth"] {
        driver.command(host(), named(name)).unwrap();
    }
    driver.run(80);
    assert_eq!(order(&mut driver.after_crash(1), "undo"), Err(ErrorCode::NotFound));
    let steps = [(); 4].map(|()| order(&mut driver, "undo").map(|()| names(&driver).join(" ")).unwrap());
    assert_eq!(steps, ["ball third", "ball", "ball second", "ball first"]);

    order(&mut driver, "reset").unwrap();
    for name in ["a guest's", "another"] {
        driver.command(guest(1), named(name)).unwrap();
    }
    assert_eq!(order(&mut driver, "undo"), Err(ErrorCode::NotFound));
}

#[test]
fn a_version_and_the_change_after_it_are_stored_together_or_not_at_all() {
    let mut driver = Driver::new(drifting());
    driver.command(guest(1), named("mine")).unwrap();
    let reset = driver.begin(host(), json!({ "type": "reset" }));
    driver.build_all();
    driver.write_all(false);
    assert_eq!(driver.reply(reset), Some(Err(ErrorCode::NotSaved)));
    assert_eq!((names(&driver.after_crash(1)).len(), numbers(&driver.after_crash(1))), (2, vec![]));

    // It can be restored from memory meanwhile, and the next save carries it, but not the world that was refused.
    restore(&mut driver, 1).unwrap();
    let mut restarted = driver.after_crash(1);
    assert_eq!((names(&restarted).len(), numbers(&restarted), restarted.stored.versions.len()), (2, vec![1], 1));
    assert_eq!(restore(&mut restarted, 2), Err(ErrorCode::NotFound));
    restore(&mut driver, 2).unwrap();
    assert_eq!(names(&driver), ["ball"]);
}

#[test]
fn nothing_is_logged_on_top_of_a_reset_that_may_yet_fail_to_be_saved() {
    let mut driver = Driver::new(drifting());
    let old = driver.command(guest(1), named("mine")).unwrap();
    driver.begin(host(), json!({ "type": "reset" }));
    driver.build_all();
    driver.begin(guest(1), named("mine"));
    driver.write(false);
    assert_eq!(Some(driver.after_crash(1).room.state().bodies[1].id), old);
    assert_eq!(driver.write(true), RecordKind::Save);
}

#[test]
fn versions_are_bounded_and_those_that_hold_work_go_last() {
    let mut driver = Driver::new(drifting());
    driver.command(guest(1), named("mine")).unwrap();
    (0..50).for_each(|count| order(&mut driver, if count < 25 { "clear" } else { "reset" }).unwrap());
    assert_eq!(numbers(&driver), (32..=50).rev().chain([1]).collect::<Vec<_>>());
    assert_eq!(driver.stored.versions.len(), 20);

    // With the storage used up, a bigger version takes the place of others, but not of the last work.
    driver.command(host(), json!({ "type": "load", "scene": "gas" })).unwrap();
    driver.quota.lock().unwrap().storage_left = 0;
    order(&mut driver, "clear").unwrap();
    assert_eq!((numbers(&driver), driver.stored.versions.len()), (vec![52, 1], 2));
}

#[test]
fn a_spawn_whose_name_was_freed_after_the_last_save_survives_a_crash() {
    let falling = json!({ "name": "ball", "shape": { "circle": 0.2 }, "position": [5, 0.5], "velocity": [0, -9] });
    let mut driver = Driver::new(json!({ "world": { "size": [32, 18], "boundary": "remove" }, "bodies": [falling] }));
    driver.run(30);
    assert_eq!(names(&driver), [""; 0]);
    let id = driver.command(guest(1), named("ball")).unwrap();
    assert_eq!(driver.stored.edits.len(), 1);

    let driver = driver.after_crash(1);
    assert_eq!(driver.room.state().bodies.iter().map(|body| Some(body.id)).collect::<Vec<_>>(), [id]);
    assert_eq!(driver.room.lost_edits(), [""; 0]);
}

#[test]
fn a_logged_edit_that_cannot_be_made_again_is_reported() {
    let (mut driver, mut command) = (Driver::new(drifting()), named("mine"));
    command["body"]["region"] = json!("nowhere");
    driver.stored.edits.push(encode(&json!({ "player": 1, "next_body": 1, "command": command })));
    assert!(driver.after_crash(1).room.lost_edits()[0].contains("nowhere"));
}

#[test]
fn a_pause_and_slow_motion_are_stored_before_they_are_confirmed() {
    for (command, steps) in [
        (json!({ "type": "pause" }), 0),
        (json!({ "type": "step" }), 0),
        (json!({ "type": "speed", "factor": 0.5 }), 30),
    ] {
        let mut driver = Driver::new(drifting());
        driver.run(2);
        driver.command(host(), command).unwrap();
        let mut driver = driver.after_crash(1);
        assert_eq!((0..60).filter(|_| driver.tick().has_stepped).count(), steps);
    }
}

#[test]
fn a_built_in_scene_is_as_its_players_left_it() {
    let carry = [
        json!({ "type": "grab", "at": [0, 0] }),
        json!({ "type": "drag", "to": [8, 9] }),
        json!({ "type": "release" }),
    ];
    for (scene, commands) in [
        ("rain", &[json!({ "type": "weather", "rain": 0.05 })][..]),
        ("pinball", &[json!({ "type": "act", "do": [{ "add": { "counter": "best", "amount": 500 } }] })]),
        ("pendulum", &carry),
    ] {
        let mut driver = Driver::new(drifting());
        driver.command(host(), json!({ "type": "load", "scene": scene })).unwrap();
        let player = driver.member(host());
        driver.run(30);
        order(&mut driver, "pause").unwrap();
        driver.run(80);
        let before = driver.room.world().to_scene();
        let bob = before.bodies.iter().find(|body| body.name.as_deref() == Some("bob"));
        for mut command in commands.iter().cloned() {
            command.get_mut("at").into_iter().for_each(|at| *at = json!(bob.unwrap().position));
            driver.send(player, None, command);
        }
        driver.run(80);
        let left = driver.room.world().to_scene();
        assert_ne!(left, before, "{scene}");
        assert_eq!(driver.after_crash(75).room.world().to_scene(), left, "{scene}");
    }
}

#[test]
fn a_save_is_less_than_half_the_size_of_its_scene() {
    let mut driver = Driver::new(drifting());
    driver.command(host(), json!({ "type": "load", "scene": "gas" })).unwrap();
    let plain = encode(&driver.room.world().to_scene()).len();
    assert!(2 * driver.stored.save.len() < plain, "{} of {plain}", driver.stored.save.len());
}

#[test]
fn only_the_host_can_discard_the_future_of_a_rewound_room() {
    let mut driver = Driver::new(drifting());
    driver.run(300);
    order(&mut driver, "pause").unwrap();
    let rewind = |driver: &mut Driver, seconds| driver.command(host(), json!({ "type": "rewind", "seconds": seconds }));
    rewind(&mut driver, 2).unwrap();
    assert_eq!(driver.command(guest(1), named("mine")), Err(ErrorCode::Forbidden));
    driver.command(guest(1), json!({ "type": "firework" })).unwrap();
    rewind(&mut driver, -2).unwrap();
    assert!((driver.x() - 7.0).abs() < 0.01);
    driver.command(guest(1), named("mine")).unwrap();
}
