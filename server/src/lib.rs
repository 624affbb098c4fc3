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
//!
//! `ballroom-protocol` has a client and a load generator to use it with.
//!
//! Unoptimised, the engine is up to 400 times slower, and holds 60 Hz for only a few hundred bodies. Cargo takes profiles
//! from the top-level crate alone, so put this in yours:
//!
//! ```toml
//! [profile.dev.package.ballroom-physics]
//! opt-level = 3
//! debug-assertions = false
//! overflow-checks = false
//! ```

mod accounts;
pub mod cli;
mod cluster;
mod config;
mod contention;
mod csv_table;
mod data_directory;
mod directory;
mod errors;
mod feed;
mod framing;
mod gallery;
mod http;
mod lan;
mod local;
mod memory;
mod metrics;
mod nats;
mod random;
mod scheduler;
mod server;
mod services;
mod show_file;
mod socket;
mod store;

pub use ballroom_room::SceneSource;
pub use config::{Config, Limits, Nats, PublicUrl, find_scene};
pub use server::Server;
