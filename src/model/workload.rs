//! Deployments, ReplicaSets and StatefulSets, which all fit one slim type.

use super::selector::LabelSelector;
use super::template::TemplateDigest;
use super::{Labels, Meta, Typed, objects, slim};

/// Its digest is taken of the JSON form, which is slower to read than protobuf.
pub const TEMPLATE: &str = "spec.template";

pub static DEPLOYMENT: Typed<Workload> = workload("Deployment", "deployments").short(&["deploy"]);
pub static REPLICA_SET: Typed<Workload> = workload("ReplicaSet", "replicasets").short(&["rs"]);
pub static STATEFUL_SET: Typed<Workload> = workload("StatefulSet", "statefulsets").short(&["sts"]);

const fn workload(name: &'static str, plural: &'static str) -> Typed<Workload> {
    Typed::new("apps", "v1", name, plural).on_request(&[TEMPLATE])
}

slim! {
    pub struct Workload {
        metadata: Meta,
        spec: WorkloadSpec,
    }

    pub struct WorkloadSpec {
        replicas: Option<i32>,
        min_ready_seconds: i32,
        selector: Option<LabelSelector>,
        /// Only for a pass that requests [`TEMPLATE`].
        template: Option<TemplateDigest>,
    }
}

objects!(Workload);

impl Workload {
    pub fn selects(&self, labels: &Labels) -> bool {
        self.spec.selector.as_ref().is_some_and(|selector| selector.matches(labels))
    }
}
