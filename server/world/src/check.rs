//! Checks that a scene makes sense, so that the rest of the crate can trust it.

mod body;
mod command;
mod figure;
mod joint;
mod soft;
mod trigger;
pub(crate) mod values;

use std::collections::{HashMap, HashSet};

use ballroom_protocol::scene::{Action, Body, BodyRef, Boundary, Fill, Nozzle, Region, Scene, WorldSettings};

pub(crate) use self::body::body;
pub use self::command::command;
use self::values::*;
use crate::{Invalid, WorldLimits, boundaries::WORLD_REGION, shapes};

/// Metres. A room smaller than this has no space for the engine's contact margins.
const SIDE: Range = 0.1..=100_000.0;

pub(crate) fn scene(scene: &Scene, limits: &WorldLimits) -> Checked {
    text("title", &scene.title, NAME_LENGTH)?;
    text("hint", &scene.hint, SENTENCE_LENGTH)?;
    table("world", world(&scene.world))?;
    let mut region_names = HashSet::from([WORLD_REGION]);
    list("regions", &scene.regions, limits.parts, |item| unique(&mut region_names, &item.name).and(region(item)))?;

    totals(scene, limits)?;
    list("bodies", &scene.bodies, limits.bodies, |item| body(item).and(region_exists(item, scene)))?;
    list("fills", &scene.fills, limits.parts, |item| fill(item, scene))?;
    table("avatar", scene.avatar.as_ref().map_or(Ok(()), |avatar| template(avatar, scene)))?;
    let names = Names::of(scene)?;
    list("joints", &scene.joints, limits.joints, |item| joint::joint(item, &names))?;

    table("figure", scene.figure.as_ref().map_or(Ok(()), figure::figure))?;
    soft::parts(scene, limits)?;

    list("labels", &scene.labels, limits.parts, |label| {
        text("text", &label.text, SENTENCE_LENGTH)?;
        numbers("position", label.position, PLACE)?;
        number("scale", label.scale, 0.1..=20.0)
    })?;
    let mut counter_names = HashSet::new();
    list("counters", &scene.counters, limits.parts, |counter| {
        unique(&mut counter_names, &counter.name).and(vector("position", counter.position, PLACE))
    })?;
    list("triggers", &scene.triggers, limits.parts, |item| trigger::trigger(item, scene, &names))?;
    let fireworks = &scene.fireworks;
    table("fireworks", numbers("auto", fireworks.auto, 0.1..=86_400.0).and(number("push", fireworks.push, SPEED)))?;
    table("overlays", command::overlays(&scene.overlays))
}

fn totals(scene: &Scene, limits: &WorldLimits) -> Checked {
    let singles = scene.bodies.iter().map(|body| (1, body));
    let all = singles.chain(scene.fills.iter().map(|fill| (fill.count as usize, &fill.body)));
    let (bodies, vertices) = all.fold((0, 0), |(bodies, vertices), (count, body)| {
        (bodies + count, vertices + count * shapes::vertex_count(&body.shape))
    });
    count("bodies", bodies, limits.bodies)?;
    if vertices > limits.vertices {
        return fault("bodies", format!("their shapes have {vertices} vertices, and the limit is {}", limits.vertices));
    }
    Ok(())
}

fn world(world: &WorldSettings) -> Checked {
    numbers("size", world.size, SIDE)?;
    numbers("gravity", world.gravity, RATE)?;
    numbers("wind", world.wind, RATE)?;
    numbers("snapshot_rate", world.snapshot_rate, 1.0..=60.0)?;
    edge_rule(world.boundary, world.bounce, world.nozzle)
}

fn region(region: &Region) -> Checked {
    numbers("min", region.min, PLACE)?;
    numbers("max", region.max, PLACE)?;
    if (0..2).any(|axis| region.max[axis] - region.min[axis] < *SIDE.start()) {
        return fault("max", format!("must be at least {} above and to the right of `min`", SIDE.start()));
    }
    edge_rule(region.boundary, region.bounce, region.nozzle)
}

fn edge_rule(boundary: Boundary, bounce: Option<f32>, nozzle: Option<Nozzle>) -> Checked {
    numbers("bounce", bounce, 0.0..=10.0)?;
    if bounce.is_some() && boundary != Boundary::Bounce {
        return fault("bounce", "applies only when the boundary is \"bounce\"");
    }
    let Some(nozzle) = nozzle else { return Ok(()) };
    if boundary != Boundary::Respawn {
        return fault("nozzle", "applies only when the boundary is \"respawn\"");
    }
    let place = numbers("position", nozzle.position, PLACE).and(span("speed", Some(nozzle.speed), SPEED));
    table("nozzle", place.and(number("angle", nozzle.angle, ANGLE)).and(number("spread", nozzle.spread, 0.0..=7.0)))
}

fn fill(fill: &Fill, scene: &Scene) -> Checked {
    table("body", template(&fill.body, scene))?;
    numbers("size", fill.size, LENGTH)?;
    span("scale", fill.scale, 0.01..=100.0)?;
    span("speed", fill.speed, SPEED)?;
    span("spin", fill.spin, RATE)?;
    span("density", fill.density, MASS)?;
    span("restitution", fill.restitution, SHARE)?;
    count("colors", fill.colors.len(), 64)?;
    if fill.density.is_some() && fill.body.mass.is_some() {
        return fault("density", "give either the body's mass or a range of densities, not both");
    }
    let scaled = |scale: f32| Body { shape: fill.body.shape.scaled(scale), ..fill.body.clone() };
    fill.scale.into_iter().flatten().try_for_each(|scale| table("scale", body(&scaled(scale))))
}

/// A body that is copied, and so cannot have a name.
fn template(template: &Body, scene: &Scene) -> Checked {
    if template.name.is_some() {
        return fault("name", "copies cannot share a name; give them a tag");
    }
    body(template).and(region_exists(template, scene))
}

fn region_exists(body: &Body, scene: &Scene) -> Checked {
    match &body.region {
        Some(name) if name != WORLD_REGION && !scene.regions.iter().any(|region| region.name == *name) => {
            fault("region", format!("no region is named {name:?}"))
        }
        _ => Ok(()),
    }
}

fn unique<'a>(taken: &mut HashSet<&'a str>, name: &'a String) -> Checked {
    text("name", name, NAME_LENGTH)?;
    if taken.insert(name) { Ok(()) } else { fault("name", format!("the name {name:?} is already taken")) }
}

/// The words by which a scene's parts refer to its bodies.
pub(crate) struct Names<'a> {
    indices: HashMap<&'a str, usize>,
    tags: HashSet<&'a str>,
    body_count: usize,
}

impl<'a> Names<'a> {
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
        let spawned = scene.triggers.iter().flat_map(|trigger| &trigger.actions).filter_map(|action| match action {
            Action::Spawn { body, .. } => Some(&**body),
            _ => None,
        });
        let all = scene.bodies.iter().chain(scene.fills.iter().map(|fill| &fill.body)).chain(&scene.avatar);
        let tags = all.chain(spawned).filter_map(|body| body.tag.as_deref());
        let tags = tags.chain(scene.absent.iter().map(String::as_str)).collect();
        Ok(Self { indices, tags, body_count: scene.bodies.len() })
    }

    /// The body's place in the scene's `bodies`.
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

    fn is_name_or_tag(&self, word: &str) -> bool {
        self.indices.contains_key(word) || self.tags.contains(word)
    }
}
