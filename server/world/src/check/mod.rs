//! Checks that the core's part of a scene makes sense, so that the rest of the crate can trust it. Each effect checks
//! its own part, with the same tools.

mod body;
mod joint;
mod values;

use std::collections::{HashMap, HashSet};

use ballroom_protocol::scene::{Body, BodyRef, Boundary, Fill, MIN_SIDE, Nozzle, Region, Scene};
use glam::Vec2;

pub(crate) use self::body::growth_of_shape;
pub(crate) use self::{
    body::{body, motion},
    joint::{joint_ends, joint_values},
    values::*,
};
use crate::{
    error::Invalid,
    setup::{Origin, WorldLimits},
    shapes,
};

/// What a body's `region` calls the room itself.
pub(crate) const WORLD_REGION: &str = "world";

/// A scene that is being checked.
pub(crate) struct Checker<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) limits: WorldLimits,
    pub(crate) origin: Origin,
    pub(crate) names: BodyNames<'a>,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(scene: &'a Scene, limits: WorldLimits, origin: Origin) -> Result<Self, Invalid> {
        Ok(Self { scene, limits, origin, names: BodyNames::of(scene)? })
    }

    /// Checks all that is not an effect's.
    pub(crate) fn check_core(&self) -> Checked {
        let Self { scene, limits, origin, .. } = *self;
        text("title", &scene.title, NAME_LENGTH)?;
        text("hint", &scene.hint, SENTENCE_LENGTH)?;
        let world = &scene.world;
        // No release has accepted other ranges for these, so a stored scene that is outside them is damaged.
        table("world", Origin::Operator.ranges(world).and(self.boundary(world.boundary, world.bounce, world.nozzle)))?;
        let mut names = HashSet::from([WORLD_REGION]);
        list("regions", &scene.regions, limits.parts, |item| unique(&mut names, &item.name).and(self.region(item)))?;

        self.totals()?;
        list("bodies", &scene.bodies, limits.bodies, |item| body(item, origin).and(self.region_exists(item)))?;
        list("fills", &scene.fills, limits.parts, |item| self.fill(item))?;
        list("joints", &scene.joints, limits.joints, |item| joint::joint(item, &self.names, origin))?;
        list("labels", &scene.labels, limits.parts, |label| {
            text("text", &label.text, SENTENCE_LENGTH).and(origin.ranges(label))
        })
    }

    /// Checks a body that is copied, and so cannot have a name.
    pub(crate) fn template(&self, template: &Body) -> Checked {
        if template.name.is_some() {
            return fault("name", "copies cannot share a name; give them a tag");
        }
        count("shape", shapes::vertex_count(&template.shape), self.limits.vertices)?;
        body(template, self.origin).and(self.region_exists(template))
    }

    /// It comes before any shape is built, which takes memory in proportion to its vertices.
    fn totals(&self) -> Checked {
        let singles = self.scene.bodies.iter().map(|body| (1, body));
        let all = singles.chain(self.scene.fills.iter().map(|fill| (fill.count as usize, &fill.body)));
        let (bodies, vertices) = all.fold((0_usize, 0_usize), |(bodies, vertices), (count, body)| {
            let more = count.saturating_mul(shapes::vertex_count(&body.shape));
            (bodies.saturating_add(count), vertices.saturating_add(more))
        });
        count("bodies", bodies, self.limits.bodies)?;
        let most = self.limits.vertices;
        if vertices > most {
            return fault("bodies", format!("their shapes have {vertices} vertices, and the limit is {most}"));
        }
        Ok(())
    }

    fn region(&self, region: &Region) -> Checked {
        self.origin.ranges(region)?;
        if (0..2).any(|axis| region.max[axis] - region.min[axis] < MIN_SIDE) {
            return fault("max", format!("must be at least {MIN_SIDE} above and to the right of `min`"));
        }
        self.boundary(region.boundary, region.bounce, region.nozzle)
    }

    fn boundary(&self, boundary: Boundary, bounce: Option<f32>, nozzle: Option<Nozzle>) -> Checked {
        if bounce.is_some() && boundary != Boundary::Bounce {
            return fault("bounce", "applies only when the boundary is \"bounce\"");
        }
        let Some(nozzle) = nozzle else { return Ok(()) };
        if boundary != Boundary::Respawn {
            return fault("nozzle", "applies only when the boundary is \"respawn\"");
        }
        table("nozzle", self.origin.ranges(&nozzle).and(ordered(&[("speed", Some(nozzle.speed))])))
    }

    fn fill(&self, fill: &Fill) -> Checked {
        table("body", self.template(&fill.body))?;
        self.origin.ranges(fill)?;
        let Fill { scale, speed, spin, density, restitution, .. } = *fill;
        ordered(&[
            ("scale", scale),
            ("speed", speed),
            ("spin", spin),
            ("density", density),
            ("restitution", restitution),
        ])?;
        let fastest = Vec2::from(fill.body.velocity).length() + speed.map_or(0.0, |[_, greatest]| greatest);
        self.origin.speed("speed", "with the body's velocity it comes to", fastest)?;
        count("colors", fill.colors.len(), MAX_COLORS)?;
        if density.is_some() && fill.body.mass.is_some() {
            return fault("density", "give either the body's mass or a range of densities, not both");
        }
        let scaled = |scale: f32| Body { shape: fill.body.shape.scaled(scale), ..fill.body.clone() };
        scale.into_iter().flatten().try_for_each(|scale| table("scale", body(&scaled(scale), self.origin)))
    }

    fn region_exists(&self, body: &Body) -> Checked {
        match &body.region {
            Some(name) if name != WORLD_REGION && !self.scene.regions.iter().any(|region| region.name == *name) => {
                fault("region", format!("no region is named {name:?}"))
            }
            _ => Ok(()),
        }
    }
}

/// Checks a `name`, and adds it to those that are taken.
pub(crate) fn unique<'a>(taken: &mut HashSet<&'a str>, name: &'a String) -> Checked {
    text("name", name, NAME_LENGTH)?;
    if taken.insert(name) { Ok(()) } else { fault("name", format!("the name {name:?} is already taken")) }
}

/// The names of a scene's `bodies`.
pub(crate) struct BodyNames<'a> {
    indices: HashMap<&'a str, usize>,
    body_count: usize,
}

impl<'a> BodyNames<'a> {
    pub(crate) fn of(scene: &'a Scene) -> Result<Self, Invalid> {
        let mut indices = HashMap::new();
        for (index, body) in scene.bodies.iter().enumerate() {
            if let Some(name) = &body.name
                && let Some(first) = indices.insert(name.as_str(), index)
            {
                let fault = Invalid::new(format!("bodies[{first}] is already named {name:?}"));
                return Err(fault.under("name").under_item("bodies", index));
            }
        }
        Ok(Self { indices, body_count: scene.bodies.len() })
    }

    /// Returns the body's place in the scene's `bodies`.
    pub(crate) fn index(&self, body: &BodyRef) -> Result<usize, Invalid> {
        match body {
            BodyRef::Name(name) => self
                .indices
                .get(name.as_str())
                .copied()
                .ok_or_else(|| Invalid::new(format!("no body is named {name:?}"))),
            BodyRef::Index(index) if (*index as usize) < self.body_count => Ok(*index as usize),
            BodyRef::Index(index) => Err(Invalid::new(format!("there is no bodies[{index}]"))),
        }
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.indices.contains_key(name)
    }
}
