//! The broad phase: a spatial index that finds both new contacts and the answers to queries.
//!
//! Each part has a proxy: a loose bound on where it will be during the step, which stays put until the part outgrows
//! it. Two parts have a contact exactly when their proxies overlap. So a contact is new when the proxies overlap now
//! and did not a step ago, no set of pairs is needed, and parts at rest cost nothing.
//!
//! Proxies are sorted into grids by size. Those that moved lately are in their tier's moving layer, which is sorted
//! afresh every step. The rest are in the resting layer, which is sorted seldom.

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
    parts::{Form, OrientedBox, Parts},
    slots::{REGION, Slots},
    tier::{PerTier, Tier},
};
use layer::Layer;
use proxy::{FitContext, HULL, MOVING, Proxy, RENEWED};

/// Ticks that a proxy must stay put to join the resting layer.
const RESTING_TICKS: u64 = 16;

/// Sixteen parts' state, a bit each.
#[derive(Clone, Copy, Default)]
struct PartFlags {
    present: Bits,
    awake: Bits,
    hull: Bits,
    /// Its body is in the fine tier.
    fine: Bits,
    /// Its contacts are to be dropped and found again.
    renewed: Bits,
    /// Its proxy moved in this step.
    moved: Bits,
    /// Its proxy moved since the layers were last reviewed.
    recent: Bits,
    /// It is in the moving layer, and any entry in the resting layer is stale.
    moving: Bits,
    /// It was added or put somewhere since the layers were sorted, so queries cannot find it in them.
    displaced: Bits,
}

impl PartFlags {
    fn in_tier(&self, tier: Tier) -> Bits {
        if tier == Tier::Fine { self.fine } else { !self.fine }
    }
}

#[derive(Clone, Default)]
pub struct BroadPhase {
    pub now: Proxies,
    before: Proxies,
    flags: Vec<PartFlags>,
    moving: PerTier<Layer>,
    resting: Layer,
    /// Whether the next update is to reconsider which proxies are resting.
    review_resting: bool,
    displaced: Vec<u32>,
    /// Whether a part was renewed or removed since the last search, or changed its tier.
    pub edited: bool,
    /// The farthest that any part may have moved since its proxy was fitted.
    pub slack: PerTier<f32>,
}

fn locate(part: u32) -> (usize, Bits) {
    (part as usize / LANES, 1 << (part as usize % LANES))
}

impl BroadPhase {
    pub fn add(&mut self, part: u32, form: Form, tier: Tier) {
        let (group, bit) = locate(part);
        self.now.cover(part);
        self.before.cover(part);
        self.flags.resize(self.flags.len().max(group + 1), PartFlags::default());
        let flags = &mut self.flags[group];
        flags.present |= bit;
        flags.hull = flags.hull & !bit | if form == Form::Hull { bit } else { 0 };
        self.now.circles[part as usize].flags = if form == Form::Hull { HULL } else { 0 };
        // Only a hull's oriented_box is kept up to date, so a disc must not inherit one from the last part of this number.
        (self.now.boxes[part as usize], self.before.boxes[part as usize]) =
            (OrientedBox::BOUNDLESS, OrientedBox::BOUNDLESS);
        self.set_tier(part, tier);
        self.renew(part);
        self.displace(part);
    }

    pub fn remove(&mut self, part: u32) {
        let (group, bit) = locate(part);
        self.now.circles[part as usize] = Proxy::EMPTY;
        self.renew(part);
        let flags = &mut self.flags[group];
        flags.present &= !bit;
        flags.awake &= !bit;
    }

    /// Has the next step drop a part's contacts and look for them afresh.
    pub fn renew(&mut self, part: u32) {
        let (group, bit) = locate(part);
        self.flags[group].renewed |= bit;
        self.before.circles[part as usize] = Proxy::EMPTY;
        self.now.circles[part as usize].flags |= RENEWED;
        self.edited = true;
    }

    /// Notes that a part was put somewhere by hand.
    pub fn displace(&mut self, part: u32) {
        let (group, bit) = locate(part);
        if self.flags[group].displaced & bit == 0 {
            self.flags[group].displaced |= bit;
            self.displaced.push(part);
        }
    }

    pub fn set_awake(&mut self, part: u32, awake: bool) {
        let (group, bit) = locate(part);
        let flags = &mut self.flags[group];
        flags.awake = flags.awake & !bit | if awake { bit } else { 0 };
    }

    pub fn set_tier(&mut self, part: u32, tier: Tier) {
        if self.tier_of(part) != tier {
            let (group, bit) = locate(part);
            self.flags[group].fine ^= bit;
            self.edited = true;
        }
    }

    /// Whether a part's contacts are being found afresh, as after it was added.
    pub fn is_renewed(&self, part: u32) -> bool {
        self.now.circles[part as usize].flags & RENEWED != 0
    }

    pub fn tier_of(&self, part: u32) -> Tier {
        if self.has(part, |flags| flags.fine) { Tier::Fine } else { Tier::Base }
    }

    pub fn start_tick(&mut self, tick: u64) {
        self.review_resting = tick.is_multiple_of(RESTING_TICKS);
    }

    pub fn max_slack(&self) -> f32 {
        self.slack[Tier::Base].max(self.slack[Tier::Fine])
    }

    /// Refits the proxies that a tier's parts will outgrow in a step of `seconds`. Returns the tiers in which any moved.
    pub fn update(
        &mut self,
        cpu: Cpu,
        tier: Tier,
        seconds: f32,
        gravity: Vec2,
        parts: &Parts,
        slots: &Slots,
    ) -> PerTier<bool> {
        let context = FitContext { tier, seconds, fall: gravity.length() * seconds * seconds, parts, slots };
        let jobs = self.now.chunks(REGION / LANES).zip(self.flags.chunks_mut(REGION / LANES));
        cpu.map(jobs, |(proxies, flags)| dispatch!(cpu.level, simd => proxies.fit(simd, flags, &context)));
        let mut changed = PerTier([self.edited; 2]);
        changed[tier] |= self.flags.iter().any(|flags| flags.moved != 0);
        let has_resorted = std::mem::take(&mut self.review_resting) && self.sort_resting(cpu);
        for tier in Tier::ALL.into_iter().filter(|&tier| changed[tier] || has_resorted) {
            let members: Vec<Bits> =
                self.flags.iter().map(|flags| flags.present & flags.moving & flags.in_tier(tier)).collect();
            self.moving[tier].sort(cpu, &self.now, &members);
        }
        // Only an update of its own tier gives a displaced part a proxy where it now is.
        let mut displaced = std::mem::take(&mut self.displaced);
        displaced.retain(|&part| {
            let (flags, bit) = (&mut self.flags[locate(part).0], locate(part).1);
            flags.displaced &= !(bit & (flags.in_tier(tier) | flags.renewed));
            flags.displaced & bit != 0
        });
        self.displaced = displaced;
        changed
    }

    /// Each layer, and whether it is a moving one.
    fn layers(&self) -> [(&Layer, bool); 3] {
        [(&self.moving[Tier::Base], true), (&self.moving[Tier::Fine], true), (&self.resting, false)]
    }

    /// Sorts the resting layer afresh, if enough parts would join or leave it to repay that.
    fn sort_resting(&mut self, cpu: Cpu) -> bool {
        let count = |pick: fn(&PartFlags) -> Bits| {
            self.flags.iter().map(|flags| pick(flags).count_ones() as usize).sum::<usize>()
        };
        let joining = count(|flags| flags.present & flags.moving & !flags.recent);
        let stale = self.resting.len().saturating_sub(count(|flags| flags.present & !flags.moving));
        let worthwhile = (joining + stale) * 32 > self.resting.len();
        if worthwhile {
            for (flags, circles) in self.flags.iter_mut().zip(self.now.circles.groups_mut()) {
                each_lane(flags.moving & !flags.recent).for_each(|lane| circles[lane].flags &= !MOVING);
                flags.moving &= flags.recent;
            }
            let members: Vec<Bits> = self.flags.iter().map(|flags| flags.present & !flags.moving).collect();
            self.resting.sort(cpu, &self.now, &members);
        }
        self.flags.iter_mut().for_each(|flags| flags.recent = flags.moved);
        worthwhile
    }

    /// Calls `visit` with each part whose proxy moved in this step.
    pub fn each_moved(&self, mut visit: impl FnMut(usize) -> bool) {
        for (group, flags) in self.flags.iter().enumerate() {
            if !each_lane(flags.moved).all(|lane| visit(group * LANES + lane)) {
                return;
            }
        }
    }

    /// Ends the step's search: what is now becomes what was before.
    pub fn finish_search(&mut self) {
        for (group, flags) in self.flags.iter_mut().enumerate() {
            let circles = &mut self.now.circles.groups_mut()[group];
            each_lane(std::mem::take(&mut flags.renewed)).for_each(|lane| circles[lane].flags &= !RENEWED);
            if flags.moved != 0 {
                self.before.circles.groups_mut()[group] = *circles;
            }
            if flags.moved & flags.hull != 0 {
                self.before.boxes.groups_mut()[group] = self.now.boxes.groups()[group];
            }
        }
        self.edited = false;
    }

    /// Calls `visit` once with every part that may reach into `bounds`, and with some that do not.
    pub fn each_near(&self, bounds: Bounds, visit: impl FnMut(u32)) {
        self.some_near(bounds, usize::MAX, visit);
    }

    /// The same, but it looks at no more than `most` entries of each grid. Returns whether that was all of them.
    pub fn some_near(&self, bounds: Bounds, most: usize, mut visit: impl FnMut(u32)) -> bool {
        let (bounds, mut is_complete) = (bounds.grown(self.max_slack()), self.displaced.len() <= most);
        for (layer, is_moving) in self.layers() {
            for grid in layer.grids() {
                is_complete &= grid.each_in(bounds, most, |part| {
                    if self.is_current(part, is_moving) && !self.has(part, |flags| flags.displaced) {
                        visit(part);
                    }
                });
            }
        }
        let displaced = self.displaced.iter().take(most);
        displaced.filter(|&&part| self.has(part, |flags| flags.present)).for_each(|&part| visit(part));
        is_complete
    }

    fn has(&self, part: u32, pick: impl Fn(&PartFlags) -> Bits) -> bool {
        let (group, bit) = locate(part);
        pick(&self.flags[group]) & bit != 0
    }

    /// Whether a part's entry in the moving layer, or else the resting one, still stands for it.
    fn is_current(&self, part: u32, is_moving: bool) -> bool {
        self.has(part, |flags| flags.present) && self.has(part, |flags| flags.moving) == is_moving
    }

    /// Whether a point lies within a part's proxy.
    pub fn holds(&self, part: u32, point: Vec2) -> bool {
        let (circle, oriented_box) = (self.now.circles[part as usize], self.now.boxes[part as usize]);
        let offset = point - circle.centre;
        let in_box = Vec2::new(oriented_box.axis.dot(offset), oriented_box.axis.perp_dot(offset))
            .abs()
            .cmplt(oriented_box.half)
            .all();
        in_box && offset.length_squared() < circle.radius * circle.radius
    }

    /// The cells that hold a part which `counts`.
    pub fn cells(&self, counts: impl Fn(u32) -> bool) -> Vec<Cell> {
        let mut cells = Vec::new();
        for (layer, is_moving) in self.layers() {
            let is_listed = |part| self.is_current(part, is_moving) && counts(part);
            layer.grids().iter().for_each(|grid| grid.list_cells(is_listed, &mut cells));
        }
        cells
    }
}
