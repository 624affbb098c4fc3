//! Adding, reading, changing and removing bodies.

use glam::Vec2;
use rayon::prelude::*;

use super::{Engine, sleep::Activity};
use crate::{
    BodyHandle, BodySpec, JointHandle, Kind, Kinematics, MAX_SPEED, MAX_SPIN, Pose,
    geometry::{Isometry, rotation, wrap_angle},
    lanes::LANES,
    parts::{NULL_PART, Wall},
    slots::{ContactProperties, DeltaPose, Motion},
};

/// Fewer are not worth handing to another thread.
const POSES_PER_JOB: usize = 10_000;

#[derive(Clone)]
pub(super) struct Body {
    pub slot: usize,
    /// The point that it turns about, in the shape's coordinates.
    pub pivot: Vec2,
    pub first_part: u32,
    pub activity: Activity,
    /// Whether it is in the engine's list of placed bodies.
    pub is_placed: bool,
    /// Set if it is one of a boundary's four sides, which callers never see.
    pub wall: Option<Wall>,
    pub joints: Vec<JointHandle>,
    /// The constraints that they had when they were added.
    pub constraints: u32,
    pub spec: BodySpec,
}

impl Body {
    fn is_scenery(&self) -> bool {
        self.spec.kind != Kind::Dynamic && self.wall.is_none() && !self.spec.sensor
    }
}

impl Engine {
    /// Adds a body. A shape with no area needs a total mass to be dynamic.
    pub fn add_body(&mut self, spec: BodySpec) -> BodyHandle {
        self.add(spec, None)
    }

    pub(super) fn add(&mut self, spec: BodySpec, wall: Option<Wall>) -> BodyHandle {
        let handle = self.bodies.insert_with_key(|handle| {
            let slot = self.slots.push(handle);
            Body {
                slot,
                pivot: Vec2::ZERO,
                first_part: NULL_PART,
                activity: Activity::Still,
                is_placed: false,
                wall,
                joints: Vec::new(),
                constraints: 0,
                spec,
            }
        });
        self.solver.cover(self.slots.owner.len().next_multiple_of(LANES));
        self.install(handle);
        handle
    }

    /// Removes a body and its joints. Does nothing if it is already gone.
    pub fn remove_body(&mut self, handle: BodyHandle) {
        let Some(body) = self.bodies.get(handle) else { return };
        body.joints.clone().into_iter().rev().for_each(|joint| self.remove_joint(joint));
        self.uninstall(handle);
        let slot = self.bodies.remove(handle).expect("it was just found").slot;
        self.slots.vacate(slot);
    }

    /// Makes a body anew, in the state that `spec` gives, keeping its handle and its joints.
    pub fn replace(&mut self, handle: BodyHandle, spec: BodySpec) {
        self.uninstall(handle);
        self.bodies[handle].spec = spec;
        self.install(handle);
        for joint in self.bodies[handle].joints.clone() {
            self.invalidate_joint(joint);
        }
    }

    /// Fills in a body's slot and parts from its spec.
    fn install(&mut self, handle: BodyHandle) {
        let body = &mut self.bodies[handle];
        let (spec, slot) = (&body.spec, body.slot);
        body.pivot = spec.pivot();
        let inverse_mass = if spec.kind == Kind::Dynamic { 1.0 / spec.total_mass() } else { 0.0 };
        assert!(inverse_mass.is_finite() && inverse_mass >= 0.0, "a dynamic body needs a positive mass");
        let gyration = spec.shape.gyration();
        self.slots.motion[slot] = Motion { inverse_mass, ..Motion::default() };
        self.slots.previous[slot] = self.slots.motion[slot];
        self.slots.properties[slot] = ContactProperties {
            inverse_inertia: if spec.lock_rotation || gyration == 0.0 { 0.0 } else { inverse_mass / gyration },
            sqrt_friction: spec.material.friction.sqrt(),
            restitution: spec.material.restitution,
            radius: spec.shape.reach_from(body.pivot),
        };
        self.slots.sqrt_static_friction[slot] = spec.static_friction.unwrap_or(spec.material.friction).sqrt();
        self.slots.with_static_friction += usize::from(spec.static_friction.is_some());
        self.slots.range[slot] =
            self.boundaries[spec.boundary.0 as usize].range(spec.kind, self.slots.properties[slot].radius);

        body.first_part = self.parts.add(handle, spec, slot, body.wall);
        let mut inradius = f32::MAX;
        self.parts.edit_chain(body.first_part, |parts, part| {
            parts.list[part as usize].jointed = !body.joints.is_empty();
            self.broad_phase.add(part, parts[part].form, self.slots.tier_of(slot));
            inradius = inradius.min(parts.circles[part as usize].inradius);
        });
        self.slots.inradius[slot] = inradius;
        self.slots.size[slot] = self.parts[body.first_part].size;
        self.scenery += usize::from(body.is_scenery());
        self.scripted.extend((spec.kind == Kind::Scripted).then_some(handle));
        self.attraction.attractors.extend(spec.attracts.then_some(handle));
        self.sensors.all.extend(spec.sensor.then_some(handle));
        self.events.reporters += usize::from(spec.report_contacts);

        let state = spec.state;
        self.place(handle, state.pose());
        self.activate(handle);
        self.store_velocity(handle, (state.velocity, state.spin), Default::default());
    }

    fn uninstall(&mut self, handle: BodyHandle) {
        self.wake(handle);
        self.deactivate(handle, Activity::Still);
        let body = &self.bodies[handle];
        self.scenery -= usize::from(body.is_scenery());
        self.scripted.remove(&handle);
        self.attraction.attractors.remove(&handle);
        self.slots.with_static_friction -= usize::from(body.spec.static_friction.is_some());
        self.sensors.all.remove(&handle);
        self.events.reporters -= usize::from(body.spec.report_contacts);
        self.parts.edit_chain(body.first_part, |parts, part| {
            self.broad_phase.remove(part);
            parts.retire(part);
        });
    }

    /// Whether the handle still names a body.
    pub fn contains(&self, handle: BodyHandle) -> bool {
        self.bodies.contains_key(handle)
    }

    /// What the body was made from. Its `state` is the one that it was given then.
    pub fn spec(&self, handle: BodyHandle) -> &BodySpec {
        &self.bodies[handle].spec
    }

    /// The caller's own number for the body.
    pub fn tag(&self, handle: BodyHandle) -> u32 {
        self.spec(handle).tag
    }

    /// Kilograms, as if it were dynamic.
    pub fn mass(&self, handle: BodyHandle) -> f32 {
        self.spec(handle).total_mass()
    }

    /// The moment of inertia about the centre of mass, as if it were dynamic.
    pub fn inertia(&self, handle: BodyHandle) -> f32 {
        self.mass(handle) * self.spec(handle).shape.gyration()
    }

    /// Where the body is and how it moves.
    #[inline]
    pub fn state(&self, handle: BodyHandle) -> Kinematics {
        let (Pose { position, angle }, (velocity, spin)) =
            (self.pose(handle), self.motion_in(self.bodies[handle].slot));
        Kinematics { position, angle, velocity, spin }
    }

    /// A slot's velocity and spin now.
    #[inline]
    fn motion_in(&self, slot: usize) -> (Vec2, f32) {
        let (stored, (velocity, spin)) = (self.slots.motion[slot], self.stagger(slot));
        ((stored.velocity + velocity).clamp_length_max(MAX_SPEED), stored.spin + spin)
    }

    /// Where the body is.
    #[inline]
    pub fn pose(&self, handle: BodyHandle) -> Pose {
        let body = &self.bodies[handle];
        Pose::new(self.shape_frame(body).origin, self.slots.angle[body.slot])
    }

    /// The positions and the angles of the bodies that `items` name. For very many it uses the current rayon pool.
    pub fn poses<T: Sync>(&self, items: &[T], body: impl Fn(&T) -> BodyHandle + Sync) -> (Vec<Vec2>, Vec<f32>) {
        let (mut positions, mut angles) = (Vec::new(), Vec::new());
        let poses = items.par_iter().with_min_len(POSES_PER_JOB).map(|item| self.pose(body(item)));
        poses.map(|pose| (pose.position, pose.angle)).unzip_into_vecs(&mut positions, &mut angles);
        (positions, angles)
    }

    /// The velocity of the body's material at a point in the world.
    pub fn velocity_at(&self, handle: BodyHandle, point: Vec2) -> Vec2 {
        let slot = self.bodies[handle].slot;
        let (velocity, spin) = self.motion_in(slot);
        velocity + (point - self.slots.frame[slot].origin).perp() * spin
    }

    /// The frame in which a body's shape is given.
    #[inline]
    pub(super) fn shape_frame(&self, body: &Body) -> Isometry {
        let frame = self.slots.frame[body.slot];
        Isometry { origin: frame.to_world(-body.pivot), ..frame }
    }

    /// Puts a body somewhere at once, passing through anything on the way, and wakes it.
    pub fn set_state(&mut self, handle: BodyHandle, state: Kinematics) {
        self.wake(handle);
        self.place(handle, state.pose());
        self.store_velocity(handle, (state.velocity, state.spin), Default::default());
    }

    fn place(&mut self, handle: BodyHandle, pose: Pose) {
        let body = &mut self.bodies[handle];
        if body.spec.kind == Kind::Dynamic && !std::mem::replace(&mut body.is_placed, true) {
            self.placed.push(handle);
        }
        let angle = wrap_angle(pose.angle);
        let frame = Isometry { origin: pose.position, rotation: rotation(angle) };
        self.slots.frame[body.slot] = Isometry { origin: frame.to_world(body.pivot), ..frame };
        self.slots.angle[body.slot] = angle;
        self.slots.delta[body.slot] = DeltaPose::default();
        for part in self.parts.chain(body.first_part) {
            self.broad_phase.displace(part);
            if body.spec.kind == Kind::Fixed {
                self.broad_phase.renew(part);
            }
        }
    }

    /// Sets how a dynamic or scripted body moves. Any change wakes it.
    pub fn set_velocity(&mut self, handle: BodyHandle, velocity: Vec2, spin: f32) {
        let body = &self.bodies[handle];
        if body.spec.kind != Kind::Fixed && self.motion_in(body.slot) != (velocity, spin) {
            let stagger = self.stagger(body.slot);
            self.wake(handle);
            self.store_velocity(handle, (velocity, spin), stagger);
        }
    }

    fn store_velocity(&mut self, handle: BodyHandle, (velocity, spin): (Vec2, f32), stagger: (Vec2, f32)) {
        let body = &self.bodies[handle];
        if body.spec.kind != Kind::Fixed {
            let (velocity, spin) = (velocity.clamp_length_max(MAX_SPEED), spin.clamp(-MAX_SPIN, MAX_SPIN));
            for (table, halves) in [(&mut self.slots.motion, 1.0), (&mut self.slots.previous, 3.0)] {
                (table[body.slot].velocity, table[body.slot].spin) =
                    (velocity - stagger.0 * halves, spin - stagger.1 * halves);
            }
        }
    }

    /// Strikes a dynamic body at a point in the world, with an impulse in newton seconds.
    pub fn apply_impulse(&mut self, handle: BodyHandle, impulse: Vec2, at: Vec2) {
        let slot = self.bodies[handle].slot;
        let ((velocity, spin), arm) = (self.motion_in(slot), at - self.slots.frame[slot].origin);
        let spin = spin + arm.perp_dot(impulse) * self.slots.properties[slot].inverse_inertia;
        self.set_velocity(handle, velocity + impulse * self.slots.motion[slot].inverse_mass, spin);
    }

    /// Pushes on a dynamic body's centre of mass, and turns it, throughout the next tick.
    pub fn apply_force(&mut self, handle: BodyHandle, force: Vec2, torque: f32) {
        if self.spec(handle).kind == Kind::Dynamic && (force, torque) != (Vec2::ZERO, 0.0) {
            self.wake(handle);
            self.forces.push((handle, force, torque));
        }
    }
}
