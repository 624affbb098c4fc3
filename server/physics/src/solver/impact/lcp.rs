//! Solves a small mixed linear complementarity problem directly, so that mass ratios cost no iterations.
//!
//! It finds impulses `λ` for which the speeds `w = A λ + b` obey
//!
//! ```text
//! w = 0                              in a bilateral row
//! w ≥ 0,  λ ≥ 0,  w λ = 0            in a unilateral row
//! ```
//!
//! by block principal pivoting (Júdice and Pires, 1994): guess which rows push, solve those as equations by Cholesky
//! factorisation, and switch every row that the answer contradicts.

/// The share that is added to the diagonal, so that redundant rows split their load and the matrix stays definite.
const REGULARISATION: f64 = 1e-8;

/// After this many guesses, rows are only switched off. That cannot cycle, and still gives impulses that add no energy.
const FREE_PIVOTS: usize = 5;

const MAX_PIVOTS: usize = 12;

#[derive(Default)]
pub struct Problem {
    /// The lower triangle of `A`, row by row: the column and value of each entry that is not zero, diagonal last.
    pub rows: Vec<Vec<(usize, f64)>>,
    pub speeds: Vec<f64>,
    pub bilateral: Vec<bool>,
}

impl Problem {
    /// Returns the impulses, unless the pivots run out. Adds the multiplications that it took to `work`.
    pub fn solve(&self, work: &mut usize) -> Option<Vec<f64>> {
        let tolerance = 1e-4 * self.speeds.iter().fold(0.0, |fastest, speed| speed.abs().max(fastest));
        let mut pushes = vec![true; self.rows.len()];
        for pivot in 0..MAX_PIVOTS {
            let impulses = self.solve_equations(&pushes, work);
            let mut is_solved = true;
            for (row, speed) in
                self.speeds_after(&impulses).into_iter().enumerate().filter(|&(row, _)| !self.bilateral[row])
            {
                let is_wrong =
                    if pushes[row] { impulses[row] < 0.0 } else { speed < -tolerance && pivot < FREE_PIVOTS };
                pushes[row] ^= is_wrong;
                is_solved &= !is_wrong;
            }
            if is_solved {
                return Some(impulses).filter(|impulses| impulses.iter().all(|impulse| impulse.is_finite()));
            }
        }
        None
    }

    /// `A λ + b`.
    pub fn speeds_after(&self, impulses: &[f64]) -> Vec<f64> {
        let mut speeds = self.speeds.clone();
        for (row, entries) in self.rows.iter().enumerate() {
            for &(column, value) in entries {
                speeds[row] += value * impulses[column];
                speeds[column] += if column < row { value * impulses[row] } else { 0.0 };
            }
        }
        speeds
    }

    /// Makes `w` zero in the rows that push, and `λ` zero in the rest. Each row of the factor `L` is stored from its
    /// first entry that is not zero, so a tall stack costs only as much as it is high.
    fn solve_equations(&self, pushes: &[bool], work: &mut usize) -> Vec<f64> {
        let count = self.rows.len();
        let (mut factor, mut impulses) = (Vec::<Vec<f64>>::with_capacity(count), vec![0.0; count]);
        for (row, entries) in self.rows.iter().enumerate() {
            if !pushes[row] {
                factor.push(vec![1.0]);
                continue;
            }
            debug_assert!(entries.last().is_some_and(|&(column, value)| column == row && value > 0.0), "A is definite");
            let first = entries[0].0;
            let mut own = vec![0.0; row + 1 - first];
            entries.iter().filter(|entry| pushes[entry.0]).for_each(|&(column, value)| own[column - first] = value);
            for column in first..row {
                let (diagonal, other) = factor[column].split_last().expect("a row has a diagonal");
                *work += other.len().min(column - first) + 4;
                own[column - first] = (own[column - first] - dot_of_ends(&own[..column - first], other)) / diagonal;
            }
            let (diagonal, rest) = own.split_last_mut().expect("a row has a diagonal");
            let least = *diagonal * REGULARISATION;
            *diagonal = (*diagonal - dot_of_ends(rest, rest) + least).max(least).sqrt();
            impulses[row] = (-self.speeds[row] - dot_of_ends(rest, &impulses[..row])) / *diagonal;
            factor.push(own);
        }
        for (row, own) in factor.iter().enumerate().rev() {
            let (diagonal, rest) = own.split_last().expect("a row has a diagonal");
            let impulse = impulses[row] / diagonal;
            impulses[row] = impulse;
            impulses[..row]
                .iter_mut()
                .rev()
                .zip(rest.iter().rev())
                .for_each(|(other, value)| *other -= value * impulse);
        }
        *work += 32 * count;
        impulses
    }
}

/// The dot product of two rows that end in the same column.
fn dot_of_ends(a: &[f64], b: &[f64]) -> f64 {
    a.iter().rev().zip(b.iter().rev()).map(|(a, b)| a * b).sum()
}
