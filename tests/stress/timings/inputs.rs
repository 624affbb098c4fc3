//! Seeded scenes, and their text.

use std::f64::consts::TAU;

use fastrand::Rng;
use serde_json::{Value, json};

/// Metres between the bodies of a heap as it starts.
const PITCH: f64 = 0.62;
const COLORS: [&str; 5] = ["tomato", "gold", "turquoise", "orchid", "ivory"];

/// The size of a 16:9 room that this many bodies fill to a quarter of its height.
pub fn size_for(count: usize) -> [f64; 2] {
    [1.2, 0.675].map(|side| side * (count as f64).sqrt())
}

/// Where a heap's body starts.
pub fn place(index: usize, count: usize) -> [f64; 2] {
    let columns = (size_for(count)[0] / PITCH) as usize;
    [index % columns, index / columns].map(|cell| (cell as f64 + 0.5) * PITCH)
}

/// Balls, boxes and polygons, no two alike, that fall into a heap and never sleep.
pub fn heap(count: usize, random: &mut Rng) -> Value {
    let body = |index| {
        let (radius, corners) = (0.15 + 0.15 * random.f64(), random.u32(5..8));
        let corner = |k| [f64::cos, f64::sin].map(|wave| radius * wave(TAU * f64::from(k) / f64::from(corners)));
        let shape = match random.u8(..10) {
            0 => json!({ "polygon": (0..corners).map(corner).collect::<Vec<_>>() }),
            1 | 2 => json!({ "box": [1.5 * radius, 1.2 * radius] }),
            _ => json!({ "circle": radius }),
        };
        json!({
            "shape": shape,
            "position": place(index, count),
            "velocity": [random.f64() - 0.5, random.f64() - 0.5],
            "restitution": 0.3,
            "color": random.choice(COLORS),
        })
    };
    json!({ "world": { "size": size_for(count), "sleep": false }, "bodies": (0..count).map(body).collect::<Vec<_>>() })
}

/// A heap with something for every command to act on. One body in a hundred has a name, and one in ten a rope.
pub fn room(count: usize, random: &mut Rng) -> Value {
    let (mut scene, [width, height]) = (heap(count, random), size_for(count));
    for index in (0..count).step_by(100) {
        scene["bodies"][index]["name"] = json!(format!("body {index}"));
    }
    scene["joints"] = (1..count).step_by(20).map(|b| json!({ "kind": "rope", "a": b - 1, "b": b })).collect();
    scene["dots"] = json!([{ "rows": ["#.#", ".#."], "position": [width / 2.0, 0.9 * height], "size": [3, 2] }]);
    scene["weather"] = json!({ "rain": 0.2 });
    // A snapshot on every tick, so that a late tick shows as a gap between them.
    scene["world"]["snapshot_rate"] = json!(60);
    scene
}

/// Water that covers the floor to a tenth of the room's height, with about two particles for each body.
pub fn water(count: usize) -> Value {
    let [width, height] = size_for(count);
    json!([{ "position": [width / 2.0, height / 20.0], "size": [width, height / 10.0], "spacing": 0.2 }])
}

/// A heap in water, in which two teams of bots play.
pub fn game(count: usize, random: &mut Rng) -> Value {
    let (mut scene, [width, height]) = (room(count, random), size_for(count));
    let team = |name, x| json!({ "name": name, "color": name, "bot": { "ball": "body 0", "target": [x, 1] } });
    scene["teams"] = json!([team("red", width), team("blue", 0.0)]);
    scene["avatar"] =
        json!({ "shape": { "circle": 0.5 }, "position": [width / 2.0, 0.8 * height], "steer": { "ball": 30 } });
    (scene["match"], scene["liquids"]) = (json!({ "seconds": 180 }), water(count));
    scene
}

pub fn as_toml(scene: &Value) -> String {
    toml::to_string(scene).unwrap()
}
