//! What holds for every subcommand.

use crate::harness::run;

#[test]
fn an_unknown_flag_cannot_run() {
    run("--no-such-flag").exits(2).says("--no-such-flag");
}
