//! Enums that people write as a word, such as `"wrap"`, in any letter case.

use serde::{Deserialize, Deserializer, de::Error};

/// Declares an enum that is written in lower case and read in any case.
macro_rules! word_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident,)+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
        $(#[$meta])*
        #[cfg_attr(feature = "ts", derive(ts_rs::TS))]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "lowercase")]
        pub enum $name {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $name {
            /// Every value, in the order declared.
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            const NAMES: &[&str] = &[$(stringify!($variant)),+];
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str(&Self::NAMES[*self as usize].to_lowercase())
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(word: &str) -> Result<Self, String> {
                $crate::word::find(word, Self::NAMES).map(|index| Self::ALL[index])
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::word::parse(deserializer)
            }
        }
    };
}
pub(crate) use word_enum;

pub(crate) fn find(word: &str, names: &[&str]) -> Result<usize, String> {
    names.iter().position(|name| name.eq_ignore_ascii_case(word.trim())).ok_or_else(|| {
        let word: String = word.chars().take(40).collect();
        format!("unknown word {word:?}, expected one of: {}", names.join(", ").to_lowercase())
    })
}

/// Deserialises a string through its `FromStr`.
pub(crate) fn parse<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: std::str::FromStr<Err = String>,
{
    String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
}
