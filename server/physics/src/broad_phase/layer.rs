//! A set of proxies, split by size into levels with a grid each.

use fearless_simd::{prelude::*, u32x16};
use fearless_simd_macros::simd;

use super::{Proxies, grid::Grid};
use crate::{
    cpu::Cpu,
    lanes::{Bits, LoadLanes, load},
};

/// A float's bits count in logarithms, and this many of them double it.
const OCTAVE: u32 = 1 << 23;

/// A level spans a factor of four in radius. Sixteen candidates cost the same as one, so finer levels would only
/// add searches between them.
const LEVEL: u32 = 2 * OCTAVE;

/// How far above the typical radius its level ends. Centring the level keeps one population in one grid.
const HEADROOM: u32 = OCTAVE + OCTAVE / 4;

#[derive(Clone, Default)]
pub struct Layer {
    /// Those past `levels` are kept for their memory.
    grids: Vec<Grid>,
    levels: usize,
}

impl Layer {
    pub fn grids(&self) -> &[Grid] {
        &self.grids[..self.levels]
    }

    pub fn len(&self) -> usize {
        self.grids().iter().map(Grid::len).sum()
    }

    pub fn sort(&mut self, cpu: Cpu, proxies: &Proxies, members: &[Bits]) {
        self.levels = 0;
        let Some(Radii { least, typical, most }) = dispatch!(cpu.level, simd => survey(simd, proxies, members)) else {
            return;
        };
        let ceiling = typical + HEADROOM;
        let lowest = ceiling.saturating_sub((ceiling - least).div_ceil(LEVEL) * LEVEL);
        for floor in (lowest..=most).step_by(LEVEL as usize) {
            self.grids.resize_with(self.grids.len().max(self.levels + 1), Grid::default);
            let (grid, radii) = (&mut self.grids[self.levels], f32::from_bits(floor)..f32::from_bits(floor + LEVEL));
            dispatch!(cpu.level, simd => grid.sort(simd, proxies, members, radii));
            self.levels += usize::from(grid.len() > 0);
        }
    }
}

/// As the bits of floats.
struct Radii {
    least: u32,
    /// Near the geometric mean.
    typical: u32,
    most: u32,
}

#[simd]
fn survey<S: Simd>(simd: S, proxies: &Proxies, members: &[Bits]) -> Option<Radii> {
    /// Low bits left out of the sum, so that it holds sixteen million parts.
    const COARSE: u32 = 20;
    let zero = u32x16::splat(simd, 0);
    let (mut least, mut most, mut sum, mut count) = (!zero, zero, zero, 0);
    for (circles, &members) in proxies.circles.groups().iter().zip(members) {
        if members != 0 {
            let (radius, is_member) = (load(simd, circles)[2].to_bits(), simd.mask(members));
            least = least.min(is_member.select(radius, !zero));
            most = most.max(is_member.select(radius, zero));
            sum += is_member.select(radius >> COARSE, zero);
            count += u64::from(members.count_ones());
        }
    }
    let typical = (sum.to_array().into_iter().map(u64::from).sum::<u64>() << COARSE).checked_div(count)?;
    let least = least.reduce_min();
    Some(Radii { least, typical: (typical as u32).max(least), most: most.reduce_max() })
}
