//! Colours, written as in CSS.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An opaque colour. It is read from any CSS colour (`"#ff8800"`, `"gold"`) and always written as `"#rrggbb"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(type = "string"))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "String"))]
pub struct Color(pub [u8; 3]);

impl Color {
    /// The colour `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    /// Reads a CSS colour whatever its opacity, and hexadecimal with or without its `#`. `"transparent"` is black.
    pub fn parse_loosely(text: &str) -> Option<Self> {
        csscolorparser::parse(text).ok().as_ref().map(Self::from_css)
    }

    fn from_css(color: &csscolorparser::Color) -> Self {
        let [red, green, blue, _] = color.to_rgba8();
        Self([red, green, blue])
    }

    /// The colour that lies `share` (0 to 1) of the way to `other`.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let channel = |index: usize| f32::from(self.0[index]) * (1.0 - share) + f32::from(other.0[index]) * share;
        Self([0, 1, 2].map(|index| channel(index).round() as u8))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(formatter, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl FromStr for Color {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // The parser takes hexadecimal without its `#`, which would make colours of words such as "fade".
        let is_hex_word = text.trim().chars().all(|letter| matches!(letter, 'a'..='f' | 'A'..='F'));
        let cause = match csscolorparser::parse(text) {
            Ok(color) if !is_hex_word && color.a > 0.0 => return Ok(Self::from_css(&color)),
            Ok(_) if !is_hex_word => "is invisible, and colours here are opaque",
            _ => "is not a colour",
        };
        let text: String = text.chars().take(40).collect();
        Err(format!("{text:?} {cause}; write one like \"#ff8800\" or \"gold\""))
    }
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        crate::word::parse(deserializer)
    }
}
