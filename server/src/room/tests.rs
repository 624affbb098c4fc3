//! What a client cannot bring about in a test's time: a panic, and a minute of neglect.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ballroom_protocol::message::{ServerMessage, State};
use serde_json::json;
use tokio::sync::mpsc;

use super::{Arrival, Line, Request, Room, RoomHandle, RoomId, SocketId, Venue};
use crate::config::Config;
use crate::rooms::Rooms;
use crate::services::Services;
use crate::source::SceneSource;

async fn rooms(ids: &[&str]) -> (Arc<Services>, Rooms) {
    let services = Services::start(&Config::default(), None, None).unwrap();
    let rooms = Rooms::new(services.clone());
    for id in ids {
        rooms.create(&id.parse().unwrap(), SceneSource::default(), services.visitors.at(None)).await.unwrap();
    }
    (services, rooms)
}

async fn open(rooms: &Rooms, id: &str) -> Arc<RoomHandle> {
    rooms.open(&id.parse::<RoomId>().unwrap()).await.unwrap()
}

async fn spawn(room: &RoomHandle) -> State {
    let command =
        json!({ "type": "spawn", "body": { "name": "mine", "shape": { "circle": 0.2 }, "position": [9, 9] } });
    let (from, command) = (None, serde_json::from_value(command).unwrap());
    room.order(|reply| Request::HttpCommand { from, is_host: true, command, reply }).await.unwrap();
    room.read(None, Room::state).await.unwrap()
}

fn names(state: &State) -> Vec<(u32, Option<&str>)> {
    state.bodies.iter().map(|body| (body.id.0, body.name.as_deref())).collect()
}

#[tokio::test]
async fn a_room_that_panics_comes_back_with_its_edits_and_its_people_and_is_paused_the_second_time() {
    let (services, rooms) = rooms(&["fragile", "other"]).await;
    let room = open(&rooms, "fragile").await;
    let (mailbox, mut heard) = mpsc::unbounded_channel();
    let arrival = Arrival { name: Some("Ada".into()), ..Arrival::default() };
    room.join(arrival, Line { socket: SocketId { link: 0, number: 0 }, mailbox });
    let before = spawn(&room).await;

    for _ in 0..2 {
        room.queue(Request::Panic).unwrap();
        let after = room.read(None, Room::state).await.unwrap();
        assert_eq!(names(&after), names(&before));
        assert!(after.tick >= before.tick);
    }
    while !matches!(*heard.recv().await.unwrap().1.unwrap(), ServerMessage::Room(ref status) if status.paused) {}
    assert_eq!(services.metrics.room_panics.get(), 2);
    spawn(&*open(&rooms, "other").await).await;
}

#[tokio::test]
async fn a_room_is_unloaded_after_a_minute_alone_and_comes_back_as_it_was() {
    let (_services, rooms) = rooms(&["left", "watched"]).await;
    let (left, watched) = (open(&rooms, "left").await, open(&rooms, "watched").await);
    let (before, is_loaded) = (spawn(&left).await, Arc::downgrade(&left));
    drop(left);

    rooms.unload_unattended(Instant::now() + Duration::from_secs(50)).await;
    assert!(is_loaded.upgrade().is_some());
    rooms.unload_unattended(Instant::now() + Duration::from_secs(70)).await;
    assert!(is_loaded.upgrade().is_none() && !watched.has_ended());
    assert_eq!(names(&open(&rooms, "left").await.read(None, Room::state).await.unwrap()), names(&before));
}

#[tokio::test]
async fn a_save_that_panics_fails_alone() {
    let (services, rooms) = rooms(&["other"]).await;
    let (answer, result) = tokio::sync::oneshot::channel();
    services.store.submit(&RoomId::main(), || panic!("a test asked for this"), |result| drop(answer.send(result)));
    assert!(result.await.unwrap().is_err());
    spawn(&*open(&rooms, "other").await).await;
}

#[tokio::test]
async fn an_unattended_room_that_cannot_be_saved_is_kept_standing_still() {
    let (services, rooms) = rooms(&["stuck", "clock"]).await;
    spawn(&*open(&rooms, "stuck").await).await;
    services.store.write(&"stuck".parse().unwrap(), crate::store::Change::Delete).await.unwrap();
    let tick = async |room: &RoomHandle| room.read(None, Room::state).await.unwrap().tick;
    let clock = open(&rooms, "clock").await;

    rooms.unload_unattended(Instant::now() + Duration::from_secs(70)).await;
    let dozed_at = tick(&clock).await;
    while tick(&clock).await < dozed_at + 90 {}
    let stuck = open(&rooms, "stuck").await;
    let woke_at = tick(&stuck).await;
    assert!(woke_at < dozed_at + 45);
    while tick(&stuck).await == woke_at {}
}
