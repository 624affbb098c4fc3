//! Cloth, dots, emitters, weather and figures at the ends of the ranges that a scene may give.

use ballroom_world::{Setup, World, builtin_scene, parse_scene};
use fastrand::Rng;
use serde_json::Value;

use crate::support::Play;

const EXTREMES: [f64; 12] = [0.0, 1e-6, 0.001, 0.02, 0.34, 0.9, 1.0, 15.0, 100.0, 1e4, -1e4, 1e5];

fn fractions<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| fractions(item, found)),
        Value::Object(fields) => fields.values_mut().for_each(|field| fractions(field, found)),
        _ => found.extend(value.is_f64().then_some(value)),
    }
}

#[test]
fn whatever_is_accepted_stays_finite_and_can_be_stored() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(6, |rounds| rounds.parse().unwrap());
    let parts =
        [("cloth", "cloths"), ("name", "dots"), ("fire", "emitters"), ("snow", "weather"), ("skeleton", "figure")];
    for ((name, part), seed) in parts.into_iter().flat_map(|part| (0..rounds).map(move |seed| (part, seed))) {
        let mut rng = Rng::with_seed(seed);
        let mut scene = builtin_scene(name).unwrap();
        // Changes pile up, one number at a time, for as long as the scene stays valid.
        for attempt in 0..40 {
            let mut value = serde_json::to_value(&scene).unwrap();
            let mut numbers = Vec::new();
            fractions(&mut value[if attempt % 8 == 0 { "world" } else { part }], &mut numbers);
            *rng.choice(numbers).unwrap() = rng.choice(EXTREMES).into();
            scene = parse_scene(value.to_string().as_bytes(), name).unwrap_or(scene);
        }
        let Ok(world) = World::new(&scene, Setup::default()) else { continue };
        let mut play = Play { world };
        play.ticks(20);
        let frame = play.restored().world.frame();
        assert!(
            frame.positions.iter().chain(frame.points.values().flatten()).all(|at| at.is_finite()),
            "{name} {seed}"
        );
        assert!(play.world.frame().points.values().flatten().all(|at| at.is_finite()), "{name} {seed}");
    }
}
