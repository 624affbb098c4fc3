//! Fuzzes the snapshot decoder, the command path and the scene loader. Each case follows from its seed.

use std::panic::catch_unwind;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use ballroom_protocol::PlayerId;
use ballroom_protocol::command::{Command, Request};
use ballroom_protocol::message::ServerMessage;
use ballroom_protocol::scene::Scene;
use ballroom_protocol::snapshot::{Decoder, Encoder};
use ballroom_world::{Actor, Setup, World, WorldLimits, builtin_names, builtin_scene, parse_scene};
use fastrand::Rng;
use serde_json::Value;

use crate::Scores;
use crate::generate::{damage, instance, mutate};

/// A case that takes longer has found a way to make a small input cost a lot.
const SLOWEST: Duration = Duration::from_secs(5);

static COMMAND_SCHEMA: LazyLock<Value> = LazyLock::new(|| schemars::schema_for!(Command).into());

/// Runs one case, and answers how many inputs it tried and how many of them were accepted.
type Target = fn(&mut Rng) -> [u64; 2];

pub fn run(seconds: f64, first_seed: u64, scores: &mut Scores) {
    let targets: [(&str, Target); 3] = [("snapshots", snapshots), ("commands", commands), ("scenes", scenes)];
    for (name, target) in targets {
        scores.heading(&format!("Fuzzing {name}"));
        let (start, mut tried, mut accepted, mut faults) = (Instant::now(), 0, 0, 0);
        for seed in (first_seed..).take_while(|_| start.elapsed().as_secs_f64() < seconds / targets.len() as f64) {
            let case_start = Instant::now();
            match catch_unwind(|| target(&mut Rng::with_seed(seed))) {
                Ok([inputs, good]) if case_start.elapsed() < SLOWEST => {
                    (tried, accepted) = (tried + inputs, accepted + good)
                }
                _ => {
                    println!("  --seed {seed} failed after {:.1?}", case_start.elapsed());
                    faults += 1;
                }
            }
        }
        scores.note("inputs", tried as f64);
        scores.at_least("of which were accepted", accepted as f64, 1.0);
        scores.at_most("faults", faults.into(), 0.0);
    }
}

fn some_scene(random: &mut Rng) -> Scene {
    let mut scene = builtin_scene(random.choice(builtin_names().collect::<Vec<_>>()).unwrap()).unwrap();
    scene.fills.iter_mut().for_each(|fill| fill.count = fill.count.min(60));
    scene
}

fn build(scene: &Scene) -> Option<World> {
    World::new(scene, Setup { limits: WorldLimits { bodies: 2000, ..WorldLimits::default() }, ..Setup::default() }).ok()
}

/// Whatever a world has been through, it stays finite, reaches a viewer intact, and can be saved and opened.
fn check(mut world: World) {
    let (mut encoder, mut decoder) = (Encoder::new(), Decoder::new());
    for _ in 0..10 {
        world.step();
        let Ok(ServerMessage::Snapshot(snapshot)) = ServerMessage::decode(&encoder.delta(&world.frame())) else {
            panic!("a snapshot cannot be read");
        };
        decoder.decode(&snapshot).unwrap();
    }
    for body in world.body_states() {
        let numbers = [body.position, body.velocity, [body.angle, body.spin]];
        assert!(numbers.as_flattened().iter().all(|number| number.is_finite()), "{body:?}");
    }
    let stored = rmp_serde::to_vec_named(&world.save()).unwrap();
    World::restore(rmp_serde::from_slice(&stored).unwrap(), WorldLimits::default()).unwrap();
}

fn snapshots(random: &mut Rng) -> [u64; 2] {
    let (mut world, mut encoder) = (build(&some_scene(random)).unwrap(), Encoder::new());
    let snapshot = |_| {
        world.step();
        encoder.delta(&world.frame()).to_vec()
    };
    let stream: Vec<_> = (0..4).map(snapshot).collect();
    let is_accepted = |_: &u64| {
        let (mut stream, mut decoder) = (stream.clone(), Decoder::new());
        damage(random.choice(&mut stream).unwrap(), random);
        let read = |bytes: &Vec<u8>| match ServerMessage::decode(bytes) {
            Ok(ServerMessage::Snapshot(snapshot)) => decoder.decode(&snapshot).is_ok(),
            _ => false,
        };
        stream.iter().map(read).filter(|is_read| *is_read).count() == stream.len()
    };
    [200, (0..200).filter(is_accepted).count() as u64]
}

fn commands(random: &mut Rng) -> [u64; 2] {
    let mut world = build(&some_scene(random)).unwrap();
    (1..=3).for_each(|player| world.join(PlayerId(player), ""));
    let is_accepted = |_: &u64| {
        let mut bytes = rmp_serde::to_vec(&instance(&COMMAND_SCHEMA, &COMMAND_SCHEMA, 0, random)).unwrap();
        match random.u8(..32) {
            0 => world.leave(PlayerId(random.u32(1..=3))),
            1 => world.join(PlayerId(random.u32(1..=3)), "back"),
            2 => world.set_paused(random.bool()),
            3..8 => damage(&mut bytes, random),
            8..16 => world.step(),
            _ => {}
        }
        let actor = [Actor::guest, Actor::host][usize::from(random.bool())](PlayerId(random.u32(1..=4)));
        let command = rmp_serde::from_slice(&bytes).ok().map(|Request { command, .. }| command);
        // Clearing as often as anything else would leave little to act on.
        command
            .filter(|command| *command != Command::Clear || random.u8(..20) == 0)
            .is_some_and(|command| world.apply(actor, &command).is_ok())
    };
    let accepted = (0..500).filter(is_accepted).count() as u64;
    check(world);
    [500, accepted]
}

fn scenes(random: &mut Rng) -> [u64; 2] {
    let mut value = serde_json::to_value(some_scene(random)).unwrap();
    (0..random.u8(1..4)).for_each(|_| mutate(&mut value, random));
    let (name, mut bytes) = match toml::to_string(&value) {
        Ok(text) if random.bool() => ("scene.toml", text.into_bytes()),
        _ => ("scene.json", value.to_string().into_bytes()),
    };
    if random.u8(..4) == 0 {
        damage(&mut bytes, random);
    }
    [1, parse_scene(&bytes, name).ok().as_ref().and_then(build).map(check).is_some().into()]
}
