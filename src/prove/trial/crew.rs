//! Shares jobs out among workers, one on each core.

use std::sync::atomic::{AtomicBool, Ordering};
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
    let is_taken: Vec<AtomicBool> = jobs.iter().map(|_| AtomicBool::new(false)).collect();
    let (count, (sender, results)) = (workers.len().min(jobs.len()), mpsc::channel());
    thread::scope(|scope| {
        for (number, worker) in workers.iter_mut().take(count).enumerate() {
            let (sender, is_taken, start, work) = (sender.clone(), &is_taken, &start, &work);
            scope.spawn(move || {
                // Neighbouring jobs run the same tests, which only one worker then has to warm up.
                let (mut state, first) = (start(worker), number * jobs.len() / count);
                for index in (first..jobs.len()).chain((0..first).rev()) {
                    if !is_taken[index].swap(true, Ordering::Relaxed) {
                        // Nobody listens after an error.
                        let _ = sender.send(work(&mut state, &jobs[index]).map(|done| (&jobs[index], done)));
                    }
                }
            });
        }
        drop(sender);
        let outcome = results.into_iter().try_for_each(|result| result.and_then(|(job, done)| report(job, done)));
        is_taken.iter().for_each(|job| job.store(true, Ordering::Relaxed));
        outcome
    })
}
