//! The quality that speed may not be bought with. A bound that names the peers holds against the better of the two.

use std::collections::HashMap;

use crate::{
    quality::Quality,
    scores::{Scores, rounded},
};

/// By scene: the quality of Ballroom, Box2D and rapier.
pub type Verdicts = HashMap<&'static str, [Quality; 3]>;

#[derive(Clone, Copy)]
enum Bound {
    AtLeast(f64),
    AtMost(f64),
    /// Within this percentage of 1.
    NearOne(f64),
    /// At most this many times the peers' figure.
    TimesPeers(f64),
    /// Within this percentage of both peers' figures.
    NearPeers(f64),
}

/// `verdicts` are those of the large scenes, then those of the small.
pub fn score(verdicts: &[Verdicts; 2], scores: &mut Scores) {
    use Bound::*;
    scores.table(&["Quality, as Ballroom / Box2D / rapier", "10,000 bodies", "Target", "500 bodies", "Target"]);
    let mut row = |scene: &str, name: &str, pick: fn(&Quality) -> f64, bounds: [Bound; 2]| {
        let [large, small] = [0, 1].map(|size| {
            let judged = verdicts[size].iter().filter(|(each, _)| scene == "all" || scene == **each);
            let figures = [0, 1, 2].map(|engine| judged.clone().map(|(_, engines)| pick(&engines[engine])).sum());
            [figures.map(rounded).join(" / "), judge(figures, bounds[size], scores)]
        });
        scores.row(&[&format!("{scene}: {name}"), &large[0], &large[1], &small[0], &small[1]]);
    };
    row("all", "bodies that escaped", |it| it.escaped as f64, [AtMost(0.0); 2]);
    row("gas", "energy kept", |it| it.energy_kept, [NearOne(1.0); 2]);
    row("gas", "overlaps", |it| it.overlap_count() as f64, [TimesPeers(1.0); 2]);
    // Piles are chaotic, and a small one's figures scatter more.
    for (pile, p99, worst, speed) in [("pit", 1.0, 1.0, 0.03), ("mixed", 1.1, 1.5, 0.1), ("sizes", 1.1, 1.5, 0.1)] {
        row(pile, "p99 overlap", |it| it.overlap_at(0.99).into(), [p99, 1.4].map(TimesPeers));
        row(pile, "worst overlap", |it| it.overlap_at(1.0).into(), [worst, 1.75].map(TimesPeers));
        row(pile, "rms speed left, m/s", |it| it.rms_speed, [AtMost(speed); 2]);
        row(pile, "mean height, m", |it| it.height, [NearPeers(5.0); 2]);
    }
    row("chains", "energy kept", |it| it.energy_kept, [AtLeast(0.99); 2]);
    row("chains", "widest hinge gap, m", |it| it.hinge_gap.into(), [AtMost(0.01); 2]);
    row("pyramids", "farthest move, m", |it| it.displacement.into(), [AtMost(0.05); 2]);
}

fn judge([ours, box2d, rapier]: [f64; 3], bound: Bound, scores: &mut Scores) -> String {
    let percent_off = |wanted: f64| 100.0 * (ours / wanted - 1.0).abs();
    match bound {
        Bound::AtLeast(least) => scores.judge(ours, least.., &format!("≥ {least}")),
        Bound::AtMost(most) => scores.judge(ours, ..=most, &format!("≤ {most}")),
        Bound::NearOne(percent) => scores.judge(percent_off(1.0), ..=percent, &format!("1 ± {percent}%")),
        Bound::TimesPeers(times) => scores.judge(ours, ..=times * box2d.min(rapier), &format!("≤ {times} × peers")),
        Bound::NearPeers(percent) => {
            scores.judge(percent_off(box2d).max(percent_off(rapier)), ..=percent, &format!("peers ± {percent}%"))
        }
    }
}
