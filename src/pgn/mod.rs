//! PGN text to games and back.
//!
//! A [`Pipeline`] runs a [`Job`] on every game of some files. A job calls [`replay`] with an
//! [`Observer`], which sees each move played and each flaw found; or [`parse`], for bare tokens.
//! Most games need no more than a [`skim`].

mod board;
mod chunks;
mod export;
pub mod lookup;
mod parser;
mod pipeline;
mod replay;
mod rule;
#[cfg(test)]
pub mod samples;
mod skim;
mod tags;
mod termination;
pub mod text;
mod write;

pub use board::{
    Ending, LeanChess, Leniency, LostRights, Ply, Position, Refusal, however_unreachable, side_name,
};
pub use export::export;
pub use parser::{Flaws, Parsed, Sequel, Source, Tokens, parse};
pub use pipeline::{Content, Item, Job, Pipeline};
pub use replay::{Observer, Replayed, Step, replay};
pub use rule::{Rule, Severity};
pub use skim::{Lookout, Skimmed, skim};
pub use tags::{Tag, Tags};
pub use termination::Termination;
pub use text::words::typed_move;
pub use text::{PieceLetters, Quoted, Span};
pub use write::{ROSTER, Writer};
