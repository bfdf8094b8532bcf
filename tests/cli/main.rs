//! The binary, run as a user runs it. One module a subcommand.

mod harness;

mod claims;
mod conventions;
mod perft;
mod rules;
mod validate;
