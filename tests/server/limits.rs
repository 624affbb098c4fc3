//! What one visitor may use. Visitors are told apart by the address that a trusted proxy reports.

use ballroom::{Config, Limits};
use ballroom_protocol::ErrorCode;
use ballroom_protocol::client::{ClientError, Connect, Stream};
use ballroom_protocol::command::Command;
use ballroom_protocol::event::Event;
use ballroom_protocol::message::ServerMessage;
use ballroom_tests::{Api, Nginx, Process, parsed, scenes};
use serde_json::json;

use crate::{Running, ballroom, config, next_error, refusal, watch};

async fn behind_proxy(limits: Limits) -> Running {
    let trusted_proxies = vec!["127.0.0.1/32".parse().unwrap()];
    Running::with(Config { limits, trusted_proxies, ..config(scenes::one_ball()) }).await
}

fn from(running: &Running, address: &str) -> Api {
    running.guest.with("x-forwarded-for", address)
}

#[tokio::test]
async fn a_class_behind_one_address_gets_in_and_can_all_reload() {
    let running = behind_proxy(Limits::default()).await;
    let nginx = Nginx::start(ballroom_tests::free_address(), running.server.address(), false, "").await;
    let (school, mut pupils) = (Api::new(format!("http://{}{}", nginx.address, Nginx::PREFIX)), Vec::new());
    for _ in 0..2 * 41 {
        for path in ["/", "/assets/viewer.js", "/api/scenes"] {
            assert_eq!(school.get(path).await.status, 200);
        }
        pupils.push(Connect::new(school.room_url("main")).client().await.unwrap());
    }
    pupils[81].next_frame().await.unwrap();
}

#[tokio::test]
async fn past_the_rooms_cap_a_client_reads_room_full_and_the_host_still_gets_in() {
    let running = behind_proxy(Limits { max_room_clients: 2, ..Limits::default() }).await;
    let seated = [running.client().await, running.client().await];
    let refused = refusal(running.connect().client().await);
    assert!(refused.code == ErrorCode::RoomFull && refused.message.contains("room full"));
    let _back = running.connect().resume(&seated[0].welcome().resume).client().await.unwrap();
    running.connect().key(running.server.host_key()).client().await.unwrap();
}

#[tokio::test]
async fn sockets_from_one_address_are_capped_but_not_those_from_this_machine() {
    let running = behind_proxy(Limits { max_clients_per_address: 1, ..Limits::default() }).await;
    let nginx = Nginx::start(ballroom_tests::free_address(), running.server.address(), false, "").await;
    let outside = Connect::new(format!("http://{}{}", nginx.address, Nginx::PREFIX));
    let _seated = (outside.client().await.unwrap(), running.client().await, running.client().await);
    assert_eq!(refusal(outside.client().await).code, ErrorCode::Quota);
}

#[tokio::test]
async fn a_flood_is_refused_and_then_cut_off_while_others_play_on() {
    let running = behind_proxy(Limits { max_message_rate: 20, ..Limits::default() }).await;
    let (mut flooder, mut bystander) = (running.client().await, running.client().await);
    for _ in 0..3000 {
        flooder.send(Command::Point { at: [1.0, 1.0] }).await.unwrap();
    }
    assert_eq!(next_error(&mut flooder).await.code, ErrorCode::RateLimited);
    let end = flooder.until(|_: ServerMessage| None::<()>).await.unwrap_err();
    assert!(matches!(&end, ClientError::Closed(reason) if reason == "rate_limited"), "{end}");
    watch(&mut bystander, 5).await;
}

#[tokio::test]
async fn a_visitors_rooms_and_bodies_are_capped_without_affecting_anyone_else() {
    let limits = Limits { max_bodies: 100, max_bodies_per_address: 1000, max_rooms: 5, ..Limits::default() };
    let running = behind_proxy(limits).await;
    let (greedy, create) = (from(&running, "2001:db8::1"), async |api: &Api| {
        api.send("POST", "/api/rooms", json!({ "scene": scenes::one_ball() })).await
    });
    let too_big = greedy.send("POST", "/api/rooms", json!({ "scene": scenes::gas(101) })).await;
    assert!(too_big.refusal(400, "invalid_scene").contains("100"));
    running.guest.create("operators", scenes::gas(101)).await;

    let key = greedy.create("first", scenes::one_ball()).await;
    create(&greedy).await.json();
    // Neither another address of the same subscriber nor a forged hop is someone else.
    for disguise in ["2001:db8::1", "2001:db8::2", "192.0.2.9, 2001:db8::1"] {
        create(&from(&running, disguise)).await.refusal(429, "quota");
    }
    create(&from(&running, "192.0.2.9")).await.json();
    create(&running.guest).await.refusal(503, "busy");
    greedy.with_key(&key).send("DELETE", "/api/rooms/first", "").await.json();
    create(&greedy).await.json();
}

#[tokio::test]
async fn forwarded_addresses_count_for_nothing_without_a_trusted_proxy() {
    let limits = Limits { max_message_rate_per_address: 10, ..Limits::default() };
    let running = Running::with(Config { limits, ..config(scenes::one_ball()) }).await;
    let mut statuses = Vec::new();
    for host in 1..=40 {
        statuses.push(from(&running, &format!("192.0.2.{host}")).get("/healthz").await.status);
    }
    assert_eq!((statuses[0], statuses.contains(&429)), (200, true));
    running.guest.get("/healthz").await.json();
}

#[tokio::test]
async fn on_a_server_with_cpu_to_spare_a_room_past_its_share_keeps_time_and_can_be_reset() {
    let server = Process::serve(ballroom(), &["--trust-proxy", "127.0.0.1", "--max-cpu-percent-per-address", "1"]);
    let school = server.api.with("x-forwarded-for", "192.0.2.9");
    let host = school.with_key(&school.create("heavy", scenes::pit(1500)).await);
    let mut viewer = Connect::new(server.api.room_url("heavy")).client().await.unwrap();
    for _ in 0..3 {
        let heartbeat = |message| if let ServerMessage::Heartbeat(beat) = message { Some(beat) } else { None };
        assert!(!viewer.until(heartbeat).await.unwrap().slowed);
        host.command("heavy", json!({ "type": "reset" })).await.json();
    }
}

#[tokio::test]
async fn all_rooms_together_keep_to_the_servers_memory_and_main_is_not_among_them() {
    // That is 4 × 500 + 2,000 bodies.
    let limits = Limits { max_rooms: 4, max_operator_bodies: 2000, ..Limits::default() };
    let running = behind_proxy(limits).await;
    let paused = async |address: &str, room: &str, bodies: usize| {
        let created = from(&running, address)
            .send("POST", "/api/rooms", json!({ "id": room, "scene": scenes::gas(bodies) }))
            .await;
        if created.status == 201 {
            let host = running.guest.with_key(created.json()["host_key"].as_str().unwrap());
            host.command(room, json!({ "type": "pause" })).await.json();
        }
        created
    };
    let first = paused("192.0.2.1", "first", 2000).await.json();
    paused("192.0.2.2", "second", 2000).await.json();
    assert!(paused("192.0.2.3", "third", 1).await.refusal(503, "busy").contains("memory"));
    running.guest.command("second", scenes::spawn(1.0, 1.0)).await.refusal(503, "busy");
    running.host.send("PUT", "/api/rooms/main/scene", scenes::gas(2000)).await.json();

    running.guest.with_key(first["host_key"].as_str().unwrap()).send("DELETE", "/api/rooms/first", "").await.json();
    ballroom_tests::eventually("its memory is free", async || {
        (paused("192.0.2.3", "third", 1).await.status == 201).then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_script_is_told_how_many_events_were_too_many_to_send() {
    let mut scene = json!({ "world": { "size": [400, 400], "gravity": [0, 0], "boundary": "remove" } });
    scene["bodies"] = (0..1500).map(|index| json!({ "shape": { "circle": 0.1 }, "position": [1.0 + 0.25 * f64::from(index), 0.2], "velocity": [0, -50] })).collect();
    let running = Running::scene(scenes::one_ball()).await;
    let mut script = running.connect().stream(Stream::None).client().await.unwrap();
    running.host.send("PUT", "/api/rooms/main/scene", scene).await.json();
    let (mut removed, mut missed) = (0, 0);
    while removed + missed < 1500 {
        match script.next_message().await.unwrap() {
            ServerMessage::Event(Event::Removed { .. }) => removed += 1,
            ServerMessage::Event(Event::Missed { count }) => missed += count,
            _ => {}
        }
    }
    assert!(removed + missed == 1500 && removed > 0 && missed > 0, "{removed} and {missed}");
}

#[tokio::test]
async fn a_guest_who_keeps_reconnecting_cannot_fill_a_room() {
    let running = behind_proxy(Limits { max_guest_bodies_per_room: 3, ..Limits::default() }).await;
    let host = running.guest.with_key(&running.guest.create("lab", scenes::one_ball()).await);
    let lab = Connect::new(running.server.room_url("lab"));
    let spawn_as_a_newcomer = async |x| lab.client().await.unwrap().request(parsed!(scenes::spawn(x, 9.0))).await;
    host.command("lab", scenes::spawn(2.0, 9.0)).await.json();
    for x in [4.0, 6.0, 8.0] {
        spawn_as_a_newcomer(x).await.unwrap();
    }
    assert_eq!(refusal(spawn_as_a_newcomer(10.0).await).code, ErrorCode::Quota);
    host.command("lab", scenes::spawn(12.0, 9.0)).await.json();
    running.guest.command("lab", scenes::spawn(14.0, 9.0)).await.refusal(429, "quota");
}

#[tokio::test]
async fn one_address_may_use_half_of_what_is_left_of_the_guests_quota() {
    let running = behind_proxy(Limits { max_guest_bodies_per_room: 8, ..Limits::default() }).await;
    running.guest.create("lab", scenes::one_ball()).await;
    let nginx = Nginx::start(ballroom_tests::free_address(), running.server.address(), false, "").await;
    let outside = Connect::new(format!("http://{}{}/r/lab", nginx.address, Nginx::PREFIX));
    let spawn_as_a_newcomer = async |x| outside.client().await.unwrap().request(parsed!(scenes::spawn(x, 9.0))).await;
    for x in [2.0, 4.0, 6.0, 8.0] {
        spawn_as_a_newcomer(x).await.unwrap();
    }
    assert!(refusal(spawn_as_a_newcomer(10.0).await).message.contains("your address"));

    let other = from(&running, "203.0.113.7");
    other.command("lab", scenes::spawn(12.0, 9.0)).await.json();
    let id = other.command("lab", scenes::spawn(14.0, 9.0)).await.json()["id"].clone();
    other.command("lab", scenes::spawn(16.0, 9.0)).await.refusal(429, "quota");
    other.command("lab", json!({ "type": "remove", "id": id })).await.json();
    other.command("lab", scenes::spawn(16.0, 9.0)).await.json();
}

#[tokio::test]
async fn a_guests_share_counts_what_an_undo_brings_back_and_not_what_the_host_adds() {
    let running = behind_proxy(Limits { max_guest_bodies_per_room: 4, ..Limits::default() }).await;
    let nginx = Nginx::start(ballroom_tests::free_address(), running.server.address(), false, "").await;
    let guest = Api::new(format!("http://{}{}", nginx.address, Nginx::PREFIX));
    for x in [20.0, 22.0, 24.0, 26.0] {
        guest.with_key(running.server.host_key()).command("main", scenes::spawn(x, 9.0)).await.json();
    }
    let id = guest.command("main", scenes::spawn(2.0, 9.0)).await.json()["id"].clone();
    guest.command("main", json!({ "type": "remove", "id": id })).await.json();

    let mut neighbour = Connect::new(guest.room_url("main")).client().await.unwrap();
    neighbour.request(parsed!(scenes::spawn(4.0, 9.0))).await.unwrap();
    let id = neighbour.request(parsed!(scenes::spawn(6.0, 9.0))).await.unwrap().id;
    guest.command("main", json!({ "type": "undo" })).await.refusal(429, "quota");
    neighbour.request(parsed!({ "type": "edit", "id": id, "friction": 0.1 })).await.unwrap();
    for _ in 0..2 {
        neighbour.request(Command::Undo).await.unwrap();
    }
    guest.command("main", json!({ "type": "undo" })).await.json();
}

#[tokio::test]
async fn a_room_that_is_deleted_does_not_first_work_through_its_resets() {
    let running = behind_proxy(Limits::default()).await;
    let key = running.guest.create("restless", scenes::one_ball()).await;
    let mut host = Connect::new(running.server.room_url("restless")).key(&key).client().await.unwrap();
    for _ in 0..1000 {
        host.send(Command::Reset).await.unwrap();
    }
    host.until(|message| matches!(message, ServerMessage::Ok(_)).then_some(())).await.unwrap();
    running.guest.with_key(&key).send("DELETE", "/api/rooms/restless", "").await.json();
    assert_eq!(next_error(&mut host).await.code, ErrorCode::Busy);
}
