//! Predicts positions, and codes what the prediction missed.
//!
//! Each point is expected to go on as it went. A correction of one step is mostly rounding, so it changes the velocity
//! by a quarter of itself; a larger one is a collision, and changes it fully.
//!
//! A collision between two snapshots shows in both, in the same direction. So a large correction leaves a
//! [`Swerve`], and the next is coded along that line and across it, where little is left. Corrections are sorted into
//! six columns by what is already known of their size, and each column gets the code that suits it.

use glam::{IVec2, Vec2};

use super::SnapshotError;
use super::bits::{BitReader, BitWriter, unzigzag, zigzag};
use super::precision::{FRACTION_BITS, is_large, nearest_steps};

/// How far from the origin a position is kept, in quarter steps: 131 km at the coarsest step. It leaves room for any
/// velocity between two such positions.
const RANGE: f32 = (1 << 26) as f32;
/// A swerve's slope is in 32nds.
const SLOPE_BITS: u32 = 5;
const SLOPES: i32 = (2 << SLOPE_BITS) + 1;

/// The line of the last correction, if that was large: 0 for none, then the slopes from -1 to 1 about the x axis, then
/// those about the y axis.
#[derive(Clone, Copy, Default)]
struct Swerve(i32);

impl Swerve {
    #[inline]
    fn of(correction: IVec2) -> Self {
        let steep = correction.y.unsigned_abs() > correction.x.unsigned_abs();
        let (along, across) = if steep { (correction.y, correction.x) } else { (correction.x, correction.y) };
        if !is_large(along) {
            return Self(0);
        }
        let slope = (i64::from(across) << SLOPE_BITS) / i64::from(along);
        Self(1 + i32::from(steep) * SLOPES + SLOPES / 2 + slope as i32)
    }

    fn is_steep(self) -> bool {
        self.0 > SLOPES
    }

    /// The correction across the line's axis that goes with this one along it.
    #[inline]
    fn expected_across(self, along: i32) -> i32 {
        let slope = if self.0 == 0 { 0 } else { self.0 - 1 - i32::from(self.is_steep()) * SLOPES - SLOPES / 2 };
        along.wrapping_mul(slope).wrapping_add(1 << (SLOPE_BITS - 1)) >> SLOPE_BITS
    }

    /// Which of the six columns holds the correction along the axis. The next two hold the one across it.
    fn first_column(self) -> usize {
        if self.0 == 0 { 0 } else { 3 }
    }

    /// Turns x and y into along and across, and back.
    fn orient(self, vector: IVec2) -> IVec2 {
        if self.is_steep() { IVec2::new(vector.y, vector.x) } else { vector }
    }
}

/// What both ends believe of one point, in quarter steps and snapshots.
#[derive(Clone, Copy, Default)]
pub struct PositionTrack {
    pub position: IVec2,
    velocity: IVec2,
    swerve: Swerve,
}

impl PositionTrack {
    fn predicted(&self) -> IVec2 {
        self.position.wrapping_add(self.velocity)
    }

    #[inline]
    fn advance(&mut self, correction: IVec2, jumped: bool) {
        let quarters = correction << FRACTION_BITS;
        self.position = self.predicted().wrapping_add(quarters);
        let felt = if jumped { IVec2::ZERO } else { correction };
        self.swerve = Swerve::of(felt);
        self.velocity = self.velocity.wrapping_add(if self.swerve.0 == 0 { felt } else { quarters });
    }
}

/// Quarter steps to the metre.
pub fn scale(position_bits: u32) -> f32 {
    ((1u64 << position_bits) << FRACTION_BITS) as f32
}

/// Moves the tracks to `targets` and writes the corrections. `jumped` says which must not learn a velocity from it.
pub fn write_corrections(
    out: &mut BitWriter,
    tracks: &mut [PositionTrack],
    targets: &[Vec2],
    scale: f32,
    jumped: &[bool],
) {
    let mut columns: [Vec<u32>; 6] = std::array::from_fn(|_| Vec::with_capacity(tracks.len()));
    for ((track, &target), &jumped) in tracks.iter_mut().zip(targets).zip(jumped) {
        let correction = in_quarters(target, scale).wrapping_sub(track.predicted()).map(nearest_steps);
        let IVec2 { x: along, y: across } = track.swerve.orient(correction);
        let first = track.swerve.first_column();
        columns[first].push(zigzag(along));
        let surprise = across.wrapping_sub(track.swerve.expected_across(along));
        columns[first + 1 + usize::from(is_large(along))].push(zigzag(surprise));
        track.advance(correction, jumped);
    }
    columns.iter().for_each(|column| out.column(column));
}

/// Whether every track is already as near to its target as a correction would bring it.
pub fn are_at(tracks: &[PositionTrack], targets: &[Vec2], scale: f32) -> bool {
    let error = |(track, &target): (&PositionTrack, _)| in_quarters(target, scale).wrapping_sub(track.position);
    tracks.len() == targets.len()
        && tracks.iter().zip(targets).all(|pair| error(pair).map(nearest_steps) == IVec2::ZERO)
}

#[inline]
fn in_quarters(metres: Vec2, scale: f32) -> IVec2 {
    (metres * scale).clamp(Vec2::splat(-RANGE), Vec2::splat(RANGE)).map(floor).as_ivec2()
}

/// `f32::floor` is a library call unless the build targets SSE4.1.
fn floor(value: f32) -> f32 {
    let whole = value as i32 as f32;
    whole - f32::from(whole > value)
}

pub fn read_corrections(
    input: &mut BitReader,
    tracks: &mut [PositionTrack],
    jumped: &[bool],
) -> Result<(), SnapshotError> {
    let mut columns = Vec::with_capacity(6);
    for _ in 0..6 {
        columns.push(input.column(tracks.len())?.into_iter());
    }
    let mut next = |column: usize| columns[column].next().map(unzigzag).ok_or(SnapshotError::Malformed);
    for (track, &jumped) in tracks.iter_mut().zip(jumped) {
        let first = track.swerve.first_column();
        let along = next(first)?;
        let across = next(first + 1 + usize::from(is_large(along)))?.wrapping_add(track.swerve.expected_across(along));
        track.advance(track.swerve.orient(IVec2::new(along, across)), jumped);
    }
    Ok(())
}

/// Writes the tracks whole. Each position is relative to the one before, which in a cloth or a word is close by.
pub fn write_state(out: &mut BitWriter, tracks: &[PositionTrack]) {
    for axis in 0..2 {
        let mut before = 0;
        let positions = tracks.iter().map(|track| track.position[axis]);
        out.signed_column(positions.map(|position| position.wrapping_sub(std::mem::replace(&mut before, position))));
        out.signed_column(tracks.iter().map(|track| track.velocity[axis]));
    }
    out.column(&tracks.iter().map(|track| track.swerve.0 as u32).collect::<Vec<_>>());
}

pub fn read_state(input: &mut BitReader, tracks: &mut [PositionTrack]) -> Result<(), SnapshotError> {
    for axis in 0..2 {
        let (offsets, velocities) = (input.signed_column(tracks.len())?, input.signed_column(tracks.len())?);
        let mut position = 0i32;
        for ((track, offset), velocity) in tracks.iter_mut().zip(offsets).zip(velocities) {
            position = position.wrapping_add(offset);
            (track.position[axis], track.velocity[axis]) = (position, velocity);
        }
    }
    for (swerve, track) in input.full_column(tracks.len())?.into_iter().zip(tracks) {
        if swerve > 2 * SLOPES as u32 {
            return Err(SnapshotError::Malformed);
        }
        track.swerve = Swerve(swerve as i32);
    }
    Ok(())
}
