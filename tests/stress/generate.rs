//! Awkward inputs: values drawn from a JSON Schema, and damage done to good ones.

use fastrand::Rng;
use serde_json::{Map, Value, json};

const EDGES: [f64; 16] =
    [0.0, -0.0, 1.0, -1.0, 0.001, 1e-6, 1e-30, 100.0, -100.0, 999.0, 1e4, -1e4, 1e6, 1e9, 3e38, 1e99];
const WORDS: [&str; 6] = ["", "ball", "#ff8800", "gas", "שלום 🎆", "\u{0}<b>"];

pub fn number(random: &mut Rng) -> Value {
    match random.u8(..8) {
        0 => json!(random.choice(EDGES)),
        1 | 2 => json!(random.f64() * 2.0 - 0.5),
        _ => json!(random.f64() * 20.0),
    }
}

/// Something that fits `schema`, whose references lead into `root`. New commands are covered as they are added.
pub fn instance(schema: &Value, root: &Value, depth: u8, random: &mut Rng) -> Value {
    let pick = |choices: &Value, random: &mut Rng| random.choice(choices.as_array()?).cloned();
    let inner = |schema: &Value, random: &mut Rng| instance(schema, root, depth + 1, random);
    if let Some(fixed) = schema.get("const").cloned().or_else(|| pick(&schema["enum"], random)) {
        return fixed;
    }
    let target = schema["$ref"].as_str().and_then(|path| root.pointer(&path[1..]).cloned());
    let base = target.or_else(|| pick(&schema["oneOf"], random)).or_else(|| pick(&schema["anyOf"], random));
    let base = base.filter(|_| depth < 12).map(|base| inner(&base, random));
    match pick(&schema["type"], random).as_ref().unwrap_or(&schema["type"]).as_str() {
        Some("object") => {
            let mut fields = if let Some(Value::Object(fields)) = base { fields } else { Map::new() };
            let properties = schema["properties"].as_object().cloned().unwrap_or_default();
            for (name, field) in &properties {
                let is_required = schema["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
                if is_required || random.usize(..properties.len() + 2) < 3 {
                    fields.insert(name.clone(), inner(field, random));
                }
            }
            fields.into()
        }
        Some("array") => {
            let length = schema["maxItems"].as_u64().unwrap_or_else(|| random.u64(..6)) as usize;
            (0..length)
                .map(|index| inner(schema["prefixItems"].get(index).unwrap_or(&schema["items"]), random))
                .collect()
        }
        Some("number") => number(random),
        Some("integer") => json!(random.u32(..) >> random.u32(22..32) >> random.u32(..4)),
        Some("boolean") => json!(random.bool()),
        Some("string") => json!(random.choice(WORDS)),
        _ => base.unwrap_or_default(),
    }
}

/// Changes one thing somewhere inside a value.
pub fn mutate(value: &mut Value, random: &mut Rng) {
    match value {
        Value::Array(items) if !items.is_empty() => match (random.usize(..items.len()), random.u8(..12)) {
            (index, 0) => drop(items.remove(index)),
            (index, 1) => items.push(items[index].clone()),
            (index, _) => mutate(&mut items[index], random),
        },
        Value::Object(fields) if !fields.is_empty() => {
            let name = random.choice(fields.keys()).unwrap().clone();
            if random.u8(..12) == 0 { drop(fields.remove(&name)) } else { mutate(&mut fields[&name], random) }
        }
        Value::Bool(flag) => *flag = !*flag,
        Value::Number(whole) if whole.is_u64() => *value = json!(random.u32(..) >> random.u32(..32)),
        Value::Number(_) if random.bool() => *value = json!(random.choice(EDGES)),
        Value::Number(_) => *value = number(random),
        _ => *value = json!(random.choice(WORDS)),
    }
}

/// Flips, cuts, repeats or overwrites some bytes.
pub fn damage(bytes: &mut Vec<u8>, random: &mut Rng) {
    for _ in 0..random.u8(1..4) {
        let Some(at) = random.choice(0..bytes.len()) else { return };
        let end = bytes.len().min(at + random.usize(1..9));
        match random.u8(..8) {
            0 => drop(bytes.drain(at..end)),
            1 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
            2 => bytes[at..end].fill(if random.bool() { 0xff } else { 0 }),
            _ => bytes[at] ^= 1 << random.u8(..8),
        }
    }
}
