//! Where rooms last. A room is stored as one save, plus a log of the edits made since.
//!
//! All storage work happens in order on one thread, so no tick ever waits for a disk. Changes that arrive while a
//! write is under way share the next one.

mod format;
mod sqlite;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use crossbeam_channel::{Receiver, Sender, unbounded};
use tokio::sync::oneshot;

pub use format::{decode, decode_versioned, encode};
pub use sqlite::Sqlite;

use crate::metrics::Metrics;
use crate::room::RoomId;

/// The most changes and loads that are done together, which bounds how long one waits for the others.
const BATCH: usize = 256;

/// The least that a room counts against a quota, in bytes, so that the quota also bounds the number of rooms.
pub const SMALLEST_CHARGE: usize = 16 * 1024;

/// Something that keeps rooms. It sees only bytes.
pub trait Storage: Send + 'static {
    fn load(&mut self, rooms: &[RoomId]) -> Vec<Result<Option<StoredRoom>, StoreError>>;

    /// Makes each room's changes in order, and returns, with the outcome of each, once they are durable.
    fn write(&mut self, changes: &[(RoomId, Change)]) -> Vec<Result<(), StoreError>>;
}

pub struct StoredRoom {
    /// The address whose quota the room counts against.
    pub creator: Option<String>,
    /// The scene that the room started from, which seldom changes and is not rewritten with each save.
    pub scene: Vec<u8>,
    pub save: Vec<u8>,
    pub edits: Vec<Vec<u8>>,
    /// How many times other nodes have run the room from this save, without getting as far as the next.
    pub unsaved_runs: u32,
}

pub enum Change {
    Create {
        creator: Option<String>,
        scene: Vec<u8>,
        save: Vec<u8>,
    },
    /// Replaces the save, and the scene if one is given, and empties the log.
    Save {
        scene: Option<Vec<u8>>,
        save: Vec<u8>,
    },
    Append(Vec<u8>),
    Rename(RoomId),
    Delete,
    /// Lets another node load the room.
    Release,
}

impl Change {
    pub fn as_edit(&self) -> Option<&[u8]> {
        if let Self::Append(edit) = self { Some(edit) } else { None }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum StoreError {
    #[error("a room with this id already exists")]
    Taken,
    #[error("the rooms made from this address have used up their storage; delete one")]
    OverQuota,
    #[error("the disk is full, or the store has reached --max-store-mb")]
    Full,
    #[error("another server has it open; stop that one, or give this one its own --data")]
    InUse,
    #[error("it was written by a newer Ballroom (format {0}); upgrade to open it")]
    Newer(u32),
    #[error("it is damaged ({0}) and has been left as it is")]
    Damaged(String),
    #[error("another node has the room")]
    Elsewhere,
    #[error("NATS failed ({0})")]
    Unreachable(String),
    #[error("{0}")]
    Failed(String),
}

type Done = Box<dyn FnOnce(Result<(), StoreError>) + Send>;

type Loaded = oneshot::Sender<Result<Option<StoredRoom>, StoreError>>;

enum Order {
    Load(RoomId, Loaded),
    Write(RoomId, Box<dyn FnOnce() -> Change + Send>, Done),
    Close(oneshot::Sender<()>),
}

/// The way to the storage thread. Each room bounds what it has waiting here.
#[derive(Clone)]
pub struct Store {
    orders: Sender<Order>,
    is_failing: Arc<AtomicBool>,
}

impl Store {
    pub fn start(storage: impl Storage, metrics: Arc<Metrics>) -> std::io::Result<Self> {
        let (orders, queue) = unbounded();
        let is_failing = Arc::<AtomicBool>::default();
        let clerk = Clerk { storage: Box::new(storage), is_failing: is_failing.clone(), metrics };
        thread::Builder::new().name("store".into()).spawn(move || clerk.serve(&queue))?;
        Ok(Self { orders, is_failing })
    }

    /// Whether the latest write failed.
    pub fn is_failing(&self) -> bool {
        self.is_failing.load(Relaxed)
    }

    /// Reads a room as it is after every change submitted so far.
    pub async fn load(&self, room: &RoomId) -> Result<Option<StoredRoom>, StoreError> {
        self.order_load(room).await.unwrap_or_else(closed)
    }

    /// [`Self::load`], for a room's thread.
    pub fn load_blocking(&self, room: &RoomId) -> Result<Option<StoredRoom>, StoreError> {
        self.order_load(room).blocking_recv().unwrap_or_else(closed)
    }

    /// Queues a change. Both closures run on the storage thread, which spares the caller the encoding.
    pub fn submit(
        &self,
        room: &RoomId,
        change: impl FnOnce() -> Change + Send + 'static,
        done: impl FnOnce(Result<(), StoreError>) + Send + 'static,
    ) {
        let _ = self.orders.send(Order::Write(room.clone(), Box::new(change), Box::new(done)));
    }

    pub async fn write(&self, room: &RoomId, change: Change) -> Result<(), StoreError> {
        let (answer, result) = oneshot::channel();
        self.submit(room, || change, |result| drop(answer.send(result)));
        result.await.unwrap_or_else(closed)
    }

    /// Finishes what is queued, and lets go of the storage.
    pub async fn close(&self) {
        let (answer, closed) = oneshot::channel();
        let _ = self.orders.send(Order::Close(answer));
        let _ = closed.await;
    }

    fn order_load(&self, room: &RoomId) -> oneshot::Receiver<Result<Option<StoredRoom>, StoreError>> {
        let (answer, result) = oneshot::channel();
        let _ = self.orders.send(Order::Load(room.clone(), answer));
        result
    }
}

fn closed<T>(_: oneshot::error::RecvError) -> Result<T, StoreError> {
    Err(StoreError::Failed("the server is stopping".into()))
}

#[derive(Default)]
struct Batch {
    writes: Vec<((RoomId, Change), Done)>,
    loads: Vec<(RoomId, Loaded)>,
}

struct Clerk {
    storage: Box<dyn Storage>,
    is_failing: Arc<AtomicBool>,
    metrics: Arc<Metrics>,
}

impl Clerk {
    fn serve(mut self, queue: &Receiver<Order>) {
        let mut batch = Batch::default();
        for order in queue {
            match order {
                Order::Write(room, change, done) => match catch_unwind(AssertUnwindSafe(change)) {
                    Ok(change) => batch.writes.push(((room, change), done)),
                    // Making a save runs a room's own code, which must not stop the others from being saved.
                    Err(_) => {
                        self.metrics.store_failures.inc();
                        done(Err(StoreError::Failed("the server failed to make this room's save".into())));
                    }
                },
                Order::Load(room, answer) => batch.loads.push((room, answer)),
                Order::Close(answer) => {
                    self.commit(&mut batch);
                    drop(self);
                    let _ = answer.send(());
                    return;
                }
            }
            if queue.is_empty() || batch.writes.len() + batch.loads.len() == BATCH {
                self.commit(&mut batch);
            }
        }
    }

    fn commit(&mut self, Batch { writes, loads }: &mut Batch) {
        if !writes.is_empty() {
            let (changes, waiting): (Vec<_>, Vec<_>) = writes.drain(..).unzip();
            for (done, result) in waiting.into_iter().zip(self.storage.write(&changes)) {
                self.note(&result);
                done(result);
            }
        }
        let (rooms, answers): (Vec<_>, Vec<_>) = loads.drain(..).unzip();
        answers.into_iter().zip(self.storage.load(&rooms)).for_each(|(answer, room)| drop(answer.send(room)));
    }

    fn note(&self, result: &Result<(), StoreError>) {
        match result {
            Ok(()) => self.is_failing.store(false, Relaxed),
            // The store works; it was the change that was declined.
            Err(StoreError::Taken | StoreError::OverQuota) => {}
            Err(error) => {
                self.metrics.store_failures.inc();
                if !self.is_failing.swap(true, Relaxed) {
                    tracing::error!(%error, "cannot save; play goes on, and edits are answered as not saved");
                }
            }
        }
    }
}
