//! `ballroom show`: fireworks on a timetable.

use std::time::Duration;

use anyhow::{Context, ensure};
use ballroom_protocol::Color;
use ballroom_protocol::client::{Client, ClientError};
use ballroom_protocol::command::{Command, Launch, Shell};
use ballroom_protocol::message::ServerMessage;
use ballroom_protocol::scene::Xy;
use ballroom_world::Invalid;
use serde::Deserialize;
use tokio::time::Instant;

use super::firework::Target;

const FINALE: &[u8] = include_bytes!("../../shows/finale.toml");

/// The latest that a cue may come, in seconds: a day.
const LATEST: f32 = 86_400.0;

/// The most seconds before its time that a cue is sent. A show that is stopped still launches that one.
const LONGEST_LEAD: f32 = 30.0;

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

impl Cue {
    fn command(&self, scale: Xy, delay: f32) -> Command {
        let at = self.at.map(|[x, y]| [x * scale[0], y * scale[1]]);
        Command::Firework(Launch { at, shell: self.shell, color: self.color, text: self.text.clone(), delay })
    }
}

pub async fn run(Args { room, file }: Args) -> anyhow::Result<()> {
    let show = read(&file)?;
    let mut client = room.connect().await?;
    let room = client.until(|message| if let ServerMessage::Room(room) = message { Some(room) } else { None }).await?;
    let has_text = show.cues.iter().any(|cue| cue.text.is_some());
    ensure!(room.host || room.messages || !has_text, "the host has turned messages off, so this show needs --host-key");
    let sky = room.size;
    let (composed_for, start) = (show.size.unwrap_or(sky), Instant::now());
    let scale = [0, 1].map(|axis| sky[axis] / composed_for[axis]);

    let (cues, mut missed) = (show.cues.len(), 0);
    eprintln!("Playing the show, whose last cue is at {} s", show.cues.last().map_or(0.0, |cue| cue.time));
    // Each cue is sent as the one before it goes up. The room holds back its automatic rockets while one waits.
    let earlier_times = std::iter::once(0.0).chain(show.cues.iter().map(|cue| cue.time));
    for (cue, earlier) in show.cues.iter().zip(earlier_times) {
        listen_until(start + Duration::from_secs_f32(earlier.max(cue.time - LONGEST_LEAD)), &mut client).await?;
        let delay = (cue.time - start.elapsed().as_secs_f32()).max(0.0);
        match client.request(cue.command(scale, delay)).await {
            Err(ClientError::Refused(refused)) => {
                eprintln!("the cue at {} s was refused: {refused}", cue.time);
                missed += 1;
            }
            other => _ = other?,
        }
    }
    listen_until(start + Duration::from_secs_f32(show.cues.last().map_or(0.0, |cue| cue.time)), &mut client).await?;
    client.close().await?;
    ensure!(missed == 0, "{missed} of {cues} cues were refused; a guest's limits do not apply with --host-key");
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
        return parse(FINALE, file);
    }
    parse(&std::fs::read(file).with_context(|| format!("cannot read {file}"))?, file)
}

fn parse(bytes: &[u8], file_name: &str) -> anyhow::Result<Show> {
    let mut show = ballroom_world::parse_file(bytes, file_name, check)?;
    show.cues.sort_by(|a, b| a.time.total_cmp(&b.time));
    Ok(show)
}

/// Finds a bad cue now, and not in front of an audience.
fn check(show: &Show) -> Result<(), Invalid> {
    if !show.size.iter().flatten().all(|side| side.is_normal() && *side > 0.0) {
        return Err(Invalid::new("must be above zero").under("size"));
    }
    show.cues.iter().enumerate().try_for_each(|(index, cue)| {
        let checked = if (0.0..=LATEST).contains(&cue.time) {
            ballroom_world::check_command(&cue.command([1.0; 2], 0.0))
        } else {
            Err(Invalid::new(format!("must be from 0 to {LATEST}")).under("time"))
        };
        checked.map_err(|invalid| invalid.under_item("cues", index))
    })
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
            world.apply(Actor::guest(PlayerId(1)), &cue.command([1.0; 2], 0.0)).unwrap();
        }
        assert!(Shell::ALL.iter().all(|shell| cues.iter().any(|cue| cue.shell == Some(*shell))));
    }

    #[test]
    fn a_fault_is_named_and_the_way_a_file_was_saved_is_none() {
        let fault = |text: &str| format!("{:#}", parse(text.as_bytes(), "show.toml").unwrap_err());
        assert!(fault("[[cues]]\ntime = 1\nshel = 'ring'").contains("show.toml:3"));
        assert!(fault("cues = [{ time = -1 }]").contains("cues[0].time"));
        assert!(fault("cues = [{ time = 1, at = [1, 2, 3] }]").contains("length"));
        assert!(fault(&format!("cues = [{{ time = 1, text = '{}' }}]", "a".repeat(41))).contains("cues[0].text"));
        assert!(fault("cues = [{ time = 1, shell = 'text', text = ' ' }]").contains("cues[0].text"));
        let show = parse(
            "\u{feff}[[cues]]\r\ntime = 2\r\nshell = 'Ring'\r\n[[cues]]\r\ntime = 1.5\r\n".as_bytes(),
            "show.toml",
        )
        .unwrap();
        assert_eq!(show.cues.iter().map(|cue| cue.shell).collect::<Vec<_>>(), [None, Some(Shell::Ring)]);
    }
}
