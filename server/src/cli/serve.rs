//! `ballroom serve`

use std::io::IsTerminal;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use anyhow::Context;
use clap::builder::BoolishValueParser;
use ipnet::IpNet;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use super::banner;
use crate::{Config, Limits, Nats, PublicUrl, Server, find_scene};

#[derive(clap::Args)]
#[group(id = "serve")]
pub struct ServeArgs {
    /// Address to listen on; port 0 picks a free one
    #[arg(long, env = "BALLROOM_LISTEN", value_name = "HOST:PORT", default_value = "127.0.0.1:8080", value_parser = address)]
    listen: SocketAddr,
    /// Let phones on the same network join, and show a QR code for them
    #[arg(long, env = "BALLROOM_LAN", value_parser = BoolishValueParser::new())]
    lan: bool,
    /// Scene of the room `main`: a built-in scene's name, or a JSON or TOML file
    #[arg(long, env = "BALLROOM_SCENE")]
    scene: Option<String>,
    /// Directory of JSON and TOML scene files to add to the gallery
    #[arg(long, env = "BALLROOM_GALLERY", value_name = "DIR")]
    gallery: Option<PathBuf>,
    /// Directory to keep rooms in, or `none` [default: your data directory, or none with port 0]
    #[arg(long, env = "BALLROOM_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
    /// Address that visitors use, when a proxy stands in front
    #[arg(long, env = "BALLROOM_PUBLIC_URL", value_name = "URL")]
    public_url: Option<PublicUrl>,
    /// Host key of `main` [default: random, and kept in the data directory]
    #[arg(long, env = "BALLROOM_HOST_KEY", value_name = "KEY", hide_env_values = true, value_parser = key)]
    host_key: Option<String>,
    /// Key that is needed to create rooms, and that is the host of all of them
    #[arg(long, env = "BALLROOM_OPERATOR_KEY", value_name = "KEY", hide_env_values = true, value_parser = key)]
    operator_key: Option<String>,
    /// Other sites whose pages may use this server, or * for any
    #[arg(long, env = "BALLROOM_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',')]
    allow_origin: Vec<String>,
    /// Addresses or networks of proxies whose X-Forwarded-For is believed
    #[arg(long, env = "BALLROOM_TRUST_PROXY", value_name = "ADDRESS", value_delimiter = ',', value_parser = network)]
    trust_proxy: Vec<IpNet>,
    /// Least serious thing to log: error, warn, info or debug
    #[arg(long, env = "BALLROOM_LOG_LEVEL", value_name = "LEVEL", default_value = "info")]
    log_level: tracing::Level,
    /// Log one JSON object a line
    #[arg(long, env = "BALLROOM_LOG_JSON", value_parser = BoolishValueParser::new())]
    log_json: bool,
    #[command(flatten)]
    nats: Nats,
    #[command(flatten)]
    limits: Limits,
}

pub async fn run(args: ServeArgs) -> anyhow::Result<()> {
    start_logging(args.log_level, args.log_json);
    let config = Config {
        listen: args.listen,
        lan: args.lan,
        scene: args.scene.as_deref().map(find_scene).transpose()?,
        gallery: args.gallery,
        data: data_directory(args.data, args.listen)?,
        public_url: args.public_url,
        host_key: args.host_key,
        operator_key: args.operator_key,
        allowed_origins: args.allow_origin,
        trusted_proxies: args.trust_proxy,
        nats: args.nats,
        limits: args.limits,
    };
    let open_files = super::raise_file_limit();
    let stop = stop_signal()?;
    let server = Server::start(config.clone()).await?;
    // A closed standard output is no reason to stop serving.
    let _ = banner::print(&server, &config);
    if open_files < config.limits.max_room_clients as u64 {
        tracing::warn!(open_files, "the limit on open files is below --max-room-clients; raise it with ulimit -n");
    }

    stop.await;
    tracing::info!("saving the rooms and stopping");
    server.shut_down().await
}

fn start_logging(level: tracing::Level, as_json: bool) {
    let lines = tracing_subscriber::fmt::layer().with_target(false).with_writer(std::io::stderr);
    let lines = lines.with_ansi(std::io::stderr().is_terminal());
    let lines = if as_json { lines.json().flatten_event(true).boxed() } else { lines.boxed() };
    // The NATS client would log every try at reconnecting. The cluster logs what matters of it.
    let wanted = Targets::new().with_default(level).with_target("async_nats", LevelFilter::OFF);
    tracing_subscriber::registry().with(lines).with(wanted).init();
}

fn data_directory(given: Option<PathBuf>, listen: SocketAddr) -> anyhow::Result<Option<PathBuf>> {
    match given {
        Some(directory) => Ok(Some(directory).filter(|directory| !directory.as_os_str().eq_ignore_ascii_case("none"))),
        None if listen.port() == 0 => Ok(None),
        None => {
            let directories = directories::ProjectDirs::from("", "", "ballroom");
            Ok(Some(directories.context("this user has no data directory; give one with --data")?.data_dir().into()))
        }
    }
}

/// Listens from the moment that it is called, so that an early signal is not missed.
#[cfg(unix)]
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    // Closing a terminal sends this. `nohup` takes the output off the terminal, and its server must go on ignoring it.
    let is_on_terminal = std::io::stdout().is_terminal() || std::io::stderr().is_terminal();
    let mut hangup = is_on_terminal.then(|| signal(SignalKind::hangup())).transpose()?;
    Ok(async move {
        tokio::select! {
            Some(()) = async { hangup.as_mut()?.recv().await } => {}
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_c, ctrl_close, ctrl_shutdown};
    let (mut interrupt, mut close, mut shutdown) = (ctrl_c()?, ctrl_close()?, ctrl_shutdown()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let found = text.to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    found.ok_or("expected a host and a port, such as 127.0.0.1:8080")
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let parsed = text.trim().parse().or_else(|_| text.trim().parse::<IpAddr>().map(IpNet::from));
    parsed.map_err(|_| "expected an address or a network, such as 127.0.0.1 or 10.0.0.0/8")
}

fn key(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned()).filter(|key| !key.is_empty()).ok_or("a key cannot be empty")
}
