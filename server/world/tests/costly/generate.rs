//! Legal but costly input: some known cases, and any number of seeded ones. `tests/stress` sends the same to a server.

use fastrand::Rng;
use serde_json::{Value, json};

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
        case("edits in a pause", json!({"bodies": [fixed(chequers(128, 0.1))]}), paused_edits),
    ]
}

/// So did these, in which all the cost is the engine's. They take too long for the short run.
pub fn known_dense() -> Vec<Case> {
    let ball = body(json!({"circle": 0.5}), MIDDLE);
    vec![
        case("25,000 fast balls of 1 mm", gas(25_000, 0.001), vec![]),
        case("5,000 fast balls of 2 mm", gas(5_000, 0.002), vec![]),
        case("two loose bitmaps", json!({"bodies": vec![body(chequers(256, 0.05), MIDDLE); 2]}), vec![]),
        case("25,000 balls on one spot", json!({"bodies": vec![&ball; 25_000]}), vec![]),
    ]
}

/// A mixture of a few costly parts and commands. Each part has up to `most_vertices`; at 60,000, some reach a limit.
pub fn generated(seed: u64, most_vertices: usize) -> Case {
    let dice = &mut Dice(Rng::with_seed(seed));
    let boundary = dice.one_of(&["bounce", "bounce", "wrap", "respawn", "remove"]);
    let world = json!({"size": [SIDE, SIDE], "boundary": boundary, "gravity": [0, dice.one_of(&[0, -10, -1000])]});
    let mut scene = json!({"world": world, "bodies": []});
    for _ in 0..dice.0.u8(1..4) {
        dice.add_part(&mut scene, most_vertices);
    }
    let steps = (0..dice.0.u8(..4)).flat_map(|_| dice.steps(most_vertices / 300)).collect();
    case(&format!("seed {seed}"), scene, steps)
}

struct Dice(Rng);

impl Dice {
    fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.u32(..choices.len() as u32) as usize].clone()
    }

    /// From 1 to `most`, with each power of ten about as likely.
    fn count(&mut self, most: usize) -> usize {
        ((most as f32).powf(self.0.f32().sqrt()) as usize).clamp(1, most)
    }

    fn near_middle(&mut self, spread: f32) -> [f32; 2] {
        MIDDLE.map(|middle| middle + spread * (self.0.f32() - 0.5))
    }

    /// A shape, and how many vertices it has: at most about `most`.
    fn shape(&mut self, most: usize) -> (Value, usize) {
        let size = self.one_of(&[0.02, 0.5, 3.0]);
        let side = 2 * self.count((most.isqrt() / 2).min(128));
        let (corners, points) = (4 + 2 * self.count(126), 2 + self.count(most.min(9_998)));
        match self.0.u8(..6) {
            0 => (star(corners, size), corners),
            1 => (chequers(side, (2.0 * size / side as f32).max(0.001)), side * side),
            2 => (scribble(points, size.max(0.5), self.one_of(&[0.1, 1.9])), points),
            3 => (json!({"box": [4.0 * size, 0.002]}), 4),
            _ => (json!({"circle": size / 10.0}), 1),
        }
    }

    fn moving_body(&mut self, shape: &Value, spread: f32, speed: f32) -> Value {
        let mut body = body(shape.clone(), self.near_middle(spread));
        body["velocity"] = json!([0, 1].map(|_| speed * (2.0 * self.0.f32() - 1.0)));
        (body["tag"], body["spin"]) = (json!("it"), json!(speed * 7.0));
        body
    }

    fn add_part(&mut self, scene: &mut Value, most_vertices: usize) {
        let ((shape, vertices), speed) = (self.shape(most_vertices), self.one_of(&[0.0, 10.0, 140.0]));
        let (count, spread) =
            (self.count((most_vertices / vertices).clamp(1, most_vertices / 8)), self.one_of(&[0.0, 2.0, 24.0]));
        let (mut template, first) =
            (self.moving_body(&shape, spread, speed), scene["bodies"].as_array().unwrap().len());
        let mut bodies: Vec<Value> = (0..count).map(|_| self.moving_body(&shape, spread, speed)).collect();
        let spray =
            json!({"rate": 1, "life": [15, 15], "radius": [9, 9], "colors": ["red"], "speed": [1, 1], "drag": 0});
        match self.0.u8(..12) {
            0 => {
                (template["position"], bodies) = (json!(MIDDLE), Vec::new());
                scene["fills"] = json!([{"count": count, "size": [SIDE - 2.0, SIDE - 2.0], "body": template}]);
            }
            1 => {
                let key = self.one_of(&["fixed", "sensor", "report_contacts"]);
                bodies.iter_mut().for_each(|body| body[key] = json!(true));
            }
            2 => bodies.iter_mut().for_each(|body| body["movers"] = json!([{"turn": 100}, {"chase": 200}])),
            3 => {
                let (kind, hub) = (self.one_of(&["hinge", "spring", "weld", "rope"]), self.0.bool());
                let joint = |b| json!({"kind": kind, "a": if hub { first } else { b - 1 }, "b": b});
                scene["joints"] = (first + 1..first + count).map(joint).collect();
            }
            4 | 5 => {
                let actions = [
                    json!({"spawn": {"body": template}}),
                    json!({"respawn": "it"}),
                    json!({"remove": "it"}),
                    json!({"firework": MIDDLE}),
                    json!({"say": "x".repeat(300)}),
                ];
                let when = self.one_of(&[json!({"every": 0.01}), json!({"touch": {"body": "it"}})]);
                let actions: Vec<Value> = (0..self.count(16)).map(|_| self.one_of(&actions)).collect();
                let copies = self.count((20_000 / vertices).clamp(1, 256));
                (scene["triggers"], scene["absent"]) =
                    (json!(vec![json!({"when": when, "do": actions}); copies]), json!(["it"]));
            }
            6 => {
                let (cloths, size) = (self.count(256), self.one_of(&[0.5, 20.0]));
                let side = 1 + self.count((40_000 / cloths).isqrt() - 1);
                let cloth = json!({"position": [MIDDLE[0] - size / 2.0, MIDDLE[1] + size / 2.0], "size": [size, size], "knots": [side, side]});
                scene["cloths"] = json!(vec![cloth; cloths]);
            }
            7 => {
                let (side, size) = (self.count(447), self.one_of(&[0.5, 20.0]));
                scene["dots"] =
                    json!([{"rows": vec!["#".repeat(side); side], "position": MIDDLE, "size": [size, size]}]);
            }
            8 => {
                let every = self.one_of(&[json!(null), json!(0.34)]);
                let emitter = json!({"position": MIDDLE, "push": 100, "every": every, "sprays": [spray]});
                scene["emitters"] = json!(vec![emitter; self.count(256)]);
            }
            9 => {
                scene["overlays"] =
                    json!({"touches": true, "contacts": true, "cells": true, "velocities": true, "range": 99});
                scene["weather"] = json!({"snow": 1, "ground_snow": [16]});
            }
            10 => scene["avatar"] = template,
            _ => {}
        }
        scene["bodies"].as_array_mut().unwrap().append(&mut bodies);
    }

    fn steps(&mut self, most_repeats: usize) -> Vec<Step> {
        let ((shape, _), at, times) = (self.shape(250), self.near_middle(0.5), self.count(most_repeats));
        let spawn = spawn(&self.moving_body(&shape, 0.0, 0.0));
        let (undo, id) = (json!({"type": "undo"}), self.0.u32(..3));
        let round = match self.0.u8(..8) {
            0 => vec![spawn],
            1 => vec![spawn, undo],
            2 => vec![json!({"type": "edit", "id": id, "shape": shape})],
            3 => vec![json!({"type": "remove", "id": id}), undo],
            4 => vec![json!({"type": "pin", "at": at}), json!({"type": "rope", "from": at, "to": [1, 30]})],
            5 => vec![json!({"type": "cut", "from": [0, 0], "to": [SIDE, SIDE]}), undo],
            6 => vec![json!({"type": "firework", "at": at}), json!({"type": "tap", "at": at})],
            _ => vec![json!({"type": "spell", "rows": vec!["#".repeat(200); 200]})],
        };
        let sender = if self.0.bool() { Step::Host } else { Step::Guest };
        let mut steps = vec![Step::Host(json!({"type": self.one_of(&["pause", "resume"])}))];
        steps.extend(round.iter().cycle().take(times * round.len()).cloned().map(sender));
        steps.extend([Step::Host(json!({"type": "resume"})), Step::Ticks(2)]);
        steps
    }
}
