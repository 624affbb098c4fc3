//! Restitution.
//!
//! The soft solver would soak up an impact, so it leaves a bouncy contact alone until that bears a load. Instead, the
//! two bodies bounce here as an isolated pair, at the exact moment within the coming substep. That conserves energy
//! to rounding, however many bounces there are.

use glam::Vec2;

use super::{AnyRow, push::MAX_PUSH_SPEED};
use crate::{MAX_SPEED, lanes::each_lane, slots::Moving, tuning::SUBSTEP};

/// Substeps of acceleration that a rebound must outlast. Under gravity, bouncing ends at about a millimetre high.
const MIN_FLIGHT: f32 = 4.0;

/// Metres a second. A slower rebound that also loses energy is no bounce, even with nothing pressing.
const MIN_REBOUND: f32 = 0.005;

/// Seconds. A pair that will leave its overlap this soon needs no push.
const PARTING_TIME: f32 = 0.25;

/// Metres of overlap that need no push at all.
const SLOP: f32 = 0.0005;

/// One contact's line of action, as in [`super::pair::Line`].
#[derive(Clone, Copy)]
struct Line {
    direction: Vec2,
    levers: [f32; 2],
}

/// One contact's bodies.
struct Bodies<'a, 'b> {
    moving: &'a mut Moving<'b>,
    locals: [usize; 2],
    inverse_inertias: [f32; 2],
}

impl AnyRow {
    /// Bounces each arriving lane, or hands it to the soft solver.
    pub fn bounce(&mut self, moving: &mut Moving) {
        for lane in each_lane(std::mem::take(&mut self.status.arriving)) {
            let locals = self.links.locals_in(lane).map(|local| local as usize);
            let inverse_inertias = [0, 1].map(|side| self.links.inverse_inertias[side][lane]);
            self.bounce_lane(lane, Bodies { moving, locals, inverse_inertias });
        }
    }

    fn bounce_lane(&mut self, lane: usize, mut bodies: Bodies) {
        let (normal, drifts) = (self.normal.get(lane), bodies.locals.map(|local| bodies.moving.drift[local]));

        // Two points that arrive together act as one between them, so a box that lands flat rises flat.
        let (mut count, mut gap, mut levers, mut tangent_levers) = (0.0, 0.0, Vec2::ZERO, Vec2::ZERO);
        for point in &self.points {
            let line = Line { direction: normal, levers: [point.levers[0][lane], point.levers[1][lane]] };
            let point_gap = point.gap_after(lane, normal, drifts);
            if point_gap + bodies.speed(line).min(0.0) * SUBSTEP < 0.0 {
                (count, gap, levers) = (count + 1.0, gap + point_gap, levers + Vec2::from(line.levers));
                tangent_levers += Vec2::new(point.tangent_levers[0][lane], point.tangent_levers[1][lane]);
            }
        }
        if count == 0.0 {
            return;
        }
        let (gap, line) = (gap / count, Line { direction: normal, levers: (levers / count).into() });
        let (speed, gain, restitution) = (bodies.speed(line), bodies.gain(normal), self.restitution[lane]);
        self.status.touched |= 1 << lane;

        let least_flight = MIN_FLIGHT * gain.abs();
        if -speed * restitution > least_flight.max(MIN_REBOUND * (1.0 - restitution)) {
            let (rebound, shift) = rebound(gap.max(0.0), speed, gain, restitution);
            let mass = 1.0 / bodies.give(line);
            bodies.kick(line, mass * (rebound - speed));
            bodies.shift(line, mass * shift);

            let tangent = Line { direction: normal.perp(), levers: (tangent_levers / count).into() };
            let limit = self.friction[lane] * mass * (rebound - speed);
            if limit > 0.0 {
                bodies.kick(tangent, (-bodies.speed(tangent) / bodies.give(tangent)).clamp(-limit, limit));
            }
        } else if speed < least_flight {
            self.status.engaged |= 1 << lane;
            for point in &mut self.points {
                point.gap[lane] = point.gap_after(lane, normal, drifts);
            }
        } else if gap + speed * PARTING_TIME < -SLOP {
            // Nothing presses them together, so moving them apart is enough, and changes no energy.
            bodies.shift(line, (-gap / 4.0).min(MAX_PUSH_SPEED * SUBSTEP) / bodies.give(line));
        }
    }
}

/// The speed and the change of gap that make the coming substep end where the true parabolas do.
///
/// `gain` is the speed added in each substep. The solver's speeds are those of the middle of a substep, so the true
/// one at its start is half a gain more.
fn rebound(gap: f32, speed: f32, gain: f32, restitution: f32) -> (f32, f32) {
    let (start, acceleration) = (speed + gain / 2.0, gain / SUBSTEP);
    let impact = (start * start - 2.0 * acceleration * gap).max(0.0).sqrt();
    let time_left = (SUBSTEP - 2.0 * gap / (impact - start)).max(0.0);
    let launch = (restitution * impact).min(2.0 * MAX_SPEED);
    let end_gap = (launch + acceleration * time_left / 2.0) * time_left;
    let moving_speed = launch + acceleration * time_left - gain / 2.0;
    (moving_speed - gain, end_gap - gap - moving_speed * SUBSTEP)
}

impl Bodies<'_, '_> {
    fn speed(&self, line: Line) -> f32 {
        let [a, b] = self.locals.map(|local| self.moving.motion[local]);
        (b.velocity - a.velocity).dot(line.direction) + (b.spin * line.levers[1] - a.spin * line.levers[0])
    }

    /// How much the speed along `normal` grows in each substep, from gravity and everything else that pushes.
    fn gain(&self, normal: Vec2) -> f32 {
        let [a, b] = self.locals.map(|local| self.moving.motion[local].velocity - self.moving.previous[local].velocity);
        (b - a).dot(normal)
    }

    fn give(&self, line: Line) -> f32 {
        let side = |side: usize| {
            self.moving.motion[self.locals[side]].inverse_mass
                + self.inverse_inertias[side] * line.levers[side] * line.levers[side]
        };
        side(0) + side(1)
    }

    /// What an impulse does to one side's velocity and spin.
    fn response(&self, line: Line, impulse: f32, side: usize) -> (Vec2, f32) {
        let impulse = if side == 0 { -impulse } else { impulse };
        let inverse_mass = self.moving.motion[self.locals[side]].inverse_mass;
        (line.direction * (impulse * inverse_mass), impulse * line.levers[side] * self.inverse_inertias[side])
    }

    /// The previous velocities change too, or extrapolating would repeat the impulse.
    #[inline(always)]
    fn kick(&mut self, line: Line, impulse: f32) {
        for side in 0..2 {
            let ((velocity, spin), local) = (self.response(line, impulse, side), self.locals[side]);
            for motion in [&mut self.moving.motion[local], &mut self.moving.previous[local]] {
                motion.velocity += velocity;
                motion.spin += spin;
            }
        }
    }

    #[inline(always)]
    fn shift(&mut self, line: Line, amount: f32) {
        for side in 0..2 {
            let (shift, turn) = self.response(line, amount, side);
            let drift = &mut self.moving.drift[self.locals[side]];
            drift.shift += shift;
            drift.turn += turn;
        }
    }
}
