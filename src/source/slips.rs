//! Tells a misspelt kind or API group from that of an object which is simply not read.

use strsim::osa_distance;

use crate::model::Kind;

/// Real kinds such as `PodMetrics` and `NodeMetrics` are two letters apart, so only longer names may be.
const LONG_NAME: usize = 12;

/// The kind that was probably meant by an `apiVersion` and a `kind` which name none of `kinds`.
pub fn meant(kinds: &[&'static Kind], api_version: &str, name: &str) -> Option<&'static Kind> {
    let group = api_version.split_once('/').map_or("", |(group, _)| group);
    let meant = kinds.iter().filter_map(|kind| {
        let most = if kind.name.len() < LONG_NAME { 1 } else { 2 };
        let distance = slips(name, kind.name, most).or_else(|| slips(name, kind.plural, 0))?;
        // A custom resource's group has a dot, so without one no other kind of that name can be meant.
        let is_own_group = !group.contains('.')
            || slips(group, kind.group, 2).is_some()
            || group.strip_suffix(".k8s.io") == Some(kind.group)
            || kind.group.ends_with(&format!(".{group}"));
        is_own_group.then_some((distance, *kind))
    });
    meant.min().map(|(_, kind)| kind)
}

/// The letters to change, in any case, if those are few.
fn slips(given: &str, known: &str, most: usize) -> Option<usize> {
    let distance = || osa_distance(&given.to_lowercase(), &known.to_lowercase());
    (given.len().abs_diff(known.len()) <= most).then(distance).filter(|distance| *distance <= most)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::budget::BUDGET;
    use crate::model::node::NODE;
    use crate::model::pod::POD;
    use crate::model::storage::STORAGE_CLASS;
    use crate::model::workload::{DEPLOYMENT, JOB, STATEFUL_SET};

    #[test]
    fn slips_are_told_from_other_kinds() {
        let kinds = [&*POD, &NODE, &JOB, &DEPLOYMENT, &STATEFUL_SET, &BUDGET, &STORAGE_CLASS];
        for (api_version, name, expected) in [
            ("v1", "pod", Some("Pod")),
            ("v1", "Pods", Some("Pod")),
            ("core/v1", "Pod", Some("Pod")),
            ("V1", "Ndoe", Some("Node")),
            ("v1", "Deployment", Some("Deployment")),
            ("app/v1", "Deploymnet", Some("Deployment")),
            ("policy/v1", "PodDisruptonBuget", Some("PodDisruptionBudget")),
            ("storage.k8.io/v1", "StorageClass", Some("StorageClass")),
            ("storage.k8s.io/v1", "storageclasses", Some("StorageClass")),
            ("policy.k8s.io/v1", "PodDisruptionBudget", Some("PodDisruptionBudget")),
            ("v1", "Service", None),
            ("rbac.authorization.k8s.io/v1", "Role", None),
            ("longhorn.io/v1beta2", "Node", None),
            ("apps.kruise.io/v1beta1", "StatefulSet", None),
            ("batch.volcano.sh/v1alpha1", "Job", None),
            ("batch/v1", "CronJob", None),
        ] {
            assert_eq!(meant(&kinds, api_version, name).map(|kind| kind.name), expected, "{api_version} {name}");
        }
        assert_eq!(meant(&[&NODE, &JOB], "v1", "Pod"), None);
    }
}
