//! Run folders: carrying on, refusing to mix, shards, and the stored formats.

use std::fs;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::harness::{Scratch, project_path};

/// Starts a command, and waits until its journal holds this many bytes.
pub fn start_and_wait(scratch: &Scratch, command: &str, bytes: u64) -> Child {
    spawn_and_wait(scratch, scratch.command(command), bytes)
}

fn spawn_and_wait(scratch: &Scratch, mut command: std::process::Command, bytes: u64) -> Child {
    command.args(["--out", "run", "--threads", "1"]);
    let child =
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("the binary starts");
    let deadline = Instant::now() + Duration::from_secs(120);
    while !fs::metadata(scratch.path("run/drives.csv.part")).is_ok_and(|file| file.len() >= bytes) {
        assert!(Instant::now() < deadline, "nothing was saved");
        std::thread::sleep(Duration::from_millis(2));
    }
    child
}

/// Turns a finished run back into one that stopped after some bytes of its drives.
pub fn unfinish(scratch: &Scratch, folder: &str, keep: impl FnOnce(String) -> String) {
    let mut manifest: serde_json::Value =
        serde_json::from_str(&scratch.read(&format!("{folder}/run.json"))).expect("it is JSON");
    manifest["checksum"].take();
    let drives = keep(scratch.read(&format!("{folder}/drives.csv")));
    fs::remove_dir_all(scratch.path(folder)).expect("the folder is there");
    scratch.write(&format!("{folder}/run.json"), manifest.to_string());
    scratch.write(&format!("{folder}/drives.csv.part"), drives);
}

fn change_fingerprint(scratch: &Scratch, folder: &str) {
    let path = format!("{folder}/run.json");
    scratch.write(
        &path,
        scratch.read(&path).replace("\"fingerprint\": \"", "\"fingerprint\": \"other-"),
    );
}

#[test]
fn a_killed_run_carries_on_to_the_same_bytes_and_a_second_process_is_refused() {
    let (scratch, command) = (Scratch::new(), "match search:100 search:50 --drives 400 --pgn");
    let mut child = start_and_wait(&scratch, command, 2_000);
    scratch.run(&format!("{command} --out run")).exits(2).says("another process is using run");
    child.kill().unwrap();
    child.wait().unwrap();
    scratch.run("report run").exits(0).says("has not finished");
    scratch.run(&format!("{command} --out run")).exits(0).says("Carrying on after");
    scratch.run(&format!("{command} --out whole")).exits(0);
    assert_eq!(scratch.contents("run"), scratch.contents("whole"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_is_raised_again_and_an_ignored_signal_stays_ignored() {
    use std::os::unix::process::ExitStatusExt;

    use nix::sys::signal::Signal::{SIGHUP, SIGINT, SIGTERM};
    crate::harness::stop_ignoring_signals();
    for (launcher, signals, ending) in [
        ("env", &[SIGINT][..], (None, Some(SIGINT as i32))),
        ("env", &[SIGHUP], (Some(130), None)),
        ("nohup", &[SIGHUP, SIGINT], (None, Some(SIGINT as i32))),
        ("nohup", &[SIGTERM], (Some(130), None)),
    ] {
        let scratch = Scratch::new();
        let mut command = std::process::Command::new(launcher);
        command.args([crate::harness::BINARY, "simulate"]).current_dir(scratch.path(""));
        let mut child = spawn_and_wait(&scratch, command, 1);
        for &signal in signals {
            nix::sys::signal::kill(nix::unistd::Pid::from_raw(child.id() as i32), signal).unwrap();
            std::thread::sleep(Duration::from_millis(200));
        }
        let status = child.wait().unwrap();
        assert_eq!((status.code(), status.signal()), ending, "{launcher} {signals:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_names_the_file_and_loses_nothing() {
    let (scratch, command) = (Scratch::new(), "simulate --bot random --drives 500");
    let limited = format!("trap '' XFSZ; ulimit -f 100; exec \"$0\" {command} --out run");
    let mut shell = std::process::Command::new("sh");
    let output =
        shell.args(["-c", &limited, crate::harness::BINARY]).current_dir(scratch.path("")).output();
    crate::harness::Run::from(output.unwrap()).exits(2).says("cannot write run/drives.csv.part");
    scratch.run(&format!("{command} --out run")).exits(0).says("Carrying on after");
    scratch.run(&format!("{command} --out whole")).exits(0);
    assert_eq!(scratch.contents("run"), scratch.contents("whole"));
}

#[test]
fn any_damage_to_an_unfinished_run_is_played_again() {
    let scratch = Scratch::new();
    let command = "simulate --bot greedy --drives 20";
    scratch.run(&format!("{command} --out whole")).exits(0);
    scratch.run(&format!("{command} --out run")).exits(0);
    let damages: [fn(String) -> String; 10] = [
        |_| String::new(),
        |drives| drives[..20].to_owned(),
        |drives| drives.lines().next().unwrap().to_owned(),
        |drives| drives[..drives.len() / 2].to_owned(),
        |drives| drives.trim_end().to_owned(),
        |drives| drives.replacen(",touchdown,", ",stall,", 1),
        |drives| drives.replace('\n', "\r\n"),
        |drives| drives.replacen('\n', "\r\n", 9)[..drives.len() / 2].to_owned(),
        |drives| drives.trim_end().to_owned() + "\r",
        |drives| drives + "\0\0\0",
    ];
    for damage in damages {
        unfinish(&scratch, "run", damage);
        scratch.run(&format!("{command} --out run")).exits(0);
        assert_eq!(scratch.contents("run"), scratch.contents("whole"));
    }
}

#[test]
fn a_finished_run_only_prints_its_summary_unless_it_was_changed() {
    let (scratch, command) = (Scratch::new(), "simulate --bot greedy --drives 20 --out run");
    let first = scratch.run(command).exits(0);
    let again = scratch.run(command).exits(0).says("already finished");
    assert!(first.stdout == again.stdout && !again.stderr.contains("Played"));
    scratch.write(
        "run/drives.csv",
        scratch.read("run/drives.csv").replacen("touchdown,", "tackle,", 1),
    );
    scratch.run(command).exits(2).says("run/drives.csv is damaged");
}

#[test]
fn another_run_is_refused_and_fresh_replaces_only_a_runs_own_files() {
    let scratch = Scratch::new();
    scratch
        .write("run/notes.txt", "mine")
        .run("match random greedy --drives 4 --pgn --out run")
        .exits(0);
    scratch
        .run("match random greedy --drives 4 --seed 2 --out run")
        .exits(2)
        .says("differs in seed");
    scratch.run("simulate --bot random --drives 4 --out run --fresh").exits(0);
    let names: Vec<String> = scratch.contents("run").into_keys().collect();
    assert_eq!(
        names,
        [".lock", "drives.csv", "notes.txt", "report.html", "run.json", "summary.csv"]
    );
    scratch
        .write("mine/summary.csv", "mine")
        .run("simulate --out mine")
        .exits(2)
        .says("would be overwritten");
}

#[test]
fn a_run_of_other_bots_reports_but_is_not_carried_on() {
    let (scratch, command) = (Scratch::new(), "simulate --bot greedy --drives 20 --out run");
    let summary = scratch.run(command).exits(0).stdout;
    change_fingerprint(&scratch, "run");
    scratch.run(command).exits(0).prints(&summary).says("bots play differently");
    unfinish(&scratch, "run", |drives| drives.split_inclusive('\n').take(8).collect());
    scratch.run(command).exits(2).says("cannot carry on");
    scratch.run("report run").exits(0).prints("7 drives");
    scratch.write("run/run.json", "{\"format\": 99}").run("report run").exits(2).says("upgrade");
}

#[test]
fn merged_shards_are_the_single_run_byte_for_byte() {
    for command in
        ["simulate --bot greedy --offense all --drives 3 --pgn", "match greedy random --drives 4"]
    {
        let scratch = Scratch::new();
        scratch.run(&format!("{command} --out whole")).exits(0);
        for shard in 1..=3 {
            scratch.run(&format!("{command} --shard {shard}/3 --out {shard}")).exits(0);
        }
        scratch.run("merge 3 1 2 --out merged").exits(0);
        assert_eq!(scratch.contents("merged"), scratch.contents("whole"));
    }
}

#[test]
fn merge_refuses_bad_shards_by_name() {
    let scratch = Scratch::new();
    for (out, flags) in [
        ("a", "1/2"),
        ("b", "2/2"),
        ("seed", "2/2 --seed 2"),
        ("third", "2/3"),
        ("bots", "2/2"),
        ("cut", "2/2"),
        ("busy", "2/2"),
    ] {
        scratch
            .run(&format!("simulate --bot random --drives 10 --out {out} --shard {flags}"))
            .exits(0);
    }
    change_fingerprint(&scratch, "bots");
    scratch.write("cut/drives.csv", &scratch.read("cut/drives.csv")[..500]);
    unfinish(&scratch, "busy", |drives| drives);
    for (shards, complaint) in [
        ("a", "shard 2/2 is missing"),
        ("a b b", "shard 2/2 is repeated"),
        ("a seed", "seed is not from the same run as a: they differ in seed"),
        ("a third", "differ in the number of shards"),
        ("a bots", "differ in the bots' fingerprint"),
        ("a cut", "cut/drives.csv is damaged"),
        ("a busy", "busy (shard 2/2) has not finished"),
        ("a b absent", "cannot read absent"),
    ] {
        scratch.run(&format!("merge {shards} --out merged")).exits(2).says(complaint);
        assert!(!scratch.path("merged").exists());
    }
    scratch.run("merge a b --out a --fresh").exits(2).says("both an input and the output");
}

/// What earlier releases left out of the column `readings`.
const LATER_RULES: &str = " offense-backs=BNN defense-backs=BNN goal-rank=8";

#[test]
fn saved_drives_whose_rules_are_spelled_more_shortly_are_kept() {
    let (scratch, command) = (Scratch::new(), "simulate --bot random --drives 20 --out run");
    let summary = scratch.run(command).exits(0).stdout;
    assert!(scratch.read("run/drives.csv").contains(LATER_RULES));
    unfinish(&scratch, "run", |drives| {
        drives.replace(LATER_RULES, "").split_inclusive('\n').take(8).collect()
    });
    scratch.run(command).exits(0).says("after 7 saved drives").prints(&summary);
}

/// These folders stand for what users have stored, and are never to be written again.
#[test]
fn format_1_folders_open_whole() {
    let stored = project_path("tests/fixtures/runs/format-1");
    let scratch = Scratch::new();
    let folder = |name: &str| format!("'{}'", stored.join(name).display());
    scratch.run(&format!("report {}", folder("simulate"))).exits(0).prints("66.7%");
    scratch.run(&format!("report {}", folder("match"))).exits(0).prints("search:50  100.0%");
    scratch.run(&format!("report {}", folder("balance"))).exits(0).prints("65.6%");
    scratch
        .run(&format!("merge {} {} --pgn --out merged", folder("shard-1"), folder("shard-2")))
        .exits(0);
    let expected = |report| fs::read_to_string(stored.join("simulate").join(report)).unwrap();
    assert_eq!(scratch.read("merged/drives.csv"), expected("drives.csv"));
    assert_eq!(
        scratch.read("merged/summary.csv").replace(LATER_RULES, ""),
        expected("summary.csv")
    );
    scratch.run("validate merged/drives.pgn").exits(0);
}

#[test]
fn an_unfinished_format_1_run_keeps_its_drives_and_says_what_to_do() {
    let stored = project_path("tests/fixtures/runs/format-1/unfinished");
    let scratch = Scratch::new();
    for name in ["run.json", "drives.csv.part", ".lock"] {
        scratch.write(&format!("run/{name}"), fs::read(stored.join(name)).unwrap_or_default());
    }
    let before = scratch.contents("run");
    let refused = scratch.run("simulate --bot search:50 --drives 1000000 --out run").exits(2);
    refused.says("play differently").says("48957381f5c382a2").says("--out").says("--fresh");
    scratch.run("report run").exits(0).prints("5 drives").says("has not finished");
    assert_eq!(scratch.contents("run"), before);
}

#[test]
fn format_2_folders_open_whole() {
    let stored = project_path("tests/fixtures/runs/format-2");
    for (name, words) in [("changes", "goal-rank=7"), ("position", "Kd3 d4 against Kd7")] {
        let report = format!("report '{}'", stored.join(name).display());
        Scratch::new().run(&report).exits(0).prints("4 drives").prints(words);
    }
}

#[test]
fn format_3_folders_open_whole() {
    let stored = project_path("tests/fixtures/runs/format-3");
    for (name, words) in [("balance", "solved anew for"), ("rebalance", "--goal-rank 7")] {
        let report = format!("report '{}'", stored.join(name).display());
        Scratch::new().run(&report).exits(0).prints(words);
    }
}

#[test]
fn a_finished_format_3_study_is_accepted_by_the_command_that_made_it() {
    let scratch = Scratch::new();
    scratch.write(
        "plays.csv",
        "name,pieces
i-formation,Kd2 Ra4 Rg4 Bd1 Nb2 Ne3 b4-f4
trips,Ke2 Rb4 Rh4 Be1 Nf3 Ng2 c4-g4
base,Kd6 Ra6 Rg6 Bf7 Nc7 Ne7 b5-f5
blitz,Ke6 Ra5 Rg5 Bf6 Nc6 Nh7 b5-f5
",
    );
    for (job, flags) in [
        ("balance", "--budgets 2,5 --formations plays.csv"),
        ("rebalance", "--bot search:1 --change '--goal-rank 7'"),
    ] {
        let stored = project_path("tests/fixtures/runs/format-3").join(job);
        let files = ["run.json", "study.json"];
        let files =
            files.map(|name| (format!("{job}/{name}"), fs::read(stored.join(name)).unwrap()));
        for (path, bytes) in &files {
            scratch.write(path, bytes);
        }
        scratch.run(&format!("{job} {flags} --out {job}")).exits(0).says("already finished");
        assert!(files.iter().all(|(path, bytes)| scratch.read(path).as_bytes() == bytes));
    }
}

#[test]
fn format_4_folders_open_whole() {
    let stored = project_path("tests/fixtures/runs/format-4");
    for (name, words) in [("balance", "0-0"), ("rebalance", "40.0% when the defense chooses last")]
    {
        let report = format!("report '{}'", stored.join(name).display());
        Scratch::new().run(&report).exits(0).prints(words);
    }
}

#[test]
fn fresh_does_not_remove_the_formations_that_it_was_given() {
    let scratch = Scratch::new();
    scratch.run("formations sample --csv plays.csv").exits(0);
    scratch.write("run/equilibrium.csv", scratch.read("plays.csv"));
    scratch
        .run("simulate --formations run/equilibrium.csv --offense all --drives 1 --out run --fresh")
        .exits(2)
        .says("both an input and an output");
}

#[test]
fn a_folder_that_cannot_be_used_gets_its_cause_once_and_a_remedy() {
    let (scratch, command) = (Scratch::new(), "simulate --bot random --drives 1,000 --out");
    let refused = scratch.write("file", "").run(&format!("{command} file")).exits(2);
    assert_eq!(refused.stderr.matches("cannot write file").count(), 1, "{}", refused.stderr);
    scratch.run(&format!("{command} run")).exits(0);
    fs::remove_file(scratch.path("run/drives.csv")).unwrap();
    scratch.run(&format!("{command} run")).exits(2).says("it is missing").says("--fresh");
}

#[test]
fn a_name_that_looks_like_a_formula_is_guarded_only_in_csv() {
    let scratch = Scratch::new();
    scratch
        .write("plays.csv", "name,side,pieces\n'=a,offense,Kd2 Ra4 Rg4 Bh3 Nc2 Ne2 b4 c4 d4 e4 f4");
    let flags = "--formations plays.csv --offense all --bot random --drives 1 --pgn --out run";
    scratch.run(&format!("simulate {flags}")).exits(0).prints("\n=a against");
    assert!(scratch.read("run/drives.pgn").starts_with("[Event \"=a against"));
    assert!(scratch.read("run/summary.csv").contains("\n'=a,"));
}

#[test]
fn a_run_whose_line_ends_became_crlf_loses_nothing() {
    let (scratch, command) = (Scratch::new(), "simulate --bot random --drives 20 --out run");
    let summary = scratch.run(command).exits(0).stdout;
    for name in ["run/drives.csv", "run/run.json"] {
        scratch.write(name, scratch.read(name).replace('\n', "\r\n"));
    }
    scratch.run("report run").exits(0).prints(&summary);
    unfinish(&scratch, "run", |drives| drives.split_inclusive('\n').take(8).collect());
    scratch.run(command).exits(0).says("after 7 saved drives").prints(&summary);
    assert!(!scratch.read("run/drives.csv").contains('\r'));
}

#[test]
fn fresh_spares_a_users_files_and_a_run_that_it_cannot_replace() {
    let (scratch, simulate) = (Scratch::new(), "simulate --bot random --drives 2 --fresh --out");
    for name in ["summary.csv", "drives.csv", "run.json"] {
        scratch.write(&format!("{name}/{name}"), "mine");
        scratch.run(&format!("{simulate} {name}")).exits(2).says("is not from a run");
        assert_eq!(scratch.read(&format!("{name}/{name}")), "mine");
    }
    scratch.run(&format!("{simulate} run")).exits(0);
    let before = scratch.contents("run");
    for runner in ["nosuch", "false", "true"] {
        scratch.run(&format!("balance --bot random --fresh --out run --runner {runner}")).exits(2);
        assert_eq!(scratch.contents("run"), before);
    }
    scratch.write("run/match.csv", "mine");
    scratch
        .run("match random random --fresh --out run")
        .exits(2)
        .says("match.csv is not from a run");
    scratch.write("run/run.json", "").run(&format!("{simulate} run")).exits(0);
}
