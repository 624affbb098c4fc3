//! The ranges in which a scene's numbers make sense. NaN is in no range.
//!
//! Each type states its fields' ranges once, with `ranges!`. That one table gives both its [`CheckRanges`] and the
//! `minimum` and `maximum` in its JSON Schema.

use std::{collections::BTreeMap, ops::RangeInclusive};

/// The fastest that a body moves, in metres a second.
pub const MAX_SPEED: f32 = 200.0;
/// The fastest that a body turns, in radians a second.
pub const MAX_SPIN: f32 = 1_000.0;
/// Characters in a scene's names, tags and captions.
pub const NAME_LENGTH: usize = 100;
/// How far `soak` reaches, in screen heights.
pub const SPONGE_RADIUS: f32 = 0.06;

/// The least and the greatest value that a number may have.
pub type Range = RangeInclusive<f32>;

/// Metres. At the far end, a 32-bit float still tells positions a centimetre apart.
pub const POSITION: Range = -100_000.0..=100_000.0;
/// Metres.
pub const LENGTH: Range = 0.001..=100_000.0;
/// Metres, for a length that may also be zero.
pub const THICKNESS: Range = 0.0..=100_000.0;
/// Radians.
pub const ANGLE: Range = -1e6..=1e6;
/// Radians to either side of a heading.
pub const SPREAD: Range = 0.0..=7.0;
/// Metres a second along one axis, for a body.
pub const VELOCITY: Range = -MAX_SPEED..=MAX_SPEED;
/// Metres a second, for a body.
pub const SPEED: Range = 0.0..=MAX_SPEED;
/// Radians a second, for a body.
pub const SPIN: Range = -MAX_SPIN..=MAX_SPIN;
/// Accelerations, and the velocity of the air.
pub const RATE: Range = -10_000.0..=10_000.0;
/// Rates that have no direction.
pub const MAGNITUDE: Range = 0.0..=10_000.0;
/// Kilograms, or kilograms a square metre.
pub const MASS: Range = 1e-6..=1e9;
/// Forces, torques and impulses.
pub const FORCE: Range = -1e12..=1e12;
/// Forces that have no direction.
pub const STRENGTH: Range = 0.0..=1e12;
/// The constant of gravitation.
pub const GRAVITATION: Range = 0.0..=1e9;
/// From none to all.
pub const SHARE: Range = 0.0..=1.0;
/// Seconds: from about one tick to a day.
pub const PERIOD: Range = 0.01..=86_400.0;

/// A number that is outside its range.
#[derive(Clone, Debug, PartialEq)]
pub struct OutOfRange {
    /// The Rust names of the variant and the field that hold it. In lower case, they are the keys in a file.
    pub keys: &'static [&'static str],
    /// The number.
    pub value: f32,
    /// Its range.
    pub range: Range,
}

/// A type whose numbers have stated ranges.
pub trait CheckRanges {
    /// Returns the first of its own numbers that is out of range. It does not look inside the tables that it holds.
    fn check_ranges(&self) -> Result<(), OutOfRange>;
}

/// A number, or a container of them.
pub trait Numbers {
    /// Returns the first that is not in `range`.
    fn first_outside(&self, range: &Range) -> Option<f32>;
}

macro_rules! numbers {
    ($($number:ty),+) => {$(
        impl Numbers for $number {
            fn first_outside(&self, range: &Range) -> Option<f32> {
                Some(*self as f32).filter(|value| !range.contains(value))
            }
        }
    )+};
}
numbers!(f32, f64, u8, u32);

impl<T: Numbers> Numbers for Option<T> {
    fn first_outside(&self, range: &Range) -> Option<f32> {
        self.as_ref()?.first_outside(range)
    }
}

impl<T: Numbers, const N: usize> Numbers for [T; N] {
    fn first_outside(&self, range: &Range) -> Option<f32> {
        self.iter().find_map(|item| item.first_outside(range))
    }
}

impl<T: Numbers> Numbers for Vec<T> {
    fn first_outside(&self, range: &Range) -> Option<f32> {
        self.iter().find_map(|item| item.first_outside(range))
    }
}

impl<K, T: Numbers> Numbers for BTreeMap<K, T> {
    fn first_outside(&self, range: &Range) -> Option<f32> {
        self.values().find_map(|item| item.first_outside(range))
    }
}

/// Checks one field, which `keys` name.
pub fn check_field(keys: &'static [&'static str], field: &impl Numbers, range: Range) -> Result<(), OutOfRange> {
    field.first_outside(&range).map_or(Ok(()), |value| Err(OutOfRange { keys, value, range }))
}

/// States the ranges of a struct's fields, or of an enum's. The type also needs
/// `schemars(transform = Self::add_ranges)`; without it, `add_ranges` is reported as unused.
macro_rules! ranges {
    (struct $name:ident { $($field:ident: $range:expr),+ $(,)? }) => {
        impl $crate::range::CheckRanges for $name {
            fn check_ranges(&self) -> Result<(), $crate::range::OutOfRange> {
                $($crate::range::check_field(&[stringify!($field)], &self.$field, $range)?;)+
                Ok(())
            }
        }

        #[cfg(feature = "schema")]
        impl $name {
            fn add_ranges(schema: &mut schemars::Schema) {
                $($crate::range::add_to_schema(schema, &[stringify!($field)], &$range);)+
            }
        }
    };
    (enum $name:ident { $($variant:ident $(($whole:expr))? $({ $($field:ident: $range:expr),+ $(,)? })?),+ $(,)? }) => {
        impl $crate::range::CheckRanges for $name {
            fn check_ranges(&self) -> Result<(), $crate::range::OutOfRange> {
                $(
                    $(if let Self::$variant(value) = self {
                        $crate::range::check_field(&[stringify!($variant)], value, $whole)?;
                    })?
                    $(if let Self::$variant { $($field,)+ .. } = self {
                        $($crate::range::check_field(&[stringify!($variant), stringify!($field)], $field, $range)?;)+
                    })?
                )+
                Ok(())
            }
        }

        #[cfg(feature = "schema")]
        impl $name {
            fn add_ranges(schema: &mut schemars::Schema) {
                $(
                    $($crate::range::add_to_schema(schema, &[stringify!($variant)], &$whole);)?
                    $($($crate::range::add_to_schema(schema, &[stringify!($variant), stringify!($field)], &$range);)+)?
                )+
            }
        }
    };
}
pub(crate) use ranges;

/// Puts a range on every number at or below the property that `keys` lead to.
#[cfg(feature = "schema")]
pub(crate) fn add_to_schema(schema: &mut schemars::Schema, keys: &[&str], range: &Range) {
    use schemars::transform::transform_subschemas;

    let Some((key, rest)) = keys.split_first() else {
        if schema.get("format").is_some() {
            // By way of its text, so that 0.001 is not written as 0.0010000000474974513.
            let decimal = |value: &f32| value.to_string().parse::<f64>().ok();
            schema.insert("minimum".into(), decimal(range.start()).into());
            schema.insert("maximum".into(), decimal(range.end()).into());
        }
        return transform_subschemas(&mut |inner: &mut schemars::Schema| add_to_schema(inner, &[], range), schema);
    };
    if schema.get("oneOf").is_some() {
        return transform_subschemas(&mut |variant: &mut schemars::Schema| add_to_schema(variant, keys, range), schema);
    }
    if let Some(Ok(property)) =
        schema.pointer_mut(&format!("/properties/{}", key.to_lowercase())).map(TryInto::try_into)
    {
        add_to_schema(property, rest, range);
    }
}
