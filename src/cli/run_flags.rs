//! What the subcommands that play drives have in common: their flags, and their run folder.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, bail};

use super::fen::drive_from;
use super::playbook::PlaybookFlag;
use super::progress::DriveProgress;
use super::readings::ReadingFlags;
use super::{Console, ExitStatus};
use crate::bot::{Bot, DEFAULT_ENGINE};
use crate::experiment::{
    self, EngineSpec, Folder, FormationChoice, IfExists, LocalRunner, Manifest, Pairing, Plan,
    RunKind, Shard, SideAssignment, files,
};
use crate::football::Side;
use crate::keyword::whole_number;
use crate::output::text::{grouped, percent};
use crate::random::Seed;
use crate::report::formations::over_at_once;
use crate::report::{self, JobResults, RunReport};
use crate::uci::EngineCommand;

pub const BOT_HELP: &str = "\
BOT is random, greedy, search, one of its styles (rusher, plodder, trader, keeper), or uci for an
outside engine. All but the first two take a budget of nodes for each move, as in search:5000.";

pub const FORMATION_HELP: &str = "\
F is a formation's name, a piece list, a FEN, a diagram, `all` (every named one) or `random` (drawn
afresh for each drive).";

/// The value of `--drives`.
pub fn drives(text: &str) -> Result<u64, String> {
    let number = whole_number(text).and_then(|number| u64::try_from(number).ok());
    let in_range = number.filter(|number| (1..=Plan::MAX_DRIVES).contains(number));
    in_range.ok_or_else(|| format!("give a whole number from 1 to {}", grouped(Plan::MAX_DRIVES)))
}

/// A touchdown rate, to four decimal places.
pub fn rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.trim().parse::<f64>().ok().filter(|rate| (0.0..=1.0).contains(rate));
    rate.map(|rate| (rate * 1e4).round() / 1e4).ok_or("give a fraction from 0 to 1, as in `0.45`")
}

#[derive(Debug, clap::Args)]
pub struct ExpectFlag {
    /// Exit 1 unless the touchdown rate's whole 95% interval lies within this range
    #[arg(long, value_name = "LOW..HIGH", value_parser = range_of_rates)]
    expect: Option<RangeInclusive<f64>>,
}

fn range_of_rates(text: &str) -> Result<RangeInclusive<f64>, &'static str> {
    let range =
        text.split_once("..").and_then(|(low, high)| Some(rate(low).ok()?..=rate(high).ok()?));
    range
        .filter(|range| !range.is_empty())
        .ok_or("give two fractions from 0 to 1, the lower first, as in `0.40..0.60`")
}

impl ExpectFlag {
    pub fn judge(&self, results: &JobResults, console: &Console) -> anyhow::Result<ExitStatus> {
        let Some(range) = &self.expect else { return Ok(ExitStatus::Success) };
        let failures = results.failures(range);
        failures.iter().try_for_each(|failure| writeln!(console.out(), "{failure}"))?;
        if failures.is_empty() {
            let [low, high] = [range.start(), range.end()].map(|&rate| percent(rate));
            console
                .note(format_args!("The touchdown rate is within the expected {low} to {high}."));
        }
        Ok(ExitStatus::findings_if(!failures.is_empty()))
    }
}

/// The flags of every run.
#[derive(Debug, clap::Args)]
pub struct RunFlags {
    /// The same seed gives the same drives
    #[arg(long, value_name = "N", default_value = "1")]
    pub seed: Seed,

    /// The engine of a `uci` bot
    #[arg(long, value_name = "COMMAND", default_value = DEFAULT_ENGINE)]
    pub engine: EngineCommand,

    /// The folder for the reports; the same command carries an unfinished run on [default:
    /// runs/<subcommand>-<hash>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    pub fresh: FreshFlag,

    #[command(flatten)]
    pub readings: ReadingFlags,
}

#[derive(Debug, clap::Args)]
pub struct FreshFlag {
    /// Replace the run that is in the folder; other files are left alone
    #[arg(long)]
    fresh: bool,
}

impl FreshFlag {
    pub fn if_exists(&self) -> IfExists {
        if self.fresh { IfExists::Replace } else { IfExists::Resume }
    }
}

impl RunFlags {
    /// The `inputs` must not be among those that the run writes.
    pub fn open(
        &self,
        wanted: Manifest,
        inputs: &[PathBuf],
        console: &Console,
    ) -> anyhow::Result<Folder> {
        let path = self.out.clone().unwrap_or_else(|| wanted.default_folder());
        // --fresh removes the files of whichever job is in the folder.
        let is_output = |input: &&PathBuf| {
            files::all_in(&path)
                .any(|output| same_file::is_same_file(input, output).unwrap_or(false))
        };
        if let Some(input) = inputs.iter().find(is_output) {
            bail!("{} is both an input and an output; choose another --out", input.display());
        }
        let folder = Folder::open(&path, wanted, self.fresh.if_exists())?;
        if folder.manifest().is_finished() {
            console.note("This run has already finished; --fresh would play it again.");
            console.warnings(report::other_bots(&path, folder.manifest()));
        }
        Ok(folder)
    }
}

/// Writes a finished run's page, and prints its summary.
pub fn present(
    folder: &Folder,
    results: JobResults,
    console: &Console,
) -> anyhow::Result<JobResults> {
    let report = RunReport::new(folder.path(), folder.manifest(), results)?;
    report.save_page()?;
    writeln!(console.out(), "{report}")?;
    console.warnings(&report.summary.caveats);
    Ok(report.results)
}

/// The flags of `simulate` and `match`.
#[derive(Debug, clap::Args)]
pub struct PlanFlags {
    /// The offense's formation; repeat it for several
    #[arg(long, alias = "offence", value_name = "F", default_value = "random")]
    offense: Vec<String>,

    /// The defense's formation; repeat it for several
    #[arg(long, alias = "defence", value_name = "F", default_value = "random")]
    defense: Vec<String>,

    /// Play every drive from this position, in place of formations
    #[arg(long, conflicts_with_all = ["offense", "defense", "formations"])]
    fen: Option<String>,

    /// Also write the drives as PGN
    #[arg(long)]
    pgn: bool,

    /// Play only the Ith of N equal parts, for `linesman merge` to join
    #[arg(long, value_name = "I/N", default_value = "1/1", hide_default_value = true)]
    shard: Shard,

    #[command(flatten)]
    playbook: PlaybookFlag,

    #[command(flatten)]
    run: RunFlags,
}

impl PlanFlags {
    /// Plays the run, or what is left of it, and prints its summary. In a simulation `drives` is for
    /// each pairing, and in a match in all.
    pub fn play(
        &self,
        job: RunKind,
        bots: [Bot; 2],
        drives: u64,
        console: &Console,
    ) -> anyhow::Result<JobResults> {
        let readings = self.run.readings.readings();
        let plan = Plan {
            seed: self.run.seed,
            readings,
            bots,
            sides: if job == RunKind::Match {
                SideAssignment::Switching
            } else {
                SideAssignment::Fixed
            },
            pairings: self.pairings(console)?,
            engine: EngineSpec::probe(&self.run.engine, &bots, readings)?,
            first_drive: 1,
            drives,
            stop_early: false,
        }
        .checked()?;
        let manifest = Manifest::new(job, self.shard, &plan);
        let mut folder = self.run.open(manifest, &self.playbook.paths, console)?;
        let (mut runner, numbers) = (LocalRunner::default(), plan.numbers(self.shard));
        let mut progress = DriveProgress::new(numbers.end - numbers.start, console);
        let results =
            experiment::play_run(&mut folder, &mut runner, |origin| progress.count(origin))?;
        if let (played @ 1.., RunKind::Match) = (progress.finish(), job) {
            for (bot, seconds) in bots.iter().zip(runner.cpu_times.map(|time| time.as_secs_f64())) {
                let each = seconds * 1e3 / played as f64;
                console
                    .note(format_args!("CPU time of {bot}: {seconds:.2} s, {each:.2} ms a drive"));
            }
        }
        if self.pgn {
            experiment::write_pgn(&folder)?;
        }
        present(&folder, JobResults::Run(results), console)
    }

    fn pairings(&self, console: &Console) -> anyhow::Result<Vec<Pairing>> {
        let readings = self.run.readings.readings();
        if let Some(fen) = &self.fen {
            return Ok(vec![Pairing::at(drive_from(fen, readings, console)?.start())]);
        }
        let own = self.playbook.own(readings, console)?;
        let choices = |words, side: Side| {
            FormationChoice::of_words(words, side, &own, readings)
                .with_context(|| format!("--{side}"))
        };
        let (offenses, defenses) =
            (choices(&self.offense, Side::Offense)?, choices(&self.defense, Side::Defense)?);
        if !own.all().is_empty() && [&offenses, &defenses] == [&[FormationChoice::Random]; 2] {
            console.warning("no formation of --formations is played; name some, or add --offense all --defense all");
        }
        let pairings = Pairing::every(&offenses, &defenses)?;
        console.warnings(pairings.iter().filter_map(|pairing| {
            match (&pairing.offense, &pairing.defense) {
                (FormationChoice::Fixed(offense), FormationChoice::Fixed(defense)) => {
                    over_at_once(offense, defense, readings)
                }
                _ => None,
            }
        }));
        Ok(pairings)
    }
}
