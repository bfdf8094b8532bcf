//! `linesman man`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap_mangen::Man;

use super::{Console, ExitStatus};
use crate::output::atomic::{self, write_error};

/// Print the manual page, or write one for each subcommand
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  linesman man | man -l -
  linesman man --out ~/.local/share/man/man1")]
pub struct Args {
    /// Write every page into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: &Args, command: clap::Command, console: &Console) -> anyhow::Result<ExitStatus> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    match &args.out {
        Some(folder) => {
            fs::create_dir_all(folder).map_err(|error| write_error(folder, error))?;
            write_pages(&command, folder)?;
            console.note(format_args!("The pages are in {}", folder.display()));
        }
        None => io::stdout().write_all(&rendered(&Man::new(command))?)?,
    }
    Ok(ExitStatus::Success)
}

fn write_pages(command: &clap::Command, folder: &Path) -> io::Result<()> {
    let page = Man::new(command.clone());
    atomic::write(&folder.join(page.get_filename()), rendered(&page)?)?;
    let mut visible = command.get_subcommands().filter(|subcommand| !subcommand.is_hide_set());
    visible.try_for_each(|subcommand| write_pages(subcommand, folder))
}

fn rendered(page: &Man) -> io::Result<Vec<u8>> {
    let mut roff = Vec::new();
    page.render(&mut roff)?;
    Ok(roff)
}
