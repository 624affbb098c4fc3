//! `ballroom record`: a room's stream, written to a file for the page at `/play`.

use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use ballroom_protocol::TICKS_PER_SECOND;
use ballroom_protocol::client::{ClientError, Connect, Connection};
use ballroom_protocol::recording::RecordingWriter;
use tokio::time::{sleep, timeout};

use super::firework::Target;

/// A room sends something every second, so a silence this long means that the connection is lost.
const SILENCE: Duration = Duration::from_secs(10);
/// How often a lost connection is tried again, and how long apart. It is enough for a restart or a node's failure.
const RETRIES: u32 = 30;
const RETRY_GAP: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct RecordArgs {
    #[command(flatten)]
    room: Target,
    /// The file to write, such as evening.ballroom
    file: PathBuf,
    /// How long to record [default: until Ctrl-C]
    #[arg(long, value_name = "S", value_parser = duration)]
    seconds: Option<Duration>,
}

pub async fn run(RecordArgs { room, file, seconds }: RecordArgs) -> anyhow::Result<()> {
    let connect = room.options().keyframes();
    let connection = connect.open().await.with_context(|| format!("cannot join {}", room.page()))?;
    let cannot_write = || format!("cannot write {}", file.display());
    let mut writer = File::create(&file).and_then(RecordingWriter::new).with_context(cannot_write)?;
    let outcome = tokio::select! {
        failure = copy(&connect, connection, &mut writer) => failure,
        () = sleep(seconds.unwrap_or(Duration::MAX)) => Ok(()),
        _ = tokio::signal::ctrl_c() => Ok(()),
    };
    let recorded = writer.ticks() as f64 / f64::from(TICKS_PER_SECOND);
    writer.finish().and_then(|file| file.sync_all()).with_context(cannot_write)?;
    eprintln!("Recorded {recorded:.1} s of the room's time in {}", file.display());
    outcome.context("the recording ended early")
}

/// Goes on until it fails.
async fn copy(connect: &Connect, mut connection: Connection, writer: &mut RecordingWriter<File>) -> anyhow::Result<()> {
    loop {
        match timeout(SILENCE, connection.receive()).await {
            Ok(Ok(message)) => writer.push(&message)?,
            _ => connection = reconnect(&connect.clone().resume(&connection.welcome().resume)).await?,
        }
    }
}

async fn reconnect(connect: &Connect) -> Result<Connection, ClientError> {
    for _ in 1..RETRIES {
        sleep(RETRY_GAP).await;
        if let Ok(connection) = connect.open().await {
            return Ok(connection);
        }
    }
    connect.open().await
}

fn duration(text: &str) -> anyhow::Result<Duration> {
    let seconds: f64 = text.trim().parse()?;
    ensure!(seconds > 0.0, "must be above zero");
    Ok(Duration::try_from_secs_f64(seconds)?)
}
