//! A study on the real game, kept in a run folder.

use std::fs;
use std::path::Path;

use rayon::prelude::*;

use super::field::{Field, Terms};
use super::notebook::Notebook;
use super::scout::Scouting;
use super::study::Study;
use super::{Findings, Settings, reports};
use crate::bot::{Forecaster, Nodes, Score, touchdown_chance};
use crate::chance::Seed;
use crate::experiment::{
    Choice, Folder, Gist, Journal, Origin, Pairing, Plan, RunError, Runner, Shard, Sides, files,
};
use crate::football::{Formation, Pair};
use crate::output::atomic;

/// A forecast plays this many plies, by when the opening's captures are mostly over.
const FORECAST_PLIES: usize = 12;

/// A local search looks at so many formations that it can afford only their first move.
const GLANCE_PLIES: usize = 1;

/// The budgets of a forecast's moves are those of the study's bot, kept within these.
const FORECAST_NODES: (u32, u32) = (30, 2_000);

/// Scouting is saved in pieces of about a second's work.
const CLIMBS_AT_ONCE: usize = 16;
const FORECASTS_AT_ONCE: usize = 320;

/// Follows a study's progress.
pub trait Observer {
    fn stage(&mut self, name: &str);
    fn drive(&mut self, origin: Origin);
}

/// Conducts the folder's study, or what is left of it, and writes its reports.
pub fn carry_out(
    folder: &mut Folder,
    runner: &mut dyn Runner,
    observer: &mut dyn Observer,
) -> Result<Findings, RunError> {
    let settings: Settings = folder.manifest().settings(folder.path())?;
    if folder.manifest().is_finished() {
        let findings = read_findings(folder.path())?;
        reports::write(&findings, &settings, folder.path())?;
        return Ok(findings);
    }
    let mut field = Live {
        settings: &settings,
        journal: folder.journal()?,
        notebook: Notebook::open(folder.path().join(files::SCOUTING))?,
        runner,
        observer,
        drives: 0,
        forecasts: 0,
    };
    let findings = Study::new(&mut field, &settings, settings.effort.work()).conduct()?;
    let findings = Findings { drives: field.drives, ..findings };
    let json = serde_json::to_string(&findings).expect("findings are plain data");
    atomic::write(&folder.path().join(files::STUDY), json + "\n")?;
    reports::write(&findings, &settings, folder.path())?;
    folder.finish(field.journal)?;
    Ok(findings)
}

/// The findings of a finished study.
pub fn read_findings(folder: &Path) -> Result<Findings, RunError> {
    let path = folder.join(files::STUDY);
    let json = fs::read(&path).map_err(RunError::read_essential(&path))?;
    let findings: Findings =
        serde_json::from_slice(&json).map_err(|error| RunError::damaged(&path, error))?;
    let [offenses, defenses] = &findings.pools;
    let pairs_up =
        !findings.was_searched() || findings.pools.iter().all(|pool| pool.len().is_multiple_of(2));
    if findings.matrix.len() != offenses.len() * defenses.len() || !pairs_up {
        return Err(RunError::damaged(path, "its matrix does not fit its formations"));
    }
    Ok(findings)
}

struct Live<'a> {
    settings: &'a Settings,
    journal: Journal,
    notebook: Notebook,
    runner: &'a mut dyn Runner,
    observer: &'a mut dyn Observer,
    /// How many have been made. Each takes its seed from its number.
    drives: u64,
    forecasts: u64,
}

/// Our own search forecasts for every bot.
fn forecast_budget(terms: Terms) -> Nodes {
    let nodes = terms.bots[0].budget().map_or(0, Nodes::get);
    Nodes::new(nodes.clamp(FORECAST_NODES.0, FORECAST_NODES.1)).unwrap_or(Nodes::MIN)
}

impl Live<'_> {
    fn choice(&self, formation: Formation) -> Choice {
        let mut listed = self.settings.formations.iter().flatten().flatten();
        Choice::Fixed(
            listed
                .find(|named| named.formation == formation)
                .cloned()
                .unwrap_or_else(|| formation.into()),
        )
    }
}

impl Field for Live<'_> {
    fn play(&mut self, terms: Terms, pairs: &[Pair]) -> Result<Vec<Gist>, RunError> {
        let pairing = |pair: &Pair| Pairing {
            offense: self.choice(pair.offense),
            defense: self.choice(pair.defense),
        };
        let plan = Plan {
            seed: self.settings.seed,
            readings: terms.readings,
            bots: terms.bots,
            engine: self
                .settings
                .engine
                .clone()
                .filter(|_| terms.bots.iter().any(|bot| bot.uses_engine())),
            sides: Sides::Fixed,
            pairings: pairs.iter().map(pairing).collect(),
            first_drive: self.drives + 1,
            drives: pairs.len() as u64,
        };
        self.drives += plan.drives;
        let mut drives = Vec::with_capacity(pairs.len());
        self.journal.complete(
            &plan,
            plan.numbers(Shard::WHOLE),
            self.runner,
            |record, origin| {
                drives.push(record.into());
                self.observer.drive(origin);
            },
        )?;
        Ok(drives)
    }

    fn forecast(&mut self, terms: Terms, pairs: &[Pair]) -> Result<Vec<f64>, RunError> {
        let seed: Seed = self.settings.seed.for_purpose("forecasts");
        let mut rates = Vec::new();
        for piece in pairs.chunks(FORECASTS_AT_ONCE) {
            let first = self.forecasts;
            let scores: Vec<Score> = self.notebook.recall_or(|| {
                let forecaster =
                    || Forecaster::new(forecast_budget(terms), FORECAST_PLIES, terms.readings);
                let numbered = piece.par_iter().enumerate().with_max_len(1);
                numbered
                    .map_init(forecaster, |forecaster, (n, &pair)| {
                        forecaster.score(pair, seed.dice(first + n as u64).seed())
                    })
                    .collect()
            })?;
            self.forecasts += piece.len() as u64;
            rates.extend(scores.into_iter().map(touchdown_chance));
        }
        Ok(rates)
    }

    fn scout(&mut self, terms: Terms, scouting: &Scouting<'_>) -> Result<Vec<Formation>, RunError> {
        let climb = |start: usize| {
            let mut forecaster =
                Forecaster::new(forecast_budget(terms), GLANCE_PLIES, terms.readings);
            let seed = scouting.seed.for_purpose("glances").dice(start as u64).seed();
            scouting.climb(start, |pair| touchdown_chance(forecaster.score(pair, seed)))
        };
        let mut proposals = Vec::new();
        for first in (0..scouting.starts.len()).step_by(CLIMBS_AT_ONCE) {
            let piece = first..scouting.starts.len().min(first + CLIMBS_AT_ONCE);
            proposals.extend(self.notebook.recall_or(|| {
                piece.into_par_iter().with_max_len(1).map(climb).collect::<Vec<_>>()
            })?);
        }
        Ok(proposals)
    }

    fn begin(&mut self, stage: &str) {
        self.observer.stage(stage);
    }
}
