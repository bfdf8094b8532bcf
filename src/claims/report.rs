//! Audits as people and programs read them: findings, the CSV row and the totals.

use std::fmt;

use serde::Serialize;
use shakmaty::Outcome;

use super::audit::{Audit, AuditStatus, ResultOk, joined};
use super::ending::FinalState;
use super::laws::LawsRange;
use super::timeline::PlyIndex;
use super::{DrawRule, RuleSet};
use crate::output::report::{Text, YesNo};
use crate::output::table::Table;
use crate::output::text::{counted, grouped};
use crate::pgn::{Rule, Severity};

/// Something about a game that its reader should know.
#[derive(Clone, Debug)]
pub struct AuditDiagnostic<'a> {
    pub severity: Severity,
    /// The kind of finding, for programs.
    pub rule: &'static str,
    pub title: String,
    pub reason: &'a str,
}

impl Audit {
    pub fn diagnostics(&self) -> impl Iterator<Item = AuditDiagnostic<'_>> {
        self.of_result().into_iter().chain(self.of_statement())
    }

    fn of_result(&self) -> Option<AuditDiagnostic<'_>> {
        use Severity::{Error, Warning};
        let details = self.details.as_deref()?;
        let recorded = self.recorded.unwrap_or(Outcome::Unknown);
        let (severity, rule, title) = match (self.status, self.result_ok, self.lawful) {
            (AuditStatus::NotCovered, ..) => return None,
            (AuditStatus::Invalid, ..) => {
                let rule = details.fault.map_or(Rule::TooLarge, |(rule, _)| rule);
                (Error, rule.name(), "the main line cannot be replayed".to_owned())
            }
            (_, ResultOk::Yes, _) if !self.needs_arbiter => return None,
            (_, ResultOk::Yes, Some(lawful @ Outcome::Known(_))) => {
                let title = format!("the game is unfinished, but the lawful result is {lawful}");
                (Warning, "unfinished-game", title)
            }
            (_, ResultOk::Yes, _) => {
                let title = "the game is unfinished, but may be declared drawn".to_owned();
                (Warning, "unfinished-game", title)
            }
            (_, ResultOk::Undecided, _) => {
                (Warning, "undecided-result", format!("whether {recorded} can stand is undecided"))
            }
            (_, ResultOk::No, Some(lawful)) if lawful != recorded => {
                let title = format!("{recorded} cannot stand; the lawful result is {lawful}");
                (Error, Rule::WrongResult.name(), title)
            }
            (_, ResultOk::No, _) => {
                (Error, Rule::ResultMismatch.name(), "two results are recorded".to_owned())
            }
        };
        Some(AuditDiagnostic { severity, rule, title, reason: details.reason.as_deref()? })
    }

    fn of_statement(&self) -> Option<AuditDiagnostic<'_>> {
        let (details, name) = (self.details.as_deref()?, self.statement?.rule.name());
        let (severity, rule, state, reason) = match (&details.rebuttal, &details.doubt) {
            (Some(rebuttal), _) => (Severity::Error, "false-claim", "false", rebuttal),
            (None, doubt) => (Severity::Warning, "doubtful-claim", "in doubt", doubt.as_ref()?),
        };
        let title = format!("the stated draw by {name} is {state}");
        Some(AuditDiagnostic { severity, rule, title, reason })
    }
}

/// A game in `--csv`.
#[derive(Debug, Default, Serialize)]
pub struct AuditRow {
    file: Text<String>,
    game: u64,
    line: u64,
    white: Text<String>,
    black: Text<String>,
    date: Text<String>,
    result: Option<&'static str>,
    status: AuditStatus,
    plies: Option<PlyIndex>,
    threefold: Option<PlyIndex>,
    threefold_by_move: Option<PlyIndex>,
    fivefold: Option<PlyIndex>,
    fifty: Option<PlyIndex>,
    fifty_by_move: Option<PlyIndex>,
    seventyfive: Option<PlyIndex>,
    threefold_placement_only: Option<PlyIndex>,
    claim_now: String,
    missed_claim: Option<PlyIndex>,
    stated_claim: Option<DrawRule>,
    stated_claim_ok: Option<YesNo>,
    end: Option<FinalState>,
    dead_from: Option<PlyIndex>,
    laws: String,
    lawful_result: Option<&'static str>,
    result_ok: ResultOk,
    reason: Option<Text<String>>,
    final_fen: Option<String>,
    rules: Option<RuleSet>,
}

impl AuditRow {
    pub fn new(file: &str, game: u64, line: u64, audit: Audit) -> Self {
        let (details, firsts) = (*audit.details.unwrap_or_default(), audit.firsts);
        let reasons = [details.reason, details.rebuttal, details.doubt].into_iter().flatten();
        Self {
            file: Text(file.to_owned()),
            game,
            line,
            white: Text(details.players.white),
            black: Text(details.players.black),
            date: Text(details.date),
            result: audit.recorded.map(Outcome::as_str),
            status: audit.status,
            plies: audit.plies,
            threefold: firsts.threefold,
            threefold_by_move: firsts.threefold_by_move,
            fivefold: firsts.fivefold,
            fifty: firsts.fifty,
            fifty_by_move: firsts.fifty_by_move,
            seventyfive: firsts.seventyfive,
            threefold_placement_only: firsts.threefold_placement_only,
            claim_now: audit.open_claims.names().collect::<Vec<_>>().join(" "),
            missed_claim: audit.missed_claim,
            stated_claim: audit.statement.map(|statement| statement.rule),
            stated_claim_ok: audit.statement.map(|statement| YesNo(statement.is_true)),
            end: audit.end,
            dead_from: details.dead_from,
            laws: details
                .rules
                .and_then(|rules| rules.era)
                .map(LawsRange::names)
                .unwrap_or_default(),
            lawful_result: audit.lawful.map(Outcome::as_str),
            result_ok: audit.result_ok,
            reason: joined(reasons).map(Text),
            final_fen: details.final_fen,
            rules: details.rules.map(|rules| rules.rules),
        }
    }
}

/// A line of the totals: the games that it counts, and how it knows one.
type Category = (&'static str, fn(&Audit) -> bool);

const CATEGORIES: [Category; 9] = [
    ("threefold repetition could be claimed", |audit| {
        audit.firsts.threefold.or(audit.firsts.threefold_by_move).is_some()
    }),
    ("a look-alike came before any true threefold", |audit| {
        audit.firsts.threefold_placement_only != audit.firsts.threefold
    }),
    ("fifty moves could be claimed", |audit| {
        audit.firsts.fifty.or(audit.firsts.fifty_by_move).is_some()
    }),
    ("a position stood five times", |audit| audit.firsts.fivefold.is_some()),
    ("75 moves went by", |audit| audit.firsts.seventyfive.is_some()),
    ("the loser passed up a claim", |audit| audit.missed_claim.is_some()),
    ("the end is checkmate", |audit| audit.end == Some(FinalState::Checkmate)),
    ("the end is stalemate", |audit| audit.end == Some(FinalState::Stalemate)),
    ("the end is a dead position", |audit| {
        matches!(audit.end, Some(FinalState::Insufficient | FinalState::Dead))
    }),
];

/// The closing counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct AuditTotals {
    /// The audited games, by [`ResultOk`].
    results: [u64; 3],
    /// Those that need an arbiter, which are not among `results`.
    unfinished: u64,
    /// The games whose result is flagged under rules that are not their site's.
    pub flagged_online: u64,
    invalid: u64,
    not_covered: u64,
    statements: u64,
    false_statements: u64,
    kinds: [u64; CATEGORIES.len()],
}

impl AuditTotals {
    pub fn add(&mut self, audit: &Audit) {
        match audit.status {
            AuditStatus::Invalid => return self.invalid += 1,
            AuditStatus::NotCovered => return self.not_covered += 1,
            AuditStatus::Audited if audit.needs_arbiter => self.unfinished += 1,
            AuditStatus::Audited => self.results[audit.result_ok as usize] += 1,
        }
        let is_flagged = audit.needs_arbiter || audit.result_ok != ResultOk::Yes;
        let has_other_rules = audit.details.as_ref().is_some_and(|details| details.has_other_rules);
        self.flagged_online += u64::from(is_flagged && has_other_rules);
        self.statements += u64::from(audit.statement.is_some());
        self.false_statements += u64::from(audit.has_false_statement());
        for (count, (_, is_of_kind)) in self.kinds.iter_mut().zip(CATEGORIES) {
            *count += u64::from(is_of_kind(audit));
        }
    }
}

impl fmt::Display for AuditTotals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [stand, fall, undecided] = self.results;
        let audited = stand + fall + undecided + self.unfinished;
        if audited > 0 {
            let mut table = Table::new(&["Games", "in which"], 0..1);
            for (count, (kind, _)) in self.kinds.into_iter().zip(CATEGORIES) {
                table.push([&grouped(count), kind]);
            }
            writeln!(f, "{table}\n")?;
        }
        let games = counted(audited + self.invalid + self.not_covered, "game");
        let verb = if stand == 1 { "stands" } else { "stand" };
        write!(f, "{games}: {} {verb}, {} cannot stand", counted(stand, "result"), grouped(fall))?;
        for (count, what) in [
            (undecided, "undecided"),
            (self.unfinished, "unfinished and for the arbiter to end"),
            (self.invalid, "not replayed"),
            (self.not_covered, "in variants that are not covered"),
        ] {
            if count > 0 {
                write!(f, ", {} {what}", grouped(count))?;
            }
        }
        if self.statements > 0 {
            let (stated, wrong) = (counted(self.statements, "stated claim"), self.false_statements);
            write!(f, "; {stated}, {} false", grouped(wrong))?;
        }
        Ok(())
    }
}
