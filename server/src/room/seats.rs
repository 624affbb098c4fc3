//! The sockets in a room, and the player that each one is.

use std::collections::HashMap;
use std::net::IpAddr;

use ballroom_protocol::PlayerId;

use super::venue::{Line, SocketId};

pub struct Seat {
    pub player: PlayerId,
    pub name: Option<String>,
    pub is_host: bool,
    pub address: Option<IpAddr>,
    /// Whether the world knows of them. Someone who gives no name and only watches costs the world nothing.
    pub is_in_world: bool,
    pub line: Line,
}

#[derive(Default)]
pub struct Seats {
    by_socket: HashMap<SocketId, Seat>,
    sockets: HashMap<PlayerId, SocketId>,
    /// How many came through each link.
    crowds: HashMap<u32, usize>,
    /// Whether everyone is owed a `room` message.
    pub is_status_stale: bool,
}

impl Seats {
    pub fn len(&self) -> usize {
        self.by_socket.len()
    }

    /// How many are connected to the same node as this socket.
    pub fn crowd_around(&self, socket: SocketId) -> usize {
        self.crowds.get(&socket.link).copied().unwrap_or(0)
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

    pub fn insert(&mut self, seat: Seat) {
        let socket = seat.line.socket;
        *self.crowds.entry(socket.link).or_default() += 1;
        self.sockets.insert(seat.player, socket);
        self.by_socket.insert(socket, seat);
    }

    pub fn remove(&mut self, socket: SocketId) -> Option<Seat> {
        let seat = self.by_socket.remove(&socket)?;
        self.sockets.remove(&seat.player);
        if let Some(crowd @ 2..) = self.crowds.remove(&socket.link) {
            self.crowds.insert(socket.link, crowd - 1);
        }
        Some(seat)
    }
}
