//! The path of a command: check it against its policy, charge its cost, carry it out, store it and reply.

use std::net::IpAddr;

use ballroom_protocol::command::{Access, Answer, Command, Cost, Durability, Policy, Request};
use ballroom_protocol::hosting::VersionReason;
use ballroom_protocol::message::{Refused, ServerMessage};
use ballroom_protocol::scene::Scene;
use ballroom_protocol::{BodyId, ErrorCode, PlayerId};
use ballroom_world::{Actor, Origin, Refusal};

use super::Room;
use super::timeline_switch::NewScene;
use crate::history::WorldInput;
use crate::interface::{Caller, Output, shorten_name};
use crate::members::{Member, admission};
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
        member.has_played |= command.needs() > Access::Watch;
        let actor = Actor { player: member.player, person: member.person, is_host: member.is_host };
        let sender = Sender { actor, address: member.address, reply_to: ReplyTo::Socket(connection, seq) };
        if let Err(refused) = self.run(sender, command) {
            self.outputs.push(Output::Reply(sender.reply_to, Err(refused)));
        }
    }

    pub(super) fn http_command(&mut self, request: RequestId, caller: &Caller, command: Command) {
        let reply_to = ReplyTo::Request(request);
        let run = || {
            let (policy, address) = (command.policy(), caller.address);
            policy::check_http(&policy)?;
            let actor = admission::identify_http(caller, policy.access, &self.meta, &self.config)?;
            let Actor { player, person, is_host } = actor;
            if !is_host && policy.access > Access::Watch && self.members.find(player).is_none() {
                let guest =
                    Member { player, person, name: None, is_host, address, is_in_world: false, has_played: true };
                self.members.note_departed(guest);
            }
            self.run(Sender { actor, address, reply_to }, command)
        };
        if let Err(refused) = run() {
            self.outputs.push(Output::Reply(reply_to, Err(refused)));
        }
    }

    pub(super) fn replace_scene(&mut self, request: RequestId, source: SceneSource, scene: Box<Scene>, origin: Origin) {
        let actor = Actor::host(self.meta.host_over_http());
        let sender = Sender { actor, address: None, reply_to: ReplyTo::Request(request) };
        match self.charge(Cost::Cpu, sender) {
            Ok(()) => self.start_over(
                sender,
                NewScene { source, scene: Some(scene), origin, reason: VersionReason::Upload },
                0,
            ),
            Err(refused) => self.outputs.push(Output::Reply(sender.reply_to, Err(refused))),
        }
    }

    fn run(&mut self, sender: Sender, command: Command) -> Result<(), Refused> {
        let (policy, next_body) = (command.policy(), self.world().next_body_id());
        if let Command::Firework(launch) = &command
            && policy.shows_text
            && self.meta.approval
            && !sender.actor.is_host
        {
            policy::check(&Policy { shows_text: false, ..policy }, false, &self.meta)?;
            return self.submit(sender.actor, launch).map(|()| self.answer(sender, &policy, None));
        }
        policy::check(&policy, sender.actor.is_host, &self.meta)?;
        if policy.durability != Durability::Periodic && !sender.actor.is_host && self.timeline.reach().1 > 0 {
            // An edit would discard all that came after.
            return Err(ErrorCode::Forbidden.because("the host has rewound the room; you can do that when it plays on"));
        }
        self.check_share_of_main(sender, &command)?;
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
                    let Sender { actor: Actor { person, is_host, .. }, address, .. } = sender;
                    let builder = (!is_host).then(|| self.meta.player_at(address));
                    let record = PendingRecord::edit(person, builder, next_body, command.clone());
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
            Name { name } => self.rename(connection(), name),
            Pause => return Ok(self.set_time(true, self.meta.speed)),
            Resume => return Ok(self.set_time(false, self.meta.speed)),
            Speed { factor } => return Ok(self.set_time(self.meta.paused, *factor)),
            Step => {
                self.step();
                if !self.meta.paused {
                    return Ok(self.set_time(true, self.meta.speed));
                }
            }
            Rewind { seconds } => {
                let has_begun = self.rewind(sender, (seconds * TICK_RATE as f32).round() as i64);
                return Ok(if has_begun { Executed::Pending } else { Executed::Edit(None) });
            }
            Load { scene } => {
                let (source, reason) = (self.config.scenes.find(scene.clone()), VersionReason::Load);
                self.start_over(sender, NewScene { source, scene: None, origin: Origin::Visitor, reason }, 0);
                return Ok(Executed::Pending);
            }
            Reset => {
                let (source, reason) = (self.source.clone(), VersionReason::Reset);
                self.start_over(sender, NewScene { source, scene: None, origin: Origin::Store, reason }, 0);
                return Ok(Executed::Pending);
            }
            Restore { version } => return self.restore_version(sender, *version, false).map(|()| Executed::Pending),
            Keep => {
                self.keep_version(VersionReason::Keep);
                self.meta.versions.push_undo();
                return Ok(Executed::Edit(None));
            }
            Clear => {
                self.keep_version(VersionReason::Clear);
                self.meta.versions.push_undo();
                return self.apply(sender, command);
            }
            SetStart => return self.set_start().map(|()| Executed::Edit(None)),
            Join { .. } | EditJoint(_) | Transform(_) | Duplicate { .. } | Delete(_) | Redo => {
                return self.apply(sender, command);
            }
            Undo => return self.undo(sender),
            Settings(settings) => {
                self.change_settings(settings);
                return Ok(Executed::Edit(None));
            }
            Approve { submission } => self.review(*submission, true)?,
            Refuse { submission } => self.review(*submission, false)?,
            Kick { player } => return self.kick(*player).map(|()| Executed::Edit(None)),
            Readmit { player } => return self.readmit(*player).map(|()| Executed::Edit(None)),
            Grab { .. } | Drag { .. } | Release { .. } | Tap { .. } | Point { .. } | Keys { .. } => {
                return self.apply(sender, command);
            }
            Firework(_)
            | CancelRockets
            | Push { .. }
            | Weather { .. }
            | Spell { .. }
            | Pour { .. }
            | Soak { .. }
            | Tune(_) => {
                return self.apply(sender, command);
            }
            Team { player, .. } => {
                // The host may pick someone who has only watched so far.
                if let Some(connection) = player.and_then(|player| self.members.connection_of(player)) {
                    self.show_in_world(connection);
                }
                return self.apply(sender, command);
            }
            Match { .. } | Act { .. } => return self.apply(sender, command),
            Spawn { .. } | Remove { .. } | Edit(_) | Pin { .. } | Rope { .. } | Cut { .. } => {
                return self.apply(sender, command);
            }
        }
        Ok(Executed::Transient)
    }

    /// Passes a command on to the world, of which its sender is then a player.
    fn apply(&mut self, sender: Sender, command: &Command) -> Result<Executed, Refused> {
        // A show, which only launches rockets, and a referee are no players to see or to name.
        let is_from_outside = matches!(
            command,
            Command::Firework(_)
                | Command::CancelRockets
                | Command::Match { .. }
                | Command::Act { .. }
                | Command::Team { player: Some(_), .. }
        );
        let newcomer = |connection: &_| self.members.get_mut(*connection).is_some_and(|member| !member.is_in_world);
        if let Some(connection) = sender.connection().filter(|_| !is_from_outside).filter(newcomer) {
            self.show_in_world(connection);
        }
        let continues_edit = self.world().continues_edit(sender.actor, command);
        let outcome = self
            .timeline
            .apply(sender.actor, command)
            .map_err(|Refusal { code, message, retry_after }| Refused { code, message, seq: None, retry_after })?;
        self.broadcast.note_change();
        // In a pause there is no step to say that a body has been carried, or the rain changed.
        if !matches!(command, Command::Point { .. }) {
            self.saves.note_change();
            self.meta.versions.is_pristine = matches!(command, Command::Clear);
        }
        if !outcome.edit {
            return Ok(Executed::Transient);
        }
        if !sender.actor.is_host {
            self.remove_leftovers(sender.actor.person);
        }
        if command.needs() == Access::Build && !continues_edit {
            self.meta.versions.note_edit(*command == Command::Undo);
        }
        // A body that is changed, copied or brought back shows its words again.
        if command.policy().durability == Durability::Saved && self.hides_words() {
            self.moderate();
        }
        Ok(Executed::Edit(outcome.id))
    }

    /// Takes back the sender's last edit or, when a host has none left, the step to the room's last version.
    fn undo(&mut self, sender: Sender) -> Result<Executed, Refused> {
        let undone = self.apply(sender, &Command::Undo);
        let has_none_left = undone.as_ref().is_err_and(|refused| refused.code == ErrorCode::NotFound);
        match self.meta.versions.next_to_undo() {
            Some(version) if has_none_left && sender.actor.is_host => {
                self.charge(Cost::Cpu, sender)?;
                self.restore_version(sender, version, true).map(|()| Executed::Pending)
            }
            _ => undone,
        }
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

    fn rename(&mut self, connection: ConnectionId, name: &str) {
        if let Some(member) = self.members.get_mut(connection) {
            member.name = Some(shorten_name(name));
            self.show_in_world(connection);
        }
    }

    fn set_time(&mut self, paused: bool, speed: f32) -> Executed {
        if (paused, speed) != (self.meta.paused, self.meta.speed) {
            (self.meta.paused, self.meta.speed) = (paused, speed);
            self.timeline.perform(WorldInput::Paused(paused));
            self.is_status_stale = true;
            self.note_change();
        }
        Executed::Edit(None)
    }
}
