//! The only code that writes to a cluster.

mod events;
mod executor;
pub mod lease;
pub mod rounds;
mod stop;
mod throttle;
mod turns;
mod write;

pub use executor::Executor;
pub use stop::{Stop, Stopped};
