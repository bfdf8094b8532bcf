//! Testing someone else's generator through UCI's `go perft`.

mod answer;
mod audit;
mod descent;
mod kind;
mod subject;

pub use audit::{Audit, Examiner, WrongMove};
pub use descent::{Blame, Finding, Flaw};
pub use kind::describe;
pub use subject::Subject;

use super::Overflow;
use crate::uci::EngineError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{failure}\n{advice}")]
    Engine { failure: Box<EngineError>, advice: String },
    #[error(transparent)]
    Overflow(#[from] Overflow),
}
