//! Draw claims and lawful results, by the FIDE Laws of Chess.
//!
//! [`rule`] hears one claim, and an [`Auditor`] goes through a whole game. Both follow the main
//! line with a `Timeline`, which knows when each draw rule first held.

mod audit;
mod ending;
mod evidence;
mod history;
mod laws;
mod main_line;
mod players;
mod report;
mod rules;
mod ruling;
mod scoresheet;
mod sign;
mod solver;
mod stated;
mod timeline;
mod verdict;

pub use self::audit::{Audit, Auditor};
pub use self::laws::{Laws, LawsChoice};
pub use self::main_line::Obstacle;
pub use self::players::Players;
pub use self::report::{Row, Totals};
pub use self::rules::{Claim, DrawRule, SEVENTY_FIVE_MOVES};
pub use self::ruling::{Decision, Request, RequestError, Ruling, rule};
pub use self::scoresheet::Turn;
pub use self::solver::Effort;
pub use self::timeline::Timeline;

#[cfg(test)]
mod tests;
