//! Who is in the room, and which keys they hold.

use std::{collections::BTreeMap, sync::Arc};

use ballroom_protocol::{
    BodyId, Color, PlayerId, PropId,
    event::Event,
    prop::{Handling, MAX_NAME_LENGTH, PlayerProp, Prop},
    scene::{Key, Scene},
};
use glam::Vec2;

use super::{Core, TriggerCause, TriggerCauseKind};

/// Neighbours in this list are far apart in hue, since players who join one after another take one after another.
const COLORS: [u32; 12] = [
    0xffd166, 0x4cc9f0, 0xff6b9d, 0x7bf1a8, 0xb892ff, 0xff9f5a, 0x5eead4, 0xf87171, 0x93b4ff, 0xd9f36a, 0xf0abfc,
    0xffe8c2,
];

/// A set of keys.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Keys(u8);

impl Keys {
    /// The set of those that are paired with `true`.
    pub(crate) fn of(keys: impl IntoIterator<Item = (Key, bool)>) -> Self {
        Self(keys.into_iter().fold(0, |bits, (key, is_held)| bits | u8::from(is_held) << key as u8))
    }

    pub(crate) fn holds(self, key: Key) -> bool {
        self.0 & (1 << key as u8) != 0
    }

    /// 1 while only `positive` is held, -1 while only `negative` is, and otherwise 0.
    pub(crate) fn axis(self, negative: Key, positive: Key) -> f32 {
        f32::from(self.holds(positive)) - f32::from(self.holds(negative))
    }

    /// The unit vector that the arrows point along, or zero.
    pub(crate) fn heading(self) -> Vec2 {
        Vec2::new(self.axis(Key::Left, Key::Right), self.axis(Key::Down, Key::Up)).normalize_or_zero()
    }
}

#[derive(Clone)]
pub(crate) struct Player {
    pub(crate) name: String,
    pub(crate) color: Color,
    pub(crate) keys: Keys,
    /// Those that have gone down since the last step, so that a press between two steps is not lost.
    pub(super) pressed: Keys,
    pub(crate) avatar: Option<BodyId>,
    /// Their team's place in the scene's list.
    pub(super) team: Option<usize>,
    /// Whether they have given a name or pressed a key, which a referee and a big screen do not.
    pub(crate) is_playing: bool,
    /// Whether their connection has gone, and their avatar is waiting for them.
    pub(crate) away: bool,
    prop: PropId,
}

#[derive(Clone, Default)]
pub(crate) struct Players {
    pub(crate) present: BTreeMap<PlayerId, Player>,
    /// The keys that anyone holds.
    pub(crate) keys: Keys,
    /// The keys that anyone has pressed since the last step.
    pub(super) pressed: Keys,
    pub(super) team_names: Arc<[String]>,
}

impl Players {
    pub(super) fn new(scene: &Scene) -> Self {
        Self { team_names: scene.teams.iter().map(|team| team.name.clone()).collect(), ..Self::default() }
    }

    pub(super) fn forget_presses(&mut self) {
        if std::mem::take(&mut self.pressed) != Keys::default() {
            self.present.values_mut().for_each(|player| player.pressed = Keys::default());
        }
    }
}

fn own_color(id: PlayerId) -> Color {
    Color::hex(COLORS[id.0 as usize % COLORS.len()])
}

/// A name as others see it. An empty one becomes a generated one.
pub fn shown_name(player: PlayerId, name: &str) -> String {
    let name: String = name.trim().chars().filter(|letter| !letter.is_control()).take(MAX_NAME_LENGTH).collect();
    if name.is_empty() { format!("Guest {}", player.0 % 1000) } else { name }
}

impl Core {
    pub(crate) fn hold_keys(&mut self, id: PlayerId, down: &[Key]) {
        let (players, keys) = (&mut self.players, Keys::of(down.iter().map(|&key| (key, true))));
        let mut pressed = Keys::default();
        if let Some(player) = players.present.get_mut(&id) {
            // What is pressed while nothing moves must not act later.
            pressed = Keys(if self.paused || self.is_frozen { 0 } else { keys.0 & !player.keys.0 });
            (player.keys, player.pressed.0) = (keys, player.pressed.0 | pressed.0);
            player.is_playing |= !down.is_empty();
        }
        players.keys = Keys(players.present.values().fold(0, |bits, player| bits | player.keys.0));
        players.pressed.0 |= pressed.0;
        for &key in Key::ALL.iter().filter(|&&key| pressed.holds(key)) {
            self.note_cause(TriggerCause {
                kind: TriggerCauseKind::Key(key),
                credit: self.credit_of_player(id),
                impulse: 0.0,
            });
        }
    }

    pub(super) fn set_team(&mut self, id: PlayerId, team: Option<(usize, Color)>) {
        let (team, color) = (team.map(|(team, _)| team), team.map_or(own_color(id), |(_, color)| color));
        if let Some(player) = self.players.present.get_mut(&id).filter(|player| player.team != team) {
            (player.team, player.color) = (team, color);
            self.show_player(id);
        }
    }

    /// Lets a player in, or renames one who is in.
    pub(crate) fn join(&mut self, id: PlayerId, name: &str) {
        let (is_playing, name) = (!name.is_empty(), shown_name(id, name));
        if let Some(player) = self.players.present.get_mut(&id) {
            (player.name, player.away) = (name, false);
            player.is_playing |= is_playing;
        } else {
            self.report(Event::Joined { player: id, name: name.clone() });
            let (color, keys, prop) = (own_color(id), Keys::default(), self.props.reserve());
            let player =
                Player { name, color, keys, pressed: keys, avatar: None, team: None, is_playing, away: false, prop };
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
            let handling = avatar.and_then(|id| self.bodies.get(id)).and_then(|record| {
                Some(Handling {
                    steer: record.body.steer?,
                    drag: record.body.drag,
                    gravity_scale: record.body.gravity_scale,
                })
            });
            self.props.set(prop, Prop::Player(PlayerProp { id, name, color, avatar, away, handling }));
        }
    }
}
