//! Water as a part of a room: sleep, taps, players, limits and what viewers are sent.

use ballroom_protocol::{
    ErrorCode,
    prop::{FULL_LEVEL, Prop},
};
use glam::{Vec2, vec2};
use serde_json::json;

use crate::{
    support::*,
    water::{particles, pool},
};

const FLOATING_BOX: &str = "bodies = [{ name = 'box', shape.box = [1.4, 0.7], position = [4, 3.4] }]";

fn asleep(more: &str) -> Play {
    let mut play = pool(8.0, more);
    for _ in 0..40 {
        play.run(1.0);
        if play.world.is_at_rest() {
            return play;
        }
    }
    panic!("the pool never slept");
}

fn fastest(play: &Play) -> f32 {
    particles(play).iter().map(|[_, velocity]| velocity.length()).fold(0.0, f32::max)
}

fn pour(play: &mut Play, at: [f32; 2], seconds: u32) {
    for _ in 0..5 * seconds {
        play.send(ANN, json!({"type": "pour", "at": at}));
        play.run(0.2);
    }
}

/// The level that a viewer is sent for the cell at a point.
fn level_at(play: &mut Play, at: Vec2) -> u8 {
    let frame = play.world.frame();
    let (id, grid) = frame.grids.first_key_value().unwrap();
    let Prop::Liquid(prop) = &*frame.props[id] else { panic!("only water has a grid") };
    let cell = (at / frame.size * vec2(prop.cells[0] as f32, prop.cells[1] as f32)).as_uvec2();
    grid[(cell.y * prop.cells[0] + cell.x) as usize]
}

#[test]
fn a_calm_pool_sleeps_with_what_floats_in_it_and_costs_no_bytes() {
    let mut play = asleep(FLOATING_BOX);
    let (before, place) = (particles(&play), play.position("box"));
    let dry = Play::toml(&format!("world.size = [8, 12]\n{FLOATING_BOX}")).traffic(2);
    assert!(play.traffic(2) <= dry + 2 * 60, "only the tick is a larger number");
    assert!(particles(&play) == before && play.position("box") == place && place.y > 2.9);
}

#[test]
fn whatever_disturbs_sleeping_water_wakes_it() {
    let sleeping = asleep("bodies = [{ name = 'post', shape.box = [1, 2], position = [4, 1], fixed = true }]");
    let ball = json!({"shape": {"circle": 0.5}, "position": [2, 6]});
    for commands in [
        json!([{"type": "spawn", "body": ball}]),
        json!([{"type": "remove", "id": sleeping.id("post")}]),
        json!([{"type": "tune", "gravity": [5, -9]}]),
        json!([{"type": "tap", "at": [2, 2.5]}]),
        json!([{"type": "grab", "at": [1, 2]}, {"type": "drag", "to": [3, 2.5]}]),
        json!([{"type": "grab", "at": [1, 6]}, {"type": "drag", "to": [2, 1]}]),
        json!([{"type": "firework", "at": [2, 3.2]}]),
        json!([{"type": "soak", "at": [2, 2]}]),
    ] {
        let mut play = sleeping.clone();
        commands.as_array().unwrap().iter().for_each(|command| _ = play.send(HOST, command.clone()));
        let stirred = (0..12).any(|_| {
            play.run(0.25);
            fastest(&play) > 0.5
        });
        assert!(stirred, "{commands}");
    }
}

#[test]
fn a_tap_runs_at_its_rate_until_it_is_turned_off_and_a_drain_empties_the_room() {
    let scene = "world.size = [16, 9]\ntaps = [{ position = [8, 6], width = 0.4, velocity = [0, -3] }]\n";
    let mut play = Play::toml(scene);
    play.run(2.0);
    // The room's size gives a spacing of 0.05.
    assert_near(particles(&play).len() as f32 * 0.05 * 0.05, 0.4 * 3.0 * 2.0, 0.05);
    play.send(ANN, json!({"type": "tap", "at": [8, 6]}));
    let (mut play, count) = (play.restored(), particles(&play).len());
    play.run(1.0);
    assert_eq!(particles(&play).len(), count);

    let mut play = pool(4.0, "drains = [{ position = [2, 0.2], size = [2, 0.4] }]");
    play.run(10.0);
    assert!(particles(&play).len() < 60, "{}", particles(&play).len());
}

#[test]
fn a_tap_stops_before_the_room_is_full() {
    let mut play = pool(4.0, "taps = [{ position = [2, 11.5], width = 2, velocity = [0, -4] }]");
    play.run(6.0);
    assert_near(particles(&play).len() as f32 * 0.01, 0.75 * 48.0, 0.5);
}

#[test]
fn players_pour_in_any_room_up_to_a_limit_and_clear_takes_it_all_back() {
    let mut play = Play::toml("world.size = [1, 18]");
    let (weight, props) = (play.world.weight(), play.props());
    let refusal = (0..100).find_map(|_| {
        play.run(0.2);
        play.try_send(ANN, json!({"type": "pour", "at": [0.5, 15]})).err()
    });
    assert_eq!(refusal.unwrap().code, ErrorCode::Quota);
    assert_eq!(particles(&play).len(), 540);
    assert!(play.world.weight() > weight && particles(&play.restored()) == particles(&play));
    play.send(HOST, json!({"type": "clear"}));
    play.ticks(1);
    assert!(play.world.weight() == weight && play.props() == props && play.world.to_scene().liquids.is_empty());
}

#[test]
fn a_guest_soaks_up_only_what_was_poured_and_it_shows_in_a_pause() {
    let mut play = pool(4.0, "");
    pour(&mut play, [2.0, 6.0], 1);
    let mut play = play.restored();
    play.world.set_paused(true);
    assert!(particles(&play).len() > 1_250);
    for (x, y) in (0..9).flat_map(|x| (0..16).map(move |y| (x, y))) {
        play.send(BOB, json!({"type": "soak", "at": [x as f32 / 2.0, y as f32 / 2.0]}));
    }
    assert_eq!(particles(&play).len(), 1_200);
    assert_eq!(level_at(&mut play, vec2(0.7, 1.0)), FULL_LEVEL);
    play.send(HOST, json!({"type": "soak", "at": [0.7, 1]}));
    assert_eq!(level_at(&mut play, vec2(0.7, 1.0)), 0);
}

#[test]
fn each_persons_water_is_known_also_after_a_restart_and_goes_by_itself() {
    let mut play = pool(8.0, "");
    for (actor, at) in [(BOB, [6, 6]), (ANN, [2, 6]), (BOB, [6, 6])] {
        play.send(actor, json!({"type": "pour", "at": at}));
        play.run(0.2);
    }
    let all = particles(&play).len();
    let poured =
        |play: &Play| [ANN, BOB].map(|actor| (play.world.area_poured_by(actor.person) * 100.0).round() as usize);
    let [ann, bob] = poured(&play);
    assert!(0 < ann && ann < bob && ann + bob == all - 2_400, "{ann} and {bob} of {all}");
    for mut play in [play.restored(), play] {
        play.world.remove_ties_and_water_of(BOB.person);
        assert!(particles(&play)[2_400..].iter().all(|[at, _]| at.x < 4.0));
        play.run(0.2);
        assert_eq!((poured(&play), particles(&play).len()), ([ann, 0], all - bob));
    }
}

#[test]
fn a_room_keeps_its_waters_settings_when_the_liquid_that_gave_them_has_drained() {
    for setting in ["spacing = 0.2", "density = 5", "color = 'red'"] {
        let mut play = Play::toml(&format!(
            "world.size = [32, 18]
             liquids = [{{ position = [5, 1], size = [1, 1], poured = true, {setting} }}]
             drains = [{{ position = [5, 1], size = [10, 2] }}]"
        ));
        let settings = |play: &Play| play.world.to_scene().liquids.pop().map(|it| (it.spacing, it.density, it.color));
        let before = settings(&play);
        play.ticks(2);
        assert!(particles(&play).is_empty() && settings(&play.restored()) == before, "{setting}");
    }
}

#[test]
fn pouring_stays_within_the_rooms_quota() {
    let mut play = pool(8.0, "");
    let limit = play.world.weight() + 20;
    play.world.set_growth_limit(limit);
    play.send(ANN, json!({"type": "pour", "at": [4, 8], "velocity": [0, -30]}));
    play.run(0.5);
    assert!((limit - 8..=limit).contains(&play.world.weight()));
    assert_eq!(play.refused(ANN, json!({"type": "pour", "at": [4, 8]})).code, ErrorCode::Full);
    assert_eq!(play.refused(ANN, json!({"type": "pour", "at": [4, 80]})).message, "at: it is outside the room");
}

#[test]
fn open_edges_let_water_out_or_round() {
    for (boundary, left) in [("remove", 0), ("wrap", 1_200)] {
        let mut play = pool(4.0, &format!("world.boundary = '{boundary}'"));
        play.run(2.0);
        assert_eq!(particles(&play).len(), left);
    }
}

#[test]
fn the_surface_is_seen_up_to_a_thin_wall_through_a_ball_and_no_farther() {
    let mut play = Play::toml(
        "world.size = [8, 6]
         liquids = [{ position = [2, 1.5], size = [4, 3], spacing = 0.1 }]
         bodies = [
           { shape.box = [0.02, 6], position = [4.01, 3], fixed = true },
           { shape.circle = 0.6, position = [2, 0.6], density = 9 },
         ]",
    );
    play.run(3.0);
    let is_wet = [[3.9, 2.0], [2.0, 0.7], [0.1, 0.1], [4.1, 2.0], [2.0, 3.7]]
        .map(|at| level_at(&mut play, at.into()) > FULL_LEVEL / 2);
    assert_eq!(is_wet, [true, true, true, false, false]);
}

#[test]
fn looking_at_water_does_not_change_it() {
    let (mut watched, mut unwatched) = (Play::builtin("water"), Play::builtin("water"));
    watched.traffic(1);
    unwatched.run(1.0);
    assert_eq!(watched.world.hash(), unwatched.world.hash());
}

#[test]
fn a_viewer_of_a_breaking_dam_gets_under_30_kb_a_second() {
    let mut play = Play::toml(
        "world.size = [66.6, 12]
         liquids = [{ position = [16.65, 3], size = [33.3, 6], spacing = 0.1 }]",
    );
    let mut encoder = ballroom_protocol::snapshot::Encoder::new();
    let snapshot = |_| {
        play.ticks(2);
        encoder.delta(&play.world.frame()).len()
    };
    let bytes = (0..300).map(snapshot).sum::<usize>() / 10;
    assert!(bytes < 30_000, "{bytes}");
}

#[test]
fn bad_water_is_refused_by_name() {
    let water = "position = [8, 2], size = [4, 4]";
    for (part, cause) in [
        (format!("liquids = [{{ {water}, spacing = 0 }}]"), "liquids[0].spacing: must be from 0.01"),
        (format!("liquids = [{{ {water}, density = -1 }}]"), "liquids[0].density: must be from"),
        (
            format!("liquids = [{{ {water}, spacing = 0.01 }}]"),
            "liquids.spacing: in a room of this size it must be at least",
        ),
        (format!("liquids = [{{ {water}, spacing = 3 }}]"), "liquids.spacing: it is 3, and this room is too small"),
        (
            format!("liquids = [{{ {water}, density = 1 }}, {{ {water}, density = 2 }}]"),
            "liquids[1].density: a room's liquids mix",
        ),
        (
            "liquids = [{ position = [0, 0], size = [4, 4] }]".into(),
            "liquids[0].position: the rectangle reaches outside",
        ),
        ("liquids = [{ position = [8, 2], size = [4, 0.01] }]".into(), "liquids[0].size: it holds no particle"),
        (
            "liquids = [{ position = [16, 9], size = [32, 18], spacing = 0.02 }]".into(),
            "liquids: they have 1440000 particles",
        ),
        (
            format!("liquids = [{{ {water}, state = {{ positions = [[1, 1]], velocities = [] }} }}]"),
            "state.velocities: there must be one",
        ),
        (
            "taps = [{ position = [8, 8], width = 1, velocity = [0, 0] }]".into(),
            "taps[0].velocity: the water must flow",
        ),
        ("drains = [{ position = [8, 8], size = [1, -1] }]".into(), "drains[0].size: must be from"),
    ] {
        let fault = fault(&format!("world.size = [32, 18]\n{part}"));
        assert!(fault.contains(cause), "{fault}");
    }
}

#[test]
fn extreme_values_leave_every_particle_finite_and_inside() {
    let piston = "{ shape.box = [9, 4], position = [4, 6], movers = [{ sway = { by = [0, 6], period = 0.5 } }] }";
    let ball = |more: &str| format!("bodies = [{{ position = [4, 2], {more} }}]");
    for more in [
        "world.gravity = [10000, -10000]".into(),
        format!("bodies = [{piston}]"),
        ball("shape.circle = 1, mass = 1e-6, velocity = [140, 140], spin = 1000"),
        ball("shape.circle = 0.001, mass = 1e9"),
        ball("shape.circle = 0.2, mass = 1e-6"),
        ball("shape.segment = { from = [-3, 0], to = [3, 0] }, mass = 1e-6, spin = 500"),
        "taps = [{ position = [0, 0], width = 12, velocity = [200, 200] }]".into(),
    ] {
        let mut play = pool(8.0, &more);
        play.traffic(1);
        let is_sound =
            |&[at, velocity]: &[Vec2; 2]| at.clamp(Vec2::ZERO, vec2(8.0, 12.0)) == at && velocity.is_finite();
        assert!(particles(&play).iter().all(is_sound), "{more}");
        assert!(play.world.body_states().iter().all(|body| Vec2::from(body.position).is_finite()), "{more}");
    }
}
