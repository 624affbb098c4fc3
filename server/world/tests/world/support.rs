//! A room with shorthand for playing in it.

use ballroom_protocol::{BodyId, PlayerId, command::Command, event::Event, look::Look, prop::Prop, state::BodyState};
use ballroom_world::{Actor, Outcome, Refusal, Setup, World, builtin_scene, parse_scene};
use glam::Vec2;
use serde_json::{Value, json};

pub const HOST: Actor = Actor::host(PlayerId(100));
pub const ANN: Actor = Actor::guest(PlayerId(1));
pub const BOB: Actor = Actor::guest(PlayerId(2));

#[derive(Clone)]
pub struct Play {
    pub world: World,
}

impl Play {
    pub fn toml(text: &str) -> Self {
        let scene = parse_scene(text.as_bytes(), "test").unwrap_or_else(|error| panic!("{error}"));
        Self { world: World::new(&scene, Setup::default()).unwrap() }
    }

    pub fn builtin(name: &str) -> Self {
        Self { world: World::new(&builtin_scene(name).unwrap(), Setup::default()).unwrap() }
    }

    pub fn try_send(&mut self, actor: Actor, command: Value) -> Result<Outcome, Refusal> {
        self.world.apply(actor, &serde_json::from_value::<Command>(command).unwrap())
    }

    pub fn send(&mut self, actor: Actor, command: Value) -> Outcome {
        self.try_send(actor, command).unwrap()
    }

    pub fn refused(&mut self, actor: Actor, command: Value) -> Refusal {
        self.try_send(actor, command).unwrap_err()
    }

    pub fn keys(&mut self, actor: Actor, down: &[&str]) {
        self.world.join(actor.player, "");
        self.send(actor, json!({"type": "keys", "down": down}));
    }

    pub fn ticks(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.world.step());
    }

    pub fn run(&mut self, seconds: f32) {
        self.ticks((seconds * 60.0).round() as u32);
    }

    /// A body's position after each of the coming ticks.
    pub fn path(&mut self, name: &str, seconds: f32) -> Vec<Vec2> {
        let step = |_| {
            self.world.step();
            self.position(name)
        };
        (0..(seconds * 60.0).round() as u32).map(step).collect()
    }

    pub fn id(&self, name: &str) -> BodyId {
        self.world.find_body(name).unwrap_or_else(|| panic!("no body is named {name}"))
    }

    pub fn state(&self, name: &str) -> BodyState {
        self.world.body_state(self.id(name)).unwrap()
    }

    pub fn position(&self, name: &str) -> Vec2 {
        self.state(name).position.into()
    }

    pub fn velocity(&self, name: &str) -> Vec2 {
        self.state(name).velocity.into()
    }

    pub fn place(&mut self, name: &str, position: Vec2, velocity: Vec2) {
        self.send(HOST, json!({"type": "edit", "id": self.id(name), "position": position, "velocity": velocity}));
    }

    pub fn look(&mut self, id: BodyId) -> Look {
        let frame = self.world.frame();
        Look::clone(&frame.looks[frame.ids.binary_search(&id).unwrap()])
    }

    pub fn props(&mut self) -> Vec<Prop> {
        self.world.frame().props.values().map(|prop| Prop::clone(prop)).collect()
    }

    /// The point set of each prop that `wanted` picks.
    pub fn points(&mut self, wanted: fn(&Prop) -> bool) -> Vec<Vec<Vec2>> {
        let frame = self.world.frame();
        frame.points.into_iter().filter(|(id, _)| wanted(&frame.props[id])).map(|(_, points)| points).collect()
    }

    /// The bytes a second that a viewer gets over the coming seconds, at 60 snapshots a second.
    pub fn traffic(&mut self, seconds: usize) -> usize {
        let mut encoder = ballroom_protocol::snapshot::Encoder::new();
        encoder.delta(&self.world.frame());
        let snapshot = |_| {
            self.world.step();
            encoder.delta(&self.world.frame()).len()
        };
        (0..60 * seconds).map(snapshot).sum::<usize>() / seconds
    }

    /// The same room after being stored and opened again.
    pub fn restored(&self) -> Self {
        let save = rmp_serde::from_slice(&rmp_serde::to_vec_named(&self.world.save()).unwrap()).unwrap();
        Self { world: World::restore(save, Default::default()).unwrap() }
    }

    pub fn events(&mut self) -> Vec<Event> {
        self.world.take_events()
    }

    pub fn counter(&self, name: &str) -> i32 {
        self.world.to_scene().counters.iter().find(|counter| counter.name == name).unwrap().value
    }

    pub fn avatar(&mut self, actor: Actor) -> BodyState {
        let id = self.props().into_iter().find_map(|prop| match prop {
            Prop::Player(player) if player.id == actor.player => player.avatar,
            _ => None,
        });
        self.world.body_state(id.unwrap()).unwrap()
    }
}

/// Why a scene is refused.
pub fn fault(text: &str) -> String {
    parse_scene(text.as_bytes(), "test").unwrap_err().to_string()
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_at(actual: Vec2, expected: [f32; 2], tolerance: f32) {
    assert!(actual.distance(expected.into()) <= tolerance, "{actual} is not within {tolerance} of {expected:?}");
}
