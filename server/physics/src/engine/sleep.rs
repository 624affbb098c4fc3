//! Puts islands of resting bodies to sleep, and wakes them.
//!
//! An island is a set of dynamic bodies linked by contacts or joints. It sleeps and wakes as one, and while it sleeps
//! its constraints are out of the solver altogether.

use slotmap::Key;

use super::Engine;
use crate::{
    BodyHandle, BodySpec, Kind, TICK,
    slots::{REGION, Resistance},
    solver::Contact,
};

/// Steps between looks for islands that may sleep.
const LOOK_EVERY: u64 = 16;

/// Steps for which every body of an island must have been calm.
const CALM_STEPS: f32 = 30.0;

/// Metres a second. What is not a pile on the ground may be gliding or swinging, so it must be this slow to sleep.
const AT_REST: f32 = 0.001;

slotmap::new_key_type! { pub(super) struct IslandId; }

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rest {
    Awake,
    Asleep(IslandId),
    /// Fixed, or scripted and stopped.
    Still,
}

impl Rest {
    pub fn is_awake(self) -> bool {
        self == Self::Awake
    }
}

#[derive(Clone, Default)]
pub(super) struct Island {
    bodies: Vec<BodyHandle>,
    pub contacts: Vec<Contact>,
    pub feels_wind: bool,
}

/// What is known of an island while it is being traced.
#[derive(Clone, Copy, Default)]
struct Findings {
    restless: bool,
    creeping: bool,
    grounded: bool,
    piled: bool,
}

/// A union-find over slots.
struct Tracer {
    parents: Vec<u32>,
    findings: Vec<Findings>,
}

impl Tracer {
    fn root(&mut self, mut slot: usize) -> usize {
        while self.parents[slot] as usize != slot {
            self.parents[slot] = self.parents[self.parents[slot] as usize];
            slot = self.parents[slot] as usize;
        }
        slot
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b) as u32;
    }
}

impl Engine {
    /// Whether the body is not being stepped: it sleeps, is fixed, or is scripted and has stopped.
    pub fn is_asleep(&self, handle: BodyHandle) -> bool {
        !self.bodies[handle].rest.is_awake()
    }

    /// Wakes a body and whatever rests on it or is jointed to it.
    pub fn wake(&mut self, handle: BodyHandle) {
        self.wake_island_of(handle);
        let body = &self.bodies[handle];
        self.slots.calm[body.slot] = 0.0;
        if body.rest == Rest::Still {
            let mut neighbours: Vec<BodyHandle> =
                body.joints.iter().flat_map(|&joint| self.joints[joint].bodies()).collect();
            for part in self.parts.chain(body.first_part).filter(|_| !self.islands.is_empty()) {
                let bounds = self.index.now.bounds(part);
                self.index.each_near(bounds, |other| {
                    neighbours
                        .extend(self.index.now.bounds(other).intersects(bounds).then_some(self.parts[other].body));
                });
            }
            neighbours.into_iter().for_each(|neighbour| self.wake_island_of(neighbour));
            self.rouse(handle);
        }
    }

    pub(super) fn wake_island_of(&mut self, handle: BodyHandle) {
        if let Rest::Asleep(island) = self.bodies[handle].rest {
            self.wake_island(island);
        }
    }

    pub(super) fn wake_islands(&mut self, wanted: impl Fn(&Island) -> bool) {
        let islands: Vec<IslandId> =
            self.islands.iter().filter(|(_, island)| wanted(island)).map(|(id, _)| id).collect();
        islands.into_iter().for_each(|island| self.wake_island(island));
    }

    fn wake_island(&mut self, id: IslandId) {
        let island = self.islands.remove(id).expect("a sleeping body's island exists");
        island.bodies.into_iter().for_each(|body| self.rouse(body));
        self.restore_contacts(island.contacts);
    }

    /// Starts stepping a body that was not awake, unless it is fixed.
    pub(super) fn rouse(&mut self, handle: BodyHandle) {
        let body = &mut self.bodies[handle];
        if body.spec.kind != Kind::Fixed {
            body.rest = Rest::Awake;
            self.solver.regions[body.slot / REGION].awake += 1;
            self.slots.calm[body.slot] = 0.0;
            self.slots.resistance[body.slot] = resistance(&body.spec);
            self.parts.chain(body.first_part).for_each(|part| self.index.set_awake(part, true));
            self.joints_changed |= !body.joints.is_empty();
        }
    }

    /// Stops stepping a body.
    pub(super) fn still(&mut self, handle: BodyHandle, rest: Rest) {
        let body = &mut self.bodies[handle];
        self.solver.regions[body.slot / REGION].awake -= usize::from(body.rest.is_awake());
        body.rest = rest;
        self.slots.halt(body.slot);
        self.parts.chain(body.first_part).for_each(|part| self.index.set_awake(part, false));
        self.joints_changed |= !body.joints.is_empty();
    }

    pub(super) fn sleep_if_due(&mut self) {
        if !self.may_sleep || !self.steps.is_multiple_of(LOOK_EVERY) {
            return;
        }
        let regions = self.solver.regions.iter().enumerate().filter(|(_, region)| region.awake > 0);
        let slots = regions.flat_map(|(region, _)| region * REGION..self.slots.owner.len().min((region + 1) * REGION));
        let calm = slots.filter(|&slot| self.slots.calm[slot] >= CALM_STEPS && !self.slots.owner[slot].is_null());
        let (scripted, dynamic): (Vec<usize>, Vec<usize>) = calm
            .filter(|&slot| self.bodies[self.slots.owner[slot]].rest.is_awake())
            .partition(|&slot| self.slots.motion[slot].inverse_mass == 0.0);
        for slot in scripted.into_iter().filter(|&slot| self.speed_in(slot) == 0.0).collect::<Vec<_>>() {
            self.still(self.slots.owner[slot], Rest::Still);
        }
        if !dynamic.is_empty() {
            self.put_to_sleep(&dynamic);
        }
    }

    fn speed_in(&self, slot: usize) -> f32 {
        let motion = self.slots.motion[slot];
        motion.velocity.length() + motion.spin.abs() * self.slots.traits[slot].reach
    }

    /// Puts to sleep the islands that hold only `calm` slots.
    fn put_to_sleep(&mut self, calm: &[usize]) {
        let mut tracer = self.trace_islands(calm);
        let mut islands = vec![IslandId::null(); self.slots.owner.len()];
        let mut any_slept = false;
        for &slot in calm {
            let root = tracer.root(slot);
            let Findings { restless, creeping, grounded, piled } = tracer.findings[root];
            if !restless && (!creeping || grounded && piled) {
                if islands[root].is_null() {
                    islands[root] = self.islands.insert(Island::default());
                }
                let (id, handle) = (islands[root], self.slots.owner[slot]);
                (islands[slot], any_slept) = (id, true);
                self.islands[id].bodies.push(handle);
                self.islands[id].feels_wind |= self.bodies[handle].spec.drag > 0.0;
                self.still(handle, Rest::Asleep(id));
            }
        }
        if any_slept {
            let island_of = |slots: [usize; 2]| slots.into_iter().map(|slot| islands[slot]).find(|id| !id.is_null());
            for contact in self.extract_contacts(&|slots| island_of(slots).is_some()) {
                let id =
                    island_of(contact.link.slots.map(|slot| slot as usize)).expect("it was extracted for its island");
                self.islands[id].contacts.push(contact);
            }
        }
    }

    /// Links the awake dynamic bodies, and sums up the findings of each island at its root.
    fn trace_islands(&self, calm: &[usize]) -> Tracer {
        let count = self.slots.owner.len();
        let unsettled = Findings { restless: true, ..Findings::default() };
        let mut tracer = Tracer { parents: (0..count as u32).collect(), findings: vec![unsettled; count] };
        for &slot in calm {
            tracer.findings[slot] = Findings { creeping: self.speed_in(slot) > AT_REST, ..Findings::default() };
        }
        let mut link = |[a, b]: [usize; 2], is_contact: bool, is_driven: bool| {
            let [moves_a, moves_b] = [a, b].map(|slot| self.slots.motion[slot].inverse_mass > 0.0);
            let (own, other) = if moves_a { (a, b) } else { (b, a) };
            tracer.findings[own].restless |= is_driven;
            if moves_a && moves_b {
                tracer.findings[own].piled |= is_contact;
                tracer.join(a, b);
            } else {
                tracer.findings[own].grounded |= is_contact;
                tracer.findings[own].restless |=
                    self.bodies.get(self.slots.owner[other]).is_some_and(|body| body.rest.is_awake());
            }
        };
        for row in self.solver.groups().flat_map(|group| group.rows()) {
            row.occupied().for_each(|lane| link(row.slots_in(lane), true, false));
        }
        for joint in self.joints.values().filter(|joint| joint.is_seated()) {
            link(joint.slots(&self.bodies), false, joint.is_driven());
        }
        for slot in 0..count {
            let (root, own) = (tracer.root(slot), tracer.findings[slot]);
            let all = &mut tracer.findings[root];
            all.restless |= own.restless;
            all.creeping |= own.creeping;
            all.grounded |= own.grounded;
            all.piled |= own.piled;
        }
        tracer
    }
}

/// Drag is applied as one steady pull for the whole step. These rates make that end where the true exponential does.
fn resistance(spec: &BodySpec) -> Resistance {
    if spec.kind != Kind::Dynamic {
        return Resistance::default();
    }
    let mean_decay = |rate: f32| if rate > 0.0 { -libm::expm1f(-rate * TICK) / (rate * TICK) } else { 1.0 };
    Resistance {
        gravity_scale: spec.gravity_scale * mean_decay(spec.drag),
        drag: spec.drag * mean_decay(spec.drag),
        spin_drag: spec.spin_drag * mean_decay(spec.spin_drag),
        deceleration: spec.deceleration,
    }
}
