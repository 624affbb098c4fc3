//! Water. The solver is the `ballroom-liquid` crate; this gives it a room's bodies, taps, drains and players.
//!
//! Every room has this effect, since a player may pour anywhere. It holds and does nothing until there is water.

mod bodies;
mod check;
mod hands;
mod picture;
mod pool;
mod stream;

use std::{collections::BTreeMap, sync::Arc};

use ballroom_liquid::Particle;
use ballroom_physics::Bounds;
use ballroom_protocol::{
    Color, PropId,
    command::Command,
    prop::{LiquidProp, Prop, PropData},
    scene::{Drain, Liquid, LiquidState, Scene, WaterTap},
};
use glam::Vec2;

use self::{hands::Hands, picture::Picture, pool::Pool, stream::Outflow};
use super::{CommandResult, Effect, Loaded};
use crate::{
    actor::{Actor, Outcome},
    check::{Checked, Checker},
    core::{HandId, View},
    error::{Invalid, Refusal},
    math::StateHasher,
};

const USUAL_COLOR: Color = Color::hex(0x22b4ff);
/// Taps stop when water covers this share of the room, and players' pouring when theirs covers the second.
const TAPPED_SHARE: f32 = 0.75;
const POURED_SHARE: f32 = 0.3;
/// The particles that there must be budget for, for a pour to be accepted: a few ticks' worth.
const POUR_AHEAD: usize = 32;
/// How near a pointer must be to a tap's mouth, in screen heights.
const HANDLE: f32 = 0.06;
/// The fill at which a pointer is in the water.
const WET: f32 = 0.3;
/// Particles that cost a viewer about as many bytes as a moving body does.
const PARTICLES_PER_BODY: usize = 20;

#[derive(Clone, Default)]
pub(super) struct Liquids(Option<Box<Water>>);

#[derive(Clone)]
struct Water {
    /// The scene's liquids without their state. A particle's tag is the one that it came from, and the last is what
    /// players pour.
    sources: Arc<[Liquid]>,
    taps: Vec<(WaterTap, Outflow)>,
    drains: Vec<Drain>,
    pool: Pool,
    hands: Hands,
    prop: PropId,
    picture: Picture,
}

impl Water {
    fn new(liquids: &[Liquid], taps: &[WaterTap], drains: &[Drain], view: &mut View) -> Result<Self, Invalid> {
        let settings = check::settings(liquids, view.size());
        let count = liquids.iter().map(|liquid| check::particle_count(liquid, settings.spacing)).sum();
        let mut pool = Pool::new(settings, count, view)?;
        let mut sources: Vec<Liquid> = liquids.iter().filter(|liquid| !liquid.poured).map(without_state).collect();
        if sources.is_empty() && !taps.is_empty() {
            sources.push(Liquid::default());
        }
        let color = liquids.iter().find_map(|liquid| liquid.color);
        let (spacing, density) = (Some(settings.spacing), Some(settings.density));
        sources.push(Liquid { poured: true, spacing, density, color, ..Liquid::default() });

        let mut scenes_own = 0..;
        for liquid in liquids {
            let tag = if liquid.poured { sources.len() as u16 - 1 } else { scenes_own.next().unwrap_or_default() };
            let particle = |(&at, &velocity): (&[f32; 2], &[f32; 2])| Particle::new(at.into(), velocity.into(), tag);
            let lattice = check::lattice(liquid, settings.spacing).into();
            pool.fluid.particles.extend(match &liquid.state {
                Some(state) => state.positions.iter().zip(&state.velocities).map(particle).collect(),
                None => stream::block(liquid.position.into(), lattice, settings.spacing, liquid.velocity.into(), tag),
            });
        }
        pool.refresh(view);
        if liquids.iter().any(|liquid| liquid.state.is_none()) {
            pool.fluid.remove_buried();
        }
        let water = Self {
            sources: sources.into(),
            taps: taps.iter().map(|&tap| (tap, Outflow::default())).collect(),
            drains: drains.to_vec(),
            hands: Hands::default(),
            prop: view.props().reserve(),
            picture: Picture::new(&pool.fluid),
            pool,
        };
        water.show(view);
        Ok(water)
    }

    fn show(&self, view: &mut View) {
        let prop = LiquidProp {
            cells: self.pool.fluid.settings().cells().into(),
            color: self.sources.iter().find_map(|liquid| liquid.color).unwrap_or(USUAL_COLOR),
            taps: self.taps.iter().map(|&(tap, _)| tap).collect(),
            drains: self.drains.clone(),
        };
        view.props().set(self.prop, Prop::Liquid(prop));
    }

    fn poured_tag(&self) -> u16 {
        self.sources.len() as u16 - 1
    }

    /// How many particles would cover a share of the room.
    fn particles_in(&self, share: f32) -> usize {
        let settings = self.pool.fluid.settings();
        (share * (settings.size / settings.spacing).element_product()) as usize
    }

    /// How many more particles players may pour.
    fn space_to_pour(&self) -> usize {
        let (particles, tag) = (&self.pool.fluid.particles, self.poured_tag());
        let poured = particles.iter().filter(|particle| particle.tag == tag).count();
        self.particles_in(POURED_SHARE).saturating_sub(poured)
    }

    fn step(&mut self, view: &mut View) {
        let most = self.particles_in(TAPPED_SHARE);
        for (tap, stream) in self.taps.iter_mut().filter(|(tap, _)| tap.on) {
            if self.pool.fluid.particles.len() < most && view.has_tests_left() {
                let new = stream.advance(&self.pool.fluid, tap.position.into(), tap.velocity.into(), tap.width);
                if view.spend(new.len()) {
                    self.pool.add(new, tap.velocity.into(), 0, view);
                }
            }
        }
        let (tag, space) = (self.poured_tag(), if self.hands.pouring.is_empty() { 0 } else { self.space_to_pour() });
        self.hands.step(&mut self.pool, tag, space, view);
        for drain in &self.drains {
            let bounds = Bounds::around(drain.position.into(), Vec2::from(drain.size) / 2.0);
            if !self.pool.is_asleep() && self.pool.may_visit(bounds, view) {
                self.pool.remove(|particle| bounds.contains(particle.position));
            }
        }
        self.pool.step(view);
    }

    /// Removes water at once, even in a pause.
    fn remove(&mut self, view: &mut View, is_doomed: impl Fn(&Particle) -> bool) {
        if self.pool.remove(is_doomed) && view.is_paused() {
            self.pool.refresh(view);
        }
    }

    /// Whether the scene has no water of its own, and none of the players' is left.
    fn is_gone(&self) -> bool {
        let is_dry = self.pool.fluid.particles.is_empty() && self.hands.pouring.is_empty();
        is_dry && self.sources.len() == 1 && self.drains.is_empty()
    }
}

fn without_state(liquid: &Liquid) -> Liquid {
    let &Liquid { position, size, spacing, density, color, velocity, poured, state: _ } = liquid;
    Liquid { position, size, spacing, density, color, velocity, poured, state: None }
}

impl Liquids {
    fn pour(&mut self, view: &mut View, actor: Option<Actor>, at: Vec2, velocity: Option<Vec2>) -> Result<(), Refusal> {
        check::inside("at", at, view.size())?;
        let water = match &mut self.0 {
            Some(water) => water,
            none => {
                check::grid(check::settings(&[], view.size())).map_err(|fault| fault.under("liquids"))?;
                none.insert(Water::new(&[], &[], &[], view)?.into())
            }
        };
        if water.space_to_pour() == 0 {
            return Err(Refusal::quota("poured water may cover 30% of the room; soak some up", None));
        }
        water.pool.reserve(POUR_AHEAD, view)?;
        water.hands.pour(actor.map(|actor| actor.player), at, velocity, view);
        Ok(())
    }
}

impl Effect for Liquids {
    fn check(checker: &Checker) -> Checked {
        check::scene(checker)
    }

    fn check_command(command: &Command) -> Checked {
        check::command(command)
    }

    fn load(scene: &Scene, view: &mut View) -> Loaded<Self> {
        let water = check::has_water(scene).then(|| Water::new(&scene.liquids, &scene.taps, &scene.drains, view));
        Ok(Some(Self(water.transpose().map_err(|fault| fault.under("liquids"))?.map(Box::new))))
    }

    fn export(&self, _: &View, scene: &mut Scene) {
        let Some(water) = &self.0 else { return };
        let mut states = vec![LiquidState::default(); water.sources.len()];
        for particle in &water.pool.fluid.particles {
            let state = &mut states[usize::from(particle.tag)];
            state.positions.push(particle.position.into());
            state.velocities.push(particle.velocity.into());
        }
        let all =
            water.sources.iter().zip(states).filter(|(liquid, state)| !liquid.poured || !state.positions.is_empty());
        scene.liquids = all.map(|(liquid, state)| Liquid { state: Some(state), ..liquid.clone() }).collect();
        (scene.taps, scene.drains) = (water.taps.iter().map(|&(tap, _)| tap).collect(), water.drains.clone());
    }

    fn is_at_rest(&self) -> bool {
        self.0.as_ref().is_none_or(|water| water.pool.is_asleep())
    }

    fn before_step(&mut self, view: &mut View) {
        let Some(water) = self.0.as_mut().filter(|_| !view.is_frozen()) else { return };
        let blasts: Vec<_> = view.air_impulses().iter().copied().filter(|impulse| impulse.outward != 0.0).collect();
        blasts.into_iter().for_each(|blast| water.pool.kick(blast, view));
        water.pool.push_bodies(view);
    }

    fn after_step(&mut self, view: &mut View) {
        if let Some(water) = self.0.as_mut().filter(|_| !view.is_frozen()) {
            water.step(view);
        }
        if let Some(water) = self.0.take_if(|water| water.is_gone()) {
            view.props().remove(water.prop);
            water.pool.release(view);
        }
    }

    fn before_frame(&mut self, _: &mut View) {
        if let Some(water) = &mut self.0
            && std::mem::take(&mut water.pool.has_changed)
        {
            water.picture.update(&mut water.pool.fluid);
        }
    }

    fn data(&self, data: &mut Vec<(PropId, PropData)>) {
        let spraying = self.0.iter().filter(|water| !water.picture.droplets.is_empty());
        data.extend(spraying.map(|water| (water.prop, PropData::Positions(water.picture.droplets.clone()))));
    }

    fn grids(&self, grids: &mut BTreeMap<PropId, Arc<[u8]>>) {
        grids.extend(self.0.iter().map(|water| (water.prop, water.picture.grid.clone())));
    }

    fn traffic(&self) -> usize {
        self.0.as_ref().map_or(0, |water| water.pool.fluid.particles.len() / PARTICLES_PER_BODY)
    }

    fn hash(&self, hasher: &mut StateHasher) {
        let Some(water) = &self.0 else { return };
        let particles = water.pool.fluid.particles.iter();
        hasher.floats(particles.flat_map(|particle| [particle.position, particle.velocity]).flat_map(<[f32; 2]>::from));
        hasher.floats(water.taps.iter().flat_map(|(tap, stream)| [tap.on.into(), stream.phase]));
    }

    /// Any pointer that is down stirs, but only one that begins in the water holds it.
    fn grab(&mut self, _: &mut View, hand: HandId, at: Vec2) -> bool {
        let Some(water) = &mut self.0 else { return false };
        water.hands.stirring.insert(hand, at);
        water.pool.fluid.fill_at(at) > WET
    }

    fn release(&mut self, _: &mut View, hand: HandId) {
        self.0.iter_mut().for_each(|water| _ = water.hands.stirring.remove(&hand));
    }

    fn tap(&mut self, view: &mut View, _: Actor, at: Vec2) -> bool {
        let Some(water) = &mut self.0 else { return false };
        let is_under =
            |tap: &WaterTap| at.distance(tap.position.into()) < HANDLE * view.screen_height() + tap.width / 2.0;
        if let Some((tap, _)) = water.taps.iter_mut().find(|(tap, _)| is_under(tap)) {
            tap.on = !tap.on;
            water.show(view);
            return true;
        }
        let is_on_water = water.pool.fluid.fill_at(at) > WET && view.pick(at).is_none();
        if is_on_water {
            water.pool.kick(hands::splash(at, view), view);
        }
        is_on_water
    }

    fn clear(&mut self, view: &mut View) {
        if let Some(water) = &mut self.0 {
            let tag = water.poured_tag();
            water.hands.pouring.clear();
            water.remove(view, |particle| particle.tag == tag);
        }
    }

    fn command(&mut self, view: &mut View, actor: Option<Actor>, command: &Command) -> CommandResult {
        match *command {
            Command::Pour { at, velocity } => {
                Some(self.pour(view, actor, at.into(), velocity.map(Vec2::from)).map(|()| Outcome::PLAY))
            }
            Command::Soak { at } => {
                if let Some(water) = &mut self.0 {
                    let (tag, takes_any) = (water.poured_tag(), actor.is_none_or(|actor| actor.is_host));
                    let (at, radius) = (Vec2::from(at), hands::SPONGE_RADIUS * view.screen_height());
                    water.remove(view, |particle| {
                        (takes_any || particle.tag == tag) && particle.position.distance_squared(at) < radius * radius
                    });
                }
                Some(Ok(Outcome::PLAY))
            }
            _ => None,
        }
    }
}
