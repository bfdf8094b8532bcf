//! PGN text to games and back.
//!
//! A [`Pipeline`] runs a [`Job`] on every game of some files. A job has a [`GameReader`] replay
//! the game to an [`Observer`], which sees each move played and each rule broken.

mod chunks;
mod correction;
mod date;
mod drives;
mod export;
mod language;
pub mod lookup;
mod parser;
mod pipeline;
pub mod remote;
mod replay;
mod rule;
#[cfg(test)]
pub mod samples;
mod selection;
mod sequencer;
mod start;
mod tags;
mod termination;
pub mod text;
mod write;

pub use correction::Slips;
pub use date::Date;
pub use drives::{DriveReader, ReadDrive};
pub use export::Annotations;
pub use language::NAME_THE_LETTERS;
pub use parser::{FollowedBy, GameReader, MoveNumber, Parsed, Reporter, Source, TokenSink};
pub use pipeline::{Content, Item, Job, Pipeline};
pub use replay::{Observer, Replayed, Step};
pub use rule::{Rule, Severity, UnknownRule};
pub use selection::{Condition, Selection};
pub use tags::{Tag, Tags};
pub use termination::Termination;
pub use text::moves::typed_move;
pub use text::{BadLetters, PieceLetters, Quoted, Span};
pub use write::{ROSTER, Writer};
