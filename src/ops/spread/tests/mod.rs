//! Builders for `spread`'s tests, which see the pass only through its flags and its plan.

mod availability;
mod budgets;
mod cooldown;
mod even;
mod explain;
mod fit;
mod forbidden;
mod groups;
mod holds;
mod nodes;
mod operator;
mod order;
mod pace;
mod protection;
mod report;
mod room;
mod rounds;
mod settling;

use std::time::Duration;

use serde_json::{Value, json};

use super::{Goal, Grouping, OperatorLink, Spread, WORKLOAD_KINDS};
use crate::plan::{Action, ActionResult, Decision, Pass, Reader, Reason, Scope};
use crate::scheduling::evictor::{Guard, Protection, Rules, Stay};
use crate::scheduling::profile;
use crate::testing::*;

/// The pass for a command line. Without workloads or `-l`, it groups by owner. Durations are in seconds.
fn spread(flags: &'static str) -> (impl Pass, Given) {
    let mut pass = Spread {
        grouping: Grouping::ByOwner,
        min_ready_seconds: None,
        topology_key: None,
        goal: Goal::AtMost(1),
        ignore_room: false,
        evictor: Rules {
            protection: Protection::Wide,
            cooldown: None,
            guard: None,
            max_unavailable: None,
            has_exemptions: false,
            grace_period_seconds: None,
        },
        excluded_namespaces: Vec::new(),
        operator: None,
    };
    let (mut given, mut workloads, mut by_owner) = (Given::default(), Vec::new(), false);
    let (mut operator, mut controller) = (None, "OnePodPerNodeController");
    let mut words = flags.split_whitespace();
    while let Some(word) = words.next() {
        let mut value = || words.next().unwrap();
        match word {
            "-n" => given.namespace = Some(value()),
            "-l" => given.selector = value(),
            "--max-changes" => given.max_changes = Some(value().parse().unwrap()),
            "--by-owner" => by_owner = true,
            "--min-ready-seconds" => pass.min_ready_seconds = Some(value().parse().unwrap()),
            "--topology-key" => pass.topology_key = Some(value().into()),
            "--max-per-domain" => pass.goal = Goal::AtMost(value().parse().unwrap()),
            "--ignore-room" => pass.ignore_room = true,
            "--fit" => pass.evictor.guard = Some(Guard { off_switch: Some("--fit=false"), ..Guard::default() }),
            "--even" => (pass.goal, pass.evictor.guard) = (Goal::Even, Some(Guard::default())),
            "--allow" => {
                let name = value();
                let stay = Stay::LIFTABLE.into_iter().find(|stay| stay.name() == name).unwrap();
                pass.evictor.guard.as_mut().unwrap().allowed.push(stay);
            }
            "--scheduler-config" => {
                let head = json!({"apiVersion": profile::API_VERSION, "kind": profile::KIND});
                let file = head.with(serde_json::from_str(value()).unwrap());
                pass.evictor.guard.as_mut().unwrap().profiles = profile::parse(file).unwrap();
            }
            "--max-unavailable" => pass.evictor.max_unavailable = Some(value().parse().unwrap()),
            "--cooldown" => pass.evictor.cooldown = Some(Duration::from_secs(value().parse().unwrap())),
            "--include-protected" => pass.evictor.protection = Protection::Off,
            "--exclude-namespace" => pass.excluded_namespaces.push(value().into()),
            "--operator" => operator = value().split_once('/'),
            "--controller-name" => controller = value(),
            workload => {
                let (kind, name) = workload.split_once('/').unwrap();
                workloads.push((WORKLOAD_KINDS.into_iter().find(|known| known.answers_to(kind)).unwrap(), name.into()));
            }
        }
    }
    pass.operator = operator.map(|(resource, name)| OperatorLink::new(resource, name.into(), controller));
    if !workloads.is_empty() {
        pass.grouping = Grouping::Workloads(workloads);
    } else if !by_owner && !given.selector.is_empty() {
        pass.grouping = Grouping::Selector;
    }
    if pass.evictor.protection == Protection::Wide && !matches!(pass.grouping, Grouping::ByOwner) {
        pass.evictor.protection = Protection::Narrow;
    }
    (pass, given)
}

/// Nodes by name, and pods as `name@node`. Without nodes, room is not checked.
fn cluster(nodes: &str, pods: &str) -> Objects {
    let pods = pods.split_whitespace().map(|word| word.split_once('@').unwrap()).map(|(path, node)| pod(path, node));
    Objects(nodes.split_whitespace().map(node).chain(pods).collect())
}

/// Two pods on node `a`, and an empty node `b`: `web-1` is evicted unless something is in the way.
fn pair() -> Objects {
    cluster("a b", "web-1@a web-2@a")
}

/// A ready node, in the zone that its name begins with.
fn node(name: &str) -> Value {
    let status = json!({"allocatable": {"cpu": 4, "pods": 10}, "conditions": [{"type": "Ready", "status": "True"}]});
    object("Node", name, json!({"metadata": {"labels": {"host": name, "zone": name[..1]}}, "status": status}))
}

/// In namespace `shop` unless the path names another.
fn namespaced(kind: &str, path: &str, rest: Value) -> Value {
    object(kind, &if path.contains('/') { path.to_owned() } else { format!("shop/{path}") }, rest)
}

/// A ready pod of the ReplicaSet, and with the `app` label, that its name begins with.
fn pod(path: &str, node: &str) -> Value {
    let app = path.rsplit(['/', '-']).nth(1).unwrap();
    let status = json!({"conditions": [{"type": "Ready", "status": "True"}]});
    namespaced("Pod", path, json!({"spec": {"nodeName": node, "containers": [{"name": "main"}]}, "status": status}))
        .with(labelled(json!({"app": app})))
        .with(owned_by("ReplicaSet", app))
}

fn workload(kind: &str, path: &str, app: &str) -> Value {
    namespaced(kind, path, json!({"spec": {"selector": {"matchLabels": {"app": app}}}}))
}

/// A budget over every pod of its namespace.
fn budget(path: &str, allowed: usize) -> Value {
    let rest = json!({"spec": {"selector": {}}, "status": {"disruptionsAllowed": allowed}});
    namespaced("PodDisruptionBudget", path, rest)
}

fn stale_budget(path: &str, allowed: usize) -> Value {
    budget(path, allowed).with(json!({"metadata": {"generation": 2}, "status": {"observedGeneration": 1}}))
}

/// What `--operator console/cluster` names.
fn console(state: &str) -> Value {
    object("Console", "cluster", json!({"apiVersion": "operator.openshift.io/v1", "spec": {"managementState": state}}))
}

fn owned_by(kind: &str, name: &str) -> Value {
    let owner = json!({"kind": kind, "name": name, "uid": format!("uid-{name}"), "controller": true});
    json!({"metadata": {"ownerReferences": [owner]}})
}

fn ownerless() -> Value {
    json!({"metadata": {"ownerReferences": null}})
}

fn labelled(labels: Value) -> Value {
    json!({"metadata": {"labels": labels}})
}

fn annotated(key: &str, value: &str) -> Value {
    json!({"metadata": {"annotations": {key: value}}})
}

fn protected() -> Value {
    annotated("kubectl-sched/evict", "false")
}

fn terminating() -> Value {
    json!({"metadata": {"deletionTimestamp": ago(1)}})
}

fn unready() -> Value {
    json!({"status": {"conditions": [{"type": "Ready", "status": "False"}]}})
}

fn asking(cpu: impl Into<Value>) -> Value {
    json!({"spec": {"containers": [{"name": "main", "resources": {"requests": {"cpu": cpu.into()}}}]}})
}

fn stateful(name: &str) -> Value {
    owned_by("StatefulSet", name)
}

fn pending() -> Value {
    json!({"spec": {"nodeName": null}, "status": {"conditions": null}})
}

fn preferring(host: &str) -> Value {
    let term = json!({"weight": 100, "preference": {"matchExpressions": [{"key": "host", "operator": "In", "values": [host]}]}});
    at("spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution", [term])
}

/// A strict constraint with a skew of 1.
fn evenly(app: &str, key: &str) -> Value {
    let constraint = json!({"maxSkew": 1, "topologyKey": key, "whenUnsatisfiable": "DoNotSchedule"});
    at("spec.topologySpreadConstraints", [constraint.with(at("labelSelector.matchLabels.app", app))])
}

/// `rule` is `podAffinity` or `podAntiAffinity`, by host.
fn requiring(rule: &str, app: &str) -> Value {
    let term = json!({"topologyKey": "host", "labelSelector": {"matchLabels": {"app": app}}});
    at(&format!("spec.affinity.{rule}.requiredDuringSchedulingIgnoredDuringExecution"), [term])
}

fn claiming(claim: &str) -> Value {
    at("spec.volumes", [json!({"name": "data", "persistentVolumeClaim": {"claimName": claim}})])
}

/// A claim and its volume, which every node reaches.
fn bound_claim(name: &str, mode: &str) -> [Value; 2] {
    let claim = json!({"spec": {"volumeName": format!("{name}-disk"), "accessModes": [mode]}});
    [
        namespaced("PersistentVolumeClaim", name, claim).with(annotated("pv.kubernetes.io/bind-completed", "yes")),
        object("PersistentVolume", &format!("{name}-disk"), usual()),
    ]
}

/// The plan as `name Reason[ from → to]`, without the pods that are kept as the newest.
fn moves(flags: &'static str, objects: &Objects) -> String {
    moves_in(&decide(flags, objects))
}

fn moves_in(decisions: &[Decision]) -> String {
    let one = |decision: &Decision| {
        let arrow = rows(decision)[0].split('|').nth(4).unwrap().to_owned();
        format!("{} {} {arrow}", decision.subject.meta().name, reason(decision)).trim_end().to_owned()
    };
    Vec::from_iter(decisions.iter().filter(|decision| reason(decision) != "Newest").map(one)).join(", ")
}

fn message(flags: &'static str, objects: &Objects) -> String {
    decide(flags, objects)[0].message.to_string()
}

fn try_decide(flags: &'static str, objects: &Objects) -> anyhow::Result<Planned> {
    let (pass, given) = spread(flags);
    try_plan(&pass, &objects.0, given)
}

fn decide(flags: &'static str, objects: &Objects) -> Vec<Decision> {
    try_decide(flags, objects).unwrap().decisions
}

fn warnings(flags: &'static str, objects: &Objects) -> Vec<String> {
    try_decide(flags, objects).unwrap().warnings
}

/// The whole plan, as `name Reason, name Reason`.
fn judged(flags: &'static str, objects: &Objects) -> String {
    reasons(&decide(flags, objects)).join(", ")
}

/// The first decision's reason, or `none`.
fn first_reason(flags: &'static str, objects: &Objects) -> &'static str {
    decide(flags, objects).first().map_or("none", reason)
}

fn facts(flags: &'static str, objects: &Objects, name: &str) -> Value {
    decision_on(&decide(flags, objects), name)["facts"].clone()
}

fn explanation(flags: &'static str, objects: &Objects, about: &str) -> String {
    let (pass, given) = spread(flags);
    explained(&pass, &objects.0, given, about)
}

/// Each read as `resource[ in NAMESPACE][ labelled SELECTOR]`, sorted.
fn reads(flags: &'static str, objects: &Objects) -> Vec<String> {
    let (pass, given) = spread(flags);
    let (namespace, selector) = (given.namespace.map(Into::into), given.selector.parse().unwrap());
    let snapshot = snapshot(&pass, &Scope { namespace, selector, ..Scope::default() }, &objects.0).unwrap();
    let mut reads = Vec::new();
    for (query, _) in snapshot.answers() {
        let namespace = query.namespace.map(|namespace| format!(" in {namespace}")).unwrap_or_default();
        let labels = if query.labels.is_empty() { String::new() } else { format!(" labelled {}", query.labels) };
        reads.push(format!("{}{namespace}{labels}", query.kind.plural));
    }
    reads.sort();
    reads
}

/// Each declared permission as `verb resource[ NAME] (Reach)`.
fn permissions(flags: &'static str) -> std::collections::BTreeSet<String> {
    let mut lines = std::collections::BTreeSet::new();
    for access in spread(flags).0.access().into_iter().filter(|access| !access.is_beyond_roles) {
        let name = access.name.map(|name| format!(" {name}")).unwrap_or_default();
        let (resource, reach) = (access.role_resource(), access.reach);
        lines.extend(access.verbs.iter().map(|verb| format!("{verb} {resource}{name} ({reach:?})")));
    }
    lines
}

/// The Event that a pass with these flags stored for its eviction of `shop/web-1`, some seconds ago.
fn past_eviction(flags: &'static str, seconds: i64) -> Value {
    let decision = decide(flags, &pair()).remove(0);
    let mut action: Action = decision.actions[0].clone();
    action.result = Some(ActionResult::Applied);
    let (key, value) = spread(flags).0.events(&decision, &action).remove(0).label.unwrap();
    let rest = json!({"metadata": {"labels": {key: value}}, "lastTimestamp": ago(seconds)});
    namespaced("Event", &format!("event-{seconds}"), rest)
}

/// The plan once its first decision's eviction has ended with `result`.
fn closed(flags: &'static str, objects: &Objects, result: ActionResult) -> Vec<Decision> {
    let mut decisions = decide(flags, objects);
    decisions[0].actions[0].result = Some(result);
    spread(flags).0.close(&mut decisions, now());
    decisions
}
