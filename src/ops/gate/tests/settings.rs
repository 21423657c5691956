//! What the AAQ object configures, and what the pass declares that it needs.

use super::*;
use crate::plan::{Access, Reach, Reader};

fn choosing(mode: &str) -> Value {
    aaq(json!({"vmiCalculatorConfiguration": {"configName": mode}}))
}

/// The calculator in force, told by what it charges for a machine of 2 cpus with a stray launcher.
fn mode(flag: Option<&str>, installed: &[Value]) -> &'static str {
    let pod = launcher("p").with(spec(json!({"overhead": {"cpu": "1m"}})));
    let machine = vmi(spec(json!({"domain": {"cpu": {"cores": 2}}})));
    let objects = [installed, &[machine, pod, launcher("stray")]].concat();
    let usage = |name| usage_of(&gate_with(false, flag), &objects, name);
    match usage("p")["cpu"].as_str() {
        Some("2m") if usage("stray") == json!({}) => "VmiPodUsage",
        Some("2m") => "IgnoreVmiCalculator",
        Some("1m") => "GuestEffectiveResources",
        Some("2") => "VirtualResources",
        None if usage("p")["cpu/vmi"] == "2" => "DedicatedVirtualResources",
        _ => panic!("no calculator charges {}", usage("p")),
    }
}

/// `resource verb` for all that is declared in an API group, sorted.
fn declared(gate: &Gate, group: &str) -> Vec<String> {
    let verbs =
        |access: &Access| Vec::from_iter(access.verbs.iter().map(|verb| format!("{} {verb}", access.role_resource())));
    let mut all: Vec<String> =
        gate.access().iter().filter(|access| access.kind.group == group).flat_map(verbs).collect();
    all.sort();
    all
}

#[test]
fn any_calculator_can_be_named_by_the_aaq_or_overruled_by_the_flag() {
    for name in [
        "VmiPodUsage",
        "VirtualResources",
        "DedicatedVirtualResources",
        "GuestEffectiveResources",
        "IgnoreVmiCalculator",
    ] {
        assert_eq!(mode(None, &[choosing(name)]), name);
        assert_eq!(mode(Some(name), &[choosing("VirtualResources")]), name);
        assert_eq!(mode(Some(name), &[]), name);
    }
}

#[test]
fn the_default_calculator_depends_on_how_much_of_the_configuration_exists() {
    for (label, installed, expected) in [
        ("no AAQ", vec![], "VmiPodUsage"),
        ("AAQ is unserved", vec![unserved("AAQ")], "VmiPodUsage"),
        ("no parent", vec![aaq(json!({}))], "VmiPodUsage"),
        ("only the parent", vec![aaq(json!({"vmiCalculatorConfiguration": {}}))], "DedicatedVirtualResources"),
    ] {
        assert_eq!(mode(None, &installed), expected, "{label}");
    }
}

#[test]
fn an_aaq_in_error_configures_nothing() {
    let broken = choosing("VirtualResources").with(phase("Error")).with(json!({"metadata": {"name": "broken"}}));
    let working = choosing("GuestEffectiveResources").with(phase("Deployed"));
    assert_eq!(mode(None, &[broken.clone(), working]), "GuestEffectiveResources");
    assert_eq!(mode(None, &[broken]), "VmiPodUsage");
}

#[test]
fn an_unknown_calculator_is_an_error_unless_the_flag_overrules_it() {
    let error = try_plan(&gate(), &[choosing("Guesswork")], Given::default()).err().unwrap();
    assert!(format!("{error:#}").contains("Guesswork"), "{error:#}");
    assert_eq!(mode(Some("VirtualResources"), &[choosing("Guesswork")]), "VirtualResources");
}

#[test]
fn cluster_quotas_apply_when_the_aaq_allows_them_or_there_is_none() {
    let allowing = |on: bool| aaq(json!({"allowApplicationAwareClusterResourceQuota": on}));
    let (enforced, ignored) = (["p ExceedsQuota", "all StatusChanged"], ["p Fits", "aaqjqc Unlocked"]);
    for (label, installed, expected) in [
        ("no AAQ", unserved("AAQ"), enforced),
        ("allowed", allowing(true), enforced),
        ("not allowed", allowing(false), ignored),
        ("not mentioned", aaq(json!({})), ignored),
        ("not allowed by an AAQ in error", allowing(false).with(phase("Error")), enforced),
    ] {
        let objects = [installed, cluster_quota("all", pairs("pods=0")), gated("a/p", 1)];
        assert_eq!(reasons(&plan(&gate(), &objects)), expected, "{label}");
    }
}

#[test]
fn sidecar_evaluators_leave_quotas_and_locks_undecided() {
    let under = |installed| {
        reasons(&plan(&gate(), &[installed, gated("a/p", 1), quota("a/q", pairs("cpu=1")), held_lock("a", &[])]))
    };
    assert_eq!(under(sidecar_evaluators()), ["p SidecarEvaluators"]);
    assert_eq!(under(aaq(json!({"sidecarEvaluators": []}))), ["p Fits", "q StatusChanged", "aaqjqc Unlocked"]);
}

#[test]
fn the_pass_declares_what_it_reads_and_writes() {
    assert_eq!(declared(&gate(), ""), ["events create", "events list", "namespaces list", "pods list", "pods patch"]);
    let expected = [
        "aaqjobqueueconfigs create",
        "aaqjobqueueconfigs list",
        "aaqjobqueueconfigs/status patch",
        "aaqs list",
        "applicationawareclusterresourcequotas list",
        "applicationawareclusterresourcequotas/status patch",
        "applicationawareresourcequotas list",
        "applicationawareresourcequotas/status patch",
    ];
    assert_eq!(declared(&gate(), "aaq.kubevirt.io"), expected);
    assert_eq!(gate().name(), "gate");
}

#[test]
fn kubevirts_kinds_are_declared_only_for_calculators_that_read_them() {
    let all = ["kubevirts list", "virtualmachineinstancemigrations list", "virtualmachineinstances list"];
    for (flag, expected) in [
        (None, &all[..]),
        (Some("GuestEffectiveResources"), &all[..]),
        (Some("VmiPodUsage"), &all[1..]),
        (Some("VirtualResources"), &all[1..]),
        (Some("DedicatedVirtualResources"), &all[1..]),
        (Some("IgnoreVmiCalculator"), &all[..0]),
    ] {
        assert_eq!(declared(&gate_with(false, flag), "kubevirt.io"), expected, "{flag:?}");
    }
}

#[test]
fn aaq_and_kubevirt_may_be_missing_and_a_refused_release_suggests_impersonation() {
    let access = gate().access();
    for (group, optional_and_situational) in
        [("", (false, false)), ("aaq.kubevirt.io", (true, false)), ("kubevirt.io", (true, true))]
    {
        for entry in access.iter().filter(|entry| entry.kind.group == group) {
            assert_eq!((entry.optional, entry.situational), optional_and_situational, "{}", entry.role_resource());
        }
    }
    let find =
        |kind: &str, verb| access.iter().find(|entry| entry.kind.name == kind && entry.verbs.contains(&verb)).unwrap();
    assert_eq!(find("KubeVirt", "list").reach, Reach::Everywhere);
    assert!(find("Pod", "patch").hint.unwrap().contains("--as system:serviceaccount:"));
}
