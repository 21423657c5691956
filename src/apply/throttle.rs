//! How many writes are in flight: fewer when the server says 429, and slowly more again.

use std::cell::Cell;
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::Instant;

const SUCCESSES_PER_EXTRA_WRITE: usize = 20;

pub struct Throttle {
    most: usize,
    allowed: Cell<usize>,
    in_flight: Cell<usize>,
    successes: Cell<usize>,
    paused_until: Cell<Instant>,
    freed: Notify,
}

pub struct Turn<'a>(&'a Throttle);

impl Throttle {
    pub fn new(most: usize) -> Self {
        let (in_flight, successes) = (Cell::new(0), Cell::new(0));
        Self {
            most,
            allowed: Cell::new(most),
            in_flight,
            successes,
            paused_until: Cell::new(Instant::now()),
            freed: Notify::new(),
        }
    }

    pub async fn turn(&self) -> Turn<'_> {
        loop {
            if Instant::now() < self.paused_until.get() {
                tokio::time::sleep_until(self.paused_until.get()).await;
            } else if self.in_flight.get() >= self.allowed.get() {
                self.freed.notified().await;
            } else {
                self.in_flight.update(|count| count + 1);
                return Turn(self);
            }
        }
    }

    /// All writers pause, not only the one that was turned away.
    pub fn overloaded(&self, pause: Duration) {
        if Instant::now() >= self.paused_until.get() {
            self.allowed.update(|allowed| allowed.div_ceil(2));
        }
        self.paused_until.update(|until| until.max(Instant::now() + pause));
        self.successes.set(0);
    }

    pub fn succeeded(&self) {
        self.successes.update(|count| count + 1);
        if self.successes.get().is_multiple_of(SUCCESSES_PER_EXTRA_WRITE) {
            self.allowed.update(|allowed| self.most.min(allowed + 1));
        }
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.in_flight.update(|count| count - 1);
        self.0.freed.notify_waiters();
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    fn turns_at_once(throttle: &Throttle) -> usize {
        Vec::from_iter(std::iter::from_fn(|| throttle.turn().now_or_never())).len()
    }

    #[test]
    fn a_429_halves_the_writes_in_flight_and_successes_bring_them_back() {
        let throttle = Throttle::new(4);
        assert_eq!(turns_at_once(&throttle), 4);
        throttle.overloaded(Duration::ZERO);
        assert_eq!(turns_at_once(&throttle), 2);
        for expected in [3, 4, 4] {
            (0..SUCCESSES_PER_EXTRA_WRITE).for_each(|_| throttle.succeeded());
            assert_eq!(turns_at_once(&throttle), expected);
        }
    }
}
