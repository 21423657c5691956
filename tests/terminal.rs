//! What a person sees in a terminal. `INSTA_UPDATE=always cargo test terminal` rewrites `tests/screens/`.

use std::collections::BTreeSet;
use std::process::Command;

use crate::support::examples::NOW;
use crate::support::run::{BINARY, command, source};
use crate::support::server::GUEST_TOKEN;
use crate::support::terminal::Terminal;
use crate::support::*;

const RED: &str = "\x1b[31m";
const GREEN: &str = "\x1b[32m";

fn raw_screen(command: Command, columns: u16) -> String {
    let (code, screen) = Terminal::start(command, columns).finish();
    assert_eq!(code, 0, "{screen}");
    screen.replace('\r', "")
}

/// Checks that it fits, and has no word that the same output in a pipe lacks.
fn screen(mut make: impl FnMut() -> Command, columns: u16) -> String {
    let (piped, screen) = (Ran::of(&mut make()), raw_screen(make(), columns));
    let screen = console::strip_ansi_codes(&screen);
    let lines = Vec::from_iter(screen.lines());
    let too_long = |line: &&&str| line.chars().count() > columns.into();
    assert_eq!(lines.iter().find(too_long), None, "at {columns} columns:\n{screen}");

    let words = |text: &str| BTreeSet::from_iter(text.split([' ', '\n', ';']).map(str::to_owned));
    let whole = words(&(piped.out + &piped.err));
    let is_a_piece = |word: &String| {
        let is_known = whole.contains(word) || whole.contains(&word.to_uppercase().replace(':', ""));
        !is_known && word.contains(|c: char| c.is_ascii_digit() || c == '-') && !word.starts_with("(-o")
    };
    assert_eq!(words(&lines.join("\n")).into_iter().find(is_a_piece), None, "a name is broken:\n{screen}");
    lines.join("\n")
}

/// Each is a title for the snapshot, and the command line behind it.
fn assert_screens(name: &str, lines: &[(String, String)]) {
    for columns in [80, 160] {
        let shown =
            |(title, line): &(String, String)| format!("$ {title}\n{}\n", screen(|| command(BINARY, line), columns));
        assert_snapshot(name, columns, &Vec::from_iter(lines.iter().map(shown)).join("\n"));
    }
}

fn assert_snapshot(name: &str, columns: u16, text: &str) {
    insta::with_settings!({snapshot_path => "screens", prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(format!("{name}-{columns}"), text);
    });
}

fn at_the_examples_time(lines: impl IntoIterator<Item = impl ToString>) -> Vec<(String, String)> {
    lines.into_iter().map(|line| (line.to_string(), format!("{} --now {NOW}", line.to_string()))).collect()
}

#[test]
fn every_pass_fits() {
    for example in &EXAMPLES {
        let line = format!("{} {}", example.rules().trim(), example.file_flags());
        assert_screens(example.pass, &at_the_examples_time([line.clone(), line + " -o wide"]));
    }
    let policy = "rebalance -f examples/rebalance/cluster.yaml --policy examples/rebalance/policy.yaml";
    assert_screens(
        "rules",
        &at_the_examples_time([
            policy,
            "spread --by-owner --fit -f examples/spread",
            "gate --whole-jobs -f examples/gangs",
        ]),
    );
}

#[test]
fn every_question_fits() {
    let places = ["", "--per-node", "--drain node-2", "--lose-each topology.kubernetes.io/zone -o wide"];
    assert_screens(
        "place",
        &at_the_examples_time(places.map(|more| format!("place -f examples/place {more}").trim().to_owned())),
    );
    let counts = ["", "--by topology.kubernetes.io/zone", "--requests cpu=1"];
    assert_screens(
        "capacity",
        &at_the_examples_time(counts.map(|more| format!("capacity -f examples/place {more}").trim().to_owned())),
    );
    let asked = [
        "explain pod/train-7 -n ml -f examples/place",
        "explain node/node-2 -f examples/place",
        "explain pod/train-7 -f examples/gate",
        "explain shoot/payments -f examples/assign-seed",
    ];
    assert_screens("explain", &at_the_examples_time(asked));
}

#[test]
fn the_names_of_a_real_cluster_stay_whole() {
    let scratch = Scratch::new();
    let lines = [
        "rebalance",
        "spread --by-owner --fit",
        "place --drain eu-central-1.compute.internal.ip-10-0-101-1",
        "capacity",
    ]
    .map(|line| {
        let example = source(if line == "rebalance" {
            "examples/rebalance/cluster.yaml"
        } else {
            "examples/spread/cluster.yaml"
        });
        let text = example
            .replace("node-", "eu-central-1.compute.internal.ip-10-0-101-")
            .replace("web", "storefront-checkout-7d9f8b6c5d");
        let file = scratch.write(&line[..5], text.replace("shop", "payments-production"));
        (line.to_owned(), format!("{line} -f {file} --now {NOW}"))
    });
    assert_screens("long-names", &lines);
}

#[test]
fn show_check_and_the_help_fit() {
    let scratch = Scratch::new();
    let example = Example::of("deschedule");
    let plan = scratch.write("plan.json", sched(&example.line(&example.file_flags())).ok().out);
    assert_screens("show", &[("show plan.json".to_owned(), format!("show {plan}"))]);

    let lab = Lab::new();
    let check = format!("check -n shop --kubeconfig {}", lab.kubeconfig_for(GUEST_TOKEN));
    for columns in [80, 160] {
        let all = screen(|| command(BINARY, &check), columns);
        assert_snapshot("check", columns, all.split("\nFor gate").next().unwrap());
        assert_snapshot("help", columns, &screen(|| command(BINARY, "-h"), columns));
    }
}

#[test]
fn what_is_for_programs_is_the_same_in_a_terminal() {
    for line in [
        "metrics -f examples/netcon",
        "manifests gate --image a",
        "completion bash",
        "gate -f examples/gate -o name",
        &format!("gate -f examples/gate -o markdown --now {NOW}"),
    ] {
        assert_eq!(raw_screen(command(BINARY, line), 20), sched(line).ok().out, "{line}");
    }
}

#[test]
fn evictions_and_deletes_are_red_and_colour_can_be_turned_off() {
    let scratch = Scratch::new();
    let none_wanted = "{apiVersion: netcon.janog.gr.jp/v1alpha1, kind: Problem, metadata: {name: bgp, namespace: netcon}, spec: {assignableReplicas: 0}}";
    let deleting = format!("problems -f examples/netcon --with {}", scratch.write("none.yaml", none_wanted));
    for (line, colour, word) in [
        ("spread --by-owner -f examples/spread", RED, "evict"),
        (&deleting, RED, "update"),
        ("gate -f examples/gate", GREEN, "release"),
    ] {
        let screen = raw_screen(command(BINARY, line), 160);
        assert!(screen.contains(&format!("{colour}{word}")), "{screen}");
        let mut plain = command(BINARY, line);
        plain.env("NO_COLOR", "1");
        assert!(!raw_screen(plain, 160).contains('\x1b'));
    }
}
