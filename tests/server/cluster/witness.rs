//! Someone who watches and edits `main` all through a failure, and remembers what they were told.

use std::collections::HashSet;
use std::time::Duration;

use ballroom_protocol::client::Client;
use ballroom_protocol::command::Request;
use ballroom_protocol::message::{Done, Refused, ServerMessage};
use ballroom_tests::{Api, Process, eventually, parsed};
use tokio::sync::watch;
use tokio::task::JoinHandle;

use super::{connect, mark};

/// How often an edit is sent, whether or not the last was answered.
const EDIT_INTERVAL: Duration = Duration::from_millis(25);

#[derive(Clone, Debug, Default)]
pub struct Testimony {
    /// The names of the bodies whose spawns were confirmed.
    pub confirmed: Vec<String>,
    /// The codes of the spawns that were not.
    pub refusals: Vec<String>,
    snapshots: usize,
    /// The heartbeats that have come since the last snapshot.
    lone_heartbeats: usize,
}

impl Testimony {
    /// Checks a room's bodies against what was confirmed.
    #[track_caller]
    pub fn assert_kept(&self, names: &[String]) {
        let distinct: HashSet<_> = names.iter().collect();
        assert_eq!(distinct.len(), names.len(), "a command was applied twice");
        let lost: Vec<_> = self.confirmed.iter().filter(|name| !distinct.contains(name)).collect();
        assert!(lost.is_empty(), "confirmed edits were lost: {lost:?}");
    }
}

pub struct Witness {
    testimony: watch::Receiver<Testimony>,
    stop: watch::Sender<bool>,
    on_socket: JoinHandle<Client>,
    over_http: JoinHandle<()>,
}

impl Witness {
    /// Becomes the host on one socket, which must never close, and edits through it and over HTTP.
    pub async fn on(node: &Process, name: &'static str) -> Self {
        let mut client = connect(node).name(name).client().await.unwrap();
        client.request(parsed!({ "type": "host", "key": ballroom_tests::Cluster::KEY })).await.unwrap();
        let ((notes, testimony), (stop, stopped)) = (watch::channel(Testimony::default()), watch::channel(false));
        let over_http = tokio::spawn(edit_over_http(super::host(node), name, notes.clone(), stopped.clone()));
        let witness = Self { testimony, stop, over_http, on_socket: tokio::spawn(play(client, name, notes, stopped)) };
        witness.sees_play().await;
        witness
    }

    /// Waits for a good many more snapshots, and more edits confirmed both ways.
    pub async fn sees_play(&self) {
        let counts = || {
            let Testimony { confirmed, snapshots, .. } = &*self.testimony.borrow();
            let over_http = confirmed.iter().filter(|name| name.contains("HTTP")).count();
            [*snapshots, over_http, confirmed.len() - over_http]
        };
        let before = counts();
        eventually("play goes on", async || {
            assert!(!self.on_socket.is_finished(), "the witness was thrown out");
            counts().into_iter().zip(before).all(|(now, before)| now >= before + 10).then_some(())
        })
        .await
    }

    /// Waits for more heartbeats with no snapshot among them than a room sends, so some are its relay's own.
    pub async fn hears_from_its_relay(&self) {
        eventually("the relay sends heartbeats", async || (self.testimony.borrow().lone_heartbeats >= 3).then_some(()))
            .await
    }

    /// Stops editing, and waits until every edit has had its one answer.
    pub async fn testify(self) -> (Testimony, Client) {
        self.stop.send_replace(true);
        self.over_http.await.unwrap();
        let client = self.on_socket.await.unwrap();
        (self.testimony.borrow().clone(), client)
    }
}

async fn play(
    mut client: Client,
    name: &str,
    notes: watch::Sender<Testimony>,
    stopped: watch::Receiver<bool>,
) -> Client {
    let (mut owed, mut last_seq, mut last_tick) = (HashSet::new(), 1000, 0);
    let mut edits = tokio::time::interval(EDIT_INTERVAL);
    edits.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    while !*stopped.borrow() || !owed.is_empty() {
        let message = tokio::select! {
            message = client.next_message() => message.unwrap(),
            _ = edits.tick(), if !*stopped.borrow() => {
                last_seq += 1;
                owed.insert(last_seq);
                let command = parsed!(mark(&format!("{name} {last_seq}")));
                client.connection().send(&Request { seq: Some(last_seq), command }).await.unwrap();
                continue;
            }
        };
        notes.send_modify(|notes| match message {
            ServerMessage::Snapshot(snapshot) => {
                assert!(snapshot.tick >= std::mem::replace(&mut last_tick, snapshot.tick), "the tick went back");
                notes.snapshots += 1;
                notes.lone_heartbeats = 0;
            }
            ServerMessage::Heartbeat(_) => notes.lone_heartbeats += 1,
            ServerMessage::Ok(Done { seq: Some(seq), .. }) => {
                assert!(owed.remove(&seq), "{seq} was answered twice");
                notes.confirmed.push(format!("{name} {seq}"));
            }
            ServerMessage::Error(Refused { seq, code, message, .. }) => {
                assert!(seq.is_some_and(|seq| owed.remove(&seq)), "{message}");
                notes.refusals.push(code.to_string());
            }
            ServerMessage::Welcome(_) => panic!("a second welcome"),
            _ => {}
        });
    }
    client
}

async fn edit_over_http(api: Api, name: &str, notes: watch::Sender<Testimony>, stopped: watch::Receiver<bool>) {
    let mut edits = tokio::time::interval(EDIT_INTERVAL);
    edits.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    for name in (0..).map(|number| format!("{name} by HTTP {number}")).take_while(|_| !*stopped.borrow()) {
        edits.tick().await;
        let reply = api.command("main", mark(&name)).await;
        notes.send_modify(|notes| match reply.status {
            200 => notes.confirmed.push(name),
            _ => notes.refusals.push(reply.text),
        });
    }
}
