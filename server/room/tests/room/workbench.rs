//! The workbench's commands, as far as they concern the room.

use ballroom_protocol::ErrorCode;
use ballroom_room::RoomConfig;
use serde_json::json;

use crate::driver::{Driver, config, drifting, guest, host, spawn};

#[test]
fn reset_returns_to_what_was_made_the_start_also_after_a_crash() {
    let mut driver = Driver::new(drifting());
    driver.run(60);
    driver.command(guest(1), spawn(9.0)).unwrap();
    let start = driver.room.world().to_scene();
    assert_eq!(driver.command(guest(1), json!({ "type": "set_start" })), Err(ErrorCode::Forbidden));
    driver.command(host(), json!({ "type": "set_start" })).unwrap();
    for mut driver in [driver.after_crash(5), driver] {
        driver.run(60);
        driver.command(host(), json!({ "type": "clear" })).unwrap();
        driver.command(host(), json!({ "type": "reset" })).unwrap();
        assert_eq!(driver.room.world().to_scene(), start);
    }
}

#[test]
fn copies_count_against_the_guests_share_before_they_are_made() {
    let mut driver = Driver::with("lab", drifting(), RoomConfig { max_guest_weight: 12, ..config() });
    let bodies: Vec<_> = (0..4).map(|x| driver.command(guest(1), spawn(x as f32)).unwrap()).collect();
    let duplicate = |count: usize| json!({ "type": "duplicate", "bodies": bodies[..count], "by": [0, 1] });
    assert_eq!(driver.command(guest(1), duplicate(4)), Ok(Some(ballroom_protocol::BodyId(5))));
    driver.command(guest(1), json!({ "type": "undo" })).unwrap();
    driver.command(guest(2), spawn(20.0)).unwrap();
    assert_eq!(driver.command(guest(1), json!({ "type": "redo" })), Err(ErrorCode::Quota));
    assert_eq!(driver.command(guest(1), duplicate(4)), Err(ErrorCode::Quota));
    driver.command(guest(1), duplicate(2)).unwrap();
}
