//! A table in a pass's report that is about something other than its subjects.

use super::Grid;

/// It serializes as its numbers.
pub trait Appendix: Send + Sync + erased_serde::Serialize {
    /// The lines above the table.
    fn heading(&self, is_wide: bool) -> Vec<String>;

    fn grid(&self, is_wide: bool) -> Grid;
}

erased_serde::serialize_trait_object!(Appendix);
