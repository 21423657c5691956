//! What the API server makes of a pod before the scheduler sees it: defaults for all, and admission for a
//! *manifest*, a pod without a UID.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use crate::model::affinity::{PodTerm, PodTerms, Toleration, WeightedTerm};
use crate::model::node::{NOT_READY_TAINT, UNREACHABLE_TAINT};
use crate::model::pod::{Container, Pod, PodSpec, Port, Shape};
use crate::model::policy::{LIMIT_RANGE, PRIORITY_CLASS, RUNTIME_CLASS};
use crate::model::quantity::{Quantities, Quantity};
use crate::model::requests::{self, Side};
use crate::model::selector::includes;
use crate::model::{Labels, Shared, Text};
use crate::plan::Cluster;

const SYSTEM_PRIORITIES: [(&str, i32); 2] =
    [("system-cluster-critical", 2_000_000_000), ("system-node-critical", 2_000_001_000)];

pub struct Admission<'a> {
    cluster: Cluster<'a>,
    defaulted: RefCell<HashMap<Shared<Shape>, Shared<Shape>>>,
}

impl<'a> Admission<'a> {
    pub fn new(cluster: Cluster<'a>) -> Self {
        Self { cluster, defaulted: RefCell::default() }
    }

    /// The completed pod, and why it would be refused, if it would.
    pub fn admit(&self, pod: &Arc<Pod>) -> (Arc<Pod>, Option<Text>) {
        let given = &pod.spec.shape;
        let mut shape = self.defaulted.borrow_mut().entry(given.clone()).or_insert_with(|| defaulted(given)).clone();
        let mut refusal = None;
        if pod.metadata.uid.is_empty() {
            let mut admitted = Shape::clone(&shape);
            self.apply_limit_ranges(&mut admitted, pod.metadata.namespace);
            tolerate_failing_nodes(&mut admitted);
            let affinity = &mut admitted.affinity;
            for terms in [&mut affinity.pod_affinity, &mut affinity.pod_anti_affinity] {
                merge_label_keys(terms, &pod.metadata.labels);
            }
            let (priority, runtime) = (self.apply_priority(&mut admitted), self.apply_runtime_class(&mut admitted));
            (shape, refusal) = (admitted.into(), priority.and(runtime).err().map(Text::from));
        }
        if shape == *given {
            return (pod.clone(), refusal);
        }
        (Arc::new(Pod { spec: PodSpec { node_name: pod.spec.node_name, shape }, ..Pod::clone(pod) }), refusal)
    }

    fn apply_limit_ranges(&self, shape: &mut Shape, namespace: Text) {
        let mut defaults = Quantities::default();
        for range in self.cluster.within(&LIMIT_RANGE, namespace) {
            for item in range.spec.limits.iter().filter(|item| item.r#type == "Container") {
                defaults = defaults.or(&item.default_request).or(&item.default).or(&item.max).or(&item.min);
            }
        }
        edit_containers(shape, |container| container.resources.requests = container.resources.requests.or(&defaults));
    }

    fn apply_priority(&self, shape: &mut Shape) -> Result<(), String> {
        let name = shape.priority_class_name;
        if shape.priority.is_some() {
            return Ok(());
        }
        if let Some((_, value)) = SYSTEM_PRIORITIES.iter().find(|(known, _)| name == *known) {
            shape.priority = Some(*value);
            return Ok(());
        }
        let class = if name.is_empty() {
            self.cluster.all(&PRIORITY_CLASS).filter(|class| class.global_default).min_by_key(|class| class.value)
        } else {
            Some(self.cluster.get(&PRIORITY_CLASS, "", &name).ok_or(format!("its PriorityClass {name} is unknown"))?)
        };
        if let Some(class) = class {
            shape.priority = Some(class.value);
            if shape.preemption_policy.is_empty() {
                shape.preemption_policy = class.preemption_policy;
            }
        }
        Ok(())
    }

    fn apply_runtime_class(&self, shape: &mut Shape) -> Result<(), String> {
        let name = shape.runtime_class_name;
        if name.is_empty() {
            return Ok(());
        }
        let class = self.cluster.get(&RUNTIME_CLASS, "", &name).ok_or(format!("its RuntimeClass {name} is unknown"))?;
        shape.overhead = class.overhead.pod_fixed.or(&shape.overhead);
        shape.tolerations = shape.tolerations.iter().chain(class.scheduling.tolerations.iter()).cloned().collect();
        shape.node_selector = shape.node_selector.or(&class.scheduling.node_selector);
        if includes(&shape.node_selector, &class.scheduling.node_selector) {
            Ok(())
        } else {
            Err(format!("its node selector contradicts that of RuntimeClass {name}"))
        }
    }
}

fn edit_containers(shape: &mut Shape, edit: impl Fn(&mut Container)) {
    for list in [&mut shape.containers, &mut shape.init_containers] {
        let mut containers = list.to_vec();
        containers.iter_mut().for_each(&edit);
        *list = containers.into_iter().collect();
    }
}

/// As the server stores it: above all, with missing requests taken from the limits.
pub fn defaulted(given: &Shape) -> Shared<Shape> {
    let mut shape = given.clone();
    edit_containers(&mut shape, |container| {
        container.resources.requests = container.resources.requests.or(&container.resources.limits);
        if given.host_network {
            let on_host = |port: &Port| match port.host_port {
                0 => Port { host_port: port.container_port, ..port.clone() },
                _ => port.clone(),
            };
            container.ports = container.ports.iter().map(on_host).collect();
        }
    });
    if let Some(mut resources) = shape.resources.clone().filter(|resources| !resources.limits.is_empty()) {
        let pod = Pod { spec: shape.clone().into(), ..Pod::default() };
        // A bad quantity is reported when the requests are added up.
        let total = requests::of_containers(&pod, Side::Requests, |_, own| own.in_thousandths()).unwrap_or_default();
        let shared = total.iter().filter(|(name, _)| *name == "cpu" || *name == "memory");
        let of_containers = shared.map(|(name, amount)| (name, Quantity(amount.to_string().into()))).collect();
        resources.requests = resources.requests.or(&of_containers).or(&resources.limits);
        shape.resources = Some(resources);
    }
    shape.into()
}

fn tolerate_failing_nodes(shape: &mut Shape) {
    let mut tolerations = shape.tolerations.to_vec();
    for key in [NOT_READY_TAINT, UNREACHABLE_TAINT] {
        let speaks_of_it = |own: &Toleration| {
            (own.key.is_empty() || own.key == key) && (own.effect.is_empty() || own.effect == "NoExecute")
        };
        if !tolerations.iter().any(speaks_of_it) {
            tolerations.push(Toleration::of(key, "NoExecute"));
        }
    }
    shape.tolerations = tolerations.into_iter().collect();
}

fn merge_label_keys(terms: &mut PodTerms, labels: &Labels) {
    let merged = |term: &PodTerm| {
        let selector = term.label_selector.as_ref().map(|selector| {
            selector.narrowed(&term.match_label_keys, "In", labels).narrowed(&term.mismatch_label_keys, "NotIn", labels)
        });
        PodTerm { label_selector: selector, ..term.clone() }
    };
    let weighted = |term: &WeightedTerm| WeightedTerm { pod_affinity_term: merged(&term.pod_affinity_term), ..*term };
    terms.required = terms.required.iter().map(merged).collect();
    terms.preferred = terms.preferred.iter().map(weighted).collect();
}
