//! Builds boundaries, and deals with bodies that end a step outside theirs.

use glam::{Vec2, vec2};

use super::Engine;
use crate::{BodyHandle, BodySpec, BoundaryId, Bounds, Kind, Material, Shape, Walls, boundary::Boundary, parts::Wall};

/// Metres. Thick enough that the nearest way out of a wall is always back into the boundary.
const WALL_THICKNESS: f32 = 8.0;

impl Boundary {
    /// Where a body's pivot may be before the boundary has to act.
    pub(super) fn range(&self, kind: Kind, reach: f32) -> Bounds {
        match (self.walls, kind) {
            (Walls::Solid { .. }, Kind::Dynamic) => self.bounds,
            (Walls::Open, Kind::Dynamic | Kind::Scripted) => self.bounds.grown(reach),
            _ => Bounds::EVERYWHERE,
        }
    }
}

impl Engine {
    /// Adds a rectangle with a boundary of its own. A body obeys only the boundary that its spec names.
    pub fn add_boundary(&mut self, bounds: Bounds, walls: Walls) -> BoundaryId {
        let boundary = BoundaryId(self.boundaries.len() as u32);
        self.boundaries.push(Boundary { bounds, walls });
        if let Walls::Solid { restitution } = walls {
            let material = Material { restitution: restitution.unwrap_or_default(), ..Material::default() };
            let wall = if restitution.is_some() { Wall::OwnRestitution } else { Wall::BodyRestitution };
            let (outer, centre, half) = (bounds.grown(WALL_THICKNESS).size(), bounds.centre(), WALL_THICKNESS / 2.0);
            let (flat, upright) = (vec2(outer.x, WALL_THICKNESS), vec2(WALL_THICKNESS, outer.y));
            for (position, size) in [
                (vec2(centre.x, bounds.min.y - half), flat),
                (vec2(centre.x, bounds.max.y + half), flat),
                (vec2(bounds.min.x - half, centre.y), upright),
                (vec2(bounds.max.x + half, centre.y), upright),
            ] {
                let shape = Shape::rectangle(size.x, size.y).expect("a boundary's bounds are finite");
                self.add(
                    BodySpec { kind: Kind::Fixed, material, boundary, ..BodySpec::new(shape, position) },
                    Some(wall),
                );
            }
        }
        boundary
    }

    /// The bodies of open boundaries that ended the last tick wholly outside them.
    pub fn escaped(&self) -> &[BodyHandle] {
        &self.escaped
    }

    /// Keeps, once each, the bodies that left in some step of the tick and are still outside.
    pub(super) fn list_escaped(&mut self) {
        let slot = |body: &BodyHandle| self.bodies[*body].slot;
        self.escaped.sort_by_key(slot);
        self.escaped.dedup();
        self.escaped.retain(|body| !self.slots.range[slot(body)].contains(self.slots.frame[slot(body)].origin));
    }

    /// Walls are ordinary contacts. This is the last resort, for a body that was crushed or flung into one.
    pub(super) fn enforce_boundaries(&mut self, outside: &[usize]) {
        for &slot in outside {
            let handle = self.slots.owner[slot];
            let spec = &self.bodies[handle].spec;
            let Boundary { bounds, walls: Walls::Solid { restitution } } = self.boundaries[spec.boundary.0 as usize]
            else {
                self.escaped.push(handle);
                continue;
            };
            let restitution = restitution.unwrap_or(spec.material.restitution).min(1.0);
            let inner = bounds.grown(-self.slots.inradius[slot].min(bounds.size().min_element() / 4.0));
            let (pivot, velocity) = (self.slots.frame[slot].origin, self.slots.motion[slot].velocity);
            let way_in = pivot.clamp(inner.min, inner.max) - pivot;
            let is_leaving = (way_in * velocity).cmplt(Vec2::ZERO);
            self.slots.motion[slot].velocity = Vec2::select(is_leaving, -velocity * restitution, velocity);
            self.correct_position(handle, pivot.clamp(inner.min, inner.max));
        }
    }

    /// Corrects where a body's pivot ended the step.
    pub(super) fn correct_position(&mut self, handle: BodyHandle, pivot: Vec2) {
        let body = &self.bodies[handle];
        self.slots.last_delta[body.slot].translation += pivot - self.slots.frame[body.slot].origin;
        self.slots.frame[body.slot].origin = pivot;
        self.slots.delta[body.slot].translation = Vec2::ZERO;
        self.slots.sleep_time[body.slot] = 0.0;
        self.parts.chain(body.first_part).for_each(|part| self.broad_phase.displace(part));
    }
}
