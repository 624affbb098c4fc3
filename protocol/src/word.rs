//! Enums that people write as a word, such as `"wrap"`, in any letter case.

use std::{fmt, marker::PhantomData, str::FromStr};

use serde::{Deserializer, de};

/// Declares an enum that is written in lower case and read in any case.
macro_rules! word_enum {
    ($(#[$meta:meta])* $name:ident { $($variants:tt)+ }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
        #[derive(strum::Display, strum::EnumString, strum::VariantArray, strum::VariantNames)]
        $(#[$meta])*
        #[cfg_attr(feature = "ts", derive(ts_rs::TS))]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(rename_all = "lowercase")]
        #[strum(serialize_all = "lowercase", ascii_case_insensitive)]
        #[strum(parse_err_ty = String, parse_err_fn = $crate::word::unknown::<Self>)]
        pub enum $name { $($variants)+ }

        impl $name {
            /// Every value, in the order declared.
            pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::word::parse(deserializer)
            }
        }
    };
}
pub(crate) use word_enum;

pub(crate) fn unknown<T: strum::VariantNames>(word: &str) -> String {
    let word: String = word.chars().take(40).collect();
    format!("unknown word {word:?}, expected one of: {}", T::VARIANTS.join(", "))
}

/// Deserialises a string through its `FromStr`, ignoring spaces around it.
pub(crate) fn parse<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(deserializer: D) -> Result<T, D::Error> {
    struct Word<T>(PhantomData<T>);

    impl<T: FromStr<Err = String>> de::Visitor<'_> for Word<T> {
        type Value = T;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a string")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
            text.trim().parse().map_err(E::custom)
        }
    }

    deserializer.deserialize_str(Word(PhantomData))
}
