//! Checking games: every rule on every game, with a cause and a remedy for each error.

mod checker;
mod draws;
mod findings;
mod numbering;
mod rejects;
mod repair;
mod report;
mod result;
mod tags;

use std::io::{self, Write};

use shakmaty::Outcome;

use self::checker::Checker;
use self::findings::Findings;
pub use self::findings::{Counts, Filter, Finding};
pub use self::rejects::Rejects;
pub use self::report::{Diagnostic, Format, Row, Totals};
use crate::pgn::{self, Job, Parsed, PieceLetters, Sequel, Source};
use crate::spelling::keyword;

keyword! {
    #[derive(Default)]
    pub enum Status {
        #[default]
        Valid,
        Invalid,
        /// Some of its moves could not be played, for a reason that does not make it invalid
        Unchecked,
    }
}

/// The job of validating, and what to prepare besides the findings.
#[derive(Debug, Default)]
pub struct Validation {
    pub filter: Filter,
    pub wants_details: bool,
    pub wants_export: bool,
}

/// What was found in one game.
#[derive(Debug, Default)]
pub struct Verdict {
    pub status: Status,
    /// In the order of the text. There may be fewer than `counts` says.
    pub findings: Vec<Finding>,
    pub counts: Counts,
    pub details: Option<Box<Details>>,
    /// Present only for a valid game.
    pub export: Option<Export>,
}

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

    fn new(source: Source<'_>, length: usize, result: Outcome) -> Self {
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

/// What a report says about a game besides its findings.
#[derive(Debug, Default)]
pub struct Details {
    pub white: String,
    pub black: String,
    pub date: String,
    pub result: &'static str,
    /// As far as the main line could be played.
    pub plies: Option<u32>,
    pub final_fen: Option<String>,
}

impl Verdict {
    /// For a fault that was found without examining a game.
    pub fn of_finding(finding: Finding, filter: &Filter) -> Self {
        let mut findings = Findings::new(filter);
        pgn::Flaws::flaw(&mut findings, finding.rule, finding.span, &finding.message);
        findings.into_verdict()
    }
}

impl Job for Validation {
    type Outcome = Verdict;

    fn examine(&self, source: Source<'_>) -> (Verdict, usize) {
        let mut checker = Checker::new(source.text, Findings::new(&self.filter));
        let mut replayed = pgn::replay(source, &mut checker);
        let (mut findings, start, ending) = checker.finish(source, &mut replayed);
        let game = &replayed.game;
        tags::check(&replayed, &mut findings);
        let result = result::check(&replayed, ending, &mut findings);

        let mut verdict = findings.into_verdict();
        if let Some(start) = &start {
            repair::suggest(source, game.length, start, &mut verdict.findings);
        }
        verdict.details = self.wants_details.then(|| {
            let final_fen = replayed.end.as_ref().map(pgn::Position::fen);
            Box::new(Details { plies: start.map(|_| replayed.plies), final_fen, ..details(game) })
        });
        if self.wants_export && verdict.status == Status::Valid {
            verdict.export = Some(Export::new(source, game.length, result));
        }
        (verdict, game.length)
    }

    fn weight(verdict: &Verdict) -> usize {
        const FINDING: usize = 256;
        let details = verdict.details.as_ref().map(|details| {
            2 * size_of::<Details>()
                + details.white.len()
                + details.black.len()
                + details.date.len()
        });
        let export = match &verdict.export {
            Some(Export::Ready(export)) => export.capacity(),
            Some(Export::Deferred(_)) | None => 0,
        };
        FINDING * verdict.findings.capacity() + details.unwrap_or(0) + export
    }
}

fn details(game: &Parsed<'_>) -> Details {
    Details {
        white: game.tags.text("White"),
        black: game.tags.text("Black"),
        date: game.tags.text("Date"),
        result: game.recorded_result().map_or("", Outcome::as_str),
        ..Details::default()
    }
}

#[cfg(test)]
mod tests;
