//! What a saved plan records, what `--approved` makes of that, and what `show` prints.

use crate::support::certificates::AUTHORITY;
use crate::support::examples::NOW;
use crate::support::run::source;
use crate::support::server::ADMIN_TOKEN;
use crate::support::*;

fn show(plan: impl ToString, flags: &str) -> Ran {
    let scratch = Scratch::new();
    sched(&format!("show {} {flags}", scratch.write("plan", plan)))
}

fn plan_of(pass: &str) -> Value {
    let example = Example::of(pass);
    sched(&example.line(&example.file_flags())).ok().json()
}

#[test]
fn a_plan_records_its_rules_and_scope_but_no_path_or_connection() {
    let lab = Example::of("spread").lab();
    let line = format!(
        "spread deployment/web deploy/web -n shop --fit=true --max-per-domain 1 --allow NoRoom,RollingOut --max-changes 2 --dry-run -o json \
         --context test --token {ADMIN_TOKEN} --server {} --request-timeout 9s --timeout 1m -v --now {NOW}",
        lab.url
    );
    let ran = lab.sched(&line).ok();
    let flags = ["--allow=NoRoom", "--allow=RollingOut", "--fit", "--max-changes=2", "deploy/web", "deployment/web"];
    let (provenance, version) = (ran.json()["provenance"].take(), env!("CARGO_PKG_VERSION"));
    assert!(provenance["cluster"].as_str().unwrap().starts_with("sha256:") && !ran.out.contains("127.0.0.1"));
    assert_eq!(
        provenance.with(json!({"cluster": null})),
        json!({"version": version, "flags": flags, "scope": {"namespace": "shop"}})
    );
    assert_eq!(plan_of("deschedule")["provenance"], json!({"version": version, "flags": [], "scope": {}}));
    assert_eq!(lab.sched("workers --dry-run -o json").ok().json()["provenance"]["scope"], json!({}));
}

#[test]
fn a_file_of_rules_is_recorded_by_its_content() {
    let (scratch, policy) = (Scratch::new(), source("examples/rebalance/policy.yaml"));
    let flags = |name: &str, text: &str| {
        let line =
            format!("rebalance -f examples/rebalance/cluster.yaml -o json --policy {}", scratch.write(name, text));
        sched(&line).ok().json()["provenance"]["flags"].take()
    };
    let recorded = flags("a.yaml", &policy);
    assert_eq!(recorded, flags("b.yaml", &format!("\u{feff}# a note\n{policy}").replace('\n', "\r\n")));
    assert_ne!(recorded, flags("a.yaml", &format!("{policy}maxNoOfPodsToEvictTotal: 9")));
}

#[test]
fn a_plan_for_another_cluster_is_refused_before_any_request() {
    let lab = Example::of("gate").lab();
    let (own, other) = (AUTHORITY.signed_by(None).pem(), AUTHORITY.signed_by(None).pem());
    let trusting = |name: &str, pem: &str| format!("gate -A --certificate-authority {}", lab.scratch.write(name, pem));
    let saved = lab.sched(&format!("{} --dry-run -o json", trusting("own", &format!("{own}{other}")))).ok().out;
    let approved = format!("--approved {}", lab.scratch.write("plan.json", saved));

    lab.proxy.calm();
    let refused = lab.sched(&format!("{} {approved} --lease default/a", trusting("other", &other)));
    assert!(
        refused.exits(1).says("another cluster").says("--ignore-cluster").out.is_empty() && lab.proxy.seen().is_empty()
    );

    let written_otherwise = trusting("same", &format!("{other}\n{own}{own}").replace('\n', "\r\n"));
    assert_eq!(lab.sched(&format!("{written_otherwise} {approved} --dry-run")).ok().shows("4 to change").err, "");
    lab.sched(&format!("gate -A --insecure-skip-tls-verify {approved} --dry-run"))
        .ok()
        .says("names no certificate authority");
    assert_eq!(sched(&format!("gate -f examples/gate {approved}")).ok().err, "");
    let ignoring = format!("{} {approved} --ignore-cluster", trusting("other", &other));
    lab.sched(&ignoring).ok().says("warning: the approved plan was made for another cluster").shows("4 changed");
    sched("gate -f examples/gate --ignore-cluster").exits(2).says("--approved");
}

#[test]
fn other_flags_or_another_scope_only_warn() {
    let scratch = Scratch::new();
    let approving = format!("gate -f examples/gate --approved {}", scratch.write("plan.json", plan_of("gate")));
    assert_eq!(sched(&approving).ok().err, "");
    sched(&format!("{approving} --whole-jobs -n research"))
        .ok()
        .says("other rule flags: none; this run has: --whole-jobs")
        .says("made for all namespaces; this run is for namespace research")
        .shows("4 to change");
}

#[test]
fn an_approved_change_that_is_held_back_is_not_called_needless() {
    let scratch = Scratch::new();
    let quota = "{apiVersion: aaq.kubevirt.io/v1alpha1, kind: ApplicationAwareResourceQuota, metadata: {name: compute, namespace: research}, spec: {hard: {requests.cpu: 9}}}";
    let (plan, quota) = (scratch.write("plan.json", plan_of("gate")), scratch.write("quota.yaml", quota));
    sched(&format!("gate -f examples/gate --approved {plan} --with {quota} --without pod/notebook"))
        .ok()
        .shows("Approved, but now waits with ExceedsQuota: patch pod research/train-6")
        .shows("Approved, but no longer needed in that form: patch pod research/notebook");
}

#[test]
fn show_prints_the_tables_of_the_dry_run_and_every_change_that_needs_approval() {
    for example in &EXAMPLES {
        let run = |flags: &str| sched(&example.line(&format!("{} {flags}", example.file_flags()))).ok().out;
        let (json, diff) = (run(""), run("-o diff"));
        assert_eq!(show(&json, "--no-headers").ok().out, run("-o table --no-headers"), "{}", example.pass);
        assert_eq!(show(&json, "").ok().out, show(run("-o yaml"), "").ok().out);

        let shown = show(&json, "-o diff").ok().out;
        let changed =
            |text: &str| Vec::from_iter(text.lines().filter(|line| line.starts_with(['+', '-'])).map(str::to_owned));
        let decisions = Ran { code: 0, out: json.clone(), err: String::new() }.decisions();
        let approves =
            |decision: &&Value| decision["actions"].as_array().unwrap().iter().any(|it| it["bookkeeping"] != true);
        let approving = Vec::from_iter(decisions.iter().filter(approves));
        let is_bookkeeping = |block: &&str| {
            let heading = block.lines().next().unwrap_or_default();
            [
                "applicationaware",
                "Lock ",
                "problem ",
                "shoot garden-dev/payments",
                "problemenvironment netcon/ospf-8vz5n",
            ]
            .iter()
            .any(|start| heading.starts_with(start))
        };
        let approved = Vec::from_iter(diff.split("\n\n").filter(|block| !is_bookkeeping(block))).join("\n");
        assert!(!changed(&shown).is_empty() && changed(&shown) == changed(&approved), "{shown}\n{diff}");
        assert_eq!(show(&json, "-o name").ok().out.lines().count(), approving.len());
        show(&json, "").ok().shows(&format!("\n{} to change", approving.len()));
    }
}

#[test]
fn show_goes_by_what_approval_reads() {
    let mut struck = plan_of("deschedule");
    let acting = struck["decisions"].as_array().unwrap().iter().position(|it| it["outcome"] == "Act").unwrap();
    let mut edited = struck.clone();
    struck["decisions"][acting]["outcome"] = json!("no, not this one");
    assert_eq!(show(&struck, "-o diff").ok().out + &show(&struck, "-o name").ok().out, "");
    assert!(!show(&struck, "").ok().shows("0 to change").shows("NotApproved").out.contains("release "));
    struck["decisions"][acting] = edited["decisions"][acting].clone().with(json!({"actions": []}));
    assert!(!show(&struck, "").ok().shows("0 to change").out.contains("release "));

    // Whatever the plan says was there before, each value that is written is in the diff.
    let patch = edited["decisions"][acting]["actions"][0]["patch"].clone();
    edited["views"].as_array_mut().unwrap().iter_mut().for_each(|view| view["before"] = patch.clone());
    show(edited, "-o diff").ok().shows("replicas: 2").shows("name: member1");

    let mut misleading = plan_of("gate").with(json!({"conclusion": {"answer": "Nothing changes.", "assumptions": []}}));
    for view in misleading["views"].as_array_mut().unwrap() {
        (view["before"], view["rows"]) = (json!({"spec": 1}), json!([{"OUTCOME": "Wait", "REASON": "ExceedsQuota"}]));
    }
    show(misleading, "").ok().shows("train-6   release").shows("-   schedulingGates").shows("2 to change");
    show(sched("gate -f examples/gate --without pod/report -o json").out, "").ok().shows("What if:");
}

#[test]
fn approval_does_not_read_the_views() {
    let (scratch, plan) = (Scratch::new(), plan_of("gate").with(json!({"views": [7]})));
    for text in [plan.to_string(), serde_yaml::to_string(&plan).unwrap()] {
        sched(&format!("gate -f examples/gate --approved {}", scratch.write("plan", text))).ok().shows("4 to change");
    }
}

#[test]
fn show_opens_released_plans_and_those_of_questions() {
    for pass in ["deschedule", "gate", "assign-seed", "spread", "scores", "problems", "workers"] {
        let shown = sched(&format!("show tests/fixtures/v1/{pass}.plan.json")).ok();
        assert!(
            shown.out.contains(Example::of(pass).name()) && shown.out.lines().any(|line| line.starts_with(['+', '-']))
        );
    }
    sched("show tests/fixtures/v1/gate.plan.json").ok().shows("-   schedulingGates: (not recorded)");
    for line in ["place -f examples/place", "capacity -f examples/place"] {
        show(sched(&format!("{line} -o json")).ok().out, "").ok().shows(&sched(line).ok().out);
    }
    show(sched("scores --nodes -f examples/place -o json").out, "").ok().shows("NODE ").shows("NoMetrics");
}

#[test]
fn show_refuses_what_approval_refuses() {
    let whole = sched("gate -f examples/gate -o yaml").ok().out;
    for (plan, cause) in [
        (whole[..whole.find("views:").unwrap()].to_owned(), "cut off"),
        (whole.replace("verb: patch", "verb: erase"), "damaged"),
        (whole.replace("pass: gate", "pass: other"), "no pass here is called \"other\""),
        (source("examples/what-if/bigger-quota.yaml"), "not a plan"),
        (String::new(), "no plan"),
    ] {
        assert_eq!(show(plan, "").exits(1).says(cause).out, "");
    }
    show(whole, "-o json").exits(2);
}
