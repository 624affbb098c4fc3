//! Runs a scene in each engine. Only the steps are timed.

mod box2d;
mod liquidfun;
mod rapier;

use std::{collections::HashMap, path::PathBuf, process::Command, time::Instant};

use anyhow::ensure;
use serde::{Deserialize, Serialize};

pub use self::liquidfun::LiquidFun;
use crate::scene::{Scene, State};

/// Each named body's state after every tick.
pub type Tracks = HashMap<String, Vec<State>>;

pub type Engine = fn(&Bench, &Scene) -> anyhow::Result<Tracks>;

/// Ballroom, Box2D and rapier.
pub const ENGINES: [Engine; 3] = [
    Bench::ballroom_tracks,
    |bench, scene| Ok(box2d::run(bench, scene).tracks),
    |bench, scene| Ok(rapier::run(bench, scene).tracks),
];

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
    #[serde(default)]
    pub liquids: Vec<Particles>,
    #[serde(default)]
    pub resolution: Resolution,
    #[serde(skip)]
    tracks: Tracks,
}

#[derive(Deserialize)]
pub struct Particles {
    pub positions: Vec<[f32; 2]>,
    pub velocities: Vec<[f32; 2]>,
}

#[derive(Default, Deserialize)]
pub struct Resolution {
    pub mean: f64,
}

#[derive(Deserialize)]
pub struct Times {
    pub mean: f64,
    pub p50: f64,
}

impl Bench {
    /// Goes through the command line, so the time is that of a room's whole step.
    pub fn ballroom(&self, scene: &impl Serialize, threads: usize) -> anyhow::Result<Outcome> {
        Ok(serde_json::from_slice(&self.simulate(scene, "--json", threads)?)?)
    }

    fn ballroom_tracks(&self, scene: &Scene) -> anyhow::Result<Tracks> {
        #[derive(Deserialize)]
        struct Row {
            name: String,
            x: f32,
            y: f32,
            angle: f32,
            vx: f32,
            vy: f32,
            spin: f32,
        }
        let mut tracks = Tracks::new();
        for row in csv::Reader::from_reader(&self.simulate(scene, "--csv", 1)?[..]).deserialize() {
            let Row { name, x, y, angle, vx, vy, spin } = row?;
            tracks.entry(name).or_default().push(State { position: [x, y], angle, velocity: [vx, vy], spin });
        }
        Ok(tracks)
    }

    fn simulate(&self, scene: &impl Serialize, format: &str, threads: usize) -> anyhow::Result<Vec<u8>> {
        let file = tempfile::Builder::new().suffix(".json").tempfile()?;
        std::fs::write(&file, serde_json::to_vec(scene)?)?;
        let flags = [format.into(), format!("--ticks={}", self.ticks), format!("--threads={threads}")];
        let output = Command::new(&self.ballroom).arg("simulate").arg(file.path()).args(flags).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(output.stdout)
    }

    /// The same, for another number of ticks.
    pub fn lasting(&self, ticks: usize) -> Self {
        Self { ticks, ballroom: self.ballroom.clone(), ..*self }
    }

    /// Ballroom, Box2D and rapier, back to back.
    pub fn all(&self, scene: &Scene) -> anyhow::Result<[Outcome; 3]> {
        Ok([self.ballroom(scene, 1)?, box2d::run(self, scene), rapier::run(self, scene)])
    }

    /// Steps a peer's `world`, and reads the `state` of the scene's bodies by their index.
    fn drive<W>(
        &self,
        scene: &Scene,
        world: &mut W,
        step: impl Fn(&mut W),
        state: impl Fn(&W, usize) -> State,
    ) -> Outcome {
        let named: Vec<_> =
            scene.bodies.iter().enumerate().filter_map(|(index, body)| Some((index, body.name.clone()?))).collect();
        let mut tracks = Tracks::new();
        // The scenes that are timed have no named bodies.
        let step_ms = self.time(|| {
            step(world);
            named.iter().for_each(|(index, name)| tracks.entry(name.clone()).or_default().push(state(world, *index)));
        });
        let bodies = (0..scene.bodies.len()).map(|index| state(world, index)).collect();
        Outcome { step_ms, bodies, points: Vec::new(), liquids: Vec::new(), resolution: Resolution::default(), tracks }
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
