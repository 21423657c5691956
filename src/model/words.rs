//! Small pieces of the sentences that passes write.

use std::fmt::Display;

use sha2::{Digest, Sha256};

/// `1 pod`, `3 pods`.
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    let ending = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// `a, b, c and 4 more`, or `none`.
pub fn some_of<T: Display>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    match items.count() {
        _ if shown.is_empty() => "none".to_owned(),
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A share between 0 and 1, ten cells wide. Only nothing looks empty, and only all looks full.
pub fn bar(share: f64) -> String {
    let filled = match share {
        1.0.. => 10,
        share if share > 0.0 => ((share * 10.0).round() as usize).clamp(1, 9),
        _ => 0,
    };
    "█".repeat(filled) + &"░".repeat(10 - filled)
}

/// The first `bytes` of a text's SHA-256 in hex: a name for what is too long, or has signs that a name may not.
pub fn short_digest(text: impl AsRef<[u8]>, bytes: usize) -> String {
    Sha256::digest(text).iter().take(bytes).map(|byte| format!("{byte:02x}")).collect()
}

/// `sha256:` and all of it.
pub fn digest(content: impl AsRef<[u8]>) -> String {
    format!("sha256:{}", short_digest(content, Sha256::output_size()))
}
