//! `linesman validate`.

use super::{Console, Status};

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Console) -> anyhow::Result<Status> {
    anyhow::bail!("`validate` is not implemented")
}
