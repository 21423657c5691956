//! One line of progress on stderr, drawn only on a terminal and only once work takes a while.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const QUIET_START: Duration = Duration::from_millis(400);

static IS_ENABLED: AtomicBool = AtomicBool::new(false);
static CURRENT: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn current() -> MutexGuard<'static, Option<ProgressBar>> {
    CURRENT.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn enable() {
    IS_ENABLED.store(std::io::stderr().is_terminal(), Ordering::Relaxed);
}

/// Clears the line when dropped.
pub struct Progress;

pub fn start(activity: &'static str, total: Option<usize>) -> Progress {
    if IS_ENABLED.load(Ordering::Relaxed) {
        let template = match total {
            Some(_) => "{spinner} {prefix} {bar:30} {human_pos}/{human_len} ({elapsed})",
            None => "{spinner} {prefix}: {human_pos} objects ({elapsed})",
        };
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner());
        let bar = ProgressBar::with_draw_target(total.map(|total| total as u64), ProgressDrawTarget::hidden());
        let bar = bar.with_style(style).with_prefix(activity);
        *current() = Some(bar.clone());
        std::thread::spawn(move || {
            std::thread::sleep(QUIET_START);
            let _not_finishing = current();
            if !bar.is_finished() {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(Duration::from_millis(100));
            }
        });
    }
    Progress
}

pub fn advance(count: u64) {
    if let Some(bar) = &*current() {
        bar.inc(count);
    }
}

/// Takes the line away while something else is printed.
pub fn suspend<T>(print: impl FnOnce() -> T) -> T {
    match &*current() {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

pub fn clear() {
    if let Some(bar) = current().take() {
        bar.finish_and_clear();
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        clear();
    }
}
