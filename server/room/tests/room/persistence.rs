//! When a room is stored, and what survives a crash.

use ballroom_protocol::ErrorCode;
use ballroom_room::RecordKind::{Edit, Save};
use serde_json::json;

use crate::driver::{Driver, drifting, guest, host, spawn};

#[test]
fn a_spawn_is_confirmed_by_the_log_and_other_edits_by_a_save() {
    let mut driver = Driver::new(drifting());
    driver.run(1);
    for (command, kind) in [(spawn(9.0), Edit), (json!({ "type": "pin", "at": [9, 3] }), Save)] {
        let to = driver.begin(guest(1), command);
        assert_eq!(driver.reply(to), None);
        assert_eq!(driver.write(true), kind);
        assert!(driver.reply(to).unwrap().is_ok());
        assert_eq!(driver.after_crash(1).room.state().bodies.len(), 2);
    }
}

#[test]
fn after_a_failed_write_nothing_is_logged_until_a_save_has_succeeded() {
    let mut driver = Driver::new(drifting());
    driver.run(1);
    let lost = driver.begin(guest(1), spawn(9.0));
    driver.write(false);
    assert_eq!(driver.reply(lost), Some(Err(ErrorCode::NotSaved)));
    let kinds = [10.0, 11.0].map(|x| (driver.begin(guest(1), spawn(x)), driver.write(true)).1);
    assert_eq!(kinds, [Save, Edit]);
    assert_eq!(driver.after_crash(1).room.state().bodies.len(), 4);
}

#[test]
fn a_moving_room_is_saved_every_75_ticks_but_never_twice_at_once_and_a_paused_one_is_not() {
    let mut driver = Driver::new(drifting());
    assert_eq!(driver.run(750), 10);
    (0..750).for_each(|_| drop(driver.tick()));
    assert_eq!(driver.writes.len(), 1);
    driver.command(host(), json!({ "type": "pause" })).unwrap();
    driver.run(75);
    assert_eq!(driver.run(750), 0);
}

#[test]
fn after_a_crash_the_tick_and_the_ids_are_past_any_that_a_client_saw() {
    let mut driver = Driver::new(drifting());
    driver.run(60);
    // The store takes nothing for a minute.
    (0..3600).for_each(|_| drop(driver.tick()));
    driver.begin(guest(1), spawn(9.0));
    let (seen, player) = (driver.room.state(), driver.join(0, Default::default()).unwrap().1.player);

    let mut driver = driver.after_crash(0);
    assert!(driver.room.state().tick > seen.tick);
    assert!(driver.command(guest(1), spawn(9.0)).unwrap() > Some(seen.bodies[1].id));
    assert!(driver.join(0, Default::default()).unwrap().1.player > player);
}
