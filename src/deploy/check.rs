//! Asks a server whether it serves a pass's kinds, and whether the caller has its permissions.

use std::collections::BTreeSet;

use anyhow::Result;
use futures::future::try_join_all;
use http::Method;
use serde_json::json;

use crate::client::{Api, Failure, Request, Url};
use crate::model::Kind;
use crate::plan::{Finding, Permission, Review};
use crate::source::cluster;

pub async fn examine(api: &Api, pass: &'static str, mut permissions: Vec<Permission>) -> Result<Finding> {
    let explain = |failure: Failure| api.explain(&failure, &format!("check {pass}"), None);
    let kinds: BTreeSet<&'static Kind> = permissions.iter().map(|permission| permission.kind).collect();
    let discover = async |kind: &&'static Kind| match cluster::discover(api, kind).await {
        // An aggregated API whose server is down.
        Err(failure) if failure.code() == Some(503) && !kind.platform.is_empty() => Ok(None),
        found => found,
    };
    let discovered = try_join_all(kinds.iter().map(discover)).await.map_err(explain)?;
    let mut unserved: Vec<&Kind> = Vec::new();
    for (kind, found) in kinds.into_iter().zip(discovered) {
        match found {
            Some(found) => respell(&mut permissions, kind, found.plural),
            None => unserved.push(kind),
        }
    }
    let is_required =
        |kind: &&Kind| permissions.iter().any(|permission| permission.kind == *kind && !permission.optional);
    let lacking: Vec<&Kind> = unserved.iter().copied().filter(is_required).collect();

    permissions.retain(|permission| !permission.optional || !unserved.contains(&permission.kind));
    let allowed =
        try_join_all(permissions.iter().map(|permission| is_allowed(api, permission))).await.map_err(explain)?;
    let missing: Vec<Permission> = permissions
        .into_iter()
        .zip(allowed)
        .filter(|(_, allowed)| !allowed)
        .map(|(permission, _)| permission)
        .collect();
    Ok(Finding {
        pass,
        ready: lacking.is_empty() && missing.iter().all(|permission| permission.situational),
        not_served: lacking.iter().map(|kind| kind.resource()).collect(),
        needs: lacking.first().map_or("", |kind| kind.platform),
        missing_permissions: missing,
        members: None,
        review: Review::default(),
    })
}

/// For a resource that the user named, the pass could only guess the plural.
fn respell(permissions: &mut [Permission], kind: &Kind, plural: &str) {
    for permission in permissions.iter_mut().filter(|permission| permission.kind == kind) {
        let end = permission.resource.find('/').unwrap_or(permission.resource.len());
        permission.resource.replace_range(..end, plural);
    }
}

async fn is_allowed(api: &Api, permission: &Permission) -> Result<bool, Failure> {
    let (resource, subresource) = permission.resource.split_once('/').unwrap_or((&permission.resource, ""));
    let Permission { namespace, group, name, verb, .. } = permission;
    let attributes = json!({"namespace": namespace, "group": group, "resource": resource, "subresource": subresource, "name": name, "verb": verb});
    let review = json!({"apiVersion": "authorization.k8s.io/v1", "kind": "SelfSubjectAccessReview", "spec": {"resourceAttributes": attributes}});
    let url = Url::group("authorization.k8s.io", "v1").segment("selfsubjectaccessreviews");
    Ok(api.call(&Request::write(Method::POST, url, &review)).await?["status"]["allowed"] == true)
}
