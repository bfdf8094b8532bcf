//! Checking games: every rule on every game, with a cause and a remedy for each error.

mod checker;
mod draws;
mod export;
mod findings;
mod numbering;
mod rejects;
mod repair;
mod report;
mod result;
mod screen;
mod tags;

use shakmaty::Outcome;

use self::checker::Checker;
use self::export::Export;
use self::findings::Findings;
pub use self::findings::{Counts, Filter, Finding};
pub use self::rejects::Rejects;
pub use self::report::{Diagnostic, Format, Row, Totals};
use self::screen::Screen;
use crate::pgn::{self, Ending, Job, Parsed, Position, Replayed, Skimmed, Source};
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

/// How a main line that could be played to its end leaves the game.
#[derive(Debug)]
struct Finish {
    plies: u32,
    ending: Option<Ending>,
    is_drive: bool,
}

impl Validation {
    /// The verdict on a game whose moves the screen passes.
    fn wave_through(&self, source: Source<'_>) -> Option<(Verdict, usize)> {
        let Skimmed { game, plies, end } = pgn::skim(source, &mut Screen::new(&self.filter))?;
        let position = || end.to_chess().map(Position::Chess);
        let ending = if end.king_can_move() { None } else { position()?.ending() };
        let finish = Finish { plies, ending, is_drive: false };
        let mut verdict = self.conclude(source, &game, Some(finish), Findings::new(&self.filter));
        if self.wants_details {
            verdict.details = Some(details(&game, Some(plies), Some(&position()?)));
        }
        Some((verdict, game.length))
    }

    /// Replays a game with every check, and explains each fault.
    fn scrutinise(&self, source: Source<'_>) -> (Verdict, usize) {
        let mut checker = Checker::new(source.text, Findings::new(&self.filter));
        let mut replayed = pgn::replay(source, &mut checker);
        let (findings, start, ending) = checker.finish(source, &mut replayed);
        let Replayed { game, plies, end } = replayed;
        let is_drive = matches!(end, Some(Position::Football(..)));
        let finish = end.is_some().then_some(Finish { plies, ending, is_drive });
        let mut verdict = self.conclude(source, &game, finish, findings);
        if let Some(start) = &start {
            repair::suggest(source, game.length, start, &mut verdict.findings);
        }
        if self.wants_details {
            verdict.details = Some(details(&game, start.map(|_| plies), end.as_ref()));
        }
        (verdict, game.length)
    }

    /// Adds the checks on tags and result to the `findings` about the moves.
    fn conclude(
        &self,
        source: Source<'_>,
        game: &Parsed<'_>,
        finish: Option<Finish>,
        mut findings: Findings<'_>,
    ) -> Verdict {
        tags::check(&game.tags, finish.as_ref(), &mut findings);
        let result = result::check(game, finish.as_ref(), &mut findings);
        let mut verdict = findings.into_verdict();
        if self.wants_export && verdict.status == Status::Valid {
            verdict.export = Some(Export::new(source, game.length, result));
        }
        verdict
    }
}

impl Job for Validation {
    type Outcome = Verdict;

    fn examine(&self, source: Source<'_>) -> (Verdict, usize) {
        self.wave_through(source).unwrap_or_else(|| self.scrutinise(source))
    }

    fn tells_of_damage(verdict: &Verdict) -> bool {
        verdict.findings.iter().any(|finding| finding.rule == pgn::Rule::DamagedArchive)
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

fn details(game: &Parsed<'_>, plies: Option<u32>, end: Option<&Position>) -> Box<Details> {
    Box::new(Details {
        white: game.tags.text("White"),
        black: game.tags.text("Black"),
        date: game.tags.text("Date"),
        result: game.recorded_result().map_or("", Outcome::as_str),
        plies,
        final_fen: end.map(Position::fen),
    })
}

#[cfg(test)]
mod tests;
