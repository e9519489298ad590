//! Ctrl-C as a flag that long work looks at.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGINT;

use crate::outcome::Status;

static PRESSED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on Ctrl-C sets the flag. A second one before the first is taken ends the process.
pub(crate) fn catch() {
    // If this fails Ctrl-C just ends the process, as it did before.
    let _ =
        signal_hook::flag::register_conditional_shutdown(SIGINT, Status::Interrupted.code().into(), PRESSED.clone());
    let _ = signal_hook::flag::register(SIGINT, PRESSED.clone());
}

/// For a terminal in raw mode, where Ctrl-C arrives as a key.
pub(crate) fn press() {
    PRESSED.store(true, Ordering::Relaxed);
}

pub(crate) fn is_pending() -> bool {
    PRESSED.load(Ordering::Relaxed)
}

pub(crate) fn take() -> bool {
    PRESSED.swap(false, Ordering::Relaxed)
}
