//! A small blocking client for the test server, independent of the product's.

use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};
use ureq::http::{Request, Response};
use ureq::tls::TlsConfig;
use ureq::{Agent, Body};

use super::kinds;

pub trait With {
    /// As a merge patch.
    fn with(self, patch: Value) -> Value;
}

impl With for Value {
    fn with(mut self, patch: Value) -> Value {
        json_patch::merge(&mut self, &patch);
        self
    }
}

pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// The objects in YAML text, with lists unpacked.
pub fn objects_in(yaml: &str) -> Vec<Value> {
    let unpack = |document| {
        let mut document = serde_yaml::Value::deserialize(document).unwrap();
        document.apply_merge().unwrap();
        let document = serde_json::to_value(document).unwrap();
        let Some(items) = document["items"].as_array() else { return vec![document] };
        let head = json!({"apiVersion": document["apiVersion"], "kind": document["kind"].as_str().unwrap().strip_suffix("List")});
        items.iter().map(|item| head.clone().with(item.clone())).collect()
    };
    serde_yaml::Deserializer::from_str(yaml).flat_map(unpack).filter(|object| !object.is_null()).collect()
}

/// `name` or `namespace/name`.
pub fn path_of(object: &Value) -> String {
    let parts = ["namespace", "name"].map(|field| object["metadata"][field].as_str());
    parts.into_iter().flatten().collect::<Vec<_>>().join("/")
}

#[derive(Clone)]
pub struct Api {
    pub url: String,
    pub token: String,
    agent: Agent,
}

impl Api {
    pub fn new(url: String, token: &str) -> Self {
        #[allow(deprecated, reason = "it is the provider that kube builds anyway")]
        let provider = rustls::crypto::ring::default_provider().into();
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider).disable_verification(true).build();
        let agent = Agent::config_builder().tls_config(tls).http_status_as_error(false).proxy(None).build().into();
        Self { url, token: token.to_owned(), agent }
    }

    pub fn as_token(&self, token: &str) -> Self {
        Self { token: token.to_owned(), ..self.clone() }
    }

    pub fn send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Result<Response<Body>, ureq::Error> {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        if !self.token.is_empty() {
            request = request.header("authorization", format!("Bearer {}", self.token));
        }
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        if body.is_empty() {
            self.agent.run(request.body(()).unwrap())
        } else {
            self.agent.run(request.body(body).unwrap())
        }
    }

    /// The status, or 0 without a connection, and the reply as JSON or else as a string.
    pub fn call(&self, method: &str, path: &str, body: &Value) -> (u16, Value) {
        let media_type = if method == "PATCH" { "application/merge-patch+json" } else { "application/json" };
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let Ok(mut reply) = self.send(method, path, &[("content-type", media_type)], body.as_bytes()) else {
            return (0, Value::Null);
        };
        let text = reply.body_mut().with_config().limit(u64::MAX).read_to_string().unwrap();
        (reply.status().as_u16(), serde_json::from_str(&text).unwrap_or(Value::String(text)))
    }

    pub fn expect(&self, method: &str, path: &str, body: &Value) -> Value {
        let (status, reply) = self.call(method, path, body);
        assert!((200..300).contains(&status), "{method} {path}: {status} {reply}");
        reply
    }

    pub fn find(&self, kind: &str, path: &str) -> Option<Value> {
        let (status, object) = self.call("GET", &kinds::named(kind).url(path), &Value::Null);
        (status == 200).then_some(object)
    }

    pub fn get(&self, kind: &str, path: &str) -> Value {
        self.expect("GET", &kinds::named(kind).url(path), &Value::Null)
    }

    pub fn list(&self, kind: &str) -> Vec<Value> {
        self.get(kind, "")["items"].as_array().unwrap().clone()
    }

    pub fn try_create(&self, object: &Value) -> (u16, Value) {
        let kind = kinds::named(object["kind"].as_str().unwrap());
        let place =
            object["metadata"]["namespace"].as_str().map(|namespace| format!("{namespace}/")).unwrap_or_default();
        self.call("POST", &kind.url(&place), &object.clone().with(json!({"apiVersion": kind.api_version})))
    }

    pub fn create(&self, object: &Value) -> Value {
        let (status, made) = self.try_create(object);
        assert_eq!(status, 201, "{made}");
        made
    }

    /// A patch of `status` alone goes to the subresource.
    pub fn patch(&self, kind: &str, path: &str, patch: Value) -> Value {
        let subresource = if patch.get("status").is_some() { "/status" } else { "" };
        self.expect("PATCH", &format!("{}{subresource}", kinds::named(kind).url(path)), &patch)
    }

    pub fn delete(&self, kind: &str, path: &str) {
        self.expect("DELETE", &kinds::named(kind).url(path), &json!({"gracePeriodSeconds": 0}));
    }

    /// `Type Reason Kind/name` for each event, sorted.
    pub fn events(&self) -> Vec<String> {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let line = |e: &Value| {
            format!(
                "{} {} {}/{}",
                text(&e["type"]),
                text(&e["reason"]),
                text(&e["involvedObject"]["kind"]),
                text(&e["involvedObject"]["name"])
            )
        };
        let mut lines: Vec<String> = self.list("Event").iter().map(line).collect();
        lines.sort();
        lines
    }
}
