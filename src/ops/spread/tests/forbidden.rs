//! `--fit` under a role that lacks some of the model's kinds.

use super::*;

fn with_a_claim() -> Objects {
    pair().set("web-1", claiming("data")).and(bound_claim("data", "ReadWriteOnce"))
}

#[test]
fn claims_volumes_and_namespaces_are_read_only_when_a_pod_needs_them() {
    let further = |objects: &Objects| {
        let mut all = reads("--fit -n shop", objects);
        all.retain(|read| !reads("--fit -n shop", &pair()).contains(read));
        all.join(" ")
    };
    let everywhere = at(
        "spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution",
        [at("namespaceSelector.matchLabels.a", "b")],
    );
    assert_eq!(further(&pair().and([pod("town/db-1", "b").with(everywhere)])), "namespaces");
    assert_says(&further(&with_a_claim()), &["persistentvolumeclaims", "persistentvolumes", "storageclasses"]);
    assert_eq!(further(&pair().and([pod("town/db-1", "b").with(claiming("data"))])), "");
    assert_eq!(further(&pair().set("Pod", at("spec.volumes", [json!({"hostPath": {}})]))), "");
}

#[test]
fn a_kind_that_only_the_scope_may_list_is_read_there_without_a_warning() {
    let kinds = ["PersistentVolumeClaim", "ReplicaSet", "StatefulSet"];
    let planned =
        try_decide("--fit -n shop", &with_a_claim().and(kinds.map(|kind| forbidden(kind, Some("shop"))))).unwrap();
    assert_eq!((moves_in(&planned.decisions).as_str(), planned.warnings), ("web-1 Duplicate a → b", vec![]));
}

#[test]
fn forbidden_kinds_count_as_empty_and_one_warning_names_them() {
    let objects = with_a_claim().and(["Service", "StorageClass", "CSINode"].map(|kind| forbidden(kind, None)));
    for flags in ["--fit", "--fit -n shop"] {
        let planned = try_decide(flags, &objects).unwrap();
        assert_eq!((moves_in(&planned.decisions).as_str(), planned.warnings.len()), ("web-1 Duplicate a → b", 1));
        assert_says(&planned.warnings[0], &["list csinodes.storage.k8s.io, list services, list storageclasses"]);
    }
}

#[test]
fn only_a_pod_whose_own_claim_or_volume_cannot_be_read_is_not_modelled() {
    for kind in ["PersistentVolumeClaim", "PersistentVolume"] {
        let objects = with_a_claim().and([pod("zoo-1", "a"), pod("zoo-2", "a"), forbidden(kind, None)]);
        assert_eq!(moves("--fit", &objects), "web-1 NotModelled, zoo-1 Duplicate a → b");
    }
}
