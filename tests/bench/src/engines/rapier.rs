//! rapier with its defaults, and Ballroom's rules for mixing materials.

use std::f32::consts::TAU;

use rapier2d::prelude::*;

use super::{Bench, Outcome, TICK};
use crate::scene::{Body, JointKind, Scene, State};

pub fn run(bench: &Bench, scene: &Scene) -> Outcome {
    let mut world = PhysicsWorld::new();
    (world.gravity, world.integration_parameters.dt) = (scene.world.gravity.into(), TICK);
    let mut add = |body: &Body| {
        let start = if body.fixed { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
        let motion = start.pose(body.state.pose()).linvel(body.state.velocity.into()).angvel(body.state.spin);
        let surface = ColliderBuilder::new(body.shape.to_parry())
            .density(body.density())
            .restitution(body.restitution)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .friction(body.friction)
            .friction_combine_rule(CoefficientCombineRule::GeometricMean);
        world.insert(motion.can_sleep(scene.world.sleep), surface).0
    };
    scene.walls().iter().for_each(|wall| _ = add(wall));
    let bodies: Vec<_> = scene.bodies.iter().map(add).collect();
    for joint in &scene.joints {
        let mut settings: GenericJoint = match joint.kind {
            JointKind::Hinge { limits: None } => RevoluteJointBuilder::new().into(),
            JointKind::Hinge { limits: Some(limits) } => RevoluteJointBuilder::new().limits(limits).into(),
            JointKind::Weld => FixedJointBuilder::new().into(),
            // It has no rod, and every rod here is in tension.
            JointKind::Rod { length } => RopeJointBuilder::new(length).into(),
            JointKind::Spring { length, frequency } => SpringJointBuilder::new(length, (TAU * frequency).powi(2), 0.0)
                .spring_model(MotorModel::AccelerationBased)
                .into(),
        };
        let [on_a, on_b] = joint.local_anchors(&scene.bodies);
        settings.set_local_anchor1(on_a).set_local_anchor2(on_b).set_contacts_enabled(false);
        world.insert_impulse_joint(bodies[joint.a], bodies[joint.b], settings);
    }
    bench.drive(scene, &mut world, PhysicsWorld::step, |world, index| {
        let body = &world.bodies[bodies[index]];
        let (position, velocity) = (body.translation().into(), body.linvel().into());
        State { position, angle: body.rotation().angle(), velocity, spin: body.angvel() }
    })
}
