//! One level of the index: proxies of similar size, counting-sorted by the cell that holds their centre.
//!
//! Cells lie in bands one diameter high and are numbered along each band, so neighbours are a few contiguous runs.
//! Where the cells far outnumber the proxies, their numbers wrap round a smaller table.

use std::ops::Range;

use fearless_simd::{i32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;
use glam::{Vec2, vec2};

use super::Proxies;
use crate::{
    Bounds,
    lanes::{Bits, LANES, LoadLanes, Table, Wide, bits, counting_from, gather, load},
};

/// Cells along a band for each of its height. Narrow cells make short runs.
const COLUMNS_PER_HEIGHT: f32 = 2.0;

/// So neighbours are at most this many columns apart.
const REACH: u32 = COLUMNS_PER_HEIGHT as u32;

/// The table has at most this many cells for each proxy.
const CELLS_PER_PROXY: usize = 2;

/// When numbers wrap, each band starts this share of the table after the last. The golden section spreads them best.
const GOLDEN_SECTION: f32 = 0.381_966;

/// An occupied cell of the spatial index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    /// Where it is. Larger parts are kept in larger cells.
    pub bounds: Bounds,
    /// How many parts have their centre in it.
    pub count: usize,
}

#[derive(Clone, Default)]
pub struct Grid {
    len: usize,
    /// The least and the greatest coordinates of any centre.
    origin: Vec2,
    corner: Vec2,
    pub max_radius: f32,
    pub min_radius: f32,
    /// Columns and bands a metre.
    scale: Vec2,
    /// How much a cell's number grows from one band to the next.
    stride: u32,
    /// The table's length less one.
    wrap: u32,
    /// Where each cell's entries start, and last of all where they end.
    starts: Vec<u32>,
    /// The entries, padded so that sixteen can be read from any of them.
    pub x: Table<f32>,
    pub y: Table<f32>,
    pub radius: Table<f32>,
    /// Rises with the unwrapped cell number, then with the place in the cell. Its high bits count the laps of the table.
    pub order: Table<u32>,
    pub part: Table<u32>,
    cells: Table<u32>,
    /// Scratch: the members before sorting.
    unsorted: Table<u32>,
}

impl Grid {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Takes in the members whose radius is in `radii`.
    #[simd]
    pub fn sort<S: Simd>(&mut self, simd: S, proxies: &Proxies, members: &[Bits], radii: Range<f32>) {
        self.collect(simd, proxies, members, radii);
        if self.len == 0 {
            return;
        }
        self.layout_cells();
        let groups = self.len.div_ceil(LANES);
        for group in 0..groups {
            let (x, y) = (simd.wide(&self.x.groups()[group]), simd.wide(&self.y.groups()[group]));
            self.cells.groups_mut()[group] = (self.cell_numbers(x, y) & self.wrap).to_array();
        }
        self.order_by_cell();
        for group in 0..groups {
            let [x, y, radius, _] = gather(simd, &proxies.circles, &self.part.groups()[group]);
            let cells = self.cell_numbers(x, y);
            self.x.groups_mut()[group] = x.to_array();
            self.y.groups_mut()[group] = y.to_array();
            self.radius.groups_mut()[group] = radius.to_array();
            self.cells.groups_mut()[group] = (cells & self.wrap).to_array();
            self.order.groups_mut()[group] = (cells & !self.wrap | counting_from(simd, group * LANES)).to_array();
        }
    }

    #[inline(always)]
    fn collect<S: Simd>(&mut self, simd: S, proxies: &Proxies, members: &[Bits], radii: Range<f32>) {
        let (mut low, mut high) = ([simd.all(f32::MAX); 3], [simd.all(f32::MIN); 3]);

        self.len = 0;
        for (group, (circles, &members)) in proxies.circles.groups().iter().zip(members).enumerate() {
            if members == 0 {
                continue;
            }
            let [x, y, radius, _] = load(simd, circles);
            let taken = simd.mask(members) & radius.simd_ge(radii.start) & radius.simd_lt(radii.end);
            if taken.any_true() {
                for (k, value) in [x, y, radius].into_iter().enumerate() {
                    low[k] = taken.select(low[k].min(value), low[k]);
                    high[k] = taken.select(high[k].max(value), high[k]);
                }
                if self.len + 2 * LANES > self.part.len() {
                    self.grow();
                }
                let free = self.len..self.len + LANES;
                x.compress(taken).store_slice(&mut self.x[free.clone()]);
                y.compress(taken).store_slice(&mut self.y[free.clone()]);
                counting_from(simd, group * LANES).compress(taken).store_slice(&mut self.unsorted[free]);
                self.len += taken.to_bitmask().count_ones() as usize;
            }
        }
        self.origin = vec2(low[0].reduce_min(), low[1].reduce_min());
        self.corner = vec2(high[0].reduce_max(), high[1].reduce_max());
        (self.min_radius, self.max_radius) = (low[2].reduce_min(), high[2].reduce_max());
    }

    #[cold]
    fn grow(&mut self) {
        let capacity = self.len + self.len / 4 + 2 * LANES;
        for column in [&mut self.x, &mut self.y, &mut self.radius] {
            column.cover(capacity, 0.0);
        }
        for column in [&mut self.part, &mut self.order, &mut self.unsorted, &mut self.cells] {
            column.cover(capacity, 0);
        }
    }

    fn layout_cells(&mut self) {
        let extent = self.corner - self.origin;
        // The allowance keeps neighbours in neighbouring bands despite rounding, however vast the grid.
        let height = 2.02 * self.max_radius + 1e-6 * extent.max_element() + f32::EPSILON;
        self.scale = vec2(COLUMNS_PER_HEIGHT, 1.0) / height;
        // Spare columns keep the end of one band from being a neighbour of the start of the next.
        let counts = (extent * self.scale).floor() + vec2(1.0 + 2.0 * REACH as f32, 1.0);
        let table = (counts.element_product() as usize)
            .clamp(self.len, CELLS_PER_PROXY * self.len)
            .max(LANES)
            .next_power_of_two();
        let fits = counts.element_product() <= table as f32;
        self.stride = if fits { counts.x as u32 } else { (table as f32 * GOLDEN_SECTION) as u32 | 1 };
        self.wrap = table as u32 - 1;
    }

    #[inline(always)]
    fn order_by_cell(&mut self) {
        self.starts.clear();
        self.starts.resize(self.wrap as usize + 2, 0);
        let (starts, cells, part) = (&mut self.starts[..], &self.cells[..self.len], &mut self.part[..]);
        cells.iter().for_each(|&cell| starts[cell as usize] += 1);
        let mut end = 0;
        for start in starts.iter_mut() {
            end += *start;
            *start = end;
        }
        for (&cell, &member) in cells.iter().zip(&self.unsorted[..]) {
            starts[cell as usize] -= 1;
            part[starts[cell as usize] as usize] = member;
        }
    }

    /// Unwrapped.
    #[inline(always)]
    fn cell_numbers<S: Simd>(&self, x: Wide<S>, y: Wide<S>) -> u32x16<S> {
        let column: i32x16<S> = ((x - self.origin.x) * self.scale.x).to_int();
        let band: i32x16<S> = ((y - self.origin.y) * self.scale.y).to_int();
        band.cast_unsigned() * self.stride + column.cast_unsigned()
    }

    /// The entries of cells `first..=last`, which are less than a lap. If they wrap, the second run holds the rest.
    #[inline(always)]
    fn runs(&self, first: u32, last: u32) -> [Range<usize>; 2] {
        let (first, last) = ((first & self.wrap) as usize, (last & self.wrap) as usize);
        let (start, end) = (self.starts[first] as usize, self.starts[last + 1] as usize);
        if first <= last { [start..end, 0..0] } else { [start..self.len, 0..end] }
    }

    /// Runs that hold, once each, every entry that is later in the order and a neighbour of one of `entries`.
    #[inline(always)]
    pub fn later_neighbours(&self, entries: Range<usize>) -> [Range<usize>; 4] {
        let (first, last) = (self.cells[entries.start], self.cells[entries.end - 1] + REACH);
        let (first_above, last_above) = (first + self.stride - REACH, last + self.stride);
        if last_above - first > self.wrap {
            return [0..self.len, 0..0, 0..0, 0..0];
        }
        let [own, own_rest] = self.runs(first, last);
        let [above, above_rest] = self.runs(first_above.max(last + 1), last_above);
        [entries.start + 1..own.end, above, own_rest, above_rest]
    }

    /// Runs that hold, once each, every entry that may reach into `bounds`.
    #[inline(always)]
    pub fn scan(&self, bounds: Bounds) -> RangeScan<'_> {
        let Bounds { min, max } = bounds.grown(self.max_radius * 1.01);
        let (min, max) = (min.max(self.origin), max.min(self.corner));
        let (low, high) =
            (((min - self.origin) * self.scale).as_uvec2(), ((max - self.origin) * self.scale).as_uvec2());
        let mut scan = RangeScan { grid: self, bands: low.y..high.y + 1, columns: [low.x, high.x], pending: None };
        if !min.cmple(max).all() {
            scan.bands = 0..0;
        } else if scan.bands.len() * LANES >= self.len || high.x - low.x >= self.stride {
            (scan.bands, scan.pending) = (0..0, Some(Run { entries: 0..self.len, lap: None }));
        }
        scan
    }

    /// Which of sixteen entries belong to a run, and do not just share its numbers on another lap of the table.
    #[inline(always)]
    pub fn belonging<S: Simd>(&self, simd: S, first: usize, run: &Run) -> Bits {
        let laps = u32x16::from_slice(simd, &self.order[first..first + LANES]) & !self.wrap;
        run.lap.map_or(
            !0,
            #[inline(always)]
            |lap| bits(laps.simd_eq(lap)),
        )
    }

    /// About how many runs of sixteen a search with a circle of this radius reads.
    pub fn cost_of_probe(&self, radius: f32) -> f32 {
        (2.0 + 2.0 * radius * self.scale.y).min(self.len.div_ceil(LANES) as f32)
    }

    /// Calls `visit` with each part whose circle reaches into `bounds`. Returns false if it stopped at `most` entries.
    pub fn each_in(&self, bounds: Bounds, mut most: usize, mut visit: impl FnMut(u32)) -> bool {
        for Run { entries, lap } in self.scan(bounds) {
            let in_lap = |&entry: &usize| lap.is_none_or(|lap| lap == self.order[entry] & !self.wrap);
            for entry in entries.clone().take(most).filter(in_lap) {
                if bounds.grown(self.radius[entry]).contains(vec2(self.x[entry], self.y[entry])) {
                    visit(self.part[entry]);
                }
            }
            let Some(left) = most.checked_sub(entries.len()) else { return false };
            most = left;
        }
        true
    }

    pub fn list_cells(&self, counts: impl Fn(u32) -> bool, cells: &mut Vec<Cell>) {
        for entry in (0..self.len).filter(|&entry| counts(self.part[entry])) {
            let cell = ((vec2(self.x[entry], self.y[entry]) - self.origin) * self.scale).floor();
            let bounds = Bounds::new(self.origin + cell / self.scale, self.origin + (cell + 1.0) / self.scale);
            match cells.last_mut() {
                Some(last) if last.bounds == bounds => last.count += 1,
                _ => cells.push(Cell { bounds, count: 1 }),
            }
        }
    }
}

/// Neighbouring entries, and which lap of the table was asked for, if not all.
pub struct Run {
    pub entries: Range<usize>,
    lap: Option<u32>,
}

pub struct RangeScan<'a> {
    grid: &'a Grid,
    bands: Range<u32>,
    columns: [u32; 2],
    pending: Option<Run>,
}

impl Iterator for RangeScan<'_> {
    type Item = Run;

    #[inline(always)]
    fn next(&mut self) -> Option<Run> {
        if self.pending.is_some() {
            return self.pending.take();
        }
        let start = self.bands.next()?.wrapping_mul(self.grid.stride);
        let (first, last) = (start.wrapping_add(self.columns[0]), start.wrapping_add(self.columns[1]));
        let [entries, rest] = self.grid.runs(first, last);
        self.pending = (!rest.is_empty()).then_some(Run { entries: rest, lap: Some(last & !self.grid.wrap) });
        Some(Run { entries, lap: Some(first & !self.grid.wrap) })
    }
}
