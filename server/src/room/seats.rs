//! The sockets in a room, and the player that each one is.

use std::collections::HashMap;

use ballroom_protocol::PlayerId;
use ballroom_protocol::message::{Refused, ServerMessage};

use super::request::{Line, SocketId};

pub struct Seat {
    pub player: PlayerId,
    pub name: Option<String>,
    pub is_host: bool,
    /// Whether the world knows of them. Someone who gives no name and only watches costs the world nothing.
    pub is_in_world: bool,
    pub line: Line,
}

impl Seat {
    pub fn send(&self, message: ServerMessage) {
        // A socket that has closed is about to say so.
        let _ = self.line.send(Ok(message.into()));
    }

    pub fn close(&self, reason: Refused) {
        let _ = self.line.send(Err(reason.into()));
    }
}

#[derive(Default)]
pub struct Seats {
    by_socket: HashMap<SocketId, Seat>,
    sockets: HashMap<PlayerId, SocketId>,
    /// Whether everyone is owed a `room` message.
    pub is_status_stale: bool,
}

impl Seats {
    pub fn len(&self) -> usize {
        self.by_socket.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Seat> {
        self.by_socket.values()
    }

    pub fn get(&mut self, socket: SocketId) -> Option<&mut Seat> {
        self.by_socket.get_mut(&socket)
    }

    pub fn socket_of(&self, player: PlayerId) -> Option<SocketId> {
        self.sockets.get(&player).copied()
    }

    pub fn is_in_world(&self, player: PlayerId) -> bool {
        self.socket_of(player).is_some_and(|socket| self.by_socket[&socket].is_in_world)
    }

    pub fn insert(&mut self, socket: SocketId, seat: Seat) {
        self.sockets.insert(seat.player, socket);
        self.by_socket.insert(socket, seat);
    }

    pub fn remove(&mut self, socket: SocketId) -> Option<Seat> {
        self.by_socket.remove(&socket).inspect(|seat| _ = self.sockets.remove(&seat.player))
    }
}
