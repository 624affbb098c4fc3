//! Exports, saves and copies.

use ballroom_protocol::BodyId;
use ballroom_protocol::ErrorCode;
use ballroom_world::{SavedWorld, Setup, World, WorldLimits, builtin_scene};
use glam::Vec2;
use serde_json::json;

use crate::{fireworks::rockets, support::*};

#[test]
fn joints_movers_and_respawns_go_on_after_a_restart_as_they_would_have() {
    let followed = [
        ("pendulum", ["bob", "weight"]),
        ("motion", ["ellipse", "speeding"]),
        ("friction", ["free", "braked"]),
        ("workshop", ["car", "front wheel"]),
    ];
    for (scene, names) in followed {
        let mut play = Play::builtin(scene);
        play.run(1.3);
        let mut restarted = play.restored();
        play.run(9.0);
        restarted.run(9.0);
        for name in names {
            assert_at(restarted.position(name), play.position(name).into(), 0.03);
        }
    }
}

#[test]
fn a_restart_keeps_ids_owners_and_rockets_but_not_players() {
    let mut play = Play::builtin("ships");
    play.world.join(ANN.player, "Ann");
    play.ticks(1);
    let spawn = json!({"type": "spawn", "body": {"shape": {"circle": 0.5}, "position": [3, 13]}});
    let id = play.send(ANN, spawn.clone()).id.unwrap();
    play.send(ANN, json!({"type": "firework"}));
    play.ticks(5);

    let mut restarted = play.restored();
    assert_eq!(restarted.world.body_count(), play.world.body_count() - 1);
    assert_eq!((restarted.world.tick(), restarted.world.players().count()), (6, 0));
    assert_eq!(rockets(&mut restarted), rockets(&mut play));
    assert_eq!(restarted.refused(BOB, json!({"type": "remove", "id": id})).code, ErrorCode::Forbidden);
    restarted.send(ANN, json!({"type": "remove", "id": id}));
    assert!(restarted.send(BOB, spawn).id.unwrap() > id);
}

#[test]
fn a_room_still_loads_when_the_bodies_that_its_triggers_name_are_gone() {
    for name in ["pinball", "freefall", "ships"] {
        let mut play = Play::builtin(name);
        play.send(HOST, json!({"type": "clear"}));
        let exported = Play::toml(&serde_json::to_string(&play.world.to_scene()).unwrap());
        for again in [play.restored(), exported] {
            assert_eq!(again.world.to_scene().triggers, builtin_scene(name).unwrap().triggers);
        }
    }
}

#[test]
fn a_streamed_save_reads_back_as_the_whole_one() {
    for name in ballroom_world::builtin_names() {
        let snapshot = Play::builtin(name).world.snapshot();
        let bytes = rmp_serde::to_vec_named(&snapshot.streamed_save()).unwrap();
        assert!(rmp_serde::from_slice::<SavedWorld>(&bytes).unwrap() == snapshot.save(), "{name}");
    }
}

#[test]
fn a_save_from_a_later_release_is_refused() {
    let mut save = serde_json::to_value(Play::builtin("pendulum").world.save()).unwrap();
    save["version"] = json!(99);
    let refusal =
        World::restore(serde_json::from_value::<SavedWorld>(save).unwrap(), WorldLimits::default()).err().unwrap();
    assert!(refusal.to_string().contains("format 99"), "{refusal}");
}

#[test]
fn a_copy_goes_on_exactly_as_the_original_whether_or_not_anyone_looks() {
    for name in ["playground", "quadtree", "collisions"] {
        let mut play = Play::builtin(name);
        play.run(0.5);
        play.send(ANN, json!({"type": "grab", "at": Vec2::from(play.world.body_states()[11].position)}));
        play.send(ANN, json!({"type": "drag", "to": [3, 3]}));
        let mut copy = play.clone();
        for _ in 0..60 {
            play.ticks(1);
            copy.ticks(1);
            copy.world.frame();
        }
        assert_eq!(copy.world.hash(), play.world.hash(), "{name}");
        copy.ticks(1);
        assert_ne!(copy.world.hash(), play.world.hash());
    }
}

#[test]
fn a_new_scene_numbers_its_bodies_on_from_the_old() {
    let setup = Setup { first_body: BodyId(500), ..Setup::default() };
    let mut play = Play { world: World::new(&builtin_scene("pendulum").unwrap(), setup).unwrap() };
    play.run(1.0);
    assert_eq!(play.id("bob"), BodyId(501));
    assert_near(play.position("bob").distance(Vec2::new(6.2, 15.0)), 7.84, 0.02);
}

#[test]
fn a_world_at_rest_has_the_save_that_it_had_a_step_before() {
    let mut play = Play::toml(
        "world.size = [9, 9]
        bodies = [{ name = 'ball', shape.circle = 0.5, position = [2, 1] }]
        counters = [{ name = 'n' }]
        triggers = [{ when.every = 4, do = [{ add.counter = 'n' }] }]",
    );
    let mut resting = 0;
    for tick in 0..600 {
        let before = play.world.to_scene();
        if tick == 300 {
            play.send(ANN, json!({"type": "tap", "at": play.position("ball")}));
            assert!(!play.world.is_at_rest());
        }
        play.ticks(1);
        assert!(!play.world.is_at_rest() || play.world.to_scene() == before, "tick {tick}");
        resting += usize::from(play.world.is_at_rest());
    }
    assert!((150..500).contains(&resting), "{resting}");
}
