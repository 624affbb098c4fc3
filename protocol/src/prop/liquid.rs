//! Water as it is seen: its surface on a grid, and a few droplets. The other particles are never sent.

use serde::{Deserialize, Serialize};

use crate::{
    Color,
    defaults::is_default,
    scene::{Drain, WaterTap},
};

/// A cell that is well under water has this level. The surface is the contour at half of it.
pub const FULL_LEVEL: u8 = 11;
/// The level of the thickest foam.
pub const FULL_FOAM: u8 = 3;

/// All of a room's water. Its data is where each droplet is.
///
/// Its grid is three lists of bytes, end to end: each cell's level, row by row from the bottom; likewise the foam of
/// each square of four cells; and 1 for each droplet that is shown, or 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct LiquidProp {
    /// The columns and rows of cells, which share the room equally.
    pub cells: [u32; 2],
    /// Its colour.
    pub color: Color,
    /// Where it comes in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub taps: Vec<WaterTap>,
    /// Where it goes out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub drains: Vec<Drain>,
}
