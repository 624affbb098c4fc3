//! What the encoder is given comes out of the decoder, in few bytes.

use ballroom_protocol::snapshot::{Decoder, Encoder, Precision, SnapshotError};
use glam::Vec2;

use crate::random_world::{RandomWorld, assert_same_world, snapshot};

const ROOM: Vec2 = Vec2::new(32.0, 18.0);

#[test]
fn early_late_and_skipping_clients_all_see_the_servers_world() {
    for (seed, size) in [ROOM, Vec2::new(2.0, 1.0), Vec2::new(900.0, 40.0)].into_iter().enumerate() {
        let (mut room, mut encoder) = (RandomWorld::new(seed as u64, size, 100), Encoder::new());
        let (mut steady, mut late, mut skipping) = (Decoder::new(), Decoder::new(), Decoder::new());
        for step in 0..700 {
            if step == 600 {
                room.resize(size * 3.0);
            }
            let truth = room.churn();
            let delta = snapshot(&encoder.delta(&truth));
            let seen = steady.decode(&delta).unwrap();
            assert_same_world(seen, &truth);
            if delta.keyframe.is_none() {
                assert_eq!((&seen.jumped, &seen.applied), (&truth.jumped, &truth.applied));
            }

            let for_late = if step % 50 == 7 { snapshot(&encoder.keyframe()) } else { delta.clone() };
            assert_eq!(late.decode(&for_late).unwrap().positions, seen.positions);

            // It skips briefly, then for longer than the encoder remembers, then across the change of size.
            let is_away = |step| matches!(step, 20..40 | 100..450 | 500..520 | 590..610);
            if !is_away(step) {
                let last_tick = skipping.frame().tick;
                let next = if is_away(step - 1) { snapshot(&encoder.catch_up(last_tick)) } else { delta };
                assert_eq!(next.keyframe.is_some_and(|keyframe| keyframe.partial), step == 40 || step == 520);
                assert_same_world(skipping.decode(&next).unwrap(), &truth);
            }
        }
    }
}

#[test]
fn the_error_is_under_half_a_pixel_and_never_coarser_than_promised() {
    for side in [2.0, 15.0, 32.0, 1000.0] {
        let (precision, pixel) = (Precision::new(Vec2::new(side, side / 2.0)), side / 1920.0);
        assert!(precision.position_error() <= (pixel / 2.0).min(1.0 / 256.0));
        for reach in [0.01, 0.5, 5.0] {
            assert!(precision.angle_error(reach) <= (pixel / 2.0 / reach).min(1.0 / 64.0));
        }
    }
}

#[test]
fn a_pile_that_has_stopped_soon_costs_nothing_per_body() {
    let (mut room, mut encoder) = (RandomWorld::new(1, ROOM, 20_000), Encoder::new());
    (0..5).for_each(|_| drop(encoder.delta(&room.coast())));
    room.bodies.values_mut().for_each(|body| (body.velocity, body.spin) = (Vec2::ZERO, 0.0));
    (0..15).for_each(|_| drop(encoder.delta(&room.coast())));
    for _ in 0..5 {
        let bytes = encoder.delta(&room.coast()).len();
        assert!(bytes < 64, "{bytes} bytes");
    }
}

#[test]
fn a_body_that_coasts_and_spins_costs_under_a_byte() {
    let (mut room, mut encoder) = (RandomWorld::new(1, ROOM, 2000), Encoder::new());
    (0..20).for_each(|_| drop(encoder.delta(&room.coast())));
    let bytes = encoder.delta(&room.coast()).len();
    assert!(bytes < 1500, "{bytes} bytes");
}

#[test]
fn a_keyframe_is_built_once_and_holds_each_look_once() {
    let mut encoder = Encoder::new();
    encoder.delta(&RandomWorld::new(1, ROOM, 1000).coast());
    let keyframe = encoder.keyframe();
    assert_eq!(keyframe.as_ptr(), encoder.keyframe().as_ptr());
    assert_eq!(snapshot(&keyframe).looks.len(), 6);
}

#[test]
fn a_missed_snapshot_is_noticed_even_if_nothing_moved() {
    let (mut room, mut encoder, mut decoder) = (RandomWorld::new(1, ROOM, 0), Encoder::new(), Decoder::new());
    let [first, second, third] = [(); 3].map(|()| snapshot(&encoder.delta(&room.coast())));
    assert_eq!(decoder.decode(&second).err(), Some(SnapshotError::Gap));
    decoder.decode(&first).unwrap();
    assert_eq!(decoder.decode(&third).err(), Some(SnapshotError::Gap));
}

#[test]
fn absurd_numbers_spoil_no_other_body() {
    let (mut room, mut encoder, mut decoder) = (RandomWorld::new(1, ROOM, 10), Encoder::new(), Decoder::new());
    for absurd in [f32::NAN, f32::INFINITY, -1e30, 1e30, f32::MIN, 0.0] {
        let mut truth = room.coast();
        (truth.positions[0], truth.angles[0]) = (Vec2::splat(absurd), absurd);
        let seen = decoder.decode(&snapshot(&encoder.delta(&truth))).unwrap();
        (truth.positions[0], truth.angles[0]) = (seen.positions[0], seen.angles[0]);
        assert_same_world(seen, &truth);
    }
    assert_eq!(decoder.frame().positions[0], Vec2::ZERO);
}
