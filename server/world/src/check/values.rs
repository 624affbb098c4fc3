//! The ranges in which numbers make sense, and checks of single values. NaN is in no range.

use std::ops::RangeInclusive;

use ballroom_protocol::scene::{Span, Xy};
use glam::Vec2;

use crate::Invalid;

pub(crate) type Checked = Result<(), Invalid>;
pub(crate) type Range = RangeInclusive<f32>;

/// Metres. At the far end, a 32-bit float still tells places a centimetre apart.
pub(crate) const PLACE: Range = -100_000.0..=100_000.0;
/// Metres that a mover may stray from its middle.
pub(crate) const SWING: Range = -1_000.0..=1_000.0;
/// Metres.
pub(crate) const LENGTH: Range = 0.001..=100_000.0;
/// Metres, for what may also be nothing.
pub(crate) const THICKNESS: Range = 0.0..=100_000.0;
/// Radians.
pub(crate) const ANGLE: Range = -1e6..=1e6;
/// Speeds, spins and accelerations.
pub(crate) const RATE: Range = -10_000.0..=10_000.0;
/// Rates that have no direction.
pub(crate) const SPEED: Range = 0.0..=10_000.0;
/// Kilograms, or kilograms a square metre.
pub(crate) const MASS: Range = 1e-6..=1e9;
/// Forces, torques and impulses.
pub(crate) const FORCE: Range = -1e12..=1e12;
/// Forces that have no direction.
pub(crate) const STRENGTH: Range = 0.0..=1e12;
/// From none to all.
pub(crate) const SHARE: Range = 0.0..=1.0;
/// Seconds: from about one tick to a day.
pub(crate) const PERIOD: Range = 0.01..=86_400.0;

/// Characters in a name, a tag or a caption.
pub(crate) const NAME_LENGTH: usize = 100;
/// Characters in a hint or a label.
pub(crate) const SENTENCE_LENGTH: usize = 300;

/// The nearest place that a scene may name. A room can fling a body anywhere, and its export must still load.
pub(crate) fn nameable(point: Vec2) -> Xy {
    point.to_array().map(|value| value.clamp(*PLACE.start(), *PLACE.end()))
}

pub(crate) fn fault(key: &str, cause: impl Into<String>) -> Checked {
    Err(Invalid::new(cause).under(key))
}

pub(crate) fn number(key: &str, value: f32, range: Range) -> Checked {
    if range.contains(&value) {
        return Ok(());
    }
    let shown = if value.abs() < 1e15 { value.to_string() } else { format!("{value:e}") };
    fault(key, format!("must be from {} to {}, but is {shown}", range.start(), range.end()))
}

/// Checks each of a vector's numbers, or an optional number.
pub(crate) fn numbers(key: &str, values: impl IntoIterator<Item = f32>, range: Range) -> Checked {
    values.into_iter().try_for_each(|value| number(key, value, range.clone()))
}

/// Checks an optional vector.
pub(crate) fn vector(key: &str, value: Option<[f32; 2]>, range: Range) -> Checked {
    numbers(key, value.into_iter().flatten(), range)
}

pub(crate) fn span(key: &str, value: Option<Span>, range: Range) -> Checked {
    vector(key, value, range)?;
    match value {
        Some([least, greatest]) if least > greatest => fault(key, "the lesser number must come first"),
        _ => Ok(()),
    }
}

pub(crate) fn text<'a>(key: &str, value: impl Into<Option<&'a String>>, most: usize) -> Checked {
    match value.into() {
        Some(value) if value.len() > most && value.chars().count() > most => {
            fault(key, format!("must be at most {most} characters long"))
        }
        _ => Ok(()),
    }
}

pub(crate) fn count(key: &str, count: usize, most: usize) -> Checked {
    if count > most { fault(key, format!("there are {count}, and the limit is {most}")) } else { Ok(()) }
}

/// Checks a list's length and each of its items.
pub(crate) fn list<'a, T>(key: &str, items: &'a [T], most: usize, mut check: impl FnMut(&'a T) -> Checked) -> Checked {
    count(key, items.len(), most)?;
    items.iter().enumerate().try_for_each(|(index, item)| check(item).map_err(|fault| fault.under_item(key, index)))
}

/// Places a nested table's fault under its key.
pub(crate) fn table(key: &str, checked: Checked) -> Checked {
    checked.map_err(|fault| fault.under(key))
}
