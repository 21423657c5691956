//! Connecting as kubectl does, and one clear message when that fails.

mod beside;
mod certificates;
mod kubeconfigs;
mod oidc;

use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, SystemTime};

use crate::support::run::{BINARY, command};
use crate::support::server::{ADMIN_TOKEN, GUEST_TOKEN, free_port};
use crate::support::*;

const READ: &str = "gate -A --dry-run -o json";

fn as_user(lab: &Lab, user: Value, line: &str) -> Ran {
    sched(&format!("{line} --kubeconfig {}", lab.scratch.write("config", lab.server().kubeconfig(&lab.url, user))))
}

#[test]
fn kubeconfig_lists_merge_and_the_context_names_the_namespace() {
    let lab = Example::of("gate").lab();
    let context = json!({"name": "teacher", "context": {"cluster": "test", "user": "test", "namespace": "teaching"}});
    let first = lab.scratch.write("first", json!({"current-context": "", "contexts": [context]}));
    let second = lab.scratch.write("second", json!({"current-context": "teacher"}));
    let list = format!("/no/such/file:{first}:{second}:{}", lab.direct_kubeconfig());
    let run = |line| {
        Ran::of(command(BINARY, line).env("KUBECONFIG", &list).env("HTTPS_PROXY", format!("127.0.0.1:{}", free_port())))
    };
    let decisions = run("gate --dry-run -o json").ok().decisions();
    assert_eq!((decisions.len(), &decisions[0]["subject"]["namespace"]), (1, &json!("teaching")));
    assert!(run("gate --dry-run -o json --context test").ok().decisions().is_empty());
    run("gate --context prod").exits(1).says("no context \"prod\"").says("teacher, test");
}

#[test]
fn credentials_come_from_a_token_file() {
    let lab = Lab::new();
    as_user(&lab, json!({"tokenFile": lab.scratch.write("token", format!("{ADMIN_TOKEN}\n"))}), READ).ok();
}

#[test]
fn an_exec_plugin_runs_once_and_again_when_its_token_is_rejected() {
    let lab = Lab::new();
    let plugin = |tokens: &str| {
        lab.scratch.write("tokens", tokens);
        let script = "#!/bin/sh\ncd \"$FOLDER\"; token=$(head -n 1 tokens); tail -n +2 tokens > rest; mv rest tokens\n\
                      echo '{\"kind\": \"ExecCredential\", \"status\": {\"token\": \"'$token'\"}}'; [ $token != leaked-token ]";
        let path = lab.scratch.write("plugin", script);
        std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
        let exec = json!({"command": "sh", "args": [path], "env": [{"name": "FOLDER", "value": lab.scratch.path("")}]});
        as_user(&lab, json!({"exec": exec}), READ)
    };
    plugin(&format!("{ADMIN_TOKEN}\nunused\n")).ok();
    assert_eq!(lab.scratch.read("tokens"), "unused\n");
    plugin(&format!("expired\n{ADMIN_TOKEN}\n")).ok();
    assert!(!plugin("leaked-token\n").exits(1).says("plugin").err.contains("leaked-token"));
    as_user(&lab, json!({"exec": {"command": "no-such-login", "installHint": "ask for no-such-login"}}), READ)
        .exits(1)
        .says("ask for no-such-login");
}

#[test]
fn each_failure_to_connect_gets_one_message_and_a_next_step() {
    let lab = Lab::new();
    let check = |ran: Ran, cause: &str, step: &str| {
        let ran = ran.exits(1).says(cause).says(step);
        assert_eq!((ran.out.as_str(), ran.err.lines().count()), ("", 2), "{ran:?}");
    };
    check(sched("gate"), "no kubeconfig", "--kubeconfig");
    let closed = lab.server().kubeconfig(&format!("https://127.0.0.1:{}", free_port()), json!({}));
    check(
        sched(&format!("gate --kubeconfig {}", lab.scratch.write("closed", closed))),
        "cannot connect to https://127.0.0.1",
        "--context",
    );
    check(as_user(&lab, json!({"token": "wrong"}), READ), "401", "log in again");
    check(
        as_user(&lab, json!({"token": GUEST_TOKEN}), "deschedule"),
        "cannot list resourcebindings.work.karmada.io",
        "kubectl sched check",
    );
    check(
        lab.sched("spread --by-owner --as guest"),
        "User \"guest\" cannot list resource \"pods\"",
        "kubectl sched check",
    );
    check(lab.sched("scores --nodes"), "metrics-server is not installed", "metrics API");
    lab.proxy.hide("work.karmada.io", None);
    check(lab.sched("deschedule"), "Karmada is not installed", "kubectl sched rebalance --dry-run -A");
}

#[test]
fn a_broken_kubeconfig_is_not_quoted() {
    let scratch = Scratch::new();
    let broken = scratch.write("config", "users:\n- name: a\n  user:\n    token: hunter2\n   oops: [");
    assert!(!sched(&format!("gate --kubeconfig {broken}")).exits(1).says("line").err.contains("hunter2"));
}

#[test]
fn connection_flags_shape_the_requests() {
    let lab = Example::of("gate").lab();
    let whole = lab.sched(&Example::of("gate").line("--dry-run")).ok();
    assert!(lab.proxy.seen().iter().all(|seen| seen.header("user-agent").unwrap().starts_with("kubectl-sched/")));
    assert!(
        lab.proxy
            .seen()
            .iter()
            .all(|seen| seen.header("accept-encoding") == Some("gzip") && !seen.path.contains("resourceVersion"))
    );

    lab.proxy.calm();
    let paged = lab.sched(
        &Example::of("gate")
            .line("--dry-run --chunk-size 2 --disable-compression -v --as boss --as-group system:masters"),
    );
    assert_eq!(paged.ok().says("GET http://127.0.0.1").says(" ms").out, whole.out);
    let seen = lab.proxy.seen();
    assert_eq!(seen.iter().filter(|seen| seen.path.starts_with("/api/v1/pods?limit=2")).count(), 3);
    assert!(
        seen.iter()
            .all(|seen| seen.header("accept-encoding") != Some("gzip")
                && seen.header("impersonate-user") == Some("boss"))
    );
}

#[test]
fn a_page_that_takes_too_long_is_asked_for_again_at_a_smaller_size() {
    let lab = Example::of("gate").lab();
    let whole = lab.sched(&Example::of("gate").line("--dry-run")).ok().out;
    let limit = |seen: &proxy::Seen| seen.path.split_once("limit=")?.1.split('&').next()?.parse::<u32>().ok();
    // A reply that is broken off gets one more try at its size.
    for (fault, flags, repeats) in [
        (Fault::status(504), "", 0),
        (Fault::Truncate, "--chunk-size 500", 1),
        (Fault::status(504), "--chunk-size 0", 0),
    ] {
        let is_of_pods = |seen: &proxy::Seen| seen.path.starts_with("/api/v1/pods");
        lab.proxy.on(move |seen| (is_of_pods(seen) && limit(seen).is_none_or(|size| size > 50)).then(|| fault.clone()));
        assert_eq!(lab.sched(&Example::of("gate").line(&format!("--dry-run {flags}"))).ok().out, whole);
        let sizes = Vec::from_iter(lab.proxy.seen().into_iter().filter(is_of_pods).filter_map(|seen| limit(&seen)));
        assert!(sizes.len() > 2 && sizes[repeats..].is_sorted_by(|earlier, later| earlier > later), "{sizes:?}");
        assert!(sizes[0] == sizes[repeats] && sizes[sizes.len() - 1] <= 50, "{sizes:?}");
    }
}

#[test]
fn the_next_page_is_asked_for_early_until_a_request_fails() {
    let lab = Example::of("gate").lab();
    let spec = json!({"containers": [{"name": "a", "image": "a"}], "schedulingGates": [{"name": "ApplicationAwareQuotaGate"}]});
    let gated = |n| json!({"kind": "Pod", "metadata": {"namespace": "many", "name": format!("p-{n}")}, "spec": spec});
    lab.server().store((0..250).map(gated));
    let line = Example::of("gate").line("--dry-run");
    let whole = lab.sched(&line).ok().shows("p-249").out;
    assert_eq!(lab.sched(&format!("{line} --chunk-size 100")).ok().out, whole);

    let later_pages = "/api/v1/pods?limit=100&continue=";
    // If page 1 stalls, only page 2 was asked for early. If page 2 stalls: page 2, page 3 early, and page 2's free try.
    for (stalled, asked) in [("/api/v1/pods?limit=100", 1), (later_pages, 3)] {
        lab.proxy.on(move |seen| seen.path.starts_with(stalled).then_some(Fault::Stall));
        let flags = "--chunk-size 100 --disable-compression --request-timeout 3s";
        assert_eq!(lab.sched(&format!("{line} {flags}")).ok().out, whole);
        assert_eq!(lab.proxy.seen().iter().filter(|seen| seen.path.starts_with(later_pages)).count(), asked);
    }
}

#[test]
fn a_skewed_clock_stops_a_real_run_before_any_write() {
    let lab = Example::of("workers").lab();
    let skew = |seconds| {
        lab.proxy.on(move |_| {
            Some(Fault::Header("date", httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(seconds))))
        })
    };
    skew(20);
    lab.sched("workers --lease netcon/pass").exits(1).says("clock");
    lab.sched("workers --dry-run").ok();
    assert!(lab.proxy.saw_only_reads());
    lab.sched("problems -A").ok();
    skew(90);
    lab.sched("scores -A").exits(1).says("clock");
    assert!(lab.proxy.saw_only_reads());
    lab.sched(&Example::of("scores").line("")).ok().says("--now is set");
}

#[test]
fn a_slow_read_shows_progress_on_a_terminal_only() {
    let lab = Lab::new();
    let held = lab.proxy.hold(|_| true);
    let mut terminal = terminal::Terminal::start(lab.command("deschedule"), 80);
    terminal.wait_for("Reading");
    drop(held);
    assert_eq!(terminal.finish().0, 0);

    lab.proxy.on(|_| Some(Fault::Hang));
    assert!(!lab.sched("deschedule --timeout 1s").exits(1).err.contains("Reading"));
}
