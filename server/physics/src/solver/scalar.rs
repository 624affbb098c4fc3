//! Scalar constraints govern one coordinate: a distance, a travel or an angle. Every rod, rope, spring, limit, motor,
//! pulley and gear is one.
//!
//! For the error `C` in the coordinate and the effective mass `m`, each law gives an impulse, which is then clamped:
//!
//! ```text
//! equality, or a limit that is reached:  λ = mass_scale (λ − m (Ċ + bias_rate C))      relax: λ = λ − m Ċ
//! a limit that is not yet reached:       λ = λ − m (Ċ + C / h)
//! a motor of speed s:                    λ = λ − m (Ċ − s)
//! a spring of stiffness k, damping c:    λ = −h (k C + (c + θ h k) Ċ′)                 Ċ′ is the speed after it
//! ```
//!
//! `θ` is 0 for a spring that the substep resolves, which is symplectic Euler and keeps the energy. For a stiffer one it
//! rises to 1, which is implicit Euler and stays stable.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::Vec2;

use super::{
    Anchors,
    anchors::AnchorColumns,
    body_pair::WideJacobian,
    colouring::Colouring,
    pulley::{Pulley, PulleyColumns},
};
use crate::{
    Motor,
    lanes::{Bits, Column, Column2, LANES, LoadLanes, Wide, Wide2, each_lane, finite_or_zero, inverse, wrap_angles},
    slots::{SolverBodies, StepContext},
    timing::Timing,
};

#[derive(Clone, Copy)]
pub enum Coordinate {
    /// Between the anchors.
    Distance,
    /// Of the second anchor from the first, along a direction in the first body's frame.
    Travel(Vec2),
    /// Of the second body from the first, less this reference, wrapped to within half a turn.
    Angle(f32),
    /// How far the second body has turned, plus this many times the first one's turn.
    Geared(f32),
    /// The length of rope between the anchors and their fixed points.
    Pulley(Pulley),
}

/// What a constraint does about its coordinate.
#[derive(Clone, Copy)]
pub enum Law {
    Equal(f32),
    AtLeast(f32),
    AtMost(f32),
    /// In newtons a metre, and newtons for each metre a second.
    Spring {
        rest: f32,
        stiffness: f32,
        damping: f32,
    },
    Motor(Motor),
}

#[derive(Clone, Copy)]
pub struct ScalarConstraint {
    pub coordinate: Coordinate,
    pub law: Law,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct ScalarRow {
    pub anchors: AnchorColumns,
    local_direction: Column2,
    reference_angle: Column,
    /// How much the first body's turn counts against an angle.
    turn_ratio: Column,
    pulley: PulleyColumns,
    /// The value to hold, or for a motor the speed.
    pub target: Column,
    pub stiffness: Column,
    pub damping: Column,
    min_force: Column,
    max_force: Column,
    /// When the step began.
    start_direction: Column2,
    start_angle: Column,
    /// The Jacobian and the coordinate now.
    pub linear: Column2,
    linear_a: Column2,
    pub angular: [Column; 2],
    value: Column,
    pub impulse: Column,
    /// Summed over the group's `loaded_seconds`.
    pub total_impulse: Column,
    /// The lanes of each coordinate but travel, and of each law. Pulleys count as distances too, and gears as angles.
    pub distances: Bits,
    pub angles: Bits,
    pub pulleys: Bits,
    gears: Bits,
    pub equalities: Bits,
    pub limits: Bits,
    pub springs: Bits,
    motors: Bits,
}

impl ScalarRow {
    pub fn put(&mut self, lane: usize, anchors: &Anchors, ScalarConstraint { coordinate, law }: ScalarConstraint) {
        self.anchors.put(lane, anchors);
        let bit = 1 << lane;
        match coordinate {
            Coordinate::Distance => self.distances |= bit,
            Coordinate::Travel(direction) => self.local_direction.set(lane, direction),
            Coordinate::Angle(reference) => {
                (self.angles, self.reference_angle[lane], self.turn_ratio[lane]) = (self.angles | bit, reference, 1.0);
            }
            Coordinate::Geared(ratio) => {
                (self.angles, self.gears, self.turn_ratio[lane]) = (self.angles | bit, self.gears | bit, -ratio);
            }
            Coordinate::Pulley(pulley) => {
                (self.distances, self.pulleys) = (self.distances | bit, self.pulleys | bit);
                self.pulley.put(lane, pulley);
            }
        }
        let (lanes, target, forces) = match law {
            Law::Equal(value) => (&mut self.equalities, value, (f32::NEG_INFINITY, f32::INFINITY)),
            Law::AtLeast(value) => (&mut self.limits, value, (0.0, f32::INFINITY)),
            Law::AtMost(value) => (&mut self.limits, value, (f32::NEG_INFINITY, 0.0)),
            Law::Spring { rest, stiffness, damping } => {
                (self.stiffness[lane], self.damping[lane]) = (stiffness, damping);
                (&mut self.springs, rest, (f32::NEG_INFINITY, f32::INFINITY))
            }
            Law::Motor(Motor { speed, strength }) => (&mut self.motors, speed, (-strength, strength)),
        };
        *lanes |= bit;
        (self.target[lane], (self.min_force[lane], self.max_force[lane])) = (target, forces);
    }

    pub fn lanes(&self) -> Bits {
        self.equalities | self.limits | self.springs | self.motors
    }

    #[inline(always)]
    fn jacobian<S: Simd>(&self, simd: S) -> WideJacobian<S> {
        WideJacobian {
            linear: simd.wide2(&self.linear),
            linear_a: if self.pulleys != 0 { Some(simd.wide2(&self.linear_a)) } else { None },
            angular: Some([simd.wide(&self.angular[0]), simd.wide(&self.angular[1])]),
        }
    }

    /// Brings the Jacobian and the coordinate up to date, and has the next warm start act along the new Jacobian.
    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies, old: Option<WideJacobian<S>>) {
        let state = self.anchors.state(simd, bodies.delta);
        let (is_distance, is_angle, one) = (simd.mask(self.distances), simd.mask(self.angles), simd.all(1.0));
        // An angle's direction is zero.
        let direction = Wide2::select(
            is_distance,
            state.separation.normalize(),
            state.rotation_a.rotate(simd.wide2(&self.start_direction)),
        );
        let turn_ratio = simd.wide(&self.turn_ratio);
        let angle = simd.wide(&self.start_angle) + state.turns[1] - state.turns[0] * turn_ratio;
        self.linear = direction.to_column();
        self.value = is_angle.select(angle, direction.dot(state.separation)).to_array();
        self.angular = [
            is_angle.select(turn_ratio, (state.arms[0] + state.separation).perp_dot(direction)).to_array(),
            is_angle.select(one, state.arms[1].perp_dot(direction)).to_array(),
        ];
        if self.pulleys != 0 {
            self.update_pulleys(bodies, &[state.arms[0].to_column(), state.arms[1].to_column()]);
        }

        let (mut previous, impulse) = (self.anchors.bodies.load(simd, bodies.previous), simd.wide(&self.impulse));
        if let Some(old) = old {
            previous.apply_impulse(old, impulse);
        }
        previous.apply_impulse(self.jacobian(simd), -impulse);
        self.anchors.bodies.store(bodies.previous, previous);
    }

    fn update_pulleys(&mut self, bodies: &SolverBodies, arms: &[Column2; 2]) {
        self.linear_a = self.linear;
        for lane in each_lane(self.pulleys) {
            let arms = arms.each_ref().map(|arm| arm.get(lane));
            let moved = self.anchors.bodies.locals_in(lane).map(|local| bodies.delta[local as usize].translation);
            let (length, [along_a, along_b]) = self.pulley.measure(lane, [moved[0] + arms[0], moved[1] + arms[1]]);
            self.linear_a.set(lane, -along_a);
            self.linear.set(lane, along_b);
            (self.angular[0][lane], self.angular[1][lane]) = (arms[0].perp_dot(-along_a), arms[1].perp_dot(along_b));
            self.value[lane] = length;
        }
    }

    /// Without `use_bias`, rigid lanes only stop moving, and springs are left alone.
    #[inline(always)]
    fn solve<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies, timing: &Timing, use_bias: bool) {
        let (mut pair, jacobian) = (self.anchors.bodies.load(simd, bodies.motion), self.jacobian(simd));
        let (old, target) = (simd.wide(&self.impulse), simd.wide(&self.target));
        let (least, most) = (simd.wide(&self.min_force) * timing.substep, simd.wide(&self.max_force) * timing.substep);
        let (speed, inverse_mass) = (pair.speed(jacobian), pair.inverse_mass(jacobian));
        let (is_motor, mass, error) = (simd.mask(self.motors), inverse(inverse_mass), simd.wide(&self.value) - target);

        let is_slack = least.simd_eq(0.0) & error.simd_gt(0.0) | most.simd_eq(0.0) & error.simd_lt(0.0);
        let exact = old - mass * (speed + is_motor.select(-target, error * timing.inverse_substep));
        let (held, sprung) = if use_bias {
            (
                (old - mass * (speed + error * timing.joint.bias_rate)) * timing.joint.mass_scale,
                self.spring_impulse(error, speed, inverse_mass, timing.substep),
            )
        } else {
            (old - mass * speed, old)
        };
        let impulse =
            simd.mask(self.springs).select(sprung, (is_motor | is_slack).select(exact, held)).max(least).min(most);
        pair.apply_impulse(jacobian, impulse - old);
        self.impulse = impulse.to_array();
        self.anchors.bodies.store(bodies.motion, pair);
    }

    #[inline(always)]
    fn spring_impulse<S: Simd>(&self, error: Wide<S>, speed: Wide<S>, inverse_mass: Wide<S>, h: f32) -> Wide<S> {
        let simd = error.simd;
        let (hk, old) = (simd.wide(&self.stiffness) * h, simd.wide(&self.impulse));
        // With many springs on one body, symplectic Euler fails well before its limit for one, which is (ωh)² = 4.
        let theta = (hk * inverse_mass * (8.0 * h) - 1.0).max(0.0).min(1.0);
        let damping = (simd.wide(&self.damping) + theta * hk) * h;
        old - (hk * error + damping * speed + old) / (damping * inverse_mass + 1.0)
    }
}

impl Colouring<ScalarRow> {
    #[simd]
    pub fn prepare<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies, context: &StepContext) {
        for row in self.rows_mut() {
            let rotation_a = row.anchors.prepare(simd, context);
            row.start_direction = rotation_a.rotate(simd.wide2(&row.local_direction)).to_column();
            for lane in 0..LANES {
                let [a, b] = row.anchors.bodies.slots_in(lane);
                row.start_angle[lane] = context.angle[b] - context.angle[a];
            }
            let wrapped = wrap_angles(simd.wide(&row.start_angle) - simd.wide(&row.reference_angle));
            // Bodies do not count their whole turns, so a gear carries its error on from the last step.
            row.start_angle = simd.mask(row.gears).select(finite_or_zero(simd.wide(&row.value)), wrapped).to_array();
            for lane in each_lane(row.pulleys) {
                row.pulley.prepare(lane, row.anchors.bodies.slots_in(lane).map(|slot| context.frame[slot].origin));
            }
            row.impulse = finite_or_zero(simd.wide(&row.impulse)).to_array();
            row.update(simd, bodies, None);
        }
    }

    #[simd]
    pub fn solve<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies, timing: &Timing) {
        for row in self.rows_mut() {
            row.solve(simd, bodies, timing, true);
        }
    }

    #[simd]
    pub fn relax<S: Simd>(&mut self, simd: S, bodies: &mut SolverBodies, timing: &Timing) {
        for row in self.rows_mut() {
            row.update(simd, bodies, Some(row.jacobian(simd)));
            row.solve(simd, bodies, timing, false);
            row.total_impulse = (simd.wide(&row.total_impulse) + simd.wide(&row.impulse)).to_array();
        }
    }
}
