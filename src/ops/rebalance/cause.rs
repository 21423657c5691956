//! What a plugin found against a pod.

#[derive(Clone)]
pub struct Cause {
    /// For a table cell.
    pub brief: String,
    /// The first half of a sentence.
    pub why: String,
}

impl Cause {
    pub fn new(brief: String, why: String) -> Self {
        Self { brief, why }
    }

    pub fn joined(all: &[Self]) -> Self {
        let (briefs, whys): (Vec<&str>, Vec<&str>) = all.iter().map(|cause| (&*cause.brief, &*cause.why)).unzip();
        Self::new(briefs.join(", "), whys.join(", and "))
    }
}
