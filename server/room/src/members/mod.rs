//! The people in a room. A member is one connection, and is one player for as long as it lasts. The players of one
//! browser are one person.

pub mod admission;
pub mod guest_quota;

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::net::IpAddr;

use ballroom_protocol::PlayerId;

use crate::reply::ConnectionId;

/// How many of those who have gone the host can still remove.
const MOST_DEPARTED: usize = 200;

#[derive(Clone)]
pub struct Member {
    pub player: PlayerId,
    /// The id of the person's first player.
    pub person: PlayerId,
    pub name: Option<String>,
    pub is_host: bool,
    pub address: Option<IpAddr>,
    /// Whether the world knows of them. Someone who gives no name and only watches costs the world nothing.
    pub is_in_world: bool,
    /// Whether they have done more than watch.
    pub has_played: bool,
}

#[derive(Default)]
pub struct Members {
    by_connection: HashMap<ConnectionId, Member>,
    connections: HashMap<PlayerId, ConnectionId>,
    count_by_link: Counts<u32>,
    count_by_person: Counts<PlayerId>,
    /// The players whose connection has gone and whose avatar waits, each with the room's tick at which it stops.
    pub awaited: BTreeMap<PlayerId, (Member, u64)>,
    /// The guests who have ties or water in `main` and no connection, each with the tick since which that has been so.
    /// Adding something over HTTP starts it anew.
    pub absent_since: BTreeMap<PlayerId, u64>,
    /// Those who have gone, and those who play over HTTP. Newest first.
    departed: VecDeque<Member>,
}

impl Members {
    pub fn len(&self) -> usize {
        self.by_connection.len()
    }

    /// How many are connected through the same node as this connection.
    pub fn count_beside(&self, connection: ConnectionId) -> usize {
        self.count_by_link.get(connection.link)
    }

    pub fn iter(&self) -> impl Iterator<Item = (ConnectionId, &Member)> {
        self.by_connection.iter().map(|(connection, member)| (*connection, member))
    }

    /// Those who were here and are not connected now, newest first.
    pub fn departed(&self) -> impl Iterator<Item = &Member> {
        self.departed.iter().filter(|member| !self.connections.contains_key(&member.player))
    }

    /// A player who is here, or was lately.
    pub fn find(&self, player: PlayerId) -> Option<&Member> {
        let connected = self.connection_of(player).map(|connection| &self.by_connection[&connection]);
        let awaited = || self.awaited.get(&player).map(|(member, _)| member);
        connected.or_else(awaited).or_else(|| self.departed.iter().find(|member| member.player == player))
    }

    pub fn get_mut(&mut self, connection: ConnectionId) -> Option<&mut Member> {
        self.by_connection.get_mut(&connection)
    }

    pub fn connection_of(&self, player: PlayerId) -> Option<ConnectionId> {
        self.connections.get(&player).copied()
    }

    pub fn is_connected(&self, person: PlayerId) -> bool {
        self.count_by_person.get(person) > 0
    }

    /// The players whom the world must know of, in the order of their ids.
    pub fn in_world(&self) -> BTreeMap<PlayerId, &Member> {
        let all = self.by_connection.values().chain(self.awaited.values().map(|(member, _)| member));
        all.filter(|member| member.is_in_world).map(|member| (member.player, member)).collect()
    }

    pub fn insert(&mut self, connection: ConnectionId, member: Member) {
        self.count_by_link.add(connection.link);
        self.count_by_person.add(member.person);
        self.connections.insert(member.player, connection);
        self.by_connection.insert(connection, member);
    }

    pub fn remove(&mut self, connection: ConnectionId) -> Option<Member> {
        let member = self.by_connection.remove(&connection)?;
        self.connections.remove(&member.player);
        self.count_by_link.subtract(connection.link);
        self.count_by_person.subtract(member.person);
        // A crowd that only watched would push out those whom the host may want to remove.
        if member.has_played || member.name.is_some() {
            self.note_departed(member.clone());
        }
        Some(member)
    }

    pub fn note_departed(&mut self, member: Member) {
        self.departed.retain(|earlier| earlier.player != member.player);
        self.departed.push_front(member);
        self.departed.truncate(MOST_DEPARTED);
    }
}

#[derive(Default)]
struct Counts<K>(HashMap<K, usize>);

impl<K: Eq + std::hash::Hash> Counts<K> {
    fn get(&self, key: K) -> usize {
        self.0.get(&key).copied().unwrap_or(0)
    }

    fn add(&mut self, key: K) {
        *self.0.entry(key).or_default() += 1;
    }

    fn subtract(&mut self, key: K) {
        if let Some(count @ 2..) = self.0.remove(&key) {
            self.0.insert(key, count - 1);
        }
    }
}
