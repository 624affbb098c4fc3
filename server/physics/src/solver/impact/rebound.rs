//! A bounce along one normal, in closed form.

use crate::{MAX_SPEED, timing::Timing};

/// Substeps of acceleration that a rebound must outlast. In steps of a tick, bouncing ends at about a millimetre high.
const MIN_FLIGHT: f32 = 4.0;

/// Scales a second. A slower rebound that also loses energy is no bounce, even with nothing pressing.
const MIN_REBOUND: f32 = 0.05;

/// How a pair closes along its normal.
#[derive(Clone, Copy, Default)]
pub struct Approach {
    pub separation: f32,
    /// Negative while closing.
    pub speed: f32,
    /// The speed added in each substep.
    pub gain: f32,
    pub restitution: f32,
}

/// What a bounce adds to the normal speed and to the separation.
pub struct Rebound {
    pub speed: f32,
    pub separation: f32,
}

impl Approach {
    /// The least speed at which the pair comes apart for a while.
    pub fn flight_speed(&self) -> f32 {
        MIN_FLIGHT * self.gain.abs()
    }

    /// The changes that make the coming substep end where the true parabolas do, unless it is too slow to bounce.
    #[inline(always)]
    pub fn rebound(&self, scale: f32, timing: &Timing) -> Option<Rebound> {
        let (Self { speed, gain, restitution, .. }, h) = (*self, timing.substep);
        if -speed * restitution <= self.flight_speed().max(MIN_REBOUND * scale * (1.0 - restitution)) {
            return None;
        }
        // An overlap that this speed made within the last step is an impact that was seen late, and is wound back.
        let is_late = self.separation > speed * timing.step;
        let separation = if is_late { self.separation } else { 0.0 };
        // The solver's speeds are those of the middle of a substep, so the true one at its start is half a gain more.
        let (start, acceleration) = (speed + gain / 2.0, gain / h);
        let impact = (start * start - 2.0 * acceleration * separation).max(0.0).sqrt();
        let time_left = (h - 2.0 * separation / (impact - start)).max(0.0);
        let launch = (restitution * impact).min(2.0 * MAX_SPEED);
        let end_separation = (launch + acceleration * time_left / 2.0) * time_left;
        let moving_speed = launch + acceleration * time_left - gain / 2.0;
        Some(Rebound { speed: moving_speed - gain - speed, separation: end_separation - separation - moving_speed * h })
    }
}
