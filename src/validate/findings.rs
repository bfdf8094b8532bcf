//! Collecting what is wrong with one game.

use std::fmt::Display;
use std::ops::{AddAssign, Index};

use super::{Status, Verdict};
use crate::pgn::{Flaws, Rule, Severity, Span};

/// A game shows this many findings of each severity. The rest are only counted.
const MOST_SHOWN: u64 = 100;

/// Which rules are reported.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub strict: bool,
    pub ignored: Vec<Rule>,
}

impl Filter {
    #[inline]
    pub fn shows(&self, rule: Rule) -> bool {
        (self.strict || rule.severity() != Severity::Style) && !self.ignored.contains(&rule)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: Rule,
    pub span: Span,
    pub message: String,
    /// A likely cause, or a correction.
    pub notes: Vec<String>,
}

impl Finding {
    pub fn new(rule: Rule, span: Span, message: String) -> Self {
        Self { rule, span, message, notes: Vec::new() }
    }

    /// Whether this is about a move that stopped its line.
    pub fn stops_line(&self) -> bool {
        use Rule::{AmbiguousMove, IllegalMove, MoveAfterEnd, UnreadableMove};
        matches!(self.rule, IllegalMove | AmbiguousMove | UnreadableMove | MoveAfterEnd)
    }
}

/// Findings by severity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts([u64; 3]);

impl Counts {
    pub fn total(self) -> u64 {
        self.0.iter().sum()
    }
}

impl Index<Severity> for Counts {
    type Output = u64;

    fn index(&self, severity: Severity) -> &u64 {
        &self.0[severity as usize]
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.0 = std::array::from_fn(|index| self.0[index] + other.0[index]);
    }
}

#[derive(Debug)]
pub struct Findings<'a> {
    pub filter: &'a Filter,
    list: Vec<Finding>,
    counts: Counts,
    status: Status,
}

impl<'a> Findings<'a> {
    pub fn new(filter: &'a Filter) -> Self {
        Self { filter, list: Vec::new(), counts: Counts::default(), status: Status::Valid }
    }

    /// Returns the finding if it is kept.
    #[cold]
    pub fn add(&mut self, rule: Rule, span: Span, message: &dyn Display) -> Option<&mut Finding> {
        let shown = self.filter.shows(rule);
        // A wrong result is the one kind of error that leaves no move unplayed.
        let leaves_moves = rule.severity() == Severity::Error
            && !matches!(rule, Rule::ResultMismatch | Rule::WrongResult);
        if shown && rule.severity() == Severity::Error && rule != Rule::UnknownVariant {
            self.status = Status::Invalid;
        } else if leaves_moves && self.status == Status::Valid {
            self.status = Status::Unchecked;
        }
        let count = &mut self.counts.0[rule.severity() as usize];
        *count += u64::from(shown);
        if !shown || *count > MOST_SHOWN {
            return None;
        }
        self.list.push(Finding::new(rule, span, message.to_string()));
        self.list.last_mut()
    }

    /// Takes back the findings that turn out to follow from another.
    pub fn withdraw(&mut self, follows: impl Fn(&Finding) -> bool) {
        for finding in self.list.extract_if(.., |finding| follows(finding)) {
            self.counts.0[finding.rule.severity() as usize] -= 1;
        }
    }

    pub fn into_verdict(mut self) -> Verdict {
        self.list.sort_by_key(|finding| finding.span.start);
        let unshown = self.counts.total() - self.list.len() as u64;
        if let Some(last) = self.list.last_mut().filter(|_| unshown > 0) {
            let more = crate::output::text::counted(unshown, "more finding");
            last.notes.push(format!("not shown: {more} in this game"));
        }
        Verdict {
            status: self.status,
            findings: self.list,
            counts: self.counts,
            ..Verdict::default()
        }
    }
}

impl Flaws for Findings<'_> {
    fn flaw(&mut self, rule: Rule, span: Span, message: &dyn Display) {
        self.add(rule, span, message);
    }
}
