//! Finds the policy in a file or a ConfigMap.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::model::config_map::ConfigMap;
use crate::model::words::some_of;
use crate::model::{from_value, yaml};

/// Where the descheduler's own manifests keep it in a ConfigMap.
pub const KEY: &str = "policy.yaml";
const API_VERSION: &str = "descheduler/v1alpha2";
const KIND: &str = "DeschedulerPolicy";
/// As much as a ConfigMap holds.
const LARGEST_MIB: usize = 1;

/// The policy's text, its content, and warnings.
pub fn policy_in(text: &str) -> Result<(String, Value, Vec<String>)> {
    let mut warnings = Vec::new();
    let (mut text, mut document) = document_in(text, &mut warnings)?;
    if document["kind"] == "ConfigMap" {
        let map: ConfigMap = from_value(document)?;
        (text, document) = document_in(text_in(&map)?, &mut warnings).context("the ConfigMap's policy")?;
    }
    let word = |field: &str| document[field].as_str().map_or(document[field].to_string(), str::to_owned);
    if !document["kind"].is_null() && document["kind"] != KIND {
        bail!("kind: expected {KIND}, or a ConfigMap that holds one, not {:?}", word("kind"));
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
fn document_in(text: &str, warnings: &mut Vec<String>) -> Result<(String, Value)> {
    ensure!(text.len() <= LARGEST_MIB << 20, "it is larger than the limit of {LARGEST_MIB} MiB");
    let documents = yaml::documents(text, yaml::Dialect::Policy)?;
    let may_be_it = |it: &&Value| it["kind"] == KIND || it["kind"] == "ConfigMap" || it["apiVersion"] == API_VERSION;
    let chosen = documents.iter().find(may_be_it).or(documents.first()).context("it is empty")?;
    ensure!(chosen.is_object(), "it is not a {KIND}, nor any other object");
    if documents.iter().filter(may_be_it).count() > 1 {
        warnings.push("only the first policy or ConfigMap is read".to_owned());
    }
    // The other documents may be Secrets, which must not be shipped with it.
    Ok((if documents.len() > 1 { format!("{chosen:#}") } else { text.to_owned() }, chosen.clone()))
}
