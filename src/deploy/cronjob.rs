//! A CronJob whose pod meets the restricted Pod Security profile.

use std::time::Duration;

use serde_json::{Value, json};

use super::{labels, metadata};
use crate::model::Text;

const KUBECONFIG_FOLDER: &str = "/etc/kubectl-sched";
pub const KUBECONFIG_PATH: &str = "/etc/kubectl-sched/kubeconfig";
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
}

impl CronJob<'_> {
    pub fn object(&self) -> Value {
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
        if let Some(secret) = self.kubeconfig_secret {
            spec["volumes"] = json!([{"name": "kubeconfig", "secret": {"secretName": secret}}]);
            spec["containers"][0]["volumeMounts"] =
                json!([{"name": "kubeconfig", "mountPath": KUBECONFIG_FOLDER, "readOnly": true}]);
        }
        spec
    }
}
