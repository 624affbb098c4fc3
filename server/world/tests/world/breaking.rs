//! Bodies that shatter, and joints that break.

use ballroom_protocol::event::Event;
use ballroom_world::{Setup, World, WorldLimits, parse_scene};
use serde_json::json;

use crate::support::*;

fn mass(play: &Play) -> f32 {
    play.world.body_states().iter().map(|state| play.world.measure_body(state.id).unwrap().mass).sum()
}

fn thrown(shape: &str, limit: f32) -> String {
    format!(
        "world = {{ size = [40, 40], gravity = [0, 0] }}
        bodies = [
          {{ name = 'vase', {shape}, position = [20, 20], mass = 3, spin = 0.5, break_impulse = {limit} }},
          {{ name = 'stone', shape.circle = 0.3, position = [17, 20.1], mass = 1, velocity = [20, 0] }},
        ]"
    )
}

#[test]
fn every_kind_of_shape_shatters_and_keeps_its_mass_and_momentum() {
    for shape in [
        "shape.circle = 1",
        "shape.box = [0.4, 3]",
        "shape.polygon = [[-1, -1], [2, -1], [0, 0], [2, 1], [-1, 1]]",
        "shape.segment = { from = [0, -1], to = [0, 2] }",
        "shape.chain = { points = [[1, -2], [0, -1], [0, 1], [1, 2]], radius = 0.1 }",
        "shape.compound = [{ shape.circle = 0.5 }, { shape.box = [1, 1], position = [1, 0] }]",
        "shape.bitmap = { cell = 0.5, rows = ['###', '#..', '###'] }",
    ] {
        let mut play = Play::toml(&thrown(shape, 5.0));
        let momentum = |play: &Play| play.world.totals().momentum.map(|value| value as f32);
        let before = momentum(&play);
        play.run(0.4);
        assert!(play.world.find_body("vase").is_none() && play.world.body_count() >= 5, "{shape}");
        assert_near(mass(&play), 4.0, 1e-3);
        assert_at(momentum(&play).into(), before, 0.02);
        assert!(matches!(&play.events()[..], [Event::Shattered { name: Some(name), .. }] if name == "vase"));
        assert_eq!(Play::toml(&json!(play.world.to_scene()).to_string()).world.body_count(), play.world.body_count());
    }
}

#[test]
fn a_body_shatters_just_past_its_limit_against_a_body_or_the_boundary_at_any_speed() {
    // The reduced mass is 3/4 kg.
    for (limit, bodies) in [(14.7, 5), (15.3, 2)] {
        let mut play = Play::toml(&thrown("shape.circle = 1", limit));
        play.run(0.4);
        assert_eq!(play.world.body_count(), bodies);
    }
    for (speed, wall) in [(2.0, 4.0), (30.0, 4.0), (30.0, 99.0), (190.0, 4.0), (190.0, 99.0)] {
        for (share, is_whole) in [(0.98, false), (1.02, true)] {
            let mut play = Play::toml(&format!(
                "world = {{ size = [6, 6], gravity = [0, 0] }}
                bodies = [
                  {{ name = 'egg', shape.circle = 0.1, position = [2, 3], mass = 2, velocity = [{speed}, 0], break_impulse = {} }},
                  {{ shape.box = [0.05, 6], position = [{wall}, 3], fixed = true }},
                ]",
                2.0 * speed * share
            ));
            play.run(1.5);
            assert_eq!(play.world.find_body("egg").is_some(), is_whole, "{speed} m/s at {share} of the limit");
        }
    }
}

#[test]
fn in_a_full_room_it_stays_whole() {
    let scene = parse_scene(thrown("shape.circle = 1", 5.0).as_bytes(), "test").unwrap();
    let limits = WorldLimits { bodies: 4, ..WorldLimits::default() };
    let mut play = Play { world: World::new(&scene, Setup { limits, ..Setup::default() }).unwrap() };
    play.run(0.4);
    assert_eq!((play.world.body_count(), mass(&play)), (2, 4.0));
}

#[test]
fn a_joint_breaks_just_past_its_force_and_not_below() {
    for kind in ["'rope', anchor = [5, 9]", "'rod', anchor = [5, 9]", "'hinge'", "'weld'", "'slider', axis = [1, 0]"] {
        for (share, holds) in [(0.98, false), (1.02, true)] {
            let mut play = Play::toml(&format!(
                "world = {{ size = [10, 10], gravity = [0, -10] }}
                bodies = [{{ name = 'bob', shape.circle = 0.3, position = [5, 6], mass = 3 }}]
                joints = [{{ kind = {kind}, b = 'bob', break_force = {} }}]",
                30.0 * share
            ));
            play.run(2.0);
            let broke = matches!(&play.events()[..], [Event::JointBroke { force, .. }] if *force > 29.4);
            let mut again = play.restored();
            again.run(2.0);
            assert_eq!((again.position("bob").y > 5.9, broke), (holds, !holds), "{kind} at {share} of the weight");
        }
    }
}
