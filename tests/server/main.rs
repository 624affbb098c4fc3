//! Each test starts a real server on a free port, and uses it as a client would.

mod api;
mod bad_input;
mod cli;
mod cluster;
mod copies;
mod crowd;
mod gallery;
mod host;
mod limits;
mod load;
mod model;
mod network;
mod origins;
mod other_systems;
mod scripts;
mod shows;
mod socket;
mod storage;
mod stored_formats;
mod structure;
mod time;

use std::process::Command;

use ballroom::{Config, SceneSource, Server};
use ballroom_protocol::client::{Client, ClientError, Connect};
use ballroom_protocol::message::{Refused, ServerMessage};
use ballroom_tests::Api;
use serde_json::Value;

struct Running {
    server: Server,
    guest: Api,
    /// Has the key of `main`.
    host: Api,
}

impl Running {
    async fn with(config: Config) -> Self {
        let server = Server::start(config).await.unwrap();
        let guest = Api::new(server.url());
        Self { host: guest.with_key(server.host_key()), guest, server }
    }

    async fn scene(scene: Value) -> Self {
        Self::with(config(scene)).await
    }

    fn connect(&self) -> Connect {
        Connect::new(self.server.url()).timeout(ballroom_tests::PATIENCE)
    }

    async fn client(&self) -> Client {
        self.connect().client().await.unwrap()
    }

    /// A command from the host that must succeed.
    async fn order(&self, command: Value) -> Value {
        self.host.command("main", command).await.json()
    }
}

fn config(scene: Value) -> Config {
    let scene = SceneSource::File { name: "scene.json".into(), text: scene.to_string().into() };
    Config { scene: Some(scene), ..Config::default() }
}

fn ballroom() -> Command {
    Command::new(env!("CARGO_BIN_EXE_ballroom-under-test"))
}

#[track_caller]
fn refusal<T>(result: Result<T, ClientError>) -> Refused {
    match result {
        Err(ClientError::Refused(refused)) => refused,
        Err(other) => panic!("expected a refusal, but {other}"),
        Ok(_) => panic!("expected a refusal"),
    }
}

async fn next_error(client: &mut Client) -> Refused {
    let error = |message| if let ServerMessage::Error(refused) = message { Some(refused) } else { None };
    client.until(error).await.unwrap()
}

/// Reads on until the room has run for this many more ticks.
async fn watch(client: &mut Client, ticks: u64) {
    let end = client.next_frame().await.unwrap().tick + ticks;
    while client.next_frame().await.unwrap().tick < end {}
}
