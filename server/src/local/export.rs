//! Reading a room out. The room only hands over a copy; the slow part, writing it as text, happens on another thread.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ballroom_protocol::message::Refused;
use ballroom_protocol::{BodyId, ErrorCode};
use ballroom_room::{History, Room, TICK_RATE};
use bytes::Bytes;
use serde::Serialize;

use super::{RoomHandle, recent_recording};
use crate::accounts::Account;
use crate::csv_table::CsvTable;
use crate::directory::Export;

/// The rows that a history keeps to: a minute of 100 bodies, about 30 MB, and well within what a spreadsheet opens.
const MOST_ROWS: u64 = 360_000;

/// The longest that a history may take to replay, which is a minute of about 30,000 bodies.
const LONGEST_REPLAY: Duration = Duration::from_secs(10);

/// Turns a copy of a room into text.
type Writer = Box<dyn FnOnce() -> Result<Vec<u8>, Refused> + Send>;

/// A locked room wants its host's key, or a player's token, as the `secret`. `account` pays for the work.
pub async fn run(
    room: &RoomHandle,
    export: Export,
    secret: Option<String>,
    account: &Arc<Account>,
) -> Result<Bytes, Refused> {
    account.check_request_time()?;
    let write = room.read(move |room| check(room, export, secret.as_deref()).map(|()| copy(room, export))).await??;
    Ok(account.run_blocking(write).await?.into())
}

fn check(room: &Room, export: Export, secret: Option<&str>) -> Result<(), Refused> {
    match export {
        Export::Versions | Export::People | Export::Recording { .. } => room.check_key(secret.unwrap_or_default()),
        _ => room.check_reader(secret),
    }
}

fn copy(room: &Room, export: Export) -> Writer {
    match export {
        Export::State => {
            let state = room.state();
            Box::new(|| to_json(state))
        }
        Export::Copy => {
            let copy = room.copy();
            Box::new(|| Ok(copy.encode()))
        }
        Export::Versions => {
            let versions = room.versions();
            Box::new(|| to_json(versions))
        }
        Export::People => {
            let visitors = room.visitors();
            Box::new(|| to_json(visitors))
        }
        Export::Game => {
            let game = room.world().game();
            Box::new(|| to_json(game))
        }
        Export::Scene => {
            let world = room.world_snapshot();
            Box::new(move || to_json(world.to_scene()))
        }
        Export::Recording { seconds } => {
            let past = room.history();
            let present = (past.ticks() < recent_recording::FEWEST_TICKS).then(|| room.world().clone());
            Box::new(move || {
                let started = Instant::now();
                recent_recording::encode(&past, present, to_ticks(seconds)?, || check_replay_time(started))
            })
        }
        Export::History { seconds, body } => {
            let past = room.history();
            Box::new(move || to_csv(&past, seconds, body))
        }
        Export::Samples { seconds, body } => {
            let sampler = room.sampler(body);
            Box::new(move || {
                let started = Instant::now();
                to_json(sampler.run(to_ticks(seconds)?, || check_replay_time(started))?)
            })
        }
    }
}

fn to_json(value: impl Serialize) -> Result<Vec<u8>, Refused> {
    serde_json::to_vec(&value).map_err(|error| ErrorCode::Internal.because(error))
}

fn to_ticks(seconds: Option<f32>) -> Result<u64, Refused> {
    let seconds = seconds.unwrap_or(f32::MAX);
    if seconds.is_nan() || seconds < 0.0 {
        return Err(ErrorCode::Invalid.because("seconds: must be zero or more"));
    }
    Ok((seconds * TICK_RATE as f32).round() as u64)
}

fn check_replay_time(started: Instant) -> Result<(), Refused> {
    if started.elapsed() > LONGEST_REPLAY {
        return Err(ErrorCode::TooLarge.because("this room takes too long to replay; ask for fewer seconds"));
    }
    Ok(())
}

/// Leaves out as many ticks as it must to keep to [`MOST_ROWS`].
fn to_csv(past: &History, seconds: Option<f32>, body: Option<BodyId>) -> Result<Vec<u8>, Refused> {
    let ticks = to_ticks(seconds)?.min(past.ticks());
    let failed = |error: std::io::Error| ErrorCode::Internal.because(error);
    let (mut text, mut next_tick, started) = (Vec::new(), 0, Instant::now());
    let mut table = CsvTable::new(&mut text, &["mass"]).map_err(failed)?;
    past.replay(ticks, |world| {
        check_replay_time(started)?;
        if world.tick() < next_tick {
            return Ok(());
        }
        let mut states = body.map_or_else(|| world.body_states(), |id| world.body_state(id).into_iter().collect());
        if states.iter().any(|state| state.name.is_some()) {
            states.retain(|state| state.name.is_some());
        }
        next_tick = world.tick() + (ticks * states.len() as u64).div_ceil(MOST_ROWS);
        let mut samples = states.iter().filter_map(|state| Some((state, world.sample_body(state.id)?)));
        samples.try_for_each(|(state, sample)| table.add(world.tick(), state, &[sample.mass])).map_err(failed)
    })?;
    table.finish().map_err(failed)?;
    Ok(text)
}
