//! A CronJob whose pod meets the restricted Pod Security profile.

use std::time::Duration;

use serde_json::{Value, json};

use super::{labels, metadata};
use crate::model::Text;
use crate::plan::Baggage;

const KUBECONFIG_FOLDER: &str = "/etc/kubectl-sched";
pub const KUBECONFIG_PATH: &str = "/etc/kubectl-sched/kubeconfig";
pub const BAGGAGE_FOLDER: &str = "/etc/kubectl-sched-rules";
/// The Containerfile's user.
const USER: u32 = 65532;
/// Beyond the pass's own deadline: pulling the image, finishing writes, reporting.
const DEADLINE_MARGIN_SECONDS: u64 = 60;
/// See `docs/performance.md`: about twice the peak on the largest supported cluster.
const MEMORY_LIMIT: &str = "256Mi";
const MEMORY_REQUEST: &str = "128Mi";

pub struct CronJob<'a> {
    pub name: &'a str,
    pub namespace: Text,
    pub schedule: &'a str,
    pub image: &'a str,
    pub args: &'a [String],
    pub timeout: Duration,
    pub kubeconfig_secret: Option<&'a str>,
    pub baggage: Option<&'a Baggage>,
}

impl CronJob<'_> {
    /// The CronJob comes last, after what its pod mounts.
    pub fn objects(&self) -> Vec<Value> {
        let config_map = |Baggage { file_name, text, .. }: &Baggage| {
            let metadata = metadata(self.name, Some(&self.namespace), self.name);
            json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {*file_name: text}})
        };
        self.baggage.map(config_map).into_iter().chain([self.object()]).collect()
    }

    fn object(&self) -> Value {
        json!({
            "apiVersion": "batch/v1",
            "kind": "CronJob",
            "metadata": metadata(self.name, Some(&self.namespace), self.name),
            "spec": {
                "schedule": self.schedule,
                "concurrencyPolicy": "Forbid",
                "startingDeadlineSeconds": 60,
                "successfulJobsHistoryLimit": 1,
                "failedJobsHistoryLimit": 3,
                "jobTemplate": {"spec": {
                    // A retry would multiply the change limit.
                    "backoffLimit": 0,
                    "activeDeadlineSeconds": self.timeout.as_secs().min(u32::MAX.into()) + DEADLINE_MARGIN_SECONDS,
                    "template": {"metadata": {"labels": labels(self.name)}, "spec": self.pod_spec()},
                }},
            },
        })
    }

    fn pod_spec(&self) -> Value {
        let mut spec = json!({
            "serviceAccountName": self.name,
            "automountServiceAccountToken": self.kubeconfig_secret.is_none(),
            "restartPolicy": "Never",
            "terminationGracePeriodSeconds": 30,
            "securityContext": {"runAsNonRoot": true, "runAsUser": USER, "runAsGroup": USER, "seccompProfile": {"type": "RuntimeDefault"}},
            "containers": [{
                "name": "kubectl-sched",
                "image": self.image,
                "args": self.args,
                "terminationMessagePolicy": "FallbackToLogsOnError",
                "resources": {"requests": {"cpu": "100m", "memory": MEMORY_REQUEST}, "limits": {"memory": MEMORY_LIMIT}},
                "securityContext": {"allowPrivilegeEscalation": false, "readOnlyRootFilesystem": true, "capabilities": {"drop": ["ALL"]}},
            }],
        });
        let (mut volumes, mut mounts) = (Vec::new(), Vec::new());
        if let Some(secret) = self.kubeconfig_secret {
            volumes.push(json!({"name": "kubeconfig", "secret": {"secretName": secret}}));
            mounts.push(json!({"name": "kubeconfig", "mountPath": KUBECONFIG_FOLDER, "readOnly": true}));
        }
        if self.baggage.is_some() {
            volumes.push(json!({"name": "rules", "configMap": {"name": self.name}}));
            mounts.push(json!({"name": "rules", "mountPath": BAGGAGE_FOLDER, "readOnly": true}));
        }
        if !volumes.is_empty() {
            spec["volumes"] = volumes.into();
            spec["containers"][0]["volumeMounts"] = mounts.into();
        }
        spec
    }
}
