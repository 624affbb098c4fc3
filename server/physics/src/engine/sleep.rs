//! Puts islands of resting bodies to sleep, and wakes them.
//!
//! An island is a set of dynamic bodies linked by contacts or joints. It sleeps and wakes as one, and while it sleeps
//! its constraints are out of the solver altogether.

use slotmap::Key;

use super::Engine;
use crate::{
    BodyHandle, BodySpec, Kind,
    disjoint_sets::DisjointSets,
    slots::{FreeForces, REGION},
    solver::ContactConstraint,
    tolerance::MAX_SCALE,
};

/// Ticks between looks for islands that may sleep.
const LOOK_EVERY: u64 = 16;

/// Seconds for which every body of an island must have been slow.
const TIME_TO_SLEEP: f32 = 0.499;

/// Scales a second. What is not a pile on the ground may be gliding or swinging, so it must be this slow to sleep.
const AT_REST: f32 = 0.01;

slotmap::new_key_type! { pub(super) struct IslandId; }

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Activity {
    Awake,
    Asleep(IslandId),
    /// Fixed, or scripted and stopped.
    Still,
}

impl Activity {
    pub fn is_awake(self) -> bool {
        self == Self::Awake
    }
}

#[derive(Clone, Default)]
pub(super) struct Island {
    bodies: Vec<BodyHandle>,
    pub contacts: Vec<ContactConstraint>,
    pub feels_wind: bool,
}

/// What is known of an island while it is being traced.
#[derive(Clone, Copy, Default)]
struct Findings {
    is_active: bool,
    creeping: bool,
    grounded: bool,
    piled: bool,
}

impl Engine {
    /// Whether the body is not being stepped: it sleeps, is fixed, or is scripted and has stopped.
    pub fn is_asleep(&self, handle: BodyHandle) -> bool {
        !self.bodies[handle].activity.is_awake()
    }

    /// Wakes a body and whatever rests on it or is jointed to it.
    pub fn wake(&mut self, handle: BodyHandle) {
        self.wake_island_of(handle);
        let body = &self.bodies[handle];
        self.slots.sleep_time[body.slot] = 0.0;
        if body.activity == Activity::Still {
            let mut neighbours: Vec<BodyHandle> =
                body.joints.iter().flat_map(|&joint| self.joints[joint].bodies()).collect();
            for part in self.parts.chain(body.first_part).filter(|_| !self.islands.is_empty()) {
                let bounds = self.broad_phase.now.bounds(part);
                self.broad_phase.each_near(bounds, |other| {
                    neighbours.extend(
                        self.broad_phase.now.bounds(other).intersects(bounds).then_some(self.parts[other].body),
                    );
                });
            }
            neighbours.into_iter().for_each(|neighbour| self.wake_island_of(neighbour));
            self.activate(handle);
        }
    }

    pub(super) fn wake_island_of(&mut self, handle: BodyHandle) {
        if let Activity::Asleep(island) = self.bodies[handle].activity {
            self.wake_island(island);
        }
    }

    /// A body that wakes in mid-tick may have missed its tier's steps, so its contacts are not taken to have ended.
    pub(super) fn wake_on_contact(&mut self, handle: BodyHandle) {
        if let Activity::Asleep(island) = self.bodies[handle].activity {
            if self.events.reporters > 0 && self.stats.work > 0 {
                self.events.woken.extend(&self.islands[island].bodies);
            }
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
        island.bodies.into_iter().for_each(|body| self.activate(body));
        self.restore_contacts(island.contacts);
    }

    /// Starts stepping a body that was not awake, unless it is fixed.
    pub(super) fn activate(&mut self, handle: BodyHandle) {
        let body = &mut self.bodies[handle];
        debug_assert!(!body.activity.is_awake(), "a region counts each awake body once");
        if body.spec.kind != Kind::Fixed {
            (body.activity, self.slots.is_awake[body.slot], self.schedule.is_stale) = (Activity::Awake, true, true);
            self.solver.regions[body.slot / REGION].awake += 1;
            self.slots.sleep_time[body.slot] = 0.0;
            self.slots.free_forces[body.slot] = free_forces(&body.spec);
            self.parts.chain(body.first_part).for_each(|part| self.broad_phase.set_awake(part, true));
            self.joints_changed |= !body.joints.is_empty();
        }
    }

    /// Stops stepping a body.
    pub(super) fn deactivate(&mut self, handle: BodyHandle, activity: Activity) {
        let body = &mut self.bodies[handle];
        self.solver.regions[body.slot / REGION].awake -= usize::from(body.activity.is_awake());
        (body.activity, self.slots.is_awake[body.slot]) = (activity, false);
        self.slots.halt(body.slot);
        self.parts.chain(body.first_part).for_each(|part| self.broad_phase.set_awake(part, false));
        self.joints_changed |= !body.joints.is_empty();
    }

    pub(super) fn sleep_if_due(&mut self) {
        if !self.may_sleep || self.attraction.is_active() || !self.ticks.is_multiple_of(LOOK_EVERY) {
            return;
        }
        let slow = self.awake_slots().into_iter().filter(|&slot| self.slots.sleep_time[slot] >= TIME_TO_SLEEP);
        let (dynamic, scripted): (Vec<usize>, Vec<usize>) = slow.partition(|&slot| self.slots.is_dynamic(slot));
        for slot in scripted.into_iter().filter(|&slot| self.speed_in(slot) == 0.0).collect::<Vec<_>>() {
            self.deactivate(self.slots.owner[slot], Activity::Still);
        }
        if !dynamic.is_empty() {
            self.put_to_sleep(&dynamic, &[]);
        }
    }

    /// Puts bodies to sleep at once, as when a force that held them still is about to stop. Those that touch or are
    /// jointed to a body that is not ready to sleep stay awake.
    pub fn sleep_now(&mut self, bodies: &[BodyHandle]) {
        if self.may_sleep && !self.attraction.is_active() {
            self.layout_joints();
            let mut given: Vec<usize> = bodies.iter().map(|&body| self.bodies[body].slot).collect();
            given.sort_unstable();
            let is_slow = |slot| self.slots.sleep_time[slot] >= TIME_TO_SLEEP || given.binary_search(&slot).is_ok();
            let slow = self.awake_slots().into_iter().filter(|&slot| self.slots.is_dynamic(slot) && is_slow(slot));
            self.put_to_sleep(&slow.collect::<Vec<_>>(), &given);
        }
    }

    /// In rising order.
    pub(super) fn awake_slots(&self) -> Vec<usize> {
        let regions = self.solver.regions.iter().enumerate().filter(|(_, region)| region.awake > 0);
        let slots = regions.flat_map(|(region, _)| region * REGION..self.slots.owner.len().min((region + 1) * REGION));
        slots.filter(|&slot| self.slots.is_awake[slot]).collect()
    }

    fn speed_in(&self, slot: usize) -> f32 {
        let motion = self.slots.motion[slot];
        motion.velocity.length() + motion.spin.abs() * self.slots.properties[slot].radius
    }

    /// Puts to sleep the islands that hold only `slow` slots. The `still` ones count as not moving at all.
    fn put_to_sleep(&mut self, slow: &[usize], still: &[usize]) {
        let (mut sets, findings) = self.trace_islands(slow, still);
        let mut islands = vec![IslandId::null(); self.slots.owner.len()];
        let mut any_slept = false;
        for &slot in slow {
            let root = sets.find(slot);
            let Findings { is_active, creeping, grounded, piled } = findings[root];
            if !is_active && (!creeping || grounded && piled) {
                if islands[root].is_null() {
                    islands[root] = self.islands.insert(Island::default());
                }
                let (id, handle) = (islands[root], self.slots.owner[slot]);
                (islands[slot], any_slept) = (id, true);
                self.islands[id].bodies.push(handle);
                self.islands[id].feels_wind |= self.bodies[handle].spec.drag > 0.0;
                self.deactivate(handle, Activity::Asleep(id));
            }
        }
        if any_slept {
            let island_of = |slots: [usize; 2]| slots.into_iter().map(|slot| islands[slot]).find(|id| !id.is_null());
            let mut contacts = Vec::new();
            self.extract_contacts(&|slots| island_of(slots).is_some(), &mut contacts);
            for contact in contacts {
                let id =
                    island_of(contact.bodies.slots.map(|slot| slot as usize)).expect("it was extracted for its island");
                self.islands[id].contacts.push(contact);
            }
        }
    }

    /// Links the awake dynamic bodies, and sums up the findings of each island at its root.
    fn trace_islands(&self, slow: &[usize], still: &[usize]) -> (DisjointSets, Vec<Findings>) {
        let count = self.slots.owner.len();
        let unsettled = Findings { is_active: true, ..Findings::default() };
        let (mut sets, mut findings) = (DisjointSets::new(count), vec![unsettled; count]);
        for &slot in slow {
            findings[slot] = Findings {
                creeping: self.speed_in(slot) > AT_REST * self.slots.size[slot].min(MAX_SCALE),
                ..Findings::default()
            };
        }
        still.iter().for_each(|&slot| findings[slot].creeping = false);
        let mut link = |[a, b]: [usize; 2], is_contact: bool, is_driven: bool| {
            let [moves_a, moves_b] = [a, b].map(|slot| self.slots.motion[slot].inverse_mass > 0.0);
            let (own, other) = if moves_a { (a, b) } else { (b, a) };
            findings[own].is_active |= is_driven;
            if moves_a && moves_b {
                findings[own].piled |= is_contact;
                sets.union(a, b);
            } else {
                findings[own].grounded |= is_contact;
                findings[own].is_active |= self.slots.is_awake[other];
            }
        };
        for row in self.solver.groups().flat_map(|group| group.rows()) {
            row.occupied().for_each(|lane| link(row.bodies.slots_in(lane), true, false));
        }
        for joint in self.joints.values().filter(|joint| joint.is_in_rows()) {
            link(joint.slots(&self.bodies), false, joint.is_driven());
        }
        for slot in 0..count {
            let (root, own) = (sets.find(slot), findings[slot]);
            let all = &mut findings[root];
            all.is_active |= own.is_active;
            all.creeping |= own.creeping;
            all.grounded |= own.grounded;
            all.piled |= own.piled;
        }
        (sets, findings)
    }
}

fn free_forces(spec: &BodySpec) -> FreeForces {
    let &BodySpec { gravity_scale, drag, spin_drag, deceleration, .. } = spec;
    if spec.kind == Kind::Dynamic {
        FreeForces { gravity_scale, drag, spin_drag, deceleration }
    } else {
        FreeForces::default()
    }
}
