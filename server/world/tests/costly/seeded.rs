//! Costly cases that are drawn from a seed.

use fastrand::Rng;
use serde_json::{Value, json};

use super::{Case, MIDDLE, SIDE, Step, body, case, chequers, scribble, spawn, star, with};

/// A mixture of a few costly parts and commands. Each part has up to `most_vertices`; at 60,000, some reach a limit.
pub fn generated(seed: u64, most_vertices: usize) -> Case {
    let dice = &mut Dice(Rng::with_seed(seed));
    let boundary = dice.one_of(&["bounce", "bounce", "wrap", "respawn", "remove"]);
    let world = json!({"size": [SIDE, SIDE], "boundary": boundary, "gravity": [0, dice.one_of(&[0, -10, -1000])]});
    let mut scene = json!({"world": world, "bodies": []});
    for _ in 0..dice.0.u8(1..4) {
        dice.add_part(&mut scene, most_vertices);
    }
    if dice.0.u8(..3) == 0 {
        dice.add_water(&mut scene, most_vertices);
    }
    if dice.0.u8(..4) == 0 {
        dice.add_game(&mut scene, most_vertices);
    }
    let steps = (0..dice.0.u8(..4)).flat_map(|_| dice.steps(most_vertices / 300));
    // A match begins with a countdown, in which nothing moves.
    let start = [Step::Ticks(1), Step::Host(json!({"type": "match", "do": "start"}))];
    let start = start.into_iter().filter(|_| !scene["teams"].is_null());
    let steps = start.chain(steps).collect();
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
        match self.0.u8(..15) {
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
                let (joint, hub) = (self.joint(), self.0.bool());
                let between = |b| with(&joint, json!({"a": if hub { first } else { b - 1 }, "b": b}));
                scene["joints"] = (first + 1..first + count).map(between).collect();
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
            11 => {
                let (attractors, mass) = (self.count(count), self.one_of(&[1.0, 1e9]));
                bodies[..attractors]
                    .iter_mut()
                    .for_each(|body| *body = with(body, json!({"attracts": true, "mass": mass})));
                scene["world"]["gravitation"] = json!(self.one_of(&[1e-3, 1e3]));
            }
            12 | 13 if vertices <= 64 => bodies.iter_mut().for_each(|body| body["break_impulse"] = json!(1e-6)),
            _ => {}
        }
        scene["bodies"].as_array_mut().unwrap().append(&mut bodies);
    }

    /// A joint without its bodies.
    fn joint(&mut self) -> Value {
        let mut kinds = Vec::from(["hinge", "spring", "weld", "rope"].map(|kind| json!({"kind": kind})));
        kinds.push(json!({"kind": "pulley", "over": [[1, 31], [31, 31]]}));
        kinds.push(json!({"kind": "gear", "ratio": self.one_of(&[0.001, -1.0, 1000.0])}));
        with(&self.one_of(&kinds), json!({"break_force": self.one_of(&[None, None, Some(0.001), Some(1e3)])}))
    }

    /// Up to three particles for each vertex, in blocks that may overlap, and perhaps taps and drains.
    fn add_water(&mut self, scene: &mut Value, most_vertices: usize) {
        // At the finest, the grid takes half of a visitor's memory.
        let finest = 0.03 * (60_000.0 / most_vertices as f32).sqrt();
        let (spacing, particles) =
            (self.one_of(&[finest, 0.1, 1.0]), 3 * most_vertices / self.one_of(&[1, 1, 10, 1_000]));
        let blocks = self.one_of(&[1, 16, 256]).min(particles);
        let side = ((particles / blocks).isqrt() as f32 * spacing).min(SIDE - 2.0);
        let (spread, density) = (self.one_of(&[0.0, SIDE - 2.0 - side]), self.one_of(&[1e-6, 2.0, 1e6]));
        let speed = self.one_of(&[0.0, 140.0]);
        let block = |_| {
            let (position, velocity) = (self.near_middle(spread), [0, 1].map(|_| speed * (2.0 * self.0.f32() - 1.0)));
            json!({"position": position, "size": [side, side], "spacing": spacing, "density": density, "velocity": velocity})
        };
        scene["liquids"] = (0..blocks).map(block).collect();
        if self.0.bool() {
            let (width, velocity) = (self.one_of(&[0.1, SIDE]), self.one_of(&[[0, -3], [140, 140]]));
            let taps = self.count((most_vertices / 200).min(256));
            let tap = |_| json!({"position": self.near_middle(SIDE - 1.0), "width": width, "velocity": velocity});
            scene["taps"] = (0..taps).map(tap).collect();
        }
        if self.0.bool() {
            let size = self.one_of(&[0.01, 4.0]);
            let drains = 0..self.count(256);
            scene["drains"] =
                drains.map(|_| json!({"position": self.near_middle(side), "size": [size, size]})).collect();
        }
    }

    /// Teams with bots, and rules that set each other off.
    fn add_game(&mut self, scene: &mut Value, most_vertices: usize) {
        let ball = json!({"name": "ball", "shape": {"circle": 0.4}, "position": MIDDLE, "velocity": [50, 0]});
        scene["bodies"].as_array_mut().unwrap().push(ball);
        let avatar = json!({"tag": "it", "steer": {"ball": 1000}, "kick": {"speed": 100, "reach": 20}});
        scene["avatar"] = with(&body(self.shape(most_vertices / 20).0, MIDDLE), avatar);
        let team =
            |index| json!({"name": format!("team {index}"), "color": "red", "bot": {"ball": "ball", "target": [1, 1]}});
        scene["teams"] = (0..self.one_of(&[1, 2, 8])).map(team).collect();
        scene["match"] = json!({"pause": 0, "score": self.one_of(&[None, Some(1)])});
        (scene["counters"], scene["absent"]) = (json!([{"name": "count", "by_player": true}]), json!(["it", "shard"]));
        let causes = [
            json!({"every": 0.01}),
            json!({"touch": {"body": "it"}}),
            json!({"match": self.one_of(&["start", "kickoff", "score", "end"])}),
            json!({"reach": {"counter": "count", "value": 1}}),
            json!({"break": "it"}),
            json!({"rest": "it"}),
            json!({"strike": "it"}),
        ];
        let actions = [
            json!("kickoff"),
            json!("rebuild"),
            json!({"score": "team 0"}),
            json!({"win": "team 0"}),
            json!({"add": {"counter": "count"}}),
            json!({"set": {"counter": "count", "value": 0}}),
            json!({"move": {"body": "it", "to": MIDDLE}}),
            json!({"color": {"body": "it", "to": "blue"}}),
            json!({"respawn": "it"}),
            json!({"remove": self.one_of(&["shard", "team 0"])}),
            json!({"report": "it"}),
        ];
        let (kinds, triggers) = (self.count(6), self.count(256));
        let actions: Vec<Value> = (0..kinds).map(|_| self.one_of(&actions)).collect();
        let trigger = |_| {
            let chosen = Value::from_iter((0..self.count(16)).map(|_| self.one_of(&actions)));
            json!({"when": self.one_of(&causes), "do": chosen})
        };
        scene["triggers"] = (0..triggers).map(trigger).collect();
    }

    fn steps(&mut self, most_repeats: usize) -> Vec<Step> {
        let ((shape, _), at, times) = (self.shape(250), self.near_middle(0.5), self.count(most_repeats));
        let spawn = spawn(&self.moving_body(&shape, 0.0, 0.0));
        let (undo, id) = (json!({"type": "undo"}), self.0.u32(..3));
        let (bodies, joint) = (Vec::from_iter(0..self.count(5 * most_repeats)), self.joint());
        let joints = Value::from_iter(bodies.iter().take(500).map(|b| with(&joint, json!({"a": 0, "b": b + 1}))));
        let resize = |scale| json!({"type": "transform", "bodies": bodies, "scale": scale, "turn": 1, "about": MIDDLE});
        let round = match self.0.u8(..15) {
            0 => vec![spawn],
            1 => vec![spawn, undo],
            2 => vec![json!({"type": "edit", "id": id, "shape": shape})],
            3 => vec![json!({"type": "remove", "id": id}), undo],
            4 => vec![json!({"type": "pin", "at": at}), json!({"type": "rope", "from": at, "to": [1, 30]})],
            5 => vec![json!({"type": "cut", "from": [0, 0], "to": [SIDE, SIDE]}), undo],
            6 => vec![json!({"type": "firework", "at": at}), json!({"type": "tap", "at": at})],
            7 => vec![json!({"type": "pour", "at": at, "velocity": [0, -140]}), json!({"type": "soak", "at": at})],
            8 => vec![json!({"type": "duplicate", "bodies": bodies, "by": [0, 0]})],
            9 => vec![resize(0.5), resize(2.0)],
            10 => vec![json!({"type": "join", "joints": joints})],
            11 => vec![
                json!({"type": "delete", "bodies": bodies}),
                undo,
                json!({"type": "redo"}),
                json!({"type": "undo"}),
            ],
            12 => vec![
                json!({"type": "edit", "id": id, "attracts": true, "mass": 1e9}),
                json!({"type": "tune", "gravitation": 1}),
            ],
            13 => vec![json!({"type": "match", "do": "start"}), json!({"type": "act", "do": ["kickoff"]})],
            _ => vec![json!({"type": "spell", "rows": vec!["#".repeat(200); 200]})],
        };
        let sender = if self.0.bool() { Step::Host } else { Step::Guest };
        let mut steps = vec![Step::Host(json!({"type": self.one_of(&["pause", "resume"])}))];
        steps.extend(round.iter().cycle().take(times * round.len()).cloned().map(sender));
        steps.extend([Step::Host(json!({"type": "resume"})), Step::Ticks(2)]);
        steps
    }
}
