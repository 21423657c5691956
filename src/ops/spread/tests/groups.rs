//! Which pods belong together: by selector, by named workloads and by owner.

use super::*;

#[test]
fn a_selector_groups_matching_pods_whatever_owns_them() {
    let objects = cluster("", "web-1@a web-2@a web-3@a zoo-1@a zoo-2@a")
        .set("web-1", owned_by("DaemonSet", "agent"))
        .set("web-2", ownerless());
    assert_eq!(judged("-l app=web", &objects), "web-1 Duplicate, web-2 Duplicate, web-3 Newest");
    assert_eq!(facts("-l app=web", &objects, "web-1")["group"], "app=web");
    // `--fit` reads every pod, so here the server does not apply the selector.
    assert_eq!(facts("-l app=web --fit", &objects, "web-1")["available"], 3);
}

#[test]
fn no_group_spans_namespaces() {
    let objects = cluster("", "web-1@a town/web-2@a")
        .and([workload("Deployment", "web", "web"), workload("Deployment", "town/web", "web")]);
    for flags in ["-l app=web", "deploy/web", "--by-owner"] {
        assert_eq!(judged(flags, &objects), "", "{flags}");
    }
}

#[test]
fn every_form_keeps_to_the_namespaces_in_scope() {
    let objects = cluster("", "web-1@a web-2@a town/web-3@a town/web-4@a")
        .and([workload("Deployment", "web", "web"), workload("Deployment", "town/web", "web")]);
    let (shop, town) = ("web-1 Duplicate, web-2 Newest", "web-3 Duplicate, web-4 Newest");
    for (forms, expected) in [
        (["-l app", "deploy/web", "--by-owner"], &*format!("{shop}, {town}")),
        (["-l app -n town", "deploy/web -n town", "--by-owner -n town"], town),
        (["-l app -n town --fit", "deploy/web -n town --fit", "--by-owner -n town --fit"], town),
        (["-l app --exclude-namespace town", "deploy/web --exclude-namespace town", "--exclude-namespace town"], shop),
    ] {
        for flags in forms {
            assert_eq!(judged(flags, &objects), expected, "{flags}");
        }
    }
    assert_eq!(judged("--exclude-namespace town --exclude-namespace shop", &objects), "");
}

#[test]
fn a_named_workload_groups_the_pods_that_its_selector_matches() {
    let objects = cluster("", "web-1@a web-2@a db-1@a db-2@a zoo-1@a zoo-2@a").and([
        workload("Deployment", "main", "web"),
        workload("Deployment", "other", "zoo"),
        workload("StatefulSet", "main", "db"),
        workload("ReplicaSet", "main", "zoo"),
    ]);
    for (flags, app, group) in [
        ("deploy/main", "web", "Deployment/main"),
        ("sts/main", "db", "StatefulSet/main"),
        ("rs/main", "zoo", "ReplicaSet/main"),
    ] {
        assert_eq!(judged(flags, &objects), format!("{app}-1 Duplicate, {app}-2 Newest"), "{flags}");
        assert_eq!(facts(flags, &objects, &format!("{app}-1"))["group"], group);
    }
}

#[test]
fn a_workload_that_is_found_nowhere_is_an_error() {
    let objects = pair().and([workload("Deployment", "web", "web")]);
    for (flags, expected) in [
        ("deploy/web deploy/db", "deployment db not found in any namespace"),
        ("sts/web", "statefulset web not found in any namespace"),
        ("deploy/web -n town", "deployment web not found in namespace town"),
    ] {
        assert_eq!(try_decide(flags, &objects).err().unwrap().to_string(), expected);
    }
}

#[test]
fn a_pod_selected_twice_belongs_to_the_first_group_only() {
    let objects = pair().and([workload("Deployment", "one", "web"), workload("StatefulSet", "two", "web")]);
    assert_eq!(judged("deploy/one sts/two", &objects), "web-1 Duplicate, web-2 Newest");
    assert_eq!(facts("deploy/one sts/two", &objects, "web-1")["group"], "Deployment/one");
}

#[test]
fn owners_differ_by_kind_and_by_name() {
    for (kind, name, expected) in
        [("ReplicaSet", "web", "Duplicate"), ("ReplicaSet", "db", "none"), ("StatefulSet", "web", "none")]
    {
        assert_eq!(first_reason("--by-owner", &pair().set("web-2", owned_by(kind, name))), expected, "{kind}/{name}");
    }
}

#[test]
fn a_replica_set_counts_as_its_deployment() {
    let set = |owner: Value| vec![namespaced("ReplicaSet", "web-abc", owner)];
    for (case, kind, hash, known, group) in [
        ("known, under a Deployment", "ReplicaSet", "abc", set(owned_by("Deployment", "front")), "Deployment/front"),
        ("known, under another kind", "ReplicaSet", "abc", set(owned_by("Rollout", "front")), "ReplicaSet/web-abc"),
        ("known, on its own", "ReplicaSet", "abc", set(json!({})), "ReplicaSet/web-abc"),
        ("unknown, named for the hash", "ReplicaSet", "abc", vec![], "Deployment/web"),
        ("unknown, with another hash", "ReplicaSet", "xyz", vec![], "ReplicaSet/web-abc"),
        ("unknown, no dash before the hash", "ReplicaSet", "bc", vec![], "ReplicaSet/web-abc"),
        (
            "a namesake of another kind",
            "StatefulSet",
            "abc",
            set(owned_by("Deployment", "front")),
            "StatefulSet/web-abc",
        ),
        ("a custom controller", "CloneSet", "abc", vec![], "CloneSet/web-abc"),
    ] {
        let patch = owned_by(kind, "web-abc").with(labelled(json!({"pod-template-hash": hash})));
        assert_eq!(facts("--by-owner", &pair().set("Pod", patch).and(known), "web-1")["group"], group, "{case}");
    }
}

#[test]
fn two_revisions_of_a_deployment_are_one_group() {
    let sets = ["old", "new"].map(|name| namespaced("ReplicaSet", name, owned_by("Deployment", "web")));
    assert_eq!(judged("--by-owner", &cluster("", "new-1@a old-1@a").and(sets)), "new-1 Duplicate, old-1 Newest");
}

#[test]
fn pods_that_no_controller_would_move_are_left_alone_by_owner() {
    for (case, patch) in [
        ("no owner", ownerless()),
        ("no controller", json!({"metadata": {"ownerReferences": [{"kind": "ReplicaSet", "name": "web"}]}})),
        ("a DaemonSet's", owned_by("DaemonSet", "web")),
        ("a Job's", owned_by("Job", "web")),
        ("a Node's", owned_by("Node", "a")),
        ("a mirror pod", annotated("kubernetes.io/config.mirror", "")),
    ] {
        assert_eq!(judged("--by-owner", &pair().set("Pod", patch)), "", "{case}");
    }
}

#[test]
fn beside_workloads_or_owners_a_selector_only_limits_who_is_decided() {
    let objects = cluster("a b c", "web-1@a web-2@a web-3@a web-4@b")
        .set("web-2", labelled(json!({"pick": "me"})))
        .and([workload("Deployment", "web", "web")]);
    for flags in ["deploy/web -l pick=me", "--by-owner -l pick=me"] {
        assert_eq!(judged(flags, &objects), "web-2 Duplicate", "{flags}");
        let facts = facts(flags, &objects, "web-2");
        assert_eq!((&facts["available"], &facts["freeDomain"]), (&json!(3), &json!("c")), "{flags}");
    }
}
