//! How far each group of jointed bodies would stretch and bend at one step a tick.
//!
//! Joints in a row are springs in series, so their compliances add up. A heavy body on light links is known to be a
//! problem before it has moved, so the load that is expected counts as well as the one that is measured.

use super::{Engine, demand::compliance};
use crate::{
    Bounds, TICK,
    disjoint_sets::DisjointSets,
    lanes::each_lane,
    solver::Group,
    timing::{JOINT_HERTZ, MAX_STEPS, SUBSTEPS},
};

/// A joint shows a gap sooner than a contact shows an overlap.
const JOINT_WEIGHT: f32 = 2.0;

/// The stretch of a jerk falls only in proportion to the stiffness. This weight keeps it under 3%.
const JERK_WEIGHT: f32 = 0.01 / (0.03 * 0.03);

/// A joint's damping takes energy from a pendulum, which shows once that swings at more than 5 radians a second.
const SWING_WEIGHT: f32 = 0.01 / (5.0 * 5.0);

/// Radians of its cycle that a spring may go through in one substep, and still keep its energy and its period.
const MAX_SPRING_PHASE: f32 = 0.3;

/// A spring with a higher damping ratio dies away so soon that its phase does not matter.
const RINGING_RATIO: f32 = 0.2;

#[derive(Clone, Copy)]
pub(super) struct JointedGroup {
    /// One of its dynamic bodies.
    pub slot: usize,
    pub constraints: u32,
    /// Newtons with which hands pull on it.
    pub hand_force: f32,
    /// Steps a tick that its springs need.
    pub steps: f32,
    /// Whether it is jointed to something immovable, and so may swing.
    is_anchored: bool,
    mass: f32,
    heaviest: f32,
    /// The most that any of its bodies has of mass times speed squared.
    energy: f32,
    extent: Bounds,
    length: f32,
    /// Metres a newton, and the metres that the present forces cause.
    compliance: f32,
    stretch: f32,
    /// The same in radians, for the constraints that hold an angle.
    angular_compliance: f32,
    bend: f32,
}

impl JointedGroup {
    fn new(slot: usize) -> Self {
        Self {
            slot,
            constraints: 0,
            hand_force: 0.0,
            steps: 0.0,
            is_anchored: false,
            mass: 0.0,
            heaviest: 0.0,
            energy: 0.0,
            extent: Bounds::NOWHERE,
            length: 0.0,
            compliance: 0.0,
            stretch: 0.0,
            angular_compliance: 0.0,
            bend: 0.0,
        }
    }

    /// No joint is taken to bear more than `max_load` newtons, so that joints which contradict each other ask no more.
    pub fn error(&self, gravity: f32, max_load: f32) -> f32 {
        // The mean joint of a hanging chain bears half of the chain, and all of a weight at its end.
        let weight = gravity * self.mass.midpoint(self.heaviest);
        let span = self.extent.size().length();
        let stretch = self.stretch.min(max_load * self.compliance).max(weight * self.compliance);
        let bend =
            self.bend.min(max_load * span * self.angular_compliance).max(weight * span / 4.0 * self.angular_compliance);
        let per_length = if self.length > 0.0 { 1.0 / self.length } else { 0.0 };
        let jerk = self.energy * self.compliance * per_length * per_length;
        let swing_squared = (gravity * per_length).max(self.energy / self.heaviest * per_length * per_length);
        let swing = if self.is_anchored { SWING_WEIGHT * swing_squared } else { 0.0 };
        (JOINT_WEIGHT * (stretch * per_length).max(bend)).max(JERK_WEIGHT * jerk).max(swing)
    }
}

impl Engine {
    /// Also joins each group's slots in `sets`.
    pub(super) fn measure_jointed_groups(&self, sets: &mut DisjointSets) -> Vec<JointedGroup> {
        let pairs = || self.solver.groups().flat_map(Group::jointed_slots);
        pairs()
            .filter(|slots| slots.iter().all(|&slot| self.slots.is_dynamic(slot)))
            .for_each(|[a, b]| sets.union(a, b));
        if pairs().next().is_none() {
            return Vec::new();
        }

        let (mut numbers, mut groups) = (vec![None; self.slots.owner.len()], Vec::new());
        let mut is_counted = vec![false; numbers.len()];
        for slot in pairs().flatten().filter(|&slot| self.slots.is_dynamic(slot)) {
            if !std::mem::replace(&mut is_counted[slot], true) {
                let number = *numbers[sets.find(slot)]
                    .get_or_insert_with(|| (groups.len() as u32, groups.push(JointedGroup::new(slot))).0);
                numbers[slot] = Some(number);
                self.add_jointed_body(&mut groups[number as usize], slot);
            }
        }
        let number_of =
            |[a, b]: [usize; 2]| numbers[a].or(numbers[b]).expect("a joint in a row has a dynamic body") as usize;
        for group in self.solver.groups() {
            self.add_point_constraints(group, &mut groups, number_of);
            self.add_scalar_constraints(group, &mut groups, number_of);
        }
        groups
    }

    fn add_jointed_body(&self, group: &mut JointedGroup, slot: usize) {
        let (motion, radius) = (self.slots.motion[slot], self.slots.properties[slot].radius);
        let (mass, pivot) = (1.0 / motion.inverse_mass, self.slots.frame[slot].origin);
        (group.mass, group.heaviest) = (group.mass + mass, group.heaviest.max(mass));
        group.energy = group.energy.max(mass * motion.velocity.length_squared());
        group.extent = group.extent.union(Bounds::new(pivot, pivot).grown(radius / 2.0));
    }

    /// Adds a constraint that holds a distance of `length`, or else that between the pivots and the anchors.
    fn add_link(&self, group: &mut JointedGroup, slots: [usize; 2], length: f32, force: f32) {
        let own = compliance(JOINT_HERTZ) * slots.iter().map(|&slot| self.slots.motion[slot].inverse_mass).sum::<f32>();
        let radii = slots
            .into_iter()
            .filter(|&slot| self.slots.is_dynamic(slot))
            .map(|slot| self.slots.properties[slot].radius);
        group.is_anchored |= !slots.iter().all(|&slot| self.slots.is_dynamic(slot));
        group.length += length.max(2.0 * radii.fold(f32::MAX, f32::min));
        (group.compliance, group.stretch) = (group.compliance + own, group.stretch + own * force);
    }

    fn arm_lengths(&self, slots: [usize; 2], arm: impl Fn(usize) -> glam::Vec2) -> f32 {
        (0..2).filter(|&side| self.slots.is_dynamic(slots[side])).map(|side| arm(side).length()).sum()
    }

    fn add_point_constraints(
        &self,
        rows: &Group,
        groups: &mut [JointedGroup],
        number_of: impl Fn([usize; 2]) -> usize,
    ) {
        for row in rows.points.rows() {
            for lane in each_lane(row.lanes()) {
                let (slots, force) =
                    (row.anchors.bodies.slots_in(lane), row.impulse.get(lane).length() * rows.timing.inverse_substep);
                let group = &mut groups[number_of(slots)];
                group.constraints += 1;
                if row.rigid & 1 << lane != 0 {
                    self.add_link(
                        group,
                        slots,
                        self.arm_lengths(slots, |side| row.anchors.local[side].get(lane)),
                        force,
                    );
                } else {
                    group.hand_force += force;
                }
            }
        }
    }

    fn add_scalar_constraints(
        &self,
        rows: &Group,
        groups: &mut [JointedGroup],
        number_of: impl Fn([usize; 2]) -> usize,
    ) {
        for row in rows.scalars.rows() {
            for lane in each_lane(row.lanes()) {
                let (slots, force) =
                    (row.anchors.bodies.slots_in(lane), row.impulse[lane].abs() * rows.timing.inverse_substep);
                let (group, is) = (&mut groups[number_of(slots)], |lanes: u16| lanes & 1 << lane != 0);
                let inverse_inertia = |side: usize| self.slots.properties[slots[side]].inverse_inertia;
                group.constraints += 1;
                if is(row.springs) {
                    let side = |side: usize| {
                        self.slots.motion[slots[side]].inverse_mass
                            + inverse_inertia(side) * row.angular[side][lane].powi(2)
                    };
                    let omega = (row.stiffness[lane] * (side(0) + side(1))).sqrt();
                    let steps = omega * TICK / (SUBSTEPS as f32 * MAX_SPRING_PHASE);
                    let rings = row.damping[lane] * omega < 2.0 * RINGING_RATIO * row.stiffness[lane];
                    group.steps = group.steps.max(if rings && steps <= MAX_STEPS as f32 { steps } else { 0.0 });
                } else if is(row.angles) && (is(row.equalities) || is(row.limits) && force > 0.0) {
                    let own = compliance(JOINT_HERTZ) * (inverse_inertia(0) + inverse_inertia(1));
                    (group.angular_compliance, group.bend) = (group.angular_compliance + own, group.bend + own * force);
                } else if !is(row.angles) && is(row.equalities | row.limits) {
                    group.is_anchored |= is(row.pulleys);
                    self.add_link(group, slots, if is(row.distances) { row.target[lane] } else { 0.0 }, force);
                }
            }
        }
    }
}
