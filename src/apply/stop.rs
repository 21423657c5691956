//! The reasons to end a pass early: its deadline, a signal, a lost lease.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::runtime::Handle;
use tokio_util::sync::{CancellationToken, DropGuard};
use tracing::debug;

use crate::report::progress;

/// How long a write in flight may still take once the pass is stopped.
pub const GRACE: Duration = Duration::from_secs(5);

/// The error of work that was abandoned, with the reason.
#[derive(Debug)]
pub struct Stopped(pub String);

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Stopped {}

#[derive(Clone, Default)]
pub struct Stop(Arc<Shared>);

#[derive(Default)]
struct Shared {
    token: CancellationToken,
    reason: OnceLock<String>,
    lease_ends: Mutex<Option<Instant>>,
}

impl Stop {
    /// Stops on SIGINT and SIGTERM. A second signal ends the process at once.
    pub fn on_signals() -> Result<Self> {
        let stop = Self::default();
        let mut signals = Signals::new()?;
        tokio::spawn({
            let stop = stop.clone();
            async move {
                stop.trigger(format!("the pass was stopped by {}", signals.next().await));
                signals.next().await;
                std::process::exit(1);
            }
        });
        Ok(stop)
    }

    /// Stops after `limit`, unless the returned guard is dropped first.
    pub fn after(&self, limit: Option<Duration>) -> DropGuard {
        let (stop, called_off) = (self.clone(), CancellationToken::new());
        if let Some(limit) = limit {
            tokio::spawn(called_off.clone().run_until_cancelled_owned(async move {
                tokio::time::sleep(limit).await;
                stop.trigger(format!("the pass reached its deadline (--timeout {limit:?})"));
            }));
        }
        called_off.drop_guard()
    }

    pub fn trigger(&self, reason: String) {
        if self.0.reason.set(reason).is_ok() {
            self.0.token.cancel();
            debug!("stopping");
        }
    }

    /// Checked before each write, since a process that was suspended wakes before its timers fire.
    pub fn lease_ends(&self, when: Option<Instant>) {
        *self.0.lease_ends.lock().unwrap_or_else(PoisonError::into_inner) = when;
    }

    pub fn reason(&self) -> Option<&str> {
        if self.0.lease_ends.lock().unwrap_or_else(PoisonError::into_inner).is_some_and(|end| end <= Instant::now()) {
            self.trigger("the pass lost its lease: it could not be renewed in time".to_owned());
        }
        self.0.reason.get().map(String::as_str)
    }

    /// Abandons `work` as soon as the pass is stopped.
    pub async fn race<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let finished = self.0.token.run_until_cancelled(work).await;
        finished.ok_or_else(|| Stopped(self.reason().unwrap_or_default().to_owned()).into())
    }

    /// The same for work that computes or blocks for long. It gets a thread of its own, which is left
    /// behind when the pass is stopped, so it must write nothing to the cluster.
    pub async fn race_on_thread<T: Send + 'static>(&self, work: impl AsyncFnOnce() -> T + Send + 'static) -> Result<T> {
        let stop = self.clone();
        let thread = tokio::task::spawn_blocking(move || Handle::current().block_on(stop.race(work())));
        self.race(thread).await.inspect_err(|_| progress::clear())??
    }

    /// Lets `work` finish even if the pass is stopped, but no longer than the grace period.
    pub async fn finish<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let overdue = async {
            self.0.token.cancelled().await;
            tokio::time::sleep(GRACE).await;
        };
        tokio::select! {
            value = work => Some(value),
            () = overdue => None,
        }
    }
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Signals {
    fn new() -> Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    async fn next(&mut self) -> &'static str {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => "SIGINT",
            _ = terminate.recv() => "SIGTERM",
        }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn new() -> Result<Self> {
        Ok(Self(tokio::signal::windows::ctrl_c()?))
    }

    async fn next(&mut self) -> &'static str {
        self.0.recv().await;
        "Ctrl-C"
    }
}
