//! Answers a probe. Whatever goes wrong is part of the answer, since only one rule depends on it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::{Method, StatusCode, Uri, header};
use http_body_util::{BodyExt, Limited};
use serde_json::Value;
use tracing::debug;

use super::cluster;
use crate::client::{Api, Outside, ServiceAccount, Url, http_url};
use crate::model::usage::{MEASUREMENT, Measurement, Sample};
use crate::model::{AnyObject, Meta, Text, Time};
use crate::plan::{Attempt, Declaration, Listing, Probe, Query, SecretKey};

const TIMEOUT: Duration = Duration::from_secs(30);
/// 5,000 nodes take about one.
const LARGEST_REPLY_MIB: usize = 16;
const LONGEST_COMPLAINT: usize = 200;

pub async fn answer(api: &Api, declared: &Declaration, probe: &Probe, now: Time) -> Listing {
    let metadata = Meta::named(Text::default(), probe.read().name.unwrap_or_default());
    let measurement = match measure(api, declared, probe, now).await {
        Ok(samples) => Measurement { metadata, samples, failure: None },
        Err(error) => Measurement { metadata, samples: Vec::new(), failure: Some(format!("{error:#}")) },
    };
    Listing::of(&MEASUREMENT, [Arc::new(measurement) as AnyObject])
}

async fn measure(api: &Api, declared: &Declaration, probe: &Probe, now: Time) -> Result<Vec<Sample>> {
    let url = http_url(&probe.url).context("the URL of Prometheus is no http:// or https:// URL")?;
    let (own_token, trust) = ServiceAccount::mounted().map(|own| (own.token, own.trust)).unzip();
    let token = match probe.token {
        Some(key) => Some(token_in(api, declared, key).await?),
        None => own_token,
    };
    let ask = async {
        let server = Outside::at(&url, trust.unwrap_or_default())?.or_bearing(token.as_deref().map(str::trim));
        let limit = api.request_timeout().unwrap_or(TIMEOUT);
        let reply = tokio::time::timeout(limit, query(&server, &url, &probe.query, now)).await;
        reply.map_err(|_| anyhow!("it did not answer within {limit:?}"))?
    };
    ask.await.with_context(|| format!("cannot query Prometheus at {}", url.host().unwrap_or_default()))
}

async fn token_in(api: &Api, declared: &Declaration, SecretKey { namespace, name, key }: SecretKey) -> Result<String> {
    let (secret, read) = (format!("Secret {namespace}/{name}"), Query::one(SecretKey::KIND, namespace, name));
    ensure!(declared.find(Attempt::read(&read)).is_some(), "bug: the pass did not declare that it may get {secret}");
    let found = cluster::fetch(api, read.kind, namespace, &name, false).await;
    let found =
        found.with_context(|| format!("cannot get {secret}"))?.with_context(|| format!("there is no {secret}"))?;
    let token = found["data"][key].as_str().and_then(|text| String::from_utf8(BASE64_STANDARD.decode(text).ok()?).ok());
    token.filter(|token| !token.trim().is_empty()).with_context(|| format!("{secret} has no text under the key {key}"))
}

async fn query(server: &Outside, url: &Uri, expression: &str, now: Time) -> Result<Vec<Sample>> {
    let path = format!("{}/api/v1/query", url.path().trim_end_matches('/'));
    let fields = Url::default().param("query", expression).param("time", &now.to_string());
    let post = http::Request::post(&path).header(header::CONTENT_TYPE, "application/x-www-form-urlencoded");
    let mut reply = server.send(post, fields.as_str().trim_start_matches('?').to_owned()).await?;
    if matches!(reply.status(), StatusCode::METHOD_NOT_ALLOWED | StatusCode::NOT_IMPLEMENTED) {
        let get = http::Request::builder().method(Method::GET).uri(format!("{path}{}", fields.as_str()));
        reply = server.send(get, String::new()).await?;
    }
    let status = reply.status();
    debug!("Prometheus at {} answered {status}", url.host().unwrap_or_default());
    let body = Limited::new(reply.into_body(), LARGEST_REPLY_MIB << 20).collect().await;
    let body = body.map_err(|_| anyhow!("its reply broke off, or is above {LARGEST_REPLY_MIB} MiB"))?.to_bytes();
    let answer: Value = serde_json::from_slice(&body).unwrap_or_default();
    let quoted = |text: &str| String::from_iter(server.censor(text).chars().take(LONGEST_COMPLAINT));
    if let Some(complaint) = answer["error"].as_str() {
        bail!("it answered {status}: {}", quoted(complaint));
    }
    ensure!(status.is_success(), "it answered {status}");
    let sort = answer["data"]["resultType"].as_str().context("its reply is no answer to a query")?;
    ensure!(sort == "vector", "the query gives a {}, not a vector", quoted(sort));
    let sample = |found: &Value| Sample {
        instance: found["metric"]["instance"].as_str().unwrap_or_default().into(),
        value: found["value"][1].as_str().unwrap_or_default().to_owned(),
    };
    Ok(answer["data"]["result"].as_array().into_iter().flatten().map(sample).collect())
}
