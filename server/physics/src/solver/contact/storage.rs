//! Puts contacts into rows, and takes them out again.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::Vec2;

use super::row::{AnyRow, Point, Row, flag};
use crate::{
    broad_phase::Proxies,
    lanes::{Bits, bits},
    solver::{
        BodyIndices,
        colouring::{Colouring, Location, OVERFLOW},
    },
};

/// Contacts of one kind in a group that may have a row each, as those of a body do once it has used every colour.
const MAX_OVERFLOW: usize = 4096;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum ContactKind {
    #[default]
    Balls,
    /// The second part is round, and the first is not a ball.
    Disc,
    Hulls,
}

/// What a point carries from one step to the next.
#[derive(Clone, Copy, Default)]
pub struct WarmStart {
    normal_impulse: f32,
    tangent_impulse: f32,
    /// `r × n` on the second body, by which a point is recognised.
    angular: f32,
    allowance: f32,
}

/// One contact, outside a row.
#[derive(Clone, Copy, Default)]
pub struct ContactConstraint {
    pub kind: ContactKind,
    pub parts: [u32; 2],
    pub outlines: [u32; 2],
    pub bodies: BodyIndices,
    pub flags: u32,
    pub size: f32,
    /// As last found. It is kept only so that a sleeping contact's forces can be read.
    pub normal: Vec2,
    /// Between groups its impulses are per second, so that they suit a substep of any length.
    pub points: [WarmStart; 2],
}

/// The two parts of a contact's force on its second body, from their sizes.
pub fn along_and_across(normal: Vec2, sizes: Vec2) -> [Vec2; 2] {
    [normal * sizes.x, normal.perp() * sizes.y]
}

impl ContactConstraint {
    pub fn forces(&self) -> [Vec2; 2] {
        let sizes = self.points.iter().map(|point| Vec2::new(point.normal_impulse, point.tangent_impulse));
        along_and_across(self.normal, sizes.sum())
    }

    pub fn scale_impulses(&mut self, factor: f32) {
        for point in &mut self.points {
            point.normal_impulse *= factor;
            point.tangent_impulse *= factor;
        }
    }
}

impl<const POINTS: usize> Row<[Point; POINTS]> {
    /// Leaves out the kind and which bodies are dynamic, which a row does not need to know.
    fn get(&self, lane: usize) -> ContactConstraint {
        let (flags, mut points) = (self.flags[lane], [WarmStart::default(); 2]);
        for (kept, point) in points.iter_mut().zip(&self.points) {
            *kept = WarmStart {
                normal_impulse: point.normal_impulse[lane],
                tangent_impulse: point.tangent_impulse[lane],
                angular: if POINTS > 1 { point.angular[1][lane] } else { 0.0 },
                allowance: if flags & flag::HAS_ALLOWANCE != 0 { point.allowance[lane] } else { 0.0 },
            };
        }
        let slots = [self.bodies.slots[0][lane], self.bodies.slots[1][lane]];
        ContactConstraint {
            parts: [self.parts[0][lane], self.parts[1][lane]],
            outlines: [self.outlines[0][lane], self.outlines[1][lane]],
            bodies: BodyIndices { slots, locals: self.bodies.locals_in(lane), ..BodyIndices::default() },
            flags,
            size: self.size[lane],
            normal: self.normal.get(lane),
            points,
            ..ContactConstraint::default()
        }
    }

    fn put(&mut self, lane: usize, contact: &ContactConstraint) {
        for side in 0..2 {
            (self.parts[side][lane], self.outlines[side][lane]) = (contact.parts[side], contact.outlines[side]);
        }
        self.bodies.put(lane, &contact.bodies);
        (self.flags[lane], self.size[lane]) = (contact.flags, contact.size);
        self.normal.set(lane, contact.normal);
        self.status.prepared &= !(1 << lane);
        for (point, kept) in self.points.iter_mut().zip(&contact.points) {
            (point.normal_impulse[lane], point.tangent_impulse[lane]) = (kept.normal_impulse, kept.tangent_impulse);
            if POINTS > 1 {
                point.angular[1][lane] = kept.angular;
            }
            if contact.flags & flag::HAS_ALLOWANCE != 0 {
                point.allowance[lane] = kept.allowance;
            }
        }
    }
}

pub type Contacts<const POINTS: usize> = Colouring<Row<[Point; POINTS]>>;

impl<const POINTS: usize> Contacts<POINTS>
where
    [Point; POINTS]: Zeroable,
{
    /// Returns false, and leaves the contact out, if it would need a colour past `last_colour`, or the overflow is full.
    pub fn insert(&mut self, contact: &ContactConstraint, last_colour: usize) -> bool {
        debug_assert!(contact.size > 0.0 && contact.size.is_finite(), "a contact has the size of a dynamic body");
        let colour = self.free_colour(&contact.bodies);
        let fits = colour <= last_colour && (colour < OVERFLOW || self.overflow_len() < MAX_OVERFLOW);
        if fits {
            let location = self.allocate(colour, &contact.bodies);
            self.row(location).put(location.lane, contact);
        }
        fits
    }

    /// Drops the contacts whose proxies have parted.
    #[simd]
    pub fn prune<S: Simd>(&mut self, simd: S, proxies: &Proxies) {
        for colour in 0..self.colour_count() {
            for row in (0..self.rows_in(colour).len()).rev() {
                let [a, b] = &self.rows_in(colour)[row].parts;
                let parted = self.occupied(colour, row) & !bits(proxies.lasting(simd, a, b));
                if parted != 0 {
                    self.remove(colour, row, parted);
                }
            }
        }
        self.trim();
    }

    /// Moves the contacts whose slots are `wanted` to `taken`.
    pub fn extract(&mut self, wanted: &dyn Fn([usize; 2]) -> bool, taken: &mut Vec<ContactConstraint>) {
        for colour in 0..self.colour_count() {
            for index in (0..self.rows_in(colour).len()).rev() {
                let (row, mut lanes) = (&self.rows_in(colour)[index], 0);
                let any_row: &AnyRow = row;
                for lane in any_row.occupied().filter(|&lane| wanted(row.bodies.slots_in(lane))) {
                    taken.push(row.get(lane));
                    lanes |= 1 << lane;
                }
                self.remove(colour, index, lanes);
            }
        }
        self.trim();
    }

    /// Fills each hole with the colour's last contact. Callers work from the back, so that one has been seen already.
    fn remove(&mut self, colour: usize, row: usize, mut lanes: Bits) {
        while let Some(lane) = lanes.checked_ilog2() {
            lanes ^= 1 << lane;
            let hole = Location { colour, row, lane: lane as usize };
            let locals = self.row(hole).bodies.locals_in(hole.lane);
            let last = self.release(colour, locals);
            let moved = self.row(last).get(last.lane);
            self.row(hole).put(hole.lane, &moved);
            self.row(last).put(last.lane, &ContactConstraint::default());
        }
    }
}
