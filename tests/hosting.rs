//! The flags of `manifests` that fit a job to a cluster, judged by a real API server.

use crate::cronjobs::{generate, pod_template};
use crate::support::api::objects_in;
use crate::support::run::{BINARY, command};
use crate::support::*;

#[test]
fn the_pod_gets_what_its_cluster_asks_for() {
    let manifests = generate(
        "spread --image-pull-secret registry --requests cpu=1,memory=512Mi --limits cpu=2 --node-selector pool=ops,a/b= \
         --toleration ops=true:NoSchedule --toleration spot --label team=infra --time-zone Asia/Tokyo",
    );
    let (lab, pod) = (Lab::new(), pod_template(&manifests));
    lab.apply(&manifests);
    assert_eq!(lab.get("CronJob", "kube-system/kubectl-sched-spread")["spec"]["timeZone"], "Asia/Tokyo");
    assert!(objects_in(&manifests).iter().chain([&pod]).all(|object| object["metadata"]["labels"]["team"] == "infra"));
    let expected = json!({
        "imagePullSecrets": [{"name": "registry"}],
        "nodeSelector": {"pool": "ops", "a/b": ""},
        "tolerations": [{"key": "ops", "operator": "Equal", "value": "true", "effect": "NoSchedule"}, {"key": "spot", "operator": "Exists"}],
        // OpenShift assigns the user and the group.
        "securityContext": {"runAsNonRoot": true, "runAsUser": null, "runAsGroup": null},
    });
    assert_eq!(pod["spec"].clone().with(expected), pod["spec"]);
    assert_eq!(
        pod["spec"]["containers"][0]["resources"],
        json!({"requests": {"cpu": "1", "memory": "512Mi"}, "limits": {"cpu": "2", "memory": "512Mi"}})
    );
    let small = pod_template(&generate("gate --limits memory=64Mi"));
    assert_eq!(small["spec"]["containers"][0]["resources"]["requests"]["memory"], "64Mi");
}

#[test]
fn what_the_server_would_refuse_is_wrong_usage() {
    for (flags, cause) in [
        ("--requests memory=2Gi --limits memory=1Gi", "above its limit"),
        ("--requests memory=lots", "lots"),
        ("--limits nvidia.com/gpu=1", "only cpu"),
        ("--node-selector pool", "KEY=VALUE"),
        ("--label a=b/c", "label value"),
        ("--label app.kubernetes.io/name=x", "set already"),
        ("--toleration a=b:Never", "NoSchedule"),
        ("--toleration :NoSchedule", "label key"),
        ("--image-pull-secret A_B", "Secret"),
        ("--time-zone Local", "IANA"),
        ("--time-zone europe/berlin", "Europe/Berlin"),
    ] {
        assert_eq!(sched(&format!("manifests gate {flags}")).exits(2).says(cause).out, "");
    }
}

#[test]
fn a_schedule_is_accepted_only_if_the_server_accepts_it() {
    let (lab, job) = (Lab::new(), objects_in(&generate("gate")).pop().unwrap());
    let accepted = |schedule: &str| {
        let ours =
            Ran::of(command(BINARY, "manifests gate --rbac-only").arg(format!("--schedule={schedule}"))).code == 0;
        let job = job.clone().with(json!({"spec": {"schedule": schedule}}));
        (ours, lab.call("POST", "/apis/batch/v1/namespaces/kube-system/cronjobs?dryRun=All", &job).0 == 201)
    };
    let terms = "* ? 0 1 6 7 12 13 23 24 31 32 59 60 05 +5 -5 1-5 5-1 1-2-3 1- */5 */0 */-1 */99 */2/2 5/2 1-5/2 /5 1,2 1,,2 \
                 JAN jan-Mar sun SUN-SAT sat-sun monday L 5L 1W 1#2 H";
    let mut schedules = Vec::from_iter(
        "@hourly|@midnight|@annually|@HOURLY|@reboot| @daily|@daily |@every 90s|@every 1h30m|@every 5|@every 1d|@every  1m|\
         * * * *|* * * * * *| *  * *\t* * |TZ=UTC * * * * *|CRON_TZ=UTC * * * * *|0 0 31 2 *|"
            .split('|')
            .map(str::to_owned),
    );
    for (term, position) in terms.split_whitespace().flat_map(|term| (0..5).map(move |position| (term, position))) {
        schedules.push(Vec::from_iter((0..5).map(|field| if field == position { term } else { "*" })).join(" "));
    }
    for schedule in schedules {
        let (ours, servers) = accepted(&schedule);
        assert_eq!(ours, servers, "{schedule:?}");
    }
    // The server lets these through, although they do not mean what they say.
    for schedule in ["*-5 * * * *", ", * * * *", "@every -1m"] {
        assert_eq!(accepted(schedule), (false, true), "{schedule:?}");
    }
}
