//! Finds the policy in a file or a ConfigMap.

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;
use serde_saphyr::options::DuplicateKeyPolicy;

use crate::model::config_map::ConfigMap;
use crate::model::from_value;
use crate::model::words::some_of;
use crate::ops::rebalance::arguments::not_among;

/// Where the descheduler's own manifests keep it in a ConfigMap.
pub const KEY: &str = "policy.yaml";
const API_VERSION: &str = "descheduler/v1alpha2";
const KIND: &str = "DeschedulerPolicy";
/// As much as a ConfigMap holds.
const LARGEST_MIB: usize = 1;

/// The policy's text, its content, and warnings.
pub fn policy_in(text: &str) -> Result<(String, Value, Vec<String>)> {
    let mut warnings = Vec::new();
    let mut document = first_document(text, &mut warnings)?;
    let mut text = text.to_owned();
    if document["kind"] == "ConfigMap" {
        text = text_in(&from_value(document)?)?.to_owned();
        document = first_document(&text, &mut warnings).context("the ConfigMap's policy")?;
    }
    let word = |field: &str| document[field].as_str().map_or(document[field].to_string(), str::to_owned);
    if !document["kind"].is_null() && document["kind"] != KIND {
        bail!(not_among("kind", &word("kind"), &[KIND]));
    }
    ensure!(!document["apiVersion"].is_null(), "apiVersion: it is missing; add {API_VERSION}");
    ensure!(
        document["apiVersion"] == API_VERSION,
        "apiVersion: only {API_VERSION} is read, not {:?}",
        word("apiVersion")
    );
    Ok((text, document, warnings))
}

pub fn text_in(map: &ConfigMap) -> Result<&str> {
    let only = map.data.values().next().filter(|_| map.data.len() == 1);
    let text = map.data.get(KEY).or(only).map(String::as_str);
    text.with_context(|| format!("data: the ConfigMap has no key {KEY}; its keys: {}", some_of(map.data.keys(), 5)))
}

/// As Kubernetes reads YAML: `yes` and `off` are booleans, and the later of two equal keys counts.
fn first_document(text: &str, warnings: &mut Vec<String>) -> Result<Value> {
    ensure!(text.len() <= LARGEST_MIB << 20, "it is larger than the limit of {LARGEST_MIB} MiB");
    // A snippet would quote the lines around an error, and a URL there may hold a login.
    let options = serde_saphyr::options! { with_snippet: false, duplicate_keys: DuplicateKeyPolicy::LastWins };
    let documents: Vec<Value> =
        serde_saphyr::from_multiple_with_options(text, options).map_err(|error| anyhow!("{error}"))?;
    let mut documents = documents.into_iter().filter(|document| !document.is_null());
    let first = documents.next().context("it is empty")?;
    ensure!(first.is_object(), "it is not a {KIND}, nor any other object");
    warnings.extend(documents.next().map(|_| "only the first document is read".to_owned()));
    Ok(first)
}
