//! Runs a child process, and on Ctrl-C stops it with all that it started.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Child, Command, Stdio};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use crate::error::{Context, Error, Result};

const POLL: Duration = Duration::from_millis(20);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub struct Finished {
    pub succeeded: bool,
    /// Both output streams, interleaved.
    pub log: String,
}

/// From now on Ctrl-C and termination signals make [`stop_if_interrupted`] fail, so that destructors tidy up.
pub fn catch_interrupts() {
    static HANDLER: Once = Once::new();
    // If there can be no handler, a signal still ends the run, only less tidily.
    HANDLER.call_once(|| drop(ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))));
}

pub fn stop_if_interrupted() -> Result<()> {
    match INTERRUPTED.load(Ordering::Relaxed) {
        true => Err(Error::new("interrupted; nothing was changed")),
        false => Ok(()),
    }
}

pub fn run(command: &mut Command) -> Result<Finished> {
    run_while(command, || Ok(true))
}

/// Asks `goes_on` often while the child runs, and once after it ends.
pub fn run_while(command: &mut Command, mut goes_on: impl FnMut() -> Result<bool>) -> Result<Finished> {
    let program = command.get_program().to_string_lossy().into_owned();
    let cannot_run = || format!("cannot run {program}");
    let (mut child, mut output) = spawn(command).context(cannot_run)?;
    let succeeded = loop {
        let status = child.try_wait().context(cannot_run)?;
        match (stop_if_interrupted().and_then(|()| goes_on()), status) {
            (Ok(_), Some(status)) => break status.success(),
            (Ok(true), None) => thread::sleep(POLL),
            (halt, _) => {
                stop(&mut child);
                break halt.map(|_| false)?;
            }
        }
    };
    let mut log = Vec::new();
    output.rewind().and_then(|()| output.read_to_end(&mut log)).context(cannot_run)?;
    Ok(Finished { succeeded, log: String::from_utf8_lossy(&log).into_owned() })
}

/// Output goes to a file: a daemon that inherited a pipe would hold it open for hours.
fn spawn(command: &mut Command) -> io::Result<(Child, File)> {
    let output = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(target_os = "linux")]
    // SAFETY: prctl is async-signal-safe. It ends the build if this process is killed outright.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM);
            Ok(())
        });
    }
    Ok((command.spawn()?, output))
}

#[cfg(unix)]
fn stop(child: &mut Child) {
    // SAFETY: kill has no preconditions, and the group is the one that `spawn` made for this child.
    unsafe { libc::kill(-child.id().cast_signed(), libc::SIGKILL) };
    let _ = child.wait();
}

/// The console has already sent Ctrl-C to the child's own children.
#[cfg(not(unix))]
fn stop(child: &mut Child) {
    let _ = child.kill().and_then(|()| child.wait());
}
