//! A release server with default settings and a real store, pinned as a run requires.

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
        let (servers, ours) = if let Cores::Apart = cores { ("0", "1") } else { ("0,1", "0,1") };
        let pin = ["--all-tasks", "--pid", "--cpu-list", ours, &std::process::id().to_string()];
        assert!(Command::new("taskset").args(pin).stdout(Stdio::null()).status().unwrap().success());

        let binary = std::env::current_exe().unwrap().with_file_name("ballroom");
        // Beside the binary, since the usual place for temporary files may be memory.
        let directory = TempDir::new_in(binary.parent().unwrap()).unwrap();
        let file = directory.path().join("scene.json");
        std::fs::write(&file, scene.to_string()).unwrap();
        let mut command = Command::new("taskset");
        command.args(["--cpu-list", servers]).arg(binary).env("BALLROOM_SCENE", file);
        Self { server: Process::serve(command, &["--data", directory.path().to_str().unwrap()]), _directory: directory }
    }

    pub async fn measure(&self, load: Load) -> Measured {
        let costs = async {
            while !load.tally.progress().is_measuring {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
            let (start, cpu) = (Instant::now(), self.server.cpu_seconds());
            tokio::time::sleep(load.duration.mul_f64(0.95)).await;
            ((self.server.cpu_seconds() - cpu) / start.elapsed().as_secs_f64(), self.server.memory())
        };
        let (report, (cpu_share, memory)) = tokio::join!(async { load.run().await.unwrap() }, costs);
        Measured { report, cpu_share, memory }
    }
}
