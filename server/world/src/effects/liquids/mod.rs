//! Water. The solver is the `ballroom-liquid` crate; this gives it a room's bodies, taps, drains and players.
//!
//! Every room has this effect, since a player may pour anywhere. It holds and does nothing until there is water.

mod bodies;
mod check;
mod hands;
mod picture;
mod pool;
mod pourers;
mod stream;
mod water;

use std::{collections::BTreeMap, sync::Arc};

use ballroom_protocol::{
    PlayerId, PropId,
    command::Command,
    prop::PropData,
    range::SPONGE_RADIUS,
    scene::{Scene, WaterTap},
};
use glam::Vec2;

use self::water::Water;
use super::{CommandResult, Effect, Loaded, Transients};
use crate::{
    actor::{Actor, Outcome},
    check::{Checked, Checker},
    core::{HandId, View},
    error::Refusal,
    math::{StateHasher, square},
};

/// How near a pointer must be to a tap's mouth, in screen heights.
const HANDLE: f32 = 0.06;
/// The fill at which a pointer is in the water.
const WET: f32 = 0.3;
/// Particles that cost a viewer about as many bytes as a moving body does.
const PARTICLES_PER_BODY: usize = 20;

#[derive(Clone, Default)]
pub(super) struct Liquids(Option<Box<Water>>);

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
        water.pour(view, actor, at, velocity)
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
        self.0.iter().for_each(|water| water.export(scene));
    }

    fn save(&self, _: &View, transients: &mut Transients) {
        transients.authors.water = self.0.as_ref().map_or_else(Vec::new, |water| water.pourers.save());
    }

    fn restore(&mut self, _: &mut View, transients: &Transients) {
        if let Some(water) = &mut self.0 {
            water.pourers.restore(&transients.authors.water, &mut water.pool.fluid.particles);
        }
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
            let first_poured = water.pourers.first_tag;
            water.hands.pouring.clear();
            water.remove(view, |particle| particle.tag >= first_poured);
        }
    }

    fn area_poured_by(&self, person: PlayerId) -> f32 {
        let area =
            |water: &Water| water.pourers.particles_of(person) as f32 * square(water.pool.fluid.settings().spacing);
        self.0.as_deref().map_or(0.0, area)
    }

    fn remove_poured_by(&mut self, view: &mut View, person: PlayerId) {
        self.0.iter_mut().for_each(|water| water.remove_poured_by(view, person));
    }

    fn command(&mut self, view: &mut View, actor: Option<Actor>, command: &Command) -> CommandResult {
        match *command {
            Command::Pour { at, velocity } => {
                Some(self.pour(view, actor, at.into(), velocity.map(Vec2::from)).map(|()| Outcome::PLAY))
            }
            Command::Soak { at } => {
                if let Some(water) = &mut self.0 {
                    let least_tag = if actor.is_none_or(|actor| actor.is_host) { 0 } else { water.pourers.first_tag };
                    let (at, radius) = (Vec2::from(at), SPONGE_RADIUS * view.screen_height());
                    water.remove(view, |particle| {
                        particle.tag >= least_tag && particle.position.distance_squared(at) < radius * radius
                    });
                }
                Some(Ok(Outcome::PLAY))
            }
            _ => None,
        }
    }
}
