//! Why a run could not go on.

use std::io;
use std::path::PathBuf;

use super::manifest::FORMAT;
use crate::bot::OutsideError;

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// The error names its file.
    #[error("{0}; put that right, and the same command carries on")]
    Write(io::Error),
    #[error("cannot read {}: {error}", .path.display())]
    Read { path: PathBuf, error: io::Error },
    #[error(transparent)]
    Engine(#[from] OutsideError),
    #[error("drive {drive} could not be played: {error}")]
    Drive { drive: u64, error: OutsideError },
    #[error(
        "the first move can end the drive whatever is drawn to face `{0}`; name both formations \
         to play it anyway"
    )]
    NoFairDraw(String),

    #[error("another process is using {}; wait for it, or choose another --out", .0.display())]
    Busy(PathBuf),
    #[error("{} is not a run folder: it has no run.json", .0.display())]
    NotARun(PathBuf),
    #[error(
        "{} is not from a run, and would be overwritten; choose another --out, or replace it \
         with --fresh", .0.display()
    )]
    Foreign(PathBuf),
    #[error(
        "{} holds a different run (it differs in {differences}); choose another --out, or \
         replace it with --fresh", .folder.display()
    )]
    DifferentRun { folder: PathBuf, differences: String },
    #[error(
        "{0} was begun by a build whose bots play differently (linesman {version}), so this one \
         cannot carry on; finish it with that build, see what it holds with `linesman report \
         {0}`, or start again with --fresh", .folder.display()
    )]
    DifferentPlay { folder: PathBuf, version: String },
    #[error(
        "{} has format {found}, and this build reads up to {FORMAT}; upgrade linesman",
        .path.display()
    )]
    NewerFormat { path: PathBuf, found: u64 },
    #[error(
        "{} is damaged: {problem}; restore it, or play that run again with --fresh", .path.display()
    )]
    Damaged { path: PathBuf, problem: String },

    #[error("cannot merge: {}", .0.join("\ncannot merge: "))]
    Unmergeable(Vec<String>),
    #[error("the runner `{command}` {problem}")]
    Runner { command: String, problem: String },
    #[error("this batch cannot be played: {0}")]
    Batch(String),
}

/// Not derived, which would make the error its own cause and print it twice.
impl From<io::Error> for RunError {
    fn from(error: io::Error) -> Self {
        Self::Write(error)
    }
}

impl RunError {
    pub fn read(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |error| Self::Read { path: path.into(), error }
    }

    /// For a file that a finished run cannot do without.
    pub fn read_essential(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |error| match error.kind() {
            io::ErrorKind::NotFound => Self::damaged(path, "it is missing"),
            _ => Self::read(path)(error),
        }
    }

    pub fn damaged(path: impl Into<PathBuf>, problem: impl ToString) -> Self {
        Self::Damaged { path: path.into(), problem: problem.to_string() }
    }
}
