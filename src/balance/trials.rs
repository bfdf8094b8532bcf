//! Testing the claims that compare ways of playing the same pairs.

use super::claim::{Claim, Measure, Setting};
use super::field::{Field, Terms, cautious_rate};
use super::findings::{Measurement, Variation};
use crate::bot::{Bot, Style};
use crate::experiment::{Count, Gist, RunError};
use crate::football::{Outcome, Pair, Quarterback, Readings, Side};
use crate::stats::{Paired, Scale};

/// A drive against ten times the budget costs over five times as much, so fewer are played.
const COSTLY_SHARE: usize = 2;

/// One list of pairs, and the drives that each arm has played on it. Claims share their arms.
pub struct Trials<'a> {
    field: &'a mut dyn Field,
    base: Terms,
    setting: Setting,
    pairs: Vec<Pair>,
    arms: Vec<(Terms, Vec<Gist>)>,
}

impl<'a> Trials<'a> {
    pub fn new(field: &'a mut dyn Field, base: Terms, setting: Setting, pairs: Vec<Pair>) -> Self {
        Self { field, base, setting, pairs, arms: Vec::new() }
    }

    /// The readings under which a claim's arms are played.
    pub fn readings(base: Readings) -> [Readings; 4] {
        let moving = |first_move| Readings { first_move, ..base };
        let standing = |quarterback| Readings { quarterback, ..base };
        [
            moving(Side::Offense),
            moving(Side::Defense),
            standing(Quarterback::Shotgun),
            standing(Quarterback::UnderCenter),
        ]
    }

    pub fn test(&mut self, claim: Claim) -> Result<Vec<Measurement>, RunError> {
        let base = self.base;
        let [offense_first, defense_first, shotgun, under_center] =
            Self::readings(base.readings).map(|readings| Terms { readings, ..base });
        let with = |side: Side, bot: Bot| {
            let mut terms = base;
            terms.bots[side as usize] = bot;
            terms
        };
        let scaled =
            |side, numerator, denominator| with(side, base.bots[0].scaled(numerator, denominator));
        let styled = |side: Side, style| {
            let bot = |style| {
                base.bots[0].budget().map_or(base.bots[0], |nodes| Bot::Search(style, nodes))
            };
            let mut terms = with(side, bot(style));
            terms.bots[!side as usize] = bot(Style::Search);
            terms
        };
        let (offense, defense) = (Side::Offense, Side::Defense);
        Ok(match claim {
            Claim::DefenseAdvantage => Vec::new(),
            Claim::FirstMove => {
                vec![self.contrast(claim, None, &[(offense_first, 1.0), (defense_first, -1.0)])?]
            }
            Claim::QuarterbackDepth => {
                vec![self.contrast(claim, None, &[(shotgun, 1.0), (under_center, -1.0)])?]
            }
            Claim::GoodDefense => {
                let terms = scaled(defense, 10, 1);
                let fewer = &self.pairs[..self.pairs.len() / COSTLY_SHARE];
                let costly = self.field.play(terms, fewer)?.into_iter().collect();
                let weaker = scaled(offense, 1, 10);
                let cheap = self.arm(weaker)?.into_iter().collect();
                vec![
                    rate(claim, self.setting, Variation::Main, terms, costly),
                    rate(claim, self.setting, Variation::Budget, weaker, cheap),
                ]
            }
            Claim::EasierDefense => {
                // (base - weak offense) - (weak defense - base)
                let arms =
                    [(base, 2.0), (scaled(offense, 1, 10), -1.0), (scaled(defense, 1, 10), -1.0)];
                vec![self.contrast(claim, None, &arms)?]
            }
            Claim::Trading => {
                let mut trading = |side, sign: f64| {
                    self.contrast(
                        claim,
                        Some(side),
                        &[
                            (styled(side, Style::Trader), -sign),
                            (styled(side, Style::Keeper), sign),
                        ],
                    )
                };
                vec![trading(offense, 1.0)?, trading(defense, -1.0)?]
            }
            Claim::Rushing => {
                let arms = [
                    (styled(offense, Style::Rusher), -1.0),
                    (styled(offense, Style::Plodder), 1.0),
                ];
                vec![self.contrast(claim, Some(offense), &arms)?]
            }
        })
    }

    fn arm(&mut self, terms: Terms) -> Result<Vec<Gist>, RunError> {
        if let Some((_, drives)) = self.arms.iter().find(|arm| arm.0 == terms) {
            return Ok(drives.clone());
        }
        let drives = self.field.play(terms, &self.pairs)?;
        self.arms.push((terms, drives.clone()));
        Ok(drives)
    }

    /// A weighted sum of the arms' touchdown rates. The row names the bots of the first arm.
    fn contrast(
        &mut self,
        claim: Claim,
        side: Option<Side>,
        arms: &[(Terms, f64)],
    ) -> Result<Measurement, RunError> {
        let played =
            arms.iter().map(|&(terms, _)| self.arm(terms)).collect::<Result<Vec<_>, _>>()?;
        let mut paired = Paired::new(arms.len());
        for trial in 0..self.pairs.len() {
            paired.add(played.iter().map(|arm| arm[trial].outcome == Outcome::Touchdown));
        }
        let distinct: Vec<u64> =
            played.iter().map(|arm| arm.iter().copied().collect::<Count>().distinct).collect();
        let weights: Vec<f64> = arms.iter().map(|arm| arm.1).collect();
        let scale = if claim.measure() == Measure::LogOdds { Scale::LogOdds } else { Scale::Rate };
        let estimate =
            paired.contrast(&weights, scale, distinct.iter().copied().min().unwrap_or(0));
        Ok(Measurement {
            claim,
            setting: self.setting,
            side,
            variation: Variation::Main,
            bots: arms[0].0.bots,
            readings: self.base.readings,
            drives: paired.trials() * arms.len() as u64,
            distinct: distinct.iter().sum(),
            estimate,
            verdict: claim.verdict(estimate),
            replies: None,
        })
    }
}

/// The measurement of a claim about one touchdown rate.
pub fn rate(
    claim: Claim,
    setting: Setting,
    variation: Variation,
    terms: Terms,
    count: Count,
) -> Measurement {
    let estimate = cautious_rate(count);
    Measurement {
        claim,
        setting,
        side: None,
        variation,
        bots: terms.bots,
        readings: terms.readings,
        drives: count.drives(),
        distinct: count.distinct,
        estimate,
        verdict: claim.verdict(estimate),
        replies: None,
    }
}
