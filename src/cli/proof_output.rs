//! How `assertgap prove` ends: its reports, and its exit status.

use std::path::PathBuf;

use super::check::{parse_report, usual_baseline, wants_colour};
use super::coverage::parse_percent;
use super::{Status, note, print};
use crate::error::Result;
use crate::project::{Project, write_whole};
use crate::prove::Proof;
use crate::report::proof::{Format, render};
use crate::triage::{self, Baseline};

#[derive(clap::Args)]
pub struct OutputArgs {
    /// Exit with 1 only if a smaller share of the faults is killed [default: if any survives]
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    fail_under: Option<f64>,
    /// Silence the survivors in this file [default: assertgap-baseline.json, if the project has one]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Show the survivors in the baseline too
    #[arg(long, conflicts_with = "baseline")]
    no_baseline: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t, help_heading = "Output")]
    format: Format,
    /// Write the results to this file instead of printing them
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Also write a report in another format; may repeat
    #[arg(long = "report", value_name = "FORMAT=FILE", value_parser = parse_report::<Format>, help_heading = "Output")]
    reports: Vec<(Format, PathBuf)>,
}

impl OutputArgs {
    /// To be read before the faults are tried, so that a damaged file costs no run.
    pub fn baseline(&self, project: &Project) -> Result<Option<Baseline>> {
        let usual = || usual_baseline(project).filter(|_| !self.no_baseline);
        self.baseline.clone().or_else(usual).map(|path| Baseline::read(&path)).transpose()
    }

    /// `is_change` says that the proof holds only the faults that a change touches.
    pub fn finish(
        &self,
        project: &Project,
        mut proof: Proof,
        baseline: Option<&Baseline>,
        is_change: bool,
    ) -> Result<Status> {
        triage::silence_survivors(project, &mut proof, baseline);
        let plain = |format| render(format, project, &proof, is_change, false);
        for (format, path) in &self.reports {
            write_whole(path, plain(*format))?;
        }
        match &self.output {
            Some(path) => write_whole(path, plain(self.format))?,
            None => print(&render(self.format, project, &proof, is_change, wants_colour()))?,
        }
        let fails = match self.fail_under {
            Some(threshold) if proof.score().is_some_and(|score| score < threshold) => {
                note(&format!("under {threshold}% of the faults are killed"));
                true
            }
            Some(_) => false,
            None => proof.survivors().next().is_some(),
        };
        Ok(if fails { Status::Findings } else { Status::Clean })
    }
}
