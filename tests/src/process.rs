//! A server in a process of its own, which can be frozen, killed and measured.

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};

use crate::Api;

/// A running `ballroom serve`. Dropping it is a `kill -9`.
pub struct Process {
    child: Child,
    /// What it prints after its address.
    pub output: BufReader<ChildStdout>,
    /// The address that it printed.
    pub url: String,
    /// Its API.
    pub api: Api,
}

impl Process {
    /// Adds `serve` and `args` to a command that runs the binary, and waits until it listens on a free port.
    pub fn serve(mut command: Command, args: &[&str]) -> Self {
        command.arg("serve").args(args).env("BALLROOM_LISTEN", "127.0.0.1:0").env("BALLROOM_LOG_LEVEL", "error");
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, mut url) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        output.read_line(&mut url).unwrap();
        assert!(url.starts_with("http://"), "the server did not start: {:?}", child.wait());
        url.truncate(url.trim_end().len());
        Self { api: Api::new(&url), child, output, url }
    }

    /// Sends a signal, such as `STOP`.
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Asks it to stop, and waits until it has.
    pub fn stop(&mut self) -> ExitStatus {
        self.signal("TERM");
        self.child.wait().unwrap()
    }

    /// Its resident memory, in bytes. Linux only.
    pub fn memory(&self) -> f64 {
        self.status_bytes("VmRSS:")
    }

    /// The most that [`Self::memory`] has been.
    pub fn peak_memory(&self) -> f64 {
        self.status_bytes("VmHWM:")
    }

    fn status_bytes(&self, key: &str) -> f64 {
        let status = read_proc(&self.child, "status");
        let line = status.lines().find_map(|line| line.strip_prefix(key)).unwrap();
        line.trim_end_matches("kB").trim().parse::<f64>().unwrap() * 1024.0
    }

    /// The seconds of CPU that it has used. Linux only.
    pub fn cpu_seconds(&self) -> f64 {
        cpu_seconds(&self.child)
    }
}

pub(crate) fn cpu_seconds(child: &Child) -> f64 {
    let stat = read_proc(child, "stat");
    let user_and_system = stat.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2);
    user_and_system.map(|hundredths| hundredths.parse::<f64>().unwrap() / 100.0).sum()
}

fn read_proc(child: &Child, file: &str) -> String {
    std::fs::read_to_string(format!("/proc/{}/{file}", child.id())).unwrap()
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
