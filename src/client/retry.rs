//! When to try a failed request again, and how long to wait first.

use std::time::{Duration, Instant};

use tracing::debug;

use super::Failure;

const MOST_ATTEMPTS: u32 = 5;
const FIRST_PAUSE: Duration = Duration::from_millis(100);
/// A server that asks for a longer pause gets no retry: the next pass will do.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// Waiting for a connection or an answer is slow, so it is not repeated as often.
const PATIENCE_WITH_SILENCE: Duration = Duration::from_secs(10);

pub struct Retries {
    attempts: u32,
    started: Instant,
}

impl Retries {
    pub fn new() -> Self {
        Self { attempts: 0, started: Instant::now() }
    }

    /// The pause before the next attempt, or `None` to give up.
    pub fn pause_after(&mut self, failure: &Failure) -> Option<Duration> {
        self.attempts += 1;
        let backoff = FIRST_PAUSE * 2_u32.pow(self.attempts - 1);
        let pause = match failure {
            Failure::Status(status) if matches!(status.code, 429 | 500 | 502 | 503 | 504) => {
                status.retry_after.map_or(backoff, |asked| asked.max(FIRST_PAUSE))
            }
            Failure::Broken(_) => backoff,
            Failure::Unreachable(_) if self.started.elapsed() < PATIENCE_WITH_SILENCE => backoff,
            Failure::TimedOut(_) if self.attempts == 1 => backoff,
            _ => return None,
        };
        (self.attempts < MOST_ATTEMPTS && pause <= LONGEST_PAUSE).then(|| {
            debug!("trying again in {pause:?}: {failure}");
            pause
        })
    }

    /// Runs a request that is safe to repeat.
    pub async fn run<T, F: Future<Output = Result<T, Failure>>>(mut request: impl FnMut() -> F) -> Result<T, Failure> {
        let mut retries = Self::new();
        loop {
            match request().await {
                Ok(value) => return Ok(value),
                Err(failure) => tokio::time::sleep(retries.pause_after(&failure).ok_or(failure)?).await,
            }
        }
    }
}
