//! `linesman perft`.

use super::{Console, Status};

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Console) -> anyhow::Result<Status> {
    anyhow::bail!("`perft` is not implemented")
}
