//! A speed that the engine would clamp is refused by name, unless the server stored it.

use ballroom_protocol::{ErrorCode, command::Command};
use ballroom_world::{Origin, Setup, World, WorldLimits, read_scene};
use serde_json::json;

use crate::support::*;

const BALL: &str = "shape.circle = 0.5, position = [5, 5]";

/// Each is a scene that is too fast, and the start of what is said of it.
fn too_fast() -> Vec<(String, &'static str)> {
    let body = |keys| format!("bodies = [{{ name = 'b', {BALL}, {keys} }}]");
    let fill = |own, keys| format!("fills = [{{ count = 9, size = [9, 9], body = {{ {BALL}, {own} }}, {keys} }}]");
    let joint = |keys| format!("{}\njoints = [{{ b = 'b', {keys} }}]", body("mass = 1"));
    let action =
        |keys: &str| format!("{}\ntriggers = [{{ when.touch.body = 'b', do = [{{ {keys} }}] }}]", body("mass = 1"));
    let scenes = [
        (body("velocity = [201, 0]"), "bodies[0].velocity: must be from -200 to 200"),
        (body("velocity = [150, 150]"), "bodies[0].velocity: it is 212"),
        (body("spin = -1001"), "bodies[0].spin: must be from -1000 to 1000"),
        (body("start = { position = [1, 1], velocity = [150, -150] }"), "bodies[0].start.velocity: it is 212"),
        (body("movers = [{ glide.speed = 300 }]"), "bodies[0].movers[0].glide.speed: must be from -200 to 200"),
        (body("movers = [{ chase = 300 }]"), "bodies[0].movers[0].chase: must be from 0 to 200"),
        (
            body("movers = [{ orbit = { radii = [4, 1], period = 0.1 } }]"),
            "bodies[0].movers: they move it at up to 251",
        ),
        (
            body("movers = [{ glide.speed = 150 }, { sway = { by = [0, 1], period = 0.1 } }]"),
            "bodies[0].movers: they move",
        ),
        (
            body("movers = [{ press = { key = 'up', slide = [9, 0], time = 1, back = 0.02 } }]"),
            "bodies[0].movers: they move",
        ),
        (body("movers = [{ turn = 100 }, { turn = 100 }]"), "bodies[0].movers: they turn it at up to 200 rad/s"),
        (
            fill("velocity = [150, 0]", "speed = [0, 100]"),
            "fills[0].speed: with the body's velocity it comes to 250 m/s",
        ),
        (fill("mass = 1", "spin = [0, 2000]"), "fills[0].spin: must be from -1000 to 1000"),
        (joint("kind = 'hinge', motor = { speed = 1001, strength = 1 }"), "joints[0].motor.speed: must be from -1000"),
        (joint("kind = 'slider', motor = { speed = 201, strength = 1 }"), "joints[0].motor.speed: must be from -200"),
        (
            joint("kind = 'wheel', motor = { keys = { up = 600, left = 600 }, strength = 1 }"),
            "joints[0].motor.keys: must",
        ),
        (action("kick = 201"), "triggers[0].do[0].kick: must be from 0 to 200"),
        (action(&format!("spawn.body = {{ {BALL}, spin = 2000 }}")), "triggers[0].do[0].spawn.body.spin: must"),
        (format!("avatar = {{ {BALL}, velocity = [0, 999] }}"), "avatar.velocity: must"),
        ("world.nozzle = { position = [1, 1], speed = [1, 201] }".into(), "world.nozzle.speed: must be from 0 to 200"),
        ("fireworks.push = 201".into(), "fireworks.push: must be from 0 to 200"),
    ];
    scenes.map(|(parts, cause)| (format!("world.size = [32, 18]\nworld.boundary = 'respawn'\n{parts}"), cause)).into()
}

#[test]
fn a_file_that_is_too_fast_is_refused_by_name() {
    for (text, cause) in too_fast() {
        assert!(fault(&text).contains(cause), "{}", fault(&text));
    }
}

#[test]
fn a_stored_file_that_is_too_fast_still_opens_and_so_does_its_save() {
    for (text, _) in too_fast() {
        let scene = read_scene(text.as_bytes(), "a.toml", Origin::Store, &WorldLimits::default()).unwrap();
        let mut play = Play { world: World::new(&scene, Setup { origin: Origin::Store, ..Setup::default() }).unwrap() };
        play.run(0.5);
        assert_eq!(play.restored().world.body_count(), play.world.body_count(), "{text}");

        // As a release without these checks saved it.
        let mut save = serde_json::to_value(play.world.save()).unwrap();
        save["scene"] = json!(ballroom_protocol::scene::Scene { fills: Vec::new(), ..scene.clone() });
        save["ids"] = json!(Vec::from_iter(0..scene.bodies.len()));
        World::restore(serde_json::from_value(save).unwrap(), WorldLimits::default()).unwrap().step();
    }
}

#[test]
fn an_export_at_top_speed_is_a_valid_scene() {
    let mut play = Play::toml(
        "world = { size = [900, 900], gravity = [3000, -7000], boundary = 'respawn' }
        fills = [{ count = 300, size = [800, 800], speed = [200, 200], body = { shape.circle = 1, position = [450, 450] } }]",
    );
    for _ in 0..10 {
        Play::toml(&serde_json::to_string(&play.world.to_scene()).unwrap());
        play.ticks(1);
    }
}

#[test]
fn a_command_that_is_too_fast_is_refused_by_name_unless_it_was_stored() {
    let mut play = Play::toml(&format!(
        "world.size = [32, 18]\nbodies = [{{ name = 'b', {BALL}, mass = 1, velocity = [150, 0] }}]"
    ));
    let spawn = json!({"type": "spawn", "body": {"shape": {"circle": 1}, "position": [9, 9], "velocity": [0, 900]}});
    let commands = [
        (spawn.clone(), "body.velocity: must be from -200 to 200"),
        (json!({"type": "edit", "id": play.id("b"), "spin": 1001}), "spin: must be from -1000 to 1000"),
        (json!({"type": "release", "velocity": [150, 150]}), "velocity: it is 212"),
        (json!({"type": "push", "id": play.id("b"), "impulse": [60, 0]}), "impulse: it would take the body to 210 m/s"),
    ];
    for (command, cause) in commands {
        let refusal = play.refused(HOST, command);
        assert!(refusal.code == ErrorCode::Invalid && refusal.message.starts_with(cause), "{refusal}");
    }
    let id = play.world.apply_stored(HOST, &serde_json::from_value::<Command>(spawn).unwrap()).unwrap().id.unwrap();
    assert_eq!(play.world.body_state(id).unwrap().velocity, [0.0, 200.0]);
}
