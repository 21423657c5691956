//! Gangs under the real Job controller, and when their release is interrupted.

use super::standalone::installed_for;
use super::*;
use crate::support::controllers::Controllers;

fn member(name: &str) -> Value {
    let [labels, annotations] =
        [json!({"kueue.x-k8s.io/pod-group-name": "g"}), json!({"kueue.x-k8s.io/pod-group-total-count": "3"})];
    gated("team", name).with(json!({"metadata": {"labels": labels, "annotations": annotations}}))
}

fn gang_of_three() -> Lab {
    let lab = Lab::new();
    lab.store([member("g0"), member("g1"), member("g2"), quota("team", 3)]);
    lab
}

#[test]
fn two_jobs_that_each_need_three_of_four_gpus_run_one_after_the_other() {
    let lab = installed_for("gpus");
    let _controllers = Controllers::start(&lab);
    lab.create(
        &quota("gpus", 0).with(json!({"spec": {"hard": {"requests.cpu": null, "requests.example.com/gpu": 4}}})),
    );
    let container = json!({"name": "main", "image": "train", "resources": {"limits": {"example.com/gpu": 1}}});
    let spec = json!({"parallelism": 3, "completions": 3, "template": {"spec": {"restartPolicy": "Never", "containers": [container]}}});
    for name in ["first", "second"] {
        lab.create(&json!({"kind": "Job", "metadata": {"name": name, "namespace": "gpus"}, "spec": spec}));
    }
    eventually("the Jobs' pods", || lab.list("Pod").len() == 6);
    let pass = || lab.sched("gate -n gpus --whole-jobs").ok();
    let jobs_that_run =
        || Vec::from_iter(running(&lab).iter().map(|path| path.split(['/', '-']).nth(1).unwrap().to_owned()));
    assert_eq!(lab.sched("gate -n gpus --dry-run -o json").ok().out.matches("\"Fits\"").count(), 4, "without the flag");
    // No kubelet runs, so the test stands in.
    let finish = |pod: &String| drop(lab.patch("Pod", pod, json!({"status": {"phase": "Succeeded"}})));
    let wait_for = |job: &str, succeeded: u32| {
        eventually("the Job controller", || lab.get("Job", &format!("gpus/{job}"))["status"]["succeeded"] == succeeded)
    };

    pass();
    // Creation times are whole seconds, so either may be the older.
    let earlier = jobs_that_run()[0].clone();
    let later = if earlier == "first" { "second" } else { "first" };
    assert_eq!(jobs_that_run(), [earlier.as_str(); 3]);
    lab.sched(&format!("explain job/{later} -n gpus --whole-jobs"))
        .ok()
        .shows(&format!("Must finish first: Job/{earlier}"));

    finish(&running(&lab)[0]);
    wait_for(&earlier, 1);
    pass();
    assert_eq!(jobs_that_run(), [earlier.as_str(); 2], "two free GPUs are not enough");

    running(&lab).iter().for_each(finish);
    wait_for(&earlier, 3);
    pass();
    assert_eq!(jobs_that_run(), [later; 3]);
    running(&lab).iter().for_each(finish);
    wait_for(later, 3);
}

#[test]
fn the_next_pass_completes_a_gang_that_a_killed_one_began() {
    let lab = gang_of_three();
    let held = lab.proxy.hold(|seen| seen.path.contains("/pods/g0"));
    let mut child = lab.command("gate -n team").spawn().unwrap();
    held.wait();
    child.kill().unwrap();
    Ran::after(child);
    drop(held);
    eventually("the write in flight", || running(&lab) == ["team/g0"]);
    lab.store([gated("team", "urgent").with(json!({"spec": {"priority": 9}}))]);
    lab.sched("gate -n team").ok();
    assert_eq!(running(&lab), ["team/g0", "team/g1", "team/g2"]);
}

#[test]
fn a_member_that_cannot_be_released_keeps_the_rest_gated_and_starves_nobody() {
    let lab = gang_of_three();
    lab.store([gated("team", "later")]);
    lab.proxy.on(|seen| seen.path.contains("/pods/g0").then(|| Fault::status(403)));
    lab.sched("gate -n team").exits(1);
    assert_eq!(running(&lab), ["team/later"]);
    assert!(!is_locked(&lab, "team"));
}

#[test]
fn a_gang_that_loses_a_member_during_the_pass_stays_gated() {
    let lab = gang_of_three();
    delete_just_before_its_release(&lab, "team", "g0");
    assert_eq!(lab.sched("gate -n team -o json").ok().decision("g2")["reason"], "GangIncomplete");
    assert_eq!(running(&lab), [""; 0]);
}

#[test]
fn a_conflict_in_the_middle_of_a_gang_is_mended_in_the_same_pass() {
    let lab = gang_of_three();
    lab.proxy.once(|seen| seen.path.contains("/pods/g1"), |_| Some(Fault::status(409)));
    lab.sched("gate -n team --max-changes 3").ok();
    assert!(running(&lab).len() == 3 && !is_locked(&lab, "team"));
}

#[test]
fn a_plan_from_which_one_member_was_struck_releases_none() {
    let lab = gang_of_three();
    let mut plan = lab.sched("gate -n team --dry-run -o json").ok().json();
    plan["decisions"].as_array_mut().unwrap().remove(2);
    let ran = lab.sched(&format!("gate -n team -o json --approved {}", lab.scratch.write("plan.json", plan))).ok();
    assert!(ran.decision("g0")["reason"] == "NotApproved" && running(&lab).is_empty());
}

#[test]
fn snapshots_and_what_ifs_know_gangs() {
    let lab = gang_of_three();
    let file = lab.scratch.path("snapshot.json");
    lab.sched(&format!("gate -n team --dry-run --save-snapshot {file}")).ok();
    assert_eq!(sched(&format!("gate -f {file} --without pod/g2")).ok().shows("GangIncomplete").err, "");
    let older = lab.scratch.read("snapshot.json").replace("kueue.x-k8s.io/pod-group-total-count", "other");
    sched(&format!("gate -f {}", lab.scratch.write("older.json", older))).ok().says("older than some rules");

    let template =
        member("new").with(json!({"kind": null, "metadata": {"labels": {"kueue.x-k8s.io/pod-group-name": "new"}}}));
    let job = json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "new"}, "spec": {"parallelism": 2, "template": template}});
    let ran = lab.sched(&format!("gate -n team -o json --with {}", lab.scratch.write("job.json", job))).ok();
    assert_eq!(ran.decision("new-new-0")["reason"], "GangIncomplete");
}
