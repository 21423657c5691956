//! Times each pass on a large cluster in a real API server, beside the cost of merely downloading
//! the same lists. `docs/performance.md` has the method.

mod clusters;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/support"]
mod support {
    pub mod api;
    pub mod kinds;
    pub mod server;
    pub mod tools;
}

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use clap::Parser;
use comfy_table::{Table, presets};
use serde_json::{Value, json};
use wait4::Wait4;

use self::clusters::{CLUSTERS, Cluster};
use self::support::kinds;
use self::support::server::{ADMIN_TOKEN, Server};
use self::support::tools::tool;

const BINARY: &str = env!("CARGO_BIN_EXE_kubectl-sched");
/// kubectl needs several GiB to print more than this.
const MOST_PODS_FOR_KUBECTL: usize = 50_000;

/// Time the passes on generated clusters
#[derive(Parser)]
struct Options {
    /// The passes to time [default: all]
    #[arg(value_parser = CLUSTERS.map(|(name, _)| name))]
    passes: Vec<String>,
    /// The size of each cluster
    #[arg(long, default_value_t = 15_000)]
    pods: usize,
    /// Counted rounds, after one to warm up
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// Given by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    cpu_seconds: f64,
    peak_mib: f64,
}

fn measure(program: impl AsRef<Path>, line: &str, output: &Path) -> Cost {
    let started = Instant::now();
    let mut command = Command::new(program.as_ref());
    command.args(line.split_whitespace()).env("HOME", output.parent().unwrap()).stdin(Stdio::null());
    let used = command.stdout(File::create(output).unwrap()).spawn().and_then(Wait4::wait4).unwrap();
    assert!(used.status.success(), "{command:?} failed");
    let cpu_seconds = (used.rusage.utime + used.rusage.stime).as_secs_f64();
    Cost {
        seconds: started.elapsed().as_secs_f64(),
        cpu_seconds,
        peak_mib: used.rusage.maxrss as f64 / f64::from(1 << 20),
    }
}

/// Each list whole, as protobuf where the server offers it, thrown away.
fn floor(server: &Server, lists: &[&str]) -> f64 {
    let started = Instant::now();
    download(server, lists, "application/vnd.kubernetes.protobuf,application/json", &mut io::sink());
    started.elapsed().as_secs_f64()
}

fn download(server: &Server, lists: &[&str], accept: &str, into: &mut impl Write) {
    for kind in lists {
        let mut reply = server.api.send("GET", &kinds::named(kind).url(""), &[("accept", accept)], b"").unwrap();
        assert!(reply.status().is_success());
        io::copy(&mut reply.body_mut().as_reader(), into).unwrap();
    }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn time_pass(name: &str, make: fn(usize) -> Cluster, options: &Options, table: &mut Table) {
    let (server, Cluster { objects, line, lists, subject, changes }) = (Server::start(), make(options.pods));
    server.store(objects);
    for kind in lists {
        // The server's cache takes a while to catch up with a bulk load.
        while server.api.call("GET", &format!("{}?limit=1", kinds::named(kind).url("")), &Value::Null).0 != 200 {}
    }
    let (kubeconfig, out) = (server.folder.join("kubeconfig"), server.folder.join("out"));
    fs::write(&kubeconfig, server.kubeconfig(&server.api.url, json!({"token": ADMIN_TOKEN})).to_string()).unwrap();
    let connected = |line: &str| format!("{line} --kubeconfig {}", kubeconfig.display());
    let pass = format!("{line} -A");

    let round = |_| (floor(&server, lists), measure(BINARY, &connected(&format!("{pass} --dry-run")), &out));
    let rounds: Vec<(f64, Cost)> = (0..=options.runs).map(round).collect::<Vec<_>>().split_off(1);
    let typical = |part: fn(&Cost) -> f64| median(rounds.iter().map(|(_, cost)| part(cost)));
    let floor_seconds = median(rounds.iter().map(|(floor, _)| *floor));
    let mut row = |what: &str, cost: Cost| {
        let figures =
            [cost.seconds, cost.seconds / floor_seconds, cost.cpu_seconds].map(|figure| format!("{figure:.2}"));
        table.add_row(
            [name.to_owned(), what.to_owned(), format!("{floor_seconds:.2}")]
                .into_iter()
                .chain(figures)
                .chain([format!("{:.0}", cost.peak_mib)]),
        );
    };
    row(
        "dry run",
        Cost {
            seconds: typical(|cost| cost.seconds),
            cpu_seconds: typical(|cost| cost.cpu_seconds),
            peak_mib: typical(|cost| cost.peak_mib),
        },
    );

    let plurals = lists.iter().map(|kind| kinds::named(kind).plural).collect::<Vec<_>>().join(",");
    let [json_dump, yaml_dump] = ["dump.json", "dump.yaml"].map(|name| server.folder.join(name));
    let kubectl = |form: &str, file: &Path| {
        measure(tool("kubectl"), &connected(&format!("get {plurals} -A -o {form} --show-managed-fields")), file)
    };
    let fits_kubectl = options.pods <= MOST_PODS_FOR_KUBECTL;
    if fits_kubectl {
        row("kubectl get -o json", kubectl("json", &out));
    }
    if name == "spread" {
        download(&server, lists, "application/json", &mut File::create(&json_dump).unwrap());
        let yaml_dump = fits_kubectl.then(|| kubectl("yaml", &yaml_dump)).map(|_| yaml_dump);
        for file in [json_dump].into_iter().chain(yaml_dump) {
            let what =
                format!("-f {}, {} MiB", file.extension().unwrap().display(), fs::metadata(&file).unwrap().len() >> 20);
            row(&what, measure(BINARY, &format!("{pass} -f {}", file.display()), &out));
        }
    }

    // No CRD can serve `shoots/binding`, so that pass is only planned. `place` has nothing to apply.
    let mode = if matches!(name, "assign-seed" | "place") { "--dry-run" } else { "" };
    let applied = measure(BINARY, &connected(&format!("{pass} {mode}")), &out);
    let report = fs::read_to_string(&out).unwrap();
    // A long plan's overview names each reason once more.
    let after_overview = report.lines().skip_while(|line| report.starts_with("OUTCOME") && !line.is_empty());
    assert_eq!(
        after_overview.filter(|line| line.contains(subject)).count(),
        changes,
        "{name} made the wrong number of changes"
    );
    if mode.is_empty() {
        row(&format!("{changes} changes"), applied);
    }
}

fn main() {
    let options = Options::parse();
    let etcd = Command::new(tool("etcd")).arg("--version").output().unwrap().stdout;
    let version: Vec<u32> = String::from_utf8_lossy(&etcd)
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|part| part.parse().ok())
        .take(3)
        .collect();
    assert!(
        version[..] >= [3, 5, 13][..],
        "etcd {version:?} is older than 3.5.13, so lists would bypass the server's cache; put a newer one on PATH or in KUBEBUILDER_ASSETS"
    );
    let mut table = Table::new();
    table.load_style(presets::ASCII_MARKDOWN).set_header([
        "Pass",
        "Run",
        "Floor (s)",
        "Time (s)",
        "Over the floor",
        "CPU (s)",
        "Peak (MiB)",
    ]);
    for (name, make) in CLUSTERS
        .into_iter()
        .filter(|(name, _)| options.passes.is_empty() || options.passes.iter().any(|pass| pass == name))
    {
        eprintln!("timing {name} with {} pods", options.pods);
        time_pass(name, make, &options, &mut table);
    }
    println!("{table}");
}
