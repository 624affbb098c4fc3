//! Shows and recordings, from the command line and over HTTP.

use std::collections::BTreeSet;

use ballroom_protocol::message::ServerMessage;
use ballroom_protocol::prop::Prop;
use ballroom_protocol::recording::SEGMENT_SNAPSHOTS;
use ballroom_protocol::snapshot::Decoder;
use ballroom_tests::scenes;
use serde_json::json;
use tempfile::TempDir;

use crate::{Running, ballroom};

#[tokio::test(flavor = "multi_thread")]
async fn a_shows_bursts_keep_their_spacing_to_the_tick_at_any_height() {
    let (directory, running) = (TempDir::new().unwrap(), Running::scene(scenes::one_ball()).await);
    let file = directory.path().join("show.json");
    let cues = [(0.0, 17), (0.25, 1), (0.5, 9)].map(|(burst, height)| json!({ "burst": burst, "at": [16, height] }));
    std::fs::write(&file, json!({ "cues": cues }).to_string()).unwrap();
    let mut viewer = running.client().await;
    let mut show = ballroom().args(["show", &running.server.url()]).arg(file).spawn().unwrap();
    let mut bursts = BTreeSet::new();
    let seen_all = viewer.until_frame(|frame| {
        let burst = |prop: &Prop| if let Prop::Firework(rocket) = prop { Some(rocket.burst_tick) } else { None };
        bursts.extend(frame.props.values().filter_map(|prop| burst(prop)));
        bursts.len() == 3
    });
    seen_all.await.unwrap();
    assert_eq!(bursts.iter().map(|tick| tick - bursts.first().unwrap()).collect::<Vec<_>>(), [0, 15, 30]);
    assert!(show.wait().unwrap().success());
}

#[tokio::test]
async fn a_recorders_extra_keyframe_repeats_the_snapshot_before_it() {
    let running = Running::scene(scenes::gas(20)).await;
    let mut recorder = running.connect().keyframes().client().await.unwrap();
    let (mut before, mut deltas) = (recorder.next_frame().await.unwrap().clone(), 0);
    let keyframe = loop {
        match recorder.next_message().await.unwrap() {
            ServerMessage::Snapshot(snapshot) if snapshot.keyframe.is_some_and(|it| !it.partial) => break snapshot,
            ServerMessage::Snapshot(_) => (before, deltas) = (recorder.frame().clone(), deltas + 1),
            _ => {}
        }
        assert!(deltas < 2 * SEGMENT_SNAPSHOTS);
    };
    assert_eq!(*Decoder::new().decode(&keyframe).unwrap(), before);
    recorder.next_frame().await.unwrap();
}

#[tokio::test]
async fn the_recent_past_is_for_the_host_and_a_show_file_is_checked_for_anyone() {
    let Running { guest, host, server: _server } = Running::scene(scenes::one_ball()).await;
    guest.get("/api/rooms/main/recording").await.refusal(401, "key_needed");
    guest.with_key("wrong").get("/api/rooms/main/recording").await.refusal(403, "wrong_key");
    assert!(host.get("/api/rooms/main/recording?seconds=60").await.text.starts_with("BALLROOM"));

    let check = async |text: &str| guest.send("POST", "/api/shows/check?file=ours.toml", text).await;
    assert_eq!(
        check("[[cues]]\nburst = 2\ncolor = 'Red'").await.json(),
        json!({ "cues": [{ "burst": 2.0, "color": "#ff0000" }] })
    );
    assert!(check("[[cues]]\nburst = -2").await.refusal(400, "invalid").starts_with("ours.toml:2:"));
    check(&"# a comment\n".repeat(30_000)).await.refusal(413, "too_large");
}
