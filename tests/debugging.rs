//! `explain`, what-if and approval, for every pass against a real server.

use crate::support::api::objects_in;
use crate::support::examples::NOW;
use crate::support::run::source;
use crate::support::terminal::Terminal;
use crate::support::*;

#[test]
fn explain_agrees_with_the_pass() {
    let lab = Lab::new();
    for example in &EXAMPLES {
        example.load(&lab);
        for decision in lab.sched(&example.line("--dry-run")).ok().decisions() {
            let [kind, name] = ["kind", "name"].map(|field| decision["subject"][field].as_str().unwrap());
            if kind != "AAQJobQueueConfig" {
                let explained = lab.sched(&format!("explain {kind}/{name} -A --now {NOW} -o json")).ok();
                assert!(explained.decisions().contains(&decision), "{decision}\n{explained:?}");
                assert!(
                    explained.json()["explanations"].as_array().unwrap().iter().all(|section| section["remedy"] != "")
                );
            }
        }
        assert!(lab.proxy.saw_only_reads());
    }
}

#[test]
fn explain_lists_the_pods_once_for_all_its_passes() {
    let lab = Lab::new();
    lab.store(objects_in(&source("examples/place/cluster.yaml")));
    let lists = || lab.proxy.seen().iter().filter(|seen| seen.path.starts_with("/api/v1/pods?")).count();
    lab.sched("explain pod/web-5c8d-b4xkp -A").ok().shows("as place sees it").shows("as rebalance sees it");
    assert_eq!(lists(), 1);
    lab.sched("explain pod/train-7 -n ml").ok().shows("as place sees it");
    assert_eq!(lists(), 2);
}

#[test]
fn a_pending_pod_does_not_cut_short_what_is_said_of_a_running_one_of_its_name() {
    let mut objects = objects_in(&source("examples/place/cluster.yaml"));
    let pending = objects.iter().find(|object| object["metadata"]["name"] == "train-7").unwrap().clone();
    objects.push(pending.with(json!({"metadata": {"name": "web-5c8d-b4xkp"}})));
    let scratch = Scratch::new();
    let file = scratch.write("cluster.json", json!(objects));
    let answer = sched(&format!("explain pod/web-5c8d-b4xkp -A -f {file} -o json")).ok().json();
    let sections = answer["explanations"].as_array().unwrap();
    assert!(sections.iter().any(|section| section["pass"] == "rebalance"));
    for key in sections.iter().flat_map(|section| section.as_object().unwrap().keys()) {
        assert!(["pass", "about", "lines", "tables", "remedy"].contains(&key.as_str()), "{key}");
    }
}

#[test]
fn explain_copes_with_what_no_pass_decides_on() {
    let lab = Example::of("deschedule").lab();
    lab.sched("explain service/web").ok().shows("No pass judges service/web");
    lab.sched("explain po nothing -n shop").exits(1).says("pod nothing not found in namespace shop");
    lab.sched("explain po storefront-6d4f-b2xkq -n shop").ok().shows("No decision");
    lab.sched("explain deploy/storefront -n shop")
        .ok()
        .shows("as deschedule sees it")
        .shows("2 Insufficient cpu")
        .shows("as spread sees it");
    lab.proxy.hide("work.karmada.io", None);
    assert_eq!(lab.sched("explain deploy/storefront -n shop").ok().shows("as spread sees it").err, "");
    lab.sched("explain rb/storefront-deployment -n shop").exits(1).says("Karmada is not installed");
}

/// For each pass: a change that makes the example's subject need something else, and that reason.
fn change_of(example: &Example) -> (&'static str, &'static str, Value, &'static str) {
    match example.pass {
        "deschedule" => (
            "ResourceBinding",
            example.subject.1,
            json!({"spec": {"suspension": {"scheduling": true}}}),
            "SchedulingSuspended",
        ),
        "gate" => (
            "ApplicationAwareResourceQuota",
            "research/compute",
            json!({"spec": {"hard": {"requests.cpu": "10"}}}),
            "ExceedsQuota",
        ),
        "assign-seed" => ("Shoot", example.subject.1, json!({"spec": {"region": "ap-south-1"}}), "NoSeed"),
        "spread" | "rebalance" => (
            "Pod",
            example.subject.1,
            json!({"metadata": {"annotations": {"kubectl-sched/evict": "false"}}}),
            "Protected",
        ),
        "scores" => ("ProblemEnvironment", example.subject.1, json!({"spec": {"workerName": "gone"}}), "WorkerMissing"),
        "problems" => ("Problem", example.subject.1, json!({"spec": {"assignableReplicas": 1}}), "StatusChanged"),
        _ => ("Lease", "netcon/worker-3", json!({"spec": {"leaseDurationSeconds": 3600}}), "UpToDate"),
    }
}

#[test]
fn what_if_changes_the_expected_decision_and_sends_no_write() {
    let lab = Lab::new();
    for example in &EXAMPLES {
        example.load(&lab);
        let (kind, path, patch, reason) = change_of(example);
        let (namespace, name) = path.split_once('/').unwrap();
        let head = json!({"apiVersion": kinds::named(kind).api_version, "kind": kind, "metadata": {"namespace": namespace, "name": name}});
        let ran =
            lab.sched(&example.line(&format!("--with {}", lab.scratch.write("overlay.json", head.with(patch))))).ok();
        let decision = ran.decision(example.name());
        assert_eq!([&decision["reason"], &decision["whatIf"]["was"]["outcome"]], [reason, "Act"]);
        assert!(ran.decisions().iter().any(|other| other["whatIf"].is_null()) && lab.proxy.saw_only_reads());
    }
}

#[test]
fn what_if_adds_and_removes_objects() {
    let scratch = Scratch::new();
    let manifest = "apiVersion: v1\nkind: Pod\nmetadata: {generateName: new-}\nspec: {containers: [{resources: {limits: {cpu: 2}}}]}";
    let line = format!("gate -f examples/gate -n research -o json --with {}", scratch.write("pod.yaml", manifest));
    let added = sched(&line).ok().decision("new-1");
    assert_eq!((&added["reason"], &added["whatIf"]), (&json!("ExceedsQuota"), &json!({"was": null})));
    let ran = sched(&format!("{line} --without pod/train-6 --without po/research/typo"))
        .ok()
        .says("pod research/typo is not among");
    assert_eq!(
        [&ran.decision("train-7")["reason"], &ran.json()["noLongerDecided"][0]["subject"]["name"]],
        ["Fits", "train-6"]
    );
}

#[test]
fn an_approved_plan_is_carried_out_only_as_far_as_it_is_still_right() {
    let lab = Lab::new();
    for example in &EXAMPLES {
        let approve = || lab.scratch.write("plan.json", lab.sched(&example.line("--dry-run")).ok().out);
        let apply =
            |plan: &str| lab.sched(&example.line(&format!("--approved {plan} --now 2025-03-10T09:00:01Z"))).ok();
        let is_change = |action: &&Value| action["bookkeeping"] != true;
        let (kind, path, patch, reason) = change_of(example);

        // Resource versions and times are no part of a change.
        example.load(&lab);
        let plan = approve();
        lab.patch(example.subject.0, example.subject.1, json!({"metadata": {"labels": {"touched": "yes"}}}));
        let ran = apply(&plan);
        assert!(ran.decision(example.name())["outcome"] == "Act" && ran.json()["noLongerNeeded"].is_null(), "{ran:?}");

        // An approved change that is no longer right is not made.
        example.load(&lab);
        lab.patch(kind, path, patch.clone());
        let ran = apply(&plan);
        assert_eq!(
            [&ran.decision(example.name())["reason"], &ran.json()["noLongerNeeded"][0]["subject"]["name"]],
            [reason, example.name()]
        );

        // A change that is right, but for another object of the same name, is not approved.
        lab.empty();
        let is_subject =
            |object: &Value| object["kind"] == example.subject.0 && api::path_of(object) == example.subject.1;
        lab.store(
            example
                .objects()
                .into_iter()
                .map(|o| if is_subject(&o) { o.with(json!({"metadata": {"uid": "reborn"}})) } else { o }),
        );
        let decision = apply(&plan).decision(example.name());
        assert!(
            decision["reason"] == "NotApproved"
                && !decision["actions"].as_array().unwrap().iter().any(|action| is_change(&action)),
            "{decision}"
        );
    }
}

#[test]
fn what_is_not_approved_uses_no_quota_and_creates_are_counted() {
    let lab = Example::of("gate").lab();
    let plan = lab.scratch.write("plan.yaml", lab.sched("gate -A --without pod/research/train-6 -o yaml").ok().out);
    let ran = lab.sched(&format!("gate -A --approved {plan} -o json")).ok();
    assert_eq!([&ran.decision("train-6")["reason"], &ran.decision("train-7")["reason"]], ["NotApproved", "Fits"]);
    lab.sched(&format!("problems -A --approved {plan}")).exits(1).says("a plan of \"gate\", not of problems");

    Example::of("problems").load(&lab);
    let plan = lab.scratch.write("plan.json", lab.sched("problems -A --dry-run -o json").ok().out);
    lab.patch("Problem", "netcon/bgp", json!({"spec": {"assignableReplicas": 9}}));
    lab.sched(&format!("problems -A --approved {plan}")).ok();
    assert_eq!(lab.get("Problem", "netcon/bgp")["status"]["replicas"]["total"], 4);
}

#[test]
fn an_approved_delete_that_only_a_limit_holds_back_is_still_needed() {
    let scratch = Scratch::new();
    let shrunk = source("examples/netcon/contest.yaml")
        .replace("assignableReplicas: 3", "assignableReplicas: 0")
        .replace("Assigned, status: \"True\"", "Assigned");
    let line = format!("problems -o json -f {}", scratch.write("shrunk.yaml", shrunk));
    let plan = scratch.write("plan.json", sched(&line).ok().out);
    let ran = sched(&format!("{line} --approved {plan} --max-deletes 1")).ok().shows("--max-deletes leaves only 1");
    assert!(ran.json()["noLongerNeeded"].is_null());
}

#[test]
fn a_change_that_is_struck_out_or_out_of_scope_is_not_called_unneeded() {
    let (scratch, line) = (Scratch::new(), format!("deschedule -o json {}", Example::of("deschedule").file_flags()));
    let plan = sched(&line).ok().out;
    let struck = scratch.write("struck.json", plan.replace("\"Act\"", "\"Skip\""));
    assert_eq!(
        sched(&format!("{line} --approved {struck}")).ok().decision("storefront-deployment")["reason"],
        "NotApproved"
    );
    let ran = sched(&format!("{line} -n billing --approved {}", scratch.write("plan.json", plan)))
        .ok()
        .says("outside this run's namespace");
    assert!(ran.json()["noLongerNeeded"].is_null());
}

#[test]
fn explain_recommends_a_seed_that_one_change_would_free() {
    let ran = sched("explain shoot/payments -f examples/assign-seed --without seed/frankfurt-1").ok();
    ran.shows("against frankfurt-2, the closest: GardenletReady is not True.");
}

#[test]
fn an_overlay_without_a_namespace_finds_its_object_and_a_new_one_is_announced() {
    assert_eq!(sched("gate -f examples/gate -o json --without pod/train-6").ok().decision("train-7")["reason"], "Fits");
    let scratch = Scratch::new();
    let misspelt = scratch.write("node.yaml", "{apiVersion: v1, kind: Node, metadata: {name: node2}}");
    sched(&format!("spread deploy/web -f examples/spread --with {misspelt}"))
        .ok()
        .says("adds node node2, which does not exist");
}

#[test]
fn confirm_makes_only_the_changes_that_were_shown() {
    let lab = Example::of("gate").lab();
    let ask = || {
        let mut terminal = Terminal::start(lab.command("gate -n research --confirm"), 200);
        terminal.wait_for("schedulingGates");
        terminal.wait_for(&format!("This writes to context test ({}).\r\nApply these changes? [y/N]", lab.proxy.url));
        assert!(lab.proxy.saw_only_reads());
        terminal
    };
    let mut declined = ask();
    declined.type_line("");
    assert!(
        matches!(declined.finish(), (0, screen) if screen.contains("Nothing was written"))
            && lab.proxy.saw_only_reads()
    );

    let mut accepted = ask();
    lab.patch(
        "ApplicationAwareResourceQuota",
        "research/compute",
        json!({"spec": {"hard": {"requests.cpu": "99", "requests.memory": "1Ti"}}}),
    );
    accepted.type_line("y");
    let (code, screen) = accepted.finish();
    let afterwards = screen.split_once("[y/N]").unwrap().1;
    assert!(code == 0 && afterwards.contains("NotApproved") && afterwards.contains("against context test"), "{screen}");
    assert!(!afterwards.contains("train-6") && !afterwards.contains("schedulingGates"), "{screen}");
    let is_gated = |name| lab.get("Pod", &format!("research/{name}"))["spec"]["schedulingGates"].is_array();
    assert!(!is_gated("train-6") && is_gated("train-7"));
}

#[test]
fn after_confirm_nothing_that_went_as_shown_is_printed_again() {
    let lab = Example::of("gate").lab();
    let mut terminal = Terminal::start(lab.command("gate -n research --max-changes 1 --confirm"), 200);
    terminal.wait_for("ChangeLimit");
    terminal.wait_for("[y/N]");
    terminal.type_line("y");
    let (code, screen) = terminal.finish();
    let afterwards = screen.split_once("[y/N] y\r\n").unwrap().1;
    assert!(code == 0 && afterwards.lines().count() == 1 && afterwards.contains("3 changed"), "{screen}");
}
