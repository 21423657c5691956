//! The ways in which a request fails, told apart by what may be done next.

use std::fmt;
use std::time::Duration;

use serde_json::Value;

use super::tls;

#[derive(Debug)]
pub enum Failure {
    /// The server answered with an error.
    Status(Status),
    /// No connection was made, so the request had no effect.
    Unreachable(String),
    /// The same, because the server's certificate was not accepted.
    Untrusted(String),
    /// The connection broke or the reply was cut off. The request may have had its effect.
    Broken(String),
    TimedOut(Duration),
    /// A member did not begin to answer in time.
    Silent(Duration),
    /// Trying again would give the same.
    Invalid(String),
}

#[derive(Debug)]
pub struct Status {
    pub code: u16,
    pub message: String,
    pub details: Value,
    pub retry_after: Option<Duration>,
}

impl Status {
    /// Proxies answer in HTML or plain text, of which the beginning is enough.
    pub fn new(code: http::StatusCode, body: &[u8], retry_after: Option<Duration>) -> Self {
        let mut status: Value = serde_json::from_slice(body).unwrap_or_default();
        let message = match status["message"].as_str() {
            Some(message) => message.to_owned(),
            None => String::from_utf8_lossy(body).trim().chars().take(200).collect(),
        };
        let details = status.get_mut("details").map(Value::take).unwrap_or_default();
        let message =
            if message.is_empty() { code.canonical_reason().unwrap_or("no message").to_owned() } else { message };
        Self { code: code.as_u16(), message, details, retry_after }
    }
}

impl Failure {
    pub fn code(&self) -> Option<u16> {
        match self {
            Self::Status(status) => Some(status.code),
            _ => None,
        }
    }

    /// Whether a write that failed like this may have been made all the same.
    pub fn leaves_outcome_unknown(&self) -> bool {
        let is_server_error = self.code().is_some_and(|code| code >= 500) && !self.is_from_a_webhook();
        matches!(self, Self::Broken(_) | Self::TimedOut(_)) || is_server_error
    }

    /// An admission webhook chooses the status code of its denial, so only the server's wording tells.
    pub fn is_denial(&self) -> bool {
        self.says("admission webhook \"") && self.says("\" denied the request")
    }

    /// Admission comes before storage, so such a write was not made.
    pub fn is_from_a_webhook(&self) -> bool {
        self.is_denial() || self.says("failed calling webhook \"")
    }

    /// Go's servers answer so in plain text.
    pub fn is_for_lack_of_tls(&self) -> bool {
        self.says("HTTP request to an HTTPS server")
    }

    fn says(&self, words: &str) -> bool {
        matches!(self, Self::Status(status) if status.message.contains(words))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status) => write!(f, "{} (HTTP {})", status.message, status.code),
            Self::Unreachable(why) | Self::Untrusted(why) | Self::Invalid(why) => f.write_str(why),
            Self::Broken(why) => write!(f, "the reply was lost or damaged: {why}"),
            Self::TimedOut(limit) => write!(f, "the request timed out after {limit:?} (--request-timeout)"),
            Self::Silent(limit) => write!(f, "timed out: no answer within {limit:?} (--estimator-timeout)"),
        }
    }
}

impl std::error::Error for Failure {}

/// The innermost cause: the outer ones only name the layers that it passed.
pub fn causes(error: &(dyn std::error::Error + 'static)) -> String {
    tls::complaint(error).or_else(|| anyhow::Chain::new(error).last().map(ToString::to_string)).unwrap_or_default()
}
