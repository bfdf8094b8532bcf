//! The whole method on made-up games whose answers are known.

use rayon::prelude::*;
use strum::VariantArray;

use super::effort::{ReplyWork, SearchWork, Workload};
use super::source::{DriveConfig, DriveSource};
use super::study::Study;
use super::*;
use crate::bot::{Bot, Style};
use crate::experiment::{DriveResult, OutcomeCounts, Result, ScoredCandidate, Scouting};
use crate::football::{Formation, NamedFormation, Outcome, Pair, Playbook, Rules, Side};
use crate::random::{Rng, Seed};
use crate::stats::Estimate;

/// The touchdown rate when both sides play their planted formations.
const PLANTED_VALUE: f64 = 0.45;

/// Enough to find fair formations, and far too little to find the best.
pub const LITTLE_SEARCH: SearchWork = SearchWork {
    warm_up: 0,
    rounds: 3,
    reply: ReplyWork { screen: false, climbs: 4, steps: 60, plies: 100, drives: 16 },
    matrix: 60,
    checkpoint: 10,
    pool: 4,
    leaders: 2,
    headline: 300,
    bound: 300,
};

/// A game of coin tosses, whose bias is `truth`.
pub struct CoinTosses<F> {
    truth: F,
    rng: Rng,
    drives: u64,
    /// Whether every drive of a pair is the same drive.
    repetitive: bool,
}

impl<F: Fn(DriveConfig, Pair) -> f64> CoinTosses<F> {
    pub fn new(truth: F, seed: u64) -> Self {
        Self { truth, rng: Seed(seed).for_purpose("tosses").rng(0), drives: 0, repetitive: false }
    }

    fn guess(&mut self, conditions: DriveConfig, pair: Pair) -> f64 {
        (self.truth)(conditions, pair) + (self.rng.fraction() - 0.5) * 0.02
    }
}

impl<F: Fn(DriveConfig, Pair) -> f64> DriveSource for CoinTosses<F> {
    fn play(&mut self, conditions: DriveConfig, pairs: &[Pair]) -> Result<Vec<DriveResult>> {
        let toss = |&pair: &Pair| {
            self.drives += 1;
            let scored = self.rng.fraction() < (self.truth)(conditions, pair);
            let outcome = if scored { Outcome::Touchdown } else { Outcome::Tackle };
            let identity = if self.repetitive { u64::from(scored) } else { self.drives };
            DriveResult { outcome, plies: 1, engine_fallbacks: 0, identity }
        };
        Ok(pairs.iter().map(toss).collect())
    }

    fn scout(&mut self, scouting: &Scouting) -> Result<Vec<ScoredCandidate>> {
        let conditions =
            DriveConfig::new(Bot::Search(Style::Search, scouting.nodes), scouting.readings);
        let space = &scouting.space();
        let scout = |number| scouting.scout(space, number, |pair, _| self.guess(conditions, pair));
        Ok(scouting.numbers().map(scout).collect())
    }
}

fn planted() -> [Formation; 2] {
    ["Kd2 Ra4 Rh4 Bg1 Na2 Nf3 b4 c4 d4 e4 f4", "Kh8 Ra6 Rg5 Bb8 Nc7 Nf6 b5 c5 d5 e5 f5"]
        .map(|list| Formation::parse(list, None, Rules::default()).unwrap())
}

/// Each man that stands as in the planted formation, or as in its mirror image, helps its side.
fn planted_game() -> impl Fn(DriveConfig, Pair) -> f64 + Copy {
    let targets = planted().map(|target| {
        [target, target.mirrored()].map(|each| {
            let mut roles = [None; 64];
            each.men().for_each(|(role, square)| roles[square as usize] = Some(role));
            roles
        })
    });
    move |_, pair| {
        let [offense, defense] = [pair.offense, pair.defense].map(|formation| {
            let misplaced = |roles: &[_; 64]| {
                formation
                    .men()
                    .filter(|&(role, square)| roles[square as usize] != Some(role))
                    .count()
            };
            targets[formation.side() as usize].iter().map(misplaced).min().unwrap() as f64
        });
        1.0 / (1.0 + (1.0 / PLANTED_VALUE - 1.0) * (0.5 * (offense - defense)).exp())
    }
}

fn settings(seed: u64, effort: StudyEffort, claims: &[BalanceClaim]) -> StudySettings {
    StudySettings {
        method: StudySettings::METHOD,
        seed: Seed(seed),
        readings: Rules::default(),
        bot: Bot::default(),
        lower_rungs: Vec::new(),
        engine: None,
        effort,
        claims: claims.to_vec(),
        formations: None,
        from: None,
        published: None,
        replays: Vec::new(),
    }
}

fn run(source: &mut dyn DriveSource, settings: &StudySettings) -> StudyResults {
    let work = settings.effort.work();
    let search =
        SearchWork { headline: work.search.headline, bound: work.search.bound, ..LITTLE_SEARCH };
    Study::new(source, settings, Workload { search, ..work }).run().unwrap()
}

fn headline_verdicts(results: &StudyResults) -> [Conclusion; 2] {
    BalanceClaim::HEADLINE.map(|claim| claim.verdict(results.headline()))
}

fn listing(count: usize) -> Option<[Vec<NamedFormation>; 2]> {
    Some(Side::BOTH.map(|side| Playbook::built_in().of(side).take(count).cloned().collect()))
}

#[test]
fn the_search_finds_the_planted_formations_and_the_value() {
    let (settings, work) = (settings(1, StudyEffort::Standard, &[]), StudyEffort::Standard.work());
    let work =
        Workload { search: SearchWork { headline: 20_000, bound: 20_000, ..work.search }, ..work };
    let results =
        Study::new(&mut CoinTosses::new(planted_game(), 1), &settings, work).run().unwrap();
    for target in planted() {
        let favourite = &results.by_weight(target.side())[0];
        assert_eq!(favourite.entry.named.formation, target.canonical());
    }
    assert!((results.last.rate().value - PLANTED_VALUE).abs() < 0.03, "{}", results.last.rate());
    let headline = results.headline();
    assert!(headline.covers(PLANTED_VALUE), "{headline}");
    assert_eq!(
        headline_verdicts(&results),
        [Conclusion::Supported; 2],
        "{headline} is a small advantage"
    );
}

/// How many of 100 studies hold the value in their headline's interval, and how many in that of
/// their last sample alone.
fn coverage(
    truth: impl Fn(DriveConfig, Pair) -> f64 + Copy + Sync,
    value: f64,
    formations: Option<[Vec<NamedFormation>; 2]>,
) -> [usize; 2] {
    let reply = ReplyWork { steps: 150, ..LITTLE_SEARCH.reply };
    let search = SearchWork { rounds: 2, reply, leaders: 1, headline: 1_000, ..LITTLE_SEARCH };
    let work = Workload {
        search,
        rate: 1,
        counters: 1,
        listed: 600,
        comparison: 1,
        replays: &[],
        ..StudyEffort::Quick.work()
    };
    let study = |seed| {
        let settings = StudySettings {
            formations: formations.clone(),
            ..settings(seed, StudyEffort::Quick, &[])
        };
        Study::new(&mut CoinTosses::new(truth, seed), &settings, work).run().unwrap().last
    };
    let rounds: Vec<Round> = (0..100).into_par_iter().map(study).collect();
    [Round::value, Round::rate]
        .map(|of| rounds.iter().filter(|round| of(round).covers(value)).count())
}

#[test]
fn intervals_cover_the_value_though_the_search_falls_short() {
    let [bounded, sampled] = coverage(planted_game(), PLANTED_VALUE, None);
    assert!(bounded >= 95 && sampled < 90, "{bounded} and {sampled}");
}

#[test]
fn intervals_cover_the_value_of_a_list_whose_mixes_are_noisy() {
    // Each of four offenses beats one of four defenses, and the others are worse than those.
    let lists = listing(6).unwrap();
    let truth = |_, pair: Pair| {
        let place = |formation: Formation| {
            lists[formation.side() as usize].iter().position(|named| named.formation == formation)
        };
        match (place(pair.offense), place(pair.defense)) {
            (Some(o @ ..4), Some(d)) if o == d => 0.6,
            (Some(..4), Some(..4)) => 0.2,
            (Some(..4), _) => 0.45,
            (_, Some(..4)) => 0.15,
            _ => 0.3,
        }
    };
    let [bounded, _] = coverage(truth, 0.3, listing(6));
    assert!(bounded >= 95, "{bounded}");
}

#[test]
fn a_ladder_solves_each_budget_anew_and_says_whether_it_has_levelled_off() {
    for (rates, trend) in [([0.4, 0.3, 0.2], Trend::Falling), ([0.4, 0.2, 0.2], Trend::Level)] {
        let bots = [10, 3, 1].map(|divisor| Bot::default().scaled(1, divisor));
        let truth = |conditions: DriveConfig, _| {
            rates[bots.iter().position(|&bot| bot == conditions.bots[0]).unwrap_or(0)]
        };
        let settings = StudySettings {
            lower_rungs: bots[..2].to_vec(),
            ..settings(7, StudyEffort::Standard, &[])
        };
        let results = run(&mut CoinTosses::new(truth, 7), &settings);
        assert!(results.ladder.iter().map(|rung| rung.bot).eq(bots));
        assert!(
            results.ladder.iter().zip(rates).all(|(rung, rate)| rung.round.value().covers(rate))
        );
        assert_eq!(Trend::of(results.last.change_from(&results.ladder[1].round)), trend);
        assert_eq!(headline_verdicts(&results), [Conclusion::Supported, Conclusion::Refuted]);
    }
}

#[test]
fn no_verdict_rests_on_a_drive_that_could_stop_early() {
    let truth = |conditions: DriveConfig, _| f64::from(conditions.stop_early);
    let settings = settings(8, StudyEffort::Thorough, BalanceClaim::VARIANTS);
    let results = run(&mut CoinTosses::new(truth, 8), &settings);
    assert!(results.rounds.iter().all(|round| round.rate().value == 1.0));
    for row in results.measurements {
        assert!(
            row.estimate.value.abs() < 1e-9 && row.replies.unwrap_or_default() == [0.0; 2],
            "{row:?}"
        );
    }
}

fn counter_search(against: Formation, sketch: Option<Formation>) -> CounterSearch {
    let (against, sketch) = (vec![against.into()], sketch.map(Into::into));
    CounterSearch {
        against,
        sketch,
        bot: Bot::default(),
        engine: None,
        readings: Rules::default(),
        seed: Seed(9),
    }
}

#[test]
fn the_change_that_mends_a_sketch_is_ranked_first() {
    let [offense, defense] = planted();
    let sketch =
        Formation::parse(&offense.to_string().replace("Bg1", "Bb1"), None, Rules::default());
    let search = counter_search(defense, sketch.ok());
    let ranking = search.run_on(&mut CoinTosses::new(planted_game(), 10)).unwrap();
    assert_eq!(ranking.replies[0].formation, offense);
    assert!(ranking.sketch.unwrap().rate().value < ranking.replies[0].count.rate().value);
}

#[test]
fn a_warm_start_keeps_what_a_short_search_could_not_find() {
    // Nothing leads a search to these two, which only an earlier study knows.
    let [offense, defense] = planted().map(Formation::canonical);
    let truth = |_, pair: Pair| {
        0.5 + 0.2 * f64::from(pair.offense.canonical() == offense)
            - 0.4 * f64::from(pair.defense.canonical() == defense)
    };
    let study = |settings: &StudySettings| run(&mut CoinTosses::new(truth, 10), settings);
    let cold = settings(10, StudyEffort::Quick, &[]);
    assert!(!study(&cold).headline().covers(0.3));

    let formations = Some(planted().map(|formation| vec![formation.into()]));
    let earlier = WarmStart::of(&study(&StudySettings { formations, ..cold.clone() }));
    let warm = study(&StudySettings { from: Some(vec![earlier]), ..cold });
    assert!(warm.headline().covers(0.3), "{}", warm.headline());
    assert_eq!(warm.shown[1][1].formation.canonical(), defense);
    // The earlier drives steer, and are handed on, but are no part of this study's matrix.
    let own: u64 = warm.matrix.iter().map(|count| count.drives()).sum();
    assert!(warm.inherited.iter().any(|evidence| evidence.1 > own));
}

#[test]
fn the_safest_formation_is_sought_outside_the_pool() {
    let settings = settings(11, StudyEffort::Quick, &[]);
    let reply = ReplyWork { steps: 300, ..LITTLE_SEARCH.reply };
    let search = SearchWork { rounds: 0, reply, matrix: 400, ..LITTLE_SEARCH };
    let work = Workload { search, ..settings.effort.work() };
    let results =
        Study::new(&mut CoinTosses::new(planted_game(), 11), &settings, work).run().unwrap();
    for first in Side::BOTH {
        let shown = &results.shown[first as usize][first as usize];
        assert!(results.pool(first).iter().all(|entry| entry.named.formation != shown.formation));
    }
}

#[test]
fn an_answer_that_any_earlier_study_knows_is_not_forgotten() {
    // One defense is the safest, and nothing leads a search to its answer.
    let [answer, safest] = planted();
    let usual = Playbook::built_in().of(Side::Offense).next().unwrap().formation;
    let truth = |_, pair: Pair| match pair.defense.canonical() == safest.canonical() {
        true if pair.canonical() == Pair::of(answer, safest).canonical() => 0.5,
        true => 0.1,
        false => 0.9,
    };
    let study = |settings: &StudySettings| run(&mut CoinTosses::new(truth, 13), settings);
    let cold = settings(13, StudyEffort::Quick, &[]);
    let earlier = |pair: [Formation; 2]| {
        let formations = Some(pair.map(|formation| vec![formation.into()]));
        WarmStart::of(&study(&StudySettings { formations, ..cold.clone() }))
    };
    let from = vec![earlier([usual, safest]), earlier([answer, safest].map(Formation::mirrored))];
    let warm = study(&StudySettings { from: Some(from), ..cold });
    assert_eq!(warm.shown[1].each_ref().map(|named| named.formation), [answer, safest]);
}

#[test]
fn a_side_that_chooses_last_and_each_counter_have_intervals_of_their_own() {
    let results =
        run(&mut CoinTosses::new(planted_game(), 12), &settings(12, StudyEffort::Quick, &[]));
    for row in &results.measurements[1..3] {
        assert_eq!(row.estimate, Estimate::wilson_with_evidence(row.estimate.value, row.drives));
    }
    let played = Side::BOTH
        .into_iter()
        .flat_map(|side| results.by_weight(side))
        .filter(|each| each.weight > 0.0);
    let mut drives = 0;
    for WeightedFormation { entry, .. } in played {
        let (counter, count) = entry.counter.as_ref().unwrap();
        let truth = planted_game()(
            DriveConfig::new(results.bot, results.readings),
            Pair::of(entry.named.formation, counter.formation),
        );
        assert!((count.rate().value - truth).abs() < 0.12, "{} and {truth}", count.rate());
        drives += count.drives();
    }
    assert_eq!(drives, StudyEffort::Quick.work().counters as u64);
}

#[test]
fn a_fall_that_the_replies_could_explain_is_not_called_one() {
    let count = |touchdowns| OutcomeCounts {
        touchdowns,
        tackles: 2_000 - touchdowns,
        distinct: 2_000,
        ..OutcomeCounts::default()
    };
    let below = Round { mixes: count(200), replies: [count(200); 2] };
    let trend = |offense_reply| {
        Trend::of(
            Round { mixes: count(100), replies: [count(offense_reply), count(100)] }
                .change_from(&below),
        )
    };
    assert_eq!([trend(100), trend(240)], [Trend::Falling, Trend::Unclear]);
}

#[test]
fn a_counter_is_found_in_the_whole_space() {
    let [offense, defense] = planted();
    for (formation, best) in [(offense, defense), (defense, offense)] {
        let ranking = counter_search(formation, None)
            .run_on(&mut CoinTosses::new(planted_game(), 9))
            .unwrap();
        assert_eq!(ranking.replies[0].formation.canonical(), best.canonical());
    }
}

#[test]
fn a_counter_is_found_though_a_hundred_others_look_better_at_a_glance() {
    let [offense, defense] = planted();
    let trap = offense.to_string().replace("Bg1", "Bb1");
    let trap = Formation::parse(&trap, None, Rules::default()).unwrap();
    let game = planted_game();
    let truth = |conditions: DriveConfig, pair: Pair| match pair.offense == trap {
        true if conditions.bots[0] == Bot::default() => 0.9,
        true => game(conditions, pair) - 0.03,
        false => game(conditions, pair),
    };
    let ranking = counter_search(defense, None).run_on(&mut CoinTosses::new(truth, 9)).unwrap();
    assert_eq!(ranking.replies[0].formation, trap);
}

#[test]
fn each_claim_is_judged_by_the_effect_that_was_planted_for_it() {
    // With a sign of one, all that the inventor says is so; with minus one, the reverse.
    for (sign, expected) in [(1.0, Conclusion::Supported), (-1.0, Conclusion::Refuted)] {
        let truth = move |DriveConfig { bots, readings, .. }: DriveConfig, _| {
            let fault =
                |bot| f64::from(matches!(bot, Bot::Search(Style::Trader | Style::Rusher, _)));
            let outmatched = f64::from(bots[0].budget() < bots[1].budget());
            let handicap = f64::from(readings != Rules::default());
            0.5 + sign
                * (-0.1 - 0.3 * outmatched - 0.15 * (handicap + fault(bots[0]) - fault(bots[1])))
        };
        let results = run(
            &mut CoinTosses::new(truth, 2),
            &settings(2, StudyEffort::Standard, BalanceClaim::VARIANTS),
        );
        assert_eq!(results.measurements.chunk_by(|a, b| a.claim == b.claim).count(), 8);
        for row in
            results.measurements.iter().filter(|row| row.claim != BalanceClaim::SmallAdvantage)
        {
            assert_eq!(row.verdict, expected, "{row:?}");
        }
    }
}

#[test]
fn the_headline_stays_open_while_a_reply_crosses_the_line() {
    let truth = |_, pair: Pair| {
        if pair.offense.men().any(|man| man.1.rank() as u8 == 0) { 0.3 } else { 0.9 }
    };
    let mut results = run(&mut CoinTosses::new(truth, 3), &settings(3, StudyEffort::Quick, &[]));
    assert_eq!(results.measurements[0].verdict, Conclusion::Refuted);
    let defense_reply = &mut results.last.replies[Side::Defense as usize];
    (defense_reply.touchdowns, defense_reply.tackles) = (196, 204);
    assert_eq!(headline_verdicts(&results), [Conclusion::Inconclusive; 2]);
}

#[test]
fn identical_drives_settle_nothing() {
    let mut source = CoinTosses { repetitive: true, ..CoinTosses::new(|_, _| 0.35, 4) };
    let results = run(&mut source, &settings(4, StudyEffort::Quick, &[BalanceClaim::FirstMove]));
    assert!(results.measurements.iter().all(|row| row.verdict == Conclusion::Inconclusive));
    assert_eq!(results.repetitive().map(|row| (row.distinct, row.drives)).next(), Some((2, 1_200)));
}

#[test]
fn a_list_gets_its_equilibrium_its_ranking_and_its_useless_formations() {
    let settings =
        StudySettings { formations: listing(3), ..settings(5, StudyEffort::Standard, &[]) };
    let lists = settings.formations.clone().unwrap();
    let truth = |_, pair: Pair| {
        let place = |formation: Formation| {
            let list = &lists[formation.side() as usize];
            list.iter().position(|named| named.formation.canonical() == formation.canonical())
        };
        let rates = [[0.8, 0.2, 0.9], [0.4, 0.6, 0.9], [0.3, 0.3, 0.6]];
        place(pair.offense).zip(place(pair.defense)).map_or(0.5, |(o, d)| rates[o][d])
    };
    let results = run(&mut CoinTosses::new(truth, 5), &settings);
    for (side, weights) in [(Side::Offense, [0.25, 0.75, 0.0]), (Side::Defense, [0.5, 0.5, 0.0])] {
        let pool = results.pool(side);
        assert!(
            pool.iter().zip(weights).all(|(entry, weight)| (entry.weight - weight).abs() < 0.06),
            "{pool:?}"
        );
        let useless = results.ranking(side).into_iter().map(|each| each.is_never_worth_playing());
        assert!(useless.eq([false, false, true]));
        assert_eq!(results.ranking(side)[2].entry.named, pool[2].named);
        let places: Vec<_> =
            results.ranking(side).iter().map(|each| (each.place, each.is_tied)).collect();
        assert_eq!(places, [(1, true), (1, true), (3, false)]);
    }
    for (setting, value) in [
        (FormationSelection::Equilibrium, 0.5),
        (FormationSelection::DefenseLast, 0.4),
        (FormationSelection::OffenseLast, 0.6),
    ] {
        let row = results.measurements.iter().find(|row| row.setting == setting).unwrap();
        assert!((row.estimate.value - value).abs() < 0.05, "{row:?}");
    }
}

#[test]
fn a_formation_that_ranks_first_is_never_called_useless() {
    let settings = StudySettings { formations: listing(2), ..settings(5, StudyEffort::Quick, &[]) };
    let mut results = run(&mut CoinTosses::new(|_, _| 0.0, 5), &settings);
    results.pools[0][1].rank.as_mut().unwrap().dominated = true;
    let ranking = results.ranking(Side::Offense);
    assert!(ranking.iter().all(|each| each.is_tied && !each.is_never_worth_playing()));
}

#[test]
fn a_study_plays_exactly_the_drives_that_it_announces() {
    for (effort, formations) in [(StudyEffort::Quick, None), (StudyEffort::Thorough, listing(4))] {
        let lower_rungs = vec![Bot::default().scaled(1, 3)];
        let settings = StudySettings {
            formations,
            lower_rungs,
            ..settings(6, effort, BalanceClaim::VARIANTS)
        };
        let mut source = CoinTosses::new(planted_game(), 6);
        Study::new(&mut source, &settings, effort.work()).run().unwrap();
        assert_eq!(source.drives, settings.planned_drives().unwrap(), "{effort}");
    }
}
