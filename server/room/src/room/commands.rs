//! The path of a command: check it against its policy, charge its cost, carry it out, store it and reply.

use std::net::IpAddr;

use ballroom_protocol::command::{Answer, Command, Cost, Durability, Policy, Request, RoomSettings};
use ballroom_protocol::message::{Refused, ServerMessage};
use ballroom_protocol::scene::Scene;
use ballroom_protocol::{BodyId, PlayerId};
use ballroom_world::{Actor, Origin, Refusal};

use super::Room;
use crate::history::WorldInput;
use crate::interface::{Caller, Output, shorten_name};
use crate::persistence::PendingRecord;
use crate::reply::{ConnectionId, ReplyTo, RequestId};
use crate::source::SceneSource;
use crate::{TICK_RATE, policy};

/// Who sent a command, and how to reach them.
#[derive(Clone, Copy)]
pub struct Sender {
    pub actor: Actor,
    pub address: Option<IpAddr>,
    pub reply_to: ReplyTo,
}

impl Sender {
    /// The player and the command's `seq`, for the snapshot that first shows its effect.
    pub fn applied(&self) -> Option<(PlayerId, u64)> {
        match self.reply_to {
            ReplyTo::Socket(_, seq) => seq.map(|seq| (self.actor.player, seq)),
            ReplyTo::Request(_) => None,
        }
    }

    fn connection(&self) -> Option<ConnectionId> {
        match self.reply_to {
            ReplyTo::Socket(connection, _) => Some(connection),
            ReplyTo::Request(_) => None,
        }
    }
}

/// What carrying out a command came to.
enum Executed {
    /// It only asked something, and no snapshot shows it.
    Query,
    /// Nothing that the room is made of has changed.
    Transient,
    /// It changed what the room is made of, and perhaps made a body.
    Edit(Option<BodyId>),
    /// It is finished when a new timeline has been built.
    Pending,
}

impl Room {
    pub(super) fn socket_command(&mut self, connection: ConnectionId, Request { seq, command }: Request) {
        let Some(member) = self.members.get_mut(connection) else { return };
        let actor = Actor { player: member.player, is_host: member.is_host };
        let sender = Sender { actor, address: member.address, reply_to: ReplyTo::Socket(connection, seq) };
        if let Err(refused) = self.run(sender, command) {
            self.outputs.push(Output::Reply(sender.reply_to, Err(refused)));
        }
    }

    pub(super) fn http_command(&mut self, request: RequestId, caller: &Caller, command: Command) {
        let reply_to = ReplyTo::Request(request);
        let run = || {
            let is_host = caller.key.as_ref().map(|key| self.check_key(key)).transpose()?.is_some();
            policy::check_http(&command.policy(), is_host, &self.meta)?;
            let player = if is_host { self.meta.host_over_http() } else { self.meta.player_at(caller.address) };
            self.run(Sender { actor: Actor { player, is_host }, address: caller.address, reply_to }, command)
        };
        if let Err(refused) = run() {
            self.outputs.push(Output::Reply(reply_to, Err(refused)));
        }
    }

    pub(super) fn replace_scene(&mut self, request: RequestId, source: SceneSource, scene: Box<Scene>, origin: Origin) {
        let actor = Actor { player: self.meta.host_over_http(), is_host: true };
        let sender = Sender { actor, address: None, reply_to: ReplyTo::Request(request) };
        match self.charge(Cost::Cpu, sender) {
            Ok(()) => self.start_over(sender, source, Some(scene), origin, 0),
            Err(refused) => self.outputs.push(Output::Reply(sender.reply_to, Err(refused))),
        }
    }

    fn run(&mut self, sender: Sender, command: Command) -> Result<(), Refused> {
        let (policy, next_body) = (command.policy(), self.world().next_body_id());
        policy::check(&policy, sender.actor.is_host, &self.meta)?;
        self.charge(policy.cost, sender)?;
        match self.execute(sender, &command)? {
            Executed::Pending => return Ok(()),
            Executed::Query => {
                self.answer(sender, &policy, None);
                return Ok(());
            }
            Executed::Transient => self.answer(sender, &policy, None),
            Executed::Edit(id) => match policy.durability {
                Durability::Periodic => self.answer(sender, &policy, id),
                Durability::Logged if self.saves.start_edit() => {
                    let record = PendingRecord::edit(sender.actor.player, next_body, command.clone());
                    self.outputs.push(Output::Store(record.into(), vec![(sender.reply_to, id)]));
                }
                Durability::Logged | Durability::Saved => self.saves.confirm_by_save((sender.reply_to, id)),
            },
        }
        self.broadcast.note_applied(sender.applied());
        Ok(())
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn execute(&mut self, sender: Sender, command: &Command) -> Result<Executed, Refused> {
        use Command::*;
        let connection = || sender.connection().expect("the policy keeps this command to sockets");
        match command {
            Ping => return Ok(Executed::Query),
            Measure(query) => {
                let measures = self.meter.measure(self.timeline.world(), query);
                self.send(connection(), ServerMessage::Measures(measures));
                return Ok(Executed::Query);
            }
            Host { key } => self.promote_to_host(connection(), key)?,
            Name { name } => return self.rename(sender, connection(), name),
            Pause => self.set_time(true, self.meta.speed),
            Resume => self.set_time(false, self.meta.speed),
            Speed { factor } => self.set_time(self.meta.paused, *factor),
            Step => {
                self.step();
                self.set_time(true, self.meta.speed);
            }
            Rewind { seconds } => {
                let has_begun = self.rewind(sender, (seconds * TICK_RATE as f32).round() as i64);
                return Ok(if has_begun { Executed::Pending } else { Executed::Edit(None) });
            }
            Load { scene } => {
                self.start_over(sender, SceneSource::Builtin(scene.clone()), None, Origin::Visitor, 0);
                return Ok(Executed::Pending);
            }
            Reset => {
                self.start_over(sender, self.source.clone(), None, Origin::Store, 0);
                return Ok(Executed::Pending);
            }
            Settings(settings) => return Ok(self.change_settings(settings)),
            Kick { player } => return self.kick(*player).map(|()| Executed::Edit(None)),
            Grab { .. } | Drag { .. } | Release { .. } | Tap { .. } | Point { .. } | Keys { .. } => {
                return self.apply(sender, command);
            }
            Firework(_) | Push { .. } | Weather { .. } | Spell { .. } | Tune(_) | Clear => {
                return self.apply(sender, command);
            }
            Spawn { .. } | Remove { .. } | Edit(_) | Pin { .. } | Rope { .. } | Cut { .. } | Undo => {
                return self.apply(sender, command);
            }
        }
        Ok(Executed::Transient)
    }

    /// Passes a command on to the world.
    fn apply(&mut self, sender: Sender, command: &Command) -> Result<Executed, Refused> {
        if let Some(connection) = sender.connection() {
            self.set_in_world(connection, true);
        }
        let outcome = self
            .timeline
            .apply(sender.actor, command)
            .map_err(|Refusal { code, message, retry_after }| Refused { code, message, seq: None, retry_after })?;
        self.broadcast.note_change();
        if !outcome.edit {
            return Ok(Executed::Transient);
        }
        if !sender.actor.is_host {
            self.remove_leftovers(sender.actor.player);
        }
        self.saves.note_edit();
        Ok(Executed::Edit(outcome.id))
    }

    fn answer(&mut self, sender: Sender, policy: &Policy, id: Option<BodyId>) {
        let is_owed = match policy.answer {
            Answer::Ok => true,
            Answer::OkIfNumbered => !matches!(sender.reply_to, ReplyTo::Socket(_, None)),
            Answer::Snapshot | Answer::Measures => false,
        };
        if is_owed {
            self.outputs.push(Output::Reply(sender.reply_to, Ok(id)));
        }
    }

    fn rename(&mut self, sender: Sender, connection: ConnectionId, name: &str) -> Result<Executed, Refused> {
        let name = shorten_name(name);
        let executed = self.apply(sender, &Command::Name { name: name.clone() })?;
        if let Some(member) = self.members.get_mut(connection) {
            member.name = Some(name);
        }
        Ok(executed)
    }

    fn set_time(&mut self, paused: bool, speed: f32) {
        if (paused, speed) != (self.meta.paused, self.meta.speed) {
            (self.meta.paused, self.meta.speed) = (paused, speed);
            self.timeline.perform(WorldInput::Paused(paused));
            self.is_status_stale = true;
            self.note_change();
        }
    }

    fn change_settings(&mut self, &RoomSettings { guests, locked, messages }: &RoomSettings) -> Executed {
        let meta = &mut self.meta;
        meta.guests = guests.unwrap_or(meta.guests);
        meta.locked = locked.unwrap_or(meta.locked);
        meta.messages = messages.unwrap_or(meta.messages);
        self.is_status_stale = true;
        Executed::Edit(None)
    }
}
