//! Streams of bits, lowest bit of each byte first, and the one variable-length code that the stream uses.
//!
//! A number is split into a quotient and `shift` low bits. A small quotient is that many zeros and a one (a Rice
//! code, the best for the usual small corrections). From [`RICE_LIMIT`] on, each further zero doubles the range (an
//! Exp-Golomb code), so that one wild value costs little.

use super::SnapshotError;

/// The first quotient that is not written in unary.
const RICE_LIMIT: u32 = 4;

/// The count of zeros that opens a quotient's code, and how many of the quotient's bits follow the one.
const fn prefix(quotient: u32) -> (u32, u32) {
    let extra = (quotient.saturating_sub(RICE_LIMIT - 1) | 1).ilog2();
    (if quotient < RICE_LIMIT { quotient } else { RICE_LIMIT } + extra, extra)
}

/// How many bits [`BitWriter::number`] takes.
pub const fn number_length(number: u32, shift: u32) -> u32 {
    let (zeros, extra) = prefix(number >> shift);
    zeros + 1 + extra + shift
}

fn low_bits(value: u64, count: u32) -> u32 {
    (value & ((1 << count) - 1)) as u32
}

/// Interleaves signs (0, -1, 1, -2, ...), so that what is near zero is small.
pub fn zigzag(value: i32) -> u32 {
    ((value << 1) ^ (value >> 31)) as u32
}

/// The inverse of [`zigzag`].
pub fn unzigzag(value: u32) -> i32 {
    (value >> 1) as i32 ^ -((value & 1) as i32)
}

pub struct BitWriter {
    bytes: Vec<u8>,
    pending: u64,
    pending_count: u32,
}

impl Default for BitWriter {
    fn default() -> Self {
        // Enough for a small room's snapshot, which would otherwise grow several times.
        Self { bytes: Vec::with_capacity(256), pending: 0, pending_count: 0 }
    }
}

impl BitWriter {
    /// Writes the lowest `count` bits of `value`; at most 32.
    #[inline]
    pub fn bits(&mut self, value: u32, count: u32) {
        self.pending |= u64::from(low_bits(value.into(), count)) << self.pending_count;
        self.pending_count += count;
        if self.pending_count >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_count -= 32;
        }
    }

    #[inline]
    pub fn number(&mut self, number: u32, shift: u32) {
        let quotient = number >> shift;
        let (zeros, extra) = prefix(quotient);
        let excess = low_bits(quotient.wrapping_sub(RICE_LIMIT - 1).into(), extra);
        let tail = u64::from(low_bits(number.into(), shift)) << extra | u64::from(excess);
        let length = zeros + 1 + extra + shift;
        if length <= 32 {
            self.bits(((tail << 1 | 1) << zeros) as u32, length);
        } else {
            (0..zeros).for_each(|_| self.bits(0, 1));
            self.bits(1, 1);
            self.bits(tail as u32, extra + shift);
        }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.extend_from_slice(&self.pending.to_le_bytes()[..self.pending_count.div_ceil(8) as usize]);
        self.bytes
    }
}

pub struct BitReader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// At least the next 57 bits, with zeros past the end.
    #[inline]
    fn peek(&self) -> u64 {
        let rest = self.bytes.get(self.position / 8..).unwrap_or_default();
        let word = rest.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|i| *rest.get(i).unwrap_or(&0)));
        u64::from_le_bytes(word) >> (self.position % 8)
    }

    /// Reads `count` bits; at most 32.
    #[inline]
    pub fn bits(&mut self, count: u32) -> Result<u32, SnapshotError> {
        let value = low_bits(self.peek(), count);
        self.position += count as usize;
        if self.position > self.bytes.len() * 8 { Err(SnapshotError::Malformed) } else { Ok(value) }
    }

    #[inline]
    pub fn number(&mut self, shift: u32) -> Result<u32, SnapshotError> {
        let zeros = self.peek().trailing_zeros();
        let extra = zeros.saturating_sub(RICE_LIMIT);
        if extra + shift > 31 {
            return Err(SnapshotError::Malformed);
        }
        self.position += zeros as usize + 1;
        let tail = self.bits(extra + shift)?;
        let quotient = (zeros.min(RICE_LIMIT) + (1 << extra) - 1).wrapping_add(low_bits(tail.into(), extra));
        Ok(quotient << shift | tail >> extra)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_size_of_number_comes_back_at_every_shift() {
        let near_powers = (0..32).flat_map(|power| (-5..=5).map(move |by| (1u32 << power).wrapping_add_signed(by)));
        for number in near_powers {
            for shift in 0..32 {
                let mut writer = BitWriter::default();
                writer.bits(5, 3);
                writer.number(number, shift);
                let bytes = writer.finish();
                let mut reader = BitReader::new(&bytes);
                assert_eq!((reader.bits(3), reader.number(shift)), (Ok(5), Ok(number)), "shift {shift}");
                assert_eq!(reader.position as u32, 3 + number_length(number, shift));
            }
        }
    }
}
