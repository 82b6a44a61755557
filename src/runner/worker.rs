//! A JVM that runs tests when asked, and is replaced when it dies or hangs.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::process::{Answer, Process};
use super::{End, Reply, Request, Runner, Site};
use crate::error::{Context, Error, Result};

/// The exit status by which `Watchdog.java` reports a test that would not stop.
const STUCK: i32 = 86;
/// Beyond a request's own limit, which the JVM keeps itself unless it is frozen.
const PATIENCE: Duration = Duration::from_secs(60);
/// Libraries keep hold of classes, so old loaders are not always collected.
const MOST_LOADERS: usize = 300;

/// Which classes a run finds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum World {
    /// Those of earlier runs. A fault does not act in their static initialisers.
    Warm,
    /// The project's are loaded anew.
    Loader,
    /// All are.
    Jvm,
}

pub struct Worker<'a> {
    runner: &'a Runner,
    launch: usize,
    process: Option<Process>,
    world: World,
    loaders: usize,
    generation: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Message<T> {
    Reply(T),
    Error { message: String },
}

impl<'a> Worker<'a> {
    pub(super) fn new(runner: &'a Runner, launch: usize) -> Self {
        Self { runner, launch, process: None, world: World::Warm, loaders: 0, generation: 0 }
    }

    /// Changes whenever the warm classes are replaced.
    pub fn generation(&self) -> usize {
        self.generation
    }

    /// Later runs share this world, which is new unless it is the warm one.
    pub fn enter(&mut self, world: World) -> Result<()> {
        let previous = std::mem::replace(&mut self.world, world);
        self.loaders += usize::from(world == World::Loader);
        if world == World::Jvm || previous == World::Jvm || self.loaders > MOST_LOADERS {
            self.restart();
        }
        match world {
            World::Loader => self.tell("enter"),
            World::Warm if previous == World::Loader => self.tell("leave"),
            _ => Ok(()),
        }
    }

    /// Replaces the project's warm classes, and so its statics.
    pub fn renew(&mut self) -> Result<()> {
        self.enter(World::Warm)?;
        (self.generation, self.loaders) = (self.generation + 1, self.loaders + 1);
        self.tell("renew")
    }

    pub fn restart(&mut self) {
        (self.process, self.loaders, self.generation) = (None, 0, self.generation + 1);
    }

    pub fn run(&mut self, request: &Request) -> Result<Reply> {
        self.reply("run", request)
    }

    /// Runs the real code, and counts where each fault would have changed a value.
    pub fn survey(&mut self, request: &Request) -> Result<Reply> {
        self.reply("survey", request)
    }

    /// A value that the fault changes in the hands of the one test. The request's order names the faulty class.
    pub fn compare<T: DeserializeOwned>(&mut self, request: &Request) -> Result<Option<T>> {
        Ok(self.request("compare", request, 8)?.ok().and_then(|found| serde_json::from_value(found).ok()))
    }

    /// Of the classes in a folder or jar. Each file is given as in `shop/Cart.java`, and then by its path.
    pub fn sites(&mut self, location: &Path, files: &[(String, &str)]) -> Result<Vec<Site>> {
        #[derive(Deserialize)]
        struct Listing {
            sites: Vec<Site>,
        }
        let place = location.to_string_lossy();
        let names = files.iter().flat_map(|(name, path)| [name.as_str(), path]);
        let cells: Vec<&str> = ["sites", &place].into_iter().chain(names).collect();
        let listing: std::result::Result<Listing, End> = self.ask(&cells, PATIENCE * 10)?;
        listing.map(|it| it.sites).map_err(|_| Error::new(format!("cannot read the classes in {place}")))
    }

    fn reply(&mut self, command: &str, request: &Request) -> Result<Reply> {
        let reply = self.request(command, request, 1)?.unwrap_or_else(|end| Reply { end, ..Reply::default() });
        // Any class that was being loaded then is broken for good.
        if reply.end == End::OutOfMemory {
            self.restart();
        }
        Ok(reply)
    }

    fn request<T: DeserializeOwned>(
        &mut self,
        command: &str,
        request: &Request,
        runs: u32,
    ) -> Result<std::result::Result<T, End>> {
        let Request { tests, fault, limit, order } = *request;
        let fault = fault.map_or("-1".to_owned(), |fault| fault.to_string());
        let [nanos, ticks, bytes] = [limit.nanos, limit.ticks, limit.bytes].map(|number| number.to_string());
        let cells = [&[command, &fault, &nanos, &ticks, &bytes, order], tests].concat();
        self.ask(&cells, Duration::from_nanos(limit.nanos) * runs + PATIENCE)
    }

    /// A JVM that starts later is told of its world then.
    fn tell(&mut self, command: &str) -> Result<()> {
        match self.process {
            Some(_) => self.ask::<IgnoredAny>(&[command], PATIENCE).map(drop),
            None => Ok(()),
        }
    }

    fn ask<T: DeserializeOwned>(&mut self, cells: &[&str], patience: Duration) -> Result<std::result::Result<T, End>> {
        let mut process = self.process.take().map_or_else(|| self.start(), Ok)?;
        let end = match process.ask(cells, patience)? {
            Answer::Line(line) => match serde_json::from_slice(&line) {
                Ok(Message::Reply(reply)) => {
                    self.process = Some(process);
                    return Ok(Ok(reply));
                }
                // A heap that a fault has filled may fail the worker's own code too.
                Ok(Message::Error { message }) if !message.contains("OutOfMemoryError") => {
                    return Err(Error::new(format!("a worker failed at `{}`: {message}", cells[0])));
                }
                _ => End::Died,
            },
            Answer::Ended(Some(STUCK)) | Answer::Silent => End::OutOfTime,
            Answer::Ended(_) => End::Died,
        };
        self.restart();
        Ok(Err(end))
    }

    fn start(&self) -> Result<Process> {
        let launch = &self.runner.launches[self.launch];
        let cannot_start = || format!("cannot start {} for the tests", launch.java.display());
        let mut process = Process::start(self.runner.command(self.launch)?).context(cannot_start)?;
        let properties = launch.properties.iter().flat_map(|(name, value)| [name.as_str(), value]);
        let world = match self.world {
            World::Warm => "leave",
            World::Loader => "enter",
            World::Jvm => "last",
        };
        for cells in [["properties"].into_iter().chain(properties).collect(), vec![world]] {
            if !matches!(process.ask(&cells, PATIENCE * 2)?, Answer::Line(_)) {
                return Err(Error::new(format!("{}:{}", cannot_start(), process.errors()))
                    .with_help("run `assertgap trace`, in case the build has changed"));
            }
        }
        Ok(process)
    }
}
