//! Every scene under random input from eight players. It must stay finite, leave nothing behind, and give the same
//! hash twice. `SOAK_SCENE` picks one scene, and this runs ten minutes of each in place of three seconds:
//!
//!     SOAK_SECONDS=600 cargo test --release -p ballroom-world soak

use ballroom_protocol::{PlayerId, prop::Prop};
use ballroom_world::{Actor, World, WorldLimits, builtin_names};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::*;

pub const PLAYERS: u32 = 8;

fn random_command(rng: &mut Rng, world: &World) -> Value {
    let [width, height] = world.size();
    let mut point = || [width * (1.1 * rng.f32() - 0.05), height * (1.1 * rng.f32() - 0.05)];
    let (anywhere, elsewhere) = (point(), point());
    let id = ballroom_protocol::BodyId(rng.u32(..=world.next_body_id().0));
    let on_a_body = world.body_state(id).map_or(anywhere, |state| state.position);
    let (pointer, size) = (rng.u32(..2), height * (0.01 + 0.04 * rng.f32()));
    let shapes = [
        json!({"circle": size}),
        json!({"box": [2.0 * size, size]}),
        json!({"polygon": [[size, 0], [-size, size], [0, 0], [-size, -size]]}),
    ];
    let keys: Vec<_> = ["left", "right", "up", "down", "action"].into_iter().filter(|_| rng.u8(..3) == 0).collect();
    match rng.u32(..100) {
        0..12 => json!({"type": "grab", "at": on_a_body, "pointer": pointer}),
        12..16 => json!({"type": "grab", "at": anywhere, "pointer": pointer}),
        16..44 => json!({"type": "drag", "to": anywhere, "pointer": pointer}),
        44..58 => json!({"type": "release", "pointer": pointer}),
        58..66 => json!({"type": "point", "at": anywhere}),
        66..80 => json!({"type": "keys", "down": keys}),
        80..83 => json!({"type": "tap", "at": on_a_body}),
        83..86 => json!({"type": "tap", "at": anywhere}),
        86 => json!({"type": "firework", "text": "hello", "delay": rng.f32()}),
        87 => json!({"type": "push", "id": id, "impulse": [size, size]}),
        88..90 => json!({"type": "spawn", "body": {"shape": shapes[usize::from(rng.u8(..3))], "position": anywhere}}),
        90 => json!({"type": "remove", "id": id}),
        91 => json!({"type": "edit", "id": id, "mass": 0.1 + 10.0 * rng.f32(), "restitution": rng.f32()}),
        92 => json!({"type": "pin", "at": on_a_body}),
        93 => json!({"type": "rope", "from": on_a_body, "to": anywhere}),
        94..96 => json!({"type": "cut", "from": anywhere, "to": elsewhere}),
        96 => json!({"type": "weather", "rain": rng.bool().then(|| rng.f32()), "snow": rng.bool().then(|| rng.f32())}),
        97 => json!({"type": "spell", "rows": vec!["#. ##".repeat(rng.u8(..20).into()); rng.u8(..12).into()]}),
        _ => json!({"type": "undo"}),
    }
}

pub fn soak(name: &str, ticks: u32) -> Play {
    let mut play = Play::builtin(name);
    let mut rng = Rng::with_seed(7);
    for tick in 0..ticks {
        for player in (1..=PLAYERS).map(PlayerId) {
            match rng.u32(..2000) {
                0 => play.world.leave(player),
                1..250 => {
                    play.world.join(player, "");
                    let command = random_command(&mut rng, &play.world);
                    // Refusals are part of the game.
                    let _ = play.try_send(Actor::guest(player), command);
                }
                _ => {}
            }
        }
        play.ticks(1);
        if tick % 60 == 59 {
            let frame = play.world.frame();
            let far = 3.0 * frame.size.max_element();
            let mut all = frame.positions.iter().chain(frame.points.values().flatten());
            assert_eq!(all.find(|at| !at.is_finite() || at.length() > far), None, "{name} at tick {tick}");
            assert!(frame.angles.iter().all(|angle| angle.is_finite()), "{name} at tick {tick}");
        }
    }
    play
}

/// Once everyone has taken back what they could and gone, nothing of theirs may be left behind.
fn assert_nothing_leaks(name: &str, mut play: Play) {
    (1..=PLAYERS).for_each(|player| play.world.leave(PlayerId(player)));
    play.send(HOST, json!({"type": "clear"}));
    play.run(8.0);
    World::restore(play.world.save(), WorldLimits::default()).unwrap_or_else(|fault| panic!("{name}: {fault}"));
    let mut fresh = Play::builtin(name);
    fresh.send(HOST, json!({"type": "clear"}));
    fresh.run(8.0);
    let lasting = |play: &mut Play| play.props().iter().filter(|prop| !matches!(prop, Prop::Firework(_))).count();
    assert_eq!(lasting(&mut play), lasting(&mut fresh), "{name}");
    assert!(play.world.body_count().abs_diff(fresh.world.body_count()) <= 5, "{name}");
}

#[test]
fn every_scene_stays_finite_leaks_nothing_and_goes_the_same_way_twice() {
    let seconds = std::env::var("SOAK_SECONDS").map_or(3, |seconds| seconds.parse().unwrap());
    let only = std::env::var("SOAK_SCENE").ok();
    let names: Vec<_> = builtin_names().filter(|&name| only.as_ref().is_none_or(|only| only == name)).collect();
    assert!(!names.is_empty(), "no such scene");
    for name in names {
        let play = soak(name, 60 * seconds);
        assert_eq!(play.world.hash(), soak(name, 60 * seconds).world.hash(), "{name}");
        World::restore(play.world.save(), WorldLimits::default()).unwrap_or_else(|fault| panic!("{name}: {fault}"));
        assert_nothing_leaks(name, play);
    }
}
