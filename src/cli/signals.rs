//! Cleaning up when the process is told to stop.

use std::ffi::c_int;
use std::{io, process, thread};

use signal_hook::consts::SIGINT;

use super::ExitStatus;
use crate::cleanup;

/// Starts a thread that waits for Ctrl-C, `kill` or the terminal's closing.
pub fn watch() -> io::Result<()> {
    let wait = listen()?;
    let watcher = thread::Builder::new().spawn(|| {
        let signal = wait();
        cleanup::run_all_then(|| {
            // A shell stops its loop or script only if the process dies of Ctrl-C itself.
            if signal == SIGINT && cfg!(unix) {
                let _ = signal_hook::low_level::emulate_default_handler(SIGINT);
            }
            process::exit(ExitStatus::Interrupted as i32)
        });
    });
    watcher.map(drop)
}

#[cfg(unix)]
fn listen() -> io::Result<impl FnOnce() -> c_int> {
    use signal_hook::consts::{SIGHUP, SIGTERM};

    let wanted = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(wanted)?;
    Ok(move || signals.forever().next().expect("nothing closes it"))
}

/// Whether whoever started us, such as `nohup`, wants the signal to do nothing.
#[cfg(unix)]
#[allow(unsafe_code, reason = "reading a signal's action has no safe form")]
fn is_ignored(signal: c_int) -> bool {
    use nix::libc;

    // SAFETY: The struct is plain C data, for which zeros are valid. With no new action, the call
    // changes nothing, and only writes the present one into that struct.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Elsewhere, a handler can only set a flag.
#[cfg(not(unix))]
fn listen() -> io::Result<impl FnOnce() -> c_int> {
    let raised = std::sync::Arc::<std::sync::atomic::AtomicBool>::default();
    signal_hook::flag::register(SIGINT, raised.clone())?;
    Ok(move || {
        while !raised.load(std::sync::atomic::Ordering::Relaxed) {
            thread::sleep(std::time::Duration::from_millis(50));
        }
        SIGINT
    })
}
