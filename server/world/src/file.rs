//! Reads JSON and TOML files, and says where a bad one goes wrong.

mod locate;
mod pieces;

use std::{fmt, path::Path};

use ballroom_protocol::scene::Scene;
use serde::{Deserializer, de::DeserializeOwned};
use serde_path_to_error::Segment;

use crate::{Invalid, WorldLimits, check, error::Step};

/// Characters of a faulty line that an error quotes.
const QUOTED: usize = 60;

/// What the parsers say in Rust's terms, and the same in a file's.
const PLAIN_WORDS: [(&str, &str); 9] = [
    ("expected f32", "expected a number"),
    ("expected f64", "expected a number"),
    ("expected i32", "expected a whole number"),
    ("expected u32", "expected a whole number, 0 or more"),
    ("expected u8", "expected a whole number, 0 or more"),
    ("expected an array of length 2", "expected a pair, such as [1, 2]"),
    ("map, expected a sequence", "one table, expected a list of them, as TOML makes with [[double brackets]]"),
    ("invalid type: unit variant, expected newtype variant", "it needs a value, as in { circle = 0.5 }"),
    ("wanted exactly 1 element, more than 1 element", "it takes just one key"),
];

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

/// Reads and checks a scene file.
pub fn load_scene(path: &Path) -> Result<Scene, SceneError> {
    let file = path.display().to_string();
    match std::fs::read(path) {
        Ok(bytes) => parse_scene(&bytes, &file),
        Err(error) => Err(SceneError { file, place: None, cause: error.to_string() }),
    }
}

/// Parses and checks a scene file's bytes, as [`parse_file`] does.
pub fn parse_scene(bytes: &[u8], file_name: &str) -> Result<Scene, SceneError> {
    parse(bytes, file_name, pieces::read_scene, |scene| check::scene(scene, &WorldLimits::NONE))
}

/// Parses a file's bytes, and has `check` look at the result. It is JSON if it starts with `{` or its name ends in
/// `.json`, else TOML. A fault from either step is given its line and column.
pub fn parse_file<T: DeserializeOwned>(
    bytes: &[u8],
    file_name: &str,
    check: impl FnOnce(&T) -> Result<(), Invalid>,
) -> Result<T, SceneError> {
    parse(bytes, file_name, |_| None, check)
}

fn parse<T: DeserializeOwned>(
    bytes: &[u8],
    file_name: &str,
    read_toml_in_pieces: fn(&str) -> Option<T>,
    check: impl FnOnce(&T) -> Result<(), Invalid>,
) -> Result<T, SceneError> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let named_json = Path::new(file_name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let format = if named_json || text.trim_start().starts_with('{') { Format::Json } else { Format::Toml };
    let source = Source { file_name, text: &text, format };
    if malformed {
        let place = text.find(char::REPLACEMENT_CHARACTER).map(|offset| locate::line_and_column(&text, offset));
        return Err(source.error(place, "this is not UTF-8 text; save the file as UTF-8"));
    }
    if text.trim().is_empty() {
        return Err(source.error(None, "the file is empty"));
    }
    let parsed = match format {
        Format::Json => source.parse_json()?,
        Format::Toml => read_toml_in_pieces(&text).map_or_else(|| source.parse_toml(), Ok)?,
    };
    check(&parsed).map_err(|invalid| source.explain(&invalid))?;
    Ok(parsed)
}

#[derive(Clone, Copy)]
enum Format {
    Json,
    Toml,
}

struct Source<'a> {
    file_name: &'a str,
    text: &'a str,
    format: Format,
}

impl Source<'_> {
    fn parse_json<T: DeserializeOwned>(&self) -> Result<T, SceneError> {
        serde_json::from_str(self.text).map_err(|direct| {
            // Only a bad file pays for this second reading, which knows the path to the fault.
            let syntax = match serde_json::from_str::<serde_json::Value>(self.text) {
                Ok(value) => match with_path::<T>(&value) {
                    Err(invalid) => return self.explain(&invalid),
                    Ok(_) => direct,
                },
                Err(syntax) => syntax,
            };
            let message = syntax.to_string();
            let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
            self.syntax_error(Some((syntax.line(), syntax.column())), cause)
        })
    }

    fn parse_toml<T: DeserializeOwned>(&self) -> Result<T, SceneError> {
        // Read straight from the text, `[1, 2, 3]` would silently pass for `[1, 2]`. A `Value` checks lengths.
        let table: toml::Table = toml::from_str(self.text).map_err(|error| {
            self.syntax_error(error.span().map(|span| locate::line_and_column(self.text, span.start)), error.message())
        })?;
        with_path(toml::Value::Table(table)).map_err(|invalid| self.explain(&invalid))
    }

    fn explain(&self, invalid: &Invalid) -> SceneError {
        let place = match self.format {
            Format::Json => locate::in_json(self.text, &invalid.path),
            Format::Toml => locate::in_toml(self.text, &invalid.path),
        };
        self.error(place, &invalid.to_string())
    }

    /// Quotes the line, escaped, since the cause is often a character that an editor does not show.
    fn syntax_error(&self, place: Option<(usize, usize)>, cause: &str) -> SceneError {
        let quote = place.and_then(|(line, column)| {
            let around = self.text.lines().nth(line.checked_sub(1)?)?.chars().skip(column.saturating_sub(QUOTED / 2));
            Some(format!(", in `{}`", around.take(QUOTED).collect::<String>().trim_ascii().escape_debug()))
        });
        self.error(place, &format!("{cause}{}", quote.unwrap_or_default().replace("\\\"", "\"")))
    }

    fn error(&self, place: Option<(usize, usize)>, cause: &str) -> SceneError {
        SceneError { file: self.file_name.to_owned(), place, cause: cause.to_owned() }
    }
}

fn with_path<'de, T: DeserializeOwned>(deserializer: impl Deserializer<'de>) -> Result<T, Invalid> {
    let mut track = serde_path_to_error::Track::new();
    T::deserialize(serde_path_to_error::Deserializer::new(deserializer, &mut track)).map_err(|error| {
        let step = |segment: &Segment| match segment {
            Segment::Seq { index } => Some(Step::Index(*index)),
            Segment::Map { key } | Segment::Enum { variant: key } => Some(Step::Key(key.clone())),
            Segment::Unknown => None,
        };
        let message = error.to_string();
        let cause = message.lines().next().unwrap_or_default().to_owned();
        let cause = PLAIN_WORDS.iter().fold(cause, |cause, (jargon, plain)| cause.replace(jargon, plain));
        Invalid { path: track.path().iter().map_while(step).collect(), cause }
    })
}
