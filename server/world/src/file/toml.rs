//! Turns TOML into JSON, and finds a value in TOML by its path.

use std::fmt::Write;

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{SceneError, Source};
use crate::error::{Invalid, Step};

impl Source<'_> {
    pub(super) fn convert_toml(&self) -> Result<String, SceneError> {
        let table = DeTable::parse(&self.text)
            .map_err(|error| self.syntax_error(error.span().map(|span| self.place_of(span.start)), error.message()))?;
        let mut json = String::with_capacity(self.text.len());
        let written = write_json(&DeValue::Table(table.into_inner()), &mut json);
        written.map(|()| json).map_err(|invalid| self.explain(&invalid))
    }
}

fn write_json(value: &DeValue, json: &mut String) -> Result<(), Invalid> {
    let written = match value {
        DeValue::String(text) => write_string(text, json),
        DeValue::Datetime(time) => write_string(&time.to_string(), json),
        DeValue::Boolean(value) => write!(json, "{value}"),
        DeValue::Integer(number) => match i64::from_str_radix(number.as_str(), number.radix()) {
            Ok(number) => write!(json, "{number}"),
            Err(error) => return Err(Invalid::new(error.to_string())),
        },
        DeValue::Float(number) => match number.as_str().parse::<f64>() {
            Ok(value) if !value.is_finite() => return Err(Invalid::new(format!("must be finite, but is {value}"))),
            _ => json.write_str(number.as_str().trim_start_matches('+')),
        },
        DeValue::Array(items) => {
            json.push('[');
            for (index, item) in items.iter().enumerate() {
                json.push_str(if index == 0 { "" } else { "," });
                write_json(item.get_ref(), json).map_err(|fault| fault.under_index(index))?;
            }
            json.write_char(']')
        }
        DeValue::Table(table) => {
            json.push('{');
            for (index, (key, item)) in table.iter().enumerate() {
                json.push_str(if index == 0 { "" } else { "," });
                write_json(&DeValue::String(key.get_ref().as_ref().into()), json)?;
                json.push(':');
                write_json(item.get_ref(), json).map_err(|fault| fault.under(key.get_ref()))?;
            }
            json.write_char('}')
        }
    };
    written.map_err(|error| Invalid::new(error.to_string()))
}

fn write_string(text: &str, json: &mut String) -> std::fmt::Result {
    if text.bytes().any(|byte| matches!(byte, ..b' ' | b'"' | b'\\')) {
        json.write_str(&serde_json::to_string(text).map_err(|_| std::fmt::Error)?)
    } else {
        json.extend(["\"", text, "\""]);
        Ok(())
    }
}

/// Returns where the value at `path` starts, or the nearest table that would hold it.
pub(super) fn offset_of(text: &str, path: &[Step]) -> Option<usize> {
    let table = DeTable::parse(text).ok()?;
    let root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
    let mut value = &root;
    for step in path {
        let inner = match step {
            Step::Key(key) => value.get_ref().get(key.as_str()),
            Step::Index(index) => value.get_ref().get(*index),
        };
        let Some(inner) = inner else { break };
        value = inner;
    }
    Some(value.span().start)
}
