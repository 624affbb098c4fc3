//! Where a grid's cells are, in the room and in memory.
//!
//! Every field is one array over the whole room, row by row from the bottom, with a border of spare cells. A cell's
//! index also names its left face and its bottom face. Only the [`Blocks`] near particles are ever visited.

use glam::{UVec2, Vec2, Vec4};

use crate::FluidSettings;

/// Spare cells on each side, so that a block's neighbours can be read without a test.
pub const BORDER: usize = 4;
/// Cells in a block: a part of one row.
pub const BLOCK: usize = 8;
/// Cells around a particle's own that are visited too.
const HALO: usize = 2;

/// Where in its cell each kind of value lies: on the left face, on the bottom face, and in the centre.
pub const FACE: [Vec2; 2] = [Vec2::new(0.0, 0.5), Vec2::new(0.5, 0.0)];
pub const CENTRE: Vec2 = Vec2::splat(0.5);

#[derive(Clone, Copy)]
pub struct GridLayout {
    /// The room's width and height.
    pub size: Vec2,
    /// Columns and rows within the room.
    pub cells: UVec2,
    /// Cells a metre. Cells are stretched a little to fit the room, and solved as if they were square.
    pub scale: Vec2,
    /// The side of a cell, in metres.
    pub side: f32,
    pub stride: usize,
}

/// The four values around a point, for bilinear interpolation.
#[derive(Clone, Copy)]
pub struct Stencil {
    pub indices: [usize; 4],
    pub weights: Vec4,
}

impl GridLayout {
    pub fn new(settings: FluidSettings) -> Self {
        let cells = settings.cells();
        let scale = cells.as_vec2() / settings.size;
        let stride = (cells.x as usize + 2 * BORDER).next_multiple_of(BLOCK);
        Self { size: settings.size, cells, scale, side: scale.element_product().sqrt().recip(), stride }
    }

    /// The length of a field.
    pub fn len(self) -> usize {
        self.stride * (self.cells.y as usize + 2 * BORDER)
    }

    /// How far apart neighbours along each axis are in a field.
    pub fn steps(self) -> [usize; 2] {
        [1, self.stride]
    }

    /// A point in units of cells, from the corner of the border. One outside the room moves to its edge.
    #[inline(always)]
    pub fn to_grid(self, point: Vec2) -> Vec2 {
        point.max(Vec2::ZERO).min(self.size) * self.scale + BORDER as f32
    }

    #[inline(always)]
    pub fn cell_at(self, point: Vec2) -> usize {
        let (column, row) = split(self.to_grid(point));
        row * self.stride + column
    }

    pub fn centre_of(self, cell: usize) -> Vec2 {
        let (column, row) = (cell as u32 % self.stride as u32, cell as u32 / self.stride as u32);
        (UVec2::new(column, row).as_vec2() + (0.5 - BORDER as f32)) / self.scale
    }

    /// The stencil of the values that lie at `offset` in their cells, for a point from [`Self::to_grid`].
    #[inline(always)]
    pub fn stencil(self, point: Vec2, offset: Vec2) -> Stencil {
        let (column, row) = split(point - offset);
        let Vec2 { x, y } = point - offset - Vec2::new(column as i32 as f32, row as i32 as f32);
        let first = row * self.stride + column;
        Stencil {
            indices: [first, first + 1, first + self.stride, first + self.stride + 1],
            weights: Vec4::new(1.0 - x, x, 1.0 - x, x) * Vec4::new(1.0 - y, 1.0 - y, y, y),
        }
    }

    /// Interpolates a field of cell centres. Past the outermost centres it stays level.
    pub fn sample(self, field: &[f32], point: Vec2) -> f32 {
        let first = Vec2::splat(BORDER as f32 + 0.5);
        self.stencil(self.to_grid(point).clamp(first, first + self.cells.as_vec2() - 1.0), CENTRE).sample(field)
    }
}

/// The whole parts of a point on the grid. Adding 2²³ rounds into the low bits, which is far quicker than a cast.
#[inline(always)]
fn split(point: Vec2) -> (usize, usize) {
    let whole = |value: f32| ((value - 0.5 + 8_388_608.0).to_bits() & 0x7f_ffff) as usize;
    (whole(point.x), whole(point.y))
}

impl Stencil {
    #[inline(always)]
    pub fn sample(self, field: &[f32]) -> f32 {
        sum(Vec4::from_array(self.indices.map(|index| field[index])) * self.weights)
    }

    #[inline(always)]
    pub fn add(self, field: &mut [f32], value: f32) {
        let shares = (self.weights * value).to_array();
        self.indices.into_iter().zip(shares).for_each(|(index, share)| field[index] += share);
    }

    /// Interpolates two fields that are interleaved.
    #[inline(always)]
    pub fn sample_pair(self, field: &[f32]) -> Vec2 {
        let [below, above] = self.pair_weights();
        let both = field.four(2 * self.indices[0]) * below + field.four(2 * self.indices[2]) * above;
        Vec2::new(both.x + both.z, both.y + both.w)
    }

    #[inline(always)]
    pub fn add_pair(self, field: &mut [f32], Vec2 { x, y }: Vec2) {
        for (index, weights) in [self.indices[0], self.indices[2]].into_iter().zip(self.pair_weights()) {
            field.set_four(2 * index, field.four(2 * index) + Vec4::new(x, y, x, y) * weights);
        }
    }

    #[inline(always)]
    fn pair_weights(self) -> [Vec4; 2] {
        use glam::Vec4Swizzles;
        [self.weights.xxyy(), self.weights.zzww()]
    }
}

/// Adds in a fixed order. A vector's own sum adds in an order that depends on the processor.
#[inline(always)]
pub fn sum(values: Vec4) -> f32 {
    (values.x + values.z) + (values.y + values.w)
}

/// Reads and writes a field four cells at a time.
pub trait Field {
    fn four(&self, index: usize) -> Vec4;
    fn set_four(&mut self, index: usize, values: Vec4);
    /// The first and the second values of four cells, in a field of pairs.
    fn four_pairs(&self, index: usize) -> [Vec4; 2];
    fn set_four_pairs(&mut self, index: usize, values: [Vec4; 2]);
}

impl<T: AsRef<[f32]> + AsMut<[f32]> + ?Sized> Field for T {
    #[inline(always)]
    fn four(&self, index: usize) -> Vec4 {
        Vec4::from_slice(&self.as_ref()[index..index + 4])
    }

    #[inline(always)]
    fn set_four(&mut self, index: usize, values: Vec4) {
        values.write_to_slice(&mut self.as_mut()[index..index + 4]);
    }

    #[inline(always)]
    fn four_pairs(&self, index: usize) -> [Vec4; 2] {
        let (a, b) = (self.four(2 * index), self.four(2 * index + 4));
        [Vec4::new(a.x, a.z, b.x, b.z), Vec4::new(a.y, a.w, b.y, b.w)]
    }

    #[inline(always)]
    fn set_four_pairs(&mut self, index: usize, [a, b]: [Vec4; 2]) {
        self.set_four(2 * index, Vec4::new(a.x, b.x, a.y, b.y));
        self.set_four(2 * index + 4, Vec4::new(a.z, b.z, a.w, b.w));
    }
}

/// The blocks that are near particles.
#[derive(Clone)]
pub struct Blocks {
    /// The first cell of each, in rising order.
    pub starts: Vec<usize>,
    /// For every block of the grid, whether it is listed.
    is_active: Vec<bool>,
    /// The same for the next list, before the rows above and below are added.
    marks: Vec<bool>,
    /// A summed-area table: for every block, how many are listed in the rows up to its own and the columns up to its own.
    sums: Vec<u32>,
}

impl Blocks {
    pub fn new(layout: GridLayout) -> Self {
        let none = vec![false; layout.len() / BLOCK];
        Self { starts: Vec::new(), sums: vec![0; none.len()], is_active: none.clone(), marks: none }
    }

    #[inline(always)]
    pub fn mark(&mut self, cell: usize) {
        self.marks[(cell - HALO) / BLOCK] = true;
        self.marks[(cell + HALO) / BLOCK] = true;
    }

    /// Lists the blocks around what has been marked since the last call.
    pub fn relist(&mut self, layout: GridLayout) {
        let (row, count) = (layout.stride / BLOCK, self.marks.len());
        self.is_active.fill(false);
        for shift in 0..=2 * HALO {
            let pairs = self.is_active[shift * row..].iter_mut().zip(&self.marks[HALO * row..count - HALO * row]);
            pairs.for_each(|(is_active, &is_marked)| *is_active |= is_marked);
        }
        self.marks.fill(false);
        self.starts.clear();
        self.starts.extend((0..count).filter(|&block| self.is_active[block]).map(|block| block * BLOCK));
        let mut below: &[u32] = &[];
        for (sums, is_active) in self.sums.chunks_mut(row).zip(self.is_active.chunks(row)) {
            let mut in_row = 0;
            for (column, (sum, &is_active)) in sums.iter_mut().zip(is_active).enumerate() {
                in_row += u32::from(is_active);
                *sum = in_row + below.get(column).unwrap_or(&0);
            }
            below = sums;
        }
    }

    /// Whether any is listed in the rectangle between a bottom-left and a top-right cell, both within the room.
    pub fn any_between(&self, layout: GridLayout, first: usize, last: usize) -> bool {
        let [(left, bottom), (right, top)] =
            [first, last].map(|cell| (cell % layout.stride / BLOCK, cell / layout.stride));
        let in_columns = |row: usize| {
            let sums = &self.sums[row * (layout.stride / BLOCK)..];
            sums[right].saturating_sub(left.checked_sub(1).map_or(0, |before| sums[before]))
        };
        in_columns(top) > in_columns(bottom - 1)
    }

    #[inline(always)]
    pub fn contains(&self, cell: usize) -> bool {
        self.is_active[cell / BLOCK]
    }

    /// Visits the first of every four cells.
    #[inline(always)]
    pub fn each_four(&self, mut visit: impl FnMut(usize)) {
        for &start in &self.starts {
            visit(start);
            visit(start + 4);
        }
    }
}
