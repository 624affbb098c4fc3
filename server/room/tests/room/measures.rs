//! Looking at a room: samples for plots, and overlays.

use std::convert::Infallible;

use ballroom_protocol::BodyId;
use ballroom_protocol::measures::Samples;
use ballroom_protocol::message::ServerMessage;
use ballroom_room::ConnectionId;
use serde_json::json;

use crate::driver::{Driver, drifting, guest, host};

fn live(driver: &mut Driver, socket: ConnectionId, after: u64) -> Samples {
    driver.send(socket, None, json!({ "type": "measure", "id": 0, "after": after }));
    match driver.heard[&socket].last() {
        Some(ServerMessage::Measures(measures)) => measures.samples.clone().unwrap(),
        other => panic!("{other:?}"),
    }
}

fn recorded(driver: &Driver, ticks: u64) -> Samples {
    let Ok(samples) = driver.room.sampler(Some(BodyId(0))).run::<Infallible>(ticks, || Ok(()));
    samples
}

fn rewind(driver: &mut Driver, seconds: f32) {
    driver.command(host(), json!({ "type": "rewind", "seconds": seconds })).unwrap();
}

#[test]
fn live_samples_are_those_that_a_replay_gives_and_taking_them_changes_nothing() {
    let (mut driver, mut unwatched) = (Driver::new(drifting()), Driver::new(drifting()));
    let socket = driver.member(guest(1));
    let mut seen = Vec::new();
    for round in 0..10 {
        let found = live(&mut driver, socket, seen.len() as u64);
        assert_eq!((found.after, found.until), (seen.len() as u64, 70 * round));
        seen.extend(found.samples);
        for room in [&mut driver, &mut unwatched] {
            room.run(70);
            room.command(host(), json!({ "type": "push", "id": 0, "impulse": [0.1, 0] })).unwrap();
        }
    }
    assert_eq!(seen, recorded(&driver, 3600).samples[..630]);
    assert_eq!(driver.room.world().hash(), unwatched.room.world().hash());
}

#[test]
fn samples_stay_true_through_rewinds_until_the_room_plays_on_or_starts_over() {
    let mut driver = Driver::new(drifting());
    let socket = driver.member(guest(1));
    driver.run(20 * 60);
    driver.command(host(), json!({ "type": "pause" })).unwrap();
    let whole = recorded(&driver, 3600);
    assert!((whole.samples[599].body.unwrap().position[0] - 12.0).abs() < 0.001);

    rewind(&mut driver, 14.0);
    assert_eq!(recorded(&driver, 600).samples, whole.samples[..360]);
    rewind(&mut driver, -10.0);
    assert_eq!(recorded(&driver, 600).samples, whole.samples[360..960]);
    let now = live(&mut driver, socket, 1200);
    assert_eq!((now.branch, now.after, now.until), (whole.branch, 960, 960));

    driver.command(host(), json!({ "type": "step" })).unwrap();
    let stepped = live(&mut driver, socket, 0);
    assert!(stepped.branch > whole.branch && stepped.after == 960 && stepped.samples.len() == 1);
    driver.command(host(), json!({ "type": "reset" })).unwrap();
    assert!(live(&mut driver, socket, 0).branch > stepped.branch);
}

#[test]
fn an_overlay_that_is_switched_on_in_the_past_keeps_the_future_and_stays_on() {
    let mut driver = Driver::new(drifting());
    driver.run(300);
    driver.command(host(), json!({ "type": "pause" })).unwrap();
    let end = driver.room.world().hash();
    let has_arrows = |driver: &Driver| driver.room.world().to_scene().overlays.velocities;

    rewind(&mut driver, 3.0);
    driver.command(host(), json!({ "type": "tune", "overlays": { "velocities": true } })).unwrap();
    rewind(&mut driver, -3.0);
    assert!(driver.room.world().hash() == end && has_arrows(&driver));
    rewind(&mut driver, 4.0);
    assert!(has_arrows(&driver) && has_arrows(&driver.after_crash(1)));
}
