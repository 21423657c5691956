//! A CronJob whose pod meets the restricted Pod Security profile.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::Serialize;
use serde_json::{Value, json};

use super::{labels, metadata};
use crate::model::Text;
use crate::model::quantity::{Quantities, Quantity};
use crate::plan::Baggage;

pub const KUBECONFIG_FOLDER: &str = "/etc/kubectl-sched";
pub const KUBECONFIG_PATH: &str = "/etc/kubectl-sched/kubeconfig";
pub const BAGGAGE_FOLDER: &str = "/etc/kubectl-sched-rules";
/// Beyond the pass's own deadline: pulling the image, finishing writes, reporting.
pub const DEADLINE_MARGIN_SECONDS: u64 = 60;
/// See `docs/performance.md`: about twice the peak on the largest supported cluster.
const MEMORY_LIMIT: &str = "208Mi";
/// What the passes that do not model the scheduler need there.
const MEMORY_REQUEST: &str = "72Mi";
const CPU_REQUEST: &str = "100m";

/// What the cluster asks of the pods that it runs.
pub struct Hosting {
    pub pull_secrets: Vec<String>,
    pub resources: Resources,
    pub node_selector: BTreeMap<String, String>,
    pub tolerations: Vec<Value>,
}

#[derive(Serialize)]
pub struct Resources {
    limits: BTreeMap<Text, Quantity>,
    requests: BTreeMap<Text, Quantity>,
}

impl Resources {
    /// A default gives way where it would put a request above its limit.
    pub fn over_defaults(requests: &Quantities, limits: &Quantities) -> Result<Self> {
        let completed = |defaults: &[(&str, &str)], given: &Quantities| {
            let defaults = defaults.iter().map(|(name, amount)| (Text::from(*name), Quantity((*amount).into())));
            BTreeMap::from_iter(defaults.chain(given.iter().cloned()))
        };
        let mut all = Self {
            requests: completed(&[("cpu", CPU_REQUEST), ("memory", MEMORY_REQUEST)], requests),
            limits: completed(&[("memory", MEMORY_LIMIT)], limits),
        };
        for (name, limit) in &mut all.limits {
            let Some(request) = all.requests.get_mut(name) else { continue };
            match (requests.get(name), limits.get(name)) {
                _ if request.amount()? <= limit.amount()? => {}
                (Some(_), Some(_)) => bail!("the request for {name} is above its limit"),
                (Some(_), None) => *limit = *request,
                (None, _) => *request = *limit,
            }
        }
        Ok(all)
    }
}

pub struct CronJob<'a> {
    pub name: &'a str,
    pub namespace: Text,
    pub schedule: &'a str,
    pub time_zone: Option<&'a str>,
    pub hosting: &'a Hosting,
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
        let mut object = json!({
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
        });
        if let Some(zone) = self.time_zone {
            object["spec"]["timeZone"] = zone.into();
        }
        object
    }

    fn pod_spec(&self) -> Value {
        let Hosting { pull_secrets, resources, node_selector, tolerations } = self.hosting;
        let mut spec = json!({
            "serviceAccountName": self.name,
            "automountServiceAccountToken": self.kubeconfig_secret.is_none(),
            "restartPolicy": "Never",
            "terminationGracePeriodSeconds": 30,
            // No user or group: the image names a numeric one, and OpenShift assigns its own.
            "securityContext": {"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}},
            "containers": [{
                "name": "kubectl-sched",
                "image": self.image,
                "args": self.args,
                "terminationMessagePolicy": "FallbackToLogsOnError",
                "resources": resources,
                "securityContext": {"allowPrivilegeEscalation": false, "readOnlyRootFilesystem": true, "capabilities": {"drop": ["ALL"]}},
            }],
        });
        if !pull_secrets.is_empty() {
            spec["imagePullSecrets"] = pull_secrets.iter().map(|name| json!({"name": name})).collect();
        }
        if !node_selector.is_empty() {
            spec["nodeSelector"] = json!(node_selector);
        }
        if !tolerations.is_empty() {
            spec["tolerations"] = json!(tolerations);
        }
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
