//! What each address has in use, so that no visitor can take the whole server.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::Refused;
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use crate::budget::Budget;
use crate::config::Limits;

/// How much of a budget can be saved up and spent at once: a class that reloads, or a big scene that loads.
const BURST: Duration = Duration::from_secs(5);

/// A browser opens up to six HTTP connections beside its socket.
const CONNECTIONS_PER_CLIENT: usize = 7;

/// Uploads and exports that one address may have under way, which bounds the memory that they hold.
const CHORES_AT_ONCE: usize = 4;

/// The bytes that count as one message.
const MESSAGE_BYTES: usize = 256;

pub struct Visitor {
    /// `None` for the server's own machine and for the operator, to whom no quota applies.
    pub address: Option<IpAddr>,
    pub connections: Arc<Semaphore>,
    pub sockets: Arc<Semaphore>,
    pub chores: Arc<Semaphore>,
    /// The same, on their way to or from another node.
    pub transfers: Arc<Semaphore>,
    /// In the loaded rooms that this visitor made.
    pub bodies: Arc<Semaphore>,
    messages: Allowance,
    /// Seconds of CPU for the rooms that this visitor made.
    pub room_time: Allowance,
    /// Seconds of CPU for this visitor's requests.
    request_time: Allowance,
}

/// A budget that threads share, or none at all.
pub struct Allowance(Option<Mutex<Budget>>);

impl Allowance {
    pub fn is_solvent(&self) -> bool {
        self.0.as_ref().is_none_or(|budget| budget.lock().is_solvent(Instant::now()))
    }

    pub fn charge(&self, cost: f64) {
        self.0.iter().for_each(|budget| budget.lock().charge(cost));
    }
}

impl Visitor {
    fn new(address: Option<IpAddr>, limits: &Limits) -> Self {
        let quota = |most| Arc::new(Semaphore::new(if address.is_some() { most } else { Semaphore::MAX_PERMITS }));
        let allowance = |rate| Allowance(address.map(|_| Mutex::new(Budget::new(rate, BURST, Instant::now()))));
        let cpu_share = limits.max_cpu_percent_per_address as f64 / 100.0;
        Self {
            address,
            connections: quota(limits.max_clients_per_address * CONNECTIONS_PER_CLIENT),
            sockets: quota(limits.max_clients_per_address),
            chores: quota(CHORES_AT_ONCE),
            transfers: quota(CHORES_AT_ONCE),
            bodies: quota(limits.max_bodies_per_address),
            messages: allowance(limits.max_message_rate_per_address as f64),
            room_time: allowance(cpu_share),
            request_time: allowance(cpu_share),
        }
    }

    /// A long message counts as several, since a room keeps what it is sent for as long as it can rewind.
    pub fn count_message(&self, bytes: &[u8]) -> Result<(), Refused> {
        self.count_messages(1 + (bytes.len() / MESSAGE_BYTES) as u32)
    }

    pub fn count_messages(&self, count: u32) -> Result<(), Refused> {
        if !self.messages.is_solvent() {
            return Err(too_fast("too many messages and requests come from this address"));
        }
        self.messages.charge(count.into());
        Ok(())
    }

    pub fn check_room_time(&self) -> Result<(), Refused> {
        let refused = || too_fast("this room's creator has used up their share of the server for a moment");
        self.room_time.is_solvent().then_some(()).ok_or_else(refused)
    }

    pub fn check_request_time(&self) -> Result<(), Refused> {
        let refused = || too_fast("requests from this address have used up their share of the server");
        self.request_time.is_solvent().then_some(()).ok_or_else(refused)
    }

    /// Runs slow work off the socket threads, on this visitor's account.
    pub async fn work<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce() -> Result<T, Refused> + Send + 'static,
    ) -> Result<T, Refused> {
        self.check_request_time()?;
        let visitor = self.clone();
        let timed = move || {
            let started = Instant::now();
            let result = work();
            visitor.request_time.charge(started.elapsed().as_secs_f64());
            result
        };
        tokio::task::spawn_blocking(timed)
            .await
            .map_err(|_| ErrorCode::Internal.because("the server failed at this"))?
    }
}

pub fn too_fast(message: &str) -> Refused {
    Refused { retry_after: Some(1.0), ..ErrorCode::RateLimited.because(message) }
}

pub struct Visitors {
    limits: Limits,
    local: Arc<Visitor>,
    remote: Mutex<HashMap<IpAddr, (Arc<Visitor>, Instant)>>,
}

impl Visitors {
    pub fn new(limits: &Limits) -> Self {
        Self { limits: limits.clone(), local: Arc::new(Visitor::new(None, limits)), remote: Mutex::default() }
    }

    /// The visitor at an address, or with `None` the server's own machine.
    pub fn at(&self, address: Option<IpAddr>) -> Arc<Visitor> {
        let Some(address) = address.map(household) else { return self.local.clone() };
        let mut remote = self.remote.lock();
        let newcomer = || (Arc::new(Visitor::new(Some(address), &self.limits)), Instant::now());
        let (visitor, last_seen) = remote.entry(address).or_insert_with(newcomer);
        *last_seen = Instant::now();
        visitor.clone()
    }

    /// Forgets those who hold nothing and whose budgets have refilled.
    pub fn forget_departed(&self) {
        self.remote.lock().retain(|_, (visitor, last_seen)| {
            let holds_something = Arc::strong_count(visitor) > 1 || Arc::strong_count(&visitor.connections) > 1;
            let is_in_debt = !visitor.request_time.is_solvent() || !visitor.room_time.is_solvent();
            holds_something || is_in_debt || last_seen.elapsed() < BURST
        });
    }
}

/// One IPv6 subscriber has a whole /64 to choose from.
fn household(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}
