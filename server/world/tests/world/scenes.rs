//! What makes each built-in scene that scene.

use std::f32::consts::{PI, TAU};

use ballroom_protocol::{
    event::Event,
    prop::Prop,
    scene::{Body, Scene, Shape},
};
use ballroom_world::{builtin_names, builtin_scene};
use glam::Vec2;
use serde_json::json;

use crate::{fireworks::rockets, support::*};

fn tagged(play: &Play, tag: &str) -> Vec<Body> {
    play.world.to_scene().bodies.into_iter().filter(|body| body.tag.as_deref() == Some(tag)).collect()
}

/// Seconds between the upward crossings of a signal's mean.
fn period(signal: &[f32]) -> f32 {
    let mean = signal.iter().sum::<f32>() / signal.len() as f32;
    let crossings: Vec<usize> = (1..signal.len()).filter(|&i| signal[i - 1] < mean && signal[i] >= mean).collect();
    (crossings[crossings.len() - 1] - crossings[0]) as f32 / (crossings.len() - 1) as f32 / 60.0
}

#[test]
fn every_scene_has_a_title_and_a_hint() {
    for scene in builtin_names().map(|name| builtin_scene(name).unwrap()) {
        assert!(!scene.title.is_empty() && (10..=110).contains(&scene.hint.chars().count()), "{}", scene.title);
    }
}

#[test]
fn the_playground_has_hundreds_of_unlike_balls_that_settle() {
    let mut play = Play::builtin("playground");
    let looks = play.world.frame().looks;
    assert!(looks.len() > 200 && looks.iter().filter(|look| look.shape != looks[20].shape).count() > 150);
    play.run(40.0);
    let fastest = play.world.body_states().iter().map(|state| Vec2::from(state.velocity).length()).fold(0.0, f32::max);
    assert!(fastest < 0.1, "{fastest}");
}

#[test]
fn the_gas_keeps_its_energy() {
    let energy = |play: &Play| -> f32 {
        let of = |body: &Body| PI * body.shape.reach().powi(2) * Vec2::from(body.velocity).length_squared() / 2.0;
        play.world.to_scene().bodies.iter().map(of).sum()
    };
    let mut play = Play::builtin("gas");
    let before = energy(&play);
    play.run(30.0);
    assert_near(energy(&play) / before, 1.0, 0.01);
    assert!(play.velocity("giant") != Vec2::ZERO);
}

#[test]
fn the_gas_keeps_its_momentum_while_no_wall_takes_any() {
    let mut scene = Play::builtin("gas").world.to_scene();
    scene.world.size = [1000.0; 2];
    scene.bodies.iter_mut().for_each(|body| body.position = body.position.map(|value| value + 100.0));
    let momentum = |bodies: &[Body]| -> Vec2 {
        bodies.iter().map(|body| PI * body.shape.reach().powi(2) * Vec2::from(body.velocity)).sum()
    };
    let mut play = Play::toml(&serde_json::to_string(&scene).unwrap());
    play.run(3.0);
    assert_at(momentum(&play.world.to_scene().bodies), momentum(&scene.bodies).into(), 0.01);
}

#[test]
fn fireworks_launch_by_themselves_until_somebody_does() {
    let mut play = Play::builtin("fireworks");
    play.run(4.0);
    let automatic = rockets(&mut play).len();
    assert!(automatic >= 2);
    play.send(ANN, json!({"type": "tap", "at": [30, 25]}));
    play.run(1.0);
    assert_eq!(rockets(&mut play).len(), automatic + 1);
}

#[test]
fn the_avalanche_has_twenty_thousand_balls_and_a_paddle_that_turns() {
    let mut play = Play::builtin("avalanche");
    assert!(play.world.body_count() > 20_000);
    play.run(1.0);
    assert_near(play.state("paddle").angle, 0.7, 0.001);
    assert_at(play.position("paddle"), [48.0, 13.5], 0.001);
}

#[test]
fn the_workshop_car_drives_over_the_hills_and_the_bridge_and_topples_the_stack() {
    let mut play = Play::builtin("workshop");
    let top = |play: &Play| tagged(play, "stack").iter().map(|body| body.position[1]).fold(0.0, f32::max);
    play.run(3.0);
    assert_near(top(&play), 9.3, 0.05);
    play.keys(ANN, &["right"]);
    let path = play.path("car", 10.0);
    assert!(path.iter().any(|at| (19.0..21.0).contains(&at.x)) && path.iter().all(|at| at.y > 2.5));
    assert!(play.position("car").x > 30.0 && top(&play) < 7.0, "{} {}", play.position("car"), top(&play));
}

#[test]
fn every_pair_of_kinds_lights_up_when_it_touches_and_only_then() {
    let kinds = ["point", "segment", "circle", "rectangle", "convex", "concave"];
    let spot = Vec2::new(12.0, 9.0);
    for (first, second) in kinds.iter().flat_map(|a| kinds.map(|b| (a, format!("{b} 2")))) {
        let mut play = Play::builtin("collisions");
        let ids = [play.id(first), play.id(&second)];
        for other in play.world.body_states().iter().filter(|state| !ids.contains(&state.id)) {
            play.send(HOST, json!({"type": "remove", "id": other.id}));
        }
        assert_eq!(ids.map(|id| play.look(id).glow), [0.0; 2]);
        // The second concave shape is hollow in the middle.
        play.place(first, spot + if second == "concave 2" { Vec2::new(1.2, 0.0) } else { Vec2::ZERO }, Vec2::ZERO);
        play.place(&second, spot + 0.01, Vec2::ZERO);
        play.ticks(1);
        assert!(ids.iter().all(|&id| play.look(id).glow > 0.0), "{first} and {second}");
        assert!(play.world.frame().points.values().any(|points| points.len() >= 2), "{first} and {second}");
    }
    let mut play = Play::builtin("collisions");
    play.send(ANN, json!({"type": "point", "at": play.position("circle")}));
    assert!(play.look(play.id("circle")).glow > 0.0);
}

#[test]
fn the_quadtree_splits_where_discs_crowd_and_saves_most_tests() {
    let mut play = Play::builtin("quadtree");
    play.ticks(30);
    let cells =
        play.props().into_iter().find_map(|prop| if let Prop::Cells(cells) = prop { Some(cells) } else { None });
    let cells = cells.unwrap();
    assert_eq!(cells.all_pairs, 582 * 581 / 2);
    assert!(cells.pairs_tested > 0 && cells.pairs_tested < cells.all_pairs / 4, "{}", cells.pairs_tested);
    let splits = cells.splits.matches('1').count();
    assert!(splits > 50 && cells.splits.len() == 1 + 4 * splits);

    play.send(ANN, json!({"type": "point", "at": [6, 10]}));
    let frame = play.world.frame();
    for (look, position) in frame.looks.iter().zip(&frame.positions).skip(2) {
        let beyond = (*position - Vec2::new(6.0, 10.0)).abs().max_element() - 2.0;
        assert!(beyond.abs() < 0.4 || (look.glow > 0.0) == (beyond < 0.0));
    }
}

#[test]
fn a_ship_thrusts_with_a_flame_wraps_and_brakes_for_its_own_pilot_only() {
    let empty_space = Scene { fills: Vec::new(), triggers: Vec::new(), ..builtin_scene("ships").unwrap() };
    let mut play = Play::toml(&json!(empty_space).to_string());
    play.keys(ANN, &["up"]);
    play.run(1.0);
    let ship = play.avatar(ANN);
    assert!(ship.position[1] > 20.0 && play.look(ship.id).flame);
    play.run(0.5);
    assert_eq!(play.world.frame().jumped, [ship.id]);
    assert!(play.avatar(ANN).position[1] < 10.0);

    play.keys(ANN, &["down"]);
    play.run(3.0);
    play.keys(BOB, &["left"]);
    play.run(0.5);
    assert_at(play.avatar(ANN).velocity.into(), [0.0; 2], 0.01);
    assert!(play.avatar(BOB).spin > 3.0 && play.avatar(ANN).spin.abs() < 0.1);
    play.world.leave(ANN.player);
    assert_eq!(play.world.body_count(), 1);
}

#[test]
fn the_maze_holds_and_can_be_solved() {
    let mut play = Play::builtin("maze");
    let Shape::Bitmap { rows, .. } = builtin_scene("maze").unwrap().bodies.remove(0).shape else { panic!() };
    let is_wall = |at: Vec2| rows[18 - at.y as usize].as_bytes()[at.x as usize] == b'#';
    play.keys(ANN, &[]);
    play.ticks(1);
    // Keeping one hand on the wall visits every corridor. The runner is pressed into that wall all the way.
    let (mut junction, mut heading) = (Vec2::new(2.0, 17.0), Vec2::X);
    for _ in 0..60 * 240 {
        let runner = play.avatar(ANN);
        let at = Vec2::from(runner.position);
        assert!([Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].iter().all(|&side| !is_wall(at + 0.5 * side)), "{at}");
        if play.counter("escapes") == 1 {
            return;
        }
        if (junction - at).dot(heading) < 0.4 {
            let turns = [heading.perp(), heading, -heading.perp(), -heading];
            heading = turns.into_iter().find(|&turn| !is_wall(junction + 1.5 * turn)).unwrap();
            junction += 3.0 * heading;
        }
        let wish = junction + 0.6 * heading.perp() - at - 0.2 * Vec2::from(runner.velocity);
        play.keys(ANN, &[if wish.x > 0.0 { "right" } else { "left" }, if wish.y > 0.0 { "up" } else { "down" }]);
        play.ticks(1);
    }
    panic!("the runner never reached the star");
}

#[test]
fn a_runner_that_new_walls_bury_is_set_free() {
    let mut play = Play::builtin("maze");
    play.keys(ANN, &[]);
    play.ticks(1);
    let left_half = json!({"bitmap": {"rows": ["#."], "cell": 21}});
    play.send(HOST, json!({"type": "edit", "id": play.id("walls"), "shape": left_half, "position": [17, 10.5]}));
    play.run(1.0);
    assert_near(play.avatar(ANN).position[0], 19.0, 1.5);
}

#[test]
fn in_pinball_the_plunger_launches_a_bumper_scores_and_a_flipper_saves() {
    let mut play = Play::builtin("pinball");
    play.keys(ANN, &["down"]);
    play.run(1.0);
    play.keys(ANN, &[]);
    assert!(play.path("ball", 2.0).iter().any(|at| at.y > 16.0 && at.x < 10.0));

    let mut play = Play::builtin("pinball");
    play.place("ball", Vec2::new(5.9, 14.8), Vec2::ZERO);
    play.run(0.4);
    assert!(play.counter("score") >= 100 && play.velocity("ball").y > 5.0);

    play.place("ball", Vec2::new(6.4, 2.7), Vec2::ZERO);
    play.ticks(10);
    play.keys(ANN, &["left"]);
    assert!(play.path("ball", 1.0).iter().any(|at| at.y > 9.0));
}

#[test]
fn in_pinball_the_third_lost_ball_ends_the_game_and_keeps_the_best_score() {
    let mut play = Play::builtin("pinball");
    play.place("ball", Vec2::new(6.0, 15.7), Vec2::ZERO);
    play.ticks(2);
    for balls in [2, 1, 0] {
        play.send(HOST, json!({"type": "edit", "id": play.id("ball"), "position": [7.5, 1.2], "velocity": [0, 0]}));
        play.run(1.0);
        assert_eq!(play.counter("balls"), balls);
        assert!(play.position("ball").x > 12.0);
    }
    play.run(10.0);
    assert_eq!((play.counter("score"), play.counter("best")), (50, 50));
    assert_eq!(play.world.to_scene().labels[0].text, "GAME OVER");

    play.keys(ANN, &["down"]);
    play.run(1.0);
    play.keys(ANN, &[]);
    play.run(0.4);
    assert_eq!(["score", "best", "balls"].map(|name| play.counter(name)), [0, 50, 3]);
    assert_eq!(play.world.to_scene().labels[0].text, "");
}

#[test]
fn in_a_long_game_of_pinball_the_ball_never_sticks_or_leaves_the_table() {
    let mut play = Play::builtin("pinball");
    let mut rng = fastrand::Rng::with_seed(3);
    let (mut lost, mut top_score, mut ticks_aloft) = (0, 0, 0);
    for _ in 0..60 * 60 * 20 {
        let (at, velocity) = (play.position("ball"), play.velocity("ball"));
        assert!((3.3..12.7).contains(&at.x) && (0.2..17.5).contains(&at.y), "{at}");
        ticks_aloft = if at.y > 3.5 { ticks_aloft + 1 } else { 0 };
        assert!(ticks_aloft < 60 * 45, "stuck at {at}");
        if at.x > 12.0 && at.y < 3.0 && velocity.length() < 0.1 {
            lost += 1;
            play.keys(ANN, &["down"]);
            play.ticks(rng.u32(25..60));
        }
        let flips = at.y < 3.0 && at.x < 12.0 && rng.u8(..8) == 0;
        play.keys(ANN, if flips { &["left", "right"] } else { &[] });
        play.ticks(if flips { 12 } else { 1 });
        top_score = top_score.max(play.counter("score"));
    }
    assert!(lost > 20 && top_score > 3_000, "{lost} balls, {top_score} points");
}

#[test]
fn in_motion_the_ellipse_is_an_ellipse_and_each_mover_keeps_its_formula() {
    let start = Play::builtin("motion");
    let follows = |name, seconds, formula: &dyn Fn(f32) -> Vec2| {
        for (tick, at) in start.clone().path(name, seconds).into_iter().enumerate() {
            assert_at(at, formula((tick + 1) as f32 / 60.0).into(), 0.002);
        }
    };
    follows("circle", 6.0, &|t| Vec2::new(4.0, 14.0) + 1.8 * Vec2::from_angle(TAU * t / 3.0));
    follows("ellipse", 8.0, &|t| Vec2::new(11.8, 14.0) + Vec2::new(3.2, 1.5) * Vec2::from_angle(TAU * t / 4.0));
    follows("sway", 5.0, &|t| Vec2::new(20.4 + 2.4 * (TAU * t / 2.5).sin(), 14.0));
    follows("wave", 5.0, &|t| Vec2::new(2.0 + 3.5 * t, 8.6 + (TAU * t / 1.6).sin()));
    follows("steady", 2.5, &|t| Vec2::new(1.5, 1.8) + 3.0 * t * Vec2::from_angle(0.4));
    follows("speeding", 2.5, &|t| Vec2::new(11.5, 1.8) + 1.25 * t * t * Vec2::from_angle(0.4));

    let mut play = start.clone();
    play.send(ANN, json!({"type": "point", "at": [23.5, 7]}));
    play.run(2.5);
    assert_near(play.look(play.id("pulse")).reach(), 1.1 * 1.55, 0.01);
    assert_near(play.state("compass").angle, PI / 2.0, 0.01);
    assert_at(play.position("chaser"), [23.5, 7.0], 0.05);
}

#[test]
fn each_of_the_edges_keeps_its_own_rule() {
    let mut play = Play::builtin("edges");
    play.run(20.0);
    let all_within = |tag, count, left: f32, right: f32| {
        let bodies = tagged(&play, tag);
        bodies.len() == count
            && bodies.iter().all(|body| (left..right).contains(&body.position[0]) && body.position[1] > 2.4)
    };
    assert!(
        all_within("bouncer", 9, 1.2, 7.4)
            && all_within("wrapper", 9, 8.3, 15.9)
            && all_within("drop", 240, 24.2, 31.2)
    );
    assert!(tagged(&play, "bouncer").iter().any(|body| body.position[1] > 8.0));
    assert!(tagged(&play, "drop").iter().filter(|body| body.velocity[1] > 0.0).count() > 70);
    let removed = |event: &Event| matches!(event, Event::Removed { name: Some(name), .. } if name == "wanderer");
    assert!(play.events().into_iter().filter(removed).count() >= 8 && tagged(&play, "wanderer").len() <= 5);
}

#[test]
fn in_friction_each_puck_slows_in_its_own_way_and_only_the_slick_block_slips() {
    let mut play = Play::builtin("friction");
    let held_at = play.position("holds");
    play.run(2.0);
    let slope = 0.4_f32.atan();
    assert_near(play.velocity("slips").length(), 2.0 * 9.81 * (slope.sin() - 0.3 * slope.cos()), 0.06);
    assert_near(play.velocity("dragged").x, 7.0 * (-0.7_f32).exp(), 0.03);
    assert!(play.path("braked", 6.0).is_sorted_by(|a, b| a.x <= b.x));
    assert_eq!(play.velocity("braked"), Vec2::ZERO);
    assert_near(play.position("braked").x, 2.0 + 7.0 * 7.0 / 3.0, 0.1);
    assert_near(play.velocity("free").length(), 7.0, 0.01);
    assert_at(play.position("holds"), held_at.into(), 0.03);
}

#[test]
fn in_free_fall_mass_does_not_matter() {
    let mut play = Play::builtin("freefall");
    play.run(1.5);
    for (name, radius) in [("light", 0.3), ("middling", 0.55), ("heavy", 0.9)] {
        assert_near(play.position(name).y - radius, 14.0 - 9.81 * 1.5 * 1.5 / 2.0, 0.05);
    }
    assert_at(play.position("weightless"), [10.6, 14.55], 0.0);
    assert_at(play.position("projectile"), [31.0 - 2.9 * 1.5, 0.5 + 15.5 * 1.5 - 9.81 * 1.5 * 1.5 / 2.0], 0.05);
    let heights: Vec<f32> = play.path("bouncer", 6.0).iter().map(|at| at.y - 0.45).collect();
    let apexes: Vec<f32> = heights.windows(3).filter(|h| h[0] < h[1] && h[1] >= h[2]).map(|h| h[1]).collect();
    assert_near(apexes[0], 14.0 * 0.68_f32.powi(2), 0.1);
    assert_near(apexes[1], 14.0 * 0.68_f32.powi(4), 0.1);
}

#[test]
fn the_pendulum_and_the_spring_keep_time_and_the_cradle_passes_its_blow_along() {
    let start = Play::builtin("pendulum");
    let swing: Vec<f32> = start.clone().path("bob", 40.0).iter().map(|at| at.x).collect();
    let (length, amplitude) = (Vec2::new(3.9, 6.8).length(), 3.9_f32.atan2(6.8));
    assert_near(period(&swing), TAU * (length / 9.81).sqrt() * (1.0 + amplitude * amplitude / 16.0), 0.03);
    let bounce: Vec<f32> = start.clone().path("weight", 20.0).iter().map(|at| at.y).collect();
    assert_near(period(&bounce), TAU * (2.0_f32 / 12.0).sqrt(), 0.03);

    let mut play = start;
    play.run(2.7);
    assert_near(play.position("cradle 5").y, 9.4, 0.1);
    for name in ["cradle 1", "cradle 2", "cradle 3", "cradle 4"] {
        assert_near(play.position(name).y, 8.0, 0.02);
    }
}
