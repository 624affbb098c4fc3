//! Checks of single values. Their ranges are stated beside their types, in the protocol crate.

pub(crate) use ballroom_protocol::range::NAME_LENGTH;
use ballroom_protocol::{
    range::{CheckRanges, MAX_SPEED, Numbers, OutOfRange, Range},
    scene::Span,
};

use crate::{error::Invalid, setup::Origin};

pub(crate) type Checked = Result<(), Invalid>;

/// Characters in a hint or a label.
pub(crate) const SENTENCE_LENGTH: usize = 300;
/// Colours in one list.
pub(crate) const MAX_COLORS: usize = 64;
/// The share by which a computed speed may pass its limit through rounding.
const ROUNDING: f32 = 1e-5;

impl Origin {
    /// Whether the limits on values apply. A stored scene keeps those under which it was accepted.
    pub(crate) fn is_new(self) -> bool {
        self != Self::Store
    }

    /// Checks a table's own numbers.
    pub(crate) fn ranges(self, table: &impl CheckRanges) -> Checked {
        match table.check_ranges() {
            Err(OutOfRange { keys, value, range }) if self.is_new() || !value.is_finite() => {
                Err(keys.iter().rfold(out_of_range(value, &range), |fault, key| fault.under(&key.to_lowercase())))
            }
            _ => Ok(()),
        }
    }

    /// Refuses a speed that the engine would clamp. `what` says how it comes about.
    pub(crate) fn speed(self, key: &str, what: &str, speed: f32) -> Checked {
        if self.is_new() && speed > MAX_SPEED * (1.0 + ROUNDING) {
            return fault(key, format!("{what} {speed} m/s, and no body moves faster than {MAX_SPEED} m/s"));
        }
        Ok(())
    }
}

fn out_of_range(value: f32, range: &Range) -> Invalid {
    let shown = if value.abs() < 1e15 { value.to_string() } else { format!("{value:e}") };
    Invalid::new(format!("must be from {} to {}, but is {shown}", range.start(), range.end()))
}

pub(crate) fn fault(key: &str, cause: impl Into<String>) -> Checked {
    Err(Invalid::new(cause).under(key))
}

/// Checks a number, or each of a vector's.
pub(crate) fn within(key: &str, values: &impl Numbers, range: Range) -> Checked {
    values.first_outside(&range).map_or(Ok(()), |value| Err(out_of_range(value, &range).under(key)))
}

/// Checks that each of these spans has its lesser number first.
pub(crate) fn ordered(spans: &[(&str, Option<Span>)]) -> Checked {
    match spans.iter().find(|(_, span)| span.is_some_and(|[least, greatest]| least > greatest)) {
        Some((key, _)) => fault(key, "the lesser number must come first"),
        None => Ok(()),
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

/// Checks the length of a list that may not be empty.
pub(crate) fn some(key: &str, length: usize, most: usize) -> Checked {
    if length == 0 { fault(key, "there must be at least one") } else { count(key, length, most) }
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
