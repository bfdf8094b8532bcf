//! Why an engine's test could not go on.

use crate::chess::Variant;
use crate::perft::Overflow;
use crate::uci::{EngineError, EngineFault};

#[derive(Debug, thiserror::Error)]
pub enum EngineTestError {
    #[error("{0}")]
    NotUci(Box<EngineError>),
    #[error("{failure}{sent}")]
    NoAnswer {
        failure: Box<EngineError>,
        /// A line that says what a UCI engine had been sent.
        sent: String,
    },
    #[error("{engine} does not play {variant}, so it cannot be tested on it: {evidence}")]
    LacksVariant { engine: String, variant: Variant, evidence: String },
    #[error(transparent)]
    Overflow(#[from] Overflow),
}

impl EngineTestError {
    pub fn is_crash(&self) -> bool {
        matches!(self, Self::NoAnswer { failure, .. } if matches!(failure.fault, EngineFault::Exited { .. }))
    }
}
