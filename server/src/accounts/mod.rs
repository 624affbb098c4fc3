//! What each address has in use, so that no visitor can take the whole server.

mod cpu_share;
mod token_bucket;

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use ballroom_protocol::message::Refused;
use cpu_time::ThreadTime;
use parking_lot::Mutex;
use tokio::sync::Semaphore;

pub use cpu_share::CpuShare;
pub use token_bucket::TokenBucket;

use crate::config::{Limits, MEGABYTE};
use crate::contention::Contention;
use crate::errors::{panicked, too_fast};
use crate::scheduler::cores;

/// How much of a rate can be saved up and spent at once: a class that reloads, or a big scene that loads.
const BURST: Duration = Duration::from_secs(5);

/// A browser opens up to six HTTP connections beside its socket.
const CONNECTIONS_PER_CLIENT: usize = 7;

/// Uploads and exports that one address may have under way.
const LARGE_REQUESTS: usize = 4;

/// Scenes that the whole server reads, builds or writes out at once, for each core. This bounds their working memory.
const BLOCKING_JOBS_PER_CORE: usize = 4;

/// The bytes that count as one message.
const MESSAGE_BYTES: usize = 256;

pub struct Account {
    /// `None` for the server's own machine and for the operator, to whom no quota applies.
    pub address: Option<IpAddr>,
    pub connections: Arc<Semaphore>,
    pub sockets: Arc<Semaphore>,
    pub large_requests: Arc<Semaphore>,
    /// In the loaded rooms that this address made.
    pub bodies: Arc<Semaphore>,
    pub storage: StorageLeft,
    messages: Option<Mutex<TokenBucket>>,
    /// In cores, for its rooms and as much again for its requests.
    cpu_share: f64,
    /// How many of its rooms are loaded.
    rooms: AtomicUsize,
    room_time: CpuBudget,
    request_time: CpuBudget,
    /// Shared by all accounts.
    blocking_jobs: Arc<Semaphore>,
}

/// Seconds of CPU, which are counted only while the server is short of them. With no bucket, they never run out.
struct CpuBudget {
    bucket: Option<Mutex<TokenBucket>>,
    contention: Arc<Contention>,
}

impl CpuBudget {
    fn counted(&self) -> Option<&Mutex<TokenBucket>> {
        self.bucket.as_ref().filter(|_| self.contention.is_high())
    }

    fn is_exhausted(&self) -> bool {
        self.counted().is_some_and(|bucket| !bucket.lock().has_budget(Instant::now()))
    }

    fn charge(&self, time: Duration) {
        self.counted().into_iter().for_each(|bucket| bucket.lock().charge(time.as_secs_f64()));
    }
}

/// The bytes that an address may still store: what the store last said, less an estimate of its rooms' growth since.
pub struct StorageLeft {
    quota: usize,
    bytes: AtomicUsize,
    is_stale: AtomicBool,
}

impl StorageLeft {
    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// Returns false, and takes nothing, if less is left.
    pub fn take(&self, bytes: usize) -> bool {
        self.is_stale.store(true, Relaxed);
        self.bytes.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(bytes)).is_ok()
    }

    pub fn set_used(&self, used: usize) {
        self.bytes.store(self.quota.saturating_sub(used), Relaxed);
    }
}

impl Account {
    fn new(address: Option<IpAddr>, limits: &Limits, contention: &Arc<Contention>, jobs: &Arc<Semaphore>) -> Self {
        let most = |limit| if address.is_some() { limit } else { Semaphore::MAX_PERMITS };
        let quota = |limit| Arc::new(Semaphore::new(most(limit)));
        let bucket = |rate| address.map(|_| Mutex::new(TokenBucket::new(rate, BURST, Instant::now())));
        let cpu_share = limits.max_cpu_percent_per_address as f64 / 100.0;
        let cpu_budget = || CpuBudget { bucket: bucket(cpu_share), contention: contention.clone() };
        let storage = most(limits.max_store_mb_per_address * MEGABYTE);
        Self {
            address,
            connections: quota(limits.max_clients_per_address * CONNECTIONS_PER_CLIENT),
            sockets: quota(limits.max_clients_per_address),
            large_requests: quota(LARGE_REQUESTS),
            bodies: quota(limits.max_bodies_per_address),
            storage: StorageLeft { quota: storage, bytes: storage.into(), is_stale: false.into() },
            messages: bucket(limits.max_message_rate_per_address as f64),
            cpu_share,
            rooms: 0.into(),
            room_time: cpu_budget(),
            request_time: cpu_budget(),
            blocking_jobs: jobs.clone(),
        }
    }

    /// A long message counts as several, since a room keeps what it is sent for as long as it can rewind.
    pub fn count_message(&self, bytes: &[u8]) -> Result<(), Refused> {
        self.count_messages(1 + (bytes.len() / MESSAGE_BYTES) as u32)
    }

    pub fn count_messages(&self, count: u32) -> Result<(), Refused> {
        let is_allowed = self.messages.as_ref().is_none_or(|bucket| bucket.lock().spend(count.into(), Instant::now()));
        is_allowed.then_some(()).ok_or_else(|| too_fast("too many messages and requests come from this address"))
    }

    pub fn check_request_time(&self) -> Result<(), Refused> {
        let refused = || too_fast("the server is busy, and requests from this address have used up their share of it");
        if self.request_time.is_exhausted() { Err(refused()) } else { Ok(()) }
    }

    /// Runs slow work off the socket threads, and charges its time to this account.
    pub async fn run_blocking<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce() -> Result<T, Refused> + Send + 'static,
    ) -> Result<T, Refused> {
        let permit = self.blocking_jobs.clone().acquire_owned().await;
        self.check_request_time()?;
        let account = self.clone();
        let timed = move || {
            let (_permit, started) = (permit, ThreadTime::now());
            let result = work();
            account.request_time.charge(started.elapsed());
            result
        };
        tokio::task::spawn_blocking(timed).await.map_err(|_| panicked())?
    }
}

pub struct Accounts {
    limits: Limits,
    contention: Arc<Contention>,
    local: Arc<Account>,
    remote: Mutex<HashMap<IpAddr, (Arc<Account>, Instant)>>,
}

impl Accounts {
    pub fn new(limits: &Limits, contention: Arc<Contention>) -> Self {
        let jobs = Arc::new(Semaphore::new(BLOCKING_JOBS_PER_CORE * cores()));
        let local = Arc::new(Account::new(None, limits, &contention, &jobs));
        Self { limits: limits.clone(), contention, local, remote: Mutex::default() }
    }

    /// The account of an address, or with `None` that of the server's own machine.
    pub fn at(&self, address: Option<IpAddr>) -> Arc<Account> {
        let Some(address) = address.map(subscriber) else { return self.local.clone() };
        let mut remote = self.remote.lock();
        let new = || Account::new(Some(address), &self.limits, &self.contention, &self.local.blocking_jobs);
        let (account, last_seen) = remote.entry(address).or_insert_with(|| (new().into(), Instant::now()));
        *last_seen = Instant::now();
        account.clone()
    }

    /// The accounts whose rooms have grown, or tried to, since this was last called.
    pub fn take_stale(&self) -> Vec<Arc<Account>> {
        let remote = self.remote.lock();
        let accounts = remote.values().map(|(account, _)| account);
        accounts.filter(|account| account.storage.is_stale.swap(false, Relaxed)).cloned().collect()
    }

    /// Forgets the accounts that hold nothing and whose budgets have refilled.
    pub fn forget_idle(&self) {
        self.remote.lock().retain(|_, (account, last_seen)| {
            let holds_something = Arc::strong_count(account) > 1 || Arc::strong_count(&account.connections) > 1;
            let is_in_debt = account.request_time.is_exhausted() || account.room_time.is_exhausted();
            holds_something || is_in_debt || last_seen.elapsed() < BURST
        });
    }
}

/// One IPv6 subscriber has a whole /64 to choose from.
fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}
