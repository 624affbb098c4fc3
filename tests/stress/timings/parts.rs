//! Scenes that lean on one part. In each, that part grows with the bodies, so a step that multiplies the two shows.

use fastrand::Rng;
use serde_json::{Value, json};

use super::inputs::{heap, place, size_for, water};

type Build = fn(usize, &mut Rng) -> Value;

/// The most entries in a scene's shorter lists.
const MOST_PARTS: usize = 256;

pub const ALL: [(&str, Build); 18] = [
    ("Only a heap", heap),
    ("Every body named, and reporting its contacts", reporters),
    ("Every body roped to the next", ropes),
    ("Every body on a spring from one hub", hub),
    ("Every body fixed on one spot", fixed_on_one_spot),
    ("Every body on a mover", movers),
    ("Bodies that fall out and are removed", falling_out),
    ("Bodies that fall out and come back", coming_back),
    ("A sensor for 40 bodies", sensors),
    ("A touch trigger for 40 bodies", triggers),
    ("A pushing jet for 40 bodies", jets),
    ("A knot of cloth for each body", cloth),
    ("Five dots for each body", dots),
    ("Snow on shelves", snow),
    ("Two particles of water for each body", flooded),
    ("Every body geared to the next", gears),
    ("Eight bodies that attract", attractors),
    ("Every body breakable, and with static friction", breakable),
];

/// A heap with each body changed.
fn each(count: usize, random: &mut Rng, mut change: impl FnMut(usize, &mut Value, &mut Rng)) -> Value {
    let mut scene = heap(count, random);
    (0..count).for_each(|index| change(index, &mut scene["bodies"][index], random));
    scene
}

/// One part for 40 bodies, each with its number and a place across the room.
fn some(count: usize, random: &mut Rng, part: impl Fn(usize, f64) -> Value) -> Vec<Value> {
    (0..MOST_PARTS.min(count / 40)).map(|index| part(index, size_for(count)[0] * random.f64())).collect()
}

fn reporters(count: usize, random: &mut Rng) -> Value {
    each(count, random, |index, body, _| {
        (body["name"], body["report_contacts"]) = (json!(format!("body {index}")), json!(true));
    })
}

fn ropes(count: usize, random: &mut Rng) -> Value {
    let mut scene = heap(count, random);
    scene["joints"] = (1..count).map(|b| json!({ "kind": "rope", "a": b - 1, "b": b })).collect();
    scene
}

fn hub(count: usize, random: &mut Rng) -> Value {
    let mut scene = heap(count, random);
    scene["bodies"][0]["fixed"] = json!(true);
    scene["joints"] = (1..count).map(|b| json!({ "kind": "spring", "a": 0, "b": b })).collect();
    scene
}

fn fixed_on_one_spot(count: usize, random: &mut Rng) -> Value {
    each(count, random, |_, body, _| (body["position"], body["fixed"]) = (json!([5, 5]), json!(true)))
}

fn movers(count: usize, random: &mut Rng) -> Value {
    each(count, random, |_, body, random| {
        body["movers"] = json!([{ "orbit": { "radii": [0.2, 0.2], "period": 1.0 + random.f64() } }]);
    })
}

fn falling_out(count: usize, random: &mut Rng) -> Value {
    let mut scene = heap(count, random);
    scene["world"]["boundary"] = json!("remove");
    // A taller heap falls faster, so that the same share of it is left at each tick.
    scene["world"]["gravity"] = json!([0, -0.15 * size_for(count)[1]]);
    scene
}

fn coming_back(count: usize, random: &mut Rng) -> Value {
    let mut scene = heap(count, random);
    scene["world"]["boundary"] = json!("wrap");
    scene
}

fn sensors(count: usize, random: &mut Rng) -> Value {
    let mut scene = heap(count, random);
    let sensor = |_, x| json!({ "shape": { "box": [1, 2] }, "position": [x, 2], "fixed": true, "sensor": true });
    scene["bodies"].as_array_mut().unwrap().extend(some(count, random, sensor));
    scene
}

fn triggers(count: usize, random: &mut Rng) -> Value {
    let teams = MOST_PARTS.min(count / 40);
    let mut scene = each(count, random, |index, body, _| body["tag"] = json!(format!("team {}", index % teams)));
    scene["counters"] = some(count, random, |team, _| json!({ "name": format!("score {team}") })).into();
    let trigger = |team, _| {
        let add = json!({ "add": { "counter": format!("score {team}"), "amount": 1 } });
        json!({ "when": { "touch": { "body": format!("team {team}") } }, "do": [add] })
    };
    scene["triggers"] = some(count, random, trigger).into();
    scene
}

fn jets(count: usize, random: &mut Rng) -> Value {
    let (mut scene, [_, height]) = (heap(count, random), size_for(count));
    let spray = json!({
        "rate": 40, "life": [2, 3], "radius": [0.1, 0.1], "colors": ["aqua"], "speed": [4, 6], "angle": -1, "gravity_scale": 1,
    });
    let jet = |_, x| json!({ "position": [x, height / 2.0 + 2.0], "push": 5, "sprays": [spray] });
    scene["emitters"] = some(count, random, jet).into();
    scene
}

fn cloth(count: usize, random: &mut Rng) -> Value {
    let (mut scene, [width, height]) = (heap(count, random), size_for(count));
    let side = (count.min(40_000) as f64).sqrt() as usize;
    let pins = json!([{ "knot": [0, 0], "to": [side - 1, 0] }]);
    let (position, size) = ([width / 3.0, height], [width / 3.0, 0.6 * height]);
    scene["cloths"] = json!([{ "position": position, "size": size, "knots": [side, side], "pins": pins }]);
    scene
}

fn dots(count: usize, random: &mut Rng) -> Value {
    let (mut scene, [width, height]) = (heap(count, random), size_for(count));
    let side = (5.0 * count.min(40_000) as f64).sqrt() as usize;
    let (position, size) = ([width / 2.0, 0.6 * height], [0.7 * height; 2]);
    scene["dots"] = json!([{ "rows": vec!["#".repeat(side); side], "position": position, "size": size }]);
    scene
}

fn snow(count: usize, random: &mut Rng) -> Value {
    let mut scene = each(count, random, |index, body, _| {
        body["fixed"] = json!(index % 7 == 0 && place(index, count)[1] > 3.0);
    });
    scene["weather"] = json!({ "snow": 1, "ground_snow": [0.5] });
    scene
}

fn flooded(count: usize, random: &mut Rng) -> Value {
    let mut scene = heap(count, random);
    scene["liquids"] = water(count);
    scene
}

fn gears(count: usize, random: &mut Rng) -> Value {
    let mut scene = heap(count, random);
    scene["joints"] = (1..count).map(|b| json!({ "kind": "gear", "a": b - 1, "b": b, "ratio": -1 })).collect();
    scene
}

fn attractors(count: usize, random: &mut Rng) -> Value {
    let mut scene = each(count, random, |index, body, _| body["attracts"] = json!(index % count.div_ceil(8) == 0));
    scene["world"]["gravitation"] = json!(1);
    scene
}

fn breakable(count: usize, random: &mut Rng) -> Value {
    each(count, random, |_, body, _| (body["break_impulse"], body["static_friction"]) = (json!(50), json!(0.8)))
}
