//! The pods that a workload in `--with` stands for.

use super::*;
use crate::model::pod::POD;
use crate::model::workload::{DEPLOYMENT, STATEFUL_SET, WORKLOADS};
use crate::plan::{Consequences, Origins, Reader};

/// Of the last object, as if `--with` named it.
fn try_follow(objects: &Objects) -> anyhow::Result<Consequences> {
    let (pass, given) = (Place { is_saving: true, ..place(Task::Pending) }, objects.0.last().unwrap());
    let mut snapshot = snapshot(&pass, &Scope::default(), &objects.0).unwrap();
    let kind = WORKLOADS.into_iter().find(|kind| given["kind"] == kind.name).unwrap();
    snapshot.imagined.given.push(kind.named("shop".into(), text(&given["metadata"]["name"]), ""));
    pass.consequences(&snapshot, now())
}

fn made(objects: &Objects, kind: &str) -> Vec<Value> {
    let all = try_follow(objects).unwrap().made;
    all.iter().filter(|made| made.kind.name == kind).map(|made| json!(made.object.as_ref())).collect()
}

#[test]
fn each_kind_makes_what_it_lacks() {
    let job = workload("Job", "web", json!({"parallelism": 2}))["spec"].clone();
    for (kind, spec, wanted) in [
        ("Deployment", json!({"replicas": 3}), 2),
        ("Deployment", usual(), 0),
        ("Deployment", json!({"replicas": -1}), 0),
        ("ReplicaSet", json!({"replicas": 2}), 1),
        ("StatefulSet", json!({"replicas": 4}), 3),
        ("Job", json!({"parallelism": 5, "completions": 3}), 2),
        ("Job", json!({"parallelism": 5}), 4),
        ("Job", json!({"completions": 5}), 0),
        ("CronJob", json!({"template": null, "jobTemplate": {"spec": job}}), 2),
        ("DaemonSet", usual(), 2),
    ] {
        let objects = cluster("a b c", "web-0@a web-1@b")
            .set("Pod", owned_by(kind, "web"))
            .set("web-1", at("status.phase", "Failed"))
            .and([workload(kind, "web", spec.clone())]);
        let names: Vec<Value> = made(&objects, "Pod").iter().map(|pod| pod["metadata"]["name"].clone()).collect();
        assert_eq!(names, Vec::from_iter((0..wanted).map(|number| format!("web-new-{number}"))), "{kind} {spec}");
    }
}

#[test]
fn a_deployments_pods_join_its_replica_set_or_a_new_one() {
    let deployment = workload("Deployment", "web", json!({"replicas": 2}));
    let current = owned_by("ReplicaSet", "web-5c8d").with(at("metadata.labels.pod-template-hash", "5c8d"));
    let owner_and_hash = |objects: &Objects| {
        let meta = &made(objects, "Pod")[0]["metadata"];
        format!("{} {}", text(&meta["ownerReferences"][0]["name"]), text(&meta["labels"]["pod-template-hash"]))
    };
    let running = cluster("a", "web-1@a").set("web-1", current).and([deployment]);
    assert_eq!((owner_and_hash(&running), made(&running, "ReplicaSet")), ("web-5c8d 5c8d".to_owned(), vec![]));

    let rolling = running.set("Deployment", json!({"spec": {"kubectl-sched/rollsOut": true}}));
    assert_eq!((owner_and_hash(&rolling), made(&rolling, "Pod").len()), ("web-new new".to_owned(), 2));
    assert_eq!(made(&rolling, "ReplicaSet")[0]["metadata"]["name"], "web-new");
    let gone = Vec::from_iter(try_follow(&rolling).unwrap().gone);
    assert_eq!((gone.len(), gone[0].kind, gone[0].name.as_str()), (1, POD.name, "web-1"));
}

#[test]
fn a_stateful_sets_pods_get_the_claims_that_are_left_or_new_ones() {
    let default = json!({"metadata": {"annotations": {"storageclass.kubernetes.io/is-default-class": "true"}}});
    let templates =
        json!([{"metadata": {"name": "data"}}, {"metadata": {"name": "log"}, "spec": {"storageClassName": "slow"}}]);
    let objects = cluster("a", "db-1@a").set("db-1", owned_by("StatefulSet", "db")).and([
        object("StorageClass", "fast", default),
        namespaced("PersistentVolumeClaim", "data-db-0", usual()),
        workload("StatefulSet", "db", json!({"replicas": 3, "volumeClaimTemplates": templates})),
    ]);
    let first_claim = |pod: &Value| pod["spec"]["volumes"][0]["persistentVolumeClaim"]["claimName"].clone();
    assert_eq!(Vec::from_iter(made(&objects, "Pod").iter().map(first_claim)), ["data-db-0", "data-db-2"]);
    let describe = |it: &Value| format!("{} {}", text(&it["metadata"]["name"]), text(&it["spec"]["storageClassName"]));
    let claims = Vec::from_iter(made(&objects, "PersistentVolumeClaim").iter().map(describe));
    assert_eq!(claims, ["log-db-0 slow", "data-db-2 fast", "log-db-2 slow"]);
}

#[test]
fn a_claim_template_may_name_its_class_by_the_old_annotation() {
    let template =
        json!({"metadata": {"name": "data", "annotations": {"volume.beta.kubernetes.io/storage-class": "slow"}}});
    let objects = cluster("a", "").and([workload("StatefulSet", "db", json!({"volumeClaimTemplates": [template]}))]);
    assert_eq!(made(&objects, "PersistentVolumeClaim")[0]["spec"]["storageClassName"], "slow");
}

#[test]
fn a_daemon_set_serves_the_nodes_that_it_wants_and_tolerates() {
    let objects = cluster("a b c d", "")
        .set("a", tainted("gpu"))
        .set("b", tainted("node.kubernetes.io/unschedulable"))
        .set("Node", at("metadata.labels.os", "linux"))
        .set("d", at("metadata.labels.os", "windows"))
        .and([workload("DaemonSet", "logs", at("template.spec.nodeSelector.os", "linux"))]);
    let pointer = "/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/0/matchFields/0/values/0";
    assert_eq!(Vec::from_iter(made(&objects, "Pod").iter().map(|pod| text(pod.pointer(pointer).unwrap()))), ["b", "c"]);
}

#[test]
fn a_workload_without_a_template_or_beyond_the_limit_is_refused() {
    let error = |spec: Value| {
        try_follow(&cluster("a", "").and([workload("Deployment", "web", spec)])).err().unwrap().to_string()
    };
    assert_eq!(error(json!({"template": null})), "--with: deployment shop/web has no pod template");
    assert_says(&error(json!({"replicas": i32::MAX})), &["limit of 150000"]);
}

#[test]
fn only_a_real_change_of_the_template_is_a_rollout() {
    let admit = place(Task::Pending).access().into_iter().find_map(|access| access.admission).unwrap();
    let written = json!({"name": "main", "image": "app:1", "env": [{"name": "A", "value": "b"}],
        "ports": [{"containerPort": 80}], "resources": {"requests": {"cpu": 0.5}, "limits": {"memory": "1Gi"}}});
    let defaults = json!({"imagePullPolicy": "IfNotPresent", "ports": [{"containerPort": 80, "protocol": "TCP"}], "resources": {"requests": {"cpu": "500m"}}});
    let with_container = |container: Value| at("spec.template.spec.containers", json!([container]));
    let real = with_container(written.clone().with(defaults));
    for (change, is_rollout) in [
        (usual(), false),
        (at("stdin", false), false),
        (at("image", "app:2"), true),
        (at("env", json!([{"name": "A", "value": "c"}])), true),
        (at("resources.requests.cpu", "600m"), true),
        (at("resources.limits", Value::Null), true),
        (at("env", Value::Null), true),
    ] {
        let mut merged = real.clone().with(with_container(written.clone().with(change.clone())));
        admit(&mut merged, Origins { real: Some(&real), patches: &[] });
        assert_eq!(merged["spec"]["kubectl-sched/rollsOut"] == true, is_rollout, "{change}");
    }
}

#[test]
fn the_servers_spelling_of_ports_and_sizes_is_no_rollout() {
    let admit = place(Task::Pending).access().into_iter().find_map(|access| access.admission).unwrap();
    let template = |port: Value, size: &str| {
        let spec = json!({"hostNetwork": true, "containers": [{"ports": [port]}], "volumes": [{"emptyDir": {"sizeLimit": size}}]});
        at("spec.template.spec", spec)
    };
    let mut merged = template(json!({"containerPort": 80}), "1024Mi");
    admit(
        &mut merged,
        Origins { real: Some(&template(json!({"containerPort": 80, "hostPort": 80}), "1Gi")), patches: &[] },
    );
    assert_eq!(merged["spec"].get("kubectl-sched/rollsOut"), None);
}

#[test]
fn a_merge_that_differs_from_kubectl_apply_is_warned_of() {
    let admit = place(Task::Pending).access().into_iter().find_map(|access| access.admission).unwrap();
    let real = workload("Deployment", "web", json!({"template": avoiding("web")}));
    let warnings = |patch: Value| {
        admit(&mut real.clone().with(patch.clone()), Origins { real: Some(&real), patches: &[patch] }).join("\n")
    };
    assert_says(&warnings(workload("Deployment", "web", usual())), &["keeps the real template's affinity"]);
    assert_says(
        &warnings(at("spec.template.spec.containers", json!([{"name": "main"}]))),
        &["\"main\" loses its resources"],
    );
    assert_eq!([warnings(real.clone()), warnings(at("spec.replicas", 9))], ["", ""]);
}

#[test]
fn what_is_not_rehearsed_is_warned_of() {
    let claims = json!([{"metadata": {"name": "data"}, "spec": {"storageClassName": "now"}}]);
    for (kind, spec, wanted) in [
        ("ReplicaSet", json!({"replicas": 0}), "it has 1 pod too many"),
        ("ReplicaSet", usual(), "adds no pod for replicaset shop/web"),
        ("Job", at("template.spec.nodeName", "a"), "its template names node a"),
        ("StatefulSet", json!({"volumeClaimTemplates": claims}), "its new claims bind at once"),
    ] {
        let objects =
            cluster("a", "web-1@a").and([object("StorageClass", "now", usual()), workload(kind, "web", spec)]);
        assert_says(&try_follow(&objects).unwrap().warnings.join("\n"), &[wanted]);
    }
}

#[test]
fn a_claim_template_replaces_the_volume_of_its_name() {
    let volumes = at("spec.volumes", json!([{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]));
    let set = workload(
        "StatefulSet",
        "db",
        json!({"template": volumes, "volumeClaimTemplates": [{"metadata": {"name": "data"}}]}),
    );
    let pods = made(&cluster("a", "").and([set]), "Pod");
    assert_eq!(pods[0]["spec"]["volumes"], json!([{"persistentVolumeClaim": {"claimName": "data-db-0"}}]));
}

#[test]
fn workloads_of_one_name_keep_their_pods_apart() {
    let pass = Place { is_saving: true, ..place(Task::Pending) };
    let mut snapshot =
        snapshot(&pass, &Scope::default(), &["Deployment", "StatefulSet"].map(|kind| workload(kind, "web", usual())))
            .unwrap();
    snapshot.imagined.given.extend([&DEPLOYMENT, &STATEFUL_SET].map(|kind| kind.named("shop".into(), "web", "")));
    let made = pass.consequences(&snapshot, now()).unwrap().made;
    let pods = made.iter().filter(|made| made.kind == POD.kind()).map(|pod| pod.meta().name.as_str());
    assert_eq!(Vec::from_iter(pods), ["web-new-0", "web-statefulset-new-0"]);
}
