//! Parts: each body's convex pieces, laid out for the broad phase and for collision. A part keeps its number for life.

use std::num::NonZero;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::{
    BodyHandle, BodySpec, BoundaryId, Filter, Kind,
    lanes::Table,
    shape::{Corner, MAX_CORNERS, Piece},
};

/// A blank part, which gives empty lanes something to read.
pub const NULL_PART: u32 = 0;

/// Which collision routine a part needs.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Hull,
    /// A disc that is off its body's pivot, or one piece among several.
    Disc,
    /// A disc that is the whole body. Pushing on it cannot turn it, which makes for the cheapest contact.
    #[default]
    Ball,
}

/// What deciding on a new contact needs, copied from the body so that it is one cache miss away.
#[derive(Clone, Copy, Default)]
pub struct PartRecord {
    /// Null once the part is retired.
    pub body: BodyHandle,
    /// Its place among the shape's pieces.
    pub piece: u32,
    /// The same body's next part.
    next: Option<NonZero<u32>>,
    /// Where its corners start in [`Parts::corners`], plus their count less one.
    pub outline: u32,
    pub filter: Filter,
    pub boundary: BoundaryId,
    pub form: Form,
    pub kind: Kind,
    /// What its boundary does, if it is one of that boundary's walls.
    pub wall: Option<Wall>,
    /// Its body's. See [`crate::tolerance`].
    pub size: f32,
    pub mass: f32,
    pub sensor: bool,
    pub reported: bool,
    pub jointed: bool,
    /// Whether it may lie flush with another part: it is scenery, or one piece among several.
    pub seamed: bool,
}

/// Whose restitution a contact with a wall has.
#[derive(Clone, Copy, PartialEq)]
pub enum Wall {
    BodyRestitution,
    OwnRestitution,
}

/// A part's bounding circle, in its body's frame.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct BoundingCircle {
    pub offset: Vec2,
    pub radius: f32,
    /// How far its centre lies beneath its surface.
    pub inradius: f32,
}

/// A turned rectangle about a part's centre.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct OrientedBox {
    pub axis: Vec2,
    pub half: Vec2,
}

impl OrientedBox {
    /// For a disc, which its circle bounds better.
    pub const BOUNDLESS: Self = Self { axis: Vec2::X, half: Vec2::splat(1e9) };

    fn around(piece: &Piece) -> Self {
        if piece.is_disc() {
            return Self::BOUNDLESS;
        }
        let each =
            piece.corners.iter().map(|corner| Self { axis: corner.normal, half: piece.half_extents(corner.normal) });
        each.min_by(|a, b| a.half.element_product().total_cmp(&b.half.element_product())).expect("a hull has corners")
    }
}

#[derive(Clone)]
pub struct Parts {
    pub list: Vec<PartRecord>,
    /// Each part's body's slot.
    pub slot: Table<u32>,
    pub circles: Table<BoundingCircle>,
    /// In the body's frame.
    pub boxes: Table<OrientedBox>,
    /// [`MAX_CORNERS`] for each part that is not a ball, measured from the body's pivot.
    pub corners: Vec<Corner>,
    /// Parts that contacts may still name until the next step has pruned them.
    retired: Vec<u32>,
    free: Vec<u32>,
    free_outlines: Vec<u32>,
}

impl Default for Parts {
    fn default() -> Self {
        Self {
            list: vec![PartRecord::default()],
            slot: Table::default(),
            circles: Table::default(),
            boxes: Table::default(),
            corners: vec![Corner::zeroed(); MAX_CORNERS],
            retired: Vec::new(),
            free: Vec::new(),
            free_outlines: Vec::new(),
        }
    }
}

impl Parts {
    /// Adds a part for each of a body's pieces, and returns the first.
    pub fn add(&mut self, body: BodyHandle, spec: &BodySpec, slot: usize, wall: Option<Wall>) -> u32 {
        let (pieces, pivot, mut next) = (spec.shape.pieces(), spec.pivot(), None);
        let (size, mass) = (spec.shape.size(), spec.total_mass());
        for (number, piece) in pieces.iter().enumerate() {
            let form = match piece.is_disc() {
                true if pieces.len() == 1 && piece.centre == pivot => Form::Ball,
                true => Form::Disc,
                false => Form::Hull,
            };
            let part = PartRecord {
                body,
                piece: number as u32,
                next,
                outline: if form == Form::Ball { 0 } else { self.add_outline(piece, pivot) },
                filter: spec.filter,
                boundary: spec.boundary,
                form,
                kind: spec.kind,
                wall,
                size,
                mass,
                sensor: spec.sensor,
                reported: spec.report_contacts,
                jointed: false,
                seamed: form != Form::Ball && wall.is_none() && (pieces.len() > 1 || spec.kind == Kind::Fixed),
            };
            let id = self.free.pop().unwrap_or_else(|| self.grow());
            next = NonZero::new(id);
            let id = id as usize;
            self.list[id] = part;
            self.slot[id] = slot as u32;
            self.circles[id] = BoundingCircle {
                offset: piece.centre - pivot,
                radius: piece.reach_from(piece.centre),
                inradius: piece.inradius(),
            };
            self.boxes[id] = OrientedBox::around(piece);
        }
        next.expect("a shape has a piece").get()
    }

    fn grow(&mut self) -> u32 {
        self.list.push(PartRecord::default());
        self.slot.cover(self.list.len(), 0);
        self.circles.cover(self.list.len(), BoundingCircle::default());
        self.boxes.cover(self.list.len(), OrientedBox::BOUNDLESS);
        self.list.len() as u32 - 1
    }

    fn add_outline(&mut self, piece: &Piece, pivot: Vec2) -> u32 {
        let start = self.free_outlines.pop().map_or(self.corners.len(), |start| start as usize);
        self.corners.resize(self.corners.len().max(start + MAX_CORNERS), Corner::zeroed());
        self.corners[start..start + MAX_CORNERS].copy_from_slice(&piece.padded_corners(pivot));
        (start + piece.corners.len() - 1) as u32
    }

    /// The parts of the body whose first part is given.
    pub fn chain(&self, first: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(Some(first), |&part| self[part].next.map(NonZero::get))
    }

    /// Visits the same parts, and may change them.
    pub fn edit_chain(&mut self, first: u32, mut edit: impl FnMut(&mut Self, u32)) {
        let mut next = NonZero::new(first);
        while let Some(part) = next {
            edit(self, part.get());
            next = self[part.get()].next;
        }
    }

    pub fn retire(&mut self, part: u32) {
        self.list[part as usize].body = BodyHandle::default();
        self.slot[part as usize] = 0;
        self.retired.push(part);
    }

    /// Lets the numbers of retired parts be used again.
    pub fn recycle(&mut self) {
        for part in self.retired.drain(..) {
            let PartRecord { form, outline, .. } = self.list[part as usize];
            self.free_outlines.extend((form != Form::Ball).then_some(outline - outline % MAX_CORNERS as u32));
            self.free.push(part);
        }
    }
}

impl std::ops::Index<u32> for Parts {
    type Output = PartRecord;

    fn index(&self, part: u32) -> &PartRecord {
        &self.list[part as usize]
    }
}
