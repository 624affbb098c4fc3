//! Rewinding and starting over.

use ballroom_protocol::ErrorCode;
use serde_json::json;

use crate::driver::{Driver, drifting, host, spawn};

#[test]
fn a_room_runs_on_during_a_rewind_and_its_own_tick_and_ids_never_go_back() {
    let mut driver = Driver::new(drifting());
    driver.run(300);
    let before = driver.command(host(), spawn(9.0)).unwrap();
    let rewind = driver.begin(host(), json!({ "type": "rewind", "seconds": 2 }));
    driver.run(30);
    assert!(!driver.room.is_ready() && driver.reply(rewind).is_none() && driver.x() > 7.4);

    driver.build_all();
    assert!(driver.reply(rewind).is_none(), "the reply waits for the save");
    driver.write_all(true);
    assert_eq!(driver.reply(rewind), Some(Ok(None)));
    let state = driver.room.state();
    assert!(state.tick == 330 && state.bodies.len() == 1 && (driver.x() - 5.0).abs() < 0.01);
    assert!(driver.command(host(), spawn(9.0)).unwrap() > before);
}

#[test]
fn a_rewind_goes_back_a_minute_at_most() {
    let mut driver = Driver::new(drifting());
    driver.run(90 * 60);
    driver.command(host(), json!({ "type": "rewind", "seconds": 1000 })).unwrap();
    assert!((driver.x() - 32.0).abs() < 0.05, "{}", driver.x());
}

#[test]
fn a_reset_keeps_the_players_and_a_scene_that_fails_changes_nothing() {
    let mut driver = Driver::new(drifting());
    let socket = driver.member(host());
    driver.send(socket, None, json!({ "type": "name", "name": "Ada" }));
    driver.run(60);
    assert_eq!(driver.command(host(), json!({ "type": "load", "scene": "nothing" })), Err(ErrorCode::InvalidScene));
    assert!(driver.x() > 2.9);
    driver.command(host(), json!({ "type": "reset" })).unwrap();
    assert_eq!(driver.x(), 2.0);
    assert_eq!(driver.room.world().players().map(|(_, name)| name).collect::<Vec<_>>(), ["Ada"]);
}

#[test]
fn a_room_that_is_about_to_stop_waits_for_nothing_slow() {
    let mut driver = Driver::new(drifting());
    let reset = driver.begin(host(), json!({ "type": "reset" }));
    driver.room.prepare_to_stop();
    assert_eq!(driver.command(host(), json!({ "type": "reset" })), Err(ErrorCode::Busy));
    assert_eq!(driver.reply(reset), Some(Err(ErrorCode::Busy)));
}
