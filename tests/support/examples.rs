//! The clusters in `examples/`, which double as the fixtures of every test that spans all passes.

use serde_json::Value;

use super::api::objects_in;
use super::lab::Lab;
use super::run::source;

pub const NOW: &str = "2025-03-10T09:00:00Z";

/// What `spread` adds on stderr when it evicts without `--fit`.
pub const FIT_ADVICE: &str = "A replacement may come straight back: --fit checks where each would land.\n";

pub struct Example {
    pub pass: &'static str,
    flags: &'static str,
    files: &'static [&'static str],
    /// A subject that the pass acts on: its kind, and its name or namespace and name.
    pub subject: (&'static str, &'static str),
}

/// One for each pass that writes.
pub const EXAMPLES: [Example; 8] = [
    Example {
        pass: "deschedule",
        flags: "",
        files: &["deschedule/bindings.yaml", "deschedule/member2.yaml"],
        subject: ("ResourceBinding", "shop/storefront-deployment"),
    },
    Example { pass: "gate", flags: "", files: &["gate/cluster.yaml"], subject: ("Pod", "research/train-6") },
    Example {
        pass: "assign-seed",
        flags: "",
        files: &["assign-seed/garden.yaml"],
        subject: ("Shoot", "garden-dev/preview"),
    },
    Example {
        pass: "spread",
        flags: "--by-owner",
        files: &["spread/cluster.yaml"],
        subject: ("Pod", "shop/web-5c8d-h2vqx"),
    },
    Example { pass: "rebalance", flags: "", files: &["rebalance/cluster.yaml"], subject: ("Pod", "shop/api-1") },
    Example {
        pass: "scores",
        flags: "",
        files: &["netcon/contest.yaml"],
        subject: ("ProblemEnvironment", "netcon/bgp-x2m9s"),
    },
    Example { pass: "problems", flags: "", files: &["netcon/contest.yaml"], subject: ("Problem", "netcon/bgp") },
    Example { pass: "workers", flags: "", files: &["netcon/contest.yaml"], subject: ("Worker", "worker-3") },
];

impl Example {
    pub fn of(pass: &str) -> &'static Self {
        EXAMPLES.iter().find(|example| example.pass == pass).unwrap()
    }

    pub fn name(&self) -> &'static str {
        self.subject.1.rsplit('/').next().unwrap()
    }

    pub fn objects(&self) -> Vec<Value> {
        self.files.iter().flat_map(|file| objects_in(&source(&format!("examples/{file}")))).collect()
    }

    /// Makes the lab hold this example and nothing else.
    pub fn load(&self, lab: &Lab) {
        lab.empty();
        lab.store(self.objects());
    }

    pub fn lab(&self) -> Lab {
        let lab = Lab::new();
        lab.store(self.objects());
        lab
    }

    /// The subcommand and its rule flags.
    pub fn rules(&self) -> String {
        format!("{} {}", self.pass, self.flags)
    }

    /// The whole pass at the examples' time, as JSON, with `more` flags.
    pub fn line(&self, more: &str) -> String {
        format!("{} -A --now {NOW} -o json {more}", self.rules())
    }

    /// The flags that read the example from its files.
    pub fn file_flags(&self) -> String {
        let members = self.files[1..].iter().map(|file| format!(" --member-file member2=examples/{file}"));
        format!("-f examples/{}{}", self.files[0], members.collect::<String>())
    }
}
