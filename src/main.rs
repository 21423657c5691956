//! `kubectl sched` runs scheduling controllers as single passes: read, decide, show, apply.
//! `docs/architecture.md` is the map.

mod apply;
mod client;
mod cmd;
mod deploy;
mod error;
mod model;
mod ops;
mod plan;
mod report;
mod run;
mod scheduling;
mod source;
#[cfg(test)]
mod testing;

fn main() -> std::process::ExitCode {
    std::process::ExitCode::from(cmd::main() as u8)
}
