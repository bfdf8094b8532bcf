//! `linesman rules`.

use std::io::Write;

use super::{Console, ExitStatus};
use crate::output::table::Table;
use crate::output::text::wrapped;
use crate::pgn::Rule;

/// List the rules that `validate` applies, or explain one
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The rule to explain
    rule: Option<Rule>,

    /// Explain every rule, as a page of Markdown
    #[arg(long, conflicts_with = "rule")]
    markdown: bool,
}

const EXAMPLES: &str = "\
Examples:
  linesman rules
  linesman rules illegal-move
  linesman rules --markdown > docs/rules.md";

const WIDTH: usize = 80;

const PREFACE: &str = "\
# Rules

These are the rules of [`linesman validate`](validate.md). An error fails the run. A warning is
shown and does not. A style finding is hidden. `--strict` shows all three and fails on any, and
`--ignore RULE` leaves one out. `linesman rules --markdown` writes this page.";

pub fn run(args: Args, console: &Console) -> anyhow::Result<ExitStatus> {
    let mut out = console.out();
    if let Some(rule) = args.rule {
        writeln!(out, "{rule} ({}): {}.\n", rule.severity(), rule.summary())?;
        writeln!(out, "{}", wrapped(rule.explanation(), WIDTH))?;
    } else if args.markdown {
        writeln!(out, "{PREFACE}")?;
        for rules in Rule::ALL.chunk_by(|a, b| a.severity() == b.severity()) {
            writeln!(out, "\n## Severity: {}", rules[0].severity())?;
            for rule in rules {
                let text = wrapped(&format!("{}. {}", rule.summary(), rule.explanation()), WIDTH);
                writeln!(out, "\n### {rule}\n\n{text}")?;
            }
        }
    } else {
        let mut table = Table::new(&["rule", "severity", "meaning"], 0..0);
        for rule in Rule::ALL {
            table.push([rule.name(), rule.severity().as_ref(), rule.summary()]);
        }
        writeln!(out, "{table}")?;
    }
    Ok(ExitStatus::Success)
}
