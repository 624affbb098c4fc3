//! Energy, momentum and one body's figures, for a class.

use std::f32::consts::TAU;

use ballroom_physics::{BodyHandle, JointHandle, JointKind, Kind, Kinematics, Stiffness};
use ballroom_protocol::{
    BodyId, PropId,
    measures::{BodyMeasures, BodySample, Force, ForceKind, JointMeasures, Totals},
    scene::BodyRef,
};
use glam::{DVec2, Vec2};

use super::{Core, bodies::BodyRecord};
use crate::math::square;

/// The contacts, and separately the joints, whose forces are given for one body.
const MOST_FORCES: usize = 16;

impl Core {
    /// Sums the energy and momentum of every body that forces move.
    pub(crate) fn totals(&self) -> Totals {
        let (mut kinetic, mut potential, mut momentum) = (0.0, 0.0, DVec2::ZERO);
        for record in self.bodies.records().iter().filter(|record| record.is_free()) {
            let (state, mass) = (self.engine.state(record.handle), self.engine.mass(record.handle));
            kinetic += self.kinetic_energy(record, state);
            potential += self.height_energy(record);
            momentum += f64::from(mass) * state.velocity.as_dvec2();
        }
        potential += self.joints.handles().map(|joint| f64::from(self.spring_energy(joint))).sum::<f64>();
        potential += f64::from(self.engine.attraction_energy());
        Totals { tick: self.tick(), kinetic, potential, momentum: momentum.into() }
    }

    /// One body's motion and energy.
    pub(crate) fn sample_body(&self, id: BodyId) -> Option<BodySample> {
        let record = self.bodies.get(id)?;
        let state = self.engine.state(record.handle);
        let in_springs: f32 = self.engine.joints_of(record.handle).iter().map(|&joint| self.spring_energy(joint)).sum();
        Some(BodySample {
            position: state.position.into(),
            angle: state.angle,
            velocity: state.velocity.into(),
            spin: state.spin,
            mass: self.engine.mass(record.handle),
            kinetic: self.kinetic_energy(record, state),
            potential: self.height_energy(record)
                + f64::from(in_springs + self.engine.attraction_energy_of(record.handle)),
        })
    }

    /// One body's motion and material.
    pub(crate) fn measure_body(&self, id: BodyId) -> Option<BodyMeasures> {
        self.bodies.get(id).map(|record| BodyMeasures {
            state: self.state_of(record),
            mass: self.engine.mass(record.handle),
            restitution: record.body.restitution,
            friction: record.body.friction,
            static_friction: record.body.static_friction.unwrap_or(record.body.friction),
            attracts: record.body.attracts,
            forces: if record.is_free() { self.forces_on(record) } else { Vec::new() },
        })
    }

    pub(crate) fn measure_joint(&self, id: PropId) -> Option<JointMeasures> {
        let (record, handle) = self.joints.get(id).zip(self.joints.handle(id))?;
        let is_spring = matches!(self.engine.joint_spec(handle).kind, JointKind::Spring { .. });
        Some(JointMeasures {
            id,
            joint: record.export(record.poses(self), |id| BodyRef::Index(id.0)),
            stiffness: self.spring(handle).map(|(stiffness, _)| stiffness).filter(|_| is_spring),
            force: self.load_of(handle),
        })
    }

    fn forces_on(&self, record: &BodyRecord) -> Vec<Force> {
        let (engine, body, centre) = (&self.engine, record.handle, self.centre_of_mass(record.handle));
        let mut forces = vec![
            (ForceKind::Weight, centre, self.weight(record)),
            (ForceKind::Attraction, centre, engine.attraction_on(body)),
        ];
        for load in engine.contact_loads(body).into_iter().take(MOST_FORCES) {
            forces.extend([(ForceKind::Contact, centre, load.normal), (ForceKind::Friction, centre, load.friction)]);
        }
        for &joint in engine.joints_of(body).iter().take(MOST_FORCES) {
            let spec = engine.joint_spec(joint);
            let kind = match spec.kind {
                JointKind::Rod { .. }
                | JointKind::Rope { .. }
                | JointKind::Spring { .. }
                | JointKind::Pulley { .. } => ForceKind::Tension,
                JointKind::Pull { .. } => ForceKind::Hand,
                JointKind::Hinge { .. }
                | JointKind::Slider { .. }
                | JointKind::Weld { .. }
                | JointKind::Wheel { .. }
                | JointKind::Gear { .. } => ForceKind::Joint,
            };
            let end = usize::from(spec.b == Some(body));
            forces.push((kind, engine.joint_anchors(joint)[end], engine.joint_load(joint).forces[end]));
        }
        let position = engine.pose(body).position;
        let felt = forces.into_iter().filter(|(_, _, force)| *force != Vec2::ZERO);
        felt.map(|(kind, at, force)| Force { kind, at: (at - position).into(), force: force.into() }).collect()
    }

    pub(super) fn centre_of_mass(&self, body: BodyHandle) -> Vec2 {
        self.engine.pose(body).to_world(self.engine.spec(body).shape.centroid())
    }

    fn kinetic_energy(&self, record: &BodyRecord, state: Kinematics) -> f64 {
        let travel = f64::from(self.engine.mass(record.handle)) * state.velocity.as_dvec2().length_squared();
        0.5 * (travel + f64::from(self.engine.inertia(record.handle) * square(state.spin)))
    }

    fn weight(&self, record: &BodyRecord) -> Vec2 {
        self.engine.mass(record.handle) * record.body.gravity_scale * self.environment.gravity()
    }

    fn height_energy(&self, record: &BodyRecord) -> f64 {
        -self.weight(record).as_dvec2().dot(self.centre_of_mass(record.handle).as_dvec2())
    }

    fn spring_energy(&self, joint: JointHandle) -> f32 {
        self.spring(joint).map_or(0.0, |(stiffness, rest)| {
            let [a, b] = self.engine.joint_anchors(joint);
            0.5 * stiffness * square(a.distance(b) - rest)
        })
    }

    /// The newtons a metre of a joint's spring, and its length at rest.
    fn spring(&self, joint: JointHandle) -> Option<(f32, f32)> {
        let spec = self.engine.joint_spec(joint);
        let (spring, rest) = match spec.kind {
            JointKind::Spring { spring, length, .. } => (spring, length),
            JointKind::Wheel { spring, .. } => (spring, 0.0),
            JointKind::Hinge { .. }
            | JointKind::Rod { .. }
            | JointKind::Rope { .. }
            | JointKind::Slider { .. }
            | JointKind::Weld { .. }
            | JointKind::Pulley { .. }
            | JointKind::Gear { .. }
            | JointKind::Pull { .. } => return None,
        };
        let free_ends = spec.a.into_iter().chain(spec.b).filter(|&end| self.engine.spec(end).kind == Kind::Dynamic);
        let inverse_mass: f32 = free_ends.map(|end| self.engine.mass(end).recip()).sum();
        let stiffness = match spring.stiffness {
            _ if inverse_mass == 0.0 => 0.0,
            Stiffness::Constant(stiffness) => stiffness,
            Stiffness::Hertz(hertz) => square(TAU * hertz) / inverse_mass,
        };
        Some((stiffness, rest))
    }
}
