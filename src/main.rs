//! Batch chess work from the command line. `docs/architecture.md` is the map of these modules.

mod balance;
mod bot;
mod chance;
mod claims;
mod cli;
mod experiment;
mod football;
mod input;
mod interrupt;
mod output;
mod perft;
mod pgn;
mod spelling;
mod stats;
mod uci;
mod validate;

fn main() -> std::process::ExitCode {
    cli::run()
}
