//! The world and its regions, each with a boundary rule, and which of them a body obeys.

use std::sync::Arc;

use ballroom_physics::{BoundaryId, Bounds, Engine, Walls};
use ballroom_protocol::{
    prop::Prop,
    scene::{Body, Boundary, Region, Scene},
};
use glam::Vec2;

use crate::{
    check::WORLD_REGION,
    core::{Core, props::Props},
    error::Invalid,
};

/// The world, or one of its regions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RegionIndex(u32);

/// The world as a region, followed by the scene's regions.
#[derive(Clone)]
pub(crate) struct Regions {
    all: Arc<[Region]>,
    boundaries: Arc<[BoundaryId]>,
}

pub(crate) fn walls(boundary: Boundary, bounce: Option<f32>) -> Walls {
    if boundary == Boundary::Bounce { Walls::Solid { restitution: bounce } } else { Walls::Open }
}

impl Regions {
    pub(crate) fn new(scene: &Scene, engine: &mut Engine, props: &mut Props) -> Self {
        let world = Region {
            name: WORLD_REGION.to_owned(),
            min: [0.0; 2],
            max: scene.world.size,
            boundary: scene.world.boundary,
            bounce: scene.world.bounce,
            nozzle: scene.world.nozzle,
        };
        let mut boundaries = vec![BoundaryId::WORLD];
        for region in &scene.regions {
            let bounds = Bounds { min: region.min.into(), max: region.max.into() };
            boundaries.push(engine.add_boundary(bounds, walls(region.boundary, region.bounce)));
            props.add(Prop::Region(region.clone()));
        }
        Self { all: [world].into_iter().chain(scene.regions.iter().cloned()).collect(), boundaries: boundaries.into() }
    }

    /// The region whose rule a body obeys: the one that it names, or else the last that it is in.
    pub(crate) fn of(&self, body: &Body) -> Result<RegionIndex, Invalid> {
        let index = match &body.region {
            Some(name) => (self.all.iter().position(|region| region.name == *name))
                .ok_or_else(|| Invalid::new(format!("no region is named {name:?}")).under("region"))?,
            None => self
                .all
                .iter()
                .rposition(|region| overshoot(region, body.position.into(), 0.0) == Vec2::ZERO)
                .unwrap_or(0),
        };
        Ok(RegionIndex(index as u32))
    }

    pub(super) fn get(&self, id: RegionIndex) -> &Region {
        &self.all[id.0 as usize]
    }

    pub(crate) fn name(&self, id: RegionIndex) -> &str {
        &self.get(id).name
    }

    pub(crate) fn boundary(&self, id: RegionIndex) -> BoundaryId {
        self.boundaries[id.0 as usize]
    }

    /// Whether the region sends the bodies that leave it back to their start.
    pub(crate) fn restarts(&self, id: RegionIndex) -> bool {
        self.get(id).boundary == Boundary::Respawn && self.get(id).nozzle.is_none()
    }

    pub(crate) fn any_respawns(&self) -> bool {
        self.all.iter().any(|region| region.boundary == Boundary::Respawn)
    }

    /// Returns the scene's own regions, without the world.
    pub(crate) fn of_scene(&self) -> &[Region] {
        &self.all[1..]
    }
}

/// How far a point is beyond a region that has been grown by `margin`.
fn overshoot(region: &Region, point: Vec2, margin: f32) -> Vec2 {
    point - point.clamp(Vec2::from(region.min) - margin, Vec2::from(region.max) + margin)
}

impl Core {
    /// Refuses a free body that starts on the wrong side of its walls.
    pub(crate) fn check_inside(&self, body: &Body) -> Result<(), Invalid> {
        let region = self.regions.get(self.regions.of(body)?);
        let is_walled_in = region.boundary == Boundary::Bounce && !body.fixed && body.movers.is_empty();
        let is_beyond = |margin| overshoot(region, body.position.into(), margin) != Vec2::ZERO;
        if is_walled_in && is_beyond(0.0) && is_beyond(body.shape.reach()) {
            let cause = format!(
                "{:?} is outside the walls, which run from {:?} to {:?}",
                body.position, region.min, region.max
            );
            return Err(Invalid::new(cause).under("position"));
        }
        Ok(())
    }
}
