//! Playing many drives: a plan, the runners that play it, and the folder that keeps the results.

mod batch;
mod error;
mod folder;
mod journal;
mod manifest;
mod merge;
mod plan;
mod record;
mod run;
mod runner;
mod shard;
mod summary;
mod tally;

pub use batch::{Batch, CommandRunner};
pub use error::RunError;
pub use folder::{Folder, Stale, files};
pub use journal::{Journal, Origin};
pub use manifest::{Job, Manifest};
pub use merge::merge;
pub use plan::{Choice, Dealer, EngineChoice, Pairing, Plan, Sides};
pub use record::Record;
pub use run::{carry_out, summarize_saved, write_pgn};
pub use runner::{LocalRunner, Runner};
pub use shard::Shard;
pub use summary::{Line, Standing, Summary, SummaryRow};
pub use tally::{Count, Gist, Tally};
