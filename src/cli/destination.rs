//! Where a flag such as `--csv FILE` sends its output.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::bail;

use crate::output::atomic::AtomicFile;

/// A file that appears whole on [`finish`](Self::finish), or standard output for `-`.
#[derive(Debug)]
pub enum Destination {
    Stdout(BufWriter<io::Stdout>),
    File(AtomicFile),
}

impl Destination {
    /// Refuses a path that is also one of the `inputs`, under any name.
    pub fn open(
        path: &Path,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> anyhow::Result<Self> {
        if is_stdout(path) {
            return Ok(Self::Stdout(BufWriter::new(io::stdout())));
        }
        let is_output = |input: &Path| same_file::is_same_file(path, input).unwrap_or(false);
        // Comparing opens both, which would block on a named pipe.
        let mut files = inputs.into_iter().filter(|input| input.as_ref().is_file());
        if path.is_file() && files.any(|input| is_output(input.as_ref())) {
            bail!("{} is both an input and an output; write to another path", path.display());
        }
        Ok(Self::File(AtomicFile::create(path)?))
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Stdout(mut out) => out.flush(),
            Self::File(file) => file.commit(),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(out) => out,
            Self::File(file) => file,
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// Whether this output takes standard output for itself, so that nothing else may be printed there.
pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}
