//! Defaults for serde, and the tests that leave them out when writing.

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(crate) fn one() -> f32 {
    1.0
}

pub(crate) fn is_one(value: &f32) -> bool {
    *value == 1.0
}

pub(crate) fn yes() -> bool {
    true
}

pub(crate) fn is_yes(value: &bool) -> bool {
    *value
}
