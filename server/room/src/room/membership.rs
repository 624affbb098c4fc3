//! Joining and leaving, and keeping the world's players in step with the members.

use ballroom_protocol::ErrorCode;
use ballroom_protocol::command::Guests;
use ballroom_protocol::message::{PROTOCOL_VERSION, Refused, RoomStatus, ServerMessage, Welcome};

use super::Room;
use super::moderation::name_for_world;
use crate::TICK_RATE;
use crate::history::WorldInput;
use crate::interface::{JoinRequest, Output};
use crate::keys::Identity;
use crate::members::Member;
use crate::members::admission::{self, Admitted};
use crate::meta::RoomMeta;
use crate::reply::ConnectionId;

/// The steps for which an avatar waits for its player: enough for a reload, or for answering a message.
const AVATAR_WAIT: u64 = 30 * TICK_RATE;

impl Room {
    pub(super) fn join(&mut self, connection: ConnectionId, request: JoinRequest) {
        let Admitted { is_host, returning, person } =
            match admission::check_join(connection, &request, &self.members, &self.meta, &self.config) {
                Ok(admitted) => admitted,
                Err(refused) => return self.outputs.push(Output::Close(connection, refused)),
            };
        if let Some(old) = returning.and_then(|player| self.members.connection_of(player)) {
            self.remove_member(old, Some(ErrorCode::Replaced.because("the same player has connected somewhere else")));
        }

        // Someone who closed their tab and opens the link again has lost the player's token, but not the person's.
        // A tab with no name, such as a big screen, is not them coming back to play.
        let mut awaited = self.members.awaited.values().map(|(member, _)| member).filter(|_| request.name.is_some());
        let returning = returning.or_else(|| Some(awaited.find(|member| Some(member.person) == person)?.player));
        let player = returning.unwrap_or_else(|| self.meta.new_player());
        let person = person.unwrap_or(player);
        let welcome = Welcome {
            protocol: PROTOCOL_VERSION,
            room: self.id.to_string(),
            player,
            resume: self.meta.signer.sign(Identity { player, person }),
            url: self.config.url.clone(),
        };
        self.send(connection, ServerMessage::Welcome(welcome));
        self.send(connection, self.status(is_host));
        if self.world().has_teams() {
            self.send(connection, ServerMessage::Game(self.world().game()));
        }

        let JoinRequest { caller, name, .. } = request;
        let earlier = self.members.awaited.remove(&player).map(|(member, _)| member);
        let (is_in_world, has_played) =
            (name.is_some() || earlier.is_some(), earlier.as_ref().is_some_and(|member| member.has_played));
        let (name, address) = (name.or(earlier.and_then(|member| member.name)), caller.address);
        let member = Member { player, person, name, is_host, address, is_in_world: false, has_played };
        self.members.insert(connection, member);
        if is_in_world {
            self.show_in_world(connection);
        }
        self.note_change();
    }

    /// A `reason` is for a connection that is still open.
    pub(super) fn remove_member(&mut self, connection: ConnectionId, reason: Option<Refused>) {
        let Some(member) = self.members.remove(connection) else { return };
        self.outputs.extend(reason.map(|reason| Output::Close(connection, reason)));
        if !member.is_in_world {
            return;
        }
        if self.world().has_avatar(member.player) {
            self.timeline.perform(WorldInput::Away(member.player));
            self.members.awaited.insert(member.player, (member, self.meta.tick + AVATAR_WAIT));
        } else {
            self.timeline.perform(WorldInput::Leave(member.player));
        }
        self.broadcast.note_change();
    }

    /// Takes awaited players out of the world. `is_over` is given each, with the tick at which their wait ends.
    pub(super) fn stop_awaiting(&mut self, is_over: impl Fn(&Member, u64) -> bool) {
        for (player, _) in self.members.awaited.extract_if(.., |_, (member, until)| is_over(member, *until)) {
            self.timeline.perform(WorldInput::Leave(player));
        }
    }

    /// Closes every connection. The room must get no input after this.
    pub fn close_all(&mut self, reason: &Refused) {
        let members = std::mem::take(&mut self.members);
        self.outputs.extend(members.iter().map(|(connection, _)| Output::Close(connection, reason.clone())));
    }

    pub(super) fn promote_to_host(&mut self, connection: ConnectionId, key: &str) -> Result<(), Refused> {
        self.check_key(key)?;
        let Some(member) = self.members.get_mut(connection) else { return Ok(()) };
        member.is_host = true;
        if member.is_in_world && !self.meta.messages {
            self.show_in_world(connection);
        }
        self.send(connection, self.status(true));
        Ok(())
    }

    pub(super) fn let_go(&mut self, connection: ConnectionId) {
        if let Some(member) = self.members.get_mut(connection).filter(|member| member.is_in_world) {
            self.timeline.perform(WorldInput::LetGo(member.player));
            self.broadcast.note_change();
        }
    }

    /// Brings a member into the world, or their name there up to date.
    pub(super) fn show_in_world(&mut self, connection: ConnectionId) {
        let Some(member) = self.members.get_mut(connection) else { return };
        member.is_in_world = true;
        self.timeline.perform(WorldInput::Join(member.player, name_for_world(member, &self.meta)));
        self.broadcast.note_change();
    }

    /// Tells the world who is here, whether time runs and what the host forbids. It may be new, or from another time.
    pub(super) fn sync_world(&mut self) {
        self.timeline.perform(WorldInput::Paused(self.meta.paused));
        let present = self.members.in_world();
        let players = self.timeline.world().players().map(|(player, _)| player);
        for player in players.filter(|player| !present.contains_key(player)).collect::<Vec<_>>() {
            self.timeline.perform(WorldInput::Leave(player));
        }
        for (player, member) in present {
            self.timeline.perform(WorldInput::Join(player, name_for_world(member, &self.meta)));
            if self.members.awaited.contains_key(&player) {
                self.timeline.perform(WorldInput::Away(player));
            } else if self.meta.guests == Guests::Watch && !member.is_host {
                self.timeline.perform(WorldInput::LetGo(player));
            }
        }
        self.moderate();
    }

    pub(super) fn send_status_if_stale(&mut self) {
        if std::mem::take(&mut self.is_status_stale) {
            for (connection, member) in self.members.iter() {
                self.outputs.push(Output::Send(connection, self.status(member.is_host).into()));
            }
        }
    }

    pub(super) fn send(&mut self, connection: ConnectionId, message: ServerMessage) {
        self.outputs.push(Output::Send(connection, message.into()));
    }

    fn status(&self, host: bool) -> ServerMessage {
        let RoomMeta { paused, speed, guests, locked, messages, ref title, ref versions, .. } = self.meta;
        let (size, title, version) =
            (self.world().size(), title.clone(), versions.newest_first().next().filter(|_| host));
        let controls = self.world().controls();
        ServerMessage::Room(RoomStatus {
            size,
            controls,
            paused,
            speed,
            guests,
            locked,
            messages,
            approval: self.meta.approval,
            waiting: if host { self.meta.submissions.count() } else { 0 },
            submission: self.meta.submissions.oldest().filter(|_| host).cloned().map(Box::new),
            host,
            title,
            version,
        })
    }
}
