//! Which rooms are in memory. A room is loaded when a request names it, and unloaded a minute after its last use.

mod main_room;
mod turnstile;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ballroom_protocol::ErrorCode;
use ballroom_protocol::message::Refused;
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

pub use main_room::MainRoom;

use crate::keys::{self, KeyHash};
use crate::refusal::{self, not_saved, unreadable};
use crate::room::{self, Charter, Owner, Request, Room, RoomHandle, RoomId};
use crate::services::Services;
use crate::source::SceneSource;
use crate::store::{Change, StoredRoom};
use crate::visitors::Visitor;
use turnstile::{Pass, Turnstile};

/// How long a room runs on after its last socket has closed and its last request was answered.
const LINGER: Duration = Duration::from_secs(60);

/// Counts a room against `--max-rooms`.
type Place = Option<OwnedSemaphorePermit>;

struct Loaded {
    handle: Arc<RoomHandle>,
    last_used: Instant,
    _place: Place,
}

impl Loaded {
    /// Every socket and request holds the handle.
    fn is_unattended(&mut self, now: Instant) -> bool {
        if Arc::strong_count(&self.handle) > 1 {
            self.last_used = now;
        }
        now.saturating_duration_since(self.last_used) > LINGER
    }
}

pub struct Rooms {
    services: Arc<Services>,
    loaded: Mutex<HashMap<RoomId, Loaded>>,
    turnstile: Turnstile,
    places: Arc<Semaphore>,
}

impl Rooms {
    pub fn new(services: Arc<Services>) -> Self {
        let places = Arc::new(Semaphore::new(services.limits.max_rooms));
        Self { services, loaded: Mutex::default(), turnstile: Turnstile::new(), places }
    }

    /// The running room, loaded if need be.
    pub async fn open(&self, id: &RoomId) -> Result<Arc<RoomHandle>, Refused> {
        if let Some(handle) = self.running(id) {
            return Ok(handle);
        }
        let _moving = self.lock(id).await?;
        if let Some(handle) = self.running(id) {
            return Ok(handle);
        }
        let load = async {
            let stored = self.stored(id).await?;
            let place = self.find_place(id)?;
            Ok(self.install(self.restore(id, stored).await?, place))
        };
        let handle = load.await.inspect_err(|_| self.release(id))?;
        handle.start();
        Ok(handle)
    }

    /// Creates a room, and answers with its host key.
    pub async fn create(&self, id: &RoomId, source: SceneSource, creator: Arc<Visitor>) -> Result<String, Refused> {
        let place = self.find_place(id)?;
        let key = keys::new_key();
        let (room, creation) = self.build(id, KeyHash::of(&key), source, creator).await?;
        let _moving = self.lock(id).await?;
        self.services.store.write(id, creation).await.map_err(not_saved)?;
        self.install(room, place).start();
        tracing::debug!(room = %id, "room created");
        Ok(key)
    }

    pub async fn delete(&self, id: &RoomId, key: &str) -> Result<(), Refused> {
        let _moving = self.lock(id).await?;
        // The operator can delete even a room that cannot be read.
        match self.stored(id).await {
            Err(refused) if refused.code != ErrorCode::Internal => Err(refused),
            _ if self.services.is_operator_key(key) => Ok(()),
            stored => stored
                .and_then(|stored| room::decode_charter(&stored))
                .and_then(|charter| Charter::check_key(&charter.host_key, key, &self.services)),
        }
        .inspect_err(|_| self.release(id))?;
        if id.is_main() {
            return Err(ErrorCode::Forbidden.because("the room main always exists; reset it instead"));
        }
        let loaded = self.loaded.lock().remove(id);
        if let Some(Loaded { handle, .. }) = loaded {
            let reason = ErrorCode::NoSuchRoom.because("the host has deleted this room");
            // It fails only if the room has ended already.
            let _ = handle.order(|reply| Request::Stop { reason, saves: false, reply }).await;
        }
        self.services.store.write(id, Change::Delete).await.map_err(not_saved)
    }

    /// Unloads the rooms that nobody has used for a while. One that cannot be saved stays in memory, standing still.
    pub async fn unload_unattended(&self, now: Instant) {
        let is_unattended = |room: &mut Loaded| room.is_unattended(now);
        let ids: Vec<_> =
            self.loaded.lock().iter_mut().filter_map(|(id, room)| is_unattended(room).then(|| id.clone())).collect();
        for id in ids {
            let Ok(_moving) = self.lock(&id).await else { return };
            let room = self.loaded.lock().extract_if(|found, room| *found == id && is_unattended(room)).next();
            let Some((_, room)) = room else { continue };
            let handle = &room.handle;
            if handle.has_ended() || handle.order(Request::Save).await.is_ok() {
                let _ = stop(handle).await;
                self.release(&id);
                tracing::debug!(room = %id, "room unloaded");
            } else {
                tracing::warn!(room = %id, "an unattended room cannot be saved, so it stays in memory");
                handle.doze();
                self.loaded.lock().insert(id.clone(), Loaded { last_used: now, ..room });
            }
        }
    }

    /// Saves and ends every room. No room is loaded afterwards.
    pub async fn stop_all(&self) -> Result<(), Refused> {
        *self.turnstile.bar().await = true;
        self.stop_loaded().await
    }

    /// Waits for every room to end, as each does once the node has lost its lease.
    pub async fn abandon_all(&self) {
        let _barred = self.turnstile.bar().await;
        let _ = self.stop_loaded().await;
    }

    pub fn ids(&self) -> Vec<RoomId> {
        self.loaded.lock().keys().cloned().collect()
    }

    async fn stop_loaded(&self) -> Result<(), Refused> {
        let handles = self
            .loaded
            .lock()
            .drain()
            .map(|(_, room)| room.handle)
            .filter(|room| !room.has_ended())
            .collect::<Vec<_>>();
        let stops: tokio::task::JoinSet<_> =
            handles.into_iter().map(|handle| async move { stop(&handle).await }).collect();
        stops.join_all().await.into_iter().collect()
    }

    fn running(&self, id: &RoomId) -> Option<Arc<RoomHandle>> {
        let mut loaded = self.loaded.lock();
        let room = loaded.get_mut(id).filter(|room| !room.handle.has_ended())?;
        room.last_used = Instant::now();
        room.handle.start();
        Some(room.handle.clone())
    }

    async fn lock(&self, id: &RoomId) -> Result<Pass<'_>, Refused> {
        let stopped = if self.services.lease.is_some() { refusal::elsewhere } else { refusal::restarting };
        self.turnstile.enter(id).await.ok_or_else(stopped)
    }

    async fn stored(&self, id: &RoomId) -> Result<StoredRoom, Refused> {
        let stored = self.services.store.load(id).await.map_err(unreadable)?;
        stored.ok_or_else(|| refusal::no_such_room(id))
    }

    /// Lets other nodes have a room, unless it is running here.
    fn release(&self, id: &RoomId) {
        if self.services.lease.is_some() && !self.loaded.lock().contains_key(id) {
            self.services.store.submit(id, || Change::Release, drop);
        }
    }

    /// A room that is on its way into memory counts already. `main` gets in even if there is no place.
    fn find_place(&self, id: &RoomId) -> Result<Place, Refused> {
        let place = self.places.clone().try_acquire_owned().ok();
        if place.is_some() || id.is_main() {
            return Ok(place);
        }
        let retry_after = Some(LINGER.as_secs_f32());
        Err(Refused { retry_after, ..ErrorCode::Busy.because("the server has as many rooms open as it allows") })
    }

    async fn build(
        &self,
        id: &RoomId,
        key: KeyHash,
        source: SceneSource,
        creator: Arc<Visitor>,
    ) -> Result<(Room, Change), Refused> {
        let (id, services) = (id.clone(), self.services.clone());
        let owner = Owner::new(creator.clone(), &services.limits);
        let build = move || {
            let room = Room::new(id, key, source, owner, services)?;
            let creation = room.creation();
            Ok((room, creation))
        };
        creator.work(build).await
    }

    async fn restore(&self, id: &RoomId, stored: StoredRoom) -> Result<Room, Refused> {
        let (id, services) = (id.clone(), self.services.clone());
        let creator = services.visitors.at(stored.creator.as_ref().and_then(|address| address.parse().ok()));
        let owner = Owner::new(creator.clone(), &services.limits);
        creator.work(move || Room::restore(id, &stored, owner, services)).await
    }

    fn install(&self, room: Room, _place: Place) -> Arc<RoomHandle> {
        let (id, handle) = (room.id.clone(), Arc::new(RoomHandle::new(room)));
        self.loaded.lock().insert(id, Loaded { handle: handle.clone(), last_used: Instant::now(), _place });
        handle
    }
}

async fn stop(room: &RoomHandle) -> Result<(), Refused> {
    room.order(|reply| Request::Stop { reason: refusal::restarting(), saves: true, reply }).await.map(drop)
}
