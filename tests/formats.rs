//! The forms of a report: its summaries, names, bare rows and Markdown.

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::support::examples::NOW;
use crate::support::run::{BINARY, command};
use crate::support::*;

fn gated(namespace: &str, name: &str, gates: &[&str]) -> Value {
    let gates = Value::from_iter(["ApplicationAwareQuotaGate"].iter().chain(gates).map(|name| json!({"name": name})));
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"namespace": namespace, "name": name}, "spec": {"schedulingGates": gates}})
}

fn gate(pods: impl IntoIterator<Item = Value>, flags: &str) -> Ran {
    Ran::fed(&mut command(BINARY, &format!("gate -f - {flags}")), Value::from_iter(pods).to_string()).ok()
}

#[test]
fn a_long_plan_opens_with_its_reasons_and_namespaces() {
    let pods = |number: usize| {
        (0..number).map(|index| gated(&format!("n{}", (index * index) % 13), &format!("p{index}"), &[]))
    };
    insta::assert_snapshot!(gate(pods(300), "--max-changes 290").out.split("\n\n").next().unwrap(), @"
    OUTCOME  REASON       COUNT  NAMESPACES
    release  Fits         290    n1 (46), n10 (46), n12 (46), n3 (46), n4 (46) and 2 more
    unlock   Unlocked     7      n0 (1), n1 (1), n10 (1), n12 (1), n3 (1) and 2 more
    wait     ChangeLimit  10     n9 (10)
    ");
    assert!(gate(pods(90), "").out.starts_with("NAMESPACE  POD"));
}

#[test]
fn the_summary_has_no_zeros_and_an_empty_result_says_what_was_looked_at() {
    gate([gated("a", "p", &[])], "").shows("\n2 to change. Dry run");
    for (flags, expected) in [
        ("-n b", "Looked for gated pods in namespace b of the files; -A looks in all.\n0 to change. Dry run"),
        ("-n a -l x=y", "Looked for gated pods with the labels x=y in namespace a of the files.\n"),
        ("-A -l x=y", "Looked for gated pods with the labels x=y in all namespaces of the files.\n"),
    ] {
        gate([gated("a", "p", &[])], flags).shows(expected);
    }
    let empty = sched("rebalance -f examples/rebalance/cluster.yaml -n default").ok();
    assert!(!empty.shows("in namespace default of the files; -A looks in all.").err.contains("-A"));
    let lab = Lab::new();
    let server = format!("context test ({})", lab.proxy.url);
    assert_eq!(
        lab.sched("workers").ok().out,
        format!("Looked for Workers in context test.\n0 changed. Ran against {server}.\n")
    );
    lab.sched("problems --dry-run").ok().shows("in namespace default of context test; -A looks in all.");
    assert!(!lab.sched("workers -o markdown").ok().shows("Ran against context test.").out.contains("127.0.0.1"));
    // The context's name would be that of another cluster.
    let elsewhere = format!("workers --server {} --token {}", lab.url, server::ADMIN_TOKEN);
    lab.sched(&elsewhere).ok().shows(&format!("Ran against {}.", lab.url));
}

#[test]
fn names_are_those_of_what_changes_and_kubectl_takes_them() {
    assert_eq!(sched("spread --by-owner -f examples/spread -l app=web -o name").ok().out, "pod/web-5c8d-h2vqx\n");
    assert_eq!(
        sched("explain pod/train-7 node/node-2 -f examples/place -o name").ok().out,
        "pod/train-7\nnode/node-2\n"
    );
    sched("place -f examples/place -o name").ok().shows("pod/train-7\n");

    let lab = Example::of("assign-seed").lab();
    assert_eq!(lab.sched("assign-seed -A -o name").ok().out, "shoot.core.gardener.cloud/preview\n");
    Ran::of(&mut lab.kubectl("get -n garden-dev shoot.core.gardener.cloud/preview")).ok();
    assert!(lab.sched("check -A -o name").ok().out.starts_with("deschedule\ngate\n"));
    lab.sched("check -o diff").exits(2);

    Example::of("spread").load(&lab);
    lab.proxy.on(|seen| seen.is_action().then(|| Fault::status(403)));
    assert_eq!(lab.sched("spread --by-owner -A -o name").exits(1).out, "");
}

#[test]
fn without_headers_there_are_only_rows_and_the_diff_can_stand_alone() {
    let [whole, rows, diff] = ["", "--no-headers", "-o diff"]
        .map(|flags| sched(&format!("rebalance -f examples/rebalance/cluster.yaml {flags}")).ok().out);
    assert!(rows.lines().count() == 4 && diff.starts_with("pod shop/api-1 (evict)"), "{rows}{diff}");
    assert!(whole.split_once('\n').unwrap().1.starts_with(&format!("{rows}\n{diff}")), "{whole}");
    assert_eq!(
        gate((0..150).map(|index| gated("a", &format!("p{index}"), &[])), "--no-headers").out.lines().count(),
        150 + 1,
        "a row for each pod, and one for the lock"
    );
}

#[test]
fn markdown_has_the_scope_the_table_and_the_diff() {
    insta::assert_snapshot!(sched(&format!("spread deploy/web --fit -n shop -f examples/spread -o markdown --now {NOW}")).ok().out, @r"
    #### Plan of spread, judged at `2025-03-10T09:00:00Z`

    - Scope: namespace shop

    - Flags: `--fit` deploy/web

    - Version: 0.1.0

    - Cluster: not recorded

    | NAMESPACE | POD | GROUP | DOMAIN | PODS | MOVE | BUDGET | OUTCOME | REASON |
    |---|---|---|---|---|---|---|---|---|
    | shop | web-5c8d-h2vqx | Deployment/web | node-1 | 3 | node-1 → node-3 | web | evict | Duplicate |
    | shop | web-5c8d-k7tzn | Deployment/web | node-1 | 3 | node-1 → node-2 | web | wait | DisruptionBudget |

    ```diff
    pod shop/web-5c8d-h2vqx (evict)
      # it shares node-1 with 2 other pods of Deployment/web, and its replacement would land on node-3
    - pod shop/web-5c8d-h2vqx
    ```

    1 to change, 1 waiting, 1 needs nothing. Dry run: nothing was written.
    ");
}

#[test]
fn text_from_the_cluster_stays_text_in_markdown() {
    let evil = "x|[a](http://b) <img src=c> **d** ``` @team\n# e";
    let scratch = Scratch::new();
    let file = scratch.write("pods.json", json!([gated("a", evil, &[]), gated("a", "p", &[evil])]));
    let plan = scratch.write("plan.json", sched(&format!("gate -f {file} -o json")).ok().out);
    for line in [format!("gate -f {file}"), format!("show {plan}"), format!("explain pod/p -f {file}")] {
        let (text, mut seen, mut is_in_block) = (sched(&format!("{line} -o markdown")).ok().out, String::new(), false);
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { .. } | Tag::Strong) | Event::Html(_) | Event::InlineHtml(_) => {
                    panic!("{text}")
                }
                Event::Start(tag) => is_in_block = matches!(tag, Tag::CodeBlock(_)),
                Event::Text(words) if !is_in_block && words.contains("@team") => panic!("{text}"),
                Event::Text(words) | Event::Code(words) if !is_in_block => seen += &words,
                _ => {}
            }
        }
        assert!(seen.contains(&evil.replace('\n', "\\n")), "{text}");
    }
}
