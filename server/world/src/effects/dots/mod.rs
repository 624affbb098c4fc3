//! Dots that make a picture, flee from pointers, and find their way home.

mod check;

use std::{f32::consts::TAU, sync::Arc};

use ballroom_protocol::{
    PlayerId, PropId,
    command::Command,
    prop::{DotsProp, Prop, PropData},
    scene::{self, Scene},
};
use glam::Vec2;

use super::{CommandResult, Effect, Loaded, Transients};
use crate::{
    actor::{Actor, Outcome},
    budget::Usage,
    check::{Checked, Checker},
    core::{AirImpulse, Nearby, View, bounds_of},
    error::Refusal,
    math::{StateHasher, TICK, square, ticks},
    moderation::Moderation,
    shapes::is_solid_cell,
};

/// The memory of one dot, and how many dots take as much work as a circle.
const DOT_BYTES: usize = 32;
const DOTS_PER_CIRCLE: usize = 12;
/// How far a pointer repels dots, in screen heights.
const REPULSION_RADIUS: f32 = 0.13;
/// The acceleration away from a pointer, at the pointer, in screen heights a second squared.
const REPULSION: f32 = 14.0;
/// The reach of a tap's blast, in screen heights, and its speed, in screen heights a second.
const TAP_RADIUS: f32 = 0.45;
const TAP_SPEED: f32 = 3.0;
/// The share of its speed that a dot keeps when it bounces.
const BOUNCE: f32 = 0.8;
/// A dot's radius, in cells.
const RADIUS: f32 = 0.44;
/// Dots that are tested against an impulse of the air together.
const GROUP: usize = 64;
/// The least time between new pictures, each of which is sent to everyone and stored.
const SPELLING_PAUSE: u64 = ticks(0.5);
/// Metres a second. Left alone, a resting dot's velocity would shrink into numbers that processors are slow at.
const REST_SPEED: f32 = 1e-5;

#[derive(Clone)]
pub(super) struct Dots {
    pictures: Vec<Picture>,
    next_spelling: u64,
    /// The guest who spelled the first picture, and its rows before any guest did.
    guests_word: Option<(PlayerId, Vec<String>)>,
}

/// One picture. Its dots go column by column, so a dot's place in the list gives its colour.
#[derive(Clone)]
struct Picture {
    settings: Arc<scene::Dots>,
    prop: PropId,
    radius: f32,
    homes: Arc<[Vec2]>,
    positions: Vec<Vec2>,
    velocities: Vec<Vec2>,
}

impl Dots {
    fn spell(&mut self, view: &mut View, actor: Option<Actor>, rows: &[String]) -> Result<Outcome, Refusal> {
        if view.tick() < self.next_spelling && !view.is_paused() {
            let wait = (self.next_spelling - view.tick()) as f32 * TICK;
            return Err(Refusal::quota("the dots have only just been given a word", Some(wait)));
        }
        let old = self.pictures[0].settings.clone();
        view.grow(usage(&old.rows), usage(rows))?;
        self.next_spelling = view.tick() + SPELLING_PAUSE;
        let before = self.guests_word.take().map_or_else(|| old.rows.clone(), |(_, rows)| rows);
        self.guests_word = actor.filter(|actor| !actor.is_host).map(|guest| (guest.person, before));
        self.rearrange(view, rows);
        Ok(Outcome::EDIT)
    }

    /// Sends the first picture's dots to new homes, adding or dropping some as needed.
    fn rearrange(&mut self, view: &mut View, rows: &[String]) {
        let old = &self.pictures[0];
        let mut new =
            Picture::new(scene::Dots { rows: rows.to_vec(), ..scene::Dots::clone(&old.settings) }, old.prop, view);
        let (count, speed) = (new.homes.len(), 0.5 * view.screen_height());
        for index in 0..count {
            new.positions[index] = old.positions[index * old.positions.len() / count];
            new.velocities[index] = view.random().direction() * view.random().within([0.0, speed]);
        }
        self.pictures[0] = new;
    }
}

impl Picture {
    fn new(settings: scene::Dots, prop: PropId, view: &mut View) -> Self {
        let mut cells: Vec<(usize, usize)> = (settings.rows.iter().enumerate())
            .flat_map(|(y, row)| {
                row.chars().enumerate().filter(|&(_, cell)| is_solid_cell(cell)).map(move |(x, _)| (x, y))
            })
            .collect();
        cells.sort_unstable();
        let cells: Vec<Vec2> = cells.into_iter().map(|(x, y)| Vec2::new(x as f32, -(y as f32))).collect();
        let ink = bounds_of(&cells, 0.5);
        let cell = (Vec2::from(settings.size) / (ink.max - ink.min)).min_element();
        let home = |&place: &Vec2| Vec2::from(settings.position) + (place - ink.min.midpoint(ink.max)) * cell;
        let homes: Vec<Vec2> = cells.iter().map(home).collect();
        let radius = RADIUS * cell;
        view.props().set(prop, Prop::Dots(DotsProp { radius, colors: settings.colors.clone() }));
        let (positions, velocities) = (homes.clone(), vec![Vec2::ZERO; homes.len()]);
        Self { settings: settings.into(), prop, radius, homes: homes.into(), positions, velocities }
    }

    fn feel(&mut self, impulses: &[AirImpulse], view: &mut View) {
        if impulses.is_empty() {
            return;
        }
        let groups = self.positions.chunks(GROUP).zip(self.velocities.chunks_mut(GROUP));
        for (group, (positions, velocities)) in groups.enumerate() {
            let (area, mut tests) = (bounds_of(positions, 0.0), impulses.len());
            for impulse in impulses.iter().filter(|impulse| impulse.reaches(area.min, area.max)) {
                tests += GROUP;
                for (index, (&position, velocity)) in positions.iter().zip(&mut *velocities).enumerate() {
                    *velocity += impulse.kick_at(position) * sensitivity(group * GROUP + index);
                }
            }
            if !view.spend(tests) {
                return;
            }
        }
    }

    fn fly_home(&mut self, size: Vec2) {
        let rate = TAU * self.settings.frequency;
        // An implicit step, which no frequency can make unstable.
        let kept = (1.0 + 2.0 * self.settings.damping * rate * TICK + square(rate * TICK)).recip();
        let (low, high) = (Vec2::splat(self.radius).min(size / 2.0), (size - self.radius).max(size / 2.0));
        for ((position, velocity), &home) in self.positions.iter_mut().zip(&mut self.velocities).zip(&*self.homes) {
            let free = (*velocity + (home - *position) * (rate * rate * TICK)) * kept;
            let next = *position + free * TICK;
            *position = next.max(low).min(high);
            let bounced = Vec2::select(next.cmpeq(*position), free, free * -BOUNCE);
            *velocity = Vec2::select(bounced.abs().cmplt(Vec2::splat(REST_SPEED)), Vec2::ZERO, bounced);
        }
    }

    fn bounce_off_bodies(&mut self, view: &mut View) {
        let nearby = Nearby::find(view, &self.positions, self.radius, 1, &[]);
        for (index, obstacle) in nearby.pairs {
            let (position, velocity) = (&mut self.positions[index], &mut self.velocities[index]);
            let obstacle = &nearby.obstacles[obstacle];
            if let Some((normal, depth)) = obstacle.penetration(*position, self.radius) {
                *position += normal * depth;
                let closing = (obstacle.velocity_at(*position) - *velocity).dot(normal).max(0.0);
                *velocity += normal * closing * (1.0 + BOUNCE * sensitivity(index) / 1.5);
            }
        }
    }
}

/// From 0.5 to 1.5, so that neighbours scatter instead of moving as one sheet.
fn sensitivity(index: usize) -> f32 {
    0.5 + ((index as u32).wrapping_mul(0x9e37_79b9) >> 24) as f32 / 255.0
}

fn usage(rows: &[String]) -> Usage {
    let (dots, text) = (check::dot_count(rows), rows.iter().map(|row| size_of::<String>() + row.len()).sum::<usize>());
    Usage { bytes: dots * DOT_BYTES + text, work: dots / DOTS_PER_CIRCLE }
}

impl Effect for Dots {
    fn check(checker: &Checker) -> Checked {
        check::dots(checker)
    }

    fn load(scene: &Scene, view: &mut View) -> Loaded<Self> {
        let mut pictures = Vec::new();
        for (index, dots) in scene.dots.iter().enumerate() {
            view.allocate(Usage::default(), usage(&dots.rows)).map_err(|fault| fault.under_item("dots", index))?;
            pictures.push(Picture::new(dots.clone(), view.props().reserve(), view));
        }
        Ok((!pictures.is_empty()).then_some(Self { pictures, next_spelling: 0, guests_word: None }))
    }

    fn check_command(command: &Command) -> Checked {
        if let Command::Spell { rows } = command { check::spelling(rows) } else { Ok(()) }
    }

    fn export(&self, _: &View, scene: &mut Scene) {
        scene.dots = self.pictures.iter().map(|picture| scene::Dots::clone(&picture.settings)).collect();
    }

    fn is_at_rest(&self) -> bool {
        true
    }

    fn save(&self, _: &View, transients: &mut Transients) {
        transients.authors.word = self.guests_word.clone();
    }

    fn restore(&mut self, _: &mut View, transients: &Transients) {
        self.guests_word = transients.authors.word.clone();
    }

    fn moderate(&mut self, view: &mut View, moderation: &Moderation) {
        let Some((_, rows)) = self.guests_word.take_if(|(guest, _)| moderation.mutes_guest(*guest)) else { return };
        // The word must go even if the budget has no space for the one before it.
        let fits = view.allocate(usage(&self.pictures[0].settings.rows), usage(&rows)).is_ok();
        self.rearrange(view, &if fits { rows } else { vec!["#".into()] });
        // In a pause the dots would not fly home.
        self.pictures[0].positions = self.pictures[0].homes.to_vec();
    }

    fn before_step(&mut self, view: &mut View) {
        let screen = view.screen_height();
        let (radius, outward) = (REPULSION_RADIUS * screen, REPULSION * screen * TICK);
        let repulsion = |centre| AirImpulse { centre, radius, outward, onward: Vec2::ZERO };
        let impulses: Vec<AirImpulse> =
            view.hand_positions().map(repulsion).chain(view.air_impulses().iter().copied()).collect();
        self.pictures.iter_mut().for_each(|picture| picture.feel(&impulses, view));
    }

    fn after_step(&mut self, view: &mut View) {
        for picture in &mut self.pictures {
            picture.fly_home(view.size());
            picture.bounce_off_bodies(view);
        }
    }

    fn data(&self, data: &mut Vec<(PropId, PropData)>) {
        data.extend(self.pictures.iter().map(|picture| (picture.prop, PropData::Positions(picture.positions.clone()))));
    }

    fn hash(&self, hasher: &mut StateHasher) {
        let all = self.pictures.iter().flat_map(|picture| picture.positions.iter().chain(&picture.velocities));
        hasher.floats(all.flat_map(Vec2::to_array));
    }

    /// A tap among the dots blows them apart.
    fn tap(&mut self, view: &mut View, _: Actor, at: Vec2) -> bool {
        let screen = view.screen_height();
        let is_near = |dot: &Vec2| dot.distance(at) < REPULSION_RADIUS * screen;
        let hit = self.pictures.iter().any(|picture| picture.homes.iter().any(is_near)) && view.pick(at).is_none();
        if hit {
            let blast =
                AirImpulse { centre: at, radius: TAP_RADIUS * screen, outward: TAP_SPEED * screen, onward: Vec2::ZERO };
            self.pictures.iter_mut().for_each(|picture| picture.feel(&[blast], view));
        }
        hit
    }

    fn command(&mut self, view: &mut View, actor: Option<Actor>, command: &Command) -> CommandResult {
        let Command::Spell { rows } = command else { return None };
        Some(self.spell(view, actor, rows))
    }
}
