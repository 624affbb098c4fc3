//! Greedy graph colouring. No dynamic body appears twice in one colour, so a row of one colour can be solved at once.

use bytemuck::Zeroable;

use super::BodyIndices;
use crate::lanes::{Bits, LANES, first_lanes};

/// A body can be in each colour once. Constraints for which none is left go in the overflow, one to a row.
pub const OVERFLOW: usize = u32::BITS as usize;

/// Where a constraint is stored.
#[derive(Clone, Copy)]
pub struct Location {
    pub colour: usize,
    pub row: usize,
    pub lane: usize,
}

impl Location {
    fn new(colour: usize, place: usize) -> Self {
        if colour == OVERFLOW {
            Self { colour, row: place, lane: 0 }
        } else {
            Self { colour, row: place / LANES, lane: place % LANES }
        }
    }
}

#[derive(Clone)]
struct Colour<Row> {
    rows: Vec<Row>,
    /// Constraints in it. They fill the rows from the front, with no holes.
    len: usize,
}

#[derive(Clone)]
pub struct Colouring<Row> {
    colours: Vec<Colour<Row>>,
    /// For each of the group's slots, a bit for each colour that it is in.
    taken: Vec<u32>,
    len: usize,
    row_count: usize,
}

impl<Row> Default for Colouring<Row> {
    fn default() -> Self {
        Self { colours: Vec::new(), taken: Vec::new(), len: 0, row_count: 0 }
    }
}

impl<Row: Zeroable> Colouring<Row> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn row_count(&self) -> usize {
        self.row_count
    }

    pub fn overflow_len(&self) -> usize {
        self.colours.get(OVERFLOW).map_or(0, |colour| colour.len)
    }

    pub fn colour_count(&self) -> usize {
        self.colours.len()
    }

    /// The first colour that neither body is in.
    pub fn free_colour(&self, bodies: &BodyIndices) -> usize {
        let [a, b] = bodies.locals.map(|local| self.taken.get(local as usize).copied().unwrap_or(0));
        (a | b).trailing_ones() as usize
    }

    /// Claims a lane at the end of a colour.
    pub fn allocate(&mut self, colour: usize, bodies: &BodyIndices) -> Location {
        if colour >= self.colours.len() {
            self.colours.resize_with(colour + 1, || Colour { rows: Vec::new(), len: 0 });
        }
        for side in (0..2).filter(|&side| bodies.dynamic[side] && colour != OVERFLOW) {
            let local = bodies.locals[side] as usize;
            if local >= self.taken.len() {
                self.taken.resize(local + 1, 0);
            }
            debug_assert!(self.taken[local] & 1 << colour == 0, "a body is in each colour once");
            self.taken[local] |= 1 << colour;
        }
        let Colour { rows, len } = &mut self.colours[colour];
        let location = Location::new(colour, *len);
        (*len, self.len) = (*len + 1, self.len + 1);
        if location.row == rows.len() {
            // Rows are large, so doubling would waste most of a crowded world's memory.
            if rows.len() == rows.capacity() {
                rows.reserve_exact(rows.len() / 4 + 1);
            }
            rows.push(Row::zeroed());
            self.row_count += 1;
        }
        location
    }

    /// Gives up the colour of a constraint that is leaving, and returns the colour's last lane. The caller moves that
    /// lane into the hole, blanks it, and then calls [`Self::trim`].
    pub fn release(&mut self, colour: usize, locals: [u32; 2]) -> Location {
        for local in locals.into_iter().filter(|_| colour != OVERFLOW) {
            if let Some(taken) = self.taken.get_mut(local as usize) {
                *taken &= !(1 << colour);
            }
        }
        self.colours[colour].len -= 1;
        self.len -= 1;
        Location::new(colour, self.colours[colour].len)
    }

    /// Drops the rows that are left empty.
    pub fn trim(&mut self) {
        for (colour, Colour { rows, len }) in self.colours.iter_mut().enumerate() {
            rows.truncate(if colour == OVERFLOW { *len } else { len.div_ceil(LANES) });
            // What a pile-up once needed is not kept for ever.
            if rows.capacity() > rows.len() + rows.len() / 2 + 4 {
                rows.shrink_to(rows.len() + rows.len() / 8);
            }
        }
        while self.colours.pop_if(|colour| colour.len == 0).is_some() {}
        self.row_count = self.colours.iter().map(|colour| colour.rows.len()).sum();
    }

    pub fn row(&mut self, location: Location) -> &mut Row {
        &mut self.colours[location.colour].rows[location.row]
    }

    pub fn rows_in(&self, colour: usize) -> &[Row] {
        &self.colours[colour].rows
    }

    /// The lanes of a row that are in use.
    pub fn occupied(&self, colour: usize, row: usize) -> Bits {
        let len = self.colours[colour].len;
        if colour == OVERFLOW { Bits::from(row < len) } else { first_lanes(len.saturating_sub(row * LANES)) }
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.colours.iter().flat_map(|colour| &colour.rows)
    }

    #[inline(always)]
    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut Row> {
        self.colours.iter_mut().flat_map(|colour| &mut colour.rows)
    }
}
