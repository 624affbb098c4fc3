//! Legal but costly input: some known cases, and any number of seeded ones. `tests/stress` sends the same to a server.

#[path = "seeded.rs"]
mod seeded;

use serde_json::{Value, json};

pub use self::seeded::generated;

/// A scene, and what is then done in its room.
pub struct Case {
    pub name: String,
    pub scene: Value,
    pub steps: Vec<Step>,
}

pub enum Step {
    /// A command from the host, which may be `pause` or `resume`.
    Host(Value),
    Guest(Value),
    /// Time passes, unless the room is paused.
    Ticks(u32),
}

const SIDE: f32 = 32.0;
const MIDDLE: [f32; 2] = [SIDE / 2.0; 2];

fn case(name: &str, mut scene: Value, mut steps: Vec<Step>) -> Case {
    if scene["world"].is_null() {
        scene["world"] = json!({"size": [SIDE, SIDE]});
    }
    steps.push(Step::Ticks(4));
    Case { name: name.to_owned(), scene, steps }
}

fn body(shape: Value, position: [f32; 2]) -> Value {
    json!({"shape": shape, "position": position})
}

/// An object with more keys.
fn with(object: &Value, more: Value) -> Value {
    Value::Object([object, &more].into_iter().flat_map(|keys| keys.as_object().unwrap().clone()).collect())
}

fn fixed(shape: Value) -> Value {
    json!({"shape": shape, "position": MIDDLE, "fixed": true})
}

fn around(count: usize, radius: impl Fn(usize) -> f32) -> Vec<[f32; 2]> {
    let point = |index| {
        let (sine, cosine) = (std::f32::consts::TAU * index as f32 / count as f32).sin_cos();
        [cosine * radius(index), sine * radius(index)]
    };
    (0..count).map(point).collect()
}

pub fn star(corners: usize, radius: f32) -> Value {
    json!({"polygon": around(corners, |index| radius * if index % 2 == 0 { 1.0 } else { 0.3 })})
}

pub fn chequers(side: usize, cell: f32) -> Value {
    let rows: Vec<String> = (0..side).map(|row| ["#.", ".#"][row % 2].repeat(side / 2)).collect();
    json!({"bitmap": {"rows": rows, "cell": cell}})
}

/// A chain that wobbles round a circle; with a large `wobble`, it crosses the whole disc again and again.
pub fn scribble(points: usize, radius: f32, wobble: f32) -> Value {
    json!({"chain": {"points": around(points, |index| radius * (1.0 - wobble * (index % 2) as f32)), "radius": 0.01}})
}

fn gas(count: usize, radius: f32) -> Value {
    let ball = body(json!({"circle": radius}), [1.0, 1.0]);
    let fill = json!({"count": count, "size": [1.9, 1.9], "speed": [150, 200], "body": ball});
    json!({"world": {"size": [2, 2], "gravity": [0, 0]}, "fills": [fill]})
}

fn fill(count: usize, radius: f32) -> Value {
    json!({"count": count, "size": [SIDE - 2.0, SIDE - 2.0], "body": body(json!({"circle": radius}), MIDDLE)})
}

fn spawn(body: &Value) -> Value {
    json!({"type": "spawn", "body": body})
}

/// Each of these once aborted a server or froze a room.
pub fn known() -> Vec<Case> {
    let ball = body(json!({"circle": 0.5}), MIDDLE);
    let guests = |count, shape| (0..count).map(|_| Step::Guest(spawn(&body(Value::clone(&shape), MIDDLE)))).collect();
    let breeder = json!({"when": {"every": 0.01}, "do": vec![json!({"spawn": {"body": ball}}); 16]});
    let pulley = json!({"kind": "pulley", "a": 0, "b": 1, "over": [[1, 31], [31, 31]]});
    let edit = |tick: u32| Step::Host(json!({"type": "edit", "id": 0, "angle": tick}));
    let paused_edits = [Step::Host(json!({"type": "pause"}))].into_iter().chain((0..200).map(edit)).collect();
    vec![
        case("three loose bitmaps", json!({"bodies": vec![body(chequers(256, 0.05), MIDDLE); 3]}), vec![]),
        case(
            "a fill over a bitmap",
            json!({"bodies": [fixed(chequers(256, 0.12))], "fills": [fill(20_000, 0.02)]}),
            vec![],
        ),
        case(
            "a fill over a chain",
            json!({"bodies": [fixed(scribble(10_000, 15.0, 2.0))], "fills": [fill(20_000, 0.02)]}),
            vec![],
        ),
        case("ten stars on one spot", json!({}), guests(10, star(256, 3.0))),
        case("thirty loops on one spot", json!({}), guests(30, scribble(48, 2.0, 0.1))),
        case("triggers that spawn for ever", json!({"triggers": vec![breeder; 256]}), vec![Step::Ticks(6)]),
        case("20,000 pulleys on one body", json!({"bodies": vec![&ball; 2], "joints": vec![pulley; 20_000]}), vec![]),
        case("edits in a pause", json!({"bodies": [fixed(chequers(128, 0.1))]}), paused_edits),
    ]
}

/// So did these, in which all the cost is the engine's or the water's. They take too long for the short run.
pub fn known_dense() -> Vec<Case> {
    let ball = body(json!({"circle": 0.5}), MIDDLE);
    vec![
        case("25,000 fast balls of 1 mm", gas(25_000, 0.001), vec![]),
        case("5,000 fast balls of 2 mm", gas(5_000, 0.002), vec![]),
        case("two loose bitmaps", json!({"bodies": vec![body(chequers(256, 0.05), MIDDLE); 2]}), vec![]),
        case("25,000 balls on one spot", json!({"bodies": vec![&ball; 25_000]}), vec![]),
        case("water crushed in large boxes", crushed(json!({"box": [SIDE - 0.01, SIDE - 0.01]}), 0.0), vec![]),
        case("water crushed in a ring of octagons", crushed(json!({"polygon": around(8, |_| 3.0)}), 1.5), vec![]),
        case("10,000 dry boxes between two drops", between_drops(json!({"box": [90, 90]}), 10_000), vec![]),
        case("300 zigzags between two drops", between_drops(zigzag(), 300), vec![]),
        case("256 wide taps", wide_taps(), vec![]),
        case("long lines in a shallow pool", lines_in_water(), vec![]),
    ]
}

/// Taps whose mouths lie almost wholly outside the room.
fn wide_taps() -> Value {
    let tap = |index| json!({"position": [5 + 2 * index, 0.05], "width": 700, "velocity": [10, 0]});
    let settings = json!({"position": [0, 0], "size": [0, 0], "spacing": 0.01});
    json!({"world": {"size": [700, 0.1]}, "liquids": [settings], "taps": Value::from_iter((0..256).map(tap))})
}

/// A quarter of a million particles on one spot, inside twelve heavy bodies that pass through each other.
fn crushed(shape: Value, spread: f32) -> Value {
    let heavy = |[x, y]: [f32; 2]| {
        let position = [MIDDLE[0] + x, MIDDLE[1] + y];
        json!({"shape": shape, "position": position, "layer": 1, "ignores": [1], "density": 1e6})
    };
    let liquid = json!({"position": MIDDLE, "size": [3.1, 3.1], "spacing": 0.1});
    let bodies = Value::from_iter(around(12, |_| spread).into_iter().map(heavy));
    json!({"world": {"size": [SIDE, SIDE], "gravity": [0, 0]}, "liquids": vec![liquid; 256], "bodies": bodies})
}

/// Dry scenery over most of a large grid, with a little water in two corners.
fn between_drops(shape: Value, count: usize) -> Value {
    let liquids = [0.5, 109.0].map(|at| json!({"position": [at, at], "size": [0.4, 0.4], "spacing": 0.1}));
    let scenery = json!({"shape": shape, "position": [55, 55], "fixed": true});
    json!({"world": {"size": [110, 110], "gravity": [0, 0]}, "liquids": liquids, "bodies": vec![scenery; count]})
}

/// A chain that starts in such a corner, and then crosses the room 200 times.
fn zigzag() -> Value {
    let point =
        |index: u8| [0.0, 0.01 * f32::from(index)].map(|up| up + if index.is_multiple_of(2) { 45.0 } else { -45.0 });
    json!({"chain": {"points": Value::from_iter([[-54.0; 2]].into_iter().chain((0..200).map(point)))}})
}

/// Pieces that cover no area, but cross 35,000 cells each.
fn lines_in_water() -> Value {
    let line = json!({"shape": {"segment": {"from": [0, 0], "to": [700, 0]}}, "position": [0, 0.05], "fixed": true});
    let liquid = json!({"position": [5, 0.05], "size": [1, 0.1], "spacing": 0.01});
    json!({"world": {"size": [700, 0.1]}, "liquids": [liquid], "bodies": vec![line; 10_000]})
}
