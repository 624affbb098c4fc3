//! Checks the invariants that the stages rely on. It is slow, and meant for tests.

use foldhash::HashSet;
use slotmap::Key;

use super::Engine;
use crate::{
    Kind,
    slots::REGION,
    solver::{Group, GroupId},
    tier::Tier,
};

impl Engine {
    /// Panics if the engine's tables disagree with each other. They never should, whatever has been done to it.
    pub fn validate(&self) {
        self.validate_bodies();
        let regions = (0..self.solver.regions.len()).map(GroupId::Region);
        let mut pairs = HashSet::default();
        for id in regions.chain(Tier::ALL.map(GroupId::Border)).chain([GroupId::CrossTier]) {
            self.validate_contacts(id, self.solver.group(id), &mut pairs);
        }
        for resolution in self.schedule.tiers.0 {
            assert!((1..=resolution.steps).contains(&resolution.stiffness), "a tier is stiffer than its steps allow");
        }
    }

    fn validate_bodies(&self) {
        let mut awake = vec![0; self.solver.regions.len()];
        for (handle, body) in &self.bodies {
            let state = self.state(handle);
            assert_eq!(self.slots.owner[body.slot], handle, "a body and its slot name each other");
            assert!(state.position.is_finite() && state.velocity.is_finite() && (state.angle + state.spin).is_finite());
            assert_eq!(self.slots.is_dynamic(body.slot), body.spec.kind == Kind::Dynamic);
            assert!(body.activity.is_awake() || state.velocity == glam::Vec2::ZERO, "only an awake body moves");
            assert!(body.joints.iter().all(|&joint| self.joints[joint].bodies().any(|it| it == handle)));
            assert_eq!(self.parts.chain(body.first_part).count(), body.spec.shape.piece_count());
            for part in self.parts.chain(body.first_part) {
                assert_eq!((self.parts[part].body, self.parts.slot[part as usize] as usize), (handle, body.slot));
                assert_eq!(self.broad_phase.tier_of(part), self.slots.tier_of(body.slot));
            }
            assert_eq!(self.slots.is_awake[body.slot], body.activity.is_awake());
            awake[body.slot / REGION] += usize::from(body.activity.is_awake());
        }
        assert!(self.solver.regions.iter().map(|region| region.awake).eq(awake), "each region counts its awake bodies");
        assert_eq!(self.slots.owner.iter().filter(|owner| !owner.is_null()).count(), self.bodies.len());
        assert!(self.slots.owner.iter().step_by(REGION).all(Key::is_null), "each region starts with a blank");
    }

    fn validate_contacts(&self, id: GroupId, group: &Group, pairs: &mut HashSet<[u32; 2]>) {
        for row in group.rows() {
            let mut dynamic = HashSet::default();
            for lane in row.occupied() {
                let [a, b] = row.parts_in(lane);
                assert!(pairs.insert([a.min(b), a.max(b)]), "two parts have one contact");
                // A contact with a part that was removed stays until the next step prunes it.
                let Some((home, contact)) = self.contact_between([a, b]) else { continue };
                assert_eq!(
                    (home, contact.bodies.locals),
                    (id, row.bodies.locals_in(lane)),
                    "a contact is in its bodies' group"
                );
                for slot in row.bodies.slots_in(lane).into_iter().filter(|&slot| self.slots.is_dynamic(slot)) {
                    assert!(dynamic.insert(slot), "no dynamic body is in a row twice");
                    assert!(self.slots.is_awake[slot], "a sleeping body's contacts are out of the solver");
                }
                assert!(row.points.iter().all(|point| point.normal_impulse[lane] >= 0.0), "a contact only pushes");
            }
        }
    }
}
