//! What a client cannot bring about in a test's time: a panic, a minute without use, and a server short of CPU.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ballroom_protocol::RoomId;
use ballroom_protocol::message::{ServerMessage, State};
use ballroom_room::{Caller, ConnectionId, Input, JoinRequest, Room, SceneSource};
use serde_json::json;
use tokio::sync::mpsc;

use super::{LocalDirectory, Persistence, RoomHandle};
use crate::accounts::Accounts;
use crate::config::{Config, Limits};
use crate::contention::Contention;
use crate::directory::{ClientSender, RoomDirectory, RoomEndpoint, Seed};
use crate::services::Services;
use crate::store::{Change, SqliteStore, StorageQuota};

async fn rooms(ids: &[&str]) -> Arc<LocalDirectory> {
    rooms_with(Services::new(&Config::default(), None).unwrap(), ids).await
}

async fn rooms_with(services: Arc<Services>, ids: &[&str]) -> Arc<LocalDirectory> {
    let store = SqliteStore::open(None, StorageQuota::new(&services.limits)).unwrap();
    let rooms = LocalDirectory::start(store, Persistence::Memory, services).unwrap();
    for id in ids {
        rooms.create(&id.parse().unwrap(), Seed::Scene(SceneSource::default()), None).await.unwrap();
    }
    rooms
}

async fn open(rooms: &LocalDirectory, id: &str) -> Arc<RoomHandle> {
    rooms.handle(&id.parse().unwrap()).await.unwrap()
}

async fn spawn(room: &RoomHandle) -> State {
    let command =
        json!({ "type": "spawn", "body": { "name": "mine", "shape": { "circle": 0.2 }, "position": [9, 9] } });
    room.call(|id| Input::Command(id, Caller::default(), serde_json::from_value(command).unwrap())).await.unwrap();
    room.read(Room::state).await.unwrap()
}

fn names(state: &State) -> Vec<(u32, Option<&str>)> {
    state.bodies.iter().map(|body| (body.id.0, body.name.as_deref())).collect()
}

#[tokio::test]
async fn a_room_that_panics_comes_back_with_its_edits_and_its_people_and_is_paused_the_second_time() {
    let rooms = rooms(&["fragile", "other"]).await;
    let room = open(&rooms, "fragile").await;
    let (channel, mut heard) = mpsc::unbounded_channel();
    let request = JoinRequest { name: Some("Ada".into()), ..JoinRequest::default() };
    room.join(request, ClientSender::new(ConnectionId { link: 0, number: 0 }, channel));
    let before = spawn(&room).await;

    for _ in 0..2 {
        room.read::<()>(|_| panic!("a test asked for this")).await.unwrap_err();
        let after = room.read(Room::state).await.unwrap();
        assert_eq!(names(&after), names(&before));
        assert!(after.tick >= before.tick);
    }
    while !matches!(*heard.recv().await.unwrap().1.unwrap(), ServerMessage::Room(ref status) if status.paused) {}
    assert_eq!(rooms.environment.services.metrics.room_panics.get(), 2);
    spawn(&*open(&rooms, "other").await).await;
}

#[tokio::test]
async fn a_room_is_unloaded_after_a_minute_alone_and_comes_back_as_it_was() {
    let rooms = rooms(&["left", "watched"]).await;
    let (left, watched) = (open(&rooms, "left").await, open(&rooms, "watched").await);
    let (before, is_loaded) = (spawn(&left).await, Arc::downgrade(&left));
    drop(left);

    rooms.unload_idle(Instant::now() + Duration::from_secs(50)).await;
    assert!(is_loaded.upgrade().is_some());
    rooms.unload_idle(Instant::now() + Duration::from_secs(70)).await;
    assert!(is_loaded.upgrade().is_none() && !watched.has_ended());
    assert_eq!(names(&open(&rooms, "left").await.read(Room::state).await.unwrap()), names(&before));
}

#[tokio::test]
async fn a_save_that_panics_fails_alone() {
    let rooms = rooms(&["other"]).await;
    let (reply, result) = tokio::sync::oneshot::channel();
    let store = &rooms.environment.store;
    store.submit(&RoomId::main(), || panic!("a test asked for this"), |result| drop(reply.send(result)));
    assert!(result.await.unwrap().is_err());
    spawn(&*open(&rooms, "other").await).await;
}

#[tokio::test]
async fn an_idle_room_that_cannot_be_saved_is_kept_standing_still() {
    let rooms = rooms(&["stuck", "clock"]).await;
    spawn(&*open(&rooms, "stuck").await).await;
    rooms.environment.store.write(&"stuck".parse().unwrap(), Change::Delete).await.unwrap();
    let tick = async |room: &RoomHandle| room.read(Room::state).await.unwrap().tick;
    let clock = open(&rooms, "clock").await;

    rooms.unload_idle(Instant::now() + Duration::from_secs(70)).await;
    let suspended_at = tick(&clock).await;
    while tick(&clock).await < suspended_at + 90 {}
    let stuck = open(&rooms, "stuck").await;
    let woke_at = tick(&stuck).await;
    assert!(woke_at < suspended_at + 45);
    while tick(&stuck).await == woke_at {}
}

#[tokio::test]
async fn on_a_busy_server_an_addresses_heavy_room_is_slowed_and_its_light_one_is_not() {
    let (limits, busy) = (Limits { max_cpu_percent_per_address: 5, ..Limits::default() }, Arc::<Contention>::default());
    let services = Arc::into_inner(Services::new(&Config::default(), None).unwrap()).unwrap();
    let rooms =
        rooms_with(Services { accounts: Accounts::new(&limits, busy.clone()), ..services }.into(), &["clock"]).await;
    let ball = json!({ "shape": { "circle": 0.2 }, "position": [100, 25] });
    let pit =
        json!({ "world": { "size": [200, 50] }, "fills": [{ "count": 20_000, "body": ball, "size": [199, 49] }] });
    for (id, scene) in [("heavy", pit), ("light", json!({ "world": { "size": [9, 9] } }))] {
        let source = SceneSource::File { name: "scene.json".into(), text: scene.to_string().into() };
        rooms.create(&id.parse().unwrap(), Seed::Scene(source), Some([192, 0, 2, 9].into())).await.unwrap();
    }
    busy.set(true);

    let handles = [open(&rooms, "clock").await, open(&rooms, "light").await, open(&rooms, "heavy").await];
    let tick = async |index: usize| handles[index].read(|room| room.world().tick()).await.unwrap();
    let start = [tick(0).await, tick(1).await, tick(2).await];
    while tick(0).await < start[0] + 300 {
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    let (light, heavy) = (tick(1).await - start[1], tick(2).await - start[2]);
    assert!(light > 280 && heavy < 200, "{light} and {heavy}");
}
