//! Checks of a scene's cloths.

use ballroom_protocol::scene::{Cloth, Pin};

use crate::check::{Checked, Checker, MAX_COLORS, fault, list, some, table, within};

/// Knots of all cloths and ropes together. Every viewer draws them all.
const MAX_KNOTS: usize = 40_000;
const MAX_PINS: usize = 256;

pub(super) fn cloths(checker: &Checker) -> Checked {
    let cloths = &checker.scene.cloths;
    list("cloths", cloths, checker.limits.parts, |item| cloth(item, checker))?;
    let knots = cloths.iter().map(knot_count).fold(0, usize::saturating_add);
    if knots > MAX_KNOTS {
        return fault("cloths", format!("they have {knots} knots, and the limit is {MAX_KNOTS}"));
    }
    Ok(())
}

pub(super) fn knot_count(cloth: &Cloth) -> usize {
    (cloth.knots[0] as usize).saturating_mul(cloth.knots[1] as usize)
}

fn cloth(cloth: &Cloth, checker: &Checker) -> Checked {
    // A rope has one row, but nothing has one column.
    within("knots", &cloth.knots[0], 2.0..=10_000.0)?;
    checker.origin.ranges(cloth)?;
    some("colors", cloth.colors.len(), MAX_COLORS)?;
    list("pins", &cloth.pins, MAX_PINS, |item| pin(item, cloth.knots, checker))?;
    let Some(state) = &cloth.state else { return Ok(()) };
    for (key, vectors) in [("positions", &state.positions), ("velocities", &state.velocities)] {
        if vectors.len() != knot_count(cloth) {
            return table(
                "state",
                fault(key, format!("there must be one for each of the {} knots", knot_count(cloth))),
            );
        }
    }
    table("state", checker.origin.ranges(state))
}

fn pin(pin: &Pin, [columns, rows]: [u32; 2], checker: &Checker) -> Checked {
    for (key, [column, row]) in [("knot", pin.knot), ("to", pin.to.unwrap_or(pin.knot))] {
        if column >= columns || row >= rows {
            return fault(key, format!("knots run from [0, 0] to [{}, {}]", columns - 1, rows.saturating_sub(1)));
        }
    }
    match &pin.body {
        Some(name) if !checker.names.contains(name) => fault("body", format!("no body is named {name:?}")),
        _ => Ok(()),
    }
}
