//! Coming into a room and leaving it.

use ballroom_protocol::ErrorCode;
use ballroom_protocol::PlayerId;
use ballroom_protocol::message::{PROTOCOL_VERSION, Refused, RoomStatus, ServerMessage, Welcome};

use super::seats::Seat;
use super::venue::{Arrival, Line, SocketId};
use super::{Charter, Room};

impl Room {
    pub(super) fn admit(
        &mut self,
        Arrival { name, resume, key, address }: Arrival,
        line: &Line,
    ) -> Result<(), Refused> {
        let is_host = key.map(|key| self.check_key(&key)).transpose()?.is_some();
        let returning = resume.and_then(|token| self.charter.signer.verify(&token));
        let old_socket = returning.and_then(|player| self.seats.socket_of(player));
        if !is_host {
            self.check_guest(line.socket, returning, old_socket.is_some())?;
        }
        if let Some(old_socket) = old_socket {
            self.dismiss(old_socket, Some(ErrorCode::Replaced.because("the same player has connected somewhere else")));
        }

        let player = returning.unwrap_or_else(|| self.charter.new_player());
        let has_name = name.is_some();
        line.send(ServerMessage::Welcome(Welcome {
            protocol: PROTOCOL_VERSION,
            room: self.id.to_string(),
            player,
            resume: self.charter.signer.sign(player),
            url: self.services.public_url.as_ref().map(|url| url.room(self.id.as_str())),
        }));
        line.send(self.status(is_host));
        self.seats.insert(Seat { player, name, is_host, address, is_in_world: false, line: line.clone() });
        self.set_in_world(line.socket, has_name);
        self.note_change();
        Ok(())
    }

    fn check_guest(&self, socket: SocketId, returning: Option<PlayerId>, has_seat: bool) -> Result<(), Refused> {
        if returning.is_some_and(|player| self.charter.kicked.contains(&player)) {
            Err(kicked())
        } else if self.charter.locked && returning.is_none() {
            Err(locked())
        } else if !has_seat && self.seats.crowd_around(socket) >= self.services.limits.max_room_clients {
            Err(ErrorCode::RoomFull.because(format_args!("room full: it holds {} people", self.seats.len())))
        } else {
            Ok(())
        }
    }

    /// A locked room shows itself only to those whom it would let in: `pass` is a key or a player's token.
    pub(super) fn check_reader(&self, pass: Option<&str>) -> Result<(), Refused> {
        let is_player =
            |token| self.charter.signer.verify(token).is_some_and(|player| !self.charter.kicked.contains(&player));
        let is_let_in =
            !self.charter.locked || pass.is_some_and(|pass| is_player(pass) || self.check_key(pass).is_ok());
        is_let_in.then_some(()).ok_or_else(locked)
    }

    pub(super) fn check_key(&self, key: &str) -> Result<(), Refused> {
        Charter::check_key(&self.charter.host_key, key, &self.services)
    }

    /// Frees a seat. A `reason` is for a socket that is still open.
    pub(super) fn dismiss(&mut self, socket: SocketId, reason: Option<Refused>) {
        self.set_in_world(socket, false);
        if let Some((seat, reason)) = self.seats.remove(socket).zip(reason) {
            seat.line.close(reason);
        }
    }

    pub(super) fn kick(&mut self, player: PlayerId) -> Result<(), Refused> {
        let socket =
            self.seats.socket_of(player).ok_or_else(|| ErrorCode::NotFound.because("that player is not here"))?;
        self.dismiss(socket, Some(kicked()));
        self.charter.ban(player);
        Ok(())
    }

    pub(super) fn let_go(&mut self, socket: SocketId) {
        if let Some(seat) = self.seats.get(socket).filter(|seat| seat.is_in_world) {
            self.timeline.let_go(seat.player);
            self.has_changed = true;
        }
    }

    pub(super) fn set_in_world(&mut self, socket: SocketId, is_in_world: bool) {
        let Some(seat) = self.seats.get(socket).filter(|seat| seat.is_in_world != is_in_world) else { return };
        seat.is_in_world = is_in_world;
        if is_in_world {
            self.timeline.join(seat.player, seat.name.clone());
        } else {
            self.timeline.leave(seat.player);
        }
        self.has_changed = true;
    }

    /// Tells a world that is new, or from another time, who is here and whether time runs.
    pub(super) fn populate(&mut self) {
        self.timeline.set_paused(self.charter.paused);
        let players = self.world().players().map(|(player, _)| player);
        for player in players.filter(|player| !self.seats.is_in_world(*player)).collect::<Vec<_>>() {
            self.timeline.leave(player);
        }
        let mut players: Vec<_> = self.seats.iter().filter(|seat| seat.is_in_world).collect();
        players.sort_by_key(|seat| seat.player);
        players.into_iter().for_each(|seat| self.timeline.join(seat.player, seat.name.clone()));
    }

    pub(super) fn status(&self, host: bool) -> ServerMessage {
        let Charter { paused, speed, guests, locked, messages, .. } = self.charter;
        ServerMessage::Room(RoomStatus { size: self.world().size(), paused, speed, guests, locked, messages, host })
    }

    pub(super) fn announce_status(&mut self) {
        self.seats.is_status_stale = true;
    }
}

fn kicked() -> Refused {
    ErrorCode::Kicked.because("the host has removed you from this room")
}

pub fn locked() -> Refused {
    ErrorCode::Locked.because("the host has locked this room")
}
