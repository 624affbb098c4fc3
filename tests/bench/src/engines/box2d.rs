//! Box2D with its defaults and the four substeps that it recommends.

use boxdd_sys::ffi;

use super::{Bench, Outcome, TICK};
use crate::scene::{Body, Joint, JointKind, Scene, Shape, State, Xy};

fn vector([x, y]: Xy) -> ffi::b2Vec2 {
    ffi::b2Vec2 { x, y }
}

pub fn run(bench: &Bench, scene: &Scene) -> Outcome {
    // SAFETY: every id comes from this one world, which is destroyed last, and Box2D copies what it is given.
    unsafe {
        let settings = ffi::b2WorldDef {
            gravity: vector(scene.world.gravity),
            enableSleep: scene.world.sleep,
            ..ffi::b2DefaultWorldDef()
        };
        let world = ffi::b2CreateWorld(&settings);
        scene.walls().iter().for_each(|wall| _ = add(world, wall));
        let bodies: Vec<_> = scene.bodies.iter().map(|body| add(world, body)).collect();
        scene.joints.iter().for_each(|joint| join(world, joint, scene, [bodies[joint.a], bodies[joint.b]]));
        let state = |_: &(), index: usize| {
            let body = bodies[index];
            let (ffi::b2Transform { p, q }, velocity) =
                (ffi::b2Body_GetTransform(body), ffi::b2Body_GetLinearVelocity(body));
            let spin = ffi::b2Body_GetAngularVelocity(body);
            State { position: [p.x, p.y], angle: q.s.atan2(q.c), velocity: [velocity.x, velocity.y], spin }
        };
        let outcome = bench.drive(scene, &mut (), |_| ffi::b2World_Step(world, TICK, 4), state);
        ffi::b2DestroyWorld(world);
        outcome
    }
}

/// # Safety
/// The world must be live.
unsafe fn add(world: ffi::b2WorldId, body: &Body) -> ffi::b2BodyId {
    let State { position, angle, velocity, spin } = body.state;
    // SAFETY: the caller vouches for the world, and the corners outlive the call that reads them.
    unsafe {
        let settings = ffi::b2BodyDef {
            type_: if body.fixed { ffi::b2BodyType_b2_staticBody } else { ffi::b2BodyType_b2_dynamicBody },
            position: vector(position),
            rotation: ffi::b2Rot { c: angle.cos(), s: angle.sin() },
            linearVelocity: vector(velocity),
            angularVelocity: spin,
            ..ffi::b2DefaultBodyDef()
        };
        let (id, mut surface) = (ffi::b2CreateBody(world, &settings), ffi::b2DefaultShapeDef());
        (surface.density, surface.material.friction, surface.material.restitution) =
            (body.density(), body.friction, body.restitution);
        match body.shape {
            Shape::Circle(radius) => {
                ffi::b2CreateCircleShape(id, &surface, &ffi::b2Circle { center: vector([0.0; 2]), radius })
            }
            Shape::Box([width, height]) => {
                ffi::b2CreatePolygonShape(id, &surface, &ffi::b2MakeBox(width / 2.0, height / 2.0))
            }
            Shape::Polygon(ref corners) => {
                let corners: Vec<_> = corners.iter().copied().map(vector).collect();
                let hull = ffi::b2ComputeHull(corners.as_ptr(), corners.len() as i32);
                ffi::b2CreatePolygonShape(id, &surface, &ffi::b2MakePolygon(&hull, 0.0))
            }
        };
        id
    }
}

/// # Safety
/// The world and both bodies must be live.
unsafe fn join(world: ffi::b2WorldId, joint: &Joint, scene: &Scene, [a, b]: [ffi::b2BodyId; 2]) {
    let [on_a, on_b] = joint.local_anchors(&scene.bodies);
    let attach = |ends: &mut ffi::b2JointDef| {
        (ends.bodyIdA, ends.bodyIdB) = (a, b);
        (ends.localFrameA.p, ends.localFrameB.p) = (vector(on_a.into()), vector(on_b.into()));
    };
    // SAFETY: the caller vouches for the ids, and Box2D copies each definition.
    unsafe {
        let distance = |length, hertz: Option<f32>| {
            let (enable_spring, hertz) = (hertz.is_some(), hertz.unwrap_or_default());
            let mut settings = ffi::b2DistanceJointDef {
                length,
                enableSpring: enable_spring,
                hertz,
                ..ffi::b2DefaultDistanceJointDef()
            };
            attach(&mut settings.base);
            ffi::b2CreateDistanceJoint(world, &settings)
        };
        match joint.kind {
            JointKind::Hinge { limits } => {
                let mut settings =
                    ffi::b2RevoluteJointDef { enableLimit: limits.is_some(), ..ffi::b2DefaultRevoluteJointDef() };
                [settings.lowerAngle, settings.upperAngle] = limits.unwrap_or_default();
                attach(&mut settings.base);
                ffi::b2CreateRevoluteJoint(world, &settings)
            }
            JointKind::Weld => {
                let mut settings = ffi::b2DefaultWeldJointDef();
                attach(&mut settings.base);
                ffi::b2CreateWeldJoint(world, &settings)
            }
            JointKind::Rod { length } => distance(length, None),
            JointKind::Spring { length, frequency } => distance(length, Some(frequency)),
        };
    }
}
