//! Bounds the memory that contacts take where bodies lie in heaps.
//!
//! Past the limit on rows, contacts are rationed, which only bodies that already have many notice.

use foldhash::HashSet;

use super::Engine;
use crate::{
    BodyHandle, Bounds, Kind,
    solver::{Group, OVERFLOW},
};

/// Rows of contacts for every sixteen parts, and beyond those in all: that a pile needs, and that any world may have.
const PILE_ROWS: [usize; 2] = [4, 64];
const MOST_ROWS: [usize; 2] = [10, 2048];

/// About what one row takes.
const ROW_BYTES: usize = 3_000;

/// The parts that one step may visit to learn whether crowded scenery has company. Past it, any that is left has.
const MOST_VISITS: usize = 2_000_000;

impl Engine {
    /// The memory that joints may take because their dynamic bodies had very many when they were added. Each such
    /// constraint has a row to itself.
    pub fn crowded_joint_bytes(&self) -> usize {
        self.lone_joint_rows * ROW_BYTES
    }

    /// About how much of that memory a body's joints would take if it were dynamic.
    pub fn joint_bytes_if_dynamic(&self, body: BodyHandle) -> usize {
        (self.bodies[body].constraints as usize).saturating_sub(OVERFLOW) * ROW_BYTES
    }

    /// The memory that contacts take, beyond what an ordinary pile of these bodies would.
    pub fn crowding_bytes(&self) -> usize {
        self.row_count().saturating_sub(self.rows_for(PILE_ROWS)) * ROW_BYTES
    }

    /// Lowers the limit on that memory, which is about a kilobyte for each convex piece and 6 MB more. Rationed contacts
    /// can pass the limit by 2 KB for each piece.
    pub fn set_crowding_limit(&mut self, bytes: usize) {
        self.crowding_limit = bytes;
    }

    fn rows_for(&self, [per_sixteen, spare]: [usize; 2]) -> usize {
        spare + self.parts.list.len() * per_sixteen / 16
    }

    pub(super) fn allowed_rows(&self) -> usize {
        self.rows_for(MOST_ROWS).min(self.rows_for(PILE_ROWS) + self.crowding_limit / ROW_BYTES)
    }

    pub(super) fn row_count(&self) -> usize {
        self.solver.groups().map(Group::row_count).sum()
    }

    /// A crowded part is missing some contacts, which only a fresh search can find. A fixed one has none to miss unless
    /// something dynamic is near, so a heap of scenery is left to settle.
    pub(super) fn search_again(&mut self, crowded: impl IntoIterator<Item = u32>) {
        // Crowded parts come heap by heap, so one look round serves many.
        let (mut surveyed, mut has_company) = (Bounds::NOWHERE, false);
        let mut visits = 0;
        // A part in a heap can be named hundreds of times.
        let mut seen = HashSet::default();
        for part in crowded.into_iter().filter(|&part| seen.insert(part)) {
            let (is_fixed, bounds) = (self.parts[part].kind == Kind::Fixed, self.broad_phase.now.bounds(part));
            if is_fixed && surveyed.union(bounds) != surveyed {
                (surveyed, has_company) = (bounds.grown(bounds.size().min_element()), visits > MOST_VISITS);
                if !has_company {
                    self.broad_phase.each_near(surveyed, |other| {
                        visits += 1;
                        has_company |= self.parts[other].kind == Kind::Dynamic;
                    });
                }
            }
            if !is_fixed || has_company {
                self.stats.overcrowded = true;
                self.crowded[self.broad_phase.tier_of(part)].push(part);
            }
        }
    }
}
