//! Who may do what, and the commands that are the room's own. The rest go on to the world.

use std::net::IpAddr;

use ballroom_protocol::ErrorCode;
use ballroom_protocol::command::{Access, Command, Request, RoomSettings};
use ballroom_protocol::message::{Refused, ServerMessage};
use ballroom_protocol::scene::Scene;
use ballroom_protocol::{BodyId, PlayerId};
use ballroom_world::Actor;

use super::request::Reply;
use super::stored::LoggedEdit;
use super::successor::{Awaited, Successor};
use super::venue::SocketId;
use super::{Room, door};
use crate::pool::PULSE_RATE;
use crate::refusal;
use crate::source::SceneSource;

/// The slowest slow motion: one step a second.
const SLOWEST: f32 = 1.0 / PULSE_RATE as f32;

/// What must be in the store before a command is confirmed.
enum Effect {
    Nothing,
    /// An edit that names its body, and so can be replayed on a save made a moment earlier.
    Logged(LoggedEdit, Option<BodyId>),
    /// An edit that depends on where things were, and so needs a whole save.
    Saved(Option<BodyId>),
    /// The same, once the timeline that it asks for has been made.
    Awaited(Successor),
}

impl Room {
    pub(super) fn command_from_socket(&mut self, socket: SocketId, Request { seq, command }: Request) {
        let Some(seat) = self.seats.get(socket) else { return };
        let reply = Reply::Socket(seat.line.clone(), seq);
        let (actor, address) = (Actor { player: seat.player, is_host: seat.is_host }, seat.address);
        let wants_ok = !command.is_gesture() && (seq.is_some() || matches!(command, Command::Host { .. }));
        let result = match command {
            Command::Ping => return reply.send(Ok(None)),
            Command::Measure { id } => {
                return seat.line.send(ServerMessage::Measures(self.meter.measure(self.timeline.world(), id)));
            }
            Command::Host { key } => self.crown(socket, &key),
            command => self.permit(actor, address, &command).and_then(|()| self.execute_seated(socket, actor, command)),
        };
        self.conclude(result, reply, wants_ok, seq.map(|seq| (actor.player, seq)));
    }

    pub(super) fn command_from_http(&mut self, from: Option<IpAddr>, is_host: bool, command: Command, reply: Reply) {
        let player = if is_host { self.charter.host_over_http() } else { self.charter.player_at(from) };
        let actor = Actor { player, is_host };
        let result = if command.is_gesture()
            || matches!(command, Command::Host { .. } | Command::Name { .. } | Command::Measure { .. })
        {
            Err(ErrorCode::SocketOnly.because("this command works only on a WebSocket"))
        } else if self.charter.locked && !is_host {
            Err(door::locked())
        } else {
            self.permit(actor, from, &command).and_then(|()| self.execute(actor, command))
        };
        self.conclude(result, reply, true, None);
    }

    /// Starts over with a scene that was uploaded.
    pub(super) fn replace(&mut self, source: SceneSource, scene: Box<Scene>, reply: Reply) {
        self.conclude(self.start_over(source, Some(scene)), reply, true, None);
    }

    /// `applied` is for the next snapshot to tell of.
    fn conclude(
        &mut self,
        result: Result<Effect, Refused>,
        reply: Reply,
        wants_ok: bool,
        applied: Option<(PlayerId, u64)>,
    ) {
        match result {
            Err(refused) => return reply.send(Err(refused)),
            Ok(Effect::Awaited(successor)) => return self.awaited = Some(Awaited { successor, reply, applied }),
            Ok(Effect::Nothing) if wants_ok => reply.send(Ok(None)),
            Ok(Effect::Nothing) => {}
            Ok(Effect::Logged(edit, id)) => self.saver.confirm_by_log(edit, id, reply),
            Ok(Effect::Saved(id)) => self.saver.confirm_by_save(id, reply),
        }
        self.applied.extend(applied);
        self.has_changed |= applied.is_some();
    }

    fn crown(&mut self, socket: SocketId, key: &str) -> Result<Effect, Refused> {
        self.check_key(key)?;
        let status = self.status(true);
        if let Some(seat) = self.seats.get(socket) {
            seat.is_host = true;
            seat.line.send(status);
        }
        Ok(Effect::Nothing)
    }

    fn permit(&mut self, actor: Actor, address: Option<IpAddr>, command: &Command) -> Result<(), Refused> {
        self.check_access(actor, command)?;
        self.make_space(actor, address, command)
    }

    fn check_access(&self, actor: Actor, command: &Command) -> Result<(), Refused> {
        let has_message = match command {
            Command::Firework(launch) => launch.text.is_some(),
            Command::Spawn { body } => body.label.is_some() || body.name.is_some() || body.tag.is_some(),
            other => matches!(other, Command::Spell { .. }),
        };
        match command.needs() {
            _ if actor.is_host => Ok(()),
            Access::Host => Err(ErrorCode::Forbidden.because("only the host can do that")),
            needed if needed > self.charter.guests.into() => {
                Err(ErrorCode::Forbidden.because(format_args!("the host lets guests only {}", self.charter.guests)))
            }
            _ if has_message && !self.charter.messages => {
                Err(ErrorCode::Forbidden.because("the host has turned messages off"))
            }
            _ => Ok(()),
        }
    }

    fn execute_seated(&mut self, socket: SocketId, actor: Actor, command: Command) -> Result<Effect, Refused> {
        self.set_in_world(socket, true);
        let new_name = if let Command::Name { name } = &command { Some(name.clone()) } else { None };
        let effect = self.execute(actor, command)?;
        if let Some((seat, name)) = self.seats.get(socket).zip(new_name) {
            seat.name = Some(name);
        }
        Ok(effect)
    }

    fn execute(&mut self, actor: Actor, command: Command) -> Result<Effect, Refused> {
        match command {
            Command::Ping => Ok(Effect::Nothing),
            Command::Pause => self.set_time(true, self.charter.speed),
            Command::Resume => self.set_time(false, self.charter.speed),
            Command::Speed { factor } => self.set_time(self.charter.paused, factor),
            Command::Step => {
                self.check_solvency()?;
                self.step();
                self.set_time(true, self.charter.speed)
            }
            Command::Rewind { seconds } => self.rewind(seconds),
            Command::Load { scene } => self.start_over(SceneSource::Builtin(scene), None),
            Command::Reset => self.start_over(self.source.clone(), None),
            Command::Settings(settings) => Ok(self.change_settings(settings)),
            Command::Kick { player } => self.kick(player).map(|()| Effect::Saved(None)),
            command => self.change_world(actor, command),
        }
    }

    fn change_world(&mut self, actor: Actor, command: Command) -> Result<Effect, Refused> {
        let (next_body, weight) = (self.world().next_body_id(), self.world().weight());
        let outcome = self.timeline.apply(actor, &command).map_err(refusal::from_world)?;
        self.has_changed = true;
        if !outcome.edit {
            return Ok(Effect::Nothing);
        }
        if actor.is_host {
            self.charter.hosts_weight += self.world().weight().saturating_sub(weight);
        }
        self.saver.note_edit();
        Ok(match command {
            Command::Spawn { .. } | Command::Remove { .. } => {
                Effect::Logged(LoggedEdit { player: actor.player, next_body, command }, outcome.id)
            }
            _ => Effect::Saved(outcome.id),
        })
    }

    fn set_time(&mut self, paused: bool, speed: f32) -> Result<Effect, Refused> {
        if !(SLOWEST..=1.0).contains(&speed) {
            return Err(ErrorCode::Invalid.because("factor: must be from 1/60 to 1"));
        }
        if (paused, speed) != (self.charter.paused, self.charter.speed) {
            (self.charter.paused, self.charter.speed) = (paused, speed);
            self.timeline.set_paused(paused);
            self.announce_status();
            self.note_change();
        }
        Ok(Effect::Nothing)
    }

    fn rewind(&self, seconds: f32) -> Result<Effect, Refused> {
        if !seconds.is_finite() {
            return Err(ErrorCode::Invalid.because("seconds: must be a finite number"));
        }
        self.check_solvency()?;
        let successor = self.begin_rewind((seconds * PULSE_RATE as f32).round() as i64);
        Ok(successor.map_or(Effect::Saved(None), Effect::Awaited))
    }

    fn start_over(&self, source: SceneSource, scene: Option<Box<Scene>>) -> Result<Effect, Refused> {
        self.check_solvency()?;
        Ok(Effect::Awaited(self.begin_scene(source, scene, 0)))
    }

    fn change_settings(&mut self, RoomSettings { guests, locked, messages }: RoomSettings) -> Effect {
        let charter = &mut self.charter;
        charter.guests = guests.unwrap_or(charter.guests);
        charter.locked = locked.unwrap_or(charter.locked);
        charter.messages = messages.unwrap_or(charter.messages);
        self.announce_status();
        Effect::Saved(None)
    }
}
