//! The rigid-body suites.

use fastrand::Rng;
use serde_json::json;

use crate::{
    bounds::{self, Verdicts},
    engines::{Bench, Outcome, TICK},
    generate::{self, Generator},
    quality::Quality,
    scores::{Scores, rounded},
};

/// The two sizes of each standard scene.
const SIZES: [usize; 2] = [10_000, 500];

/// Each standard scene, and how many times as fast as the faster peer Ballroom must be with 10,000 bodies.
const STANDARD: [(&str, Generator, f64); 6] = [
    ("gas", generate::gas, 15.0),
    ("pit", generate::pit, 7.0),
    ("mixed", generate::mixed, 5.0),
    ("chains", generate::chains, 5.0),
    ("pyramids", generate::pyramids, 3.5),
    ("sizes", generate::sizes, 5.0),
];

/// The same for any other scene or size.
const LEAST_RATIO: f64 = 2.0;

/// The scaling runs are repeated, because the large one is bound by the cache, and varies most.
const ROUNDS: usize = 5;

pub fn standard(bench: &Bench, scores: &mut Scores) -> anyhow::Result<()> {
    let mut verdicts = SIZES.map(|_| Verdicts::new());
    let ([large, small], [large_verdicts, small_verdicts]) = (SIZES, &mut verdicts);
    start_race(&format!("Milliseconds a tick, {large} bodies"), &[], scores);
    for (name, generator, least_ratio) in STANDARD {
        let scene = generator(&mut Rng::with_seed(bench.seed), large);
        let outcomes = bench.all(&scene)?;
        score_race(name, &outcomes, least_ratio, &[], scores);
        large_verdicts.insert(name, outcomes.map(|outcome| Quality::judge(&scene, &outcome.bodies)));
    }

    // A small world spends extra steps on accuracy, so its race is run, and judged, at the peers' one step a tick.
    let more = ["Ballroom by default", "Its steps a tick", "Times the faster"];
    start_race(&format!("Milliseconds a tick, {small} bodies"), &more, scores);
    for (name, generator, _) in STANDARD {
        let mut scene = generator(&mut Rng::with_seed(bench.seed), small);
        let by_default = bench.ballroom(&scene, 1)?;
        scene.world.resolution = Some(1);
        let outcomes = bench.all(&scene)?;
        let ratio = outcomes[1].step_ms.mean.min(outcomes[2].step_ms.mean) / by_default.step_ms.mean;
        let more =
            [rounded(by_default.step_ms.mean), format!("{:.1}", by_default.resolution.mean), format!("{ratio:.1}")];
        score_race(name, &outcomes, LEAST_RATIO, &more, scores);
        small_verdicts.insert(name, outcomes.map(|outcome| Quality::judge(&scene, &outcome.bodies)));
    }
    bounds::score(&verdicts, scores);
    Ok(())
}

pub fn awkward(bench: &Bench, scores: &mut Scores) -> anyhow::Result<()> {
    let generate = |generator: Generator, count| generator(&mut Rng::with_seed(bench.seed), count);
    start_race("Awkward worlds, milliseconds a tick", &[], scores);
    for (name, scene) in [
        ("one ball 100 times as wide as 5,000 others", generate(generate::giant, 5000)),
        ("5,000 balls in the corner of a world 10 km wide", generate(generate::corner, 5000)),
    ] {
        score_race(name, &bench.all(&scene)?, LEAST_RATIO, &[], scores);
    }
    // This is no race: Box2D overflows its buffer of pairs, and spends its time saying so.
    let heap = bench.ballroom(&generate(generate::heap, 1000), 1)?.step_ms.mean;
    let target = scores.judge(heap, ..=1000.0 * f64::from(TICK), "within a tick");
    scores.row(&["1,000 balls on one spot", &rounded(heap), "", "", "", &target]);
    Ok(())
}

fn start_race(title: &str, more: &[&str], scores: &Scores) {
    scores.table(&[&[title, "Ballroom", "Box2D", "rapier", "Times the faster", "Target"], more].concat());
}

fn score_race(name: &str, outcomes: &[Outcome; 3], least_ratio: f64, more: &[String], scores: &mut Scores) {
    let [ours, box2d, rapier] = outcomes.each_ref().map(|outcome| outcome.step_ms.mean);
    let ratio = box2d.min(rapier) / ours;
    let target = scores.judge(ratio, least_ratio.., &format!("≥ {least_ratio}"));
    let cells = [name.into(), rounded(ours), rounded(box2d), rounded(rapier), format!("**{ratio:.1}**"), target];
    scores.row(&cells.iter().chain(more).map(String::as_str).collect::<Vec<_>>());
}

pub fn scaling(bench: &Bench, scores: &mut Scores) -> anyhow::Result<()> {
    let [small, mut large] = [5000, 50_000].map(|count| generate::pit(&mut Rng::with_seed(bench.seed), count));
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        rounds.push([bench.ballroom(&small, 1)?, bench.ballroom(&large, 1)?, bench.ballroom(&large, 2)?]);
    }
    let [base, alone, shared] = [0, 1, 2].map(|run| {
        let mut times: Vec<_> = rounds.iter().map(|round| round[run].step_ms.mean).collect();
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    scores.heading(&format!("A pit of 50,000, as the median of {ROUNDS} runs"));
    scores.note("milliseconds a tick", alone);
    scores.at_most("times as long as 5,000 take", alone / base, 14.0);
    scores.at_least("times as fast on two threads", alone / shared, 1.4);

    large.world.sleep = true;
    // It is asleep for most of so long a run, and so for the median tick.
    let patient = bench.lasting(4 * bench.ticks);
    scores.note("milliseconds a tick once asleep", patient.ballroom(&large, 1)?.step_ms.p50);
    attraction(bench, scores)
}

/// A gas of 10,000 round eight fixed suns, with their pull and without it.
fn attraction(bench: &Bench, scores: &mut Scores) -> anyhow::Result<()> {
    let gas = generate::gas(&mut Rng::with_seed(bench.seed), 10_000);
    let ([width, height], mut scene) = (gas.world.size, serde_json::to_value(&gas)?);
    let sun = |k: u8| {
        let position = [width * (0.2 + 0.2 * f32::from(k % 4)), height * (1.0 + f32::from(k / 4)) / 3.0];
        json!({"shape": {"circle": 1}, "position": position, "fixed": true, "mass": 50, "attracts": true})
    };
    scene["bodies"].as_array_mut().expect("a scene lists its bodies").extend((0..8).map(sun));
    let without = bench.ballroom(&scene, 1)?.step_ms.mean;
    scene["world"]["gravitation"] = json!(1);
    let with = bench.ballroom(&scene, 1)?.step_ms.mean;
    scores.heading("A gas of 10,000 round eight attractors");
    scores.note("milliseconds a tick", with);
    scores.at_most("more than with no attraction", with - without, 1.0);
    Ok(())
}
