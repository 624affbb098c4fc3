//! The real parts that the tests and the stress runs put around a server.

mod api;
mod cluster;
mod link;
mod nats;
mod nginx;
mod process;
pub mod scenes;

use std::net::{Ipv4Addr, SocketAddr};
use std::process::Command;
use std::time::{Duration, Instant};

use tokio::net::TcpSocket;

pub use api::{Api, Reply};
pub use cluster::Cluster;
pub use link::{Link, Quality};
pub use nats::NatsServer;
pub use nginx::Nginx;
pub use process::Process;

/// Long enough for a machine that is busy with other things.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// A port for a program that cannot pick its own, which stays reserved until this process ends.
///
/// The system gives nobody else a port to which a socket is bound. This socket never listens, so a program that asks
/// for the port by number and sets `SO_REUSEADDR`, as nginx and nats-server do, can still listen on it.
pub fn free_address() -> SocketAddr {
    let reservation = TcpSocket::new_v4().unwrap();
    reservation.set_reuseaddr(true).unwrap();
    reservation.bind((Ipv4Addr::UNSPECIFIED, 0).into()).unwrap();
    let port = reservation.local_addr().unwrap().port();
    std::mem::forget(reservation);
    (Ipv4Addr::LOCALHOST, port).into()
}

/// A program that is installed, or that `tests/run` has unpacked.
fn tool(name: &str) -> Command {
    let (mut command, path) = (Command::new(name), std::env::var("PATH").unwrap_or_default());
    command.env("PATH", format!("{}/../target/tools/usr/sbin:{path}:/usr/sbin", env!("CARGO_MANIFEST_DIR")));
    command
}

/// Asks again and again until there is an answer.
pub async fn eventually<T>(what: &str, mut ask: impl AsyncFnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(answer) = ask().await {
            return answer;
        }
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

/// Repeats a trial from its start until it succeeds. It is for a claim that holds only while the machine does not stall:
/// a stall spoils one trial, but a fault in the server spoils them all.
pub async fn on_a_steady_machine<T>(what: &str, trial: impl AsyncFnMut() -> Option<T>) -> T {
    eventually(what, trial).await
}

/// A command, or any other part of the protocol, written as JSON.
#[macro_export]
macro_rules! parsed {
    ($($json:tt)+) => {
        serde_json::from_value(serde_json::json!($($json)+)).unwrap()
    };
}
