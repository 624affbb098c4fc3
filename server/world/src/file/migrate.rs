//! Brings a stored scene file up to what the parser accepts today.

use ballroom_protocol::Color;
use serde_json::Value;

/// Writes each colour as the one that it gave when the file was accepted. Stores of formats 1 and 2 may hold
/// `"transparent"`, or a word such as `"fade"`, as a colour.
pub(super) fn colors(json: &str) -> Option<String> {
    let mut scene = serde_json::from_str(json).ok()?;
    rewrite(&mut scene, false);
    Some(scene.to_string())
}

fn rewrite(value: &mut Value, is_color: bool) {
    match value {
        Value::String(text) if is_color => {
            Color::parse_loosely(text).into_iter().for_each(|color| *text = color.to_string())
        }
        Value::Array(items) => items.iter_mut().for_each(|item| rewrite(item, is_color)),
        Value::Object(table) => {
            table.iter_mut().for_each(|(key, item)| rewrite(item, key == "color" || key == "colors"))
        }
        _ => {}
    }
}
