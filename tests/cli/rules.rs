use crate::harness::{project_path, run};

#[test]
fn every_listed_rule_is_explained_and_can_be_ignored() {
    let list = run("rules").exits(0).stdout;
    let names: Vec<_> = list.lines().skip(1).filter_map(|line| line.split(' ').next()).collect();
    assert!(names.contains(&"illegal-move"), "{list}");
    for name in &names {
        run(&format!("rules {name}")).exits(0).prints(&format!("{name} ("));
    }
    run(&format!("validate --ignore {}", names.join(","))).exits(0);
}

#[test]
fn an_unknown_rule_suggests_the_nearest() {
    run("rules ilegal-move").exits(2).says("did you mean `illegal-move`?");
    run("validate --ignore bad_dat").exits(2).says("did you mean `bad-date`?");
}

#[test]
fn the_manual_is_current() {
    let manual = std::fs::read_to_string(project_path("docs/rules.md")).unwrap();
    let current = run("rules --markdown").exits(0).stdout == manual.replace("\r\n", "\n");
    assert!(current, "run `linesman rules --markdown > docs/rules.md`");
}
