//! One worker's JVM: a line in, and a line out. `Channel.java` is the other end.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::ChildWrapper;

use crate::error::Result;
use crate::trace::build::{in_own_group, stop_if_interrupted};

const MARK: &[u8] = b"assertgap {";
const POLL: Duration = Duration::from_millis(100);
/// For shutdown hooks, which remove what the tests left behind.
const FAREWELL: Duration = Duration::from_secs(2);

pub struct Process {
    child: Box<dyn ChildWrapper>,
    commands: Option<ChildStdin>,
    replies: Receiver<Vec<u8>>,
    errors: File,
}

pub enum Answer {
    Line(Vec<u8>),
    /// With its exit status.
    Ended(Option<i32>),
    Silent,
}

impl Process {
    pub fn start(mut command: Command) -> io::Result<Self> {
        let errors = tempfile::tempfile()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors.try_clone()?);
        let mut child = in_own_group(command).spawn()?;
        let (commands, output) = (child.stdin().take(), child.stdout().take().expect("a pipe"));
        let (sender, replies) = mpsc::channel();
        thread::spawn(move || {
            let lines = BufReader::new(output).split(b'\n').map_while(io::Result::ok);
            let mut replies = lines.filter(|line| line.starts_with(MARK));
            replies.try_for_each(|line| sender.send(line[MARK.len() - 1..].to_vec()))
        });
        Ok(Self { child, commands, replies, errors })
    }

    pub fn ask(&mut self, cells: &[&str], patience: Duration) -> Result<Answer> {
        let escape = |cell: &&str| cell.replace('\t', "\u{1}").replace('\n', "\u{2}").replace('\r', "\u{3}");
        let line = cells.iter().map(escape).collect::<Vec<_>>().join("\t") + "\n";
        // If the JVM has gone, that shows below.
        let _ = self.commands.as_mut().map(|commands| commands.write_all(line.as_bytes()));
        let start = Instant::now();
        while start.elapsed() < patience {
            stop_if_interrupted()?;
            match self.replies.recv_timeout(POLL) {
                Ok(line) => return Ok(Answer::Line(line)),
                Err(RecvTimeoutError::Disconnected) => thread::sleep(POLL / 10),
                Err(RecvTimeoutError::Timeout) => {}
            }
            // A process that a test started may hold the pipe open.
            if let Ok(Some(status)) = self.child.try_wait() {
                return Ok(self.replies.try_recv().map_or(Answer::Ended(status.code()), Answer::Line));
            }
        }
        Ok(Answer::Silent)
    }

    /// What the JVM itself printed.
    pub fn errors(&mut self) -> String {
        let mut bytes = Vec::new();
        let _ = self.errors.rewind().and_then(|()| self.errors.read_to_end(&mut bytes));
        String::from_utf8_lossy(&bytes).lines().take(12).map(|line| format!("\n  {line}")).collect()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.commands = None;
        let start = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && start.elapsed() < FAREWELL {
            thread::sleep(POLL / 20);
        }
        // With all that it started. It may have ended already.
        let _ = self.child.kill();
    }
}
