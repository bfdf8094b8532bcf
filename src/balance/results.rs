//! What a study found. It is stored as `study.json`, and every report is made from it.

use std::ops::Range;

use serde::{Deserialize, Serialize, Serializer};

use super::bot_drives::CallCounts;
use super::claim::{BalanceClaim, Conclusion, FormationSelection, Measure};
use super::matrix::Evidence;
use super::round::{LadderStep, Round};
use crate::bot::Bot;
use crate::experiment::{OutcomeCounts, Plan};
use crate::football::{NamedFormation, Rules, Side};
use crate::keyword::keyword;
use crate::stats::{Estimate, tied_places};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StudyResults {
    pub bot: Bot,
    pub readings: Rules,
    /// In all, the search's included.
    pub drives: u64,
    #[serde(default)]
    pub calls: CallCounts,
    /// The offenses and the defenses. After a search, each is followed by its mirror image.
    pub pools: [Vec<PoolEntry>; 2],
    /// Offense by offense.
    #[serde(serialize_with = "without_names")]
    pub matrix: Vec<OutcomeCounts>,
    /// What earlier studies saw of the same pairings. It is empty if they saw nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) inherited: Vec<Evidence>,
    /// Empty for a designer's list.
    pub rounds: Vec<Round>,
    /// The final mixes and the best replies to them, in fresh drives.
    pub last: Round,
    /// Where those drives start in `drives.csv`. Formats 1 and 2 do not say.
    #[serde(default)]
    pub first_fresh_drive: Option<u64>,
    /// The weakest bot first. The last rung is the one that everything else describes.
    #[serde(default)]
    pub ladder: Vec<LadderStep>,
    /// The offense's best reply and the defense's.
    pub replies: [NamedFormation; 2],
    /// The offense and the defense that meet under `defense-last`, and under `offense-last`.
    pub shown: [[NamedFormation; 2]; 2],
    /// Claim by claim, each with its main rows first.
    pub measurements: Vec<Measurement>,
}

/// Each count as a list, which takes a fifth of the room. Serde reads a struct in either form.
fn without_names<S: Serializer>(counts: &[OutcomeCounts], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(counts.iter().map(|&count| {
        let OutcomeCounts { touchdowns, tackles, stalls, distinct, plies, engine_fallbacks } =
            count;
        [touchdowns, tackles, stalls, distinct, plies, engine_fallbacks]
    }))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PoolEntry {
    pub named: NamedFormation,
    pub weight: f64,
    /// Only for a designer's list.
    pub rank: Option<ListRank>,
    /// For a formation that is played: the one of the other pool that does best against it, and
    /// their fresh drives. Formats 1 to 3 have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counter: Option<(NamedFormation, OutcomeCounts)>,
}

/// A formation together with its mirror image, if the search added one.
#[derive(Clone, Debug)]
pub struct WeightedFormation<'a> {
    pub entry: &'a PoolEntry,
    pub weight: f64,
    /// In the pool.
    pub places: Range<usize>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ListRank {
    /// Against the other side's mix.
    pub count: OutcomeCounts,
    /// Whether a mix of the side's other formations does clearly better against every opponent.
    pub dominated: bool,
}

/// A formation of a designer's list, in its place.
#[derive(Clone, Copy, Debug)]
pub struct RankedFormation<'a> {
    pub entry: &'a PoolEntry,
    pub rank: ListRank,
    /// Shared by formations that cannot be told apart.
    pub place: usize,
    pub is_tied: bool,
}

impl RankedFormation<'_> {
    /// The matrix alone may condemn a formation by luck, so the fresh drives must agree.
    pub fn is_never_worth_playing(&self) -> bool {
        self.rank.dominated && self.place > 1
    }
}

keyword! {
    /// How a measurement departs from its claim's own test.
    #[derive(Default)]
    pub enum MeasurementKind {
        #[default]
        Main,
        /// The same pairs or mixes, played at another budget.
        Budget,
        /// The same mixes, played by another bot.
        Replay,
        /// The game solved anew at another budget.
        SolvedBudget,
        /// The game solved anew under another reading.
        Reading,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Measurement {
    pub claim: BalanceClaim,
    pub setting: FormationSelection,
    /// The side whose play is varied, for a claim about a style.
    pub side: Option<Side>,
    pub variation: MeasurementKind,
    /// On offense and on defense; in a comparison, those of the arm that the claim is about.
    pub bots: [Bot; 2],
    pub readings: Rules,
    /// Over all arms.
    pub drives: u64,
    pub distinct: u64,
    pub estimate: Estimate,
    pub verdict: Conclusion,
    /// For a game that was solved for this row, the rates of the offense's and the defense's best
    /// replies.
    pub replies: Option<[f64; 2]>,
    /// For a verdict that is open for want of drives, how many would probably settle it.
    #[serde(default)]
    pub drives_needed: Option<u64>,
}

impl StudyResults {
    /// Says what is wrong with results that were read from a file, if no report can be made of them.
    pub(super) fn check(&self) -> Result<(), &'static str> {
        let [offenses, defenses] = &self.pools;
        let pairs_up =
            !self.was_searched() || self.pools.iter().all(|pool| pool.len().is_multiple_of(2));
        if self.matrix.len() != offenses.len() * defenses.len() || !pairs_up {
            return Err("its matrix does not fit its formations");
        }
        let entries = || self.pools.iter().flatten();
        let rungs = self.ladder.iter().map(|rung| &rung.round);
        let mut rounds = self.rounds.iter().chain([&self.last]).chain(rungs);
        let mut counts = self
            .matrix
            .iter()
            .copied()
            .chain(entries().filter_map(|entry| Some(entry.rank?.count)))
            .chain(entries().filter_map(|entry| Some(entry.counter.as_ref()?.1)));
        let is_fraction = |number: f64| (0.0..=1.0).contains(&number);
        let is_possible = |row: &Measurement| {
            let Estimate { value, low, high } = row.estimate;
            let is_rate = row.claim.measure() == Measure::Rate;
            row.distinct <= row.drives
                && row.drives <= Plan::MAX_DRIVES
                && (!is_rate || [value, low, high].into_iter().all(is_fraction))
        };
        let holds = counts.all(OutcomeCounts::is_possible)
            && rounds.all(Round::is_possible)
            && self.inherited.iter().all(|evidence| evidence.0 <= evidence.1)
            && self.calls.wrong <= self.calls.audited
            && entries().all(|entry| is_fraction(entry.weight))
            && self.measurements.iter().all(is_possible);
        holds.then_some(()).ok_or("it has a count or a rate that no study can have")
    }

    /// The touchdown rate when both sides choose as well as they can, at the top rung.
    pub fn headline(&self) -> Estimate {
        self.last.value()
    }

    /// The measurements that rest on far fewer drives than they seem to.
    pub fn repetitive(&self) -> impl Iterator<Item = &Measurement> {
        let rows = self.measurements.iter().filter(|row| row.claim != BalanceClaim::SmallAdvantage);
        rows.filter(|row| row.distinct * 2 < row.drives)
    }

    pub fn was_searched(&self) -> bool {
        !self.rounds.is_empty()
    }

    pub fn pool(&self, side: Side) -> &[PoolEntry] {
        &self.pools[side as usize]
    }

    pub fn cell(&self, offense: usize, defense: usize) -> OutcomeCounts {
        self.matrix[offense * self.pool(Side::Defense).len() + defense]
    }

    /// A side's formations by falling weight.
    pub fn by_weight(&self, side: Side) -> Vec<WeightedFormation<'_>> {
        let size = if self.was_searched() { 2 } else { 1 };
        let starts = (0..).step_by(size);
        let mut weighted = Vec::new();
        for (start, group) in starts.zip(self.pool(side).chunks(size)) {
            let weight = group.iter().map(|entry| entry.weight).sum();
            weighted.push(WeightedFormation {
                entry: &group[0],
                weight,
                places: start..start + size,
            });
        }
        weighted.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        weighted
    }

    /// A side of a designer's list, best first. It is empty after a search.
    pub fn ranking(&self, side: Side) -> Vec<RankedFormation<'_>> {
        let mut ranks: Vec<_> =
            self.pool(side).iter().filter_map(|entry| Some((entry, entry.rank?))).collect();
        let success = |rank: &ListRank| side.success(rank.count.rate().value);
        ranks.sort_by(|a, b| success(&b.1).total_cmp(&success(&a.1)));
        let rates: Vec<_> = ranks.iter().map(|(_, rank)| rank.count.deduplicated_rate()).collect();
        let places = tied_places(&rates);
        let ranked = |((entry, rank), &place)| {
            // Places count from one, so this is the second formation to have it, if any has.
            RankedFormation { entry, rank, place, is_tied: places.get(place) == Some(&place) }
        };
        ranks.into_iter().zip(&places).map(ranked).collect()
    }
}
