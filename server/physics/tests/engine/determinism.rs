use ballroom_physics::{Engine, JointKind, JointSpec, Kind, SimdLevel};
use fastrand::Rng;
use glam::vec2;

use crate::support::*;

/// Every kind of constraint, in enough regions to use threads.
fn busy_world() -> Engine {
    let (mut engine, rng) = (room(140.0, 30.0), &mut Rng::with_seed(11));
    engine.add_body(block(12.0, 0.3, 70.0, 6.5).with(|spec| (spec.kind, spec.state.spin) = (Kind::Scripted, 1.0)));
    let mut last = None;
    for (index, at) in lattice(rng, 7000, 200, 0.7).into_iter().enumerate() {
        let spec = if index % 4 == 0 { any_body(rng, 0.3, at) } else { ball(0.28, at.x, at.y) };
        let body = engine.add_body(spec.material(rng.f32(), 0.4).moving(between(rng, -4.0, 4.0), 0.0));
        let kind = match index % 50 {
            10 => Some(JointKind::Hinge { anchor: at - vec2(0.35, 0.0), limits: Some([-0.5, 0.5]), motor: None }),
            20 => Some(JointKind::Rod { anchors: [at - vec2(0.7, 0.0), at], length: 0.7 }),
            _ => None,
        };
        kind.map(|kind| engine.add_joint(JointSpec { a: last, b: Some(body), kind }));
        last = Some(body);
    }
    engine
}

fn hash_after(mut engine: Engine, threads: usize, level: SimdLevel) -> u64 {
    engine.set_simd_level(level);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| run(&mut engine, 1.5));
    engine.hash()
}

#[test]
fn the_hash_is_the_same_at_any_thread_count_and_simd_width() {
    let (world, best) = (busy_world(), SimdLevel::new());
    let expected = hash_after(world.clone(), 1, best);
    assert_ne!(expected, world.hash());
    assert_eq!(hash_after(busy_world(), 2, best), expected);
    assert_eq!(hash_after(world.clone(), 5, SimdLevel::baseline()), expected);
    #[cfg(target_arch = "x86_64")]
    assert_eq!(hash_after(world, 1, best.as_avx2().map_or(best, SimdLevel::Avx2)), expected);
}

#[test]
fn a_clone_carries_on_as_the_original_does() {
    let mut engine = busy_world();
    run(&mut engine, 0.5);
    let mut copy = engine.clone();
    run(&mut engine, 0.5);
    run(&mut copy, 0.5);
    assert_eq!(engine.hash(), copy.hash());
}

#[test]
fn a_world_of_two_tiers_has_one_hash_too() {
    let mut world = beside_a_crowd(6500);
    (0..20).for_each(|k| _ = world.add_body(block(0.117, 0.008, 3.0, 0.004 + 0.008 * k as f32)));
    world.add_body(ball(0.03, 1.0, 0.1).moving(9.0, 0.0).material(0.8, 0.3));
    assert_eq!(hash_after(world.clone(), 3, SimdLevel::baseline()), hash_after(world, 1, SimdLevel::new()));
}
