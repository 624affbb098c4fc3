//! Costly input, under a cap on memory. Passing a cap aborts the run, and `--nocapture` shows on which case.
//!
//! This is the short run, with small seeded cases. `tests/stress/run costly` sends 500 large ones, and the dense known
//! ones, to a real server. To look into one of those here, set `COSTLY` to its seed, to a range such as
//! `0..20`, or to `dense`.

#![allow(clippy::disallowed_methods, reason = "made-up shapes need not be the same to the bit")]

mod generate;

use std::{
    alloc::System,
    sync::{Mutex, MutexGuard},
    time::{Duration, Instant},
};

use ballroom_protocol::{PlayerId, command::Command};
use ballroom_world::{Actor, MAX_TOML_BYTES, Origin, Setup, World, WorldLimits, read_scene};
use cap::Cap;
use serde_json::{Value, json};

use self::generate::{Case, Step};

#[global_allocator]
static MEMORY: Cap<System> = Cap::new(System, usize::MAX);

const MB: usize = 1 << 20;
/// The server's defaults for a visitor's room.
const LIMITS: WorldLimits =
    WorldLimits { bodies: 25_000, joints: 25_000, vertices: 200_000, parts: 256, per_guest: 500 };

/// Memory is counted for the whole process, so the tests take turns.
fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    MEMORY.set_limit(usize::MAX).unwrap();
    turn
}

fn with_cap<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    MEMORY.set_limit(MEMORY.allocated() + bytes).unwrap();
    let result = work();
    MEMORY.set_limit(usize::MAX).unwrap();
    result
}

fn load(text: &str) -> Result<World, String> {
    let scene = read_scene(text.as_bytes(), "scene", Origin::Visitor, &LIMITS).map_err(|error| error.cause)?;
    World::new(&scene, Setup { limits: LIMITS, ..Setup::default() }).map_err(|fault| fault.to_string())
}

/// Returns whether the scene was accepted.
fn play(Case { name, scene, steps }: Case) -> bool {
    eprint!("{name}: ");
    let (text, started, before) = (scene.to_string(), Instant::now(), MEMORY.allocated());
    drop(scene);
    with_cap(300 * MB, || {
        let mut world = match load(&text) {
            Ok(world) => world,
            Err(cause) => {
                eprintln!("refused in {:.1?}: {cause}", started.elapsed());
                assert!(
                    ["budget", "the limit is", "bodies fit"].iter().any(|limit| cause.contains(limit)),
                    "{name}: {cause}"
                );
                return false;
            }
        };
        eprint!("loaded in {:.1?}, ", started.elapsed());
        (1..=8).for_each(|player| world.join(PlayerId(player), ""));
        let mut slowest = (Duration::ZERO, String::new());
        for step in steps {
            slowest = slowest.max(take(step, &mut world));
            let (usage, budget) = (world.usage(), LIMITS.budget());
            // One removal or one change may pass it until the next step.
            assert!(usage.work <= budget.work && usage.bytes <= 2 * budget.bytes, "{name}: {usage:?}");
        }
        let megabytes = MEMORY.allocated().saturating_sub(before) / MB;
        eprintln!("played by {:.1?}, in {megabytes} MB; the slowest took {slowest:.1?}", started.elapsed());
        let save = world.save();
        drop(world);
        World::restore(save, LIMITS).unwrap_or_else(|fault| panic!("{name}: {fault}")).step();
        true
    })
}

/// Returns how long its slowest tick or command took, and which that was. It is only shown.
fn take(step: Step, world: &mut World) -> (Duration, String) {
    let (is_host, command) = match step {
        Step::Host(command) => (true, command),
        Step::Guest(command) => (false, command),
        Step::Ticks(ticks) => {
            let tick = |_| {
                let started = Instant::now();
                world.step();
                assert!(world.frame().positions.iter().all(|position| position.is_finite()));
                (started.elapsed(), format!("tick {}", world.tick()))
            };
            return (0..ticks).map(tick).max().unwrap_or_default();
        }
    };
    let (name, started) = (command["type"].as_str().unwrap().to_owned(), Instant::now());
    match serde_json::from_value(command).unwrap() {
        command @ (Command::Pause | Command::Resume) => world.set_paused(command == Command::Pause),
        // Refusals are expected.
        command => drop(world.apply(Actor { is_host, ..Actor::guest(PlayerId(1 + u32::from(is_host))) }, &command)),
    }
    (started.elapsed(), name)
}

#[test]
fn known_costly_cases_are_refused_or_stay_within_the_cap() {
    let _turn = turn();
    assert!(generate::known().into_iter().map(play).filter(|&accepted| accepted).count() >= 4);
}

#[test]
fn generated_costly_cases_are_refused_or_stay_within_the_cap() {
    let _turn = turn();
    let cases: Box<dyn Iterator<Item = Case>> = match std::env::var("COSTLY").as_deref() {
        Err(_) => Box::new((0..9).map(|seed| generate::generated(seed, 3_000))),
        Ok("dense") => Box::new(generate::known_dense().into_iter().rev()),
        Ok(seeds) => {
            let ends: Vec<u64> = seeds.split("..").map(|seed| seed.parse().unwrap()).collect();
            Box::new((ends[0]..*ends.get(1).unwrap_or(&(ends[0] + 1))).map(|seed| generate::generated(seed, 60_000)))
        }
    };
    let accepted: Vec<bool> = cases.map(play).collect();
    assert!(accepted.iter().filter(|&&accepted| accepted).count() >= accepted.len() / 2, "{accepted:?}");
}

#[test]
fn a_wrong_file_is_refused_at_its_first_fault_in_little_memory() {
    let _turn = turn();
    let list = |start: &str, item: &str, end: &str, bytes| {
        format!("{start}{}{item}{end}", format!("{item},").repeat(bytes / (item.len() + 1)))
    };
    let json = |key: &str, item| list(&format!("{{\"world\":{{\"size\":[9,9]}},\"{key}\":["), item, "]}", 16 * MB);
    let dotted = format!("{{{}a=1}}", "a.".repeat(60));
    let files = [
        (json("features", "{\"a\":{\"b\":[1]}}"), 1, "features: unknown field `features`"),
        (
            json("bodies", "{\"a\":{\"b\":[1,2,3,4,5,6,7,8,9],\"c\":\"a text that is long, so that these are few\"}}"),
            1,
            "bodies: there are",
        ),
        (json("labels", "{\"a\":{\"b\":[1]}}"), 1, "labels[0].a: unknown field `a`"),
        (json("joints", "{\"kind\":\"rod\"}"), 1, "joints: there are 1118482, and the limit is 25000"),
        (list("{\"joints\":[{\"a\":[", "1", "]}]}", 16 * MB), 1, "joints[0].a: invalid type: sequence"),
        (list("bodies=[", "{a.b.c.d=1}", "]", 16 * MB), 1, "KB of TOML, and the limit is 256 KB"),
        (list("bodies=[", &dotted, "]", MAX_TOML_BYTES - 200), 160, "bodies[0].a: unknown field `a`"),
    ];
    for (text, megabytes, cause) in files {
        eprintln!("{cause}");
        let refusal = with_cap(megabytes * MB, || load(&text).err().unwrap());
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn the_memory_that_is_counted_is_near_the_memory_that_is_taken() {
    let _turn = turn();
    let spread = |count: usize, shape: Value| -> Value {
        let body = |index| json!({"shape": shape, "position": [5 + 9 * (index % 100), 5 + 9 * (index / 100)]});
        (0..count).map(body).collect()
    };
    let rods: Value = (1..3_000).map(|b| json!({"kind": "rod", "a": b - 1, "b": b})).collect();
    let scenes = [
        json!({"bodies": spread(6_000, json!({"circle": 1}))}),
        json!({"bodies": spread(6_000, json!({"box": [1, 1]}))}),
        json!({"bodies": spread(3_000, json!({"circle": 1})), "joints": rods}),
        json!({"bodies": spread(100, generate::star(100, 2.0))}),
        json!({"bodies": spread(10, generate::chequers(50, 0.1))}),
        json!({"bodies": spread(10, generate::scribble(1_200, 3.0, 0.1))}),
        json!({"cloths": [{"position": [9, 99], "size": [50, 50], "knots": [100, 100]}]}),
        json!({"dots": [{"rows": vec!["#".repeat(300); 300], "position": [99, 99], "size": [50, 50]}]}),
    ];
    for (index, mut scene) in scenes.into_iter().enumerate() {
        scene["world"] = json!({"size": [1_000, 1_000], "gravity": [0, 0]});
        let text = scene.to_string();
        let before = MEMORY.allocated();
        let mut world = load(&text).unwrap();
        world.step();
        let ratio = (MEMORY.allocated() - before) as f32 / world.usage().bytes as f32;
        eprintln!("scene {index} takes {ratio:.2} times what is counted");
        assert!((0.25..2.0).contains(&ratio), "scene {index}: {ratio}");
    }
}
