//! Stacks, impacts and fast bodies.

use anyhow::Result;

use super::{Run, most, named, percent_off, weightless};
use crate::{
    engines::TICK,
    scene::{Body, Scene, Shape, State},
};

const POOL_BALL: f32 = 0.028575;

/// How far the highest named body's top ends from `height`.
fn height_lost(run: Run, scene: &Scene, thickness: f32, height: f32) -> Result<f32> {
    let tracks = run(scene, 600)?;
    Ok(percent_off(
        most(tracks.values().filter_map(|track| track.last()), |end| end.position[1]) + thickness / 2.0,
        height,
    ))
}

pub fn tower(run: Run, crowd: usize) -> Result<f32> {
    let mut bodies = Vec::new();
    for layer in 0..18 {
        let (x, y) = (1.0 + 0.0005 * (2.4 * layer as f32).sin(), 0.015 * (layer as f32 + 0.5));
        let blocks: &[_] =
            if layer % 2 == 1 { &[(0.0, 0.075)] } else { &[(-0.0252, 0.025), (0.0, 0.025), (0.0252, 0.025)] };
        for (dx, width) in blocks {
            bodies.push(named(format!("block {}", bodies.len()), Shape::Box([*width, 0.015]), [x + dx, y]));
        }
    }
    bodies.push(Body { fixed: true, ..Body::new(Shape::Box([1.0, 40.0]), [6.0, 20.0]) });
    let place = |k: usize| [7.0 + 0.6 * (k % 150) as f32 + 0.2 * (k / 150 % 2) as f32, 0.5 + 0.6 * (k / 150) as f32];
    bodies.extend((0..crowd).map(|k| Body::new(Shape::Circle(0.25), place(k))));
    height_lost(run, &Scene::new([100.0, 40.0], bodies), 0.015, 0.27)
}

pub fn planks(run: Run) -> Result<f32> {
    let plank = |k: u8| named(format!("plank {k}"), Shape::Box([0.117, 0.0078]), [2.0, 0.0078 * (f32::from(k) + 0.5)]);
    height_lost(run, &Scene::new([4.0, 1.0], (0..20).map(plank).collect()), 0.0078, 0.156)
}

pub fn ball_on_plank(run: Run) -> Result<f32> {
    let plank = Body { mass: Some(0.5), ..Body::new(Shape::Box([0.6, 0.05]), [2.0, 0.025]) };
    let ball = Body { mass: Some(0.6), restitution: 0.8, ..named("ball", Shape::Circle(0.12), [2.0, 2.17]) };
    let tracks = run(&Scene::new([4.0; 2], vec![plank, ball]), 100)?;
    Ok(percent_off(most(&tracks["ball"][40..], |state| state.position[1] - 0.17), 2.0 * 0.8 * 0.8))
}

pub fn anvil(run: Run, ratio: f32) -> Result<f32> {
    let block = |name, mass, position| Body { mass: Some(mass), ..named(name, Shape::Box([0.5; 2]), position) };
    let tracks =
        run(&Scene::new([10.0; 2], vec![block("crate", 1.0, [5.0, 0.25]), block("anvil", ratio, [5.02, 2.75])]), 300)?;
    Ok(100.0 * most(&tracks["anvil"][39..], |state| (state.position[1] - 0.75).abs()))
}

pub fn flat_landing(run: Run) -> Result<f32> {
    let pedestal = Body { fixed: true, ..Body::new(Shape::Box([0.75, 1.0]), [5.0, 0.5]) };
    let falling = Body { restitution: 0.8, ..named("box", Shape::Box([1.0; 2]), [5.1, 4.5]) };
    Ok(run(&Scene::new([10.0, 20.0], vec![pedestal, falling]), 61)?["box"][60].spin.abs())
}

/// The worst `error` in the far ball's end state, over eight moments in a tick at which the cue ball may strike.
fn combination(run: Run, speed: f32, far: [f32; 2], error: impl Fn(&State) -> f32) -> Result<f32> {
    let ball =
        |name, position| Body { restitution: 1.0, friction: 0.0, ..named(name, Shape::Circle(POOL_BALL), position) };
    (0..8_u8).try_fold(0.0, |worst, eighth| {
        let mut cue = ball("cue", [9.5 - speed * TICK * f32::from(eighth) / 8.0, 10.0]);
        cue.state.velocity = [speed, 0.0];
        let bodies = vec![cue, ball("near", [10.0; 2]), ball("far", far.map(|it| 10.0 + it))];
        Ok(error(&run(&weightless([40.0, 20.0], bodies), 30)?["far"][29]).max(worst))
    })
}

pub fn straight_shot(run: Run) -> Result<f32> {
    combination(run, 8.0, [2.0 * POOL_BALL + 0.05, 0.0], |end| percent_off(end.velocity[0], 8.0))
}

pub fn cut_shot(run: Run) -> Result<f32> {
    let error = |end: &State| (end.velocity[1].atan2(end.velocity[0]).to_degrees() - 30.0).abs();
    combination(run, 6.0, [0.03 + POOL_BALL * 3.0_f32.sqrt(), POOL_BALL], error)
}

pub fn near_miss(run: Run) -> Result<f32> {
    (0..12_u8).try_fold(0.0, |worst, height| {
        let ledge = Body { fixed: true, ..Body::new(Shape::Box([0.1, 0.02]), [0.45, 1.0]) };
        let mut ball = named("ball", Shape::Circle(0.0135), [0.5165, 1.3 + 0.0075 * f32::from(height)]);
        ball.state.velocity = [0.0, -2.0];
        let tracks = run(&Scene::new([1.0, 2.0], vec![ledge, ball]), 8)?;
        Ok(most(&tracks["ball"], |state| 100.0 * state.velocity[0].abs()).max(worst))
    })
}
