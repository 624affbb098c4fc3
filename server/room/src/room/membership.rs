//! Joining and leaving, and keeping the world's players in step with the members.

use ballroom_protocol::message::{PROTOCOL_VERSION, Refused, RoomStatus, ServerMessage, Welcome};
use ballroom_protocol::{ErrorCode, PlayerId};

use super::Room;
use crate::history::WorldInput;
use crate::interface::{JoinRequest, Output};
use crate::members::Member;
use crate::members::admission::{self, Admitted};
use crate::meta::RoomMeta;
use crate::reply::ConnectionId;

impl Room {
    pub(super) fn join(&mut self, connection: ConnectionId, request: JoinRequest) {
        let Admitted { is_host, returning } =
            match admission::check_join(connection, &request, &self.members, &self.meta, &self.config) {
                Ok(admitted) => admitted,
                Err(refused) => return self.outputs.push(Output::Close(connection, refused)),
            };
        if let Some(old) = returning.and_then(|player| self.members.connection_of(player)) {
            self.remove_member(old, Some(ErrorCode::Replaced.because("the same player has connected somewhere else")));
        }

        let player = returning.unwrap_or_else(|| self.meta.new_player());
        let welcome = Welcome {
            protocol: PROTOCOL_VERSION,
            room: self.id.to_string(),
            player,
            resume: self.meta.signer.sign(player),
            url: self.config.url.clone(),
        };
        self.send(connection, ServerMessage::Welcome(welcome));
        self.send(connection, self.status(is_host));
        let JoinRequest { caller, name, .. } = request;
        let has_name = name.is_some();
        self.members.insert(connection, Member { player, name, is_host, address: caller.address, is_in_world: false });
        self.set_in_world(connection, has_name);
        self.note_change();
    }

    /// A `reason` is for a connection that is still open.
    pub(super) fn remove_member(&mut self, connection: ConnectionId, reason: Option<Refused>) {
        self.set_in_world(connection, false);
        if let Some((_, reason)) = self.members.remove(connection).zip(reason) {
            self.outputs.push(Output::Close(connection, reason));
        }
    }

    /// Closes every connection. The room must get no input after this.
    pub fn close_all(&mut self, reason: &Refused) {
        let members = std::mem::take(&mut self.members);
        self.outputs.extend(members.iter().map(|(connection, _)| Output::Close(connection, reason.clone())));
    }

    pub(super) fn kick(&mut self, player: PlayerId) -> Result<(), Refused> {
        let connection = self.members.connection_of(player);
        let connection = connection.ok_or_else(|| ErrorCode::NotFound.because("that player is not here"))?;
        self.remove_member(connection, Some(admission::kicked()));
        self.meta.ban(player);
        Ok(())
    }

    pub(super) fn promote_to_host(&mut self, connection: ConnectionId, key: &str) -> Result<(), Refused> {
        self.check_key(key)?;
        if let Some(member) = self.members.get_mut(connection) {
            member.is_host = true;
            self.send(connection, self.status(true));
        }
        Ok(())
    }

    pub(super) fn let_go(&mut self, connection: ConnectionId) {
        if let Some(member) = self.members.get_mut(connection).filter(|member| member.is_in_world) {
            self.timeline.perform(WorldInput::LetGo(member.player));
            self.broadcast.note_change();
        }
    }

    pub(super) fn set_in_world(&mut self, connection: ConnectionId, is_in_world: bool) {
        let Some(member) = self.members.get_mut(connection).filter(|member| member.is_in_world != is_in_world) else {
            return;
        };
        member.is_in_world = is_in_world;
        self.timeline.perform(match is_in_world {
            true => WorldInput::Join(member.player, member.name.clone()),
            false => WorldInput::Leave(member.player),
        });
        self.broadcast.note_change();
    }

    /// Tells a world that is new, or from another time, who is here and whether time runs.
    pub(super) fn sync_world(&mut self) {
        self.timeline.perform(WorldInput::Paused(self.meta.paused));
        let players = self.world().players().map(|(player, _)| player);
        for player in players.filter(|player| !self.members.is_in_world(*player)).collect::<Vec<_>>() {
            self.timeline.perform(WorldInput::Leave(player));
        }
        let mut present: Vec<_> =
            self.members.iter().map(|(_, member)| member).filter(|member| member.is_in_world).collect();
        present.sort_by_key(|member| member.player);
        for member in present {
            self.timeline.perform(WorldInput::Join(member.player, member.name.clone()));
        }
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
        let RoomMeta { paused, speed, guests, locked, messages, .. } = self.meta;
        ServerMessage::Room(RoomStatus { size: self.world().size(), paused, speed, guests, locked, messages, host })
    }
}
