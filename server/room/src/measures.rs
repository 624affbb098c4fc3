//! Serves `measure`. Summing a room visits every body, so one sum serves everyone who asks for a while.
//!
//! A client that plots asks for the samples since its last one. For as long as it keeps asking, a *probe* samples its
//! body after each step. What is older than the probe comes from replaying the [`History`].

use std::collections::{BTreeMap, VecDeque};

use ballroom_protocol::BodyId;
use ballroom_protocol::measures::{Measures, Query, Sample, Samples, Totals};
use ballroom_world::World;

use crate::TICK_RATE;
use crate::history::{History, Timeline};

/// The most bodies summed per tick, on average. That takes about a hundredth of a tick.
const BODIES_PER_TICK: usize = 5_000;

/// Clock ticks for which a probe outlives its last use, which is also the most samples that it holds.
const PROBE_LIFE: u64 = 2 * TICK_RATE;

/// Bodies that are sampled at once. Anyone who plots another is served by replays alone.
const MOST_PROBES: usize = 64;

/// The ticks from one sum of a world to the next.
fn ticks_between_sums(world: &World) -> u64 {
    1 + (world.weight() / BODIES_PER_TICK) as u64
}

/// Whether a world that has just stepped is sampled.
fn is_sample_due(world: &World) -> bool {
    world.tick().is_multiple_of(ticks_between_sums(world))
}

fn sample(world: &World, totals: Totals, body: Option<BodyId>) -> Sample {
    Sample { totals, body: body.and_then(|id| world.sample_body(id)) }
}

/// Samples a room's past, on another thread.
pub struct Sampler {
    history: History,
    body: Option<BodyId>,
    branch: u64,
}

impl Sampler {
    /// Returns the samples of the last `ticks`. It calls `go_on` after each step, and gives up if that fails.
    pub fn run<E>(&self, ticks: u64, mut go_on: impl FnMut() -> Result<(), E>) -> Result<Samples, E> {
        let (until, mut samples) = (self.history.end(), Vec::new());
        self.history.replay(ticks, |world| {
            samples.extend(is_sample_due(world).then(|| sample(world, world.totals(), self.body)));
            go_on()
        })?;
        Ok(Samples { branch: self.branch, after: until.saturating_sub(ticks), until, samples })
    }
}

struct Probe {
    ticks_left: u64,
    /// It holds every sample that is later than this tick of the world.
    after: u64,
    samples: VecDeque<Sample>,
}

pub struct Meter {
    totals: Totals,
    ticks_until_stale: u64,
    probes: BTreeMap<Option<BodyId>, Probe>,
    /// See [`Samples::branch`].
    branch: u64,
    /// Whether the next step replaces ticks that have been recorded.
    is_rewound: bool,
}

impl Meter {
    /// `branch` must be one that no earlier run of the room has used.
    pub fn new(branch: u64) -> Self {
        Self { totals: Totals::default(), ticks_until_stale: 0, probes: BTreeMap::new(), branch, is_rewound: false }
    }

    pub fn sampler(&self, history: History, body: Option<BodyId>) -> Sampler {
        Sampler { history, body, branch: self.branch }
    }

    /// Call it on each clock tick.
    pub fn tick(&mut self) {
        self.ticks_until_stale = self.ticks_until_stale.saturating_sub(1);
        self.probes.retain(|_, probe| {
            probe.ticks_left -= 1;
            probe.ticks_left > 0
        });
    }

    /// Call it after each step.
    pub fn note_step(&mut self, world: &World) {
        self.branch += u64::from(std::mem::take(&mut self.is_rewound));
        if self.probes.is_empty() || !is_sample_due(world) {
            return;
        }
        self.sum(world);
        for (&body, probe) in &mut self.probes {
            if probe.samples.len() as u64 == PROBE_LIFE {
                probe.after = probe.samples.pop_front().map_or(probe.after, |oldest| oldest.totals.tick);
            }
            probe.samples.push_back(sample(world, self.totals, body));
        }
    }

    /// Call it after a rewind, or a change of scene.
    pub fn note_new_timeline(&mut self, timeline: &Timeline) {
        let is_rewound = timeline.reach() != (0, 0);
        *self = Self { is_rewound, ..Self::new(self.branch + u64::from(!is_rewound)) };
    }

    pub fn measure(&mut self, world: &World, query: &Query) -> Measures {
        if self.ticks_until_stale == 0 {
            self.sum(world);
        }
        Measures {
            totals: self.totals,
            body: query.id.and_then(|id| world.measure_body(id)),
            joint: query.joint.and_then(|id| world.measure_joint(id)).map(Box::new),
            samples: query.after.map(|after| self.samples(query.id, after, world.tick())),
        }
    }

    fn sum(&mut self, world: &World) {
        (self.totals, self.ticks_until_stale) = (world.totals(), ticks_between_sums(world));
    }

    fn samples(&mut self, body: Option<BodyId>, after: u64, now: u64) -> Samples {
        let mut found = Samples { branch: self.branch, after: now, until: now, samples: Vec::new() };
        if self.probes.len() < MOST_PROBES || self.probes.contains_key(&body) {
            let probe =
                self.probes.entry(body).or_insert(Probe { ticks_left: 0, after: now, samples: VecDeque::new() });
            probe.ticks_left = PROBE_LIFE;
            found.after = after.clamp(probe.after, now);
            found.samples.extend(probe.samples.iter().filter(|sample| sample.totals.tick > found.after));
        }
        found
    }
}
