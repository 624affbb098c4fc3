//! The real parts that the tests and the stress runs put around a server.

mod api;
mod link;
mod nginx;
mod process;
pub mod scenes;

use std::time::{Duration, Instant};

pub use api::{Api, Reply};
pub use link::{Link, Quality};
pub use nginx::Nginx;
pub use process::Process;

/// Long enough for a machine that is busy with other things.
pub const PATIENCE: Duration = Duration::from_secs(30);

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

/// A command, or any other part of the protocol, written as JSON.
#[macro_export]
macro_rules! parsed {
    ($($json:tt)+) => {
        serde_json::from_value(serde_json::json!($($json)+)).unwrap()
    };
}
