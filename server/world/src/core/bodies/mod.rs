//! Adding, changing and removing bodies, in the engine and in everything that refers to them.

mod picking;
mod table;

use std::sync::Arc;

use ballroom_physics::{BodyHandle, BodySpec, Filter, Kind, Kinematics, MAX_SPEED, MAX_SPIN, Mass, Material, Pose};
use ballroom_protocol::{
    BodyId, Color, PlayerId,
    event::Event,
    prop::{LabelProp, Prop},
    range::POSITION,
    scene::{Body, Start, Xy},
};
use foldhash::HashSet;
use glam::Vec2;

pub(super) use self::{
    picking::MAX_THROW_SPEED,
    table::{Bodies, BodyRecord},
};
use super::{Core, boundaries::RegionIndex, steering};
use crate::{budget::Usage, error::Invalid, shapes};

/// The tag of the pieces into which a body shatters.
pub(crate) const SHARD: &str = "shard";

/// A body that is built and that the room has space for, but that is not in it yet.
pub(super) struct NewBody {
    pub(super) body: Body,
    pub(super) spec: BodySpec,
    region: RegionIndex,
    pub(super) usage: Usage,
    /// Square metres.
    pub(super) area: f32,
}

impl Core {
    /// Adds a checked body, if there is space.
    pub(super) fn add_body(&mut self, body: Body, owner: Option<PlayerId>) -> Result<BodyId, Invalid> {
        self.prepare_body(body).map(|new| self.insert_body(new, owner))
    }

    pub(super) fn prepare_body(&self, body: Body) -> Result<NewBody, Invalid> {
        self.check_space_for_bodies(1, shapes::vertex_count(&body.shape))?;
        self.check_name(&body, None)?;
        let new = self.build(self.bodies.next_id, self.regions.of(&body)?, body)?;
        self.check_budget(new.usage + self.attraction_growth(1, new.body.attracts.into())).map(|()| new)
    }

    /// Takes the result of [`Self::prepare_body`]. If several were prepared, there must be space for them all.
    pub(super) fn insert_body(&mut self, new: NewBody, owner: Option<PlayerId>) -> BodyId {
        let (NewBody { body, spec, region, usage, area }, id) = (new, self.bodies.next_id);
        let (handle, reach) = (self.engine.add_body(BodySpec { tag: id.0, ..spec }), body.shape.reach());
        let body = Arc::new(body);
        self.bodies.push(BodyRecord {
            id,
            handle,
            body,
            region,
            usage,
            reach,
            area,
            owner,
            avatar_of: None,
            label: None,
        });
        self.start_behaviours(id);
        id
    }

    /// Prepares to make a body into another checked one.
    pub(super) fn prepare_change(&self, id: BodyId, body: Body) -> Result<NewBody, Invalid> {
        let old = self.record(id);
        self.check_vertices(shapes::vertex_count(&body.shape).saturating_sub(shapes::vertex_count(&old.body.shape)))?;
        self.check_name(&body, Some(id))?;
        let attraction = self.attraction_growth(0, (body.attracts && !old.body.attracts).into());
        let new = self.build(id, old.region, body)?;
        // The old body's memory is held until the next step, but its work ends now. A room that is over its budget
        // may still make one change between steps, so that it can be made smaller.
        let reusable = if self.resources.removed.bytes == 0 { old.usage.bytes } else { 0 };
        let is_loosened = old.body.fixed && !new.body.fixed;
        let joints = Usage::bytes(if is_loosened { self.engine.joint_bytes_if_dynamic(old.handle) } else { 0 });
        self.check_budget(new.usage + attraction + joints - Usage { bytes: reusable, ..old.usage }).map(|()| new)
    }

    /// Takes the result of the last [`Self::prepare_change`]. The body keeps its id, region and joints.
    pub(super) fn change_body(&mut self, new: NewBody) {
        let id = BodyId(new.spec.tag);
        let BodyRecord { handle, usage, .. } = *self.record(id);
        self.drop_bodies(|held| held == id);
        self.engine.replace(handle, new.spec);
        self.resources.removed += Usage::bytes(usage.bytes);
        self.bodies.describe(id, new.body, new.usage, new.area);
        self.jumped.insert(id);
        self.start_behaviours(id);
    }

    pub(super) fn check_vertices(&self, more: usize) -> Result<(), Invalid> {
        if more > 0 && self.bodies.totals().vertices + more > self.limits.vertices {
            return Err(Invalid::full(format!("the room's shapes have at most {} vertices", self.limits.vertices)));
        }
        Ok(())
    }

    pub(super) fn check_space_for_bodies(&self, count: usize, vertices: usize) -> Result<(), Invalid> {
        let has_ids = self.bodies.next_id.0.checked_add(count as u32).is_some();
        if count > 0 && (self.body_count() + count > self.limits.bodies || !has_ids) {
            return Err(Invalid::full(format!("the room holds at most {} bodies", self.limits.bodies)));
        }
        self.check_vertices(vertices)
    }

    /// Refuses a name that any body but `own` has.
    fn check_name(&self, body: &Body, own: Option<BodyId>) -> Result<(), Invalid> {
        match body.name.as_ref().filter(|name| self.bodies.named(name).is_some_and(|id| Some(id) != own)) {
            Some(name) => Err(Invalid::new(format!("a body is already named {name:?}")).under("name")),
            None => Ok(()),
        }
    }

    /// Makes sure that no id below `next` is given out.
    pub(crate) fn skip_body_ids_to(&mut self, next: BodyId) {
        self.bodies.next_id = self.bodies.next_id.max(next);
    }

    /// Starts whatever a body does besides obeying the engine.
    fn start_behaviours(&mut self, id: BodyId) {
        let Some(body) = self.bodies.get(id).map(|record| record.body.clone()) else { return };
        self.start_movers(id, &body);
        if steering::is_driven(&body) {
            self.driven.entry(id).or_default();
        }
        self.offer_controls(steering::keys_of(&body));
        if let Some(text) = &body.label {
            self.show_label(id, text.clone(), body.color);
        }
    }

    /// Writes above a body.
    pub(super) fn show_label(&mut self, id: BodyId, text: String, color: Option<Color>) {
        let Some(record) = self.bodies.get_mut(id) else { return };
        let height = self.environment.text_height();
        let (shape, angle) = (&self.engine.spec(record.handle).shape, record.body.angle);
        let keeps_its_angle = record.body.lock_rotation || record.body.fixed;
        let top = if keeps_its_angle { shape.bounds(Pose { angle, ..Pose::default() }).max.y } else { shape.reach() };
        let at = [0.0, top + height];
        let prop = *record.label.get_or_insert_with(|| self.props.reserve());
        self.props.set(prop, Prop::Label(LabelProp { text, body: Some(id), at, height, color }));
    }

    /// Removes those of the bodies that exist, with their joints.
    pub(crate) fn remove_bodies(&mut self, ids: &[BodyId]) {
        if ids.is_empty() {
            return;
        }
        let mut places: Vec<usize> = ids.iter().filter_map(|&id| self.bodies.place(id)).collect();
        places.sort_unstable();
        places.dedup();
        let going: HashSet<BodyId> = ids.iter().copied().collect();
        self.drop_bodies(|held| going.contains(&held));
        // Finding a body's joints means looking at them all.
        if places.iter().any(|&place| !self.engine.joints_of(self.bodies.records()[place].handle).is_empty()) {
            self.remove_joints(|joint| joint.bodies().any(|end| going.contains(&end)));
        }
        for record in self.bodies.extract(&places) {
            self.engine.remove_body(record.handle);
            self.resources.removed += Usage::bytes(record.usage.bytes);
            self.movers.remove(&record.id);
            self.driven.remove(&record.id);
            self.touches.remove(&record.id);
            self.jumped.remove(&record.id);
            record.label.into_iter().for_each(|label| self.props.remove(label));
        }
    }

    /// Removes bodies, and tells the event log and scripts.
    pub(crate) fn remove_and_report(&mut self, ids: &[BodyId]) {
        for &id in ids {
            if let Some(BodyRecord { body, .. }) = self.bodies.get(id) {
                self.report(Event::Removed { id, name: body.name.clone().or_else(|| body.tag.clone()) });
            }
        }
        self.remove_bodies(ids);
    }

    /// The engine only has bodies that the room gave it, each tagged with its id.
    pub(crate) fn record_of(&self, handle: BodyHandle) -> &BodyRecord {
        self.bodies.get(self.id_of(handle)).expect("every body in the engine has a record")
    }

    pub(crate) fn id_of(&self, handle: BodyHandle) -> BodyId {
        BodyId(self.engine.tag(handle))
    }

    /// The engine's name for a body; none for the ground.
    pub(crate) fn handle(&self, body: Option<BodyId>) -> Option<BodyHandle> {
        self.bodies.get(body?).map(|record| record.handle)
    }

    /// Where a body is, or the ground.
    pub(crate) fn pose(&self, body: Option<BodyId>) -> Pose {
        self.handle(body).map_or_else(Pose::default, |handle| self.engine.pose(handle))
    }

    /// Returns the record of a body that is known to exist.
    pub(super) fn record(&self, id: BodyId) -> &BodyRecord {
        self.bodies.get(id).expect("the body exists")
    }

    fn build(&self, id: BodyId, region: RegionIndex, body: Body) -> Result<NewBody, Invalid> {
        let shape = shapes::solid(&body.shape).map_err(|fault| fault.under("shape"))?;
        let kind = match (body.fixed, body.movers.is_empty()) {
            (true, _) => Kind::Fixed,
            (false, true) => Kind::Dynamic,
            (false, false) => Kind::Scripted,
        };
        let position = body.position.into();
        let usage = Usage::of_body(&body, shape.piece_count());
        let spec = BodySpec {
            kind,
            state: Kinematics { position, angle: body.angle, velocity: body.velocity.into(), spin: body.spin },
            mass: body.mass.map_or(Mass::Density(body.density.unwrap_or(1.0)), Mass::Total),
            material: Material { restitution: body.restitution, friction: body.friction },
            static_friction: body.static_friction,
            attracts: body.attracts,
            gravity_scale: body.gravity_scale,
            drag: body.drag,
            spin_drag: body.spin_drag,
            deceleration: body.deceleration,
            lock_rotation: body.lock_rotation,
            sensor: body.sensor,
            filter: Filter { category: 1 << body.layer, mask: !ignored_layers(&body) },
            report_contacts: body.report_contacts
                || body.break_impulse.is_some()
                || self.watched.contacts.includes(&body),
            boundary: self.regions.boundary(region),
            tag: id.0,
            ..BodySpec::new(shape, position)
        };
        Ok(NewBody { body, area: spec.shape.area(), spec, region, usage })
    }
}

/// Returns a bit for each layer that a body passes through.
fn ignored_layers(body: &Body) -> u32 {
    body.ignores.iter().fold(0, |bits, layer| bits | 1 << layer)
}

/// Whether two bodies stop each other.
pub(crate) fn collide(a: &Body, b: &Body) -> bool {
    !a.sensor && !b.sensor && !a.ignores.contains(&b.layer) && !b.ignores.contains(&a.layer)
}

/// Where a respawn puts a body.
pub(crate) fn start_of(body: &Body) -> Start {
    let own = Start { position: body.position, angle: body.angle, velocity: body.velocity, spin: body.spin };
    body.start.as_deref().copied().unwrap_or(own)
}

pub(crate) fn as_state(Start { position, angle, velocity, spin }: Start) -> Kinematics {
    Kinematics { position: position.into(), angle, velocity: velocity.into(), spin }
}

/// A body's motion, within what a scene may say.
pub(crate) fn as_start(Kinematics { position, angle, velocity, spin }: Kinematics) -> Start {
    let velocity = velocity.clamp_length_max(MAX_SPEED).map(|value| value.clamp(-MAX_SPEED, MAX_SPEED)).into();
    Start { position: exportable(position), angle, velocity, spin: spin.clamp(-MAX_SPIN, MAX_SPIN) }
}

/// Returns the nearest position that a scene may give. A body can be flung anywhere, and its export must still load.
pub(super) fn exportable(point: Vec2) -> Xy {
    point.to_array().map(|value| value.clamp(*POSITION.start(), *POSITION.end()))
}
