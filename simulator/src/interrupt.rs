//! Turns Ctrl+C, a request to terminate and a closing console into an ending in good order.

use std::sync::atomic::{AtomicU32, Ordering};

/// How often the process has been asked to end.
static REQUESTS: AtomicU32 = AtomicU32::new(0);

/// From now on such a request only sets [`is_requested`]. A third one ends the process at once,
/// in case it is stuck.
pub fn catch() -> anyhow::Result<()> {
    ctrlc::set_handler(|| {
        if REQUESTS.fetch_add(1, Ordering::Relaxed) >= 2 {
            std::process::exit(130);
        }
    })?;
    #[cfg(windows)]
    catch_closing_console()?;
    Ok(())
}

pub fn is_requested() -> bool {
    REQUESTS.load(Ordering::Relaxed) > 0
}

/// Windows ends the process as soon as the handler for a closing console returns. Tokio's never
/// does, which leaves the five seconds that Windows allows.
#[cfg(windows)]
fn catch_closing_console() -> std::io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let mut closing = runtime.block_on(async { tokio::signal::windows::ctrl_close() })?;
    let wait = move || {
        runtime.block_on(closing.recv());
        REQUESTS.fetch_add(1, Ordering::Relaxed);
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}
