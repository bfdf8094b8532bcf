//! The answer to a simulation or a match, in words.

use std::io::{self, Write};
use std::path::Path;

use super::Console;
use crate::experiment::{Count, Line, Manifest, Shard, Standing, Summary};
use crate::football::{Readings, Side};
use crate::output::table::{Align, Table};
use crate::output::text::{counted, grouped, percent, printable};
use crate::stats::Estimate;

pub fn print(
    summary: &Summary,
    folder: &Path,
    manifest: &Manifest,
    console: &Console,
) -> io::Result<()> {
    let mut out = console.out();
    let drives = counted(summary.total(Count::drives), "drive");
    let rules = rules(summary.readings);
    if manifest.shard != Shard::WHOLE {
        writeln!(
            out,
            "This is shard {} alone; `linesman merge` joins the shards.",
            manifest.shard
        )?;
    }
    match (&summary.standings, &summary.lines[..]) {
        (_, []) => writeln!(out, "No drives.")?,
        (Some(standings), _) => {
            writeln!(out, "{drives} under {rules}, sides switching after each.\n")?;
            print_match(standings, &mut out)?;
        }
        (None, lines @ [Line { bots: [offense, defense], .. }, ..]) => {
            writeln!(
                out,
                "{drives} under {rules}, {offense} on offense and {defense} on defense.\n"
            )?;
            print_pairings(lines, &mut out)?;
        }
    }
    if let fallbacks @ 1.. = summary.total(|count| count.engine_fallbacks) {
        writeln!(
            out,
            "\nOur own search made {} of {} for the engine, where it held the game to be over.",
            grouped(fallbacks),
            counted(summary.total(|count| count.plies), "move")
        )?;
    }
    let is_random = |line: &Line| line.offense == "random" && line.defense == "random";
    if summary.standings.is_none() && summary.lines.iter().any(is_random) {
        writeln!(out, "\n{RANDOM_FORMATIONS}")?;
    }
    writeln!(out, "\nReports are in {}", printable(&folder.display().to_string()))?;
    summary.doubts().into_iter().for_each(|doubt| console.warning(doubt));
    Ok(())
}

const RANDOM_FORMATIONS: &str = "\
Random formations leave men hanging, which flatters whoever moves first. Next, try
  linesman simulate --offense trips --defense all    for sensible formations
  linesman balance                                   for the game when both sides choose well";

/// The readings in a phrase that names only those that are not the default.
pub fn rules(readings: Readings) -> String {
    match readings.departures() {
        departures if departures.is_empty() => "the default rules".to_owned(),
        departures => departures,
    }
}

fn favoured(rate: Estimate) -> Option<Side> {
    let offense = (rate.low > 0.5).then_some(Side::Offense);
    offense.or((rate.high < 0.5).then_some(Side::Defense))
}

fn edge(rate: Estimate) -> String {
    format!("{:.1} points", (rate.value - 0.5).abs() * 100.0)
}

fn print_pairings(lines: &[Line], out: &mut impl Write) -> io::Result<()> {
    let without_stalls =
        |count: Count| count.rate_without_stalls().map_or("none".to_owned(), percent);
    if let [Line { offense, defense, count, .. }] = lines {
        let rate = count.rate();
        let answer = match favoured(rate) {
            Some(side) => format!("the {side} is favoured by {}", edge(rate)),
            None => "neither side is clearly favoured".to_owned(),
        };
        writeln!(out, "{} against {}: {answer}.", printable(offense), printable(defense))?;
        writeln!(
            out,
            "  Touchdown rate {}, 95% interval {}; {} with stalls left out.",
            percent(rate.value),
            rate.percent_range(),
            without_stalls(*count)
        )?;
        return writeln!(
            out,
            "  {}, {} and {}, in {:.0} plies on average.",
            counted(count.touchdowns, "touchdown"),
            counted(count.tackles, "tackle"),
            counted(count.stalls, "stall"),
            count.plies as f64 / count.drives() as f64
        );
    }
    let mut table = Table::new(&[
        ("offense", Align::Left),
        ("defense", Align::Left),
        ("touchdowns", Align::Right),
        ("95% interval", Align::Right),
        ("without stalls", Align::Right),
        ("favoured", Align::Left),
    ]);
    for Line { offense, defense, count, .. } in lines {
        let rate = count.rate();
        let answer = favoured(rate)
            .map_or("too close to call".to_owned(), |side| format!("{side} by {}", edge(rate)));
        table.push([
            offense,
            defense,
            &percent(rate.value),
            &rate.percent_range(),
            &without_stalls(*count),
            &answer,
        ]);
    }
    writeln!(out, "{table}")
}

fn print_match(standings: &[Standing; 2], out: &mut impl Write) -> io::Result<()> {
    let mut table = Table::new(&[
        ("bot", Align::Left),
        ("score", Align::Right),
        ("touchdowns on offense", Align::Right),
        ("stops on defense", Align::Right),
    ]);
    let record = |won: u64, of: u64| {
        format!("{} of {} ({})", grouped(won), grouped(of), percent(won as f64 / of.max(1) as f64))
    };
    for standing in standings {
        table.push([
            standing.bot.to_string(),
            percent(standing.score.value),
            record(standing.touchdowns, standing.on_offense),
            record(standing.stops, standing.on_defense),
        ]);
    }
    let [first, second] = standings;
    let leader = if second.score.value > first.score.value { second } else { first };
    let Estimate { value, low, high } = leader.elo();
    let answer = if low > 0.0 {
        format!("{} is stronger, by", leader.bot)
    } else {
        format!("Neither is clearly stronger: {} leads by", leader.bot)
    };
    writeln!(out, "{table}\n\n{answer} {value:.0} Elo (95% interval {low:.0} to {high:.0}).")
}
