//! Which members, namespaces and objects are read, and the permissions for that.

use super::*;

/// The reads of all three kinds in each `(member, namespace)`.
fn all_kinds_in(places: &[(&str, &str)]) -> Vec<String> {
    let mut reads = Vec::new();
    for (member, namespace) in places {
        reads.extend(["deployments", "pods", "replicasets"].map(|kind| format!("{member} {kind} {namespace}")));
    }
    reads.sort();
    reads
}

#[test]
fn a_member_is_read_only_in_the_namespaces_where_it_is_short() {
    let objects = Objects(vec![
        binding_of("shop/web", &[("a", 2, 1), ("b", 2, 2), ("c", 0, 0), ("d", 1, 2)]),
        binding_of("town/web", &[("a", 2, 1), ("b", 2, 1)]).with(labelled(json!({"pick": "me"}))),
        binding_of("mall/web", &[("a", 2, 2)]),
    ]);
    for (namespace, selector, expected) in [
        (None, "", &[("a", "shop"), ("a", "town"), ("b", "town")][..]),
        (Some("shop"), "", &[("a", "shop")]),
        (None, "pick=me", &[("a", "town"), ("b", "town")]),
    ] {
        let given = Given { namespace, selector, ..Given::default() };
        assert_eq!(member_reads(given, &objects), all_kinds_in(expected), "{namespace:?} {selector}");
    }
}

#[test]
fn no_member_is_read_for_a_binding_that_decides_by_itself() {
    for patch in [
        json!({"spec": {"resource": {"kind": "StatefulSet"}}}),
        applied("{}"),
        deleting(),
        suspending(json!({"scheduling": true})),
        unplaced(),
        generations(2, 1),
    ] {
        assert_eq!(member_reads(Given::default(), &short().set(BINDING, patch.clone())), [""; 0], "{patch}");
    }
}

#[test]
fn a_member_behind_a_suspended_dispatch_is_not_even_read() {
    let objects = members_in(&["DispatchSuspended", "AlreadyTaken"]);
    assert_eq!(member_reads(Given::default(), &objects), all_kinds_in(&[("AlreadyTaken", "shop")]));
    assert_eq!(
        member_reads(Given::default(), &objects.set(BINDING, suspending(json!({"dispatching": true})))),
        [""; 0]
    );
}

#[test]
fn a_member_that_does_not_answer_is_asked_no_further() {
    let objects = Objects(vec![binding(&[("a", 2, 1), ("b", 2, 1)]), unavailable("a")]);
    assert_eq!(
        member_reads(Given::default(), &objects),
        ["a deployments shop", "b deployments shop", "b pods shop", "b replicasets shop"]
    );
}

#[test]
fn only_a_short_bindings_deployment_and_what_it_controls_are_kept_in_memory() {
    let objects = short().and([binding_of("shop/db", &[("m", 1, 1), ("other", 1, 0)])]);
    for (case, object, expected) in [
        ("its Deployment", in_member("m", "Deployment", "web", json!({})), true),
        ("one that is short elsewhere", in_member("m", "Deployment", "db", json!({})), false),
        ("its ReplicaSet", replica_set("m", "set"), true),
        ("another's ReplicaSet", replica_set("m", "set").with(owned_by("db")), false),
        ("its pod", running_pod("m", "web-9"), true),
        ("another's pod", running_pod("m", "web-9").with(owned_by("db")), false),
        ("a bare pod", in_member("m", "Pod", "web-9", json!({})), false),
    ] {
        assert_eq!(keeps(&objects, &object), expected, "{case}");
    }
}

#[test]
fn it_writes_only_to_the_control_plane_and_only_lists_in_members() {
    assert_eq!(
        permissions(),
        [
            "create events (Scope)",
            "get clusters/proxy (Everywhere, situational)",
            "get estimates (Members)",
            "get,list,patch resourcebindings (Scope)",
            "list clusters (Everywhere, situational)",
            "list deployments (Members)",
            "list pods (Members)",
            "list replicasets (Members)",
        ]
    );
}

#[test]
fn the_pass_is_named_for_its_subcommand() {
    assert_eq!(deschedule(THRESHOLD).name(), "deschedule");
}

#[test]
fn workloads_are_read_with_their_templates() {
    let fields = snapshot(&deschedule(THRESHOLD), &Scope::default(), &[]).unwrap().fields;
    let named = fields.iter().map(|field| format!("{} {}", field.kind.plural, field.path));
    assert_eq!(
        Vec::from_iter(named),
        ["deployments spec.template", "deployments status.conditions", "replicasets spec.template"]
    );
}
