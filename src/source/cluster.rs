//! Answers reads from an API server. Every read is consistent: none asks for cached data.

use serde_json::Value;

use super::list::{self, Encoding};
use super::protobuf;
use crate::client::{Api, Failure, Request, Retries, Url};
use crate::model::node::NAMESPACE;
use crate::model::{Kind, Text};
use crate::plan::{Listing, Query, Reads};

pub async fn answer(api: &Api, query: &Query, reads: &Reads) -> Result<Listing, Failure> {
    let Some(kind) = resolve(api, query.kind).await? else { return Ok(Listing::Unserved) };
    let namespace = query.namespace.unwrap_or_default();
    if let Some(name) = query.name_to_get() {
        let found = get(api, kind, namespace, &name).await?;
        let objects = found.iter().map(|object| list::decode_json(kind, object.to_string().as_bytes()));
        return Ok(Listing::of(kind, objects.collect::<Result<Vec<_>, _>>()?));
    }
    let encoding = protobuf::decoder_for(kind, &reads.fields).map_or(Encoding::Json, Encoding::Protobuf);
    let fields = query.name.map(|name| by_name(&name)).or_else(|| reads.field_selectors.get(query.kind).cloned());
    let url = Url::collection(kind, &namespace)
        .param("labelSelector", &query.labels)
        .param("fieldSelector", &fields.unwrap_or_default());
    match list::read(api, kind, &url, encoding, reads.sieves.get(&(query.member, query.kind))).await {
        Ok(objects) => Ok(Listing::Found(kind, objects.into())),
        Err(failure) if query.member.is_empty() && is_for_lack_of(api, kind, &failure).await => Ok(Listing::Unserved),
        Err(failure) => Err(failure),
    }
}

/// A field selector. RBAC takes a list with it for a request of that name.
fn by_name(name: &str) -> String {
    format!("metadata.name={}", name.replace('\\', "\\\\").replace(',', "\\,").replace('=', "\\="))
}

/// Whether a list failed because the server has no such kind. The server authorizes a request before
/// it looks for the kind, and a proxy or a server that is starting says 404 of anything, so only
/// discovery's own word counts: a quota that cannot be listed must never pass for no quota.
async fn is_for_lack_of(api: &Api, kind: &Kind, failure: &Failure) -> bool {
    matches!(failure.code(), Some(403 | 404))
        && !kind.group.is_empty()
        && is_in_discovery(api, kind).await == Some(false)
}

/// In any version of its group. `None` if discovery gives no clear answer.
async fn is_in_discovery(api: &Api, kind: &Kind) -> Option<bool> {
    let entries = async |url: Url, list: &str| api.call(&Request::get(url)).await.ok()?[list].as_array().cloned();
    let groups = entries(Url::default().segment("apis"), "groups").await.filter(|groups| !groups.is_empty())?;
    let Some(group) = groups.iter().find(|group| group["name"] == kind.group) else { return Some(false) };
    for version in group["versions"].as_array()? {
        let resources = entries(Url::group(kind.group, version["version"].as_str()?), "resources").await?;
        if resources.iter().any(|resource| resource["name"] == kind.plural) {
            return Some(true);
        }
    }
    Some(false)
}

/// `None` if the server does not say. No answer depends on it.
pub async fn version(api: &Api) -> Option<Text> {
    let version = api.call_once(&Request::get(Url::default().segment("version"))).await.ok()?;
    // Providers write `34+`.
    let number = |field: &str| version[field].as_str()?.trim_end_matches('+').parse::<u32>().ok();
    Some(format!("{}.{}", number("major")?, number("minor")?).into())
}

/// Whether the server says so. Being forbidden to ask, or any other failure, is no such word.
pub async fn lacks_namespace(api: &Api, name: &str) -> bool {
    let answer = api.call_once(&Request::get(Url::collection(&NAMESPACE, "").segment(name))).await;
    matches!(answer, Err(Failure::Status(status)) if status.code == 404 && status.details["name"] == name)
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
    let request = Request::get(Url::collection(kind, &namespace).param("fieldSelector", &by_name(name)));
    let items = match Retries::run(|| async { list::split_json(&api.send(&request).await?.bytes().await?) }).await {
        Err(failure) if is_for_lack_of(api, kind, &failure).await => return Ok(None),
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
