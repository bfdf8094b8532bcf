//! An engine's process, with a thread on each of its pipes so that none of them can block us.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::{EngineCommand, EngineFault};
use crate::cleanup::Cleanup;

pub const MAX_LINE_BYTES: usize = 64 * 1024;

/// Lines that may wait unread. Beyond them, the pipe fills and a flooding engine blocks.
const MAX_UNREAD_LINES: usize = 256;

const STDERR_LINES_KEPT: usize = 6;

/// How long an engine has to end by itself, once it has been told to or has closed its output.
const GRACE: Duration = Duration::from_millis(300);

#[derive(Debug)]
pub enum OutputLine {
    Text(String),
    /// A piece of a line that is longer than [`MAX_LINE_BYTES`].
    TooLong,
}

#[derive(Debug)]
pub struct Process {
    child: Child,
    state: ProcessState,
    stdin: Option<Sender<String>>,
    stdout: Receiver<OutputLine>,
    /// Delivers the last lines when the pipe closes.
    stderr: Receiver<Vec<String>>,
}

#[derive(Debug)]
enum ProcessState {
    Running {
        _kill_on_interrupt: Cleanup,
    },
    /// With its status, if it ended by itself.
    Ended(Option<ExitStatus>),
}

impl Process {
    pub fn spawn(command: &EngineCommand) -> Result<Self, EngineFault> {
        for program in command.programs() {
            let mut launcher = Command::new(program);
            launcher.args(command.arguments());
            launcher.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
            system::give_own_group(&mut launcher);
            match launcher.spawn() {
                Ok(child) => return Self::attach(child).map_err(EngineFault::Unstartable),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(EngineFault::Unstartable(error)),
            }
        }
        Err(if command.is_bare() { EngineFault::NotInstalled } else { EngineFault::NotFound })
    }

    fn attach(mut child: Child) -> io::Result<Self> {
        let id = child.id();
        let state =
            ProcessState::Running { _kill_on_interrupt: Cleanup::new(move || system::kill(id)) };
        let mut input = child.stdin.take().expect("stdin is piped");
        let output = child.stdout.take().expect("stdout is piped");
        let errors = child.stderr.take().expect("stderr is piped");
        let (stdin, requests) = mpsc::channel::<String>();
        let (replies, stdout) = mpsc::sync_channel(MAX_UNREAD_LINES);
        let (stderr_tail, stderr) = mpsc::channel();
        // Made first, so that the child is killed if a thread cannot start.
        let process = Self { child, state, stdin: Some(stdin), stdout, stderr };
        thread::Builder::new().spawn(move || {
            requests.into_iter().try_for_each(|line| input.write_all((line + "\n").as_bytes()))
        })?;
        thread::Builder::new()
            .spawn(move || lines(output).try_for_each(|line| replies.send(line)))?;
        thread::Builder::new().spawn(move || stderr_tail.send(tail(errors)))?;
        Ok(process)
    }

    pub fn send(&self, line: String) {
        if let Some(stdin) = &self.stdin {
            // The writer has gone only if the engine stopped reading, which a read will show.
            let _ = stdin.send(line);
        }
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
    }

    pub fn receive(&self, limit: Duration) -> Result<OutputLine, RecvTimeoutError> {
        self.stdout.recv_timeout(limit)
    }

    /// If the process has ended, ends what it left behind.
    pub fn reap(&mut self) {
        if let (ProcessState::Running { .. }, Ok(Some(status))) =
            (&self.state, self.child.try_wait())
        {
            system::kill(self.child.id());
            self.state = ProcessState::Ended(Some(status));
        }
    }

    /// Ends the process. Gives its status if it needed no help, and the last of its standard error.
    pub fn finish(&mut self) -> (Option<ExitStatus>, Vec<String>) {
        (self.end(), self.stderr.recv_timeout(GRACE).unwrap_or_default())
    }

    fn end(&mut self) -> Option<ExitStatus> {
        let asked = Instant::now();
        loop {
            self.reap();
            match self.state {
                ProcessState::Ended(status) => return status,
                ProcessState::Running { .. } if asked.elapsed() < GRACE => {
                    thread::sleep(Duration::from_millis(1));
                }
                ProcessState::Running { .. } => {
                    system::kill(self.child.id());
                    // Either fails only if the process is gone already.
                    let _ = self.child.kill().and_then(|()| self.child.wait());
                    self.state = ProcessState::Ended(None);
                }
            }
        }
    }

    pub fn cpu_time(&self) -> Option<Duration> {
        match self.state {
            ProcessState::Running { .. } => system::cpu_time(self.child.id()),
            ProcessState::Ended(_) => None,
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit".to_owned());
        self.close_input();
        self.end();
    }
}

fn lines(pipe: impl Read) -> impl Iterator<Item = OutputLine> {
    let mut pipe = BufReader::new(pipe);
    let mut bytes = Vec::new();
    std::iter::from_fn(move || {
        bytes.clear();
        match pipe.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes).ok()? {
            0 => None,
            MAX_LINE_BYTES => Some(OutputLine::TooLong),
            _ => Some(OutputLine::Text(String::from_utf8_lossy(&bytes).trim().to_owned())),
        }
    })
}

fn tail(pipe: impl Read) -> Vec<String> {
    let mut kept = VecDeque::new();
    for line in lines(pipe) {
        if let OutputLine::Text(text) = line
            && !text.is_empty()
        {
            if kept.len() == STDERR_LINES_KEPT {
                kept.pop_front();
            }
            kept.push_back(text);
        }
    }
    kept.into()
}

#[cfg(unix)]
mod system {
    use std::os::unix::process::CommandExt;
    use std::process::Command;
    use std::time::Duration;

    use nix::sys::signal::{Signal, killpg};
    use nix::unistd::Pid;

    /// An engine is often a script around the real program. A group lets us kill both.
    pub fn give_own_group(launcher: &mut Command) {
        launcher.process_group(0);
    }

    pub fn kill(group: u32) {
        // It fails if the group is empty, which is the aim.
        let _ = killpg(Pid::from_raw(group.cast_signed()), Signal::SIGKILL);
    }

    pub fn cpu_time(_id: u32) -> Option<Duration> {
        cfg_select! {
            any(target_os = "linux", target_os = "android", target_os = "freebsd") => {
                let clock = nix::time::clock_getcpuclockid(Pid::from_raw(_id.cast_signed())).ok()?;
                clock.now().ok().map(Duration::from)
            }
            _ => None,
        }
    }
}

/// Here an engine shares our console, so Ctrl-C reaches it without our help.
#[cfg(not(unix))]
mod system {
    pub fn give_own_group(_: &mut std::process::Command) {}

    pub fn kill(_: u32) {}

    pub fn cpu_time(_: u32) -> Option<std::time::Duration> {
        None
    }
}
