//! Who is in the room, and which keys they hold.

use std::collections::BTreeMap;

use ballroom_protocol::{
    BodyId, Color, PlayerId, PropId,
    event::Event,
    prop::{MAX_NAME_LENGTH, PlayerProp, Prop},
    scene::Key,
};

use super::Core;

/// Neighbours in this list are far apart in hue, since players who join one after another take one after another.
const COLORS: [u32; 12] = [
    0xffd166, 0x4cc9f0, 0xff6b9d, 0x7bf1a8, 0xb892ff, 0xff9f5a, 0x5eead4, 0xf87171, 0x93b4ff, 0xd9f36a, 0xf0abfc,
    0xffe8c2,
];

/// A set of keys.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Keys(u8);

impl Keys {
    pub(crate) fn holds(self, key: Key) -> bool {
        self.0 & (1 << key as u8) != 0
    }

    /// 1 while only `positive` is held, -1 while only `negative` is, and otherwise 0.
    pub(crate) fn axis(self, negative: Key, positive: Key) -> f32 {
        f32::from(self.holds(positive)) - f32::from(self.holds(negative))
    }
}

#[derive(Clone)]
pub(crate) struct Player {
    pub(crate) name: String,
    pub(crate) color: Color,
    pub(crate) keys: Keys,
    pub(crate) avatar: Option<BodyId>,
    /// Whether their connection has gone, and their avatar is waiting for them.
    away: bool,
    prop: PropId,
}

#[derive(Clone, Default)]
pub(crate) struct Players {
    pub(crate) present: BTreeMap<PlayerId, Player>,
    /// The keys that anyone holds.
    pub(crate) keys: Keys,
}

/// A name as others see it. An empty one becomes a generated one.
pub fn shown_name(player: PlayerId, name: &str) -> String {
    let name: String = name.trim().chars().filter(|letter| !letter.is_control()).take(MAX_NAME_LENGTH).collect();
    if name.is_empty() { format!("Guest {}", player.0 % 1000) } else { name }
}

impl Core {
    pub(crate) fn hold_keys(&mut self, id: PlayerId, down: &[Key]) {
        let players = &mut self.players;
        if let Some(player) = players.present.get_mut(&id) {
            player.keys = Keys(down.iter().fold(0, |bits, &key| bits | 1 << key as u8));
        }
        players.keys = Keys(players.present.values().fold(0, |bits, player| bits | player.keys.0));
    }

    /// Lets a player in, or renames one who is in.
    pub(crate) fn join(&mut self, id: PlayerId, name: &str) {
        let name = shown_name(id, name);
        if let Some(player) = self.players.present.get_mut(&id) {
            (player.name, player.away) = (name, false);
        } else {
            self.report(Event::Joined { player: id, name: name.clone() });
            let color = Color::hex(COLORS[id.0 as usize % COLORS.len()]);
            let player =
                Player { name, color, keys: Keys::default(), avatar: None, away: false, prop: self.props.reserve() };
            self.players.present.insert(id, player);
        }
        self.show_player(id);
    }

    pub(crate) fn mark_away(&mut self, id: PlayerId) {
        self.players.present.entry(id).and_modify(|player| player.away = true);
        self.show_player(id);
    }

    /// Whether some body is this player's own, as an avatar or a part of a figure is.
    pub(crate) fn has_avatar(&self, id: PlayerId) -> bool {
        self.bodies.records().iter().rev().any(|record| record.avatar_of == Some(id))
    }

    pub(crate) fn leave(&mut self, id: PlayerId) {
        if let Some(player) = self.players.present.remove(&id) {
            self.props.remove(player.prop);
            self.remove_bodies(player.avatar.as_slice());
            self.report(Event::Left { player: id, name: player.name });
        }
    }

    pub(crate) fn show_player(&mut self, id: PlayerId) {
        if let Some(Player { name, color, avatar, away, prop, .. }) = self.players.present.get(&id).cloned() {
            self.props.set(prop, Prop::Player(PlayerProp { id, name, color, avatar, away }));
        }
    }
}
