//! A node's right to run rooms: a key that expires unless the node keeps renewing it.
//!
//! One lease covers all of a node's rooms, so renewals grow with nodes and not with rooms. A lease that has lapsed
//! never comes back: the node takes a new one, under a new name.

use std::time::Instant;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::time::{sleep, timeout};

use super::NatsError;
use super::bucket::{ABSENT, Bucket};
use super::timing::{LEASE_VALIDITY, RENEWAL_PAUSE, RENEWAL_TIME};
use crate::random;

/// Names a node for the time of one lease.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NodeId(u64);

impl std::fmt::Display for NodeId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

#[derive(Clone, Copy)]
struct Term {
    node: NodeId,
    until: Instant,
}

pub struct Lease {
    bucket: Bucket,
    term: Mutex<Option<Term>>,
}

impl Lease {
    pub fn new(bucket: Bucket) -> Self {
        Self { bucket, term: Mutex::default() }
    }

    /// This node's name, while its lease is good.
    pub fn holder(&self) -> Option<NodeId> {
        self.term.lock().filter(|term| Instant::now() < term.until).map(|term| term.node)
    }

    /// Does some storage work, but gives up on it if the lease lapses, so that it holds up nothing under the next one.
    pub async fn while_held<T, E: From<NatsError>>(&self, work: impl Future<Output = Result<T, E>>) -> Result<T, E> {
        let node = self.node()?;
        let lapse = async {
            while self.holder() == Some(node) {
                sleep(RENEWAL_PAUSE).await;
            }
        };
        tokio::select! {
            biased;
            result = work => result,
            () = lapse => Err(lapsed().into()),
        }
    }

    pub fn node(&self) -> Result<NodeId, NatsError> {
        self.holder().ok_or_else(lapsed)
    }

    pub async fn is_alive(&self, node: NodeId) -> Result<bool, NatsError> {
        Ok(self.revision(node).await? != ABSENT)
    }

    pub async fn acquire(&self) -> Result<(), NatsError> {
        let node = NodeId(random::number());
        let until = Instant::now() + LEASE_VALIDITY;
        self.bucket.swap(&node.to_string(), &(), ABSENT).await?.ok_or_else(|| NatsError::new("the name is taken"))?;
        *self.term.lock() = Some(Term { node, until });
        Ok(())
    }

    /// Renews the lease until that no longer works.
    pub async fn keep_renewing(&self) {
        while let Some(node) = self.holder() {
            let until = Instant::now() + LEASE_VALIDITY;
            let _ = timeout(RENEWAL_TIME, self.renew(node, until)).await;
            sleep(RENEWAL_PAUSE).await;
        }
    }

    /// Stops relying on the lease, which stops every room, unless a later lease has taken its place.
    pub fn forfeit(&self, node: NodeId) {
        self.set_end(node, Instant::now());
    }

    /// Lets other nodes have this one's rooms without waiting for the lease to expire.
    pub async fn release(&self) {
        let Some(Term { node, .. }) = self.term.lock().take() else { return };
        let remove = async {
            match self.revision(node).await? {
                ABSENT => Ok(()),
                revision => self.bucket.remove(&node.to_string(), revision).await,
            }
        };
        let _ = timeout(RENEWAL_TIME, remove).await;
    }

    /// It reads first, since a renewal that timed out may have been made.
    async fn renew(&self, node: NodeId, until: Instant) -> Result<(), NatsError> {
        match self.revision(node).await? {
            ABSENT => self.forfeit(node),
            revision if self.bucket.swap(&node.to_string(), &(), revision).await?.is_some() => {
                self.set_end(node, until)
            }
            _ => {}
        }
        Ok(())
    }

    fn set_end(&self, node: NodeId, until: Instant) {
        if let Some(term) = self.term.lock().as_mut().filter(|term| term.node == node && Instant::now() < term.until) {
            term.until = until;
        }
    }

    async fn revision(&self, node: NodeId) -> Result<u64, NatsError> {
        Ok(self.bucket.read(&node.to_string()).await?.1)
    }
}

fn lapsed() -> NatsError {
    NatsError::new("this node has lost its lease")
}
