//! Predicts angles, as [`track`](super::track) does positions, but always the short way round.

use std::f64::consts::TAU;

use super::SnapshotError;
use super::bits::{BitReader, BitWriter};
use super::precision::{FRACTION_BITS, is_large, nearest_steps};

/// What both ends believe of one body's angle, in quarter steps and snapshots.
#[derive(Clone, Copy)]
pub struct Turn {
    /// A step is this power of two to the turn.
    pub bits: u32,
    pub angle: i32,
    spin: i32,
}

impl Turn {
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

    fn advance(&mut self, correction: i32) {
        let quarters = correction << FRACTION_BITS;
        self.angle = self.wrap(self.angle.wrapping_add(self.spin).wrapping_add(quarters));
        self.spin = self.wrap(self.spin.wrapping_add(if is_large(correction) { quarters } else { correction }));
    }
}

/// Moves the turns to `targets`, in radians, and writes the corrections.
pub fn write_corrections(out: &mut BitWriter, turns: &mut [Turn], targets: &[f32]) {
    out.signed_column(turns.iter_mut().zip(targets).map(|(turn, &radians)| {
        let fraction_of_turn = (f64::from(radians) * ((1u64 << 32) as f64 / TAU)) as i64 as i32;
        let target = fraction_of_turn >> turn.spare_bits();
        let correction = nearest_steps(turn.wrap(target - turn.angle - turn.spin));
        turn.advance(correction);
        correction
    }));
}

pub fn read_corrections(input: &mut BitReader, turns: &mut [Turn]) -> Result<(), SnapshotError> {
    input.signed_column(turns.len())?.zip(turns).for_each(|(correction, turn)| turn.advance(correction));
    Ok(())
}

pub fn write_state(out: &mut BitWriter, turns: &[Turn]) {
    out.signed_column(turns.iter().map(|turn| turn.angle));
    out.signed_column(turns.iter().map(|turn| turn.spin));
}

pub fn read_state(input: &mut BitReader, turns: &mut [Turn]) -> Result<(), SnapshotError> {
    let (angles, spins) = (input.signed_column(turns.len())?, input.signed_column(turns.len())?);
    turns.iter_mut().zip(angles.zip(spins)).for_each(|(turn, state)| (turn.angle, turn.spin) = state);
    Ok(())
}
