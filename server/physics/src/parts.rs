//! Parts: each body's convex pieces, laid out for the index and for collision. A part keeps its number for life.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::{
    BodyHandle, BodySpec, Filter, Kind, PenId,
    lanes::Table,
    shape::{Corner, MAX_CORNERS, Piece},
};

/// Part 0 is a blank for empty lanes to point at. It also ends a body's list of parts.
pub const NO_PART: u32 = 0;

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
pub struct Part {
    /// Null once the part is retired.
    pub body: BodyHandle,
    /// Its place among the shape's pieces.
    pub piece: u32,
    /// The same body's next part.
    pub next: u32,
    /// Where its corners start in [`Parts::corners`], plus their count less one.
    pub outline: u32,
    pub filter: Filter,
    pub pen: PenId,
    pub form: Form,
    pub kind: Kind,
    pub wall: bool,
    pub sensor: bool,
    pub reported: bool,
    pub jointed: bool,
    /// Whether it may lie flush with another part: it is scenery, or one piece among several.
    pub seamed: bool,
}

/// A part's bounding circle, in its body's frame.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Place {
    pub offset: Vec2,
    pub radius: f32,
    /// How far its centre lies beneath its surface.
    pub core: f32,
}

/// A turned rectangle about a part's centre.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Slab {
    pub axis: Vec2,
    pub half: Vec2,
}

impl Slab {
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
    pub list: Vec<Part>,
    /// Each part's body's slot.
    pub slot: Table<u32>,
    pub place: Table<Place>,
    /// In the body's frame.
    pub slab: Table<Slab>,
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
            list: vec![Part::default()],
            slot: Table::default(),
            place: Table::default(),
            slab: Table::default(),
            corners: vec![Corner::zeroed(); MAX_CORNERS],
            retired: Vec::new(),
            free: Vec::new(),
            free_outlines: Vec::new(),
        }
    }
}

impl Parts {
    /// Adds a part for each of a body's pieces, and returns the first.
    pub fn add(&mut self, body: BodyHandle, spec: &BodySpec, slot: usize, wall: bool) -> u32 {
        let (pieces, pivot, mut next) = (spec.shape.pieces(), spec.pivot(), NO_PART);
        for (number, piece) in pieces.iter().enumerate() {
            let form = match piece.is_disc() {
                true if pieces.len() == 1 && piece.centre == pivot => Form::Ball,
                true => Form::Disc,
                false => Form::Hull,
            };
            let part = Part {
                body,
                piece: number as u32,
                next,
                outline: if form == Form::Ball { 0 } else { self.add_outline(piece, pivot) },
                filter: spec.filter,
                pen: spec.pen,
                form,
                kind: spec.kind,
                wall,
                sensor: spec.sensor,
                reported: spec.report_contacts,
                jointed: false,
                seamed: form != Form::Ball && !wall && (pieces.len() > 1 || spec.kind == Kind::Fixed),
            };
            next = self.free.pop().unwrap_or_else(|| self.grow());
            let id = next as usize;
            self.list[id] = part;
            self.slot[id] = slot as u32;
            self.place[id] =
                Place { offset: piece.centre - pivot, radius: piece.reach_from(piece.centre), core: piece.core() };
            self.slab[id] = Slab::around(piece);
        }
        next
    }

    fn grow(&mut self) -> u32 {
        self.list.push(Part::default());
        self.slot.cover(self.list.len(), 0);
        self.place.cover(self.list.len(), Place::default());
        self.slab.cover(self.list.len(), Slab::BOUNDLESS);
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
        std::iter::successors(Some(first), |&part| Some(self[part].next)).take_while(|&part| part != NO_PART)
    }

    /// Visits the same parts, with leave to change them.
    pub fn edit_chain(&mut self, first: u32, mut edit: impl FnMut(&mut Self, u32)) {
        let mut part = first;
        while part != NO_PART {
            edit(self, part);
            part = self[part].next;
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
            let Part { form, outline, .. } = self.list[part as usize];
            self.free_outlines.extend((form != Form::Ball).then_some(outline - outline % MAX_CORNERS as u32));
            self.free.push(part);
        }
    }
}

impl std::ops::Index<u32> for Parts {
    type Output = Part;

    fn index(&self, part: u32) -> &Part {
        &self.list[part as usize]
    }
}
