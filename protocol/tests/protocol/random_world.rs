//! A stand-in for a world, in which anything that a frame can say happens at random.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use ballroom_protocol::frame::Frame;
use ballroom_protocol::look::Look;
use ballroom_protocol::message::ServerMessage;
use ballroom_protocol::prop::{LabelProp, Prop};
use ballroom_protocol::scene::Shape;
use ballroom_protocol::snapshot::{Precision, Snapshot};
use ballroom_protocol::{BodyId, PlayerId, PropId};
use fastrand::Rng;
use glam::Vec2;

#[derive(Clone)]
pub struct TestBody {
    pub look: Arc<Look>,
    pub position: Vec2,
    pub velocity: Vec2,
    pub angle: f32,
    pub spin: f32,
}

pub struct RandomWorld {
    pub random: Rng,
    pub bodies: BTreeMap<BodyId, TestBody>,
    frame: Frame,
}

impl RandomWorld {
    pub fn new(seed: u64, size: Vec2, count: u32) -> Self {
        let frame = Frame { size, ..Frame::default() };
        let mut room = Self { random: Rng::with_seed(seed), bodies: BTreeMap::new(), frame };
        (0..count).for_each(|id| room.add(BodyId(id)));
        room
    }

    /// Everything moves on in a straight line.
    pub fn coast(&mut self) -> Frame {
        for body in self.bodies.values_mut() {
            body.position += body.velocity;
            body.angle += body.spin;
        }
        let frame = &mut self.frame;
        frame.tick += 2;
        frame.world_tick += 2;
        frame.ids = Arc::new(self.bodies.keys().copied().collect());
        frame.looks = Arc::new(self.bodies.values().map(|body| body.look.clone()).collect());
        frame.positions = self.bodies.values().map(|body| body.position).collect();
        frame.angles = self.bodies.values().map(|body| body.angle).collect();
        Frame {
            jumped: std::mem::take(&mut frame.jumped),
            applied: std::mem::take(&mut frame.applied),
            ..frame.clone()
        }
    }

    /// Bodies collide, come, go, jump and change; so do props and their points and grids; time is rewound.
    pub fn churn(&mut self) -> Frame {
        for id in self.bodies.keys().copied().collect::<Vec<_>>() {
            let fresh = self.body();
            let body = self.bodies.get_mut(&id).unwrap();
            match self.random.u32(..100) {
                0 => drop(self.bodies.remove(&id)),
                1 => body.look = fresh.look,
                2 => {
                    body.position = fresh.position;
                    self.frame.jumped.push(id);
                }
                3..30 => (body.velocity, body.spin) = (fresh.velocity, fresh.spin),
                _ => {}
            }
        }
        let (prop, place) = (PropId(self.random.u32(..4)), self.place());
        match self.random.u32(..12) {
            0..3 => {
                let id = BodyId(self.random.u32(..200));
                self.add(id);
            }
            3 => {
                let id = BodyId(u32::MAX - self.random.u32(..2));
                self.add(id);
            }
            4 | 5 => {
                let label = LabelProp { text: "é ✓".into(), body: None, at: place.into(), height: 1.0, color: None };
                self.frame.props.insert(prop, Arc::new(Prop::Label(label)));
            }
            6 | 7 => drop(self.frame.points.insert(prop, vec![place; self.random.usize(..12)])),
            8 => drop((self.frame.props.remove(&prop), self.frame.points.remove(&prop))),
            9 => self.frame.world_tick /= 2,
            _ => self.frame.applied.push((PlayerId(3), self.frame.tick)),
        }
        let mut grid = self.frame.grids.remove(&prop).map_or_else(Vec::new, |grid| grid.to_vec());
        if self.random.u32(..4) == 0 {
            grid.resize(self.random.usize(..4) * 20, self.random.u8(..));
        }
        grid.iter_mut().step_by(self.random.usize(1..30)).for_each(|cell| *cell = self.random.u8(..));
        self.frame.grids.extend((!grid.is_empty()).then(|| (prop, grid.into())));
        for point in self.frame.points.values_mut().flatten() {
            *point += Vec2::new(self.random.f32(), -self.random.f32()) * 0.05;
        }
        self.coast()
    }

    pub fn resize(&mut self, size: Vec2) {
        self.frame.size = size;
    }

    fn add(&mut self, id: BodyId) {
        let body = self.body();
        self.bodies.insert(id, body);
    }

    fn place(&mut self) -> Vec2 {
        Vec2::new(self.random.f32(), self.random.f32()) * self.frame.size
    }

    fn body(&mut self) -> TestBody {
        let shape = match self.random.u32(..6) {
            0 => Shape::Box([10.0, 0.25]),
            size => Shape::Circle(size as f32 / 8.0),
        };
        TestBody {
            look: Arc::new(Look::new(shape, None)),
            position: self.place(),
            velocity: (Vec2::new(self.random.f32(), self.random.f32()) - 0.5) * 0.3,
            angle: self.random.f32() * TAU,
            spin: (self.random.f32() - 0.5) * 2.0,
        }
    }
}

pub fn snapshot(bytes: &[u8]) -> Snapshot {
    match ServerMessage::decode(bytes).unwrap() {
        ServerMessage::Snapshot(snapshot) => snapshot,
        other => panic!("not a snapshot: {other:?}"),
    }
}

/// Checks that `seen` is `truth`, within the stated precision and the rounding of an `f32`.
pub fn assert_same_world(seen: &Frame, truth: &Frame) {
    assert_eq!((seen.tick, seen.world_tick, seen.size), (truth.tick, truth.world_tick, truth.size));
    assert_eq!((&seen.ids, &seen.looks, &seen.props), (&truth.ids, &truth.looks, &truth.props));
    assert_eq!(seen.grids, truth.grids);
    let precision = Precision::new(truth.size);
    let assert_near = |seen: &[Vec2], truth: &[Vec2]| {
        assert_eq!(seen.len(), truth.len());
        for (seen, truth) in seen.iter().zip(truth) {
            let allowed = precision.position_error() + truth.abs().max_element() * f32::EPSILON;
            assert!(seen.abs_diff_eq(*truth, allowed), "{seen} is not {truth}");
        }
    };
    assert_near(&seen.positions, &truth.positions);
    assert!(seen.points.keys().eq(truth.points.keys()));
    seen.points.values().zip(truth.points.values()).for_each(|(seen, truth)| assert_near(seen, truth));
    for (seen, truth) in seen.bodies().zip(truth.bodies()) {
        let error = (seen.angle - truth.angle + PI).rem_euclid(TAU) - PI;
        let allowed = precision.angle_error(truth.look.reach()) + (truth.angle.abs() + TAU) * 2.0 * f32::EPSILON;
        assert!(error.abs() <= allowed, "{} rad is not {} rad", seen.angle, truth.angle);
    }
}
