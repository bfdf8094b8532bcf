//! `linesman formations`.

use crate::harness::{Scratch, rows, run};

const OFFENSE: &str = "Kd2 Ra4 Rg4 Bh3 Nc2 Ne2 b4 c4 d4 e4 f4";

#[test]
fn the_counts_follow_the_reading() {
    run("formations count").exits(0).prints("offense: 18,480\ndefense: 33,396,000\n");
    run("formations count --ends anywhere").exits(0).prints("offense: 55,440\n");
}

#[test]
fn a_pair_is_drawn_in_either_order() {
    let shown = run(&format!("formations show BASE '{OFFENSE}'")).exits(0);
    shown.prints("  5  . p p p p p . .\n  4  R P P P P P R .\n").prints("defense base: Kd6");
    run("formations show trips spread").exits(2).says("a pair is an offense and a defense");
}

#[test]
fn what_show_prints_reads_back() {
    for names in ["trips", "blitz", "trips blitz", "trips blitz --quarterback under-center"] {
        let shown = run(&format!("formations show {names}")).exits(0).stdout;
        let rules = names.find("--").map_or("", |flag| &names[flag..]);
        let again = run(&format!("formations show '{shown}' {rules}")).exits(0).stdout;
        assert_eq!(again, shown.replace(" trips", "").replace(" blitz", ""));
    }
}

#[test]
fn a_playbook_is_listed_by_its_path_and_a_name_needs_no_quotes() {
    let scratch = Scratch::new();
    scratch.write("plays.csv", format!("name,pieces\nPower Left,{OFFENSE}\n"));
    let listed = scratch.run("formations list plays.csv").exits(0).prints("Power Left");
    assert!(!listed.stdout.contains("trips"));
    scratch.run("formations list plays.csv --csv plays.csv").exits(2).says("both an input");
    let show = |words| scratch.run(&format!("formations show {words} --formations plays.csv"));
    assert_eq!(show("Power Left").exits(0).stdout, show("'Power Left'").stdout);
    show("Power blitz").exits(2).says("did you mean `Power Left`?");
}

#[test]
fn drives_are_headed_by_names() {
    let (scratch, trips) = (Scratch::new(), "'Ke2, Rb4, Rh4, Be1, Nf3, Ng2, c4-g4'");
    scratch.run(&format!("simulate --offense {trips} --bot greedy --drives 1 --pgn --out run"));
    assert!(scratch.read("run/drives.pgn").starts_with("[Event \"trips against random\"]"));
    scratch.run("analyse run --drive 1 --nodes 10").prints("Drive 1, trips against random,");
    let pairing = format!("analyse --offense {trips} --defense blitz --nodes 10");
    scratch.run(&pairing).prints("trips against blitz under");
}

#[test]
fn an_unknown_name_suggests_the_nearest() {
    run("formations show blizt").exits(2).says("did you mean `blitz`?");
    run("simulate --offense blitz").exits(2).says("a formation of the defense, not of the offense");
}

#[test]
fn check_names_the_line_the_rule_and_the_square() {
    let scratch = Scratch::new();
    let blocked = OFFENSE.replace("Nc2", "Nd3");
    scratch.write(
        "plays.csv",
        format!("name,side,pieces\ngood,offense,{OFFENSE}\nbad\x1b,offense,{blocked}\n"),
    );
    let fault = "plays.csv:3: `bad\\u{1b}`: the knight on d3 blocks the snap square";
    scratch.run("formations check plays.csv").exits(1).prints(fault).prints("1 legal offense,");
    scratch.run("simulate --formations plays.csv --offense good").exits(2).says(fault);
    scratch.run("formations check absent.csv").exits(2).says("absent.csv");
}

#[test]
fn a_sample_is_a_formations_file_and_repeats_with_its_seed() {
    let scratch = Scratch::new();
    scratch.run("formations sample --count 20 --seed 4 --csv drawn.csv").exits(0);
    scratch
        .run("formations check drawn.csv")
        .exits(0)
        .prints("20 legal offenses, 20 legal defenses");
    assert_eq!(
        run("formations sample --count 20 --seed 4 --csv -").stdout,
        scratch.read("drawn.csv")
    );
    assert_ne!(run("formations sample --count 20 --csv -").stdout, scratch.read("drawn.csv"));
    scratch
        .run("formations list --formations drawn.csv --csv drawn.csv")
        .exits(2)
        .says("both an input");
    assert_eq!(rows(&scratch.read("drawn.csv")).len(), 40);
}

#[test]
fn csv_keeps_a_copy_of_a_designers_formations_and_of_no_others() {
    let (scratch, own) = (Scratch::new(), "name,pieces\nmine,Ke2 Rb4 Rh4 Be1 Nf3 Ng2 c4-g4\n");
    scratch.write("in/plays.csv", own);
    scratch.run("formations list --csv in/plays.csv").exits(0).says("--formations reads a file");
    for command in ["sample", "sample --seed 2", "list"] {
        scratch.run(&format!("formations {command} --csv in/plays.csv")).exits(0);
    }
    let names: Vec<String> = scratch.contents("in").into_keys().collect();
    assert_eq!(names.len(), 2, "{names:?}");
    assert_eq!(scratch.read(&format!("in/{}", names[1])), own);
}

#[test]
fn a_word_that_is_no_one_formation_gets_its_remedy() {
    for (command, remedy) in [
        ("formations counter random", "needs a name or a piece list"),
        ("formations show plays.csv", "with --formations"),
        ("simulate --offence trips,jumbo", "one name at a time"),
        ("analyse run/drives.csv --drive 1", "the run's folder"),
    ] {
        Scratch::new().run(command).exits(2).says(remedy);
    }
}

#[test]
fn several_files_lose_no_formation() {
    let scratch = Scratch::new();
    scratch.write("a.csv", format!("name,pieces\nsame,{OFFENSE}\nmine,{OFFENSE}\n"));
    scratch.write(
        "b.csv",
        format!("name,pieces\nsame,{OFFENSE}\nMine,{}\n", OFFENSE.replace("Bh3", "Bh2")),
    );
    let listed = scratch
        .run("formations list --formations a.csv --formations b.csv --csv -")
        .exits(0)
        .says("`Mine (b.csv)`");
    assert!(rows(&listed.stdout).iter().map(|row| &row["name"]).eq([
        "same",
        "mine",
        "Mine (b.csv)"
    ]));
}
