//! `ballroom simulate`

use std::io::{BufWriter, Write};
use std::num::NonZero;
use std::time::Instant;

use ballroom_protocol::scene::LiquidState;
use ballroom_protocol::state::BodyState;
use ballroom_world::{Origin, Setup, World};
use serde::Serialize;

use crate::csv_table::CsvTable;
use crate::find_scene;

#[derive(clap::Args)]
pub struct SimulateArgs {
    /// A built-in scene's name, or a JSON or TOML file
    scene: String,
    /// Ticks to run; there are 60 in a second
    #[arg(long, value_name = "N")]
    ticks: u64,
    /// Threads to step on; the result is the same on any number [default: one per core]
    #[arg(long, value_name = "T")]
    threads: Option<NonZero<u8>>,
    /// Print the hash, the timings, the resolution used and every body's and particle's final state as JSON
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print a row for each named body at each tick
    #[arg(long)]
    csv: bool,
}

#[derive(Serialize)]
struct Report {
    ticks: u64,
    hash: String,
    step_ms: Timings,
    resolution: Resolution,
    bodies: Vec<BodyState>,
    /// The point set of each cloth, picture of dots and so on, as the protocol lays it out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    points: Vec<Vec<[f32; 2]>>,
    /// The particles of each liquid.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    liquids: Vec<LiquidState>,
}

/// The engine's steps in a tick, for the bodies that took the most, over the ticks in which anything moved.
#[derive(Serialize)]
struct Resolution {
    mean: f64,
    max: u32,
}

#[derive(Serialize)]
struct Timings {
    mean: f64,
    p50: f64,
    p99: f64,
    max: f64,
}

pub fn run(args: &SimulateArgs) -> anyhow::Result<()> {
    let setup = Setup { origin: Origin::Operator, ..Setup::default() };
    let world = find_scene(&args.scene)?.build(None, setup).map_err(|refused| anyhow::anyhow!(refused.message))?;
    let threads = args.threads.map_or_else(crate::scheduler::cores, |threads| threads.get().into());
    rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| {
        let mut out = BufWriter::new(std::io::stdout().lock());
        if args.csv {
            tabulate(world, args.ticks, &mut out)?;
        } else {
            print(&time(world, args.ticks), args.json, &mut out)?;
        }
        Ok(out.flush()?)
    })
}

fn time(mut world: World, ticks: u64) -> Report {
    let mut steps = Vec::new();
    let timed_step = |_| {
        let started = Instant::now();
        world.step();
        let milliseconds = started.elapsed().as_secs_f64() * 1000.0;
        world.take_events();
        steps.extend(Some(world.engine_steps()).filter(|&steps| steps > 0));
        milliseconds
    };
    let mut times: Vec<f64> = (0..ticks).map(timed_step).collect();
    times.sort_by(f64::total_cmp);
    let percentile =
        |percent: usize| times.get((times.len() * percent).div_ceil(100).max(1) - 1).copied().unwrap_or(0.0);
    let mean = times.iter().fold(0.0, |sum, time| sum + time) / times.len().max(1) as f64;
    let step_ms = Timings { mean, p50: percentile(50), p99: percentile(99), max: percentile(100) };
    let mean = steps.iter().fold(0.0, |sum, &steps| sum + f64::from(steps)) / steps.len().max(1) as f64;
    let resolution = Resolution { mean, max: steps.into_iter().max().unwrap_or(0) };
    let points = world.frame().points.into_values().map(|set| set.into_iter().map(Into::into).collect()).collect();
    let liquids = world.to_scene().liquids.into_iter().filter_map(|liquid| liquid.state).collect();
    Report {
        ticks,
        liquids,
        hash: format!("{:016x}", world.hash()),
        step_ms,
        resolution,
        bodies: world.body_states(),
        points,
    }
}

fn print(report: &Report, as_json: bool, mut out: impl Write) -> std::io::Result<()> {
    if as_json {
        serde_json::to_writer(&mut out, report)?;
        return writeln!(out);
    }
    let Timings { mean, p50, p99, max } = report.step_ms;
    writeln!(out, "{} ticks, {} bodies, hash {}", report.ticks, report.bodies.len(), report.hash)?;
    writeln!(out, "ms per step: mean {mean:.3}, p50 {p50:.3}, p99 {p99:.3}, max {max:.3}")?;
    writeln!(out, "engine steps per tick: mean {:.1}, max {}", report.resolution.mean, report.resolution.max)
}

fn tabulate(mut world: World, ticks: u64, out: impl Write) -> std::io::Result<()> {
    let named: Vec<_> = world.body_states().iter().filter(|body| body.name.is_some()).map(|body| body.id).collect();
    if named.is_empty() {
        eprintln!("warning: no body in this scene has a name, so the table has no rows");
    }
    let mut table = CsvTable::new(out, &[])?;
    for tick in 1..=ticks {
        world.step();
        world.take_events();
        named.iter().filter_map(|id| world.body_state(*id)).try_for_each(|body| table.add(tick, &body, &[]))?;
    }
    table.finish()
}
