//! A real nats-server on loopback, which can be killed and started again.

use std::fs;
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Stdio};

use tempfile::TempDir;
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;

/// It stops when dropped.
pub struct NatsServer {
    /// Where it listens.
    pub address: SocketAddr,
    directory: TempDir,
    child: Option<Child>,
}

impl NatsServer {
    /// The setting that turns JetStream on.
    pub const JETSTREAM: &str = "jetstream { store_dir: data }";

    /// Starts one with these settings, and waits until it listens.
    pub async fn with(settings: &str) -> Self {
        let (address, directory) = (crate::free_address(), TempDir::new().unwrap());
        fs::write(directory.path().join("nats.conf"), format!("listen: \"{address}\"\n{settings}\n")).unwrap();
        let mut server = Self { address, directory, child: None };
        server.start().await;
        server
    }

    /// What `--nats` takes.
    pub fn url(&self) -> String {
        format!("nats://{}", self.address)
    }

    /// Where its settings and its `data` are.
    pub fn directory(&self) -> &Path {
        self.directory.path()
    }

    /// Starts it again after a kill.
    pub async fn start(&mut self) {
        let mut command = crate::tool("nats-server");
        command.args(["--config", "nats.conf"]).current_dir(&self.directory).stderr(Stdio::null());
        self.child = Some(command.spawn().expect("nats-server is installed, or tests/run has fetched it"));
        let greeting = async || TcpStream::connect(self.address).await.ok()?.read_u8().await.ok();
        crate::eventually("nats-server greets", greeting).await;
    }

    /// The seconds of CPU that it has used. Linux only.
    pub fn cpu_seconds(&self) -> f64 {
        self.child.iter().map(crate::process::cpu_seconds).sum()
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        if let Some(mut child) = self.child.take() {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

impl Drop for NatsServer {
    fn drop(&mut self) {
        self.kill();
    }
}
