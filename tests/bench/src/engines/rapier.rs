//! rapier with its defaults, and Ballroom's rules for mixing materials.

use rapier2d::prelude::*;

use super::{Bench, Outcome, TICK};
use crate::scene::{Body, Scene, State};

pub fn run(bench: &Bench, scene: &Scene) -> Outcome {
    let mut world = PhysicsWorld::new();
    (world.gravity, world.integration_parameters.dt) = (scene.world.gravity.into(), TICK);
    let mut add = |body: &Body| {
        let start = if body.fixed { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
        let motion = start.pose(body.state.pose()).linvel(body.state.velocity.into()).angvel(body.state.spin);
        let surface = ColliderBuilder::new(body.shape.to_parry())
            .restitution(body.restitution)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .friction(body.friction)
            .friction_combine_rule(CoefficientCombineRule::GeometricMean);
        world.insert(motion.can_sleep(scene.world.sleep), surface).0
    };
    scene.walls().iter().for_each(|wall| _ = add(wall));
    let bodies: Vec<_> = scene.bodies.iter().map(add).collect();
    for hinge in &scene.joints {
        let [on_a, on_b] =
            [hinge.a, hinge.b].map(|end| scene.bodies[end].state.pose().inverse_transform_point(hinge.anchor.into()));
        let joint = RevoluteJointBuilder::new().local_anchor1(on_a).local_anchor2(on_b).contacts_enabled(false);
        world.insert_impulse_joint(bodies[hinge.a], bodies[hinge.b], joint);
    }
    let step_ms = bench.time(|| world.step());
    let state = |body: &RigidBody| State {
        position: body.translation().into(),
        angle: body.rotation().angle(),
        velocity: body.linvel().into(),
        spin: body.angvel(),
    };
    Outcome { step_ms, points: Vec::new(), bodies: bodies.into_iter().map(|body| state(&world.bodies[body])).collect() }
}
