//! Checks of a scene's dots, and of a picture that a player sends.

use ballroom_protocol::scene::Dots;

use crate::{
    check::{Checked, Checker, MAX_COLORS, count, fault, list, some},
    shapes::is_solid_cell,
};

/// Dots of all a scene's pictures together. Every viewer draws them all.
const MAX_DOTS: usize = 200_000;
/// Cells, empty ones included, in a picture that a player sends.
const MAX_SPELLED_CELLS: usize = 40_000;

pub(super) fn dots(checker: &Checker) -> Checked {
    let pictures = &checker.scene.dots;
    list("dots", pictures, checker.limits.parts, |dots: &Dots| {
        has_a_dot(&dots.rows)?;
        checker.origin.ranges(dots).and(some("colors", dots.colors.len(), MAX_COLORS))
    })?;
    // Players may have added to those of a stored scene.
    let most = MAX_DOTS + if checker.origin.is_new() { 0 } else { MAX_SPELLED_CELLS };
    count("dots", pictures.iter().map(|dots| dot_count(&dots.rows)).sum(), most)
}

pub(super) fn spelling(rows: &[String]) -> Checked {
    let cells: usize = rows.iter().map(|row| row.chars().count().max(1)).sum();
    if cells > MAX_SPELLED_CELLS {
        return fault("rows", format!("they have {cells} cells, and the limit is {MAX_SPELLED_CELLS}"));
    }
    has_a_dot(rows)
}

pub(super) fn dot_count(rows: &[String]) -> usize {
    rows.iter().flat_map(|row| row.chars()).filter(|&cell| is_solid_cell(cell)).count()
}

fn has_a_dot(rows: &[String]) -> Checked {
    if dot_count(rows) == 0 { fault("rows", "they have no solid cell") } else { Ok(()) }
}
