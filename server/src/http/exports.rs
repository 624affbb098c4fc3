//! Reading a room out. The room only hands over a copy; the slow part, writing it as text, happens elsewhere.

use std::time::{Duration, Instant};

use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use ballroom_protocol::BodyId;
use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::Refused;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Failure;
use super::extract::{Asker, Opened, Params};
use crate::pool::PULSE_RATE;
use crate::room::{Recording, Room, RoomHandle};
use crate::table::Table;

/// The most rows in a history: a minute of 100 bodies, about 30 MB, and well within what a spreadsheet opens.
const MOST_ROWS: usize = 360_000;

/// The longest that a history may take to replay, which is a minute of about 30,000 bodies.
const LONGEST_REPLAY: Duration = Duration::from_secs(10);

pub async fn state(Opened(room): Opened, asker: Asker) -> Result<Response, Failure> {
    export(&room, asker, "application/json", Room::state, to_json).await
}

pub async fn scene(Opened(room): Opened, asker: Asker) -> Result<Response, Failure> {
    export(&room, asker, "application/json", Room::still, |still| to_json(still.to_scene())).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Span {
    /// How far back to go. Left out, it is as far as the room can rewind.
    seconds: Option<f32>,
    /// The one body to list. Left out, it is the bodies that have names, or all if none has.
    body: Option<BodyId>,
}

pub async fn history(
    Opened(room): Opened,
    Params(span): Params<Span>,
    asker: Asker,
) -> Result<impl IntoResponse, Failure> {
    let table = export(&room, asker, "text/csv; charset=utf-8", Room::recording, |past| to_csv(&past, span));
    Ok(([(CONTENT_DISPOSITION, "attachment; filename=\"history.csv\"")], table.await?))
}

async fn export<T: Send + 'static>(
    room: &RoomHandle,
    asker: Asker,
    content_type: &'static str,
    copy: fn(&Room) -> T,
    write: impl FnOnce(T) -> Result<Vec<u8>, Refused> + Send + 'static,
) -> Result<Response, Failure> {
    let turn = asker.start_chore().await?;
    asker.visitor.check_request_time()?;
    let copy = room.read(asker.key, copy).await?;
    let export = asker.visitor.work(move || Ok(turn.keep_for(write(copy)?.into()))).await?;
    Ok(([(CONTENT_TYPE, content_type)], export).into_response())
}

fn to_json(value: impl Serialize) -> Result<Vec<u8>, Refused> {
    serde_json::to_vec(&value).map_err(|error| ErrorCode::Internal.because(error))
}

fn to_csv(past: &Recording, Span { seconds, body }: Span) -> Result<Vec<u8>, Refused> {
    let seconds = seconds.unwrap_or(f32::MAX);
    if seconds.is_nan() || seconds < 0.0 {
        return Err(ErrorCode::Invalid.because("seconds: must be zero or more"));
    }
    let failed = |error: std::io::Error| ErrorCode::Internal.because(error);
    let (mut text, mut rows, started) = (Vec::new(), 0, Instant::now());
    let mut table = Table::new(&mut text).map_err(failed)?;
    past.replay((seconds * PULSE_RATE as f32).round() as u64, |world| {
        let mut states = body.map_or_else(|| world.body_states(), |id| world.body_state(id).into_iter().collect());
        if states.iter().any(|state| state.name.is_some()) {
            states.retain(|state| state.name.is_some());
        }
        if started.elapsed() > LONGEST_REPLAY {
            return Err(ErrorCode::TooLarge.because("this room takes too long to replay; ask for fewer seconds"));
        }
        rows += states.len();
        if rows > MOST_ROWS {
            return Err(
                ErrorCode::TooLarge.because(format_args!("over {MOST_ROWS} rows; ask for one body, or fewer seconds"))
            );
        }
        states.iter().try_for_each(|state| table.add(world.tick(), state)).map_err(failed)
    })?;
    table.finish().map_err(failed)?;
    Ok(text)
}
