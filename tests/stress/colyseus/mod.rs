//! Ballroom and Colyseus, back to back, with the same gas and the same crowd. The peer's server is `room.js`.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use ballroom_tests::{Process, scenes};
use futures_util::{SinkExt, StreamExt, stream};
use tokio::task::JoinSet;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

use crate::capacity::{self, HELD};
use crate::rig::{Cores, Rig};
use crate::scores::{Scores, rounded};

const BALLS: usize = 1000;
const VIEWERS: usize = 2000;

/// The first byte of Colyseus's messages, in its `Protocol`.
const JOIN_ROOM: u8 = 10;
const ROOM_STATE_PATCH: u8 = 15;

/// The WebSocket header of a patch, which Ballroom's figure includes too.
const HEADER_BYTES: u64 = 4;

/// Lets the joining drain away, and V8 compile what is hot.
const WARM_UP: Duration = Duration::from_secs(2);

struct Figures {
    snapshots_per_second: f64,
    bytes_per_second: f64,
    cpu_share: f64,
    memory_per_viewer: f64,
}

pub async fn run(seconds: f64, scores: &mut Scores) {
    let (measured, memory_per_viewer) = capacity::crowd(VIEWERS, seconds).await;
    let ours = Figures {
        snapshots_per_second: measured.report.snapshots_per_client_s,
        bytes_per_second: measured.report.bytes_per_client_s,
        cpu_share: measured.cpu_share,
        memory_per_viewer,
    };
    let theirs = crowd(Duration::from_secs_f64(seconds)).await;

    scores.table(&["2,000 viewers of 1,000 gas balls", "Ballroom", "Colyseus", "Colyseus over Ballroom", "Target"]);
    let rates = [&ours, &theirs].map(|figures| figures.snapshots_per_second);
    let target = scores.judge(rates[0], 30.0 * HELD.., &format!("Ballroom ≥ {}", rounded(30.0 * HELD)));
    scores.row(&["snapshots a second, each", &rounded(rates[0]), &rounded(rates[1]), "", &target]);
    let mut compare = |name: &str, least_ratio: Option<f64>, pick: fn(&Figures) -> f64| {
        let (ours, theirs) = (pick(&ours), pick(&theirs));
        let target = least_ratio.map(|least| scores.judge(theirs / ours, least.., &format!("≥ {least}")));
        scores.row(&[name, &rounded(ours), &rounded(theirs), &rounded(theirs / ours), &target.unwrap_or_default()]);
    };
    compare("bytes a ball, each snapshot", Some(8.0), |it| {
        it.bytes_per_second / it.snapshots_per_second / BALLS as f64
    });
    compare("the server's CPU, in cores", Some(2.0), |it| it.cpu_share);
    compare("KB of memory a viewer", None, |it| it.memory_per_viewer / 1000.0);
}

#[derive(Default)]
struct Received {
    patches: AtomicU64,
    bytes: AtomicU64,
}

async fn crowd(time: Duration) -> Figures {
    let node = std::env::var("NODE22").expect("Colyseus needs Node 22: run this as `tests/measure colyseus`");
    let program =
        ["env", "NODE_ENV=production", &node, concat!(env!("CARGO_MANIFEST_DIR"), "/stress/colyseus/room.js")];
    let rig = Rig::run(&program, &scenes::gas(BALLS), Cores::Apart);
    let (received, mut viewers) = (Arc::new(Received::default()), JoinSet::new());
    viewers.spawn(join(&rig.server, received.clone()).await);
    tokio::time::sleep(WARM_UP).await;
    let alone = rig.server.memory();

    let mut joining = stream::iter(1..VIEWERS).map(|_| join(&rig.server, received.clone())).buffer_unordered(64);
    while let Some(watching) = joining.next().await {
        viewers.spawn(watching);
    }
    tokio::time::sleep(WARM_UP).await;

    let take = || [&received.patches, &received.bytes].map(|count| count.swap(0, Relaxed) as f64);
    let (_, start) = (take(), Instant::now());
    let (cpu_share, memory) = rig.costs(time).await;
    let [snapshots_per_second, bytes_per_second] =
        take().map(|sum| sum / VIEWERS as f64 / start.elapsed().as_secs_f64());
    assert!(viewers.try_join_next().is_none(), "Colyseus dropped a viewer");
    Figures { snapshots_per_second, bytes_per_second, cpu_share, memory_per_viewer: (memory - alone) / VIEWERS as f64 }
}

/// Reserves a seat and takes it. What it returns then counts patches, without decoding them, until it is dropped.
async fn join(server: &Process, received: Arc<Received>) -> impl Future<Output = ()> + use<> {
    let seat = server.api.with("content-type", "application/json").send("POST", "/matchmake/join/balls", "{}").await;
    let [process, room, session] =
        ["processId", "roomId", "sessionId"].map(|key| seat.json()[key].as_str().unwrap().to_owned());
    let address = format!("{}/{process}/{room}?sessionId={session}", server.url.replacen("http", "ws", 1));
    let config = WebSocketConfig::default().read_buffer_size(16 * 1024);
    let (mut socket, _) = tokio_tungstenite::connect_async_with_config(address, Some(config), true).await.unwrap();
    async move {
        while let Some(Ok(message)) = socket.next().await {
            match message.into_data()[..] {
                [JOIN_ROOM, ..] => socket.send(Message::binary(vec![JOIN_ROOM])).await.unwrap(),
                ref patch @ [ROOM_STATE_PATCH, ..] => {
                    received.patches.fetch_add(1, Relaxed);
                    received.bytes.fetch_add(patch.len() as u64 + HEADER_BYTES, Relaxed);
                }
                _ => {}
            }
        }
    }
}
