//! A signal or the deadline ends a pass wherever it is, with its report and its metrics.

use std::process::{Command, Stdio};

use rustix::fs::{CWD, FileType, Mode, mknodat};
use rustix::process::Signal;

use crate::support::run::{BINARY, command, signal, wait_for_log};
use crate::support::*;

/// `line` with JSON and a metrics file.
fn reporting(scratch: &Scratch, line: &str) -> Command {
    command(BINARY, &format!("{line} -v -o json --metrics-file {}", scratch.path("metrics")))
}

#[track_caller]
fn assert_stopped(ran: Ran, scratch: &Scratch, cause: &str) {
    let ran = ran.exits(1).says(cause);
    assert!(ran.decisions().is_empty() && ran.json()["stopped"].as_str().unwrap().contains(cause), "{ran:?}");
    let plan = scratch.write("plan.json", &ran.out);
    sched(&format!("{} -f examples/gate --approved {plan}", ran.json()["pass"].as_str().unwrap()))
        .exits(1)
        .says("was stopped");
    assert!(
        scratch.read("metrics").lines().any(|line| line.starts_with("kubectl_sched_success{") && line.ends_with(" 0"))
    );
}

#[test]
fn while_it_waits_for_any_file() {
    let scratch = Scratch::new();
    let pipe = scratch.path("pipe");
    mknodat(CWD, &pipe, FileType::Fifo, Mode::RWXU, 0).unwrap();
    for flag in [
        "gate -f",
        "gate -f examples/gate --with",
        "gate -f examples/gate --approved",
        "assign-seed --scheduler-config",
    ] {
        let line = format!("{flag} {pipe}");
        assert_stopped(Ran::of(&mut reporting(&scratch, &format!("{line} --timeout 100ms"))), &scratch, "deadline");

        std::fs::remove_file(scratch.path("metrics")).unwrap();
        let child = reporting(&scratch, &line).spawn().unwrap();
        // Opening returns once the pass has opened the other end.
        let _writer = std::fs::File::create(&pipe).unwrap();
        signal(&child, Signal::TERM);
        assert_stopped(Ran::after(child), &scratch, "SIGTERM");
    }
    sched(&format!("explain pod/a --scheduler-config {pipe} --timeout 100ms")).exits(1).says("deadline");
    sched(&format!("metrics -f {pipe} --timeout 100ms")).exits(1).says("deadline");
}

#[test]
fn while_it_plans() {
    // Every shoot is measured against every seed, which takes far longer than a signal.
    let (scratch, example) = (Scratch::new(), Example::of("assign-seed"));
    let mut objects = example.objects();
    for original in ["preview", "ireland-1"] {
        let original = objects.iter().find(|object| object["metadata"]["name"] == original).unwrap().clone();
        objects.extend(
            (0..3000).map(|index| original.clone().with(json!({"metadata": {"name": format!("copy-{index}")}}))),
        );
    }
    let line = format!("assign-seed -f {}", scratch.write("garden.json", json!(objects)));
    let mut child = reporting(&scratch, &line).spawn().unwrap();
    wait_for_log(&mut child, "objects in");
    signal(&child, Signal::TERM);
    let ran = Ran::after(child);
    assert!(!ran.err.contains("decisions in"), "it planned to the end: {}", ran.err);
    assert_stopped(ran, &scratch, "SIGTERM");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /dev/full")]
fn a_report_that_cannot_be_written_is_no_success() {
    let scratch = Scratch::new();
    for line in ["gate -f examples/gate", "metrics -f examples/netcon"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        Ran::of(reporting(&scratch, line).stdout(Stdio::from(full))).exits(1).says("cannot write to standard output");
        let metrics = scratch.read("metrics");
        assert!(
            metrics.contains(&format!("kubectl_sched_success{{pass=\"{}\"}} 0", line.split(' ').next().unwrap())),
            "{metrics}"
        );
    }

    let gateway = proxy::Proxy::start(api::Api::new(String::new(), ""));
    gateway.on(|_| Some(Fault::Reply(200, json!({}))));
    sched(&format!("gate -f examples/gate --metrics-file {} --pushgateway {}", scratch.path("no/folder"), gateway.url))
        .exits(1);
    assert!(gateway.seen()[0].body.contains("kubectl_sched_success{pass=\"gate\"} 0"));
}
