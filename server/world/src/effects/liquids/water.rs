//! A room's water with all that adds and removes it: the scene's liquids, taps and drains, and the players.

use std::sync::Arc;

use ballroom_liquid::Particle;
use ballroom_physics::Bounds;
use ballroom_protocol::{
    Color, PlayerId, PropId,
    prop::{LiquidProp, Prop},
    scene::{Drain, Liquid, LiquidState, Scene, WaterTap},
};
use glam::Vec2;

use super::{
    check,
    hands::Hands,
    picture::Picture,
    pool::Pool,
    pourers::Pourers,
    stream::{self, Outflow},
};
use crate::{
    actor::Actor,
    core::View,
    error::{Invalid, Refusal},
};

const USUAL_COLOR: Color = Color::hex(0x22b4ff);
/// Taps stop when water covers this share of the room, and players' pouring when theirs covers the second.
const TAPPED_SHARE: f32 = 0.75;
const POURED_SHARE: f32 = 0.3;
/// The particles that there must be budget for, for a pour to be accepted: a few ticks' worth.
const POUR_AHEAD: usize = 32;

#[derive(Clone)]
pub(super) struct Water {
    /// The scene's liquids without their state. A particle's tag is the one that it came from. The last is what
    /// players pour, which has all the tags from there on.
    sources: Arc<[Liquid]>,
    pub(super) taps: Vec<(WaterTap, Outflow)>,
    drains: Vec<Drain>,
    pub(super) pool: Pool,
    pub(super) hands: Hands,
    pub(super) pourers: Pourers,
    pub(super) prop: PropId,
    pub(super) picture: Picture,
}

impl Water {
    pub(super) fn new(
        liquids: &[Liquid],
        taps: &[WaterTap],
        drains: &[Drain],
        view: &mut View,
    ) -> Result<Self, Invalid> {
        let settings = check::settings(liquids, view.size());
        let count: usize = liquids.iter().map(|liquid| check::particle_count(liquid, settings.spacing)).sum();
        // A first pour that cannot be afforded must be refused here, before it has changed anything.
        let mut pool = Pool::new(settings, count.max(POUR_AHEAD), view)?;
        let mut sources: Vec<Liquid> = liquids.iter().filter(|liquid| !liquid.poured).map(without_state).collect();
        if sources.is_empty() && !taps.is_empty() {
            sources.push(Liquid::default());
        }
        let color = color_of(liquids);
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
            pourers: Pourers::new(sources.len() as u16 - 1),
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

    pub(super) fn show(&self, view: &mut View) {
        let prop = LiquidProp {
            cells: self.pool.fluid.settings().cells().into(),
            color: color_of(&self.sources).unwrap_or(USUAL_COLOR),
            taps: self.taps.iter().map(|&(tap, _)| tap).collect(),
            drains: self.drains.clone(),
        };
        view.props().set(self.prop, Prop::Liquid(prop));
    }

    pub(super) fn export(&self, scene: &mut Scene) {
        let last_source = self.sources.len() - 1;
        let (mut states, mut poured) = (vec![LiquidState::default(); self.sources.len()], Vec::new());
        let mut add = |particle: &Particle| {
            let state = &mut states[usize::from(particle.tag).min(last_source)];
            state.positions.push(particle.position.into());
            state.velocities.push(particle.velocity.into());
        };
        for particle in &self.pool.fluid.particles {
            if self.is_poured(particle.tag) { poured.push(particle) } else { add(particle) }
        }
        poured.sort_by_key(|particle| particle.tag);
        poured.iter().copied().for_each(add);

        // The poured liquid is left out if it holds neither water nor a setting that the others lack.
        let (own, settings) = (&self.sources[..last_source], self.pool.fluid.settings());
        let is_needed = !poured.is_empty()
            || check::settings(own, settings.size) != settings
            || color_of(own) != color_of(&self.sources);
        let liquids = if is_needed { &self.sources } else { own }.iter().zip(states);
        scene.liquids = liquids.map(|(liquid, state)| Liquid { state: Some(state), ..liquid.clone() }).collect();
        (scene.taps, scene.drains) = (self.taps.iter().map(|&(tap, _)| tap).collect(), self.drains.clone());
    }

    fn is_poured(&self, tag: u16) -> bool {
        tag >= self.pourers.first_tag
    }

    /// How many particles would cover a share of the room.
    fn particles_in(&self, share: f32) -> usize {
        let settings = self.pool.fluid.settings();
        (share * (settings.size / settings.spacing).element_product()) as usize
    }

    /// How many more particles players may pour.
    fn space_to_pour(&self) -> usize {
        let poured = self.pool.fluid.particles.iter().filter(|particle| self.is_poured(particle.tag)).count();
        self.particles_in(POURED_SHARE).saturating_sub(poured)
    }

    pub(super) fn step(&mut self, view: &mut View) {
        let most = self.particles_in(TAPPED_SHARE);
        for (tap, stream) in self.taps.iter_mut().filter(|(tap, _)| tap.on) {
            if self.pool.fluid.particles.len() < most {
                let new = stream.advance(&self.pool.fluid, tap.position.into(), tap.velocity.into(), tap.width, view);
                self.pool.add(new, tap.velocity.into(), 0, view);
            }
        }
        let space = if self.hands.pouring.is_empty() { 0 } else { self.space_to_pour() };
        self.hands.step(&mut self.pool, space, view);
        for drain in &self.drains {
            let bounds = Bounds::around(drain.position.into(), Vec2::from(drain.size) / 2.0);
            if !self.pool.is_asleep() && self.pool.may_visit(bounds, view) {
                self.pool.remove(|particle| bounds.contains(particle.position));
            }
        }
        self.pool.step(view);
        if !self.pool.is_asleep() {
            self.count_poured();
        }
    }

    pub(super) fn pour(
        &mut self,
        view: &mut View,
        actor: Option<Actor>,
        at: Vec2,
        velocity: Option<Vec2>,
    ) -> Result<(), Refusal> {
        if self.space_to_pour() == 0 {
            return Err(Refusal::quota("poured water may cover 30% of the room; soak some up", None));
        }
        self.pool.reserve(POUR_AHEAD, view)?;
        let tag = actor.map_or(self.pourers.first_tag, |actor| self.pourers.admit(actor.person));
        self.hands.pour(actor.map(|actor| actor.player), tag, at, velocity, view);
        Ok(())
    }

    /// Removes water at once, even in a pause.
    pub(super) fn remove(&mut self, view: &mut View, is_doomed: impl Fn(&Particle) -> bool) {
        if self.pool.remove(is_doomed) {
            self.count_poured();
            if view.is_paused() {
                self.pool.refresh(view);
            }
        }
    }

    pub(super) fn remove_poured_by(&mut self, view: &mut View, person: PlayerId) {
        if let Some(tag) = self.pourers.tag_of(person) {
            self.hands.pouring.retain(|_, pouring| pouring.tag != tag);
            self.remove(view, |particle| particle.tag == tag);
        }
    }

    fn count_poured(&mut self) {
        self.pourers.count(&self.pool.fluid.particles, self.hands.pouring.values().map(|pouring| pouring.tag));
    }

    /// Whether the scene has no water of its own, and none of the players' is left.
    pub(super) fn is_gone(&self) -> bool {
        let is_dry = self.pool.fluid.particles.is_empty() && self.hands.pouring.is_empty();
        is_dry && self.sources.len() == 1 && self.drains.is_empty()
    }
}

fn color_of(liquids: &[Liquid]) -> Option<Color> {
    liquids.iter().find_map(|liquid| liquid.color)
}

fn without_state(liquid: &Liquid) -> Liquid {
    let &Liquid { position, size, spacing, density, color, velocity, poured, state: _ } = liquid;
    Liquid { position, size, spacing, density, color, velocity, poured, state: None }
}
