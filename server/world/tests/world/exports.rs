//! A room that is exported and loaded again is the same room.

use ballroom_protocol::{PlayerId, frame::Frame, prop::Prop};
use ballroom_world::builtin_names;
use serde_json::{Value, json};

use crate::{soak, support::*};

fn exported(play: &Play) -> Play {
    Play::toml(&serde_json::to_string(&play.world.to_scene()).unwrap())
}

/// Equal, but for rounding.
fn assert_alike(place: &str, before: &Value, after: &Value, tolerance: f64) {
    match (before, after) {
        (Value::Array(before), Value::Array(after)) if before.len() == after.len() => {
            let pairs = before.iter().zip(after).enumerate();
            pairs.for_each(|(index, (a, b))| assert_alike(&format!("{place}[{index}]"), a, b, tolerance));
        }
        (Value::Object(before), Value::Object(after)) => {
            for key in before.keys().chain(after.keys().filter(|key| !before.contains_key(*key))) {
                // A joint's second anchor is left out if it is exactly the first.
                let [a, b] =
                    [before, after].map(|table| table.get(key).or(table.get("anchor").filter(|_| key == "anchor_b")));
                assert_alike(&format!("{place}.{key}"), a.unwrap_or_default(), b.unwrap_or_default(), tolerance);
            }
        }
        (Value::Number(a), Value::Number(b)) if (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() <= tolerance => {}
        _ => assert!(before == after, "{place} was {:.200}, and is {:.200}", before.to_string(), after.to_string()),
    }
}

/// What a viewer is sent, without ids, and without what passes in a moment: rockets, flames, and fleeing dots.
fn picture(play: &mut Play) -> Value {
    let Frame { ids, looks, positions, angles, props, points, .. } = play.world.frame();
    let place = |body: Option<_>| body.map(|id| ids.binary_search(&id).unwrap());
    let lasting = props.iter().filter_map(|(id, prop)| match &**prop {
        Prop::Firework(_) | Prop::Contacts | Prop::Cells(_) => None,
        Prop::Joint(joint) => {
            let ends = [joint.a, joint.b].map(|end| json!([place(end.body), end.at]));
            Some(json!(["joint", joint.kind, joint.length, joint.color, ends]))
        }
        Prop::Label(label) => Some(json!(["label", label.text, label.color, place(label.body)])),
        Prop::Emitter(emitter) => {
            Some(json!(["emitter", emitter.sprays, emitter.runs.iter().any(|(_, ended)| ended.is_none())]))
        }
        Prop::Liquid(liquid) => Some(json!(["liquid", liquid])),
        Prop::Dots(dots) => Some(json!(["dots", dots, points[id].len()])),
        other => Some(json!([json!(other)["type"], other, points.get(id)])),
    });
    let mut lasting: Vec<Value> = lasting.collect();
    lasting.sort_by_key(|prop| prop[0].to_string());
    let shapes: Vec<_> =
        looks.iter().map(|look| json!([look.color, look.fixed, look.sensor, look.untouchable])).collect();
    json!({ "looks": shapes, "positions": positions, "angles": angles, "props": lasting })
}

fn assert_survives(name: &str, play: &mut Play) {
    let (scene, shown) = (json!(play.world.to_scene()), picture(play));
    for mut again in [exported(play), play.restored()] {
        assert_alike(name, &scene, &json!(again.world.to_scene()), 1e-4);
        // Figures come on with the first step, so they have a test of their own.
        if scene.get("figure").is_none() {
            assert_alike(name, &shown, &picture(&mut again), 1e-4);
        }
    }
}

#[test]
fn every_scene_survives_fresh_and_after_play_and_building() {
    for name in builtin_names() {
        assert_survives(name, &mut Play::builtin(name));

        let mut play = soak::soak(name, 90);
        let [width, height] = play.world.size();
        let wall = json!({"chain": {"points": [[0, 0], [1, 0.5], [2, 0.2], [3, 1]], "radius": 0.1}});
        play.send(ANN, json!({"type": "spawn", "body": {"shape": wall, "position": [1, 1], "fixed": true}}));
        play.send(HOST, json!({"type": "cut", "from": [0, 0.6 * height], "to": [0.6 * width, 0.7 * height]}));
        play.send(HOST, json!({"type": "tune", "gravity": [1, -5], "wind": [2, 0], "overlays": {"velocities": true}}));
        (1..=soak::PLAYERS).for_each(|player| play.world.leave(PlayerId(player)));
        // Long enough for a flipper that was held to fall back.
        play.ticks(20);
        assert_survives(name, &mut play);
    }
}

#[test]
fn extras_stroll_on_from_where_they_were() {
    let mut play = Play::builtin("skeleton");
    play.run(3.0);
    let agains = [exported(&play), play.restored()];
    play.ticks(10);
    assert_eq!(play.world.to_scene().figure.map(|figure| figure.state.is_empty()), Some(false));
    for mut again in agains {
        again.ticks(10);
        assert_alike("skeleton", &picture(&mut play)["positions"], &picture(&mut again)["positions"], 0.02);
    }
}

#[test]
fn a_score_and_a_tear_survive() {
    let mut play = Play::toml(
        "world.size = [16, 9]
         counters = [{ name = 'beats' }]
         triggers = [{ when.every = 0.1, do = [{ add = { counter = 'beats', amount = 2 } }] }]
         cloths = [{ position = [4, 8], size = [4, 4], knots = [9, 9], pins = [{ knot = [0, 0], to = [8, 0] }] }]",
    );
    play.send(HOST, json!({"type": "cut", "from": [3, 6.2], "to": [6.2, 6.2]}));
    play.run(0.5);
    let mut again = exported(&play);
    assert_eq!(again.counter("beats"), 10);
    assert_eq!(again.world.to_scene().cloths[0].state.as_ref().unwrap().broken.len(), 5);
    play.run(0.5);
    again.run(0.5);
    assert_alike("cloth", &picture(&mut play), &picture(&mut again), 1e-3);
}
