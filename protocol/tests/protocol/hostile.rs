//! The decoder survives any bytes, and never passes a damaged world off as the right one.

use ballroom_protocol::message::ServerMessage;
use ballroom_protocol::snapshot::{Decoder, Encoder, Snapshot};
use fastrand::Rng;
use glam::Vec2;

use crate::random_world::{RandomWorld, snapshot};

fn damage(random: &mut Rng, bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let at = random.usize(..bytes.len());
    match random.u32(..5) {
        0 => bytes.truncate(at),
        1 => bytes[at] ^= 1 << random.u32(..8),
        2 => bytes[at..].iter_mut().take(4).for_each(|byte| *byte = 0),
        3 => bytes[at..].iter_mut().take(9).for_each(|byte| *byte = 0xff),
        _ => random.fill(&mut bytes[at..]),
    }
    bytes
}

#[test]
fn damaged_snapshots_are_refused_or_harmless() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(100, |rounds| rounds.parse().unwrap());
    let mut refused = 0;
    for seed in 0..rounds {
        let (mut room, mut encoder) = (RandomWorld::new(seed, Vec2::new(32.0, 18.0), 12), Encoder::new());
        (0..20).for_each(|_| drop(encoder.delta(&room.churn())));
        let keyframe = snapshot(&encoder.keyframe());
        let truth = room.churn();
        let messages = [encoder.delta(&truth), encoder.keyframe(), encoder.catch_up(keyframe.tick)];
        for bytes in messages.iter().cycle().take(150) {
            let mut decoder = Decoder::new();
            decoder.decode(&keyframe).unwrap();
            let whole = snapshot(bytes);
            match decoder.decode(&Snapshot { bits: damage(&mut room.random, &whole.bits).into(), ..whole }) {
                Ok(seen) => {
                    assert_eq!(seen.ids, truth.ids);
                    assert!(seen.positions.iter().zip(&truth.positions).all(|(a, b)| a.abs_diff_eq(*b, 0.004)));
                }
                Err(_) => refused += 1,
            }

            decoder.decode(&keyframe).unwrap();
            if let Ok(ServerMessage::Snapshot(damaged)) = ServerMessage::decode(&damage(&mut room.random, bytes)) {
                decoder.decode(&damaged).ok();
            }
        }
    }
    assert!(refused > rounds * 100, "only {refused} were refused");
}
