//! `linesman report`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::bail;

use super::destination::{Destination, is_stdout};
use super::run_flags::warn_of_other_fingerprint;
use super::{Console, ExitStatus, summary};
use crate::balance::rebalance::{self, RebalanceResults};
use crate::balance::{self, StudyResults};
use crate::experiment::{self, Manifest, RunKind, RunSummary, files};
use crate::page;

/// Print the summary of a stored run, whichever release played it
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  linesman report runs/simulate-3f0c9a71b2de
  linesman report runs/simulate-3f0c9a71b2de --html page.html")]
pub struct Args {
    /// The folder of a simulation, a match or a study; it is not changed
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Also write the run's page; `-` is standard output
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub fn run(Args { folder, html }: Args, console: &Console) -> anyhow::Result<ExitStatus> {
    let manifest = Manifest::read(&folder)?;
    warn_of_other_fingerprint(&folder, &manifest, console);
    if !manifest.is_finished() {
        if manifest.command.is_study() {
            bail!("the study in {} has no findings yet; run its command again", folder.display());
        }
        console.warning("this run has not finished, so these are only its drives so far");
    }
    let report = StoredResults::read(&folder, &manifest)?;
    if let Some(path) = &html {
        write_page(path, &report.page(&folder, &manifest)?, &folder, &manifest)?;
    }
    match report {
        _ if html.as_deref().is_some_and(is_stdout) => {}
        StoredResults::Run(summary) => summary::print(&summary, &folder, &manifest, console)?,
        StoredResults::Balance(results) => super::balance::print(&results, &folder, console)?,
        StoredResults::Rebalance(results) => super::rebalance::print(&results, &folder, console)?,
    }
    Ok(ExitStatus::Success)
}

enum StoredResults {
    Run(RunSummary),
    Balance(Box<StudyResults>),
    Rebalance(RebalanceResults),
}

impl StoredResults {
    fn read(folder: &Path, manifest: &Manifest) -> experiment::Result<Self> {
        Ok(match manifest.command {
            RunKind::Simulate | RunKind::Match => {
                Self::Run(experiment::summarize_saved(folder, manifest)?)
            }
            RunKind::Balance => Self::Balance(Box::new(balance::read_results(folder)?)),
            RunKind::Rebalance => Self::Rebalance(rebalance::read(folder)?),
        })
    }

    fn page(&self, folder: &Path, manifest: &Manifest) -> experiment::Result<String> {
        match self {
            Self::Run(summary) => page::of_run(folder, manifest, summary),
            Self::Balance(results) => balance::page(folder, manifest, results),
            Self::Rebalance(results) => rebalance::page(folder, manifest, results),
        }
    }
}

/// The page may replace the run's own, but none of its other files.
fn write_page(path: &Path, page: &str, folder: &Path, manifest: &Manifest) -> anyhow::Result<()> {
    let own = files::of(manifest.command).iter().chain(&[files::MANIFEST]);
    let kept = own.filter(|&&name| name != files::PAGE).map(|name| folder.join(name));
    let mut destination = Destination::open(path, kept)?;
    destination.write_all(page.as_bytes())?;
    Ok(destination.finish()?)
}
