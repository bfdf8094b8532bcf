//! Reading a run folder, whichever release wrote it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use super::{DriveRecord, Manifest, Result, RunError, RunKind, files};

/// Opens the folder of a simulation, a match or a study, without changing it.
///
/// ```
/// use linesman::experiment::{self, RunKind};
///
/// let run = experiment::open("tests/fixtures/runs/format-1/simulate")?;
/// assert!(run.kind() == RunKind::Simulate && run.is_finished());
/// let mut lengths = Vec::new();
/// run.for_each_drive(|drive| lengths.push(drive.plies))?;
/// assert_eq!(lengths.len(), 6);
/// # Ok::<(), experiment::StoredRunError>(())
/// ```
///
/// # Errors
///
/// If the folder's `run.json` is missing, unreadable or damaged, or is from a later release.
pub fn open(folder: impl AsRef<Path>) -> Result<StoredRun, StoredRunError> {
    let folder = folder.as_ref().to_owned();
    Ok(StoredRun { manifest: Manifest::read(&folder).map_err(StoredRunError)?, folder })
}

/// A run folder that has been [`open`]ed.
#[derive(Clone, Debug)]
pub struct StoredRun {
    folder: PathBuf,
    manifest: Manifest,
}

/// Why a run folder cannot be read. Its message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct StoredRunError(RunError);

impl StoredRun {
    /// The subcommand that made it.
    pub fn kind(&self) -> RunKind {
        self.manifest.command
    }

    /// Whether all its drives have been played.
    pub fn is_finished(&self) -> bool {
        self.manifest.is_finished()
    }

    /// Shows `visit` each drive that has been played, in order.
    ///
    /// # Errors
    ///
    /// If the drives cannot be read, or have changed since the run finished.
    pub fn for_each_drive(&self, mut visit: impl FnMut(DriveRecord)) -> Result<(), StoredRunError> {
        let read = read_saved(&self.folder, &self.manifest, |drive| {
            visit(drive);
            Ok(())
        });
        read.map_err(StoredRunError)
    }
}

/// A file's hash as it is, and without the CRs that Windows or git may have put in its line ends.
pub(super) fn checksums(path: &Path) -> Result<[String; 2]> {
    let mut file = BufReader::new(File::open(path).map_err(RunError::read_essential(path))?);
    let (mut whole, mut without_returns) = (Xxh3::new(), Xxh3::new());
    while let bytes @ [_, ..] = file.fill_buf().map_err(RunError::read(path))? {
        whole.update(bytes);
        bytes.split(|&byte| byte == b'\r').for_each(|part| without_returns.update(part));
        let length = bytes.len();
        file.consume(length);
    }
    Ok([whole, without_returns].map(|hash| format!("{:016x}", hash.digest())))
}

/// Shows `visit` a stored run's drives without changing or replaying them, so that any build's run
/// can be read. A finished run must be whole, and of another one the good beginning is shown.
pub(crate) fn read_saved(
    folder: &Path,
    manifest: &Manifest,
    mut visit: impl FnMut(DriveRecord) -> Result<()>,
) -> Result<()> {
    let path = folder.join(if manifest.is_finished() { files::DRIVES } else { files::JOURNAL });
    match &manifest.checksum {
        Some(expected) if !checksums(&path)?.contains(expected) => {
            return Err(RunError::damaged(path, "it has changed since the run finished"));
        }
        None if !path.exists() => return Ok(()),
        _ => {}
    }
    // A study has no one plan to say how many drives there should be.
    let is_study = manifest.command.is_study();
    let mut numbers =
        if is_study { 1..u64::MAX } else { manifest.plan(folder)?.numbers(manifest.shard) };
    let rows = csv::Reader::from_reader(File::open(&path).map_err(RunError::read(&path))?);
    for record in rows.into_deserialize::<DriveRecord>().map_while(Result::ok) {
        if numbers.is_empty() || record.drive != numbers.start || !record.has_true_counts() {
            break;
        }
        visit(record)?;
        numbers.start += 1;
    }
    if manifest.is_finished() && !is_study && !numbers.is_empty() {
        return Err(RunError::damaged(
            path,
            format!("drive {} of its run.json is missing or wrong", numbers.start),
        ));
    }
    Ok(())
}
