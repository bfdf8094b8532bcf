//! A whole study, step by step. Whatever is chosen is first chosen and then measured in new drives,
//! because the best of many noisy formations always looks better than it is.

use super::claim::{Claim, Setting};
use super::effort::{SearchWork, Work};
use super::field::{Field, Terms};
use super::findings::{Entry, Findings, Measurement, Round, Variation};
use super::mix::Mix;
use super::scout::Scouting;
use super::search::{Search, Solved};
use super::trials::{self, Trials};
use super::{Settings, listed};
use crate::chance::Dice;
use crate::experiment::{Count, Gist, RunError};
use crate::football::{
    Ends, Formation, Linebacker, Named, Outcome, Pair, Promotion, Readings, Side, Space, Touchdown,
};

/// The smaller budgets at which a thorough study solves the game anew.
const SOLVED_BUDGETS: [(u32, u32); 2] = [(1, 10), (1, 3)];

pub struct Study<'a> {
    field: &'a mut dyn Field,
    settings: &'a Settings,
    work: Work,
    terms: Terms,
    dice: Dice,
}

impl<'a> Study<'a> {
    pub fn new(field: &'a mut dyn Field, settings: &'a Settings, work: Work) -> Self {
        let terms = Terms { bots: [settings.bot; 2], readings: settings.readings };
        Self { field, settings, work, terms, dice: settings.seed.for_purpose("balance").dice(0) }
    }

    /// The findings, but for the total of drives, which the field knows.
    pub fn conduct(mut self) -> Result<Findings, RunError> {
        self.field.begin("finding the equilibrium");
        let solved = self.solve(self.terms, self.work.search)?;
        self.field.begin("measuring the equilibrium");
        let last = self.measure(&solved, self.terms, self.work.search)?;
        let pools = [self.pool(&solved, Side::Offense)?, self.pool(&solved, Side::Defense)?];

        self.field.begin("letting one side choose last");
        let shown =
            [self.shown_first(&solved, Side::Offense)?, self.shown_first(&solved, Side::Defense)?];
        let mut measurements = vec![headline(last, Variation::Main, self.terms)];
        let drives = self.work.search.rate;
        for (setting, pairs) in [
            (Setting::DefenseLast, vec![shown[0]; drives]),
            (Setting::OffenseLast, vec![shown[1]; drives]),
            (Setting::Random, self.random_pairs(drives, &[self.terms.readings])),
        ] {
            let count = self.play(self.terms, &pairs)?;
            measurements.push(trials::rate(
                Claim::DefenseAdvantage,
                setting,
                Variation::Main,
                self.terms,
                count,
            ));
        }
        measurements.extend(self.compare(&solved)?);
        measurements.extend(self.replay(&solved, last)?);
        measurements.extend(self.solve_variations()?);
        measurements.sort_by_key(|row| (row.claim, row.variation));

        let name = |formation: Formation| {
            let mut entries = pools.iter().flatten().map(|entry| &entry.named);
            entries
                .find(|named| named.formation == formation)
                .cloned()
                .unwrap_or_else(|| formation.into())
        };
        Ok(Findings {
            bot: self.settings.bot,
            readings: self.terms.readings,
            drives: 0,
            matrix: solved
                .matrix
                .pairs()
                .map(|pair| solved.matrix.drives(pair).iter().copied().collect())
                .collect(),
            replies: solved.replies.map(name),
            shown: shown.map(|pair| [pair.offense, pair.defense].map(name)),
            rounds: solved.rounds,
            pools,
            last,
            measurements,
        })
    }

    fn search(&mut self, terms: Terms, work: SearchWork) -> Search<'_> {
        Search { field: self.field, terms, work, dice: &mut self.dice }
    }

    fn solve(&mut self, terms: Terms, work: SearchWork) -> Result<Solved, RunError> {
        match &self.settings.formations {
            Some(lists) => listed::solve(self.field, terms, lists, self.work.listed),
            None => self.search(terms, work).equilibrium(),
        }
    }

    fn shown_first(&mut self, solved: &Solved, first: Side) -> Result<Pair, RunError> {
        let Work { search, leaders, .. } = self.work;
        match self.settings.formations {
            Some(_) => Ok(listed::shown_first(&solved.matrix, first)),
            None => self.search(self.terms, search).shown_first(first, solved, leaders),
        }
    }

    fn play(&mut self, terms: Terms, pairs: &[Pair]) -> Result<Count, RunError> {
        // A search's mixes hold both of two mirror images, whose identical drives should look it.
        let both_ways = self.settings.formations.is_none();
        let pairs: Vec<Pair> =
            pairs.iter().map(|&pair| if both_ways { pair.canonical() } else { pair }).collect();
        Ok(self.field.play(terms, &pairs)?.into_iter().collect())
    }

    fn mixed_pairs(&mut self, solved: &Solved, count: usize) -> Vec<Pair> {
        solved.mix(Side::Offense).against(&solved.mix(Side::Defense), count, &mut self.dice)
    }

    /// Uniform over the pairs that the first move cannot end under any of these readings.
    fn random_pairs(&mut self, count: usize, readings: &[Readings]) -> Vec<Pair> {
        let [offenses, defenses] = Side::BOTH.map(|side| Space::new(side, readings[0].ends));
        let draws = std::iter::repeat_with(|| {
            Pair::of(offenses.sample(&mut self.dice), defenses.sample(&mut self.dice))
        });
        draws
            .filter(|pair| !readings.iter().any(|&each| pair.can_end_at_once(each)))
            .take(count)
            .collect()
    }

    fn measure(
        &mut self,
        solved: &Solved,
        terms: Terms,
        work: SearchWork,
    ) -> Result<Round, RunError> {
        let pairs = self.mixed_pairs(solved, work.headline);
        let mixes = self.play(terms, &pairs)?;
        let mut reply = |side: Side| {
            let pairs = Mix::only(solved.replies[side as usize]).against(
                &solved.mix(!side),
                work.rate,
                &mut self.dice,
            );
            self.play(terms, &pairs)
        };
        Ok(Round { mixes, replies: [reply(Side::Offense)?, reply(Side::Defense)?] })
    }

    fn pool(&mut self, solved: &Solved, side: Side) -> Result<Vec<Entry>, RunError> {
        let weights = solved.solution.weights(side).iter().copied();
        let Some(lists) = &self.settings.formations else {
            let found = solved.matrix.pool(side).iter().zip(weights).enumerate();
            let entry = |(index, (&formation, weight)): (usize, (_, _))| {
                let name = format!("{side}-{}{}", index / 2 + 1, ["", "-mirror"][index % 2]);
                Entry { named: Named { name, formation }, weight, rank: None }
            };
            return Ok(found.map(entry).collect());
        };
        let ranks = listed::ranks(
            self.field,
            self.terms,
            solved,
            side,
            self.work.listed / 2,
            &mut self.dice,
        )?;
        let listed = lists[side as usize].iter().cloned().zip(weights).zip(ranks);
        Ok(listed
            .map(|((named, weight), rank)| Entry { named, weight, rank: Some(rank) })
            .collect())
    }

    /// The claims other than the headline, on the equilibrium's formations and on random ones.
    fn compare(&mut self, solved: &Solved) -> Result<Vec<Measurement>, RunError> {
        let mut measurements = Vec::new();
        let (count, readings) = (self.work.comparison, Trials::readings(self.terms.readings));
        for (setting, pairs) in [
            (Setting::Equilibrium, self.mixed_pairs(solved, count)),
            (Setting::Random, self.random_pairs(count, &readings)),
        ] {
            self.field.begin(&format!("testing the claims on {setting} formations"));
            let mut trials = Trials::new(self.field, self.terms, setting, pairs);
            for &claim in &self.settings.claims {
                measurements.extend(trials.test(claim)?);
            }
        }
        Ok(measurements)
    }

    /// The equilibrium's mixes at other budgets, and in the hands of other bots.
    fn replay(&mut self, solved: &Solved, last: Round) -> Result<Vec<Measurement>, RunError> {
        let (bot, rate) = (self.settings.bot, self.work.search.rate);
        let budgets =
            self.work.budgets.iter().map(|&((times, over), drives)| {
                (Variation::Budget, bot.scaled(times, over), drives)
            });
        let others = self.settings.replays.iter().map(|&other| (Variation::Replay, other, rate));
        let mut measurements = Vec::new();
        for (variation, player, drives) in budgets.filter(|budget| budget.1 != bot).chain(others) {
            self.field.begin(&format!("replaying the mixes with {player}"));
            let (terms, pairs) =
                (Terms { bots: [player; 2], ..self.terms }, self.mixed_pairs(solved, drives));
            let row = trials::rate(
                Claim::DefenseAdvantage,
                Setting::Equilibrium,
                variation,
                terms,
                self.play(terms, &pairs)?,
            );
            measurements.push(Measurement { verdict: last.verdict(row.estimate), ..row });
        }
        Ok(measurements)
    }

    /// Other rules and other players call for other formations, so each game is solved anew.
    fn solve_variations(&mut self) -> Result<Vec<Measurement>, RunError> {
        let Some(work) = self.work.variations else {
            return Ok(Vec::new());
        };
        let (base, bot) = (self.terms, self.settings.bot);
        let weaker = SOLVED_BUDGETS
            .map(|(times, over)| bot.scaled(times, over))
            .into_iter()
            .filter(|&other| other != bot);
        let budgets =
            weaker.map(|other| (Variation::SolvedBudget, Terms { bots: [other; 2], ..base }));
        let readings = other_readings(self.settings)
            .map(|readings| (Variation::Reading, Terms { readings, ..base }));
        let mut measurements = Vec::new();
        for (variation, terms) in budgets.chain(readings) {
            self.field.begin(&format!(
                "solving anew for {} {}",
                terms.bots[0],
                terms.readings.departures()
            ));
            let solved = self.solve(terms, work)?;
            measurements.push(headline(self.measure(&solved, terms, work)?, variation, terms));
            let pairs = self.random_pairs(work.rate, &[terms.readings]);
            measurements.push(trials::rate(
                Claim::DefenseAdvantage,
                Setting::Random,
                variation,
                terms,
                self.play(terms, &pairs)?,
            ));
        }
        Ok(measurements)
    }
}

fn headline(round: Round, variation: Variation, terms: Terms) -> Measurement {
    let row =
        trials::rate(Claim::DefenseAdvantage, Setting::Equilibrium, variation, terms, round.mixes);
    let replies = Some(Side::BOTH.map(|side| round.reply(side).value));
    Measurement { verdict: round.verdict(row.estimate), replies, ..row }
}

/// The study's readings with one changed at a time, as far as its bot can play them and its
/// formations are not fixed by a list.
fn other_readings(settings: &Settings) -> impl Iterator<Item = Readings> {
    fn other<T: PartialEq>(now: T, [first, second]: [T; 2]) -> T {
        if now == first { second } else { first }
    }
    let base = settings.readings;
    let ends = Readings { ends: other(base.ends, [Ends::Flanking, Ends::Anywhere]), ..base };
    let others = [
        Readings {
            touchdown: other(base.touchdown, [Touchdown::Instant, Touchdown::Safe]),
            ..base
        },
        Readings {
            linebacker: other(base.linebacker, [Linebacker::Ordinary, Linebacker::Royal]),
            ..base
        },
        Readings { promotion: other(base.promotion, [Promotion::On, Promotion::Off]), ..base },
    ];
    let all = others.into_iter().chain(settings.formations.is_none().then_some(ends));
    all.filter(|&readings| settings.bot.obstacle(readings).is_none())
}

/// How many drives the study will play. No step's size depends on a result, so a rehearsal on a
/// field that plays nothing counts them exactly.
pub fn planned_drives(settings: &Settings) -> Result<u64, RunError> {
    struct Rehearsal(u64);

    impl Field for Rehearsal {
        fn play(&mut self, _: Terms, pairs: &[Pair]) -> Result<Vec<Gist>, RunError> {
            self.0 += pairs.len() as u64;
            Ok(vec![
                Gist { outcome: Outcome::Stall, plies: 0, engine_fallbacks: 0, identity: 0 };
                pairs.len()
            ])
        }

        fn forecast(&mut self, _: Terms, pairs: &[Pair]) -> Result<Vec<f64>, RunError> {
            Ok(vec![0.0; pairs.len()])
        }

        fn scout(&mut self, _: Terms, scouting: &Scouting<'_>) -> Result<Vec<Formation>, RunError> {
            Ok(scouting.starts[..1].to_vec())
        }
    }

    let mut rehearsal = Rehearsal(0);
    Study::new(&mut rehearsal, settings, settings.effort.work()).conduct()?;
    Ok(rehearsal.0)
}
