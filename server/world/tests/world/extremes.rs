//! Whatever the checks let in, however absurd, must leave a room that runs and can be saved.

use ballroom_world::{Setup, World, WorldLimits, parse_scene};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::*;

struct Dice(Rng);

impl Dice {
    fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())].clone()
    }

    /// Either an everyday value or one from the ends of a range.
    fn number(&mut self, least: f32, greatest: f32) -> f32 {
        let everyday = (0.1 + 3.0 * self.0.f32()).clamp(least, greatest);
        self.one_of(&[least, greatest, everyday, everyday, everyday])
    }

    fn vector(&mut self, greatest: f32) -> [f32; 2] {
        [self.number(-greatest, greatest), self.number(-greatest, greatest)]
    }

    /// About a third of a table's keys, added to `required`.
    fn some_of(&mut self, mut required: Value, optional: Value) -> Value {
        for (key, value) in optional.as_object().unwrap().iter().filter(|_| self.0.u8(..3) == 0) {
            required[key] = value.clone();
        }
        required
    }

    fn body(&mut self) -> Value {
        let size = self.number(0.001, 1e5);
        let shapes = [
            json!({"circle": size}),
            json!({"box": [size, self.number(0.001, 1e5)]}),
            json!({"segment": {"from": self.vector(1e5), "to": [0, 0]}}),
            json!({"polygon": [[1, 0], [0, size], [0.2, 0], [0, -1]]}),
            json!({"compound": [{"shape": {"circle": size}, "position": self.vector(1e5)}]}),
        ];
        let movers = [
            json!({"orbit": {"radii": self.vector(1e3), "period": self.number(0.01, 1e4)}}),
            json!({"glide": {"speed": self.number(-200.0, 200.0), "acceleration": self.number(-1e4, 1e4)}}),
            json!({"pulse": {"by": 0.9, "period": 0.05}}),
            json!({"turn": 100}),
        ];
        let required =
            json!({"shape": self.one_of(&shapes), "position": [self.number(0.0, 4.0), self.number(0.0, 4.0)]});
        let optional = json!({
            self.one_of(&["mass", "density"]): self.number(1e-6, 1e9), "movers": [self.one_of(&movers)],
            "velocity": self.vector(141.0), "spin": self.number(-1e3, 1e3), "angle": self.number(-1e6, 1e6),
            "force": self.vector(1e12), "torque": self.number(-1e12, 1e12), "gravity_scale": self.number(-100.0, 100.0),
            "drag": self.number(0.0, 1e4), "deceleration": self.number(0.0, 1e4),
            "restitution": 1, "friction": self.number(0.0, 100.0),
        });
        self.some_of(required, optional)
    }

    fn joint(&mut self) -> Value {
        let motor = json!({"speed": self.number(-200.0, 200.0), "strength": self.number(0.0, 1e12)});
        let kinds = [
            ("hinge", json!({"motor": motor, "limits": [1, 2]})),
            ("weld", json!({})),
            ("rod", json!({"length": self.number(0.001, 1e5)})),
            ("rope", json!({"length": self.number(0.001, 1e5)})),
            ("spring", json!({"stiffness": self.number(1e-6, 1e12), "damping": self.number(0.0, 100.0)})),
            ("slider", json!({"motor": motor, "limits": [self.number(-1e5, 0.0), 0]})),
            ("wheel", json!({"motor": motor, "frequency": self.number(0.001, 1000.0)})),
        ];
        let (kind, optional) = self.one_of(&kinds);
        let required = json!({"kind": kind, "a": self.0.u32(..2), "b": self.0.u32(2..5), "anchor": self.vector(1e5)});
        self.some_of(required, optional)
    }

    fn scene(&mut self) -> Value {
        let boundary = self.one_of(&["bounce", "bounce", "wrap", "remove", "respawn"]);
        let size = [self.number(4.0, 1e5), self.number(4.0, 1e5)];
        json!({
            "world": {"size": size, "gravity": self.vector(1e4), "wind": self.vector(1e4), "boundary": boundary},
            "bodies": (0..5).map(|_| self.body()).collect::<Vec<_>>(),
            "joints": (0..self.0.u32(..3)).map(|_| self.joint()).collect::<Vec<_>>(),
        })
    }
}

#[test]
fn scenes_from_the_ends_of_every_range_stay_finite_and_can_be_restored() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let mut accepted = 0;
    for seed in 0..rounds {
        let text = Dice(Rng::with_seed(seed)).scene().to_string();
        let Ok(scene) = parse_scene(text.as_bytes(), "extreme.json") else { continue };
        let mut play = Play { world: World::new(&scene, Setup::default()).unwrap() };
        play.send(ANN, json!({"type": "grab", "at": scene.bodies[0].position}));
        play.send(ANN, json!({"type": "drag", "to": [1e5, 0]}));
        play.ticks(30);
        assert!(play.world.frame().positions.iter().all(|position| position.is_finite()), "seed {seed}\n{text}");
        let fault = World::restore(play.world.save(), WorldLimits::default()).err();
        assert!(fault.is_none(), "seed {seed}: {}\n{text}", fault.unwrap());
        accepted += 1;
    }
    assert!(accepted > rounds / 2);
}
