//! `linesman simulate`.

use std::collections::HashSet;
use std::fs;

use crate::harness::{Row, Scratch, rows, run};

pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap_or_else(|_| panic!("{column} in {row:?}"))
}

/// Simulates on one thread and on `threads`, and asserts that the two run folders are the same.
/// Each is named for its number of threads.
pub fn assert_same_on_threads(flags: &str, threads: u32) -> Scratch {
    let scratch = Scratch::new();
    for count in [1, threads] {
        scratch.run(&format!("simulate {flags} --threads {count} --out {count}")).exits(0);
    }
    assert_eq!(scratch.contents("1"), scratch.contents(&threads.to_string()), "{flags}");
    scratch
}

#[test]
fn reports_are_the_same_for_any_number_of_threads() {
    assert_same_on_threads("--bot search:100 --drives 60 --pgn", 3);
}

#[test]
fn a_drive_depends_on_its_number_and_not_on_how_many_follow() {
    let scratch = Scratch::new();
    for (flags, out) in
        [("--drives 10", "few"), ("--drives 30", "many"), ("--drives 10 --seed 2", "other")]
    {
        scratch.run(&format!("simulate --bot search:100 {flags} --out {out}")).exits(0);
    }
    assert!(scratch.read("many/drives.csv").starts_with(&scratch.read("few/drives.csv")));
    assert_ne!(scratch.read("other/drives.csv"), scratch.read("few/drives.csv"));
}

#[test]
fn the_summary_counts_each_pairings_drives() {
    let scratch = Scratch::new();
    scratch.run("simulate --bot greedy --offense trips --offense random --defense base --defense dime --drives 50 --out run").exits(0);
    let (drives, summary) =
        (rows(&scratch.read("run/drives.csv")), rows(&scratch.read("run/summary.csv")));
    let pairings: Vec<_> =
        summary.iter().map(|row| format!("{} {}", row["offense"], row["defense"])).collect();
    assert_eq!(pairings, ["trips base", "trips dime", "random base", "random dime"]);
    for (row, drives) in summary.iter().zip(drives.chunks(50)) {
        let touchdowns =
            drives.iter().filter(|drive| drive["outcome"] == "touchdown").count() as f64;
        let distinct: HashSet<_> =
            drives.iter().map(|drive| (&drive["fen"], &drive["moves"])).collect();
        assert_eq!(number(row, "touchdowns"), touchdowns);
        assert_eq!(number(row, "touchdown_rate"), touchdowns / 50.0);
        assert_eq!(number(row, "distinct_drives"), distinct.len() as f64);
    }
}

#[test]
fn drives_from_one_pairing_differ() {
    let scratch = Scratch::new();
    scratch.run("simulate --offense trips --defense base --drives 30 --out run").exits(0);
    assert!(number(&rows(&scratch.read("run/summary.csv"))[0], "distinct_drives") >= 28.0);
}

#[test]
fn the_pgn_passes_strict_validation_under_every_reading() {
    for flags in [
        "",
        "--touchdown safe --first-move defense",
        "--linebacker royal --promotion off",
        "--ends anywhere --quarterback under-center",
    ] {
        let scratch = Scratch::new();
        scratch
            .run(&format!("simulate --bot random --drives 150 --pgn --out run {flags}"))
            .exits(0);
        let games = rows(&scratch.run("validate --strict run/drives.pgn --csv -").exits(0).stdout);
        let plies = |rows: &[Row]| rows.iter().map(|row| number(row, "plies")).collect::<Vec<_>>();
        assert_eq!(plies(&games), plies(&rows(&scratch.read("run/drives.csv"))));
    }
}

#[test]
fn the_summary_answers_in_words_and_says_when_to_doubt_it() {
    let done = run("simulate --bot random --drives 100").exits(0);
    assert!(!done.stdout.contains("favoured"), "{}", done.stdout);
    run("simulate --bot random --drives 100 --offense trips").prints("the defense is favoured by");
    done.prints("no verdict on the game")
        .prints("flatters whoever moves first")
        .says("too few drives")
        .says("does not search");
    run("simulate --bot search:1 --offense trips --defense base --drives 20")
        .exits(0)
        .says("many identical drives");
}

#[test]
fn expect_passes_only_when_the_whole_interval_is_inside() {
    run("simulate --bot random --drives 300 --expect 0.40..0.60")
        .exits(1)
        .prints("outside the expected");
    run("simulate --bot random --drives 300 --expect 0.10..0.35")
        .exits(0)
        .says("is within the expected 10.0% to 35.0%");
    run("simulate --bot random --drives 3 --expect 0.40..0.60")
        .exits(1)
        .prints("not shown to be within");
    run("simulate --expect 60..40").exits(2).says("0.40..0.60");
}

#[test]
fn a_pair_that_can_end_at_once_is_never_drawn_and_is_warned_of() {
    let scratch = Scratch::new();
    scratch.run("simulate --bot greedy --linebacker royal --drives 200 --out run").exits(0);
    assert!(rows(&scratch.read("run/drives.csv")).iter().all(|drive| drive["plies"] != "1"));
    let exposed =
        "--linebacker royal --drives 2 --defense 'Kf5 Ra6 Rg6 Be6 Nc7 Nf7 a5 b5 c5 d5 e5'";
    run(&format!("simulate {exposed} --offense trips")).exits(0).says("the first move can end");
    run(&format!("simulate {exposed}")).exits(2).says("name both formations");
}

#[test]
fn a_users_names_are_played_and_stay_text() {
    let scratch = Scratch::new();
    scratch.write(
        "plays.csv",
        "Name;Side;Pieces\n=\"A\", 1;Offense;Kd2 Ra4 Rg4 Bh3 Nc2 Ne2 b4 c4 d4 e4 f4\n",
    );
    scratch.run("simulate --bot random --drives 3 --formations plays.csv --offense all --defense Blitz --out run").exits(0);
    for report in ["run/summary.csv", "run/drives.csv"] {
        let row = &rows(&scratch.read(report))[0];
        assert_eq!((row["offense"].as_str(), row["defense"].as_str()), ("'=\"A\", 1", "blitz"));
    }
}

#[test]
fn the_default_folder_follows_what_changes_the_result_and_nothing_else() {
    let scratch = Scratch::new();
    let folders_after = |flags: &str| {
        scratch
            .run(&format!("simulate --bot random --drives 5 {flags}"))
            .exits(0)
            .prints("runs/simulate-");
        fs::read_dir(scratch.path("runs")).expect("runs has been made").count()
    };
    assert_eq!(folders_after(""), 1);
    assert_eq!(folders_after("--threads 1 --pgn --expect 0..1 --engine other --seed 1"), 1);
    assert_eq!(folders_after("--seed 2"), 2);
    assert_eq!(folders_after("--touchdown safe"), 3);
}

#[test]
fn a_pairing_and_its_mirror_image_have_the_same_rate() {
    let mirrored = "--offense 'Kd2 Ra4 Rg4 Bd1 Nb2 Nc3 b4 c4 d4 e4 f4' \
                    --defense 'Kd6 Rb5 Rh5 Bc6 Na7 Nf6 c5 d5 e5 f5 g5'";
    let [one, other] = ["--offense trips --defense blitz", mirrored].map(|pairing| {
        let scratch = Scratch::new();
        scratch.run(&format!("simulate {pairing} --bot search:20 --drives 1000 --out r")).exits(0);
        rows(&scratch.read("r/summary.csv"))[0]["touchdown_rate"].parse::<f64>().unwrap()
    });
    assert!((one - other).abs() < 0.06, "{one} and {other}");
}

#[test]
fn drives_can_start_from_any_position() {
    let (scratch, fen) = (Scratch::new(), "8/3k4/8/8/3P4/3K4/8/8 b - - 7 30");
    let command = format!("simulate --fen '{fen}' --bot search:50 --drives 8 --pgn --out run");
    scratch.run(&command).exits(0).prints("Kd3 d4 against Kd7");
    assert!(rows(&scratch.read("run/drives.csv")).iter().all(|row| row["fen"] == fen));
    scratch.run("validate run/drives.pgn --strict").exits(0);
    scratch.run(&command.replace("3P4", "2P5")).exits(2).says("a different run");
    scratch.run(&format!("{command} --offense trips")).exits(2).says("cannot be used with");
    scratch.run("simulate --fen '3K4/8/8/8/8/8/8/8 b - - 0 1'").exits(2).says("already over");
}
