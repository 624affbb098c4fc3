//! A world keeps to its budget, and says so by name.

use ballroom_protocol::{ErrorCode, prop::Prop};
use ballroom_world::{Origin, Setup, World, WorldLimits, builtin_names, builtin_scene, parse_scene};
use serde_json::{Value, json};

use crate::support::*;

/// The server's defaults for a visitor's room.
const VISITOR: WorldLimits =
    WorldLimits { bodies: 25_000, joints: 25_000, vertices: 200_000, parts: 256, per_guest: 500 };
/// A budget of 25,100 circles.
const SMALL: WorldLimits = WorldLimits { bodies: 100, joints: 0, ..VISITOR };

fn build(mut scene: Value, limits: WorldLimits, origin: Origin) -> Result<Play, String> {
    scene["world"] = json!({"size": [32, 32], "gravity": [0, 0]});
    let scene = parse_scene(scene.to_string().as_bytes(), "test").unwrap();
    let world = World::new(&scene, Setup { limits, origin, ..Setup::default() });
    world.map(|world| Play { world }).map_err(|fault| fault.to_string())
}

fn chequers(side: usize, fixed: bool) -> Value {
    let rows: Vec<String> = (0..side).map(|row| ["#.", ".#"][row % 2].repeat(side / 2)).collect();
    json!({"shape": {"bitmap": {"rows": rows, "cell": 28.0 / side as f32}}, "position": [16, 16], "fixed": fixed})
}

fn is_overloaded(play: &mut Play) -> bool {
    play.props().iter().any(|prop| matches!(prop, Prop::Scene(scene) if scene.overloaded))
}

#[test]
fn a_scene_past_the_budget_is_refused_at_the_part_that_passes_it_unless_it_was_stored() {
    let cloth = json!({"position": [1, 30], "size": [9, 9], "knots": [160, 160]});
    let spray = json!({"rate": 1, "life": [15, 15], "radius": [1, 1], "colors": ["red"]});
    let jet = json!({"position": [1, 1], "push": 1, "sprays": [spray]});
    let dots = json!({"rows": vec!["#".repeat(400); 400], "position": [9, 9], "size": [9, 9]});
    let mut small = chequers(30, false);
    small["shape"]["bitmap"]["cell"] = json!(0.01);
    let scenes = [
        (json!({"bodies": [chequers(256, false)]}), "bodies[0]"),
        (json!({"fills": [{"count": 99, "size": [30, 30], "body": small}]}), "fills[0].count"),
        (json!({"cloths": [cloth]}), "cloths"),
        (json!({"emitters": vec![jet; 200]}), "emitters[107]"),
        (json!({"bodies": [chequers(180, false)], "dots": [dots]}), "dots[0]"),
    ];
    for (scene, part) in scenes {
        let fault = build(scene.clone(), SMALL, Origin::Visitor).err().unwrap();
        assert!(fault.starts_with(&format!("{part}: the room's budget of work is that of 25100 ")), "{fault}");

        let mut stored = build(scene, SMALL, Origin::Store).unwrap();
        let ball = json!({"type": "spawn", "body": {"shape": {"circle": 0.1}, "position": [1, 1]}});
        assert_eq!(stored.refused(HOST, ball).code, ErrorCode::Full);
        assert_eq!(World::restore(stored.world.save(), SMALL).unwrap().weight(), stored.world.weight());
    }
}

#[test]
fn what_piles_up_in_a_pause_is_refused_until_the_next_step() {
    let body = chequers(100, true);
    let rounds = [
        vec![json!({"type": "edit", "id": 0, "angle": 1})],
        vec![json!({"type": "spawn", "body": body}), json!({"type": "undo"})],
    ];
    for round in rounds {
        let mut play = build(json!({"bodies": [body]}), SMALL, Origin::Visitor).unwrap();
        let weight = play.world.weight();
        play.world.set_paused(true);
        let refusal = round.iter().cycle().take(200).find_map(|command| play.try_send(HOST, command.clone()).err());
        assert!(
            refusal.is_some_and(|refusal| refusal.code == ErrorCode::Full && refusal.message.contains("in a pause"))
        );
        assert!(play.world.usage().bytes <= SMALL.budget().bytes && play.world.weight() == weight);
        play.ticks(1);
        play.send(HOST, round[0].clone());
    }
}

#[test]
fn edits_that_can_be_undone_take_a_bounded_memory() {
    let points: Vec<_> = (0..10_000).map(|index| [index as f32 * 0.002, 0.0]).collect();
    let chain = json!({"shape": {"chain": {"points": points}}, "position": [1, 1], "fixed": true});
    let mut play = build(json!({"bodies": [chain]}), VISITOR, Origin::Visitor).unwrap();
    let before = play.world.usage().bytes;
    for turn in 1..=40 {
        play.send(HOST, json!({"type": "edit", "id": 0, "angle": 0.01 * turn as f32}));
        play.ticks(1);
    }
    assert!((3 << 20..=4 << 20).contains(&(play.world.usage().bytes - before)));
    play.send(HOST, json!({"type": "undo"}));
    assert_near(play.world.body_states()[0].angle, 0.39, 1e-6);
}

#[test]
fn a_trigger_spawns_no_further_than_the_growth_limit_or_the_budget() {
    let scene = json!({"triggers": [{"when": {"every": 0.01}, "do": [{"spawn": {"body": chequers(50, true)}}]}]});
    let limits = WorldLimits { vertices: usize::MAX, ..SMALL };
    let mut play = build(scene, limits, Origin::Visitor).unwrap();
    play.world.set_growth_limit(1_200);
    play.ticks(5);
    assert_eq!(play.world.body_count(), 2);
    play.world.set_growth_limit(usize::MAX);
    play.ticks(90);
    assert!((42..47).contains(&play.world.body_count()) && play.world.usage().bytes <= limits.budget().bytes);
}

#[test]
fn a_guest_cannot_cover_the_room_or_fill_it_with_pieces() {
    let mut play = build(json!({}), VISITOR, Origin::Visitor).unwrap();
    let disc = json!({"type": "spawn", "body": {"shape": {"circle": 20}, "position": [16, 16], "fixed": true}});
    assert!(play.refused(ANN, disc.clone()).message.contains("a fifth of the room"));
    play.send(HOST, disc);
    let points: Vec<_> = (0..201).map(|index| [index as f32 * 0.01, 0.0]).collect();
    let chain = json!({"type": "spawn", "body": {"shape": {"chain": {"points": points}}, "position": [1, 1]}});
    (0..5).for_each(|_| _ = play.send(ANN, chain.clone()));
    assert!(play.refused(ANN, chain.clone()).message.contains("1000 convex pieces"));
    play.send(BOB, chain);
}

#[test]
fn a_fill_over_a_bitmap_or_a_long_chain_keeps_clear_of_it() {
    let fill = json!({"count": 3_000, "size": [28, 28], "body": {"shape": {"circle": 0.02}, "position": [16, 16]}});
    let places = |body: Value| {
        let play = build(json!({"bodies": [body], "fills": [fill]}), VISITOR, Origin::Visitor).unwrap();
        play.world.body_states().into_iter().skip(1).map(|state| state.position)
    };
    let cell = 28.0 / 256.0;
    assert!(
        places(chequers(256, true)).all(|[x, y]| (((x - 2.0) / cell) as u32 + ((30.0 - y) / cell) as u32) % 2 == 1)
    );

    // Fifty level lines, half a metre apart and joined at the ends.
    let along = |index: u32| if (index / 200).is_multiple_of(2) { index % 200 } else { 199 - index % 200 };
    let points: Vec<_> = (0..10_000).map(|index| [along(index) as f32 * 0.16, (index / 200) as f32 * 0.5]).collect();
    let chain = json!({"shape": {"chain": {"points": points, "radius": 0.1}}, "position": [0, 4], "fixed": true});
    assert!(places(chain).all(|[_, y]| !(3.9..28.6).contains(&y) || (0.119..0.381).contains(&(y % 0.5))));
}

#[test]
fn an_effect_under_a_heap_gives_up_and_screens_are_told() {
    let heap = vec![json!({"shape": {"circle": 9}, "position": [16, 16], "fixed": true}); 2_000];
    let cloths = json!([{"position": [12, 20], "size": [8, 8], "knots": [50, 50]}]);
    let dots = json!([{"rows": vec!["#".repeat(100); 100], "position": [16, 16], "size": [8, 8]}]);
    for (key, effect) in [("cloths", cloths), ("dots", dots)] {
        let mut play = build(json!({"bodies": heap, key: effect}), VISITOR, Origin::Visitor).unwrap();
        play.ticks(1);
        assert!(is_overloaded(&mut play), "{key}");
        (0..2_000).for_each(|id| _ = play.send(HOST, json!({"type": "remove", "id": id})));
        play.ticks(62);
        assert!(!is_overloaded(&mut play), "{key}");
    }
}

#[test]
fn taps_pay_for_what_falls_outside_the_room_and_lines_for_the_cells_that_they_cross() {
    let room = "world.size = [400, 0.1]\nliquids = [{ position = [5, 0.05], size = [1, 0.1], spacing = 0.01 }]";
    let tap = "{ position = [9, 0.05], width = 400, velocity = [10, 0] },";
    let line = "{ shape.segment = { from = [0, 0], to = [400, 0] }, position = [0, 0.05], fixed = true },";
    for (key, part, few, many) in [("taps", tap, 1, 8), ("bodies", line, 10, 300)] {
        for (count, is_too_many) in [(few, false), (many, true)] {
            let mut play = Play::toml(&format!("{room}\n{key} = [{}]", part.repeat(count)));
            play.ticks(1);
            assert_eq!(is_overloaded(&mut play), is_too_many, "{count} {key}");
        }
    }
}

#[test]
fn crushed_water_gives_up_and_none_is_lost() {
    let liquid = json!({"position": [16, 16], "size": [3.1, 3.1], "spacing": 0.1});
    let heavy = json!({"shape": {"box": [31, 31]}, "position": [16, 16], "layer": 1, "ignores": [1], "density": 1e6});
    let scene = json!({"liquids": vec![liquid; 32], "bodies": vec![heavy; 12]});
    let mut play = build(scene, VISITOR, Origin::Visitor).unwrap();
    play.ticks(1);
    assert!(is_overloaded(&mut play));
    assert_eq!(crate::water::particles(&play).len(), 32 * 31 * 31);
}

#[test]
fn a_body_that_is_named_many_times_grows_once() {
    let square = json!({"shape": {"box": [1, 1]}, "position": [16, 16]});
    let mut play = build(json!({"bodies": [square, square]}), VISITOR, Origin::Visitor).unwrap();
    let resize = |bodies: &[u32], scale| json!({"type": "transform", "bodies": bodies, "scale": scale, "about": [16, 16], "gesture": 1});
    let area = |play: &Play, command| play.world.growth_of(HOST, &serde_json::from_value(command).unwrap()).area;
    assert_near(area(&play, json!({"type": "duplicate", "bodies": [0, 0, 0], "by": [0, 0]})), 1.0, 1e-3);
    // The first shrinks from 9 m² to 4, and the second grows from 1.
    play.send(HOST, resize(&[0], 3.0));
    assert_near(area(&play, resize(&[0, 0, 0, 0, 1], 2.0)), -5.0 + 3.0, 1e-3);
    play.send(HOST, resize(&[0], 0.5));
    assert_near(area(&play, json!({"type": "undo"})), 0.75, 1e-3);
}

#[test]
fn events_past_the_limit_are_counted() {
    let triggers = vec![json!({"when": {"every": 0.01}, "do": vec![json!({"say": "hello"}); 10]}); 110];
    let mut play = build(json!({"triggers": triggers}), VISITOR, Origin::Visitor).unwrap();
    play.ticks(1);
    assert_eq!(
        (play.events().len(), play.world.take_dropped_events(), play.world.take_dropped_events()),
        (1_024, 76, 0)
    );
}

#[test]
fn no_built_in_scene_comes_near_a_visitors_budget() {
    for name in builtin_names() {
        let setup = Setup { limits: VISITOR, ..Setup::default() };
        let mut play = Play { world: World::new(&builtin_scene(name).unwrap(), setup).unwrap() };
        play.keys(ANN, &["right", "up"]);
        // The notice lasts for a second, and is also given for a room that is overcrowded.
        for _ in 0..5 {
            play.run(0.8);
            assert!(!is_overloaded(&mut play), "{name}");
        }
        assert!(3 * play.world.usage().in_bodies() < VISITOR.budget().work, "{name}");
    }
}
