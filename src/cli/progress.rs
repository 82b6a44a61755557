//! Shows on stderr what a build is doing: a live line on a terminal, and an occasional one in a log.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::note;
use crate::trace::Progress;

const LOG_INTERVAL: Duration = Duration::from_secs(10);

pub struct Display {
    spinner: ProgressBar,
    last_logged: RefCell<Option<(Instant, String)>>,
    /// When each fault so far ended.
    endings: RefCell<Vec<Instant>>,
}

impl Display {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}").expect("a valid template");
        let spinner = ProgressBar::new_spinner().with_style(style);
        spinner.enable_steady_tick(Duration::from_millis(100));
        Self { spinner, last_logged: RefCell::new(None), endings: RefCell::default() }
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

    /// At the pace of the second half of the time so far, since the faults that need no run end early.
    fn time_left(&self, finished: usize, total: usize) -> String {
        let mut endings = self.endings.borrow_mut();
        endings.resize(finished.max(1), Instant::now());
        let half = endings[0].elapsed() / 2;
        let recent = endings.len() - endings.partition_point(|ending| ending.elapsed() > half);
        match half > Duration::from_secs(1) && finished < total && recent > 0 {
            true => format!(", about {} left", HumanDuration(half.mul_f64((total - finished) as f64 / recent as f64))),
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
