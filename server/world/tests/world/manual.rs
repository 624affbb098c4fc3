//! The examples in the manual are real scenes.

use crate::support::Play;

#[test]
fn every_example_in_the_scene_reference_loads_and_runs() {
    let manual = [
        include_str!("../../../../docs/scenes.md"),
        include_str!("../../../../docs/games.md"),
        include_str!("../../../../docs/water.md"),
    ]
    .concat();
    let examples: Vec<&str> = manual.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() >= 8);
    for example in examples {
        let mut play = Play::toml(example);
        play.run(2.0);
        assert!(play.world.frame().positions.iter().all(|position| position.is_finite()), "{example}");
    }
}
