//! Finds the pairs of proxies that have begun to overlap.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x16};
use fearless_simd_macros::simd;

use super::{
    Index,
    grid::{Grid, Run},
    proxy::RESTLESS,
};
use crate::{
    cpu::Cpu,
    lanes::{LANES, Load, Wide, bits, each_lane, first_lanes, having},
};

/// Probes in one thread's job.
const JOB_PROBES: usize = 2048;

/// The most neighbours taken for a probe no larger than them. Only a heap on one spot has more, and its pairs would
/// be quadratic.
const CROWD: f32 = 64.0;

/// What one job found.
pub struct Found<T> {
    /// What `admit` made of each new pair.
    pub pairs: Vec<T>,
    /// Parts that had too many neighbours to list.
    pub crowded: Vec<u32>,
    /// Pairs of circles tested.
    pub tested: usize,
}

/// Searches `targets` for the neighbours of some of `probes`.
struct Job<'a> {
    probes: &'a Grid,
    entries: Range<usize>,
    targets: &'a Grid,
    /// Whether the probes, and the targets, are in the settled layer.
    settled: [bool; 2],
}

impl Index {
    /// Pairs come in the same order at any thread count.
    pub fn new_pairs<T: Send>(&self, cpu: Cpu, admit: impl Fn(u32, u32) -> Option<T> + Sync) -> Vec<Found<T>> {
        cpu.map(self.jobs().into_iter(), |job| {
            let Found { pairs, crowded, tested } = dispatch!(cpu.level, simd => job.run(simd, self));
            Found { pairs: pairs.into_iter().filter_map(|[a, b]| admit(a, b)).collect(), crowded, tested }
        })
    }

    /// Pairs each restless grid with itself and every other grid. Of two grids, the cheaper one to ask from probes.
    fn jobs(&self) -> Vec<Job<'_>> {
        let cost = |probes: &Grid, targets: &Grid| probes.len() as f32 * targets.cost_of_probe(probes.max_radius);
        let (restless, mut jobs) = (self.restless.grids(), Vec::new());
        for (level, grid) in restless.iter().enumerate() {
            let others = restless[level..].iter().map(|other| (other, false));
            for (other, is_settled) in others.chain(self.settled.grids().iter().map(|other| (other, true))) {
                let (probes, targets, settled) = if cost(grid, other) <= cost(other, grid) {
                    (grid, other, [false, is_settled])
                } else {
                    (other, grid, [is_settled, false])
                };
                for first in (0..probes.len()).step_by(JOB_PROBES) {
                    jobs.push(Job { probes, entries: first..probes.len().min(first + JOB_PROBES), targets, settled });
                }
            }
        }
        jobs
    }
}

impl Job<'_> {
    #[simd]
    fn run<S: Simd>(&self, simd: S, index: &Index) -> Found<[u32; 2]> {
        let mut hits = Hits::default();
        if std::ptr::eq(self.probes, self.targets) {
            self.search_within(simd, &mut hits);
        } else {
            self.search_across(simd, index, &mut hits);
        }
        let mut pairs = Vec::with_capacity(hits.len / 2);
        let groups = hits.probe.as_chunks().0.iter().zip(hits.target.as_chunks().0);
        for (group, (a, b)) in groups.take(hits.len.div_ceil(LANES)).enumerate() {
            let now = index.now.test(simd, a, b);
            let mut fresh = bits(now.overlapping) & first_lanes(hits.len - group * LANES);
            for (is_settled, flags) in self.settled.into_iter().zip([now.flags_a, now.flags_b]) {
                fresh &= if is_settled { !bits(having(flags, RESTLESS)) } else { !0 };
            }
            if fresh != 0 {
                fresh &= !bits(index.before.test(simd, a, b).overlapping);
                pairs.extend(each_lane(fresh).map(|lane| [a[lane], b[lane]]));
            }
        }
        Found { pairs, crowded: hits.crowded, tested: hits.tested }
    }

    /// Each entry looks only ahead in its own band and into the band above, so each pair is met once.
    #[inline(always)]
    fn search_within<S: Simd>(&self, simd: S, hits: &mut Hits) {
        let (grid, entries) = (self.probes, Entries::of(self.probes));
        for group in self.entries.start / LANES..self.entries.end.div_ceil(LANES) {
            let (x, band) = (simd.wide(&grid.x.groups()[group]), simd.wide(&grid.band.groups()[group]));
            let reach = (simd.wide(&grid.radius.groups()[group]) + grid.max_radius) * 1.01;
            let own = [grid.cell_numbers(x, band), grid.cell_numbers(x + reach, band)];
            let above = [grid.cell_numbers(x - reach, band + 1.0), grid.cell_numbers(x + reach, band + 1.0)];
            for lane in 0..LANES.min(self.entries.end - group * LANES) {
                let (entry, band) = (group * LANES + lane, band[lane]);
                let probe = Probe::new(simd, &entries, entry, hits.len + CROWD as usize);
                let [ahead, ahead_rest] = grid.runs(own[0][lane], own[1][lane]);
                let [over, over_rest] = grid.runs(above[0][lane], above[1][lane]);
                hits.scan(&probe, &entries, Run { entries: entry + 1..ahead.end, band: Some(band) });
                hits.scan(&probe, &entries, Run { entries: over, band: Some(band + 1.0) });
                if ahead_rest.end + over_rest.end > 0 {
                    hits.scan(&probe, &entries, Run { entries: ahead_rest, band: Some(band) });
                    hits.scan(&probe, &entries, Run { entries: over_rest, band: Some(band + 1.0) });
                }
            }
        }
    }

    #[inline(always)]
    fn search_across<S: Simd>(&self, simd: S, index: &Index, hits: &mut Hits) {
        let (probes, targets) = (Entries::of(self.probes), Entries::of(self.targets));
        for entry in self.entries.clone() {
            // A large probe has room for as many more neighbours as its area is greater.
            let size = (probes.radius[entry] / self.targets.min_radius).clamp(1.0, 1e3);
            let probe = Probe::new(simd, &probes, entry, hits.len + (CROWD * size * size) as usize);
            for run in self.targets.sweep(index.now.bounds(probes.part[entry])) {
                hits.scan(&probe, &targets, run);
            }
        }
    }
}

/// A grid's columns, cut to one length so that one bounds check serves them all.
struct Entries<'a> {
    x: &'a [f32],
    y: &'a [f32],
    radius: &'a [f32],
    band: &'a [f32],
    part: &'a [u32],
}

impl<'a> Entries<'a> {
    #[inline(always)]
    fn of(grid: &'a Grid) -> Self {
        let len = grid.part.len();
        Self {
            x: &grid.x[..len],
            y: &grid.y[..len],
            radius: &grid.radius[..len],
            band: &grid.band[..len],
            part: &grid.part,
        }
    }
}

struct Probe<S: Simd> {
    x: Wide<S>,
    y: Wide<S>,
    radius: Wide<S>,
    part: u32x16<S>,
    /// The count of hits at which it gives up.
    limit: usize,
}

impl<S: Simd> Probe<S> {
    #[inline(always)]
    fn new(simd: S, entries: &Entries, entry: usize, limit: usize) -> Self {
        let (x, y, radius) = (simd.all(entries.x[entry]), simd.all(entries.y[entry]), simd.all(entries.radius[entry]));
        Self { x, y, radius, part: u32x16::splat(simd, entries.part[entry]), limit }
    }
}

/// Pairs whose circles overlap. The lists run on past `len`, so that sixteen can be written without a branch.
#[derive(Default)]
struct Hits {
    probe: Vec<u32>,
    target: Vec<u32>,
    len: usize,
    crowded: Vec<u32>,
    tested: usize,
}

impl Hits {
    #[inline(always)]
    fn scan<S: Simd>(&mut self, probe: &Probe<S>, entries: &Entries, run: Run) {
        let (simd, Range { mut start, end }) = (probe.x.simd, run.entries);
        self.tested += end - start;
        loop {
            let next = start..start + LANES;
            let dx = Wide::from_slice(simd, &entries.x[next.clone()]) - probe.x;
            let dy = Wide::from_slice(simd, &entries.y[next.clone()]) - probe.y;
            let reach = Wide::from_slice(simd, &entries.radius[next.clone()]) + probe.radius;
            let mut hit = (dx * dx + dy * dy).simd_lt(reach * reach) & simd.mask(first_lanes(end - start));
            if let Some(band) = run.band {
                hit &= Wide::from_slice(simd, &entries.band[next.clone()]).simd_eq(band);
            }
            let free = self.len..self.len + LANES;
            if free.end + LANES > self.probe.len() {
                self.grow();
            }
            probe.part.store_slice(&mut self.probe[free.clone()]);
            u32x16::from_slice(simd, &entries.part[next]).compress(hit).store_slice(&mut self.target[free]);
            self.len += hit.to_bitmask().count_ones() as usize;
            start += LANES;
            if start >= end {
                return;
            }
            if self.len >= probe.limit {
                return self.crowded.push(probe.part[0]);
            }
        }
    }

    #[cold]
    fn grow(&mut self) {
        let capacity = (self.len * 2).next_multiple_of(LANES) + 32 * LANES;
        self.probe.resize(capacity, 0);
        self.target.resize(capacity, 0);
    }
}
