//! The counts that were held against expected ones, in each format.

use std::io::{self, Write};
use std::time::Duration;

use anstream::adapter::strip_str;
use serde::Serialize;

use super::causes::{Cause, Causes};
use super::{PerftOutputs, bug};
use crate::cli::ExitStatus;
use crate::cli::destination::Destination;
use crate::cli::repository::RepositoryPaths;
use crate::output::annotation::{Annotation, Severity, write_json_line};
use crate::output::junit::{self, TestCase, TestSuite};
use crate::output::report::{Report, Text, YesNo};
use crate::output::text::{counted, grouped};
use crate::perft::{Depth, Nodes};
use crate::validate::Format;

/// A JUnit suite is held until it is whole, so a longer one is written in parts.
const MAX_JUNIT_CASES: u64 = 10_000;

/// How a report names the generator of an engine or a script.
pub const ENGINE: &str = "engine";

/// One count, as JSON has it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CheckedCount<'a> {
    pub file: Option<&'a str>,
    pub line: Option<usize>,
    pub id: Option<&'a str>,
    pub fen: &'a str,
    pub variant: String,
    pub generator: &'static str,
    pub depth: Depth,
    pub expected: Nodes,
    pub nodes: Nodes,
    #[serde(flatten)]
    pub timing: Timing,
    /// What is wrong, if anything is.
    pub message: Option<String>,
    /// Whether `file` is one of the user's.
    #[serde(skip)]
    pub is_in_file: bool,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Timing {
    pub seconds: f64,
    pub nodes_per_second: Nodes,
}

impl Timing {
    pub fn new(nodes: Nodes, time: Duration) -> Self {
        let seconds = time.as_secs_f64();
        Self { seconds, nodes_per_second: (nodes as f64 / seconds.max(1e-6)) as Nodes }
    }
}

#[derive(Debug, Default, Serialize)]
struct CheckRow {
    line: Option<usize>,
    fen: Text<String>,
    depth: Depth,
    expected: Nodes,
    nodes: Nodes,
    ok: YesNo,
    id: Option<Text<String>>,
    file: Option<Text<String>>,
    variant: String,
    generator: &'static str,
    cause: Option<String>,
}

pub struct CheckLog {
    /// For people. It is a sink in the other formats.
    pub text: Box<dyn Write>,
    out: Box<dyn Write>,
    format: Format,
    csv: Option<Report<Destination, CheckRow>>,
    junit: TestSuite,
    repository: RepositoryPaths,
    pub causes: Causes,
    pub counts: u64,
    pub mismatches: u64,
    pub nodes: Nodes,
    seconds: f64,
}

impl CheckLog {
    pub fn new(PerftOutputs { text, mut out, format, csv }: PerftOutputs) -> io::Result<Self> {
        if format == Format::Junit {
            out.write_all(junit::START.as_bytes())?;
        }
        Ok(Self {
            text,
            out,
            format,
            csv: csv.map(Report::new).transpose()?,
            junit: TestSuite::new("perft"),
            repository: RepositoryPaths::default(),
            causes: Causes::default(),
            counts: 0,
            mismatches: 0,
            nodes: 0,
            seconds: 0.0,
        })
    }

    pub fn record(&mut self, count: &CheckedCount, cause: Option<usize>) -> io::Result<()> {
        let CheckedCount { file, line, id, fen, depth, expected, nodes, generator, .. } = *count;
        let ok = count.message.is_none();
        self.counts += 1;
        self.mismatches += u64::from(!ok);
        self.nodes = self.nodes.saturating_add(nodes);
        self.seconds += count.timing.seconds;
        let mut place = || {
            let file =
                file.filter(|_| count.is_in_file).map_or("", |file| self.repository.of(file));
            (file.to_owned(), line.unwrap_or(0) as u64)
        };
        let cause = cause.map(|index| &mut self.causes.all[index]).map(|cause| {
            cause.mismatches += 1;
            if let (1, Some(file), Some(line)) = (cause.mismatches, file, line) {
                (cause.first, cause.place) = (format!(", first at {file}:{line}"), place());
            }
            &*cause
        });
        match (self.format, &count.message) {
            (Format::Json, _) => {
                let fault = cause.map(|cause| bug::BugSummary::of(&cause.example));
                let cause = cause.map(|cause| cause.name.as_str());
                write_json_line(&CountLine { count, ok, cause, fault }, &mut self.out)?;
            }
            (Format::Junit, message) => {
                let suite = file.unwrap_or("perft");
                if self.junit.name != suite || self.junit.tests == MAX_JUNIT_CASES {
                    end_suite(&mut self.junit, suite, &mut self.out)?;
                }
                let at = line.map(|line| format!("line {line}, ")).unwrap_or_default();
                let kind = cause.map_or("mismatch", |cause| &cause.name);
                let speed = grouped(count.timing.nodes_per_second);
                self.junit.add(TestCase {
                    name: &format!("{at}depth {depth}, {generator}: {}", id.unwrap_or(fen)),
                    seconds: Some(count.timing.seconds),
                    failure: message.as_deref().map(|message| (kind, message)),
                    text: &match cause {
                        Some(cause) => {
                            strip_str(&bug::Explanation(&cause.example).to_string()).to_string()
                        }
                        None if ok => format!("{speed} nodes a second"),
                        None => fen.to_owned(),
                    },
                });
            }
            (Format::Github, Some(message)) if cause.is_none() => {
                annotate(&place(), &format!("depth {depth} of {fen}: {message}"), &mut self.out)?;
            }
            _ => {}
        }
        let Some(csv) = &mut self.csv else { return Ok(()) };
        let text = |text: &str| Text(text.to_owned());
        csv.push(&CheckRow {
            line,
            fen: text(fen),
            depth,
            expected,
            nodes,
            ok: YesNo(ok),
            id: id.map(text),
            file: file.map(text),
            variant: count.variant.clone(),
            generator,
            cause: cause.map(|cause| cause.name.clone()),
        })
    }

    /// The speed of whatever made the counts.
    pub fn timing(&self) -> Timing {
        Timing::new(self.nodes, Duration::from_secs_f64(self.seconds))
    }

    /// Ends the format's document even if the run was cut short, and the report only if it was not.
    pub fn finish(mut self, run: anyhow::Result<()>) -> anyhow::Result<ExitStatus> {
        if self.format == Format::Junit {
            if let Err(error) = &run {
                self.junit.fail("the run", "unfinished", &format!("{error:#}"));
            }
            end_suite(&mut self.junit, "", &mut self.out)?;
            self.out.write_all(junit::END.as_bytes())?;
        } else if self.format == Format::Github {
            for Cause { name, example, mismatches, place, .. } in &self.causes.all {
                let (mismatches, summary) =
                    (counted(*mismatches, "mismatch"), bug::BugSummary::of(example));
                annotate(place, &format!("{name} ({mismatches}); {summary}"), &mut self.out)?;
            }
            let (counts, speed) =
                (counted(self.counts, "count"), grouped(self.timing().nodes_per_second));
            let mismatches = counted(self.mismatches, "mismatch");
            writeln!(self.out, "{counts}, {mismatches}; {speed} nodes a second")?;
        }
        run?;
        if let Some(csv) = self.csv {
            csv.finish()?.finish()?;
        }
        Ok(ExitStatus::findings_if(self.mismatches > 0))
    }
}

#[derive(Serialize)]
struct CountLine<'a> {
    #[serde(flatten)]
    count: &'a CheckedCount<'a>,
    ok: bool,
    cause: Option<&'a str>,
    fault: Option<bug::BugSummary<'a>>,
}

fn end_suite(suite: &mut TestSuite, next: &str, out: &mut impl Write) -> io::Result<()> {
    let ended = std::mem::replace(suite, TestSuite::new(next));
    if ended.tests == 0 { Ok(()) } else { write!(out, "{ended}") }
}

fn annotate((file, line): &(String, u64), message: &str, out: &mut impl Write) -> io::Result<()> {
    let (line, severity) = (*line, Severity::Error);
    Annotation { file, game: None, line, column: 1, severity, rule: "perft", message }
        .write_github(out)
}
