//! What one run of a program costs.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use comfy_table::{Table, presets};
use wait4::Wait4;

pub const BINARY: &str = env!("CARGO_BIN_EXE_kubectl-sched");

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub peak_mib: f64,
}

impl Cost {
    /// The median of each figure.
    pub fn typical(runs: &[Self]) -> Self {
        Self {
            seconds: median(runs.iter().map(|cost| cost.seconds)),
            cpu_seconds: median(runs.iter().map(|cost| cost.cpu_seconds)),
            peak_mib: median(runs.iter().map(|cost| cost.peak_mib)),
        }
    }
}

pub fn measure(program: impl AsRef<Path>, line: &str, output: &Path) -> Cost {
    let mut command = Command::new(program.as_ref());
    command.args(line.split_whitespace()).env("HOME", output.parent().unwrap()).stdin(Stdio::null());
    let log = output.with_extension("log");
    command.stdout(File::create(output).unwrap()).stderr(File::create(&log).unwrap());
    let started = Instant::now();
    let used = command.spawn().and_then(Wait4::wait4).unwrap();
    assert!(used.status.success(), "{command:?} failed: {}", std::fs::read_to_string(log).unwrap());
    Cost {
        seconds: started.elapsed().as_secs_f64(),
        cpu_seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
        peak_mib: used.rusage.maxrss as f64 / f64::from(1 << 20),
    }
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn table(header: &[&str]) -> Table {
    let mut table = Table::new();
    table.load_style(presets::ASCII_MARKDOWN).set_header(header);
    table
}

pub fn mib_of(file: &Path) -> u64 {
    file.metadata().unwrap().len() >> 20
}
