//! The Helm chart installs what `manifests` prints, and its roles suffice.

use std::collections::BTreeSet;
use std::process::Command;

use crate::cronjobs::generate;
use crate::support::api::objects_in;
use crate::support::run::{BINARY, command, source};
use crate::support::tools::tool;
use crate::support::*;

fn helm(line: &str, values: &Value, scratch: &Scratch) -> Command {
    let mut helm =
        command(tool("helm"), &format!("{line} manifests/chart -f {}", scratch.write("values.json", values)));
    helm.env("HOME", scratch.path(""));
    helm
}

fn template(values: &Value) -> Ran {
    Ran::of(&mut helm("template kubectl-sched -n ops", values, &Scratch::new()))
}

pub fn rendered(values: Value) -> Vec<Value> {
    objects_in(&template(&values).ok().out)
}

fn only(pass: &str, values: Value) -> Value {
    json!({"passes": {pass: values.with(json!({"enabled": true}))}})
}

/// Who may do what, and where. A permission in a namespace that its holder has everywhere is left out.
fn grants(objects: &[Value]) -> BTreeSet<(String, String)> {
    let (mut all, words) = (BTreeSet::new(), |list: &Value| list.as_array().cloned().unwrap_or(vec![Value::Null]));
    for binding in objects.iter().filter(|object| object["roleRef"].is_object()) {
        let is_bound = |it: &&Value| it["kind"] == binding["roleRef"]["kind"] && it["metadata"] == binding["metadata"];
        let namespace = binding["metadata"]["namespace"].as_str().unwrap_or_default();
        for rule in words(&objects.iter().find(is_bound).unwrap()["rules"]) {
            for (resource, verb) in words(&rule["resources"])
                .iter()
                .flat_map(|it| words(&rule["verbs"]).into_iter().map(move |verb| (it, verb)))
            {
                let what = json!([binding["subjects"], rule["apiGroups"], resource, rule["resourceNames"], verb]);
                all.insert((namespace.to_owned(), what.to_string()));
            }
        }
    }
    all.iter()
        .filter(|(place, what)| place.is_empty() || !all.contains(&(String::new(), what.clone())))
        .cloned()
        .collect()
}

/// With the arguments in order, and without those that only repeat a default of the pass.
fn others(objects: &[Value]) -> Vec<Value> {
    let mut others =
        Vec::from_iter(objects.iter().filter(|it| !it["kind"].as_str().unwrap().contains("Role")).cloned());
    for args in
        others.iter_mut().filter_map(|it| it.pointer_mut("/spec/jobTemplate/spec/template/spec/containers/0/args"))
    {
        let args = args.as_array_mut().unwrap();
        args.retain(|arg| {
            !["--garden-namespace=garden", "--lease-namespace=netcon", "--fit=false"].contains(&arg.as_str().unwrap())
        });
        args.sort_by_key(Value::to_string);
    }
    others
}

#[test]
fn it_is_lint_free_and_installs_nothing_until_a_pass_is_turned_on() {
    let all_on = EXAMPLES
        .iter()
        .fold(json!({"prometheusRule": {"enabled": true}}), |all, it| all.with(only(it.pass, json!({}))));
    for values in [json!({}), all_on] {
        Ran::of(&mut helm("lint --strict", &values, &Scratch::new())).ok();
    }
    assert_eq!(rendered(json!({})), Vec::<Value>::new());
}

#[test]
fn its_values_give_the_job_and_the_roles_that_the_same_flags_give() {
    let by_default = [
        "deschedule",
        "gate",
        "assign-seed",
        "spread",
        "rebalance",
        "place",
        "capacity",
        "scores",
        "problems",
        "workers",
        "metrics",
    ];
    let cases = [
        (
            "deschedule",
            json!({"estimators": true, "cooldown": "1h", "namespace": "shop"}),
            "-- --estimators --cooldown=1h --namespace=shop",
        ),
        ("deschedule", json!({"kubeconfigSecret": "karmada"}), "--kubeconfig-secret karmada"),
        ("deschedule", json!({"rbacOnly": true, "dryRun": "server"}), "--rbac-only -- --dry-run=server"),
        (
            "gate",
            json!({"wholeJobs": true, "vmiCalculator": "IgnoreVmiCalculator", "controllerNamespace": "aaq"}),
            "-- --whole-jobs --vmi-calculator=IgnoreVmiCalculator --controller-namespace=aaq",
        ),
        (
            "gate",
            json!({"vmiCalculator": "VirtualResources", "as": "system:serviceaccount:aaq:c", "namespace": "ops"}),
            "-- --vmi-calculator=VirtualResources --as=system:serviceaccount:aaq:c --namespace=ops",
        ),
        (
            "gate",
            json!({"as": "a$1", "asGroup": ["g", "h"], "asUid": "7", "lease": "x/y"}),
            "-- --as=a$1 --as-group=g --as-group=h --as-uid=7 --lease=x/y",
        ),
        (
            "assign-seed",
            json!({"strategy": "MinimalDistance", "gardenNamespace": "g", "dryRun": true}),
            "-- --strategy=MinimalDistance --garden-namespace=g --dry-run",
        ),
        (
            "spread",
            json!({"byOwner": false, "workloads": ["sts/db"], "fit": false, "namespace": "shop", "maxUnavailable": 2}),
            "-- sts/db --fit=false --namespace=shop --max-unavailable=2",
        ),
        (
            "spread",
            json!({"byOwner": false, "selector": "a=b", "fit": false, "ignoreRoom": true}),
            "-- --selector=a=b --ignore-room",
        ),
        (
            "spread",
            json!({"fit": false, "ignoreRoom": true, "topologyKey": "zone", "timeout": "1h30m"}),
            "-- --ignore-room --topology-key=zone --timeout=1h30m",
        ),
        (
            "spread",
            json!({"even": true, "operator": "consoles.operator.openshift.io/cluster"}),
            "-- --even --operator=consoles.operator.openshift.io/cluster",
        ),
        (
            "rebalance",
            json!({"policyConfigmap": "a/b", "unguarded": true, "cooldown": "5m", "namespace": "shop"}),
            "-- --policy-configmap=a/b --unguarded --cooldown=5m --namespace=shop",
        ),
        ("scores", json!({"nodes": true, "schedule": "@hourly"}), "--schedule @hourly -- --nodes"),
        (
            "workers",
            json!({"leaseNamespace": "ops", "extraArgs": ["--max-changes", 10_000_000]}),
            "-- --lease-namespace=ops --max-changes 10000000",
        ),
    ];
    for (pass, values, flags) in by_default.map(|pass| (pass, json!({}), "")).into_iter().chain(cases) {
        let (ours, printed) = (rendered(only(pass, values)), objects_in(&generate(&format!("{pass} -n ops {flags}"))));
        assert_eq!((grants(&ours), others(&ours)), (grants(&printed), others(&printed)), "{pass} {flags}");
        assert_eq!(grants(&ours).is_empty(), flags.contains("--kubeconfig-secret"));
    }

    let hosting = json!({
        "image": {"repository": "r.example/s", "tag": "7"}, "imagePullSecrets": [{"name": "pull"}], "timeZone": "Asia/Tokyo",
        "resources": {"limits": {"memory": "1Gi"}}, "nodeSelector": {"pool": "ops"}, "labels": {"team": "no"},
        "tolerations": [{"key": "spot", "operator": "Exists"}],
    });
    let flags = "--image r.example/s:7 --image-pull-secret pull --time-zone Asia/Tokyo --limits memory=1Gi --node-selector pool=ops --label team=no --toleration spot";
    assert_eq!(
        others(&rendered(only("gate", json!({})).with(hosting))),
        others(&objects_in(&generate(&format!("gate -n ops {flags}"))))
    );
}

#[test]
fn values_that_could_not_work_are_refused() {
    for (pass, values, cause) in [
        ("gate", json!({"wholeJob": true}), "wholeJob"),
        ("gate", json!({"wholeJobs": "yes"}), "boolean"),
        ("gate", json!({"extraArgs": ["--whole-jobs"]}), "as the value passes.gate.wholeJobs"),
        ("gate", json!({"extraArgs": ["--namespace", "shop"]}), "as the value passes.gate.namespace"),
        ("gate", json!({"extraArgs": ["-vA"]}), "-vA has no place"),
        ("gate", json!({"extraArgs": ["--max-chnages=3"]}), "with these: --gate-name"),
        ("gate", json!({"extraArgs": ["--server=me:hunter2@a"]}), "holds a login"),
        ("gate", json!({"extraArgs": ["--client-key=-----BEGIN hunter2"]}), "or a key"),
        ("spread", json!({"cooldown": "0s"}), "cooldown"),
        ("gate", json!({"extraArgs": ["--token=hunter2"]}), "--token has no place"),
        ("gate", json!({"extraArgs": ["--pushgateway=http://me:hunter2@a"]}), "holds a login"),
        ("gate", json!({"asGroup": ["g"]}), "--as"),
        ("spread", json!({"extraArgs": ["deploy/web"]}), "as the value passes.spread.workloads"),
        ("spread", json!({"workloads": ["deploy/web"]}), "--by-owner"),
        ("spread", json!({"byOwner": false}), "which pods belong together"),
        ("rebalance", json!({"policy": "kind: Pod"}), "no DeschedulerPolicy"),
        ("rebalance", json!({"extraArgs": ["--policy", "a"]}), "--policy has no place"),
    ] {
        assert!(!template(&only(pass, values)).exits(1).says(cause).err.contains("hunter2"));
    }
    for image in [json!({"tag": null}), json!({"tag": 123}), json!({"repository": "r.example:5000/s:1"})] {
        template(&json!({"image": image})).exits(1).says("image");
    }
}

#[test]
fn a_policy_is_shipped_with_the_right_to_its_one_secret() {
    let token = json!({"authToken": {"secretReference": {"namespace": "monitoring", "name": "token"}}});
    let policy =
        json!({"kind": "DeschedulerPolicy", "metricsProviders": [{"source": "Prometheus", "prometheus": token}]});
    let objects = rendered(only("rebalance", json!({"policy": policy})));
    let secrets = Vec::from_iter(grants(&objects).into_iter().filter(|(_, what)| what.contains("secrets")));
    assert!(matches!(&secrets[..], [(place, what)] if place == "monitoring" && what.ends_with(r#"["token"],"get"]"#)));

    for unnamed in
        [json!({"namespace": "", "name": ""}), json!({"namespace": "${NS}", "name": "${NAME}"}), json!({"name": "a"})]
    {
        let provider = json!({"prometheus": {"authToken": {"secretReference": unnamed}}});
        let policy = policy.clone().with(json!({"metricsProviders": [provider]}));
        template(&only("rebalance", json!({"policy": policy}))).exits(1).says("the name of a Secret");
    }
}

#[test]
fn once_installed_each_job_does_its_work_with_its_own_role() {
    let lab = Lab::new();
    let policy = json!({"policy": source("examples/rebalance/policy.yaml"), "unguarded": true});
    for (example, values) in EXAMPLES.iter().map(|it| (it, json!({}))).chain([(Example::of("rebalance"), policy)]) {
        example.load(&lab);
        // A name of its own, since roles outlive the lab's emptying.
        let release = if values == json!({}) { "plain" } else { "policy" };
        let name = format!("{release}-{}", example.pass);
        let mut install = helm(&format!("install {release} -n kube-system"), &only(example.pass, values), &lab.scratch);
        Ran::of(install.env("KUBECONFIG", lab.direct_kubeconfig())).ok().shows("only a local name");

        let job = lab.get("CronJob", &format!("kube-system/{name}"));
        let args = job["spec"]["jobTemplate"]["spec"]["template"]["spec"]["containers"][0]["args"].as_array().unwrap();
        let kubeconfig = lab.kubeconfig_for(&lab.token_of(&format!("kube-system/{name}")));
        let check = format!("check {} -A --lease kube-system/{name} --kubeconfig {kubeconfig}", example.pass);
        let check = check + if release == "policy" { " --unguarded" } else { "" };
        eventually(&check, || sched(&check).code == 0);

        let before = lab.get(example.subject.0, example.subject.1);
        lab.proxy.calm();
        let ran = Ran::of(
            command(BINARY, "").args(args.iter().map(|arg| arg.as_str().unwrap())).env("KUBECONFIG", kubeconfig),
        )
        .ok();
        assert!(lab.proxy.seen().iter().all(|seen| seen.status != 403) && ran.err.is_empty(), "{ran:?}");
        assert!(
            release == "policy" && ran.out.contains("2 changed")
                || lab.get(example.subject.0, example.subject.1) != before,
            "{ran:?}"
        );
    }
}
