//! `--approved` tells a plan that a reviewer shortened from one that is damaged.

use crate::support::*;

fn spread(more: &str) -> Ran {
    sched(&Example::of("spread").line(&format!("-f examples/spread -l app=web {more}")))
}

fn approving(plan: impl ToString) -> Ran {
    let scratch = Scratch::new();
    spread(&format!("--approved {}", scratch.write("plan", plan)))
}

#[test]
fn a_plan_that_is_cut_off_anywhere_is_refused() {
    for form in ["yaml", "json"] {
        let whole = spread(&format!("-o {form}")).ok().out;
        assert_eq!(approving(&whole).ok().actions().len(), 1);
        let line_ends = whole.trim_end().match_indices('\n').map(|(index, _)| index + 1);
        for end in line_ends.step_by(3).chain(whole.len() - 18..whole.len() - 1).chain(0..2) {
            assert_eq!(approving(&whole[..end]).exits(1).says("cannot use").out, "", "{}", &whole[..end]);
        }
    }
}

#[test]
fn a_damaged_decision_or_action_is_refused() {
    let whole = spread("").ok().json();
    for (pointer, damage, cause) in [
        ("/decisions/0/actions", json!(["patch"]), "invalid type"),
        ("/decisions/0/actions", json!([[]]), "invalid type"),
        ("/decisions/0/actions/0/verb", json!("erase"), "unknown variant"),
        ("/decisions/0/actions/0/target", json!({"kind": "Pod"}), "target: missing field"),
        ("/decisions/0/actions/0/preconditions", json!(7), "lacks its preconditions"),
        ("/decisions/0/subject", json!("web"), "expected a reference"),
        ("/decisions/0", json!({}), "missing field"),
        ("/decisions", json!({}), "invalid type"),
    ] {
        let mut plan = whole.clone();
        *plan.pointer_mut(pointer).unwrap() = damage;
        assert_eq!(approving(plan).exits(1).says(cause).out, "");
    }
}

#[test]
fn a_plan_stays_valid_when_decisions_are_struck_from_it() {
    let yaml = spread("-o yaml").ok().out;
    let (first, second, end) = (
        yaml.find("- subject:").unwrap(),
        yaml.match_indices("- subject:").nth(1).unwrap().0,
        yaml.find("\nendMarker").unwrap() + 1,
    );
    for (struck, reason) in [(first..second, "NotApproved"), (second..end, "Duplicate"), (first..end, "NotApproved")] {
        let mut plan = yaml.clone();
        plan.replace_range(struck, "");
        assert_eq!(approving(plan).ok().decision("web-5c8d-h2vqx")["reason"], reason);
    }
}

#[test]
fn a_yaml_plan_from_before_the_end_marker_still_opens() {
    let old = spread("-o yaml").ok().out.replace("hasEndMarker: true\n", "").replace("endMarker: true\n", "");
    assert!(!old.contains("Marker"));
    assert_eq!(approving(&old).ok().actions().len(), 1);
    approving(&old[..old.find("  facts:").unwrap()]).exits(1).says("missing field");
}

#[test]
fn a_damaged_decision_is_named_by_its_path() {
    let mut plan = spread("").ok().json();
    plan["decisions"][1].as_object_mut().unwrap().remove("actions");
    approving(format!("{plan:#}")).exits(1).says("decisions[1] is damaged: missing field `actions`\n");
}

#[test]
fn a_json_plan_says_one_thing_only() {
    let whole = spread("").ok().out;
    let hidden = whole.replace("\"endMarker\"", "\"decisions\": [], \"endMarker\"");
    assert_eq!(approving(hidden).exits(1).says("a key is repeated").out, "");
    assert_eq!(approving(whole.repeat(2)).exits(1).says("more text follows its end at line").out, "");
}

#[test]
fn a_newer_format_is_named_rather_than_the_decisions_that_it_changed() {
    let newer = spread("").ok().json().with(json!({"apiVersion": "kubectl-sched/v2", "decisions": [{"about": "web"}]}));
    approving(newer).exits(1).says("upgrade it");
}
