//! The rooms that run in this process. A room is loaded when a request names it, and unloaded a minute after its last
//! use. On a lone server this is the whole directory; in a cluster it is one node's part.

mod directory;
mod export;
mod handle;
mod inbox;
mod main_room;
mod recent_recording;
mod recipients;
mod room_quota;
mod runner;
mod striped_lock;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use ballroom_protocol::message::Refused;
use ballroom_protocol::{ErrorCode, RoomId};
use ballroom_room::{Input, KeyHash, Origin, Room, RoomConfig, TokenSigner};
pub use handle::RoomHandle;
pub use main_room::MainRoom;
use parking_lot::Mutex;
use room_quota::RoomQuota;
use runner::{RoomServices, records};
use striped_lock::{RoomGuard, StripedLock};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::accounts::{Account, CpuShare};
use crate::directory::Seed;
use crate::nats::lease::Lease;
use crate::scheduler::Scheduler;
use crate::services::Services;
use crate::store::{Change, Storage, Store, StoreError, StoredRoom};
use crate::{errors, random};

/// How long a room runs on after its last socket has closed and its last request was answered.
const LINGER: Duration = Duration::from_secs(60);

/// How long stored rooms last, and who else can load them.
pub enum Persistence {
    Memory,
    Disk,
    /// Other nodes use the same store, and rooms run here only while this lease is held.
    Shared(Arc<Lease>),
}

/// Counts a room against `--max-rooms`.
type RoomPermit = Option<OwnedSemaphorePermit>;

struct LoadedRoom {
    handle: Arc<RoomHandle>,
    last_used: Instant,
    _permit: RoomPermit,
}

impl LoadedRoom {
    /// Every socket and request holds the handle.
    fn is_idle(&mut self, now: Instant) -> bool {
        if Arc::strong_count(&self.handle) > 1 {
            self.last_used = now;
        }
        now.saturating_duration_since(self.last_used) > LINGER
    }
}

pub struct LocalDirectory {
    environment: RoomServices,
    is_durable: bool,
    loaded: Mutex<HashMap<RoomId, LoadedRoom>>,
    locks: StripedLock,
    permits: Arc<Semaphore>,
}

impl LocalDirectory {
    /// Starts the threads of the rooms and of their store.
    pub fn start(
        storage: impl Storage,
        persistence: Persistence,
        services: Arc<Services>,
    ) -> std::io::Result<Arc<Self>> {
        let (is_durable, lease) = match persistence {
            Persistence::Memory => (false, None),
            Persistence::Disk => (true, None),
            Persistence::Shared(lease) => (true, Some(lease)),
        };
        let (store, scheduler) =
            (Store::start(storage, services.metrics.clone())?, Scheduler::start(services.contention.clone())?);
        Ok(Arc::new(Self {
            permits: Arc::new(Semaphore::new(services.limits.max_rooms)),
            environment: RoomServices { services, store, scheduler, lease },
            is_durable,
            loaded: Mutex::default(),
            locks: StripedLock::new(),
        }))
    }

    /// The running room, loaded if need be.
    pub async fn handle(&self, id: &RoomId) -> Result<Arc<RoomHandle>, Refused> {
        if let Some(handle) = self.running(id) {
            return Ok(handle);
        }
        let _guard = self.lock(id).await?;
        if let Some(handle) = self.running(id) {
            return Ok(handle);
        }
        let load = async {
            let stored = self.stored(id).await?;
            let permit = self.permit(id)?;
            let (room, cpu) = self.restore(id, stored).await?;
            Ok(self.install(room, cpu, permit))
        };
        let handle = load.await.inspect_err(|_| self.release(id))?;
        handle.start();
        Ok(handle)
    }

    /// Unloads the rooms that nobody has used for a while. One that cannot be saved stays in memory, suspended.
    pub async fn unload_idle(&self, now: Instant) {
        let is_idle = |room: &mut LoadedRoom| room.is_idle(now);
        let ids: Vec<_> =
            self.loaded.lock().iter_mut().filter_map(|(id, room)| is_idle(room).then(|| id.clone())).collect();
        for id in ids {
            let Ok(_guard) = self.lock(&id).await else { return };
            let room = self.loaded.lock().extract_if(|found, room| *found == id && is_idle(room)).next();
            let Some((_, room)) = room else { continue };
            let handle = &room.handle;
            if handle.has_ended() || handle.call(Input::Save).await.is_ok() {
                let _ = handle.save_and_stop().await;
                self.release(&id);
                tracing::debug!(room = %id, "room unloaded");
            } else {
                tracing::warn!(room = %id, "an idle room cannot be saved, so it stays in memory");
                handle.suspend();
                self.loaded.lock().insert(id.clone(), LoadedRoom { last_used: now, ..room });
            }
        }
    }

    /// Replaces the estimates of what growing rooms have stored with the store's own counts.
    pub async fn recount_storage(&self) {
        for account in self.environment.services.accounts.take_stale() {
            self.count_storage(&account).await;
        }
    }

    /// Saves and ends every room. No room is loaded afterwards.
    pub async fn stop_all(&self) -> Result<(), Refused> {
        *self.locks.lock_all().await = true;
        self.stop_loaded().await
    }

    /// Waits for every room to end, as each does once the node has lost its lease.
    pub async fn abandon_all(&self) {
        let _guard = self.locks.lock_all().await;
        let _ = self.stop_loaded().await;
    }

    /// Finishes the writes that are queued, and lets go of the store.
    pub async fn close_store(&self) {
        self.environment.store.close().await;
    }

    pub fn ids(&self) -> Vec<RoomId> {
        self.loaded.lock().keys().cloned().collect()
    }

    async fn stop_loaded(&self) -> Result<(), Refused> {
        let handles: Vec<_> = self.loaded.lock().drain().map(|(_, room)| room.handle).collect();
        let running = handles.iter().filter(|handle| !handle.has_ended());
        futures_util::future::join_all(running.map(|handle| handle.save_and_stop())).await.into_iter().collect()
    }

    fn running(&self, id: &RoomId) -> Option<Arc<RoomHandle>> {
        let mut loaded = self.loaded.lock();
        let room = loaded.get_mut(id).filter(|room| !room.handle.has_ended())?;
        room.last_used = Instant::now();
        room.handle.start();
        Some(room.handle.clone())
    }

    async fn lock(&self, id: &RoomId) -> Result<RoomGuard<'_>, Refused> {
        let stopped = if self.environment.lease.is_some() { errors::elsewhere } else { errors::restarting };
        self.locks.lock(id).await.ok_or_else(stopped)
    }

    async fn stored(&self, id: &RoomId) -> Result<StoredRoom, Refused> {
        let stored = self.environment.store.load(id).await.map_err(StoreError::not_loaded)?;
        stored.ok_or_else(|| errors::no_such_room(id))
    }

    /// Lets other nodes have a room, unless it is running here.
    fn release(&self, id: &RoomId) {
        if self.environment.lease.is_some() && !self.loaded.lock().contains_key(id) {
            self.environment.store.submit(id, || Change::Release, drop);
        }
    }

    /// A room that is on its way into memory counts already. `main` gets in even if the server is full.
    fn permit(&self, id: &RoomId) -> Result<RoomPermit, Refused> {
        let permit = self.permits.clone().try_acquire_owned().ok();
        if permit.is_some() || id.is_main() {
            return Ok(permit);
        }
        Err(ErrorCode::Busy.because("the server has as many rooms open as it allows").retry_in(LINGER.as_secs_f32()))
    }

    /// A new room, and the change that puts it into the store.
    async fn build(
        &self,
        id: &RoomId,
        key: KeyHash,
        seed: Seed,
        creator: Option<IpAddr>,
    ) -> Result<(Room, Arc<CpuShare>, Change), Refused> {
        let ((config, quota, cpu), id) = (self.set_up(id, creator), id.clone());
        let (creator, origin) = (cpu.account.address.map(|address| address.to_string()), origin_of(creator));
        let build = move || {
            let signer = TokenSigner::new(&random::key());
            let room = match seed {
                Seed::Scene(source) => Room::create(id, source, origin, key, signer, config, quota),
                Seed::Copy(copy) => Room::create_copy(id, &copy, key, signer, config, quota),
            }?;
            let creation =
                Change::Create { creator, scene: room.encode_scene(), save: room.encode_save(SystemTime::now()) };
            Ok((room, creation))
        };
        let (room, creation) = cpu.account.run_blocking(build).await?;
        Ok((room, cpu, creation))
    }

    async fn restore(&self, id: &RoomId, stored: StoredRoom) -> Result<(Room, Arc<CpuShare>), Refused> {
        let creator = stored.creator.as_ref().and_then(|address| address.parse().ok());
        let ((config, quota, cpu), id) = (self.set_up(id, creator), id.clone());
        let restore = move || Room::restore(id, records(&stored), SystemTime::now(), config, quota);
        let (room, ()) = tokio::join!(cpu.account.run_blocking(restore), self.count_storage(&cpu.account));
        Ok((room?, cpu))
    }

    /// Tells an account how much it has stored. If the store cannot say, the account keeps its estimate.
    async fn count_storage(&self, account: &Account) {
        if let Some(address) = account.address
            && let Ok(used) = self.environment.store.usage(address.to_string()).await
        {
            account.storage.set_used(used);
        }
    }

    fn set_up(&self, id: &RoomId, creator: Option<IpAddr>) -> (RoomConfig, Box<RoomQuota>, Arc<CpuShare>) {
        let Services { limits, operator_key, public_url, accounts, memory, .. } = &*self.environment.services;
        let config = RoomConfig {
            world_limits: limits.for_world(creator.is_none()),
            max_clients: limits.max_room_clients,
            max_guest_weight: limits.max_guest_bodies_per_room,
            operator_key: operator_key.clone(),
            url: public_url.as_ref().map(|url| url.room(id.as_str())),
            scenes: self.environment.services.gallery.scenes.clone(),
            is_durable: self.is_durable,
            may_move: self.environment.lease.is_some(),
        };
        let cpu = Arc::new(CpuShare::new(accounts.at(creator)));
        (config, RoomQuota::new(id, cpu.clone(), memory).into(), cpu)
    }

    fn install(&self, room: Room, cpu: Arc<CpuShare>, _permit: RoomPermit) -> Arc<RoomHandle> {
        let (id, handle) = (room.id().clone(), Arc::new(RoomHandle::new(room, cpu, &self.environment)));
        self.loaded.lock().insert(id, LoadedRoom { handle: handle.clone(), last_used: Instant::now(), _permit });
        handle
    }
}

/// How far a scene from this address is trusted.
fn origin_of(address: Option<IpAddr>) -> Origin {
    if address.is_some() { Origin::Visitor } else { Origin::Operator }
}
