//! The command lines of `place`, `capacity` and `explain`.

use super::*;

fn configuration(scratch: &Scratch, profile: Value) -> String {
    let head = json!({"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration"});
    format!("--scheduler-config {}", scratch.write("kube-scheduler.json", head.with(json!({"profiles": [profile]}))))
}

#[test]
fn a_malformed_scheduler_configuration_is_a_usage_error_that_names_the_field() {
    let scratch = Scratch::new();
    let fit = |args: Value| json!({"pluginConfig": [{"name": "NodeResourcesFit", "args": args}]});
    for (profile, field) in [
        (json!({"schedulerName": 7}), "profiles[0].schedulerName"),
        (
            json!({"plugins": {"score": {"enabled": [{"name": "ImageLocality", "weight": "heavy"}]}}}),
            "enabled[0].weight",
        ),
        (fit(json!({"scoringStrategy": {"type": "Fullest"}})), "scoringStrategy.type"),
    ] {
        let flag = configuration(&scratch, profile);
        for line in ["place", "capacity --requests cpu=1", "explain pod/train-7"] {
            assert_eq!(from_file(&format!("{line} {flag}")).exits(2).says("--scheduler-config").says(field).out, "");
        }
    }
}

#[test]
fn explain_takes_the_configuration_of_either_scheduler_and_place_only_its_own() {
    let scratch = Scratch::new();
    let kubernetes =
        configuration(&scratch, json!({"plugins": {"multiPoint": {"disabled": [{"name": "TaintToleration"}]}}}));
    let gardener = json!({
        "apiVersion": "scheduler.config.gardener.cloud/v1alpha1", "kind": "SchedulerConfiguration",
        "schedulers": {"shoot": {"candidateDeterminationStrategy": "MinimalDistance"}},
    });
    let gardener = format!("--scheduler-config {}", scratch.write("gardener.json", gardener));
    let both = format!("{kubernetes} {gardener}");
    for (flags, node, rule) in [
        (&kubernetes, json!("gpu-1"), "SameRegion"),
        (&gardener, Value::Null, "MinimalDistance"),
        (&both, json!("gpu-1"), "MinimalDistance"),
    ] {
        let pod = from_file(&format!("explain pod/train-7 -o json {flags}")).ok().decision("train-7");
        let shoot =
            sched(&format!("explain shoot/preview -f examples/assign-seed -o json {flags}")).ok().decision("preview");
        assert_eq!((&pod["facts"]["node"], &shoot["facts"]["rule"]), (&node, &json!(rule)), "{flags}");
    }
    let placed = from_file(&format!("place -o json {kubernetes}")).ok();
    assert_eq!(placed.decision("train-7")["facts"]["node"], "gpu-1");
    assert!(!placed.out.contains("default scheduler profile"));
    from_file(&format!("place {gardener}")).exits(2).says("not a KubeSchedulerConfiguration");
}

#[test]
fn explain_takes_several_objects_and_goes_on_past_a_missing_one() {
    let lab = lab();
    let explained = |ran: Ran| Vec::from_iter(answer(&ran).iter().map(|it| it["about"]["name"].clone()));
    for run in [&from_file as &dyn Fn(&str) -> Ran, &|line| lab.sched(line)] {
        let explain = |objects: &str| run(&format!("explain {objects} -n shop -o json"));
        assert_eq!(explained(explain("pod/db-0 pod/cache-1").ok()), ["db-0", "cache-1"]);
        assert_eq!(explained(explain("pod db-0 cache-1").ok()), ["db-0", "cache-1"]);
        assert_eq!(explained(explain("deploy/web node/gpu-1").ok()), ["web", "gpu-1"]);
        assert_eq!(explained(explain("pod/nothing pod/db-0").exits(1).says("pod nothing not found")), ["db-0"]);
    }
}

#[test]
fn a_usage_error_is_exit_2() {
    for (line, complaint) in [
        ("place --drain node-1 --lose-each pool", "cannot be used with"),
        ("place --lose-each pool --per-node", "cannot be used with"),
        ("place --drain=", "name of a node"),
        ("place --drain-selector=", "expected a selector"),
        ("place --lose-each pool=gpu", "--lose-each"),
        ("place --scheduler-config no-such-file.yaml", "no-such-file.yaml"),
        ("capacity web", "KIND/NAME"),
        ("capacity service/web", "neither a pod nor"),
        ("capacity deploy/web --requests cpu=1", "cannot be used with"),
        ("capacity deploy/web --by pool", "cannot be used with"),
        ("capacity deploy/web --limit 0", "--limit"),
        ("capacity --limit 5", "required"),
        ("capacity --requests cpu", "cpu=2"),
        ("capacity --requests cpu=plenty", "plenty"),
        ("capacity --requests cpu=1,cpu=2", "twice"),
        ("capacity --requests gpu=1", "nvidia.com/gpu"),
        ("explain pod/db-0 cache-1", "KIND/NAME"),
    ] {
        assert_eq!(from_file(line).exits(2).says(complaint).out, "", "{line}");
    }
}

#[test]
fn a_name_or_label_that_the_cluster_lacks_is_exit_1() {
    let lab = lab();
    for (line, complaint) in [
        ("place --drain node-1 --drain node-9", "node-9"),
        ("place --drain-selector pool=batch", "pool=batch"),
        ("place --lose-each rack", "rack"),
        ("capacity --by rack", "rack"),
        ("capacity deploy/nothing -n shop", "nothing not found"),
        ("explain node/node-9", "node-9 not found"),
    ] {
        for ran in [from_file(line), lab.sched(line)] {
            assert_eq!(ran.exits(1).says(complaint).out, "", "{line}");
        }
    }
}

#[test]
fn capacity_counts_after_the_workloads_in_with_but_for_the_one_that_it_counts() {
    let copies = |line: &str| {
        sched(&format!("capacity {line} -f examples/place -o json")).ok().decisions()[0]["facts"]["copies"].clone()
    };
    let with = "--with examples/what-if/new-search.yaml";
    // The general nodes have 2.4, 2.5, 1 and 3 cpu free, and a replica of search takes 2.
    assert_eq!([copies("--requests cpu=1"), copies(&format!("--requests cpu=1 {with}"))], [8, 2]);
    assert_eq!(copies(&format!("deploy/search {with}")), 3);
}
