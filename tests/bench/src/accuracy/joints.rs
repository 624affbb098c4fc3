//! Joints under load, and their energy.

use anyhow::Result;
use rapier2d::prelude::Vector;

use super::{Run, most, named, percent_off, weightless};
use crate::scene::{Body, Joint, JointKind, Scene, Shape, State, Xy};

const HINGE: JointKind = JointKind::Hinge { limits: None };

/// A scene whose first body is a small fixed one, far from the rest, for joints to hold on to.
fn with_ground(size: Xy) -> Scene {
    Scene::new(size, vec![Body { fixed: true, ..Body::new(Shape::Circle(0.01), [0.02; 2]) }])
}

/// Adds a body, jointed to the one of index `a`.
fn attach(scene: &mut Scene, a: usize, anchor: Xy, kind: JointKind, body: Body) {
    scene.joints.push(Joint { a, b: scene.bodies.len(), anchor, kind });
    scene.bodies.push(body);
}

fn stretch(run: Run, scene: &Scene, top: Vector, length: f32) -> Result<f32> {
    Ok(percent_off(most(&run(scene, 600)?["weight"], |state| top.distance(state.position.into())), length))
}

pub fn wrecking_ball(run: Run) -> Result<f32> {
    let (mut scene, top, angle) = (with_ground([32.0, 24.0]), Vector::splat(16.0), -1.0 - std::f32::consts::FRAC_PI_2);
    let along = |links: f32| (top + Vector::from_angle(angle) * 0.25 * links).into();
    for link in 0..20 {
        let mut body = Body { mass: Some(1.0), ..Body::new(Shape::Box([0.25, 0.05]), along(link as f32 + 0.5)) };
        body.state.angle = angle;
        attach(&mut scene, link, along(link as f32), HINGE, body);
    }
    let weight = Body { mass: Some(100.0), ..named("weight", Shape::Circle(0.2), along(20.0)) };
    attach(&mut scene, 20, along(20.0), HINGE, weight);
    stretch(run, &scene, top, 5.0)
}

pub fn string(run: Run) -> Result<f32> {
    let (mut scene, at) = (with_ground([16.0, 9.0]), |link: usize| [8.0, 8.0 - 0.1 * link as f32]);
    for link in 0..20 {
        let (name, mass) = if link == 19 { (Some("weight".into()), 1.0) } else { (None, 0.001) };
        let body = Body { name, mass: Some(mass), ..Body::new(Shape::Circle(0.03), at(link + 1)) };
        attach(&mut scene, link, at(link), JointKind::Rod { length: 0.1 }, body);
    }
    stretch(run, &scene, at(0).into(), 2.0)
}

pub fn beam(run: Run) -> Result<f32> {
    let mut scene = with_ground([32.0, 18.0]);
    for plank in 0..8 {
        let body = named(format!("plank {plank}"), Shape::Box([1.0, 0.2]), [2.5 + plank as f32, 12.0]);
        attach(&mut scene, plank, [2.0 + plank as f32, 12.0], JointKind::Weld, body);
    }
    Ok(most(&run(&scene, 900)?["plank 7"][600..], |state| 100.0 * (12.0 - state.position[1]) / 8.0))
}

pub fn spring(run: Run) -> Result<f32> {
    let mut scene = weightless([10.0; 2], with_ground([10.0; 2]).bodies);
    let kind = JointKind::Spring { length: 2.0, frequency: 5.0 };
    attach(&mut scene, 0, [1.0, 5.0], kind, Body { mass: Some(1.0), ..named("mass", Shape::Circle(0.1), [3.1, 5.0]) });
    Ok(percent_off(most(&run(&scene, 600)?["mass"][540..], |state| (state.position[0] - 3.0).abs()), 0.1))
}

pub fn cradle(run: Run) -> Result<f32> {
    let mut scene = with_ground([1.0; 2]);
    for ball in 0..5_u8 {
        let (top, angle) = (Vector::new(0.4 + 0.02 * f32::from(ball), 0.5), if ball == 0 { -0.6 } else { 0.0 });
        let start = top + Vector::from_angle(angle).rotate(Vector::NEG_Y) * 0.12;
        let body = Body {
            restitution: 1.0,
            friction: 0.0,
            ..named(format!("ball {ball}"), Shape::Circle(0.01), start.into())
        };
        attach(&mut scene, 0, top.into(), JointKind::Rod { length: 0.12 }, body);
    }
    let angle = |state: &State| (state.position[0] - 0.48).atan2(0.5 - state.position[1]);
    Ok(percent_off(most(&run(&scene, 430)?["ball 4"][387..], angle), 0.6))
}

pub fn ragdolls(run: Run) -> Result<f32> {
    // Each limb's parent, as the number of bodies back or else the trunk; then its height, size and hinge's height.
    let limbs = [
        (None, 1.3, [0.1, 0.32], 1.45),
        (Some(1), 1.0, [0.08, 0.32], 1.15),
        (None, 0.7, [0.14, 0.46], 0.92),
        (Some(1), 0.25, [0.1, 0.46], 0.48),
    ];
    let mut scene = weightless([100.0; 2], Vec::new());
    for x in [50.0, 50.05] {
        let trunk = scene.bodies.len();
        scene.bodies.push(named(format!("part {trunk}"), Shape::Box([0.3, 0.6]), [x, 51.2]));
        let sides = [x - 0.02, x + 0.02].into_iter().flat_map(|x| limbs.map(|limb| (x, limb)));
        for (x, (back, y, size, hinge)) in [(x, (None, 1.62, [0.2, 0.24], 1.5))].into_iter().chain(sides) {
            let (next, kind) = (scene.bodies.len(), JointKind::Hinge { limits: Some([-1.0, 1.0]) });
            let body = named(format!("part {next}"), Shape::Box(size), [x, 50.0 + y]);
            attach(&mut scene, back.map_or(trunk, |back| next - back), [x, 50.0 + hinge], kind, body);
        }
    }
    Ok(most(run(&scene, 300)?.values().flat_map(|track| &track[60..]), |state| Vector::from(state.velocity).length()))
}
