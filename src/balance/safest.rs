//! The search for the safest formation to show to a side that chooses last.

use super::double_oracle::DoubleOracle;
use super::halving::SuccessiveHalving;
use super::mix::Mix;
use super::reply::ReplyScope;
use super::solved_game::SolvedGame;
use super::warm_start::WarmStart;
use crate::experiment::Result;
use crate::football::{Formation, Pair, Rules, Side};

/// How many of the answers to each formation the next one is to withstand.
const THREATS_EACH: usize = 3;

/// A formation that might be shown, with the answers to it, the best first.
struct Leader {
    formation: Formation,
    answers: Vec<Formation>,
}

/// The formations that `earlier` studies showed, and then those of the pool, the safest first. Each
/// comes once, with every answer that is known to it.
fn safest_known(
    first: Side,
    solved: &SolvedGame,
    earlier: &[WarmStart],
    readings: Rules,
) -> Vec<Leader> {
    let of_earlier = earlier.iter().filter_map(|study| study.shown_first(first, readings));
    let of_earlier = of_earlier.map(|[shown, answer]| (shown, vec![answer]));
    let of_pool = solved.matrix.safest(first).into_iter().filter(|each| *each == each.canonical());
    let of_pool = of_pool.map(|shown| (shown, solved.matrix.replies_to(shown)));

    let mut known: Vec<Leader> = Vec::new();
    for (formation, answers) in of_earlier.chain(of_pool) {
        match known.iter_mut().find(|leader| leader.formation.canonical() == formation.canonical())
        {
            Some(leader) if leader.formation == formation => leader.answers.extend(answers),
            Some(mirror) => mirror.answers.extend(answers.iter().map(|each| each.mirrored())),
            None => known.push(Leader { formation, answers }),
        }
    }
    known
}

impl DoubleOracle<'_> {
    /// The formation of `first` that does best when it is shown and then answered, with its answer.
    ///
    /// Half of those that are tried are the safest known. Each of the others is sought among all
    /// formations, to withstand every answer so far.
    pub fn shown_first(
        &mut self,
        first: Side,
        solved: &SolvedGame,
        earlier: &[WarmStart],
    ) -> Result<Pair> {
        let work = self.work;
        let known = safest_known(first, solved, earlier, self.conditions.readings);
        let mut leaders = Vec::new();
        for Leader { formation, answers } in known.iter().cycle().take(work.leaders.div_ceil(2)) {
            leaders.push(self.answered(*formation, answers)?);
        }
        while leaders.len() < work.leaders {
            let threats =
                leaders.iter().flat_map(|leader| leader.answers.iter().take(THREATS_EACH));
            let threats: Vec<Formation> = threats.copied().collect();
            // What beats the other side's own favourites is beaten by fewer of their neighbours.
            let usual = solved.mix(!first).spread(threats.len(), self.rng);
            let against = Mix::evenly(&[&threats[..], &usual].concat());
            // A mirror image is the same formation to a side that sees it.
            let tried =
                leaders.iter().flat_map(|leader| [leader.formation, leader.formation.mirrored()]);
            let tried: Vec<Formation> = tried.collect();
            let next = self.replies(work.reply).best(&against, &tried, ReplyScope::New)?;
            leaders.push(self.answered(next.formations[0], &threats)?);
        }

        // A formation may look safe only because its answer was missed, so the two that look safest
        // have theirs sought again.
        let mut finalists = self.race(leaders, 2)?;
        for Leader { formation, answers } in &mut finalists {
            let answer = self.replies(work.reply).look_again(&Mix::only(*formation), answers)?;
            *answers = vec![answer];
        }
        let winner = &self.race(finalists, 1)?[0];
        Ok(Pair::of(winner.formation, winner.answers[0]))
    }

    /// The `survivors` that do best against their best answers.
    fn race(&mut self, mut leaders: Vec<Leader>, survivors: usize) -> Result<Vec<Leader>> {
        let answers: Vec<Mix> = leaders.iter().map(|leader| Mix::only(leader.answers[0])).collect();
        let mut race =
            SuccessiveHalving::new(leaders.iter().map(|leader| leader.formation).zip(&answers));
        let mut left = leaders.len();
        while left > survivors {
            left = left.div_ceil(2).max(survivors);
            let pairs = race.pairs(self.work.matrix, self.rng);
            race.cut_by_drives(&self.source.play(self.conditions, &pairs)?, left);
        }
        let ranking = race.ranking();
        leaders.sort_by_key(|leader| ranking.iter().position(|&each| each == leader.formation));
        leaders.truncate(survivors);
        Ok(leaders)
    }

    fn answered(&mut self, formation: Formation, known: &[Formation]) -> Result<Leader> {
        let found =
            self.replies(self.work.reply).best(&Mix::only(formation), known, ReplyScope::Any)?;
        Ok(Leader { formation, answers: found.formations })
    }
}
