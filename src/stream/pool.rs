//! The threads. Each reads a block, harvests it, and commits whichever blocks are then next in order.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

use super::feed::{Block, Ending, Feed};
use super::frame::Rules;
use super::harvest::{Harvest, Harvester};
use super::ledger::Ledger;
use super::{StreamError, Totals, Worker};

/// Enough for the deepest event, even in a build that is not optimised.
const STACK_SIZE: usize = 16 << 20;
/// How many times the usual size of a block its harvest may weigh.
const EXPANSION: usize = 6;
/// With a second block, a thread that finishes out of turn need not wait.
const BLOCKS_PER_THREAD: usize = 2;

/// A block on its way from the feed to the ledger.
struct Job<Notes> {
    number: u64,
    block: Block,
    harvest: Harvest<Notes>,
    is_gathered: bool,
}

struct Queue<Notes> {
    issued: u64,
    committed: u64,
    waiting: Vec<Job<Notes>>,
    spare: Vec<Job<Notes>>,
    /// How much to read for a block. It shrinks when values expand, so that harvests have room.
    read_size: usize,
    /// Whether blocks have grown so large that a second for each thread would cost too much memory.
    is_heavy: bool,
    is_stopped: bool,
    error: Option<StreamError>,
}

/// What the threads share. `queue` is locked last, and never for long.
pub struct Pool<'a, Notes> {
    feed: Mutex<Feed<'a>>,
    ledger: Mutex<Ledger<'a, Notes>>,
    queue: Mutex<Queue<Notes>>,
    progress: Condvar,
    rules: Rules,
    block_size: usize,
    threads: usize,
}

impl<'a, Notes: Send> Pool<'a, Notes> {
    pub fn new(
        feed: Feed<'a>,
        ledger: Ledger<'a, Notes>,
        rules: Rules,
        block_size: usize,
        threads: usize,
    ) -> Self {
        let queue = Queue {
            issued: 0,
            committed: 0,
            waiting: Vec::new(),
            spare: Vec::new(),
            read_size: block_size,
            is_heavy: false,
            is_stopped: false,
            error: None,
        };
        let (feed, ledger, queue) = (Mutex::new(feed), Mutex::new(ledger), Mutex::new(queue));
        Self { feed, ledger, queue, progress: Condvar::new(), rules, block_size, threads }
    }

    pub fn run<W: Worker<Notes = Notes>>(
        self,
        make_worker: impl Fn() -> W + Sync,
    ) -> Result<Totals, StreamError> {
        let mut first = make_worker();
        let started = first.start();
        lock(&self.ledger).note(first.take_notes());
        started.map_err(StreamError::Start)?;
        thread::scope(|scope| {
            let mut helpers = Some(self.threads - 1);
            self.work(first, || {
                if let Some(count) = helpers.take() {
                    self.spawn(scope, count, &make_worker);
                }
            });
        });
        let error = lock(&self.queue).error.take();
        error.map_or(Ok(lock(&self.ledger).totals), Err)
    }

    fn spawn<'scope, W: Worker<Notes = Notes>>(
        &'scope self,
        scope: &'scope thread::Scope<'scope, '_>,
        count: usize,
        make_worker: &'scope (impl Fn() -> W + Sync),
    ) {
        let (starting, all_started) = mpsc::channel::<()>();
        for starting in std::iter::repeat_n(starting, count) {
            let life = move || {
                drop(starting);
                self.work(make_worker(), || {});
            };
            // If the system has no more threads to give, the others do the work.
            if thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, life).is_err() {
                break;
            }
        }
        // Linux often queues a new thread behind its parent for milliseconds, but wakes a sleeper on an idle core.
        _ = all_started.recv();
    }

    /// One thread's life. It calls `recruit` whenever the input has proved long enough to share.
    fn work<W: Worker<Notes = Notes>>(&self, worker: W, mut recruit: impl FnMut()) {
        let _guard = StopOnPanic(self);
        let mut harvester = Harvester::new(worker, self.rules, EXPANSION * self.block_size);
        while let Some(mut job) = self.next_job() {
            let Job { block, harvest, is_gathered, .. } = &mut job;
            *is_gathered = false;
            if self.threads > 1 && block.bytes_read >= self.block_size as u64 {
                recruit();
                if let Some(guess) = block.guess {
                    harvester.gather(
                        block.bytes(),
                        matches!(block.ending, Ending::EndOfInput),
                        guess,
                        harvest,
                    );
                    *is_gathered = true;
                }
            }
            self.hand_in(job, &mut harvester);
        }
        if self.wait_for_room(1).is_some() {
            harvester.worker.finish();
            lock(&self.ledger).note(harvester.worker.take_notes());
        }
    }

    fn next_job(&self) -> Option<Job<Notes>> {
        let mut feed = lock_soon(&self.feed);
        if feed.is_exhausted() {
            return None;
        }
        let blocks_per_thread = if lock(&self.queue).is_heavy { 1 } else { BLOCKS_PER_THREAD };
        // A read cannot be called off, so one that may block waits until no write is left to fail.
        let mut queue =
            self.wait_for_room(if feed.may_block() { 1 } else { blocks_per_thread * self.threads })?;
        let new_job =
            || Job { number: 0, block: Block::default(), harvest: Harvest::new(), is_gathered: false };
        let mut job = Job { number: queue.issued, ..queue.spare.pop().unwrap_or_else(new_job) };
        queue.issued += 1;
        let read_size = queue.read_size;
        drop(queue);
        feed.fill(&mut job.block, read_size);
        Some(job)
    }

    /// Waits until fewer than `limit` blocks are under way. Gives nothing if the run has stopped.
    fn wait_for_room(&self, limit: usize) -> Option<MutexGuard<'_, Queue<Notes>>> {
        let is_busy =
            |queue: &mut Queue<_>| !queue.is_stopped && queue.issued - queue.committed >= limit as u64;
        let queue =
            self.progress.wait_while(lock(&self.queue), is_busy).unwrap_or_else(PoisonError::into_inner);
        (!queue.is_stopped).then_some(queue)
    }

    fn hand_in<W: Worker<Notes = Notes>>(&self, job: Job<Notes>, harvester: &mut Harvester<W>) {
        let mut queue = lock(&self.queue);
        queue.read_size = self.fitting_read_size(&job).unwrap_or(queue.read_size);
        queue.is_heavy = job.block.bytes().len() + job.harvest.weight() > EXPANSION * self.block_size;
        queue.waiting.push(job);
        while !queue.is_stopped
            && let Some(next) = queue.waiting.iter().position(|job| job.number == queue.committed)
        {
            let mut job = queue.waiting.swap_remove(next);
            drop(queue);
            let result =
                lock(&self.ledger).commit(&mut job.block, &mut job.harvest, job.is_gathered, harvester);
            queue = lock(&self.queue);
            queue.committed += 1;
            queue.spare.push(job);
            if let Err(error) = result {
                (queue.is_stopped, queue.error) = (true, Some(error));
            }
            self.progress.notify_all();
        }
    }

    /// How much input like this job's would half fill a harvest.
    fn fitting_read_size(&self, job: &Job<Notes>) -> Option<usize> {
        let expansion = job.harvest.weight().checked_div(job.harvest.length).filter(|_| job.is_gathered)?;
        let size = EXPANSION * self.block_size / 2 / (expansion + 1);
        Some(size.clamp(self.block_size.div_ceil(64), self.block_size))
    }
}

/// Keeps the other threads from waiting for ever on the block of one that panicked.
struct StopOnPanic<'p, 'a, Notes>(&'p Pool<'a, Notes>);

impl<Notes> Drop for StopOnPanic<'_, '_, Notes> {
    fn drop(&mut self) {
        if thread::panicking() {
            lock(&self.0.queue).is_stopped = true;
            self.0.progress.notify_all();
        }
    }
}

/// Reading a block takes less time than going to sleep and being woken, so this first waits awake for a while.
fn lock_soon<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    const TRIES: usize = 100;
    let attempt = |_| mutex.try_lock().map_err(|_| thread::yield_now()).ok();
    (0..TRIES).find_map(attempt).unwrap_or_else(|| lock(mutex))
}

/// Poison is ignored, since the panic behind it ends the run.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
