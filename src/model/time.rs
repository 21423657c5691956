//! Points in time, to the microsecond: the finest that the API server stores.

use std::fmt;
use std::num::NonZeroU64;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use compact_str::CompactString;
use k8s_openapi::jiff::civil::date;
use k8s_openapi::jiff::fmt::temporal::Pieces;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Microseconds since the epoch, shifted above zero so that an `Option<Time>` takes 8 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Time(NonZeroU64);

const SHIFT: i64 = 1 << 62;

impl Time {
    /// Saturates at the years -9999 and 9999.
    pub fn from_micros(micros: i128) -> Self {
        let (first, last) = (Timestamp::MIN.as_microsecond(), Timestamp::MAX.as_microsecond());
        let micros = micros.clamp(first.into(), last.into()) as i64;
        Self(NonZeroU64::MIN.saturating_add((micros + SHIFT - 1) as u64))
    }

    pub fn micros(self) -> i128 {
        i128::from(self.0.get() as i64 - SHIFT)
    }

    pub fn plus_seconds(self, seconds: i64) -> Self {
        Self::from_micros(self.micros() + i128::from(seconds) * 1_000_000)
    }

    pub fn plus(self, duration: Duration) -> Self {
        Self::from_micros(self.micros() + duration.as_micros() as i128)
    }

    /// Without the fraction, as conditions and events store it.
    pub fn whole_seconds(self) -> Self {
        Self::from_micros(self.micros().div_euclid(1_000_000) * 1_000_000)
    }

    /// In whole seconds, and never negative.
    pub fn since(self, earlier: Self) -> SignedDuration {
        SignedDuration::from_secs(((self.micros() - earlier.micros()).max(0) / 1_000_000) as i64)
    }

    pub fn timestamp(self) -> Timestamp {
        Timestamp::from_microsecond(self.micros() as i64).unwrap_or(Timestamp::MAX)
    }
}

impl From<Timestamp> for Time {
    fn from(timestamp: Timestamp) -> Self {
        Self::from_micros(timestamp.as_microsecond().into())
    }
}

impl FromStr for Time {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        micros_in(text)
            .map(Self::from_micros)
            .with_context(|| format!("{text:?} is not an RFC 3339 time such as 2026-01-31T12:00:00Z"))
    }
}

/// From the parts, because a [`Timestamp`] ends a day before 9999-12-31, which people write for "never".
fn micros_in(text: &str) -> Option<i128> {
    let pieces = Pieces::parse(text).ok()?;
    let local = pieces.date().to_datetime(pieces.time()?).duration_since(date(1970, 1, 1).into());
    Some(local.as_micros() - i128::from(pieces.to_numeric_offset()?.seconds()) * 1_000_000)
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.timestamp().fmt(f)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        CompactString::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

/// Go's syntax. kube's parser also takes nothing at all, and drops a minus sign.
pub fn duration(text: &str) -> Result<Duration> {
    ensure!(!text.contains('-'), "a duration cannot be negative");
    match text.parse::<kube::core::Duration>() {
        Ok(duration) if text.contains(|c: char| c.is_ascii_digit()) => Ok(duration.into()),
        _ => bail!("expected a duration with units, such as 90s, 5m or 1h30m"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_gos() {
        assert_eq!(duration("1h30m").unwrap(), Duration::from_secs(5400));
        assert_eq!(duration("0").unwrap(), Duration::ZERO);
        for bad in ["", "+", "-5m", "+-5m", "5", "5d", "m", "1e400h", "99999999999999999999999h"] {
            assert!(duration(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn keeps_microseconds_and_order() {
        let time: Time = "1969-12-31T23:59:59.000001Z".parse().unwrap();
        assert_eq!(time.to_string(), "1969-12-31T23:59:59.000001Z");
        assert_eq!(time.whole_seconds().to_string(), "1969-12-31T23:59:59Z");
        assert!(time < time.plus_seconds(2));
    }

    #[test]
    fn reads_every_time_that_a_server_can_store() {
        let read = |text: &str| text.parse::<Time>().map(|time| time.to_string()).ok();
        assert_eq!(read("2026-01-01T09:30:00.5+09:00").unwrap(), "2026-01-01T00:30:00.5Z");
        assert_eq!(read("0000-01-01T00:00:00Z").unwrap(), "0000-01-01T00:00:00Z");
        assert!(read("9999-12-31T23:59:59Z").unwrap().starts_with("9999-12-30"));
        assert_eq!(["2026-01-01", "2026-01-01T00:00:00", "2026-02-30T00:00:00Z"].map(read), [None, None, None]);
    }

    #[test]
    fn saturates_instead_of_overflowing() {
        let time: Time = "2026-01-01T00:00:00+09:00".parse().unwrap();
        assert!(time.plus_seconds(i64::MAX).to_string().starts_with("9999-"));
        assert!(time.plus_seconds(i64::MIN) < time);
        assert!(time.plus(Duration::MAX) > time);
    }
}
