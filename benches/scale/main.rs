//! Times each pass on a large cluster. `docs/performance.md` has the method.

mod clusters;
mod live;
mod lopsided;
mod measure;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/support"]
mod support {
    pub mod api;
    pub mod kinds;
    pub mod server;
    pub mod tools;
}

use clap::Parser;

use self::clusters::CLUSTERS;

const LOPSIDED: &str = "lopsided";

/// Time the passes on generated clusters
#[derive(Parser)]
struct Options {
    /// The benchmarks to run [default: all]
    #[arg(value_parser = Vec::from_iter(CLUSTERS.iter().map(|(name, _)| *name).chain([LOPSIDED])))]
    names: Vec<String>,
    /// The size of each cluster
    #[arg(long, default_value_t = 15_000)]
    pods: usize,
    /// Counted rounds
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// Given by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let options = Options::parse();
    let is_wanted = |name: &str| options.names.is_empty() || options.names.iter().any(|wanted| wanted == name);
    let (mut even, mut lopsided) = (measure::table(&live::HEADER), measure::table(&lopsided::HEADER));
    for (name, make) in CLUSTERS.into_iter().filter(|(name, _)| is_wanted(name)) {
        eprintln!("timing {name} with {} pods", options.pods);
        live::time(name, make(options.pods), &options, &mut even);
    }
    if is_wanted(LOPSIDED) {
        lopsided::time(options.pods, options.runs, &mut lopsided);
    }
    for table in [even, lopsided].iter().filter(|table| !table.is_empty()) {
        println!("{table}\n");
    }
}
