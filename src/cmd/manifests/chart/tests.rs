use std::path::Path;

use super::*;

#[test]
fn the_generated_files_are_current() {
    for (path, generated) in files().unwrap() {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("manifests").join(path);
        if std::env::var_os("UPDATE").is_some() {
            std::fs::write(&file, &generated).unwrap();
        }
        let committed = std::fs::read_to_string(file).unwrap_or_default();
        assert!(committed == generated, "manifests/{path} is out of date; run UPDATE=1 cargo test generated");
    }
}

#[test]
fn no_flag_that_extra_args_may_hold_changes_a_role() {
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("scheduler.yaml");
    std::fs::write(&file, "{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration}").unwrap();
    let samples = [file.to_str().unwrap(), "2", "2s", "a=b:1", "a=b", "cpu=1", "2025-01-01T00:00:00Z", "true"];
    // What some flags require.
    let companions = [
        "",
        "--requests=cpu=1",
        "--approved=a",
        "--estimator-cert-file=a --estimator-key-file=a --estimator-ca-file=a",
    ];
    let mut cli = Cli::command();
    for offer in Offer::all() {
        let pass = offer.unattended.name;
        let mut needed = |line: &str| {
            let words = Vec::from_iter(line.split_whitespace().map(str::to_owned));
            rules::needed_by(&mut cli, &words).ok().map(|all| Vec::from_iter(all.iter().map(ToString::to_string)))
        };
        let starts: &[&str] = match pass {
            "spread" => &["-l a=b --ignore-room", "--by-owner --fit"],
            "rebalance" => &["", "--unguarded"],
            _ => &[""],
        };
        for arg in offer.subcommand.get_arguments() {
            let flag = arg.get_long().map(|long| format!("--{long}")).unwrap_or_default();
            let is_untyped_word = arg.is_positional() && offer.values.iter().all(|value| !value.flag.is_empty());
            if !documents::extra_flags(&offer).contains(&flag) && !is_untyped_word {
                continue;
            }
            let choices = arg.get_possible_values();
            let values = choices.iter().map(|choice| choice.get_name()).chain(samples).chain(["a/b"]);
            let with_values = values.map(|value| format!("{flag}={value}"));
            let words =
                if arg.is_positional() { vec!["deploy/a".into()] } else { with_values.chain([flag.clone()]).collect() };
            for start in starts.iter().map(|start| format!("{pass} -n a {start}")) {
                let mut lines =
                    companions.iter().flat_map(|more| words.iter().map(move |word| format!("{word} {more}")));
                let with = lines.find_map(|line| needed(&format!("{start} {line}")));
                assert_eq!(with, Some(needed(&start).unwrap()), "{start} {}", arg.get_id());
            }
        }
    }
}
