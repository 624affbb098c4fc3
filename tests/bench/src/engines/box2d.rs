//! Box2D with its defaults and the four substeps that it recommends.

use boxdd_sys::ffi;

use super::{Bench, Outcome, TICK};
use crate::scene::{Body, Scene, Shape, State, Xy};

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
        for hinge in &scene.joints {
            let mut joint = ffi::b2DefaultRevoluteJointDef();
            let ends = &mut joint.base;
            (ends.bodyIdA, ends.bodyIdB) = (bodies[hinge.a], bodies[hinge.b]);
            ends.localFrameA.p = ffi::b2Body_GetLocalPoint(ends.bodyIdA, vector(hinge.anchor));
            ends.localFrameB.p = ffi::b2Body_GetLocalPoint(ends.bodyIdB, vector(hinge.anchor));
            ffi::b2CreateRevoluteJoint(world, &joint);
        }
        let step_ms = bench.time(|| ffi::b2World_Step(world, TICK, 4));
        let state = |body| {
            let (ffi::b2Transform { p, q }, velocity) =
                (ffi::b2Body_GetTransform(body), ffi::b2Body_GetLinearVelocity(body));
            let spin = ffi::b2Body_GetAngularVelocity(body);
            State { position: [p.x, p.y], angle: q.s.atan2(q.c), velocity: [velocity.x, velocity.y], spin }
        };
        let bodies = bodies.into_iter().map(state).collect();
        ffi::b2DestroyWorld(world);
        Outcome { step_ms, points: Vec::new(), bodies }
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
            (1.0, body.friction, body.restitution);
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
