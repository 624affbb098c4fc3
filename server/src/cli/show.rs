//! `ballroom show`: fireworks on a timetable. Its clock is the room's tick, so it waits while the room is paused.

use anyhow::{Context, ensure};
use ballroom_protocol::TICKS_PER_SECOND;
use ballroom_protocol::client::{Client, ClientError, Stream};
use ballroom_protocol::command::Command;
use ballroom_protocol::frame::Frame;
use ballroom_protocol::message::ServerMessage;
use ballroom_protocol::show::{Cue, Show};

use super::firework::Target;
use crate::show_file;

/// The least seconds by which a cue is sent early: the delay that the network may add without moving it. A guest's is
/// no longer than the wait before the first launch, so that the first cues do not use up their quota all at once.
const HOST_LEAD: f64 = 5.0;
const GUEST_LEAD: f64 = 1.0;
/// The most seconds, besides the lead, by which a cue is sent early.
const LONGEST_WAIT: f64 = 30.0;

const RATE: f64 = TICKS_PER_SECOND as f64;

#[derive(clap::Args)]
pub struct ShowArgs {
    #[command(flatten)]
    room: Target,
    /// A show in JSON or TOML, or `finale` for the one that comes with Ballroom
    file: String,
}

pub async fn run(ShowArgs { room, file }: ShowArgs) -> anyhow::Result<()> {
    let show = if file.eq_ignore_ascii_case("finale") {
        show_file::finale()
    } else {
        show_file::parse(&std::fs::read(&file).with_context(|| format!("cannot read {file}"))?, &file)?
    };
    let mut client = room.connect(Stream::Compact).await?;
    let room = client.until(|message| if let ServerMessage::Room(room) = message { Some(room) } else { None }).await?;
    let has_words = show.cues.iter().any(|cue| cue.text.is_some() || cue.picture.is_some());
    ensure!(
        room.host || room.messages || !has_words,
        "the host has turned messages off, so this show needs --host-key"
    );

    let end = show.cues.iter().map(Cue::moment).fold(0.0, f64::max);
    eprintln!("Playing the show, whose last cue is at {end} s");
    if room.paused {
        eprintln!("The room is paused, and the show waits for it");
    }
    let lead = if room.host { HOST_LEAD } else { GUEST_LEAD };
    let missed = tokio::select! {
        missed = play(&mut client, &show, lead, end) => missed?,
        _ = tokio::signal::ctrl_c() => {
            client.request(Command::CancelRockets).await?;
            anyhow::bail!("the show was stopped");
        }
    };
    client.close().await?;
    let cues = show.cues.len();
    ensure!(missed == 0, "{missed} of {cues} cues were refused; a guest's limits do not apply with --host-key");
    Ok(())
}

/// Returns how many cues were refused.
async fn play(client: &mut Client, Show { size, cues }: &Show, lead: f64, end: f64) -> Result<usize, ClientError> {
    // The world's tick less the room's. It changes when the room is rewound or starts over.
    let offset_in = |frame: &Frame| frame.world_tick as i64 - frame.tick as i64;
    let first_frame = client.next_frame().await?;
    let run_up = GUEST_LEAD - cues.first().map_or(0.0, Cue::earliest_launch).min(0.0);
    let start = first_frame.tick as i64 + (run_up * RATE).round() as i64;
    let (mut offset, mut next, mut missed) = (offset_in(first_frame), 0, 0);
    loop {
        let frame = client.frame();
        let (now, sky) = ((frame.tick as i64 - start) as f64 / RATE, frame.size.to_array());
        if offset != offset_in(frame) {
            // The rockets that were waiting are gone, or are there for the wrong ticks.
            (offset, next) = (offset_in(frame), cues[..next].partition_point(|cue| cue.earliest_launch() < now));
            client.request(Command::CancelRockets).await?;
        } else if let Some(cue) = cues.get(next).filter(|_| now >= sending_time(cues, next) - lead) {
            let scale = [0, 1].map(|axis| sky[axis] / size.unwrap_or(sky)[axis]);
            match client.request(Command::Firework(cue.launch(start + offset, scale))).await {
                Err(ClientError::Refused(refused)) => {
                    eprintln!("the cue at {} s was refused: {refused}", cue.moment());
                    missed += 1;
                }
                other => _ = other?,
            }
            next += 1;
        } else if next == cues.len() && now >= end {
            return Ok(missed);
        } else {
            client.next_frame().await?;
        }
    }
}

/// A cue is sent as the one before it goes up, since the room holds back its automatic rockets while one waits.
fn sending_time(cues: &[Cue], index: usize) -> f64 {
    let own = cues[index].earliest_launch();
    let earlier = cues[..index].last().map_or(own.min(0.0), Cue::earliest_launch);
    earlier.max(own - LONGEST_WAIT)
}

#[cfg(test)]
mod tests {
    use ballroom_protocol::PlayerId;
    use ballroom_world::{Actor, Setup, World, builtin_scene};

    use super::*;

    #[test]
    fn a_guests_quota_is_enough_for_the_finale() {
        let mut world = World::new(&builtin_scene("fireworks").unwrap(), Setup::default()).unwrap();
        let cues = show_file::finale().cues;
        for (index, cue) in cues.iter().enumerate() {
            while (world.tick() as f64) < sending_time(&cues, index) * RATE {
                world.step();
            }
            let launch = cue.launch((GUEST_LEAD * RATE) as i64, [1.0; 2]);
            world.apply(Actor::guest(PlayerId(1)), &Command::Firework(launch)).unwrap();
        }
    }
}
