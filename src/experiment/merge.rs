//! Joining shards into the run that one machine would have made.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::journal::read_saved;
use super::run::{conclude, reread};
use super::{Folder, Job, Manifest, RunError, Shard, Stale, Summary, Tally};
use crate::output::text::listed;

/// Rows written at a time.
const GULP: usize = 512;

/// Merges the shards, which may be given in any order, into `out`.
pub fn merge(folders: &[PathBuf], out: &Path, stale: Stale) -> Result<(Folder, Summary), RunError> {
    let shards = in_order(folders, out)?;
    let mut whole = shards[0].1.clone();
    (whole.shard, whole.checksum) = (Shard::WHOLE, None);
    let (plan, fingerprint) = (whole.plan(shards[0].0)?, whole.fingerprint.clone());
    let mut folder = Folder::open(out, whole, stale)?;
    if folder.manifest().fingerprint != fingerprint {
        return Err(RunError::DifferentRun {
            folder: out.to_owned(),
            differences: "the bots' fingerprint".to_owned(),
        });
    }
    if folder.manifest().is_finished() {
        let summary = reread(&folder)?;
        return Ok((folder, summary));
    }

    let (mut journal, mut tally, mut gulp) = (folder.journal()?, Tally::new(), Vec::new());
    for (path, manifest) in &shards {
        read_saved(path, manifest, |record| {
            tally.add(&plan, &record);
            gulp.push(record);
            if gulp.len() == GULP {
                journal.append(&std::mem::take(&mut gulp))?;
            }
            Ok(())
        })?;
    }
    journal.append(&gulp)?;
    let summary = conclude(&mut folder, journal, Summary::new(&plan, tally))?;
    Ok((folder, summary))
}

/// Every shard of one run, each whole, or else everything that is wrong with the set.
fn in_order<'a>(folders: &'a [PathBuf], out: &Path) -> Result<Vec<(&'a Path, Manifest)>, RunError> {
    let mut shards: BTreeMap<u32, (&Path, Manifest)> = BTreeMap::new();
    let mut problems = Vec::new();
    for path in folders {
        let name = path.display();
        if same_file::is_same_file(path, out).unwrap_or(false) {
            problems.push(format!("{name} is both an input and the output; choose another --out"));
        }
        let manifest = match Manifest::read(path) {
            Ok(manifest) => manifest,
            Err(error) => {
                problems.push(error.to_string());
                continue;
            }
        };
        let first = shards.values().next();
        let mismatch =
            first.and_then(|(other, first)| Some((other.display(), mismatch(first, &manifest)?)));
        if manifest.command == Job::Balance {
            problems.push(format!("{name} is a `balance` study, which has no shards"));
        } else if let Some((other, differences)) = mismatch {
            problems.push(format!(
                "{name} is not from the same run as {other}: they differ in {differences}"
            ));
        } else if let Some((other, _)) = shards.get(&manifest.shard.index) {
            problems.push(format!(
                "shard {} is repeated, as {} and as {name}; give it once",
                manifest.shard,
                other.display()
            ));
        } else {
            if !manifest.is_finished() {
                problems.push(format!(
                    "{name} (shard {}) has not finished; run its command again",
                    manifest.shard
                ));
            } else if let Err(error) = read_saved(path, &manifest, |_| Ok(())) {
                problems.push(format!("shard {}: {error}", manifest.shard));
            }
            shards.insert(manifest.shard.index, (path, manifest));
        }
    }
    problems.extend(missing(&shards));
    if problems.is_empty() {
        Ok(shards.into_values().collect())
    } else {
        Err(RunError::Unmergeable(problems))
    }
}

fn mismatch(one: &Manifest, other: &Manifest) -> Option<String> {
    let counts = (one.shard.count != other.shard.count).then_some("the number of shards");
    let play = (one.fingerprint != other.fingerprint).then_some("the bots' fingerprint");
    one.differences(other).or(counts.or(play).map(str::to_owned))
}

fn missing(shards: &BTreeMap<u32, (&Path, Manifest)>) -> Option<String> {
    const MOST_NAMED: usize = 10;
    let count = shards.values().next()?.1.shard.count;
    let absent = (1..=count).filter(|index| !shards.contains_key(index));
    let mut names: Vec<String> =
        absent.take(MOST_NAMED).map(|index| Shard { index, count }.to_string()).collect();
    match count as usize - shards.len() {
        0 => return None,
        1 => return Some(format!("shard {} is missing", names[0])),
        total if total > MOST_NAMED => names.push(format!("{} more", total - MOST_NAMED)),
        _ => {}
    }
    Some(format!("shards {} are missing", listed(names, "and")))
}
