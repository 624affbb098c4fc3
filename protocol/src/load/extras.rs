//! What goes on around the measured clients: short visits and fireworks.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until, timeout, timeout_at};

use super::load_client::{Habit, LoadClient, Role};
use super::room::TargetRoom;
use crate::client::{Client, ClientError, Stream};
use crate::command::{Command, Launch};

const LONGEST_VISIT: Duration = Duration::from_secs(2);

/// Rockets a second from one client, which is within a guest's quota.
const ROCKETS_PER_LAUNCHER: f64 = 1.5;

pub async fn churn(rooms: Vec<Arc<TargetRoom>>, per_second: f64) {
    let Ok(gap) = Duration::try_from_secs_f64(1.0 / per_second) else { return };
    let (mut visits, mut random, mut due) = (JoinSet::new(), fastrand::Rng::with_seed(0), Instant::now());
    for (index, room) in rooms.iter().cycle().cloned().enumerate() {
        let role = Role { habit: Habit::Brief, decodes: true, shares_frames: false, player: Some(index) };
        let length = LONGEST_VISIT.mul_f64(random.f64());
        visits.spawn(async move {
            match LoadClient::enter(room.clone(), role).await {
                Ok(visitor) => {
                    // A visit that ends early has counted why.
                    let has_lasted = timeout(length, visitor.stay()).await.is_err();
                    room.tally.counts().progress.visits += u64::from(has_lasted);
                }
                Err(error) => room.tally.count_loss(&error),
            }
        });
        while visits.try_join_next().is_some() {}
        due += gap;
        sleep_until(due).await;
    }
}

pub async fn start_fireworks(
    rooms: &[Arc<TargetRoom>],
    per_second: f64,
    tasks: &mut JoinSet<()>,
) -> Result<(), ClientError> {
    let Ok(gap) = Duration::try_from_secs_f64(1.0 / per_second) else { return Ok(()) };
    let launchers = (per_second / ROCKETS_PER_LAUNCHER).ceil() as u32;
    for (index, room) in (0..launchers).zip(rooms.iter().cycle().cloned()) {
        let client = room.connect.clone().stream(Stream::None).client().await?;
        tasks.spawn(async move {
            let Err(error) = launch(client, Instant::now() + gap * index, gap * launchers, &room).await;
            room.tally.count_loss(&error);
        });
    }
    Ok(())
}

async fn launch(
    mut client: Client,
    mut due: Instant,
    gap: Duration,
    room: &TargetRoom,
) -> Result<Infallible, ClientError> {
    loop {
        while let Ok(message) = timeout_at(due, client.next_message()).await {
            message?;
        }
        due += gap;
        match client.request(Command::Firework(Launch::default())).await {
            Ok(_) => room.tally.counts().progress.fireworks += 1,
            Err(ClientError::Refused(refused)) => room.tally.counts().count_refusal(&refused),
            Err(error) => return Err(error),
        }
    }
}
