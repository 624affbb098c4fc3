//! `ballroom show`: fireworks on a timetable.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use ballroom_protocol::Color;
use ballroom_protocol::client::{Client, ClientError};
use ballroom_protocol::command::{Command, Launch, Shell};
use ballroom_protocol::message::ServerMessage;
use ballroom_protocol::scene::Xy;
use serde::Deserialize;
use tokio::time::Instant;

use super::firework::Target;

const FINALE: &str = include_str!("../../shows/finale.toml");

/// The latest that a cue may come, in seconds: a day.
const LATEST: f32 = 86_400.0;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    room: Target,
    /// A show in JSON or TOML, or `finale` for the one that comes with Ballroom
    file: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Show {
    /// The sky that the cues' positions refer to. They are scaled from it to the room's.
    size: Option<Xy>,
    cues: Vec<Cue>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Cue {
    /// Seconds from the start of the show to the launch.
    time: f32,
    at: Option<Xy>,
    shell: Option<Shell>,
    color: Option<Color>,
    text: Option<String>,
}

pub async fn run(Args { room, file }: Args) -> anyhow::Result<()> {
    let show = read(&file).with_context(|| file.clone())?;
    let mut client = room.connect().await?;
    let sky =
        client.until(|message| if let ServerMessage::Room(room) = message { Some(room.size) } else { None }).await?;
    let (composed_for, cues, start) = (show.size.unwrap_or(sky), show.cues.len(), Instant::now());

    let mut missed = 0;
    for Cue { time, at, shell, color, text } in show.cues {
        listen_until(start + Duration::from_secs_f32(time), &mut client).await?;
        let at = at.map(|at| [0, 1].map(|axis| at[axis] * sky[axis] / composed_for[axis]));
        match client.request(Command::Firework(Launch { at, shell, color, text, delay: 0.0 })).await {
            Err(ClientError::Refused(refused)) => {
                eprintln!("the cue at {time} s was refused: {refused}");
                missed += 1;
            }
            other => _ = other?,
        }
    }
    client.close().await?;
    ensure!(missed == 0, "{missed} of {cues} cues were refused; a guest's quota does not apply with --host-key");
    Ok(())
}

/// A client that stops reading stops answering pings, and would be taken for gone.
async fn listen_until(time: Instant, client: &mut Client) -> Result<(), ClientError> {
    while let Ok(message) = tokio::time::timeout_at(time, client.next_message()).await {
        message?;
    }
    Ok(())
}

fn read(file: &str) -> anyhow::Result<Show> {
    if file.eq_ignore_ascii_case("finale") {
        return parse(FINALE, "toml");
    }
    let extension = Path::new(file).extension().unwrap_or_default().to_string_lossy();
    parse(&std::fs::read_to_string(file)?, &extension.to_lowercase())
}

fn parse(text: &str, format: &str) -> anyhow::Result<Show> {
    let text = text.trim_start_matches('\u{feff}');
    let mut show: Show = match format {
        "json" => serde_json::from_str(text)?,
        // The first reading knows the line of a fault; only the second notices a point with too many numbers.
        "toml" => toml::from_str::<Show>(text).and_then(|_| toml::from_str::<toml::Value>(text)?.try_into())?,
        _ => bail!("a show's file name ends in .json or .toml"),
    };
    ensure!(show.size.iter().flatten().all(|side| side.is_normal() && *side > 0.0), "size: must be above zero");
    for (index, cue) in show.cues.iter().enumerate() {
        ensure!((0.0..=LATEST).contains(&cue.time), "cues[{index}].time: must be from 0 to {LATEST}");
        ensure!(cue.at.iter().flatten().all(|number| number.is_finite()), "cues[{index}].at: must be finite");
    }
    show.cues.sort_by(|a, b| a.time.total_cmp(&b.time));
    Ok(show)
}

#[cfg(test)]
mod tests {
    use ballroom_protocol::PlayerId;
    use ballroom_world::{Actor, Setup, TICKS_PER_SECOND, World, builtin_scene};

    use super::*;

    #[test]
    fn a_guest_can_play_the_whole_finale_and_it_has_every_shell() {
        let mut world = World::new(&builtin_scene("fireworks").unwrap(), Setup::default()).unwrap();
        let cues = read("finale").unwrap().cues;
        for cue in &cues {
            while (world.tick() as f32) < cue.time * TICKS_PER_SECOND as f32 {
                world.step();
            }
            let launch = Launch { at: cue.at, shell: cue.shell, text: cue.text.clone(), ..Launch::default() };
            world.apply(Actor { player: PlayerId(1), is_host: false }, &Command::Firework(launch)).unwrap();
        }
        assert!(Shell::ALL.iter().all(|shell| cues.iter().any(|cue| cue.shell == Some(*shell))));
    }

    #[test]
    fn a_fault_is_named_and_the_way_a_file_was_saved_is_none() {
        let fault = |text| format!("{:#}", parse(text, "toml").unwrap_err());
        assert!(fault("[[cues]]\ntime = 1\nshel = 'ring'").contains("line 3"));
        assert!(fault("cues = [{ time = -1 }]").contains("cues[0].time"));
        assert!(fault("cues = [{ time = 1, at = [1, 2, 3] }]").contains("length"));
        let show =
            parse("\u{feff}[[cues]]\r\ntime = 2\r\nshell = 'Ring'\r\n[[cues]]\r\ntime = 1.5\r\n", "toml").unwrap();
        assert_eq!(show.cues.iter().map(|cue| cue.shell).collect::<Vec<_>>(), [None, Some(Shell::Ring)]);
    }
}
