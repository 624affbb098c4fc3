//! Columns of unsigned numbers, each written in whichever way suits it.
//!
//! A column is its length, a flag, and then either all its values, or (when most are zero) the lengths of the runs of
//! zeros and the values between them. That is why a sleeping pile costs a few bytes, however big it is.

use super::SnapshotError;
use super::bits::{BitReader, BitWriter, number_length, unzigzag, zigzag};

/// The shift of a count. It suits counts of a few, and costs one of thousands three bytes.
const COUNT_SHIFT: u32 = 2;
/// How many bits hold a list's shift.
const SHIFT_BITS: u32 = 5;
/// About how many values are tried to choose a shift. More would cost time and gain under 0.1%.
const SAMPLE: usize = 128;

impl BitWriter {
    pub fn column(&mut self, values: &[u32]) {
        self.number(values.len() as u32, COUNT_SHIFT);
        if values.is_empty() {
            return;
        }
        let filled = values.iter().filter(|&&value| value != 0).count();
        let sparse = filled * 2 < values.len();
        self.bits(sparse.into(), 1);
        if !sparse {
            return self.list(values);
        }
        // Every value is stored, and the place moves on only past those that count: no branch to mispredict.
        let mut buffer = vec![0; 2 * (filled + 1)];
        let (runs, rest) = buffer.split_at_mut(filled + 1);
        let (mut place, mut run) = (0, 0);
        for &value in values {
            (runs[place], rest[place]) = (run, value.wrapping_sub(1));
            place += usize::from(value != 0);
            run = if value == 0 { run + 1 } else { 0 };
        }
        self.number(filled as u32, COUNT_SHIFT);
        self.list(&runs[..filled]);
        self.list(&rest[..filled]);
    }

    pub fn signed_column(&mut self, values: impl Iterator<Item = i32>) {
        self.column(&values.map(zigzag).collect::<Vec<_>>());
    }

    /// Writes strictly ascending ids as the gaps between them, so that consecutive ones are a run of zeros.
    pub fn ids(&mut self, ids: impl Iterator<Item = u32>) {
        let mut next = 0;
        let gaps = ids.map(|id| id.wrapping_sub(std::mem::replace(&mut next, id.wrapping_add(1))));
        self.column(&gaps.collect::<Vec<_>>());
    }

    fn list(&mut self, values: &[u32]) {
        if !values.is_empty() {
            let shift = best_shift(values);
            self.bits(shift, SHIFT_BITS);
            values.iter().for_each(|&value| self.number(value, shift));
        }
    }
}

/// The lengths of a number at each of the first shifts, which are the ones that corrections need.
const fn first_lengths(number: u32) -> [u16; 4] {
    let (mut lengths, mut shift) = ([0; 4], 0);
    while shift < lengths.len() {
        lengths[shift] = number_length(number, shift as u32) as u16;
        shift += 1;
    }
    lengths
}

/// The same for each small number, so that one pass over a sample prices four shifts.
static FIRST_LENGTHS: [[u16; 4]; 64] = {
    let (mut table, mut number) = ([[0; 4]; 64], 0);
    while number < table.len() {
        table[number] = first_lengths(number as u32);
        number += 1;
    }
    table
};

fn best_shift(values: &[u32]) -> u32 {
    let sample = values.iter().step_by(values.len().div_ceil(SAMPLE));
    let first_costs = sample.clone().fold([0; 4], |sums: [u16; 4], &value| {
        let lengths = FIRST_LENGTHS.get(value as usize).copied().unwrap_or_else(|| first_lengths(value));
        std::array::from_fn(|shift| sums[shift] + lengths[shift])
    });
    let cost = |shift: u32| match first_costs.get(shift as usize) {
        Some(&cost) => u32::from(cost),
        None => sample.clone().map(|&value| number_length(value, shift)).sum(),
    };
    let (mut shift, mut least) = (0, cost(0));
    while shift < 31 {
        let next = cost(shift + 1);
        if next > least {
            break;
        }
        (shift, least) = (shift + 1, next);
    }
    shift
}

impl BitReader<'_> {
    /// Reads a column of at most `limit` values.
    pub fn column(&mut self, limit: usize) -> Result<Vec<u32>, SnapshotError> {
        let length = self.count(limit)?;
        if length == 0 || self.bits(1)? == 0 {
            return self.list(length);
        }
        let filled = self.count(length)?;
        let (runs, rest) = (self.list(filled)?, self.list(filled)?);
        let mut values = vec![0; length];
        let mut places = values.iter_mut();
        for (run, value) in runs.into_iter().zip(rest) {
            *places.nth(run as usize).ok_or(SnapshotError::Malformed)? = value.wrapping_add(1);
        }
        Ok(values)
    }

    /// Reads a column of exactly `length` values.
    pub fn full_column(&mut self, length: usize) -> Result<Vec<u32>, SnapshotError> {
        Some(self.column(length)?).filter(|values| values.len() == length).ok_or(SnapshotError::Malformed)
    }

    pub fn signed_column(&mut self, length: usize) -> Result<impl Iterator<Item = i32> + use<>, SnapshotError> {
        Ok(self.full_column(length)?.into_iter().map(unzigzag))
    }

    pub fn ids<Id>(&mut self, limit: usize, id: fn(u32) -> Id) -> Result<Vec<Id>, SnapshotError> {
        let mut next = 0;
        let ids = self.column(limit)?.into_iter().map(|gap| {
            next += u64::from(gap) + 1;
            u32::try_from(next - 1).map(id).map_err(|_| SnapshotError::Malformed)
        });
        ids.collect()
    }

    fn count(&mut self, limit: usize) -> Result<usize, SnapshotError> {
        Some(self.number(COUNT_SHIFT)? as usize).filter(|&count| count <= limit).ok_or(SnapshotError::Malformed)
    }

    fn list(&mut self, length: usize) -> Result<Vec<u32>, SnapshotError> {
        let mut values = vec![0; length];
        if length > 0 {
            let shift = self.bits(SHIFT_BITS)?;
            for value in &mut values {
                *value = self.number(shift)?;
            }
        }
        Ok(values)
    }
}
