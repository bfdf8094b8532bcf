//! What a run came to: `summary.csv`, `match.csv`, and the reasons to doubt them.

use std::fmt;
use std::io;
use std::path::Path;

use serde::Serialize;

use super::{Count, Plan, Sides, Tally, files};
use crate::bot::{Bot, Seat};
use crate::football::{Readings, Side};
use crate::output::atomic;
use crate::output::report::{self, Decimal, Text};
use crate::output::text::{counted, percent};
use crate::stats::{Estimate, Scale, elo};

/// The drives of one pairing with one bot on each side.
#[derive(Clone, Debug)]
pub struct Line {
    pub offense: String,
    pub defense: String,
    /// On offense and on defense.
    pub bots: [Bot; 2],
    pub count: Count,
}

/// A row of `summary.csv` or `matrix.csv`.
#[derive(Debug, Default, Serialize)]
pub struct SummaryRow<'a> {
    offense: Text<&'a str>,
    defense: Text<&'a str>,
    drives: u64,
    touchdowns: u64,
    tackles: u64,
    stalls: u64,
    touchdown_rate: Decimal<6>,
    ci_low: Decimal<6>,
    ci_high: Decimal<6>,
    distinct_drives: u64,
    mean_plies: Decimal<2>,
    offense_bot: Bot,
    defense_bot: Bot,
    readings: String,
    rate_without_stalls: Option<Decimal<6>>,
    engine_fallbacks: u64,
}

impl<'a> SummaryRow<'a> {
    pub fn new(
        [offense, defense]: [&'a str; 2],
        bots: [Bot; 2],
        readings: Readings,
        count: Count,
    ) -> Self {
        let rate = count.rate();
        Self {
            offense: Text(offense),
            defense: Text(defense),
            drives: count.drives(),
            touchdowns: count.touchdowns,
            tackles: count.tackles,
            stalls: count.stalls,
            touchdown_rate: Decimal(rate.value),
            ci_low: Decimal(rate.low),
            ci_high: Decimal(rate.high),
            distinct_drives: count.distinct,
            mean_plies: Decimal(count.plies as f64 / count.drives() as f64),
            offense_bot: bots[0],
            defense_bot: bots[1],
            readings: readings.to_string(),
            rate_without_stalls: count.rate_without_stalls().map(Decimal),
            engine_fallbacks: count.engine_fallbacks,
        }
    }
}

/// One bot's record in a match.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    pub bot: Bot,
    pub on_offense: u64,
    pub touchdowns: u64,
    pub on_defense: u64,
    pub stops: u64,
    /// The share of drives that went its way. The interval takes each pair of drives as one trial.
    pub score: Estimate,
}

impl Standing {
    /// A clean sweep counts as half a drive short of one, so that it has a figure.
    pub fn elo(&self) -> Estimate {
        let margin = 0.5 / (self.on_offense + self.on_defense).max(1) as f64;
        self.score.map(|score| elo(score.clamp(margin, 1.0 - margin)))
    }
}

#[derive(Debug, Default, Serialize)]
struct MatchRow {
    bot: Bot,
    drives: u64,
    touchdowns: u64,
    stops: u64,
    score: Decimal<6>,
    elo: Decimal<1>,
    elo_low: Decimal<1>,
    elo_high: Decimal<1>,
    score_low: Decimal<6>,
    score_high: Decimal<6>,
    readings: String,
}

impl MatchRow {
    fn new(standing: &Standing, readings: Readings) -> Self {
        let (score, elo) = (standing.score, standing.elo());
        Self {
            bot: standing.bot,
            drives: standing.on_offense + standing.on_defense,
            touchdowns: standing.touchdowns,
            stops: standing.stops,
            score: Decimal(score.value),
            elo: Decimal(elo.value),
            elo_low: Decimal(elo.low),
            elo_high: Decimal(elo.high),
            score_low: Decimal(score.low),
            score_high: Decimal(score.high),
            readings: readings.to_string(),
        }
    }
}

#[derive(Debug)]
pub struct Summary {
    pub readings: Readings,
    pub lines: Vec<Line>,
    /// In a match, the first bot's and the second's.
    pub standings: Option<[Standing; 2]>,
}

impl Summary {
    pub fn new(plan: &Plan, tally: Tally) -> Self {
        let score = tally.pairs.contrast(&[0.5, 0.5], Scale::Rate, tally.pairs.trials());
        let score = score.map(|share| share.clamp(0.0, 1.0));
        let mut standings = [(0, score), (1, score.complement())].map(|(seat, score)| Standing {
            bot: plan.bots[seat],
            score,
            ..Standing::default()
        });
        let mut lines = Vec::new();
        for (slot, counter) in tally.counters {
            let (pairing, count) = (&plan.pairings[slot.pairing], counter.finish());
            let [attacker, defender] =
                Side::BOTH.map(|side| slot.on_offense.or_other_on(side) as usize);
            standings[attacker].on_offense += count.drives();
            standings[attacker].touchdowns += count.touchdowns;
            standings[defender].on_defense += count.drives();
            standings[defender].stops += count.tackles + count.stalls;
            lines.push(Line {
                offense: pairing.offense.name().to_owned(),
                defense: pairing.defense.name().to_owned(),
                bots: Side::BOTH.map(|side| plan.bot(slot, side)),
                count,
            });
        }
        let standings = (plan.sides == Sides::Switching).then_some(standings);
        Self { readings: plan.readings, lines, standings }
    }

    pub fn total(&self, of: impl Fn(Count) -> u64) -> u64 {
        self.lines.iter().map(|line| of(line.count)).sum()
    }

    /// Writes those reports that the folder does not have.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        let rows = self.lines.iter().map(|line| {
            SummaryRow::new([&line.offense, &line.defense], line.bots, self.readings, line.count)
        });
        atomic::write_if_missing(&folder.join(files::SUMMARY), report::encoded(rows)?)?;
        if let Some(standings) = &self.standings {
            let rows =
                Seat::BOTH.map(|seat| MatchRow::new(&standings[seat as usize], self.readings));
            atomic::write_if_missing(&folder.join(files::MATCH), report::encoded(rows)?)?;
        }
        Ok(())
    }

    pub fn doubts(&self) -> Vec<Doubt> {
        /// With fewer, the interval of an even pairing is wider than five points each way.
        const ENOUGH_DRIVES: u64 = 385;
        const MANY_IDENTICAL: f64 = 0.1;
        const MANY_STALLS: f64 = 0.2;

        let mut doubts = Vec::new();
        let fewest = match self.standings {
            Some(_) => Some(self.total(Count::drives)),
            None => self.lines.iter().map(|line| line.count.drives()).min(),
        };
        doubts.extend(fewest.filter(|&drives| drives < ENOUGH_DRIVES).map(Doubt::FewDrives));
        let worst = |of: fn(Count) -> u64, many: f64| {
            let shares = self
                .lines
                .iter()
                .map(|line| (of(line.count) as f64 / line.count.drives() as f64, line));
            let (share, line) = shares.max_by(|a, b| a.0.total_cmp(&b.0))?;
            let way_round = self.standings.map(|_| format!(" with {} on offense", line.bots[0]));
            let way_round = way_round.unwrap_or_default();
            (share > many)
                .then(|| (share, format!("{} against {}{way_round}", line.offense, line.defense)))
        };
        let identical = worst(|count| count.drives() - count.distinct, MANY_IDENTICAL);
        doubts.extend(identical.map(|(share, pairing)| Doubt::Identical { share, pairing }));
        let stalls = worst(|count| count.stalls, MANY_STALLS);
        doubts.extend(stalls.map(|(share, pairing)| Doubt::Stalls { share, pairing }));
        if let (None, Some(line)) = (self.standings, self.lines.first()) {
            let shallow = line.bots.into_iter().find(|bot| bot.budget().is_none());
            let unequal = (line.bots[0] != line.bots[1]).then_some(Doubt::UnequalBots);
            doubts.extend(shallow.map(Doubt::NoSearch).or(unequal));
        }
        doubts
    }
}

/// Why a figure may not mean what it seems to. A share is that of the worst pairing.
#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    FewDrives(u64),
    Identical { share: f64, pairing: String },
    Stalls { share: f64, pairing: String },
    NoSearch(Bot),
    UnequalBots,
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FewDrives(drives) => write!(
                f,
                "too few drives: a figure from {} can be off by more than 5 points; raise --drives",
                counted(*drives, "drive")
            ),
            Self::Identical { share, pairing } => write!(
                f,
                "many identical drives: {} of {pairing} repeat another, so the interval is too \
                 narrow; try other formations or another budget",
                percent(*share)
            ),
            Self::Stalls { share, pairing } => write!(
                f,
                "many stalls: {} of {pairing}, which count for the defense; compare the rate \
                 without stalls, and try a larger budget",
                percent(*share)
            ),
            Self::NoSearch(bot) => write!(
                f,
                "the `{bot}` bot does not search, so its results say nothing about balance; use \
                 --bot search"
            ),
            Self::UnequalBots => f.write_str(
                "the bots differ, so the rate measures them as well as the game; `linesman match` \
                 compares bots",
            ),
        }
    }
}
