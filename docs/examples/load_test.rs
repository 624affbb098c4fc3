//! Starts a server inside the test, plays in it, and puts a crowd on it. Copy this file into your crate's `tests/`.

use ballroom::{Config, Server};
use ballroom_protocol::client::Client;
use ballroom_protocol::command::Command;
use ballroom_protocol::load::Load;

#[tokio::test(flavor = "multi_thread")]
async fn the_playground_holds_a_crowd() -> anyhow::Result<()> {
    // It picks a free port, and stores nothing.
    let server = Server::start(Config::default()).await?;
    let room = server.room_url("main");

    let mut client = Client::connect(&room).await?;
    let ball = client.next_frame().await?.bodies().find(|body| !body.look.fixed).expect("a ball");
    let (id, start) = (ball.id, ball.position);
    client.request(Command::Tap { at: start.into(), id: Some(id) }).await?;
    client.until_frame(|frame| frame.body(id).is_some_and(|ball| ball.position.distance(start) > 0.5)).await?;
    client.close().await?;

    // 100 clients for two seconds, of whom 10 throw.
    let report = Load { players: 10, ..Load::new(&room, 100, 2.0) }.run().await?;
    assert!(report.passed(), "a client was lost, or saw a wrong world: {report:#?}");
    assert!(report.input_to_snapshot_ms.p99.is_some(), "no throw took effect: {report:#?}");
    println!("milliseconds from input to snapshot: {}", report.input_to_snapshot_ms);

    server.shut_down().await
}
