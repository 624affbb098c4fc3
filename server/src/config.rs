//! What an operator can set.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Context;
use axum::http::Uri;
use ballroom_room::SceneSource;
use ipnet::IpNet;

pub const MEGABYTE: usize = 1 << 20;

/// How a [`Server`](crate::Server) is set up. The default is made for tests: a free port on loopback, nothing stored.
#[derive(Clone, Debug)]
pub struct Config {
    /// Where to listen. Port 0 picks a free one.
    pub listen: SocketAddr,
    /// Whether to listen on the local network too, and to give out this machine's address on it.
    pub lan: bool,
    /// The scene of the room `main`. Left out, it is whatever was saved, or else the playground.
    pub scene: Option<SceneSource>,
    /// A folder of scene files to add to the gallery.
    pub gallery: Option<PathBuf>,
    /// The directory that rooms are kept in. Left out, they last as long as the server.
    pub data: Option<PathBuf>,
    /// The address that visitors use, when a proxy stands in front.
    pub public_url: Option<PublicUrl>,
    /// The host key of `main`. Left out, it is random.
    pub host_key: Option<String>,
    /// A key that is needed to create rooms, and that is the host of all of them.
    pub operator_key: Option<String>,
    /// Other sites whose pages may use this server. `*` allows any.
    pub allowed_origins: Vec<String>,
    /// Proxies whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<IpNet>,
    /// The cluster to join, whose rooms are then kept in NATS. With no address, the server stands alone.
    pub nats: Nats,
    /// The most that the server, and each visitor, may use.
    pub limits: Limits,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 0).into(),
            lan: false,
            scene: None,
            gallery: None,
            data: None,
            public_url: None,
            host_key: None,
            operator_key: None,
            allowed_origins: Vec::new(),
            trusted_proxies: Vec::new(),
            nats: Nats::default(),
            limits: Limits::default(),
        }
    }
}

/// How to reach the NATS servers that make several Ballroom servers one cluster.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Cluster", about = None, long_about = None)]
pub struct Nats {
    /// Join the cluster on this NATS server: `nats://[USER:PASSWORD@]HOST:PORT`, or `tls://...`
    #[arg(long = "nats", env = "BALLROOM_NATS", value_name = "URL", value_delimiter = ',', hide_env_values = true)]
    pub urls: Vec<String>,
    /// NATS credentials file, with a user's JWT and seed
    #[arg(long = "nats-creds", env = "BALLROOM_NATS_CREDS", value_name = "FILE")]
    #[arg(requires = "urls")]
    pub credentials: Option<PathBuf>,
    /// Certificate authority to trust for NATS, in place of the system's
    #[arg(long = "nats-ca", env = "BALLROOM_NATS_CA", value_name = "FILE")]
    #[arg(requires = "urls")]
    pub authority: Option<PathBuf>,
    /// Certificate to show to NATS
    #[arg(long = "nats-cert", env = "BALLROOM_NATS_CERT", value_name = "FILE")]
    #[arg(requires_all = ["urls", "private_key"])]
    pub certificate: Option<PathBuf>,
    /// Private key of that certificate
    #[arg(long = "nats-key", env = "BALLROOM_NATS_KEY", value_name = "FILE")]
    #[arg(requires = "certificate")]
    pub private_key: Option<PathBuf>,
    /// Copies that NATS keeps of each room; left out, 3 if NATS is itself a cluster, and otherwise 1
    #[arg(long = "nats-replicas", env = "BALLROOM_NATS_REPLICAS", value_name = "N")]
    #[arg(requires = "urls", value_parser = clap::value_parser!(u8).range(1..=5))]
    pub replicas: Option<u8>,
}

/// A built-in scene if there is one of this name, and otherwise the file at this path.
pub fn find_scene(name_or_path: &str) -> anyhow::Result<SceneSource> {
    if ballroom_world::builtin_scene(name_or_path).is_some() {
        return Ok(SceneSource::Builtin(name_or_path.into()));
    }
    let text = std::fs::read(name_or_path).with_context(|| {
        let names = ballroom_world::builtin_names().collect::<Vec<_>>().join(", ");
        format!("{name_or_path} is neither a built-in scene ({names}) nor a file that can be read")
    })?;
    Ok(SceneSource::File { name: name_or_path.into(), text: text.into() })
}

/// Declares each limit once, as a field, a flag, an environment variable and a default.
macro_rules! limits {
    ($($(#[$doc:meta])* $name:ident, $variable:literal = $default:literal;)+) => {
        /// The most that may be used. Limits per address do not apply to the server's own machine.
        #[derive(Clone, Debug, clap::Args)]
        #[command(next_help_heading = "Limits", about = None, long_about = None)]
        pub struct Limits {$(
            $(#[$doc])*
            #[arg(long, env = $variable, value_name = "N", default_value_t = $default)]
            #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=1_000_000_000))]
            pub $name: usize,
        )+}

        impl Default for Limits {
            fn default() -> Self {
                Self { $($name: $default),+ }
            }
        }
    };
}

limits! {
    /// Open connections of any kind
    max_connections, "BALLROOM_MAX_CONNECTIONS" = 50_000;
    /// WebSockets in one room, on each node of a cluster
    max_room_clients, "BALLROOM_MAX_ROOM_CLIENTS" = 10_000;
    /// Rooms in memory at once
    max_rooms, "BALLROOM_MAX_ROOMS" = 2_000;
    /// Bodies in a room that a visitor made
    max_bodies, "BALLROOM_MAX_BODIES" = 25_000;
    /// Bodies in `main`, or in a room that the operator made
    max_operator_bodies, "BALLROOM_MAX_OPERATOR_BODIES" = 250_000;
    /// Joints in a room that a visitor made; ten times as many in the operator's
    max_joints, "BALLROOM_MAX_JOINTS" = 25_000;
    /// Corners of all shapes in a room that a visitor made; ten times as many in the operator's
    max_vertices, "BALLROOM_MAX_VERTICES" = 200_000;
    /// Emitters, labels, triggers or other parts of one kind in a scene
    max_parts, "BALLROOM_MAX_PARTS" = 256;
    /// Bodies, and as many joints, that one guest may add to a room
    max_guest_bodies, "BALLROOM_MAX_GUEST_BODIES" = 500;
    /// Bodies that all guests together may add to a room
    max_guest_bodies_per_room, "BALLROOM_MAX_GUEST_BODIES_PER_ROOM" = 10_000;
    /// Kilobytes in one WebSocket message or HTTP command
    max_message_kb, "BALLROOM_MAX_MESSAGE_KB" = 64;
    /// Messages a second on one WebSocket
    max_message_rate, "BALLROOM_MAX_MESSAGE_RATE" = 600;
    /// Megabytes in a scene sent over HTTP
    max_scene_mb, "BALLROOM_MAX_SCENE_MB" = 16;
    /// Megabytes of stored rooms
    max_store_mb, "BALLROOM_MAX_STORE_MB" = 4_096;
    /// WebSockets from one address
    max_clients_per_address, "BALLROOM_MAX_CLIENTS_PER_ADDRESS" = 200;
    /// Messages a second from one address; an HTTP request counts as ten
    max_message_rate_per_address, "BALLROOM_MAX_MESSAGE_RATE_PER_ADDRESS" = 6_000;
    /// Bodies in the loaded rooms that one address made; a room counts as at least 500
    max_bodies_per_address, "BALLROOM_MAX_BODIES_PER_ADDRESS" = 100_000;
    /// Percent of a core for the rooms that one address made, and as much for its requests
    max_cpu_percent_per_address, "BALLROOM_MAX_CPU_PERCENT_PER_ADDRESS" = 40;
    /// Megabytes of stored rooms that one address made
    max_store_mb_per_address, "BALLROOM_MAX_STORE_MB_PER_ADDRESS" = 64;
}

impl Limits {
    pub(crate) fn for_world(&self, is_operators: bool) -> ballroom_world::WorldLimits {
        let (bodies, scale) = if is_operators { (self.max_operator_bodies, 10) } else { (self.max_bodies, 1) };
        ballroom_world::WorldLimits {
            bodies,
            joints: self.max_joints * scale,
            vertices: self.max_vertices * scale,
            parts: self.max_parts,
            per_guest: self.max_guest_bodies,
        }
    }
}

/// The address of a server as its visitors know it, such as `https://example.org/lab/physics`.
#[derive(Clone, Debug)]
pub struct PublicUrl {
    origin: String,
    prefix: String,
}

impl PublicUrl {
    /// The scheme, host and port, as a browser writes them in `Origin`.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The path that a proxy puts before the server's own, such as `/lab/physics`. It may be empty.
    pub(crate) fn prefix(&self) -> &str {
        &self.prefix
    }

    /// The address of a room's page.
    pub fn room(&self, room: &str) -> String {
        format!("{self}/r/{room}")
    }
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected an address such as https://example.org";
        let uri: Uri = text.trim().parse().map_err(|_| EXPECTED)?;
        let (Some(scheme @ ("http" | "https")), Some(host)) = (uri.scheme_str(), uri.authority()) else {
            return Err(EXPECTED);
        };
        let default_port = if scheme == "http" { ":80" } else { ":443" };
        let origin = format!("{scheme}://{}", host.as_str().trim_end_matches(default_port)).to_lowercase();
        Ok(Self { origin, prefix: uri.path().trim_end_matches('/').into() })
    }
}

impl std::fmt::Display for PublicUrl {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}{}", self.origin, self.prefix)
    }
}
