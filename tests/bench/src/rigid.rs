//! The rigid-body suites.

use fastrand::Rng;

use crate::{
    engines::Bench,
    generate::{self, Generator},
    heading,
    quality::Quality,
};

pub fn standard(bench: &Bench, count: usize) -> anyhow::Result<()> {
    compare(bench, &format!("{count} bodies"), &generate::STANDARD.map(|(name, generator)| (name, generator, count)))
}

pub fn awkward(bench: &Bench) -> anyhow::Result<()> {
    let scenes: [(&str, Generator, usize); 3] =
        [("giant", generate::giant, 5000), ("corner", generate::corner, 5000), ("heap", generate::heap, 1000)];
    compare(bench, "Awkward worlds", &scenes)
}

fn compare(bench: &Bench, title: &str, scenes: &[(&str, Generator, usize)]) -> anyhow::Result<()> {
    heading(title, "Scene | Ballroom | Box2D | rapier | Times the faster peer");
    let mut verdicts = Vec::new();
    for &(name, generator, count) in scenes {
        let scene = generator(&mut Rng::with_seed(bench.seed), count);
        let outcomes = bench.all(&scene)?;
        let [ours, box2d, rapier] = outcomes.each_ref().map(|outcome| outcome.step_ms.mean);
        println!("| {name} | {ours:.3} | {box2d:.3} | {rapier:.3} | {:.1} |", box2d.min(rapier) / ours);
        verdicts.push((name, outcomes.map(|outcome| Quality::judge(&scene, &outcome.bodies))));
    }
    heading(
        &format!("{title}: quality, as Ballroom / Box2D / rapier"),
        "Scene | Escaped | Overlaps | p99 overlap | Worst overlap | rms speed | Energy kept | Height | Hinge gap | Farthest move",
    );
    for (name, qualities) in verdicts {
        let columns: [fn(&Quality) -> String; 9] = [
            |quality| quality.escaped.to_string(),
            |quality| quality.overlap_count().to_string(),
            |quality| format!("{:.2}", quality.overlap_at(0.99)),
            |quality| format!("{:.2}", quality.overlap_at(1.0)),
            |quality| format!("{:.3}", quality.rms_speed),
            |quality| format!("{:.3}", quality.energy_kept),
            |quality| format!("{:.2}", quality.height),
            |quality| format!("{:.3}", quality.hinge_gap),
            |quality| format!("{:.2}", quality.displacement),
        ];
        println!("| {name} | {} |", columns.map(|column| qualities.each_ref().map(column).join(" / ")).join(" | "));
    }
    Ok(())
}

pub fn scaling(bench: &Bench) -> anyhow::Result<()> {
    let [small, mut large] = [5000, 50_000].map(|count| generate::pit(&mut Rng::with_seed(bench.seed), count));
    heading("Scaling, in the pit", "Run | Time | Ratio");
    let base = bench.ballroom(&small, 1)?.step_ms.mean;
    println!("| 5,000 bodies | {base:.3} | |");
    let alone = bench.ballroom(&large, 1)?;
    println!("| 50,000 bodies | {:.3} | {:.1} times the time |", alone.step_ms.mean, alone.step_ms.mean / base);
    let shared = bench.ballroom(&large, 2)?.step_ms.mean;
    println!("| 50,000 bodies, two threads | {shared:.3} | {:.2} times as fast |", alone.step_ms.mean / shared);

    large.world.sleep = true;
    large.bodies.iter_mut().zip(alone.bodies).for_each(|(body, end)| body.state = end);
    println!("| The settled pile with sleep on, median | {:.4} | |", bench.ballroom(&large, 1)?.step_ms.p50);
    Ok(())
}
