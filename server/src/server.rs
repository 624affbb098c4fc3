//! Starts everything, and stops it in order.

use std::fs::{self, OpenOptions};
use std::io::{ErrorKind, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use tokio::net::{TcpListener, TcpSocket};
use tokio::task::JoinHandle;
use tokio_util::sync::DropGuard;

use crate::cluster::Cluster;
use crate::config::{Config, PublicUrl};
use crate::http::{self, App};
use crate::keys;
use crate::lan;
use crate::rooms::MainRoom;
use crate::services::{Services, make_data_directory};

pub const KEY_FILE: &str = "host-key";

/// Connections that may wait to be accepted: a crowd that reconnects all at once.
const BACKLOG: u32 = 4096;

/// How often unattended rooms and departed visitors are looked for.
const SWEEP: Duration = Duration::from_secs(5);

/// How long a stopping server waits for its last words to reach its clients.
const FAREWELL: Duration = Duration::from_secs(2);

/// A running server. Dropping it starts a shutdown; [`Self::shut_down`] also waits for it.
pub struct Server {
    address: SocketAddr,
    public_url: Option<PublicUrl>,
    host_key: String,
    /// A node that was given no key may find that `main` has another node's.
    pub(crate) has_host_key: bool,
    stop: DropGuard,
    running: JoinHandle<anyhow::Result<()>>,
}

impl Server {
    /// Opens the store, sets up the room `main`, and listens. It must be called within a Tokio runtime.
    pub async fn start(config: Config) -> anyhow::Result<Self> {
        let (wanted, lan_address) = choose_address(&config)?;
        let listener = listen(wanted)?;
        let bound = listener.local_addr()?;
        let on_lan = lan_address.and_then(|ip| format!("http://{}", SocketAddr::new(ip, bound.port())).parse().ok());
        let public_url = config.public_url.clone().or(on_lan);

        let cluster = match config.nats.urls.is_empty() {
            true => None,
            false => Some(Cluster::join(&config.nats, &config.limits).await?),
        };
        let app = App::new(Services::start(&config, public_url.clone(), cluster.as_deref())?, cluster, &config, bound)?;
        let (host_key, has_host_key) = match set_up_main(&app, &config).await {
            Ok(key) => key,
            Err(error) => {
                let _ = stop(&app).await;
                return Err(error);
            }
        };

        let stop = app.stopping.clone().drop_guard();
        let ip = Some(bound.ip()).filter(|ip| !ip.is_unspecified()).or(lan_address);
        let address = SocketAddr::new(ip.unwrap_or(Ipv4Addr::LOCALHOST.into()), bound.port());
        Ok(Self { address, public_url, host_key, has_host_key, stop, running: tokio::spawn(run(listener, app)) })
    }

    /// Where the server can be reached.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The base address, `http://HOST:PORT`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// The address of a room's page, which is what a client connects to.
    pub fn room_url(&self, room: &str) -> String {
        format!("{}/r/{room}", self.url())
    }

    /// Where other people can reach the server, if that is known.
    pub fn public_url(&self) -> Option<&PublicUrl> {
        self.public_url.as_ref()
    }

    /// The host key of the room `main`. In a cluster, it is sure to be only if [`Config::host_key`] set it.
    pub fn host_key(&self) -> &str {
        &self.host_key
    }

    /// Saves every room, tells the clients, and lets go of the port and the store. It fails if a room was not saved.
    pub async fn shut_down(self) -> anyhow::Result<()> {
        drop(self.stop);
        self.running.await?
    }
}

/// Answers with this server's key, and whether it is that of `main`.
async fn set_up_main(app: &Arc<App>, config: &Config) -> anyhow::Result<(String, bool)> {
    let (key, replaces_key) = (host_key(config)?, config.host_key.is_some() || app.cluster.is_none());
    let main = MainRoom { scene: config.scene.clone(), key: key.clone(), replaces_key };
    let hash = match &app.cluster {
        Some(cluster) => {
            app.tasks.spawn(cluster.clone().run(app.clone(), main.clone()));
            cluster.set_up_main(main).await
        }
        None => app.rooms.set_up_main(main).await,
    };
    let is_mains = hash.map_err(|refused| anyhow!(refused.message))?.matches(&key);
    Ok((key, is_mains))
}

async fn run(listener: TcpListener, app: Arc<App>) -> anyhow::Result<()> {
    let stopping = &app.stopping;
    let sweep = async {
        while stopping.run_until_cancelled(tokio::time::sleep(SWEEP)).await.is_some() {
            app.rooms.unload_unattended(Instant::now()).await;
            app.services.visitors.forget_departed();
        }
    };
    tokio::join!(stopping.run_until_cancelled(http::accept(listener, app.clone())), sweep);
    stop(&app).await
}

async fn stop(app: &App) -> anyhow::Result<()> {
    let saved = match &app.cluster {
        Some(cluster) => cluster.leave(app).await,
        None => app.rooms.stop_all().await,
    };
    app.services.store.close().await;
    app.tasks.close();
    let _ = tokio::time::timeout(FAREWELL, app.tasks.wait()).await;
    if let Some(cluster) = &app.cluster {
        cluster.flush().await;
    }
    saved.map_err(|refused| anyhow!("a room's latest state was {}", refused.message))
}

/// The address to listen on, and with `--lan` the one to give out.
fn choose_address(config: &Config) -> anyhow::Result<(SocketAddr, Option<IpAddr>)> {
    let ip = config.listen.ip();
    if !config.lan {
        return Ok((config.listen, None));
    }
    if !ip.is_loopback() && !ip.is_unspecified() {
        return Ok((config.listen, Some(ip)));
    }
    let found = lan::address().context("cannot list this machine's networks")?;
    anyhow::ensure!(
        found.is_some() || config.public_url.is_some(),
        "--lan found no network that a phone could reach; join a Wi-Fi, or give the address with --public-url"
    );
    Ok(((Ipv4Addr::UNSPECIFIED, config.listen.port()).into(), found.map(IpAddr::from)))
}

fn listen(address: SocketAddr) -> anyhow::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let two servers share a port; elsewhere it lets one restart at once.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address).and_then(|()| socket.listen(BACKLOG)).map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => anyhow!(
            "port {} is taken, perhaps by another Ballroom; stop that, or choose another port with --listen {}",
            address.port(),
            SocketAddr::new(address.ip(), address.port().wrapping_add(1)),
        ),
        _ => anyhow!("cannot listen on {address}: {error}; choose another address with --listen"),
    })
}

fn host_key(config: &Config) -> anyhow::Result<String> {
    match (&config.host_key, &config.data) {
        (Some(key), _) => Ok(key.clone()),
        (None, None) => Ok(keys::new_key()),
        (None, Some(directory)) => {
            make_data_directory(directory)?;
            let file = directory.join(KEY_FILE);
            read_or_make_key(&file).with_context(|| format!("cannot keep the host key in {}", file.display()))
        }
    }
}

fn read_or_make_key(file: &Path) -> std::io::Result<String> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut opened = options.append(true).create(true).open(file)?;
    if fs::read_to_string(file)?.trim().is_empty() {
        writeln!(opened, "{}", keys::new_key())?;
    }
    Ok(fs::read_to_string(file)?.trim().to_owned())
}
