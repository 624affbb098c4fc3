//! Builds pens, and deals with bodies that end a step outside theirs.

use glam::{Vec2, vec2};

use super::Engine;
use crate::{BodyHandle, BodySpec, Bounds, Kind, Material, PenId, Shape, Walls, pen::Pen};

/// Metres. Thick enough that the nearest way out of a wall is always back into the pen.
const WALL_THICKNESS: f32 = 8.0;

impl Pen {
    /// Where a body's pivot may be before the pen has to act.
    pub(super) fn range(&self, kind: Kind, reach: f32) -> Bounds {
        match (self.walls, kind) {
            (Walls::Solid { .. }, Kind::Dynamic) => self.bounds,
            (Walls::Open, Kind::Dynamic | Kind::Scripted) => self.bounds.grown(reach),
            _ => Bounds::EVERYWHERE,
        }
    }
}

impl Engine {
    /// Adds a rectangle with a boundary of its own. A body obeys only the pen that its spec names.
    pub fn add_pen(&mut self, bounds: Bounds, walls: Walls) -> PenId {
        let pen = PenId(self.pens.len() as u32);
        self.pens.push(Pen { bounds, walls });
        if let Walls::Solid { restitution } = walls {
            let material = Material { restitution: restitution.unwrap_or(-1.0), ..Material::default() };
            let (outer, centre, half) = (bounds.grown(WALL_THICKNESS).size(), bounds.centre(), WALL_THICKNESS / 2.0);
            let (flat, upright) = (vec2(outer.x, WALL_THICKNESS), vec2(WALL_THICKNESS, outer.y));
            for (position, size) in [
                (vec2(centre.x, bounds.min.y - half), flat),
                (vec2(centre.x, bounds.max.y + half), flat),
                (vec2(bounds.min.x - half, centre.y), upright),
                (vec2(bounds.max.x + half, centre.y), upright),
            ] {
                let shape = Shape::rectangle(size.x, size.y).expect("a pen's bounds are finite");
                self.add(BodySpec { kind: Kind::Fixed, material, pen, ..BodySpec::new(shape, position) }, true);
            }
        }
        pen
    }

    /// The bodies of open pens that ended the last step wholly outside them.
    pub fn escaped(&self) -> &[BodyHandle] {
        &self.escaped
    }

    /// Walls are ordinary contacts. This is the last resort, for a body that was crushed or flung into one.
    pub(super) fn enforce_pens(&mut self, outside: &[usize]) {
        for &slot in outside {
            let handle = self.slots.owner[slot];
            let spec = &self.bodies[handle].spec;
            let Pen { bounds, walls: Walls::Solid { restitution } } = self.pens[spec.pen.0 as usize] else {
                self.escaped.push(handle);
                continue;
            };
            let restitution = restitution.unwrap_or(spec.material.restitution).min(1.0);
            let inner = bounds.grown(-self.slots.core[slot].min(bounds.size().min_element() / 4.0));
            let (pivot, velocity) = (self.slots.frame[slot].origin, self.slots.motion[slot].velocity);
            let way_in = pivot.clamp(inner.min, inner.max) - pivot;
            let is_leaving = (way_in * velocity).cmplt(Vec2::ZERO);
            self.slots.motion[slot].velocity = Vec2::select(is_leaving, -velocity * restitution, velocity);
            self.put_back(handle, pivot.clamp(inner.min, inner.max));
        }
    }

    /// Corrects where a body's pivot ended the step.
    pub(super) fn put_back(&mut self, handle: BodyHandle, pivot: Vec2) {
        let body = &self.bodies[handle];
        self.slots.travel[body.slot].shift += pivot - self.slots.frame[body.slot].origin;
        self.slots.frame[body.slot].origin = pivot;
        self.slots.drift[body.slot].shift = Vec2::ZERO;
        self.slots.calm[body.slot] = 0.0;
        self.parts.chain(body.first_part).for_each(|part| self.index.displace(part));
    }
}
