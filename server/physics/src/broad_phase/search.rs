//! Finds the pairs of proxies that have begun to overlap.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x16};
use fearless_simd_macros::simd;
use glam::{Vec2, vec2};

use super::{BroadPhase, grid::Grid, proxy::MOVING};
use crate::{
    Bounds,
    cpu::Cpu,
    lanes::{Bits, LANES, Mask, Wide, Wide2, bits, each_lane, first_lanes, having},
    parts::{NULL_PART, Parts},
    tier::{PerTier, Tier},
};

/// Probes in one thread's job.
const JOB_PROBES: usize = 2048;

/// Neighbours that a probe no larger than them may have before it is suspected of lying in a heap on one spot, whose
/// pairs would be quadratic.
const CROWD: usize = 64;

/// How many times as many it may have if it does not. Long parts that lie side by side overlap only in their circles.
const MOST_CROWDS: usize = 64;

/// Pairs of circles that a search may list between two grids for each probe, among all grids for each part, and beyond
/// those in all. Past that, each further probe is held to its share, whatever it looks like.
const PAIRS_PER_PROBE: usize = 12;
const PAIRS_PER_PART: usize = 24;
const SPARE_PAIRS: usize = 1 << 18;

/// Neighbours passed between looks at the crowd limit.
const STRETCH: usize = 64;

/// What one job found.
pub struct Found<T> {
    /// What `admit` made of each new pair.
    pub pairs: Vec<T>,
    /// Parts that had too many neighbours to list.
    pub crowded: Vec<u32>,
    /// Pairs of circles that were tested, and those of them that overlapped.
    pub tested: usize,
    pub listed: usize,
}

/// Searches `targets` for the neighbours of some of `probes`.
struct Job<'a> {
    probes: &'a Grid,
    entries: Range<usize>,
    targets: &'a Grid,
    /// Whether the probes, and the targets, are in the resting layer.
    resting: [bool; 2],
    /// Its share of the pairs that the search may list, and what each probe may list once that is spent.
    budget: usize,
    ration: usize,
}

impl BroadPhase {
    /// Pairs come in the same order at any thread count.
    pub fn new_pairs<T: Send>(
        &self,
        cpu: Cpu,
        changed: PerTier<bool>,
        parts: &Parts,
        admit: impl Fn(u32, u32) -> Option<T> + Sync,
    ) -> Vec<Found<T>> {
        cpu.map(self.jobs(changed).into_iter(), |job| {
            let Found { pairs, crowded, tested, listed } = dispatch!(cpu.level, simd => job.run(simd, self, parts));
            let mut admitted = Vec::with_capacity(pairs.len());
            admitted.extend(pairs.into_iter().filter_map(|[a, b]| admit(a, b)));
            Found { pairs: admitted, crowded, tested, listed }
        })
    }

    /// Pairs each grid that `changed` with itself and every other grid. Of two grids, the cheaper one to ask from probes.
    fn jobs(&self, changed: PerTier<bool>) -> Vec<Job<'_>> {
        let cost = |probes: &Grid, targets: &Grid| probes.len() as f32 * targets.cost_of_probe(probes.max_radius);
        let grids = |is_changed| {
            Tier::ALL
                .into_iter()
                .filter(move |&tier| changed[tier] == is_changed)
                .flat_map(|tier| self.moving[tier].grids())
        };
        let mut jobs = Vec::new();
        for (level, grid) in grids(true).enumerate() {
            let others = grids(true).skip(level).chain(grids(false)).map(|other| (other, false));
            for (other, is_resting) in others.chain(self.resting.grids().iter().map(|other| (other, true))) {
                let (probes, targets, resting) = if cost(grid, other) <= cost(other, grid) {
                    (grid, other, [false, is_resting])
                } else {
                    (other, grid, [is_resting, false])
                };
                for first in (0..probes.len()).step_by(JOB_PROBES) {
                    let entries = first..probes.len().min(first + JOB_PROBES);
                    let budget = targets.len() * entries.len() / probes.len();
                    jobs.push(Job { probes, entries, targets, resting, budget, ration: 0 });
                }
            }
        }
        let spare = SPARE_PAIRS / jobs.len().max(1);
        let parts: usize = self.layers().iter().map(|(layer, _)| layer.len()).sum();
        let probes: usize = jobs.iter().map(|job| job.entries.len()).sum();
        let ration = (PAIRS_PER_PART * parts / probes.max(1)).clamp(2, PAIRS_PER_PROBE);
        for job in &mut jobs {
            (job.budget, job.ration) = (job.budget + spare + ration * job.entries.len(), ration);
        }
        jobs
    }
}

/// One entry whose circle overlaps some of sixteen neighbouring entries.
#[derive(Clone, Copy, Default)]
struct Hit {
    one: u32,
    sixteen: u32,
    lanes: Bits,
}

impl Job<'_> {
    #[simd]
    fn run<S: Simd>(&self, simd: S, broad_phase: &BroadPhase, parts: &Parts) -> Found<[u32; 2]> {
        let mut found = Found { pairs: Vec::new(), crowded: Vec::new(), tested: 0, listed: 0 };
        let hits = if std::ptr::eq(self.probes, self.targets) {
            self.search_within(simd, parts, &mut found)
        } else {
            self.search_across(simd, broad_phase, parts, &mut found)
        };
        let ([a, b], count) = self.list_pairs(hits);
        found.listed = count;
        found.pairs.reserve(count / 2);
        for (group, (a, b)) in a.as_chunks().0.iter().zip(b.as_chunks().0).enumerate() {
            let now = broad_phase.now.test(simd, a, b);
            let mut fresh = bits(now.overlapping) & first_lanes(count - group * LANES);
            for (is_resting, flags) in self.resting.into_iter().zip([now.flags_a, now.flags_b]) {
                fresh &= if is_resting { !bits(having(flags, MOVING)) } else { !0 };
            }
            if fresh != 0 {
                fresh &= !bits(broad_phase.before.test(simd, a, b).overlapping);
                found.pairs.extend(each_lane(fresh).map(|lane| [a[lane], b[lane]]));
            }
        }
        found
    }

    /// Holds sixteen entries in the lanes and passes their neighbours by them, taking each pair in one order only.
    #[simd]
    fn search_within<S: Simd>(&self, simd: S, parts: &Parts, found: &mut Found<[u32; 2]>) -> Vec<Hit> {
        let grid = self.probes;
        let (mut hits, mut len) = (vec![Hit::default(); self.entries.len() + STRETCH], 0);
        let mut budget = self.budget;
        for first in self.entries.clone().step_by(LANES) {
            let entries = first..self.entries.end.min(first + LANES);
            let (circles, in_use) = (Circles::new(simd, grid, first), first_lanes(entries.len()));
            let (orders, mut pairs) = (u32x16::from_slice(simd, &grid.order[first..first + LANES]), 0);
            let (most, mut is_crowded) = (budget.max(self.ration * LANES), false);
            for mut run in grid.later_neighbours(entries.clone()) {
                while !run.is_empty() && !is_crowded {
                    let next = run.start..run.end.min(run.start + STRETCH);
                    (run.start, found.tested) = (next.end, found.tested + next.len() * entries.len());
                    if len + STRETCH > hits.len() {
                        hits.resize(2 * hits.len(), Hit::default());
                    }
                    let (x, y, radius) = (&grid.x[next.clone()], &grid.y[next.clone()], &grid.radius[next.clone()]);
                    let (order, hits) = (&grid.order[next.clone()], &mut hits[..]);
                    for k in 0..x.len() {
                        let is_later = (orders - order[k]).cast_signed().simd_lt(0);
                        let lanes = bits(circles.overlap(x[k], y[k], radius[k]) & is_later) & in_use;
                        // Written whether or not it is kept, since a branch here would be a coin toss.
                        hits[len] = Hit { one: (next.start + k) as u32, sixteen: first as u32, lanes };
                        len += usize::from(lanes != 0);
                        pairs += lanes.count_ones() as usize;
                    }
                    is_crowded = pairs > most || self.is_crowded(parts, &hits[..len], pairs, CROWD * LANES);
                }
            }
            // One stretch can list five times the ration.
            while pairs > most {
                len -= 1;
                pairs -= hits[len].lanes.count_ones() as usize;
            }
            budget = budget.saturating_sub(pairs);
            if is_crowded {
                found.crowded.extend(&grid.part[entries]);
            }
        }
        hits.truncate(len);
        hits
    }

    #[simd]
    fn search_across<S: Simd>(
        &self,
        simd: S,
        broad_phase: &BroadPhase,
        parts: &Parts,
        found: &mut Found<[u32; 2]>,
    ) -> Vec<Hit> {
        let (probes, targets, mut hits) = (self.probes, self.targets, Vec::new());
        let mut budget = self.budget;
        for one in self.entries.clone() {
            let (x, y, radius, mut pairs) = (probes.x[one], probes.y[one], probes.radius[one], 0);
            // A large probe has room for as many more neighbours as its area is greater.
            let size = (radius / targets.min_radius).clamp(1.0, 1e3);
            let (limit, mut is_crowded) = ((CROWD as f32 * size * size) as usize, false);
            // A long part's own bounds can be far tighter than its circle, but they are a cache miss away.
            let is_large = radius > 2.0 * targets.max_radius;
            let bounds = if is_large {
                broad_phase.now.bounds(probes.part[one])
            } else {
                Bounds::around(vec2(x, y), Vec2::splat(radius))
            };
            // A pair that rounding left out now would never be new again.
            let bounds = bounds.grown(4e-6 * (radius + x.abs() + y.abs()));
            for run in targets.scan(bounds) {
                found.tested += run.entries.len();
                let mut first = run.entries.start;
                while first < run.entries.end && !is_crowded {
                    let circles = Circles::new(simd, targets, first);
                    let overlapping = bits(circles.overlap(x, y, radius) & circles.reach_into(bounds));
                    let lanes =
                        overlapping & targets.belonging(simd, first, &run) & first_lanes(run.entries.end - first);
                    hits.push(Hit { one: one as u32, sixteen: first as u32, lanes });
                    hits.truncate(hits.len() - usize::from(lanes == 0));
                    (first, pairs) = (first + LANES, pairs + lanes.count_ones() as usize);
                    is_crowded = pairs > budget.max(self.ration) || self.is_crowded(parts, &hits, pairs, limit);
                }
            }
            budget = budget.saturating_sub(pairs);
            found.crowded.extend(is_crowded.then_some(probes.part[one]));
        }
        hits
    }

    /// Past the limit, the latest pair is taken as a sample. Compact parts have that many neighbours only in a heap.
    #[inline(always)]
    fn is_crowded(&self, parts: &Parts, hits: &[Hit], pairs: usize, limit: usize) -> bool {
        let Some(hit) = hits.last().filter(|_| pairs > limit) else { return false };
        let sample = [
            self.probes.part[hit.one as usize],
            self.targets.part[(hit.sixteen + hit.lanes.trailing_zeros()) as usize],
        ];
        let is_compact = |part: u32| parts.circles[part as usize].inradius > 0.3 * parts.circles[part as usize].radius;
        pairs > limit * MOST_CROWDS || sample.into_iter().all(is_compact)
    }

    /// Spreads hits into two columns of parts, padded to whole groups, and counts the pairs.
    #[inline(always)]
    fn list_pairs(&self, mut hits: Vec<Hit>) -> ([Vec<u32>; 2], usize) {
        let count: usize = hits.iter().map(|hit| hit.lanes.count_ones() as usize).sum();
        let (mut a, mut b) = (Vec::with_capacity(count + LANES), Vec::with_capacity(count + LANES));
        let (probes, targets) = (&self.probes.part[..], &self.targets.part[..]);
        // Each round takes one lane from every hit, which again leaves nothing to mispredict.
        while !hits.is_empty() {
            a.extend(hits.iter().map(|hit| probes[hit.one as usize]));
            b.extend(hits.iter().map(|hit| targets[(hit.sixteen + hit.lanes.trailing_zeros()) as usize]));
            let mut kept = 0;
            for index in 0..hits.len() {
                let lanes = hits[index].lanes & hits[index].lanes.wrapping_sub(1);
                hits[kept] = Hit { lanes, ..hits[index] };
                kept += usize::from(lanes != 0);
            }
            hits.truncate(kept);
        }
        a.resize(count.next_multiple_of(LANES), NULL_PART);
        b.resize(a.len(), NULL_PART);
        ([a, b], count)
    }
}

/// Sixteen neighbouring entries.
struct Circles<S: Simd> {
    centres: Wide2<S>,
    radii: Wide<S>,
}

impl<S: Simd> Circles<S> {
    #[inline(always)]
    fn new(simd: S, grid: &Grid, first: usize) -> Self {
        let entries = first..first + LANES;
        let (x, y) =
            (Wide::from_slice(simd, &grid.x[entries.clone()]), Wide::from_slice(simd, &grid.y[entries.clone()]));
        Self { centres: Wide2::new(x, y), radii: Wide::from_slice(simd, &grid.radius[entries]) }
    }

    #[inline(always)]
    fn overlap(&self, x: f32, y: f32, radius: f32) -> Mask<S> {
        let reach = self.radii + radius;
        Wide2::new(self.centres.x - x, self.centres.y - y).length_squared().simd_lt(reach * reach)
    }

    #[inline(always)]
    fn reach_into(&self, Bounds { min, max }: Bounds) -> Mask<S> {
        let (Wide2 { x, y }, reach) = (self.centres, self.radii);
        (x + reach).simd_ge(min.x)
            & (x - reach).simd_le(max.x)
            & (y + reach).simd_ge(min.y)
            & (y - reach).simd_le(max.y)
    }
}
