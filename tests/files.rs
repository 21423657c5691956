//! `-f` takes what people have, and refuses what is broken.

use crate::support::run::{BINARY, command, source};
use crate::support::*;

fn gate(flags: &str) -> Ran {
    sched(&Example::of("gate").line(flags))
}

#[test]
fn the_same_objects_give_the_same_plan_however_they_are_saved() {
    let (scratch, objects, yaml) =
        (Scratch::new(), Example::of("gate").objects(), source("examples/gate/cluster.yaml"));
    let expected = gate("-f examples/gate").ok().out;
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects});
    for (index, object) in objects.iter().enumerate() {
        scratch.write(&format!("tree/{}/{index}.{}", index % 2, ["YAML", "yml", "Json"][index % 3]), object);
    }
    scratch.write("tree/notes.txt", "not: [yaml");
    scratch
        .write("tree/other.yaml", "apiVersion: example.com/v1\nkind: Pod\nmetadata: {name: x}\nspec: {containers: 7}");
    for path in [
        scratch.write("windows.yaml", format!("\u{feff}{}", yaml.replace('\n', "\r\n"))),
        scratch.write("list.json", format!("\u{feff}{list:#}")),
        scratch.write("list.yaml", serde_yaml::to_string(&list).unwrap()),
        scratch.write("reversed.json", objects.iter().rev().map(|object| format!("{object}\n")).collect::<String>()),
        scratch.path("tree"),
    ] {
        assert_eq!(gate(&format!("-f {path}")).ok().out, expected, "{path}");
    }
    assert_eq!(Ran::fed(&mut command(BINARY, &Example::of("gate").line("-f -")), yaml).ok().out, expected);
}

#[test]
fn kubectls_own_dumps_give_the_live_plan() {
    let lab = Example::of("spread").lab();
    let live = lab.sched(&Example::of("spread").line("--dry-run")).ok().json();
    // A dump does not say which cluster it is of.
    let live = live.with(json!({"provenance": {"cluster": null}}));
    for form in ["yaml", "json"] {
        let dump = Ran::of(&mut lab.kubectl(&format!("get pods,nodes,pdb -A -o {form}"))).ok().out;
        assert_eq!(Ran::fed(&mut command(BINARY, &Example::of("spread").line("-f -")), dump).ok().json(), live);
    }
}

#[test]
fn the_later_copy_wins_with_a_warning() {
    let ran = gate("-f examples/gate -f examples/what-if/bigger-quota.yaml").ok().says("research/compute");
    assert_eq!(ran.decision("train-7")["reason"], "Fits");
}

#[test]
fn nothing_relevant_is_a_warning() {
    assert!(gate("-f examples/assign-seed").ok().says("nothing relevant").decisions().is_empty());
}

#[test]
fn an_impossible_namespace_is_a_warning() {
    let misspelt = source("examples/gate/cluster.yaml").replace("namespace: teaching", "namespace: Teaching");
    Ran::fed(&mut command(BINARY, "gate -f -"), misspelt).ok().says("\"Teaching\" is not a valid namespace");
}

#[test]
fn a_broken_file_is_named_with_the_place() {
    let scratch = Scratch::new();
    for (name, content, place) in [
        ("syntax.yaml", "kind: Pod\nmetadata:\n  name: [a\nspec: {}", "line"),
        ("cut.json", "{\"kind\": \"List\",\n \"items\": [", "line 2"),
        (
            "type.yaml",
            "---\napiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {priority: high}",
            "Pod \"a\": spec.priority",
        ),
        (
            "time.yaml",
            "apiVersion: v1\nkind: Pod\nmetadata: {name: a, creationTimestamp: today}",
            "metadata.creationTimestamp",
        ),
        ("nameless.yaml", "apiVersion: v1\nkind: Pod", "metadata.name"),
        ("versionless.yaml", "kind: Pod\nmetadata: {name: a}", "apiVersion"),
    ] {
        let ran = gate(&format!("-f {}", scratch.write(name, content))).exits(1).says(name).says(place);
        assert_eq!(ran.out, "");
    }
    gate("-f examples/nowhere.yaml").exits(1).says("examples/nowhere.yaml");
}

#[test]
fn input_beyond_the_limits_is_refused() {
    let scratch = Scratch::new();
    std::fs::File::create(scratch.path("huge.json")).unwrap().set_len(9 << 30).unwrap();
    gate(&format!("-f {}", scratch.path("huge.json"))).exits(1).says("limit of 8 GiB");
    let nested = |depth| format!("kind: Other\nx: {}1{}", "{a: ".repeat(depth), "}".repeat(depth));
    Ran::fed(&mut command(BINARY, "gate -f -"), nested(99)).ok();
    Ran::fed(&mut command(BINARY, "gate -f -"), nested(101)).exits(1).says("limit of 100 levels");
    Ran::fed(&mut command(BINARY, "gate -f -"), format!("{{\"a\": \"{}", "x".repeat(33 << 20)))
        .exits(1)
        .says("limit of 32 MiB");
}

#[test]
fn an_absurd_quantity_is_refused_and_holds_back_only_its_pod() {
    let scratch = Scratch::new();
    let file =
        scratch.write("absurd.yaml", source("examples/gate/cluster.yaml").replace("cpu: 500m", "cpu: 1e999999999"));
    let ran = gate(&format!("-f {file}")).exits(1).says("research/notebook").says("1e999999999");
    assert_eq!([&ran.decision("notebook")["reason"], &ran.decision("train-6")["reason"]], ["InvalidQuantity", "Fits"]);
}

fn spread(flags: &str) -> Ran {
    sched(&Example::of("spread").line(flags))
}

/// The spread example without the objects of one kind.
fn all_but(kind: &str) -> Value {
    json!(Vec::from_iter(Example::of("spread").objects().into_iter().filter(|object| object["kind"] != kind)))
}

#[test]
fn in_a_folder_files_without_objects_are_passed_over_with_one_warning() {
    let (scratch, objects) = (Scratch::new(), Example::of("spread").objects());
    // A must-gather has each pod in a list and in a file of its own.
    let objects = Vec::from_iter(objects.into_iter().map(|object| object.with(json!({"metadata": {"uid": "7"}}))));
    let expected = spread(&format!("-f {}", scratch.write("dump/all.json", json!(objects)))).ok().out;
    scratch.write("dump/pods/one.yaml", objects.iter().find(|object| object["kind"] == "Pod").unwrap());
    scratch.write("dump/empty-list.json", json!({"apiVersion": "v1", "kind": "PodList", "items": null}));
    let others = [
        (
            "kustomization.yaml",
            "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\npatches: [{path: ./z/patch.yaml}]",
        ),
        ("z/patch.yaml", "{apiVersion: v1, kind: Node, metadata: {name: node-3}}"),
        ("._all.json", "\0\u{5}\u{16}\u{7}Mac OS X"),
        ("errors.json", r#"["cannot list secrets"]"#),
        ("analysis.json", r#"[{"involvedObject": {"apiVersion": "v1", "kind": "Pod"}}]"#),
        ("Chart.yaml", "apiVersion: v2\nname: chart"),
        ("values.yaml", "kind: Pod\nreplicas: 3"),
        ("broken.yml", "a: [b"),
        ("words.json", "no such resource"),
        ("empty.yaml", ""),
    ];
    for (name, content) in others {
        scratch.write(&format!("dump/{name}"), content);
    }
    for (link, target) in [("gone.yaml", "nowhere"), ("gone.log", "nowhere"), ("loop", "."), ("itself", "itself")] {
        std::os::unix::fs::symlink(target, scratch.path(&format!("dump/{link}"))).unwrap();
    }
    let ran =
        spread(&format!("-f {}", scratch.path("dump"))).ok().says("passed over 11 files").says("kubectl kustomize");
    assert_eq!((ran.out, ran.err.matches("warning").count()), (expected, 1), "{}", ran.err);
    for name in ["errors.json", "._all.json", "broken.yml", "values.yaml", "gone.yaml"] {
        spread(&format!("-f {}", scratch.path(&format!("dump/{name}")))).exits(1).says(name);
    }
}

#[test]
fn in_a_folder_a_damaged_file_of_objects_is_an_error() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n";
    for content in [
        br#"{"apiVersion": "v1", "kind" : "PodList", "items": [{"metad"#.to_vec(),
        b"apiVersion: v1\nitems:\n- {apiVersion: v1, kind: Pod, metadata: {name: a}}\n".to_vec(),
        b"kind: PodList\nitems:\n- metadata: {name: a}".to_vec(),
        b"apiVersion: v1\nkind: List\nitems:\n- metadata: {name: a}".to_vec(),
        b"apiVersion: policy/v1\nkind:".to_vec(),
        b"apiVersion: v1\nkind: [Pod]".to_vec(),
        format!("a: [\n---\n{pod}").into_bytes(),
        format!("metadata: {{name: b}}\n---\n{pod}").into_bytes(),
        format!("{pod}spec: {{priority: high}}").into_bytes(),
        [b"# caf\xe9\n", pod.as_bytes()].concat(),
    ] {
        let scratch = Scratch::new();
        std::fs::write(scratch.path("pods.yaml"), content).unwrap();
        assert_eq!(spread(&format!("-f {}", scratch.path(""))).exits(1).says("pods.yaml").out, "");
    }
}

#[test]
fn kubectls_cluster_info_dump_is_read_as_a_folder_and_explained_as_a_stream() {
    let lab = Lab::new();
    // The server would ask a pod's node for its logs.
    let unplaced =
        |object: Value| if object["kind"] == "Pod" { object.with(json!({"spec": {"nodeName": null}})) } else { object };
    lab.store(Example::of("spread").objects().into_iter().map(unplaced));
    let live = lab.sched("place -A -o json").ok().decisions();
    assert!(!live.is_empty());
    for form in ["json", "yaml"] {
        let (dump, folder) = (format!("cluster-info dump -A -o {form}"), lab.scratch.path(form));
        Ran::of(&mut lab.kubectl(&format!("{dump} --output-directory {folder}"))).ok();
        assert_eq!(sched(&format!("place -f {folder} -o json")).ok().decisions(), live);
        let stream = Ran::of(&mut lab.kubectl(&dump)).ok().out;
        Ran::fed(&mut command(BINARY, "place -f -"), stream).exits(1).says("--output-directory");
    }
}

#[test]
fn yes_is_true_in_a_boolean_field_and_text_in_a_label() {
    let cluster = |word: &str| {
        format!(
            "{{apiVersion: v1, kind: Node, metadata: {{name: a, labels: {{big: yes}}}}, spec: {{unschedulable: {word}}}, status: {{allocatable: {{pods: 1}}}}}}
---\n{{apiVersion: v1, kind: Pod, metadata: {{name: p}}, spec: {{nodeSelector: {{big: 'yes'}}}}}}"
        )
    };
    let outcome =
        |word| Ran::fed(&mut command(BINARY, "place -f - -o json"), cluster(word)).ok().decision("p")["reason"].clone();
    assert_eq!([outcome("yes"), outcome("No")], [outcome("true"), outcome("false")]);
    assert_ne!(outcome("yes"), outcome("No"));
}

#[test]
fn a_dump_without_nodes_or_budgets_is_told_so_where_it_matters() {
    let scratch = Scratch::new();
    let [nodeless, unguarded] = ["Node", "PodDisruptionBudget"].map(|kind| scratch.write(kind, all_but(kind)));
    spread(&format!("-f {nodeless}")).ok().says("no Nodes");
    spread(&format!("-f {unguarded}")).ok().says("no PodDisruptionBudgets");
    sched(&format!("place --drain node-1 -f {unguarded}")).ok().says("no PodDisruptionBudgets");
    let none =
        scratch.write("none", json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudgetList", "items": null}));
    for line in [
        "spread --by-owner -f examples/spread".to_owned(),
        format!("spread --by-owner -f {unguarded} -f {none}"),
        format!("spread --by-owner -f {unguarded} --max-changes 0"),
        format!("spread --by-owner -f {nodeless} --ignore-room"),
        format!("place -f {unguarded}"),
        format!("gate -f {nodeless}"),
    ] {
        assert!(!sched(&line).ok().err.contains("warning"), "{line}");
    }
}

#[test]
fn a_misspelt_kind_or_group_is_a_warning_with_the_nearest() {
    for (right, wrong) in [("kind: PodDisruptionBudget", "kind: PodDistruptionBudget"), ("policy/v1", "polcy/v1")] {
        let misspelt = source("examples/spread/cluster.yaml").replace(right, wrong);
        Ran::fed(&mut command(BINARY, "spread --by-owner -f -"), misspelt)
            .ok()
            .says("mean PodDisruptionBudget of policy/v1?");
    }
}

#[test]
fn an_empty_result_in_a_namespace_that_does_not_exist_is_a_warning() {
    sched("spread --by-owner -f examples/spread -n shoop").ok().says("namespace shoop; the nearest is shop");
    let lab = Example::of("spread").lab();
    for line in ["spread --by-owner", "gate", "place", "rebalance --dry-run"] {
        lab.sched(&format!("{line} -n shoop")).ok().says("the namespace shoop does not exist");
    }
    assert_eq!(lab.sched("spread --by-owner -n default").ok().err, "");
    let is_about_it =
        |seen: &proxy::Seen| seen.path.starts_with("/api/v1/namespaces/") && seen.path.matches('/').count() == 4;
    lab.proxy.on(move |seen| is_about_it(seen).then(|| Fault::status(403)));
    assert_eq!(lab.sched("spread --by-owner -n shoop").ok().err, "");
    lab.proxy.calm();
    lab.sched("spread --by-owner -n shop --dry-run").ok();
    assert!(!lab.proxy.seen().iter().any(is_about_it));
}

#[test]
fn an_archive_and_a_file_of_nested_aliases_are_refused_by_name() {
    Ran::fed(&mut command(BINARY, "gate -f -"), b"\x1f\x8b\x08\0").exits(1).says("not text");
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 10].join(","));
    let bomb = format!("a0: &a0 {}\n{}", "x".repeat(20_000), String::from_iter((1..6).map(level)));
    for line in ["gate -f -", "gate -f examples/gate --approved -", "rebalance -f examples/gate --policy -"] {
        assert_ne!(Ran::fed(&mut command(BINARY, line), &bomb).says("limit of 64 MiB").code, 0);
    }
}
