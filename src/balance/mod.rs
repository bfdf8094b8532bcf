//! Whether the defense has the advantage when both sides choose their formations well, and the
//! inventor's other claims. `docs/balance.md` explains the method.

mod claim;
mod effort;
mod field;
mod findings;
mod listed;
mod live;
mod matrix;
mod mix;
mod notebook;
mod page;
mod reply;
mod reports;
mod scout;
mod search;
mod settings;
mod solver;
mod study;
mod trials;
mod words;

#[cfg(test)]
mod tests;

pub use claim::Claim;
pub use effort::Effort;
pub use findings::{Findings, Variation};
pub use live::{Observer, carry_out, read_findings};
pub use settings::Settings;
pub use study::planned_drives;
