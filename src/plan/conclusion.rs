//! How a pass that only answers a question ends its report.

use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Conclusion {
    /// The answer, in a sentence or two.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub answer: String,
    /// What it takes for granted.
    pub assumptions: Vec<String>,
}
