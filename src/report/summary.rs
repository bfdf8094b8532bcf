//! The summary of a run or a study, and its text for the terminal. `templates/layout.html` makes a
//! page of the same.

use std::fmt;

use askama::Template;
use askama::filters::HtmlSafe;

use super::figure::{Chart, FormationCard, Gauge, RateBar, abridged};
use super::rules::{describe_rules, rule_changes};
use crate::football::{Rules, Side};
use crate::output::table::Table;
use crate::output::text::{counted, grouped, percent, printable, wrapped};
use crate::stats::Estimate;

/// The columns to which paragraphs are wrapped.
const WIDTH: usize = 96;

/// The most formations of one side's mix that the terminal lists.
const MAX_PLAYS: usize = 3;

#[derive(Debug, Default)]
pub struct Summary {
    pub(super) question: &'static str,
    pub(super) answer: String,
    pub(super) drives: u64,
    pub(super) rules: Rules,
    /// As in `search:1000 on both sides`.
    pub(super) players: String,
    pub(super) gauge: Option<Gauge>,
    /// What the answer rests on.
    pub(super) evidence: Vec<Block>,
    /// Each has a heading, which only the page shows.
    pub(super) sections: Vec<(&'static str, Vec<Block>)>,
    /// Reasons to doubt the answer, each with its remedy.
    pub caveats: Vec<String>,
}

/// It displays as a part of a page.
#[derive(Debug, Template)]
#[template(path = "parts/block.html", whitespace = "minimize")]
pub enum Block {
    Text(String),
    /// One that can be run as it stands.
    Command(String),
    /// Its titles and its rows.
    Table(Vec<&'static str>, Vec<Vec<Cell>>),
    /// With its caption. The terminal leaves it out.
    Chart(Chart, &'static str),
    /// The offense's mix and the defense's.
    Mixes([Vec<FormationCard>; 2]),
}

#[derive(Debug)]
pub enum Cell {
    Text(String),
    Number(String),
    /// A touchdown rate with its interval.
    Rate(Estimate),
}

impl HtmlSafe for Block {}

impl Block {
    pub fn table<const N: usize>(
        titles: [&'static str; N],
        rows: impl IntoIterator<Item = [Cell; N]>,
    ) -> Self {
        Self::Table(titles.into(), rows.into_iter().map(Vec::from).collect())
    }

    fn text(&self) -> Option<String> {
        Some(match self {
            Self::Text(text) => wrapped(&printable(text), WIDTH),
            Self::Command(command) => format!("  {}", printable(command)),
            Self::Table(titles, rows) => aligned(titles, rows)?.to_string(),
            Self::Chart(..) => return None,
            Self::Mixes(mixes) => {
                let mut table = Table::new(&["best formations", "weight", "pieces"], 1..2);
                for play in mixes.iter().flat_map(|mix| mix.iter().take(MAX_PLAYS)) {
                    table.push([&play.name, &percent(play.weight), &play.pieces]);
                }
                let rest = mixes.iter().map(|mix| mix.len().saturating_sub(MAX_PLAYS)).sum();
                match rest {
                    0_usize => table.to_string(),
                    _ => format!(
                        "{table}\nThe rest of the weight is on {rest} more, in equilibrium.csv."
                    ),
                }
            }
        })
    }
}

impl Cell {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub fn percent(fraction: f64) -> Self {
        Self::Number(percent(fraction))
    }

    /// A rate's interval has a column of its own.
    fn columns(&self) -> Vec<String> {
        match self {
            Self::Text(text) | Self::Number(text) => vec![text.clone()],
            Self::Rate(rate) => vec![percent(rate.value), rate.percent_range()],
        }
    }
}

/// Absent if there are no rows. A table's figures stand side by side.
fn aligned(titles: &[&str], rows: &[Vec<Cell>]) -> Option<Table> {
    let (mut heading, mut figures) = (Vec::new(), 0..0);
    for (&title, cell) in titles.iter().zip(rows.first()?) {
        let column = heading.len();
        heading.extend([title, "95% interval"].into_iter().take(cell.columns().len()));
        if !matches!(cell, Cell::Text(_)) {
            figures = if figures.is_empty() { column } else { figures.start }..heading.len();
        }
    }
    let mut table = Table::new(&heading, figures);
    rows.iter().for_each(|row| table.push(row.iter().flat_map(Cell::columns)));
    Some(table)
}

impl Summary {
    /// For the head of the page, which spells the rules out.
    pub(super) fn setting(&self) -> String {
        let changes = rule_changes(self.rules, Rules::default()).join(" ");
        let unchanged = "The rules can be read in several ways, and this is the default reading.";
        let rules = if changes.is_empty() { unchanged } else { &changes };
        format!("{}, with {}. {rules}", counted(self.drives, "drive"), self.players)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (drives, rules) = (counted(self.drives, "drive"), describe_rules(self.rules));
        writeln!(f, "{drives} under {rules}, {}.\n", self.players)?;
        writeln!(f, "{}\n{}", self.question, printable(&self.answer))?;
        let blocks =
            self.evidence.iter().chain(self.sections.iter().flat_map(|section| &section.1));
        blocks.filter_map(Block::text).try_for_each(|text| writeln!(f, "\n{text}"))
    }
}
