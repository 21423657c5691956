//! Deployments, ReplicaSets and StatefulSets, which all fit one slim type.

use super::selector::LabelSelector;
use super::template::TemplateDigest;
use super::{Labels, Meta, Typed, objects, slim};

pub static DEPLOYMENT: Typed<Workload> = Typed::new("apps", "v1", "Deployment", "deployments").short(&["deploy"]);
pub static REPLICA_SET: Typed<Workload> = Typed::new("apps", "v1", "ReplicaSet", "replicasets").short(&["rs"]);
pub static STATEFUL_SET: Typed<Workload> = Typed::new("apps", "v1", "StatefulSet", "statefulsets").short(&["sts"]);

slim! {
    pub struct Workload {
        metadata: Meta,
        spec: WorkloadSpec,
    }

    pub struct WorkloadSpec {
        replicas: Option<i32>,
        min_ready_seconds: i32,
        selector: Option<LabelSelector>,
        /// Known only when the workload was read as JSON.
        template: Option<TemplateDigest>,
    }
}

objects!(Workload);

impl Workload {
    pub fn selects(&self, labels: &Labels) -> bool {
        self.spec.selector.as_ref().is_some_and(|selector| selector.matches(labels))
    }
}
