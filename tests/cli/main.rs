//! The binary, run as a user runs it. One module a subcommand.

mod harness;

mod balance;
mod claims;
mod conventions;
mod folder;
mod formations;
mod r#match;
mod perft;
mod rules;
mod simulate;
mod validate;
