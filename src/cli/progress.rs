//! Shows on stderr what a build is doing: a live line on a terminal, and an occasional one in a log.

use std::cell::{OnceCell, RefCell};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::note;
use crate::trace::Progress;

const LOG_INTERVAL: Duration = Duration::from_secs(10);

pub struct Display {
    spinner: ProgressBar,
    last_logged: RefCell<Option<(Instant, String)>>,
    first_fault: OnceCell<Instant>,
}

impl Display {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}").expect("a valid template");
        let spinner = ProgressBar::new_spinner().with_style(style);
        spinner.enable_steady_tick(Duration::from_millis(100));
        Self { spinner, last_logged: RefCell::new(None), first_fault: OnceCell::new() }
    }

    pub fn show(&self, progress: Progress) {
        match progress {
            Progress::Stage(stage) => {
                self.spinner.set_message("");
                self.spinner.suspend(|| note(stage));
            }
            Progress::Tests { finished, failed, latest } => {
                self.update(format!("{finished} done, {failed} failed, now at {latest}"));
            }
            Progress::Survey { finished, total } => {
                self.update(format!("{finished} of {total} test classes run on the real code"));
            }
            Progress::Faults { finished, total } => {
                self.update(format!("{finished} of {total} faults tried{}", self.time_left(finished, total)));
            }
        }
    }

    fn update(&self, message: String) {
        if !self.spinner.is_hidden() {
            self.spinner.set_message(message);
        } else if self.is_due(&message) {
            note(&format!("  {message}"));
            self.last_logged.replace(Some((Instant::now(), message)));
        }
    }

    /// At the pace since the first fault, once that says something.
    fn time_left(&self, finished: usize, total: usize) -> String {
        let spent = self.first_fault.get_or_init(Instant::now).elapsed();
        match spent > Duration::from_secs(2) && finished < total {
            true => {
                format!(", about {} left", HumanDuration(spent.mul_f64((total - finished) as f64 / finished as f64)))
            }
            false => String::new(),
        }
    }

    fn is_due(&self, message: &str) -> bool {
        self.last_logged.borrow().as_ref().is_none_or(|(at, last)| at.elapsed() > LOG_INTERVAL && last != message)
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.spinner.finish_and_clear();
    }
}
