//! KubeVirt's Application-Aware Quota: releases the gated pods that fit their quotas.

mod explain;
mod kinds;
mod kubevirt;
mod ledger;
mod locks;
mod machines;
mod meter;
mod queue;
mod reach;
mod status;
#[cfg(test)]
mod tests;
mod usage;
mod view;

use anyhow::Result;
use serde_json::{Value, json};

pub use self::kinds::Calculator;
use self::kinds::{AAQ, CLUSTER_QUOTA, LOCK, QUOTA};
use self::kubevirt::{KUBEVIRT, MIGRATION, VMI};
use self::queue::Queue;
use crate::model::event::EVENT;
use crate::model::node::NAMESPACE;
use crate::model::pod::{POD, Pod};
use crate::model::{Kind, Text};
use crate::plan::{
    Access, Explanation, Group, Pass, Planner, Query, Question, Reach, Reader, Scope, Snapshot, TableShape,
};

const UNDER_AAQ: &str = "under AAQ's webhook only its controller may lift the gate: try --as system:serviceaccount:AAQ_NAMESPACE:aaq-controller";

const SHARED_QUOTAS: &str = "locks and pods are read in every namespace that shares a cluster quota (a CronJob then needs \
                             --scope cluster); `kubectl sched check gate -A` lists missing permissions";

pub struct Gate {
    pub name: Text,
    pub strict_fifo: bool,
    pub calculator: Option<Calculator>,
}

impl Gate {
    fn holds(&self, pod: &Pod) -> bool {
        pod.spec.scheduling_gates.iter().any(|gate| gate.name == self.name)
    }
}

impl Reader for Gate {
    fn name(&self) -> &'static str {
        "gate"
    }

    fn access(&self) -> Vec<Access> {
        let shared = |kind: &'static Kind| Access::list(kind).reach(Reach::ScopeAndSharers);
        let mut optional = vec![
            shared(&LOCK).hint(SHARED_QUOTAS),
            Access::new(&LOCK, &["create"]),
            Access::patch(&LOCK, "status"),
            Access::list(&QUOTA),
            Access::patch(&QUOTA, "status"),
            Access::list(&CLUSTER_QUOTA),
            Access::patch(&CLUSTER_QUOTA, "status"),
            Access::list(&AAQ),
        ];
        if self.calculator != Some(Calculator::Ignore) {
            optional.extend([shared(&VMI).situational(), shared(&MIGRATION).situational()]);
        }
        if self.calculator.is_none_or(|chosen| chosen == Calculator::GuestEffectiveResources) {
            optional.push(Access::list(&KUBEVIRT).reach(Reach::Everywhere).situational());
        }
        let always = [
            shared(&POD),
            Access::new(&POD, &["patch"]).hint(UNDER_AAQ),
            Access::list(&NAMESPACE),
            Access::new(&EVENT, &["list", "create"]),
        ];
        always.into_iter().chain(optional.into_iter().map(Access::optional)).collect()
    }

    fn reads(&self, have: &Snapshot, scope: &Scope) -> Result<Vec<Query>> {
        reach::reads(have, scope, self.calculator)
    }

    fn selected_annotations(&self, snapshot: &Snapshot) -> Vec<Text> {
        let quotas = snapshot.cluster().all(&CLUSTER_QUOTA);
        quotas.flat_map(|quota| quota.spec.selector.annotations.to_vec()).map(|(key, _)| key).collect()
    }

    fn admit_added(&self, kind: &Kind, object: &mut Value) {
        if *kind != *POD {
            return;
        }
        if object["spec"]["nodeName"].as_str().is_none_or(str::is_empty) {
            let mut gates = object["spec"]["schedulingGates"].as_array().cloned().unwrap_or_default();
            gates.retain(|gate| gate["name"] != *self.name);
            gates.push(json!({"name": self.name}));
            json_patch::merge(object, &json!({"spec": {"schedulingGates": gates}}));
        }
        // The server takes a missing request from the limit, and GPUs are usually written that way.
        for list in ["/spec/containers", "/spec/initContainers"] {
            for container in object.pointer_mut(list).and_then(Value::as_array_mut).into_iter().flatten() {
                let mut defaulted = json!({"resources": {"requests": container["resources"]["limits"]}});
                json_patch::merge(&mut defaulted, container);
                *container = defaulted;
            }
        }
    }
}

impl Pass for Gate {
    fn decide(&self, snapshot: &Snapshot, planner: &mut Planner<'_>) -> Result<()> {
        let (cluster, scope) = (snapshot.cluster(), planner.scope);
        let mut queue = Queue::open(self, cluster, scope, planner.now)?;
        queue.decide(planner);
        if queue.settings.has_sidecar_evaluators {
            return Ok(());
        }
        let in_play =
            |namespace: Text| reach::is_selected(scope, namespace) && !reach::is_terminating(cluster, namespace);
        for account in &queue.ledger.accounts {
            let groups: Vec<Group> =
                account.namespaces.iter().copied().filter(|name| in_play(*name)).map(Group::whole).collect();
            if let Some(why) = &account.unknown {
                planner.errors.push(format!("the usage of {} is unknown: {why}", account.quota));
            } else if !groups.is_empty() {
                planner.push(status::decide(account).in_groups(groups));
            }
        }
        if snapshot.serves(&LOCK) {
            queue.locks.add_takes(&mut planner.decisions);
            queue.locks.clears(in_play).into_iter().for_each(|decision| planner.push(decision));
        } else {
            planner.warn(format!(
                "this cluster does not serve {}, so no lock keeps other passes from overspending a quota",
                LOCK.resource()
            ));
        }
        Ok(())
    }

    fn announces(&self) -> Option<&'static str> {
        Some("ExceedsQuota")
    }

    fn tables(&self) -> &'static [TableShape] {
        view::TABLES
    }

    fn explains(&self) -> Vec<&'static Kind> {
        vec![&POD, &QUOTA, &CLUSTER_QUOTA, &LOCK]
    }

    fn explain(&self, question: &Question<'_>) -> Result<Vec<Explanation>> {
        explain::explain(self, question)
    }
}
