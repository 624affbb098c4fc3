//! A release server with default settings and a real store, pinned as a run requires.

use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use ballroom_protocol::load::{Load, Report};
use ballroom_tests::Process;
use serde_json::Value;
use tempfile::TempDir;

#[derive(Clone, Copy)]
pub enum Cores {
    /// The server has one core, and the clients have the other.
    Apart,
    /// Both have both.
    Shared,
}

pub struct Rig {
    pub server: Process,
    _directory: TempDir,
}

/// What a load test saw, and what it cost the server.
pub struct Measured {
    pub report: Report,
    pub cpu_share: f64,
    pub memory: f64,
}

impl Rig {
    pub fn start(scene: &Value, cores: Cores) -> Self {
        Self::run(&[std::env::current_exe().unwrap().with_file_name("ballroom")], scene, cores)
    }

    /// Any server that reads `BALLROOM_SCENE` and prints its address.
    pub fn run(program: &[impl AsRef<OsStr>], scene: &Value, cores: Cores) -> Self {
        let (servers, ours) = if let Cores::Apart = cores { ("0", "1") } else { ("0,1", "0,1") };
        let pin = ["--all-tasks", "--pid", "--cpu-list", ours, &std::process::id().to_string()];
        assert!(Command::new("taskset").args(pin).stdout(Stdio::null()).status().unwrap().success());

        // Beside the binary, since the usual place for temporary files may be memory.
        let directory = TempDir::new_in(std::env::current_exe().unwrap().parent().unwrap()).unwrap();
        let file = directory.path().join("scene.json");
        std::fs::write(&file, scene.to_string()).unwrap();
        let mut command = Command::new("taskset");
        command.args(["--cpu-list", servers]).args(program).env("BALLROOM_SCENE", file);
        Self { server: Process::serve(command, &["--data", directory.path().to_str().unwrap()]), _directory: directory }
    }

    pub async fn measure(&self, load: Load) -> Measured {
        let costs = async {
            while !load.tally.progress().is_measuring {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
            self.costs(load.duration.mul_f64(0.95)).await
        };
        let (report, (cpu_share, memory)) = tokio::join!(async { load.run().await.unwrap() }, costs);
        Measured { report, cpu_share, memory }
    }

    /// The share of a core that the server uses over the time to come, and its bytes of memory at the end.
    pub async fn costs(&self, time: Duration) -> (f64, f64) {
        let (start, cpu) = (Instant::now(), self.server.cpu_seconds());
        tokio::time::sleep(time).await;
        ((self.server.cpu_seconds() - cpu) / start.elapsed().as_secs_f64(), self.server.memory())
    }
}
