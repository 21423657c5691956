//! The ways to Karmada's members: `check`, misspelt names, and the RBAC for the cluster proxy.

use crate::support::api::objects_in;
use crate::support::estimator::{Answer, Estimator};
use crate::support::server::GUEST_TOKEN;
use crate::support::*;

const MEMBER2: &str = "examples/deschedule/member2.yaml";

/// Each as `name route reachable`.
fn visits(ran: &Ran) -> Vec<String> {
    let words = |it: &Value| format!("{} {} {}", it["name"], it["route"], it["reachable"]).replace('"', "");
    ran.json()["passes"][0]["members"].as_array().unwrap().iter().map(words).collect()
}

#[test]
fn check_tries_each_member_by_its_route_and_keeps_its_exit_status() {
    let lab = Example::of("deschedule").lab();
    lab.store([json!({"kind": "Cluster", "metadata": {"name": "spare"}})]);
    insta::assert_snapshot!(lab.sched("check deschedule -A").ok().out, @r#"
    PASS        CAN RUN
    deschedule  yes

    MEMBER   ROUTE  REACHABLE  WHY NOT
    member1  proxy  no         cannot list deployments.apps in namespace shop: no such member (HTTP 404)
    member2  proxy  yes
    spare    proxy  no         cannot list deployments.apps in all namespaces: no such member (HTTP 404)
    "#);

    let (up, wrong) =
        (Estimator::start(None, |_| Answer::Number(0)), Estimator::start(None, |_| Answer::Status(2, "who?")));
    let check = |flags: String| lab.sched(&format!("check deschedule -A -o json {flags}")).ok();
    let working =
        format!("--member-file member1={MEMBER2} --member-context member2=test --estimator spare={}", up.address);
    assert_eq!(visits(&check(working)), ["member1 file true", "member2 context true", "spare estimator true"]);
    let broken =
        format!("--member-file member1=gone.yaml --member-context member2=lost --estimator spare={}", wrong.address);
    let ran = check(broken).shows("gone.yaml").shows("lost").shows("who?");
    assert_eq!(visits(&ran), ["member1 file false", "member2 context false", "spare estimator false"]);

    lab.proxy.on(|seen| seen.path.contains("/proxy/api/v1/namespaces/shop/pods").then(|| Fault::status(403)));
    lab.sched("check deschedule -n shop").ok().shows("cannot list pods in namespace shop");
    lab.proxy.on(|seen| {
        (seen.path.contains("/events") || seen.path.contains("/proxy/api/v1/pods")).then(|| Fault::status(403))
    });
    assert_eq!(visits(&check("--cooldown 5m".to_owned()))[1..], ["member2 proxy true", "spare proxy false"]);
    assert!(lab.sched("check -A -o json").ok().json()["passes"][0]["members"].is_null());
}

#[test]
fn check_tries_the_named_members_where_it_may_not_list_the_others() {
    let lab = Example::of("deschedule").lab();
    let guest = lab.kubeconfig_for(GUEST_TOKEN);
    let ran = sched(&format!("check deschedule -A -o json --member-file member2={MEMBER2} --kubeconfig {guest}"));
    assert_eq!(visits(&ran.exits(1).says("there may be more members")), ["member2 file true"]);
}

#[test]
fn a_name_that_no_binding_uses_gets_the_nearest() {
    let (lab, estimator) = (Example::of("deschedule").lab(), Estimator::start(None, |_| Answer::Number(0)));
    lab.store([json!({"kind": "Cluster", "metadata": {"name": "spare"}})]);
    for (flag, source) in
        [("--member-file", MEMBER2), ("--member-context", "test"), ("--estimator", &estimator.address)]
    {
        for command in ["deschedule --dry-run", "check deschedule", "explain deploy/storefront"] {
            let warning =
                format!("{flag}: no binding in scope uses a member named membre2; the nearest name is member2");
            lab.sched(&format!("{command} -A {flag} membre2={source}")).ok().says(&warning);
        }
        let run = |member: &str| lab.sched(&format!("deschedule --dry-run -A {flag} {member}={source}")).ok().err;
        assert!(!run("member1").contains("no binding"), "{flag}");
        assert_eq!(
            run("spare").contains("named spare, although there is such a Cluster"),
            flag != "--estimator",
            "{flag}"
        );
    }
}

/// The lab plays a member, and the test the cluster proxy: it logs in as Karmada's account and impersonates the job.
#[test]
fn the_member_rbac_lets_the_job_read_through_the_proxy_and_nobody_else() {
    let lab = Example::of("deschedule").lab();
    let manifests = sched("manifests deschedule --member-rbac --name cutter -n ops").ok();
    let kinds = Vec::from_iter(objects_in(&manifests.out).iter().map(|object| object["kind"].clone()));
    assert_eq!(kinds, ["ClusterRole", "ClusterRoleBinding", "ClusterRole", "ClusterRoleBinding"]);
    assert_eq!(manifests.err, "");

    // What Karmada itself grants, once the job's account holds `clusters/proxy`.
    lab.store([
        json!({"kind": "ServiceAccount", "metadata": {"name": "karmada-impersonator", "namespace": "karmada-cluster"}}),
    ]);
    for line in [
        "create clusterrole karmada-impersonator --verb impersonate --resource serviceaccounts --resource-name cutter",
        "create clusterrolebinding karmada-impersonator --clusterrole karmada-impersonator --serviceaccount karmada-cluster:karmada-impersonator",
    ] {
        Ran::of(&mut lab.kubectl(line)).ok();
    }
    let proxy = lab.as_token(&lab.token_of("karmada-cluster/karmada-impersonator"));
    let list = |account: &str, path: &str| {
        let user = format!("system:serviceaccount:ops:{account}");
        let groups = ["system:serviceaccounts", "system:serviceaccounts:ops"].map(|group| ("impersonate-group", group));
        proxy.send("GET", path, &[[("impersonate-user", &*user)].as_slice(), &groups].concat(), b"").unwrap().status()
    };
    assert_eq!(list("cutter", "/api/v1/pods"), 403);
    lab.apply(&manifests.out);
    for path in ["/api/v1/pods", "/apis/apps/v1/deployments", "/apis/apps/v1/namespaces/shop/replicasets"] {
        eventually(path, || list("cutter", path) == 200);
    }
    assert_eq!([list("cutter", "/api/v1/secrets"), list("other", "/api/v1/pods")], [403, 403]);
    sched("manifests gate --member-rbac").exits(2).says("for deschedule");
}

#[test]
fn a_job_that_asks_all_estimators_gets_no_right_to_the_proxy() {
    assert!(sched("manifests deschedule --rbac-only").ok().out.contains("clusters/proxy"));
    assert!(!sched("manifests deschedule --rbac-only -- --estimators").ok().out.contains("clusters/proxy"));
}
