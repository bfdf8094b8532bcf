//! The summary of a study of the game's balance.

use super::figure::{FormationCard, Gauge, study_charts};
use super::run::{weak_bot, without_stalls};
use super::summary::{Block, Cell, Summary};
use crate::balance::{
    BalanceClaim, Conclusion, FormationSelection, LadderStep, Measure, Measurement,
    MeasurementKind, PublishedStudy, RankedFormation, StudyResults, Trend,
};
use crate::football::Side;
use crate::output::text::{counted, grouped, percent};
use crate::stats::Estimate;

pub fn summary(results: &StudyResults) -> Summary {
    let repetitive = results.repetitive().map(|row| {
        let (drives, label) = (counted(row.drives, "drive"), label(row, results));
        format!(
            "only {} of the {drives} for {} ({label}) differ, so its interval has been widened",
            row.distinct, row.claim
        )
    });
    let too_weak = results.ladder.iter().rev().find_map(|rung| weak_bot(rung.bot));
    let evidence = [scope(results), Some(headline(results)), Some(scoreless(results.headline()))];
    let last = "Where one side chooses last, the figure is for the safest formation that was found, against the best answer to it. A longer search could move it either way.";
    let last = results.was_searched().then(|| last.to_owned());
    let notes = [withheld(results), last, audit(results)].into_iter().flatten().map(Block::Text);
    let claims = [verdicts(results)].into_iter().chain(notes);
    Summary {
        question: "Does the defense have a small advantage, as the inventor says?",
        answer: answer(results.headline()).to_owned(),
        drives: results.drives,
        rules: results.readings,
        players: format!("{} on both sides", results.bot),
        gauge: Some(Gauge::of_touchdowns(results.headline())),
        evidence: evidence.into_iter().flatten().map(Block::Text).collect(),
        sections: vec![
            ("What to play", formations(results)),
            ("Does it hold for stronger players?", strength(results)),
            ("The inventor's claims", claims.collect()),
            ("Under other readings", other_readings(results)),
        ],
        caveats: too_weak.into_iter().chain(repetitive).collect(),
    }
}

/// One sentence on the inventor's claim: whose the advantage is, and whether it is small.
fn answer(headline: Estimate) -> &'static str {
    use Conclusion::{Inconclusive, Refuted, Supported};
    match BalanceClaim::HEADLINE.map(|claim| claim.verdict(headline)) {
        [Supported, Supported] => "Supported: the defense has a small advantage.",
        [Supported, Refuted] => {
            "Half right: the defense has the advantage, but it is large, not small."
        }
        [Supported, Inconclusive] => {
            "Half settled: the defense has the advantage, which may be small or large."
        }
        [Refuted, Supported] => "Refuted: it is the offense that has a small advantage.",
        [Refuted, Refuted] => "Refuted: it is the offense that has the advantage, and a large one.",
        [Refuted, Inconclusive] => {
            "Refuted: it is the offense that has the advantage, which may be small or large."
        }
        [Inconclusive, Supported] => {
            "Half settled: any advantage is small, but it may be either side's."
        }
        [Inconclusive, _] => "Inconclusive: neither side has a clear advantage.",
    }
}

/// What the answer is limited to, for a designer's list.
fn scope(results: &StudyResults) -> Option<String> {
    let [offenses, defenses] =
        Side::BOTH.map(|side| counted(results.pool(side).len() as u64, side.as_ref()));
    let scope = format!(
        "This is about the listed {offenses} and {defenses}, and not about the whole game."
    );
    (!results.was_searched()).then_some(scope)
}

/// The headline figure, and what its interval rests on.
fn headline(results: &StudyResults) -> String {
    let (value, last) = (results.headline(), results.last);
    let reply = |side: Side, verb| match last.best_rate(side) {
        rate if rate == value.value => format!("no better {side} was found"),
        rate => {
            let points = (rate - value.value) * 100.0;
            format!("the best {side} that was found {verb} {} ({points:+.1} points)", percent(rate))
        }
    };
    format!(
        "When both sides choose blind and as well as they can, the offense scores on {} of drives (95% interval {}; {} with stalls left out). \
         The luck of {} alone would give {}. The interval also allows for a side that knows the other's habits: {}, and {}.",
        percent(value.value),
        value.percent_range(),
        without_stalls(last.mixes),
        counted(last.mixes.drives(), "fresh drive"),
        last.rate().percent_range(),
        reply(Side::Offense, "scores"),
        reply(Side::Defense, "allows"),
    )
}

/// The chance that a short match has no touchdown.
fn scoreless(rate: Estimate) -> String {
    const DRIVES: i32 = 2 * 5;
    let chance = rate.complement().map(|stops| stops.powi(DRIVES));
    format!("A match of five drives a side then ends 0-0 with a chance of {chance}.")
}

/// The reading moves the answer more than anything else, so no study of the whole game stands alone.
fn other_readings(results: &StudyResults) -> Vec<Block> {
    let nearest = PublishedStudy::nearest(results.readings, results.bot);
    let Some(bot) = nearest.map(|study| study.start.bot).filter(|_| results.was_searched()) else {
        return Vec::new();
    };
    let published = PublishedStudy::all().into_iter().filter(|study| study.start.bot == bot);
    let rows =
        published.map(|study| [Cell::Text(study.start.readings.label()), Cell::Rate(study.rate)]);
    vec![
        Block::Text(format!(
            "This answer is for these rules alone. The inventor's text can be read in several ways, and with {bot} the studies in linesman's manual found:"
        )),
        Block::table(["reading", "touchdowns"], rows),
    ]
}

fn formations(results: &StudyResults) -> Vec<Block> {
    let mirror =
        if results.was_searched() { " Mirror it left to right half of the time." } else { "" };
    let mixes = Side::BOTH.map(|side| FormationCard::of(results, side));
    let advice = match mixes.iter().all(|mix| mix.len() == 1) {
        true => format!("These drives point to one best formation for each side.{mirror}"),
        false => format!(
            "Any one formation can be beaten by a side that expects it, so choose at random, each as often as its weight says.{mirror}"
        ),
    };
    let row = |ranked @ RankedFormation { entry, rank, place, is_tied }| {
        let remark = match (ranked.is_never_worth_playing(), is_tied) {
            (true, _) => "never worth playing",
            (false, true) => "tied",
            (false, false) => "",
        };
        [
            Cell::text(entry.named.formation.side()),
            Cell::Text(format!("{place}. {}", entry.named.name)),
            Cell::Rate(rank.count.deduplicated_rate()),
            Cell::percent(entry.weight),
            Cell::text(remark),
        ]
    };
    let ranking = Side::BOTH.map(|side| results.ranking(side)).concat();
    let is_idle_leader = ranking.iter().any(|each| each.place == 1 && each.entry.weight == 0.0);
    let idle_leader = "A formation may rank first and still have no weight. It does well against this mix, but other drives chose the weights, which must also hold up if the other side changes its mix.";
    let mut blocks = vec![
        Block::Text(advice),
        Block::Mixes(mixes),
        Block::table(
            ["side", "ranking, best first", "touchdowns against the mix", "weight", ""],
            ranking.into_iter().map(row),
        ),
    ];
    blocks.extend(is_idle_leader.then(|| Block::Text(idle_leader.to_owned())));
    blocks
}

fn strength(results: &StudyResults) -> Vec<Block> {
    let caption = "Touchdowns, with their 95% intervals. The dashed line is a fair game.";
    let mut blocks =
        Vec::from_iter(study_charts::strength(results).map(|chart| Block::Chart(chart, caption)));
    let [.., below, top] = results.ladder[..] else { return blocks };
    let row = |&LadderStep { bot, round, .. }: &LadderStep| {
        let [offense, defense] = Side::BOTH.map(|side| Cell::percent(round.best_rate(side)));
        [Cell::text(bot), Cell::Rate(round.value()), offense, defense]
    };
    let step = top.round.change_from(&below.round);
    let finding = match Trend::of(step) {
        Trend::Falling => "The rate has not levelled off: it is still falling",
        Trend::Rising => "The rate has not levelled off: it is still rising",
        Trend::Level => "The rate has levelled off, to within 5 points",
        Trend::Unclear => "These drives cannot tell whether the rate has levelled off",
    };
    let Estimate { value, low, high } = step.map(|rate| rate * 100.0);
    blocks.extend([
        Block::table(
            ["solved anew for", "touchdowns", "best offense", "best defense"],
            results.ladder.iter().map(row),
        ),
        Block::Text(format!(
            "{finding}. From {} to {} it moves by {value:+.1} points ({low:+.1} to {high:+.1}, allowing for the best replies).",
            below.bot, top.bot
        )),
    ]);
    blocks
}

fn verdicts(results: &StudyResults) -> Block {
    // A ladder has its own table.
    let is_shown = |row: &&Measurement| {
        row.variation != MeasurementKind::SolvedBudget || results.ladder.len() == 1
    };
    let mut last_claim = None;
    let rows = results.measurements.iter().filter(is_shown).map(|row| {
        let is_first = last_claim.replace(row.claim) != Some(row.claim);
        let claim = Cell::text(if is_first { row.claim.as_ref() } else { "" });
        let [estimate, interval] = figures(row).map(Cell::Number);
        let remedy = row
            .drives_needed
            .map(|drives| format!("; about {} would tell", counted(drives, "drive")));
        let verdict = format!("{}{}", row.verdict, remedy.unwrap_or_default());
        [claim, Cell::Text(label(row, results)), estimate, interval, Cell::Text(verdict)]
    });
    Block::table(["claim", "setting", "estimate", "95% interval", "verdict"], rows)
}

/// What sets this row apart from the others of its claim.
fn label(row: &Measurement, results: &StudyResults) -> String {
    let setting = match row.setting {
        FormationSelection::Equilibrium => "best formations",
        FormationSelection::DefenseLast => "defense chooses last",
        FormationSelection::OffenseLast => "offense chooses last",
        FormationSelection::Random => "random formations",
    };
    let [offense, defense] = row.bots;
    match (row.variation, row.side) {
        // The advantage may be small and yet not be the defense's.
        (MeasurementKind::Main, None) if row.claim == BalanceClaim::SmallAdvantage => {
            format!("{setting}, either side")
        }
        (MeasurementKind::Main, None) => setting.to_owned(),
        (MeasurementKind::Main, Some(side)) => format!("{setting}, on {side}"),
        (MeasurementKind::Budget | MeasurementKind::Replay, _) if offense == defense => {
            format!("same formations, {offense}")
        }
        (MeasurementKind::Budget | MeasurementKind::Replay, _) => {
            format!("{setting}, {offense} v {defense}")
        }
        (MeasurementKind::SolvedBudget, _) => format!("{setting}, {offense}"),
        (MeasurementKind::Reading, _) => {
            format!("{setting}, {}", row.readings.departures_from(results.readings))
        }
    }
}

/// The estimate, and its interval.
fn figures(row: &Measurement) -> [String; 2] {
    let Estimate { value, low, high } = row.estimate;
    match row.claim.measure() {
        Measure::Rate => [percent(value), row.estimate.percent_range()],
        Measure::Difference => [
            format!("{:+.1} points", value * 100.0),
            format!("{:+.1} to {:+.1}", low * 100.0, high * 100.0),
        ],
        Measure::LogOdds => [format!("{value:+.2} log odds"), format!("{low:+.2} to {high:+.2}")],
    }
}

/// Why a row is inconclusive although its own interval would settle the claim, if there is one.
fn withheld(results: &StudyResults) -> Option<String> {
    let why = "The rows for the same formations stay inconclusive as long as the first row does, because their intervals do not allow for a better reply.";
    let is_withheld = |row: &Measurement| {
        matches!(row.variation, MeasurementKind::Budget | MeasurementKind::Replay)
            && row.verdict != row.claim.verdict(row.estimate)
    };
    results.measurements.iter().any(is_withheld).then(|| why.to_owned())
}

/// How often the drives that the search stopped early were called wrongly, if any were checked.
fn audit(results: &StudyResults) -> Option<String> {
    let calls = Some(results.calls).filter(|calls| calls.audited > 0)?;
    Some(format!(
        "To save time, the search cut {} short once the winner looked clear; no verdict rests on those. As a check, {} such drives were played out, and {} went the other way.",
        counted(calls.stopped, "drive"),
        grouped(calls.audited),
        percent(calls.wrong as f64 / calls.audited as f64),
    ))
}
