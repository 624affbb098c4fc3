//! Adding, changing, removing and exporting bodies, with the engine and everything that refers to them kept in step.

mod table;
mod touch;

use std::sync::Arc;

use ballroom_physics::{BodyHandle, BodySpec, Filter, Kind, MAX_SPEED, MAX_SPIN, Mass, Material, Pose, State};
use ballroom_protocol::{
    BodyId, Color, PlayerId,
    event::Event,
    prop::{LabelProp, Prop},
    scene::{Body, Start},
    state::BodyState,
};
use foldhash::HashSet;

pub(crate) use self::{
    table::{Bodies, Record},
    touch::FASTEST_THROW,
};
use crate::{Invalid, Refusal, boundaries::AreaId, check::values::nameable, driving, room::Room, shapes};

impl Room {
    pub(crate) fn check_space_for(&self, body: &Body) -> Result<(), Refusal> {
        if self.bodies.records().len() >= self.limits.bodies || self.bodies.next_id.0 == u32::MAX {
            return Err(Refusal::full(format!("the room holds at most {} bodies", self.limits.bodies)));
        }
        self.check_vertices(shapes::vertex_count(&body.shape))
    }

    fn check_vertices(&self, more: usize) -> Result<(), Refusal> {
        if more > 0 && self.bodies.vertices() + more > self.limits.vertices {
            return Err(Refusal::full(format!("the room's shapes have at most {} vertices", self.limits.vertices)));
        }
        Ok(())
    }

    /// Adds a checked body.
    pub(crate) fn add_body(&mut self, body: Body, owner: Option<PlayerId>) -> Result<BodyId, Invalid> {
        if let Some(name) = body.name.as_ref().filter(|name| self.bodies.named(name).is_some()) {
            return Err(Invalid::new(format!("a body is already named {name:?}")).under("name"));
        }
        let (id, area) = (self.bodies.next_id, self.areas.of(&body)?);
        let handle = self.engine.add_body(self.spec(id, &body, area)?);
        self.bodies.push(Record { id, handle, body: Arc::new(body), area, owner, avatar_of: None, label: None });
        self.animate(id);
        Ok(id)
    }

    /// Makes a body into another checked one. It keeps its id, name, region and joints.
    pub(crate) fn replace_body(&mut self, id: BodyId, body: Body) -> Result<(), Refusal> {
        let record = self.bodies.get(id).ok_or(Refusal::no_such_body(id))?;
        self.check_vertices(
            shapes::vertex_count(&body.shape).saturating_sub(shapes::vertex_count(&record.body.shape)),
        )?;
        let (handle, spec) = (record.handle, self.spec(id, &body, record.area)?);
        self.drop_bodies(|held| held == id);
        self.engine.replace(handle, spec);
        self.bodies.describe(id, body);
        self.jumped.insert(id);
        self.animate(id);
        Ok(())
    }

    /// Starts whatever a body does besides obeying the engine.
    fn animate(&mut self, id: BodyId) {
        let Some(body) = self.bodies.get(id).map(|record| record.body.clone()) else { return };
        self.start_movers(id, &body);
        if driving::is_driven(&body) {
            self.driven.insert(id);
        }
        self.offer_controls(driving::keys_of(&body));
        if let Some(text) = &body.label {
            self.show_label(id, text.clone(), body.color);
        }
    }

    /// Writes above a body.
    pub(crate) fn show_label(&mut self, id: BodyId, text: String, color: Option<Color>) {
        let Some(record) = self.bodies.get_mut(id) else { return };
        let height = self.stage.text_height();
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
            self.remove_links(|link| link.bodies().any(|end| going.contains(&end)));
        }
        for record in self.bodies.extract(&places) {
            self.engine.remove_body(record.handle);
            self.scripts.remove(&record.id);
            self.driven.remove(&record.id);
            self.jumped.remove(&record.id);
            record.label.into_iter().for_each(|label| self.props.remove(label));
        }
    }

    /// Removes bodies, and tells the event log and scripts.
    pub(crate) fn remove_and_report(&mut self, ids: &[BodyId]) {
        for &id in ids {
            if let Some(Record { body, .. }) = self.bodies.get(id) {
                self.report(Event::Removed { id, name: body.name.clone().or_else(|| body.tag.clone()) });
            }
        }
        self.remove_bodies(ids);
    }

    /// The engine only has bodies that the room gave it, each tagged with its id.
    pub(crate) fn record_of(&self, handle: BodyHandle) -> &Record {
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

    pub(crate) fn body_state(&self, record: &Record) -> BodyState {
        let State { position, angle, velocity, spin } = self.engine.state(record.handle);
        let name = record.body.name.clone();
        BodyState { id: record.id, name, position: position.into(), angle, velocity: velocity.into(), spin }
    }

    fn spec(&self, id: BodyId, body: &Body, area: AreaId) -> Result<BodySpec, Invalid> {
        let shape = shapes::solid(&body.shape).map_err(|fault| fault.under("shape"))?;
        let kind = match (body.fixed, body.movers.is_empty()) {
            (true, _) => Kind::Fixed,
            (false, true) => Kind::Dynamic,
            (false, false) => Kind::Scripted,
        };
        let ignored = body.ignores.iter().fold(0, |bits, layer| bits | 1 << layer);
        let position = body.position.into();
        Ok(BodySpec {
            kind,
            state: State { position, angle: body.angle, velocity: body.velocity.into(), spin: body.spin },
            mass: body.mass.map_or(Mass::Density(body.density.unwrap_or(1.0)), Mass::Total),
            material: Material { restitution: body.restitution, friction: body.friction },
            gravity_scale: body.gravity_scale,
            drag: body.drag,
            spin_drag: body.spin_drag,
            deceleration: body.deceleration,
            lock_rotation: body.lock_rotation,
            sensor: body.sensor,
            filter: Filter { category: 1 << body.layer, mask: !ignored },
            report_contacts: body.report_contacts || self.watched.touches.includes(body),
            pen: self.areas.pen(area),
            tag: id.0,
            ..BodySpec::new(shape, position)
        })
    }
}

/// Where a respawn puts a body.
pub(crate) fn start_of(body: &Body) -> Start {
    let own = Start { position: body.position, angle: body.angle, velocity: body.velocity, spin: body.spin };
    body.start.as_deref().copied().unwrap_or(own)
}

pub(crate) fn as_state(Start { position, angle, velocity, spin }: Start) -> State {
    State { position: position.into(), angle, velocity: velocity.into(), spin }
}

/// A body's motion, within what a scene may say.
pub(crate) fn as_start(State { position, angle, velocity, spin }: State) -> Start {
    let velocity = velocity.clamp_length_max(MAX_SPEED).into();
    Start { position: nameable(position), angle, velocity, spin: spin.clamp(-MAX_SPIN, MAX_SPIN) }
}
