//! Reads JSON and TOML files, and says where a bad one goes wrong.
//!
//! TOML is turned into JSON first, so that serde's code for a scene is compiled for one format only. That code reads
//! straight from the text: it takes memory in proportion to what it has accepted, and stops at the first fault.

mod json;
mod migrate;
mod toml;

use std::{borrow::Cow, fmt, path::Path};

use ballroom_protocol::scene::Scene;
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};

use crate::{
    check::{Checked, count},
    error::Invalid,
    setup::{Origin, WorldLimits},
    world::check_scene,
};

/// The size of the largest TOML scene that a visitor may send. The parser holds a whole file before anything can be
/// checked, in up to 600 times the memory of its text.
pub const MAX_TOML_BYTES: usize = 256 << 10;
/// A larger JSON scene has its bodies and joints counted before they are read.
const COUNT_FIRST_BYTES: usize = 2 << 20;
/// Characters of a faulty line that an error quotes, and of an error's cause.
const QUOTED: usize = 60;
const CAUSE_LENGTH: usize = 1_000;

/// A line and a column, counting from 1.
type Place = (usize, usize);

/// A file that cannot be used: `room.toml:12:9: bodies[3].shape.circle: must be from ...`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct SceneError {
    /// The file's name.
    pub file: String,
    /// The line and column, counting from 1.
    pub place: Option<(usize, usize)>,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for SceneError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Some((line, column)) => write!(formatter, "{}:{line}:{column}: {}", self.file, self.cause),
            None => write!(formatter, "{}: {}", self.file, self.cause),
        }
    }
}

/// Parses and checks a scene file's bytes, with no limit on its size. For a stranger's file, use [`read_scene`].
pub fn parse_scene(bytes: &[u8], file_name: &str) -> Result<Scene, SceneError> {
    read_scene(bytes, file_name, Origin::Operator, &WorldLimits::NONE)
}

/// Parses and checks a scene file's bytes, as [`parse_file`] does, for a room with these limits.
pub fn read_scene(bytes: &[u8], file_name: &str, origin: Origin, limits: &WorldLimits) -> Result<Scene, SceneError> {
    let source = Source::decode(bytes, file_name)?;
    if origin == Origin::Visitor && !source.is_json && source.text.len() > MAX_TOML_BYTES {
        let (size, most) = (source.text.len().div_ceil(1_024), MAX_TOML_BYTES / 1_024);
        return Err(
            source.error(None, &format!("it is {size} KB of TOML, and the limit is {most} KB; send it as JSON"))
        );
    }
    let json = source.to_json()?;
    if origin == Origin::Visitor && json.len() > COUNT_FIRST_BYTES {
        check_lengths(&json, limits).map_err(|invalid| source.explain(&invalid))?;
    }
    let scene = match source.deserialize(&json) {
        Err(error) if origin == Origin::Store => source.deserialize(&migrate::colors(&json).ok_or(error)?)?,
        scene => scene?,
    };
    check_scene(&scene, *limits, origin).map_err(|invalid| source.explain(&invalid))?;
    Ok(scene)
}

/// Parses a file's bytes, and has `check` look at the result. It is JSON if it starts with `{` or its name ends in
/// `.json`, else TOML. A fault from either step is given its line and column.
pub fn parse_file<T: DeserializeOwned>(
    bytes: &[u8],
    file_name: &str,
    check: impl FnOnce(&T) -> Result<(), Invalid>,
) -> Result<T, SceneError> {
    let source = Source::decode(bytes, file_name)?;
    let parsed = source.deserialize(&source.to_json()?)?;
    check(&parsed).map_err(|invalid| source.explain(&invalid))?;
    Ok(parsed)
}

/// A joint takes twelve times the memory of its shortest text, so too many must be refused before they are read.
fn check_lengths(json: &str, limits: &WorldLimits) -> Checked {
    /// Its items have no size, so its lists take no memory.
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Lists {
        bodies: Vec<IgnoredAny>,
        fills: Vec<IgnoredAny>,
        joints: Vec<IgnoredAny>,
    }
    // Any other fault is for the real reading to describe.
    let Lists { bodies, fills, joints } = serde_json::from_str(json).unwrap_or_default();
    count("bodies", bodies.len(), limits.bodies)?;
    count("fills", fills.len(), limits.parts)?;
    count("joints", joints.len(), limits.joints)
}

struct Source<'a> {
    file_name: &'a str,
    text: Cow<'a, str>,
    is_json: bool,
}

impl<'a> Source<'a> {
    fn decode(bytes: &'a [u8], file_name: &'a str) -> Result<Self, SceneError> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let is_named_json = Path::new(file_name).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
        let source = Self { file_name, is_json: is_named_json || text.trim_start().starts_with('{'), text };
        if malformed {
            let place = source.text.find(char::REPLACEMENT_CHARACTER).map(|offset| source.place_of(offset));
            return Err(source.error(place, "this is not UTF-8 text; save the file as UTF-8"));
        }
        if source.text.trim().is_empty() {
            return Err(source.error(None, "the file is empty"));
        }
        Ok(source)
    }

    fn to_json(&self) -> Result<Cow<'_, str>, SceneError> {
        if self.is_json { Ok(Cow::Borrowed(&self.text)) } else { self.convert_toml().map(Cow::Owned) }
    }

    fn deserialize<T: DeserializeOwned>(&self, json: &str) -> Result<T, SceneError> {
        serde_json::from_str(json).map_err(|error| self.explain_json(json, &error))
    }

    fn explain(&self, invalid: &Invalid) -> SceneError {
        let place = match self.is_json {
            true => json::place_of(&self.text, &invalid.path),
            false => toml::offset_of(&self.text, &invalid.path).map(|offset| self.place_of(offset)),
        };
        self.error(place, &invalid.to_string())
    }

    /// Quotes the line, escaped, since the cause is often a character that an editor does not show.
    fn syntax_error(&self, place: Option<Place>, cause: &str) -> SceneError {
        let quote = place.and_then(|(line, column)| {
            let around = self.text.lines().nth(line.checked_sub(1)?)?.chars().skip(column.saturating_sub(QUOTED / 2));
            Some(format!(", in `{}`", around.take(QUOTED).collect::<String>().trim_ascii().escape_debug()))
        });
        self.error(place, &format!("{cause}{}", quote.unwrap_or_default().replace("\\\"", "\"")))
    }

    fn error(&self, place: Option<Place>, cause: &str) -> SceneError {
        SceneError { file: self.file_name.to_owned(), place, cause: cause.chars().take(CAUSE_LENGTH).collect() }
    }

    fn place_of(&self, offset: usize) -> Place {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }
}
