//! The default player. It plays in rounds, each of which is a throw or a spell at the keys, as the scene allows.

use std::f32::consts::TAU;

use glam::Vec2;

use super::{Player, Turn};
use crate::command::{Command, MatchOrder};
use crate::frame::{Frame, SeenBody};
use crate::prop::Prop;
use crate::scene::{Key, Phase};

/// The turns of one round: a grab, the drags, the release and a rest.
const DRAGS: u32 = 10;
const RELEASE: u32 = DRAGS + 1;
const ROUND: u32 = RELEASE + 9;
/// How far each drag moves, in metres: a flick of about 8 m/s.
const STRIDE: f32 = 0.3;
/// Turns between changes of keys, which makes about seven a second.
const KEY_TURNS: u32 = 4;
/// The chance that a key is pressed for no reason.
const STRAY_KEY: f32 = 0.25;

enum Round {
    Rest,
    Throw { hand: Vec2, stride: Vec2 },
    Steer { controls: Vec<Key> },
}

pub struct ScenePlayer {
    random: fastrand::Rng,
    round: Round,
    turn_in_round: u32,
}

impl Player for ScenePlayer {
    fn act(&mut self, turn: &Turn) -> Option<Command> {
        self.turn_in_round = (self.turn_in_round + 1) % ROUND;
        match (self.turn_in_round, &mut self.round) {
            (0, _) => self.start_round(turn),
            (1..=DRAGS, Round::Throw { hand, stride }) => {
                *hand += *stride;
                Some(Command::Drag { to: (*hand).into(), pointer: 0 })
            }
            (RELEASE, Round::Throw { .. }) => Some(Command::Release { pointer: 0, velocity: None }),
            (number, Round::Steer { .. }) if number == ROUND - 1 => Some(Command::Keys { down: Vec::new() }),
            (number, Round::Steer { controls }) if number % KEY_TURNS == 1 => {
                Some(Command::Keys { down: choose_keys(controls, turn, &mut self.random) })
            }
            _ => None,
        }
    }
}

impl ScenePlayer {
    pub fn new(index: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(index as u64);
        // Players that join together start at different times.
        Self { turn_in_round: random.u32(RELEASE + 1..ROUND), round: Round::Rest, random }
    }

    fn start_round(&mut self, Turn { frame, game, .. }: &Turn) -> Option<Command> {
        // The room puts whoever plays into a team, and starts the first match by itself.
        if game.is_some_and(|game| game.phase == Phase::Over) {
            self.round = Round::Rest;
            return Some(Command::Match { order: MatchOrder::Rematch });
        }
        let controls = frame.props.values().find_map(|prop| match &**prop {
            Prop::Scene(scene) => Some(scene.controls.clone()),
            _ => None,
        });
        let target = any_body(frame, &mut self.random, |body| !body.look.fixed && !body.look.untouchable);
        if let Some(controls) = controls.filter(|keys| !keys.is_empty() && (target.is_none() || self.random.bool())) {
            self.round = Round::Steer { controls };
            return None;
        }
        // With no body to throw, a hand still moves cloth, dots and emitters.
        let anywhere = Vec2::new(self.random.f32(), self.random.f32()) * frame.size;
        let hand = target.map_or(anywhere, |body| body.position);
        self.round = Round::Throw { hand, stride: Vec2::from_angle(self.random.f32() * TAU) * STRIDE };
        Some(Command::Grab { at: hand.into(), pointer: 0, id: target.map(|body| body.id) })
    }
}

/// The first suitable body, counting from a random one.
fn any_body<'a>(
    frame: &'a Frame,
    random: &mut fastrand::Rng,
    suits: impl Fn(&SeenBody) -> bool,
) -> Option<SeenBody<'a>> {
    let (before, after) = frame.ids.split_at(random.usize(..frame.ids.len().max(1)));
    after.iter().chain(before).filter_map(|id| frame.body(*id)).find(suits)
}

/// Keys that take the player's avatar, if it has one, towards a loose body; and some others by chance.
fn choose_keys(controls: &[Key], Turn { frame, me, .. }: &Turn, random: &mut fastrand::Rng) -> Vec<Key> {
    let avatar = frame.props.values().find_map(|prop| match &**prop {
        Prop::Player(player) if player.id == *me => Some(player.avatar),
        _ => None,
    });
    let way = avatar.flatten().and_then(|avatar| {
        let target = any_body(frame, random, |body| !body.look.fixed && body.id != avatar)?;
        Some(target.position - frame.body(avatar)?.position)
    });
    let way = way.unwrap_or_default();
    let is_wanted = |key: &Key| match key {
        Key::Left => way.x < 0.0,
        Key::Right => way.x > 0.0,
        Key::Up => way.y > 0.0,
        Key::Down => way.y < 0.0,
        Key::Action => false,
    };
    controls.iter().copied().filter(|key| is_wanted(key) || random.f32() < STRAY_KEY).collect()
}
