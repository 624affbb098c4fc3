//! The threads that rooms run on, apart from the ones that serve sockets.
//!
//! One clock thread wakes every live room 60 times a second. A job whose last run was long goes to the heavy lane,
//! so a light room never waits in line behind a heavy one. What would take a room many ticks is done aside.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded, unbounded};
use parking_lot::Mutex;

/// Pulses per second: one for each tick of a room at full speed.
pub const PULSE_RATE: u64 = ballroom_world::TICKS_PER_SECOND as u64;

/// A run longer than this is heavy. Eight of them in one lane would use up a whole tick.
const HEAVY_RUN: Duration = Duration::from_millis(2);

/// Heavy threads per core. With more threads than cores, the operating system slices time between heavy rooms.
const HEAVY_THREADS_PER_CORE: usize = 3;

/// Work that runs, on one thread at a time, whenever its [`Task`] is woken.
pub trait Job: Send + 'static {
    /// Does a bounded piece of work. `pulse` counts sixtieths of a second since the pool started.
    fn run(&mut self, pulse: u64) -> Then;
}

/// What follows a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Then {
    /// Wait to be woken.
    Rest,
    /// Run again, after the jobs already in line.
    Repeat,
    /// Drop the job.
    End,
}

#[derive(Clone)]
struct Lanes {
    light: Sender<Arc<Task>>,
    heavy: Sender<Arc<Task>>,
}

/// A job's place in the pool. A task is in line at most once, so the lanes hold no more entries than there are tasks.
pub struct Task {
    job: Mutex<Option<Box<dyn Job>>>,
    /// Wakes that no finished run has answered.
    wakes: AtomicUsize,
    is_heavy: AtomicBool,
    lanes: Lanes,
}

impl Task {
    /// Makes sure that a run starts after this call.
    pub fn wake(self: &Arc<Self>) {
        if self.wakes.fetch_add(1, AcqRel) == 0 {
            self.enqueue();
        }
    }

    fn enqueue(self: &Arc<Self>) {
        let lane = if self.is_heavy.load(Relaxed) { &self.lanes.heavy } else { &self.lanes.light };
        lane.send(self.clone()).expect("workers outlive every task");
    }

    fn run(self: &Arc<Self>, epoch: Instant) {
        let answered = self.wakes.load(Acquire);
        let started = Instant::now();
        let mut job = self.job.lock();
        match job.as_mut().map(|job| job.run(pulse_at(started, epoch))) {
            Some(Then::Repeat) => self.wake(),
            Some(Then::End) => *job = None,
            Some(Then::Rest) | None => {}
        }
        drop(job);
        self.is_heavy.store(started.elapsed() > HEAVY_RUN, Relaxed);
        if self.wakes.fetch_sub(answered, AcqRel) > answered {
            self.enqueue();
        }
    }
}

/// The threads end once the pool and all of its tasks are dropped.
#[derive(Clone)]
pub struct Pool {
    lanes: Lanes,
    aside: Sender<Box<dyn FnOnce() + Send>>,
    clock: Sender<Weak<Task>>,
}

impl Pool {
    pub fn start() -> std::io::Result<Self> {
        let epoch = Instant::now();
        let (run, many) = (move |task: Arc<Task>| task.run(epoch), cores() * HEAVY_THREADS_PER_CORE);
        let lanes = Lanes { light: start_lane("room", cores(), run)?, heavy: start_lane("heavy-room", many, run)? };
        let aside = start_lane("aside", many, |work| drop(catch_unwind(AssertUnwindSafe(work))))?;
        let (clock, subscriptions) = unbounded();
        thread::Builder::new().name("clock".into()).spawn(move || keep_time(&subscriptions, epoch))?;
        Ok(Self { lanes, aside, clock })
    }

    /// Adds a job, which rests until it is woken.
    pub fn add(&self, job: impl Job) -> Arc<Task> {
        Arc::new(Task {
            job: Mutex::new(Some(Box::new(job))),
            wakes: AtomicUsize::new(0),
            is_heavy: AtomicBool::new(false),
            lanes: self.lanes.clone(),
        })
    }

    /// Does one slow piece of work where it holds up no job. If it panics, the receiver is closed.
    pub fn set_aside<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
        let (answer, result) = bounded(1);
        self.aside.send(Box::new(move || drop(answer.send(work())))).expect("workers outlive the pool");
        result
    }

    /// Wakes `task` on every pulse for as long as it exists.
    pub fn wake_on_every_pulse(&self, task: &Arc<Task>) {
        self.clock.send(Arc::downgrade(task)).expect("the clock outlives the pool");
    }
}

/// How many cores this process may use.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

fn start_lane<T: Send + 'static>(
    name: &str,
    threads: usize,
    run: impl Fn(T) + Copy + Send + 'static,
) -> std::io::Result<Sender<T>> {
    let (lane, line) = unbounded();
    for _ in 0..threads {
        let line = line.clone();
        thread::Builder::new().name(name.into()).spawn(move || line.iter().for_each(run))?;
    }
    Ok(lane)
}

fn pulse_at(time: Instant, epoch: Instant) -> u64 {
    ((time - epoch).as_nanos() * u128::from(PULSE_RATE) / 1_000_000_000) as u64
}

fn keep_time(subscriptions: &Receiver<Weak<Task>>, epoch: Instant) {
    // With no room to wake, the clock sleeps here.
    while let Ok(first) = subscriptions.recv() {
        let mut tasks = vec![first];
        while !tasks.is_empty() {
            let next = (pulse_at(Instant::now(), epoch) + 1) as f64 / PULSE_RATE as f64;
            // The microsecond keeps rounding from putting the deadline just before the pulse.
            let deadline = epoch + Duration::from_secs_f64(next) + Duration::from_micros(1);
            loop {
                match subscriptions.recv_deadline(deadline) {
                    Ok(task) => tasks.push(task),
                    Err(RecvTimeoutError::Timeout) => break,
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            }
            tasks.retain(|task| task.upgrade().inspect(Task::wake).is_some());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl<F: FnMut(u64) -> Then + Send + 'static> Job for F {
        fn run(&mut self, pulse: u64) -> Then {
            self(pulse)
        }
    }

    #[test]
    fn light_jobs_run_while_every_heavy_thread_is_busy() {
        let pool = Pool::start().unwrap();
        let (release, held) = unbounded::<()>();
        let (report, blocked) = unbounded();
        let threads = cores() * HEAVY_THREADS_PER_CORE;
        for _ in 0..threads {
            let (held, report, mut has_run) = (held.clone(), report.clone(), false);
            let heavy = move |_| {
                if std::mem::replace(&mut has_run, true) {
                    report.send(()).unwrap();
                    held.recv().unwrap_err();
                    return Then::End;
                }
                thread::sleep(2 * HEAVY_RUN);
                Then::Repeat
            };
            pool.add(heavy).wake();
        }
        for _ in 0..threads {
            blocked.recv_timeout(Duration::from_secs(20)).unwrap();
        }

        let (report, pulses) = unbounded();
        let light = pool.add(move |pulse| report.send(pulse).map_or(Then::End, |()| Then::Rest));
        pool.wake_on_every_pulse(&light);
        pulses.recv_timeout(Duration::from_secs(20)).unwrap();
        drop(release);
    }
}
