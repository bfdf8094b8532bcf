//! Where a run's positions come from, and the look through them before anything is counted.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Context, bail, ensure};

use super::{Args, fen};
use crate::chess::Variant;
use crate::cli::Console;
use crate::output::text::{counted, grouped};
use crate::perft::suite::{ExpectedCount, LineError, LineProblem, SuiteEntry, SuiteRules};
use crate::perft::vectors::Sampler;
use crate::perft::{self, Depth, Nodes};

const MAX_ERRORS_SHOWN: usize = 10;

/// Positions of one variant.
pub struct SuiteSource {
    pub name: String,
    pub rules: SuiteRules,
    origin: SuiteOrigin,
}

enum SuiteOrigin {
    /// Borrowed if it is built in.
    Text(Cow<'static, str>),
    Random(Sampler, u64),
}

impl SuiteSource {
    pub fn all(args: &Args, console: &Console) -> anyhow::Result<Vec<Self>> {
        let rules = args.rules()?;
        let (name, origin) = match (&args.suite, args.random) {
            (Some(_), _) if args.is_builtin() => return builtin(args, rules),
            (Some(path), _) => read(path, args, console)?,
            (None, count) => {
                let sampler = Sampler::new(rules.variant, args.seed).for_counting();
                ("random".to_owned(), SuiteOrigin::Random(sampler, count.unwrap_or(0)))
            }
        };
        Ok(vec![Self { name, rules, origin }])
    }

    pub fn is_file(&self) -> bool {
        matches!(self.origin, SuiteOrigin::Text(Cow::Owned(_))) && self.name != "-"
    }

    /// Those that can be read, which after a [`survey`](Self::survey) are all.
    pub fn entries(&self) -> Box<dyn Iterator<Item = SuiteEntry> + '_> {
        match &self.origin {
            SuiteOrigin::Text(text) => Box::new(self.rules.entries(text).flatten()),
            SuiteOrigin::Random(sampler, count) => Box::new((0..*count).map(|index| {
                let sample = sampler.sample(index);
                let (position, id) = (sample.end(), Some(sample.theme.to_owned()));
                let (line, fen) = (index as usize + 1, position.to_string());
                SuiteEntry { line, id, fen, position, doubt: None, counts: Vec::new() }
            })),
        }
    }

    /// Refuses a suite with any line that cannot be read or run, and adds the rest to `survey`.
    pub fn survey(&self, args: &Args, survey: &mut SuiteSurvey) -> anyhow::Result<()> {
        let text = match &self.origin {
            SuiteOrigin::Text(text) => text,
            SuiteOrigin::Random(_, count) => {
                (survey.positions, survey.has_work) = (*count, true);
                return Ok(());
            }
        };
        let (file, variant) = (&self.name, self.rules.variant);
        let (mut errors, mut shown) = (0, String::new());
        for entry in self.rules.entries(text) {
            let LineError { line, problem } = match entry {
                Ok(entry) => {
                    survey.add(&entry, args).with_context(|| format!("{file}:{}", entry.line))?;
                    continue;
                }
                Err(error) => error,
            };
            errors += 1;
            if errors <= MAX_ERRORS_SHOWN {
                shown += &format!("\n{file}:{line}: {problem}");
                shown += &match &problem {
                    LineProblem::Fen { error, fen } => fen::remedy(error, fen, variant),
                    LineProblem::NoCounts => ", or test an --engine on the bare FENs".to_owned(),
                    _ => String::new(),
                };
            }
        }
        if errors > MAX_ERRORS_SHOWN {
            shown += &format!("\nand {} more", grouped(errors - MAX_ERRORS_SHOWN));
        }
        let lines = counted(errors as u64, "line");
        ensure!(
            errors == 0,
            "{lines} of {file} cannot be read as {variant}, so nothing was run{shown}"
        );
        Ok(())
    }
}

#[derive(Debug, Default)]
pub struct SuiteSurvey {
    pub positions: u64,
    pub left_out: u64,
    has_work: bool,
    /// The smallest count that only `--max-nodes` leaves out.
    smallest: Option<Nodes>,
}

impl SuiteSurvey {
    fn add(&mut self, entry: &SuiteEntry, args: &Args) -> anyhow::Result<()> {
        self.positions += 1;
        self.has_work |= entry.counts.is_empty();
        for count @ &ExpectedCount { depth, expected, .. } in &entry.counts {
            if !args.runs(count) {
                self.left_out += 1;
                let others = self.smallest.into_iter();
                self.smallest = others.chain(args.runs_depth(depth).then_some(expected)).min();
                continue;
            }
            self.has_work = true;
            if let Some(guess) = perft::hopeless_size(&entry.position, depth)
                && perft::surely_exceeds(guess, expected)
            {
                bail!(
                    "depth {depth} has roughly {guess:.0e} nodes, not {expected}, and would never \
                     finish; correct the depth"
                );
            }
        }
        Ok(())
    }

    pub fn ensure_work(&self) -> anyhow::Result<()> {
        match (self.has_work, self.positions, self.smallest) {
            (true, ..) => Ok(()),
            (_, 0, _) => {
                bail!(
                    "the suite has no counts, so nothing was checked; a line is `FEN ;D1 20 ;D2 400`"
                )
            }
            (.., Some(smallest)) => bail!(
                "--max-nodes leaves out every count, so nothing was checked; raise it to {smallest} or more"
            ),
            _ => bail!(
                "every count is beyond DEPTH, or of depth 0 for an engine, so nothing was checked"
            ),
        }
    }
}

impl Args {
    pub(super) fn is_builtin(&self) -> bool {
        self.suite.as_deref() == Some(Path::new("builtin"))
    }

    pub(super) fn runs(&self, count: &ExpectedCount) -> bool {
        self.runs_depth(count.depth) && self.max_nodes.is_none_or(|limit| count.expected <= limit)
    }

    fn runs_depth(&self, depth: Depth) -> bool {
        // `go perft 0` starts an endless search in Stockfish.
        self.depth.is_none_or(|limit| depth <= limit) && (depth > 0 || !self.has_engine())
    }
}

/// The embedded suites, or those of the variant that was asked for.
fn builtin(args: &Args, rules: SuiteRules) -> anyhow::Result<Vec<SuiteSource>> {
    let is_one_reading = args.variant.is_some_and(|typed| typed != rules.variant);
    let is_wanted = |variant| match (variant, rules.variant) {
        (Variant::Football(_), Variant::Football(_)) if !is_one_reading => true,
        _ => args.variant.is_none() || variant == rules.variant,
    };
    let suites = perft::builtin_suites().into_iter().filter(|suite| is_wanted(suite.2));
    let source = |(name, text, variant): (&str, &'static str, _)| SuiteSource {
        name: name.to_owned(),
        rules: SuiteRules { variant, castling: None, ..rules },
        origin: SuiteOrigin::Text(text.into()),
    };
    let sources: Vec<_> = suites.map(source).collect();
    ensure!(
        !sources.is_empty(),
        "the built-in suite has no counts for these rules; of the rule flags it covers only --touchdown"
    );
    Ok(sources)
}

fn read(path: &Path, args: &Args, console: &Console) -> anyhow::Result<(String, SuiteOrigin)> {
    let name = path.display().to_string();
    let text = args.encoding.read_to_string(path, console);
    let text = text
        .with_context(|| format!("cannot read {name}; --suite takes a file, `-` or `builtin`"))?;
    Ok((name, SuiteOrigin::Text(text.into())))
}
