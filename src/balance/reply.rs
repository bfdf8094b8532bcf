//! The best reply to a mix: local search proposes, forecasts thin the proposals, and drives decide.

use super::effort::ReplyWork;
use super::field::{Field, Terms, for_side};
use super::mix::Mix;
use super::scout::Scouting;
use crate::chance::Dice;
use crate::experiment::RunError;
use crate::football::{Formation, Outcome, Pair, Side, Space};

/// The proposals that are good enough to be worth whole drives.
const FINALISTS: usize = 4;

/// `known` are this side's formations so far, the most promising first.
pub fn best_reply(
    field: &mut dyn Field,
    terms: Terms,
    work: ReplyWork,
    against: &Mix,
    known: &[Formation],
    dice: &mut Dice,
) -> Result<Formation, RunError> {
    let side = !against.side();
    let space = Space::new(side, terms.readings.ends);
    // Half of the climbs improve on what is known, and half look elsewhere.
    let promising = &known[..known.len().min(work.climbs / 4)];
    let start = |climb: usize| match promising.get(climb / 2 % promising.len().max(1)) {
        Some(&formation) if climb.is_multiple_of(2) => formation,
        _ => space.sample(dice),
    };
    let starts = (0..work.climbs).map(start).collect();
    let scouting =
        Scouting { space: &space, against, starts, steps: work.steps, seed: dice.seed() };
    let mut proposals = field.scout(terms, &scouting)?;
    proposals.extend(known.first());
    proposals.sort_unstable();
    proposals.dedup();

    let mut race = Race::new(side, proposals.into_iter().map(|ours| (ours, against)));
    while race.runners.len() > FINALISTS {
        race.halve(work.forecasts, dice, |pairs| field.forecast(terms, pairs))?;
    }
    Ok(race.run_off(FINALISTS, work.drives, field, terms, dice)?.0)
}

/// Successive halving among formations of one side, each against its own opposition.
#[derive(Debug)]
pub struct Race<'a> {
    side: Side,
    runners: Vec<Runner<'a>>,
}

#[derive(Debug)]
struct Runner<'a> {
    formation: Formation,
    against: &'a Mix,
    success: f64,
    trials: f64,
}

impl<'a> Race<'a> {
    pub fn new(side: Side, entries: impl IntoIterator<Item = (Formation, &'a Mix)>) -> Self {
        let runner =
            |(formation, against)| Runner { formation, against, success: 0.0, trials: 0.0 };
        Self { side, runners: entries.into_iter().map(runner).collect() }
    }

    /// Halves a field of at most `size` down to its winner, with this many drives at each stage.
    /// The number of drives does not depend on how many runners there really are.
    pub fn run_off(
        mut self,
        size: usize,
        drives: usize,
        field: &mut dyn Field,
        terms: Terms,
        dice: &mut Dice,
    ) -> Result<(Formation, &'a Mix), RunError> {
        for _ in 0..size.next_power_of_two().ilog2() {
            self.halve(drives, dice, |pairs| {
                let drives = field.play(terms, pairs)?.into_iter();
                Ok(drives.map(|drive| f64::from(drive.outcome == Outcome::Touchdown)).collect())
            })?;
        }
        Ok((self.runners[0].formation, self.runners[0].against))
    }

    /// Shares the trials among the runners, and keeps the half that has done best so far.
    fn halve(
        &mut self,
        trials: usize,
        dice: &mut Dice,
        rates: impl FnOnce(&[Pair]) -> Result<Vec<f64>, RunError>,
    ) -> Result<(), RunError> {
        let size = self.runners.len();
        // The same dice for all, so that runners with the same opposition meet the same opponents.
        let seed = dice.seed();
        let spread =
            |runner: &Runner<'_>| runner.against.spread(trials.div_ceil(size), &mut seed.dice(0));
        let opponents: Vec<_> = self.runners.iter().map(spread).collect();
        let pair = |trial: usize| {
            Pair::of(self.runners[trial % size].formation, opponents[trial % size][trial / size])
        };
        let pairs: Vec<Pair> = (0..trials).map(pair).collect();
        for (trial, rate) in rates(&pairs)?.into_iter().enumerate() {
            self.runners[trial % size].success += for_side(self.side, rate);
            self.runners[trial % size].trials += 1.0;
        }
        let mean = |runner: &Runner<'_>| runner.success / runner.trials.max(1.0);
        self.runners.sort_by(|a, b| mean(b).total_cmp(&mean(a)));
        self.runners.truncate(if size > FINALISTS {
            (size / 2).max(FINALISTS)
        } else {
            size.div_ceil(2)
        });
        Ok(())
    }
}
