//! Energy, momentum and one body's figures, for a class.

use std::f32::consts::TAU;

use ballroom_physics::{BodyHandle, JointHandle, JointKind, Kind, Stiffness};
use ballroom_protocol::{
    BodyId,
    measures::{BodyMeasures, Totals},
};
use glam::{DVec2, Vec2};

use super::Core;
use crate::math::square;

impl Core {
    /// Sums the energy and momentum of every body that forces move.
    pub(crate) fn totals(&self) -> Totals {
        let Core { engine, bodies, environment, joints, .. } = self;
        let gravity = environment.gravity().as_dvec2();
        let (mut kinetic, mut potential, mut momentum) = (0.0, 0.0, DVec2::ZERO);
        for record in bodies.records().iter().filter(|record| record.is_free()) {
            let (state, mass) = (engine.state(record.handle), f64::from(engine.mass(record.handle)));
            let velocity = state.velocity.as_dvec2();
            let turning = f64::from(engine.inertia(record.handle) * state.spin * state.spin);
            let weight = mass * f64::from(record.body.gravity_scale) * gravity;
            kinetic += 0.5 * (mass * velocity.length_squared() + turning);
            potential -= weight.dot(self.centre_of_mass(record.handle).as_dvec2());
            momentum += mass * velocity;
        }
        potential += joints.handles().map(|joint| f64::from(self.spring_energy(joint))).sum::<f64>();
        Totals { tick: self.tick(), kinetic, potential, momentum: momentum.into() }
    }

    /// One body's motion and material.
    pub(crate) fn measure_body(&self, id: BodyId) -> Option<BodyMeasures> {
        self.bodies.get(id).map(|record| BodyMeasures {
            state: self.state_of(record),
            mass: self.engine.mass(record.handle),
            restitution: record.body.restitution,
            friction: record.body.friction,
        })
    }

    pub(super) fn centre_of_mass(&self, body: BodyHandle) -> Vec2 {
        self.engine.pose(body).to_world(self.engine.spec(body).shape.centroid())
    }

    fn spring_energy(&self, joint: JointHandle) -> f32 {
        let spec = self.engine.joint_spec(joint);
        let (spring, rest) = match spec.kind {
            JointKind::Spring { spring, length, .. } => (spring, length),
            JointKind::Wheel { spring, .. } => (spring, 0.0),
            JointKind::Hinge { .. }
            | JointKind::Rod { .. }
            | JointKind::Rope { .. }
            | JointKind::Slider { .. }
            | JointKind::Weld { .. }
            | JointKind::Pull { .. } => return 0.0,
        };
        let free_ends = spec.a.into_iter().chain(spec.b).filter(|&end| self.engine.spec(end).kind == Kind::Dynamic);
        let inverse_mass: f32 = free_ends.map(|end| self.engine.mass(end).recip()).sum();
        let stiffness = match spring.stiffness {
            _ if inverse_mass == 0.0 => 0.0,
            Stiffness::Constant(stiffness) => stiffness,
            Stiffness::Hertz(hertz) => square(TAU * hertz) / inverse_mass,
        };
        let [a, b] = self.engine.joint_anchors(joint);
        0.5 * stiffness * square(a.distance(b) - rest)
    }
}
