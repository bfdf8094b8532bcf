//! `linesman balance`, with bots that are cheap enough for a test. The method has its own tests.

use crate::folder::start_and_wait;
use crate::harness::{BINARY, Scratch, project_path, rows, run};
use crate::simulate::number;

/// Such rules leave few formations to search.
pub const FEW_BACKS: &str = "--offense-backs N --defense-backs N";

const PLAYS: &str = "\
name,side,pieces
<script>alert(1)</script>,offense,Kd2 Ra4 Rg4 Be2 Nc3 Ne3 b4 c4 d4 e4 f4
=wide,offense,Kd2 Ra4 Rh4 Ba1 Nb1 Nh1 b4 c4 d4 e4 f4
base,defense,Kd6 Ra6 Rg6 Bf7 Nc7 Ne7 b5 c5 d5 e5 f5
\"a \"\"b\"\" & c\",defense,Ka8 Ra5 Rg5 Bh8 Nb8 Ng8 b5 c5 d5 e5 f5
";

#[test]
fn a_killed_study_carries_on_through_a_runner_to_the_same_bytes() {
    let scratch = Scratch::new();
    let command = &format!("balance --bot search --budgets 1,2 --claim first-move {FEW_BACKS}");
    let whole = scratch.run(&format!("{command} --out whole")).exits(0);
    let drives = rows(&scratch.read("whole/drives.csv")).len();
    assert!(whole.stderr.replace(',', "").contains(&format!("will play {drives} drives")));

    let mut child = start_and_wait(&scratch, command, 400_000);
    child.kill().unwrap();
    child.wait().unwrap();
    scratch
        .run(&format!("{command} --out run --runner \"'{BINARY}' batch\""))
        .exits(0)
        .says("Carrying on after");
    assert_eq!(scratch.contents("run"), scratch.contents("whole"));
    assert_eq!(scratch.run("report whole").exits(0).stdout, whole.stdout);

    let settings: Vec<String> = rows(&scratch.read("run/verdicts.csv"))
        .iter()
        .map(|row| format!("{} {}", row["claim"], row["setting"]))
        .collect();
    let headline = ["equilibrium", "defense-last", "offense-last", "random", "equilibrium"]
        .map(|setting| format!("defense-advantage {setting}"));
    let others = ["small-advantage equilibrium", "first-move equilibrium", "first-move random"];
    assert_eq!(settings, [&headline[..], &others.map(String::from)].concat());

    let (ladder, verdicts) =
        (rows(&scratch.read("run/ladder.csv")), rows(&scratch.read("run/verdicts.csv")));
    assert_eq!([&ladder[0]["bot"], &ladder[1]["bot"]], ["search:1", "search:2"]);
    assert_eq!(ladder[1]["touchdown_rate"], verdicts[0]["estimate"]);
    for rung in &ladder {
        let figures = ["ci_low", "defense_reply", "touchdown_rate", "offense_reply", "ci_high"];
        assert!(figures.map(|column| number(rung, column)).is_sorted(), "{rung:?}");
    }
    assert!(
        whole.stdout.contains("levelled off") && whole.stdout.contains("0-0"),
        "{}",
        whole.stdout
    );
    assert!(whole.stderr.contains("`search:2` looks at too few positions"), "{}", whole.stderr);
    assert_stopped_drives_are_marked(&scratch, &whole.stdout);
}

fn assert_stopped_drives_are_marked(scratch: &Scratch, summary: &str) {
    let drives = rows(&scratch.read("run/drives.csv"));
    let stopped: Vec<_> = drives.iter().filter(|drive| drive["stopped_early"] == "yes").collect();
    assert!(stopped.iter().all(|drive| drive["called"] == drive["outcome"]));
    assert!(summary.replace(',', "").contains(&format!("cut {} drives short", stopped.len())));
    let audited = drives.iter().filter(|drive| !drive["called"].is_empty()).count() - stopped.len();
    assert!((stopped.len() / 30..stopped.len() / 12).contains(&audited), "{audited}");
    scratch.run(&format!("analyse run --drive {} --nodes 10", stopped[0]["drive"])).exits(0);
}

#[test]
fn budgets_that_make_no_ladder_are_refused_before_any_work() {
    for (flags, cause) in [
        ("--budgets 300,100", "must rise"),
        ("--budgets 300,300", "must rise"),
        ("--budgets 0,300", "whole numbers"),
        ("--budgets 1,000,3,000", "commas only between"),
        ("--budgets 10,300 --bot greedy", "no budget"),
        ("--budgets 10,300 --bot uci", "cannot play as `uci:10`"),
    ] {
        let scratch = Scratch::new();
        scratch.run(&format!("balance {flags} --out run")).exits(2).says(cause);
        assert!(!scratch.path("run").exists(), "{flags}");
    }
}

#[test]
fn a_counter_is_legal_ranked_and_the_same_on_any_threads() {
    let (scratch, command) = (Scratch::new(), "formations counter blitz --bot search:2");
    let done = scratch.run(&format!("{command} --csv replies.csv")).exits(0);
    done.prints("18,480 offenses").prints("a b c d e f g h");
    let csv = scratch.read("replies.csv");
    let rates: Vec<f64> = rows(&csv).iter().map(|row| -number(row, "touchdown_rate")).collect();
    assert!(rates.is_sorted() && rates[0] < -0.8, "{csv}");
    assert_eq!(scratch.run(&format!("{command} --csv - --threads 1")).stdout, csv);
    scratch.run("formations check replies.csv").exits(0).prints("5 legal offenses");
    run("formations counter blizt").exits(2).says("did you mean `blitz`?");
}

/// What the offense's mix guarantees is what the defense's mix concedes.
fn assert_the_mixes_solve_the_matrix(scratch: &Scratch) {
    let (matrix, mixes) =
        (rows(&scratch.read("run/matrix.csv")), rows(&scratch.read("run/equilibrium.csv")));
    let weight = |name: &str| {
        mixes
            .iter()
            .filter(|row| row["formation"] == name)
            .map(|row| number(row, "weight"))
            .sum::<f64>()
    };
    let rates = |side: &'static str, other: &'static str| {
        let (matrix, weight) = (&matrix, &weight);
        mixes.iter().filter(move |row| row["side"] == side).map(move |row| {
            let cells = matrix.iter().filter(|cell| cell[side] == row["formation"]);
            cells.map(|cell| weight(&cell[other]) * number(cell, "touchdown_rate")).sum::<f64>()
        })
    };
    let conceded = rates("offense", "defense").fold(0.0, f64::max);
    let guaranteed = rates("defense", "offense").fold(1.0, f64::min);
    assert!((conceded - guaranteed).abs() < 1e-4, "{conceded} and {guaranteed}");
}

#[test]
fn a_designers_list_is_ranked_and_its_names_stay_text() {
    let scratch = Scratch::new();
    let done = scratch
        .write("plays.csv", PLAYS)
        .run("balance --bot search:3 --formations plays.csv --claim all --out run");
    done.exits(0).prints("ranking, best first").prints("not about the whole game");
    assert_the_mixes_solve_the_matrix(&scratch);
    assert_eq!(rows(&scratch.read("run/matrix.csv")).len(), 4);
    assert_eq!(rows(&scratch.read("run/equilibrium.csv"))[1]["formation"], "'=wide");
    let verdicts = rows(&scratch.read("run/verdicts.csv"));
    assert_eq!(verdicts.chunk_by(|a, b| a["claim"] == b["claim"]).count(), 8);

    let page = scratch.read("run/report.html");
    assert!(page.contains("&#60;script&#62;alert(1)"));
    assert_eq!(page.matches("<script").count(), 1);
    assert!(["http", "src="].iter().all(|risk| !page.replace("http-equiv", "").contains(risk)));
    scratch.run("formations check run/equilibrium.csv").exits(0).prints("2 legal offenses");
}

#[test]
fn a_claim_that_the_bot_cannot_test_is_refused() {
    run("balance --bot greedy --claim trading").exits(2).says("no budget");
    run("balance --claim tradin").exits(2).says("trading");
}

#[cfg(unix)]
#[test]
fn a_runner_that_fails_or_cheats_is_not_believed() {
    for (script, complaint) in [
        ("exit 7", "failed with exit status: 7"),
        ("\"$1\" batch --shard 1/2", "of the batch's"),
        ("\"$1\" batch | sed s/,tackle,/,touchdown,/", "something other than the plan's drive"),
        ("cat /dev/zero", "over a megabyte"),
        ("yes ''", "over a megabyte"),
        ("echo one; echo two", "something other than drives"),
    ] {
        let scratch = Scratch::new();
        scratch.write("runner.sh", script);
        scratch
            .run(&format!("balance --bot random --runner \"sh runner.sh '{BINARY}'\""))
            .exits(2)
            .says(complaint);
    }
}

#[cfg(unix)]
#[test]
fn a_runner_that_knows_only_drives_is_refused() {
    let scratch = Scratch::new();
    scratch.write(
        "runner.sh",
        "cat > batch.json; grep -q '\"plan\"' batch.json && \"$1\" batch < batch.json",
    );
    let flags = format!("--bot random {FEW_BACKS} --runner \"sh runner.sh '{BINARY}'\"");
    scratch.run(&format!("balance {flags}")).exits(2).says("failed with exit status: 1");
}

#[test]
fn a_study_starts_from_a_finished_one_and_gates_on_its_interval() {
    let scratch = Scratch::new();
    let listed = "balance --bot greedy --formations plays.csv --out listed";
    scratch.write("plays.csv", PLAYS).run(&format!("{listed} --expect 0..1")).exits(0);
    let low = number(&rows(&scratch.read("listed/ladder.csv"))[0], "ci_low");
    scratch
        .run(&format!("{listed} --expect {}..1", low + 0.001))
        .exits(1)
        .prints("not shown to be within");

    scratch.run("simulate --bot random --drives 1 --out drives");
    scratch.run("balance --from drives").exits(2).says("needs a finished `balance` study");
    scratch.run("balance --from listed --out listed --fresh").exits(2).says("both an input");
    // The settings are stored before the runner is tried.
    for (from, start) in
        [("", Some("search:1000")), ("--from listed", Some("greedy")), ("--from none", None)]
    {
        let folder = format!("from-{}", start.unwrap_or("none").replace(':', "-"));
        scratch.run(&format!("balance {from} --out {folder} --runner false")).exits(2);
        let settings: serde_json::Value =
            serde_json::from_str(&scratch.read(&format!("{folder}/run.json"))).unwrap();
        let stored = settings.get("published").unwrap_or(&settings["from"][0]);
        assert_eq!(stored["bot"].as_str(), start);
    }
}

#[test]
fn a_verdict_that_its_own_interval_does_not_explain_is_explained() {
    let report = |name| {
        let folder = project_path("docs/study").join(name);
        Scratch::new().run(&format!("report '{}'", folder.display())).exits(0).stdout
    };
    assert!(report("check-1000-seed-2").contains("stay inconclusive"));
    assert!(!report("check-1000").contains("stay inconclusive"));
}

#[test]
fn a_sketch_is_improved_and_a_playbook_countered() {
    let scratch = Scratch::new();
    let improve =
        "formations improve trips --against plays.csv --against blitz --bot greedy --csv near.csv";
    scratch
        .write("plays.csv", PLAYS)
        .run(improve)
        .exits(0)
        .prints("against these 3 defenses")
        .says("does not search");
    let near = rows(&scratch.read("near.csv"));
    assert!(near.len() == 8 && near.is_sorted_by_key(|row| -number(row, "touchdown_rate")));
    for row in &near {
        let moved = row["pieces"]
            .split(' ')
            .filter(|man| !"Ke2 Rb4 Rh4 Be1 Nf3 Ng2 c4 d4 e4 f4 g4".contains(man));
        assert!((1..=4).contains(&moved.count()), "{row:?}");
    }
    scratch
        .run("formations improve blitz --against near.csv --csv near.csv")
        .exits(2)
        .says("both an input");
    scratch
        .run("formations improve trips --against near.csv")
        .exits(2)
        .says("near.csv has no defense");

    scratch.write(
        "both.csv",
        "name,pieces\na,Kd2 Ra4 Rg4 Ne2 b4-f4\nb,Kd2 Ra4 Rh4 Nc3 b4-f4\nc,Kd6 Ra6 Rg6 Ne7 b5-f5\n",
    );
    let counter = format!("formations counter both.csv --bot greedy {FEW_BACKS} --csv replies.csv");
    scratch.run(&counter).exits(0).prints("What beats these 2 offenses").prints("What beats c?");
    scratch
        .run(&format!("formations check replies.csv {FEW_BACKS}"))
        .exits(0)
        .prints("5 legal offenses, 5 legal defenses");
}
