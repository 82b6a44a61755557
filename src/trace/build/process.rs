//! Runs a child process, and on Ctrl-C stops it with all that it started.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Command, Stdio};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use process_wrap::std::{ChildWrapper, CommandWrap};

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

pub fn run(command: Command) -> Result<Finished> {
    run_while(command, || Ok(()))
}

/// Calls `watch` often while the child runs, and once after it ends.
pub fn run_while(command: Command, mut watch: impl FnMut() -> Result<()>) -> Result<Finished> {
    let program = command.get_program().to_string_lossy().into_owned();
    let cannot_run = || format!("cannot run {program}");
    let (mut child, mut output) = spawn(command).context(cannot_run)?;
    let succeeded = loop {
        let status = child.try_wait().context(cannot_run)?;
        match (stop_if_interrupted().and_then(|()| watch()), status) {
            (Ok(()), Some(status)) => break status.success(),
            (Ok(()), None) => thread::sleep(POLL),
            (Err(error), _) => {
                // It may have ended already.
                let _ = child.kill();
                return Err(error);
            }
        }
    };
    let mut log = Vec::new();
    output.rewind().and_then(|()| output.read_to_end(&mut log)).context(cannot_run)?;
    Ok(Finished { succeeded, log: String::from_utf8_lossy(&log).into_owned() })
}

/// So that the child can be stopped with all that it started.
pub fn in_own_group(command: Command) -> CommandWrap {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    command
}

/// Output goes to a file: a daemon that inherited a pipe would hold it open for hours.
fn spawn(mut command: Command) -> io::Result<(Box<dyn ChildWrapper>, File)> {
    let output = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?);
    let mut command = in_own_group(command);
    // Ends the build if this process is killed outright.
    #[cfg(target_os = "linux")]
    command.wrap(process_wrap::std::PropagateThreadDeath::default());
    Ok((command.spawn()?, output))
}
