//! The kinds that tests store, and minimal definitions for those that Kubernetes lacks.

use serde_json::{Value, json};

pub struct Kind {
    pub api_version: &'static str,
    pub name: &'static str,
    pub plural: &'static str,
    pub namespaced: bool,
}

const fn kind(api_version: &'static str, name: &'static str, plural: &'static str, namespaced: bool) -> Kind {
    Kind { api_version, name, plural, namespaced }
}

const GARDENER: &str = "core.gardener.cloud/v1beta1";
const NETCON: &str = "netcon.janog.gr.jp/v1alpha1";
const AAQ: &str = "aaq.kubevirt.io/v1alpha1";

pub const BUILT_IN: &[Kind] = &[
    kind("v1", "Pod", "pods", true),
    kind("v1", "Node", "nodes", false),
    kind("v1", "Namespace", "namespaces", false),
    kind("v1", "Event", "events", true),
    kind("v1", "ConfigMap", "configmaps", true),
    kind("v1", "Secret", "secrets", true),
    kind("v1", "ServiceAccount", "serviceaccounts", true),
    kind("v1", "PersistentVolumeClaim", "persistentvolumeclaims", true),
    kind("v1", "PersistentVolume", "persistentvolumes", false),
    kind("apps/v1", "DaemonSet", "daemonsets", true),
    kind("apps/v1", "Deployment", "deployments", true),
    kind("apps/v1", "ReplicaSet", "replicasets", true),
    kind("apps/v1", "StatefulSet", "statefulsets", true),
    kind("batch/v1", "Job", "jobs", true),
    kind("batch/v1", "CronJob", "cronjobs", true),
    kind("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets", true),
    kind("coordination.k8s.io/v1", "Lease", "leases", true),
];

/// Defined by `manifests/gate-standalone/crds.yaml`.
pub const STANDALONE: &[Kind] = &[
    kind(AAQ, "ApplicationAwareResourceQuota", "applicationawareresourcequotas", true),
    kind(AAQ, "ApplicationAwareClusterResourceQuota", "applicationawareclusterresourcequotas", false),
    kind(AAQ, "AAQJobQueueConfig", "aaqjobqueueconfigs", true),
];

pub const STAND_INS: &[Kind] = &[
    kind(AAQ, "AAQ", "aaqs", false),
    kind("work.karmada.io/v1alpha2", "ResourceBinding", "resourcebindings", true),
    kind("cluster.karmada.io/v1alpha1", "Cluster", "clusters", false),
    kind("operator.openshift.io/v1", "Console", "consoles", false),
    kind(GARDENER, "Shoot", "shoots", true),
    kind(GARDENER, "Seed", "seeds", false),
    kind(GARDENER, "Project", "projects", false),
    kind(GARDENER, "CloudProfile", "cloudprofiles", false),
    kind(NETCON, "Problem", "problems", true),
    kind(NETCON, "ProblemEnvironment", "problemenvironments", true),
    kind(NETCON, "Worker", "workers", false),
];

pub fn all() -> impl Iterator<Item = &'static Kind> {
    BUILT_IN.iter().chain(STANDALONE).chain(STAND_INS)
}

pub fn named(name: &str) -> &'static Kind {
    all().find(|kind| kind.name == name).unwrap_or_else(|| panic!("the tests know no kind {name}"))
}

impl Kind {
    fn group(&self) -> &str {
        self.api_version.rsplit_once('/').map_or("", |(group, _)| group)
    }

    /// `path` is empty, a name, `namespace/` or `namespace/name`.
    pub fn url(&self, path: &str) -> String {
        let root = if self.group().is_empty() { "api" } else { "apis" };
        let (scope, name) = path
            .split_once('/')
            .map_or((String::new(), path), |(namespace, name)| (format!("/namespaces/{namespace}"), name));
        format!("/{root}/{}{scope}/{}/{name}", self.api_version, self.plural).trim_end_matches('/').to_owned()
    }

    /// Where kube-apiserver keeps these objects in etcd.
    pub fn storage_prefix(&self) -> String {
        match self.name {
            "Node" => "/registry/minions/".to_owned(),
            name if BUILT_IN.iter().any(|kind| kind.name == name) => format!("/registry/{}/", self.plural),
            _ => format!("/registry/{}/{}/", self.group(), self.plural),
        }
    }

    /// Accepts any fields, and has a status subresource.
    pub fn definition(&self) -> Value {
        let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
        let version = self.api_version.rsplit('/').next();
        json!({
            "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("{}.{}", self.plural, self.group())},
            "spec": {
                "group": self.group(),
                "scope": if self.namespaced { "Namespaced" } else { "Cluster" },
                "names": {"kind": self.name, "plural": self.plural},
                "versions": [{"name": version, "served": true, "storage": true, "subresources": {"status": {}}, "schema": schema}],
            },
        })
    }
}
