//! Describes a fault in JSON: its path from its place, and its place from its path. Neither builds the document.

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::error::Category;

use super::{Place, SceneError, Source};
use crate::error::{Invalid, Step};

/// What the parser says in Rust's terms, and the same in a file's.
const PLAIN_WORDS: [(&str, &str); 8] = [
    ("expected f32", "expected a number"),
    ("expected f64", "expected a number"),
    ("expected i32", "expected a whole number"),
    ("expected u32", "expected a whole number, 0 or more"),
    ("expected u8", "expected a whole number, 0 or more"),
    ("expected an array of length 2", "expected a pair, such as [1, 2]"),
    (
        "map, expected a sequence",
        "one table, expected a list of them, as in [{ ... }], or as TOML makes with [[double brackets]]",
    ),
    ("invalid type: unit variant, expected newtype variant", "it needs a value, as in { circle = 0.5 }"),
];

impl Source<'_> {
    /// Explains why `json`, which is this file or was made from it, could not be read.
    pub(super) fn explain_json(&self, json: &str, error: &serde_json::Error) -> SceneError {
        if error.classify() != Category::Data
            && let Err(syntax) = check_syntax(json)
        {
            return self.syntax_error(Some((syntax.line(), syntax.column())), &cause_of(&syntax));
        }
        let line_start: usize = json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let mut path = path_at(json, line_start + error.column());
        // In sound JSON, these two mean that the parser met more than the schema has space for.
        let cause = match (cause_of(error).as_str(), path.last()) {
            ("trailing characters", Some(&Step::Index(length))) => {
                path.pop();
                format!("invalid length {}, expected {length}", length_at(json, &path))
            }
            ("expected value", _)
                if json.as_bytes()[line_start + error.column()..].trim_ascii_start().starts_with(b",") =>
            {
                path.pop();
                "it takes just one key".to_owned()
            }
            ("expected value", _) => "expected a table with one key, as in { circle = 0.5 }".to_owned(),
            (cause, _) => {
                PLAIN_WORDS.iter().fold(cause.to_owned(), |cause, (jargon, plain)| cause.replace(jargon, plain))
            }
        };
        self.explain(&Invalid::at(path, cause))
    }
}

fn check_syntax(json: &str) -> serde_json::Result<()> {
    let mut parser = serde_json::Deserializer::from_str(json);
    TrackPath(&mut Vec::new()).deserialize(&mut parser)?;
    parser.end()
}

fn cause_of(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause).to_owned()
}

/// Returns the path of the last key or value that the parser had reached when it stopped after `end` bytes.
fn path_at(json: &str, end: usize) -> Vec<Step> {
    // It refuses a list or a table without reading its bracket.
    let is_before_value = matches!(json.as_bytes()[..end].trim_ascii_end().last(), Some(b',' | b'['))
        && matches!(json.as_bytes().get(end), Some(b'[' | b'{'));
    let read = &json[..json.ceil_char_boundary(end + usize::from(is_before_value))];
    let mut path = Vec::new();
    // This fails where the text is cut off, and leaves the path as it was there.
    let _ = TrackPath(&mut path).deserialize(&mut serde_json::Deserializer::from_str(read));
    path
}

/// Reads any JSON, keeping the path of the latest value.
struct TrackPath<'a>(&'a mut Vec<Step>);

/// The same for an item of a list, which is known to exist only once it is being read.
struct TrackItem<'a> {
    path: &'a mut Vec<Step>,
    depth: usize,
    index: usize,
}

impl<'de> DeserializeSeed<'de> for TrackPath<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> DeserializeSeed<'de> for TrackItem<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.path.splice(self.depth.., [Step::Index(self.index)]);
        TrackPath(self.path).deserialize(deserializer)
    }
}

macro_rules! accept_scalars {
    ($($method:ident($($scalar:ty)?)),+) => {$(
        fn $method<E>(self $(, _: $scalar)?) -> Result<(), E> {
            Ok(())
        }
    )+};
}

impl<'de> Visitor<'de> for TrackPath<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("anything")
    }

    accept_scalars!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let depth = self.0.len();
        while let Some(key) = map.next_key()? {
            self.0.splice(depth.., [Step::Key(key)]);
            map.next_value_seed(TrackPath(self.0))?;
        }
        self.0.truncate(depth);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let (depth, mut index) = (self.0.len(), 0);
        while items.next_element_seed(TrackItem { path: self.0, depth, index })?.is_some() {
            index += 1;
        }
        self.0.truncate(depth);
        Ok(())
    }
}

/// Returns the line and column of the value at `path`, or of the nearest table that would hold it.
pub(super) fn place_of(json: &str, path: &[Step]) -> Option<Place> {
    let error = FailAt(path, None).deserialize(&mut serde_json::Deserializer::from_str(json)).err()?;
    Some((error.line(), error.column()))
}

fn length_at(json: &str, path: &[Step]) -> usize {
    let mut length = 0;
    let _ = FailAt(path, Some(&mut length)).deserialize(&mut serde_json::Deserializer::from_str(json));
    length
}

/// Follows a path as far as it leads and fails there, so that the parser adds the place to the error. If it is given
/// a counter and finds a list there, it counts the items first.
struct FailAt<'a>(&'a [Step], Option<&'a mut usize>);

impl<'de> DeserializeSeed<'de> for FailAt<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for FailAt<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("nothing")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        if let [Step::Key(wanted), rest @ ..] = self.0 {
            while let Some(key) = map.next_key::<String>()? {
                if key == *wanted {
                    return map.next_value_seed(FailAt(rest, self.1));
                }
                map.next_value::<IgnoredAny>()?;
            }
        }
        Err(de::Error::custom("here"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if let [Step::Index(index), rest @ ..] = self.0 {
            for _ in 0..*index {
                items.next_element::<IgnoredAny>()?;
            }
            items.next_element_seed(FailAt(rest, self.1))?;
        } else if let Some(length) = self.1 {
            while items.next_element::<IgnoredAny>()?.is_some() {
                *length += 1;
            }
        }
        Err(de::Error::custom("here"))
    }
}
