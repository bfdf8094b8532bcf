//! A valid game on its way to `--export`.

use std::io::{self, Write};

use shakmaty::Outcome;

use crate::pgn::{self, PieceLetters, Sequel, Source};

/// A game in the export format.
#[derive(Debug)]
pub enum Export {
    Ready(String),
    /// An export can be several times as long as its game, so a long one is never held in memory.
    Deferred(Outcome),
}

impl Export {
    /// The longest game whose export is prepared by a worker.
    const MOST_READY_BYTES: usize = 1 << 18;

    pub(super) fn new(source: Source<'_>, length: usize, result: Outcome) -> Self {
        if length > Self::MOST_READY_BYTES {
            return Self::Deferred(result);
        }
        Self::Ready(pgn::export(source, result).to_string())
    }

    /// Writes it, given the game's own text and the letters that it was validated with.
    pub fn write(
        &self,
        text: &[u8],
        letters: &PieceLetters,
        out: &mut impl Write,
    ) -> io::Result<()> {
        match self {
            Self::Ready(export) => out.write_all(export.as_bytes()),
            Self::Deferred(result) => {
                let source = Source { text, sequel: &Sequel::MoreGames, letters };
                write!(out, "{}", pgn::export(source, *result))
            }
        }
    }
}
