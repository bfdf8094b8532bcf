//! A study's CSV files.

use std::io;
use std::path::Path;

use serde::Serialize;

use super::claim::{BalanceClaim, Conclusion, FormationSelection, Measure};
use super::counter::{CounterFormation, CounterRanking};
use super::results::{Measurement, MeasurementKind, StudyResults};
use super::round::{LadderStep, Round};
use crate::bot::Bot;
use crate::experiment::{SummaryRow, files};
use crate::football::Side;
use crate::output::atomic::write_if_missing;
use crate::output::csv::{Decimal, Text, YesNo, encoded};
use crate::stats::Estimate;

/// Writes those reports that the folder does not have.
pub fn write(results: &StudyResults, folder: &Path) -> io::Result<()> {
    let write = |name, contents: Vec<u8>| write_if_missing(&folder.join(name), contents);
    write(files::VERDICTS, encoded(results.measurements.iter().map(VerdictRow::new))?)?;
    write(files::MATRIX, encoded(matrix(results))?)?;
    let mixes = Side::BOTH.into_iter().flat_map(|side| equilibrium(results, side));
    write(files::EQUILIBRIUM, encoded(mixes)?)?;
    let rules = || RulesColumn { readings: results.readings.to_string() };
    write(
        files::LADDER,
        encoded(results.ladder.iter().map(|rung| (RungRow::new(rung), rules())))?,
    )?;
    write(files::CONVERGENCE, encoded(convergence(results))?)
}

#[derive(Debug, Default, Serialize)]
struct VerdictRow {
    claim: BalanceClaim,
    setting: FormationSelection,
    side: Option<Side>,
    offense_bot: Bot,
    defense_bot: Bot,
    readings: String,
    measure: Measure,
    drives: u64,
    estimate: Decimal<6>,
    ci_low: Decimal<6>,
    ci_high: Decimal<6>,
    verdict: Conclusion,
    variation: MeasurementKind,
    distinct_drives: u64,
    offense_reply: Option<Decimal<6>>,
    defense_reply: Option<Decimal<6>>,
    drives_needed: Option<u64>,
}

impl VerdictRow {
    fn new(row: &Measurement) -> Self {
        Self {
            claim: row.claim,
            setting: row.setting,
            side: row.side,
            offense_bot: row.bots[0],
            defense_bot: row.bots[1],
            readings: row.readings.to_string(),
            measure: row.claim.measure(),
            drives: row.drives,
            estimate: Decimal(row.estimate.value),
            ci_low: Decimal(row.estimate.low),
            ci_high: Decimal(row.estimate.high),
            verdict: row.verdict,
            variation: row.variation,
            distinct_drives: row.distinct,
            offense_reply: row.replies.map(|[offense, _]| Decimal(offense)),
            defense_reply: row.replies.map(|[_, defense]| Decimal(defense)),
            drives_needed: row.drives_needed,
        }
    }
}

#[derive(Debug, Default, Serialize)]
pub struct RungRow {
    bot: Bot,
    drives: u64,
    touchdown_rate: Decimal<6>,
    ci_low: Decimal<6>,
    ci_high: Decimal<6>,
    offense_reply: Decimal<6>,
    defense_reply: Decimal<6>,
    stall_rate: Decimal<6>,
    mean_plies: Decimal<2>,
}

#[derive(Debug, Default, Serialize)]
struct RulesColumn {
    readings: String,
}

impl RungRow {
    pub fn new(&LadderStep { bot, round, .. }: &LadderStep) -> Self {
        let value = round.value();
        Self {
            bot,
            drives: round.mixes.drives(),
            touchdown_rate: Decimal(value.value),
            ci_low: Decimal(value.low),
            ci_high: Decimal(value.high),
            offense_reply: Decimal(round.best_rate(Side::Offense)),
            defense_reply: Decimal(round.best_rate(Side::Defense)),
            stall_rate: Decimal(round.mixes.stall_rate()),
            mean_plies: Decimal(round.mixes.mean_plies()),
        }
    }
}

fn matrix(results: &StudyResults) -> impl Iterator<Item = SummaryRow<'_>> {
    let [offenses, defenses] = &results.pools;
    let names = offenses.iter().flat_map(|offense| {
        defenses.iter().map(|defense| [offense.named.name.as_str(), &defense.named.name])
    });
    names
        .zip(&results.matrix)
        .map(|(names, &count)| SummaryRow::new(names, [results.bot; 2], results.readings, count))
}

#[derive(Debug, Default, Serialize)]
struct EquilibriumRow<'a> {
    side: Side,
    formation: Text<&'a str>,
    pieces: String,
    weight: Decimal<8>,
    rank: Option<usize>,
    touchdown_rate: Option<Decimal<6>>,
    ci_low: Option<Decimal<6>>,
    ci_high: Option<Decimal<6>>,
    dominated: Option<YesNo>,
    readings: String,
    tied: Option<YesNo>,
}

fn equilibrium(results: &StudyResults, side: Side) -> impl Iterator<Item = EquilibriumRow<'_>> {
    let ranking = results.ranking(side);
    results.pool(side).iter().map(move |entry| {
        let ranked = ranking.iter().find(|ranked| ranked.entry.named == entry.named);
        let rate = entry.rank.map(|rank| rank.count.deduplicated_rate());
        EquilibriumRow {
            side,
            formation: Text(&entry.named.name),
            pieces: entry.named.formation.to_string(),
            weight: Decimal(entry.weight),
            rank: ranked.map(|ranked| ranked.place),
            tied: ranked.map(|ranked| YesNo(ranked.is_tied)),
            touchdown_rate: rate.map(|rate| Decimal(rate.value)),
            ci_low: rate.map(|rate| Decimal(rate.low)),
            ci_high: rate.map(|rate| Decimal(rate.high)),
            dominated: ranked.map(|ranked| YesNo(ranked.is_never_worth_playing())),
            readings: results.readings.to_string(),
        }
    })
}

#[derive(Debug, Default, Serialize)]
struct ConvergenceRow {
    rounds: usize,
    pairing: &'static str,
    drives: u64,
    touchdown_rate: Decimal<6>,
    ci_low: Decimal<6>,
    ci_high: Decimal<6>,
    readings: String,
}

fn convergence(results: &StudyResults) -> impl Iterator<Item = ConvergenceRow> {
    let stages = results.rounds.iter().chain([&results.last]).enumerate();
    stages.flat_map(move |(rounds, &Round { mixes, replies: [offense, defense] })| {
        let pairings = [("mixes", mixes), ("offense-reply", offense), ("defense-reply", defense)];
        pairings.map(|(pairing, count)| {
            let Estimate { value, low, high } = count.deduplicated_rate();
            let [touchdown_rate, ci_low, ci_high] = [value, low, high].map(Decimal);
            let (drives, readings) = (count.drives(), results.readings.to_string());
            ConvergenceRow { rounds, pairing, drives, touchdown_rate, ci_low, ci_high, readings }
        })
    })
}

#[derive(Debug, Default, Serialize)]
struct CounterRow {
    name: String,
    side: Side,
    pieces: String,
    rank: usize,
    drives: u64,
    touchdown_rate: Decimal<6>,
    ci_low: Decimal<6>,
    ci_high: Decimal<6>,
}

/// A formations file, with each formation's rate. Their names are `stem` and a number.
pub fn counters_csv(rankings: &[CounterRanking], stem: &str) -> io::Result<Vec<u8>> {
    // The numbers run on from one side to the next, so that no two formations share a name.
    let replies = (1..).zip(rankings.iter().flat_map(|ranking| &ranking.replies));
    encoded(replies.map(|(number, &CounterFormation { formation, place: rank, count })| {
        let Estimate { value, low, high } = count.deduplicated_rate();
        let [touchdown_rate, ci_low, ci_high] = [value, low, high].map(Decimal);
        let (name, side, pieces) =
            (format!("{stem}-{number}"), formation.side(), formation.to_string());
        CounterRow {
            name,
            side,
            pieces,
            rank,
            drives: count.drives(),
            touchdown_rate,
            ci_low,
            ci_high,
        }
    }))
}
