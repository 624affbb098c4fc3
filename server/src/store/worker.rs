//! The one thread that does all storage work, in order and in batches.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use ballroom_protocol::RoomId;
use crossbeam_channel::{Receiver, Sender, unbounded};
use tokio::sync::oneshot;

use super::{Change, Storage, StoreError, StoredRoom};
use crate::metrics::Metrics;

/// The most changes and loads that are done together, which bounds how long one waits for the others.
const BATCH: usize = 256;

type Done = Box<dyn FnOnce(Result<(), StoreError>) + Send>;

type LoadReply = oneshot::Sender<Result<Option<StoredRoom>, StoreError>>;

enum Operation {
    Load(RoomId, LoadReply),
    Write(RoomId, Box<dyn FnOnce() -> Change + Send>, Done),
    LoadVersion(RoomId, u32, oneshot::Sender<Result<Option<Vec<u8>>, StoreError>>),
    Usage(String, oneshot::Sender<Result<usize, StoreError>>),
    Close(oneshot::Sender<()>),
}

/// A handle on the storage thread. Each room bounds what it has waiting here.
#[derive(Clone)]
pub struct Store {
    operations: Sender<Operation>,
    is_failing: Arc<AtomicBool>,
}

impl Store {
    pub fn start(storage: impl Storage, metrics: Arc<Metrics>) -> std::io::Result<Self> {
        let (operations, queue) = unbounded();
        let is_failing = Arc::<AtomicBool>::default();
        let worker = StoreWorker { storage: Box::new(storage), is_failing: is_failing.clone(), metrics };
        thread::Builder::new().name("store".into()).spawn(move || worker.serve(&queue))?;
        Ok(Self { operations, is_failing })
    }

    /// Whether the latest write failed.
    pub fn is_failing(&self) -> bool {
        self.is_failing.load(Relaxed)
    }

    /// Reads a room as it is after every change submitted so far.
    pub async fn load(&self, room: &RoomId) -> Result<Option<StoredRoom>, StoreError> {
        self.queue_load(room).await.unwrap_or_else(closed)
    }

    /// [`Self::load`], for a room's thread.
    pub fn load_blocking(&self, room: &RoomId) -> Result<Option<StoredRoom>, StoreError> {
        self.queue_load(room).blocking_recv().unwrap_or_else(closed)
    }

    /// Reads one of a running room's versions, from a thread that may block.
    pub fn load_version_blocking(&self, room: &RoomId, number: u32) -> Result<Option<Vec<u8>>, StoreError> {
        let (reply, result) = oneshot::channel();
        let _ = self.operations.send(Operation::LoadVersion(room.clone(), number, reply));
        result.blocking_recv().unwrap_or_else(closed)
    }

    /// Queues a change. Both closures run on the storage thread, which spares the caller the encoding.
    pub fn submit(
        &self,
        room: &RoomId,
        change: impl FnOnce() -> Change + Send + 'static,
        done: impl FnOnce(Result<(), StoreError>) + Send + 'static,
    ) {
        let _ = self.operations.send(Operation::Write(room.clone(), Box::new(change), Box::new(done)));
    }

    pub async fn write(&self, room: &RoomId, change: Change) -> Result<(), StoreError> {
        let (reply, result) = oneshot::channel();
        self.submit(room, || change, |result| drop(reply.send(result)));
        result.await.unwrap_or_else(closed)
    }

    /// What the rooms of a creator's address count as, in bytes, after every change submitted so far.
    pub async fn usage(&self, creator: String) -> Result<usize, StoreError> {
        let (reply, result) = oneshot::channel();
        let _ = self.operations.send(Operation::Usage(creator, reply));
        result.await.unwrap_or_else(closed)
    }

    /// Finishes what is queued, and lets go of the storage.
    pub async fn close(&self) {
        let (reply, closed) = oneshot::channel();
        let _ = self.operations.send(Operation::Close(reply));
        let _ = closed.await;
    }

    fn queue_load(&self, room: &RoomId) -> oneshot::Receiver<Result<Option<StoredRoom>, StoreError>> {
        let (reply, result) = oneshot::channel();
        let _ = self.operations.send(Operation::Load(room.clone(), reply));
        result
    }
}

fn closed<T>(_: oneshot::error::RecvError) -> Result<T, StoreError> {
    Err(StoreError::Failed("the server is stopping".into()))
}

#[derive(Default)]
struct Batch {
    writes: Vec<((RoomId, Change), Done)>,
    loads: Vec<(RoomId, LoadReply)>,
}

struct StoreWorker {
    storage: Box<dyn Storage>,
    is_failing: Arc<AtomicBool>,
    metrics: Arc<Metrics>,
}

impl StoreWorker {
    fn serve(mut self, queue: &Receiver<Operation>) {
        let mut batch = Batch::default();
        for operation in queue {
            match operation {
                Operation::Write(room, change, done) => match catch_unwind(AssertUnwindSafe(change)) {
                    Ok(change) => batch.writes.push(((room, change), done)),
                    // Making a save runs a room's own code, which must not stop the others from being saved.
                    Err(_) => {
                        self.metrics.store_failures.inc();
                        done(Err(StoreError::Failed("the server failed to make this room's save".into())));
                    }
                },
                Operation::Load(room, reply) => batch.loads.push((room, reply)),
                Operation::LoadVersion(room, number, reply) => {
                    self.commit(&mut batch);
                    let _ = reply.send(self.storage.load_version(&room, number));
                }
                Operation::Usage(creator, reply) => {
                    self.commit(&mut batch);
                    let _ = reply.send(self.storage.usage(&creator));
                }
                Operation::Close(reply) => {
                    self.commit(&mut batch);
                    drop(self);
                    let _ = reply.send(());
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
        let (rooms, replies): (Vec<_>, Vec<_>) = loads.drain(..).unzip();
        replies.into_iter().zip(self.storage.load(&rooms)).for_each(|(reply, room)| drop(reply.send(room)));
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
