//! A run's folder, held by one process at a time.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::journal::Journal;
use super::stored::checksums;
use super::{Manifest, Result, RunError, RunKind, files};
use crate::output::atomic::{DRAFT_PREFIX, write_error};

/// What to do about a run that is already in the folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfExists {
    /// Carry on with it if it is the same run, and otherwise refuse.
    Resume,
    Replace,
}

#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    manifest: Manifest,
    /// The system releases it when the process ends, however that happens.
    _lock: File,
}

impl Folder {
    /// Takes the folder for the wanted run, making it if need be.
    pub fn open(path: &Path, wanted: Manifest, if_exists: IfExists) -> Result<Self> {
        fs::create_dir_all(path).map_err(|error| write_error(path, error))?;
        refuse_foreign_files(path, wanted.command)?;
        let lock = lock(path)?;
        let manifest = match (Manifest::read(path), if_exists) {
            (Ok(found), IfExists::Resume) => continuation(path, found, wanted)?,
            (Err(RunError::NotARun(_)), IfExists::Resume) => {
                if files::of(wanted.command).iter().any(|name| path.join(name).exists()) {
                    return Err(RunError::damaged(path.join(files::MANIFEST), "it is missing"));
                }
                wanted.write(path)?;
                wanted
            }
            (Err(error), IfExists::Resume) => return Err(error),
            (found, IfExists::Replace) => {
                let jobs = found.iter().map(|found| found.command).chain([wanted.command]);
                jobs.flat_map(files::of).try_for_each(|name| remove(&path.join(name)))?;
                wanted.write(path)?;
                wanted
            }
        };
        let folder = Self { path: path.to_owned(), manifest, _lock: lock };
        folder.remove_drafts()?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The drives of a run that has not finished.
    pub fn journal(&self) -> Result<Journal> {
        let (journal, drives) = (self.path.join(files::JOURNAL), self.path.join(files::DRIVES));
        if drives.exists() && !journal.exists() {
            // The run was stopped between the two steps of `finish`.
            fs::rename(&drives, &journal).map_err(|error| write_error(&journal, error))?;
        }
        Journal::open(journal, self.manifest.command)
    }

    /// Publishes the drives and marks the run finished. Its other reports must be written first.
    pub fn finish(&mut self, journal: Journal) -> Result<()> {
        let drives = self.path.join(files::DRIVES);
        journal.publish(&drives)?;
        self.manifest.checksum = Some(checksums(&drives)?[0].clone());
        self.manifest.write(&self.path)?;
        Ok(remove(&self.path.join(files::SEARCH_LOG))?)
    }

    /// A process that was killed may have left reports half written.
    fn remove_drafts(&self) -> Result<()> {
        for entry in fs::read_dir(&self.path).map_err(RunError::read(&self.path))?.flatten() {
            if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) {
                remove(&entry.path())?;
            }
        }
        Ok(())
    }
}

/// Fails if a run of this kind would overwrite a file that no run wrote.
fn refuse_foreign_files(folder: &Path, kind: RunKind) -> Result<()> {
    let has = |name: &str, text: &str| {
        let mut start = Vec::new();
        let read =
            File::open(folder.join(name)).and_then(|file| file.take(256).read_to_end(&mut start));
        read.is_ok() && memchr::memmem::find(&start, text.as_bytes()).is_some()
    };
    let has_drives = [files::DRIVES, files::JOURNAL]
        .iter()
        .any(|name| has(name, "drive,offense,defense,offense_bot"));
    let own = match Manifest::read(folder) {
        Ok(found) => files::of(found.command),
        // A run that is damaged, or from a later release, does not say which files are its own.
        Err(RunError::NewerFormat { .. }) => return Ok(()),
        Err(_) if has_drives || has(files::MANIFEST, "\"fingerprint\"") => return Ok(()),
        Err(RunError::Damaged { path, .. }) => return Err(RunError::Foreign(path)),
        Err(_) => &[],
    };
    let mut others =
        files::of(kind).iter().filter(|name| !own.contains(name)).map(|name| folder.join(name));
    others.find(|file| file.exists()).map_or(Ok(()), |file| Err(RunError::Foreign(file)))
}

fn lock(folder: &Path) -> Result<File> {
    let path = folder.join(files::LOCK);
    let file = File::options().create(true).append(true).open(&path);
    let file = file.map_err(|error| write_error(&path, error))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(RunError::Busy(folder.to_owned())),
        Err(TryLockError::Error(error)) => Err(write_error(&path, error).into()),
    }
}

/// The manifest to go on with, if the run that was found is the one that is wanted.
fn continuation(path: &Path, found: Manifest, wanted: Manifest) -> Result<Manifest> {
    let folder = path.to_owned();
    let other_shard = (found.shard != wanted.shard).then(|| "its shard".to_owned());
    if let Some(differences) = found.differences(&wanted).or(other_shard) {
        Err(RunError::DifferentRun { folder, differences })
    } else if found.is_finished() {
        Ok(found)
    } else if found.plays_as(&wanted) {
        Ok(wanted)
    } else {
        Err(RunError::FingerprintMismatch {
            folder,
            version: found.version,
            fingerprint: found.fingerprint,
        })
    }
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(write_error(path, error)),
        _ => Ok(()),
    }
}
