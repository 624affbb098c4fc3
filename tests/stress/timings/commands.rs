//! Every command, by socket and by HTTP.

use ballroom_protocol::client::{Client, Stream};
use ballroom_protocol::command::{Command, MAX_SELECTION};
use ballroom_protocol::message::ServerMessage;
use fastrand::Rng;
use serde_json::{Value, json};

use super::inputs;
use super::live::{Live, ROOM};

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Socket,
    Http,
}

/// The host of a room, who can use either way.
pub struct Host(Client);

impl Host {
    pub async fn join(live: &Live) -> Self {
        Self(live.connect().key(&live.key).stream(Stream::None).client().await.unwrap())
    }

    /// Times a command until its answer, unless it cannot go this way.
    pub async fn time(&mut self, live: &mut Live, way: Way, json: Value) {
        let command: Command = serde_json::from_value(json.clone()).unwrap();
        let kind = json["type"].as_str().unwrap();
        match way {
            Way::Socket => live.time(&format!("`{kind}` by socket"), self.request(command)).await,
            Way::Http if command.is_gesture() || ["name", "measure", "host"].contains(&kind) => {}
            Way::Http => {
                let api = live.host.clone();
                live.time(&format!("`{kind}` by HTTP"), api.command(ROOM, json.clone())).await.json();
            }
        }
    }

    async fn request(&mut self, command: Command) {
        if let Command::Measure { .. } = command {
            self.0.send(command).await.unwrap();
            self.0.until(|message| matches!(message, ServerMessage::Measures(_)).then_some(())).await.unwrap();
        } else {
            self.0.request(command).await.unwrap();
        }
    }

    /// Times each command that leaves the room about as it was.
    pub async fn play(&mut self, live: &mut Live, way: Way, count: usize, random: &mut Rng) {
        let ([width, height], bodies) = (inputs::size_for(count), live.host.state(ROOM).await.bodies);
        let (id, doomed) = (bodies[random.usize(..count / 2)].id, bodies[random.usize(count / 2..count)].id);
        let x = width * (0.1 + 0.8 * random.f64());
        let (heap, sky) = ([x, 1.0], [x, 0.8 * height]);
        let guest = live.connect().stream(Stream::None).client().await.unwrap();
        let commands = [
            json!({ "type": "grab", "at": heap }),
            json!({ "type": "drag", "to": sky }),
            json!({ "type": "release" }),
            json!({ "type": "point", "at": sky }),
            json!({ "type": "keys", "down": ["left"] }),
            json!({ "type": "tap", "at": heap }),
            json!({ "type": "firework", "at": heap }),
            json!({ "type": "push", "id": id, "impulse": [0, 0.1] }),
            json!({ "type": "weather", "rain": random.f64() }),
            json!({ "type": "spawn", "body": { "shape": { "circle": 0.3 }, "position": sky } }),
            json!({ "type": "edit", "id": id, "restitution": random.f64() }),
            json!({ "type": "remove", "id": doomed }),
            json!({ "type": "undo" }),
            json!({ "type": "pin", "at": heap }),
            json!({ "type": "rope", "from": heap, "to": [x, height] }),
            json!({ "type": "cut", "from": [0, 1], "to": [width, 1] }),
            json!({ "type": "spell", "rows": vec!["#.".repeat(40); 20] }),
            json!({ "type": "name", "name": "Ada" }),
            json!({ "type": "ping" }),
            json!({ "type": "measure", "id": id }),
            json!({ "type": "host", "key": live.key }),
            json!({ "type": "tune", "gravity": [0, -9.0 - random.f64()], "overlays": all_overlays() }),
            json!({ "type": "tune", "overlays": {} }),
            json!({ "type": "settings", "messages": random.bool() }),
            json!({ "type": "kick", "player": guest.welcome().player }),
            json!({ "type": "speed", "factor": 1 }),
            json!({ "type": "pause" }),
            json!({ "type": "step" }),
            json!({ "type": "resume" }),
        ];
        for command in commands {
            self.time(live, way, command).await;
        }
    }

    /// Times the workbench's commands, each on a tenth of the bodies, and leaves the room as it was.
    pub async fn build(&mut self, live: &mut Live, way: Way) {
        let state = live.host.state(ROOM).await;
        let bodies: Vec<_> = state.bodies.iter().step_by(10).take(MAX_SELECTION).map(|body| body.id).collect();
        let joints: Vec<_> =
            bodies.chunks_exact(2).map(|ends| json!({ "kind": "rope", "a": ends[0], "b": ends[1] })).collect();
        let edits = [
            json!({ "type": "transform", "bodies": bodies, "scale": 0.9 }),
            json!({ "type": "duplicate", "bodies": bodies, "by": [0, 2] }),
            json!({ "type": "join", "joints": joints }),
            json!({ "type": "delete", "bodies": bodies }),
        ];
        for edit in edits {
            for command in [edit, json!({ "type": "undo" }), json!({ "type": "redo" }), json!({ "type": "undo" })] {
                self.time(live, way, command).await;
            }
        }
    }

    /// Times the commands of a match and of water, in [`inputs::game`].
    pub async fn referee(&mut self, live: &mut Live, way: Way, count: usize) {
        let [width, height] = inputs::size_for(count);
        let player = live.connect().name("Ada").client().await.unwrap();
        let commands = [
            json!({ "type": "team", "team": "blue", "player": player.welcome().player }),
            json!({ "type": "match", "do": "start" }),
            json!({ "type": "act", "do": [{ "score": "red" }, "kickoff"] }),
            json!({ "type": "match", "do": "stop" }),
            json!({ "type": "pour", "at": [width / 2.0, 0.8 * height] }),
            json!({ "type": "soak", "at": [width / 2.0, 0.5] }),
        ];
        for command in commands {
            self.time(live, way, command).await;
        }
    }
}

fn all_overlays() -> Value {
    json!({ "touches": true, "velocities": true, "trails": true, "contacts": true, "cells": true, "range": 5 })
}
