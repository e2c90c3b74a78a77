//! What happens when the command is told to stop, by Ctrl-C, `kill` or a closed terminal.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, io, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// A signal handler may do little more than set a flag, so a thread looks at the flag this often.
const POLL: Duration = Duration::from_millis(20);

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static NEXT_CTRL_C: Mutex<Option<Box<dyn FnOnce() + Send>>> = Mutex::new(None);

/// The temporary files to delete if the command is stopped. It cannot be stopped while this is held.
pub fn unfinished_files() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes the next Ctrl-C call `action` instead of ending the command. A second Ctrl-C ends it.
pub fn on_next_ctrl_c(action: impl FnOnce() + Send + 'static) {
    *NEXT_CTRL_C.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(action));
}

/// From here on, a signal that ends the command deletes its unfinished files first.
pub fn listen() -> io::Result<()> {
    let caught = Arc::new(AtomicUsize::new(0));
    let catch = |signal: i32| flag::register_usize(signal, caught.clone(), signal as usize);
    catch(SIGINT)?;
    catch(SIGTERM)?;
    #[cfg(unix)]
    {
        // SAFETY: ignoring a signal installs no handler, so no code runs in a signal's context.
        let ignore = |signal| unsafe { libc::signal(signal, libc::SIG_IGN) };
        // A file that passes `ulimit -f` is then a failed write, like any other.
        ignore(libc::SIGXFSZ);
        let is_under_nohup = ignore(libc::SIGHUP) == libc::SIG_IGN;
        if !is_under_nohup {
            catch(libc::SIGHUP)?;
        }
    }
    let watch = move || {
        loop {
            match caught.swap(0, Ordering::SeqCst) {
                0 => thread::sleep(POLL),
                signal => respond(signal as i32),
            }
        }
    };
    thread::Builder::new().spawn(watch).map(drop)
}

fn respond(signal: i32) {
    if signal == SIGINT
        && let Some(action) = NEXT_CTRL_C.lock().unwrap_or_else(PoisonError::into_inner).take()
    {
        return action();
    }
    let unfinished = unfinished_files();
    for path in unfinished.iter() {
        fs::remove_file(path).ok();
    }
    // Ending by the signal itself, not by an exit code, is what stops a shell's loop too.
    low_level::emulate_default_handler(signal).ok();
}
