//! What happens at the edge of the world, or of a region. The engine bounces; wrap, remove and respawn are here.

use std::sync::Arc;

use ballroom_physics::{Bounds, Engine, PenId, State, Walls};
use ballroom_protocol::{
    BodyId,
    prop::Prop,
    scene::{Body, Boundary, Nozzle, Region, Scene, Start},
};
use glam::Vec2;

use crate::{
    Invalid,
    bodies::{Record, as_state, start_of},
    props::Props,
    room::Room,
};

/// What a body's `region` calls the room itself.
pub(crate) const WORLD_REGION: &str = "world";

/// The world, or one of its regions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct AreaId(u32);

/// The world as a region, followed by the scene's regions.
#[derive(Clone)]
pub(crate) struct Areas {
    all: Arc<[Region]>,
    pens: Arc<[PenId]>,
}

pub(crate) fn walls(boundary: Boundary, bounce: Option<f32>) -> Walls {
    if boundary == Boundary::Bounce { Walls::Solid { restitution: bounce } } else { Walls::Open }
}

impl Areas {
    pub(crate) fn new(scene: &Scene, engine: &mut Engine, props: &mut Props) -> Self {
        let world = Region {
            name: WORLD_REGION.to_owned(),
            min: [0.0; 2],
            max: scene.world.size,
            boundary: scene.world.boundary,
            bounce: scene.world.bounce,
            nozzle: scene.world.nozzle,
        };
        let mut pens = vec![PenId::WORLD];
        for region in &scene.regions {
            let bounds = Bounds { min: region.min.into(), max: region.max.into() };
            pens.push(engine.add_pen(bounds, walls(region.boundary, region.bounce)));
            props.add(Prop::Region(region.clone()));
        }
        Self { all: [world].into_iter().chain(scene.regions.iter().cloned()).collect(), pens: pens.into() }
    }

    /// The area whose rule a body obeys: the one that it names, or else the last that it is in.
    pub(crate) fn of(&self, body: &Body) -> Result<AreaId, Invalid> {
        let index = match &body.region {
            Some(name) => (self.all.iter().position(|area| area.name == *name))
                .ok_or_else(|| Invalid::new(format!("no region is named {name:?}")).under("region"))?,
            None => {
                self.all.iter().rposition(|area| overshoot(area, body.position.into(), 0.0) == Vec2::ZERO).unwrap_or(0)
            }
        };
        Ok(AreaId(index as u32))
    }

    fn get(&self, id: AreaId) -> &Region {
        &self.all[id.0 as usize]
    }

    pub(crate) fn name(&self, id: AreaId) -> &str {
        &self.get(id).name
    }

    pub(crate) fn pen(&self, id: AreaId) -> PenId {
        self.pens[id.0 as usize]
    }

    /// Whether the area sends the bodies that leave it back to their start.
    pub(crate) fn restarts(&self, id: AreaId) -> bool {
        self.get(id).boundary == Boundary::Respawn && self.get(id).nozzle.is_none()
    }

    pub(crate) fn regions(&self) -> &[Region] {
        &self.all[1..]
    }
}

/// How far a point is beyond an area that has been grown by `margin`.
fn overshoot(area: &Region, point: Vec2, margin: f32) -> Vec2 {
    point - point.clamp(Vec2::from(area.min) - margin, Vec2::from(area.max) + margin)
}

impl Room {
    /// Refuses a free body that starts on the wrong side of its walls.
    pub(crate) fn check_inside(&self, body: &Body) -> Result<(), Invalid> {
        let area = self.areas.get(self.areas.of(body)?);
        let is_walled_in = area.boundary == Boundary::Bounce && !body.fixed && body.movers.is_empty();
        let is_beyond = |margin| overshoot(area, body.position.into(), margin) != Vec2::ZERO;
        if is_walled_in && is_beyond(0.0) && is_beyond(body.shape.reach()) {
            let cause =
                format!("{:?} is outside the walls, which run from {:?} to {:?}", body.position, area.min, area.max);
            return Err(Invalid::new(cause).under("position"));
        }
        Ok(())
    }

    pub(crate) fn step_boundaries(&mut self) {
        let mut escaped: Vec<BodyId> = self.engine.escaped().iter().map(|&handle| self.id_of(handle)).collect();
        escaped.sort_unstable();
        let mut removed = Vec::new();
        for id in escaped {
            let Some(record) = self.bodies.get(id) else { continue };
            let (area, state) = (self.areas.get(record.area), self.engine.state(record.handle));
            let reach = record.body.shape.reach();
            if overshoot(area, state.position, reach) == Vec2::ZERO {
                continue;
            }
            match (area.boundary, area.nozzle) {
                (Boundary::Bounce, _) => {}
                (Boundary::Wrap, _) => {
                    let (min, max) = (Vec2::from(area.min) - reach, Vec2::from(area.max) + reach);
                    self.teleport(id, State { position: min + (state.position - min).rem_euclid(max - min), ..state });
                }
                (Boundary::Remove, _) => removed.push(id),
                (Boundary::Respawn, Some(nozzle)) => self.spout(id, nozzle),
                (Boundary::Respawn, None) => self.restart(id),
            }
        }
        self.remove_and_report(&removed);
    }

    /// Puts a body back at its start.
    pub(crate) fn restart(&mut self, id: BodyId) {
        let Some(Record { body, .. }) = self.bodies.get(id).cloned() else { return };
        let start @ Start { position, angle, .. } = start_of(&body);
        self.teleport(id, as_state(start));
        self.start_movers(id, &Body { position, angle, clock: 0.0, ..Body::clone(&body) });
    }

    fn spout(&mut self, id: BodyId, nozzle: Nozzle) {
        let heading = Vec2::from_angle(nozzle.angle + self.random.around_zero(nozzle.spread));
        let velocity = heading * self.random.within(nozzle.speed);
        self.teleport(id, State { position: nozzle.position.into(), angle: 0.0, velocity, spin: 0.0 });
    }

    pub(crate) fn teleport(&mut self, id: BodyId, state: State) {
        let Some(&Record { handle, .. }) = self.bodies.get(id) else { return };
        if let Some(script) = self.scripts.get_mut(&id) {
            script.shift(state.position - self.engine.state(handle).position);
        }
        self.drop_bodies(|held| held == id);
        self.engine.set_state(handle, state);
        self.jumped.insert(id);
    }
}
