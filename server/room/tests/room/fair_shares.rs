//! No guest, trigger or heavy room takes what others need.

use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::ServerMessage;
use ballroom_room::{ClientAction, Input, ReplyTo, RoomConfig, Tick};
use serde_json::{Value, json};

use crate::driver::{Driver, config, drifting, guest, host, spawn};

fn room(id: &str, max_guest_weight: usize) -> Driver {
    Driver::with(id, drifting(), RoomConfig { max_guest_weight, ..config() })
}

fn named(name: &str) -> Value {
    json!({ "type": "spawn", "body": { "name": name, "shape": { "circle": 0.01 }, "position": [99, 3], "fixed": true } })
}

fn disc(radius: f32) -> Value {
    json!({ "type": "spawn", "body": { "shape": { "circle": radius }, "position": [99, 9], "fixed": true } })
}

fn names(driver: &Driver) -> Vec<String> {
    driver.room.state().bodies.into_iter().filter_map(|body| body.name).collect()
}

/// A guest comes, sends a command and leaves.
fn visit(driver: &mut Driver, address: u8, command: Value) -> Result<(), ErrorCode> {
    let connection = driver.member(guest(address));
    driver.send(connection, Some(1), command);
    driver.run(1);
    driver.handle(Input::Client(connection, ClientAction::Leave));
    driver.reply(ReplyTo::Socket(connection, Some(1))).unwrap().map(drop)
}

fn breeding() -> Value {
    let body = json!({ "shape": { "circle": 0.01 }, "position": [9, 3], "fixed": true });
    let mut scene = drifting();
    scene["triggers"] = json!([{ "when": { "every": 0.1 }, "do": [{ "spawn": { "body": body } }] }]);
    scene
}

#[test]
fn main_always_has_space_for_a_newcomer_and_keeps_what_is_the_hosts_or_in_use() {
    let mut driver = room("main", 20);
    driver.command(host(), named("the host's")).unwrap();
    let resident = driver.member(guest(0));
    driver.send(resident, None, named("a resident's"));
    for visitor in 1..=200 {
        visit(&mut driver, visitor, named(&format!("left by {visitor}"))).unwrap();
    }
    let expected = ["ball", "the host's", "a resident's"].map(String::from).into_iter();
    let expected: Vec<_> = expected.chain((182..=200).map(|visitor| format!("left by {visitor}"))).collect();
    assert_eq!(names(&driver), expected);
    assert_eq!(names(&driver.after_crash(1)).last(), expected.last());
}

#[test]
fn an_address_that_keeps_coming_back_to_main_displaces_its_own_things() {
    let mut driver = room("main", 20);
    visit(&mut driver, 1, named("kept")).unwrap();
    (0..100).for_each(|_| visit(&mut driver, 2, spawn(9.0)).unwrap());
    assert_eq!((names(&driver), driver.room.state().bodies.len()), (vec!["ball".into(), "kept".into()], 21));
}

#[test]
fn any_other_room_removes_nothing_and_names_the_limit() {
    let mut driver = room("lab", 20);
    assert_eq!((1..=200).filter(|&visitor| visit(&mut driver, visitor, spawn(9.0)).is_ok()).count(), 20);
    assert_eq!(driver.room.state().bodies.len(), 21);
    assert!(driver.replies.pop().unwrap().1.unwrap_err().message.contains("20 bodies"));
}

#[test]
fn a_guest_cannot_cover_a_room_with_one_body_or_main_with_many() {
    for id in ["lab", "main"] {
        let mut driver = room(id, 1000);
        driver.command(guest(1), disc(100.0)).unwrap_err();
        let small = driver.command(guest(1), disc(1.0)).unwrap();
        let grow = json!({ "type": "edit", "id": small, "shape": { "circle": 100 } });
        driver.command(guest(1), grow).unwrap_err();
        driver.command(host(), disc(100.0)).unwrap();
    }
    // The room has 3,600 m², and each disc 201.
    let mut driver = room("main", 1000);
    let mut fill = |address| {
        let connection = driver.member(guest(address));
        (0..20).for_each(|_| driver.send(connection, None, disc(8.0)));
        driver.room.state().bodies.len() - 1
    };
    assert_eq!([1, 2, 3, 4, 5].map(&mut fill), [4, 6, 7, 8, 8]);
}

/// `main`, with 200 loose balls of the scene's own.
fn crowded_main() -> Driver {
    let ball = |index: u32| json!({ "shape": { "circle": 0.2 }, "position": [0.5 + index as f32, 9] });
    let scene =
        json!({ "world": { "size": [200, 18], "gravity": [0, 0] }, "bodies": Value::from_iter((0..200).map(ball)) });
    Driver::with("main", scene, RoomConfig { max_guest_weight: 10_000, ..config() })
}

fn weld(bodies: std::ops::Range<u32>) -> Value {
    json!({ "type": "join", "joints": Value::from_iter(bodies.map(|b| json!({ "kind": "weld", "b": b }))) })
}

#[test]
fn guests_tie_only_a_share_of_mains_bodies_by_any_command() {
    let mut driver = crowded_main();
    assert_eq!(visit(&mut driver, 1, weld(0..200)), Err(ErrorCode::Quota));
    driver.command(guest(1), weld(0..50)).unwrap();
    driver.command(guest(1), json!({ "type": "undo" })).unwrap();
    visit(&mut driver, 1, weld(0..51)).unwrap();
    let (pin, rope) =
        (json!({ "type": "pin", "at": [99.5, 9] }), json!({ "type": "rope", "from": [99.5, 9], "to": [99, 17] }));
    for command in [json!({ "type": "redo" }), weld(99..100), pin.clone(), rope] {
        assert_eq!(driver.command(guest(1), command), Err(ErrorCode::Quota));
    }
    driver.command(guest(1), spawn(9.0)).unwrap();
    driver.command(guest(1), json!({ "type": "pin", "at": [9, 3] })).unwrap();
    driver.command(guest(2), pin).unwrap();
    driver.command(host(), weld(0..200)).unwrap();
}

#[test]
fn a_guests_ties_in_main_go_a_minute_after_they_do() {
    let mut driver = crowded_main();
    driver.command(host(), weld(0..1)).unwrap();
    let resident = driver.member(guest(1));
    driver.send(resident, None, weld(1..3));
    driver.command(guest(2), spawn(9.0)).unwrap();
    driver.command(guest(2), weld(197..201)).unwrap();
    visit(&mut driver, 3, weld(10..20)).unwrap();
    let joints = |driver: &Driver| driver.room.world().to_scene().joints.len();
    let mut restarted = driver.after_crash(1);
    driver.run(3500);
    assert_eq!(joints(&driver), 17);
    driver.run(300);
    // The host's, the resident's, and that on a guest's own body.
    assert_eq!((joints(&driver), joints(&driver.after_crash(1))), (4, 4));
    restarted.run(3800);
    assert_eq!(joints(&restarted), 2);
}

#[test]
fn an_address_pours_only_its_share_of_main_and_the_water_goes_after_it() {
    let mut driver = Driver::with("main", json!({ "world": { "size": [1, 18] } }), config());
    let pour = json!({ "type": "pour", "at": [0.5, 15] });
    let area = |driver: &Driver| {
        let liquids = driver.room.world().to_scene().liquids.into_iter();
        liquids.map(|liquid| liquid.state.unwrap().positions.len() as f32 * 0.01).sum::<f32>()
    };
    let refusal = (0..100).find_map(|_| (driver.run(15), visit(&mut driver, 1, pour.clone()).err()).1);
    assert_eq!(refusal, Some(ErrorCode::Quota));
    assert!((18.0 / 8.0..18.0 / 5.0).contains(&area(&driver)), "{}", area(&driver));
    visit(&mut driver, 2, pour).unwrap();
    driver.run(3800);
    assert_eq!(area(&driver), 0.0);
}

#[test]
fn a_drag_that_shrank_a_body_cannot_grow_it_back_past_the_share() {
    let mut driver = room("main", 1000);
    let id = driver.command(guest(1), disc(14.0)).unwrap();
    let resize = |scale| json!({ "type": "transform", "bodies": [id], "scale": scale, "about": [99, 9], "gesture": 1 });
    driver.command(guest(1), resize(0.1)).unwrap();
    let other = driver.member(guest(1));
    (0..2).for_each(|_| driver.send(other, None, disc(11.0)));
    for command in [resize(1.0), json!({ "type": "undo" })] {
        assert_eq!(driver.command(guest(1), command), Err(ErrorCode::Quota));
    }
}

#[test]
fn what_triggers_add_counts_against_the_creators_quota_and_not_the_guests() {
    let mut driver = Driver::with("lab", breeding(), RoomConfig { max_guest_weight: 5, ..config() });
    driver.run(120);
    driver.command(guest(1), spawn(9.0)).unwrap();
    driver.quota.lock().unwrap().ceiling = 50;
    driver.run(1200);
    assert_eq!((driver.room.world().weight(), driver.quota.lock().unwrap().reserved), (50, 50));

    // The limit of that time is replayed, and the present one then applies.
    driver.quota.lock().unwrap().ceiling = 60;
    driver.command(host(), json!({ "type": "rewind", "seconds": 11 })).unwrap();
    assert_eq!(driver.room.world().weight(), 50);
    driver.run(600);
    assert_eq!(driver.room.world().weight(), 60);
}

#[test]
fn what_piles_up_in_a_pause_counts_against_the_creators_quota() {
    let mut driver = Driver::new(drifting());
    driver.command(host(), json!({ "type": "pause" })).unwrap();
    driver.quota.lock().unwrap().ceiling = 20;
    let edit = json!({ "type": "edit", "id": driver.room.state().bodies[0].id, "mass": 2 });
    assert_eq!((0..1000).find_map(|_| driver.command(host(), edit.clone()).err()), Some(ErrorCode::Quota));
}

#[test]
fn with_its_storage_used_up_a_room_stops_growing_but_goes_on_saving() {
    let mut driver = Driver::new(breeding());
    driver.quota.lock().unwrap().storage_left = 2560;
    assert_eq!(driver.run(750), 10);
    assert_eq!(driver.room.world().weight(), 11);
    assert_eq!(driver.command(host(), spawn(9.0)), Err(ErrorCode::Quota));
    assert_eq!(driver.command(host(), json!({ "type": "load", "scene": "gas" })), Err(ErrorCode::Quota));
    driver.command(host(), json!({ "type": "reset" })).unwrap();
}

#[test]
fn a_room_that_is_asleep_is_not_saved_again_until_it_wakes() {
    let ball = json!({ "shape": { "circle": 0.5 }, "position": [5, 1] });
    let mut driver = Driver::new(json!({ "world": { "size": [32, 18] }, "bodies": [ball] }));
    driver.run(600);
    assert_eq!(driver.run(3600), 0);
    assert!(driver.after_crash(0).room.state().tick > driver.room.state().tick);

    let id = driver.room.state().bodies[0].id;
    driver.command(guest(1), json!({ "type": "push", "id": id, "impulse": [3, 0] })).unwrap();
    assert!(driver.run(150) >= 2 && driver.after_crash(0).x() > 5.5);
}

#[test]
fn a_throttled_room_says_so_in_its_next_heartbeat() {
    let mut driver = Driver::new(drifting());
    let slowed: Vec<_> = (0..=180)
        .flat_map(|clock| driver.room.tick(&Tick { clock, is_throttled: clock == 90, ..Tick::default() }).notices)
        .filter_map(
            |notice| if let ServerMessage::Heartbeat(heartbeat) = notice { Some(heartbeat.slowed) } else { None },
        )
        .collect();
    assert_eq!((slowed, driver.room.state().tick), (vec![false, false, true, false], 180));
}

#[test]
fn long_names_cost_the_past_no_more_than_short_ones() {
    let history_after = |name: String| {
        let mut driver = Driver::new(drifting());
        let connection = driver.member(guest(1));
        for _ in 0..100 {
            driver.send(connection, None, json!({ "type": "name", "name": name }));
            driver.run(1);
        }
        driver.quota.lock().unwrap().history
    };
    assert_eq!(history_after("a".repeat(60_000)), history_after("a".repeat(64)));
}
