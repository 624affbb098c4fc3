//! One figure: what its player wants, which clips that blends, and whether it has gone limp.

use ballroom_protocol::{
    Color, PlayerId,
    scene::{Clip, ExtraState, Key},
};
use glam::Vec2;

use super::{limbs::Limbs, rig::Rig};
use crate::{
    core::{Keys, View},
    math::{StateHasher, TICK, square, ticks, wrap_angle},
};

/// Seconds in which one clip gives way to another.
const BLEND: f32 = 0.18;
/// Seconds in which a figure reaches a running speed.
const RUN_UP: f32 = 0.3;
/// Ticks for which a hand must hold a figure before it goes limp, so that a tap does not fell it.
const LIMP_AFTER: u32 = ticks(0.15) as u32;
/// Seconds that it lies after it is let go and has landed, and that it then takes to get up.
const LYING: f32 = 1.3;
const RISING: f32 = 1.0;
/// Ticks off the ground after which it counts as airborne: longer than the flight of a running stride.
const AIRBORNE: u32 = ticks(0.22) as u32;
/// A figure that nobody steers turns round if it takes this many ticks to go as far as its gait should in these seconds.
const TURN_ROUND_AFTER: u32 = ticks(0.6) as u32;
const LEAST_PROGRESS: f32 = 0.15;
/// The colour of the figures that belong to nobody.
const IVORY: Color = Color::hex(0xe8e2d4);

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Gait {
    Idle,
    Walk,
    Run,
}

#[derive(Clone)]
pub(super) struct Figure {
    pub(super) player: Option<PlayerId>,
    pub(super) limbs: Limbs,
    /// The gait that taps have chosen. It keeps going with no key held.
    gait: Gait,
    /// 1 for right and -1 for left.
    facing: f32,
    /// How much of the idle, walk, run and jump clips shows.
    weights: [f32; 4],
    /// How far through a stride it is. Walking and running share it, so the feet keep their rhythm in a blend.
    stride: f32,
    /// It has muscles while this is above 0, and its full strength at 1.
    strength: f32,
    held_ticks: u32,
    air_ticks: u32,
    /// Ticks since it last made progress, and how far along the room it then was.
    blocked_ticks: u32,
    progress: f32,
}

impl Figure {
    pub(super) fn new(rig: &Rig, player: Option<PlayerId>, view: &mut View) -> Option<Self> {
        let at = Vec2::from(rig.settings.position) + Vec2::X * view.random().around_zero(rig.settings.spread);
        let at = at.clamp(Vec2::ZERO, view.size());
        let facing = if player.is_some() { 1.0 } else { view.random().pick(&[-1.0, 1.0]) };
        let angles = rig.angles(&rig.sample(&rig.settings.clips.idle, 0.0, true), facing);
        let color = player.and_then(|player| view.player(player)).map_or(IVORY, |player| player.color);
        Some(Self {
            player,
            limbs: Limbs::add(rig, at, &angles, color, player.unwrap_or_default(), view)?,
            gait: if player.is_some() { Gait::Idle } else { Gait::Walk },
            facing,
            weights: [1.0, 0.0, 0.0, 0.0],
            stride: 0.0,
            strength: 1.0,
            held_ticks: 0,
            air_ticks: 0,
            blocked_ticks: 0,
            progress: at.x,
        })
    }

    pub(super) fn export(&self, view: &View) -> ExtraState {
        let Self { facing, stride, weights, strength, .. } = *self;
        ExtraState { bones: self.limbs.export(view), left: facing < 0.0, stride, blend: weights, strength }
    }

    pub(super) fn resume(&mut self, state: &ExtraState, view: &mut View) {
        self.limbs.place(&state.bones, view);
        self.facing = if state.left { -1.0 } else { 1.0 };
        (self.stride, self.weights, self.strength) = (state.stride, state.blend, state.strength);
    }

    pub(super) fn change_gait(&mut self) {
        self.gait = match self.gait {
            Gait::Idle => Gait::Walk,
            Gait::Walk => Gait::Run,
            Gait::Run => Gait::Idle,
        };
    }

    pub(super) fn step(&mut self, rig: &Rig, view: &mut View) {
        let player = self.player.and_then(|player| view.player(player));
        let (keys, label) =
            (player.map(|player| player.keys), player.map(|player| (player.name.clone(), player.color)));
        if let Some((name, color)) = label {
            view.show_label(self.limbs.id(rig.highest), name, Some(color));
        }
        self.air_ticks = if self.limbs.is_grounded(rig, view) { 0 } else { self.air_ticks.saturating_add(1) };
        self.held_ticks = if self.limbs.is_held(view) { self.held_ticks.saturating_add(1) } else { 0 };
        if self.held_ticks > LIMP_AFTER {
            self.strength = -LYING / RISING;
        } else if self.air_ticks < AIRBORNE || self.strength > 0.0 || self.limbs.motion(view).1.length() < 1.0 {
            self.strength = (self.strength + TICK / RISING).min(1.0);
        }
        if self.strength > 0.0 {
            self.act(rig, keys.unwrap_or_default(), view);
        } else {
            self.limbs.dangle(rig, self.facing, view);
        }
    }

    fn act(&mut self, rig: &Rig, keys: Keys, view: &mut View) {
        let clips = &rig.settings.clips;
        let (centre, mut velocity) = self.limbs.motion(view);
        let steering = keys.axis(Key::Left, Key::Right);
        if keys.holds(Key::Down) {
            self.gait = Gait::Idle;
        }
        let gait = match self.gait {
            _ if self.strength < 1.0 => Gait::Idle,
            Gait::Idle if steering != 0.0 => Gait::Walk,
            gait => gait,
        };
        let speed = [&clips.idle, &clips.walk, &clips.run][gait as usize].speed;
        // Its velocity would not tell, since each stride against a wall pushes it off and brings it back.
        let is_blocked = (centre.x - self.progress).abs() < LEAST_PROGRESS * speed && gait != Gait::Idle;
        (self.blocked_ticks, self.progress) =
            if is_blocked && steering == 0.0 { (self.blocked_ticks + 1, self.progress) } else { (0, centre.x) };
        if steering != 0.0 {
            self.facing = steering;
        } else if self.blocked_ticks > TURN_ROUND_AFTER {
            (self.facing, self.blocked_ticks) = (-self.facing, 0);
        }
        let most = clips.run.speed.max(clips.walk.speed) / RUN_UP * TICK;
        velocity.x += (self.facing * speed - velocity.x).clamp(-most, most);
        if keys.holds(Key::Up)
            && self.air_ticks < AIRBORNE
            && self.strength == 1.0
            && velocity.y < 0.5 * rig.settings.jump_speed
        {
            (velocity.y, self.air_ticks) = (rig.settings.jump_speed, AIRBORNE);
        }
        let playing = if self.air_ticks >= AIRBORNE { 3 } else { gait as usize };
        let turns = self.blend(rig, playing, view.tick());
        self.limbs.pose(rig, &rig.angles(&turns, self.facing), velocity, square(self.strength), view);
    }

    /// Fades towards one clip, and returns each bone's turn from rest in the mixture.
    fn blend(&mut self, rig: &Rig, playing: usize, tick: u64) -> Vec<f32> {
        for (clip, weight) in self.weights.iter_mut().enumerate() {
            *weight = (*weight + TICK / BLEND * if clip == playing { 1.0 } else { -1.0 }).clamp(0.0, 1.0);
        }
        let (clips, [_, walk, run, _]) = (&rig.settings.clips, self.weights);
        let pace = (walk / clips.walk.seconds + run / clips.run.seconds) / (walk + run).max(f32::EPSILON);
        self.stride = (self.stride + pace * TICK).fract();
        let breath = (tick % ticks(clips.idle.seconds)) as f32 * TICK / clips.idle.seconds;
        let flight = self.air_ticks.saturating_sub(AIRBORNE) as f32 * TICK / clips.jump.seconds;
        let layers: [(&Clip, f32, bool); 4] = [
            (&clips.idle, breath, true),
            (&clips.walk, self.stride, true),
            (&clips.run, self.stride, true),
            (&clips.jump, flight, false),
        ];
        let (mut turns, mut total) = (vec![0.0; rig.parents.len()], 0.0);
        for ((clip, share, loops), weight) in layers.into_iter().zip(self.weights).filter(|(_, weight)| *weight > 0.0) {
            total += weight;
            for (turn, own) in turns.iter_mut().zip(rig.sample(clip, share, loops)) {
                *turn += wrap_angle(own - *turn) * weight / total;
            }
        }
        turns
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.words([self.gait as u64]);
        hasher.floats([self.facing, self.stride, self.strength]);
    }
}
