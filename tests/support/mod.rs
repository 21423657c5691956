//! What the tests share. The benchmark uses `tools`, `server`, `api` and `kinds` too.

pub mod api;
pub mod certificates;
pub mod controllers;
pub mod estimator;
pub mod examples;
pub mod kinds;
pub mod lab;
pub mod proxy;
pub mod run;
pub mod server;
pub mod stage;
pub mod terminal;
pub mod tools;
pub mod webhook;

pub use api::{With, eventually};
pub use controllers::Controllers;
pub use examples::{EXAMPLES, Example, FIT_ADVICE};
pub use lab::Lab;
pub use proxy::Fault;
pub use run::{Ran, Scratch, sched};
pub use serde_json::{Value, json};
