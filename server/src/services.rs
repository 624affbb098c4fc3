//! What every room and every request shares.

use std::fs::DirBuilder;
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;

use crate::cluster::{Cluster, Lease};
use crate::config::{Config, Limits, PublicUrl};
use crate::keys::KeyHash;
use crate::metrics::Metrics;
use crate::pool::Pool;
use crate::store::{Sqlite, Store};
use crate::visitors::Visitors;

const STORE_FILE: &str = "rooms.sqlite";

pub struct Services {
    pub limits: Limits,
    /// Where other people can reach the server, if that is known.
    pub public_url: Option<PublicUrl>,
    pub operator_key: Option<KeyHash>,
    /// Whether the store outlasts the process.
    pub is_durable: bool,
    pub store: Store,
    /// In a cluster, rooms run only while this is held.
    pub lease: Option<Arc<Lease>>,
    pub pool: Pool,
    pub visitors: Visitors,
    pub metrics: Arc<Metrics>,
}

impl Services {
    /// Opens the store and starts the threads.
    pub fn start(
        config: &Config,
        public_url: Option<PublicUrl>,
        cluster: Option<&Cluster>,
    ) -> anyhow::Result<Arc<Self>> {
        let metrics = Arc::<Metrics>::default();
        Ok(Arc::new(Self {
            limits: config.limits.clone(),
            public_url,
            operator_key: config.operator_key.as_deref().map(KeyHash::of),
            is_durable: config.data.is_some() || cluster.is_some(),
            store: match cluster {
                Some(cluster) => Store::start(cluster.storage(), metrics.clone())?,
                None => Store::start(open_storage(config)?, metrics.clone())?,
            },
            lease: cluster.map(|cluster| cluster.lease.clone()),
            pool: Pool::start()?,
            visitors: Visitors::new(&config.limits),
            metrics,
        }))
    }

    pub fn is_operator_key(&self, key: &str) -> bool {
        self.operator_key.as_ref().is_some_and(|operator| operator.matches(key))
    }
}

fn open_storage(config: &Config) -> anyhow::Result<Sqlite> {
    let Some(directory) = &config.data else { return Ok(Sqlite::open(None, &config.limits)?) };
    make_data_directory(directory)?;
    let file = directory.join(STORE_FILE);
    Sqlite::open(Some(&file), &config.limits).with_context(|| format!("cannot open the store {}", file.display()))
}

pub fn make_data_directory(directory: &Path) -> anyhow::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(directory).with_context(|| {
        format!("cannot make the directory {}; choose another with --data, or use --data none", directory.display())
    })
}
