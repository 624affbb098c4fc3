//! Many clients at once.

use std::sync::Arc;
use std::time::Duration;

use ballroom::Config;
use ballroom_protocol::client::{Client, Connect};
use ballroom_protocol::frame::Frame;
use ballroom_protocol::load::{Load, Report};
use ballroom_protocol::prop::Prop;
use ballroom_protocol::snapshot::Precision;
use ballroom_tests::{Cluster, PATIENCE, parsed, scenes};
use futures_util::future::join_all;
use serde_json::json;
use tokio::sync::{Barrier, watch};
use tokio::task::JoinSet;

use crate::Running;
use crate::load::{has_timed_input, open_ended};

/// Plays, if given a seed, until the room has been paused, and returns what it sees then.
async fn take_part(mut client: Client, seed: Option<usize>, mut paused_at: watch::Receiver<Option<u64>>) -> Frame {
    let mut frame = client.next_frame().await.unwrap().clone();
    if let Some(seed) = seed {
        let (id, at) = (frame.ids[seed], frame.positions[seed]);
        client.request(parsed!({ "type": "grab", "at": at, "id": id })).await.unwrap();
        client.request(parsed!({ "type": "drag", "to": [at.x + 0.5, at.y] })).await.unwrap();
        client.request(parsed!({ "type": "release", "velocity": [6, seed % 7] })).await.unwrap();
        client.request(parsed!(scenes::spawn(at.x, at.y))).await.unwrap();
    }
    while Some(frame.tick) != *paused_at.borrow_and_update() {
        frame = client.next_frame().await.unwrap().clone();
    }
    frame
}

#[tokio::test(flavor = "multi_thread")]
async fn two_hundred_clients_decode_the_servers_world_while_fifty_throw_and_some_come_late() {
    let mut scene = scenes::gas(200);
    scene["world"]["snapshot_rate"] = json!(20);
    let running = Running::scene(scene).await;
    let ((pause, paused_at), mut crowd) = (watch::channel(None), JoinSet::new());
    for index in 0..200 {
        let mut client = running.client().await;
        if index == 150 {
            crate::watch(&mut client, 30).await;
        }
        crowd.spawn(take_part(client, (index % 4 == 0).then_some(index), paused_at.clone()));
    }
    running.client().await.until_frame(|frame| frame.ids.len() == 250).await.unwrap();
    running.order(json!({ "type": "step" })).await;
    let truth = running.guest.state("main").await;
    pause.send_replace(Some(truth.tick));

    for frame in crowd.join_all().await {
        let allowed = Precision::new(frame.size).position_error() + 1e-5;
        assert!(allowed < 1.0 / 255.0 && frame.ids.len() == truth.bodies.len());
        for (seen, exact) in frame.bodies().zip(&truth.bodies) {
            assert_eq!(seen.id, exact.id);
            assert!(seen.position.abs_diff_eq(exact.position.into(), allowed), "{seen:?} is not {exact:?}");
            assert!((seen.angle - exact.angle).cos() >= (1.0_f32 / 64.0).cos(), "{seen:?} is not {exact:?}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_load_library_drives_several_rooms_with_churn_fireworks_and_bad_readers() {
    let running = Running::with(Config::default()).await;
    let mut load = Load { players: 4, slow: 1, stalled: 1, churn: 10.0, fireworks: 4.0, ..open_ended("", 12) };
    load.rooms.clear();
    for room in ["a", "b"] {
        running.guest.create(room, scenes::gas(50)).await;
        load.rooms.push(running.server.room_url(room));
    }
    load.ramp = Duration::from_millis(200);
    let has_done_it_all = |report: &Report| {
        let has_times = has_timed_input(report) && report.behind_ms.p99.is_some();
        has_times && report.visits > 0 && report.fireworks > 0 && report.ticks_per_s > 0.0
    };
    let report = load.run_until(|so_far| so_far.seconds >= 1.5 && has_done_it_all(so_far)).await.unwrap();
    assert!(report.passed() && report.refusals == 0 && has_done_it_all(&report), "{report:?}");
}

/// Has all players act at once. Each then reads on until the last is done, since a silent one loses what it holds.
async fn all_act<T>(players: &mut [Client], act: impl AsyncFn(usize, &mut Client) -> T) -> Vec<T> {
    let all_done = Barrier::new(players.len());
    let act_and_read = async |(index, player): (usize, &mut Client)| {
        let outcome = act(index, player).await;
        let mut waiting = std::pin::pin!(all_done.wait());
        loop {
            tokio::select! {
                _ = &mut waiting => return outcome,
                message = player.next_message() => drop(message.unwrap()),
            }
        }
    };
    join_all(players.iter_mut().enumerate().map(act_and_read)).await
}

#[tokio::test(flavor = "multi_thread")]
async fn in_a_crowd_each_player_on_either_node_sees_forty_hands_and_exactly_their_own() {
    let cluster = Cluster::start(2, crate::ballroom, &[]).await;
    let host = cluster.nodes[0].api.with_key(Cluster::KEY);
    // The balls stand still, so that a grab finds its ball however old the player's frame is.
    let mut scene = scenes::gas(60);
    scene["bodies"].as_array_mut().unwrap().iter_mut().for_each(|ball| ball["velocity"] = vec![0, 0].into());
    host.send("PUT", "/api/rooms/main/scene", scene).await.json();
    let joining =
        (0..60).map(async |index| Connect::new(&cluster.nodes[index % 2].url).timeout(PATIENCE).client().await);
    let mut players = futures_util::future::try_join_all(joining).await.unwrap();

    let hands = |frame: &Frame| -> Vec<_> {
        let hand = |(id, prop): (_, &Arc<Prop>)| match &**prop {
            Prop::Hand(hand) => Some((hand.player, hand.holding.and_then(|held| held.body), frame.points[id][0])),
            _ => None,
        };
        frame.props.iter().filter_map(hand).collect()
    };
    let grab = async |index: usize, player: &mut Client| {
        let frame = player.next_frame().await.unwrap();
        let (id, at) = (frame.ids[index], frame.positions[index]);
        player.request(parsed!({ "type": "grab", "at": at, "id": id })).await.unwrap();
        id
    };
    let held = all_act(&mut players, grab).await;
    let drag = async |index: usize, player: &mut Client| {
        let (me, to) = (player.welcome().player, [2.0, player.welcome().player.0 as f32 % 64.0 / 16.0]);
        player.connection().send(&parsed!({ "type": "drag", "to": to, "seq": 77 })).await.unwrap();
        let frame =
            player.until_frame(|frame| hands(frame).contains(&(me, Some(held[index]), to.into()))).await.unwrap();
        (hands(frame).len() - 1, frame.applied == [(me, 77)])
    };
    let (others_seen, were_told): (Vec<_>, Vec<_>) = all_act(&mut players, drag).await.into_iter().unzip();
    // One that has skipped to a keyframe is not told.
    assert!((0..2).all(|node| were_told.iter().skip(node).step_by(2).any(|is_told| *is_told)));
    assert!(others_seen.iter().all(|count| (39..=40).contains(count)), "{others_seen:?}");

    // Once the crowd has gone, a hand that was private is an ordinary prop, and there is only one of it.
    let mut last = players.swap_remove(others_seen.iter().position(|count| *count == 40).unwrap());
    drop(players);
    let me = last.welcome().player;
    last.until_frame(|frame| hands(frame).iter().map(|hand| hand.0).eq([me])).await.unwrap();
}
