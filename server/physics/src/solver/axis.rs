//! Axes govern one number: a distance, a travel or an angle. Every rod, rope, spring, limit and motor is one.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::Vec2;

use super::{Ends, colours::Colours, ends::EndsRow, pair::Line};
use crate::{
    Motor,
    lanes::{Bits, Column, Column2, LANES, Load, Wide, Wide2, inverse, sane, wrap_angles},
    slots::{Moving, Placed},
    tuning::{JOINT, SUBSTEP},
};

/// The number that an axis governs.
#[derive(Clone, Copy)]
pub enum Measure {
    /// Between the ends.
    Distance,
    /// Of the second end from the first, along a direction in the first body's frame.
    Travel(Vec2),
    /// Of the second body from the first, less this reference, wrapped to within half a turn.
    Angle(f32),
}

/// What an axis does about it.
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
pub struct Axis {
    pub measure: Measure,
    pub law: Law,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct AxisRow {
    ends: EndsRow,
    local_direction: Column2,
    reference_angle: Column,
    /// The value to hold, or for a motor the speed.
    target: Column,
    stiffness: Column,
    damping: Column,
    min_impulse: Column,
    max_impulse: Column,
    /// When the step began.
    start_direction: Column2,
    start_angle: Column,
    /// Now.
    direction: Column2,
    levers: [Column; 2],
    value: Column,
    pub impulse: Column,
    distances: Bits,
    angles: Bits,
    springs: Bits,
    motors: Bits,
}

impl AxisRow {
    pub fn put(&mut self, lane: usize, ends: &Ends, Axis { measure, law }: &Axis) {
        self.ends.put(lane, ends);
        let bit = 1 << lane;
        match *measure {
            Measure::Distance => self.distances |= bit,
            Measure::Travel(direction) => self.local_direction.set(lane, direction),
            Measure::Angle(reference) => (self.angles, self.reference_angle[lane]) = (self.angles | bit, reference),
        }
        (self.target[lane], self.min_impulse[lane], self.max_impulse[lane]) = match *law {
            Law::Equal(value) => (value, f32::MIN, f32::MAX),
            Law::AtLeast(value) => (value, 0.0, f32::MAX),
            Law::AtMost(value) => (value, f32::MIN, 0.0),
            Law::Spring { rest, stiffness, damping } => {
                (self.springs, self.stiffness[lane], self.damping[lane]) = (self.springs | bit, stiffness, damping);
                (rest, f32::MIN, f32::MAX)
            }
            Law::Motor(Motor { speed, strength }) => {
                self.motors |= bit;
                (speed, -strength * SUBSTEP, strength * SUBSTEP)
            }
        };
    }

    #[inline(always)]
    fn line<S: Simd>(&self, simd: S) -> Line<S> {
        Line {
            direction: simd.wide2(&self.direction),
            levers: Some([simd.wide(&self.levers[0]), simd.wide(&self.levers[1])]),
        }
    }

    /// Brings the line and the value up to date, and has the next warm start act along the new line.
    #[inline(always)]
    fn follow<S: Simd>(&mut self, simd: S, moving: &mut Moving, old_line: Option<Line<S>>) {
        let stretch = self.ends.stretch(simd, moving.drift);
        let (is_distance, is_angle, one) = (simd.mask(self.distances), simd.mask(self.angles), simd.all(1.0));
        // An angle's direction is zero.
        let direction = Wide2::select(
            is_distance,
            stretch.span.normalize(),
            stretch.rotation_a.rotate(simd.wide2(&self.start_direction)),
        );
        let angle = simd.wide(&self.start_angle) + stretch.turns[1] - stretch.turns[0];
        self.direction = direction.to_column();
        self.value = is_angle.select(angle, direction.dot(stretch.span)).to_array();
        self.levers = [
            is_angle.select(one, (stretch.arms[0] + stretch.span).perp_dot(direction)).to_array(),
            is_angle.select(one, stretch.arms[1].perp_dot(direction)).to_array(),
        ];

        let (mut previous, impulse) = (self.ends.links.load(simd, moving.previous), simd.wide(&self.impulse));
        if let Some(old_line) = old_line {
            previous.push(old_line, impulse);
        }
        previous.push(self.line(simd), -impulse);
        self.ends.links.store(moving.previous, previous);
    }

    /// Without `biased`, rigid lanes only stop moving, and springs are left alone.
    #[inline(always)]
    fn solve<S: Simd>(&mut self, simd: S, moving: &mut Moving, biased: bool) {
        let (mut pair, line, old) =
            (self.ends.links.load(simd, moving.motion), self.line(simd), simd.wide(&self.impulse));
        let (least, most, target) =
            (simd.wide(&self.min_impulse), simd.wide(&self.max_impulse), simd.wide(&self.target));
        let (speed, give, error) = (pair.speed(line), pair.give(line), simd.wide(&self.value) - target);
        let (is_motor, mass) = (simd.mask(self.motors), inverse(give));

        // A limit that is not yet reached may be approached by just its slack.
        let is_slack = least.simd_eq(0.0) & error.simd_gt(0.0) | most.simd_eq(0.0) & error.simd_lt(0.0);
        let exact = old - mass * (speed + is_motor.select(-target, error * (1.0 / SUBSTEP)));
        let (held, sprung) = if biased {
            (
                (old - mass * (speed + error * JOINT.bias_rate)) * JOINT.mass_scale,
                self.spring_impulse(error, speed, give),
            )
        } else {
            (old - mass * speed, old)
        };
        let impulse =
            simd.mask(self.springs).select(sprung, (is_motor | is_slack).select(exact, held)).max(least).min(most);
        pair.push(line, impulse - old);
        self.impulse = impulse.to_array();
        self.ends.links.store(moving.motion, pair);
    }

    /// A gentle spring is integrated explicitly, which keeps its energy. A stiff one turns implicit, to stay stable.
    #[inline(always)]
    fn spring_impulse<S: Simd>(&self, error: Wide<S>, speed: Wide<S>, give: Wide<S>) -> Wide<S> {
        let simd = error.simd;
        let (stiffness, old) = (simd.wide(&self.stiffness) * SUBSTEP, simd.wide(&self.impulse));
        let implicitness = (stiffness * give * (4.0 * SUBSTEP)).min(1.0);
        let damping = (simd.wide(&self.damping) + implicitness * stiffness) * SUBSTEP;
        old - (stiffness * error + damping * speed + old) / (damping * give + 1.0)
    }
}

impl Colours<AxisRow> {
    #[simd]
    pub fn prepare<S: Simd>(&mut self, simd: S, moving: &mut Moving, placed: Placed) {
        for row in self.rows_mut() {
            row.start_direction = row.ends.prepare(simd, placed).rotate(simd.wide2(&row.local_direction)).to_column();
            let [a, b] = &row.ends.links.slots;
            for lane in 0..LANES {
                row.start_angle[lane] = placed.angle[b[lane] as usize] - placed.angle[a[lane] as usize];
            }
            row.start_angle = wrap_angles(simd.wide(&row.start_angle) - simd.wide(&row.reference_angle)).to_array();
            row.impulse = sane(simd.wide(&row.impulse)).to_array();
            row.follow(simd, moving, None);
        }
    }

    #[simd]
    pub fn push<S: Simd>(&mut self, simd: S, moving: &mut Moving) {
        for row in self.rows_mut() {
            row.solve(simd, moving, true);
        }
    }

    #[simd]
    pub fn relax<S: Simd>(&mut self, simd: S, moving: &mut Moving) {
        for row in self.rows_mut() {
            row.follow(simd, moving, Some(row.line(simd)));
            row.solve(simd, moving, false);
        }
    }
}
