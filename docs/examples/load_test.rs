//! Starts a server inside the test, plays in it, and puts a crowd on it. Copy this file into your crate's `tests/`.

use ballroom::{Config, Server};
use ballroom_protocol::client::Client;
use ballroom_protocol::command::Command;
use ballroom_protocol::load::{Behaviour, Load, Report, Turn};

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

    // 100 clients, of whom 10 play. Left to themselves they would throw; these tap twice a second.
    let behaviour = Behaviour::new(|player| {
        move |turn: &Turn| {
            let ball = turn.frame.bodies().filter(|body| !body.look.fixed).nth(player)?;
            turn.number.is_multiple_of(13).then_some(Command::Tap { at: ball.position.into(), id: Some(ball.id) })
        }
    });
    // Two seconds is enough, unless the machine is so busy that no tap has been timed by then.
    let is_done = |so_far: &Report| so_far.seconds >= 2.0 && so_far.input_to_snapshot_ms.p99.is_some();
    let report = Load { players: 10, behaviour, ..Load::new(&room, 100, 30.0) }.run_until(is_done).await?;
    println!("{report}");
    assert!(report.passed(), "{:?}", report.verdict.failures);
    assert!(report.input_to_snapshot_ms.p99.is_some(), "no tap took effect");

    server.shut_down().await
}
