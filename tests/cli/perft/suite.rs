//! `--suite`.

use super::{ROOK, cells};
use crate::harness::{Run, Scratch, run};

fn check(suite: &str, flags: &str) -> Run {
    let scratch = Scratch::new();
    scratch.write("suite.epd", suite.replace("FEN", ROOK));
    scratch.run(&format!("perft --suite suite.epd {flags}"))
}

#[test]
fn the_builtin_suite_passes_with_both_generators() {
    let run = run("perft --suite builtin --max-nodes 1,000,000 --csv -").exits(0);
    let mut passes = cells(&run, "variant,generator,ok");
    passes.dedup();
    let chess = ["chess,tuned,yes", "chess,reference,yes"];
    let chess960 = ["chess960,tuned,yes", "chess960,reference,yes"];
    assert_eq!(passes[..4], [chess, chess960].concat());
    assert_eq!(passes.len(), 4 + 7 + 1, "Lichess's seven variants and football: {passes:?}");
}

#[test]
fn a_variant_selects_its_part_of_the_builtin_suite() {
    let files = |flags| {
        let run = run(&format!("perft --suite builtin --max-nodes 50 --csv - {flags}")).exits(0);
        let mut files = cells(&run, "file");
        files.dedup();
        files.join(" ").replace("data/perft/", "")
    };
    assert_eq!(files("--variant 960"), "chess960.epd");
    assert_eq!(files("--variant football"), "football-instant.epd football-safe.epd");
    assert_eq!(files("--variant football --touchdown safe"), "football-safe.epd");
    assert_eq!(files("--variant atomic"), "atomic.epd");
    run("perft --suite builtin --variant football --promotion off")
        .exits(2)
        .says("no counts for these rules");
}

#[test]
fn each_mismatch_is_printed_and_fails_the_run() {
    let suite = "# rook\nFEN ;D1 15 ;D2 67 ;D3 1197\nFEN,16";
    check(suite, "")
        .exits(1)
        .prints("suite.epd:2: depth 2: expected 67, but the tuned generator counts 66")
        .prints("suite.epd:3: depth 1: expected 16")
        .prints("4 counts, 2 mismatches");
    assert_eq!(
        cells(&check(suite, "--csv -").exits(1), "line,depth,expected,nodes,ok"),
        ["2,1,15,15,yes", "2,2,67,66,no", "2,3,1197,1197,yes", "3,1,16,15,no"]
    );
}

#[test]
fn max_nodes_leaves_out_larger_counts_and_says_so() {
    check("FEN ;D1 15 ;D2 66 ;D3 9999", "--max-nodes 66").exits(0).prints("; 1 left out");
}

#[test]
fn a_suite_that_cannot_be_read_or_checks_nothing_is_an_error() {
    check("FEN ;D1 15\nFEN ;D1 \x1b\nxyzzy", "")
        .exits(2)
        .says("suite.epd:2: cannot read `D1 \\u{1b}`")
        .says("suite.epd:3: wrong FEN");
    check("# nothing\n", "").exits(2).says("nothing was checked");
    check("FEN ;D1 15", "--max-nodes 14").exits(2).says("raise it to 15");
    check("FEN", "").exits(2).says("no counts").says("--engine");
    check("FEN ;D2 66", "1").exits(2).says("nothing was checked");
    check("FEN ;D60 15", "").exits(2).says("suite.epd:1: depth 60");
    run("perft --suite absent.epd").exits(2).says("cannot read absent.epd");
}

#[test]
fn the_report_may_not_replace_the_suite() {
    check("FEN ;D1 15", "--csv suite.epd").exits(2).says("both an input and an output");
}

#[test]
fn the_counts_settle_which_game_doubtful_castling_rights_mean() {
    let games =
        |suite, flags| cells(&check(suite, &format!("--csv - {flags}")), "variant,ok").join(" ");
    let stale = "r2k3r/8/8/8/8/8/8/R3K1R1 b Qkq - 0 1 ;D1 24 ;D2 520";
    let meant = "r2k3r/8/8/8/8/8/8/R3K1R1 b Qkq - 0 1 ;D1 25 ;D2 542";
    assert_eq!(games(stale, ""), "chess,yes chess,yes");
    assert_eq!(games(meant, ""), "chess960,yes chess960,yes");
    assert_eq!(games(meant, "--variant chess"), "chess,no chess,no");
    assert_eq!(games(stale, "--variant chess960"), "chess960,no chess960,no");
    assert_eq!(games("4k3/8/8/8/8/8/8/4K1R1 w K - ;D1 14", ""), "chess,yes");
    check(stale, "").exits(0).says("suite.epd:1: the castling field").says("dropped");
    check(meant, "").exits(0).says("suite.epd:1: the castling rights are those of Chess960");
    check("4k2R/8/8/8/8/8/8/4K3 b k - 0 1 ;D1 3", "").exits(0).says("dropped");
}
