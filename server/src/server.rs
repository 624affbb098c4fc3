//! Starts everything, and stops it in order.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use tokio::net::{TcpListener, TcpSocket};
use tokio::task::JoinHandle;
use tokio_util::sync::DropGuard;

use crate::cluster::Cluster;
use crate::config::{Config, PublicUrl};
use crate::directory::RoomDirectory;
use crate::http::{self, App, Guard};
use crate::local::{LocalDirectory, MainRoom, Persistence};
use crate::services::Services;
use crate::store::StorageQuota;
use crate::{data_directory, lan, random};

/// Connections that may wait to be accepted: a crowd that reconnects all at once.
const BACKLOG: u32 = 4096;

/// How often idle rooms and accounts are looked for.
const SWEEP: Duration = Duration::from_secs(5);

/// How long a stopping server waits for its last messages to reach its clients.
const DRAIN_TIME: Duration = Duration::from_secs(2);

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

        let (services, guard) = (Services::new(&config, public_url.clone())?, Guard::new(&config, bound)?);
        let rooms = Rooms::start(&config, &services).await?;
        let (host_key, has_host_key) = match rooms.set_up_main(&config).await {
            Ok(key) => key,
            Err(error) => {
                let _ = rooms.stop().await;
                return Err(error);
            }
        };

        let (stop, app) = (services.stopping.clone().drop_guard(), App::new(services, rooms.directory(), guard));
        let ip = Some(bound.ip()).filter(|ip| !ip.is_unspecified()).or(lan_address);
        let address = SocketAddr::new(ip.unwrap_or(Ipv4Addr::LOCALHOST.into()), bound.port());
        Ok(Self { address, public_url, host_key, has_host_key, stop, running: tokio::spawn(run(listener, app, rooms)) })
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

/// The directory that the configuration asks for. Only starting and stopping differ between the two.
struct Rooms {
    services: Arc<Services>,
    local: Arc<LocalDirectory>,
    cluster: Option<Arc<Cluster>>,
}

impl Rooms {
    async fn start(config: &Config, services: &Arc<Services>) -> anyhow::Result<Self> {
        let services = services.clone();
        if !config.nats.urls.is_empty() {
            let cluster = Cluster::join(&config.nats, services.clone()).await?;
            return Ok(Self { services, local: cluster.local.clone(), cluster: Some(cluster) });
        }
        let store = data_directory::open_store(config.data.as_deref(), StorageQuota::new(&config.limits))?;
        let persistence = if config.data.is_some() { Persistence::Disk } else { Persistence::Memory };
        Ok(Self { local: LocalDirectory::start(store, persistence, services.clone())?, services, cluster: None })
    }

    fn directory(&self) -> Arc<dyn RoomDirectory> {
        match &self.cluster {
            Some(cluster) => cluster.clone(),
            None => self.local.clone(),
        }
    }

    /// Returns this server's key, and whether it is that of `main`.
    async fn set_up_main(&self, config: &Config) -> anyhow::Result<(String, bool)> {
        let key = match (&config.host_key, &config.data) {
            (Some(key), _) => key.clone(),
            (None, Some(directory)) => data_directory::host_key(directory)?,
            (None, None) => random::key(),
        };
        let replaces_key = config.host_key.is_some() || self.cluster.is_none();
        let main = MainRoom { scene: config.scene.clone(), key: key.clone(), replaces_key };
        let hash = match &self.cluster {
            Some(cluster) => {
                self.services.tasks.spawn(cluster.clone().run(main.clone()));
                cluster.set_up_main(main).await
            }
            None => self.local.set_up_main(main).await,
        };
        let is_mains = hash.map_err(|refused| anyhow!(refused.message))?.matches(&key);
        Ok((key, is_mains))
    }

    async fn stop(&self) -> anyhow::Result<()> {
        let saved = match &self.cluster {
            Some(cluster) => cluster.leave().await,
            None => self.local.stop_all().await,
        };
        self.local.close_store().await;
        self.services.tasks.close();
        let _ = tokio::time::timeout(DRAIN_TIME, self.services.tasks.wait()).await;
        if let Some(cluster) = &self.cluster {
            cluster.flush().await;
        }
        saved.map_err(|refused| anyhow!("a room's latest state was {}", refused.message))
    }
}

async fn run(listener: TcpListener, app: Arc<App>, rooms: Rooms) -> anyhow::Result<()> {
    let stopping = &rooms.services.stopping;
    let sweep = async {
        while stopping.run_until_cancelled(tokio::time::sleep(SWEEP)).await.is_some() {
            rooms.local.unload_idle(Instant::now()).await;
            stopping.run_until_cancelled(rooms.local.recount_storage()).await;
            rooms.services.accounts.forget_idle();
        }
    };
    tokio::join!(stopping.run_until_cancelled(http::accept(listener, app)), sweep);
    rooms.stop().await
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
