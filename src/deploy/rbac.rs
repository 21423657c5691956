//! A ServiceAccount with roles that grant exactly a list of permissions.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::metadata;
use crate::model::Text;
use crate::plan::Permission;

const GROUP: &str = "rbac.authorization.k8s.io";

pub fn objects(name: &str, home: Text, permissions: &[Permission]) -> Vec<Value> {
    let mut objects =
        vec![json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata(name, Some(&home), name)})];
    for same_place in permissions.chunk_by(|a, b| a.namespace == b.namespace) {
        let namespace = same_place[0].namespace;
        let kind = if namespace.is_some() { "Role" } else { "ClusterRole" };
        // Outside its own namespace, the name must not collide with another installation's.
        let role = if namespace == Some(home) { name.to_owned() } else { format!("{home}:{name}") };
        let (api_version, metadata) = (format!("{GROUP}/v1"), metadata(&role, namespace.as_deref(), name));
        objects
            .push(json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "rules": rules(same_place)}));
        objects.push(json!({
            "apiVersion": api_version,
            "kind": format!("{kind}Binding"),
            "metadata": metadata,
            "roleRef": {"apiGroup": GROUP, "kind": kind, "name": role},
            "subjects": [{"kind": "ServiceAccount", "name": name, "namespace": home}],
        }));
    }
    objects
}

/// An API group, an object's name if the rule is limited to one, and verbs.
type RuleKey<'a> = (&'a str, Option<&'a String>, BTreeSet<&'a str>);

/// One rule for the resources of a group that share their verbs.
fn rules(permissions: &[Permission]) -> Vec<Value> {
    let mut resources: BTreeMap<RuleKey<'_>, Vec<&str>> = BTreeMap::new();
    for same in permissions.chunk_by(|a, b| (a.group, &a.resource, &a.name) == (b.group, &b.resource, &b.name)) {
        let verbs = same.iter().map(|permission| permission.verb).collect();
        resources.entry((same[0].group, same[0].name.as_ref(), verbs)).or_default().push(&same[0].resource);
    }
    let rule = |((group, name, verbs), resources): (RuleKey<'_>, Vec<&str>)| {
        let mut rule = json!({"apiGroups": [group], "resources": resources, "verbs": verbs});
        if let Some(name) = name {
            rule["resourceNames"] = json!([name]);
        }
        rule
    };
    resources.into_iter().map(rule).collect()
}
