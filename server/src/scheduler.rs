//! The threads that rooms run on, apart from the ones that serve sockets.
//!
//! One clock thread wakes every live room 60 times a second. A job whose last run was long goes to the heavy queue,
//! so a light room never waits behind a heavy one. Work that takes many ticks has background threads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use ballroom_room::TICK_RATE;
use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use parking_lot::Mutex;

use crate::contention::{Contention, CpuMonitor};

/// A run longer than this is heavy. Eight of them in one queue would use up a whole tick.
pub const HEAVY_RUN: Duration = Duration::from_millis(2);

/// Heavy threads per core. With more threads than cores, the operating system slices time between heavy rooms.
const HEAVY_THREADS_PER_CORE: usize = 3;

/// Work that runs, on one thread at a time, whenever its [`Task`] is woken.
pub trait Job: Send + 'static {
    /// Does a bounded piece of work. `clock` counts sixtieths of a second since the scheduler started.
    fn run(&mut self, clock: u64) -> Next;
}

/// What follows a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// Wait to be woken.
    Wait,
    /// Run again, after the jobs already queued.
    Repeat,
    /// Drop the job.
    End,
}

#[derive(Clone)]
struct Queues {
    light: Sender<Arc<Task>>,
    heavy: Sender<Arc<Task>>,
}

/// A job's place in the scheduler. A task is queued at most once, so the queues hold no more entries than there are tasks.
pub struct Task {
    job: Mutex<Option<Box<dyn Job>>>,
    /// Wakes that no finished run has served.
    wakes: AtomicUsize,
    is_heavy: AtomicBool,
    queues: Queues,
}

impl Task {
    /// Makes sure that a run starts after this call.
    pub fn wake(self: &Arc<Self>) {
        if self.wakes.fetch_add(1, AcqRel) == 0 {
            self.enqueue();
        }
    }

    fn enqueue(self: &Arc<Self>) {
        let queue = if self.is_heavy.load(Relaxed) { &self.queues.heavy } else { &self.queues.light };
        queue.send(self.clone()).expect("workers outlive every task");
    }

    fn run(self: &Arc<Self>, epoch: Instant) {
        let served = self.wakes.load(Acquire);
        let started = Instant::now();
        let mut job = self.job.lock();
        match job.as_mut().map(|job| job.run(clock_at(started, epoch))) {
            Some(Next::Repeat) => self.wake(),
            Some(Next::End) => *job = None,
            Some(Next::Wait) | None => {}
        }
        drop(job);
        self.is_heavy.store(started.elapsed() > HEAVY_RUN, Relaxed);
        if self.wakes.fetch_sub(served, AcqRel) > served {
            self.enqueue();
        }
    }
}

/// The threads end once the scheduler and all of its tasks are dropped.
#[derive(Clone)]
pub struct Scheduler {
    queues: Queues,
    background: Sender<Box<dyn FnOnce() + Send>>,
    clock: Sender<Weak<Task>>,
}

impl Scheduler {
    /// The clock keeps `contention` up to date.
    pub fn start(contention: Arc<Contention>) -> std::io::Result<Self> {
        let epoch = Instant::now();
        let (run, many) = (move |task: Arc<Task>| task.run(epoch), cores() * HEAVY_THREADS_PER_CORE);
        let queues = Queues { light: start_queue("room", cores(), run)?, heavy: start_queue("heavy-room", many, run)? };
        let background = start_queue("background", many, |work| drop(catch_unwind(AssertUnwindSafe(work))))?;
        let (clock, subscriptions) = unbounded();
        thread::Builder::new().name("clock".into()).spawn(move || run_clock(&subscriptions, epoch, &contention))?;
        Ok(Self { queues, background, clock })
    }

    /// Adds a job, which waits until it is woken.
    pub fn add(&self, job: impl Job) -> Arc<Task> {
        Arc::new(Task {
            job: Mutex::new(Some(Box::new(job))),
            wakes: AtomicUsize::new(0),
            is_heavy: AtomicBool::new(false),
            queues: self.queues.clone(),
        })
    }

    /// Does one slow piece of work where it holds up no job. If it panics, the receiver is closed.
    pub fn run_in_background<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
        let (answer, result) = bounded(1);
        self.background.send(Box::new(move || drop(answer.send(work())))).expect("workers outlive the scheduler");
        result
    }

    /// Wakes `task` on every clock tick for as long as it exists.
    pub fn wake_on_every_tick(&self, task: &Arc<Task>) {
        self.clock.send(Arc::downgrade(task)).expect("the clock outlives the scheduler");
    }
}

/// How many cores this process may use.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

fn start_queue<T: Send + 'static>(
    name: &str,
    threads: usize,
    run: impl Fn(T) + Copy + Send + 'static,
) -> std::io::Result<Sender<T>> {
    let (queue, receiver) = unbounded();
    for _ in 0..threads {
        let receiver = receiver.clone();
        thread::Builder::new().name(name.into()).spawn(move || receiver.iter().for_each(run))?;
    }
    Ok(queue)
}

fn clock_at(time: Instant, epoch: Instant) -> u64 {
    ((time - epoch).as_nanos() * u128::from(TICK_RATE) / 1_000_000_000) as u64
}

fn run_clock(subscriptions: &Receiver<Weak<Task>>, epoch: Instant, contention: &Contention) {
    // With no room to wake, the clock sleeps here.
    while let Ok(first) = subscriptions.recv() {
        let (mut tasks, mut monitor) = (vec![first], CpuMonitor::new(cores()));
        while !tasks.is_empty() {
            let next = (clock_at(Instant::now(), epoch) + 1) as f64 / TICK_RATE as f64;
            // The microsecond keeps rounding from putting the deadline just before the tick.
            let deadline = epoch + Duration::from_secs_f64(next) + Duration::from_micros(1);
            // On Windows a sleep is precise, while a timed wait on a channel is rounded to 15.6 ms.
            thread::sleep(deadline.saturating_duration_since(Instant::now()));
            tasks.extend(subscriptions.try_iter());
            tasks.retain(|task| task.upgrade().inspect(Task::wake).is_some());
            contention.set(monitor.is_busy() && !tasks.is_empty());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl<F: FnMut(u64) -> Next + Send + 'static> Job for F {
        fn run(&mut self, clock: u64) -> Next {
            self(clock)
        }
    }

    #[test]
    fn light_jobs_run_while_every_heavy_thread_is_busy() {
        let scheduler = Scheduler::start(Arc::default()).unwrap();
        let (release, held) = unbounded::<()>();
        let (report, blocked) = unbounded();
        let threads = cores() * HEAVY_THREADS_PER_CORE;
        for _ in 0..threads {
            let (held, report, mut has_run) = (held.clone(), report.clone(), false);
            let heavy = move |_| {
                if std::mem::replace(&mut has_run, true) {
                    report.send(()).unwrap();
                    held.recv().unwrap_err();
                    return Next::End;
                }
                thread::sleep(2 * HEAVY_RUN);
                Next::Repeat
            };
            scheduler.add(heavy).wake();
        }
        for _ in 0..threads {
            blocked.recv_timeout(Duration::from_secs(20)).unwrap();
        }

        let (report, ticks) = unbounded();
        let light = scheduler.add(move |clock| report.send(clock).map_or(Next::End, |()| Next::Wait));
        scheduler.wake_on_every_tick(&light);
        ticks.recv_timeout(Duration::from_secs(20)).unwrap();
        drop(release);
    }
}
