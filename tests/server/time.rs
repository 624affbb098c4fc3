//! Pausing, stepping, slowing down and rewinding.

use std::time::Instant;

use ballroom_protocol::client::Stream;
use ballroom_protocol::command::Command;
use ballroom_protocol::message::{ServerMessage, State};
use ballroom_tests::{parsed, scenes};
use serde_json::json;

use crate::{Running, watch};

async fn after(running: &Running, command: serde_json::Value) -> State {
    running.order(command).await;
    running.guest.state("main").await
}

#[tokio::test]
async fn a_paused_room_stands_still_shows_itself_to_newcomers_and_steps_one_tick_at_a_time() {
    let running = Running::scene(scenes::gas(20)).await;
    let paused = after(&running, json!({ "type": "pause" })).await;
    let mut viewer = running.client().await;
    assert_eq!(viewer.next_frame().await.unwrap().tick, paused.tick);
    assert_eq!(running.connect().stream(Stream::Plain).client().await.unwrap().next_state().await.unwrap(), paused);
    viewer.until(|message| matches!(message, ServerMessage::Heartbeat(_)).then_some(())).await.unwrap();
    assert_eq!(running.guest.state("main").await, paused);

    let stepped = after(&running, json!({ "type": "step" })).await;
    assert!(stepped.tick == paused.tick + 1 && stepped.bodies != paused.bodies);
    viewer.until_frame(|frame| frame.tick == stepped.tick).await.unwrap();
    running.order(json!({ "type": "resume" })).await;
    watch(&mut viewer, 5).await;
}

#[tokio::test]
async fn a_rewind_gives_back_the_exact_past_with_what_players_did_in_it() {
    let running = Running::scene(scenes::gas(50)).await;
    let mut player = running.client().await;
    let (id, at) = player.next_frame().await.map(|frame| (frame.ids[7], frame.positions[7])).unwrap();
    player.request(parsed!({ "type": "grab", "at": at, "id": id })).await.unwrap();
    player.request(parsed!({ "type": "release", "velocity": [9, 4] })).await.unwrap();
    watch(&mut player, 10).await;
    let past = after(&running, json!({ "type": "step" })).await;

    running.order(json!({ "type": "resume" })).await;
    watch(&mut player, 5).await;
    let spawned = running.order(scenes::spawn(1.0, 1.0)).await["id"].as_u64().unwrap();
    watch(&mut player, 20).await;
    let present = after(&running, json!({ "type": "step" })).await;

    let seconds = (present.tick - past.tick) as f32 / 60.0;
    let rewound = after(&running, json!({ "type": "rewind", "seconds": seconds })).await;
    assert_eq!((rewound.tick, &rewound.bodies), (present.tick, &past.bodies));
    player.until_frame(|frame| frame.world_tick == past.tick && frame.tick == present.tick).await.unwrap();
    assert_eq!(after(&running, json!({ "type": "rewind", "seconds": -999 })).await, present);

    running.order(json!({ "type": "rewind", "seconds": seconds })).await;
    assert!(running.order(scenes::spawn(1.0, 1.0)).await["id"].as_u64().unwrap() > spawned);
    assert_eq!(after(&running, json!({ "type": "step" })).await.tick, present.tick + 1);
}

#[tokio::test]
async fn rewinds_and_steps_that_are_sent_together_keep_their_order() {
    let running = Running::scene(scenes::gas(50)).await;
    let mut host = running.connect().key(running.server.host_key()).client().await.unwrap();
    watch(&mut host, 10).await;
    let past = after(&running, json!({ "type": "step" })).await;
    let back = parsed!({ "type": "rewind", "seconds": 5.0 / 60.0 });

    let steps = std::iter::repeat_n(Command::Step, 5);
    for command in
        steps.chain([back, Command::Step, Command::Step, parsed!({ "type": "rewind", "seconds": 2.0 / 60.0 })])
    {
        host.send(command).await.unwrap();
    }
    host.request(Command::Ping).await.unwrap();
    assert_eq!(running.guest.state("main").await, State { tick: past.tick + 7, ..past });
}

#[tokio::test]
async fn slow_motion_takes_the_same_steps_less_often() {
    let running = Running::scene(scenes::gas(20)).await;
    running.order(json!({ "type": "speed", "factor": 0.1 })).await;
    let (mut viewer, start) = (running.client().await, Instant::now());
    let end = running.guest.state("main").await.tick + 9;
    viewer.until_frame(|frame| frame.tick >= end).await.unwrap();
    // Six steps are due each second. A stall can only make them fewer.
    assert!(9.0 / start.elapsed().as_secs_f64() <= 8.0, "{:?}", start.elapsed());
}

#[tokio::test]
async fn the_history_is_the_servers_own_values_and_a_name_cannot_be_a_formula() {
    let mut scene = scenes::gas(20);
    scene["bodies"][3]["name"] = json!("=1,\"x\"");
    let running = Running::scene(scene).await;
    watch(&mut running.client().await, 40).await;
    let State { tick, bodies } = after(&running, json!({ "type": "pause" })).await;

    let table = running.guest.get("/api/rooms/main/history.csv?seconds=0.5").await.text;
    let rows: Vec<_> = table.lines().collect();
    assert_eq!((rows[0], rows.len()), ("tick,time,name,x,y,angle,vx,vy,spin,mass", 31));
    let (when, values) = rows[30].split_once(",\"'=1,\"\"x\"\"\",").unwrap();
    assert!(when.starts_with(&format!("{tick},")));
    assert_eq!(values.split(',').take(2).map(|value| value.parse().unwrap()).collect::<Vec<f32>>(), bodies[3].position);
    assert!(running.guest.get("/api/rooms/main/history.csv?body=5").await.text.contains(",#5,"));
}

#[tokio::test]
async fn the_history_of_a_crowd_leaves_out_ticks_instead_of_being_refused() {
    let body = json!({ "shape": { "circle": 0.1 }, "position": [50, 50], "mass": 2.5 });
    let fills = json!([{ "count": 4000, "size": [99, 99], "body": body }]);
    let running = Running::scene(json!({ "world": { "size": [100, 100], "gravity": [0, 0] }, "fills": fills })).await;
    let mut viewer = running.client().await;
    while viewer.frame().world_tick < 120 {
        watch(&mut viewer, 1).await;
    }
    let table = running.guest.get("/api/rooms/main/history.csv?seconds=2").await;
    assert_eq!(table.headers["content-disposition"], "attachment; filename=\"main.csv\"");
    assert_eq!(table.text.lines().filter(|row| row.ends_with(",2.5")).count(), 4000 * 120 / 2);
}
