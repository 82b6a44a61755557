//! `assertgap study`.

use super::Status;
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: &Args) -> Result<Status> {
    Err(Error::new("`study` is not built yet"))
}
