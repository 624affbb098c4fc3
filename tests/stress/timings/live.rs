//! A moving room, and two witnesses of whether a request held it up: the server's metrics, and a viewer.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use ballroom_protocol::client::Connect;
use ballroom_tests::{Api, Process};
use serde_json::json;

use super::{Bench, median, milliseconds_since};

pub const ROOM: &str = "timed";

/// How long after its answer a request is still blamed for a late tick.
const AFTERMATH: Duration = Duration::from_millis(50);

/// What was seen of one kind of request.
#[derive(Default)]
pub struct Row {
    pub name: String,
    milliseconds: Vec<f64>,
    pub late_ticks: f64,
    /// The longest wait between two snapshots, in milliseconds.
    pub longest_gap: f64,
}

impl Row {
    pub fn median(&self) -> f64 {
        median(self.milliseconds.clone())
    }
}

pub struct Live {
    pub server: Process,
    pub host: Api,
    pub key: String,
    pub rows: Vec<Row>,
    /// In microseconds, since it was last taken.
    longest_gap: Arc<AtomicU64>,
}

impl Live {
    pub async fn start(bench: &Bench, name: &str, scene: &str) -> Self {
        let server = Process::serve(bench.ballroom(), &["--data", &bench.path(name)]);
        let body = format!(r#"{{"id": {}, "scene": {scene}}}"#, json!(ROOM));
        let key = server.api.send("POST", "/api/rooms", body).await.json()["host_key"].as_str().unwrap().to_owned();
        let longest_gap = Arc::<AtomicU64>::default();
        let (url, gap) = (server.api.room_url(ROOM), longest_gap.clone());
        // On a thread of its own, so that nothing which the run does can delay it. It ends with the server.
        std::thread::spawn(move || watch(url, &gap));
        Self { host: server.api.with_key(&key), server, key, rows: Vec::new(), longest_gap }
    }

    pub fn connect(&self) -> Connect {
        Connect::new(self.host.room_url(ROOM)).timeout(ballroom_tests::PATIENCE)
    }

    /// Times a request, and adds what was seen to the row of this name.
    pub async fn time<T>(&mut self, name: &str, request: impl Future<Output = T>) -> T {
        let late_before = self.late_ticks().await;
        self.longest_gap.store(0, Relaxed);
        let started = Instant::now();
        let answer = request.await;
        let milliseconds = milliseconds_since(started);
        tokio::time::sleep(AFTERMATH).await;
        let (gap, late) = (self.longest_gap.load(Relaxed) as f64 / 1000.0, self.late_ticks().await - late_before);

        if !self.rows.iter().any(|row| row.name == name) {
            self.rows.push(Row { name: name.into(), ..Row::default() });
        }
        let row = self.rows.iter_mut().find(|row| row.name == name).unwrap();
        row.milliseconds.push(milliseconds);
        (row.late_ticks, row.longest_gap) = (row.late_ticks + late, row.longest_gap.max(gap));
        answer
    }

    async fn late_ticks(&self) -> f64 {
        self.host.metric("tick_overruns_total").await + self.host.metric("ticks_dropped_total").await
    }
}

#[tokio::main(flavor = "current_thread")]
async fn watch(url: String, longest_gap: &AtomicU64) {
    let (mut connection, mut last) = (Connect::new(url).open().await.unwrap(), Instant::now());
    while let Ok(message) = connection.receive().await {
        // Decoding a whole new room would make a gap of its own. The type is the first key.
        if message.windows(8).take(16).any(|bytes| bytes == b"snapshot") {
            longest_gap.fetch_max(std::mem::replace(&mut last, Instant::now()).elapsed().as_micros() as u64, Relaxed);
        }
    }
}
