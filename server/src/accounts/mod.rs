//! What each address has in use, so that no visitor can take the whole server.

mod token_bucket;

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ballroom_protocol::message::Refused;
use parking_lot::Mutex;
pub use token_bucket::TokenBucket;
use tokio::sync::Semaphore;

use crate::config::Limits;
use crate::errors::{panicked, too_fast};

/// How much of a budget can be saved up and spent at once: a class that reloads, or a big scene that loads.
const BURST: Duration = Duration::from_secs(5);

/// A browser opens up to six HTTP connections beside its socket.
const CONNECTIONS_PER_CLIENT: usize = 7;

/// Uploads and exports that one address may have under way, which bounds the memory that they hold.
const LARGE_REQUESTS: usize = 4;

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
    messages: SharedBucket,
    /// Seconds of CPU for the rooms that this address made.
    pub room_time: SharedBucket,
    /// Seconds of CPU for this address's requests.
    request_time: SharedBucket,
}

/// A token bucket that threads share. `None` is one that never runs out.
pub struct SharedBucket(Option<Mutex<TokenBucket>>);

impl SharedBucket {
    pub fn has_budget(&self) -> bool {
        self.0.as_ref().is_none_or(|bucket| bucket.lock().has_budget(Instant::now()))
    }

    pub fn charge(&self, cost: f64) {
        self.0.iter().for_each(|bucket| bucket.lock().charge(cost));
    }
}

impl Account {
    fn new(address: Option<IpAddr>, limits: &Limits) -> Self {
        let quota = |most| Arc::new(Semaphore::new(if address.is_some() { most } else { Semaphore::MAX_PERMITS }));
        let bucket = |rate| SharedBucket(address.map(|_| Mutex::new(TokenBucket::new(rate, BURST, Instant::now()))));
        let cpu_share = limits.max_cpu_percent_per_address as f64 / 100.0;
        Self {
            address,
            connections: quota(limits.max_clients_per_address * CONNECTIONS_PER_CLIENT),
            sockets: quota(limits.max_clients_per_address),
            large_requests: quota(LARGE_REQUESTS),
            bodies: quota(limits.max_bodies_per_address),
            messages: bucket(limits.max_message_rate_per_address as f64),
            room_time: bucket(cpu_share),
            request_time: bucket(cpu_share),
        }
    }

    /// A long message counts as several, since a room keeps what it is sent for as long as it can rewind.
    pub fn count_message(&self, bytes: &[u8]) -> Result<(), Refused> {
        self.count_messages(1 + (bytes.len() / MESSAGE_BYTES) as u32)
    }

    pub fn count_messages(&self, count: u32) -> Result<(), Refused> {
        if !self.messages.has_budget() {
            return Err(too_fast("too many messages and requests come from this address"));
        }
        self.messages.charge(count.into());
        Ok(())
    }

    pub fn check_room_time(&self) -> Result<(), Refused> {
        let refused = || too_fast("this room's creator has used up their share of the server for a moment");
        self.room_time.has_budget().then_some(()).ok_or_else(refused)
    }

    pub fn check_request_time(&self) -> Result<(), Refused> {
        let refused = || too_fast("requests from this address have used up their share of the server");
        self.request_time.has_budget().then_some(()).ok_or_else(refused)
    }

    /// Runs slow work off the socket threads, and charges its time to this account.
    pub async fn run_blocking<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce() -> Result<T, Refused> + Send + 'static,
    ) -> Result<T, Refused> {
        self.check_request_time()?;
        let account = self.clone();
        let timed = move || {
            let started = Instant::now();
            let result = work();
            account.request_time.charge(started.elapsed().as_secs_f64());
            result
        };
        tokio::task::spawn_blocking(timed).await.map_err(|_| panicked())?
    }
}

pub struct Accounts {
    limits: Limits,
    local: Arc<Account>,
    remote: Mutex<HashMap<IpAddr, (Arc<Account>, Instant)>>,
}

impl Accounts {
    pub fn new(limits: &Limits) -> Self {
        Self { limits: limits.clone(), local: Arc::new(Account::new(None, limits)), remote: Mutex::default() }
    }

    /// The account of an address, or with `None` the server's own machine.
    pub fn at(&self, address: Option<IpAddr>) -> Arc<Account> {
        let Some(address) = address.map(subscriber) else { return self.local.clone() };
        let mut remote = self.remote.lock();
        let newcomer = || (Arc::new(Account::new(Some(address), &self.limits)), Instant::now());
        let (account, last_seen) = remote.entry(address).or_insert_with(newcomer);
        *last_seen = Instant::now();
        account.clone()
    }

    /// Forgets the accounts that hold nothing and whose budgets have refilled.
    pub fn forget_idle(&self) {
        self.remote.lock().retain(|_, (account, last_seen)| {
            let holds_something = Arc::strong_count(account) > 1 || Arc::strong_count(&account.connections) > 1;
            let is_in_debt = !account.request_time.has_budget() || !account.room_time.has_budget();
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
