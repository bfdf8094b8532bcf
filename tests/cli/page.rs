//! `report.html` as a file. `tests/test_page.py` opens it in a browser.

use crate::harness::{Scratch, project_path, rows};

/// Each stretch of the page that lies between `before` and `after`.
fn between<'a>(page: &'a str, before: &str, after: &str) -> Vec<&'a str> {
    page.split(before).skip(1).map(|rest| rest.split(after).next().unwrap()).collect()
}

#[test]
fn report_makes_the_page_that_the_run_made_and_spares_its_other_files() {
    for command in ["simulate --bot greedy", "match greedy random --offense trips"] {
        let scratch = Scratch::new();
        scratch.run(&format!("{command} --drives 20 --out run")).exits(0);
        let (page, before) = (scratch.read("run/report.html"), scratch.contents("run"));
        assert_eq!(scratch.run("report run --html -").exits(0).stdout, page);
        scratch.run("report run --html run/drives.csv").exits(2).says("both an input");
        std::fs::remove_file(scratch.path("run/report.html")).unwrap();
        scratch.run(&format!("{command} --drives 20 --out run")).exits(0);
        assert_eq!(scratch.contents("run"), before);
    }
}

#[test]
fn released_runs_have_pages() {
    for (run, words) in [
        ("format-1/simulate", "Of 2 pairings"),
        ("format-1/match", "Which bot is stronger?"),
        ("format-1/unfinished", "only a part of their run"),
        ("format-1/balance", "What to play"),
        ("format-3/balance", "Does it hold for stronger players?"),
        ("format-3/rebalance", "The finalists"),
        ("format-2/changes", "need only reach rank 7"),
        ("format-2/position", "Kd3 d4 against Kd7"),
    ] {
        let folder = project_path("tests/fixtures/runs").join(run);
        let report = Scratch::new().run(&format!("report '{}' --html -", folder.display()));
        report.exits(0).prints(words).prints("J.V. Presogna");
    }
}

#[test]
fn the_heat_map_of_tackles_agrees_with_the_drives() {
    let scratch = Scratch::new();
    scratch.run("simulate --bot search:5 --drives 60 --out run");
    let drives = rows(&scratch.read("run/drives.csv"));
    let tackles = drives.iter().filter(|drive| drive["outcome"] == "tackle");
    let squares: Vec<&str> =
        tackles.map(|d| &d["moves"].rsplit(' ').next().unwrap()[2..4]).collect();
    let page = scratch.read("run/report.html");
    let caption = between(&page, &format!("{} tackles, most often on ", squares.len()), ")")[0];
    let count = |square: &str| squares.iter().filter(|&&each| each == square).count();
    let most = squares.iter().map(|square| count(square)).max().unwrap();
    assert_eq!(count(&caption[..2]), most);
    assert_eq!(caption[2..], format!(" ({:.0}%", most as f64 / squares.len() as f64 * 100.0));
}

#[test]
fn many_pairings_with_long_names_make_a_small_page() {
    let scratch = Scratch::new();
    let sample = scratch.run("formations sample --count 40 --csv -").stdout;
    let long = "<&>".repeat(300);
    scratch.write(
        "plays.csv",
        sample.replace("\no", &format!("\n{long}o")).replace("\nd", &format!("\n{long}d")),
    );
    let all = "--formations plays.csv --offense all --defense all";
    scratch.run(&format!("simulate {all} --bot random --drives 2 --out run")).exits(0);
    let page = scratch.read("run/report.html");
    assert!(page.len() < 1_000_000 && page.contains("Of 1,600 pairings") && !page.contains("<&>"));
}
