//! The files in `tests/fixtures/pgn`, against the model-labelled answers in its `expected.tsv`.

use super::{diagnostics, validate};
use crate::harness::{Row, cases, rows};

#[test]
fn each_case_has_its_games_and_its_exit_status() {
    for (case, text) in cases("pgn") {
        let run = validate(&text, "--csv -");
        let games = rows(&run.stdout);
        let is_valid = |game: &&Row| game["status"] == "valid";
        let plies: Vec<_> =
            games.iter().map(|game| if is_valid(&game) { &game["plies"] } else { "-" }).collect();
        let fen = games.iter().rfind(is_valid).map_or("-", |game| &game["final_fen"]);
        let fails = matches!(&*case["class"], "error" | "unreadable");
        let expected = if case["class"] == "unreadable" { "" } else { &case["plies"] };
        assert_eq!(
            (run.status, &*plies.join(" "), fen),
            (Some(fails.into()), expected, &*case["final_fen"]),
            "{}",
            case["file"]
        );
        if case["strict"] != "-" {
            let status = validate(&text, "--strict").status;
            assert_eq!(status, Some((case["strict"] == "fail").into()), "{}", case["file"]);
        }
    }
}

#[test]
fn ordinary_files_are_quiet_and_one_fault_gives_one_error() {
    for (case, text) in cases("pgn") {
        let found = diagnostics(&validate(text, "--format json").stdout);
        let errors: Vec<_> = found.iter().filter(|found| found["severity"] == "error").collect();
        let as_expected = match &*case["class"] {
            "ordinary" => found.is_empty(),
            "warning" => !found.is_empty(),
            "unreadable" => errors.len() == 1,
            _ => {
                errors.len().to_string() == case["invalid"]
                    && errors[0]["line"] == case["error_line"].parse::<u64>().unwrap()
            }
        };
        assert!(as_expected, "{}: {found:?}", case["file"]);
    }
}
