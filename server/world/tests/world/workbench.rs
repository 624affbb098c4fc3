//! Building with selections and joints, and each person's undo and redo.

use std::f32::consts::FRAC_PI_2;

use ballroom_protocol::{BodyId, ErrorCode, PropId, prop::Prop, scene::Scene};
use ballroom_world::{Actor, Setup, World, WorldLimits};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::*;

const CO_HOST: Actor = Actor { is_host: true, ..BOB };

/// A pendulum on a rod, a mass on a spring, and a cart with one wheel.
fn room() -> Play {
    Play::toml(
        "world.size = [32, 18]
        bodies = [
          { name = 'bob', shape.circle = 0.5, position = [5, 9] },
          { name = 'mass', shape.box = [1, 1], position = [12, 9] },
          { name = 'cart', shape.box = [4, 1], position = [20, 1.5] },
          { name = 'wheel', shape.circle = 1, position = [21, 1] },
        ]
        joints = [
          { kind = 'rod', b = 'bob', anchor = [5, 14] },
          { kind = 'spring', b = 'mass', anchor = [12, 14], stiffness = 30 },
          { kind = 'hinge', a = 'cart', b = 'wheel' },
        ]",
    )
}

fn joints(play: &mut Play) -> Vec<PropId> {
    play.world.frame().props.iter().filter(|(_, prop)| matches!(***prop, Prop::Joint(_))).map(|(id, _)| *id).collect()
}

fn bare(kind: &str) -> Value {
    json!({ "type": kind })
}

/// The bodies and joints, rounded, in an order that does not depend on their ids.
fn described(play: &Play) -> Vec<String> {
    fn rounded(value: Value) -> Value {
        match value {
            Value::Number(number) => json!((number.as_f64().unwrap() * 20.0 + 0.123).round() as i64),
            Value::Array(items) => items.into_iter().map(rounded).collect(),
            Value::Object(keys) => {
                let kept = keys.into_iter().filter(|(key, _)| !["a", "b", "anchor_b"].contains(&key.as_str()));
                kept.map(|(key, value)| (key, rounded(value))).filter(|(_, value)| *value != json!(0)).collect()
            }
            other => other,
        }
    }
    let Scene { bodies, joints, .. } = play.world.to_scene();
    let parts = bodies.iter().map(|body| json!(body)).chain(joints.iter().map(|joint| json!(joint)));
    let mut texts: Vec<_> = parts.map(|part| rounded(part).to_string()).collect();
    texts.sort();
    texts
}

#[test]
fn a_rod_adjusts_to_a_moved_body_a_spring_stretches_and_a_selected_joint_goes_along() {
    let mut play = room();
    let (bodies, rod) = ([play.id("bob"), play.id("mass")], joints(&mut play)[0]);
    play.send(HOST, json!({ "type": "transform", "bodies": bodies, "by": [0, -2] }));
    let lengths = |play: &Play| play.world.to_scene().joints.iter().filter_map(|joint| joint.length).sum::<f32>();
    assert_eq!(lengths(&play), 7.0 + 5.0);
    play.send(HOST, json!({ "type": "transform", "bodies": [bodies[0]], "joints": [rod], "by": [3, 1] }));
    play.run(0.2);
    assert_at(play.position("bob"), [8.0, 8.0], 0.01);
    assert!(lengths(&play) == 12.0 && play.velocity("mass").y > 1.0);
}

#[test]
fn a_machine_is_turned_and_resized_as_one_without_a_jolt() {
    let mut play = room();
    play.send(HOST, json!({ "type": "tune", "gravity": [0, 0] }));
    let bodies = [play.id("cart"), play.id("wheel")];
    let turn = json!({ "type": "transform", "bodies": bodies, "about": [20, 1.5], "turn": FRAC_PI_2, "scale": 2, "by": [0, 7] });
    play.send(HOST, turn);
    play.run(1.0);
    assert_at(play.position("wheel"), [21.0, 10.5], 0.001);
    assert_near(play.state("cart").angle, FRAC_PI_2, 0.001);
    assert_eq!(play.look(bodies[1]).reach(), 2.0);
}

#[test]
fn a_whole_drag_is_one_edit_and_holds_its_bodies_while_the_room_runs() {
    let mut play = room();
    let bob = play.id("bob");
    for step in 1..=20 {
        play.send(HOST, json!({ "type": "transform", "bodies": [bob], "by": [0.1 * step as f32, 0], "gesture": 7 }));
        assert_at(play.position("bob"), [5.0 + 0.1 * step as f32, 9.0], 1e-5);
        assert_at(play.velocity("bob"), [0.0, 0.0], 0.0);
        play.ticks(3);
    }
    play.send(HOST, bare("undo"));
    assert_at(play.position("bob"), [5.0, 9.0], 1e-5);
    assert_near(play.world.to_scene().joints[0].length.unwrap(), 5.0, 0.01);
    assert_eq!(play.refused(HOST, bare("undo")).code, ErrorCode::NotFound);
}

#[test]
fn what_sleeps_on_a_wall_falls_when_the_wall_is_moved() {
    let mut play = room();
    let spawn = |y, fixed, name| json!({ "type": "spawn", "body": { "name": name, "shape": { "box": [2, 1] }, "position": [28, y], "fixed": fixed } });
    let wall = play.send(ANN, spawn(9, true, "wall")).id;
    play.send(ANN, spawn(10, false, "crate"));
    play.run(2.0);
    play.send(ANN, json!({ "type": "transform", "bodies": [wall], "by": [0, -4] }));
    play.run(2.0);
    assert_near(play.position("crate").y, 6.0, 0.02);
}

#[test]
fn a_copy_has_the_joints_among_its_bodies_and_belongs_to_whoever_made_it() {
    let mut play = room();
    let bodies = [play.id("bob"), play.id("wheel")];
    let first = play.send(ANN, json!({ "type": "duplicate", "bodies": bodies, "by": [2, 1] })).id.unwrap();
    let scene = play.world.to_scene();
    assert_eq!((scene.bodies.len(), scene.joints.len(), scene.joints[3].anchor), (6, 4, Some([7.0, 15.0])));
    assert_eq!(play.refused(ANN, json!({ "type": "delete", "bodies": [first, bodies[0]] })).code, ErrorCode::Forbidden);
    play.send(ANN, json!({ "type": "delete", "bodies": [first, BodyId(first.0 + 1)] }));
    assert_eq!(described(&play), described(&room()));
}

#[test]
fn two_people_edit_one_machine_and_each_undoes_only_their_own_steps() {
    let mut play = room();
    let (mass, spring) = (play.id("mass"), joints(&mut play)[1]);
    play.send(HOST, json!({ "type": "edit", "id": mass, "mass": 5 }));
    play.send(CO_HOST, json!({ "type": "edit", "id": mass, "name": "load", "friction": 0.1 }));
    play.send(HOST, json!({ "type": "edit_joint", "id": spring, "stiffness": 80 }));
    play.send(CO_HOST, json!({ "type": "edit_joint", "id": spring, "length": 3, "name": "coil" }));
    play.send(CO_HOST, json!({ "type": "delete", "bodies": [mass] }));

    let gone = play.refused(HOST, json!({ "type": "transform", "bodies": [mass], "by": [1, 0] }));
    assert_eq!((gone.code, &*gone.message), (ErrorCode::NotFound, "what you selected has been removed"));
    assert_eq!(play.refused(HOST, bare("undo")).code, ErrorCode::NotFound);
    play.send(CO_HOST, bare("undo"));
    play.send(HOST, bare("undo"));
    play.send(HOST, bare("undo"));

    let scene = play.world.to_scene();
    let (body, joint) = (&scene.bodies[3], &scene.joints[1]);
    assert_eq!((body.name.as_deref(), body.mass, body.friction), (Some("load"), None, 0.1));
    assert_eq!((joint.stiffness, joint.length, joint.name.as_deref()), (Some(30.0), Some(3.0), Some("coil")));
    play.send(HOST, bare("redo"));
    assert_eq!(play.world.measure_body(play.id("load")).unwrap().mass, 5.0);
    play.send(HOST, json!({ "type": "pin", "at": [12, 9] }));
    assert_eq!(play.refused(HOST, bare("redo")).code, ErrorCode::NotFound);
}

#[test]
fn an_edit_of_many_parts_is_made_whole_or_not_at_all() {
    let limits = WorldLimits { per_guest: 3, bodies: 7, ..WorldLimits::default() };
    let mut play = Play { world: World::new(&room().world.to_scene(), Setup { limits, ..Setup::default() }).unwrap() };
    let before = (play.world.hash(), play.world.save(), play.props());
    let (all, spring) = ([0, 1, 2, 3], joints(&mut play)[1]);
    let hinge = |body| json!({ "kind": "hinge", "b": body });
    for (actor, command, code) in [
        (HOST, json!({ "type": "duplicate", "bodies": all, "by": [1, 1] }), ErrorCode::Full),
        (HOST, json!({ "type": "transform", "bodies": all, "by": [20, 0] }), ErrorCode::Invalid),
        (HOST, json!({ "type": "transform", "bodies": all, "scale": 0 }), ErrorCode::Invalid),
        (HOST, json!({ "type": "delete", "bodies": vec![0; 1001] }), ErrorCode::Invalid),
        (HOST, json!({ "type": "join", "joints": [hinge(0), hinge(9)] }), ErrorCode::NotFound),
        (HOST, json!({ "type": "join", "joints": [{ "kind": "weld", "a": 0, "b": "bob" }] }), ErrorCode::Invalid),
        (HOST, json!({ "type": "edit", "id": 0, "name": "cart" }), ErrorCode::Invalid),
        (HOST, json!({ "type": "edit_joint", "id": spring, "ratio": 2 }), ErrorCode::Invalid),
        (HOST, json!({ "type": "edit_joint", "id": spring, "length": -1 }), ErrorCode::Invalid),
        (ANN, json!({ "type": "edit_joint", "id": spring, "length": 1 }), ErrorCode::Forbidden),
        (ANN, json!({ "type": "join", "joints": all.map(hinge) }), ErrorCode::Quota),
    ] {
        assert_eq!(play.refused(actor, command.clone()).code, code, "{command}");
    }
    assert_eq!((play.world.hash(), play.world.save(), play.props()), before);
}

#[test]
fn joints_that_are_enlarged_again_and_again_stay_finite_and_can_be_saved() {
    let mut play = room();
    let (all, wheel) = (joints(&mut play), play.id("wheel"));
    for _ in 0..30 {
        play.send(HOST, json!({ "type": "transform", "joints": all, "scale": 1000 }));
        play.send(HOST, json!({ "type": "edit", "id": wheel, "shape": { "circle": 0.002 } }));
        let about = play.position("wheel");
        play.send(HOST, json!({ "type": "transform", "bodies": [wheel], "about": about, "scale": 1000 }));
    }
    play.run(1.0);
    assert!(play.restored().world.frame().positions.iter().all(|position| position.is_finite()));
}

#[test]
fn random_edits_in_a_pause_are_undone_and_redone_step_by_step() {
    let mut edits = 0;
    for seed in 0..20 {
        let (mut play, mut rng) = (room(), Rng::with_seed(seed));
        let mut states = vec![described(&play)];
        for gesture in 0..30 {
            let all: Vec<BodyId> = play.world.body_states().iter().map(|state| state.id).collect();
            let bodies: Vec<_> = all.iter().filter(|_| rng.u8(..3) == 0).collect();
            let joints: Vec<_> = joints(&mut play).into_iter().filter(|_| rng.u8(..3) == 0).collect();
            let (a, b, by) = (rng.choice(&all), rng.choice(&all), [rng.i8(-2..=2), rng.i8(-2..=2)]);
            let kind = rng.choice(["hinge", "weld", "rod", "rope", "spring", "slider", "wheel"]);
            let command = match rng.u8(..8) {
                0 => json!({ "type": "duplicate", "bodies": bodies, "by": by }),
                1 => json!({ "type": "delete", "bodies": Vec::from_iter(bodies.first()), "joints": joints }),
                2 => json!({ "type": "join", "joints": [{ "kind": kind, "a": a, "b": b }] }),
                3 => {
                    json!({ "type": "join", "joints": [{ "kind": "pulley", "a": a, "b": b, "over": [[3, 17], [9, 17]] }] })
                }
                4 => {
                    json!({ "type": "edit", "id": a.unwrap_or(&BodyId(0)), "mass": gesture + 1, "name": format!("part {gesture}") })
                }
                _ => json!({
                    "type": "transform", "bodies": bodies, "joints": joints, "by": by, "about": [16, 9], "gesture": gesture,
                    "turn": 0.1 * f32::from(rng.i8(-2..=2)), "scale": rng.choice([0.8, 1.0, 1.1]),
                }),
            };
            let is_drag = command["type"] == "transform";
            if play.try_send(HOST, command.clone()).is_ok() {
                states.push(described(&play));
                if is_drag {
                    play.send(HOST, command);
                    assert_eq!(&described(&play), states.last().unwrap(), "seed {seed}, repeating {gesture}");
                }
            }
        }
        edits += states.len() - 1;
        for (kind, expected) in (states.iter().rev().skip(1).map(|state| ("undo", state)))
            .chain(states.iter().skip(1).map(|state| ("redo", state)))
        {
            play.send(HOST, bare(kind));
            assert_eq!(&described(&play), expected, "seed {seed}, {kind}");
        }
    }
    assert!(edits > 300, "{edits}");
}

#[test]
fn two_people_undoing_masses_in_any_order_leave_a_save_that_loads() {
    let mut play =
        Play::toml("world.size = [9, 9]\nbodies = [{ name = 'a', shape.circle = 1, position = [4, 1], density = 2 }]");
    let id = play.id("a");
    play.send(CO_HOST, json!({ "type": "edit", "id": id, "mass": 5 }));
    play.send(HOST, json!({ "type": "edit", "id": id, "mass": 7 }));
    play.send(CO_HOST, bare("undo"));
    play.send(HOST, bare("undo"));
    assert_eq!(described(&play.restored()), described(&play));
}

#[test]
fn a_drag_that_shrinks_and_then_enlarges_is_charged_its_whole_growth() {
    let mut play = room();
    let cart = play.id("cart");
    let resize =
        |scale| json!({ "type": "transform", "bodies": [cart], "about": [20, 1.5], "scale": scale, "gesture": 1 });
    play.send(HOST, resize(0.5));
    assert_near(play.world.growth_of(HOST, &serde_json::from_value(resize(2.0)).unwrap()).area, 16.0 - 1.0, 0.01);
}

#[test]
fn a_guest_has_few_attractors_and_may_still_edit_them() {
    let mut play = room();
    let sun = json!({ "type": "spawn", "body": { "shape": { "circle": 0.1 }, "position": [9, 9], "attracts": true } });
    let first = play.world.next_body_id();
    (0..16).for_each(|_| _ = play.send(ANN, sun.clone()));
    assert_eq!(play.refused(ANN, sun).code, ErrorCode::Quota);
    play.send(ANN, json!({ "type": "edit", "id": first, "mass": 5 }));
}
