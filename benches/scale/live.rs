//! Times a pass on an even cluster in a real API server, beside the cost of merely downloading the same lists.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use comfy_table::Table;
use serde_json::{Value, json};

use crate::Options;
use crate::clusters::Cluster;
use crate::measure::{BINARY, Cost, measure, median, mib_of};
use crate::support::kinds;
use crate::support::server::{ADMIN_TOKEN, Server};
use crate::support::tools::tool;

pub const HEADER: [&str; 7] = ["Pass", "Run", "Floor (s)", "Time (s)", "Over the floor", "CPU (s)", "Peak (MiB)"];
/// kubectl needs several GiB to print more than this.
const MOST_PODS_FOR_KUBECTL: usize = 50_000;

struct Trial<'a> {
    name: &'a str,
    server: Server,
    lists: &'a [&'a str],
    runs: u8,
    table: &'a mut Table,
}

pub fn time(
    name: &str,
    Cluster { objects, line, lists, subject, changes }: Cluster,
    options: &Options,
    table: &mut Table,
) {
    check_etcd();
    let mut trial = Trial { name, server: Server::start(), lists, runs: options.runs, table };
    trial.fill(objects);
    let pass = format!("{line} -A");
    trial.beside_the_floor("dry run", &format!("{pass} --dry-run"));
    match name {
        "spread" => trial.time_dumps(&pass, options.pods <= MOST_PODS_FOR_KUBECTL),
        "place" => trial.beside_the_floor("explain a Pending pod", "explain pod/service-0-7c9f6d54b8-00010 -n ns-0"),
        "assign-seed" => trial.time_saved_plans(&format!("{pass} --dry-run")),
        _ => {}
    }

    // No CRD can serve `shoots/binding`, so that pass is only planned. `place` has nothing to apply.
    let mode = if matches!(name, "assign-seed" | "place") { "--dry-run" } else { "" };
    let applied = trial.sched(&format!("{pass} {mode}"), "out");
    let report = fs::read_to_string(trial.file("out")).unwrap();
    // A long plan's overview names each reason once more.
    let after_overview = report.lines().skip_while(|line| report.starts_with("OUTCOME") && !line.is_empty());
    let made = after_overview.filter(|line| line.contains(subject)).count();
    assert_eq!(made, changes, "{name} made the wrong number of changes");
    if mode.is_empty() {
        trial.row(&format!("{changes} changes"), None, applied);
    }
}

impl Trial<'_> {
    fn file(&self, name: &str) -> PathBuf {
        self.server.folder.join(name)
    }

    fn fill(&self, objects: impl Iterator<Item = Value>) {
        let server = &self.server;
        server.store(objects);
        for kind in self.lists {
            // The server's cache takes a while to catch up with a bulk load.
            while server.api.call("GET", &format!("{}?limit=1", kinds::named(kind).url("")), &Value::Null).0 != 200 {}
        }
        let kubeconfig = server.kubeconfig(&server.api.url, json!({"token": ADMIN_TOKEN}));
        fs::write(self.file("kubeconfig"), kubeconfig.to_string()).unwrap();
    }

    fn connected(&self, program: impl AsRef<Path>, line: &str, output: &str) -> Cost {
        measure(program, &format!("{line} --kubeconfig {}", self.file("kubeconfig").display()), &self.file(output))
    }

    fn sched(&self, line: &str, output: &str) -> Cost {
        self.connected(BINARY, line, output)
    }

    fn beside_the_floor(&mut self, what: &str, line: &str) {
        let (floors, costs): (Vec<f64>, Vec<Cost>) =
            (0..=self.runs).map(|_| (self.floor(), self.sched(line, "out"))).unzip();
        self.row(what, Some(median(floors[1..].iter().copied())), Cost::typical(&costs[1..]));
    }

    /// Each list whole, as protobuf where the server offers it, thrown away.
    fn floor(&self) -> f64 {
        let started = Instant::now();
        self.download("application/vnd.kubernetes.protobuf,application/json", &mut io::sink());
        started.elapsed().as_secs_f64()
    }

    fn download(&self, accept: &str, into: &mut impl Write) {
        for kind in self.lists {
            let url = kinds::named(kind).url("");
            let mut reply = self.server.api.send("GET", &url, &[("accept", accept)], b"").unwrap();
            assert!(reply.status().is_success());
            io::copy(&mut reply.body_mut().as_reader(), into).unwrap();
        }
    }

    fn time_dumps(&mut self, pass: &str, fits_kubectl: bool) {
        let mut dumps = vec![("JSON", "dump.json")];
        self.download("application/json", &mut File::create(self.file("dump.json")).unwrap());
        if fits_kubectl {
            let plurals = self.lists.iter().map(|kind| kinds::named(kind).plural).collect::<Vec<_>>().join(",");
            let get = |form: &str| format!("get {plurals} -A -o {form} --show-managed-fields");
            self.row("kubectl get -o json", None, self.connected(tool("kubectl"), &get("json"), "out"));
            self.connected(tool("kubectl"), &get("yaml"), "dump.yaml");
            dumps.push(("a YAML List", "dump.yaml"));
        }
        for (form, name) in dumps {
            let (dump, out) = (self.file(name), self.file("out"));
            let run = |_| measure(BINARY, &format!("{pass} -f {}", dump.display()), &out);
            let cost = Cost::typical(&Vec::from_iter((0..self.runs).map(run)));
            self.row(&format!("-f, {} MiB of {form}", mib_of(&dump)), None, cost);
        }
    }

    fn time_saved_plans(&mut self, dry_run: &str) {
        let plan = self.file("plan.json");
        for flags in ["-o json --no-seed-facts", "-o json"] {
            let cost = self.sched(&format!("{dry_run} {flags}"), "plan.json");
            self.row(&format!("{flags}, {} MiB", mib_of(&plan)), None, cost);
        }
        let cost = self.sched(&format!("{dry_run} --approved {}", plan.display()), "out");
        self.row("--approved, of that plan", None, cost);
    }

    fn row(&mut self, what: &str, floor: Option<f64>, cost: Cost) {
        let figures = [floor, Some(cost.seconds), floor.map(|floor| cost.seconds / floor), Some(cost.cpu_seconds)];
        let figures = figures.map(|figure| figure.map(|figure| format!("{figure:.2}")).unwrap_or_default());
        let cells = [self.name.to_owned(), what.to_owned()].into_iter().chain(figures);
        self.table.add_row(cells.chain([format!("{:.0}", cost.peak_mib)]));
    }
}

fn check_etcd() {
    let said = Command::new(tool("etcd")).arg("--version").output().unwrap().stdout;
    let version: Vec<u32> = String::from_utf8_lossy(&said)
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|part| part.parse().ok())
        .take(3)
        .collect();
    assert!(
        version[..] >= [3, 5, 13][..],
        "etcd {version:?} is older than 3.5.13, so lists would bypass the server's cache; put a newer one on PATH or in KUBEBUILDER_ASSETS"
    );
}
