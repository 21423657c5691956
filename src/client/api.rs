//! One request to one API server, without retries.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow};
use bytes::Bytes;
use http::{HeaderMap, Method, header};
use http_body_util::BodyExt;
use kube::client::Body;
use kube::{Client, Config};
use serde_json::Value;
use tokio::sync::Mutex;
use tokio::time::Instant;
use tracing::{debug, warn};

use super::credentials::Credentials;
use super::tls::{self, Tls};
use super::url::address_of;
use super::{Failure, Retries, Status, Url, causes, envelope, transport};
use crate::error::hinted;

pub const JSON: &str = "application/json";
/// Asks for the written object's metadata alone, so that a password in it is not even sent back.
pub const METADATA_ONLY: &str = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json";

#[derive(Clone)]
pub struct Request {
    pub method: Method,
    pub url: Url,
    pub accept: &'static str,
    pub body: Bytes,
}

impl Request {
    pub fn get(url: Url) -> Self {
        Self { method: Method::GET, url, accept: JSON, body: Bytes::new() }
    }

    pub fn write(method: Method, url: Url, body: &Value) -> Self {
        Self { method, url, accept: JSON, body: body.to_string().into() }
    }

    pub fn accepting(self, accept: &'static str) -> Self {
        Self { accept, ..self }
    }
}

#[derive(Clone, Debug)]
pub struct Identity {
    pub user: String,
    pub uid: Option<String>,
    pub groups: Vec<String>,
}

impl Identity {
    /// Its namespace and name, if the user is one.
    pub fn service_account(&self) -> Option<(&str, &str)> {
        self.user.strip_prefix("system:serviceaccount:")?.split_once(':')
    }
}

/// What applies to every request.
pub struct Settings {
    pub impersonate: Option<Identity>,
    pub request_timeout: Option<Duration>,
    pub chunk_size: Option<u32>,
}

#[derive(Clone)]
pub struct Api {
    server: Arc<Server>,
    /// Stands before every path: the way through Karmada's cluster proxy.
    prefix: Url,
    impersonate: Option<Identity>,
    request_timeout: Option<Duration>,
    first_byte_timeout: Option<Duration>,
    pub chunk_size: Option<u32>,
}

/// All that a client is made from.
#[derive(Clone)]
pub struct Route {
    pub config: Config,
    pub tls: Tls,
    pub credentials: Credentials,
    /// The kubeconfig's context that it comes from.
    pub context: Option<String>,
}

/// A server, as a person knows it.
#[derive(Clone)]
pub struct Destination {
    context: Option<String>,
    address: String,
}

impl Destination {
    pub fn without_address(&self) -> String {
        self.context.as_ref().map_or("the cluster".to_owned(), |context| format!("context {context}"))
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.context {
            Some(context) => write!(f, "context {context} ({})", self.address),
            None => f.write_str(&self.address),
        }
    }
}

struct Server {
    route: Route,
    /// With the number of times that its credentials were renewed.
    client: Mutex<(Client, u32)>,
    clock_skew_millis: AtomicU64,
}

impl Api {
    pub async fn new(route: Route, settings: Settings) -> Result<Self> {
        let client = Mutex::new((build(route.clone()).await?, 0));
        Ok(Self {
            server: Arc::new(Server { route, client, clock_skew_millis: AtomicU64::new(0) }),
            prefix: Url::default(),
            impersonate: settings.impersonate,
            request_timeout: settings.request_timeout,
            first_byte_timeout: None,
            chunk_size: settings.chunk_size,
        })
    }

    pub fn behind(&self, prefix: Url) -> Self {
        Self { prefix, ..self.clone() }
    }

    pub fn answering_within(self, first_byte_timeout: Option<Duration>) -> Self {
        Self { first_byte_timeout, ..self }
    }

    /// The same server without `--as`.
    pub fn as_self(&self) -> Self {
        Self { impersonate: None, ..self.clone() }
    }

    pub fn default_namespace(&self) -> &str {
        self.server.route.config.default_namespace.trim()
    }

    pub fn request_timeout(&self) -> Option<Duration> {
        self.request_timeout
    }

    /// Without any credentials in the URL.
    pub fn address(&self) -> String {
        address_of(&self.server.route.config.cluster_url)
    }

    pub fn destination(&self) -> Destination {
        Destination { context: self.server.route.context.clone(), address: self.address() }
    }

    /// Tells this cluster from others, without a request. `None` where no authority of its own is known.
    pub fn cluster_digest(&self) -> Option<String> {
        self.server.route.tls.trust.digest()
    }

    /// How far at least this machine's clock is from the server's, by the replies so far.
    pub fn clock_skew(&self) -> Duration {
        Duration::from_millis(self.server.clock_skew_millis.load(Ordering::Relaxed))
    }

    /// Sends a request that is safe to repeat, with retries, and parses the reply.
    pub async fn call(&self, request: &Request) -> Result<Value, Failure> {
        Retries::run(|| self.call_once(request)).await
    }

    pub async fn call_once(&self, request: &Request) -> Result<Value, Failure> {
        let body = self.send(request).await?.bytes().await?;
        serde_json::from_slice(&body).map_err(|error| Failure::Broken(format!("it is not JSON ({error})")))
    }

    /// Returns once a successful reply has begun.
    pub async fn send(&self, request: &Request) -> Result<Reply, Failure> {
        let (client, renewals) = self.server.client.lock().await.clone();
        match self.send_with(&client, request).await {
            Err(failure) if failure.code() == Some(401) && self.server.route.credentials.can_renew() => {
                let mut current = self.server.client.lock().await;
                if current.1 == renewals {
                    let renewed = build(self.server.route.clone()).await;
                    *current = (renewed.map_err(|error| Failure::Invalid(format!("{error:#}")))?, renewals + 1);
                }
                let client = current.0.clone();
                drop(current);
                self.send_with(&client, request).await
            }
            other => other,
        }
    }

    async fn send_with(&self, client: &Client, request: &Request) -> Result<Reply, Failure> {
        let path = format!("{}{}", self.prefix.as_str(), request.url.as_str());
        let (started, sent_at) = (Instant::now(), SystemTime::now());
        let deadline = self.request_timeout.map(|limit| (started, limit));
        let answer = within(deadline, Failure::TimedOut, client.send(self.prepare(request, &path)?));
        let answer = within(self.first_byte_timeout.map(|limit| (started, limit)), Failure::Silent, answer).await;
        let answer = answer.and_then(|answer| answer?.map_err(|error| self.classify(&error)));
        let outcome = answer.as_ref().map_or_else(ToString::to_string, |response| response.status().to_string());
        debug!("{} {}{path}: {outcome} in {} ms", request.method, self.address(), started.elapsed().as_millis());

        let (head, body) = answer?.into_parts();
        self.note(&head.headers, sent_at);
        let retry_after = text(&head.headers, header::RETRY_AFTER).and_then(pause_from);
        let is_protobuf =
            text(&head.headers, header::CONTENT_TYPE).is_some_and(|kind| kind.starts_with(envelope::MEDIA_TYPE));
        let reply = Reply { body, deadline, is_protobuf };
        if head.status.is_success() {
            return Ok(reply);
        }
        let body = reply.bytes().await.unwrap_or_default();
        let body = if is_protobuf { envelope::status_message(&body).into() } else { body };
        Err(Failure::Status(Status::new(head.status, &body, retry_after)))
    }

    fn prepare(&self, request: &Request, path: &str) -> Result<http::Request<Body>, Failure> {
        let mut builder =
            http::Request::builder().method(&request.method).uri(path).header(header::ACCEPT, request.accept);
        if !request.body.is_empty() {
            let media_type = if request.method == Method::PATCH { "application/merge-patch+json" } else { JSON };
            builder = builder.header(header::CONTENT_TYPE, media_type);
        }
        if let Some(identity) = &self.impersonate {
            builder = builder.header("Impersonate-User", &identity.user);
            builder = identity.uid.iter().fold(builder, |builder, uid| builder.header("Impersonate-Uid", uid));
            builder = identity.groups.iter().fold(builder, |builder, group| builder.header("Impersonate-Group", group));
        }
        builder
            .body(request.body.clone().into())
            .map_err(|error| Failure::Invalid(format!("cannot form the request: {error}")))
    }

    fn classify(&self, error: &kube::Error) -> Failure {
        match error {
            kube::Error::Auth(_) => Failure::Invalid(format!("cannot get credentials: {}", causes(error))),
            kube::Error::Service(cause)
                if cause.downcast_ref().is_some_and(hyper_util::client::legacy::Error::is_connect) =>
            {
                let proxy = self.server.route.config.proxy_url.as_ref();
                let through =
                    proxy.map(|proxy| format!(" through the proxy {}", address_of(proxy))).unwrap_or_default();
                let message = format!("cannot connect to {}{through}: {}", self.address(), causes(error));
                if tls::is_about_trust(error) { Failure::Untrusted(message) } else { Failure::Unreachable(message) }
            }
            _ => Failure::Broken(causes(error)),
        }
    }

    fn note(&self, headers: &HeaderMap, sent_at: SystemTime) {
        for warning in headers.get_all(header::WARNING).iter().filter_map(|value| value.to_str().ok()) {
            warn!("the server says: {}", warning.trim_start_matches("299 - ").trim_matches('"'));
        }
        // A member's clock says nothing of the server that is written to.
        if self.prefix.as_str().is_empty()
            && let Some(date) = text(headers, header::DATE).and_then(|date| httpdate::parse_http_date(date).ok())
        {
            // The header was written between request and reply, and rounded down to the second.
            let ahead = date.duration_since(SystemTime::now()).unwrap_or_default();
            let behind = sent_at.duration_since(date + Duration::from_secs(1)).unwrap_or_default();
            self.server.clock_skew_millis.fetch_max(ahead.max(behind).as_millis() as u64, Ordering::Relaxed);
        }
    }

    /// A failed read as the user should see it, with the next step.
    pub fn explain(&self, failure: &Failure, doing: &str, own_hint: Option<&str>) -> anyhow::Error {
        let message = format!("cannot {doing}: {failure}");
        let hint = match (failure, failure.code()) {
            (Failure::Unreachable(_), _) => {
                Some("check that the server is running and that --context or KUBECONFIG names the right one")
            }
            (Failure::Untrusted(_), _) => Some(
                "check the kubeconfig's certificate-authority; if the server has another name in its certificate, pass --tls-server-name",
            ),
            (_, Some(400)) if failure.is_for_lack_of_tls() => {
                Some("if the server speaks TLS, begin its address with https://")
            }
            (_, Some(401)) => Some("the server rejected the credentials: log in again, or check --context"),
            (_, Some(403)) => {
                own_hint.or(Some("ask for that permission; `kubectl sched check` lists all that are missing"))
            }
            _ => own_hint,
        };
        hint.map_or_else(|| anyhow!("{message}"), |hint| hinted(&message, hint))
    }
}

/// Off the async threads, because a credential plugin may wait for a person.
async fn build(Route { mut config, mut tls, credentials, .. }: Route) -> Result<Client> {
    let build = move || {
        (config.auth_info, tls.certificate) = credentials.resolve()?;
        transport::client(&config, &tls)
    };
    tokio::task::spawn_blocking(build).await?
}

fn text(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

fn pause_from(retry_after: &str) -> Option<Duration> {
    let until_date = || httpdate::parse_http_date(retry_after).ok()?.duration_since(SystemTime::now()).ok();
    retry_after.trim().parse().ok().map(Duration::from_secs).or_else(until_date)
}

async fn within<T>(
    limit: Option<(Instant, Duration)>,
    late: fn(Duration) -> Failure,
    work: impl Future<Output = T>,
) -> Result<T, Failure> {
    match limit {
        Some((started, limit)) => {
            tokio::time::timeout(limit.saturating_sub(started.elapsed()), work).await.map_err(|_| late(limit))
        }
        None => Ok(work.await),
    }
}

/// A successful reply whose body is still arriving.
pub struct Reply {
    body: Body,
    deadline: Option<(Instant, Duration)>,
    pub is_protobuf: bool,
}

impl Reply {
    pub async fn chunk(&mut self) -> Result<Option<Bytes>, Failure> {
        let frame = within(self.deadline, Failure::TimedOut, self.body.frame()).await?;
        let frame = frame.transpose().map_err(|error| Failure::Broken(causes(&error)))?;
        Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
    }

    pub async fn bytes(self) -> Result<Bytes, Failure> {
        self.bytes_in(Vec::new()).await
    }

    pub async fn bytes_in(mut self, mut whole: Vec<u8>) -> Result<Bytes, Failure> {
        while let Some(chunk) = self.chunk().await? {
            whole.extend_from_slice(&chunk);
        }
        Ok(whole.into())
    }
}
