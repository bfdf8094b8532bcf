//! Damaged formation files, suites and run folders get an answer or an error, and never a panic.
//! `PROPTEST_CASES=3000 cargo test --test cli fuzz` is the long form.

use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::harness::{Run, Scratch, project_path};

const NUMBERS: &[&str] = &[
    "0",
    "1",
    "-1",
    "255",
    "256",
    "65536",
    "4294967295",
    "4294967296",
    "281474976710656",
    "9223372036854775808",
    "18446744073709551615",
    "340282366920938463463374607431768211455",
    "1e308",
    "-1e308",
    "0.5",
    "1e-320",
    "null",
];

const SNIPPETS: &[&[u8]] = &[
    b"",
    b"\n",
    b"\r",
    b"\"",
    b",",
    b";",
    b"\t",
    b" ",
    b"\0",
    b"\xff\xfe",
    b"\xef\xbb\xbf",
    b"\xc3",
    b"\xe8\xe2\xe0\xed",
    b"[",
    b"]",
    b"{}",
    b"/",
    b"-",
    b"#",
    b"K",
    b"q",
    b"a1",
    b"h8",
    b"9",
    b"offense",
    b"id ",
    b"epd ",
    b"perft ",
    b"[Q]",
];

#[derive(Clone, Debug)]
enum Edit {
    /// Puts this in the place of one of the text's numbers.
    Number(Index, &'static str),
    /// Puts this in the place of so many bytes.
    Splice(Index, usize, &'static [u8]),
    Repeat(Index, usize),
    Truncate(Index),
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let at = any::<Index>;
    let edit = prop_oneof![
        8 => (at(), select(NUMBERS)).prop_map(|(at, number)| Edit::Number(at, number)),
        4 => (at(), 0..4_usize, select(SNIPPETS)).prop_map(|(at, cut, new)| Edit::Splice(at, cut, new)),
        1 => (at(), 1..200_usize).prop_map(|(at, length)| Edit::Repeat(at, length)),
        1 => at().prop_map(Edit::Truncate),
    ];
    prop::collection::vec(edit, 1..4)
}

fn edited(mut text: Vec<u8>, edits: &[Edit]) -> Vec<u8> {
    for edit in edits {
        let span = |at: &Index, length: usize| {
            let start = at.index(text.len() + 1);
            start..text.len().min(start + length)
        };
        let (span, new) = match edit {
            Edit::Number(at, number) => {
                // A digit after a letter is a square's or a name's.
                let starts =
                    |&at: &usize| text[at].is_ascii_digit() && b" ,:[\"/D".contains(&text[at - 1]);
                let starts: Vec<_> = (1..text.len()).filter(starts).collect();
                let Some(&start) = starts.get(at.index(starts.len().max(1))) else { continue };
                let digits = text[start..].iter().take_while(|byte| b"0123456789.".contains(byte));
                (start..start + digits.count(), number.as_bytes().to_vec())
            }
            Edit::Splice(at, cut, new) => (span(at, *cut), new.to_vec()),
            Edit::Repeat(at, length) => (span(at, *length), text[span(at, *length)].repeat(3)),
            Edit::Truncate(at) => (span(at, text.len()), Vec::new()),
        };
        text.splice(span, new);
    }
    text
}

#[track_caller]
fn assert_is_answer(run: &Run) {
    let is_explained = run.status == Some(2) && run.stderr.contains("error: ");
    assert!(matches!(run.status, Some(0 | 1)) || is_explained, "{run:?}");
}

/// A stored run without the reports that can be made again, as if it had stopped if not `finished`.
fn stored_run(kind: &str, finished: bool) -> Scratch {
    let (scratch, from) = (Scratch::new(), project_path("tests/fixtures/runs").join(kind));
    let copy = |name, to| fs::read(from.join(name)).map(|bytes| _ = scratch.write(to, bytes));
    copy("run.json", "run/run.json").unwrap();
    if kind.ends_with("balance") {
        copy("study.json", "run/study.json").unwrap();
    } else if finished {
        copy("drives.csv", "run/drives.csv").unwrap();
    } else {
        copy("drives.csv", "run/drives.csv.part").unwrap();
        let mut manifest: serde_json::Value =
            serde_json::from_str(&scratch.read("run/run.json")).unwrap();
        manifest["checksum"].take();
        scratch.write("run/run.json", manifest.to_string());
    }
    scratch
}

fn config() -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(40, |cases| cases.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_formations_file(edits in edits()) {
        let scratch = Scratch::new();
        scratch.write("f", edited(fs::read(project_path("data/formations.csv")).unwrap(), &edits));
        assert_is_answer(&scratch.run("formations check f"));
        assert_is_answer(&scratch.run("formations show trips blitz --formations f"));
    }

    #[test]
    fn a_suite(edits in edits()) {
        const SUITE: &str = "r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 0 2 ;D1 28 ;D2 700 ;id \"a\"\n\
            4k3/8/8/8/8/8/8/4K2R w K -,15,66\nid b\nepd 8/P6k/8/8/8/8/8/K7 b - - 9 30\nperft 1 5\n";
        let scratch = Scratch::new();
        scratch.write("f", edited(SUITE.into(), &edits));
        // Only the smallest counts are run, since an edit may ask for any depth.
        assert_is_answer(&scratch.run("perft --suite f --max-nodes 5 --csv -"));
    }

    #[test]
    fn a_run_folder(
        (kind, file) in select(&[
            ("format-1/balance", "study.json"),
            ("format-1/balance", "run.json"),
            ("format-1/simulate", "run.json"),
            ("format-1/simulate", "drives.csv"),
            ("format-1/simulate", "drives.csv.part"),
            ("format-1/match", "run.json"),
            ("format-3/balance", "study.json"),
            ("format-3/rebalance", "study.json"),
            ("format-2/changes", "run.json"),
            ("format-2/position", "run.json"),
            ("format-2/position", "drives.csv"),
            ("format-1/match", "drives.csv.part"),
        ]),
        edits in edits(),
    ) {
        let (scratch, file) = (stored_run(kind, !file.ends_with(".part")), format!("run/{file}"));
        scratch.write(&file, edited(fs::read(scratch.path(&file)).unwrap(), &edits));
        // The checksum is no defence, since anyone can make it right.
        if let ("run/drives.csv", Ok(drives)) = (file.as_str(), fs::read(scratch.path(&file))) {
            let mut manifest: serde_json::Value = serde_json::from_str(&scratch.read("run/run.json")).unwrap();
            manifest["checksum"] = format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&drives)).into();
            scratch.write("run/run.json", manifest.to_string());
        }
        assert_is_answer(&scratch.run("report run --html page"));
        assert_is_answer(&scratch.run("merge run --out whole --pgn"));
    }

    #[test]
    fn a_journal_that_is_carried_on(edits in edits()) {
        let (scratch, command) = (Scratch::new(), "simulate --bot random --drives 3 --out run");
        scratch.run(command).exits(0);
        crate::folder::unfinish(&scratch, "run", |drives| String::from_utf8_lossy(&edited(drives.into(), &edits)).into());
        scratch.run(command).exits(0);
        assert_eq!(crate::harness::rows(&scratch.read("run/drives.csv")).len(), 3);
        scratch.run("report run").exits(0);
    }
}

#[test]
fn an_impossible_count_in_a_study_is_damage() {
    for key in ["touchdowns", "distinct", "weight", "low"] {
        let scratch = stored_run("format-1/balance", true);
        let study = scratch.read("run/study.json");
        let huge = format!("\"{key}\":18446744073709551615,\"was\":");
        scratch.write("run/study.json", study.replace(&format!("\"{key}\":"), &huge));
        scratch.run("report run").exits(2).says("study.json is damaged");
    }
}
