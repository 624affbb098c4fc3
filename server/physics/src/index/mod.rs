//! The spatial index, which finds both new contacts and the answers to queries.
//!
//! Each part has a proxy: a loose bound on where it will be during the step, which stays put until the part outgrows
//! it. Two parts have a contact exactly when their proxies overlap. So a contact is new when the proxies overlap now
//! and did not a step ago, no set of pairs is needed, and parts at rest cost nothing.
//!
//! Proxies are sorted into grids by size. Those that moved lately are sorted afresh every step, and the rest seldom.

mod grid;
mod layer;
mod proxy;
mod search;

use glam::Vec2;

pub use grid::Cell;
pub use proxy::Proxies;

use crate::{
    Bounds,
    cpu::Cpu,
    lanes::{Bits, LANES, each_lane},
    parts::{Form, Parts, Slab},
    slots::{REGION, Slots},
};
use layer::Layer;
use proxy::{HULL, Proxy, RENEWED, RESTLESS};

/// Steps that a proxy must stay put to join the settled layer.
const SETTLING_STEPS: u64 = 16;

/// Sixteen parts' standing, a bit each.
#[derive(Clone, Copy, Default)]
struct Standing {
    present: Bits,
    awake: Bits,
    hull: Bits,
    /// Its contacts are to be dropped and found again.
    renewed: Bits,
    /// Its proxy moved in this step.
    moved: Bits,
    /// Its proxy moved since the layers were last reviewed.
    recent: Bits,
    /// It is in the restless layer, and any entry in the settled layer is stale.
    restless: Bits,
    /// It was added or put somewhere since the layers were sorted, so queries cannot find it in them.
    displaced: Bits,
}

#[derive(Clone, Default)]
pub struct Index {
    pub now: Proxies,
    before: Proxies,
    standings: Vec<Standing>,
    restless: Layer,
    settled: Layer,
    displaced: Vec<u32>,
    /// Whether a part was renewed or removed since the last step.
    pub disturbed: bool,
    /// The farthest that any part may have moved since its proxy was fitted.
    pub slack: f32,
}

fn locate(part: u32) -> (usize, Bits) {
    (part as usize / LANES, 1 << (part as usize % LANES))
}

impl Index {
    pub fn add(&mut self, part: u32, form: Form) {
        let (group, bit) = locate(part);
        self.now.cover(part);
        self.before.cover(part);
        self.standings.resize(self.standings.len().max(group + 1), Standing::default());
        let standing = &mut self.standings[group];
        standing.present |= bit;
        standing.hull = standing.hull & !bit | if form == Form::Hull { bit } else { 0 };
        self.now.circles[part as usize].flags = if form == Form::Hull { HULL } else { 0 };
        // Only a hull's slab is kept up to date, so a disc must not inherit one from the last part of this number.
        (self.now.slabs[part as usize], self.before.slabs[part as usize]) = (Slab::BOUNDLESS, Slab::BOUNDLESS);
        self.renew(part);
        self.displace(part);
    }

    pub fn remove(&mut self, part: u32) {
        let (group, bit) = locate(part);
        self.now.circles[part as usize] = Proxy::NONE;
        self.renew(part);
        let standing = &mut self.standings[group];
        standing.present &= !bit;
        standing.awake &= !bit;
    }

    /// Has the next step drop a part's contacts and look for them afresh.
    pub fn renew(&mut self, part: u32) {
        let (group, bit) = locate(part);
        self.standings[group].renewed |= bit;
        self.before.circles[part as usize] = Proxy::NONE;
        self.now.circles[part as usize].flags |= RENEWED;
        self.disturbed = true;
    }

    /// Notes that a part was put somewhere by hand.
    pub fn displace(&mut self, part: u32) {
        let (group, bit) = locate(part);
        if self.standings[group].displaced & bit == 0 {
            self.standings[group].displaced |= bit;
            self.displaced.push(part);
        }
    }

    pub fn set_awake(&mut self, part: u32, awake: bool) {
        let (group, bit) = locate(part);
        let standing = &mut self.standings[group];
        standing.awake = standing.awake & !bit | if awake { bit } else { 0 };
    }

    /// Moves the proxies that their parts have outgrown, and sorts them. Returns whether any moved.
    pub fn update(&mut self, cpu: Cpu, parts: &Parts, slots: &Slots, step: u64) -> bool {
        let jobs = self.now.chunks(REGION / LANES).zip(self.standings.chunks_mut(REGION / LANES));
        cpu.map(jobs, |(proxies, standings)| dispatch!(cpu.level, simd => proxies.fit(simd, standings, parts, slots)));
        let changed = self.disturbed || self.standings.iter().any(|standing| standing.moved != 0);
        let settled = step.is_multiple_of(SETTLING_STEPS) && self.settle(cpu);
        if changed || settled {
            let members: Vec<Bits> =
                self.standings.iter().map(|standing| standing.present & standing.restless).collect();
            self.restless.sort(cpu, &self.now, &members);
        }
        for part in self.displaced.drain(..) {
            self.standings[locate(part).0].displaced = 0;
        }
        changed
    }

    /// Sorts the settled layer afresh, if enough parts would join or leave it to repay that.
    fn settle(&mut self, cpu: Cpu) -> bool {
        let count =
            |pick: fn(&Standing) -> Bits| self.standings.iter().map(|s| pick(s).count_ones() as usize).sum::<usize>();
        let joining = count(|standing| standing.present & standing.restless & !standing.recent);
        let stale = self.settled.len().saturating_sub(count(|standing| standing.present & !standing.restless));
        let worthwhile = (joining + stale) * 32 > self.settled.len();
        if worthwhile {
            for (standing, circles) in self.standings.iter_mut().zip(self.now.circles.groups_mut()) {
                each_lane(standing.restless & !standing.recent).for_each(|lane| circles[lane].flags &= !RESTLESS);
                standing.restless &= standing.recent;
            }
            let members: Vec<Bits> =
                self.standings.iter().map(|standing| standing.present & !standing.restless).collect();
            self.settled.sort(cpu, &self.now, &members);
        }
        self.standings.iter_mut().for_each(|standing| standing.recent = standing.moved);
        worthwhile
    }

    /// Calls `visit` with each part whose proxy moved in this step.
    pub fn each_moved(&self, mut visit: impl FnMut(usize) -> bool) {
        for (group, standing) in self.standings.iter().enumerate() {
            if !each_lane(standing.moved).all(|lane| visit(group * LANES + lane)) {
                return;
            }
        }
    }

    /// Ends the step's search: what is now becomes what was before.
    pub fn turn_over(&mut self) {
        for (group, standing) in self.standings.iter_mut().enumerate() {
            let circles = &mut self.now.circles.groups_mut()[group];
            each_lane(std::mem::take(&mut standing.renewed)).for_each(|lane| circles[lane].flags &= !RENEWED);
            if standing.moved != 0 {
                self.before.circles.groups_mut()[group] = *circles;
            }
            if standing.moved & standing.hull != 0 {
                self.before.slabs.groups_mut()[group] = self.now.slabs.groups()[group];
            }
        }
        self.disturbed = false;
    }

    /// Calls `visit` once with every part that may reach into `bounds`, and with some that do not.
    pub fn each_near(&self, bounds: Bounds, mut visit: impl FnMut(u32)) {
        let bounds = bounds.grown(self.slack);
        for (layer, is_restless) in [(&self.restless, true), (&self.settled, false)] {
            for grid in layer.grids() {
                grid.each_in(bounds, |part| {
                    if self.is_current(part, is_restless) && !self.has(part, |standing| standing.displaced) {
                        visit(part);
                    }
                });
            }
        }
        self.displaced
            .iter()
            .filter(|&&part| self.has(part, |standing| standing.present))
            .for_each(|&part| visit(part));
    }

    fn has(&self, part: u32, pick: impl Fn(&Standing) -> Bits) -> bool {
        let (group, bit) = locate(part);
        pick(&self.standings[group]) & bit != 0
    }

    /// Whether a part's entry in the restless layer, or else the settled one, still stands for it.
    fn is_current(&self, part: u32, is_restless: bool) -> bool {
        self.has(part, |standing| standing.present) && self.has(part, |standing| standing.restless) == is_restless
    }

    /// Whether a point lies within a part's proxy.
    pub fn holds(&self, part: u32, point: Vec2) -> bool {
        let (circle, slab) = (self.now.circles[part as usize], self.now.slabs[part as usize]);
        let offset = point - circle.centre;
        let in_slab = Vec2::new(slab.axis.dot(offset), slab.axis.perp_dot(offset)).abs().cmplt(slab.half).all();
        in_slab && offset.length_squared() < circle.radius * circle.radius
    }

    /// The cells that hold a part which `counts`.
    pub fn cells(&self, counts: impl Fn(u32) -> bool) -> Vec<Cell> {
        let mut cells = Vec::new();
        for (layer, is_restless) in [(&self.restless, true), (&self.settled, false)] {
            let is_listed = |part| self.is_current(part, is_restless) && counts(part);
            layer.grids().iter().for_each(|grid| grid.list_cells(is_listed, &mut cells));
        }
        cells
    }
}
