//! The people in a room. A member is one connection, and is one player for as long as it lasts.

pub mod admission;
pub mod guest_quota;

use std::collections::HashMap;
use std::net::IpAddr;

use ballroom_protocol::PlayerId;

use crate::reply::ConnectionId;

pub struct Member {
    pub player: PlayerId,
    pub name: Option<String>,
    pub is_host: bool,
    pub address: Option<IpAddr>,
    /// Whether the world knows of them. Someone who gives no name and only watches costs the world nothing.
    pub is_in_world: bool,
}

#[derive(Default)]
pub struct Members {
    by_connection: HashMap<ConnectionId, Member>,
    connections: HashMap<PlayerId, ConnectionId>,
    count_by_link: HashMap<u32, usize>,
}

impl Members {
    pub fn len(&self) -> usize {
        self.by_connection.len()
    }

    /// How many are connected through the same node as this connection.
    pub fn count_beside(&self, connection: ConnectionId) -> usize {
        self.count_by_link.get(&connection.link).copied().unwrap_or(0)
    }

    pub fn iter(&self) -> impl Iterator<Item = (ConnectionId, &Member)> {
        self.by_connection.iter().map(|(connection, member)| (*connection, member))
    }

    pub fn get_mut(&mut self, connection: ConnectionId) -> Option<&mut Member> {
        self.by_connection.get_mut(&connection)
    }

    pub fn connection_of(&self, player: PlayerId) -> Option<ConnectionId> {
        self.connections.get(&player).copied()
    }

    pub fn is_in_world(&self, player: PlayerId) -> bool {
        self.connection_of(player).is_some_and(|connection| self.by_connection[&connection].is_in_world)
    }

    pub fn insert(&mut self, connection: ConnectionId, member: Member) {
        *self.count_by_link.entry(connection.link).or_default() += 1;
        self.connections.insert(member.player, connection);
        self.by_connection.insert(connection, member);
    }

    pub fn remove(&mut self, connection: ConnectionId) -> Option<Member> {
        let member = self.by_connection.remove(&connection)?;
        self.connections.remove(&member.player);
        if let Some(count @ 2..) = self.count_by_link.remove(&connection.link) {
            self.count_by_link.insert(connection.link, count - 1);
        }
        Some(member)
    }
}
