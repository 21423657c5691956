//! Where AAQ is installed: its controller's lease, its identity, and its webhook.

use super::*;
use crate::cronjobs::{run_as_job, run_under_its_role};
use crate::support::run::source;

const REFUSAL: &str = "admission webhook \"gater.example.com\" denied the request: only the controller may do that";

/// Two pods fit, and a third waits. The lease is renewed at `renewed`.
fn beside_aaq(renewed: &str) -> Lab {
    let lab = Lab::new();
    let configuration = json!({"allowApplicationAwareClusterResourceQuota": true});
    let spec = json!({"holderIdentity": "one", "leaseDurationSeconds": 15, "renewTime": renewed});
    let lease = |name| json!({"kind": "Lease", "metadata": {"name": name, "namespace": "aaq"}, "spec": spec});
    lab.store([json!({"kind": "AAQ", "metadata": {"name": "aaq"}, "spec": {"configuration": configuration}})]);
    lab.store([lease("aaq-controller"), lease("other"), quota("team", 2)]);
    lab.store(["one", "two", "waits"].map(|name| gated("team", name)));
    lab
}

const RUNNING: &str = "2999-01-01T00:00:00.000000Z";
const DOWN: &str = "2020-01-01T00:00:00.000000Z";

#[test]
fn the_generated_role_sees_that_one_lease_and_the_pass_then_writes_nothing() {
    let lab = beside_aaq(RUNNING);
    for flags in ["", "--name narrow -- --controller-namespace aaq"] {
        let manifests = sched(&format!("manifests gate {flags}")).ok().out;
        run_as_job(&lab, &manifests).shows("ControllerRunning").shows("0 changed");
        let mut writes = lab.proxy.seen().into_iter().filter(|seen| seen.method != "GET");
        assert!(writes.all(|seen| seen.path.contains("/kube-system/leases")));
    }
    let account = lab.as_token(&lab.token_of("kube-system/kubectl-sched-gate"));
    assert_eq!(account.call("GET", "/apis/coordination.k8s.io/v1/leases", &Value::Null).0, 403);
    lab.sched("explain pod/one -n team").ok().shows("Lease aaq/aaq-controller").shows("It has waited");

    let file = lab.scratch.path("snapshot.json");
    let live = lab.sched(&format!("gate -A --dry-run -o json --save-snapshot {file}")).ok();
    assert_eq!(sched(&format!("gate -f {file} -o json")).ok().out, live.out);
    let mut older: Value = serde_json::from_str(&lab.scratch.read("snapshot.json")).unwrap();
    older["reads"].as_array_mut().unwrap().retain(|read| read["name"] != "aaq-controller");
    sched(&format!("gate -f {}", lab.scratch.write("older.json", older))).ok().says("list leases").shows("Fits");

    lab.sched("gate -A --ignore-controller").ok();
    assert!(running(&lab).len() == 2 && is_locked(&lab, "team"));
    assert!(lab.get("ApplicationAwareResourceQuota", "team/cpus")["status"].is_null());
}

#[test]
fn the_released_cronjob_goes_on_with_one_warning_but_any_other_failure_ends_the_pass() {
    let lab = beside_aaq(RUNNING);
    for code in [404, 400] {
        lab.proxy.on(move |seen| seen.path.contains("/leases").then(|| Fault::status(code)));
        lab.sched("gate -A").exits(1).says("cannot list leases");
        assert!(lab.proxy.saw_only_reads());
    }
    lab.proxy.calm();
    // The generated role of another test may not have gone yet.
    let manifests = source("tests/fixtures/released/gate.cronjob.yaml").replace("kubectl-sched-gate", "released-gate");
    let ran = run_under_its_role(&lab, &manifests).says("list leases.coordination.k8s.io named aaq-controller");
    assert_eq!((ran.err.lines().count(), running(&lab).len()), (1, 2), "{}", ran.err);
}

#[test]
fn the_identity_of_as_gets_the_passs_rights_in_roles_of_their_own() {
    for user in ["system:serviceaccount:aaq:stand-in", "jane"] {
        let lab = beside_aaq(DOWN);
        let manifests = sched(&format!("manifests gate --name as-other -- --as {user}")).ok().out;
        assert!(manifests.contains("name: kube-system:as-other:as"), "{manifests}");
        lab.apply(&manifests);
        eventually("its role", || lab.sched(&format!("check gate -A --as {user}")).code == 0);
        run_as_job(&lab, &manifests);
        assert_eq!((running(&lab).len(), lab.events().len()), (2, 1));
    }
    assert!(!sched("manifests spread -- --as jane").ok().out.contains(":as"));
}

#[test]
fn a_promise_that_the_webhook_refuses_is_taken_back_and_charged_to_nobody() {
    for (renewed, flag) in [(DOWN, ""), (RUNNING, "--ignore-controller")] {
        let lab = beside_aaq(renewed);
        let shared = json!({"quota": {"hard": {"pods": 2}}, "selector": {}});
        let all = json!({"kind": "ApplicationAwareClusterResourceQuota", "metadata": {"name": "all"}, "spec": shared});
        lab.store([all, gated("unguarded", "p")]);
        lab.proxy.on(|seen| seen.path.contains("/team/pods/").then(|| Fault::saying(403, REFUSAL)));
        let ran = lab
            .sched(&format!("gate -A {flag}"))
            .exits(1)
            .says("--as system:serviceaccount:")
            .shows("PromiseTakenBack");
        assert_eq!(running(&lab), ["unguarded/p"], "{}", ran.err);
        assert_eq!(lab.events(), [""; 0], "nobody waits for quota");
        assert!(lab.get("AAQJobQueueConfig", "team/aaqjqc")["status"]["podsInJobQueue"].is_null());
        if renewed == DOWN {
            assert!(!is_locked(&lab, "team"));
            assert_eq!(lab.get("ApplicationAwareResourceQuota", "team/cpus")["status"]["used"]["requests.cpu"], "0");
            assert_eq!(lab.get("ApplicationAwareClusterResourceQuota", "all")["status"]["total"]["used"]["pods"], "1");
        }
    }
}

#[test]
fn one_pod_that_is_always_rejected_does_not_hold_up_its_namespace() {
    for limit in [1, 2] {
        let lab = beside_aaq(DOWN);
        lab.store([quota("team", limit)]);
        lab.proxy.on(|seen| seen.path.contains("/pods/one").then(|| Fault::saying(403, REFUSAL)));
        lab.sched("gate -A").exits(1);
        assert_eq!(running(&lab), ["team/two", "team/waits"][..limit as usize]);
        assert!(!is_locked(&lab, "team"));
    }
}

#[test]
fn a_later_release_that_is_rejected_keeps_its_promise_until_the_next_pass() {
    let lab = beside_aaq(DOWN);
    lab.proxy.on(|seen| seen.path.contains("/pods/two").then(|| Fault::saying(403, REFUSAL)));
    lab.sched("gate -A").exits(1);
    assert!(running(&lab) == ["team/one"] && is_locked(&lab, "team"));
    lab.sched("gate -A").exits(1);
    assert!(running(&lab) == ["team/one", "team/waits"] && !is_locked(&lab, "team"));
}
