//! Whether the defense has the advantage when both sides choose their formations well, the
//! inventor's other claims, and rules that would be fairer. `docs/balance.md` explains the method.

mod claim;
mod comparison;
mod counter;
mod double_oracle;
mod effort;
mod game;
mod given_list;
mod halving;
mod matrix;
mod mix;
mod model;
mod page;
mod prose;
mod published;
pub mod rebalance;
mod reply;
mod reports;
mod results;
mod round;
mod run;
mod search_log;
mod settings;
mod solved_game;
mod solver;
mod source;
mod study;

#[cfg(test)]
mod tests;

pub use claim::BalanceClaim;
pub use counter::{CounterFormation, CounterSearch};
pub use effort::StudyEffort;
pub use game::StudyProgress;
pub use page::page;
pub use results::{Measurement, StudyResults, Variation};
pub use run::{read_results, run_study};
pub use settings::Settings;
pub use study::planned_drives;
