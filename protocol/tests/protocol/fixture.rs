//! The bytes that hold the two decoders together: `web-client/test/snapshot.test.js` must read the same frames.

use ballroom_protocol::frame::Frame;
use ballroom_protocol::look::Look;
use ballroom_protocol::prop::Prop;
use ballroom_protocol::snapshot::{Decoder, Encoder};
use ballroom_protocol::{BodyId, PlayerId, PropId};
use bytes::Bytes;
use glam::Vec2;
use serde::Serialize;

use crate::generated::assert_current;
use crate::random_world::{RandomWorld, snapshot};

/// A message, and the frame that it decodes to.
#[derive(Serialize)]
struct Step {
    message: Bytes,
    tick: u64,
    world_tick: u64,
    size: Vec2,
    bodies: Vec<(BodyId, Vec2, f32, Look)>,
    jumped: Vec<BodyId>,
    props: Vec<(PropId, Prop)>,
    points: Vec<(PropId, Vec<Vec2>)>,
    grids: Vec<(PropId, Vec<u8>)>,
    applied: Vec<(PlayerId, u64)>,
}

impl Step {
    fn new(message: Bytes, frame: Frame) -> Self {
        Self {
            message,
            tick: frame.tick,
            world_tick: frame.world_tick,
            size: frame.size,
            bodies: frame.bodies().map(|body| (body.id, body.position, body.angle, body.look.clone())).collect(),
            jumped: frame.jumped,
            props: frame.props.into_iter().map(|(id, prop)| (id, Prop::clone(&prop))).collect(),
            points: frame.points.into_iter().collect(),
            grids: frame.grids.iter().map(|(&id, grid)| (id, grid.to_vec())).collect(),
            applied: frame.applied,
        }
    }
}

#[test]
fn the_generated_fixture_is_current() {
    let (mut room, mut encoder, mut decoder) =
        (RandomWorld::new(7, Vec2::new(32.0, 18.0), 16), Encoder::new(), Decoder::new());
    let mut steps = Vec::new();
    for step in 0..80 {
        if step == 65 {
            room.resize(Vec2::new(2.0, 1.0));
        }
        let mut frame = if (50..60).contains(&step) { room.coast() } else { room.churn() };
        if step == 45 {
            frame.positions[0] = Vec2::new(1e30, -1e30);
        }
        let delta = encoder.delta(&frame);
        let message = match step {
            ..10 | 25..40 => continue,
            10 => encoder.keyframe(),
            40 => encoder.catch_up(decoder.frame().tick),
            _ => delta,
        };
        let seen = decoder.decode(&snapshot(&message)).unwrap().clone();
        steps.push(Step::new(message, seen));
    }
    assert_current("protocol/tests/stream.msgpack", &rmp_serde::to_vec_named(&steps).unwrap());
}
