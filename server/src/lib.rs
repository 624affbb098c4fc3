//! Ballroom's server: shared 2D physics rooms, with their viewer, sockets, HTTP API and storage.
//!
//! The `ballroom` command is this library and little more, so a test can start the real thing:
//!
//! ```
//! # #[tokio::main] async fn main() -> anyhow::Result<()> {
//! let server = ballroom::Server::start(ballroom::Config::default()).await?;
//! println!("open {}", server.room_url("main"));
//! server.shut_down().await?;
//! # Ok(()) }
//! ```

mod budget;
pub mod cli;
mod cluster;
mod config;
mod feed;
mod framing;
mod http;
mod keys;
mod lan;
mod metrics;
mod pool;
mod refusal;
mod room;
mod rooms;
mod server;
mod services;
mod socket;
mod source;
mod store;
mod table;
mod visitors;

pub use cluster::Nats;
pub use config::{Config, Limits, PublicUrl};
pub use server::Server;
pub use source::SceneSource;
