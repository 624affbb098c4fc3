//! Runs a scene in each engine. Only the steps are timed.

mod box2d;
mod rapier;

use std::{path::PathBuf, process::Command, time::Instant};

use anyhow::ensure;
use serde::{Deserialize, Serialize};

use crate::scene::{Scene, State};

pub const TICK: f32 = 1.0 / 60.0;

pub struct Bench {
    pub ballroom: PathBuf,
    pub ticks: usize,
    pub seed: u64,
}

/// As `ballroom simulate --json` prints it.
#[derive(Deserialize)]
pub struct Outcome {
    pub step_ms: Times,
    pub bodies: Vec<State>,
    #[serde(default)]
    pub points: Vec<Vec<[f32; 2]>>,
}

#[derive(Deserialize)]
pub struct Times {
    pub mean: f64,
    pub p50: f64,
}

impl Bench {
    /// Goes through the command line, so the time is that of a room's whole step.
    pub fn ballroom(&self, scene: &impl Serialize, threads: usize) -> anyhow::Result<Outcome> {
        let file = tempfile::Builder::new().suffix(".json").tempfile()?;
        std::fs::write(&file, serde_json::to_vec(scene)?)?;
        let flags = ["--json".into(), format!("--ticks={}", self.ticks), format!("--threads={threads}")];
        let output = Command::new(&self.ballroom).arg("simulate").arg(file.path()).args(flags).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    /// Ballroom, Box2D and rapier, back to back.
    pub fn all(&self, scene: &Scene) -> anyhow::Result<[Outcome; 3]> {
        Ok([self.ballroom(scene, 1)?, box2d::run(self, scene), rapier::run(self, scene)])
    }

    pub fn time(&self, mut step: impl FnMut()) -> Times {
        let timed = |_| {
            let start = Instant::now();
            step();
            start.elapsed().as_secs_f64() * 1000.0
        };
        let mut times: Vec<f64> = (0..self.ticks).map(timed).collect();
        times.sort_by(f64::total_cmp);
        Times { mean: times.iter().sum::<f64>() / times.len() as f64, p50: times[times.len() / 2] }
    }
}
