//! The lease, and the metrics of a pass.

use std::path::Path;
use std::time::{Duration, SystemTime};

use k8s_openapi::jiff::Timestamp;

use crate::support::api::Api;
use crate::support::proxy::{Proxy, Seen};
use crate::support::server::{Daemon, free_port};
use crate::support::*;

fn lease_renewed(time: &str) -> Value {
    let spec = json!({"holderIdentity": "another-pass", "leaseDurationSeconds": 60, "renewTime": time});
    json!({"kind": "Lease", "metadata": {"name": "pass", "namespace": "research"}, "spec": spec})
}

#[test]
fn the_lease_is_held_from_before_the_first_read_until_after_the_last_write() {
    let lab = Example::of("gate").lab();
    lab.store([lease_renewed("2999-01-01T00:00:00.000000Z")]);
    let turned_away = lab.sched("gate -A --lease research/pass").ok().says("held by another-pass");
    assert!(turned_away.out.is_empty() && turned_away.err.lines().count() == 1 && lab.proxy.seen().len() == 1);
    lab.sched("gate -A --lease research/pass --dry-run").ok().shows("train-6");

    lab.store([lease_renewed("2020-01-01T00:00:00.000000Z")]);
    lab.proxy.calm();
    lab.sched("gate -A --lease research/pass").ok().shows("4 changed");
    let seen = lab.proxy.seen();
    assert!(
        [&seen[1], seen.last().unwrap()]
            .iter()
            .all(|seen| seen.method == "PATCH" && seen.path.contains("/leases/pass"))
    );
    assert!(lab.get("Lease", "research/pass")["spec"]["holderIdentity"].is_null());
}

#[test]
fn a_lease_expires_only_once_no_permitted_skew_of_the_clocks_can_explain_it() {
    let lab = Example::of("gate").lab();
    for (pass, expired_seconds_ago, our_clock_ahead, is_taken) in [
        ("gate", 30, 0, false),
        ("gate", 80, 0, true),
        ("gate", 80, 50, false),
        ("gate", 130, 50, true),
        ("workers", 30, 0, false),
    ] {
        let renewed = Timestamp::now() - Duration::from_secs(60 + expired_seconds_ago);
        lab.store([lease_renewed(&format!("{renewed:.6}"))]);
        lab.proxy.on(move |_| {
            let date = httpdate::fmt_http_date(SystemTime::now() - Duration::from_secs(our_clock_ahead));
            Some(Fault::Header("date", date))
        });
        let ran = lab.sched(&format!("{pass} -A --lease research/pass")).ok();
        assert_eq!(!ran.err.contains("held by"), is_taken, "{pass}, {expired_seconds_ago} s, {our_clock_ahead} s");
    }
}

#[test]
fn losing_the_lease_stops_the_pass_and_leaves_the_new_holder_alone() {
    let lab = Example::of("gate").lab();
    let held = lab.proxy.hold(Seen::is_action);
    let mut child = lab.command("gate -n research --lease research/pass -o json -v").spawn().unwrap();
    held.wait();
    lab.patch("Lease", "research/pass", json!({"spec": {"holderIdentity": "usurper"}}));
    run::wait_for_log(&mut child, "stopping");
    drop(held);
    let results = Ran::after(child).exits(1).says("lost its lease").results();
    assert!(results[1..].iter().all(|result| result == "NotTried"), "{results:?}");
    assert_eq!(lab.get("Lease", "research/pass")["spec"]["holderIdentity"], "usurper");
}

#[test]
fn the_metrics_file_counts_the_pass_and_keeps_the_last_success_through_a_failure() {
    let lab = Example::of("spread").lab();
    let line = Example::of("spread").line(&format!("--metrics-file {}", lab.scratch.path("spread.prom")));
    let sample = |prefix: &str| {
        lab.scratch
            .read("spread.prom")
            .lines()
            .find_map(|line| line.strip_prefix(prefix)?.rsplit(' ').next().map(str::to_owned))
    };
    lab.sched(&line).ok();
    assert_eq!(sample(r#"kubectl_sched_decisions{outcome="Skip",pass="spread",reason="Newest"}"#).unwrap(), "3");
    assert_eq!(sample(r#"kubectl_sched_actions{pass="spread",result="Applied"}"#).unwrap(), "1");
    let succeeded = sample("kubectl_sched_last_success_timestamp_seconds").unwrap();

    lab.proxy.on(|_| Some(Fault::status(403)));
    lab.sched(&line).exits(1);
    assert_eq!(
        [sample("kubectl_sched_success").unwrap(), sample("kubectl_sched_last_success_timestamp_seconds").unwrap()],
        ["0", &succeeded]
    );
}

#[test]
fn a_failed_push_is_a_warning_that_keeps_the_login_to_itself() {
    let gateway = Proxy::start(Api::new(String::new(), ""));
    gateway.on(|_| Some(Fault::status(500)));
    let ran = sched(&format!("gate -f examples/gate -v --pushgateway {}", gateway.url.replace("//", "//me:hunter2@")))
        .ok()
        .says("warning: cannot push");
    assert!(!ran.err.contains("hunter2"));
    assert_eq!(gateway.seen()[0].header("authorization"), Some("Basic bWU6aHVudGVyMg=="));
}

#[test]
#[ignore = "needs Debian's package prometheus-pushgateway"]
fn a_real_pushgateway_keeps_each_pass_apart_and_the_last_success() {
    let (lab, address) = (Example::of("scores").lab(), format!("127.0.0.1:{}", free_port()));
    let args = [format!("--web.listen-address={address}"), "--persistence.file=".to_owned()];
    let _gateway = Daemon::start(Path::new("prometheus-pushgateway"), &args, &lab.server().folder);
    let gateway = Api::new(format!("http://{address}"), "");
    eventually("the Pushgateway", || gateway.call("GET", "/-/ready", &Value::Null).0 == 200);
    let run = |line: &str| lab.sched(&format!("{line} --pushgateway http://{address}"));
    for line in ["scores -A", "metrics -A", "problems -n netcon --dry-run"] {
        assert_eq!(run(line).ok().err, "");
    }
    lab.proxy.on(|_| Some(Fault::status(403)));
    run("scores -A").exits(1);
    let scraped = gateway.expect("GET", "/metrics", &Value::Null).as_str().unwrap().to_owned();
    for sample in [
        r#"kubectl_sched_success{instance="",job="kubectl-sched",pass="scores"} 0"#,
        r#"kubectl_sched_last_success_timestamp_seconds{instance="",job="kubectl-sched",pass="scores"} 1"#,
        r#"kubectl_sched_actions{dry_run="true",instance="",job="kubectl-sched",pass="problems",result="Planned",scope="netcon"} 3"#,
        r#"netcon_pms_workers_total{instance="",job="kubectl-sched",pass="metrics"} 4"#,
    ] {
        assert!(scraped.contains(sample), "{sample} is not in:\n{scraped}");
    }
}
