//! The picture that a shell bursts into.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The most stars along each side of a picture.
pub const MAX_PICTURE_SIDE: usize = 48;
/// The hexadecimal digits of one star.
const DIGITS: usize = 3;

/// A grid of stars, top row first. Each star is three hexadecimal digits, for red, green and blue, and `000` is none:
/// `["f00000", "0f000f"]` is a red star above a green one and a blue one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Picture(pub Arc<Vec<String>>);

impl Picture {
    /// Returns what is wrong with it.
    pub fn check(&self) -> Result<(), String> {
        let rows = &self.0;
        let width = rows.first().map_or(0, String::len);
        let is_even = |row: &String| row.len() == width && width.is_multiple_of(DIGITS);
        if let Some(row) = rows.iter().position(|row| !row.bytes().all(|digit| digit.is_ascii_hexdigit())) {
            Err(format!("row {} must hold only the digits 0 to 9 and a to f", row + 1))
        } else if let Some(row) = rows.iter().position(|row| !is_even(row)) {
            Err(format!("row {} must have {DIGITS} digits for each star, and every row as many stars", row + 1))
        } else if rows.len().max(width / DIGITS) > MAX_PICTURE_SIDE {
            let (across, down) = (width / DIGITS, rows.len());
            Err(format!("it is {across} by {down} stars, and the limit is {MAX_PICTURE_SIDE} a side"))
        } else if rows.iter().all(|row| row.bytes().all(|digit| digit == b'0')) {
            Err("it has no stars".into())
        } else {
            Ok(())
        }
    }
}
