//! The inventor's claims, and the rule that gives each its verdict.

use crate::spelling::keyword;
use crate::stats::Estimate;

keyword! {
    #[derive(Default)]
    pub enum Claim {
        #[default]
        DefenseAdvantage,
        FirstMove,
        QuarterbackDepth,
        GoodDefense,
        EasierDefense,
        Trading,
        Rushing,
    }

    /// A way of choosing formations.
    #[derive(Default)]
    pub enum Setting {
        /// Both choose blind, and as well as they can.
        #[default]
        Equilibrium,
        /// The offense shows its formation, and the defense answers it.
        DefenseLast,
        OffenseLast,
        Random,
    }

    #[derive(Default)]
    pub enum Measure {
        #[default]
        Rate,
        Difference,
        LogOdds,
    }

    #[derive(Default)]
    pub enum Verdict {
        Supported,
        Refuted,
        #[default]
        Inconclusive,
    }
}

/// The touchdown rate at which neither side has the advantage.
pub const BALANCE: f64 = 0.5;

/// An advantage is small if the rate is within this of balance.
pub const SMALL: f64 = 0.1;

/// Under this touchdown rate, it is hard to score.
const HARD_TO_SCORE: f64 = 0.25;

impl Claim {
    pub fn statement(self) -> &'static str {
        match self {
            Self::DefenseAdvantage => "The defense has the advantage",
            Self::FirstMove => "Moving first is an advantage to the offense",
            Self::QuarterbackDepth => "The quarterback is better off a step back",
            Self::GoodDefense => "It is hard to score on a good defender",
            Self::EasierDefense => "Defense is the easier side to play",
            Self::Trading => "Eager trading is a mistake",
            Self::Rushing => "Hurrying the quarterback is a mistake",
        }
    }

    /// What is measured. A difference is taken the way round that makes the claim's side positive.
    pub fn test(self) -> &'static str {
        match self {
            Self::DefenseAdvantage => "touchdown rate of equal bots, against 50%",
            Self::FirstMove => {
                "rate with the offense moving first, less that with the defense first"
            }
            Self::QuarterbackDepth => "rate from the shotgun, less that from under center",
            Self::GoodDefense => "touchdown rate against ten times the budget, against 25%",
            Self::EasierDefense => {
                "what a tenth of the budget costs the offense, less what it costs the defense"
            }
            Self::Trading => "the side's success as keeper, less that as trader",
            Self::Rushing => "rate as plodder, less that as rusher",
        }
    }

    pub fn measure(self) -> Measure {
        match self {
            Self::DefenseAdvantage | Self::GoodDefense => Measure::Rate,
            Self::EasierDefense => Measure::LogOdds,
            _ => Measure::Difference,
        }
    }

    /// Whether its test varies the bot's budget, or lends that budget to a style.
    pub fn needs_budget(self) -> bool {
        !matches!(self, Self::DefenseAdvantage | Self::FirstMove | Self::QuarterbackDepth)
    }

    /// A claim is settled only by an interval that lies wholly on one side of its line.
    pub fn verdict(self, estimate: Estimate) -> Verdict {
        let (line, if_below, if_above) = match self {
            Self::DefenseAdvantage => (BALANCE, Verdict::Supported, Verdict::Refuted),
            Self::GoodDefense => (HARD_TO_SCORE, Verdict::Supported, Verdict::Refuted),
            _ => (0.0, Verdict::Refuted, Verdict::Supported),
        };
        if estimate.high < line {
            if_below
        } else if estimate.low > line {
            if_above
        } else {
            Verdict::Inconclusive
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_interval_clear_of_the_line_settles_a_claim() {
        for (claim, low, high, verdict) in [
            (Claim::DefenseAdvantage, 0.44, 0.49, Verdict::Supported),
            (Claim::DefenseAdvantage, 0.44, 0.50, Verdict::Inconclusive),
            (Claim::DefenseAdvantage, 0.51, 0.55, Verdict::Refuted),
            (Claim::GoodDefense, 0.26, 0.30, Verdict::Refuted),
            (Claim::GoodDefense, 0.10, 0.20, Verdict::Supported),
            (Claim::Trading, 0.01, 0.05, Verdict::Supported),
            (Claim::EasierDefense, -0.5, -0.1, Verdict::Refuted),
            (Claim::Rushing, -0.01, 0.05, Verdict::Inconclusive),
        ] {
            assert_eq!(claim.verdict(Estimate { value: low, low, high }), verdict, "{claim}");
        }
    }
}
