//! Dots that make a picture, flee from pointers, and find their way home.

use std::{collections::BTreeMap, f32::consts::TAU, hash::DefaultHasher, sync::Arc};

use ballroom_protocol::{
    PropId,
    command::Command,
    prop::{DotsProp, Prop},
    scene::{self, Scene},
};
use glam::Vec2;

use super::{
    Effect, hash_floats,
    obstacles::{Nearby, bounds},
};
use crate::{Actor, Outcome, Refusal, TICK, air::Puff, hands::HandId, room::Room, shapes::is_solid_cell, ticks};

/// How far a pointer's fright reaches, in screen heights.
const FRIGHT_RADIUS: f32 = 0.13;
/// The acceleration away from a pointer, at the pointer, in screen heights a second squared.
const FRIGHT: f32 = 14.0;
/// The reach of a tap's blast, in screen heights, and its speed, in screen heights a second.
const TAP_RADIUS: f32 = 0.45;
const TAP_SPEED: f32 = 3.0;
/// The share of its speed that a dot keeps when it bounces.
const BOUNCE: f32 = 0.8;
/// A dot's radius, in cells.
const RADIUS: f32 = 0.44;
/// Dots that are tested against a puff together.
const GROUP: usize = 64;
/// The least time between new pictures, each of which is sent to everyone and stored.
const SPELLING_PAUSE: u64 = ticks(0.5);
/// Metres a second. Left alone, a resting dot's velocity would shrink into numbers that processors are slow at.
const STILL: f32 = 1e-5;

#[derive(Clone)]
pub(super) struct Dots {
    swarms: Vec<Swarm>,
    next_spelling: u64,
}

/// One picture. Its dots go column by column, so a dot's place in the list gives its colour.
#[derive(Clone)]
struct Swarm {
    settings: Arc<scene::Dots>,
    prop: PropId,
    radius: f32,
    homes: Arc<[Vec2]>,
    positions: Vec<Vec2>,
    velocities: Vec<Vec2>,
}

impl Dots {
    pub(super) fn load(scene: &Scene, room: &mut Room) -> Option<Self> {
        let swarms = scene.dots.iter().map(|dots| Swarm::new(dots.clone(), room.props.reserve(), room));
        Some(Self { swarms: swarms.collect(), next_spelling: 0 }).filter(|dots| !dots.swarms.is_empty())
    }

    /// Sends the first picture's dots to new homes, adding or dropping some as needed.
    fn spell(&mut self, room: &mut Room, rows: &[String]) -> Result<Outcome, Refusal> {
        if room.tick < self.next_spelling && !room.paused {
            let wait = (self.next_spelling - room.tick) as f32 * TICK;
            return Err(Refusal::quota("the dots have only just been given a word", Some(wait)));
        }
        self.next_spelling = room.tick + SPELLING_PAUSE;
        let old = &self.swarms[0];
        let mut new =
            Swarm::new(scene::Dots { rows: rows.to_vec(), ..scene::Dots::clone(&old.settings) }, old.prop, room);
        let (count, speed) = (new.homes.len(), 0.5 * room.stage.screen_height());
        for index in 0..count {
            new.positions[index] = old.positions[index * old.positions.len() / count];
            new.velocities[index] = room.random.direction() * room.random.within([0.0, speed]);
        }
        self.swarms[0] = new;
        Ok(Outcome::EDIT)
    }
}

impl Swarm {
    fn new(settings: scene::Dots, prop: PropId, room: &mut Room) -> Self {
        let mut cells: Vec<(usize, usize)> = (settings.rows.iter().enumerate())
            .flat_map(|(y, row)| {
                row.chars().enumerate().filter(|&(_, cell)| is_solid_cell(cell)).map(move |(x, _)| (x, y))
            })
            .collect();
        cells.sort_unstable();
        let cells: Vec<Vec2> = cells.into_iter().map(|(x, y)| Vec2::new(x as f32, -(y as f32))).collect();
        let ink = bounds(&cells, 0.5);
        let cell = (Vec2::from(settings.size) / (ink.max - ink.min)).min_element();
        let home = |&place: &Vec2| Vec2::from(settings.position) + (place - ink.min.midpoint(ink.max)) * cell;
        let homes: Vec<Vec2> = cells.iter().map(home).collect();
        let radius = RADIUS * cell;
        room.props.set(prop, Prop::Dots(DotsProp { radius, colors: settings.colors.clone() }));
        let (positions, velocities) = (homes.clone(), vec![Vec2::ZERO; homes.len()]);
        Self { settings: settings.into(), prop, radius, homes: homes.into(), positions, velocities }
    }

    fn feel(&mut self, puffs: &[Puff]) {
        if puffs.is_empty() {
            return;
        }
        for (group, (positions, velocities)) in
            self.positions.chunks(GROUP).zip(self.velocities.chunks_mut(GROUP)).enumerate()
        {
            let area = bounds(positions, 0.0);
            for puff in puffs.iter().filter(|puff| puff.reaches(area.min, area.max)) {
                for (index, (&position, velocity)) in positions.iter().zip(&mut *velocities).enumerate() {
                    *velocity += puff.kick_at(position) * shyness(group * GROUP + index);
                }
            }
        }
    }

    fn fly_home(&mut self, size: Vec2) {
        let rate = TAU * self.settings.frequency;
        // An implicit step, which no frequency can make unstable.
        let kept = (1.0 + 2.0 * self.settings.damping * rate * TICK + (rate * TICK).powi(2)).recip();
        let (low, high) = (Vec2::splat(self.radius).min(size / 2.0), (size - self.radius).max(size / 2.0));
        for ((position, velocity), &home) in self.positions.iter_mut().zip(&mut self.velocities).zip(&*self.homes) {
            let free = (*velocity + (home - *position) * (rate * rate * TICK)) * kept;
            let next = *position + free * TICK;
            *position = next.max(low).min(high);
            let bounced = Vec2::select(next.cmpeq(*position), free, free * -BOUNCE);
            *velocity = Vec2::select(bounced.abs().cmplt(Vec2::splat(STILL)), Vec2::ZERO, bounced);
        }
    }

    fn bounce_off_bodies(&mut self, room: &mut Room) {
        let nearby = Nearby::find(room, &self.positions, self.radius, |_| true);
        for (index, obstacle) in nearby.pairs {
            let (position, velocity) = (&mut self.positions[index], &mut self.velocities[index]);
            let obstacle = &nearby.obstacles[obstacle];
            if let Some((normal, depth)) = obstacle.way_out(*position, self.radius) {
                *position += normal * depth;
                let closing = (obstacle.velocity_at(*position) - *velocity).dot(normal).max(0.0);
                *velocity += normal * closing * (1.0 + BOUNCE * shyness(index) / 1.5);
            }
        }
    }
}

/// From 0.5 to 1.5, so that neighbours scatter instead of moving as one sheet.
fn shyness(index: usize) -> f32 {
    0.5 + ((index as u32).wrapping_mul(0x9e37_79b9) >> 24) as f32 / 255.0
}

impl Effect for Dots {
    fn export(&self, _: &Room, scene: &mut Scene) {
        scene.dots = self.swarms.iter().map(|swarm| scene::Dots::clone(&swarm.settings)).collect();
    }

    fn before_step(&mut self, room: &mut Room) {
        let screen = room.stage.screen_height();
        let (radius, outward) = (FRIGHT_RADIUS * screen, FRIGHT * screen * TICK);
        let fright = |(_, centre): (HandId, Vec2)| Puff { centre, radius, outward, onward: Vec2::ZERO };
        let puffs: Vec<Puff> = room.hands.positions().map(fright).chain(room.air.puffs.iter().copied()).collect();
        self.swarms.iter_mut().for_each(|swarm| swarm.feel(&puffs));
    }

    fn after_step(&mut self, room: &mut Room) {
        for swarm in &mut self.swarms {
            swarm.fly_home(room.stage.size());
            swarm.bounce_off_bodies(room);
        }
    }

    fn points(&self, points: &mut BTreeMap<PropId, Vec<Vec2>>) {
        points.extend(self.swarms.iter().map(|swarm| (swarm.prop, swarm.positions.clone())));
    }

    fn weight(&self) -> usize {
        self.swarms.iter().map(|swarm| swarm.positions.len() / 12).sum()
    }

    fn hash(&self, hasher: &mut DefaultHasher) {
        let all = self.swarms.iter().flat_map(|swarm| swarm.positions.iter().chain(&swarm.velocities));
        hash_floats(all.flat_map(Vec2::to_array), hasher);
    }

    /// A tap among the dots blows them apart.
    fn tap(&mut self, room: &mut Room, _: Actor, at: Vec2) -> bool {
        let screen = room.stage.screen_height();
        let is_near = |dot: &Vec2| dot.distance(at) < FRIGHT_RADIUS * screen;
        let hit = self.swarms.iter().any(|swarm| swarm.homes.iter().any(is_near)) && room.pick(at, None).is_none();
        if hit {
            let blast =
                Puff { centre: at, radius: TAP_RADIUS * screen, outward: TAP_SPEED * screen, onward: Vec2::ZERO };
            self.swarms.iter_mut().for_each(|swarm| swarm.feel(&[blast]));
        }
        hit
    }

    fn command(&mut self, room: &mut Room, _: Actor, command: &Command) -> Option<Result<Outcome, Refusal>> {
        let Command::Spell { rows } = command else { return None };
        Some(self.spell(room, rows))
    }
}
