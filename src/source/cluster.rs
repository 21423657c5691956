//! Answers reads from an API server. Every read is consistent: none asks for cached data.

use serde_json::Value;

use super::list::{self, Encoding};
use super::protobuf;
use crate::client::{Api, Failure, Request, Retries, Url};
use crate::model::{Kind, Text};
use crate::plan::{Listing, Query, Reads};

pub async fn answer(api: &Api, query: &Query, reads: &Reads) -> Result<Listing, Failure> {
    let Some(kind) = resolve(api, query.kind).await? else { return Ok(Listing::Unserved) };
    let namespace = query.namespace.unwrap_or_default();
    if let Some(name) = query.name {
        let found = get(api, kind, namespace, &name).await?;
        let objects = found.iter().map(|object| list::decode_json(kind, object.to_string().as_bytes()));
        return Ok(Listing::Found(kind, objects.collect::<Result<_, _>>()?));
    }
    let encoding = protobuf::decoder_for(kind, &reads.fields).map_or(Encoding::Json, Encoding::Protobuf);
    let url = Url::collection(kind, &namespace).param("labelSelector", &query.labels);
    match list::read(api, kind, &url, encoding, reads.sieves.get(&(query.member, query.kind))).await {
        Ok(objects) => Ok(Listing::Found(kind, objects.into())),
        Err(failure) if failure.code() == Some(404) && query.member.is_empty() => Ok(Listing::Unserved),
        Err(failure)
            if failure.code() == Some(403) && query.member.is_empty() && is_surely_unserved(api, kind).await =>
        {
            Ok(Listing::Unserved)
        }
        Err(failure) => Err(failure),
    }
}

/// The server authorizes a request before it looks for the kind, so a 403 may hide that there is
/// none. Only discovery's own word counts: a forbidden quota must never pass for no quota.
async fn is_surely_unserved(api: &Api, kind: &'static Kind) -> bool {
    let lacks = async |url: Url, list: &str, name: &str| {
        let found = api.call_once(&Request::get(url)).await.unwrap_or_default();
        found[list]
            .as_array()
            .is_some_and(|entries| !entries.is_empty() && entries.iter().all(|entry| entry["name"] != name))
    };
    !kind.group.is_empty()
        && (lacks(Url::default().segment("apis"), "groups", kind.group).await
            || lacks(Url::group(kind.group, kind.version), "resources", kind.plural).await)
}

async fn unless_missing(api: &Api, url: Url) -> Result<Option<Value>, Failure> {
    match api.call(&Request::get(url)).await {
        Err(failure) if failure.code() == Some(404) => Ok(None),
        other => other.map(Some),
    }
}

async fn get(api: &Api, kind: &Kind, namespace: Text, name: &str) -> Result<Option<Value>, Failure> {
    unless_missing(api, Url::collection(kind, &namespace).segment(name)).await
}

/// One whole object, by whichever of `get` and `list` the pass has declared.
pub async fn fetch(
    api: &Api,
    kind: &'static Kind,
    namespace: Text,
    name: &str,
    may_list: bool,
) -> Result<Option<Value>, Failure> {
    let Some(kind) = resolve(api, kind).await? else { return Ok(None) };
    if !may_list {
        return get(api, kind, namespace, name).await;
    }
    let escaped = name.replace('\\', "\\\\").replace(',', "\\,").replace('=', "\\=");
    let request =
        Request::get(Url::collection(kind, &namespace).param("fieldSelector", &format!("metadata.name={escaped}")));
    let items = match Retries::run(|| async { list::split_json(&api.send(&request).await?.bytes().await?) }).await {
        Err(failure) if failure.code() == Some(404) => return Ok(None),
        other => other?.0,
    };
    Ok(items
        .iter()
        .filter_map(|item| serde_json::from_slice::<Value>(item).ok())
        .find(|item| item["metadata"]["name"] == name))
}

/// Looks a resource up in discovery; `None` if the server lacks it.
pub async fn discover(api: &Api, kind: &'static Kind) -> Result<Option<&'static Kind>, Failure> {
    let mut versions = vec![kind.version.to_owned()];
    if !kind.is_resolved() {
        let group = unless_missing(api, Url::group(kind.group, "")).await?.unwrap_or_default();
        let listed = group["versions"].as_array().into_iter().flatten();
        let preferred_first = std::iter::once(&group["preferredVersion"]).chain(listed);
        versions = preferred_first.filter_map(|entry| Some(entry["version"].as_str()?.to_owned())).collect();
        versions.dedup();
    }
    for version in versions {
        let served = unless_missing(api, Url::group(kind.group, &version)).await?.unwrap_or_default();
        for resource in served["resources"].as_array().into_iter().flatten() {
            let [plural, singular, name] =
                ["name", "singularName", "kind"].map(|field| resource[field].as_str().unwrap_or_default());
            let is_named = [plural, singular, &name.to_lowercase()].contains(&kind.plural);
            if is_named && !plural.contains('/') && resource["namespaced"] == kind.namespaced {
                return Ok(Some(kind.resolved(&version, name, plural)));
            }
        }
    }
    Ok(None)
}

async fn resolve(api: &Api, kind: &'static Kind) -> Result<Option<&'static Kind>, Failure> {
    if kind.is_resolved() { Ok(Some(kind)) } else { discover(api, kind).await }
}
