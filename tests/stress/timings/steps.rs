//! The step, on one thread: of each built-in scene, and of scenes that hold many of one part.

use std::time::Instant;

use ballroom_protocol::{PlayerId, scene::Scene};
use ballroom_world::{Actor, Setup, World};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Bench, milliseconds_since, parts, print_growth};
use crate::scores::{Scores, rounded};

/// Bodies. More, made small enough to fit, would cross many times their own width in a tick, which is another test.
const LARGEST_CROWD: u32 = 50_000;

#[derive(Deserialize)]
struct Report {
    step_ms: Step,
}

#[derive(Deserialize)]
struct Step {
    mean: f64,
}

fn step(bench: &Bench, scene: &str, ticks: &str) -> Step {
    let report = bench.simulate(&[scene, "--ticks", ticks, "--threads", "1", "--json"]);
    serde_json::from_slice::<Report>(&report).unwrap().step_ms
}

pub fn of_scenes(bench: &Bench, scores: &Scores) {
    scores.table(&["Scene", "Step, ms", "With ten times its crowd", "Growth"]);
    for name in ballroom_world::builtin_names() {
        let usual = step(bench, name, "180").mean;
        let scene = ballroom_world::builtin_scene(name).unwrap();
        let larger = tenfold(scene.clone());
        if larger == scene || larger.fills.iter().any(|fill| fill.count > LARGEST_CROWD) {
            scores.row(&[name, &rounded(usual), "", ""]);
        } else {
            let file = bench.write("tenfold.json", serde_json::to_vec(&larger).unwrap());
            print_growth(scores, name, [usual, step(bench, &file, "180").mean], &[]);
        }
    }
}

/// Ten times the fills, knots and dots, in the same space.
fn tenfold(mut scene: Scene) -> Scene {
    let side = 10f32.sqrt();
    let finer = |count: usize| (0..(count as f32 * side) as usize).map(move |index| (index as f32 / side) as usize);
    for fill in &mut scene.fills {
        (fill.count, fill.body.shape) = (10 * fill.count, fill.body.shape.scaled(side.recip()));
    }
    for cloth in &mut scene.cloths {
        let pinned = cloth.pins.iter_mut().flat_map(|pin| pin.to.iter_mut().chain([&mut pin.knot]));
        pinned.for_each(|knot| *knot = knot.map(|place| (place as f32 * side) as u32));
        cloth.knots = cloth.knots.map(|count| ((count - 1) as f32 * side) as u32 + 1);
    }
    for dots in &mut scene.dots {
        let widen = |row: Vec<char>| finer(row.len()).map(|column| row[column]).collect();
        dots.rows = finer(dots.rows.len()).map(|row| widen(dots.rows[row].chars().collect())).collect();
    }
    scene
}

pub fn of_parts(bench: &Bench, scores: &Scores) {
    bench.start_table(scores, "Step of a scene with", &["Loading, ms", "Slowest command, ms"]);
    for (name, build) in parts::ALL {
        let scenes = bench.sizes.map(|count| build(count, &mut bench.random()));
        let files = [0, 1].map(|size| bench.write(&format!("part-{size}.json"), scenes[size].to_string()));
        let steps = files.each_ref().map(|file| step(bench, file, "120").mean);
        let started = Instant::now();
        bench.simulate(&[&files[1], "--ticks", "0"]);
        let loading = milliseconds_since(started);
        print_growth(scores, name, steps, &[&rounded(loading), &slowest_command(&scenes[1])]);
    }
}

/// Of the commands that can touch everything, the one that takes longest together with the step after it.
fn slowest_command(scene: &Value) -> String {
    let mut world = World::new(&Scene::deserialize(scene).unwrap(), Setup::default()).unwrap();
    (0..20).for_each(|_| world.step());
    let (size, first) = (world.size(), world.body_states()[0].id);
    let commands = [
        json!({ "type": "cut", "from": [0, 0.2 * size[1]], "to": [size[0], 0] }),
        json!({ "type": "undo" }),
        json!({ "type": "edit", "id": first, "mass": 2 }),
        json!({ "type": "remove", "id": first }),
        json!({ "type": "undo" }),
        json!({ "type": "tune", "gravity": [0, 5] }),
        json!({ "type": "clear" }),
    ];
    let timed = commands.iter().filter_map(|json| {
        // A save or a rewind's copy shares the world's tables, which a change must then copy.
        let (_shared, started) = (world.snapshot(), Instant::now());
        world.apply(Actor::host(PlayerId(1)), &Deserialize::deserialize(json).unwrap()).ok()?;
        world.step();
        Some((milliseconds_since(started), json["type"].as_str()?))
    });
    let (milliseconds, name) = timed.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    format!("{} (`{name}`)", rounded(milliseconds))
}
