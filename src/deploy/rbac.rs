//! A ServiceAccount with roles that grant exactly a list of permissions.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::metadata;
use crate::client::Identity;
use crate::model::Text;
use crate::plan::Permission;

const GROUP: &str = "rbac.authorization.k8s.io";
/// As whom the cluster proxy logs in to a member.
const IMPERSONATOR: (&str, &str) = ("karmada-cluster", "karmada-impersonator");

pub fn objects(name: &str, home: Text, permissions: &[Permission]) -> Vec<Value> {
    let mut objects =
        vec![json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata(name, Some(&home), name)})];
    for same_place in permissions.chunk_by(|a, b| a.namespace == b.namespace) {
        let namespace = same_place[0].namespace;
        // Outside its own namespace, the name must not collide with another installation's.
        let role = if namespace == Some(home) { name.to_owned() } else { format!("{home}:{name}") };
        objects.extend(grant(&role, namespace, name, rules(same_place), account((&home, name))));
    }
    objects
}

/// For the identity that the job impersonates. The colons keep these roles from replacing any of that identity's own.
pub fn impersonated_objects(name: &str, home: Text, identity: &Identity, permissions: &[Permission]) -> Vec<Value> {
    let user = || json!({"apiGroup": GROUP, "kind": "User", "name": identity.user});
    let (role, subject) = (format!("{home}:{name}:as"), identity.service_account().map_or_else(user, account));
    let places = permissions.chunk_by(|a, b| a.namespace == b.namespace);
    places.flat_map(|same| grant(&role, same[0].namespace, name, rules(same), subject.clone())).collect()
}

/// For each member cluster that the ServiceAccount reads through Karmada's cluster proxy.
///
/// The proxy impersonates the caller with its groups. Karmada itself lets it impersonate only the subjects that hold
/// `clusters/proxy`, and making those groups such subjects would open the proxy to every ServiceAccount.
pub fn member_objects(name: &str, home: Text, permissions: &[Permission]) -> Vec<Value> {
    let groups = ["system:serviceaccounts".to_owned(), format!("system:serviceaccounts:{home}")];
    let impersonate =
        json!({"apiGroups": [""], "resources": ["groups"], "resourceNames": groups, "verbs": ["impersonate"]});
    let reading = grant(&format!("{home}:{name}:member"), None, name, rules(permissions), account((&home, name)));
    let proxying = grant(&format!("{home}:{name}:impersonator"), None, name, vec![impersonate], account(IMPERSONATOR));
    [reading, proxying].concat()
}

fn account((namespace, name): (&str, &str)) -> Value {
    json!({"kind": "ServiceAccount", "name": name, "namespace": namespace})
}

/// A role, and its binding to a subject.
fn grant(role: &str, namespace: Option<Text>, instance: &str, rules: Vec<Value>, subject: Value) -> [Value; 2] {
    let kind = if namespace.is_some() { "Role" } else { "ClusterRole" };
    let (api_version, metadata) = (format!("{GROUP}/v1"), metadata(role, namespace.as_deref(), instance));
    [
        json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "rules": rules}),
        json!({
            "apiVersion": api_version,
            "kind": format!("{kind}Binding"),
            "metadata": metadata,
            "roleRef": {"apiGroup": GROUP, "kind": kind, "name": role},
            "subjects": [subject],
        }),
    ]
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
