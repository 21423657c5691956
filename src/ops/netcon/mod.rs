//! NETCON's problem management: where environments run, how many there are, which workers are
//! alive, and the gauges that say so.

mod election;
mod kinds;
pub mod metrics;
mod nodes;
mod placement;
mod problems;
mod scores;
#[cfg(test)]
mod tests;
mod workers;

pub use election::Scoring;
pub use nodes::NodeScores;
pub use problems::Problems;
pub use scores::Scores;
pub use workers::Workers;
