//! Shares jobs out among workers, one on each core.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use crate::error::Result;
use crate::runner::Worker;

/// Each worker gets a thread, in which `start` makes its state. `report` hears of each result, on the calling thread.
pub fn share<'w, 'r, Job: Sync, State, Done: Send>(
    workers: &'w mut [Worker<'r>],
    jobs: &[Job],
    start: impl Fn(&'w mut Worker<'r>) -> State + Sync,
    work: impl Fn(&mut State, &Job) -> Result<Done> + Sync,
    mut report: impl FnMut(&Job, Done) -> Result<()>,
) -> Result<()> {
    let (next, (sender, results)) = (AtomicUsize::new(0), mpsc::channel());
    thread::scope(|scope| {
        for worker in workers.iter_mut().take(jobs.len()) {
            let (sender, next, start, work) = (sender.clone(), &next, &start, &work);
            scope.spawn(move || {
                let mut state = start(worker);
                while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
                    // Nobody listens after an error.
                    let _ = sender.send(work(&mut state, job).map(|done| (job, done)));
                }
            });
        }
        drop(sender);
        let outcome = results.into_iter().try_for_each(|result| result.and_then(|(job, done)| report(job, done)));
        next.store(jobs.len(), Ordering::Relaxed);
        outcome
    })
}
