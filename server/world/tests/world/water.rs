//! Water's physics, against answers from hydrostatics and conservation.

use std::f32::consts::PI;

use ballroom_physics::Pose;
use glam::{Vec2, vec2};
use serde_json::json;

use crate::support::*;

/// Every particle's position and velocity.
pub fn particles(play: &Play) -> Vec<[Vec2; 2]> {
    let states = play.world.to_scene().liquids.into_iter().filter_map(|liquid| liquid.state);
    states
        .flat_map(|state| state.positions.into_iter().zip(state.velocities))
        .map(|(p, v)| [p.into(), v.into()])
        .collect()
}

fn mean(play: &Play, measure: impl Fn(Vec2, Vec2) -> f32) -> f32 {
    let all = particles(play);
    (all.iter().map(|&[position, velocity]| f64::from(measure(position, velocity))).sum::<f64>() / all.len() as f64)
        as f32
}

fn rms_speed(play: &Play) -> f32 {
    mean(play, |_, velocity| velocity.length_squared()).sqrt()
}

/// A room with 3 m of water over its floor. Water has a density of 2.
pub fn pool(width: f32, more: &str) -> Play {
    let liquid = format!("{{ position = [{}, 1.5], size = [{width}, 3], spacing = 0.1 }}", width / 2.0);
    Play::toml(&format!("world.size = [{width}, 12]\nliquids = [{liquid}]\n{more}"))
}

/// The particles within a rectangle in a body's own coordinates.
fn held(play: &Play, name: &str, min: Vec2, max: Vec2) -> usize {
    let pose = Pose::new(play.position(name), play.state(name).angle);
    particles(play).iter().map(|&[at, _]| pose.to_local(at)).filter(|at| at.clamp(min, max) == *at).count()
}

#[test]
fn a_dam_splashes_keeps_its_volume_and_comes_to_rest() {
    for (width, depth) in [(10.0, 3.0), (5.0, 6.0)] {
        let mut play = Play::toml(&format!(
            "world = {{ size = [{width}, {}], sleep = false }}
             liquids = [{{ position = [{}, {depth}], size = [{}, {}], spacing = 0.1 }}]",
            3.0 * depth + 3.0,
            width / 4.0 + 0.03,
            width / 2.0,
            2.0 * depth,
        ));
        play.run(3.0);
        let flat = 9.81 * depth / 2.0;
        let energy = mean(&play, |position, velocity| 9.81 * position.y + velocity.length_squared() / 2.0);
        assert!((0.6..1.0).contains(&((energy - flat) / flat)), "{energy}");
        play.run(42.0);
        assert_eq!(particles(&play).len(), 3_000);
        assert_near(mean(&play, |position, _| position.y) / (depth / 2.0), 1.0, 0.02);
        assert!(rms_speed(&play) < 0.01);
    }
}

#[test]
fn bodies_of_every_size_float_as_archimedes_says_and_heavy_ones_sink() {
    // The radius, and the density over the water's.
    let balls = [(0.12, 0.5), (0.2, 0.25), (0.3, 0.75), (0.45, 0.25), (0.6, 0.75), (0.9, 0.05), (0.2, 2.0), (0.5, 2.0)];
    let ball = |(index, (radius, ratio)): (usize, &(f32, f32))| {
        let x = 1.2 + 2.4 * index as f32;
        format!("{{ name = 'b{index}', shape.circle = {radius}, position = [{x}, 4.5], density = {} }}", 2.0 * ratio)
    };
    let mut play =
        pool(20.0, &format!("bodies = [{}]", balls.iter().enumerate().map(ball).collect::<Vec<_>>().join(",")));
    play.run(25.0);
    // The level is that of the flat pool which has the moment of the water and of what the balls displace.
    let moment = |(index, (radius, ratio)): (usize, &(f32, f32))| {
        let height = play.position(&format!("b{index}")).y;
        PI * radius * radius * ratio.min(1.0) * (height - radius + (height + radius).min(3.1)) / 2.0
    };
    let moment = 60.0 * mean(&play, |position, _| position.y) + balls.iter().enumerate().map(moment).sum::<f32>();
    let level = (2.0 * moment / 20.0).sqrt();
    assert_near(level, 3.0 + 2.31 / 20.0, 0.03);
    for (index, (radius, ratio)) in balls.into_iter().enumerate() {
        let height = play.position(&format!("b{index}")).y;
        let under = ((level - height) / radius).clamp(-1.0, 1.0);
        let share = 0.5 + (libm::asinf(under) + under * (1.0 - under * under).sqrt()) / PI;
        // Or two centimetres, for the smallest.
        assert_near(share, ratio.min(1.0), (0.013 / radius).max(0.05));
        assert!(ratio < 1.0 || height < radius + 0.01, "{height}");
    }
}

#[test]
fn a_thin_boat_stays_dry_and_sits_deeper_by_its_load() {
    let mut play = pool(
        10.0,
        "[[bodies]]
         name = 'boat'
         position = [5, 3.1]
         mass = 1.2
         shape.chain = { radius = 0.01, points = [[-1.5, 1.2], [-1.5, 0], [1.5, 0], [1.5, 1.2]] }",
    );
    play.run(10.0);
    // It displaces its mass, and the level rises by that.
    let height = |mass: f32| 3.0 + mass / 2.0 / 10.0 - mass / 2.0 / 3.0;
    assert_near(play.position("boat").y, height(1.2), 0.04);
    let at = play.position("boat") + vec2(0.0, 0.2);
    play.send(HOST, json!({"type": "spawn", "body": {"shape": {"box": [1.6, 0.3]}, "position": at, "mass": 1.8}}));
    play.run(10.0);
    assert_near(play.position("boat").y, height(3.0), 0.04);
    assert_eq!(held(&play, "boat", vec2(-1.5, 0.0), vec2(1.5, 1.2)), 0);
}

#[test]
fn a_body_and_the_water_exchange_momentum_equally() {
    for radius in [0.25, 0.7] {
        let mut play = Play::toml(&format!(
            "world = {{ size = [24, 16], gravity = [0, 0] }}
             liquids = [{{ position = [10, 8], size = [3, 3], spacing = 0.1 }}]
             bodies = [{{ name = 'ball', shape.circle = {radius}, position = [7.6, 8], velocity = [8, 0], mass = 3 }}]"
        ));
        play.run(0.5);
        let (lost, gained) = (3.0 * (8.0 - play.velocity("ball").x), 18.0 * mean(&play, |_, velocity| velocity.x));
        assert!(lost > 4.0, "{lost}");
        assert_near(gained / lost, 1.0, 0.1);
    }
}

#[test]
fn nothing_leaks_through_a_thin_wall_at_any_tilt() {
    for (angle, shape) in
        [(0.0, "box = [0.02, 30]"), (0.4, "box = [0.02, 30]"), (-0.8, "segment = { from = [0, -15], to = [0, 15] }")]
    {
        let mut play = Play::toml(&format!(
            "world.size = [12, 8]
             liquids = [{{ position = [1.5, 2.5], size = [3, 5], spacing = 0.1 }}]
             bodies = [{{ name = 'wall', shape.{shape}, position = [6.03, 2], angle = {angle}, fixed = true }}]"
        ));
        play.run(8.0);
        assert_eq!(held(&play, "wall", Vec2::splat(-99.0), vec2(0.0, 99.0)), 1_500, "{angle}");
    }
}

const CUP: &str = "shape.chain = { radius = 0.01, points = [[-1, 3], [-1, 0], [1, 0], [1, 3]] }";
/// The same with sides that no splash clears.
const TALL_CUP: &str = "shape.chain = { radius = 0.01, points = [[-1, 6], [-1, 0], [1, 0], [1, 6]] }";

#[test]
fn a_swaying_cup_keeps_its_water_and_its_volume() {
    let mut play = Play::toml(&format!(
        "world.size = [12, 9]
         liquids = [{{ position = [6, 2.52], size = [1.9, 1], spacing = 0.1 }}]
         bodies = [{{ name = 'cup', {TALL_CUP}, position = [6, 2], movers = [{{ sway = {{ by = [1, 0], period = 3.14 }} }}] }}]"
    ));
    play.run(15.0);
    assert_eq!(held(&play, "cup", vec2(-1.0, 0.0), vec2(1.0, 9.0)), 190);
    assert_near(mean(&play, |position, _| position.y), 2.5, 0.08);
}

#[test]
fn a_cup_is_carried_tipped_and_poured_by_hand() {
    let mut play = Play::toml(&format!(
        "world.size = [32, 18]
         liquids = [{{ position = [6, 0.53], size = [1.9, 1], spacing = 0.1 }}]
         bodies = [{{ name = 'cup', {CUP}, position = [6, 0.01], mass = 2 }}]"
    ));
    let in_cup = |play: &Play| held(play, "cup", vec2(-1.0, 0.0), vec2(1.0, 3.0));
    let drag = |play: &mut Play, paths: &[(u32, Vec2, Vec2)]| {
        for tick in 0..=180 {
            for &(pointer, from, to) in paths {
                play.send(ANN, json!({"type": "drag", "pointer": pointer, "to": from.lerp(to, tick as f32 / 180.0)}));
            }
            play.ticks(1);
        }
    };
    play.run(1.0);
    play.send(ANN, json!({"type": "grab", "at": [7, 2.9]}));
    drag(&mut play, &[(0, vec2(7.0, 2.9), vec2(13.0, 9.0))]);
    play.run(2.0);
    assert!(play.position("cup").y > 5.0);
    assert_eq!(in_cup(&play), 190);

    let bottom = play.position("cup");
    play.send(ANN, json!({"type": "grab", "at": bottom, "pointer": 1}));
    drag(&mut play, &[(1, bottom, vec2(10.2, 9.0))]);
    drag(&mut play, &[(1, vec2(10.2, 9.0), vec2(11.0, 11.3))]);
    play.run(3.0);
    assert!(in_cup(&play) < 5, "{}", in_cup(&play));
    assert_eq!(particles(&play).len(), 190);
}

#[test]
fn a_pool_with_500_balls_calms_down_and_stays_calm() {
    let fill = |density: f32| {
        format!(
            "[[fills]]
             count = 250
             size = [23, 7]
             body = {{ shape.circle = 0.12, position = [12, 7.5], density = {density} }}
             scale = [1, 2]
            "
        )
    };
    let mut play = pool(24.0, &format!("world.sleep = false\n{}{}", fill(1.0), fill(3.0)));
    play.run(25.0);
    for _ in 0..5 {
        play.run(1.0);
        assert!(rms_speed(&play) < 0.02, "{}", rms_speed(&play));
    }
}

#[test]
fn the_scenes_wheel_turns_its_boat_floats_and_its_level_holds() {
    let mut play = Play::builtin("water");
    let before = particles(&play).len();
    play.run(20.0);
    assert!(play.state("wheel").spin < -0.5, "{}", play.state("wheel").spin);
    assert!(play.position("cargo").y > 4.0 && play.position("stone").y < 1.0);
    assert_near(particles(&play).len() as f32 / before as f32, 1.05, 0.1);
}
