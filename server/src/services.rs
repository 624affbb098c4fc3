//! What every room and every request shares.

use std::sync::Arc;

use anyhow::Context;
use ballroom_room::KeyHash;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::accounts::Accounts;
use crate::config::{Config, Limits, PublicUrl};
use crate::contention::Contention;
use crate::gallery::Gallery;
use crate::memory::Memory;
use crate::metrics::Metrics;

pub struct Services {
    pub limits: Limits,
    /// Where other people can reach the server, if that is known.
    pub public_url: Option<PublicUrl>,
    pub operator_key: Option<KeyHash>,
    pub gallery: Gallery,
    pub accounts: Accounts,
    pub contention: Arc<Contention>,
    pub memory: Memory,
    pub metrics: Arc<Metrics>,
    /// Cancelled when the server starts to shut down.
    pub stopping: CancellationToken,
    /// Every connection and request, so that a shutdown can wait for them.
    pub tasks: TaskTracker,
}

impl Services {
    pub fn new(config: &Config, public_url: Option<PublicUrl>) -> anyhow::Result<Arc<Self>> {
        let gallery = config.gallery.as_deref().map(|folder| {
            Gallery::read(folder, config.limits.for_world(false))
                .with_context(|| format!("--gallery {} cannot be used", folder.display()))
        });
        let contention = Arc::<Contention>::default();
        Ok(Arc::new(Self {
            gallery: gallery.transpose()?.unwrap_or_default(),
            limits: config.limits.clone(),
            public_url,
            operator_key: config.operator_key.as_deref().map(KeyHash::of),
            accounts: Accounts::new(&config.limits, contention.clone()),
            contention,
            memory: Memory::new(&config.limits),
            metrics: Arc::default(),
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
        }))
    }

    pub fn is_operator_key(&self, key: &str) -> bool {
        self.operator_key.as_ref().is_some_and(|operator| operator.matches(key))
    }
}
