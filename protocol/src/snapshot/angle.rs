//! Predicts angles, as [`position`](super::position) does positions, but always the short way round.

use std::f64::consts::TAU;

use super::SnapshotError;
use super::bits::{BitReader, BitWriter};
use super::precision::{FRACTION_BITS, is_large, nearest_steps};

/// What both ends believe of one body's angle, in quarter steps and snapshots.
#[derive(Clone, Copy)]
pub struct AngleTrack {
    /// A step is this power of two to the turn.
    pub bits: u32,
    pub angle: i32,
    spin: i32,
}

impl AngleTrack {
    pub fn new(bits: u32) -> Self {
        Self { bits, angle: 0, spin: 0 }
    }

    /// From -π up to π.
    pub fn radians(&self) -> f32 {
        (f64::from(self.angle << self.spare_bits()) * (TAU / (1u64 << 32) as f64)) as f32
    }

    /// The high bits of an `i32` that count whole turns.
    fn spare_bits(&self) -> u32 {
        32 - self.bits - FRACTION_BITS
    }

    /// The same angle, within half a turn of zero.
    fn wrap(&self, quarters: i32) -> i32 {
        quarters << self.spare_bits() >> self.spare_bits()
    }

    /// The whole steps from an angle in quarters to one in radians.
    fn steps_to(&self, radians: f32, from: i32) -> i32 {
        let fraction_of_turn = (f64::from(radians) * ((1u64 << 32) as f64 / TAU)) as i64 as i32;
        nearest_steps(self.wrap((fraction_of_turn >> self.spare_bits()) - from))
    }

    fn advance(&mut self, correction: i32) {
        let quarters = correction << FRACTION_BITS;
        self.angle = self.wrap(self.angle.wrapping_add(self.spin).wrapping_add(quarters));
        self.spin = self.wrap(self.spin.wrapping_add(if is_large(correction) { quarters } else { correction }));
    }
}

/// Moves the tracks to `targets`, in radians, and writes the corrections.
pub fn write_corrections(out: &mut BitWriter, tracks: &mut [AngleTrack], targets: &[f32]) {
    out.signed_column(tracks.iter_mut().zip(targets).map(|(track, &radians)| {
        let correction = track.steps_to(radians, track.angle + track.spin);
        track.advance(correction);
        correction
    }));
}

/// Whether every track is already as near to its target as a correction would bring it.
pub fn are_at(tracks: &[AngleTrack], targets: &[f32]) -> bool {
    tracks.iter().zip(targets).all(|(track, &radians)| track.steps_to(radians, track.angle) == 0)
}

pub fn read_corrections(input: &mut BitReader, tracks: &mut [AngleTrack]) -> Result<(), SnapshotError> {
    input.signed_column(tracks.len())?.zip(tracks).for_each(|(correction, track)| track.advance(correction));
    Ok(())
}

pub fn write_state(out: &mut BitWriter, tracks: &[AngleTrack]) {
    out.signed_column(tracks.iter().map(|track| track.angle));
    out.signed_column(tracks.iter().map(|track| track.spin));
}

pub fn read_state(input: &mut BitReader, tracks: &mut [AngleTrack]) -> Result<(), SnapshotError> {
    let (angles, spins) = (input.signed_column(tracks.len())?, input.signed_column(tracks.len())?);
    tracks.iter_mut().zip(angles.zip(spins)).for_each(|(track, state)| (track.angle, track.spin) = state);
    Ok(())
}
