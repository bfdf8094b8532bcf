//! Whether the defense has the advantage when both sides choose their formations well, the
//! inventor's other claims, and rules that would be fairer. `docs/balance.md` explains the method.

mod bot_drives;
mod claim;
mod comparison;
mod counter;
mod csv_files;
mod double_oracle;
mod effort;
mod funnel;
mod given_list;
mod halving;
mod matrix;
mod mix;
mod model;
mod published;
mod rebalance;
mod reply;
mod results;
mod round;
mod run;
mod safest;
mod search_log;
mod settings;
mod solved_game;
mod solver;
mod source;
mod study;
mod warm_start;

#[cfg(test)]
mod tests;

pub use bot_drives::StudyProgress;
pub use claim::{BalanceClaim, Conclusion, FormationSelection, Measure};
pub use counter::{CounterFormation, CounterRanking, CounterSearch};
pub use csv_files::counters_csv;
pub use effort::StudyEffort;
pub use published::PublishedStudy;
pub use rebalance::{
    ChoiceOrder, Goal, RebalanceResults, RebalanceSettings, RebalanceVerdict, TriedRules,
};
pub use results::{Measurement, MeasurementKind, RankedFormation, StudyResults, WeightedFormation};
pub use round::{LadderStep, Round, Trend};
pub use settings::StudySettings;
pub use warm_start::WarmStart;
