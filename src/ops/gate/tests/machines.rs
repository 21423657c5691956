//! Which of a virtual machine's pods is charged, and what each calculator charges it.

use super::*;

const DEDICATED: &str = "DedicatedVirtualResources";

/// On `n1`, growing from 2 cpus and 1Gi to 6 cpus and 4Gi.
fn growing() -> Value {
    let domain = json!({"cpu": {"cores": 6}, "memory": {"guest": "4Gi"}});
    let status = json!({"nodeName": "n1", "currentCPUTopology": {"cores": 2}, "memory": {"guestRequested": "1Gi"}});
    vmi(json!({"spec": {"domain": domain}, "status": status}))
}

fn on(node: &str, name: &str) -> Value {
    launcher(name).with(spec(json!({"nodeName": node})))
}

fn owned_by(owners: &[(&str, &str, &str)]) -> Value {
    let owners = owners.iter().map(|(kind, name, uid)| json!({"kind": kind, "name": name, "uid": uid}));
    json!({"metadata": {"ownerReferences": Vec::from_iter(owners)}})
}

/// What a pod is charged as, going by the size of [`growing`].
fn role(objects: &[Value], name: &str) -> &'static str {
    let usage = usage_of(&calculating(DEDICATED), objects, name);
    match usage["cpu/vmi"].as_str() {
        Some("2") => "source",
        Some("4") => "target",
        None if usage == json!({}) => "nothing",
        None if usage["count/pods"] == "1" => "ordinary",
        _ => panic!("{name} uses {usage}"),
    }
}

#[test]
fn a_pod_is_ordinary_unless_it_is_a_launcher_of_its_first_owner() {
    let (machine, other) = (("VirtualMachineInstance", "vm", "uid-vm"), ("ReplicaSet", "vm", "uid-set"));
    for (label, change, expected) in [
        ("a launcher", json!({}), "source"),
        ("with a second owner", owned_by(&[machine, other]), "source"),
        ("the machine is its second owner", owned_by(&[other, machine]), "ordinary"),
        ("no owner", owned_by(&[]), "ordinary"),
        ("an earlier machine of that name", owned_by(&[(machine.0, "vm", "uid-old")]), "ordinary"),
        ("a machine that is gone", owned_by(&[(machine.0, "gone", "uid-gone")]), "ordinary"),
        ("another label", labelled("kubevirt.io=hotplug-disk"), "ordinary"),
        ("another namespace", json!({"metadata": {"namespace": "b"}}), "ordinary"),
        ("succeeded", phase("Succeeded"), "ordinary"),
        ("failed", phase("Failed"), "ordinary"),
    ] {
        let objects = [growing(), on("n2", "bystander"), on("n1", "p").with(change)];
        assert_eq!(role(&objects, "p"), expected, "{label}");
    }
}

#[test]
fn the_source_is_the_newest_launcher_on_the_machines_node() {
    for (label, node, [p, q], expected) in [
        ("p is newer", "n1", [("n1", 10), ("n1", 11)], ["source", "nothing"]),
        ("q is newer", "n1", [("n1", 11), ("n1", 10)], ["nothing", "source"]),
        ("a tie", "n1", [("n1", 10), ("n1", 10)], ["source", "nothing"]),
        ("the newer is elsewhere", "n1", [("n2", 10), ("n1", 11)], ["nothing", "source"]),
        ("the machine has no node", "", [("", 11), ("n2", 10)], ["nothing", "source"]),
        ("none is on its node", "n1", [("n2", 10), ("", 11)], ["source", "source"]),
    ] {
        let machine = growing().with(json!({"status": {"nodeName": node}}));
        let objects = [machine, on(p.0, "p").with(aged(p.1)), on(q.0, "q").with(aged(q.1))];
        assert_eq!([role(&objects, "p"), role(&objects, "q")], expected, "{label}");
    }
}

#[test]
fn only_another_launcher_can_displace_the_source() {
    let second_owner = owned_by(&[("Job", "job", "uid-job"), ("VirtualMachineInstance", "vm", "uid-vm")]);
    for (label, newer, expected) in [
        ("gated", gates(&["other"]), "nothing"),
        ("the machine is its second owner", second_owner, "nothing"),
        ("succeeded", phase("Succeeded"), "source"),
        ("failed", phase("Failed"), "source"),
        ("another label", labelled("kubevirt.io=hotplug-disk"), "source"),
        ("another uid", owned_by(&[("VirtualMachineInstance", "vm", "uid-old")]), "source"),
    ] {
        let objects = [growing(), on("n1", "p").with(aged(20)), on("n1", "newer").with(aged(10)).with(newer)];
        assert_eq!(role(&objects, "p"), expected, "{label}");
    }
}

#[test]
fn the_target_belongs_to_the_newest_migration_that_has_not_failed() {
    let ours = || migration("m").with(aged(10));
    let rival = |name, age| migration(name).with(aged(age));
    for (label, migrations, expected) in [
        ("no migration", vec![], "nothing"),
        ("running", vec![ours().with(phase("Running"))], "target"),
        ("succeeded", vec![ours().with(phase("Succeeded"))], "target"),
        ("failed", vec![ours().with(phase("Failed"))], "nothing"),
        ("of another machine", vec![ours().with(spec(json!({"vmiName": "other"})))], "nothing"),
        ("in another namespace", vec![ours().with(json!({"metadata": {"namespace": "b"}}))], "nothing"),
        ("older ones", vec![rival("a", 11), ours(), rival("z", 11)], "target"),
        ("a newer one named before", vec![rival("a", 9), ours()], "nothing"),
        ("a newer one named after", vec![ours(), rival("z", 9)], "nothing"),
        ("a newer one that failed", vec![ours(), rival("z", 9).with(phase("Failed"))], "target"),
        ("a tie that it wins", vec![ours(), rival("z", 10)], "target"),
        ("a tie that it loses", vec![rival("a", 10), ours()], "nothing"),
    ] {
        let objects = [vec![growing(), on("n1", "old"), launcher("p").with(made_for("m"))], migrations].concat();
        assert_eq!([role(&objects, "old"), role(&objects, "p")], ["source", expected], "{label}");
    }
}

#[test]
fn the_target_is_the_first_launcher_whose_label_and_annotation_both_name_the_migration() {
    let other_name = json!({"metadata": {"annotations": {"kubevirt.io/migrationJobName": "other"}}});
    for (label, change, expected) in [
        ("both match", json!({}), ["target", "nothing"]),
        ("another uid", labelled("kubevirt.io/migrationJobUID=uid-other"), ["nothing", "target"]),
        ("another name", other_name, ["nothing", "target"]),
    ] {
        let [p, q] = ["p", "q"].map(|name| launcher(name).with(made_for("m")));
        let objects = [growing(), migration("m"), on("n1", "old"), p.with(change), q];
        assert_eq!([role(&objects, "p"), role(&objects, "q")], expected, "{label}");
    }
}

#[test]
fn a_migration_target_is_charged_only_what_the_guest_grows_by() {
    let owned = json!({"labels": {"kubevirt.io": "virt-launcher"}, "ownerReferences": [{"kind": "VirtualMachineInstance", "name": "vm", "uid": "uid-vm"}]});
    let target = json!({"labels": {"kubevirt.io/migrationJobUID": "uid-move"}, "annotations": {"kubevirt.io/migrationJobName": "move"}});
    let objects = [
        object(
            "VirtualMachineInstance",
            "a/vm",
            json!({"spec": {"domain": {"cpu": {"cores": 2, "sockets": 3}}}, "status": {"nodeName": "n1", "currentCPUTopology": {"cores": 2}}}),
        ),
        object("VirtualMachineInstanceMigration", "a/move", json!({"spec": {"vmiName": "vm"}})),
        running("a/source", 1).with(json!({"metadata": owned, "spec": {"nodeName": "n1"}})),
        gated("a/target", 1).with(json!({"metadata": owned.clone().with(target)})),
    ];
    let decisions = plan(&calculating(DEDICATED), &objects);
    assert_eq!(demand(&decisions[0]), json!({"cpu/vmi": "4", "requests.cpu/vmi": "4"}));
}

#[test]
fn a_target_becomes_the_source_when_the_machine_arrives() {
    let objects = [growing(), migration("m"), on("n0", "old"), on("n1", "new").with(made_for("m"))];
    assert_eq!([role(&objects, "old"), role(&objects, "new")], ["nothing", "source"]);
}

#[test]
fn a_shrinking_guest_gives_nothing_back_through_its_target() {
    let shrinking = growing().with(spec(json!({"domain": {"cpu": {"cores": 1}}})));
    let objects = [shrinking, migration("m"), on("n1", "old"), launcher("new").with(made_for("m"))];
    assert_eq!(usage_of(&calculating(DEDICATED), &objects, "new"), pairs("memory/vmi=3Gi requests.memory/vmi=3Gi"));
}

#[test]
fn each_calculator_charges_source_target_and_stray_launchers_in_its_own_way() {
    let containers = [sized("compute", "cpu=100m", "cpu=200m"), sized("log", "cpu=10m", "cpu=20m")];
    let pod = spec(json!({"containers": containers, "overhead": {"cpu": "1m"}}));
    let launchers = [on("n1", "old"), launcher("new").with(made_for("m")), launcher("stray")];
    let mut objects = vec![growing(), migration("m")];
    objects.extend(launchers.map(|launcher| launcher.with(pod.clone())));

    let under = |prefixes: &[&str], keys: &str| {
        let prefixed = |prefix| keys.split(' ').map(move |key| format!("{prefix}{key} "));
        pairs(&prefixes.iter().flat_map(prefixed).collect::<String>())
    };
    let virtually = |keys| under(&["", "requests.", "limits."], keys);
    let dedicated = |keys| under(&["", "requests."], keys);
    let ordinary = || one_pod("cpu=111m requests.cpu=111m limits.cpu=221m");
    let none = || json!({});
    for (mode, expected) in [
        ("IgnoreVmiCalculator", [ordinary(), ordinary(), ordinary()]),
        ("VmiPodUsage", [ordinary(), none(), none()]),
        ("VirtualResources", [one_pod("").with(virtually("cpu=2 memory=1Gi")), virtually("cpu=4 memory=3Gi"), none()]),
        (
            DEDICATED,
            [dedicated("instances/vmi=1 cpu/vmi=2 memory/vmi=1Gi"), dedicated("cpu/vmi=4 memory/vmi=3Gi"), none()],
        ),
        ("GuestEffectiveResources", [one_pod("cpu=100m requests.cpu=100m limits.cpu=200m"), none(), none()]),
    ] {
        assert_eq!(
            ["old", "new", "stray"].map(|name| usage_of(&calculating(mode), &objects, name)),
            expected,
            "{mode}"
        );
    }
}

#[test]
fn a_larger_target_pod_is_free_where_pods_are_measured() {
    let objects =
        [growing(), migration("m"), on("n1", "old"), launcher("new").with(made_for("m")).with(asking("cpu=9", ""))];
    for mode in ["VmiPodUsage", "GuestEffectiveResources"] {
        assert_eq!(usage_of(&calculating(mode), &objects, "new"), json!({}), "{mode}");
    }
}

#[test]
fn guest_effective_resources_reads_the_compute_containers_status_but_not_pod_level_values() {
    let pod = json!({
        "spec": {"resources": resources("cpu=9", "cpu=9")},
        "status": {"containerStatuses": [sized("compute", "cpu=3", "")]},
    });
    let usage = usage_of(&calculating("GuestEffectiveResources"), &[growing(), on("n1", "p").with(pod)], "p");
    assert_eq!(usage, one_pod("cpu=3 requests.cpu=3"));
}

#[test]
fn deletion_ends_a_pods_own_usage_but_not_the_guests() {
    for (mode, is_kept) in
        [("VmiPodUsage", false), ("GuestEffectiveResources", false), ("VirtualResources", true), (DEDICATED, true)]
    {
        let after =
            |seconds| usage_of(&calculating(mode), &[growing(), on("n1", "p").with(deleted(seconds, Some(30)))], "p");
        let live = usage_of(&calculating(mode), &[growing(), on("n1", "p")], "p");
        assert_eq!(after(30), live, "{mode}");
        assert_eq!(after(31), if is_kept { live } else { pairs("count/pods=1") }, "{mode}");
    }
}
