//! How contacts are stored. They stay in their rows from step to step, so nothing is copied in or out to solve them.

use std::{mem::offset_of, ops::Range};

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::Vec2;

use super::{
    Link,
    colours::{Colours, Seat},
    geometry::Measured,
    pair::{Line, Links},
};
use crate::{
    index::Proxies,
    lanes::{Bits, Column, Column2, Indices, LANES, Load, Mask, Wide2, bits},
    parts::NO_PART,
    slots::Drift,
};

/// What is special about a contact. Where there are two flags, one is for each side.
pub mod flag {
    /// The side's part may lie flush with another.
    pub const SEAMED: [u32; 2] = [1, 2];
    /// The side is scenery that the other must never pass through.
    pub const GUARDED: [u32; 2] = [4, 8];
    /// Someone wants to know when it touches.
    pub const REPORTED: u32 = 16;
}

/// The gap of a lane that the solver is to leave alone.
pub const OUT_OF_REACH: f32 = 1e6;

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
pub struct Memory {
    normal_impulse: f32,
    tangent_impulse: f32,
    lever: f32,
}

/// One contact, outside a row.
#[derive(Clone, Copy, Default)]
pub struct Contact {
    pub kind: ContactKind,
    pub parts: [u32; 2],
    pub outlines: [u32; 2],
    pub link: Link,
    pub flags: u32,
    pub memory: [Memory; 2],
}

/// One point of sixteen contacts.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Point {
    /// The gap now, or [`OUT_OF_REACH`] where the lane is not engaged.
    pub gap: Column,
    /// Impulses in one substep.
    pub normal_impulse: Column,
    pub normal_mass: Column,
    pub tangent_impulse: Column,
    pub tangent_mass: Column,
    /// The gap if neither body had drifted.
    pub base_gap: Column,
    /// The lever on each body of an impulse along the tangent, and along the normal.
    pub tangent_levers: [Column; 2],
    pub levers: [Column; 2],
    /// The gap when the geometry was measured.
    pub measured_gap: Column,
}

/// Sixteen contacts. An empty lane is all zero: it joins the blank slot to itself and does nothing.
///
/// The more often a field is needed, the later it comes, so that each pass reads one unbroken stretch.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Row<Points>
where
    Points: ?Sized,
{
    /// How fast they were closing when the step began. Kept only in rows with a reported lane.
    pub closing: Column,
    pub outlines: [Indices; 2],
    pub measured: Measured,
    pub parts: [Indices; 2],
    pub flags: Indices,
    pub restitution: Column,
    pub links: Links,
    pub normal: Column2,
    pub friction: Column,
    pub status: Status,
    pub points: Points,
}

/// A row with any number of points.
pub type AnyRow = Row<[Point]>;

/// A row's standing in this step.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Status {
    /// Lanes that the soft solver handles: those that cannot bounce, and those that bear a load.
    pub engaged: Bits,
    /// Lanes in use that have no restitution.
    pub dull: Bits,
    /// Lanes that are not engaged and will touch in the coming substep.
    pub arriving: Bits,
    /// Lanes that have touched in this step.
    pub touched: Bits,
    /// Lanes whose normal is that of a face of the second part.
    pub flipped: Bits,
    /// Whether any lane has a seamed side, a guarded side, or is reported.
    pub seamed: bool,
    pub guarded: bool,
    pub reported: bool,
}

impl Point {
    /// `CENTRED` is for balls, whose normal runs through both pivots.
    #[inline(always)]
    pub fn normal_line<S: Simd, const CENTRED: bool>(&self, normal: Wide2<S>) -> Line<S> {
        let simd = normal.x.simd;
        let levers = if CENTRED { None } else { Some([simd.wide(&self.levers[0]), simd.wide(&self.levers[1])]) };
        Line { direction: normal, levers }
    }

    #[inline(always)]
    pub fn tangent_line<S: Simd>(&self, normal: Wide2<S>) -> Line<S> {
        let simd = normal.x.simd;
        Line {
            direction: normal.perp(),
            levers: Some([simd.wide(&self.tangent_levers[0]), simd.wide(&self.tangent_levers[1])]),
        }
    }

    /// From one side's pivot to the spot on its surface.
    pub fn anchor(&self, lane: usize, side: usize, normal: Vec2) -> Vec2 {
        normal * self.tangent_levers[side][lane] - normal.perp() * self.levers[side][lane]
    }

    pub fn gap_after(&self, lane: usize, normal: Vec2, [a, b]: [Drift; 2]) -> f32 {
        self.base_gap[lane]
            + normal.dot(b.shift - a.shift)
            + (b.turn * self.levers[1][lane] - a.turn * self.levers[0][lane])
    }
}

impl AnyRow {
    /// The lanes that hold a contact with any of `flags`.
    pub fn flagged(&self, flags: u32) -> impl Iterator<Item = usize> + '_ {
        (0..LANES).filter(move |&lane| self.flags[lane] & flags != 0)
    }

    pub fn occupied(&self) -> impl Iterator<Item = usize> + '_ {
        (0..LANES).take_while(|&lane| self.parts[0][lane] != NO_PART)
    }

    pub fn parts_in(&self, lane: usize) -> [u32; 2] {
        [self.parts[0][lane], self.parts[1][lane]]
    }

    pub fn slots_in(&self, lane: usize) -> [usize; 2] {
        [self.links.slots[0][lane] as usize, self.links.slots[1][lane] as usize]
    }
}

impl<const POINTS: usize> Row<[Point; POINTS]> {
    /// The bytes that preparing a row touches, and those that a substep does. Balls need fewer.
    pub const fn stretches(centred: bool) -> [Range<usize>; 2] {
        let (start, end) = if centred {
            (offset_of!(Self, parts), offset_of!(Self, points) + offset_of!(Point, levers))
        } else {
            (offset_of!(Self, measured), size_of::<Self>())
        };
        [start..end, offset_of!(Self, links.locals)..end]
    }

    #[inline(always)]
    pub fn in_use<S: Simd>(&self, simd: S) -> Mask<S> {
        simd.indices(&self.parts[0]).simd_ne(NO_PART)
    }

    /// Leaves out the kind and which bodies are dynamic, which a row does not need to know.
    fn get(&self, lane: usize) -> Contact {
        let pick = |columns: &[Indices; 2]| [columns[0][lane], columns[1][lane]];
        let mut memory = [Memory::default(); 2];
        for (memory, point) in memory.iter_mut().zip(&self.points) {
            let lever = if POINTS > 1 { point.levers[1][lane] } else { 0.0 };
            *memory = Memory {
                normal_impulse: point.normal_impulse[lane],
                tangent_impulse: point.tangent_impulse[lane],
                lever,
            };
        }
        Contact {
            parts: pick(&self.parts),
            outlines: pick(&self.outlines),
            link: Link { slots: pick(&self.links.slots), locals: self.links.locals_in(lane), ..Link::default() },
            flags: self.flags[lane],
            memory,
            ..Contact::default()
        }
    }

    fn put(&mut self, lane: usize, contact: &Contact) {
        for side in 0..2 {
            (self.parts[side][lane], self.outlines[side][lane]) = (contact.parts[side], contact.outlines[side]);
        }
        self.links.put(lane, &contact.link);
        self.flags[lane] = contact.flags;
        self.measured.forget(lane);
        for (point, memory) in self.points.iter_mut().zip(&contact.memory) {
            (point.normal_impulse[lane], point.tangent_impulse[lane]) = (memory.normal_impulse, memory.tangent_impulse);
            if POINTS > 1 {
                point.levers[1][lane] = memory.lever;
            }
        }
    }
}

pub type Contacts<const POINTS: usize> = Colours<Row<[Point; POINTS]>>;

impl<const POINTS: usize> Contacts<POINTS>
where
    [Point; POINTS]: Zeroable,
{
    /// Returns false, and leaves the contact out, if it would need a colour past `last_colour`.
    pub fn insert(&mut self, contact: &Contact, last_colour: usize) -> bool {
        let colour = self.free_colour(&contact.link);
        if colour <= last_colour {
            let seat = self.seat(colour, &contact.link);
            self.row(seat).put(seat.lane, contact);
        }
        colour <= last_colour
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
    pub fn extract(&mut self, wanted: &dyn Fn([usize; 2]) -> bool, taken: &mut Vec<Contact>) {
        for colour in 0..self.colour_count() {
            for index in (0..self.rows_in(colour).len()).rev() {
                let (row, mut lanes) = (&self.rows_in(colour)[index], 0);
                let any_row: &AnyRow = row;
                for lane in any_row.occupied().filter(|&lane| wanted(any_row.slots_in(lane))) {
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
            let hole = Seat { colour, row, lane: lane as usize };
            let locals = self.row(hole).links.locals_in(hole.lane);
            let last = self.release(colour, locals);
            let moved = self.row(last).get(last.lane % LANES);
            self.row(hole).put(hole.lane, &moved);
            self.row(last).put(last.lane % LANES, &Contact::default());
        }
    }
}
